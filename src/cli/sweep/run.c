// One run, as `reprise run` would make it, in a new world. What is loaded before any of the game's
// code has seen the seed is the same for every seed, and so is restored from a snapshot.
#include "cli/sweep/run.h"

#include "world/calls.h"

#include <reprise/scene.h>
#include <reprise/service.h>

#include <stdlib.h>

// Only the first failure counts. Returns false.
static bool fail(rp_runner *runner, rp_ending ending, const char *message) {
    if (rp_result_row(runner->result)->ending == RP_ENDING_PASSED)
        rp_result_fail(runner->result, runner->plan->identity.metric_count, ending,
                       atomic_load_explicit(runner->tick, memory_order_relaxed), message);
    return false;
}

static bool succeeds(rp_runner *runner, rp_status status, rp_ending otherwise) {
    return status == RP_OK || fail(runner, otherwise, rp_world_error(runner->world));
}

// Nothing else tells of a fault in a world that is being destroyed.
static void hear(void *context, rp_log_level level, const char *message) {
    rp_runner *runner = context;
    if (runner->destroying && level == RP_LOG_ERROR && runner->world->stats.faults)
        fail(runner, RP_ENDING_FAULT, message);
}

static bool create_world(rp_runner *runner, uint64_t seed) {
    rp_workspace *workspace = runner->plan->workspace;
    rp_project *project = &workspace->project;
    rp_error error;
    if (!runner->assets &&
        (rp_files_list(&project->arena, project->root, "prefabs", &runner->prefabs, &error) ||
         !(runner->assets = rp_asset_library_create(project->root, NULL, &error))))
        return fail(runner, RP_ENDING_REFUSED, error.message);
    rp_world_options options = {.seed = seed,
                                .tick_rate = project->tick_rate,
                                .logger = {hear, runner},
                                .assets = runner->assets};
    runner->world = rp_world_create(workspace->loaded.game, &options, &error);
    // A subsystem's `init` may fail for some seeds only.
    return runner->world ||
           fail(runner,
                workspace->loaded.game->subsystems.count && error.status != RP_INEXACT_ARITHMETIC
                    ? RP_ENDING_FAULT
                    : RP_ENDING_REFUSED,
                error.message);
}

static bool define_prefabs(rp_runner *runner) {
    rp_scene_options options = {.root = runner->plan->workspace->project.root};
    for (size_t i = 0; i < runner->prefabs.count; i++) {
        const char *path = runner->prefabs.items[i];
        if (rp_path_has_suffix(path, ".json") &&
            !succeeds(runner, rp_define_file(runner->world, path, &options), RP_ENDING_REFUSED))
            return false;
    }
    return true;
}

// A scene is wrong in itself if it fails in a world that runs no hooks too.
static bool load_scene(rp_runner *runner) {
    const rp_sweep_plan *plan = runner->plan;
    rp_scene_options options = {.name = plan->scene_name, .root = plan->workspace->project.root};
    if (!plan->scene_path || rp_scene_load(runner->world, plan->scene_path, &options) == RP_OK)
        return true;
    rp_world *inert = rp_world_create_inert(runner->world);
    bool wrong = inert && rp_scene_load(inert, plan->scene_path, &options) != RP_OK;
    rp_world_destroy(inert);
    return fail(runner, wrong ? RP_ENDING_REFUSED : RP_ENDING_FAULT, rp_world_error(runner->world));
}

static bool has_instances(const rp_world *world, uint32_t id) {
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++)
        if (rp_store_mask(&world->store, id, tile))
            return true;
    return false;
}

static bool scene_ran_game_code(const rp_world *world) {
    for (uint32_t id = 0; id < world->game->component_count; id++) {
        const rp_component_info *info = &world->game->components[id];
        if (info->descriptor->scene_read ||
            (rp_is_on_actors(info->storage) && (info->descriptor->awake || info->has_native) &&
             has_instances(world, id)))
            return true;
    }
    return false;
}

// A lazy subsystem waits to be asked for, so it has seen nothing yet.
static bool creation_runs_game_code(const rp_game *game) {
    for (uint32_t i = 0; i < game->subsystems.count; i++)
        if (!game->components[game->subsystems.ids[i]].descriptor->subsystem->lazy)
            return true;
    return false;
}

static bool load_afresh(rp_runner *runner, struct rp_start *start) {
    rp_world *world = runner->world;
    const rp_game *game = world->game;
    if (!succeeds(runner, rp_data_refresh(world), RP_ENDING_REFUSED) || !define_prefabs(runner))
        return false;
    if (!game->rules.load_data && !creation_runs_game_code(game))
        start->snapshot = rp_world_snapshot(world);
    if (!load_scene(runner))
        return false;
    if (start->snapshot && !scene_ran_game_code(world)) {
        rp_snapshot_release(start->snapshot);
        *start = (struct rp_start){rp_world_snapshot(world), true};
    }
    return true;
}

static bool load(rp_runner *runner, struct rp_start *start) {
    rp_world *world = runner->world;
    if (!start->snapshot)
        return load_afresh(runner, start);
    if (!succeeds(runner, rp_world_restore(world, start->snapshot), RP_ENDING_FAULT))
        return false;
    world->state.tick.seed = world->options.seed;
    return start->has_scene || load_scene(runner);
}

static bool start_world(rp_runner *runner, uint32_t variant) {
    const rp_variation *variation = &runner->plan->variation;
    rp_world *world = runner->world;
    rp_variation_set_defaults(variation, variant, world);
    if (!load(runner, &runner->starts[variant]))
        return false;
    rp_variation_apply(variation, variant, world, false);
    return succeeds(runner, rp_data_load_referenced(world, false), RP_ENDING_REFUSED) &&
           succeeds(runner, rp_world_setup(world), RP_ENDING_FAULT) &&
           succeeds(runner, rp_variation_apply(variation, variant, world, true),
                    RP_ENDING_REFUSED) &&
           succeeds(runner, rp_data_load_referenced(world, false), RP_ENDING_REFUSED);
}

static bool measure(rp_runner *runner, rp_spec_kind kind) {
    const rp_sweep_plan *plan = runner->plan;
    uint32_t count = plan->identity.metric_count;
    rp_sweep_row *row = rp_result_row(runner->result);
    for (uint32_t i = 0; i < count; i++) {
        if (plan->metrics[i]->kind != kind || rp_row_has(row, count, i))
            continue;
        bool holds;
        rp_witness witness;
        if (!succeeds(runner, rp_spec_evaluate(runner->world, plan->metrics[i], &holds, &witness),
                      RP_ENDING_FAULT))
            return false;
        if (holds)
            rp_row_set(row, count, i, kind == RP_SPEC_METRIC ? witness.value : (int64_t)row->tick);
    }
    return true;
}

static bool play_tick(rp_runner *runner) {
    rp_world *world = runner->world;
    if (!succeeds(runner, rp_bot_run(world, runner->plan->bot), RP_ENDING_FAULT))
        return false;
    atomic_store_explicit(runner->tick, ++rp_result_row(runner->result)->tick,
                          memory_order_relaxed);
    if (!succeeds(runner, rp_world_step(world), RP_ENDING_FAULT))
        return false;
    rp_status status = rp_world_check_invariants(world, NULL);
    return succeeds(runner, status,
                    status == RP_BROKEN_INVARIANT ? RP_ENDING_INVARIANT : RP_ENDING_FAULT) &&
           measure(runner, RP_SPEC_FIRST_TICK);
}

static bool play(rp_runner *runner) {
    rp_number ticks = runner->plan->ticks;
    bool (*finished)(rp_world *) = runner->world->game->rules.finished;
    for (uint64_t tick = 0; !ticks.given || tick < ticks.value; tick++) {
        if (finished && finished(runner->world))
            break;
        if (!ticks.given && tick == RP_SWEEP_MOST_TICKS)
            return fail(
                runner, RP_ENDING_HANG,
                "the game has not finished after a million ticks; --ticks sets another end");
        if (!play_tick(runner))
            return false;
    }
    // `finished` may have raised a fault, which no later step is there to report.
    if (runner->world->state.stopped)
        return succeeds(runner, rp_report_stop(runner->world), RP_ENDING_FAULT);
    return measure(runner, RP_SPEC_METRIC);
}

void rp_runner_run(rp_runner *runner, uint64_t run, void *result) {
    const rp_sweep_plan *plan = runner->plan;
    runner->result = result;
    *(uint64_t *)result = run;
    rp_result_fail(result, plan->identity.metric_count, RP_ENDING_PASSED, 0, "");
    srand(1); // As a new process has it.
    if (!create_world(runner, rp_seed_of(plan, run)))
        return;
    if (start_world(runner, rp_variant_of(plan, run)))
        play(runner);
    runner->destroying = true;
    rp_world_destroy(runner->world);
    runner->destroying = false;
}

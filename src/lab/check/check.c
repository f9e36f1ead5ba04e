// A checked step: the tick itself, and then its trials, of which the host sees and hears nothing.
#include "lab/check/checker.h"

#include <reprise/replay.h>

enum {
    DEFAULT_SAVE_TICKS = 16,
    RUNS_AGAIN = RP_CHECK_ROLLBACK | RP_CHECK_UNHASHED | RP_CHECK_THREADS | RP_CHECK_SAVE
};

rp_checker *rp_checker_create(rp_world *world, const rp_checker_options *options) {
    rp_checker_options chosen = options ? *options : (rp_checker_options){0};
    if (rp_check_idle(world, "create a checker"))
        return NULL;
    if (chosen.checks & ~(uint32_t)RP_CHECK_ALL) {
        rp_world_fail(world, RP_INVALID_ARGUMENT, "`checks` has a flag that is no RP_CHECK_ flag");
        return NULL;
    }
    rp_checker *checker = rp_allocate(rp_memory_of(world), sizeof *checker);
    if (!checker) {
        rp_out_of_memory(world);
        return NULL;
    }
    chosen.checks = chosen.checks ? chosen.checks : RP_CHECK_ALL;
    chosen.save_ticks = chosen.save_ticks ? chosen.save_ticks : DEFAULT_SAVE_TICKS;
    checker->host = checker->world = world;
    checker->options = chosen;
    return checker;
}

static void set_quiet(const rp_checker *checker, bool quiet) {
    if (checker->options.set_quiet)
        checker->options.set_quiet(checker->options.context, quiet);
}

void rp_checker_destroy(rp_checker *checker) {
    if (!checker)
        return;
    const rp_allocator *memory = rp_memory_of(checker->host);
    if (checker->twin) {
        set_quiet(checker, true);
        rp_world_destroy(checker->twin);
        set_quiet(checker, false);
    }
    rp_pool_destroy(memory, checker->pool);
    rp_world_destroy(checker->holder);
    rp_buffer_release(memory, &checker->archive);
    rp_release(memory, checker, sizeof *checker);
}

// Inspects the world, and keeps its state. Returns whether trials can be compared with that.
static bool take_moment(rp_checker *checker, rp_moment *moment) {
    uint32_t checks = checker->options.checks;
    if (checks & RP_CHECK_VALUES)
        rp_inspect_values(checker);
    bool sound = !(checks & RP_CHECK_REHASH) || rp_inspect_hashes(checker);
    *moment = (rp_moment){rp_world_snapshot(checker->world), rp_world_hash(checker->world)};
    return rp_checker_note(checker, moment->snapshot ? RP_OK : RP_OUT_OF_MEMORY) && sound;
}

static bool make_twin(rp_checker *checker) {
    rp_world_options options = checker->host->options;
    options.logger = (rp_logger){0};
    rp_error error;
    checker->twin = rp_world_create(checker->host->game, &options, &error);
    return checker->twin || rp_checker_note(checker, rp_world_fail(checker->host, error.status,
                                                                   "%s", error.message));
}

// A pointer that the game has kept leads into one of the two worlds, whichever of them is running.
// Returns whether nothing was written through one into this world while it stood still.
static bool is_untouched(rp_checker *checker, rp_world *world) {
    rp_world *current = checker->world;
    checker->world = world;
    bool untouched = !(checker->options.checks & RP_CHECK_REHASH) || rp_inspect_hashes(checker);
    checker->world = current;
    return untouched;
}

static bool passes(rp_checker *checker, uint32_t changes) {
    rp_verdict verdict = rp_run_trial(checker, (rp_trial){.changes = changes});
    if (verdict == RP_DIFFERENT && is_untouched(checker, checker->host))
        rp_diagnose(checker, changes);
    return verdict == RP_SAME;
}

// Real threads get a trial of their own, so that the first one can be repeated exactly. It is
// needed only if that found work to divide.
static void run_trials(rp_checker *checker) {
    uint32_t checks = checker->options.checks;
    bool saves = (checks & RP_CHECK_SAVE) && checker->steps % checker->options.save_ticks == 0;
    uint32_t changes = (checks & RP_CHECK_SUSPEND ? RP_TRY_SUSPEND : 0) |
                       (checks & RP_CHECK_UNHASHED ? RP_TRY_SCRAMBLE : 0) |
                       (checks & RP_CHECK_THREADS ? RP_TRY_BACKWARDS : 0) |
                       (saves ? RP_TRY_SAVE : 0);
    set_quiet(checker, true);
    if (checker->twin ? is_untouched(checker, checker->twin) : make_twin(checker)) {
        checker->world = checker->twin;
        if (passes(checker, changes) && checker->shared)
            passes(checker, RP_TRY_THREADS);
        // `resume` also has to leave this tick's result alone, and there may be no next tick.
        if (checker->twin->game->has_lifecycle && !checker->finding_count)
            rp_return_to(checker, &checker->after);
        rp_take_baseline(checker);
        checker->world = checker->host;
    }
    set_quiet(checker, false);
}

static void disturb_host(rp_checker *checker) {
    rp_world *world = checker->host;
    rp_logger logger = world->options.logger;
    world->options.logger = (rp_logger){0};
    set_quiet(checker, true);
    rp_disturb_instances(checker, false);
    set_quiet(checker, false);
    world->options.logger = logger;
}

// It can name the variable, where a trial could name only a value that came out differently.
static bool is_binding_unchanged(rp_checker *checker) {
    const rp_world *world = checker->host;
    rp_finding finding = {.count = 1};
    set_quiet(checker, true);
    bool changed = world->binding_data && world->game->binding.find_change &&
                   world->game->binding.find_change(world->binding_data, &finding.difference);
    set_quiet(checker, false);
    if (changed)
        rp_checker_add(checker, RP_FINDING_SCRIPT_STATE, &finding);
    return !changed;
}

static rp_status run_tick(rp_checker *checker) {
    rp_world *world = checker->host;
    uint32_t checks = checker->options.checks, threads = world->options.threads;
    if ((checks & RP_CHECK_SUSPEND) && !(checks & RUNS_AGAIN))
        disturb_host(checker);
    if (checks & RP_CHECK_THREADS)
        world->options.threads = 1;
    rp_status status = rp_world_step_by(world, checker->duration);
    world->options.threads = threads;
    if (!status && take_moment(checker, &checker->after) && (checks & RUNS_AGAIN) &&
        is_binding_unchanged(checker))
        run_trials(checker);
    return status;
}

static rp_status conclude(rp_checker *checker) {
    if (checker->status)
        return rp_world_fail(checker->world, checker->status, "the check could not be made: %s",
                             checker->reason);
    if (!checker->finding_count)
        return RP_OK;
    char line[2048];
    rp_finding_print(checker->findings, line, sizeof line);
    return rp_world_fail(checker->world, RP_CHECK_FAILED, "%s\n%s", line,
                         checker->findings->advice);
}

rp_status rp_checker_step_by(rp_checker *checker, int64_t duration) {
    rp_world *world = checker->world;
    rp_status status = rp_check_idle(world, "step");
    if (status)
        return status;
    checker->finding_count = 0;
    if (rp_recording(world))
        return rp_world_fail(world, RP_NOT_ALLOWED, "cannot check a world that is being recorded");
    checker->status = RP_OK;
    checker->tick = world->state.tick.number + 1;
    checker->duration = duration;
    take_moment(checker, &checker->before);
    if (!checker->status)
        status = run_tick(checker);
    rp_snapshot_release(checker->before.snapshot);
    rp_snapshot_release(checker->after.snapshot);
    checker->before = checker->after = (rp_moment){0};
    checker->steps++;
    return status ? status : conclude(checker);
}

rp_status rp_checker_step(rp_checker *checker) {
    return rp_checker_step_by(checker, checker->world->state.fixed_duration);
}

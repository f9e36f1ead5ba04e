// A checked step: the tick itself, and then its trials, of which the host sees and hears nothing.
#include "lab/checker.h"

#include <reprise/replay.h>

#include "world/crew.h"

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
    checker->world = world;
    checker->options = chosen;
    return checker;
}

static void swap_crews(rp_checker *checker) {
    struct rp_crew *crew = checker->crew;
    checker->crew = checker->world->crew;
    checker->world->crew = crew;
}

void rp_checker_destroy(rp_checker *checker) {
    if (!checker)
        return;
    const rp_allocator *memory = rp_memory_of(checker->world);
    swap_crews(checker);
    rp_crew_destroy(checker->world);
    checker->world->crew = checker->crew;
    rp_pool_destroy(memory, checker->pool);
    rp_world_destroy(checker->holder);
    rp_buffer_release(memory, &checker->archive);
    rp_release(memory, checker, sizeof *checker);
}

// All that the host can see of a world beside its state, and that a trial would change.
typedef struct surroundings {
    rp_world_options options;
    rp_world_stats stats;
    rp_buffer cues, results;
    struct rp_audience *audience;
    rp_profiler *profiler;
} surroundings;

static surroundings withdraw(rp_checker *checker) {
    rp_world *world = checker->world;
    surroundings kept = {world->options, world->stats,    world->cues,
                         world->results, world->audience, world->profile.profiler};
    world->options.logger = (rp_logger){0};
    world->cues = world->results = (rp_buffer){0};
    world->audience = NULL;
    world->profile.profiler = NULL;
    swap_crews(checker);
    if (checker->options.set_quiet)
        checker->options.set_quiet(checker->options.context, true);
    return kept;
}

static void come_back(rp_checker *checker, const surroundings *kept) {
    rp_world *world = checker->world;
    if (checker->options.set_quiet)
        checker->options.set_quiet(checker->options.context, false);
    swap_crews(checker);
    rp_buffer_release(rp_memory_of(world), &world->cues);
    rp_buffer_release(rp_memory_of(world), &world->results);
    world->options = kept->options;
    world->stats = kept->stats;
    world->cues = kept->cues;
    world->results = kept->results;
    world->audience = kept->audience;
    world->profile.profiler = kept->profiler;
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

static bool passes(rp_checker *checker, uint32_t changes) {
    rp_verdict verdict = rp_run_trial(checker, (rp_trial){.changes = changes});
    if (verdict == RP_DIFFERENT)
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
    surroundings kept = withdraw(checker);
    if (passes(checker, changes) && checker->shared)
        passes(checker, RP_TRY_THREADS);
    rp_return_to(checker, &checker->after);
    come_back(checker, &kept);
}

static rp_status run_tick(rp_checker *checker) {
    rp_world *world = checker->world;
    uint32_t checks = checker->options.checks, threads = world->options.threads;
    if ((checks & RP_CHECK_SUSPEND) && !(checks & RUNS_AGAIN)) {
        surroundings kept = withdraw(checker);
        rp_disturb_instances(checker, false);
        come_back(checker, &kept);
    }
    if (checks & RP_CHECK_THREADS)
        world->options.threads = 1;
    rp_status status = rp_world_step_by(world, checker->duration);
    world->options.threads = threads;
    if (!status && take_moment(checker, &checker->after) && (checks & RUNS_AGAIN))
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
    if (rp_is_recording(world))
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

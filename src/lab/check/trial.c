// Running the tick again, with some things changed that must not matter.
#include "lab/check/checker.h"

#include "archive/archive.h"

enum { TRIAL_THREADS = 4 };

// One thread takes the shares last to first, so that dependence on their order shows every time.
static void run_backwards(void *context, uint32_t count, void (*work)(void *data, uint32_t index),
                          void *data) {
    rp_checker *checker = context;
    checker->shared = true;
    while (count--)
        work(data, count);
}

static void run_on_threads(void *context, uint32_t count, void (*work)(void *data, uint32_t index),
                           void *data) {
    rp_checker *checker = context;
    checker->shared = true;
    rp_pool_run(checker->pool, count, work, data);
}

static bool choose_threads(rp_checker *checker, uint32_t changes) {
    rp_world *world = checker->world;
    bool threaded = changes & RP_TRY_THREADS;
    if (threaded && !checker->pool &&
        !(checker->pool = rp_pool_create(rp_memory_of(world), TRIAL_THREADS - 1)))
        return rp_checker_note(checker, rp_out_of_memory(world));
    world->options.threads = threaded || (changes & RP_TRY_BACKWARDS) ? TRIAL_THREADS : 1;
    world->options.job_system = (rp_job_system){threaded ? run_on_threads : run_backwards, checker};
    world->options.always_split = true;
    checker->shared = false;
    return true;
}

bool rp_return_to(rp_checker *checker, const rp_moment *moment) {
    return rp_checker_note(checker, rp_world_restore(checker->world, moment->snapshot)) &&
           rp_checker_expect(checker, moment, RP_FINDING_RESUME);
}

static bool go_through_save(rp_checker *checker) {
    rp_buffer *archive = &checker->archive;
    archive->size = 0;
    return rp_checker_note(checker, rp_archive_write(checker->world, archive)) &&
           rp_checker_note(checker, rp_archive_read(checker->world, archive->bytes, archive->size,
                                                    &(rp_load_options){.refuse_losses = true})) &&
           rp_checker_expect(checker, &checker->before, RP_FINDING_SAVE);
}

// A save suspends and rebuilds every instance. Doing so first keeps the blame off the save.
static bool prepare(rp_checker *checker, rp_trial trial) {
    bool all = trial.changes & (RP_TRY_SUSPEND_ALL | RP_TRY_SAVE);
    if (!rp_return_to(checker, &checker->before))
        return false;
    if ((all || (trial.changes & RP_TRY_SUSPEND)) && !rp_disturb_instances(checker, all))
        return false;
    if ((trial.changes & RP_TRY_SAVE) && !go_through_save(checker))
        return false;
    if (trial.changes & RP_TRY_SCRAMBLE)
        rp_scramble(checker, trial.only_field);
    return rp_take_baseline(checker) && choose_threads(checker, trial.changes);
}

rp_verdict rp_run_trial(rp_checker *checker, rp_trial trial) {
    if (!prepare(checker, trial))
        return RP_SETTLED;
    // A fault that only a trial has is a difference like any other.
    rp_status status = rp_world_step_by(checker->world, checker->duration);
    if (status != RP_FAULT && !rp_checker_note(checker, status))
        return RP_SETTLED;
    if (rp_world_hash(checker->world) == checker->after.hash)
        return RP_SAME;
    return rp_inspect_hashes(checker) ? RP_DIFFERENT : RP_SETTLED;
}

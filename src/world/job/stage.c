// Running a stage of jobs, on one thread or on several. Both give the same result, so the choice
// is free to go by the clock.
#include "base/os.h"
#include "world/calls.h"
#include "world/job/crew.h"
#include "world/job/job.h"
#include "world/plan.h"
#include "world/profile.h"
#include "world/spatial/spatial.h"

enum {
    WORTH_SHARING_NANOSECONDS = 25000,
    // Work that is far from that is timed only now and then, since the clock would be its main
    // cost.
    TRIFLING_NANOSECONDS = 5000,
    TRIFLING_RUNS_UNTIMED = 31,
    // One run may be slow from a cold cache or from losing its processor, and must not be enough to
    // start threads in a small world.
    LARGEST_RISE_NANOSECONDS = WORTH_SHARING_NANOSECONDS / 4
};

static _Thread_local rp_task *running_task;

rp_task *rp_running_task(const rp_world *world) {
    return running_task && running_task->world == world ? running_task : NULL;
}

void rp_task_switch(rp_task *task, uint32_t origin) {
    const rp_game *game = task->world->game;
    const rp_tick *tick = &task->world->state.tick;
    uint64_t name = origin >> 16 == RP_CALL_SYSTEM ? game->systems[origin & 0xFFFF].name_hash
                                                   : game->components[origin & 0xFFFF].name_hash;
    // The stamp tells this run's provisional handles from any that escaped from another.
    uint64_t run = name + (tick->number << 20) + (tick->fixed_step << 5) + (origin >> 16);
    rp_attribute(task->world, origin);
    task->origin = origin;
    task->stamp = (uint32_t)(run * UINT64_C(0x9E3779B97F4A7C15) >> 40);
    task->spawn_row = RP_NO_ROW;
    task->spawn_count = 0;
}

void rp_task_run(rp_task *task, const rp_work *work, uint32_t first_tile, uint32_t end_tile) {
    const rp_tick *tick = &task->world->state.tick;
    rp_task *outer_task = running_task;
    rp_world *outer_world = rp_calling_world;
    rp_job job = {tick->dt, RP_NO_ROW, tick, task, task->world->observer != NULL};
    running_task = task;
    rp_calling_world = task->world;
    task->system = work->system;
    task->hooked_slot = RP_NO_SLOT;
    rp_task_switch(task, work->origin);
    work->run(&job, work, first_tile, end_tile);
    running_task = outer_task;
    rp_calling_world = outer_world;
}

// Returns whether the commands need a drain.
static bool run_here(rp_world *world, const rp_work *works, uint32_t count) {
    rp_task task = {.world = world,
                    .commands = &world->queue,
                    .scratch = &world->job_scratch,
                    .tallies = rp_profile_tallies(world)};
    for (const rp_work *work = works; work < works + count; work++) {
        uint64_t start = rp_profile_clock(world);
        rp_task_run(&task, work, 0, work->tile_count);
        if (RP__UNLIKELY(world->profiling))
            rp_profile_job(world, work->origin, task.tallies,
                           (rp_span){start, rp_os_clock_nanoseconds() - start, 0});
    }
    if (world->job_scratch.used)
        rp_arena_reset(rp_memory_of(world), &world->job_scratch);
    return task.needs_drain;
}

static bool run_at_pace(rp_world *world, const rp_work *works, uint32_t count) {
    uint32_t callback = works->origin >> 16, parallel = callback - RP_CALL_PARALLEL_FIXED_UPDATE;
    rp_pace *pace = &world->paces[parallel < RP_PHASE_COUNT
                                      ? parallel
                                      : RP_PHASE_COUNT + rp_code_index(world, works->origin)];
    bool needs_drain;
    if ((world->options.always_split || pace->nanoseconds >= WORTH_SHARING_NANOSECONDS) &&
        rp_crew_run(world, works, count, &pace->nanoseconds, &needs_drain))
        return needs_drain;
    if (pace->untimed_runs) {
        pace->untimed_runs--;
        return run_here(world, works, count);
    }
    uint64_t start = rp_os_clock_nanoseconds();
    needs_drain = run_here(world, works, count);
    uint64_t taken = rp_os_clock_nanoseconds() - start;
    uint64_t most = pace->nanoseconds + LARGEST_RISE_NANOSECONDS;
    pace->nanoseconds = taken < most ? taken : most;
    pace->untimed_runs = taken < TRIFLING_NANOSECONDS ? TRIFLING_RUNS_UNTIMED : 0;
    return needs_drain;
}

void rp_run_stage(rp_world *world, const rp_work *works, uint32_t count) {
    rp__head *head = &world->store.head;
    bool reads_spatial = false, writes_transform = false;
    for (uint32_t i = 0; i < count; i++) {
        reads_spatial |= works[i].system->reads_spatial;
        writes_transform |= works[i].system->writes_transform;
    }
    if (reads_spatial && !rp_spatial_refresh(world)) {
        rp_fall_short(world);
        return;
    }
    size_t from = world->queue.size;
    // A job's query must find the version set, since it cannot set it.
    if (!head->version)
        head->version = ++world->last_version;
    world->stage_epoch++;
    world->origin = works->origin;
    world->in_jobs = world->sealed = true;
    head->open_slots = 0;
    rp_defer(world);
    bool shareable = count > 1 || (works->tiles_in && works->tile_count > 1);
    bool needs_drain = shareable && world->options.threads > 1 && !world->observer
                           ? run_at_pace(world, works, count)
                           : run_here(world, works, count);
    world->origin = 0;
    world->in_jobs = world->sealed = world->deferring = false;
    head->open_slots = head->slot_count;
    world->stage_epoch++;
    world->pose_epoch += writes_transform;
    rp_spatial_note(world);
    if (needs_drain)
        rp_drain(world, from);
    // There was no memory to queue the fault, which would have stopped the world in the drain.
    if (RP__UNLIKELY(world->fatal)) {
        world->state.stopped = true;
        world->fatal = false;
    }
    if (world->queue.size != from)
        rp_plan_invalidate(world);
}

// A phase's parallel hooks, as one job over the world's tiles.
#include "base/os.h"
#include "world/calls.h"
#include "world/job/job.h"
#include "world/profile.h"

static rp_phase phase_of(const rp_work *work) {
    return (rp_phase)((work->origin >> 16) - RP_CALL_PARALLEL_FIXED_UPDATE);
}

static uint64_t tiles_in(const rp_world *world, const rp_work *work, uint32_t page) {
    return rp_tiles_with_any(world, &world->game->parallel[phase_of(work)], page);
}

static bool prepare(rp_world *world, const rp_work *work) {
    for (uint32_t page = 0; page < rp_page_count(world); page++)
        RP_EACH_BIT (i, tiles_in(world, work, page))
            if (!rp_store_prepare(&world->store, world->game->transform_id, page * 64 + i))
                return false;
    return true;
}

static void run_block(rp_job *job, rp_phase phase, uint32_t id, uint32_t tile, uint64_t lanes) {
    rp_task *task = job->task_;
    rp_world *world = task->world;
    const rp_component_info *info = &world->game->components[id];
    rp_parallel_hook *hook = rp_parallel_hook_of(info->descriptor, phase);
    uint32_t transform = world->game->transform_id;
    if (!rp_store_prepare(&world->store, transform, tile)) {
        rp_fall_short(world);
        return;
    }
    rp_task_switch(task, rp_origin(RP_CALL_PARALLEL_FIXED_UPDATE + phase, id));
    char *block = rp_store_write(&world->store, id, tile * 64);
    rp_transform *transforms = (void *)rp_store_write(&world->store, transform, tile * 64);
    uint64_t start = rp_profile_clock(world);
    RP_EACH_BIT (lane, lanes) {
        job->row_ = task->hooked_slot = tile * 64 + lane;
        hook(block + (size_t)lane * info->size, job, rp_actor_in(world, tile * 64 + lane),
             &transforms[lane]);
    }
    if (task->tallies)
        rp_tally(world, task->tallies, task->origin, rp_os_clock_nanoseconds() - start);
}

static void run(rp_job *job, const rp_work *work, uint32_t first_tile, uint32_t end_tile) {
    const rp_world *world = job->task_->world;
    rp_phase phase = phase_of(work);
    uint16_t ids[RP_MAX_COMPONENTS];
    for (uint32_t page = first_tile >> 6; page * 64 < end_tile; page++) {
        RP_EACH_BIT (index,
                     tiles_in(world, work, page) & rp_tiles_between(page, first_tile, end_tile)) {
            uint32_t tile = page * 64 + index;
            uint64_t active = rp_active_lanes(world, tile);
            uint32_t count =
                active ? rp_tile_components(world, tile, world->game->parallel_set[phase], ids) : 0;
            for (uint32_t i = 0; i < count; i++) {
                uint64_t lanes = rp_enabled_lanes(world, ids[i], tile) & active;
                if (lanes && rp_may_tick(world, ids[i]))
                    run_block(job, phase, ids[i], tile, lanes);
            }
        }
    }
}

void rp_run_parallel_hooks(rp_world *world, rp_phase phase) {
    // It has no terms, so it can look nothing up.
    static const rp_system_info rights = {.per_row = true, .writes_transform = true};
    rp_work work = {.system = &rights,
                    .origin = rp_origin(RP_CALL_PARALLEL_FIXED_UPDATE + phase,
                                        world->game->parallel[phase].ids[0]),
                    .tile_count = world->state.tile_count,
                    .run = run,
                    .tiles_in = tiles_in,
                    .prepare = prepare};
    rp_run_stage(world, &work, 1);
}

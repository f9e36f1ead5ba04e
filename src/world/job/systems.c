// Systems as jobs.
#include <reprise/declare.h>

#include "store/prefetch.h"
#include "world/calls.h"
#include "world/job/job.h"
#include "world/query.h"

static void run_rows_singly(rp_job *job, const rp__rows *rows) {
    const rp_world *world = job->task_->world;
    const rp_system_info *system = job->task_->system;
    const rp_filter *filter = &system->filter;
    void *values[RP_MAX_SYSTEM_TERMS] = {0};
    RP_EACH_BIT (tile, rows->tiles) {
        RP_EACH_BIT (lane, rows->lanes[tile]) {
            uint32_t slot = rows->first_slot + tile * 64 + lane;
            for (uint32_t i = 0; i < filter->count; i++) {
                if (!rp_access_has_value(filter->accesses[i]))
                    continue;
                const rp_column *column = &world->store.columns[filter->ids[i]];
                values[i] =
                    column->blank || rp__present(rows->pages[i], slot)
                        ? rp__value(rows->pages[i], column->singleton ? 0 : slot, column->size)
                        : NULL;
            }
            job->row_ = slot;
            system->descriptor->row(job, rp_actor_in(world, slot), values);
        }
    }
}

static void run_rows(rp_job *job, const rp_work *work, uint32_t first_tile, uint32_t end_tile) {
    rp_world *world = job->task_->world;
    const rp_system_info *system = work->system;
    rp__rows rows;
    for (uint32_t page = first_tile >> 6; page * 64 < end_tile; page++) {
        if (!world->threaded)
            rp_prefetch_next_pages(&world->store, system->filter.ids, system->filter.count, page);
        if (!rp_match_page(world, &system->filter, page,
                           rp_tiles_between(page, first_tile, end_tile), &rows))
            rp_fall_short(world);
        else if (rows.tiles && system->descriptor->rows_ && !system->looks_up_what_it_writes)
            system->descriptor->rows_(job, &rows);
        else if (rows.tiles)
            run_rows_singly(job, &rows);
    }
}

static void run_once(rp_job *job, const rp_work *work, uint32_t first_tile, uint32_t end_tile) {
    (void)first_tile, (void)end_tile;
    work->system->descriptor->run(job);
}

static uint64_t tiles_in(const rp_world *world, const rp_work *work, uint32_t page) {
    return rp_candidate_tiles(world, &work->system->filter, page);
}

// Matching makes the blocks of the transforms that are written.
static bool prepare(rp_world *world, const rp_work *work) {
    rp__rows rows;
    for (uint32_t page = 0; page < rp_page_count(world); page++) {
        uint64_t missing = ~world->store.tables[world->game->transform_id][page]->ready;
        if (!rp_match_page(world, &work->system->filter, page, missing, &rows))
            return false;
    }
    return true;
}

void rp_run_systems(rp_world *world, const uint16_t *ids, uint32_t count) {
    const rp_game *game = world->game;
    rp_work works[RP_MAX_STAGE_SYSTEMS];
    uint32_t running = 0;
    for (uint32_t i = 0; i < count; i++) {
        const rp_system_info *system = &game->systems[ids[i]];
        if (rp_may_run(world, game->component_count + ids[i]) &&
            (system->always || !world->state.tick.paused))
            works[running++] = (rp_work){
                .system = system,
                .origin = rp_origin(RP_CALL_SYSTEM, ids[i]),
                .tile_count = world->state.tile_count,
                .run = system->per_row ? run_rows : run_once,
                .tiles_in = system->divisible ? tiles_in : NULL,
                .prepare = system->divisible && system->writes_transform ? prepare : NULL};
    }
    if (running)
        rp_run_stage(world, works, running);
}

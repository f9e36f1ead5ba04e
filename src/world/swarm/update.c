// Each swarm's update, as a stage of one job over the swarm's tiles.
#include "world/calls.h"
#include "world/job/job.h"
#include "world/spatial/spatial.h"
#include "world/swarm/rows.h"

// A hand-made swarm has no loop of its own, so each row is put together in `row` and taken apart.
static void run_rows_singly(rp_job *job, const rp_swarm_info *swarm, const rp__swarm_rows *rows,
                            char *row) {
    for (uint32_t tile = 0; tile < rows->tile_count; tile++) {
        RP_EACH_BIT (lane, rows->masks[tile]) {
            uint32_t index = job->row_ = rows->first_index + tile * 64 + lane;
            for (uint32_t i = 0; i < swarm->field_count; i++) {
                size_t size = swarm->fields[i].shape.size;
                rp_copy_value(row + swarm->fields[i].offset,
                              (char *)rows->columns[i] + index * size, size);
            }
            swarm->rules->update(row, job, index);
            for (uint32_t i = 0; i < swarm->field_count; i++) {
                size_t size = swarm->fields[i].shape.size;
                rp_copy_value((char *)rows->columns[i] + index * size,
                              row + swarm->fields[i].offset, size);
            }
        }
    }
}

// What a work is about.
typedef struct pass {
    const rp_component_info *info;
    void *columns[RP_MAX_FIELDS];
} pass;

static void run_rows(rp_job *job, const rp_work *work, uint32_t first_tile, uint32_t end_tile) {
    const rp_world *world = job->task_->world;
    const pass *own = work->context;
    const rp_swarm_info *swarm = own->info->swarm;
    char *row = swarm->rules->rows_ ? NULL : rp_job_scratch(job, own->info->size);
    for (uint32_t tile = first_tile, end; tile < end_tile; tile = end) {
        end = (tile | 63) < end_tile ? (tile | 63) + 1 : end_tile;
        rp__swarm_rows rows = {
            .columns = own->columns,
            .masks = &rp_store_page(&world->store, own->info->id, tile)->masks[tile & 63],
            .first_index = tile * 64,
            .tile_count = end - tile,
            .full = rp_swarm_cache_of(world, own->info->id)->page_counts[tile >> 6] == 64 * 64,
            .wide = world->store.wide};
        if (swarm->rules->rows_)
            swarm->rules->rows_(job, &rows);
        else if (row)
            run_rows_singly(job, swarm, &rows, row);
    }
}

static void run_once(rp_job *job, const rp_work *work, uint32_t first_tile, uint32_t end_tile) {
    const pass *own = work->context;
    (void)first_tile, (void)end_tile;
    own->info->swarm->rules->integrate(own->columns, job,
                                       rp_rows_extent(job->task_->world, own->info->id));
}

// Those of a page's tiles that have a live row.
static uint64_t tiles_in_use(const rp_world *world, uint32_t id, uint32_t page) {
    uint32_t count = rp_swarm_cache_of(world, id)->page_counts[page];
    const rp__page *live = world->store.tables[id][page];
    uint64_t tiles = 0;
    if (count > 63 * 64)
        return UINT64_MAX;
    RP_EACH_BIT (i, count ? live->ready : 0)
        tiles |= (uint64_t)(live->masks[i] != 0) << i;
    return tiles;
}

static uint64_t tiles_in(const rp_world *world, const rp_work *work, uint32_t page) {
    return tiles_in_use(world, ((const pass *)work->context)->info->id, page);
}

static void touch_rows(rp_world *world, const rp_component_info *info) {
    for (uint32_t page = 0; page * 64 < rp_swarm_tile_count(world, info->id); page++) {
        uint64_t tiles = tiles_in_use(world, info->id, page);
        for (uint32_t i = 0; i < info->swarm->field_count; i++)
            rp_page_touch_tiles(
                world->store.tables[rp_swarm_field_column(world, info->id, i)][page], tiles);
    }
}

static bool copy_rows(rp_world *world, const pass *own, const void **before) {
    const rp_swarm_info *swarm = own->info->swarm;
    rp_swarm_cache *cache = rp_swarm_cache_of(world, own->info->id);
    size_t row_count = (size_t)cache->tile_count * 64, offset = 0;
    if (!rp_buffer_reserve(rp_memory_of(world), &cache->copy, row_count * own->info->size))
        return false;
    rp_rows_tidy(world, own->info);
    for (uint32_t i = 0; i < swarm->field_count; i++) {
        size_t size = row_count * swarm->fields[i].shape.size;
        before[i] = size ? memcpy(cache->copy.bytes + offset, own->columns[i], size) : NULL;
        offset += size;
    }
    cache->before = before;
    return true;
}

static void run_swarm(rp_world *world, const rp_component_info *info) {
    const rp_swarm_info *swarm = info->swarm;
    rp_swarm_cache *cache = rp_swarm_cache_of(world, info->id);
    bool by_rows = swarm->rules->update != NULL;
    const void *before[RP_MAX_FIELDS];
    pass own;
    own.info = info;
    for (uint32_t i = 0; i < swarm->field_count; i++)
        own.columns[i] = rp_swarm_field_array(world, info->id, i);
    if (swarm->reads_itself && !copy_rows(world, &own, before)) {
        rp_fall_short(world);
        return;
    }
    if (!by_rows)
        rp_rows_tidy(world, info);
    rp_work work = {.system = &swarm->job,
                    .origin = rp_origin(by_rows ? RP_CALL_UPDATE : RP_CALL_INTEGRATE, info->id),
                    .tile_count = cache->tile_count,
                    .context = &own,
                    .run = by_rows ? run_rows : run_once,
                    .tiles_in = swarm->job.divisible ? tiles_in : NULL};
    rp_run_stage(world, &work, 1);
    cache->before = NULL;
    if (!by_rows)
        atomic_store_explicit(&cache->littered, true, memory_order_relaxed);
    // Not before the stage: the spatial index takes the marks that it finds when that begins.
    touch_rows(world, info);
    rp_spatial_note(world);
}

void rp_swarms_update(rp_world *world) {
    const rp_game *game = world->game;
    for (uint32_t i = 0; i < game->swarms.count; i++) {
        const rp_component_info *info = &game->components[game->swarms.ids[i]];
        const rp_swarm_info *swarm = info->swarm;
        if (world->swarms[i].count && (swarm->rules->update || swarm->rules->integrate) &&
            rp_may_run(world, info->id) && (swarm->job.always || !world->state.tick.paused))
            run_swarm(world, info);
    }
}

// The values of a swarm's rows, one at a time and as whole arrays.
// A dead row's bytes are no part of the state, so they are zeroed before anything can read them.
// That waits until arrays are asked for, which most swarms never are.
#include "world/job/crew.h"
#include "world/journal.h"
#include "world/spatial/spatial.h"
#include "world/swarm/rows.h"

void rp_row_read(const rp_world *world, const rp_component_info *info, uint32_t index, char *row) {
    if (info->shape.holds & RP_HOLDS_PADDING)
        memset(row, 0, info->size);
    for (uint32_t i = 0; i < info->swarm->field_count; i++) {
        const rp_swarm_field *field = &info->swarm->fields[i];
        size_t size = field->shape.size;
        if (size)
            rp_copy_value(row + field->offset, rp_rows_readable(world, info->id, i) + index * size,
                          size);
    }
}

bool rp_row_write(rp_world *world, const rp_component_info *info, uint32_t index, const char *row) {
    const rp_swarm_info *swarm = info->swarm;
    uint32_t first = rp_swarm_field_column(world, info->id, 0);
    for (uint32_t i = 0; i < swarm->field_count; i++)
        if (!rp_journal_note(world, first + i, index >> 6))
            return false;
    for (uint32_t i = 0; i < swarm->field_count; i++)
        rp_copy_value(rp_store_write(&world->store, first + i, index),
                      row + swarm->fields[i].offset, swarm->fields[i].shape.size);
    rp_swarm_cache_of(world, info->id)->revision++;
    if (!world->in_jobs)
        rp_spatial_note(world);
    return true;
}

static void zero_dead_rows(rp_world *world, const rp_component_info *info) {
    static const char zeros[16];
    for (uint32_t tile = 0, end = rp_swarm_tile_count(world, info->id); tile < end; tile++) {
        uint64_t dead = ~rp_swarm_lanes(world, info->id, tile);
        for (uint32_t i = 0; dead && i < info->swarm->field_count; i++) {
            size_t size = info->swarm->fields[i].shape.size;
            char *block =
                rp_store_value(&world->store, rp_swarm_field_column(world, info->id, i), tile * 64);
            RP_EACH_BIT (lane, dead) {
                if (size <= sizeof zeros)
                    rp_copy_value(block + lane * size, zeros, size);
                else
                    memset(block + lane * size, 0, size);
            }
        }
    }
}

void rp_rows_tidy(rp_world *world, const rp_component_info *info) {
    rp_swarm_cache *cache = rp_swarm_cache_of(world, info->id);
    atomic_bool *littered = &cache->littered;
    if (!atomic_load_explicit(littered, memory_order_acquire))
        return;
    if (world->threaded)
        rp_crew_lock(world);
    if (atomic_load_explicit(littered, memory_order_relaxed)) {
        zero_dead_rows(world, info);
        atomic_store_explicit(littered, world->stage_epoch < cache->lent_until,
                              memory_order_release);
    }
    if (world->threaded)
        rp_crew_unlock(world);
}

void rp_rows_read_columns(rp_world *world, const rp_component_info *info, uint32_t first,
                          uint32_t count, const void **columns) {
    const rp_swarm_cache *cache = rp_swarm_cache_of(world, info->id);
    if (!cache->count)
        return;
    if (cache->before) {
        memcpy(columns, cache->before + first, count * sizeof *columns);
        return;
    }
    rp_rows_tidy(world, info);
    for (uint32_t i = 0; i < count; i++)
        columns[i] = rp_swarm_field_array(world, info->id, first + i);
}

bool rp_rows_open_columns(rp_world *world, const rp_component_info *info, uint32_t first,
                          uint32_t count, void **columns) {
    rp_swarm_cache *cache = rp_swarm_cache_of(world, info->id);
    uint32_t first_column = rp_swarm_field_column(world, info->id, first);
    if (!cache->count)
        return true;
    for (uint32_t column = first_column; column < first_column + count; column++) {
        for (uint32_t tile = 0; world->journal.open && tile < cache->tile_count; tile++)
            if (!rp_journal_block(world, column, tile))
                return false;
        for (uint32_t tile = 0; tile < cache->tile_count; tile += 64) {
            rp__page *page = rp_store_page(&world->store, column, tile);
            uint64_t tiles = rp_tiles_between(tile >> 6, 0, cache->tile_count);
            rp_page_touch_tiles(page, tiles);
            if (!world->in_jobs)
                rp_spatial_lend(world, page, tiles);
        }
    }
    rp_rows_tidy(world, info);
    atomic_store_explicit(&cache->littered, true, memory_order_relaxed);
    cache->revision++;
    cache->lent_until = world->stage_epoch + 1;
    for (uint32_t i = 0; i < count; i++)
        columns[i] = rp_swarm_field_array(world, info->id, first + i);
    return true;
}

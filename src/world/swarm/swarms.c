// Which rows of a swarm live: spawning, retiring, and the cache that follows from the masks.
// A row takes the lowest free index, so blocks are made in order and leave no gap in an array.
#include "base/message.h"
#include "world/calls.h"
#include "world/journal.h"
#include "world/spatial/spatial.h"
#include "world/swarm/revision.h"
#include "world/swarm/rows.h"
#include "world/trail.h"

static uint32_t tiles_for(uint32_t row_count) {
    return (row_count + 63) / 64;
}

static void describe_columns(rp_world *world, const rp_component_info *info) {
    const rp_swarm_info *swarm = info->swarm;
    rp_column *columns = world->store.columns;
    columns[info->id].size = 0;
    columns[info->id].layout = NULL;
    for (uint32_t i = 0; i < swarm->field_count; i++) {
        rp_column *column = &columns[rp_swarm_field_column(world, info->id, i)];
        column->key = swarm->fields[i].key;
        column->layout = &swarm->fields[i].layout;
        column->size = swarm->fields[i].shape.size;
        column->array_blocks = tiles_for(swarm->rules->capacity);
    }
    columns[rp_swarm_retiring_column(world, info->id)].key = (info->name_hash + 2) | 1;
}

bool rp_swarms_create(rp_world *world) {
    const rp_id_list *swarms = &world->game->swarms;
    if (swarms->count &&
        !(world->swarms = rp_world_keep(world, swarms->count * sizeof(rp_swarm_cache))))
        return false;
    for (uint32_t i = 0; i < swarms->count; i++) {
        const rp_component_info *info = &world->game->components[swarms->ids[i]];
        size_t pages = (tiles_for(info->swarm->rules->capacity) + 63) / 64;
        describe_columns(world, info);
        if (!(world->swarms[i].page_counts = rp_world_keep(world, pages * sizeof(uint16_t))))
            return false;
    }
    return true;
}

void rp_swarms_destroy(rp_world *world) {
    for (uint32_t i = 0; world->swarms && i < world->game->swarms.count; i++)
        rp_buffer_release(rp_memory_of(world), &world->swarms[i].copy);
}

uint64_t rp_swarm_revision(const rp_world *world, const rp_component *swarm) {
    return rp_swarm_cache_of(world, rp_game_component_info(world->game, swarm)->id)->revision;
}

// The lowest free lanes of a tile, and at most `wanted` of them.
static uint64_t free_lanes(const rp_world *world, uint32_t id, uint32_t tile, uint32_t wanted) {
    uint64_t open = ~rp_swarm_lanes(world, id, tile), rest = wanted < 64 ? open : 0;
    for (; rest && wanted; wanted--)
        rest &= rest - 1;
    return open ^ rest;
}

// The retiring mask gets its block too, so that a retirement needs no memory.
static bool prepare_tile(rp_world *world, const rp_component_info *info, uint32_t tile) {
    rp_store *store = &world->store;
    uint32_t first = world->side_columns[info->id], end = first + info->side_column_count;
    for (uint32_t column = first; column < end; column++)
        if (!rp_store_prepare(store, column, tile) || !rp_journal_note(world, column, tile))
            return false;
    return rp_store_prepare(store, info->id, tile) && rp_journal_note(world, info->id, tile);
}

static bool prepare_rows(rp_world *world, const rp_component_info *info, uint32_t count) {
    for (uint32_t tile = rp_swarm_cache_of(world, info->id)->open_tile; count; tile++) {
        if (!rp_store_grow_detached(&world->store, tile + 1))
            return false;
        uint64_t lanes = free_lanes(world, info->id, tile, count);
        if (lanes && !prepare_tile(world, info, tile))
            return false;
        count -= rp_bit_count(lanes);
    }
    return true;
}

static void flip_mask(rp_world *world, uint32_t column, uint32_t tile, uint64_t lanes) {
    rp__page *page = rp_store_page(&world->store, column, tile);
    page->masks[tile & 63] ^= lanes;
    page->touched[tile & 63] = true;
}

static void flip_rows(rp_world *world, const rp_component_info *info, uint32_t tile,
                      uint64_t lanes) {
    rp_spatial_note(world);
    flip_mask(world, info->id, tile, lanes);
    for (uint32_t i = 0; i < info->swarm->field_count; i++)
        flip_mask(world, rp_swarm_field_column(world, info->id, i), tile, lanes);
}

static void fill_tile(rp_world *world, const rp_component_info *info, uint32_t tile, uint64_t lanes,
                      const char *rows, size_t stride) {
    for (uint32_t i = 0; i < info->swarm->field_count; i++) {
        const rp_swarm_field *field = &info->swarm->fields[i];
        size_t size = field->shape.size, from = field->offset;
        char *block =
            rp_store_value(&world->store, rp_swarm_field_column(world, info->id, i), tile * 64);
        RP_EACH_BIT (lane, lanes) {
            rp_copy_value(block + lane * size, rows + from, size);
            from += stride;
        }
        if (world->stage_epoch < rp_swarm_cache_of(world, info->id)->lent_until)
            rp_spatial_lend(
                world,
                rp_store_page(&world->store, rp_swarm_field_column(world, info->id, i), tile),
                rp_bit(tile));
    }
    flip_rows(world, info, tile, lanes);
}

rp_status rp_rows_spawn(rp_world *world, const rp_component_info *info, const char *rows,
                        size_t stride, uint32_t count, uint32_t *indices) {
    rp_swarm_cache *cache = rp_swarm_cache_of(world, info->id);
    uint32_t capacity = info->swarm->rules->capacity;
    if (count > capacity - cache->count)
        return rp_world_fail(world, RP_FULL,
                             "cannot spawn %u row%s in swarm \"%s\": it is full, with %u of its "
                             "capacity of %u in use",
                             (unsigned)count, rp_plural(count), info->descriptor->name,
                             (unsigned)cache->count, (unsigned)capacity);
    if (!prepare_rows(world, info, count))
        return rp_out_of_memory(world);
    cache->count += count;
    cache->revision++;
    for (uint32_t tile = cache->open_tile; count; tile++) {
        uint64_t lanes = free_lanes(world, info->id, tile, count);
        if (!lanes)
            continue;
        uint32_t taken = rp_bit_count(lanes);
        fill_tile(world, info, tile, lanes, rows, stride);
        rp_note_jump(world, info->id, tile, lanes);
        RP_EACH_BIT (lane, indices ? lanes : 0)
            *indices++ = tile * 64 + lane;
        rows += taken * stride;
        count -= taken;
        cache->page_counts[tile >> 6] = (uint16_t)(cache->page_counts[tile >> 6] + taken);
        cache->open_tile = tile;
        if (cache->tile_count <= tile)
            cache->tile_count = tile + 1;
    }
    return RP_OK;
}

static void note_retiring(rp_world *world, rp_swarm_cache *cache, uint32_t tile) {
    if (!cache->end_retiring || tile < cache->first_retiring)
        cache->first_retiring = tile;
    if (tile >= cache->end_retiring)
        cache->end_retiring = tile + 1;
    world->chores |= RP_CHORE_SWARMS;
}

static void mark_retiring(rp_world *world, uint32_t id, uint32_t tile, uint64_t lanes) {
    uint32_t column = rp_swarm_retiring_column(world, id);
    flip_mask(world, column, tile, lanes & ~rp_store_mask(&world->store, column, tile));
    note_retiring(world, rp_swarm_cache_of(world, id), tile);
}

bool rp_row_retire(rp_world *world, uint32_t id, uint32_t index) {
    if (!rp_journal_note(world, rp_swarm_retiring_column(world, id), index >> 6))
        return false;
    mark_retiring(world, id, index >> 6, rp_bit(index));
    return true;
}

bool rp_rows_retire_all(rp_world *world, uint32_t id) {
    uint32_t tile_count = rp_swarm_tile_count(world, id);
    for (uint32_t tile = 0; tile < tile_count; tile++)
        if (!rp_journal_note(world, rp_swarm_retiring_column(world, id), tile))
            return false;
    for (uint32_t tile = 0; tile < tile_count; tile++)
        mark_retiring(world, id, tile, rp_swarm_lanes(world, id, tile));
    return true;
}

// Rows may have died from `first_tile` on.
static void note_deaths(rp_world *world, uint32_t id, uint32_t first_tile) {
    rp_swarm_cache *cache = rp_swarm_cache_of(world, id);
    if (first_tile < cache->open_tile)
        cache->open_tile = first_tile;
    while (cache->tile_count && !rp_swarm_lanes(world, id, cache->tile_count - 1))
        cache->tile_count--;
    atomic_store_explicit(&cache->littered, true, memory_order_relaxed);
}

void rp_rows_settle(rp_world *world, const rp_component_info *info) {
    rp_swarm_cache *cache = rp_swarm_cache_of(world, info->id);
    uint32_t retiring = rp_swarm_retiring_column(world, info->id);
    if (!cache->end_retiring)
        return;
    for (uint32_t tile = cache->first_retiring; tile < cache->end_retiring; tile++) {
        uint64_t lanes = rp_store_mask(&world->store, retiring, tile);
        if (!lanes)
            continue;
        flip_mask(world, retiring, tile, lanes);
        flip_rows(world, info, tile, lanes);
        cache->count -= rp_bit_count(lanes);
        cache->page_counts[tile >> 6] =
            (uint16_t)(cache->page_counts[tile >> 6] - rp_bit_count(lanes));
    }
    cache->end_retiring = 0;
    note_deaths(world, info->id, cache->first_retiring);
}

void rp_swarms_settle(rp_world *world) {
    const rp_game *game = world->game;
    for (uint32_t i = 0; i < game->swarms.count; i++)
        rp_rows_settle(world, &game->components[game->swarms.ids[i]]);
}

// A job cannot know whether its row will fit, so only a tick's first refusal is worth a message.
static rp_status spawn_queued(rp_world *world, const rp_command *command) {
    const rp_component_info *info = &world->game->components[command->id];
    rp_swarm_cache *cache = rp_swarm_cache_of(world, info->id);
    bool full = cache->count == info->swarm->rules->capacity;
    if (full && cache->full_tick == world->state.tick.number + 1) {
        world->stats.failed_commands++;
        return RP_OK;
    }
    if (full)
        cache->full_tick = world->state.tick.number + 1;
    return rp_rows_spawn(world, info, rp_command_value(command), 0, 1, NULL);
}

// A job queues the retirement only of a row that lives, and no row ends before the commands that
// were waiting have been applied. So the index still means that row.
rp_status rp_apply_to_swarm(rp_world *world, const rp_command *command) {
    if (command->operation == RP_SPAWN_ROW)
        return spawn_queued(world, command);
    bool retired = command->argument == RP_NO_INDEX
                       ? rp_rows_retire_all(world, command->id)
                       : !rp_row_lives(world, command->id, command->argument) ||
                             rp_row_retire(world, command->id, command->argument);
    return retired ? RP_OK : rp_out_of_memory(world);
}

static void recount(rp_world *world, uint32_t id, const rp_page *page, uint64_t tiles) {
    rp_swarm_cache *cache = rp_swarm_cache_of(world, id);
    uint32_t count = 0, end = page->index * 64 + rp_highest_bit(tiles) + 1;
    RP_EACH_BIT (i, page->open.ready)
        count += rp_bit_count(page->open.masks[i]);
    cache->count += count - cache->page_counts[page->index];
    cache->page_counts[page->index] = (uint16_t)count;
    if (count && cache->tile_count < end)
        cache->tile_count = end;
    note_deaths(world, id, page->index * 64 + rp_lowest_bit(tiles));
}

void rp_swarm_review(rp_world *world, uint32_t id, const rp_page *page, uint64_t tiles) {
    rp_swarm_cache *cache = rp_swarm_cache_of(world, id);
    atomic_store_explicit(&cache->littered, true, memory_order_relaxed);
    cache->revision++;
    if (page->column == id && tiles)
        recount(world, id, page, tiles);
    RP_EACH_BIT (i, page->column == rp_swarm_retiring_column(world, id) ? tiles : 0)
        if (page->open.masks[i])
            note_retiring(world, cache, page->index * 64 + i);
}

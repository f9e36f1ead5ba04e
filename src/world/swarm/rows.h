// What the world's calls on swarms and those of jobs share. `info` is always a swarm's.
#ifndef REPRISE_WORLD_SWARM_ROWS_H
#define REPRISE_WORLD_SWARM_ROWS_H

#include "world/swarm/swarms.h"

static inline const rp_component_info *rp_swarm_info_of(const rp_world *world,
                                                        const rp_component *swarm) {
    return rp_game_info_of_kind(world->game, swarm, RP_STORAGE_SWARM);
}

static inline bool rp_row_lives(const rp_world *world, uint32_t id, uint32_t index) {
    return index >> 6 < rp_swarm_tile_count(world, id) && rp_store_has(&world->store, id, index);
}

static inline uint32_t rp_rows_extent(const rp_world *world, uint32_t id) {
    uint32_t tiles = rp_swarm_tile_count(world, id);
    return tiles ? tiles * 64 - 63 + rp_highest_bit(rp_swarm_lanes(world, id, tiles - 1)) : 0;
}

// Makes `count` rows, all or none, from values that lie `stride` bytes apart. `indices` may be
// null. Sets the world's error if it fails.
rp_status rp_rows_spawn(rp_world *world, const rp_component_info *info, const char *rows,
                        size_t stride, uint32_t count, uint32_t *indices);

// These two mark rows as retiring: a live one, or all. They return false if memory ran out.
bool rp_row_retire(rp_world *world, uint32_t id, uint32_t index);
bool rp_rows_retire_all(rp_world *world, uint32_t id);

// Ends the swarm's retiring rows.
void rp_rows_settle(rp_world *world, const rp_component_info *info);

// The array that a reader sees: the copy, while the swarm's own update has one.
static inline const char *rp_rows_readable(const rp_world *world, uint32_t id, uint32_t field) {
    const rp_swarm_cache *cache = rp_swarm_cache_of(world, id);
    return cache->before ? cache->before[field] : rp_swarm_field_array(world, id, field);
}

// For a live row. A write returns false if memory ran out.
void rp_row_read(const rp_world *world, const rp_component_info *info, uint32_t index, char *row);
bool rp_row_write(rp_world *world, const rp_component_info *info, uint32_t index, const char *row);

// Zeroes the dead rows below the extent, before the game sees whole arrays. Jobs may do so at once.
void rp_rows_tidy(rp_world *world, const rp_component_info *info);

// These give the arrays of `count` fields from `first` on, or leave `columns` alone if the swarm
// is empty. The second returns false if memory ran out.
void rp_rows_read_columns(rp_world *world, const rp_component_info *info, uint32_t first,
                          uint32_t count, const void **columns);
bool rp_rows_open_columns(rp_world *world, const rp_component_info *info, uint32_t first,
                          uint32_t count, void **columns);

#endif

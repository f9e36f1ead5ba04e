// What the rest of the world asks of swarms.
// A swarm's own column is the mask of its live rows. Its side columns are one array for each field,
// with the same mask, and then the mask of the rows that are retiring. All have a block for every
// tile that is in use.
#ifndef REPRISE_WORLD_SWARMS_H
#define REPRISE_WORLD_SWARMS_H

#include "schema/swarms.h"
#include "world/commands.h"

// What follows from a swarm's columns.
typedef struct rp_swarm_cache {
    uint32_t count;
    uint32_t tile_count;   // No row lives in a tile at or above this.
    uint32_t open_tile;    // No tile below this one has a free row.
    uint16_t *page_counts; // Each page's share of `count`.
    // No row is retiring outside these tiles.
    uint32_t first_retiring, end_retiring;
    atomic_bool littered; // A dead row may not be zero.
    uint64_t lent_until;  // Before this `stage_epoch`, its arrays may still be written.
    uint64_t full_tick;   // The last tick in which a queued spawn found it full, plus one.
    uint64_t revision;
    // While the swarm's update runs, if it reads itself: each field as it was before.
    const void **before;
    rp_buffer copy;
} rp_swarm_cache;

static inline rp_swarm_cache *rp_swarm_cache_of(const rp_world *world, uint32_t id) {
    return &world->swarms[world->game->components[id].swarm->order];
}

static inline uint32_t rp_swarm_tile_count(const rp_world *world, uint32_t id) {
    return rp_swarm_cache_of(world, id)->tile_count;
}

// The live rows of a tile below that count.
static inline uint64_t rp_swarm_lanes(const rp_world *world, uint32_t id, uint32_t tile) {
    return rp_store_mask(&world->store, id, tile);
}

// `field` counts the top-level fields, as rp_swarm_info.position_field does.
static inline uint32_t rp_swarm_field_column(const rp_world *world, uint32_t id, uint32_t field) {
    return world->side_columns[id] + field;
}

static inline uint32_t rp_swarm_retiring_column(const rp_world *world, uint32_t id) {
    return world->side_columns[id] + world->game->components[id].swarm->field_count;
}

// The field's array. It is null before the first row, and never moves after that.
static inline char *rp_swarm_field_array(const rp_world *world, uint32_t id, uint32_t field) {
    return world->store.columns[rp_swarm_field_column(world, id, field)].slab;
}

// Describes each swarm's own column and side columns to the store, where all are already marked as
// detached. Returns false if memory ran out.
bool rp_swarms_create(rp_world *world);
void rp_swarms_destroy(rp_world *world);

// Runs each swarm's update.
void rp_swarms_update(rp_world *world);

// Commits an RP_SPAWN_ROW or an RP_RETIRE_ROW.
rp_status rp_apply_to_swarm(rp_world *world, const rp_command *command);

// Called in a commit, after its commands, if RP_CHORE_SWARMS was set. That is cleared first.
void rp_swarms_settle(rp_world *world);

// Some tiles of a page of the swarm, or of one of its side columns, were replaced by a restore or
// an undo. It cannot allocate.
void rp_swarm_review(rp_world *world, uint32_t id, const rp_page *page, uint64_t tiles);

#endif

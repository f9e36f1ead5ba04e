// What a world keeps for its pacers: the store as it was before the latest tick, and what has
// jumped since. Nothing in the simulation reads it, and without a pacer it stays empty.
#ifndef REPRISE_WORLD_TRAIL_H
#define REPRISE_WORLD_TRAIL_H

#include "store/history.h"
#include "world/commands.h"

// Called before each tick of a world that has a pacer. If memory runs out, nothing is kept.
void rp_trail_begin_tick(rp_world *world);

void rp_trail_forget(rp_world *world);
void rp_trail_release(rp_world *world);

void rp_trail_add(rp_world *world, uint32_t id, uint32_t tile, uint64_t lanes);

// Says that some lanes of a tile have jumped. `id` is a swarm's, or for actors the transform's.
static inline void rp_note_jump(rp_world *world, uint32_t id, uint32_t tile, uint64_t lanes) {
    if (RP__UNLIKELY(world->trail.before))
        rp_trail_add(world, id, tile, lanes);
}

// The same from a job, for one lane, and what the drain does with that.
void rp_queue_jump(rp_job *job, uint32_t id, uint32_t lane);
void rp_keep_jump(rp_world *world, const rp_command *command);

// The lanes that have been noted. If a note was lost for lack of memory, all have.
uint64_t rp_trail_find(rp_world *world, uint32_t id, uint32_t tile);

static inline uint64_t rp_trail_jumps(rp_world *world, uint32_t id, uint32_t tile) {
    const rp_trail *trail = &world->trail;
    bool any = trail->notes.size || trail->jumps.count || trail->incomplete;
    return any ? rp_trail_find(world, id, tile) : 0;
}

// The page that held `tile` before the latest tick, or null if there was none.
static inline const rp_frozen_page *rp_page_before(const rp_world *world, uint32_t column,
                                                   uint32_t tile) {
    return rp_image_page(&world->store, world->trail.before, column, tile);
}

static inline uint64_t rp_mask_before(const rp_world *world, uint32_t column, uint32_t tile) {
    return rp_image_mask(&world->store, world->trail.before, column, tile);
}

static inline const void *rp_value_before(const rp_world *world, uint32_t column, uint32_t lane) {
    return rp_image_value(&world->store, world->trail.before, column, lane);
}

#endif

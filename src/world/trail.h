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
    const rp__page *page = rp_store_page(&world->store, column, tile);
    const rp_image *image = world->trail.before;
    if (!image || !page->ready)
        return NULL;
    size_t position = ((const rp_page *)page)->position;
    return position < rp_image_page_count(image) ? rp_image_page_at(image, position) : NULL;
}

static inline uint64_t rp_mask_before(const rp_world *world, uint32_t column, uint32_t tile) {
    const rp_frozen_page *page = rp_page_before(world, column, tile);
    return page ? page->masks[tile & 63] : 0;
}

// The lane's value before the latest tick, or null if it had none.
static inline const void *rp_value_before(const rp_world *world, uint32_t column, uint32_t lane) {
    const rp_column *described = &world->store.columns[column];
    const rp_frozen_page *page = rp_page_before(world, column, lane >> 6);
    const rp_frozen_block *block = page ? page->blocks[lane >> 6 & 63] : NULL;
    const char *bytes = block ? block->bytes : described->blank;
    if (!described->blank && !(block && page->masks[lane >> 6 & 63] & rp_bit(lane)))
        return NULL;
    return bytes + (size_t)(lane & 63) * described->size;
}

#endif

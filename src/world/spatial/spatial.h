// What the rest of the world asks of the spatial index, which is a cache.
// The index learns which tiles changed from the store, but looks there only after a change of the
// world's version or pose epoch, or after one of the notes below.
#ifndef REPRISE_WORLD_SPATIAL_H
#define REPRISE_WORLD_SPATIAL_H

#include "world/calls.h"

// Brings the index up to date, so that jobs can read it. Returns false if memory ran out.
bool rp_spatial_refresh(rp_world *world);
void rp_spatial_destroy(rp_world *world);

// Says that a radius, a layer or a swarm's rows may have been written. Not for jobs, whose stage
// says it for them.
static inline void rp_spatial_note(rp_world *world) {
    world->loans.stale = true;
}

// The host and tick hooks never run inside a callback, so when one of them is running, the
// pointers that any other was given have expired.
static inline void rp_spatial_end_old_loans(rp_world *world) {
    rp_loans *loans = &world->loans;
    uint32_t slot = world->origin ? (uint32_t)world->store.head.hooked_slot : 0;
    if (world->origin >> 16 <= RP_CALL_LATE_UPDATE &&
        (loans->tick != world->state.tick.number || loans->origin != world->origin ||
         loans->slot != slot))
        *loans = (rp_loans){loans->epoch + 1, world->state.tick.number, world->origin, slot,
                            loans->stale};
}

// Says that the host or a callback has been given a writable pointer into some tiles of a page,
// which must exist. It may write after a query, so each query looks at them until it expires.
static inline void rp_spatial_lend(rp_world *world, rp__page *open, uint64_t tiles) {
    rp_page *page = (rp_page *)open;
    rp_spatial_end_old_loans(world);
    page->lent = (page->loan_epoch == world->loans.epoch ? page->lent : 0) | tiles;
    page->loan_epoch = world->loans.epoch;
    rp_spatial_note(world);
}

#endif

// Taking back what a callback did, at a cost that follows what it touched.
// A callback only queues structural changes, so it can change no more than values, the queue, the
// cues, and the slots that its spawns reserve.
#ifndef REPRISE_WORLD_JOURNAL_H
#define REPRISE_WORLD_JOURNAL_H

#include "world/world.h"

void rp_journal_begin(rp_world *world);

// Each of these ends the journal.
void rp_journal_keep(rp_world *world);
void rp_journal_undo(rp_world *world);

bool rp_journal_block(rp_world *world, uint32_t column, uint32_t tile);

// Call this before every write that a callback can make to a block or its mask, which must exist.
// If it returns false, memory ran out: make no write.
static inline bool rp_journal_note(rp_world *world, uint32_t column, uint32_t tile) {
    return RP__LIKELY(!world->journal.open) || rp_journal_block(world, column, tile);
}

// Brings the world's caches up to date with some tiles of a page whose contents were replaced.
void rp_review_page(rp_world *world, const rp_page *page, uint64_t tiles);

#endif

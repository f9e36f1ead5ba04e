// A chapter of a timeline: a snapshot, and what each tick after it was given.
#ifndef REPRISE_LAB_TIMELINE_CHAPTER_H
#define REPRISE_LAB_TIMELINE_CHAPTER_H

#include <reprise/snapshot.h>

#include "world/world.h"

typedef struct rp_chapter {
    struct rp_chapter *earlier, *later;
    rp_snapshot *snapshot; // Its intake is empty.
    uint64_t first, last;  // The snapshot's tick, and the last that can be reached from it.
    bool breaks;           // The ticks before it do not lead to its snapshot.
    // What the snapshot holds, and how much of that the one before it does not.
    size_t whole_bytes, added_bytes;
    uint64_t string_generation;
    size_t string_bytes;
    rp_buffer moments; // One for each tick from `first` to `last`, and perhaps one more.
    rp_buffer given;   // Intakes, each followed by the texts of its strings.
} rp_chapter;

// Weighs the world's present state, as it would follow `earlier`, which may be null.
rp_chapter rp_chapter_plan(rp_world *world, const rp_chapter *earlier);

// Null if memory ran out.
rp_chapter *rp_chapter_create(rp_world *world, const rp_chapter *plan);
void rp_chapter_destroy(const rp_allocator *memory, rp_chapter *chapter);

// All that it holds but the snapshot.
size_t rp_chapter_log_bytes(const rp_chapter *chapter);

// Keeps what the tick after `last` is about to be given. Returns false if memory ran out.
bool rp_chapter_extend(rp_chapter *chapter, rp_world *world, int64_t duration);

// Forgets the ticks after this one.
void rp_chapter_cut(rp_chapter *chapter, uint64_t tick);

// Where the world's recording stood after that tick.
rp_record_mark *rp_chapter_mark(const rp_chapter *chapter, uint64_t tick);

// Runs a world, which is at one of the chapter's ticks, up to a later one. A fault is no failure.
rp_status rp_chapter_run(const rp_chapter *chapter, rp_world *world, uint64_t tick);

#endif

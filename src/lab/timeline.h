// A world's recent ticks, to go back to and to question. It is no part of the world's state.
// It sees each tick by itself, whoever steps, and stays within its budget by dropping the oldest.
#ifndef REPRISE_LAB_TIMELINE_H
#define REPRISE_LAB_TIMELINE_H

#include <reprise/world.h>

typedef struct rp_timeline rp_timeline;

typedef struct rp_timeline_span {
    uint64_t first, last; // Any tick from one to the other can be sought.
    size_t size_bytes, budget_bytes;
} rp_timeline_span;

// It begins at the present tick, and again after any load or restore. What the host writes between
// ticks counts as part of the tick before, and costs a snapshot. While one snapshot is above the
// budget, the span is the present tick alone. Destroy it before the world, or in an attendant's
// `end`. Null on failure, with the reason in rp_world_error.
rp_timeline *rp_timeline_create(rp_world *world, size_t budget_bytes);
void rp_timeline_destroy(rp_timeline *timeline);

rp_timeline_span rp_timeline_get_span(const rp_timeline *timeline);

// Puts the world into its state after `tick`, with no cue, log line or timing for the ticks on the
// way, and with nothing waiting in its intake. Later ticks stay until one runs, which also takes
// them out of the world's recording.
rp_status rp_timeline_seek(rp_timeline *timeline, uint64_t tick);

// A fork that has run up to the world's tick again under a chronicle. The caller destroys it. Null
// on failure, with the reason in rp_world_error.
rp_world *rp_timeline_retell(rp_timeline *timeline);

// The tick that it would start from: the first, unless that would take too long.
uint64_t rp_timeline_retold_from(const rp_timeline *timeline);

#endif

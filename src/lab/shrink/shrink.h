// The search for the least plan that still fails: the fewest steps, then the fewest ticks, and then
// the simplest values. It runs no game, and what it tries follows only from the judge's answers.
#ifndef REPRISE_LAB_SHRINK_H
#define REPRISE_LAB_SHRINK_H

#include "lab/shrink/plan.h"

typedef struct rp_shrinker {
    const rp_game *game; // Its allocator is that of the plans.
    // The tick at which the plan fails in the wanted way, or zero. It may set `stopped`.
    uint64_t (*judge)(struct rp_shrinker *shrinker, const rp_shrink_plan *plan);
    // Plays the plan, which fails, and returns its steps as they were captured anew, or null.
    const rp_buffer *(*recapture)(struct rp_shrinker *shrinker, const rp_shrink_plan *plan);
    void *context;
    rp_shrink_plan best; // It fails in its last tick.
    bool stopped;        // The search has been cut short.
    uint64_t trials;

    uint64_t successes;
    rp_shrink_plan candidate;
    rp_map tried; // Digests of plans.
} rp_shrinker;

// Fill in all up to `best`. Afterwards that is the only part left to release.
void rp_shrink_search(rp_shrinker *self);

// For the search's own files.

// Judges the candidate unless that has been done before, and makes it the best if it fails.
bool rp_shrink_try(rp_shrinker *self);

// Makes the candidate a copy of the best. Returns false once the search has stopped.
bool rp_shrink_copy_best(rp_shrinker *self);

void rp_shrink_values(rp_shrinker *shrinker);

// Makes the best plan name the spawned actors that its run really has.
void rp_shrink_settle_actors(rp_shrinker *shrinker);

// Tries to leave out a step that only passes something from one of its actors to another.
void rp_shrink_bypass(rp_shrinker *shrinker);

#endif

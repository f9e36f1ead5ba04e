// Finding the first hits of a shape among the balls of one or more trees.
// A hit is a key: the bits of its distance, and under them its tree's base plus its id. No two are
// equal, so the least keys are the same whatever order the balls are met in.
#ifndef REPRISE_WORLD_SPATIAL_SEARCH_H
#define REPRISE_WORLD_SPATIAL_SEARCH_H

#include "world/spatial/tree.h"

// Keys lie in the caller's array of hits until those are written.
typedef uint64_t rp_hit_key __attribute__((may_alias, aligned(4)));

typedef enum rp_search_kind {
    RP_SEARCH_OVERLAP, // Balls within `reach` of the box from `low` to `high`.
    RP_SEARCH_NEAREST, // The same for centres.
    RP_SEARCH_SEGMENT  // Balls within `reach` of the segment from `low` to `high`.
} rp_search_kind;

typedef struct rp_search {
    rp_search_kind kind;
    float low[3], high[3], reach;
    uint64_t layers;

    // These three may change from one tree to the next.
    uint32_t base;
    bool (*admits)(const void *context, uint32_t id); // Null admits all.
    const void *context;

    rp_hit_key *keys; // In order if they are few. Otherwise a heap, once there is no more room.
    size_t capacity;  // Not zero.
    size_t count;
    uint64_t limit; // No key above this can be kept. Starts as UINT64_MAX.
} rp_search;

// `tree` is settled.
void rp_search_tree(rp_search *search, const rp_tree *tree);

// Tries one ball, with the same result as if a tree held it.
void rp_search_ball(rp_search *search, uint32_t id, rp_ball ball, uint8_t layer);

// Sorts the keys.
void rp_search_finish(rp_search *search);

#endif

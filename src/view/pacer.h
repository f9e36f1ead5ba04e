// A pacer is only a clock. What it knows of the previous step is the world's trail.
#ifndef REPRISE_VIEW_PACER_H
#define REPRISE_VIEW_PACER_H

#include "world/trail.h"

#include <reprise/pacer.h>

// Where one tile's actors were before the latest step. A frame asks about a tile's actors in a run.
typedef struct rp_past_tile {
    uint64_t trail_number; // Zero if this holds nothing.
    uint32_t tile;
    rp_block_view stamps, transforms;
} rp_past_tile;

struct rp_pacer {
    rp_world *world;
    rp_pacer_options options;
    int64_t owed; // Time that has passed since the latest step came due.
    bool stalled; // That step ran no tick, or failed.
    float fraction;
    rp_past_tile past;
};

#endif

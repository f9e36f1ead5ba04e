// A pacer is only a clock. What it knows of the previous step is the world's trail.
#ifndef REPRISE_VIEW_PACER_H
#define REPRISE_VIEW_PACER_H

#include "world/trail.h"

#include <reprise/pacer.h>

struct rp_pacer {
    rp_world *world;
    rp_pacer_options options;
    int64_t owed; // Time that has passed since the latest step came due.
    bool stalled; // That step ran no tick, or failed.
    float fraction;
};

#endif

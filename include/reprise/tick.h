// Time, as hooks and systems see it.
#ifndef REPRISE_TICK_H
#define REPRISE_TICK_H

#include <reprise/base.h>
#include <reprise/fixed.h>

/// Time is counted in units of 1/705,600,000 s, which divides 24, 25, 30, 50, 60, 64, 90, 100,
/// 120, 128, 144 and 240 ticks a second exactly.
#define RP_TIME_PER_SECOND INT64_C(705600000)

/// The clock during one tick.
typedef struct rp_tick {
    float dt;            ///< The time step in seconds: the fixed step's own during a fixed step.
    rp_fixed dt_fixed;   ///< The same in fixed point.
    int64_t duration;    ///< The same in units of RP_TIME_PER_SECOND.
    int64_t time;        ///< The sum of all ticks' durations, this one's included.
    uint64_t number;     ///< 1 in the first tick, and 0 before it.
    uint64_t fixed_step; ///< How many fixed steps have begun since the world was created.
    uint64_t seed;       ///< The world's seed.
    bool paused;         ///< See rp_set_paused.
} rp_tick;

#endif

// Timing a step for the world's profiler. Each of these does nothing unless `world->profiling`.
#ifndef REPRISE_WORLD_PROFILE_H
#define REPRISE_WORLD_PROFILE_H

#include "base/os.h"
#include "world/world.h"

typedef struct rp_span {
    uint64_t start, duration;
    uint32_t thread;
} rp_span;

static inline uint64_t rp_profile_clock(const rp_world *world) {
    return RP__UNLIKELY(world->profiling) ? rp_os_clock_nanoseconds() : 0;
}

// Where a job on the stepping thread adds up its times, or null.
static inline rp_buffer *rp_profile_tallies(rp_world *world) {
    return world->profiling ? &world->profile.tallies : NULL;
}

// Adds to the time of some code. If memory runs out, the time is lost.
void rp_tally(const rp_world *world, rp_buffer *tallies, uint32_t origin, uint64_t nanoseconds);

// Reports and forgets a job's tallies, or if it has none, the whole span as that of `origin`.
void rp_profile_job(rp_world *world, uint32_t origin, rp_buffer *tallies, rp_span span);

void rp_profile_report(rp_world *world, const char *name, uint64_t start);

// Reports the callbacks since `start`, and then the span since then if it has a name.
static inline void rp_profile_pass(rp_world *world, const char *name, uint64_t start) {
    if (RP__UNLIKELY(world->profiling))
        rp_profile_report(world, name, start);
}

#endif

// Timings of a world's ticks, systems and hooks. Taking them changes no result.
#ifndef REPRISE_PROFILE_H
#define REPRISE_PROFILE_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// One span of work. It lasts until the profiler returns.
/// The calls of one hook within a pass are added up, and the sums are laid end to end from the
/// start of the pass. A hook that another one causes counts as part of that one.
typedef struct rp_timing {
    const char *category; ///< "tick", "boundary", "system" or "hook".
    const char *name;     ///< Such as "drift" or "spin.update".
    uint64_t tick;
    uint64_t start_nanoseconds; ///< From an arbitrary moment.
    uint64_t duration_nanoseconds;
    uint32_t thread; ///< Zero for the one that steps; others count from one in the process.
} rp_timing;

/// Gets each span. See rp_world_set_profiler.
typedef void rp_profiler(void *context, const rp_timing *timing);

/// Sets the function that gets the timings of later steps, on the thread that steps, or none.
/// A span comes after those that lie within it.
RP_API rp_status rp_world_set_profiler(rp_world *world, rp_profiler *profiler, void *context);

RP_END_DECLARATIONS

#endif

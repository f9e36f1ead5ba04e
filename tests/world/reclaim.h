// For tests of who keeps a string alive.
#ifndef TESTS_WORLD_RECLAIM_H
#define TESTS_WORLD_RECLAIM_H

#include "support.h"

// Runs one tick, at whose end the world reclaims the strings that nothing holds.
static inline void reclaim_strings(rp_world *world) {
    enum { GARBAGE = 20000 };
    for (int i = 0; i < GARBAGE; i++) {
        char text[80];
        (void)snprintf(text, sizeof text, "%064d", i);
        rp_string_intern(world, text);
    }
    step_times(world, 1);
    assert_true(rp_world_get_stats(world).strings < GARBAGE);
}

#endif

// The part of `reprise check` that needs another process: one in which none of the game's code has
// run goes on from a save, in step with the checked world. Whatever the game has put in a static
// variable before that save is missing there.
#ifndef REPRISE_CLI_CHECK_FRESH_H
#define REPRISE_CLI_CHECK_FRESH_H

#include "base/memory.h"
#include "cli/bots.h"

#include <reprise/check.h>

#include <sys/types.h>

typedef struct rp_fresh {
    pid_t origin; // The untouched process that each fresh one is forked from, or zero.
    int channel;
    uint64_t seed;
    uint64_t steps;
    uint64_t saved_tick; // Of the save that the current process began with.
    rp_world *holder;    // An inert copy of the process's world, once that differs.
    rp_buffer archive;
    rp_finding finding; // Its count is zero while there is none.
    char advice[256];
} rp_fresh;

// Call this before the game has a world. Returns false with errno set on failure.
bool rp_fresh_open(rp_fresh *fresh, rp_game *game, uint32_t tick_rate, uint64_t seed, rp_bot bot);

// These go before a tick's bots and after its step. A finding gives RP_CHECK_FAILED, and the
// reason for any other failure is in the world.
rp_status rp_fresh_begin_tick(rp_fresh *fresh, rp_world *world);
rp_status rp_fresh_end_tick(rp_fresh *fresh, rp_world *world);

// Does nothing to one that is all zero.
void rp_fresh_close(rp_fresh *fresh);

#endif

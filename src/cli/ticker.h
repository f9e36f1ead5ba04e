// The ticks of a run that outlasts its game's failures. A world that has stopped, finished or
// broken an invariant rests until something mends it.
#ifndef REPRISE_CLI_TICKER_H
#define REPRISE_CLI_TICKER_H

#include "cli/bots.h"
#include "cli/outcome.h"

typedef enum rp_ticker_state {
    RP_TICKER_RUNS,
    RP_TICKER_STOPPED,
    RP_TICKER_FINISHED
} rp_ticker_state;

typedef struct rp_ticker {
    rp_workspace *workspace;
    rp_outcome *outcome;
    rp_bot bot;
    uint32_t people;  // The players that the bot leaves alone.
    bool held;        // It has failed its specs, and nothing has mended it since.
    bool resting;     // The user has been told that the world does not tick.
    char reason[512]; // Why it is held.
} rp_ticker;

rp_ticker_state rp_ticker_get_state(const rp_ticker *self);

// Says once that the world does not tick, and then `meanwhile`.
void rp_ticker_rest(rp_ticker *self, const char *meanwhile);

// Runs the bots and one tick.
void rp_ticker_step(rp_ticker *self);

// Takes in how a tick went that was run by other means, and checks the specs after it.
void rp_ticker_judge(rp_ticker *self, rp_status stepped);

// Lets the world try again after what has been taken in.
static inline void rp_ticker_mend(rp_ticker *self, bool world_changed, bool world_replaced) {
    self->held &= !world_changed;
    self->resting &= !world_replaced;
}

#endif

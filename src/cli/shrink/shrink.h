// Shrinking one failing seed to a replay. The game runs only in child processes, so that nothing it
// does can harm the caller, and nothing it prints is seen.
#ifndef REPRISE_CLI_SHRINK_H
#define REPRISE_CLI_SHRINK_H

#include "cli/bots.h"
#include "cli/workspace.h"

typedef struct rp_shrink_options {
    const char *scene; // As for rp_workspace_start.
    uint64_t seed;
    rp_number ticks; // If not given: until the game has finished, or 600 if it has no such rule.
    rp_bot bot;
    double timeout_seconds; // A tick that lasts longer is a hang. Zero means 10.
    double budget_seconds;  // The search settles for what it has by then. Zero means 60.
    // Changes the started world before its first tick, and returns an exit status. It runs in each
    // child. May be null.
    int (*prepare)(rp_world *world, void *context);
    void *context;
    const char *replay; // The path to write.
} rp_shrink_options;

typedef struct rp_shrunk {
    bool failed;  // The seed does fail.
    bool written; // The replay shows that failure. One in the setup or in a bot has no replay.
    bool minimal; // The search came to its end within its budget.
    uint64_t original_tick, original_steps;
    uint64_t tick, steps; // Of the replay.
    uint64_t trials;
    // Both are null unless the seed fails.
    char *text; // Lines for people: the steps, the failure with its witness, and its causes.
    char *json; // The same as one object on one line, for rp_json_put_literal.
} rp_shrunk;

// For an open workspace, whose own world, if it has one, is left alone. Returns RP_EXIT_SUCCESS
// whether or not the seed fails, and otherwise has said what was wrong. An interrupt (see
// outcome.h) ends the search early. Release `shrunk` in any case.
int rp_shrink_seed(rp_workspace *workspace, const rp_shrink_options *options, rp_shrunk *shrunk);
void rp_shrunk_release(rp_shrunk *shrunk);

#endif

// reprise run with --watch or --inspect: ticks in real time, with what has been saved or asked
// taken in between them.
#ifndef REPRISE_CLI_WATCH_H
#define REPRISE_CLI_WATCH_H

#include "cli/bots.h"
#include "cli/inspect.h"
#include "cli/outcome.h"
#include "cli/trace.h"

typedef struct rp_watch_options {
    rp_number ticks;
    const char *scene;  // As for rp_workspace_start.
    const char *record; // The path of the recording that has begun, or null.
    rp_trace *trace;
    rp_bot bot;
    bool chronicled;           // A world that a reload makes gets a chronicle too.
    bool watching;             // Saves are noticed.
    rp_inspection *inspection; // May be null.
} rp_watch_options;

// For a workspace that has a reloader. It ends the last recording, and returns an exit status for
// the recordings. Whether the game failed is in the workspace and the outcome.
int rp_watch(rp_workspace *workspace, const rp_watch_options *options, rp_outcome *outcome);

#endif

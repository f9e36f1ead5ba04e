// The recordings of one run. What a replay cannot hold, such as a reload, ends one of them, and the
// next begins after it: run.replay, run.2.replay, run.3.replay and so on.
#ifndef REPRISE_CLI_RECORDINGS_H
#define REPRISE_CLI_RECORDINGS_H

#include "cli/workspace.h"

typedef struct rp_recordings {
    rp_workspace *workspace;
    const char *first; // The path of the one that the run began with, or null if it has none.
    rp_world *world;   // Unless it is null, this is recorded in place of the workspace's.
    bool waiting;      // The first has not begun.
    uint32_t later;    // How many have followed it.
    int status;        // An exit status for all of them.
} rp_recordings;

// That of the latest, or null.
const char *rp_recordings_path(const rp_recordings *self, rp_arena *arena);

// Each does nothing where there is nothing to do.
void rp_recordings_end(rp_recordings *self);
void rp_recordings_resume(rp_recordings *self);

#endif

// Which file a sweep keeps its results in, and whether that outlasts it.
#ifndef REPRISE_CLI_SWEEP_CHECKPOINT_H
#define REPRISE_CLI_SWEEP_CHECKPOINT_H

#include "cli/sweep/plan.h"

typedef struct rp_checkpoint {
    rp_sweep_file file;
    bool open;
    bool named;     // By the user, and so it is kept.
    bool resumable; // It is not a nameless stand-in.
} rp_checkpoint;

// `path` is null for the project's own file for these options. Returns an exit status.
int rp_checkpoint_open(rp_checkpoint *checkpoint, const rp_sweep_plan *plan, const char *path,
                       bool resume);

// Says how to go on, if there is more to do. All-zero is ignored.
void rp_checkpoint_close(rp_checkpoint *checkpoint, const rp_sweep_plan *plan, bool needed_again);

#endif

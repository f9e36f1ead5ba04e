// Running one seed after another in a worker.
#ifndef REPRISE_CLI_SWEEP_RUN_H
#define REPRISE_CLI_SWEEP_RUN_H

#include "cli/sweep/plan.h"

#include <reprise/snapshot.h>

#include <stdatomic.h>

// Begin with `plan` and `tick`. It lasts as long as its process.
typedef struct rp_runner {
    const rp_sweep_plan *plan;
    _Atomic uint64_t *tick; // Follows the run, for whoever finds the process dead or stuck.
    rp_asset_library *assets;
    rp_words prefabs;
    struct rp_start {
        rp_snapshot *snapshot; // Null if the game's code runs from the very beginning.
        bool has_scene;
    } starts[RP_MAX_VARIANTS];
    rp_world *world;
    void *result;
    bool destroying;
} rp_runner;

// Fills `result`, which has room for any message.
void rp_runner_run(rp_runner *runner, uint64_t run, void *result);

#endif

// All that decides a sweep's results, checked against the game.
#ifndef REPRISE_CLI_SWEEP_PLAN_H
#define REPRISE_CLI_SWEEP_PLAN_H

#include "cli/bots.h"
#include "cli/sweep/statics.h"
#include "cli/sweep/vary.h"
#include "cli/workspace.h"
#include "lab/sweep_file.h"

#include <reprise/spec.h>

// A game that is to run until it has finished is taken to hang after this many ticks.
enum { RP_SWEEP_MOST_TICKS = 1000000 };

typedef struct rp_sweep_options {
    const char *seeds;
    const char *scene;
    const char *bot;
    const char *vary;
    const char *timeout;
    rp_number ticks;
    bool isolate;
} rp_sweep_options;

typedef struct rp_sweep_plan {
    rp_workspace *workspace;
    uint64_t first_seed, last_seed;
    const char *scene;                   // As it was given, or null.
    const char *scene_name, *scene_path; // The path is null if the game starts without a scene.
    rp_number ticks;                     // Not given if the game runs until it has finished.
    rp_bot bot;
    double timeout_seconds;
    rp_variation variation;
    const rp_spec **metrics;
    rp_statics statics;
    rp_sweep_identity identity;
} rp_sweep_plan;

// Both say what is wrong, and return an exit status. The first needs no game, and so comes before
// the build. The second takes its memory from the workspace's project.
int rp_sweep_plan_begin(rp_sweep_plan *plan, const rp_sweep_options *options);
int rp_sweep_plan_finish(rp_sweep_plan *plan, const rp_sweep_options *options,
                         rp_workspace *workspace);

static inline uint64_t rp_seed_of(const rp_sweep_plan *plan, uint64_t run) {
    return plan->first_seed + run / plan->identity.variant_count;
}

static inline uint32_t rp_variant_of(const rp_sweep_plan *plan, uint64_t run) {
    return (uint32_t)(run % plan->identity.variant_count);
}

// What a count of runs is a count of.
static inline const char *rp_runs_noun(const rp_sweep_plan *plan, uint64_t count) {
    if (plan->identity.variant_count > 1)
        return count == 1 ? "run" : "runs";
    return count == 1 ? "seed" : "seeds";
}

#endif

// The end of a sweep that has failures: replays of the first of them.
#ifndef REPRISE_CLI_SWEEP_SHRINK_H
#define REPRISE_CLI_SWEEP_SHRINK_H

#include "cli/sweep/output.h"

// `folder` is null for the project's own. All is said on standard error, since how far a search
// gets depends on the machine's speed. Returns an exit status.
int rp_sweep_shrink(const rp_sweep_results *results, uint64_t count, const char *folder);

#endif

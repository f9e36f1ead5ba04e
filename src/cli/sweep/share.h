// Sharing a sweep's runs out, among the workers of one machine or of all the ranks of an MPI job.
#ifndef REPRISE_CLI_SWEEP_SHARE_H
#define REPRISE_CLI_SWEEP_SHARE_H

#include "cli/sweep/link.h"
#include "cli/sweep/plan.h"

// Each rank calls one of these exactly once. A null `plan` means that the rank could not get ready
// and has said why, which ends the sweep.

// For rank 0: runs what the file lacks, until it is whole or an interrupt comes. Returns an exit
// status, in which failed seeds and an interrupt play no part.
int rp_sweep_lead(const rp_sweep_plan *plan, rp_sweep_file *file, rp_link *link, uint32_t jobs);

// For the other ranks.
void rp_sweep_follow(const rp_sweep_plan *plan, rp_link *link, uint32_t jobs);

#endif

// The worker processes of one machine. Each run that the pool is given yields exactly one result,
// whatever becomes of its worker, unless the pool is stopped first.
#ifndef REPRISE_CLI_SWEEP_POOL_H
#define REPRISE_CLI_SWEEP_POOL_H

#include "cli/sweep/plan.h"

enum { RP_MAX_JOBS = 1024 };

// Begin with the first four.
typedef struct rp_pool {
    const rp_sweep_plan *plan;
    uint32_t worker_count;
    void (*deliver)(void *context, const char *batch, size_t size_bytes);
    void *context;

    struct rp_worker *workers;
    struct pollfd *sockets;
    void *verdict;       // Room for a result of the pool's own.
    uint64_t chunk_runs; // How many runs are worth giving to a worker at once.
    uint64_t looked_nanoseconds;
    rp_error error; // The input is refused, or no worker can be started.
    rp_arena arena;
} rp_pool;

void rp_pool_start(rp_pool *pool);

// Delivers what is finished, and ends the workers.
void rp_pool_stop(rp_pool *pool);

uint32_t rp_pool_busy_workers(const rp_pool *pool);

// Gives the runs to an idle worker, of which there must be one.
void rp_pool_assign(rp_pool *pool, rp_run_range range);

// Waits a short while for a worker, or for `other` (or -1) to be readable. Delivers what is
// finished, and deals with workers that have died or are stuck.
void rp_pool_tend(rp_pool *pool, int other);

#endif

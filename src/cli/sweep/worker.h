// A worker process, and the memory that it shares with its pool.
#ifndef REPRISE_CLI_SWEEP_WORKER_H
#define REPRISE_CLI_SWEEP_WORKER_H

#include "cli/sweep/plan.h"

#include <stdatomic.h>
#include <sys/types.h>

// A worker begins no run once its results are this large. The desk has room for one more.
enum { RP_BATCH_BYTES = 1 << 18 };

// What is below `size_bytes` outlives the worker, however that ends.
typedef struct rp_desk {
    _Atomic uint64_t tick;
    _Atomic uint64_t size_bytes;
    atomic_bool retired; // It has left between two runs, of its own accord.
    uint64_t results[];
} rp_desk;

// Takes each rp_run_range that comes on the socket, and answers with a byte once it has run all of
// it or has filled the desk.
_Noreturn void rp_worker_serve(const rp_sweep_plan *plan, rp_desk *desk, int socket, pid_t parent);

#endif

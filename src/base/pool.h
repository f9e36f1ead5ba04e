// Worker threads that share the items of one piece of work with the thread that brings it.
#ifndef REPRISE_BASE_POOL_H
#define REPRISE_BASE_POOL_H

#include <reprise/base.h>

typedef struct rp_pool rp_pool;

// Starts up to `worker_count` threads: as many as the system gives. Null if memory ran out.
rp_pool *rp_pool_create(const rp_allocator *allocator, uint32_t worker_count);
void rp_pool_destroy(const rp_allocator *allocator, rp_pool *pool);

// The `run` of an rp_job_system whose context is a pool.
void rp_pool_run(void *context, uint32_t count, void (*work)(void *data, uint32_t index),
                 void *data);

#endif

// Items are claimed from one counter, and the work is read only after a claim has succeeded. So a
// worker that wakes late is never waited for, and cannot mistake one piece of work for another.
#ifndef _WIN32
#define _XOPEN_SOURCE 700
#endif

#include "base/pool.h"

#include "base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

// About as long as it takes to wake a sleeping thread.
enum { SPINS_BEFORE_SLEEP = 2000 };

struct rp_pool {
    void (*work)(void *data, uint32_t index);
    void *data;
    uint32_t count;
    atomic_uint unclaimed, unfinished;
    pthread_mutex_t mutex;
    pthread_cond_t offered, finished;
    bool closing;
    uint32_t started, capacity;
    pthread_t threads[];
};

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static void announce(rp_pool *pool, pthread_cond_t *condition) {
    pthread_mutex_lock(&pool->mutex);
    pthread_cond_broadcast(condition);
    pthread_mutex_unlock(&pool->mutex);
}

// Returns whether it ran the item that finished last.
static bool take_items(rp_pool *pool) {
    bool last = false;
    for (unsigned left = atomic_load(&pool->unclaimed); left;) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1))
            continue;
        pool->work(pool->data, pool->count - left);
        last = atomic_fetch_sub(&pool->unfinished, 1) == 1;
        if (last)
            break;
        left = atomic_load(&pool->unclaimed);
    }
    return last;
}

// Returns false when the pool closes.
static bool await_items(rp_pool *pool) {
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++, relax())
        if (atomic_load(&pool->unclaimed))
            return true;
    pthread_mutex_lock(&pool->mutex);
    while (!pool->closing && !atomic_load(&pool->unclaimed))
        pthread_cond_wait(&pool->offered, &pool->mutex);
    bool open = !pool->closing;
    pthread_mutex_unlock(&pool->mutex);
    return open;
}

static void serve(rp_pool *pool) {
    while (await_items(pool))
        if (take_items(pool))
            announce(pool, &pool->finished);
}

// A host's crash handler can report an overflow of a worker's stack only from another stack, which
// nobody but the worker can set up. A sanitizer brings its own.
static void *start_worker(void *pool) {
#ifdef __linux__
    char room[1 << 16];
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE)) {
        sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
        serve(pool);
        sigaltstack(&present, NULL);
        return NULL;
    }
#endif
    serve(pool);
    return NULL;
}

void rp_pool_run(void *context, uint32_t count, void (*work)(void *data, uint32_t index),
                 void *data) {
    rp_pool *pool = context;
    pool->work = work;
    pool->data = data;
    pool->count = count;
    atomic_store(&pool->unfinished, count);
    atomic_store(&pool->unclaimed, count);
    announce(pool, &pool->offered);
    take_items(pool);
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++, relax())
        if (!atomic_load(&pool->unfinished))
            return;
    pthread_mutex_lock(&pool->mutex);
    while (atomic_load(&pool->unfinished))
        pthread_cond_wait(&pool->finished, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
}

static size_t pool_bytes(uint32_t worker_count) {
    return sizeof(rp_pool) + worker_count * sizeof(pthread_t);
}

rp_pool *rp_pool_create(const rp_allocator *allocator, uint32_t worker_count) {
    rp_pool *pool = rp_allocate(allocator, pool_bytes(worker_count));
    if (!pool)
        return NULL;
    pool->capacity = worker_count;
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->offered, NULL);
    pthread_cond_init(&pool->finished, NULL);
    while (pool->started < worker_count &&
           pthread_create(&pool->threads[pool->started], NULL, start_worker, pool) == 0)
        pool->started++;
    return pool;
}

void rp_pool_destroy(const rp_allocator *allocator, rp_pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->mutex);
    pool->closing = true;
    pthread_cond_broadcast(&pool->offered);
    pthread_mutex_unlock(&pool->mutex);
    for (uint32_t i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->offered);
    pthread_mutex_destroy(&pool->mutex);
    rp_release(allocator, pool, pool_bytes(pool->capacity));
}

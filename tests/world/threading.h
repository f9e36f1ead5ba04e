// Job systems whose behaviour a test can count on, and a meeting point for threads.
#ifndef TESTS_WORLD_THREADING_H
#define TESTS_WORLD_THREADING_H

#include "support.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

typedef void item_work(void *data, uint32_t index);

static inline void run_in_reverse(void *context UNUSED, uint32_t count, item_work *work,
                                  void *data) {
    while (count--) {
        work(data, count);
    }
}

// A prime stride visits each index once.
static inline void run_shuffled(void *context UNUSED, uint32_t count, item_work *work, void *data) {
    for (uint32_t i = 0; i < count; i++) {
        work(data, (i * 7919 + 3) % count);
    }
}

typedef struct item {
    item_work *work;
    void *data;
    uint32_t index;
    pthread_t thread;
} item;

static inline void *run_item(void *context) {
    item *own = context;
    own->work(own->data, own->index);
    return NULL;
}

// Nothing orders these threads, so ThreadSanitizer sees a race whether or not they met in time.
static inline void run_a_thread_each(void *context UNUSED, uint32_t count, item_work *work,
                                     void *data) {
    item *items = calloc(count, sizeof *items);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = (item){.work = work, .data = data, .index = i};
        assert_int_equal(pthread_create(&items[i].thread, NULL, run_item, &items[i]), 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        pthread_join(items[i].thread, NULL);
    }
    free(items);
}

// Ways to run a world that must all give one result. The first has no threads.
static const rp_world_options threadings[] UNUSED = {
    {.threads = 1},
    {.threads = 2, .always_split = true},
    {.threads = 8, .always_split = true},
    {.threads = 8},
    {.threads = 3, .always_split = true, .job_system = {run_in_reverse, NULL}},
    {.threads = 8, .always_split = true, .job_system = {run_shuffled, NULL}},
    {.threads = 2, .always_split = true, .job_system = {run_a_thread_each, NULL}}};
enum { THREADING_COUNT = sizeof threadings / sizeof *threadings, A_THREAD_EACH = 6 };

// Waits until `wanted` threads have come. The deadline only turns a hang into a failure.
static inline bool meet(atomic_int *arrivals, int wanted) {
    time_t deadline = time(NULL) + 20;
    atomic_fetch_add(arrivals, 1);
    while (atomic_load(arrivals) < wanted && time(NULL) < deadline) {
        sched_yield();
    }
    return atomic_load(arrivals) >= wanted;
}

#endif

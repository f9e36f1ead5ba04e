// Runs a row's cases in turn, repetition by repetition, and keeps each one's cheapest pass.
//
// All sides are timed warm. A case is built afresh for each repetition, is the only one alive, and
// runs its warm-up passes first: its buffers have grown, and the caches hold whatever its own
// set-up and earlier passes left there. The heap keeps its pages, so that no side pays the kernel
// for memory that it frees and takes again.
#define _POSIX_C_SOURCE 200809L
#include "measure.h"

#include <inttypes.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FULL_REPETITIONS = 5, QUICK_SLOW_CASE_MAX_COUNT = 10000 };

bool bench_selected(const char *list, const char *name) {
    if (!list)
        return true;
    for (;; list++) {
        size_t length = strcspn(list, ",");
        if (length == strlen(name) && memcmp(list, name, length) == 0)
            return true;
        list += length;
        if (!*list)
            return false;
    }
}

static int64_t now_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static double heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static void keep_heap_pages(void) {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

// A function of its own, so that a profiler can collect the timed passes alone.
double bench_timed_pass(const bench_case *source, bench_state *state);
__attribute__((noinline)) double bench_timed_pass(const bench_case *source, bench_state *state) {
    int64_t start = now_nanoseconds();
    source->run(state);
    return (double)(now_nanoseconds() - start);
}

static double units_in_a_pass(bench_unit unit, const bench_plan *plan) {
    switch (unit) {
    case PER_SURVIVOR:
        return plan->count - bench_hole_count(plan);
    case PER_MATCH:
        return plan->count * 0.5;
    case PER_ADD_OR_REMOVE:
        return plan->count * 2.0;
    case PER_TICK:
        return BENCH_FRAME_TICKS;
    case PER_CALL:
        return BENCH_CALLS;
    case PER_PASS:
        return 1;
    case PER_ACTOR:
    case BYTES_PER_ACTOR:
        break;
    }
    return plan->count;
}

// One repetition of one case. Returns its checksum. scripts/instructions ends a count here.
uint64_t bench_repeat(bench_entry *entry, const bench_row *row, bench_size size, bench_plan plan);
__attribute__((noinline)) uint64_t bench_repeat(bench_entry *entry, const bench_row *row,
                                                bench_size size, bench_plan plan) {
    const bench_case *source = entry->source;
    uint32_t passes = row->warm_up_passes + size.timed_passes;
    uint32_t first_timed = source->slow ? passes - 1 : row->warm_up_passes;
    double bytes_before = row->unit == BYTES_PER_ACTOR ? heap_bytes() : 0;
    double cost = INFINITY;
    bench_state *state = source->create(&plan);
    for (; plan.pass < passes; plan.pass++) {
        if (source->prepare)
            source->prepare(state);
        if (plan.pass >= first_timed)
            cost = fmin(cost, bench_timed_pass(source, state));
        else if (!source->slow)
            source->run(state);
    }
    if (row->unit == BYTES_PER_ACTOR)
        cost = heap_bytes() - bytes_before;
    entry->cost = fmin(entry->cost, cost / units_in_a_pass(row->unit, &plan));
    uint64_t checksum = source->checksum(state);
    source->destroy(state);
    return checksum;
}

static uint32_t *create_order(uint32_t count) {
    uint32_t *order = bench_allocate(count, 2 * sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = (uint32_t)(bench_mix(i) % (i + 1));
        order[i] = order[other];
        order[other] = i;
    }
    memcpy(order + count, order, count * sizeof *order);
    return order;
}

const char *bench_setup_name(const bench_case *source) {
    return source->setup ? source->setup : "default";
}

static bool fits_a_quick_run(const bench_case *source, uint32_t count) {
    return !source->full_only && !(source->slow && count > QUICK_SLOW_CASE_MAX_COUNT);
}

static void gather_entries(bench_result *result, const bench_options *options) {
    for (const bench_suite *suite = bench_suites; suite->cases; suite++) {
        if (!bench_selected(options->sides, bench_side_names[suite->side]))
            continue;
        for (const bench_case *source = suite->cases; source->workload; source++) {
            if (strcmp(source->workload, result->row->workload) != 0 ||
                !bench_selected(options->setups, bench_setup_name(source)) ||
                (options->quick && !fits_a_quick_run(source, result->count)))
                continue;
            if (result->entry_count == MAX_ENTRIES)
                bench_fail("%s has more than %d cases", source->workload, MAX_ENTRIES);
            result->entries[result->entry_count++] = (bench_entry){suite->side, source, INFINITY};
        }
    }
}

bench_result bench_measure(const bench_row *row, bench_size size, const bench_options *options) {
    bench_result result = {.row = row, .count = size.count};
    gather_entries(&result, options);
    keep_heap_pages();
    uint32_t *order = create_order(size.count);
    bench_plan plan = {.count = size.count,
                       .dt = 1.0f / BENCH_TICK_RATE,
                       .order = order,
                       .handles = bench_allocate(size.count, 2 * sizeof(uint64_t))};
    uint32_t repetitions = options->quick ? row->quick_repetitions : FULL_REPETITIONS;
    if (options->small)
        repetitions = 1;
    if (options->repetitions)
        repetitions = options->repetitions;

    const bench_entry *first = result.entries;
    uint64_t expected = 0;
    for (uint32_t repetition = 0; repetition < repetitions; repetition++) {
        for (size_t i = 0; i < result.entry_count; i++) {
            bench_entry *entry = &result.entries[i];
            if (repetition > 0 && entry->source->slow)
                continue;
            uint64_t checksum = bench_repeat(entry, row, size, plan);
            if (repetition == 0 && i == 0)
                expected = checksum;
            if (checksum != expected)
                bench_fail("%s at %" PRIu32 ": the checksum of %s (%s) is %016" PRIx64
                           ", but that of %s (%s) is %016" PRIx64,
                           row->workload, size.count, bench_side_names[entry->side],
                           bench_setup_name(entry->source), checksum, bench_side_names[first->side],
                           bench_setup_name(first->source), expected);
        }
    }
    free(plan.handles);
    free(order);
    return result;
}

const bench_entry *bench_best(const bench_result *result, bench_side side) {
    const bench_entry *best = NULL;
    for (size_t i = 0; i < result->entry_count; i++) {
        const bench_entry *entry = &result->entries[i];
        if (entry->side == side && !entry->source->aside && (!best || entry->cost < best->cost))
            best = entry;
    }
    return best;
}

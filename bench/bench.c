// The helpers that all sides share. Every choice is a pure function of the plan.
#include "bench.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE_BYTES = 64, TILE_SLOTS = 64, ONE_IN = 20 };

void bench_fail(const char *format, ...) {
    char message[1200];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "bench: %s\n", message);
    exit(1);
}

void *bench_allocate(size_t count, size_t size_bytes) {
    size_t total_bytes = (count * size_bytes / CACHE_LINE_BYTES + 1) * CACHE_LINE_BYTES;
    void *memory = aligned_alloc(CACHE_LINE_BYTES, total_bytes);
    if (!memory)
        bench_fail("no memory for %zu bytes", total_bytes);
    return memset(memory, 0, total_bytes);
}

uint64_t bench_fold_number(uint64_t sum, uint64_t number) {
    sum = (sum ^ number) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    return sum ^ sum >> 32;
}

uint64_t bench_fold(uint64_t sum, const void *value, size_t size_bytes) {
    if (!value)
        return bench_fold_number(sum, UINT64_MAX);
    for (size_t offset = 0; offset < size_bytes; offset += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)value + offset, sizeof word);
        sum = bench_fold_number(sum, word);
    }
    return sum;
}

uint64_t bench_fold_matrix(uint64_t sum, rp_affine matrix) {
    float cells[sizeof matrix / sizeof(float)];
    memcpy(cells, &matrix, sizeof cells);
    // Adding zero drops the sign of a zero, which depends on the order of multiplication.
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++)
        cells[i] += 0.0f;
    return bench_fold(sum, cells, sizeof cells);
}

static const uint32_t *window(const bench_plan *plan, uint32_t round, uint32_t stream) {
    return plan->order + bench_mix((uint64_t)stream << 32 | round) % plan->count;
}

void bench_touch_tiles(const bench_plan *plan, bench_touch *touch, bench_state *state) {
    uint32_t tiles = plan->count / TILE_SLOTS;
    for (uint32_t first = 0; first < tiles; first += ONE_IN) {
        uint32_t choices = tiles - first < ONE_IN ? tiles - first : ONE_IN;
        uint32_t tile = first + (uint32_t)(bench_mix((uint64_t)plan->pass << 32 | first) % choices);
        for (uint32_t lane = 0; lane < TILE_SLOTS; lane++)
            touch(state, tile * TILE_SLOTS + lane);
    }
}

void bench_touch_scattered(const bench_plan *plan, bench_touch *touch, bench_state *state) {
    const uint32_t *numbers = window(plan, plan->pass, 0);
    for (uint32_t i = 0; i < plan->count / ONE_IN; i++)
        touch(state, numbers[i]);
}

bench_churn bench_churn_of(const bench_plan *plan, uint32_t tick) {
    return (bench_churn){.replaced = window(plan, tick, 1),
                         .replaced_count = plan->count / 100,
                         .toggled = window(plan, tick, 2),
                         .toggled_count = plan->count / ONE_IN};
}

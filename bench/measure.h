// Measuring one row at one size on every side.
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "rows.h"

enum { MAX_ENTRIES = 16 };

typedef struct bench_options {
    const char *workloads; // Names between commas. Null means all, here and below.
    const char *sides;
    const char *setups;
    uint32_t count;       // Zero means every size.
    uint32_t repetitions; // Zero means the default.
    bool quick;
    bool small;
    bool json;
    bool verbose;
} bench_options;

typedef struct bench_entry {
    bench_side side;
    const bench_case *source;
    double cost;
} bench_entry;

typedef struct bench_result {
    const bench_row *row;
    uint32_t count;
    size_t entry_count;
    bench_entry entries[MAX_ENTRIES];
} bench_result;

// Whether `name` is in a list of bench_options.
bool bench_selected(const char *list, const char *name);

const char *bench_setup_name(const bench_case *source);

// Ends the run if two checksums differ.
bench_result bench_measure(const bench_row *row, bench_size size, const bench_options *options);

// The side's cheapest entry, or null if it did not run.
const bench_entry *bench_best(const bench_result *result, bench_side side);

#endif

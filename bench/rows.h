// The rows of the table: each workload's sizes, passes and target.
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "bench.h"

typedef enum bench_side { SIDE_REPRISE, SIDE_FLOOR, SIDE_FLECS, SIDE_ENTT, SIDE_COUNT } bench_side;

enum {
    AGAINST_FLOOR = 1 << SIDE_FLOOR,
    AGAINST_FLECS = 1 << SIDE_FLECS,
    AGAINST_ENTT = 1 << SIDE_ENTT,
    AGAINST_PEERS = AGAINST_FLECS | AGAINST_ENTT,
    MAX_SIZES = 2
};

// What the cost of a pass is divided by.
typedef enum bench_unit {
    PER_ACTOR,
    PER_SURVIVOR,
    PER_MATCH,
    PER_ADD_OR_REMOVE,
    PER_TICK,
    PER_CALL,
    PER_PASS,
    BYTES_PER_ACTOR
} bench_unit;

typedef enum bench_goal {
    FASTER, // The best of the other sides costs at least `factor` times what Reprise does.
    WITHIN, // Reprise costs at most `factor` times what the best of the other sides does.
    UNDER   // Reprise costs less than `factor`.
} bench_goal;

typedef struct bench_target {
    bench_goal goal;
    double factor;
    unsigned against; // A bit for each side.
} bench_target;

typedef struct bench_size {
    uint32_t count; // Zero if the row has no such size.
    uint32_t timed_passes;
} bench_size;

typedef struct bench_row {
    const char *workload;
    bench_size sizes[MAX_SIZES];
    uint32_t warm_up_passes;
    bench_unit unit;
    bench_target target;
    uint32_t quick_repetitions;
} bench_row;

// Ends with a row whose workload is null.
extern const bench_row bench_rows[];

typedef struct bench_suite {
    bench_side side;
    const bench_case *cases;
} bench_suite;

// The sides that were built. Ends with a suite whose cases are null.
extern const bench_suite bench_suites[];

extern const char *const bench_side_names[SIDE_COUNT];

#endif

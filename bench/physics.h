// What the two sides of `physics` share: boxes in stacks of four on a plane, none of which sleeps.
#ifndef BENCH_PHYSICS_H
#define BENCH_PHYSICS_H

#include "bench.h"

enum { BENCH_STACK_HEIGHT = 4, BENCH_STACKS_IN_ROW = 16, BENCH_SOLVER_ITERATIONS = 32 };

static inline rp_vec3 bench_box_position(uint32_t number) {
    uint32_t stack = number / BENCH_STACK_HEIGHT, level = number % BENCH_STACK_HEIGHT;
    uint32_t row = stack / BENCH_STACKS_IN_ROW;
    rp_vec3 position = {(float)(stack % BENCH_STACKS_IN_ROW) * 2 + 0.05f * (float)level,
                        0.498f + 0.998f * (float)level, (float)row * 2};
    return position;
}

// The sides order their contacts differently, so they agree only on where each box has stayed.
static inline uint64_t bench_fold_box(uint64_t sum, uint32_t number, rp_vec3 position) {
    if (rp_vec3_distance(position, bench_box_position(number)) > 0.05f)
        bench_fail("physics: box %u has not stayed in its stack", (unsigned)number);
    return bench_fold_number(sum, number);
}

extern const bench_case bench_physics[], bench_physics_floor[];

#endif

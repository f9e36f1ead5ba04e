// The floor of `swarm`: one loop over an array for each field.
#include "bench.h"

#include <stdlib.h>

struct bench_state {
    const bench_plan *plan;
    rp_vec3 *positions, *velocities;
    float *ages;
};

static bench_state *create(const bench_plan *plan) {
    bench_state *state = bench_allocate(1, sizeof *state);
    *state = (bench_state){plan, bench_allocate(plan->count, sizeof(rp_vec3)),
                           bench_allocate(plan->count, sizeof(rp_vec3)),
                           bench_allocate(plan->count, sizeof(float))};
    for (uint32_t i = 0; i < plan->count; i++) {
        state->positions[i] = bench_position(i);
        state->velocities[i] = bench_velocity(i);
    }
    return state;
}

static void fly(rp_vec3 *restrict positions, const rp_vec3 *restrict velocities,
                float *restrict ages, size_t count, float dt) {
    for (size_t i = 0; i < count; i++) {
        positions[i].x += velocities[i].x * dt;
        positions[i].y += velocities[i].y * dt;
        positions[i].z += velocities[i].z * dt;
        ages[i] += dt;
    }
}

static void run(bench_state *state) {
    fly(state->positions, state->velocities, state->ages, state->plan->count, state->plan->dt);
}

static uint64_t checksum(bench_state *state) {
    uint64_t sum = bench_fold(0, state->positions, state->plan->count * sizeof(rp_vec3));
    return bench_fold(sum, state->ages, state->plan->count * sizeof(float));
}

static void destroy(bench_state *state) {
    free(state->positions);
    free(state->velocities);
    free(state->ages);
    free(state);
}

const bench_case bench_floor_swarm[] = {
    {.workload = "swarm", .create = create, .run = run, .checksum = checksum, .destroy = destroy},
    {0}};

// The least that a frame needs, from plain arrays: each position between two steps and, for an
// actor, its instance. It culls nothing, finds no bounds and converts no colour.
#include "picture.h"

#include "player/picture/picture.h"

#include <stdlib.h>

typedef struct pose {
    rp_quat rotation;
    rp_vec3 scale;
    rp_color color;
} pose;

struct bench_state {
    uint32_t count;
    float fraction;
    rp_vec3 *before, *after, *offsets;
    pose *poses;
    rp_instance *instances;
};

static bench_state *create(const bench_plan *plan) {
    bench_state *state = bench_allocate(1, sizeof *state);
    *state = (bench_state){plan->count,
                           0.5f,
                           bench_allocate(plan->count, sizeof(rp_vec3)),
                           bench_allocate(plan->count, sizeof(rp_vec3)),
                           bench_allocate(plan->count, sizeof(rp_vec3)),
                           bench_allocate(plan->count, sizeof(pose)),
                           bench_allocate(plan->count, sizeof(rp_instance))};
    for (uint32_t i = 0; i < plan->count; i++) {
        state->before[i] = bench_position(i);
        state->after[i] = bench_moved_position(i);
        state->poses[i] = (pose){{0, 0, 0, 1}, {1, 1, 1}, bench_color(i)};
    }
    return state;
}

static void place_rows(bench_state *state) {
    const bench_state own = *state;
    for (uint32_t i = 0; i < own.count; i++)
        own.offsets[i] = rp_vec3_lerp(own.before[i], own.after[i], own.fraction);
}

static void place_actors(bench_state *state) {
    const bench_state own = *state;
    for (uint32_t i = 0; i < own.count; i++) {
        rp_vec3 position = rp_vec3_lerp(own.before[i], own.after[i], own.fraction);
        own.instances[i] =
            (rp_instance){rp_affine_from_trs(position, own.poses[i].rotation, own.poses[i].scale),
                          own.poses[i].color,
                          {0, 0, 1, 1},
                          .roughness = 0.5f};
    }
}

static uint64_t checksum_rows(bench_state *state) {
    return bench_fold(0, state->offsets, state->count * sizeof(rp_vec3));
}

static uint64_t checksum_actors(bench_state *state) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < state->count; i++)
        sum = bench_fold_matrix(sum, state->instances[i].matrix);
    return sum;
}

static void destroy(bench_state *state) {
    free(state->before);
    free(state->after);
    free(state->offsets);
    free(state->poses);
    free(state->instances);
    free(state);
}

const bench_case bench_picture_floor[] = {{"compose_swarm", .create = create, .run = place_rows,
                                           .checksum = checksum_rows, .destroy = destroy},
                                          {"compose_actors", .create = create, .run = place_actors,
                                           .checksum = checksum_actors, .destroy = destroy},
                                          {0}};

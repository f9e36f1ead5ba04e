// A whole tick of a world of rigid bodies.
#include "physics.h"

#include "reprise_side.h"

static bench_state *create(const bench_plan *plan) {
    bench_state *state =
        reprise_create_with(plan, (rp_game_options){.components = RP_LIST(rp_physics)});
    reprise_create_world(state);
    rp_world *world = state->world;
    rp_physics box = rp_defaults(rp_physics), ground = box;
    box.can_sleep = false;
    ground.motion = RP_MOTION_STATIC;
    ground.shape = RP_COLLIDER_PLANE;
    rp_get_resource(world, rp_physics_settings)->iterations = BENCH_SOLVER_ITERATIONS;
    reprise_check(world, rp_put(world, rp_spawn_empty(world), rp_physics, ground));
    for (uint32_t i = 0; i < plan->count; i++) {
        state->actors[i] = rp_spawn_empty(world);
        reprise_check(world, rp_set_position(world, state->actors[i], bench_box_position(i)));
        reprise_check(world, rp_put(world, state->actors[i], rp_physics, box));
    }
    return state;
}

static uint64_t checksum(bench_state *state) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < state->plan->count; i++)
        sum = bench_fold_box(sum, i, rp_position(state->world, state->actors[i]));
    return sum;
}

const bench_case bench_physics[] = {{"physics", .create = create, .run = reprise_step,
                                     .checksum = checksum, .destroy = reprise_destroy},
                                    {0}};

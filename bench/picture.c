// Composing a picture, as the player does between two steps. Nothing is drawn.
#include "picture.h"

#include "player/picture/composer.h"

#include <reprise/component.h>
#include <reprise/declare.h>
#include <reprise/swarm.h>
#include <reprise/transform.h>

#include <stdlib.h>

RP_SWARM(Spark, RP_FIELD(rp_vec3, position));
RP_DEFINE_SWARM(Spark, .name = "spark", .capacity = 100000, .position = "position");

struct bench_state {
    const bench_plan *plan;
    rp_game *game;
    rp_composer *composer;
    rp_sight sight;
    const rp_picture *picture;
};

static void check(rp_world *world, rp_status status) {
    if (status)
        bench_fail("compose: %s", rp_world_error(world));
}

static rp_status move_all(void *context, rp_world *world) {
    const bench_plan *plan = context;
    rp_status status = rp_world_step(world);
    if (rp_row_count(world, Spark)) {
        rp_vec3 *positions = rp_get_columns(world, Spark).position;
        for (uint32_t i = 0; i < plan->count; i++)
            positions[i] = bench_moved_position(i);
        return status;
    }
    for (uint32_t i = 0; !status && i < plan->count; i++)
        status = rp_set_position(world, ((rp_actor *)plan->handles)[i], bench_moved_position(i));
    return status;
}

static bench_state *create_world(const bench_plan *plan) {
    bench_state *state = bench_allocate(1, sizeof *state);
    rp_error error;
    state->plan = plan;
    state->game = rp_game_create(
        &(rp_game_options){.components = RP_LIST(rp_render, rp_camera, Spark)}, &error);
    rp_world *world = state->game ? rp_world_create(state->game, NULL, &error) : NULL;
    if (!world || !(state->composer = rp_composer_create((rp_logger){0})))
        bench_fail("compose: %s", world ? "out of memory" : error.message);
    state->sight = (rp_sight){world, .width = 1280, .height = 720};
    rp_actor camera = rp_spawn_empty(world);
    check(world, rp_add(world, camera, rp_camera));
    check(world, rp_set_position(world, camera, (rp_vec3){512, 50, 800}));
    return state;
}

static bench_state *begin_pacing(bench_state *state) {
    rp_world *world = state->sight.world;
    check(world, rp_world_step(world));
    state->sight.pacer = rp_pacer_create(
        world, &(rp_pacer_options){.step = move_all, .context = (void *)state->plan});
    check(world, rp_pacer_advance(state->sight.pacer, 1.5 / 60, NULL));
    return state;
}

static bench_state *create_swarm(const bench_plan *plan) {
    bench_state *state = create_world(plan);
    rp_world *world = state->sight.world;
    rp_render render = rp_defaults(rp_render);
    render.swarm = rp_string_intern(world, "spark");
    check(world, rp_put(world, rp_spawn_empty(world), rp_render, render));
    for (uint32_t i = 0; i < plan->count; i++)
        check(world, rp_spawn_row(world, Spark, NULL, (Spark){bench_position(i)}));
    return begin_pacing(state);
}

static bench_state *create_actors(const bench_plan *plan) {
    bench_state *state = create_world(plan);
    rp_world *world = state->sight.world;
    rp_render render = rp_defaults(rp_render);
    for (uint32_t i = 0; i < plan->count; i++) {
        rp_actor actor = ((rp_actor *)plan->handles)[i] = rp_spawn_empty(world);
        render.color = bench_color(i);
        check(world, rp_put(world, actor, rp_render, render));
        check(world, rp_set_position(world, actor, bench_position(i)));
    }
    return begin_pacing(state);
}

static void compose(bench_state *state) {
    state->picture = rp_composer_compose(state->composer, &state->sight);
}

static uint64_t checksum(bench_state *state) {
    if (!state->picture || state->picture->batch_count != 1)
        bench_fail("compose: the picture is not one batch");
    const rp_batch *batch = state->picture->batches;
    if (batch->offsets)
        return bench_fold(0, batch->offsets, batch->offset_count * sizeof(rp_vec3));
    uint64_t sum = 0;
    for (uint32_t i = 0; i < batch->visible; i++)
        sum = bench_fold_matrix(sum, batch->instances[i].matrix);
    return sum;
}

static void destroy(bench_state *state) {
    rp_composer_destroy(state->composer);
    rp_pacer_destroy(state->sight.pacer);
    rp_world_destroy(state->sight.world);
    rp_game_destroy(state->game);
    free(state);
}

const bench_case bench_picture[] = {{"compose_swarm", .create = create_swarm, .run = compose,
                                     .checksum = checksum, .destroy = destroy},
                                    {"compose_actors", .create = create_actors, .run = compose,
                                     .checksum = checksum, .destroy = destroy},
                                    {0}};

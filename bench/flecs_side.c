// Worlds, components and queries for the flecs cases.
#include "flecs_side.h"

#include <stdlib.h>

ECS_COMPONENT_DECLARE(Position);
ECS_COMPONENT_DECLARE(Velocity);
ECS_COMPONENT_DECLARE(Health);

ecs_entity_t flecs_side_component(ecs_world_t *world, ecs_size_t size_bytes, ecs_size_t alignment) {
    return ecs_component(world, {.entity = ecs_new_low_id(world),
                                 .type = {.size = size_bytes, .alignment = alignment}});
}

ecs_query_t *flecs_side_query(const bench_state *state, ecs_query_desc_t description) {
    description.cache_kind = state->cache_kind;
    ecs_query_t *query = ecs_query_init(state->world, &description);
    if (!query)
        bench_fail("flecs refused a query");
    return query;
}

bench_state *flecs_side_create(const bench_plan *plan) {
    bench_state *state = bench_allocate(1, sizeof *state);
    state->plan = plan;
    state->cache_kind = EcsQueryCacheAuto;
    state->entities = plan->handles;
    state->spare = state->entities + plan->count;
    return state;
}

void flecs_side_open(bench_state *state, ecs_world_t *world) {
    state->world = world;
    FLECS_REGISTER(world, Position);
    FLECS_REGISTER(world, Velocity);
    FLECS_REGISTER(world, Health);
}

void flecs_side_close(bench_state *state) {
    for (size_t i = 0; i < FLECS_MAX_QUERIES; i++) {
        if (state->queries[i])
            ecs_query_fini(state->queries[i]);
        state->queries[i] = NULL;
    }
    ecs_fini(state->world);
    state->world = NULL;
}

void flecs_side_destroy(bench_state *state) {
    if (state->json)
        ecs_os_free(state->json);
    if (state->world)
        flecs_side_close(state);
    free(state);
}

ecs_table_t *flecs_side_mover_table(ecs_world_t *world) {
    ecs_table_t *table = ecs_table_add_id(world, NULL, ecs_id(Position));
    return ecs_table_add_id(world, table, ecs_id(Velocity));
}

void flecs_side_move(const bench_state *state, const ecs_query_t *query) {
    ecs_iter_t it = ecs_query_iter(state->world, query);
    while (ecs_query_next(&it))
        advance_all(ecs_field(&it, Position, 0), ecs_field(&it, Velocity, 1), (size_t)it.count,
                    state->plan->dt);
}

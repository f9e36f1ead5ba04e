// What the flecs cases share. They use the smallest world, ecs_mini, and run cached queries
// directly, which costs less than a pipeline. Only one of their worlds exists at a time.
#ifndef BENCH_FLECS_SIDE_H
#define BENCH_FLECS_SIDE_H

#include "components.h"

#include <flecs.h>

enum { FLECS_MAX_QUERIES = 6 };

// The ways in which flecs can store a component that comes and goes.
typedef enum flecs_storage { IN_TABLES, NOT_FRAGMENTING, TOGGLED } flecs_storage;

struct bench_state {
    const bench_plan *plan;
    ecs_world_t *world;
    ecs_entity_t *entities; // By number.
    ecs_entity_t *spare;    // As many again, for a case's own use.
    ecs_table_t *tables[BENCH_KINDS];
    ecs_query_t *queries[FLECS_MAX_QUERIES];
    flecs_storage storage;
    ecs_query_cache_kind_t cache_kind;
    char *json;
    uint32_t tick;
    uint64_t sum;
};

extern ECS_COMPONENT_DECLARE(Position);
extern ECS_COMPONENT_DECLARE(Velocity);
extern ECS_COMPONENT_DECLARE(Health);

// Registers a component with a low id, which is the fast path, and without the cost of a name.
#define FLECS_REGISTER(world, T) (ecs_id(T) = flecs_side_component(world, sizeof(T), _Alignof(T)))
ecs_entity_t flecs_side_component(ecs_world_t *world, ecs_size_t size_bytes, ecs_size_t alignment);

#define FLECS_QUERY(state, ...) flecs_side_query(state, (ecs_query_desc_t){.terms = {__VA_ARGS__}})
ecs_query_t *flecs_side_query(const bench_state *state, ecs_query_desc_t description);

// A state with no world yet.
bench_state *flecs_side_create(const bench_plan *plan);
// Gives the state this world, with Position, Velocity and Health registered.
void flecs_side_open(bench_state *state, ecs_world_t *world);
void flecs_side_close(bench_state *state);
void flecs_side_destroy(bench_state *state);

ecs_table_t *flecs_side_mover_table(ecs_world_t *world);

// Moves what `query` matches. Its first terms are Position and Velocity.
void flecs_side_move(const bench_state *state, const ecs_query_t *query);

// Creates an entity straight in its table, with the position and velocity of its number.
static inline ecs_entity_t flecs_side_spawn(ecs_world_t *world, ecs_table_t *table,
                                            uint32_t number) {
    ecs_entity_t entity = ecs_new_w_table(world, table);
    *ecs_get_mut(world, entity, Position) = position_of(number);
    *ecs_get_mut(world, entity, Velocity) = velocity_of(number);
    return entity;
}

#endif

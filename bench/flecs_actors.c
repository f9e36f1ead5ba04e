// flecs on the workloads that are measured per actor.
#include "flecs_side.h"

#include <string.h>

static ECS_COMPONENT_DECLARE(bench_pose);
static ECS_COMPONENT_DECLARE(rp_affine);

static uint64_t checksum(bench_state *state) {
    const ecs_world_t *world = state->world;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < state->plan->count; i++) {
        ecs_entity_t entity = state->entities[i];
        if (!ecs_is_alive(world, entity))
            continue;
        sum = bench_fold(sum, ecs_get(world, entity, Position), sizeof(Position));
        sum = bench_fold(sum, ecs_get(world, entity, Velocity), sizeof(Velocity));
        sum = bench_fold(sum, ecs_get(world, entity, Health), sizeof(Health));
    }
    return bench_fold_number(sum, (uint64_t)ecs_count_id(world, ecs_id(Position))) + state->sum;
}

// ---- Spawning and despawning

static bench_state *create_empty(const bench_plan *plan) {
    bench_state *state = flecs_side_create(plan);
    flecs_side_open(state, ecs_mini());
    return state;
}

static void spawn(bench_state *state) {
    ecs_world_t *world = state->world;
    ecs_table_t *table = flecs_side_mover_table(world);
    for (uint32_t i = 0, count = state->plan->count; i < count; i++)
        state->entities[i] = flecs_side_spawn(world, table, i);
}

// Filling the new rows in place costs less than having flecs copy them from arrays.
static void spawn_bulk(bench_state *state) {
    ecs_world_t *world = state->world;
    uint32_t count = state->plan->count;
    const ecs_entity_t *entities =
        ecs_bulk_init(world, &(ecs_bulk_desc_t){.count = (int32_t)count,
                                                .ids = {ecs_id(Position), ecs_id(Velocity)}});
    memcpy(state->entities, entities, count * sizeof *entities);
    Position *positions = ecs_get_mut(world, state->entities[0], Position);
    Velocity *velocities = ecs_get_mut(world, state->entities[0], Velocity);
    for (uint32_t i = 0; i < count; i++)
        positions[i] = position_of(0);
    for (uint32_t i = 0; i < count; i++)
        velocities[i] = velocity_of(0);
}

static void clear(bench_state *state) {
    for (uint32_t i = state->plan->pass ? state->plan->count : 0; i-- > 0;)
        ecs_delete(state->world, state->entities[i]);
}

static void shuffle(bench_state *state) {
    for (uint32_t i = 0; i < state->plan->count; i++)
        state->spare[i] = state->entities[state->plan->order[i]];
}

static void spawn_and_shuffle(bench_state *state) {
    spawn(state);
    shuffle(state);
}

static void despawn(bench_state *state) {
    for (uint32_t i = 0, count = state->plan->count; i < count; i++)
        ecs_delete(state->world, state->spare[i]);
}

// ---- Iteration and access

// With several types, each is a tag and so a table.
static void spawn_units(bench_state *state, uint32_t type_count) {
    ecs_world_t *world = state->world;
    ecs_table_t *units = ecs_table_add_id(world, flecs_side_mover_table(world), ecs_id(Health));
    ecs_table_t *tables[BENCH_ACTOR_TYPES];
    for (uint32_t i = 0; i < type_count; i++)
        tables[i] = type_count > 1 ? ecs_table_add_id(world, units, ecs_new(world)) : units;
    for (uint32_t i = 0; i < state->plan->count; i++) {
        state->entities[i] = flecs_side_spawn(world, tables[i % type_count], i);
        ecs_get_mut(world, state->entities[i], Health)->points = BENCH_HEALTH;
    }
    state->queries[0] =
        FLECS_QUERY(state, {.id = ecs_id(Position)}, {.id = ecs_id(Velocity), .inout = EcsIn});
}

static bench_state *create_units(const bench_plan *plan) {
    bench_state *state = create_empty(plan);
    spawn_units(state, 1);
    return state;
}

static bench_state *create_holes(const bench_plan *plan) {
    bench_state *state = create_units(plan);
    for (uint32_t i = 0; i < bench_hole_count(plan); i++)
        ecs_delete(state->world, state->entities[plan->order[i]]);
    return state;
}

static bench_state *create_types(const bench_plan *plan) {
    bench_state *state = create_empty(plan);
    spawn_units(state, BENCH_ACTOR_TYPES);
    return state;
}

static bench_state *create_scattered(const bench_plan *plan) {
    bench_state *state = create_empty(plan);
    spawn(state);
    for (uint32_t i = 0; i < plan->count; i++)
        if (bench_has_health(plan, i))
            ecs_set(state->world, state->entities[i], Health, {BENCH_HEALTH});
    state->queries[0] =
        FLECS_QUERY(state, {.id = ecs_id(Position)}, {.id = ecs_id(Velocity), .inout = EcsIn},
                    {.id = ecs_id(Health), .inout = EcsInOutNone});
    return state;
}

static void move(bench_state *state) {
    flecs_side_move(state, state->queries[0]);
}

static bench_state *create_shuffled(const bench_plan *plan) {
    bench_state *state = create_units(plan);
    shuffle(state);
    return state;
}

static void get_random(bench_state *state) {
    const ecs_world_t *world = state->world;
    const ecs_entity_t *shuffled = state->spare;
    uint32_t sum = 0;
    for (uint32_t i = 0, count = state->plan->count; i < count; i++)
        sum += (uint32_t)(int32_t)ecs_get(world, shuffled[i], Position)->x;
    state->sum += sum;
}

// ---- Membership

static bench_state *create_movers(const bench_plan *plan) {
    bench_state *state = create_empty(plan);
    spawn(state);
    return state;
}

static bench_state *create_sparse_movers(const bench_plan *plan) {
    bench_state *state = create_empty(plan);
    ecs_add_id(state->world, ecs_id(Health), EcsDontFragment);
    spawn(state);
    return state;
}

static void add_all(bench_state *state) {
    for (uint32_t i = 0, count = state->plan->count; i < count; i++)
        ecs_ensure(state->world, state->entities[i], Health)->points = BENCH_HEALTH;
}

static void remove_all(bench_state *state) {
    for (uint32_t i = 0, count = state->plan->count; i < count; i++)
        ecs_remove(state->world, state->entities[i], Health);
}

static void deferred(bench_state *state, void (*change)(bench_state *)) {
    ecs_defer_begin(state->world);
    change(state);
    ecs_defer_end(state->world);
}

static void witness(bench_state *state) {
    state->sum += ecs_has(state->world, state->entities[bench_witness(state->plan)], Health);
}

static void add_remove(bench_state *state) {
    add_all(state);
    witness(state);
    remove_all(state);
}

static void add_remove_deferred(bench_state *state) {
    deferred(state, add_all);
    witness(state);
    deferred(state, remove_all);
}

static uint64_t checksum_added(bench_state *state) {
    uint64_t without = checksum(state);
    add_all(state);
    return bench_fold_number(without, checksum(state));
}

static uint64_t checksum_added_deferred(bench_state *state) {
    uint64_t without = checksum(state);
    deferred(state, add_all);
    return bench_fold_number(without, checksum(state));
}

// ---- Hierarchy

// The Parent component makes a table for each depth, where ChildOf would make one for each parent.
static bench_state *create_chains(const bench_plan *plan) {
    bench_state *state = create_empty(plan);
    ecs_world_t *world = state->world;
    FLECS_REGISTER(world, bench_pose);
    FLECS_REGISTER(world, rp_affine);
    for (uint32_t i = 0; i < plan->count; i++) {
        ecs_entity_t entity = state->entities[i] =
            bench_is_root(i) ? ecs_new(world)
                             : ecs_new_w_parent(world, state->entities[i - 1], NULL);
        bench_pose pose = bench_pose_of(i);
        ecs_set_ptr(world, entity, bench_pose, &pose);
        ecs_add(world, entity, rp_affine);
    }
    state->queries[0] = flecs_side_query(
        state, (ecs_query_desc_t){
                   .terms = {{.id = ecs_id(bench_pose), .inout = EcsIn},
                             {.id = ecs_id(rp_affine), .inout = EcsOut},
                             {.id = ecs_id(EcsParent), .inout = EcsIn, .oper = EcsOptional}},
                   .group_by = EcsParentDepth,
                   .flags = EcsQueryGroupByOrdered});
    return state;
}

static void propagate(bench_state *state) {
    ecs_world_t *world = state->world;
    for (uint32_t i = 0; i < state->plan->count; i += BENCH_CHAIN_DEPTH)
        ecs_get_mut(world, state->entities[i], bench_pose)->position =
            bench_root_position(state->plan, i);
    uint32_t sum = 0;
    ecs_iter_t it = ecs_query_iter(world, state->queries[0]);
    while (ecs_query_next(&it)) {
        const bench_pose *poses = ecs_field(&it, bench_pose, 0);
        rp_affine *matrices = ecs_field(&it, rp_affine, 1);
        const EcsParent *parents = ecs_field(&it, EcsParent, 2);
        for (int32_t i = 0; i < it.count; i++) {
            rp_affine matrix = bench_local_matrix(&poses[i]);
            if (parents)
                matrix = rp_affine_mul(*ecs_get(world, parents[i].value, rp_affine), matrix);
            matrices[i] = matrix;
            sum += (uint32_t)(int32_t)matrix.origin.x;
        }
    }
    state->sum += sum;
}

static uint64_t checksum_matrices(bench_state *state) {
    uint64_t sum = state->sum;
    for (uint32_t i = 0; i < state->plan->count; i++)
        sum = bench_fold_matrix(sum, *ecs_get(state->world, state->entities[i], rp_affine));
    return sum;
}

// ---- Snapshots, for which flecs has only its JSON serialiser

static void describe_vector(ecs_world_t *world, ecs_entity_t component, const char *name) {
    ecs_set_name(world, component, name);
    ecs_struct(world, {.entity = component,
                       .members = {{.name = "x", .type = ecs_id(ecs_f32_t)},
                                   {.name = "y", .type = ecs_id(ecs_f32_t)},
                                   {.name = "z", .type = ecs_id(ecs_f32_t)}}});
}

static bench_state *create_reflected(const bench_plan *plan) {
    bench_state *state = flecs_side_create(plan);
    ecs_world_t *world = ecs_init();
    flecs_side_open(state, world);
    describe_vector(world, ecs_id(Position), "Position");
    describe_vector(world, ecs_id(Velocity), "Velocity");
    ecs_set_name(world, ecs_id(Health), "Health");
    ecs_struct(world, {.entity = ecs_id(Health),
                       .members = {{.name = "points", .type = ecs_id(ecs_i32_t)}}});
    spawn_units(state, 1);
    return state;
}

// Serialising the query's tables leaves out the components' own entities, which are not state.
static void snapshot(bench_state *state) {
    ecs_os_free(state->json);
    ecs_iter_t it = ecs_query_iter(state->world, state->queries[0]);
    state->json = ecs_iter_to_json(&it, &(ecs_iter_to_json_desc_t){.serialize_table = true,
                                                                   .serialize_full_paths = true,
                                                                   .serialize_entity_ids = true,
                                                                   .serialize_values = true});
    if (!state->json)
        bench_fail("flecs could not write its snapshot");
}

static void restore(bench_state *state) {
    if (!ecs_world_from_json(state->world, state->json, NULL))
        bench_fail("flecs could not read its snapshot");
}

static bench_state *create_saved(const bench_plan *plan) {
    bench_state *state = create_reflected(plan);
    snapshot(state);
    return state;
}

static uint64_t checksum_saved(bench_state *state) {
    move(state);
    restore(state);
    return checksum(state);
}

#define CASE(name, ...)                                                                            \
    { .workload = name, .destroy = flecs_side_destroy, .create = __VA_ARGS__ }

const bench_case bench_flecs_actors[] = {
    CASE("spawn", create_empty, .prepare = clear, .run = spawn, .checksum = checksum),
    CASE("spawn_bulk", create_empty, .prepare = clear, .run = spawn_bulk, .checksum = checksum),
    CASE("despawn", create_empty, .prepare = spawn_and_shuffle, .run = despawn,
         .checksum = checksum),
    CASE("iterate", create_units, .run = move, .checksum = checksum),
    CASE("iterate_holes", create_holes, .run = move, .checksum = checksum),
    CASE("iterate_types", create_types, .run = move, .checksum = checksum),
    CASE("iterate_scattered", create_scattered, .run = move, .checksum = checksum),
    CASE("get_random", create_shuffled, .run = get_random, .checksum = checksum),
    CASE("add_remove", create_movers, .run = add_remove, .checksum = checksum_added,
         .setup = "tables"),
    CASE("add_remove", create_sparse_movers, .run = add_remove, .checksum = checksum_added,
         .setup = "dont_fragment", .full_only = true),
    CASE("add_remove_deferred", create_movers, .run = add_remove_deferred,
         .checksum = checksum_added_deferred, .setup = "tables"),
    CASE("add_remove_deferred", create_sparse_movers, .run = add_remove_deferred,
         .checksum = checksum_added_deferred, .setup = "dont_fragment", .full_only = true),
    CASE("hierarchy", create_chains, .run = propagate, .checksum = checksum_matrices),
    CASE("snapshot", create_reflected, .prepare = move, .run = snapshot, .checksum = checksum_saved,
         .slow = true),
    CASE("restore", create_saved, .prepare = move, .run = restore, .checksum = checksum,
         .slow = true),
    CASE("memory", create_empty, .run = spawn, .checksum = checksum),
    {0}};

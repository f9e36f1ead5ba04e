// flecs on whole frames, with each of its three ways to store a status that comes and goes.
#include "flecs_side.h"

enum { FALL, MOVE, TURN, COOL, HEAL, BURN };

static ECS_COMPONENT_DECLARE(Spin);
static ECS_COMPONENT_DECLARE(Cooldown);
static ECS_COMPONENT_DECLARE(Burning);

static ecs_table_t *table_of(bench_state *state, uint32_t kind) {
    if (state->tables[kind])
        return state->tables[kind];
    ecs_world_t *world = state->world;
    ecs_table_t *table = flecs_side_mover_table(world);
    if (kind & BENCH_KIND_HEALTH)
        table = ecs_table_add_id(world, table, ecs_id(Health));
    if (kind & BENCH_KIND_SPIN)
        table = ecs_table_add_id(world, table, ecs_id(Spin));
    if (kind & BENCH_KIND_COOLDOWN)
        table = ecs_table_add_id(world, table, ecs_id(Cooldown));
    if (state->storage == TOGGLED) {
        table = ecs_table_add_id(world, table, ecs_id(Burning));
        table = ecs_table_add_id(world, table, ECS_TOGGLE | ecs_id(Burning));
    }
    return state->tables[kind] = table;
}

static void spawn(bench_state *state, uint32_t number) {
    ecs_world_t *world = state->world;
    uint32_t kind = bench_kind(number, state->tick);
    ecs_entity_t entity = flecs_side_spawn(world, table_of(state, kind), number);
    state->entities[number] = entity;
    if (kind & BENCH_KIND_HEALTH)
        *ecs_get_mut(world, entity, Health) = (Health){BENCH_HEALTH};
    if (kind & BENCH_KIND_SPIN)
        *ecs_get_mut(world, entity, Spin) = (Spin){0, BENCH_SPIN_RATE};
    if (kind & BENCH_KIND_COOLDOWN)
        *ecs_get_mut(world, entity, Cooldown) = (Cooldown){0};
    if (state->storage == TOGGLED) {
        *ecs_get_mut(world, entity, Burning) = (Burning){BENCH_BURN_DAMAGE};
        ecs_enable_component(world, entity, Burning, false);
    }
}

// A world with its actors and the first three systems.
static void populate(bench_state *state) {
    ecs_world_t *world = ecs_mini();
    flecs_side_open(state, world);
    FLECS_REGISTER(world, Spin);
    FLECS_REGISTER(world, Cooldown);
    FLECS_REGISTER(world, Burning);
    if (state->storage != IN_TABLES)
        ecs_add_id(world, ecs_id(Burning),
                   state->storage == TOGGLED ? EcsCanToggle : EcsDontFragment);
    for (size_t kind = 0; kind < BENCH_KINDS; kind++)
        state->tables[kind] = NULL;
    for (uint32_t i = 0; i < state->plan->count; i++)
        spawn(state, i);
    state->queries[FALL] = FLECS_QUERY(state, {.id = ecs_id(Velocity)});
    state->queries[MOVE] =
        FLECS_QUERY(state, {.id = ecs_id(Position)}, {.id = ecs_id(Velocity), .inout = EcsIn});
    state->queries[TURN] = FLECS_QUERY(state, {.id = ecs_id(Spin)});
}

static bool is_burning(const bench_state *state, ecs_entity_t entity) {
    return state->storage == TOGGLED ? ecs_is_enabled(state->world, entity, Burning)
                                     : ecs_has(state->world, entity, Burning);
}

static uint64_t checksum_frame(bench_state *state) {
    const ecs_world_t *world = state->world;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < state->plan->count; i++) {
        ecs_entity_t entity = state->entities[i];
        sum = bench_fold(sum, ecs_get(world, entity, Position), sizeof(Position));
        sum = bench_fold(sum, ecs_get(world, entity, Velocity), sizeof(Velocity));
        sum = bench_fold(sum, ecs_get(world, entity, Health), sizeof(Health));
        sum = bench_fold(sum, ecs_get(world, entity, Spin), sizeof(Spin));
        sum = bench_fold(sum, ecs_get(world, entity, Cooldown), sizeof(Cooldown));
        sum = bench_fold(sum, is_burning(state, entity) ? ecs_get(world, entity, Burning) : NULL,
                         sizeof(Burning));
    }
    return bench_fold_number(sum, (uint64_t)ecs_count_id(world, ecs_id(Position)));
}

static void fall(const bench_state *state) {
    float dt = state->plan->dt;
    ecs_iter_t it = ecs_query_iter(state->world, state->queries[FALL]);
    while (ecs_query_next(&it)) {
        Velocity *velocities = ecs_field(&it, Velocity, 0);
        for (int32_t i = 0, count = it.count; i < count; i++)
            velocities[i].y -= BENCH_GRAVITY * dt;
    }
}

static void turn(const bench_state *state) {
    float dt = state->plan->dt;
    ecs_iter_t it = ecs_query_iter(state->world, state->queries[TURN]);
    while (ecs_query_next(&it)) {
        Spin *spins = ecs_field(&it, Spin, 0);
        for (int32_t i = 0, count = it.count; i < count; i++)
            spins[i].degrees += spins[i].degrees_per_second * dt;
    }
}

static void cool(const bench_state *state) {
    ecs_iter_t it = ecs_query_iter(state->world, state->queries[COOL]);
    while (ecs_query_next(&it)) {
        Cooldown *cooldowns = ecs_field(&it, Cooldown, 0);
        for (int32_t i = 0, count = it.count; i < count; i++)
            cooldowns[i].ticks =
                cooldowns[i].ticks > 0 ? cooldowns[i].ticks - 1 : BENCH_COOLDOWN_TICKS;
    }
}

static void heal(const bench_state *state) {
    ecs_iter_t it = ecs_query_iter(state->world, state->queries[HEAL]);
    while (ecs_query_next(&it)) {
        Health *healths = ecs_field(&it, Health, 0);
        for (int32_t i = 0, count = it.count; i < count; i++)
            healths[i].points += healths[i].points < BENCH_HEALTH;
    }
}

static void burn(const bench_state *state) {
    ecs_iter_t it = ecs_query_iter(state->world, state->queries[BURN]);
    while (ecs_query_next(&it)) {
        Health *healths = ecs_field(&it, Health, 0);
        if (state->storage == NOT_FRAGMENTING) {
            for (int32_t i = 0, count = it.count; i < count; i++)
                healths[i].points -= ecs_field_at(&it, Burning, 1, i)->damage;
        } else {
            const Burning *burnings = ecs_field(&it, Burning, 1);
            for (int32_t i = 0, count = it.count; i < count; i++)
                healths[i].points -= burnings[i].damage;
        }
    }
}

static void run_three_systems(const bench_state *state) {
    fall(state);
    flecs_side_move(state, state->queries[MOVE]);
    turn(state);
}

static void toggle(const bench_state *state, ecs_entity_t entity) {
    bool burning = is_burning(state, entity);
    if (state->storage == TOGGLED)
        ecs_enable_component(state->world, entity, Burning, !burning);
    else if (burning)
        ecs_remove(state->world, entity, Burning);
    else
        ecs_ensure(state->world, entity, Burning)->damage = BENCH_BURN_DAMAGE;
}

static void tick(bench_state *state) {
    bench_churn churn = bench_churn_of(state->plan, ++state->tick);
    for (uint32_t i = 0; i < churn.replaced_count; i++)
        ecs_delete(state->world, state->entities[churn.replaced[i]]);
    for (uint32_t i = 0; i < churn.replaced_count; i++)
        spawn(state, churn.replaced[i]);
    for (uint32_t i = 0; i < churn.toggled_count; i++)
        toggle(state, state->entities[churn.toggled[i]]);
    run_three_systems(state);
    cool(state);
    heal(state);
    burn(state);
}

static bench_state *create_frame(const bench_plan *plan, flecs_storage storage) {
    bench_state *state = flecs_side_create(plan);
    state->storage = storage;
    populate(state);
    state->queries[COOL] = FLECS_QUERY(state, {.id = ecs_id(Cooldown)});
    state->queries[HEAL] =
        FLECS_QUERY(state, {.id = ecs_id(Health)}, {.id = ecs_id(Burning), .oper = EcsNot});
    state->queries[BURN] =
        FLECS_QUERY(state, {.id = ecs_id(Health)}, {.id = ecs_id(Burning), .inout = EcsIn});
    return state;
}

static bench_state *create_in_tables(const bench_plan *plan) {
    return create_frame(plan, IN_TABLES);
}

static bench_state *create_not_fragmenting(const bench_plan *plan) {
    return create_frame(plan, NOT_FRAGMENTING);
}

static bench_state *create_toggled(const bench_plan *plan) {
    return create_frame(plan, TOGGLED);
}

static void run_frames(bench_state *state) {
    for (int i = 0; i < BENCH_FRAME_TICKS; i++)
        tick(state);
}

// A cache does not pay for itself in so short a life.
static bench_state *create_uncached(const bench_plan *plan) {
    bench_state *state = flecs_side_create(plan);
    state->cache_kind = EcsQueryCacheNone;
    return state;
}

static void run_tiny_world(bench_state *state) {
    populate(state);
    for (int i = 0; i < BENCH_TINY_TICKS; i++)
        run_three_systems(state);
    state->sum += checksum_frame(state);
    flecs_side_close(state);
}

static uint64_t checksum_tiny(bench_state *state) {
    return state->sum;
}

#define CASE(name, ...)                                                                            \
    { .workload = name, .destroy = flecs_side_destroy, .create = __VA_ARGS__ }

const bench_case bench_flecs_frames[] = {
    CASE("frame", create_in_tables, .run = run_frames, .checksum = checksum_frame,
         .setup = "tables"),
    CASE("frame", create_not_fragmenting, .run = run_frames, .checksum = checksum_frame,
         .setup = "dont_fragment", .full_only = true),
    CASE("frame", create_toggled, .run = run_frames, .checksum = checksum_frame,
         .setup = "can_toggle", .full_only = true),
    CASE("tiny_world", flecs_side_create, .run = run_tiny_world, .checksum = checksum_tiny,
         .setup = "cached"),
    CASE("tiny_world", create_uncached, .run = run_tiny_world, .checksum = checksum_tiny,
         .setup = "uncached"),
    {0}};

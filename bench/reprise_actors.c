// Reprise on the workloads that are measured per actor.
// It is game code: the public API alone, a game's compiler flags, and every status checked.
#include "reprise_side.h"

RP_DEFINE_ACTOR(Mover, .components = RP_LIST(Position, Velocity));
RP_DEFINE_ACTOR(Unit, .components = RP_LIST(Position, Velocity, Health));

RP_SYSTEM(move_healthy, RP_WRITE(Position, position), RP_READ(Velocity, velocity),
          RP_WITH(Health)) {
    position->x += velocity->x * job->dt;
    position->y += velocity->y * job->dt;
    position->z += velocity->z * job->dt;
}

static const rp_rules no_systems = {0};
static const rp_rules move_all = {.update = RP_LIST(move)};
static const rp_rules move_some = {.update = RP_LIST(move_healthy)};

static bench_state *create_world(const bench_plan *plan, const rp_actor_type *const *types,
                                 const rp_rules *rules) {
    bench_state *state = reprise_create(plan, types, rules);
    reprise_create_world(state);
    return state;
}

static bench_state *create_plain(const bench_plan *plan, const rp_rules *rules) {
    static const rp_actor_type *types[3];
    types[0] = RP_ACTOR_TYPE_OF(Mover);
    types[1] = RP_ACTOR_TYPE_OF(Unit);
    return create_world(plan, types, rules);
}

static uint64_t checksum(bench_state *state) {
    const rp_world *world = state->world;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < state->plan->count; i++) {
        rp_actor actor = state->actors[i];
        if (!rp_alive(world, actor))
            continue;
        sum = bench_fold(sum, rp_read(world, actor, Position), sizeof(Position));
        sum = bench_fold(sum, rp_read(world, actor, Velocity), sizeof(Velocity));
        sum = bench_fold(sum, rp_read(world, actor, Health), sizeof(Health));
    }
    sum = bench_fold_number(sum, rp_world_get_stats(world).actors);
    return sum + state->sum + state->hashes.changes;
}

// ---- Spawning and despawning

static bench_state *create_empty(const bench_plan *plan) {
    return create_plain(plan, &no_systems);
}

static void spawn_all(bench_state *state, const rp_actor_type *type) {
    rp_world *world = state->world;
    rp_actor *actors = state->actors;
    for (uint32_t i = 0, count = state->plan->count; i < count; i++)
        actors[i] = reprise_spawn(world, type, i);
}

static void spawn(bench_state *state) {
    spawn_all(state, RP_ACTOR_TYPE_OF(Mover));
}

static void spawn_bulk(bench_state *state) {
    rp_world *world = state->world;
    reprise_check(world, rp_spawn_many(world, Mover, state->plan->count, state->actors));
}

static void clear(bench_state *state) {
    for (uint32_t i = state->plan->pass ? state->plan->count : 0; i-- > 0;)
        reprise_check(state->world, rp_despawn(state->world, state->actors[i]));
}

static void shuffle(bench_state *state) {
    for (uint32_t i = 0; i < state->plan->count; i++)
        state->spare[i] = state->actors[state->plan->order[i]];
}

static void spawn_and_shuffle(bench_state *state) {
    spawn(state);
    shuffle(state);
}

static void despawn(bench_state *state) {
    rp_world *world = state->world;
    const rp_actor *shuffled = state->spare;
    for (uint32_t i = 0, count = state->plan->count; i < count; i++)
        reprise_check(world, rp_despawn(world, shuffled[i]));
}

static void despawn_many(bench_state *state) {
    reprise_check(state->world, rp_despawn_many(state->world, state->plan->count, state->spare));
}

// ---- Iteration and access

static bench_state *create_units(const bench_plan *plan) {
    bench_state *state = create_plain(plan, &move_all);
    spawn_all(state, RP_ACTOR_TYPE_OF(Unit));
    return state;
}

static bench_state *create_holes(const bench_plan *plan) {
    bench_state *state = create_units(plan);
    for (uint32_t i = 0; i < bench_hole_count(plan); i++)
        reprise_check(state->world, rp_despawn(state->world, state->actors[plan->order[i]]));
    return state;
}

// clang-format off
#define EIGHT(F, n) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8)
#define SIXTY_FOUR(F) \
    EIGHT(F, 1) EIGHT(F, 2) EIGHT(F, 3) EIGHT(F, 4) EIGHT(F, 5) EIGHT(F, 6) EIGHT(F, 7) EIGHT(F, 8)
#define DEFINE_UNIT(n) RP_DEFINE_ACTOR(Unit##n, .components = RP_LIST(Position, Velocity, Health));
#define LIST_UNIT(n) *next++ = RP_ACTOR_TYPE_OF(Unit##n);
SIXTY_FOUR(DEFINE_UNIT)
// clang-format on

static bench_state *create_types(const bench_plan *plan) {
    static const rp_actor_type *types[BENCH_ACTOR_TYPES + 1];
    const rp_actor_type **next = types;
    SIXTY_FOUR(LIST_UNIT)
    bench_state *state = create_world(plan, types, &move_all);
    for (uint32_t i = 0; i < plan->count; i++)
        state->actors[i] = reprise_spawn(state->world, types[i % BENCH_ACTOR_TYPES], i);
    return state;
}

static bench_state *create_scattered(const bench_plan *plan) {
    bench_state *state = create_plain(plan, &move_some);
    spawn(state);
    for (uint32_t i = 0; i < plan->count; i++)
        if (bench_has_health(plan, i))
            reprise_check(state->world, rp_add(state->world, state->actors[i], Health));
    return state;
}

static bench_state *create_shuffled(const bench_plan *plan) {
    bench_state *state = create_units(plan);
    shuffle(state);
    return state;
}

static void get_random(bench_state *state) {
    const rp_world *world = state->world;
    const rp_actor *shuffled = state->spare;
    uint32_t sum = 0;
    for (uint32_t i = 0, count = state->plan->count; i < count; i++) {
        const Position *position = rp_read(world, shuffled[i], Position);
        if (position)
            sum += (uint32_t)(int32_t)position->x;
    }
    state->sum += sum;
}

// ---- Membership

static bench_state *create_movers(const bench_plan *plan) {
    bench_state *state = create_empty(plan);
    spawn(state);
    return state;
}

static void add_all(bench_state *state) {
    rp_world *world = state->world;
    const rp_actor *actors = state->actors;
    for (uint32_t i = 0, count = state->plan->count; i < count; i++)
        reprise_check(world, rp_add(world, actors[i], Health));
}

static void remove_all(bench_state *state) {
    rp_world *world = state->world;
    const rp_actor *actors = state->actors;
    for (uint32_t i = 0, count = state->plan->count; i < count; i++)
        reprise_check(world, rp_remove(world, actors[i], Health));
}

static void in_batch(bench_state *state, void (*change)(bench_state *)) {
    reprise_check(state->world, rp_batch_begin(state->world));
    change(state);
    reprise_check(state->world, rp_batch_end(state->world));
}

static void witness(bench_state *state) {
    state->sum += rp_has(state->world, state->actors[bench_witness(state->plan)], Health);
}

static void add_remove(bench_state *state) {
    add_all(state);
    witness(state);
    remove_all(state);
}

static void add_remove_deferred(bench_state *state) {
    in_batch(state, add_all);
    witness(state);
    in_batch(state, remove_all);
}

static uint64_t checksum_added(bench_state *state) {
    uint64_t without = checksum(state);
    add_all(state);
    return bench_fold_number(without, checksum(state));
}

static uint64_t checksum_added_deferred(bench_state *state) {
    uint64_t without = checksum(state);
    in_batch(state, add_all);
    return bench_fold_number(without, checksum(state));
}

// ---- Hooks

// clang-format off
#define DEFINE_BEHAVIOUR(kind)                                                                     \
    RP_COMPONENT(Behaviour##kind, RP_FIELD(float, value), RP_FIELD(float, rate));                  \
    static void update_##kind(Behaviour##kind *self, rp_world *world, rp_actor actor,              \
                              const rp_tick *tick) {                                               \
        (void)world;                                                                               \
        (void)actor;                                                                               \
        self->value += (self->rate + (kind)) * tick->dt;                                           \
    }                                                                                              \
    RP_DEFINE_COMPONENT(Behaviour##kind, .defaults = {.rate = 1}, .update = update_##kind);        \
    RP_DEFINE_ACTOR(Behaver##kind, .components = RP_LIST(Behaviour##kind));
#define LIST_BEHAVER(kind) *next++ = RP_ACTOR_TYPE_OF(Behaver##kind);
EIGHT(DEFINE_BEHAVIOUR, )
// clang-format on

static bench_state *create_behaviours(const bench_plan *plan) {
    static const rp_actor_type *types[BENCH_HOOK_TYPES + 1];
    const rp_actor_type **next = types;
    EIGHT(LIST_BEHAVER, )
    bench_state *state = create_world(plan, types, &no_systems);
    for (uint32_t i = 0; i < plan->count; i++)
        reprise_check(state->world,
                      rp_actor_spawn(state->world, types[i % BENCH_HOOK_TYPES], &state->actors[i]));
    return state;
}

// `value` is the first field of each type's only component.
static uint64_t checksum_behaviours(bench_state *state) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < state->plan->count; i++) {
        rp_actor actor = state->actors[i];
        const rp_component *behaviour = rp_type_of(state->world, actor)->components[0];
        sum = bench_fold(sum, rp_component_read(state->world, actor, behaviour), sizeof(float));
    }
    return sum;
}

// ---- Hierarchy

static bench_state *create_chains(const bench_plan *plan) {
    bench_state *state = create_empty(plan);
    rp_world *world = state->world;
    for (uint32_t i = 0; i < plan->count; i++) {
        rp_actor actor = state->actors[i] = rp_spawn_empty(world);
        bench_pose pose = bench_pose_of(i);
        reprise_check(world, rp_set_position(world, actor, pose.position));
        reprise_check(world, rp_set_rotation(world, actor, pose.rotation));
        reprise_check(world, rp_set_scale(world, actor, pose.scale));
        if (!bench_is_root(i))
            reprise_check(world, rp_set_parent(world, actor, state->actors[i - 1]));
    }
    return state;
}

static void propagate(bench_state *state) {
    rp_world *world = state->world;
    const rp_actor *actors = state->actors;
    uint32_t count = state->plan->count;
    for (uint32_t i = 0; i < count; i += BENCH_CHAIN_DEPTH)
        reprise_check(world,
                      rp_set_position(world, actors[i], bench_root_position(state->plan, i)));
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += (uint32_t)(int32_t)rp_global_matrix(world, actors[i]).origin.x;
    state->sum += sum;
}

static uint64_t checksum_matrices(bench_state *state) {
    uint64_t sum = state->sum;
    for (uint32_t i = 0; i < state->plan->count; i++)
        sum = bench_fold_matrix(sum, rp_global_matrix(state->world, state->actors[i]));
    return sum;
}

// ---- Snapshots and hashes

static bench_state *create_saved(const bench_plan *plan) {
    bench_state *state = create_units(plan);
    reprise_snapshot(state);
    return state;
}

static void restore(bench_state *state) {
    reprise_restore(state, state->ring[state->newest]);
}

static void snapshot_and_hash(bench_state *state) {
    reprise_snapshot(state);
    reprise_hash(state);
}

static void touch(bench_state *state, uint32_t number) {
    rp_require(state->world, state->actors[number], Position)->x += 1;
}

static void touch_tiles(bench_state *state) {
    bench_touch_tiles(state->plan, touch, state);
}

static void touch_scattered(bench_state *state) {
    bench_touch_scattered(state->plan, touch, state);
}

static uint64_t checksum_saved(bench_state *state) {
    reprise_step(state);
    restore(state);
    return checksum(state);
}

static void prove_hash(const bench_state *state, void (*change)(bench_state *)) {
    bench_plan plan = reprise_twin_plan(state);
    bench_state *twin = create_units(&plan);
    for (plan.pass = 0; plan.pass < state->plan->pass; plan.pass++)
        change(twin);
    reprise_prove_hash(state, twin);
}

static uint64_t checksum_hashed(bench_state *state) {
    prove_hash(state, reprise_step);
    return checksum(state);
}

static uint64_t checksum_quiet(bench_state *state) {
    prove_hash(state, touch_tiles);
    return checksum_saved(state);
}

static uint64_t checksum_scattered(bench_state *state) {
    prove_hash(state, touch_scattered);
    return checksum_saved(state);
}

#define CASE(name, ...)                                                                            \
    { .workload = name, .destroy = reprise_destroy, .create = __VA_ARGS__ }

const bench_case bench_reprise_actors[] = {
    CASE("spawn", create_empty, .prepare = clear, .run = spawn, .checksum = checksum),
    CASE("spawn_bulk", create_empty, .prepare = clear, .run = spawn_bulk, .checksum = checksum),
    CASE("despawn", create_empty, .setup = "many", .prepare = spawn_and_shuffle,
         .run = despawn_many, .checksum = checksum),
    CASE("despawn", create_empty, .setup = "one_by_one", .prepare = spawn_and_shuffle,
         .run = despawn, .checksum = checksum),
    CASE("iterate", create_units, .run = reprise_step, .checksum = checksum),
    CASE("iterate_holes", create_holes, .run = reprise_step, .checksum = checksum),
    CASE("iterate_types", create_types, .run = reprise_step, .checksum = checksum),
    CASE("iterate_scattered", create_scattered, .run = reprise_step, .checksum = checksum),
    CASE("get_random", create_shuffled, .run = get_random, .checksum = checksum),
    CASE("add_remove", create_movers, .run = add_remove, .checksum = checksum_added),
    CASE("add_remove_deferred", create_movers, .run = add_remove_deferred,
         .checksum = checksum_added_deferred),
    CASE("hooks", create_behaviours, .run = reprise_step, .checksum = checksum_behaviours),
    CASE("hierarchy", create_chains, .run = propagate, .checksum = checksum_matrices),
    CASE("snapshot", create_units, .prepare = reprise_step, .run = reprise_snapshot,
         .checksum = checksum_saved),
    CASE("restore", create_saved, .prepare = reprise_step, .run = restore, .checksum = checksum),
    CASE("hash", create_units, .prepare = reprise_step, .run = reprise_hash,
         .checksum = checksum_hashed),
    CASE("snapshot_quiet", create_units, .prepare = touch_tiles, .run = snapshot_and_hash,
         .checksum = checksum_quiet),
    CASE("snapshot_scattered", create_units, .prepare = touch_scattered, .run = snapshot_and_hash,
         .checksum = checksum_scattered),
    CASE("memory", create_empty, .run = spawn, .checksum = checksum),
    {0}};

// Swarms, threads, game commands and spatial queries.
// All but the first are about how a cost scales, so their floor is Reprise too: on one thread, or
// in a small world.
#include "reprise_side.h"

enum {
    MIXING_ROUNDS = 64,
    FEW_ACTORS = 10,
    SMALL_CROWD = 1000,
    CROWD_WIDTH = 10, // A small crowd is a cube of this side, and a larger one a stack of them.
    MOST_HITS = 64
};

static bench_state *create_game(const bench_plan *plan, const rp_component *const *types,
                                const rp_rules *rules, uint32_t threads) {
    bench_state *state =
        reprise_create_with(plan, (rp_game_options){.components = types, .rules = rules});
    reprise_create_world_with(state, threads);
    return state;
}

static rp_actor spawn_with(rp_world *world, const rp_component *component) {
    rp_actor actor;
    reprise_check(world, rp_actor_spawn(world, NULL, &actor));
    reprise_check(world, rp_component_add(world, actor, component));
    return actor;
}

// ---- swarm

RP_SWARM(Mote, RP_FIELD(rp_vec3, position), RP_FIELD(rp_vec3, velocity), RP_FIELD(float, age));

static void fly(Mote *self, rp_job *job, uint32_t index) {
    (void)index;
    self->position.x += self->velocity.x * job->dt;
    self->position.y += self->velocity.y * job->dt;
    self->position.z += self->velocity.z * job->dt;
    self->age += job->dt;
}

RP_DEFINE_SWARM(Mote, .capacity = 1000000, .update = fly);

static bench_state *create_swarm(const bench_plan *plan) {
    bench_state *state = create_game(plan, RP_LIST(Mote), NULL, 1);
    for (uint32_t i = 0; i < plan->count; i++)
        reprise_check(state->world, rp_spawn_row(state->world, Mote, NULL,
                                                 (Mote){bench_position(i), bench_velocity(i), 0}));
    return state;
}

static uint64_t checksum_swarm(bench_state *state) {
    Mote_const_columns motes = rp_read_columns(state->world, Mote);
    uint64_t sum = bench_fold(0, motes.position, state->plan->count * sizeof *motes.position);
    return bench_fold(sum, motes.age, state->plan->count * sizeof *motes.age);
}

// ---- threads

RP_COMPONENT(Ore, RP_FIELD(uint64_t, value));
RP_COMPONENT(Mill, RP_FIELD(uint64_t, value));

static inline uint64_t grind(uint64_t value) {
    for (int i = 0; i < MIXING_ROUNDS; i++)
        value = bench_mix(value);
    return value;
}

RP_SYSTEM(grind_ore, RP_WRITE(Ore, ore)) {
    ore->value = grind(ore->value + actor.index);
}

static void turn(Mill *self, rp_job *job, rp_actor actor, rp_transform *transform) {
    (void)job, (void)transform;
    self->value = grind(self->value + actor.index);
}

RP_DEFINE_COMPONENT(Ore);
RP_DEFINE_COMPONENT(Mill, .parallel_update = turn);

static const rp_rules grinding = {.update = RP_LIST(grind_ore)};

static bench_state *create_grinders(const bench_plan *plan, bool hooks, uint32_t threads) {
    bench_state *state = create_game(plan, RP_LIST(Ore, Mill), hooks ? NULL : &grinding, threads);
    for (uint32_t i = 0; i < plan->count; i++)
        state->actors[i] =
            spawn_with(state->world, hooks ? RP_COMPONENT_OF(Mill) : RP_COMPONENT_OF(Ore));
    return state;
}

static bench_state *create_system(const bench_plan *plan) {
    return create_grinders(plan, false, 2);
}

static bench_state *create_serial_system(const bench_plan *plan) {
    return create_grinders(plan, false, 1);
}

static bench_state *create_hooks(const bench_plan *plan) {
    return create_grinders(plan, true, 2);
}

static bench_state *create_serial_hooks(const bench_plan *plan) {
    return create_grinders(plan, true, 1);
}

static uint64_t checksum_ground(bench_state *state) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < state->plan->count; i++) {
        sum = bench_fold(sum, rp_read(state->world, state->actors[i], Ore), sizeof(Ore));
        sum = bench_fold(sum, rp_read(state->world, state->actors[i], Mill), sizeof(Mill));
    }
    return sum;
}

// ---- command

RP_COMMAND(Strike, RP_FIELD(rp_actor, target), RP_FIELD(bool, misses));

static rp_status strike(const Strike *self, rp_world *world, uint32_t player) {
    (void)player;
    rp_require(world, self->target, Health)->points--;
    rp_status status = rp_actor_spawn(world, NULL, &(rp_actor){0});
    return self->misses ? rp_reject(world, "missed") : status;
}

RP_DEFINE_COMMAND(Strike, .run = strike);

static bench_state *create_targets(const bench_plan *plan, uint32_t count) {
    bench_state *state = create_game(plan, RP_LIST(Health, Strike), NULL, 1);
    for (uint32_t i = 0; i < count; i++)
        state->actors[i] = spawn_with(state->world, RP_COMPONENT_OF(Health));
    // In a large world the targets lie far apart.
    for (uint32_t i = 0; i < FEW_ACTORS; i++)
        state->spare[i] = state->actors[(size_t)i * (count / FEW_ACTORS)];
    return state;
}

static bench_state *create_many_targets(const bench_plan *plan) {
    return create_targets(plan, plan->count);
}

static bench_state *create_few_targets(const bench_plan *plan) {
    return create_targets(plan, FEW_ACTORS);
}

// Each command has a tick to itself, so that any cost of a tick that follows the world shows too.
static void run_commands(bench_state *state) {
    rp_world *world = state->world;
    for (uint32_t i = 0; i < BENCH_CALLS; i++) {
        reprise_check(
            world, rp_issue(world, 0, Strike, (Strike){state->spare[i / 2 % FEW_ACTORS], i % 2}));
        reprise_step(state);
        state->sum += rp_world_result(world, 0)->status == RP_REJECTED;
    }
}

static uint64_t checksum_struck(bench_state *state) {
    uint64_t sum = state->sum;
    for (uint32_t i = 0; i < FEW_ACTORS; i++)
        sum = bench_fold(sum, rp_read(state->world, state->spare[i], Health), sizeof(Health));
    return sum;
}

// ---- radius_query

static rp_vec3 place_in_crowd(uint32_t number) {
    uint32_t row = number / CROWD_WIDTH, level = row / CROWD_WIDTH;
    return (rp_vec3){(float)(number % CROWD_WIDTH), (float)(row % CROWD_WIDTH), (float)level};
}

static bench_state *create_crowd(const bench_plan *plan, uint32_t count) {
    bench_state *state = create_game(plan, NULL, NULL, 1);
    state->cube_count = count / SMALL_CROWD;
    for (uint32_t i = 0; i < count; i++) {
        rp_actor actor = spawn_with(state->world, RP_COMPONENT_OF(rp_spatial));
        rp_require(state->world, actor, rp_spatial)->radius = 0.25f;
        reprise_check(state->world, rp_set_position(state->world, actor, place_in_crowd(i)));
    }
    // Until a step, each query looks again at all that the host was given a pointer to.
    reprise_step(state);
    return state;
}

static bench_state *create_large_crowd(const bench_plan *plan) {
    return create_crowd(plan, plan->count);
}

static bench_state *create_small_crowd(const bench_plan *plan) {
    return create_crowd(plan, SMALL_CROWD);
}

// Each query is well inside one of the cubes, whichever that is, and so finds the same 27 actors.
static void run_queries(bench_state *state) {
    rp_hit hits[MOST_HITS];
    for (uint32_t i = 0; i < BENCH_CALLS; i++) {
        uint64_t random = bench_mix((uint64_t)state->plan->pass << 32 | i);
        uint64_t cube = (random >> 32) % state->cube_count;
        rp_vec3 center = {(float)(2 + (random & 255) % 6), (float)(2 + (random >> 8 & 255) % 6),
                          (float)(2 + (random >> 16 & 255) % 6 + cube * CROWD_WIDTH)};
        state->sum += rp_find_in_sphere(state->world, center, 1.6f, NULL, hits, MOST_HITS);
    }
}

static uint64_t checksum_found(bench_state *state) {
    if (!state->sum)
        bench_fail("reprise: no query found anything");
    return state->sum;
}

#define CASE(name, ...)                                                                            \
    { .workload = name, .destroy = reprise_destroy, .create = __VA_ARGS__ }

const bench_case bench_reprise_gameplay[] = {
    CASE("swarm", create_swarm, .run = reprise_step, .checksum = checksum_swarm),
    CASE("threads", create_system, .run = reprise_step, .checksum = checksum_ground),
    CASE("threads_hook", create_hooks, .run = reprise_step, .checksum = checksum_ground),
    CASE("command", create_many_targets, .run = run_commands, .checksum = checksum_struck),
    CASE("radius_query", create_large_crowd, .run = run_queries, .checksum = checksum_found),
    {0}};

const bench_case bench_reprise_floors[] = {
    CASE("threads", create_serial_system, .run = reprise_step, .checksum = checksum_ground),
    CASE("threads_hook", create_serial_hooks, .run = reprise_step, .checksum = checksum_ground),
    CASE("command", create_few_targets, .run = run_commands, .checksum = checksum_struck),
    CASE("radius_query", create_small_crowd, .run = run_queries, .checksum = checksum_found),
    {0}};

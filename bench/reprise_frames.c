// Reprise on whole frames: one small game, stepped, rolled back, and run in a tiny world.
#include "reprise_side.h"

#include <string.h>

RP_COMPONENT(Spin, RP_FIELD(float, degrees), RP_FIELD(float, degrees_per_second));
RP_COMPONENT(Cooldown, RP_FIELD(int32_t, ticks));
RP_COMPONENT(Burning, RP_FIELD(int32_t, damage));

RP_DEFINE_COMPONENT(Spin, .defaults = {.degrees_per_second = BENCH_SPIN_RATE});
RP_DEFINE_COMPONENT(Cooldown);
RP_DEFINE_COMPONENT(Burning, .defaults = {BENCH_BURN_DAMAGE});

RP_DEFINE_ACTOR(Kind0, .components = RP_LIST(Position, Velocity));
RP_DEFINE_ACTOR(Kind1, .components = RP_LIST(Position, Velocity, Health));
RP_DEFINE_ACTOR(Kind2, .components = RP_LIST(Position, Velocity, Spin));
RP_DEFINE_ACTOR(Kind3, .components = RP_LIST(Position, Velocity, Health, Spin));
RP_DEFINE_ACTOR(Kind4, .components = RP_LIST(Position, Velocity, Cooldown));
RP_DEFINE_ACTOR(Kind5, .components = RP_LIST(Position, Velocity, Health, Cooldown));
RP_DEFINE_ACTOR(Kind6, .components = RP_LIST(Position, Velocity, Spin, Cooldown));
RP_DEFINE_ACTOR(Kind7, .components = RP_LIST(Position, Velocity, Health, Spin, Cooldown));

RP_SYSTEM(fall, RP_WRITE(Velocity, velocity)) {
    velocity->y -= BENCH_GRAVITY * job->dt;
}

RP_SYSTEM(turn, RP_WRITE(Spin, spin)) {
    spin->degrees += spin->degrees_per_second * job->dt;
}

RP_SYSTEM(cool, RP_WRITE(Cooldown, cooldown)) {
    cooldown->ticks = cooldown->ticks > 0 ? cooldown->ticks - 1 : BENCH_COOLDOWN_TICKS;
}

RP_SYSTEM(heal, RP_WRITE(Health, health), RP_WITHOUT(Burning)) {
    health->points += health->points < BENCH_HEALTH;
}

RP_SYSTEM(burn, RP_WRITE(Health, health), RP_READ(Burning, burning)) {
    health->points -= burning->damage;
}

static const rp_rules six_systems = {.update = RP_LIST(fall, move, turn, cool, heal, burn)};
static const rp_rules three_systems = {.update = RP_LIST(fall, move, turn)};

static const rp_actor_type *kinds[BENCH_KINDS + 1];

static bench_state *create_game(const bench_plan *plan, const rp_rules *rules) {
    const rp_actor_type *const listed[BENCH_KINDS] = {
        RP_ACTOR_TYPE_OF(Kind0), RP_ACTOR_TYPE_OF(Kind1), RP_ACTOR_TYPE_OF(Kind2),
        RP_ACTOR_TYPE_OF(Kind3), RP_ACTOR_TYPE_OF(Kind4), RP_ACTOR_TYPE_OF(Kind5),
        RP_ACTOR_TYPE_OF(Kind6), RP_ACTOR_TYPE_OF(Kind7)};
    memcpy(kinds, listed, sizeof listed);
    return reprise_create(plan, kinds, rules);
}

static void spawn(bench_state *state, uint32_t number) {
    state->actors[number] =
        reprise_spawn(state->world, kinds[bench_kind(number, state->tick)], number);
}

static void populate(bench_state *state) {
    reprise_create_world(state);
    for (uint32_t i = 0; i < state->plan->count; i++)
        spawn(state, i);
}

static uint64_t fold_actors(const bench_state *state) {
    const rp_world *world = state->world;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < state->plan->count; i++) {
        rp_actor actor = state->actors[i];
        sum = bench_fold(sum, rp_read(world, actor, Position), sizeof(Position));
        sum = bench_fold(sum, rp_read(world, actor, Velocity), sizeof(Velocity));
        sum = bench_fold(sum, rp_read(world, actor, Health), sizeof(Health));
        sum = bench_fold(sum, rp_read(world, actor, Spin), sizeof(Spin));
        sum = bench_fold(sum, rp_read(world, actor, Cooldown), sizeof(Cooldown));
        sum = bench_fold(sum, rp_read(world, actor, Burning), sizeof(Burning));
    }
    return bench_fold_number(sum, rp_world_get_stats(world).actors);
}

static void tick(bench_state *state) {
    rp_world *world = state->world;
    bench_churn churn = bench_churn_of(state->plan, ++state->tick);
    for (uint32_t i = 0; i < churn.replaced_count; i++)
        state->dying[i] = state->actors[churn.replaced[i]];
    reprise_check(world, rp_despawn_many(world, churn.replaced_count, state->dying));
    for (uint32_t i = 0; i < churn.replaced_count; i++)
        spawn(state, churn.replaced[i]);
    for (uint32_t i = 0; i < churn.toggled_count; i++) {
        rp_actor actor = state->actors[churn.toggled[i]];
        if (rp_has(world, actor, Burning))
            reprise_check(world, rp_remove(world, actor, Burning));
        else
            reprise_check(world, rp_add(world, actor, Burning));
    }
    reprise_step(state);
}

static bench_state *create_frame(const bench_plan *plan) {
    bench_state *state = create_game(plan, &six_systems);
    state->dying = bench_allocate(bench_churn_of(plan, 0).replaced_count, sizeof(rp_actor));
    populate(state);
    return state;
}

static void run_frames(bench_state *state) {
    for (int i = 0; i < BENCH_FRAME_TICKS; i++)
        tick(state);
}

static uint64_t checksum_frame(bench_state *state) {
    return fold_actors(state);
}

static bench_state *create_settled(const bench_plan *plan) {
    bench_state *state = create_frame(plan);
    for (int i = 0; i < BENCH_SETTLING_TICKS; i++)
        tick(state);
    return state;
}

static bench_state *create_rollback(const bench_plan *plan) {
    bench_state *state = create_settled(plan);
    state->start = rp_world_snapshot(state->world);
    if (!state->start)
        bench_fail("reprise: %s", rp_world_error(state->world));
    memcpy(state->spare, state->actors, plan->count * sizeof(rp_actor));
    return state;
}

// `state->tick` is not rolled back, so each pass churns other actors, as corrected input would.
static void roll_back(bench_state *state) {
    reprise_restore(state, state->start);
    memcpy(state->actors, state->spare, state->plan->count * sizeof(rp_actor));
    for (int i = 0; i < BENCH_RING_DEPTH; i++) {
        tick(state);
        reprise_snapshot(state);
        reprise_hash(state);
    }
}

static uint64_t checksum_rollback(bench_state *state) {
    reprise_step(state);
    reprise_restore(state, state->ring[state->newest]);
    uint64_t sum = fold_actors(state) + state->hashes.changes;

    bench_plan plan = reprise_twin_plan(state);
    bench_state *twin = create_settled(&plan);
    for (twin->tick = state->tick - BENCH_RING_DEPTH; twin->tick < state->tick;)
        tick(twin);
    reprise_prove_hash(state, twin);
    return sum;
}

// The game is immutable and shared by all of a sweep's worlds, so it is made off the clock.
static bench_state *create_tiny(const bench_plan *plan) {
    return create_game(plan, &three_systems);
}

static void run_tiny_world(bench_state *state) {
    populate(state);
    for (int i = 0; i < BENCH_TINY_TICKS; i++)
        reprise_step(state);
    state->sum += fold_actors(state);
    rp_world_destroy(state->world);
    state->world = NULL;
}

static uint64_t checksum_tiny(bench_state *state) {
    return state->sum;
}

#define CASE(name, ...)                                                                            \
    { .workload = name, .destroy = reprise_destroy, .create = __VA_ARGS__ }

const bench_case bench_reprise_frames[] = {
    CASE("frame", create_frame, .run = run_frames, .checksum = checksum_frame),
    CASE("rollback", create_rollback, .run = roll_back, .checksum = checksum_rollback),
    CASE("tiny_world", create_tiny, .run = run_tiny_world, .checksum = checksum_tiny),
    {0}};

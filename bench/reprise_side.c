// The declarations and host calls that Reprise's cases share. Any refusal ends the run.
#include "reprise_side.h"

#include <stdlib.h>

// The defaults are the values of actor number zero, which `spawn_bulk` gives to all.
RP_DEFINE_COMPONENT(Position, .defaults = {0, 0, 1});
RP_DEFINE_COMPONENT(Velocity, .defaults = {1, 2, -3});
RP_DEFINE_COMPONENT(Health, .defaults = {BENCH_HEALTH});

RP_SYSTEM(move, RP_WRITE(Position, position), RP_READ(Velocity, velocity)) {
    position->x += velocity->x * job->dt;
    position->y += velocity->y * job->dt;
    position->z += velocity->z * job->dt;
}

bench_state *reprise_create(const bench_plan *plan, const rp_actor_type *const *types,
                            const rp_rules *rules) {
    static const rp_component *const common[] = {
        RP_COMPONENT_OF(Position), RP_COMPONENT_OF(Velocity), RP_COMPONENT_OF(Health), NULL};
    return reprise_create_with(
        plan, (rp_game_options){.components = common, .actor_types = types, .rules = rules});
}

bench_state *reprise_create_with(const bench_plan *plan, rp_game_options options) {
    bench_state *state = bench_allocate(1, sizeof *state);
    state->plan = plan;
    state->actors = plan->handles;
    state->spare = state->actors + plan->count;
    rp_error error;
    state->game = rp_game_create(&options, &error);
    if (!state->game)
        bench_fail("reprise: %s", error.message);
    return state;
}

void reprise_create_world(bench_state *state) {
    reprise_create_world_with(state, 1);
}

void reprise_create_world_with(bench_state *state, uint32_t threads) {
    rp_error error;
    state->world = rp_world_create(
        state->game, &(rp_world_options){.tick_rate = BENCH_TICK_RATE, .threads = threads}, &error);
    if (!state->world)
        bench_fail("reprise: %s", error.message);
}

void reprise_destroy(bench_state *state) {
    for (size_t i = 0; i < BENCH_RING_DEPTH; i++)
        rp_snapshot_release(state->ring[i]);
    rp_snapshot_release(state->start);
    rp_world_destroy(state->world);
    rp_game_destroy(state->game);
    free(state->dying);
    free(state);
}

void reprise_step(bench_state *state) {
    reprise_check(state->world, rp_world_step(state->world));
}

void reprise_snapshot(bench_state *state) {
    state->newest = (state->newest + 1) % BENCH_RING_DEPTH;
    rp_snapshot_release(state->ring[state->newest]);
    state->ring[state->newest] = rp_world_snapshot(state->world);
    if (!state->ring[state->newest])
        bench_fail("reprise: %s", rp_world_error(state->world));
}

void reprise_restore(bench_state *state, const rp_snapshot *snapshot) {
    reprise_check(state->world, rp_world_restore(state->world, snapshot));
}

void reprise_hash(bench_state *state) {
    bench_note_hash(&state->hashes, rp_world_hash(state->world));
}

bench_plan reprise_twin_plan(const bench_state *state) {
    bench_plan plan = *state->plan;
    plan.handles = bench_allocate(plan.count, 2 * sizeof(rp_actor));
    return plan;
}

void reprise_prove_hash(const bench_state *state, bench_state *twin) {
    if (state->hashes.last != rp_world_hash(twin->world))
        bench_fail("reprise: a hash that was kept up to date differs from one made afresh");
    free(twin->plan->handles);
    reprise_destroy(twin);
}

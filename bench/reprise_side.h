// What Reprise's cases share: the common components, the world and its ring of snapshots.
// Each workload is a game of its own, which holds only the declarations that it lists.
#ifndef BENCH_REPRISE_SIDE_H
#define BENCH_REPRISE_SIDE_H

#include "bench.h"

#include <reprise/reprise.h>

RP_COMPONENT(Position, RP_FIELD(float, x), RP_FIELD(float, y), RP_FIELD(float, z));
RP_COMPONENT(Velocity, RP_FIELD(float, x), RP_FIELD(float, y), RP_FIELD(float, z));
RP_COMPONENT(Health, RP_FIELD(int32_t, points));
RP_DECLARE_SYSTEM(move);

struct bench_state {
    const bench_plan *plan;
    rp_game *game;
    rp_world *world;
    rp_actor *actors; // By number.
    rp_actor *spare;  // As many again, for a case's own use.
    rp_actor *dying;  // Room for those that one tick replaces, or null.
    rp_snapshot *ring[BENCH_RING_DEPTH];
    uint32_t newest;
    rp_snapshot *start;
    uint32_t tick;
    uint32_t cube_count;
    bench_hashes hashes;
    uint64_t sum;
};

// A game of these actor types and update systems, and no world yet. Both lists end with null.
bench_state *reprise_create(const bench_plan *plan, const rp_actor_type *const *types,
                            const rp_rules *rules);
bench_state *reprise_create_with(const bench_plan *plan, rp_game_options options);
void reprise_create_world(bench_state *state);
void reprise_create_world_with(bench_state *state, uint32_t threads);
void reprise_destroy(bench_state *state);

void reprise_step(bench_state *state);
// Releases the oldest snapshot of the ring and takes one in its place.
void reprise_snapshot(bench_state *state);
void reprise_restore(bench_state *state, const rp_snapshot *snapshot);
void reprise_hash(bench_state *state);
// A twin gets the same changes as a case's world but no hash, snapshot or restore, so all of its
// blocks are hashed afresh. Its plan has room for handles of its own.
bench_plan reprise_twin_plan(const bench_state *state);
// Ends the run unless the last hash equals that of `twin`, which it destroys.
void reprise_prove_hash(const bench_state *state, bench_state *twin);

static inline void reprise_check(rp_world *world, rp_status status) {
    if (status != RP_OK)
        bench_fail("reprise: %s: %s", rp_status_text(status), rp_world_error(world));
}

// Spawns an actor with the position and velocity of its number.
static inline rp_actor reprise_spawn(rp_world *world, const rp_actor_type *type, uint32_t number) {
    rp_actor actor;
    reprise_check(world, rp_actor_spawn(world, type, &actor));
    rp_vec3 position = bench_position(number);
    rp_vec3 velocity = bench_velocity(number);
    *rp_require(world, actor, Position) = (Position){position.x, position.y, position.z};
    *rp_require(world, actor, Velocity) = (Velocity){velocity.x, velocity.y, velocity.z};
    return actor;
}

#endif

// The floor: each workload on bare arrays, with no handle checks.
// The live actors' values are always packed, and all of the state is one run of bytes.
#include "components.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <stdlib.h>
#include <string.h>

typedef struct behaviour {
    void (*update)(struct behaviour *self, float dt);
    float value, rate;
} behaviour;

typedef struct command {
    uint32_t number;
    bool add;
} command;

struct bench_state {
    const bench_plan *plan;
    char *bytes;
    size_t size_bytes;
    Position *positions;
    Velocity *velocities;
    Health *healths;  // Null if no actor has any.
    uint32_t moving;  // How many of the arrays' entries a pass moves.
    uint32_t *places; // Where each actor is in the arrays, if not at its number.
    bool *dead;
    bool *lacks_health;
    uint32_t *free_list;
    uint32_t free_count;
    command *commands;
    behaviour *behaviours;
    bench_pose *poses;
    rp_affine *matrices;
    int32_t *parents;
    char *ring[BENCH_RING_DEPTH];
    size_t saved_bytes;
    uint32_t newest;
    bench_hashes hashes;
    uint64_t sum;
};

static bench_state *create_state(const bench_plan *plan) {
    bench_state *state = bench_allocate(1, sizeof *state);
    state->plan = plan;
    state->moving = plan->count;
    return state;
}

static void destroy(bench_state *state) {
    void *owned[] = {state->bytes,     state->places,   state->dead,       state->lacks_health,
                     state->free_list, state->commands, state->behaviours, state->poses,
                     state->matrices,  state->parents};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        free(owned[i]);
    for (size_t i = 0; i < BENCH_RING_DEPTH; i++)
        free(state->ring[i]);
    free(state);
}

static bench_state *create_arrays(const bench_plan *plan, bool with_health) {
    bench_state *state = create_state(plan);
    size_t actor_bytes = sizeof(Position) + sizeof(Velocity) + (with_health ? sizeof(Health) : 0);
    state->size_bytes = plan->count * actor_bytes;
    state->bytes = bench_allocate(1, state->size_bytes);
    state->positions = (Position *)state->bytes;
    state->velocities = (Velocity *)(state->positions + plan->count);
    state->healths = with_health ? (Health *)(state->velocities + plan->count) : NULL;
    return state;
}

static uint64_t checksum(bench_state *state) {
    uint64_t sum = 0;
    uint32_t alive_count = 0;
    for (uint32_t i = 0; i < state->plan->count; i++) {
        if (state->dead && state->dead[i])
            continue;
        uint32_t place = state->places ? state->places[i] : i;
        bool healthy = state->healths && !(state->lacks_health && state->lacks_health[i]);
        sum = bench_fold(sum, &state->positions[place], sizeof(Position));
        sum = bench_fold(sum, &state->velocities[place], sizeof(Velocity));
        sum = bench_fold(sum, healthy ? &state->healths[place] : NULL, sizeof(Health));
        alive_count++;
    }
    return bench_fold_number(sum, alive_count) + state->sum + state->hashes.changes;
}

// ---- Spawning and despawning

static bench_state *create_empty(const bench_plan *plan) {
    return create_arrays(plan, false);
}

static void spawn(bench_state *state) {
    uint32_t *handles = state->plan->handles;
    for (uint32_t i = 0, count = state->plan->count; i < count; i++) {
        state->positions[i] = position_of(i);
        state->velocities[i] = velocity_of(i);
        handles[i] = i;
    }
}

static void spawn_bulk(bench_state *state) {
    uint32_t *handles = state->plan->handles;
    uint32_t count = state->plan->count;
    for (uint32_t i = 0; i < count; i++)
        state->positions[i] = position_of(0);
    for (uint32_t i = 0; i < count; i++)
        state->velocities[i] = velocity_of(0);
    for (uint32_t i = 0; i < count; i++)
        handles[i] = i;
}

static bench_state *create_mortal(const bench_plan *plan) {
    bench_state *state = create_empty(plan);
    state->dead = bench_allocate(plan->count, sizeof(bool));
    state->free_list = bench_allocate(plan->count, sizeof(uint32_t));
    return state;
}

static void revive(bench_state *state) {
    spawn(state);
    memset(state->dead, 0, state->plan->count * sizeof(bool));
    state->free_count = 0;
}

static void despawn(bench_state *state) {
    const uint32_t *order = state->plan->order;
    uint32_t free_count = state->free_count;
    for (uint32_t i = 0, count = state->plan->count; i < count; i++) {
        state->dead[order[i]] = true;
        state->free_list[free_count++] = order[i];
    }
    state->free_count = free_count;
}

// ---- Iteration and access

static bench_state *create_units(const bench_plan *plan) {
    bench_state *state = create_arrays(plan, true);
    spawn(state);
    for (uint32_t i = 0; i < plan->count; i++)
        state->healths[i].points = BENCH_HEALTH;
    return state;
}

static void pack(bench_state *state, const bool *left_out) {
    uint32_t back = state->plan->count;
    state->places = bench_allocate(back, sizeof(uint32_t));
    state->moving = 0;
    for (uint32_t i = 0; i < state->plan->count; i++) {
        uint32_t place = left_out[i] ? --back : state->moving++;
        state->places[i] = place;
        state->positions[place] = position_of(i);
        state->velocities[place] = velocity_of(i);
    }
}

static bench_state *create_holes(const bench_plan *plan) {
    bench_state *state = create_units(plan);
    state->dead = bench_allocate(plan->count, sizeof(bool));
    for (uint32_t i = 0; i < bench_hole_count(plan); i++)
        state->dead[plan->order[i]] = true;
    pack(state, state->dead);
    return state;
}

static bench_state *create_scattered(const bench_plan *plan) {
    bench_state *state = create_units(plan);
    state->lacks_health = bench_allocate(plan->count, sizeof(bool));
    for (uint32_t i = 0; i < plan->count; i++)
        state->lacks_health[i] = !bench_has_health(plan, i);
    pack(state, state->lacks_health);
    return state;
}

static void move(bench_state *state) {
    advance_all(state->positions, state->velocities, state->moving, state->plan->dt);
}

static void get_random(bench_state *state) {
    const uint32_t *order = state->plan->order;
    uint32_t sum = 0;
    for (uint32_t i = 0, count = state->plan->count; i < count; i++)
        sum += (uint32_t)(int32_t)state->positions[order[i]].x;
    state->sum += sum;
}

// ---- Membership

static bench_state *create_changing(const bench_plan *plan) {
    bench_state *state = create_arrays(plan, true);
    spawn(state);
    state->lacks_health = bench_allocate(plan->count, sizeof(bool));
    memset(state->lacks_health, true, plan->count * sizeof(bool));
    state->commands = bench_allocate(plan->count, sizeof(command));
    return state;
}

static inline void apply(bench_state *state, command change) {
    if (change.add)
        state->healths[change.number].points = BENCH_HEALTH;
    state->lacks_health[change.number] = !change.add;
}

// Out of line, so that the compiler cannot drop the adds because the removes undo them.
__attribute__((noinline)) static void change_all(bench_state *state, bool add) {
    const uint32_t *handles = state->plan->handles;
    for (uint32_t i = 0, count = state->plan->count; i < count; i++)
        apply(state, (command){handles[i], add});
}

__attribute__((noinline)) static void change_all_deferred(bench_state *state, bool add) {
    const uint32_t *handles = state->plan->handles;
    uint32_t count = state->plan->count;
    for (uint32_t i = 0; i < count; i++)
        state->commands[i] = (command){handles[i], add};
    for (uint32_t i = 0; i < count; i++)
        apply(state, state->commands[i]);
}

static void add_remove(bench_state *state) {
    change_all(state, true);
    state->sum += !state->lacks_health[bench_witness(state->plan)];
    change_all(state, false);
}

static void add_remove_deferred(bench_state *state) {
    change_all_deferred(state, true);
    state->sum += !state->lacks_health[bench_witness(state->plan)];
    change_all_deferred(state, false);
}

static uint64_t checksum_added(bench_state *state) {
    uint64_t without = checksum(state);
    change_all(state, true);
    return bench_fold_number(without, checksum(state));
}

static uint64_t checksum_added_deferred(bench_state *state) {
    uint64_t without = checksum(state);
    change_all_deferred(state, true);
    return bench_fold_number(without, checksum(state));
}

// ---- Hooks

#define UPDATE(kind)                                                                               \
    static void update_##kind(behaviour *self, float dt) {                                         \
        self->value += (self->rate + (kind)) * dt;                                                 \
    }
UPDATE(1)
UPDATE(2)
UPDATE(3)
UPDATE(4)
UPDATE(5)
UPDATE(6)
UPDATE(7)
UPDATE(8)

// Sorted by type, as Reprise runs them, so that the calls are predicted.
static bench_state *create_behaviours(const bench_plan *plan) {
    static void (*const updates[BENCH_HOOK_TYPES])(behaviour *, float) = {
        update_1, update_2, update_3, update_4, update_5, update_6, update_7, update_8};
    bench_state *state = create_state(plan);
    state->behaviours = bench_allocate(plan->count, sizeof(behaviour));
    state->places = bench_allocate(plan->count, sizeof(uint32_t));
    uint32_t place = 0;
    for (uint32_t type = 0; type < BENCH_HOOK_TYPES; type++) {
        for (uint32_t i = type; i < plan->count; i += BENCH_HOOK_TYPES) {
            state->places[i] = place;
            state->behaviours[place++] = (behaviour){.update = updates[type], .rate = 1};
        }
    }
    return state;
}

static void run_hooks(bench_state *state) {
    float dt = state->plan->dt;
    behaviour *end = state->behaviours + state->plan->count;
    for (behaviour *self = state->behaviours; self < end; self++)
        self->update(self, dt);
}

static uint64_t checksum_behaviours(bench_state *state) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < state->plan->count; i++)
        sum = bench_fold(sum, &state->behaviours[state->places[i]].value, sizeof(float));
    return sum;
}

// ---- Hierarchy

static bench_state *create_chains(const bench_plan *plan) {
    bench_state *state = create_state(plan);
    state->poses = bench_allocate(plan->count, sizeof(bench_pose));
    state->matrices = bench_allocate(plan->count, sizeof(rp_affine));
    state->parents = bench_allocate(plan->count, sizeof(int32_t));
    for (uint32_t i = 0; i < plan->count; i++) {
        state->poses[i] = bench_pose_of(i);
        state->parents[i] = bench_is_root(i) ? -1 : (int32_t)i - 1;
    }
    return state;
}

static void propagate(bench_state *state) {
    uint32_t count = state->plan->count;
    for (uint32_t i = 0; i < count; i += BENCH_CHAIN_DEPTH)
        state->poses[i].position = bench_root_position(state->plan, i);
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        rp_affine matrix = bench_local_matrix(&state->poses[i]);
        if (state->parents[i] >= 0)
            matrix = rp_affine_mul(state->matrices[state->parents[i]], matrix);
        state->matrices[i] = matrix;
        sum += (uint32_t)(int32_t)matrix.origin.x;
    }
    state->sum += sum;
}

static uint64_t checksum_matrices(bench_state *state) {
    uint64_t sum = state->sum;
    for (uint32_t i = 0; i < state->plan->count; i++)
        sum = bench_fold_matrix(sum, state->matrices[i]);
    return sum;
}

// ---- Snapshots and hashes

static bench_state *create_ring(const bench_plan *plan) {
    bench_state *state = create_units(plan);
    state->saved_bytes = state->size_bytes;
    for (size_t i = 0; i < BENCH_RING_DEPTH; i++)
        state->ring[i] = bench_allocate(1, state->size_bytes);
    return state;
}

static bench_state *create_ring_of_positions(const bench_plan *plan) {
    bench_state *state = create_ring(plan);
    state->saved_bytes = plan->count * sizeof(Position);
    return state;
}

static void snapshot(bench_state *state) {
    state->newest = (state->newest + 1) % BENCH_RING_DEPTH;
    memcpy(state->ring[state->newest], state->bytes, state->saved_bytes);
}

static void restore(bench_state *state) {
    memcpy(state->bytes, state->ring[state->newest], state->saved_bytes);
}

static void hash(bench_state *state) {
    bench_note_hash(&state->hashes, XXH3_64bits(state->bytes, state->size_bytes));
}

static void snapshot_and_hash(bench_state *state) {
    snapshot(state);
    hash(state);
}

static bench_state *create_saved(const bench_plan *plan) {
    bench_state *state = create_ring(plan);
    snapshot(state);
    return state;
}

static void touch(bench_state *state, uint32_t number) {
    state->positions[number].x += 1;
}

static void touch_tiles(bench_state *state) {
    bench_touch_tiles(state->plan, touch, state);
}

static void touch_scattered(bench_state *state) {
    bench_touch_scattered(state->plan, touch, state);
}

static uint64_t checksum_saved(bench_state *state) {
    move(state);
    restore(state);
    return checksum(state);
}

#define CASE(name, ...)                                                                            \
    { .workload = name, .destroy = destroy, .create = __VA_ARGS__ }

const bench_case bench_floor[] = {
    CASE("spawn", create_empty, .run = spawn, .checksum = checksum),
    CASE("spawn_bulk", create_empty, .run = spawn_bulk, .checksum = checksum),
    CASE("despawn", create_mortal, .prepare = revive, .run = despawn, .checksum = checksum),
    CASE("iterate", create_units, .run = move, .checksum = checksum),
    CASE("iterate_holes", create_holes, .run = move, .checksum = checksum),
    CASE("iterate_types", create_units, .run = move, .checksum = checksum),
    CASE("iterate_scattered", create_scattered, .run = move, .checksum = checksum),
    CASE("get_random", create_units, .run = get_random, .checksum = checksum),
    CASE("add_remove", create_changing, .run = add_remove, .checksum = checksum_added),
    CASE("add_remove_deferred", create_changing, .run = add_remove_deferred,
         .checksum = checksum_added_deferred),
    CASE("hooks", create_behaviours, .run = run_hooks, .checksum = checksum_behaviours),
    CASE("hierarchy", create_chains, .run = propagate, .checksum = checksum_matrices),
    CASE("snapshot", create_ring, .prepare = move, .run = snapshot, .checksum = checksum_saved),
    CASE("snapshot", create_ring_of_positions, .prepare = move, .run = snapshot,
         .checksum = checksum_saved, .setup = "positions_alone", .aside = true),
    CASE("restore", create_saved, .prepare = move, .run = restore, .checksum = checksum),
    CASE("hash", create_units, .prepare = move, .run = hash, .checksum = checksum),
    CASE("snapshot_quiet", create_ring, .prepare = touch_tiles, .run = snapshot_and_hash,
         .checksum = checksum_saved),
    CASE("snapshot_scattered", create_ring, .prepare = touch_scattered, .run = snapshot_and_hash,
         .checksum = checksum_saved),
    CASE("memory", create_empty, .run = spawn, .checksum = checksum),
    {0}};

// What all sides of the benchmark share: the shape of a case, the inputs and the checksum.
// Every side gets the same plan and the same passes, so all must end with the same checksum.
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <reprise/math.h>

RP_BEGIN_DECLARATIONS

enum {
    BENCH_TICK_RATE = 64, // A power of two keeps positions exact, also through a text format.
    BENCH_RING_DEPTH = 8,
    BENCH_HEALTH = 100,
    BENCH_ACTOR_TYPES = 64,
    BENCH_HOOK_TYPES = 8,
    BENCH_CHAIN_DEPTH = 8,
    BENCH_FRAME_TICKS = 1000,
    BENCH_SETTLING_TICKS = 100,
    BENCH_TINY_TICKS = 80,
    BENCH_CALLS = 1000 // The commands or queries in one pass.
};

// Actors are known to all sides by their number, from zero to `count`.
typedef struct bench_plan {
    uint32_t count;
    uint32_t pass;         // Counts up from zero, warm-up passes included.
    float dt;              // Not a constant, since it is none in a game.
    const uint32_t *order; // A random permutation, twice over, so that a window can start anywhere.
    void *handles;         // Room for two 8-byte handles an actor, which is no side's memory.
} bench_plan;

// Each side defines this for itself.
typedef struct bench_state bench_state;

// One way for one side to do one workload. Of a side's cases for a workload, the best counts.
typedef struct bench_case {
    const char *workload;
    const char *setup; // Tells a side's cases apart. May be null.
    bench_state *(*create)(const bench_plan *plan);
    void (*prepare)(bench_state *state); // Before each pass, off the clock. May be null.
    void (*run)(bench_state *state);     // One pass, on the clock.
    uint64_t (*checksum)(bench_state *state);
    void (*destroy)(bench_state *state);
    bool aside;     // Shown for comparison, and never the side's result.
    bool slow;      // `run` takes seconds, and the checksum needs only the last pass: it runs once.
    bool full_only; // A set-up that mostly loses, or an aside, which a quick run leaves out.
} bench_case;

// Each list ends with a case whose workload is null.
extern const bench_case bench_reprise_actors[], bench_reprise_frames[], bench_reprise_gameplay[],
    bench_reprise_floors[], bench_reprise_events[], bench_reprise_events_floors[],
    bench_reprise_prefabs[], bench_reprise_prefabs_floors[], bench_floor[], bench_floor_swarm[],
    bench_flecs_actors[], bench_flecs_frames[], bench_entt_actors[], bench_entt_frames[];

// Ends the run with a message.
__attribute__((noreturn)) void bench_fail(const char *format, ...) RP_PRINTF(1);

// Zeroed memory on a cache line's boundary, for free(). Ends the run if there is none.
void *bench_allocate(size_t count, size_t size_bytes);

// Adds a value to a checksum. A null `value` stands for an absent one.
uint64_t bench_fold(uint64_t sum, const void *value, size_t size_bytes);
uint64_t bench_fold_number(uint64_t sum, uint64_t number);
uint64_t bench_fold_matrix(uint64_t sum, rp_affine matrix);

// These choose the actors that change before a pass, afresh for each pass.
typedef void bench_touch(bench_state *state, uint32_t number);
void bench_touch_tiles(const bench_plan *plan, bench_touch *touch, bench_state *state);
void bench_touch_scattered(const bench_plan *plan, bench_touch *touch, bench_state *state);

// Sides hash different bytes, so what they must agree on is how often the hash changed.
typedef struct bench_hashes {
    uint64_t last;
    uint64_t changes;
} bench_hashes;

static inline void bench_note_hash(bench_hashes *hashes, uint64_t hash) {
    hashes->changes += hash != hashes->last;
    hashes->last = hash;
}

// The finaliser of SplitMix64.
static inline uint64_t bench_mix(uint64_t value) {
    value += UINT64_C(0x9E3779B97F4A7C15);
    value = (value ^ value >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ value >> 27) * UINT64_C(0x94D049BB133111EB);
    return value ^ value >> 31;
}

static inline rp_vec3 bench_position(uint32_t number) {
    rp_vec3 position = {(float)(number & 1023), (float)(number >> 10), 1};
    return position;
}

static inline rp_vec3 bench_velocity(uint32_t number) {
    rp_vec3 velocity = {(float)((number & 7) + 1), 2, -3};
    return velocity;
}

// `iterate_holes`: the first this many of `order` die.
static inline uint32_t bench_hole_count(const bench_plan *plan) {
    return plan->count / 100;
}

// `iterate_scattered`: true for exactly half of the actors.
static inline bool bench_has_health(const bench_plan *plan, uint32_t number) {
    return plan->order[number] < plan->count / 2;
}

// `add_remove`: a pass nets nothing, so halfway each side counts whether this actor has health.
static inline uint32_t bench_witness(const bench_plan *plan) {
    return plan->order[plan->pass % plan->count];
}

// `hierarchy`: an actor that is no root is the child of the one before it. Poses are whole numbers
// and thirds of a turn about a diagonal, so every order of multiplication gives the same matrix.
typedef struct bench_pose {
    rp_vec3 position;
    rp_quat rotation;
    rp_vec3 scale;
} bench_pose;

static inline bool bench_is_root(uint32_t number) {
    return number % BENCH_CHAIN_DEPTH == 0;
}

static inline bench_pose bench_pose_of(uint32_t number) {
    bench_pose pose = {bench_position(number),
                       {0.5f, number % 3 ? 0.5f : -0.5f, 0.5f, 0.5f},
                       {1, number % 5 ? 1.0f : 2.0f, 1}};
    return pose;
}

static inline rp_vec3 bench_root_position(const bench_plan *plan, uint32_t number) {
    return bench_position(number + plan->pass + 1);
}

static inline rp_affine bench_local_matrix(const bench_pose *pose) {
    return rp_affine_from_trs(pose->position, pose->rotation, pose->scale);
}

// Whole frames: all actors have Position and Velocity, and the bits of a kind say what else.
enum { BENCH_KIND_HEALTH = 1, BENCH_KIND_SPIN = 2, BENCH_KIND_COOLDOWN = 4, BENCH_KINDS = 8 };
enum { BENCH_BURN_DAMAGE = 2, BENCH_COOLDOWN_TICKS = 30, BENCH_SPIN_RATE = 90, BENCH_GRAVITY = 10 };

static inline uint32_t bench_kind(uint32_t number, uint32_t tick) {
    return (uint32_t)(bench_mix((uint64_t)tick << 32 | number) % BENCH_KINDS);
}

// What the host does before a tick: `replaced` all die, then are all spawned anew, and then
// `toggled` gain or lose Burning.
typedef struct bench_churn {
    const uint32_t *replaced;
    uint32_t replaced_count;
    const uint32_t *toggled;
    uint32_t toggled_count;
} bench_churn;

bench_churn bench_churn_of(const bench_plan *plan, uint32_t tick);

RP_END_DECLARATIONS

#endif

// The subsystem "physics_system", and the stages of its step. Its struct holds caches and scratch
// arrays alone: a step is a function of the world's state.
#ifndef REPRISE_PHYSICS_SYSTEM_H
#define REPRISE_PHYSICS_SYSTEM_H

#include <reprise/service.h>

#include "physics/list.h"
#include "physics/shapes.h"

enum { RP_INDEX_BITS = 20, RP_MOST_BODIES = 1 << RP_INDEX_BITS, RP_MOST_TOUCHES = 1 << 17 };

// A touch lasts until the gap is this wide, so that a body at rest reports nothing.
#define RP_TOUCH_MARGIN 0.01

// Two bodies that are near each other, or that touched in the last step.
typedef struct rp_pair {
    uint32_t a, b; // Among the step's bodies. `a` is the lower.
    uint32_t row;  // Of their touch in the last step, or RP_NO_INDEX.
    uint32_t first_contact, contact_count;
    bool trigger;
    bool near;   // They may touch, and their bounds meet.
    bool tested; // If they never are, both are still and their touch stands.
    bool touches;
} rp_pair;

typedef struct rp_span {
    float low[3], high[3]; // Along the axis of the sweep first.
    uint32_t body;
} rp_span;

// What both actors of a pair will be told. `collision` is the first one's view.
typedef struct rp_news {
    rp_actor actor;
    rp_collision collision;
} rp_news;

// Finds the touches of a body that leaves. It is made only once several have left, and holds for as
// long as rows are only blanked.
typedef struct rp_touch_index {
    rp_keys keys; // A slot and then a row, in order.
    uint64_t revision;
    uint32_t scans; // Of all rows, at that revision.
    bool made;
} rp_touch_index;

typedef struct rp_solver_body {
    dBodyID id;
    double mass;
    vector inertia;
} rp_solver_body;

typedef struct rp_physics_system {
    rp_geoms geoms;
    struct rp_built_mesh *meshes;
    dWorldID solver;
    dJointGroupID joints;
    RP_LIST_OF(rp_solver_body) solver_bodies; // In the order that they were made.
    rp_touch_index touch_index;

    // The rest means nothing between steps.
    rp_world *world;
    const rp_allocator *allocator;
    rp_physics_settings settings;
    double dt;
    uint64_t step_number;
    RP_LIST_OF(rp_body) bodies; // By slot.
    RP_LIST_OF(rp_bounds) bounds;
    RP_LIST_OF(rp_span) spans;
    rp_keys keys;
    rp_keys old_touches;       // A pair's key and then its row, in order.
    rp_keys stale_rows;        // Touches of bodies that are gone.
    RP_LIST_OF(rp_pair) pairs; // By `a` and then `b`.
    RP_LIST_OF(rp_contact) contacts;
    RP_LIST_OF(rp_news) news;
} rp_physics_system;

extern const rp_component rp_physics_system_type, rp_physics_touch_type;

static inline uint64_t rp_pair_key(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << RP_INDEX_BITS | b : (uint64_t)b << RP_INDEX_BITS | a;
}

// The two indices in a key, or the last one in any number.
static inline uint32_t rp_key_first(uint64_t key) {
    return (uint32_t)(key >> RP_INDEX_BITS);
}

static inline uint32_t rp_key_last(uint64_t key) {
    return (uint32_t)key & (RP_MOST_BODIES - 1);
}

static inline vector rp_velocity_at(const rp_body *body, vector point) {
    return plus(body->velocity, cross(body->spin, minus(point, body->shape.position)));
}

// step.c
void rp_physics_step(void *self, rp_world *world, const rp_tick *tick);

// The stages, in order. Those that return a bool give false if memory ran out.

// motion.c. A refusal is in the world's error, and has changed nothing.
rp_status rp_bodies_gather(rp_physics_system *system);
// touches.c
bool rp_touches_recall(rp_physics_system *system);
// pairs.c
bool rp_pairs_find(rp_physics_system *system);
bool rp_pairs_test(rp_physics_system *system);
// touches.c
rp_status rp_touches_update(rp_physics_system *system);
// solver.c
bool rp_solver_run(rp_physics_system *system);
// islands.c
void rp_islands_rest(rp_physics_system *system);
// motion.c
bool rp_bodies_move(rp_physics_system *system);
// touches.c
bool rp_touches_count(rp_physics_system *system);
void rp_touches_report(rp_physics_system *system);

// islands.c. Joins the dynamic bodies that touch, and wakes all of an island if any part of it is
// awake or is touched by something active. Returns whether a body woke.
bool rp_islands_wake(rp_physics_system *system);

// touches.c. Ends the actor's touches at once, since its body is leaving the simulation.
void rp_touches_end(rp_world *world, rp_actor actor);

// solver.c
void rp_solver_create(rp_physics_system *system);
void rp_solver_destroy(rp_physics_system *system);

static inline void rp_physics_wake(rp_physics *physics) {
    physics->state.asleep = false;
    physics->state.rest_seconds = 0;
}

#endif

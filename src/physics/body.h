// A body as a step or a query sees it: checked, and in the world's frame. ODE aborts on bad
// numbers, so nothing reaches it but through here.
#ifndef REPRISE_PHYSICS_BODY_H
#define REPRISE_PHYSICS_BODY_H

#include <reprise/physics.h>
#include <reprise/transform.h>

#include "physics/vector.h"

// Within these limits no sum in a collider or in the solver overflows or vanishes.
#define RP_LEAST_SIZE 1e-3
#define RP_MOST_SIZE 1e6
#define RP_MOST_DISTANCE 1e9
#define RP_MOST_SPEED 1e6
#define RP_MOST_FORCE 1e15
#define RP_LEAST_MASS 1e-4
#define RP_MOST_MASS 1e9
#define RP_MOST_FRICTION 10
#define RP_MOST_DAMPING 1e3
#define RP_MOST_GRAVITY_SCALE 1e3
#define RP_MOST_GRAVITY 1e6
#define RP_MOST_ITERATIONS 200
#define RP_MOST_SECONDS 1e6

struct rp_built_mesh;

typedef struct rp_shape {
    rp_collider kind;
    // Half of a box's sides, or a mesh's scale. A sphere and a capsule have the radius in `x`, and
    // a capsule has half the distance between the centres of its ends in `y`.
    vector extent;
    vector position;
    basis axes;
    struct rp_built_mesh *mesh;
} rp_shape;

typedef struct rp_bounds {
    vector low, high;
} rp_bounds;

typedef struct rp_body {
    rp_actor actor;
    const rp_physics *physics;
    rp_shape shape;   // In 2D, it lies at a Z of zero.
    rp_vec3 position; // The global pose.
    rp_quat rotation;
    uint32_t depth; // How many ancestors it has.

    // The rest is for a step.
    uint64_t layer_bit;
    uint64_t signature;
    vector velocity, spin;
    float rest_seconds;
    uint32_t touches;
    uint32_t island;      // A body that it sleeps and wakes with. The last in a chain names itself.
    uint32_t solver_slot; // Plus one, or zero if it has no contact.
    bool dynamic;
    bool active;    // It is awake, or has moved or changed, so its touches may have too.
    bool sleepless; // Something keeps it awake.
    bool falls_asleep;
} rp_body;

// Returns what is wrong, as the end of a sentence, or null.
const char *rp_physics_settings_flaw(const rp_physics_settings *settings);

// Fills in all but the mesh and a step's part. `local` is the actor's transform.
const char *rp_body_describe(rp_world *world, rp_actor actor, const rp_physics *physics,
                             const rp_transform *local, bool planar, rp_body *body);

// Sets the world's error, which names the actor, and returns RP_INVALID_ARGUMENT.
rp_status rp_body_refuse(rp_world *world, rp_actor actor, const char *flaw);

// Puts the body's shape at a global pose.
void rp_body_place(rp_body *body, rp_vec3 position, rp_quat rotation, bool planar);

// Gives a box so much depth that no overlap in 2D is resolved along Z.
void rp_shape_deepen(rp_shape *shape);

// The moments of inertia of a dynamic body about its own axes.
vector rp_body_inertia(const rp_body *body, bool planar);

// The change in angular velocity that an angular impulse makes.
vector rp_body_spin_from(const rp_body *body, vector angular_impulse, bool planar);

static inline bool rp_is_rotation(rp_quat q) {
    float square = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    return square >= 1e-12f && square <= 1e12f;
}

static inline bool rp_is_size(vector v) {
    const double least =
        RP_LEAST_SIZE * 0.999; // A float that is read as the limit may be below it.
    return v.x >= least && v.y >= least && v.z >= least && is_within(v, RP_MOST_SIZE);
}

#endif

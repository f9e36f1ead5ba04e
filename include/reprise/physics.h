// Rigid bodies. They move once in each fixed step, after the fixed systems, and `on_collision` then
// says which touches began and ended: see hooks.h. All that lasts between steps is the world's
// state, so physics rolls back exactly. Its results are equal on one platform, not across them.
// These need Reprise::physics.
#ifndef REPRISE_PHYSICS_H
#define REPRISE_PHYSICS_H

#include <reprise/detail/built_in.h>
#include <reprise/hooks.h>

RP_BEGIN_DECLARATIONS

/// What moves a body.
typedef enum rp_motion {
    RP_MOTION_DYNAMIC,  ///< Moved by gravity, forces and contacts.
    RP_MOTION_STATIC,   ///< Part of the scenery. It may be moved, but then carries nothing along.
    RP_MOTION_KINEMATIC ///< Moved by its velocity or its transform. It pushes, and is never pushed.
} rp_motion;

/// A shape is centred on its actor, and scaled by the actor's global scale.
typedef enum rp_collider {
    RP_COLLIDER_BOX,     ///< Of `size`.
    RP_COLLIDER_SPHERE,  ///< Of `radius`.
    RP_COLLIDER_CAPSULE, ///< Of `radius` and `height`, along Y.
    RP_COLLIDER_PLANE,   ///< All that is below the actor's X and Z axes. Not for a dynamic body.
    RP_COLLIDER_MESH     ///< The triangles of `mesh`. Not for a dynamic body.
} rp_collider;

/// The `state` of an rp_physics, for reading only.
typedef struct rp_physics_state {
    bool asleep;
    uint32_t touches;   ///< How many bodies it touches, triggers included.
    float rest_seconds; ///< For how long it has stayed near this pose.
    rp_vec3 rest_position;
    rp_quat rest_rotation;
    rp_vec3 force, torque; ///< What the next step will apply.
    rp_vec3 position;      ///< The global pose in which the last step left it.
    rp_quat rotation;
    uint64_t signature; ///< Of all else that would wake it if it changed. Zero before any step.
} rp_physics_state;

/// The component "physics". A bad value fails its `awake`, or else is a fault in the next step.
typedef struct rp_physics {
    rp_motion motion;
    rp_collider shape;
    rp_vec3 size; ///< From side to side.
    float radius;
    float height; ///< From tip to tip.
    rp_asset mesh;
    float mass;
    float friction;          ///< A pair has the geometric mean of its two.
    float bounce;            ///< The share of speed that a hit gives back. A pair has the greater.
    float damping;           ///< Each step divides the velocity by `1 + damping * dt`.
    float angular_damping;   ///< The same for the angular velocity.
    float gravity_scale;     ///< A factor for the settings' `gravity`.
    uint64_t ignored_layers; ///< Bit `n` lets it pass through the actors of layer `n`.
    bool trigger;            ///< It reports touches, and stops nothing.
    bool fixed_rotation;     ///< No contact or torque turns it.
    bool can_sleep;
    rp_vec3 velocity;         ///< In the world's frame.
    rp_vec3 angular_velocity; ///< In the world's frame, in radians a second.
    rp_physics_state state;
} rp_physics;

/// The resource "physics_settings".
typedef struct rp_physics_settings {
    rp_vec3 gravity;
    bool planar;         ///< 2D: bodies move along X and Y and turn about Z. Their Z is ignored.
    uint32_t iterations; ///< Of the solver. More make tall stacks stiffer.
    float sleep_speed;   ///< Bodies that touch fall asleep together, once all have on average been
    float sleep_seconds; ///< slower than that for this long.
    float bounce_speed;  ///< A slower hit does not bounce.
    float max_speed;     ///< No body goes faster.
    /// A kinematic body whose transform moves further between two steps has jumped, not travelled.
    float jump_distance;
} rp_physics_settings;

RP__BUILT_IN(rp_physics, ATTACHABLE);
RP__BUILT_IN(rp_physics_settings, RESOURCE);

// These four are for a dynamic body, and wake it. Vectors and points are in the world's frame.

/// Each adds to what the next step applies, and that step alone.
RP_API rp_status rp_physics_apply_force(rp_world *world, rp_actor actor, rp_vec3 force);
RP_API rp_status rp_physics_apply_torque(rp_world *world, rp_actor actor, rp_vec3 torque);

/// Each changes the velocities at once. The first acts on the centre.
RP_API rp_status rp_physics_apply_impulse(rp_world *world, rp_actor actor, rp_vec3 impulse);
RP_API rp_status rp_physics_apply_impulse_at(rp_world *world, rp_actor actor, rp_vec3 impulse,
                                             rp_vec3 point);

/// What a query may find. All-zero, or a null pointer in its place, means all but triggers.
typedef struct rp_physics_filter {
    uint64_t layers; ///< Bit `n` admits layer `n`. Zero admits all.
    rp_actor ignore; ///< Not this actor.
    bool triggers;   ///< Triggers too.
} rp_physics_filter;

/// A body that rp_physics_raycast found.
typedef struct rp_ray_hit {
    rp_actor actor;
    rp_vec3 point;
    rp_vec3 normal; ///< Of the surface, facing the ray's start.
    float distance; ///< From the ray's start.
} rp_ray_hit;

// A query sees the active bodies as they are now, and changes no state. It writes at most
// `capacity` results, the first in its order, and returns how many it wrote. One with a number that
// is not finite, or a size that no body could have, finds nothing.

/// Where a segment enters each body, nearest first, and among equals by slot. It does not hit a
/// body that it starts inside.
RP_API size_t rp_physics_raycast(rp_world *world, rp_vec3 from, rp_vec3 to,
                                 const rp_physics_filter *filter, rp_ray_hit *hits,
                                 size_t capacity);

/// The bodies that overlap a shape, by slot.
RP_API size_t rp_physics_overlap_sphere(rp_world *world, rp_vec3 center, float radius,
                                        const rp_physics_filter *filter, rp_actor *actors,
                                        size_t capacity);
RP_API size_t rp_physics_overlap_box(rp_world *world, rp_vec3 center, rp_vec3 size,
                                     rp_quat rotation, const rp_physics_filter *filter,
                                     rp_actor *actors, size_t capacity);

RP_END_DECLARATIONS

#endif

// The transform that every actor has. It takes no memory or time until something writes it.
// Setters take effect at once; for a queued spawn, the value is in place before its first hook.
// Readers give the identity for an actor that is not in the world.
#ifndef REPRISE_TRANSFORM_H
#define REPRISE_TRANSFORM_H

#include <reprise/detail/access.h>
#include <reprise/game.h>
#include <reprise/math.h>

RP_BEGIN_DECLARATIONS

/// A pose relative to the parent. It is a component called "transform": systems can read and write
/// it, and rp_read, rp_put and the field calls work on it.
struct rp_transform {
    rp_vec3 position;
    rp_quat rotation;
    rp_vec3 scale;
};

RP_API extern const rp_type rp__type_rp_transform;
RP_API extern rp_component rp__declared_rp_transform;
RP__DECLARE_TRAITS(rp_transform, RP_STORAGE_MANDATORY, sizeof(rp_transform));

/// These get and set the parts of the actor's pose relative to its parent.
RP_API rp_vec3 rp_position(const rp_world *world, rp_actor actor);
RP_API rp_quat rp_rotation(const rp_world *world, rp_actor actor);
RP_API rp_vec3 rp_scale(const rp_world *world, rp_actor actor);
RP_API rp_status rp_set_position(rp_world *world, rp_actor actor, rp_vec3 position);
RP_API rp_status rp_set_rotation(rp_world *world, rp_actor actor, rp_quat rotation);
RP_API rp_status rp_set_scale(rp_world *world, rp_actor actor, rp_vec3 scale);

/// Sets the position, and tells a pacer to draw the actor and its descendants where they are, and
/// not on their way there. To the simulation it is rp_set_position.
RP_API rp_status rp_teleport(rp_world *world, rp_actor actor, rp_vec3 position);

/// The rotation in degrees: pitch about X, yaw about Y and roll about Z, with yaw outermost.
RP_API rp_vec3 rp_rotation_euler(const rp_world *world, rp_actor actor);
RP_API rp_status rp_set_rotation_euler(rp_world *world, rp_actor actor, rp_vec3 degrees);

/// The pose in the world's frame, through all ancestors. It is always current.
RP_API rp_affine rp_global_matrix(rp_world *world, rp_actor actor);
RP_API rp_vec3 rp_global_position(rp_world *world, rp_actor actor);
RP_API rp_quat rp_global_rotation(const rp_world *world, rp_actor actor);

RP_END_DECLARATIONS

#endif

// Forces and impulses. A call is refused unless it leaves a body that the next step will accept.
#include <reprise/component.h>

#include "engine/verbs.h"
#include "physics/system.h"

typedef struct push {
    const char *what;
    rp_vec3 force, torque, impulse;
    const rp_vec3 *point; // Of the impulse. Null means the centre.
} push;

static rp_status refuse(rp_world *world, rp_actor actor, const push *given, const char *reason) {
    return rp_world_fail(world, RP_INVALID_ARGUMENT, "actor \"%s\" cannot %s: %s",
                         rp_id(world, actor), given->what, reason);
}

static rp_status apply(rp_world *world, rp_actor actor, push given) {
    const rp_physics *before = rp_read(world, actor, rp_physics);
    if (!before)
        return rp_refuse_absence(world, actor, RP_COMPONENT_OF(rp_physics), given.what);
    if (before->motion != RP_MOTION_DYNAMIC)
        return refuse(world, actor, &given, "its body is not dynamic");
    bool planar = rp_read_resource(world, rp_physics_settings)->planar;
    rp_body body;
    const char *flaw =
        rp_body_describe(world, actor, before, rp_read(world, actor, rp_transform), planar, &body);
    if (flaw)
        return rp_body_refuse(world, actor, flaw);

    vector impulse = widen(given.impulse);
    vector arm = given.point ? minus(widen(*given.point), widen(body.position)) : (vector){0};
    vector force = plus(widen(before->state.force), widen(given.force));
    vector torque = plus(widen(before->state.torque), widen(given.torque));
    vector velocity = plus(widen(before->velocity), times(impulse, 1.0 / before->mass));
    vector spin = plus(widen(before->angular_velocity),
                       rp_body_spin_from(&body, cross(arm, impulse), planar));
    if (!is_within(force, RP_MOST_FORCE / 2) || !is_within(torque, RP_MOST_FORCE / 2) ||
        !is_within(velocity, RP_MOST_SPEED) || !is_within(spin, RP_MOST_SPEED) ||
        !is_within(arm, RP_MOST_DISTANCE))
        return refuse(world, actor, &given, "it is not finite, or is too great for this body");

    rp_physics *physics = rp_get(world, actor, rp_physics);
    if (!physics)
        return RP_NOT_ALLOWED;
    physics->state.force = narrow(force);
    physics->state.torque = narrow(torque);
    physics->velocity = narrow(velocity);
    physics->angular_velocity = narrow(spin);
    rp_physics_wake(physics);
    return RP_OK;
}

rp_status rp_physics_apply_force(rp_world *world, rp_actor actor, rp_vec3 force) {
    return apply(world, actor, (push){"take this force", .force = force});
}

rp_status rp_physics_apply_torque(rp_world *world, rp_actor actor, rp_vec3 torque) {
    return apply(world, actor, (push){"take this torque", .torque = torque});
}

rp_status rp_physics_apply_impulse(rp_world *world, rp_actor actor, rp_vec3 impulse) {
    return apply(world, actor, (push){"take this impulse", .impulse = impulse});
}

rp_status rp_physics_apply_impulse_at(rp_world *world, rp_actor actor, rp_vec3 impulse,
                                      rp_vec3 point) {
    return apply(world, actor, (push){"take this impulse", .impulse = impulse, .point = &point});
}

// From a component and a transform to a body, or to the reason why they make none.
#include "physics/body.h"

#include <reprise/actor.h>
#include <reprise/world.h>

#define TEXT(limit) #limit
#define RANGE(least, most) "from " TEXT(least) " to " TEXT(most)
#define UP_TO(most) "finite, and within " TEXT(most) " of zero"

// The limits are compared as floats, since that is how they arrive from a file.
static bool is_between(float value, double least, double most) {
    return value >= (float)least && value <= (float)most;
}

const char *rp_physics_settings_flaw(const rp_physics_settings *settings) {
    if (!is_within(widen(settings->gravity), RP_MOST_GRAVITY))
        return "gravity must be " UP_TO(RP_MOST_GRAVITY);
    if (settings->iterations < 1 || settings->iterations > RP_MOST_ITERATIONS)
        return "iterations must be " RANGE(1, RP_MOST_ITERATIONS);
    if (!is_between(settings->sleep_speed, 0, RP_MOST_SPEED) ||
        !is_between(settings->bounce_speed, 0, RP_MOST_SPEED) ||
        !is_between(settings->max_speed, 0, RP_MOST_SPEED))
        return "sleep_speed, bounce_speed and max_speed must be " RANGE(0, RP_MOST_SPEED);
    if (!is_between(settings->sleep_seconds, 0, RP_MOST_SECONDS))
        return "sleep_seconds must be " RANGE(0, RP_MOST_SECONDS);
    if (!is_between(settings->jump_distance, 0, RP_MOST_SIZE))
        return "jump_distance must be " RANGE(0, RP_MOST_SIZE);
    return NULL;
}

static const char *shape_flaw(const rp_physics *physics) {
    if ((uint32_t)physics->motion > RP_MOTION_KINEMATIC)
        return "its motion is not dynamic, static or kinematic";
    if ((uint32_t)physics->shape > RP_COLLIDER_MESH)
        return "its shape is not box, sphere, capsule, plane or mesh";
    if (physics->motion == RP_MOTION_DYNAMIC && physics->shape >= RP_COLLIDER_PLANE)
        return "a plane or a mesh cannot be dynamic; set its motion to static or kinematic";
    if (!rp_is_size(widen(physics->size)))
        return "its size must be " RANGE(RP_LEAST_SIZE, RP_MOST_SIZE) " on each axis";
    if (!is_between(physics->radius, RP_LEAST_SIZE, RP_MOST_SIZE))
        return "its radius must be " RANGE(RP_LEAST_SIZE, RP_MOST_SIZE);
    if (!is_between(physics->height, RP_LEAST_SIZE, RP_MOST_SIZE))
        return "its height must be " RANGE(RP_LEAST_SIZE, RP_MOST_SIZE);
    return NULL;
}

static const char *state_flaw(const rp_physics_state *state) {
    bool sound = is_within(widen(state->force), RP_MOST_FORCE) &&
                 is_within(widen(state->torque), RP_MOST_FORCE) &&
                 is_between(state->rest_seconds, 0, RP_MOST_SECONDS) &&
                 is_within(widen(state->position), RP_MOST_DISTANCE) &&
                 (!state->signature || rp_is_rotation(state->rotation));
    return sound ? NULL : "its state holds a force, a time or a pose that no step could have left";
}

static const char *flaw_of(const rp_physics *physics) {
    if (!is_between(physics->mass, RP_LEAST_MASS, RP_MOST_MASS))
        return "its mass must be " RANGE(RP_LEAST_MASS, RP_MOST_MASS);
    if (!is_between(physics->friction, 0, RP_MOST_FRICTION))
        return "its friction must be " RANGE(0, RP_MOST_FRICTION);
    if (!is_between(physics->bounce, 0, 1))
        return "its bounce must be " RANGE(0, 1);
    if (!is_between(physics->damping, 0, RP_MOST_DAMPING) ||
        !is_between(physics->angular_damping, 0, RP_MOST_DAMPING))
        return "its damping and angular_damping must be " RANGE(0, RP_MOST_DAMPING);
    if (!is_between(physics->gravity_scale, -RP_MOST_GRAVITY_SCALE, RP_MOST_GRAVITY_SCALE))
        return "its gravity_scale must be " UP_TO(RP_MOST_GRAVITY_SCALE);
    if (!is_within(widen(physics->velocity), RP_MOST_SPEED))
        return "its velocity must be " UP_TO(RP_MOST_SPEED);
    if (!is_within(widen(physics->angular_velocity), RP_MOST_SPEED))
        return "its angular_velocity must be " UP_TO(RP_MOST_SPEED);
    const char *flaw = shape_flaw(physics);
    return flaw ? flaw : state_flaw(&physics->state);
}

static bool is_scale(rp_vec3 scale) {
    return is_between(scale.x, 1e-6, 1e6) && is_between(scale.y, 1e-6, 1e6) &&
           is_between(scale.z, 1e-6, 1e6);
}

static const char *find_pose(rp_world *world, const rp_transform *local, rp_body *body,
                             vector *scale) {
    if (!rp_is_rotation(local->rotation))
        return "its rotation must be a finite quaternion that is not zero";
    if (!is_scale(local->scale))
        return "its scale must be " RANGE(1e-6, 1e6) " on each axis";
    body->position = local->position;
    body->rotation = local->rotation;
    *scale = widen(local->scale);
    for (rp_actor above = body->actor; !rp_actor_is_null(above = rp_parent(world, above));) {
        if (!rp_is_rotation(rp_rotation(world, above)))
            return "the rotation of each ancestor must be a finite quaternion that is not zero";
        if (!is_scale(rp_scale(world, above)))
            return "the scale of each ancestor must be " RANGE(1e-6, 1e6) " on each axis";
        body->depth++;
    }
    if (body->depth) {
        rp_affine pose = rp_global_matrix(world, body->actor);
        body->position = pose.origin;
        body->rotation = rp_global_rotation(world, body->actor);
        *scale = (vector){length(widen(pose.x)), length(widen(pose.y)), length(widen(pose.z))};
        if (!rp_is_rotation(body->rotation) || !is_scale(narrow(*scale)))
            return "its global scale must be " RANGE(1e-6, 1e6) ", and its global rotation finite";
    }
    if (!is_within(widen(body->position), RP_MOST_DISTANCE))
        return "its global position must be " UP_TO(RP_MOST_DISTANCE);
    return NULL;
}

void rp_shape_deepen(rp_shape *shape) {
    if (shape->kind == RP_COLLIDER_BOX)
        shape->extent.z = 2 * (shape->extent.x + shape->extent.y);
}

// The length of a matrix's axis wavers as it turns, which must not count as a new shape.
static double steady(double scale) {
    int exponent;
    double fraction = frexp(scale, &exponent);
    return ldexp(rint(fraction * 65536) / 65536, exponent);
}

static bool find_extent(const rp_physics *physics, vector scale, bool planar, vector *extent) {
    double across = planar ? scale.x : greater(scale.x, scale.z), radius;
    switch (physics->shape) {
    case RP_COLLIDER_BOX:
        *extent = (vector){physics->size.x * scale.x / 2, physics->size.y * scale.y / 2,
                           physics->size.z * scale.z / 2};
        return rp_is_size(times(*extent, 2));
    case RP_COLLIDER_SPHERE:
        radius = physics->radius * greater(across, scale.y);
        *extent = (vector){radius, 0, 0};
        return rp_is_size((vector){radius, radius, radius});
    case RP_COLLIDER_CAPSULE:
        radius = physics->radius * across;
        *extent = (vector){radius, greater(physics->height * scale.y / 2 - radius, 0), 0};
        return rp_is_size((vector){radius, physics->height * scale.y, radius});
    default:
        *extent = scale;
        return true;
    }
}

// The part of a rotation that is about Z.
static rp_quat twist_of(rp_quat q) {
    rp_quat twist = {0, 0, q.z, q.w};
    return rp_is_rotation(twist) ? twist : (rp_quat){0, 0, 0, 1};
}

void rp_body_place(rp_body *body, rp_vec3 position, rp_quat rotation, bool planar) {
    bool flat = planar && body->shape.kind != RP_COLLIDER_MESH;
    body->shape.position = (vector){position.x, position.y, planar ? 0 : position.z};
    body->shape.axes = basis_of(flat ? twist_of(rotation) : rotation);
}

const char *rp_body_describe(rp_world *world, rp_actor actor, const rp_physics *physics,
                             const rp_transform *local, bool planar, rp_body *body) {
    vector scale;
    body->actor = actor;
    body->physics = physics;
    body->depth = 0;
    const char *flaw = flaw_of(physics);
    if (flaw || (flaw = find_pose(world, local, body, &scale)))
        return flaw;
    if (body->depth)
        scale = (vector){steady(scale.x), steady(scale.y), steady(scale.z)};
    if (!find_extent(physics, scale, planar, &body->shape.extent))
        return "once scaled, its shape must measure " RANGE(RP_LEAST_SIZE, RP_MOST_SIZE);
    body->shape.kind = physics->shape;
    body->shape.mesh = NULL;
    if (planar)
        rp_shape_deepen(&body->shape);
    rp_body_place(body, body->position, body->rotation, planar);
    return NULL;
}

rp_status rp_body_refuse(rp_world *world, rp_actor actor, const char *flaw) {
    return rp_world_fail(world, RP_INVALID_ARGUMENT, "the body of actor \"%s\" is refused: %s",
                         rp_id(world, actor), flaw);
}

// A cylinder and two half spheres, which share the mass by volume.
static vector capsule_inertia(double radius, double half) {
    double ends = 2 * radius / (3 * half + 2 * radius), middle = 1 - ends, square = radius * radius;
    double across = middle * (square / 4 + half * half / 3) +
                    ends * (0.4 * square + half * half + 0.75 * half * radius);
    return (vector){across, (middle / 2 + ends * 0.4) * square, across};
}

vector rp_body_inertia(const rp_body *body, bool planar) {
    vector e = body->shape.extent, unit;
    if (body->shape.kind == RP_COLLIDER_BOX)
        unit = times((vector){e.y * e.y + e.z * e.z, e.x * e.x + e.z * e.z, e.x * e.x + e.y * e.y},
                     1.0 / 3);
    else
        unit = capsule_inertia(e.x, e.y);
    if (planar)
        unit.x = unit.y = unit.z;
    // Rounding would lose the lesser moments of a needle when the solver turns them.
    double least = greater(unit.x, greater(unit.y, unit.z)) * 1e-6;
    unit = (vector){greater(unit.x, least), greater(unit.y, least), greater(unit.z, least)};
    return times(unit, body->physics->mass);
}

vector rp_body_spin_from(const rp_body *body, vector angular_impulse, bool planar) {
    if (body->physics->fixed_rotation || is_zero(angular_impulse))
        return (vector){0};
    vector inertia = rp_body_inertia(body, planar);
    if (planar)
        return (vector){0, 0, angular_impulse.z / inertia.z};
    vector local = to_local(&body->shape.axes, angular_impulse);
    return from_local(&body->shape.axes,
                      (vector){local.x / inertia.x, local.y / inertia.y, local.z / inertia.z});
}

// The two ends of a step: bodies are read from the world, and their motion is written back.
// A body that is still is only read, so it costs a snapshot nothing.
#include <reprise/component.h>
#include <reprise/query.h>

#include "physics/meshes.h"
#include "physics/system.h"

#include <string.h>

// Radians a second.
#define MOST_SPIN 1e3

static uint64_t mix(uint64_t sum, uint64_t value) {
    sum = (sum ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return sum ^ sum >> 29;
}

static uint64_t mix_vector(uint64_t sum, vector v) {
    const double parts[3] = {v.x + 0.0, v.y + 0.0, v.z + 0.0}; // This makes one zero of the two.
    uint64_t bits[3];
    memcpy(bits, parts, sizeof bits);
    return mix(mix(mix(sum, bits[0]), bits[1]), bits[2]);
}

// A plain assignment calls no hook, so this is how a step learns that a still body has changed.
static uint64_t signature_of(const rp_body *body, const rp_physics_settings *settings) {
    const rp_physics *physics = body->physics;
    uint64_t sum = (uint64_t)physics->motion << 8 | (uint64_t)physics->shape << 4 |
                   (uint64_t)physics->trigger << 3 | (uint64_t)physics->fixed_rotation << 2 |
                   (uint64_t)physics->can_sleep << 1 | settings->planar;
    sum = mix(mix(mix(1, sum), physics->ignored_layers), body->layer_bit);
    // A body that arrives in a saved part has a new handle, and its parent decides what it touches.
    sum = mix(mix(sum, rp_actor_key(body->actor)), body->depth);
    sum = mix_vector(sum, body->shape.extent);
    sum = mix_vector(sum, (vector){physics->mass, physics->friction, physics->gravity_scale});
    sum = mix_vector(sum, widen(settings->gravity));
    return mix(sum, body->shape.mesh ? body->shape.mesh->hash : 0) | 1;
}

static bool same_position(rp_vec3 a, rp_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool same_rotation(rp_quat a, rp_quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static void constrain(rp_body *body, const rp_physics_settings *settings) {
    if (settings->planar)
        body->velocity.z = body->spin.x = body->spin.y = 0;
    if (body->dynamic && body->physics->fixed_rotation)
        body->spin = (vector){0};
    body->velocity = no_longer_than(body->velocity, settings->max_speed);
    body->spin = no_longer_than(body->spin, MOST_SPIN);
}

static float within_bounds(double coordinate) {
    return (float)greater(-RP_MOST_DISTANCE, lesser(coordinate, RP_MOST_DISTANCE));
}

static void advance(rp_body *body, double dt) {
    vector to = plus(widen(body->position), times(body->velocity, dt));
    body->position = (rp_vec3){within_bounds(to.x), within_bounds(to.y), within_bounds(to.z)};
    double rate = length(body->spin);
    if (rate > 0) {
        rp_quat turn =
            rp_quat_from_axis_angle(narrow(times(body->spin, 1 / rate)), (float)(rate * dt));
        body->rotation = rp_quat_normalize(rp_quat_mul(turn, body->rotation));
    }
}

// The axis of the shortest turn from one rotation to another, times its angle.
static vector turn_between(rp_quat from, rp_quat to) {
    if (same_rotation(from, to))
        return (vector){0};
    rp_quat turn = rp_quat_mul(rp_quat_normalize(to), rp_quat_inverse(rp_quat_normalize(from)));
    vector axis = times((vector){turn.x, turn.y, turn.z}, turn.w < 0 ? -1 : 1);
    double sine = length(axis);
    return sine > 0 ? times(axis, 2 * rp_atan2((float)sine, fabsf(turn.w)) / sine) : axis;
}

// A kinematic body meets the others where the last step left it, with the velocity that takes it
// to where it will be. That is why what stands on it goes along.
static void plan_travel(const rp_physics_system *system, rp_body *body) {
    const rp_physics_state *last = &body->physics->state;
    vector moved = minus(widen(body->position), widen(last->position));
    if (!last->signature || length(moved) > system->settings.jump_distance)
        return;
    body->velocity = plus(body->velocity, times(moved, 1 / system->dt));
    body->spin =
        plus(body->spin, times(turn_between(last->rotation, body->rotation), 1 / system->dt));
    constrain(body, &system->settings);
    rp_body_place(body, last->position, last->rotation, system->settings.planar);
}

static void take_own_velocity(rp_body *body, const rp_physics_settings *settings) {
    bool moves = body->physics->motion != RP_MOTION_STATIC;
    body->velocity = moves ? widen(body->physics->velocity) : (vector){0};
    body->spin = moves ? widen(body->physics->angular_velocity) : (vector){0};
    constrain(body, settings);
}

static void prepare(rp_physics_system *system, rp_body *body) {
    const rp_physics *physics = body->physics;
    const rp_physics_state *last = &physics->state;
    body->layer_bit = UINT64_C(1) << rp_layer(system->world, body->actor);
    body->signature = signature_of(body, &system->settings);
    body->dynamic = physics->motion == RP_MOTION_DYNAMIC;
    body->solver_slot = body->touches = 0;
    body->falls_asleep = false;
    take_own_velocity(body, &system->settings);
    bool moving = !is_zero(body->velocity) || !is_zero(body->spin);
    bool changed = body->signature != last->signature ||
                   !same_position(body->position, last->position) ||
                   !same_rotation(body->rotation, last->rotation);
    bool pushed = !is_zero(widen(last->force)) || !is_zero(widen(last->torque));
    body->sleepless = changed || pushed || !physics->can_sleep;
    body->rest_seconds = last->asleep ? 0 : last->rest_seconds;
    body->active = changed || moving || pushed || !last->asleep;
    if (physics->motion == RP_MOTION_KINEMATIC && changed)
        plan_travel(system, body);
}

rp_status rp_bodies_gather(rp_physics_system *system) {
    rp_world *world = system->world;
    system->bodies.count = 0;
    RP_FOR_EACH (world, actor, RP_READ(rp_physics, physics), RP_READ(rp_transform, local)) {
        uint32_t index = system->bodies.count;
        if (index == RP_MOST_BODIES)
            return rp_body_refuse(world, actor, "a world can have 1,048,576 active bodies");
        if (!rp_list_reserve(system->allocator, system->bodies, (size_t)index + 1))
            return rp_world_fail(world, RP_OUT_OF_MEMORY, "out of memory");
        rp_body *body = &system->bodies.items[system->bodies.count++];
        const char *flaw =
            rp_body_describe(world, actor, physics, local, system->settings.planar, body);
        if (flaw || (flaw = rp_meshes_attach(&system->meshes, world, body)))
            return rp_body_refuse(world, actor, flaw);
        body->island = index;
        prepare(system, body);
    }
    return RP_OK;
}

// Sets the transform that gives the body's global pose, and then takes the pose that this really
// gives, so that the next step does not see rounding as a move.
static bool write_pose(rp_world *world, rp_body *body, bool moved, bool turned) {
    rp_vec3 position = body->position;
    rp_quat rotation = body->rotation;
    if (body->depth) {
        rp_actor parent = rp_parent(world, body->actor);
        rp_affine inverse;
        moved = moved && rp_affine_inverse(rp_global_matrix(world, parent), &inverse);
        if (moved)
            position = rp_affine_point(inverse, position);
        rotation = rp_quat_mul(rp_quat_inverse(rp_global_rotation(world, parent)), rotation);
    }
    if ((moved && rp_set_position(world, body->actor, position)) ||
        (turned && rp_set_rotation(world, body->actor, rotation)))
        return false;
    if (body->depth) {
        rp_vec3 at = rp_global_position(world, body->actor);
        body->position = (rp_vec3){within_bounds(at.x), within_bounds(at.y), within_bounds(at.z)};
        body->rotation = rp_global_rotation(world, body->actor);
    } else {
        body->rotation = rp_rotation(world, body->actor);
    }
    return true;
}

static bool move_dynamic(rp_physics_system *system, rp_body *body, rp_physics *physics) {
    body->velocity = times(body->velocity, 1 / (1 + physics->damping * system->dt));
    body->spin = times(body->spin, 1 / (1 + physics->angular_damping * system->dt));
    if (body->falls_asleep)
        body->velocity = body->spin = (vector){0};
    constrain(body, &system->settings);
    physics->velocity = narrow(body->velocity);
    physics->angular_velocity = narrow(body->spin);
    if (body->rest_seconds > 0 && (physics->state.rest_seconds == 0 || physics->state.asleep)) {
        physics->state.rest_position = body->position;
        physics->state.rest_rotation = body->rotation;
    }
    physics->state.asleep = body->falls_asleep;
    physics->state.rest_seconds = body->rest_seconds;
    advance(body, system->dt);
    return write_pose(system->world, body, true, body->depth || !is_zero(body->spin));
}

// Its ancestors may have moved in this step too. It goes along with them, but the state keeps the
// pose without that, so the next step sees the move.
static bool move_kinematic(rp_physics_system *system, rp_body *body) {
    take_own_velocity(body, &system->settings);
    bool moves = !is_zero(body->velocity), turns = !is_zero(body->spin);
    if (!moves && !turns)
        return true;
    rp_body carried = *body;
    if (body->depth) {
        carried.position = rp_global_position(system->world, body->actor);
        carried.rotation = rp_global_rotation(system->world, body->actor);
    }
    advance(&carried, system->dt);
    bool written = write_pose(system->world, &carried, moves, turns);
    if (body->depth)
        advance(body, system->dt);
    else
        *body = carried;
    return written;
}

static bool move(rp_physics_system *system, rp_body *body) {
    rp_physics *physics = rp_get(system->world, body->actor, rp_physics);
    if (!physics)
        return false;
    rp_physics_state *state = &physics->state;
    if (body->dynamic) {
        if (!move_dynamic(system, body, physics))
            return false;
    } else {
        // One that has travelled needs another step, in which it is tested where it has arrived.
        state->asleep = is_zero(body->velocity) && is_zero(body->spin);
        if (physics->motion == RP_MOTION_KINEMATIC && !move_kinematic(system, body))
            return false;
    }
    state->force = state->torque = (rp_vec3){0};
    state->position = body->position;
    state->rotation = body->rotation;
    state->signature = body->signature;
    return true;
}

// A sleeping body stays where it is, and asleep, when the step moves an ancestor.
static bool move_child(rp_physics_system *system, rp_body *body) {
    if (body->active)
        return move(system, body);
    body->falls_asleep = true;
    return (same_position(body->position, rp_global_position(system->world, body->actor)) &&
            same_rotation(body->rotation, rp_global_rotation(system->world, body->actor))) ||
           move(system, body);
}

// Parents go first, so that a child is put in place under the pose that its parent ends with.
bool rp_bodies_move(rp_physics_system *system) {
    system->keys.count = 0;
    for (uint32_t i = 0; i < system->bodies.count; i++) {
        rp_body *body = &system->bodies.items[i];
        uint64_t key = (uint64_t)body->depth << RP_INDEX_BITS | i;
        if (!body->depth && body->active && !move(system, body))
            return false;
        if (body->depth && (body->active || body->dynamic) &&
            !rp_list_append(system->allocator, system->keys, key))
            return false;
    }
    if (!rp_keys_sort(system->allocator, &system->keys))
        return false;
    for (uint32_t i = 0; i < system->keys.count; i++)
        if (!move_child(system, &system->bodies.items[rp_key_last(system->keys.items[i])]))
            return false;
    return true;
}

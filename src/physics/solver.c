// From forces and contacts to new velocities. ODE gets only the dynamic bodies that have a contact.
// It keeps exactly that many, in the order of their making, and all of their state is written in
// each step, so it solves as if they were new. To ODE, any other body is a moving surface.
#include "physics/system.h"

// Bodies may overlap by this much, which keeps a resting contact from coming and going.
#define SLACK 0.002
// The share of the rest that one step undoes.
#define CORRECTION 0.2
#define MOST_PUSH_OUT_SPEED 2.0

void rp_solver_create(rp_physics_system *system) {
    rp_ode_lock();
    system->solver = rp_ode.dWorldCreate();
    system->joints = rp_ode.dJointGroupCreate(0);
    rp_ode.dWorldSetERP(system->solver, CORRECTION);
    rp_ode.dWorldSetCFM(system->solver, 1e-10);
    rp_ode.dWorldSetContactSurfaceLayer(system->solver, SLACK);
    rp_ode_unlock();
}

void rp_solver_destroy(rp_physics_system *system) {
    rp_ode_lock();
    rp_ode.dJointGroupDestroy(system->joints);
    rp_ode.dWorldDestroy(system->solver);
    rp_ode_unlock();
}

static vector force_on(const rp_physics_system *system, const rp_body *body) {
    const rp_physics *physics = body->physics;
    double weight = (double)physics->mass * physics->gravity_scale;
    vector force =
        plus(widen(physics->state.force), times(widen(system->settings.gravity), weight));
    if (system->settings.planar)
        force.z = 0;
    return force;
}

static bool is_solid(const rp_pair *pair) {
    return pair->contact_count && !pair->trigger;
}

static uint32_t assign_slots(rp_physics_system *system) {
    rp_body *bodies = system->bodies.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < system->pairs.count; i++) {
        const rp_pair *pair = &system->pairs.items[i];
        if (is_solid(pair))
            bodies[pair->a].solver_slot = bodies[pair->b].solver_slot = 1;
    }
    for (uint32_t i = 0; i < system->bodies.count; i++)
        bodies[i].solver_slot = bodies[i].solver_slot && bodies[i].dynamic ? ++count : 0;
    return count;
}

static void keep_bodies(rp_physics_system *system, uint32_t count) {
    while (system->solver_bodies.count > count)
        rp_ode.dBodyDestroy(system->solver_bodies.items[--system->solver_bodies.count].id);
    while (system->solver_bodies.count < count) {
        dBodyID id = rp_ode.dBodyCreate(system->solver);
        rp_ode.dBodySetGyroscopicMode(id, 0);
        system->solver_bodies.items[system->solver_bodies.count++] = (rp_solver_body){.id = id};
    }
}

static dBodyID id_of(const rp_physics_system *system, const rp_body *body) {
    return body->solver_slot ? system->solver_bodies.items[body->solver_slot - 1].id : NULL;
}

static void load_mass(rp_solver_body *held, const rp_body *body, bool planar) {
    double mass = body->physics->mass, immovable = mass * 1e24;
    vector inertia = body->physics->fixed_rotation ? (vector){immovable, immovable, immovable}
                                                   : rp_body_inertia(body, planar);
    if (held->mass == mass && is_zero(minus(held->inertia, inertia)))
        return;
    dMass given;
    rp_ode.dMassSetParameters(&given, mass, 0, 0, 0, inertia.x, inertia.y, inertia.z, 0, 0, 0);
    rp_ode.dBodySetMass(held->id, &given);
    held->mass = mass;
    held->inertia = inertia;
}

static void load_body(rp_physics_system *system, const rp_body *body) {
    rp_solver_body *held = &system->solver_bodies.items[body->solver_slot - 1];
    vector at = body->shape.position, force = force_on(system, body);
    rp_quat q = body->rotation;
    load_mass(held, body, system->settings.planar);
    rp_ode.dBodySetPosition(held->id, at.x, at.y, at.z);
    rp_ode.dBodySetQuaternion(held->id, (dQuaternion){q.w, q.x, q.y, q.z});
    rp_ode.dBodySetLinearVel(held->id, body->velocity.x, body->velocity.y, body->velocity.z);
    rp_ode.dBodySetAngularVel(held->id, body->spin.x, body->spin.y, body->spin.z);
    rp_ode.dBodySetForce(held->id, force.x, force.y, force.z);
}

// Friction is limited along two axes. If the first follows the sliding that there would be without
// it, the limit is the same in every direction.
static vector friction_axis(vector normal, vector sliding, bool planar) {
    if (planar)
        return (vector){normal.y, -normal.x, 0};
    vector axis = minus(sliding, times(normal, dot(sliding, normal)));
    if (dot(axis, axis) < 1e-6 + 1e-12 * dot(sliding, sliding))
        axis = cross(normal, fabs(normal.x) < 0.7 ? (vector){1, 0, 0} : (vector){0, 0, 1});
    return times(axis, 1 / length(axis));
}

// `a` is dynamic, and `normal` points toward it.
static void load_contact(rp_physics_system *system, const rp_body *a, const rp_body *b,
                         const rp_contact *contact, vector normal, dContact *joint) {
    vector carried = rp_velocity_at(b, contact->point);
    vector unhindered = plus(rp_velocity_at(a, contact->point),
                             times(force_on(system, a), system->dt / a->physics->mass));
    vector first = friction_axis(normal, minus(unhindered, carried), system->settings.planar);
    put_vector(joint->geom.pos, contact->point);
    put_vector(joint->geom.normal, normal);
    put_vector(joint->fdir1, first);
    // ODE's own limit on the push would count the speed of a moving surface too.
    joint->geom.depth =
        lesser(contact->depth, SLACK + MOST_PUSH_OUT_SPEED * system->dt / CORRECTION);
    if (!b->dynamic) {
        joint->surface.motionN = dot(carried, normal);
        joint->surface.motion1 = dot(carried, first);
        joint->surface.motion2 = dot(carried, cross(normal, first));
    }
    rp_ode.dJointAttach(rp_ode.dJointCreateContact(system->solver, system->joints, joint),
                        id_of(system, a), id_of(system, b));
}

static void load_pair(rp_physics_system *system, const rp_pair *pair) {
    const rp_body *a = &system->bodies.items[pair->a], *b = &system->bodies.items[pair->b];
    double friction = sqrt((double)a->physics->friction * b->physics->friction);
    double bounce = greater(a->physics->bounce, b->physics->bounce);
    dContact joint = {.surface = {.mode = dContactApprox1 | dContactFDir1 | dContactMu2 |
                                          dContactMotionN | dContactMotion1 | dContactMotion2 |
                                          (bounce > 0 ? dContactBounce : 0),
                                  .mu = friction,
                                  .mu2 = system->settings.planar ? 0 : friction,
                                  .bounce = bounce,
                                  .bounce_vel = system->settings.bounce_speed}};
    for (uint32_t i = 0; i < pair->contact_count; i++) {
        const rp_contact *contact = &system->contacts.items[pair->first_contact + i];
        if (a->dynamic)
            load_contact(system, a, b, contact, contact->normal, &joint);
        else
            load_contact(system, b, a, contact, times(contact->normal, -1), &joint);
    }
}

static bool solve(rp_physics_system *system, uint32_t count) {
    rp_ode_lock();
    keep_bodies(system, count);
    for (uint32_t i = 0; i < system->bodies.count; i++)
        if (system->bodies.items[i].solver_slot)
            load_body(system, &system->bodies.items[i]);
    for (uint32_t i = 0; i < system->pairs.count; i++)
        if (is_solid(&system->pairs.items[i]))
            load_pair(system, &system->pairs.items[i]);
    rp_ode.dWorldSetQuickStepNumIterations(system->solver, (int)system->settings.iterations);
    rp_ode.dRandSetSeed((uint32_t)system->step_number);
    bool solved = rp_ode.dWorldQuickStep(system->solver, system->dt);
    rp_ode.dJointGroupEmpty(system->joints);
    rp_ode_unlock();
    return solved;
}

bool rp_solver_run(rp_physics_system *system) {
    rp_body *bodies = system->bodies.items;
    uint32_t count = assign_slots(system);
    for (uint32_t i = 0; i < system->bodies.count; i++) {
        rp_body *body = &bodies[i];
        if (!body->dynamic || !body->active)
            continue;
        vector twist = times(widen(body->physics->state.torque), system->dt);
        body->spin = plus(body->spin, rp_body_spin_from(body, twist, system->settings.planar));
        if (!body->solver_slot)
            body->velocity = plus(body->velocity,
                                  times(force_on(system, body), system->dt / body->physics->mass));
    }
    if (!count)
        return true;
    if (!rp_list_reserve(system->allocator, system->solver_bodies, count) || !solve(system, count))
        return false;
    for (uint32_t i = 0; i < system->bodies.count; i++) {
        if (!bodies[i].solver_slot)
            continue;
        bodies[i].velocity = vector_of(rp_ode.dBodyGetLinearVel(id_of(system, &bodies[i])));
        bodies[i].spin = vector_of(rp_ode.dBodyGetAngularVel(id_of(system, &bodies[i])));
    }
    return true;
}

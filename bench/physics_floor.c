// The same boxes in ODE alone, which keeps its bodies between steps, with the same solver settings.
#include "physics.h"

#include <ode/ode.h>
#include <stdlib.h>

enum { MOST_CONTACTS = 4 };

struct bench_state {
    const bench_plan *plan;
    dWorldID world;
    dSpaceID space;
    dJointGroupID joints;
    dBodyID *bodies;
};

static bench_state *create_in(const bench_plan *plan, dSpaceID space) {
    bench_state *state = bench_allocate(1, sizeof *state);
    *state = (bench_state){plan, dWorldCreate(), space, dJointGroupCreate(0), plan->handles};
    dWorldSetGravity(state->world, 0, -9.81, 0);
    dWorldSetERP(state->world, 0.2);
    dWorldSetCFM(state->world, 1e-10);
    dWorldSetContactSurfaceLayer(state->world, 0.002);
    dWorldSetQuickStepNumIterations(state->world, BENCH_SOLVER_ITERATIONS);
    dCreatePlane(space, 0, 1, 0, 0);
    dMass mass;
    dMassSetBoxTotal(&mass, 1, 1, 1, 1);
    for (uint32_t i = 0; i < plan->count; i++) {
        rp_vec3 position = bench_box_position(i);
        dBodyID body = state->bodies[i] = dBodyCreate(state->world);
        dBodySetMass(body, &mass);
        dBodySetGyroscopicMode(body, 0);
        dBodySetPosition(body, position.x, position.y, position.z);
        dGeomSetBody(dCreateBox(space, 1, 1, 1), body);
    }
    return state;
}

static bench_state *create_hashed(const bench_plan *plan) {
    dInitODE2(0);
    return create_in(plan, dHashSpaceCreate(NULL));
}

static bench_state *create_swept(const bench_plan *plan) {
    dInitODE2(0);
    return create_in(plan, dSweepAndPruneSpaceCreate(NULL, dSAP_AXES_XZY));
}

static void collide(void *context, dGeomID a, dGeomID b) {
    bench_state *state = context;
    dContactGeom found[MOST_CONTACTS];
    int count = dCollide(a, b, MOST_CONTACTS, found, sizeof *found);
    dContact contact = {.surface = {.mode = dContactApprox1, .mu = 0.5}};
    for (int i = 0; i < count; i++) {
        contact.geom = found[i];
        dJointAttach(dJointCreateContact(state->world, state->joints, &contact), dGeomGetBody(a),
                     dGeomGetBody(b));
    }
}

static void run(bench_state *state) {
    dSpaceCollide(state->space, state, collide);
    dWorldQuickStep(state->world, state->plan->dt);
    dJointGroupEmpty(state->joints);
}

static uint64_t checksum(bench_state *state) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < state->plan->count; i++) {
        const dReal *at = dBodyGetPosition(state->bodies[i]);
        sum = bench_fold_box(sum, i, (rp_vec3){(float)at[0], (float)at[1], (float)at[2]});
    }
    return sum;
}

static void destroy(bench_state *state) {
    dJointGroupDestroy(state->joints);
    dSpaceDestroy(state->space);
    dWorldDestroy(state->world);
    dCloseODE();
    free(state);
}

const bench_case bench_physics_floor[] = {
    {"physics", "hash space", create_hashed, .run = run, .checksum = checksum, .destroy = destroy},
    {"physics", "sweep and prune", create_swept, .run = run, .checksum = checksum,
     .destroy = destroy},
    {0}};

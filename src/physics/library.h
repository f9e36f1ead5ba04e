// ODE itself. Its random seed, its threading object and the scratch space of its mesh colliders
// belong to the process, so whatever makes, destroys, solves or meets a mesh holds one lock.
// Other shapes meet without it. ODE does not promise that, but their colliders use only the stack.
#ifndef REPRISE_PHYSICS_LIBRARY_H
#define REPRISE_PHYSICS_LIBRARY_H

#include <reprise/world.h>

#include <ode/ode.h>

#include "base/shared_library.h"
#include "physics/vector.h"

_Static_assert(sizeof(dReal) == sizeof(double), "Reprise needs ODE built with double precision");
_Static_assert(sizeof(dTriIndex) == sizeof(uint32_t), "Reprise needs ODE with 32-bit indices");

// clang-format off
#define RP_ODE_FUNCTIONS(X)                                                                        \
    X(dAllocateODEDataForThread) X(dBodyCreate) X(dBodyDestroy) X(dBodyGetAngularVel)              \
    X(dBodyGetLinearVel) X(dBodySetAngularVel) X(dBodySetForce) X(dBodySetGyroscopicMode)          \
    X(dBodySetLinearVel) X(dBodySetMass) X(dBodySetPosition) X(dBodySetQuaternion)                 \
    X(dCheckConfiguration) X(dCollide) X(dCreateBox) X(dCreateCapsule) X(dCreatePlane)             \
    X(dCreateRay) X(dCreateSphere) X(dCreateTriMesh) X(dGeomBoxSetLengths)                         \
    X(dGeomCapsuleSetParams) X(dGeomDestroy) X(dGeomLowLevelControl) X(dGeomPlaneSetParams)        \
    X(dGeomRaySet) X(dGeomRaySetClosestHit) X(dGeomRaySetLength) X(dGeomSetPosition)               \
    X(dGeomSetRotation) X(dGeomSphereSetRadius) X(dGeomTriMeshDataBuildSingle)                     \
    X(dGeomTriMeshDataCreate) X(dGeomTriMeshDataDestroy) X(dInitODE2) X(dJointAttach)              \
    X(dJointCreateContact) X(dJointGroupCreate) X(dJointGroupDestroy) X(dJointGroupEmpty)          \
    X(dMassSetParameters) X(dRandSetSeed) X(dWorldCreate) X(dWorldDestroy) X(dWorldQuickStep)      \
    X(dWorldSetCFM) X(dWorldSetContactSurfaceLayer) X(dWorldSetERP)                                \
    X(dWorldSetQuickStepNumIterations)
// clang-format on

typedef struct rp_ode_functions {
    RP_ODE_FUNCTIONS(RP_FUNCTION_POINTER)
} rp_ode_functions;

// Filled in by rp_ode_load, and constant after that.
extern rp_ode_functions rp_ode;

// Opens and starts ODE if that has not been done. Nothing stops it, since a host may use it too.
rp_status rp_ode_load(rp_world *world);

void rp_ode_lock(void);
void rp_ode_unlock(void);

static inline vector vector_of(const dReal *v) {
    return (vector){v[0], v[1], v[2]};
}

static inline void put_vector(dReal *to, vector v) {
    to[0] = v.x;
    to[1] = v.y;
    to[2] = v.z;
}

#endif

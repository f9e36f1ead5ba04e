// ODE itself. Its random seed, its threading object and the scratch space of its mesh colliders
// belong to the process, so whatever makes, destroys, solves or meets a mesh holds one lock.
#ifndef REPRISE_PHYSICS_LIBRARY_H
#define REPRISE_PHYSICS_LIBRARY_H

#include <ode/ode.h>

#include "physics/vector.h"

_Static_assert(sizeof(dReal) == sizeof(double), "Reprise needs ODE built with double precision");

// The first call starts ODE, and nothing stops it, since a host may use it too.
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

// Where two shapes meet. ODE's geoms are scratch values here, which each test sets afresh, so a
// result depends on the two shapes alone.
#ifndef REPRISE_PHYSICS_SHAPES_H
#define REPRISE_PHYSICS_SHAPES_H

#include "physics/body.h"
#include "physics/library.h"

enum { RP_MOST_CONTACTS = 8 };

typedef struct rp_geoms {
    dGeomID boxes[2], spheres[2], capsules[2], plane, ray;
} rp_geoms;

typedef struct rp_contact {
    vector point;
    vector normal; // From the second shape toward the first.
    double depth;
} rp_contact;

void rp_geoms_create(rp_geoms *geoms);
void rp_geoms_destroy(rp_geoms *geoms);

// Those of a plane are infinite.
rp_bounds rp_shape_bounds(const rp_shape *shape);

// Writes at most RP_MOST_CONTACTS, the deepest first, and returns how many. Planes and meshes do
// not meet each other.
uint32_t rp_shapes_collide(rp_geoms *geoms, const rp_shape *a, const rp_shape *b, bool planar,
                           rp_contact *contacts);

// Whether they would meet if one were larger by `margin`.
bool rp_shapes_are_near(rp_geoms *geoms, const rp_shape *a, const rp_shape *b, bool planar,
                        double margin);

// The first triangle of a mesh along a unit direction. `depth` is the distance to it.
bool rp_mesh_cast(rp_geoms *geoms, const rp_shape *mesh, vector from, vector direction,
                  double reach, rp_contact *hit);

#endif

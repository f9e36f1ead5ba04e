// Meshes in the form that ODE collides with. One is built for each content and scale, and is kept
// until a step has no use for it.
#ifndef REPRISE_PHYSICS_MESHES_H
#define REPRISE_PHYSICS_MESHES_H

#include "physics/body.h"
#include "physics/library.h"

typedef struct rp_built_mesh {
    struct rp_built_mesh *next;
    uint64_t hash;
    vector scale;
    rp_bounds bounds; // In its own frame.
    bool used;
    dTriMeshDataID data;
    dGeomID geom;
    size_t size_bytes;
    rp_vec3 vertices[]; // The indices follow them.
} rp_built_mesh;

// Gives the body its mesh if its shape is one. Returns what is wrong, or null.
const char *rp_meshes_attach(rp_built_mesh **meshes, rp_world *world, rp_body *body);

// Destroys those that have not been attached since the last call. Two calls destroy all.
void rp_meshes_sweep(rp_built_mesh **meshes, const rp_allocator *allocator);

#endif

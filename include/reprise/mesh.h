// Triangle meshes that the simulation can use, as for collision. Each is a data asset, so saves and
// replays carry it. These need Reprise::engine.
#ifndef REPRISE_MESH_H
#define REPRISE_MESH_H

#include <reprise/math.h>
#include <reprise/world.h>

RP_BEGIN_DECLARATIONS

/// Vertices, and the triangles between them.
typedef struct rp_mesh {
    const rp_vec3 *vertices;
    const uint32_t *indices; ///< Three for each triangle, anticlockwise as seen from outside.
    uint32_t vertex_count, triangle_count;
    uint64_t hash; ///< Of the content. rp_mesh_store ignores it.
} rp_mesh;

/// Reads the .gltf, .glb or .obj file at `path` through assimp, and stores all its triangles, as
/// its nodes place them, as rp_mesh_store does. It can be the `load` of an asset field.
RP_API rp_status rp_mesh_load(rp_world *world, const char *path);

/// Makes a copy of `mesh` the data of `path`, without the triangles that have no area. Returns
/// RP_BAD_INPUT if none is left, an index is too high, or a coordinate is not within a billion of
/// zero. Allowed where rp_data_load is.
RP_API rp_status rp_mesh_store(rp_world *world, const char *path, const rp_mesh *mesh);

/// The mesh, which lasts as other data does. All zero unless the data of `path` is one that
/// rp_mesh_store could have made. Only a world's first call for a mesh reads through it.
RP_API rp_mesh rp_mesh_find(rp_world *world, const char *path);

RP_END_DECLARATIONS

#endif

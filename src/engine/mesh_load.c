// Gathering the triangles of a model file into one mesh.
#include <reprise/mesh.h>

#include "engine/model.h"
#include "engine/stored.h"

enum { MOST = 1 << 24 }; // Of vertices, and of triangles.

typedef struct gatherer {
    const struct aiScene *scene;
    rp_vec3 *vertices; // Null while they are only counted.
    uint32_t *indices;
    uint64_t vertex_count, triangle_count;
} gatherer;

static void add_mesh(gatherer *self, const struct aiMesh *mesh, rp_affine place) {
    rp_vec3 x = rp_affine_vector(place, (rp_vec3){1, 0, 0});
    rp_vec3 y = rp_affine_vector(place, (rp_vec3){0, 1, 0});
    bool mirrored =
        rp_vec3_dot(rp_vec3_cross(x, y), rp_affine_vector(place, (rp_vec3){0, 0, 1})) < 0;
    uint32_t base = (uint32_t)self->vertex_count;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D vertex = mesh->mVertices[i];
        self->vertices[self->vertex_count++] =
            rp_affine_point(place, (rp_vec3){vertex.x, vertex.y, vertex.z});
    }
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices != 3)
            continue;
        uint32_t *corners = &self->indices[self->triangle_count++ * 3];
        corners[0] = base + face->mIndices[0];
        corners[1] = base + face->mIndices[mirrored ? 2 : 1];
        corners[2] = base + face->mIndices[mirrored ? 1 : 2];
    }
}

static void add_node(gatherer *self, const struct aiNode *node, rp_affine place) {
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = self->scene->mMeshes[node->mMeshes[i]];
        if (self->vertices) {
            add_mesh(self, mesh, place);
        } else {
            self->vertex_count += mesh->mNumVertices;
            self->triangle_count += mesh->mNumFaces;
        }
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        const struct aiNode *child = node->mChildren[i];
        add_node(self, child, rp_affine_mul(place, rp_model_affine(&child->mTransformation)));
    }
}

static rp_status store_scene(rp_world *world, const char *path, const struct aiScene *scene) {
    rp_affine root = rp_model_affine(&scene->mRootNode->mTransformation);
    gatherer counted = {.scene = scene};
    add_node(&counted, scene->mRootNode, root);
    if (!counted.triangle_count)
        return rp_mesh_store(world, path, &(rp_mesh){0});
    if (counted.vertex_count > MOST || counted.triangle_count > MOST)
        return rp_world_fail(world, RP_OVER_LIMIT,
                             "%s: the mesh has more than %d vertices or triangles", path, MOST);
    size_t size_bytes =
        counted.vertex_count * sizeof(rp_vec3) + counted.triangle_count * 3 * sizeof(uint32_t);
    gatherer all = {.scene = scene, .vertices = rp_allocate(rp_world_allocator(world), size_bytes)};
    if (!all.vertices)
        return rp_engine_out_of_memory(world);
    all.indices = (void *)(all.vertices + counted.vertex_count);
    add_node(&all, scene->mRootNode, root);
    rp_mesh mesh = {all.vertices, all.indices, (uint32_t)all.vertex_count,
                    (uint32_t)all.triangle_count, 0};
    rp_status status = rp_mesh_store(world, path, &mesh);
    rp_release(rp_world_allocator(world), all.vertices, size_bytes);
    return status;
}

rp_status rp_mesh_load(rp_world *world, const char *path) {
    const struct aiScene *scene;
    rp_status status = rp_model_open(world, path, &scene);
    if (status)
        return status;
    status = store_scene(world, path, scene);
    rp_model_close(scene);
    return status;
}

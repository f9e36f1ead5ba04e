// Checking, scaling and building collision meshes. ODE sees no triangle without an area.
#include "physics/meshes.h"

#include <reprise/mesh.h>
#include <reprise/world.h>

#include <string.h>

enum { MOST_TRIANGLES = 1 << 24 };

static bool scale_vertices(const rp_mesh *source, rp_built_mesh *mesh) {
    vector low = {INFINITY, INFINITY, INFINITY}, high = times(low, -1), scale = mesh->scale;
    for (uint32_t i = 0; i < source->vertex_count; i++) {
        vector v = widen(source->vertices[i]);
        v = (vector){v.x * scale.x, v.y * scale.y, v.z * scale.z};
        if (!is_within(v, RP_MOST_SIZE))
            return false;
        v = widen(mesh->vertices[i] = narrow(v));
        low = (vector){lesser(low.x, v.x), lesser(low.y, v.y), lesser(low.z, v.z)};
        high = (vector){greater(high.x, v.x), greater(high.y, v.y), greater(high.z, v.z)};
    }
    mesh->bounds = (rp_bounds){low, high};
    return true;
}

// Whether the triangle is more than a micrometre across in every direction.
static bool has_area(const rp_vec3 *vertices, const uint32_t *corners) {
    vector first = widen(vertices[corners[0]]);
    vector a = minus(widen(vertices[corners[1]]), first);
    vector b = minus(widen(vertices[corners[2]]), first);
    return length(cross(a, b)) > 1e-6 * (length(a) + length(b));
}

static const char *fill(const rp_mesh *source, rp_built_mesh *mesh) {
    uint32_t *indices = (uint32_t *)(void *)(mesh->vertices + source->vertex_count);
    size_t count = 0;
    if (!scale_vertices(source, mesh))
        return "once scaled, each vertex of its mesh must be finite, and within 1e6 of zero";
    for (size_t i = 0; i < source->triangle_count; i++) {
        const uint32_t *corners = source->indices + 3 * i;
        if (corners[0] >= source->vertex_count || corners[1] >= source->vertex_count ||
            corners[2] >= source->vertex_count)
            return "a triangle of its mesh names a vertex that is not there";
        if (has_area(mesh->vertices, corners)) {
            memcpy(indices + count, corners, 3 * sizeof *corners);
            count += 3;
        }
    }
    if (!count)
        return "its mesh is degenerate: once scaled, no triangle has an area";
    // Merging the contacts of a sphere aborts if their normals cancel.
    int merging = dGeomColliderMergeContactsValue_None, size = sizeof merging;
    rp_ode_lock();
    mesh->data = rp_ode.dGeomTriMeshDataCreate();
    rp_ode.dGeomTriMeshDataBuildSingle(mesh->data, mesh->vertices, sizeof(rp_vec3),
                                       (int)source->vertex_count, indices, (int)count,
                                       3 * sizeof *indices);
    mesh->geom = rp_ode.dCreateTriMesh(NULL, mesh->data, NULL, NULL, NULL);
    rp_ode.dGeomLowLevelControl(mesh->geom, dGeomColliderControlClass,
                                dGeomColliderSetMergeSphereContactsControlCode, &merging, &size);
    rp_ode_unlock();
    return NULL;
}

static const char *build(rp_built_mesh **meshes, const rp_allocator *allocator,
                         const rp_mesh *source, vector scale) {
    if (source->triangle_count > MOST_TRIANGLES || source->vertex_count > 3 * MOST_TRIANGLES)
        return "its mesh has more than 16,777,216 triangles";
    size_t size_bytes = sizeof(rp_built_mesh) + source->vertex_count * sizeof(rp_vec3) +
                        source->triangle_count * sizeof(uint32_t[3]);
    rp_built_mesh *mesh = rp_allocate(allocator, size_bytes);
    if (!mesh)
        return "there is no memory for its mesh";
    mesh->next = *meshes;
    mesh->hash = source->hash;
    mesh->scale = scale;
    mesh->size_bytes = size_bytes;
    const char *flaw = fill(source, mesh);
    if (flaw)
        rp_release(allocator, mesh, size_bytes);
    else
        *meshes = mesh;
    return flaw;
}

const char *rp_meshes_attach(rp_built_mesh **meshes, rp_world *world, rp_body *body) {
    if (body->shape.kind != RP_COLLIDER_MESH)
        return NULL;
    rp_mesh source = rp_mesh_find(world, rp_string_text(world, body->physics->mesh.path));
    if (!source.triangle_count)
        return "the world has no such mesh; set its `mesh`, and load that with rp_mesh_load";
    rp_built_mesh *mesh = *meshes;
    while (mesh && (mesh->hash != source.hash || !is_zero(minus(mesh->scale, body->shape.extent))))
        mesh = mesh->next;
    if (!mesh) {
        const char *flaw = build(meshes, rp_world_allocator(world), &source, body->shape.extent);
        if (flaw)
            return flaw;
        mesh = *meshes;
    }
    mesh->used = true;
    body->shape.mesh = mesh;
    return NULL;
}

void rp_meshes_sweep(rp_built_mesh **meshes, const rp_allocator *allocator) {
    for (rp_built_mesh *mesh; (mesh = *meshes);) {
        if (mesh->used) {
            mesh->used = false;
            meshes = &mesh->next;
            continue;
        }
        *meshes = mesh->next;
        rp_ode_lock();
        rp_ode.dGeomDestroy(mesh->geom);
        rp_ode.dGeomTriMeshDataDestroy(mesh->data);
        rp_ode_unlock();
        rp_release(allocator, mesh, mesh->size_bytes);
    }
}

// Meshes as data assets: a head, the vertices, and then the indices.
#include <reprise/mesh.h>

#include "engine/stored.h"

#include <string.h>

#define FARTHEST 1e9f
#define TRIANGLE_BYTES (3 * sizeof(uint32_t))

typedef struct mesh_head {
    rp_stored_head stored;
    uint32_t vertex_count, triangle_count;
} mesh_head;

static uint64_t size_of(uint32_t vertex_count, uint32_t triangle_count) {
    return sizeof(mesh_head) + (uint64_t)vertex_count * sizeof(rp_vec3) +
           (uint64_t)triangle_count * TRIANGLE_BYTES;
}

static rp_mesh view(const mesh_head *head) {
    const rp_vec3 *vertices = (const void *)(head + 1);
    return (rp_mesh){vertices, (const void *)(vertices + head->vertex_count), head->vertex_count,
                     head->triangle_count, 0};
}

static bool is_near(float coordinate) {
    return coordinate >= -FARTHEST && coordinate <= FARTHEST;
}

// These two give the count if there is none.
static uint32_t first_bad_vertex(const rp_mesh *mesh) {
    uint32_t i = 0;
    while (i < mesh->vertex_count && is_near(mesh->vertices[i].x) && is_near(mesh->vertices[i].y) &&
           is_near(mesh->vertices[i].z))
        i++;
    return i;
}

static uint32_t first_bad_triangle(const rp_mesh *mesh) {
    size_t i = 0;
    while (i < (size_t)mesh->triangle_count * 3 && mesh->indices[i] < mesh->vertex_count)
        i++;
    return (uint32_t)(i / 3);
}

// Whether floats can give it a normal.
static bool has_area(const rp_mesh *mesh, size_t triangle) {
    const uint32_t *corners = &mesh->indices[triangle * 3];
    rp_vec3 first = mesh->vertices[corners[0]];
    rp_vec3 normal = rp_vec3_cross(rp_vec3_sub(mesh->vertices[corners[1]], first),
                                   rp_vec3_sub(mesh->vertices[corners[2]], first));
    return rp_vec3_dot(normal, normal) > 1e-30f;
}

static bool is_sound(const void *bytes, size_t size_bytes) {
    const mesh_head *head = bytes;
    if (!head->triangle_count || size_of(head->vertex_count, head->triangle_count) != size_bytes)
        return false;
    rp_mesh mesh = view(head);
    bool sound = first_bad_vertex(&mesh) == mesh.vertex_count &&
                 first_bad_triangle(&mesh) == mesh.triangle_count;
    for (size_t i = 0; sound && i < mesh.triangle_count; i++)
        sound = has_area(&mesh, i);
    return sound;
}

static const rp_stored_form form = {{{'R', 'P', 'M', 'S'}, 1}, sizeof(mesh_head), is_sound};

rp_mesh rp_mesh_find(rp_world *world, const char *path) {
    rp_data data = rp_stored_find(world, path, &form);
    rp_mesh mesh = data.bytes ? view(data.bytes) : (rp_mesh){0};
    mesh.hash = data.id;
    return mesh;
}

static rp_status check(rp_world *world, const char *path, const rp_mesh *mesh) {
    if (!mesh->triangle_count || !mesh->vertices || !mesh->indices)
        return rp_world_fail(world, RP_BAD_INPUT, "%s: the mesh has no triangles", path);
    uint32_t bad = first_bad_vertex(mesh);
    if (bad < mesh->vertex_count)
        return rp_world_fail(world, RP_BAD_INPUT,
                             "%s: vertex %u of the mesh is not finite, or is more than a billion "
                             "from zero",
                             path, bad);
    if ((bad = first_bad_triangle(mesh)) < mesh->triangle_count)
        return rp_world_fail(world, RP_BAD_INPUT,
                             "%s: triangle %u of the mesh has an index past its %u %s", path, bad,
                             mesh->vertex_count, mesh->vertex_count == 1 ? "vertex" : "vertices");
    return RP_OK;
}

rp_status rp_mesh_store(rp_world *world, const char *path, const rp_mesh *mesh) {
    if (!path || !mesh)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "storing a mesh needs a path and a mesh");
    rp_status status = check(world, path, mesh);
    if (status)
        return status;
    uint64_t room = size_of(mesh->vertex_count, mesh->triangle_count);
    mesh_head *head = room == (size_t)room ? rp_allocate(rp_world_allocator(world), room) : NULL;
    if (!head)
        return rp_engine_out_of_memory(world);
    *head = (mesh_head){form.head, mesh->vertex_count, 0};
    memcpy(head + 1, mesh->vertices, mesh->vertex_count * sizeof(rp_vec3));
    uint32_t *indices = (uint32_t *)view(head).indices;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        if (has_area(mesh, i))
            memcpy(&indices[(size_t)head->triangle_count++ * 3], &mesh->indices[i * 3],
                   TRIANGLE_BYTES);
    if (head->triangle_count)
        status =
            rp_data_store(world, path, head, size_of(head->vertex_count, head->triangle_count));
    else
        status =
            rp_world_fail(world, RP_BAD_INPUT,
                          "%s: the mesh is degenerate: none of its triangles has any area", path);
    rp_release(rp_world_allocator(world), head, room);
    return status;
}

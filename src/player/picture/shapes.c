// Geometries. Each primitive is built when it is first drawn.
#include "player/picture/shapes.h"

enum { SEGMENTS = 32, HALF_RINGS = 8, CAPSULES_PER_DOUBLING = 16 };

void rp_mesh_add_vertex(rp_composer *composer, rp_shape_mesh *mesh, rp_vertex vertex) {
    rp_vertex *added = RP_PUSH(composer, mesh->vertices, rp_vertex);
    if (added)
        *added = vertex;
}

void rp_mesh_add_triangle(rp_composer *composer, rp_shape_mesh *mesh, uint32_t a, uint32_t b,
                          uint32_t c) {
    uint32_t *added = rp_composer_push(composer, &mesh->indices, 3 * sizeof *added);
    if (added)
        added[0] = a, added[1] = b, added[2] = c;
}

static uint32_t vertex_count(const rp_shape_mesh *mesh) {
    return (uint32_t)RP_ITEM_COUNT(mesh->vertices, rp_vertex);
}

void rp_mesh_add_quad(rp_composer *composer, rp_shape_mesh *mesh, rp_quad quad) {
    uint32_t first = vertex_count(mesh);
    rp_vec3 normal = rp_vec3_normalize(rp_vec3_cross(quad.down, quad.right));
    for (int i = 0; i < 4; i++) {
        float u = (float)(i & 1), v = (float)(i >> 1);
        rp_vec3 step = rp_vec3_add(rp_vec3_scale(quad.right, u), rp_vec3_scale(quad.down, v));
        rp_mesh_add_vertex(composer, mesh,
                           (rp_vertex){rp_vec3_add(quad.corner, step),
                                       normal,
                                       {quad.uv.x + u * quad.uv.z, quad.uv.y + v * quad.uv.w},
                                       .color = {quad.shade, quad.shade, quad.shade, 255},
                                       .frame = quad.uv});
    }
    rp_mesh_add_triangle(composer, mesh, first, first + 2, first + 1);
    rp_mesh_add_triangle(composer, mesh, first + 1, first + 2, first + 3);
}

void rp_mesh_finish(rp_composer *composer, rp_shape_mesh *mesh) {
    if (composer->short_of_memory) {
        rp_mesh_release(mesh);
        return;
    }
    mesh->geometry = (rp_geometry){rp_new_content_number(), RP_ITEMS(mesh->vertices, rp_vertex),
                                   RP_ITEMS(mesh->indices, uint32_t), vertex_count(mesh),
                                   (uint32_t)RP_ITEM_COUNT(mesh->indices, uint32_t)};
    rp_bounds bounds = RP_NO_BOUNDS;
    for (uint32_t i = 0; i < mesh->geometry.vertex_count; i++)
        rp_bounds_add(&bounds, mesh->geometry.vertices[i].position);
    mesh->box = rp_box_of(bounds);
}

void rp_mesh_release(rp_shape_mesh *mesh) {
    rp_buffer_release(&rp_heap, &mesh->vertices);
    rp_buffer_release(&rp_heap, &mesh->indices);
    *mesh = (rp_shape_mesh){0};
}

static void add_face(rp_composer *composer, rp_shape_mesh *mesh, rp_vec3 right, rp_vec3 down,
                     float distance) {
    rp_vec3 middle = rp_vec3_scale(rp_vec3_cross(down, right), distance);
    rp_vec3 corner = rp_vec3_sub(middle, rp_vec3_scale(rp_vec3_add(right, down), 0.5f));
    rp_mesh_add_quad(composer, mesh, (rp_quad){corner, right, down, RP_WHOLE_IMAGE, 255});
}

static void build_box(rp_composer *composer, rp_shape_mesh *mesh) {
    static const rp_vec3 faces[6][2] = {{{1, 0, 0}, {0, -1, 0}}, {{-1, 0, 0}, {0, -1, 0}},
                                        {{0, 0, 1}, {0, -1, 0}}, {{0, 0, -1}, {0, -1, 0}},
                                        {{1, 0, 0}, {0, 0, 1}},  {{1, 0, 0}, {0, 0, -1}}};
    for (int i = 0; i < 6; i++)
        add_face(composer, mesh, faces[i][0], faces[i][1], 0.5f);
}

// A circle of a shape that is turned about Y. Its normal is outward and upward.
typedef struct ring {
    float radius, y;
    rp_vec2 normal;
    float v; // Of the image. If it is negative, the image is laid on from above.
} ring;

// The rings go from the top down.
static void turn(rp_composer *composer, rp_shape_mesh *mesh, const ring *rings, uint32_t count) {
    uint32_t first = vertex_count(mesh);
    for (const ring *each = rings; each < rings + count; each++) {
        for (int i = 0; i <= SEGMENTS; i++) {
            float angle = 2 * RP_PI * (float)(i % SEGMENTS) / SEGMENTS;
            float x = -rp_sin(angle), z = -rp_cos(angle);
            rp_vec3 position = {x * each->radius, each->y, z * each->radius};
            rp_vec3 normal = {x * each->normal.x, each->normal.y, z * each->normal.x};
            rp_vec2 uv = each->v < 0 ? (rp_vec2){position.x + 0.5f, position.z + 0.5f}
                                     : (rp_vec2){(float)i / SEGMENTS, each->v};
            rp_mesh_add_vertex(composer, mesh,
                               (rp_vertex){position, rp_vec3_normalize(normal), uv,
                                           .color = {255, 255, 255, 255}});
        }
    }
    for (uint32_t row = 0; row + 1 < count; row++) {
        for (uint32_t i = 0; i < SEGMENTS; i++) {
            uint32_t above = first + row * (SEGMENTS + 1) + i, below = above + SEGMENTS + 1;
            if (rings[row].radius > 0)
                rp_mesh_add_triangle(composer, mesh, above, below, above + 1);
            if (rings[row + 1].radius > 0)
                rp_mesh_add_triangle(composer, mesh, above + 1, below, below + 1);
        }
    }
}

static void build_cylinder(rp_composer *composer, rp_shape_mesh *mesh) {
    static const ring parts[3][2] = {{{0, 0.5f, {0, 1}, -1}, {0.5f, 0.5f, {0, 1}, -1}},
                                     {{0.5f, 0.5f, {1, 0}, 0}, {0.5f, -0.5f, {1, 0}, 1}},
                                     {{0.5f, -0.5f, {0, -1}, -1}, {0, -0.5f, {0, -1}, -1}}};
    for (int i = 0; i < 3; i++)
        turn(composer, mesh, parts[i], 2);
}

// Its ends are squashed, and its normals stretched, by as much as the instance will undo.
static void build_capsule(rp_composer *composer, rp_shape_mesh *mesh, float ratio) {
    ring rings[2 * HALF_RINGS + 2];
    uint32_t last = ratio > 1 ? 2 * HALF_RINGS + 1 : 2 * HALF_RINGS;
    for (uint32_t i = 0; i <= HALF_RINGS; i++) {
        float angle = RP_PI / 2 * (float)i / HALF_RINGS, out = rp_sin(angle), up = rp_cos(angle);
        float y = 0.5f - (1 - up) / 2 / ratio, v = (angle / 2) / (RP_PI / 2 + ratio - 1);
        rings[last - i] = (ring){out / 2, -y, {out, -up * ratio}, 1 - v};
        rings[i] = (ring){out / 2, y, {out, up * ratio}, v};
    }
    turn(composer, mesh, rings, last + 1);
}

const rp_shape_mesh *rp_build_primitive(rp_composer *composer, rp_render_shape shape) {
    rp_shape_mesh *mesh = &composer->primitives[shape];
    if (shape == RP_RENDER_BOX)
        build_box(composer, mesh);
    else if (shape == RP_RENDER_SPHERE)
        build_capsule(composer, mesh, 1);
    else if (shape == RP_RENDER_CYLINDER)
        build_cylinder(composer, mesh);
    else
        add_face(composer, mesh, (rp_vec3){1, 0, 0},
                 shape == RP_RENDER_PLANE ? (rp_vec3){0, 0, 1} : (rp_vec3){0, -1, 0}, 0);
    rp_mesh_finish(composer, mesh);
    return mesh;
}

const rp_shape_mesh *rp_capsule(rp_composer *composer, float ratio) {
    int step =
        (int)rp_within(log2f(ratio) * CAPSULES_PER_DOUBLING + 0.5f, 0, RP_CAPSULE_RATIOS - 1);
    rp_shape_mesh *mesh = &composer->capsules[step];
    if (!mesh->geometry.number) {
        build_capsule(composer, mesh, exp2f((float)step / CAPSULES_PER_DOUBLING));
        rp_mesh_finish(composer, mesh);
    }
    return mesh;
}

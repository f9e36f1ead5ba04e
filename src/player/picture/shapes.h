// Building geometries, and the primitives, which fill the cube from -0.5 to 0.5.
#ifndef REPRISE_PLAYER_SHAPES_H
#define REPRISE_PLAYER_SHAPES_H

#include "player/picture/state.h"

void rp_mesh_add_vertex(rp_composer *composer, rp_shape_mesh *mesh, rp_vertex vertex);
void rp_mesh_add_triangle(rp_composer *composer, rp_shape_mesh *mesh, uint32_t a, uint32_t b,
                          uint32_t c);

// A face whose image has its top left at `corner`, and is upright to one who faces its front.
typedef struct rp_quad {
    rp_vec3 corner, right, down;
    rp_vec4 uv;
    uint8_t shade;
} rp_quad;

void rp_mesh_add_quad(rp_composer *composer, rp_shape_mesh *mesh, rp_quad quad);

// Fills in the geometry and the box. If memory has run out, the mesh is left empty and unnumbered.
void rp_mesh_finish(rp_composer *composer, rp_shape_mesh *mesh);
void rp_mesh_release(rp_shape_mesh *mesh);

const rp_shape_mesh *rp_build_primitive(rp_composer *composer, rp_render_shape shape);

// A box, sphere, cylinder, plane or sprite.
static inline const rp_shape_mesh *rp_primitive(rp_composer *composer, rp_render_shape shape) {
    const rp_shape_mesh *mesh = &composer->primitives[shape];
    return mesh->geometry.number ? mesh : rp_build_primitive(composer, shape);
}

// One whose ends are round when it is drawn that many times as high as it is wide.
const rp_shape_mesh *rp_capsule(rp_composer *composer, float ratio);

#endif

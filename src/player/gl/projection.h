// Projections into OpenGL's clip space, from frames that look along their negative Z axis.
#ifndef REPRISE_PLAYER_PROJECTION_H
#define REPRISE_PLAYER_PROJECTION_H

#include "player/picture/picture.h"

typedef struct rp_matrix {
    float columns[4][4];
} rp_matrix;

// The volume that a camera or a light sees.
typedef struct rp_frustum {
    rp_affine frame; // With no scale.
    bool perspective;
    rp_vec2 half_size; // In perspective, at a depth of one.
    float near_plane, far_plane;
} rp_frustum;

rp_frustum rp_frustum_of_picture(const rp_picture *picture);
rp_matrix rp_frustum_matrix(const rp_frustum *frustum);

// In both of these, bits 0, 1 and 2 of a corner's index choose its side along X, Y and Z.
void rp_frustum_corners(const rp_frustum *frustum, rp_vec3 corners[8]);
void rp_box_corners(rp_affine box, rp_vec3 corners[8]);

rp_matrix rp_matrix_of_affine(rp_affine affine);
rp_matrix rp_matrix_multiply(const rp_matrix *after, const rp_matrix *before);
rp_vec4 rp_matrix_point(const rp_matrix *matrix, rp_vec3 point);

// The inverse of a frame with no scale.
rp_affine rp_frame_inverse(rp_affine frame);
rp_affine rp_frame_looking(rp_vec3 from, rp_vec3 direction);

// What takes the cube from -0.5 to 0.5 to a box along the world's axes.
static inline rp_affine rp_box_at(rp_vec3 centre, rp_vec3 size) {
    return (rp_affine){{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}, centre};
}

static inline rp_vec4 rp_vec3_with(rp_vec3 v, float w) {
    return (rp_vec4){v.x, v.y, v.z, w};
}

#endif

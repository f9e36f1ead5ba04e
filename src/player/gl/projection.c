// The arithmetic of cameras and of the views that lights cast shadows from.
#include "player/gl/projection.h"

#include <math.h>

rp_frustum rp_frustum_of_picture(const rp_picture *picture) {
    const rp_viewpoint *viewpoint = &picture->viewpoint;
    bool perspective = viewpoint->projection != RP_PROJECTION_ORTHOGRAPHIC;
    float half = perspective ? tanf(viewpoint->field_of_view * RP_PI / 360) : viewpoint->height / 2;
    return (rp_frustum){viewpoint->matrix,
                        perspective,
                        {half * (float)picture->width / (float)picture->height, half},
                        viewpoint->near_plane,
                        viewpoint->far_plane};
}

rp_matrix rp_frustum_matrix(const rp_frustum *frustum) {
    float nearest = frustum->near_plane, farthest = frustum->far_plane, depth = farthest - nearest;
    rp_matrix lens = {{{1 / frustum->half_size.x, 0, 0, 0}, {0, 1 / frustum->half_size.y, 0, 0}}};
    if (frustum->perspective) {
        lens.columns[2][2] = -(farthest + nearest) / depth;
        lens.columns[2][3] = -1;
        lens.columns[3][2] = -2 * farthest * nearest / depth;
    } else {
        lens.columns[2][2] = -2 / depth;
        lens.columns[3][2] = -(farthest + nearest) / depth;
        lens.columns[3][3] = 1;
    }
    rp_matrix view = rp_matrix_of_affine(rp_frame_inverse(frustum->frame));
    return rp_matrix_multiply(&lens, &view);
}

static rp_vec3 cube_corner(int index) {
    return (rp_vec3){index & 1 ? 0.5f : -0.5f, index & 2 ? 0.5f : -0.5f, index & 4 ? 0.5f : -0.5f};
}

void rp_frustum_corners(const rp_frustum *frustum, rp_vec3 corners[8]) {
    for (int i = 0; i < 8; i++) {
        float depth = i & 4 ? frustum->near_plane : frustum->far_plane;
        rp_vec3 side = rp_vec3_scale(cube_corner(i), frustum->perspective ? 2 * depth : 2);
        rp_vec3 local = {side.x * frustum->half_size.x, side.y * frustum->half_size.y, -depth};
        corners[i] = rp_affine_point(frustum->frame, local);
    }
}

void rp_box_corners(rp_affine box, rp_vec3 corners[8]) {
    for (int i = 0; i < 8; i++)
        corners[i] = rp_affine_point(box, cube_corner(i));
}

rp_matrix rp_matrix_of_affine(rp_affine affine) {
    return (rp_matrix){{{affine.x.x, affine.x.y, affine.x.z, 0},
                        {affine.y.x, affine.y.y, affine.y.z, 0},
                        {affine.z.x, affine.z.y, affine.z.z, 0},
                        {affine.origin.x, affine.origin.y, affine.origin.z, 1}}};
}

rp_matrix rp_matrix_multiply(const rp_matrix *after, const rp_matrix *before) {
    rp_matrix product = {0};
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            for (int i = 0; i < 4; i++)
                product.columns[column][row] += after->columns[i][row] * before->columns[column][i];
    return product;
}

rp_vec4 rp_matrix_point(const rp_matrix *matrix, rp_vec3 point) {
    float result[4];
    for (int row = 0; row < 4; row++)
        result[row] = matrix->columns[0][row] * point.x + matrix->columns[1][row] * point.y +
                      matrix->columns[2][row] * point.z + matrix->columns[3][row];
    return (rp_vec4){result[0], result[1], result[2], result[3]};
}

rp_affine rp_frame_inverse(rp_affine frame) {
    rp_affine inverse = {.x = {frame.x.x, frame.y.x, frame.z.x},
                         .y = {frame.x.y, frame.y.y, frame.z.y},
                         .z = {frame.x.z, frame.y.z, frame.z.z}};
    inverse.origin = rp_affine_vector(inverse, rp_vec3_scale(frame.origin, -1));
    return inverse;
}

rp_affine rp_frame_looking(rp_vec3 from, rp_vec3 direction) {
    rp_vec3 back = rp_vec3_normalize(rp_vec3_scale(direction, -1));
    rp_vec3 up = fabsf(back.y) < 0.999f ? (rp_vec3){0, 1, 0} : (rp_vec3){0, 0, -1};
    rp_vec3 right = rp_vec3_normalize(rp_vec3_cross(up, back));
    return (rp_affine){right, rp_vec3_cross(back, right), back, from};
}

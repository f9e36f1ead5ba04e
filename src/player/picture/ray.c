// The ray under a point of a picture.
#include "player/picture/composer.h"

rp_ray rp_viewpoint_ray(const rp_viewpoint *viewpoint, float aspect, rp_vec2 point) {
    rp_vec3 across = {(2 * point.x - 1) * aspect, 1 - 2 * point.y, 0}, ahead = {0, 0, -1};
    if (viewpoint->projection == RP_ORTHOGRAPHIC) {
        across = rp_vec3_scale(across, viewpoint->height / 2);
        return (rp_ray){rp_affine_point(viewpoint->matrix, across),
                        rp_affine_vector(viewpoint->matrix, ahead)};
    }
    across = rp_vec3_scale(across, rp_tan(viewpoint->field_of_view * RP_PI / 360));
    rp_vec3 direction = rp_affine_vector(viewpoint->matrix, rp_vec3_add(across, ahead));
    return (rp_ray){viewpoint->matrix.origin, rp_vec3_normalize(direction)};
}

// The geometry of the viewport: an eye that circles a target, and points under the pointer.
// A point of a picture runs from (0, 0) at its top left to (1, 1).
#ifndef REPRISE_CLI_VIEWPORT_ORBIT_H
#define REPRISE_CLI_VIEWPORT_ORBIT_H

#include "player/picture/composer.h"

typedef struct rp_orbit {
    rp_vec3 target;
    float yaw, pitch; // In degrees. Zero looks along negative Z, and a positive pitch from above.
    float distance;
    rp_projection projection;
    float field_of_view; // An orthographic view shows as much as this would at the target.
} rp_orbit;

// Brings its numbers into the ranges that can be drawn.
void rp_orbit_mend(rp_orbit *orbit);

rp_viewpoint rp_orbit_viewpoint(const rp_orbit *orbit);

// The orbit that looks as `viewpoint` does, around what it shows of `bounds`.
rp_orbit rp_orbit_from(const rp_viewpoint *viewpoint, rp_bounds bounds);

// Keeps the direction, and fills the picture with `bounds`.
void rp_orbit_frame(rp_orbit *orbit, rp_bounds bounds, float aspect);

// False if the position is behind the eye.
bool rp_viewpoint_project(const rp_viewpoint *viewpoint, float aspect, rp_vec3 position,
                          rp_vec2 *point);

// Where a drag from one ray to another takes `position`: along the ground, or across the picture if
// the ground is seen edge on, or else only up and down.
rp_vec3 rp_drag(const rp_viewpoint *viewpoint, rp_vec3 position, rp_ray from, rp_ray to,
                bool vertical);

#endif

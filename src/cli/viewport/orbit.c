// Whatever numbers come in, those that go out are finite.
#include "cli/viewport/orbit.h"

#include "player/picture/numbers.h"

#define USUAL_FIELD_OF_VIEW 40.0f
#define NEAREST 0.01f
#define FARTHEST 1e7f

// A plane that a ray meets at less than about this sine is too far away there to drag along.
#define GRAZING 0.03f

static float slope_of(float field_of_view) {
    return rp_tan(field_of_view * RP_PI / 360);
}

void rp_orbit_mend(rp_orbit *orbit) {
    orbit->target = rp_vec3_is_sane(orbit->target) ? orbit->target : (rp_vec3){0, 0, 0};
    orbit->pitch = rp_within(orbit->pitch, -90, 90);
    orbit->distance = rp_within(orbit->distance, NEAREST, FARTHEST);
    if (orbit->field_of_view == 0)
        orbit->field_of_view = USUAL_FIELD_OF_VIEW;
}

// An orthographic eye stands well back, so that coming closer cuts nothing off.
rp_viewpoint rp_orbit_viewpoint(const rp_orbit *orbit) {
    bool flat = orbit->projection == RP_PROJECTION_ORTHOGRAPHIC;
    float back = flat ? orbit->distance * 4 + 100 : orbit->distance;
    rp_affine matrix = rp_affine_from_trs(
        orbit->target, rp_quat_from_euler((rp_vec3){-orbit->pitch, orbit->yaw, 0}),
        (rp_vec3){1, 1, 1});
    matrix.origin = rp_vec3_add(orbit->target, rp_vec3_scale(matrix.z, back));
    return (rp_viewpoint){matrix,
                          orbit->projection,
                          orbit->field_of_view,
                          2 * orbit->distance * slope_of(orbit->field_of_view),
                          orbit->distance / 100,
                          flat ? 3 * back : rp_greater(back * 100, 500)};
}

rp_orbit rp_orbit_from(const rp_viewpoint *viewpoint, rp_bounds bounds) {
    const rp_affine *eye = &viewpoint->matrix;
    rp_box box = rp_box_of(bounds);
    float depth = rp_vec3_dot(rp_vec3_sub(eye->origin, box.middle), eye->z);
    float to_ground = eye->z.y > 0.2f ? (eye->origin.y - box.middle.y) / eye->z.y : 0;
    depth = to_ground > 1 ? to_ground : depth > 1 ? depth : 10;
    rp_orbit orbit = {.target = rp_vec3_sub(eye->origin, rp_vec3_scale(eye->z, depth)),
                      .yaw = rp_atan2(-eye->x.z, eye->x.x) * 180 / RP_PI + 0.0f,
                      .pitch = rp_asin(rp_within(eye->z.y, -1, 1)) * 180 / RP_PI + 0.0f,
                      .distance = depth,
                      .projection = viewpoint->projection,
                      .field_of_view = viewpoint->field_of_view};
    if (orbit.projection == RP_PROJECTION_ORTHOGRAPHIC) {
        orbit.field_of_view = USUAL_FIELD_OF_VIEW;
        orbit.distance = viewpoint->height / 2 / slope_of(USUAL_FIELD_OF_VIEW);
    }
    rp_orbit_mend(&orbit);
    return orbit;
}

void rp_orbit_frame(rp_orbit *orbit, rp_bounds bounds, float aspect) {
    rp_box box = rp_box_of(bounds);
    float radius = rp_vec3_length(box.half);
    orbit->target = box.middle;
    orbit->distance =
        (radius > 0 ? radius : 1) * 1.8f / (slope_of(orbit->field_of_view) * rp_lesser(aspect, 1));
    rp_orbit_mend(orbit);
}

bool rp_viewpoint_project(const rp_viewpoint *viewpoint, float aspect, rp_vec3 position,
                          rp_vec2 *point) {
    const rp_affine *eye = &viewpoint->matrix;
    rp_vec3 offset = rp_vec3_sub(position, eye->origin);
    float depth = -rp_vec3_dot(offset, eye->z);
    float height = viewpoint->projection == RP_PROJECTION_ORTHOGRAPHIC
                       ? viewpoint->height
                       : 2 * depth * slope_of(viewpoint->field_of_view);
    *point = (rp_vec2){0.5f + rp_vec3_dot(offset, eye->x) / (height * aspect),
                       0.5f - rp_vec3_dot(offset, eye->y) / height};
    return depth > 0 && isfinite(point->x) && isfinite(point->y);
}

// A ray that runs along the plane, or away from it, is taken as if it only just met it.
static rp_vec3 meet(rp_ray ray, rp_vec3 position, rp_vec3 normal) {
    float height = rp_vec3_dot(rp_vec3_sub(ray.origin, position), normal);
    float descent = -rp_vec3_dot(ray.direction, normal) * (height < 0 ? -1.0f : 1.0f);
    return rp_vec3_add(ray.origin,
                       rp_vec3_scale(ray.direction, fabsf(height) / rp_greater(descent, GRAZING)));
}

rp_vec3 rp_drag(const rp_viewpoint *viewpoint, rp_vec3 position, rp_ray from, rp_ray to,
                bool vertical) {
    rp_vec3 back = viewpoint->matrix.z, normal = {0, 1, 0}, free = {1, 0, 1};
    if (vertical) {
        normal = back;
        free = (rp_vec3){0, 1, 0};
    } else if (fabsf(from.direction.y) < 3 * GRAZING || fabsf(back.y) < GRAZING) {
        normal = fabsf(back.x) > fabsf(back.z) ? (rp_vec3){1, 0, 0} : (rp_vec3){0, 0, 1};
        free = rp_vec3_sub((rp_vec3){1, 1, 1}, normal);
    }
    rp_vec3 shift = rp_vec3_sub(meet(to, position, normal), meet(from, position, normal));
    if (vertical) {
        // A height is foreshortened from above, and from straight above only the pointer's way
        // counts.
        rp_vec3 up = viewpoint->matrix.y;
        shift.y = rp_vec3_dot(shift, up) / rp_greater(up.y, 0.3f);
    }
    rp_vec3 moved = rp_vec3_add(position, rp_vec3_times(shift, free));
    return rp_vec3_is_sane(moved) ? moved : position;
}

// Arithmetic that the composer shares. A world may hold any float, so these all take NaN.
#ifndef REPRISE_PLAYER_NUMBERS_H
#define REPRISE_PLAYER_NUMBERS_H

#include "math/axes.h"
#include "player/picture/picture.h"

#include <math.h>

// Nothing is drawn beyond this, which keeps every square of a length finite.
#define RP_FARTHEST 1e12f

#define RP_IDENTITY ((rp_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})
#define RP_WHITE ((rp_color){1, 1, 1, 1})
#define RP_WHOLE_IMAGE ((rp_vec4){0, 0, 1, 1})
#define RP_NO_BOUNDS                                                                               \
    ((rp_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

// These two give `b` if either is NaN.
static inline float rp_lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float rp_greater(float a, float b) {
    return a > b ? a : b;
}

// NaN gives `least`.
static inline float rp_within(float value, float least, float most) {
    return rp_lesser(rp_greater(value, least), most);
}

static inline rp_vec3 rp_vec3_abs(rp_vec3 v) {
    return (rp_vec3){fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

static inline rp_vec3 rp_vec3_times(rp_vec3 a, rp_vec3 b) {
    return (rp_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline float rp_vec3_largest(rp_vec3 v) {
    return rp_greater(v.x, rp_greater(v.y, v.z));
}

static inline bool rp_vec3_is_sane(rp_vec3 v) {
    return fabsf(v.x) + fabsf(v.y) + fabsf(v.z) < RP_FARTHEST;
}

static inline bool rp_affine_is_sane(const rp_affine *m) {
    return rp_vec3_is_sane(m->x) && rp_vec3_is_sane(m->y) && rp_vec3_is_sane(m->z) &&
           rp_vec3_is_sane(m->origin);
}

static inline rp_affine rp_affine_sized(rp_affine m, rp_vec3 size) {
    rp_store4(&m, 0, rp_load4(&m, 0) * (rp_float4){size.x, size.x, size.x, size.y});
    rp_store4(&m, 16, rp_load4(&m, 16) * (rp_float4){size.y, size.y, size.z, size.z});
    rp_store4(&m, 32, rp_load4(&m, 32) * (rp_float4){size.z, 1, 1, 1});
    return m;
}

static inline bool rp_affine_is_mirrored(const rp_affine *matrix) {
    rp_axes m = rp_axes_load(matrix);
    rp_float4 cross = m.x * RP_PICK4(m.y, 1, 2, 0, 0) - RP_PICK4(m.x, 1, 2, 0, 0) * m.y;
    rp_float4 terms = cross * RP_PICK4(m.z, 2, 0, 1, 1);
    return terms[1] + terms[2] + terms[0] < 0;
}

static inline rp_vec3 rp_affine_lengths(const rp_affine *m) {
    return (rp_vec3){rp_vec3_length(m->x), rp_vec3_length(m->y), rp_vec3_length(m->z)};
}

static inline void rp_bounds_join(rp_bounds *bounds, rp_bounds other) {
    rp_vec3 least = bounds->least, most = bounds->most;
    bounds->least = (rp_vec3){rp_lesser(other.least.x, least.x), rp_lesser(other.least.y, least.y),
                              rp_lesser(other.least.z, least.z)};
    bounds->most = (rp_vec3){rp_greater(other.most.x, most.x), rp_greater(other.most.y, most.y),
                             rp_greater(other.most.z, most.z)};
}

static inline void rp_bounds_add(rp_bounds *bounds, rp_vec3 point) {
    rp_bounds_join(bounds, (rp_bounds){point, point});
}

static inline bool rp_bounds_are_empty(const rp_bounds *bounds) {
    return !(bounds->least.x <= bounds->most.x);
}

// Bounds in the form that is quick to transform and to cull.
typedef struct rp_box {
    rp_vec3 middle, half;
} rp_box;

#define RP_UNIT_BOX ((rp_box){{0, 0, 0}, {0.5f, 0.5f, 0.5f}})

static inline rp_box rp_box_of(rp_bounds bounds) {
    return (rp_box){rp_vec3_scale(rp_vec3_add(bounds.least, bounds.most), 0.5f),
                    rp_vec3_scale(rp_vec3_sub(bounds.most, bounds.least), 0.5f)};
}

static inline rp_bounds rp_bounds_of(rp_box box) {
    return (rp_bounds){rp_vec3_sub(box.middle, box.half), rp_vec3_add(box.middle, box.half)};
}

static inline rp_float4 rp_abs4(rp_float4 four) {
    return (rp_float4)((rp_int4)four & INT32_MAX);
}

static inline rp_box rp_box_moved(const rp_box *box, const rp_affine *matrix) {
    rp_axes m = rp_axes_load(matrix);
    rp_float4 middle = m.x * box->middle.x + m.y * box->middle.y + m.z * box->middle.z + m.origin;
    rp_float4 half =
        rp_abs4(m.x) * box->half.x + rp_abs4(m.y) * box->half.y + rp_abs4(m.z) * box->half.z;
    return (rp_box){{middle[0], middle[1], middle[2]}, {half[0], half[1], half[2]}};
}

static inline bool rp_box_is_sane(const rp_box *box) {
    return rp_vec3_is_sane(rp_vec3_add(rp_vec3_abs(box->middle), box->half));
}

// How far the point is from the nearest part of the box.
static inline float rp_box_distance(const rp_box *box, rp_vec3 point) {
    rp_vec3 gap = rp_vec3_sub(rp_vec3_abs(rp_vec3_sub(point, box->middle)), box->half);
    return rp_vec3_length(
        (rp_vec3){rp_greater(0, gap.x), rp_greater(0, gap.y), rp_greater(0, gap.z)});
}

static inline rp_vec3 rp_color_channels(rp_color color) {
    return (rp_vec3){color.r, color.g, color.b};
}

static inline rp_color rp_color_times(rp_color a, rp_color b) {
    return (rp_color){a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a};
}

#endif

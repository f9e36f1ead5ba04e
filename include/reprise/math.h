// Floating-point maths that gives the same bits on every platform.
// The inline functions keep that promise only in code built with -ffp-contract=off and without
// fast-math. Axes are right-handed. Angles are radians, except for Euler angles.
#ifndef REPRISE_MATH_H
#define REPRISE_MATH_H

#include <reprise/base.h>

RP_BEGIN_DECLARATIONS

/// The float nearest to pi.
#define RP_PI 3.14159265358979323846f

/// A point or direction in the plane.
typedef struct rp_vec2 {
    float x, y;
} rp_vec2;

/// A point or direction in space.
typedef struct rp_vec3 {
    float x, y, z;
} rp_vec3;

/// Four floats.
typedef struct rp_vec4 {
    float x, y, z, w;
} rp_vec4;

/// A rotation, as a quaternion of length 1. The identity is {0, 0, 0, 1}.
typedef struct rp_quat {
    float x, y, z, w;
} rp_quat;

/// Red, green, blue and opacity, usually from 0 to 1.
typedef struct rp_color {
    float r, g, b, a;
} rp_color;

/// A transform: the three columns of its basis, and its translation.
typedef struct rp_affine {
    rp_vec3 x, y, z, origin;
} rp_affine;

// ---- Functions of floats. Each is within 0.501 ulp for every argument, and treats zeros,
// infinities and NaN as the C library does. None sets errno, and every NaN that is returned has the
// same bits.

/// The sine.
RP_API float rp_sin(float radians);

/// The cosine.
RP_API float rp_cos(float radians);

/// The tangent.
RP_API float rp_tan(float radians);

/// The angle from the positive X axis to the point (x, y), from -pi to pi.
RP_API float rp_atan2(float y, float x);

/// The arc sine, from -pi/2 to pi/2. NaN if `x` is outside [-1, 1].
RP_API float rp_asin(float x);

/// The arc cosine, from 0 to pi. NaN if `x` is outside [-1, 1].
RP_API float rp_acos(float x);

/// e to the power `x`.
RP_API float rp_exp(float x);

/// The natural logarithm. NaN if `x` is negative.
RP_API float rp_log(float x);

/// `base` to the power `exponent`. NaN if `base` is negative and `exponent` is not whole.
RP_API float rp_pow(float base, float exponent);

/// The square root, correctly rounded. NaN if `x` is negative.
RP_API float rp_sqrt(float x);

// ---- Vectors. Lengths are squared in float, so they are accurate from about 1e-19 to 1e19.

/// a + b.
static inline rp_vec2 rp_vec2_add(rp_vec2 a, rp_vec2 b) {
    rp_vec2 result = {a.x + b.x, a.y + b.y};
    return result;
}

/// a - b.
static inline rp_vec2 rp_vec2_sub(rp_vec2 a, rp_vec2 b) {
    rp_vec2 result = {a.x - b.x, a.y - b.y};
    return result;
}

/// `v` times `factor`.
static inline rp_vec2 rp_vec2_scale(rp_vec2 v, float factor) {
    rp_vec2 result = {v.x * factor, v.y * factor};
    return result;
}

/// The dot product.
static inline float rp_vec2_dot(rp_vec2 a, rp_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

/// The Z part of the cross product: positive if `b` is anticlockwise from `a`.
static inline float rp_vec2_cross(rp_vec2 a, rp_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/// The length of `v`.
static inline float rp_vec2_length(rp_vec2 v) {
    return rp_sqrt(rp_vec2_dot(v, v));
}

/// The distance between two points.
static inline float rp_vec2_distance(rp_vec2 a, rp_vec2 b) {
    return rp_vec2_length(rp_vec2_sub(a, b));
}

/// The direction of `v`, with length 1. Zero stays zero.
static inline rp_vec2 rp_vec2_normalize(rp_vec2 v) {
    float length = rp_vec2_length(v);
    if (length == 0.0f) {
        return v;
    }
    rp_vec2 result = {v.x / length, v.y / length};
    return result;
}

/// The point that is exactly `a` when `t` is 0 and exactly `b` when it is 1. `t` is not clamped.
static inline rp_vec2 rp_vec2_lerp(rp_vec2 a, rp_vec2 b, float t) {
    return t == 1.0f ? b : rp_vec2_add(a, rp_vec2_scale(rp_vec2_sub(b, a), t));
}

/// a + b.
static inline rp_vec3 rp_vec3_add(rp_vec3 a, rp_vec3 b) {
    rp_vec3 result = {a.x + b.x, a.y + b.y, a.z + b.z};
    return result;
}

/// a - b.
static inline rp_vec3 rp_vec3_sub(rp_vec3 a, rp_vec3 b) {
    rp_vec3 result = {a.x - b.x, a.y - b.y, a.z - b.z};
    return result;
}

/// `v` times `factor`.
static inline rp_vec3 rp_vec3_scale(rp_vec3 v, float factor) {
    rp_vec3 result = {v.x * factor, v.y * factor, v.z * factor};
    return result;
}

/// The dot product.
static inline float rp_vec3_dot(rp_vec3 a, rp_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// The cross product: X cross Y is Z.
static inline rp_vec3 rp_vec3_cross(rp_vec3 a, rp_vec3 b) {
    rp_vec3 result = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return result;
}

/// The length of `v`.
static inline float rp_vec3_length(rp_vec3 v) {
    return rp_sqrt(rp_vec3_dot(v, v));
}

/// The distance between two points.
static inline float rp_vec3_distance(rp_vec3 a, rp_vec3 b) {
    return rp_vec3_length(rp_vec3_sub(a, b));
}

/// The direction of `v`, with length 1. Zero stays zero.
static inline rp_vec3 rp_vec3_normalize(rp_vec3 v) {
    float length = rp_vec3_length(v);
    if (length == 0.0f) {
        return v;
    }
    rp_vec3 result = {v.x / length, v.y / length, v.z / length};
    return result;
}

/// The point that is exactly `a` when `t` is 0 and exactly `b` when it is 1. `t` is not clamped.
static inline rp_vec3 rp_vec3_lerp(rp_vec3 a, rp_vec3 b, float t) {
    return t == 1.0f ? b : rp_vec3_add(a, rp_vec3_scale(rp_vec3_sub(b, a), t));
}

// ---- Transforms

/// The transform that scales, then rotates, then moves. Quarter turns are exact. The length of
/// `rotation` is divided out, and all-zero counts as the identity.
static inline rp_affine rp_affine_from_trs(rp_vec3 position, rp_quat rotation, rp_vec3 scale) {
    float x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    float xx = x * x, yy = y * y, zz = z * z, ww = w * w;
    float norm = (ww + xx) + (yy + zz);
    if (norm == 0.0f) {
        norm = ww = 1.0f;
    }
    float once = 1.0f / norm, twice = 2.0f * once;
    rp_vec3 axis_x = {((ww + xx) - (yy + zz)) * once, (x * y + w * z) * twice,
                      (x * z - w * y) * twice};
    rp_vec3 axis_y = {(x * y - w * z) * twice, ((ww + yy) - (xx + zz)) * once,
                      (y * z + w * x) * twice};
    rp_vec3 axis_z = {(x * z + w * y) * twice, (y * z - w * x) * twice,
                      ((ww + zz) - (xx + yy)) * once};
    rp_affine result = {rp_vec3_scale(axis_x, scale.x), rp_vec3_scale(axis_y, scale.y),
                        rp_vec3_scale(axis_z, scale.z), position};
    return result;
}

/// Transforms a direction or an offset: `m` without its translation.
static inline rp_vec3 rp_affine_vector(rp_affine m, rp_vec3 v) {
    rp_vec3 in_plane = rp_vec3_add(rp_vec3_scale(m.x, v.x), rp_vec3_scale(m.y, v.y));
    return rp_vec3_add(in_plane, rp_vec3_scale(m.z, v.z));
}

/// Transforms a point.
static inline rp_vec3 rp_affine_point(rp_affine m, rp_vec3 point) {
    return rp_vec3_add(rp_affine_vector(m, point), m.origin);
}

/// The transform that applies `child`, then `parent`.
static inline rp_affine rp_affine_mul(rp_affine parent, rp_affine child) {
    rp_affine result = {rp_affine_vector(parent, child.x), rp_affine_vector(parent, child.y),
                        rp_affine_vector(parent, child.z), rp_affine_point(parent, child.origin)};
    return result;
}

/// Writes the transform that undoes `m`. Returns false, and leaves `out` alone, if `m` is singular
/// to within float rounding or if its inverse would not be finite.
RP_API bool rp_affine_inverse(rp_affine m, rp_affine *out);

/// Splits `m` into the position, rotation and scale that come nearest to it; shear is lost.
/// A mirrored `m` gets one negative scale, on the axis that leaves the smallest rotation. An axis
/// of length zero gets scale zero. A basis that is not finite counts as the identity.
/// Any of the outputs may be null.
RP_API void rp_affine_to_trs(rp_affine m, rp_vec3 *position, rp_quat *rotation, rp_vec3 *scale);

// ---- Rotations

/// The rotation that applies `b`, then `a`.
static inline rp_quat rp_quat_mul(rp_quat a, rp_quat b) {
    rp_quat result = {(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
                      (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
                      (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
                      (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
    return result;
}

/// The rotation that undoes `q`, which must have length 1.
static inline rp_quat rp_quat_inverse(rp_quat q) {
    rp_quat result = {0.0f - q.x, 0.0f - q.y, 0.0f - q.z, q.w};
    return result;
}

/// `v` rotated by `q`. Quarter turns are exact.
static inline rp_vec3 rp_quat_rotate(rp_quat q, rp_vec3 v) {
    rp_vec3 zero = {0.0f, 0.0f, 0.0f}, one = {1.0f, 1.0f, 1.0f};
    return rp_affine_vector(rp_affine_from_trs(zero, q, one), v);
}

/// `q` with length 1. If it has that length to within float rounding it comes back unchanged, so
/// normalising twice is the same as once. Zero, or anything not finite, gives the identity.
RP_API rp_quat rp_quat_normalize(rp_quat q);

/// A turn about `axis`, anticlockwise when the axis points at the viewer. The axis may have any
/// length. A zero axis, or anything not finite, gives the identity.
RP_API rp_quat rp_quat_from_axis_angle(rp_vec3 axis, float radians);

/// Turns from `a` (when `t` is 0) to `b` (when it is 1) at a constant speed, the shorter way round.
/// `t` is not clamped.
RP_API rp_quat rp_quat_slerp(rp_quat a, rp_quat b, float t);

/// The rotation that rolls about Z by `degrees.z`, then pitches about X by `degrees.x`, then yaws
/// about Y by `degrees.y`. An angle that is not finite counts as zero.
RP_API rp_quat rp_quat_from_euler(rp_vec3 degrees);

/// The angles that rp_quat_from_euler turns into `q`: pitch in [-90, 90], and yaw and roll in
/// (-180, 180]. Roll is 0 when pitch is 90 or -90. The angles are rounded to the precision of a
/// float quaternion, about 0.00002 degrees, so that reading them, changing the yaw and writing them
/// back any number of times leaves pitch and roll where they were.
RP_API rp_vec3 rp_quat_to_euler(rp_quat q);

RP_END_DECLARATIONS

#endif

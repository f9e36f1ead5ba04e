// Vectors of doubles. State is floats, but ODE computes in doubles, and no product of a few floats
// overflows one.
#ifndef REPRISE_PHYSICS_VECTOR_H
#define REPRISE_PHYSICS_VECTOR_H

#include <reprise/math.h>

#include <math.h>

typedef struct vector {
    double x, y, z;
} vector;

// A rotation, as where it takes each axis.
typedef struct basis {
    vector x, y, z;
} basis;

static inline vector widen(rp_vec3 v) {
    return (vector){v.x, v.y, v.z};
}

static inline rp_vec3 narrow(vector v) {
    return (rp_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline vector plus(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector minus(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector times(vector v, double factor) {
    return (vector){v.x * factor, v.y * factor, v.z * factor};
}

static inline double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length(vector v) {
    return sqrt(dot(v, v));
}

static inline bool is_zero(vector v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline vector no_longer_than(vector v, double limit) {
    return dot(v, v) > limit * limit ? times(v, limit / length(v)) : v;
}

// False for a NaN too.
static inline bool is_within(vector v, double limit) {
    return fabs(v.x) <= limit && fabs(v.y) <= limit && fabs(v.z) <= limit;
}

static inline vector from_local(const basis *axes, vector v) {
    return plus(plus(times(axes->x, v.x), times(axes->y, v.y)), times(axes->z, v.z));
}

static inline vector to_local(const basis *axes, vector v) {
    return (vector){dot(axes->x, v), dot(axes->y, v), dot(axes->z, v)};
}

// The quaternion may have any length but zero.
static inline basis basis_of(rp_quat q) {
    double x = q.x, y = q.y, z = q.z, w = q.w, s = 2 / (x * x + y * y + z * z + w * w);
    return (basis){{1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
                   {s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)},
                   {s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}};
}

#endif

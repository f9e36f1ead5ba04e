// Fixed-point numbers, computed in integer arithmetic alone.
// Every function is defined for every argument. Unless it says otherwise, it rounds to nearest
// with ties away from zero, and a result out of range saturates to RP_FIXED_MIN or RP_FIXED_MAX.
#ifndef REPRISE_FIXED_H
#define REPRISE_FIXED_H

#include <reprise/base.h>

RP_BEGIN_DECLARATIONS

/// A Q40.24 number, with the value raw / 2^24. It spans about +-5.5e11 in steps of about 6e-8.
typedef struct rp_fixed {
    int64_t raw;
} rp_fixed;

/// The `raw` of the number 1.
#define RP_FIXED_SCALE INT64_C(16777216)

/// An initialiser from a constant that is in range, also for static storage:
/// `rp_fixed speed = RP_FIXED(2.5);`. In a C expression, write `(rp_fixed)RP_FIXED(2.5)`.
#define RP_FIXED(constant)                                                                         \
    {                                                                                              \
        (int64_t)((constant)*16777216.0) +                                                         \
            (int64_t)(((constant)*16777216.0 - (double)(int64_t)((constant)*16777216.0)) * 2)      \
    }

/// An initialiser for the lowest number, -2^39.
#define RP_FIXED_MIN                                                                               \
    { INT64_MIN }

/// An initialiser for the highest number, one step below 2^39.
#define RP_FIXED_MAX                                                                               \
    { INT64_MAX }

/// An initialiser for the number nearest to pi.
#define RP_FIXED_PI                                                                                \
    { INT64_C(52707179) }

/// The number raw / 2^24.
static inline rp_fixed rp_fixed_from_raw(int64_t raw) {
    rp_fixed result = {raw};
    return result;
}

/// The whole number `value`.
static inline rp_fixed rp_fixed_from_int(int64_t value) {
    if (value > INT64_MAX / RP_FIXED_SCALE || value < INT64_MIN / RP_FIXED_SCALE) {
        return rp_fixed_from_raw(value < 0 ? INT64_MIN : INT64_MAX);
    }
    return rp_fixed_from_raw(value * RP_FIXED_SCALE);
}

/// numerator / denominator. Division by zero saturates with the numerator's sign, and 0 / 0 is 0.
RP_API rp_fixed rp_fixed_from_ratio(int64_t numerator, int64_t denominator);

/// The number nearest to `value`. NaN gives 0.
RP_API rp_fixed rp_fixed_from_double(double value);

/// The number nearest to `value`. NaN gives 0.
static inline rp_fixed rp_fixed_from_float(float value) {
    return rp_fixed_from_double((double)value);
}

/// The whole part of `x`, rounded toward zero as by a C cast.
static inline int64_t rp_fixed_to_int(rp_fixed x) {
    return x.raw / RP_FIXED_SCALE;
}

/// The nearest float, with ties to even.
static inline float rp_fixed_to_float(rp_fixed x) {
    return (float)x.raw / 16777216.0f;
}

/// The nearest double, with ties to even. It is exact up to 2^29.
static inline double rp_fixed_to_double(rp_fixed x) {
    return (double)x.raw / 16777216.0;
}

/// a + b.
static inline rp_fixed rp_fixed_add(rp_fixed a, rp_fixed b) {
    int64_t sum;
    if (__builtin_add_overflow(a.raw, b.raw, &sum)) {
        sum = a.raw < 0 ? INT64_MIN : INT64_MAX;
    }
    return rp_fixed_from_raw(sum);
}

/// a - b.
static inline rp_fixed rp_fixed_sub(rp_fixed a, rp_fixed b) {
    int64_t difference;
    if (__builtin_sub_overflow(a.raw, b.raw, &difference)) {
        difference = a.raw < 0 ? INT64_MIN : INT64_MAX;
    }
    return rp_fixed_from_raw(difference);
}

/// -x.
static inline rp_fixed rp_fixed_neg(rp_fixed x) {
    return rp_fixed_from_raw(x.raw == INT64_MIN ? INT64_MAX : -x.raw);
}

/// The magnitude of `x`.
static inline rp_fixed rp_fixed_abs(rp_fixed x) {
    return x.raw < 0 ? rp_fixed_neg(x) : x;
}

/// The highest whole number that is not above `x`.
static inline rp_fixed rp_fixed_floor(rp_fixed x) {
    return rp_fixed_from_raw(x.raw & -RP_FIXED_SCALE);
}

/// -1, 0 or 1, as `a` is below, equal to or above `b`.
static inline int rp_fixed_compare(rp_fixed a, rp_fixed b) {
    return (a.raw > b.raw) - (a.raw < b.raw);
}

/// a * b, correctly rounded.
RP_API rp_fixed rp_fixed_mul(rp_fixed a, rp_fixed b);

/// a / b, correctly rounded. Division by zero saturates with the sign of `a`, and 0 / 0 is 0.
RP_API rp_fixed rp_fixed_div(rp_fixed a, rp_fixed b);

/// The square root, correctly rounded. A negative `x` gives 0.
RP_API rp_fixed rp_fixed_sqrt(rp_fixed x);

/// The sine, within 0.501 steps for any angle.
RP_API rp_fixed rp_fixed_sin(rp_fixed radians);

/// The cosine, within 0.501 steps for any angle.
RP_API rp_fixed rp_fixed_cos(rp_fixed radians);

/// The tangent, within 0.501 steps plus result^2 / 2^59, which is under one step up to 100,000.
RP_API rp_fixed rp_fixed_tan(rp_fixed radians);

/// The angle from the positive X axis to the point (x, y), from -pi to pi, within 0.501 steps.
/// The origin gives 0.
RP_API rp_fixed rp_fixed_atan2(rp_fixed y, rp_fixed x);

/// The arc sine of `x` clamped to [-1, 1], within 0.501 steps.
RP_API rp_fixed rp_fixed_asin(rp_fixed x);

/// The arc cosine of `x` clamped to [-1, 1], within 0.501 steps.
RP_API rp_fixed rp_fixed_acos(rp_fixed x);

/// e to the power `x`, within 0.501 steps plus result / 2^59, which is under one step up to 1e10.
RP_API rp_fixed rp_fixed_exp(rp_fixed x);

/// The natural logarithm, within 0.501 steps. Zero or less gives RP_FIXED_MIN.
RP_API rp_fixed rp_fixed_log(rp_fixed x);

/// `base` to the power `exponent`, within 0.501 steps plus |result| * (1 + |exponent|) / 2^59.
/// Whole results of whole arguments are exact. Anything to the power 0 is 1, and 0 to a negative
/// power is RP_FIXED_MAX. A negative base gives 0 unless the exponent is whole.
RP_API rp_fixed rp_fixed_pow(rp_fixed base, rp_fixed exponent);

RP_END_DECLARATIONS

#endif

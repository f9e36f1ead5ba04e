// Trigonometry in double, shared by the float functions and the rotations.
// Only IEEE addition, multiplication and division are used, in a fixed order. The polynomials are
// Taylor series, cut where the relative error falls below 1e-11.
#ifndef REPRISE_MATH_ANGLES_H
#define REPRISE_MATH_ANGLES_H

#include <float.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || (FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16)
#error "Reprise's maths needs IEEE arithmetic: build without fast-math or excess precision"
#endif

// gcc 12's vectoriser fuses alternating sums and differences of products even under
// -ffp-contract=off, so it must not have the instructions.
#if !defined(__clang__) && (defined(__FMA__) || defined(__FMA4__) || defined(__AVX512F__))
#pragma GCC target("no-fma,no-fma4,no-avx512f")
#endif

#define PI 3.14159265358979323846

static inline double absolute(double x) {
    return __builtin_fabs(x);
}

static inline bool is_finite(double x) {
    return absolute(x) <= DBL_MAX;
}

// For |x| < 2^51. The sum has no fraction bits left, so the addition itself rounds.
static inline double nearest_whole(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

// For |x| <= pi/4.
static inline double small_sine(double x) {
    double x2 = x * x, x4 = x2 * x2;
    double tail = (1.0 / 120 - x2 * (1.0 / 5040)) + x4 * (1.0 / 362880 - x2 * (1.0 / 39916800));
    return x * ((1.0 - x2 * (1.0 / 6)) + x4 * tail);
}

// For |x| <= pi/4.
static inline double small_cosine(double x) {
    double x2 = x * x, x4 = x2 * x2;
    double tail = (1.0 / 40320 - x2 * (1.0 / 3628800)) + x4 * (1.0 / 479001600);
    return (1.0 - x2 * 0.5) + x4 * ((1.0 / 24 - x2 * (1.0 / 720)) + x4 * tail);
}

// The angle of (x, y), both finite and neither negative. The origin gives 0.
static inline double first_quadrant_angle(double y, double x) {
    static const double atan_of_eighths[9] = {0.0,
                                              0.12435499454676144,
                                              0.24497866312686414,
                                              0.35877067027057225,
                                              0.4636476090008061,
                                              0.5585993153435624,
                                              0.6435011087932844,
                                              0.7188299996216245,
                                              0.7853981633974483};
    if (y == 0.0) {
        return 0.0;
    }
    double slope = (y < x ? y : x) / (y > x ? y : x);
    int eighths = (int)(slope * 8.0 + 0.5);
    double anchor = eighths * 0.125;
    // The tangent of the angle from the anchor, which is at most 1/16.
    double t = (slope - anchor) / (1.0 + slope * anchor);
    double t2 = t * t, t4 = t2 * t2;
    double series = (1.0 - t2 * (1.0 / 3)) + t4 * ((1.0 / 5 - t2 * (1.0 / 7)) + t4 * (1.0 / 9));
    double angle = atan_of_eighths[eighths] + t * series;
    // Tables take the place of branches, which arbitrary directions would mispredict.
    static const double start[2] = {0.0, PI / 2}, direction[2] = {1.0, -1.0};
    return start[y > x] + direction[y > x] * angle;
}

// atan2, for finite arguments.
static inline double angle_of(double y, double x) {
    static const double start[2] = {0.0, PI};
    double angle = first_quadrant_angle(absolute(y), absolute(x));
    return __builtin_copysign(start[__builtin_signbit(x) != 0] + __builtin_copysign(angle, x), y);
}

#endif

// The elementary functions of floats.
// Each is evaluated in double to about 1e-11 and rounded once. No NaN comes from the hardware,
// because processors disagree about its sign.
#include <reprise/math.h>

#include "angles.h"

#include <math.h>
#include <string.h>

#define LN_2 0.69314718055994530942

static uint32_t bits_of(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static double double_from_bits(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static float not_a_number(void) {
    uint32_t bits = 0x7fc00000;
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

// An angle as a count of quarter turns, modulo 4, and at most an eighth of a turn either way.
typedef struct reduced_angle {
    uint32_t quarters;
    double rest;
} reduced_angle;

// For finite |radians| >= 2^20. Of the bits of 2/pi, the early ones only add whole turns and the
// late ones are too small to matter, so the mantissa is multiplied by a window of 96.
static reduced_angle reduce_large(float radians) {
    static const uint64_t two_over_pi[5] = {0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0,
                                            0xdb6295993c439041, 0xfe5163abdebbc561};
    uint32_t bits = bits_of(radians);
    uint64_t mantissa = (bits & 0x7fffff) | 0x800000;
    uint32_t first_bit = (bits >> 23 & 0xff) - 150 + 62;
    const uint64_t *words = &two_over_pi[first_bit / 64];
    uint32_t shift = first_bit % 64;
    uint64_t high = words[0] << shift | words[1] >> 1 >> (63 - shift);
    uint64_t low = (words[1] << shift | words[2] >> 1 >> (63 - shift)) >> 32;

    uint64_t turns = mantissa * high + (mantissa * low >> 32); // In units of 2^-64.
    if (radians < 0.0f) {
        turns = 0 - turns;
    }
    turns += UINT64_C(1) << 61;
    int64_t rest = (int64_t)(turns & (UINT64_MAX >> 2)) - (INT64_C(1) << 61);
    return (reduced_angle){(uint32_t)(turns >> 62), (double)rest * (PI * 0x1p-63)};
}

static inline reduced_angle reduce(float radians) {
    if (absolute(radians) >= 0x1p20) {
        return reduce_large(radians);
    }
    // pi/2 in two parts. The first has 33 bits, so its product with `quarters` is exact.
    double quarters = nearest_whole(radians * (2 / PI));
    double rest = (radians - quarters * 0x1.921fb544p0) - quarters * 0x1.0b4611a626331p-34;
    return (reduced_angle){(uint32_t)(int32_t)quarters, rest};
}

// Both series cost less than a mispredicted branch between them.
static inline double sine(uint32_t quarters, double rest) {
    static const double sign[4] = {1.0, 1.0, -1.0, -1.0};
    double series[2] = {small_sine(rest), small_cosine(rest)};
    return sign[quarters % 4] * series[quarters % 2];
}

float rp_sin(float radians) {
    if (!is_finite(radians)) {
        return not_a_number();
    }
    reduced_angle angle = reduce(radians);
    return (float)sine(angle.quarters, angle.rest);
}

float rp_cos(float radians) {
    if (!is_finite(radians)) {
        return not_a_number();
    }
    reduced_angle angle = reduce(radians);
    return (float)sine(angle.quarters + 1, angle.rest);
}

float rp_tan(float radians) {
    if (!is_finite(radians)) {
        return not_a_number();
    }
    reduced_angle angle = reduce(radians);
    double s = small_sine(angle.rest), c = small_cosine(angle.rest);
    double sines[3] = {s, c, -s};
    return (float)(sines[angle.quarters % 2] / sines[angle.quarters % 2 + 1]);
}

float rp_atan2(float y, float x) {
    if (is_finite(y) && is_finite(x)) {
        return (float)angle_of(y, x);
    }
    if (isnan(y) || isnan(x)) {
        return not_a_number();
    }
    // Beside an infinity, a finite coordinate keeps only its sign.
    return (float)angle_of(__builtin_copysign(is_finite(y) ? 0.0 : 1.0, y),
                           __builtin_copysign(is_finite(x) ? 0.0 : 1.0, x));
}

// The square of a float is exact in double, so nothing cancels near 1.
static double other_leg(double leg) {
    return sqrt(1.0 - leg * leg);
}

float rp_asin(float x) {
    return absolute(x) <= 1.0 ? (float)angle_of(x, other_leg(x)) : not_a_number();
}

float rp_acos(float x) {
    return absolute(x) <= 1.0 ? (float)angle_of(other_leg(x), x) : not_a_number();
}

// e^x = 2^n * e^r, with |r| <= ln(2)/2. `x` is not NaN.
static inline float exponential(double x) {
    if (absolute(x) > 110.0) {
        return x < 0.0 ? 0.0f : INFINITY;
    }
    double n = nearest_whole(x * (1 / LN_2));
    double r = x - n * LN_2, r2 = r * r, r4 = r2 * r2;
    double head = (1.0 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    double middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    double tail = 1.0 / 40320 + r * (1.0 / 362880);
    double power_of_two = double_from_bits((uint64_t)((int32_t)n + 1023) << 52);
    return (float)((head + r4 * (middle + r4 * tail)) * power_of_two);
}

// With x = 2^n * m and m within a factor of sqrt(2) of 1, ln(m) = 2 atanh((m - 1) / (m + 1)).
// The series runs on to 1e-13, because rp_pow multiplies its error by up to 104.
// `x` is a finite, positive float, and so never a subnormal double.
static inline double logarithm(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    // Adding 2 - sqrt(2) to the mantissa carries into the exponent from sqrt(2) up.
    int64_t n = (int64_t)((bits + 0x95f619980c433) >> 52) - 1023;
    double m = double_from_bits(bits - ((uint64_t)n << 52));
    double s = (m - 1.0) / (m + 1.0), s2 = s * s, s4 = s2 * s2;
    double head = (2.0 + s2 * (2.0 / 3)) + s4 * (2.0 / 5 + s2 * (2.0 / 7));
    double tail = (2.0 / 9 + s2 * (2.0 / 11)) + s4 * (2.0 / 13 + s2 * (2.0 / 15));
    return (double)n * LN_2 + s * (head + (s4 * s4) * tail);
}

float rp_exp(float x) {
    return isnan(x) ? not_a_number() : exponential(x);
}

float rp_log(float x) {
    if (x > 0.0f) {
        return x <= FLT_MAX ? (float)logarithm(x) : x;
    }
    return x == 0.0f ? -INFINITY : not_a_number();
}

// `base` is not negative, `exponent` is not zero, and neither is NaN.
static inline float unsigned_power(double base, double exponent) {
    if (base == 1.0) {
        return 1.0f;
    }
    if (base == 0.0 || base > FLT_MAX) {
        return (base > 1.0) == (exponent > 0.0) ? INFINITY : 0.0f;
    }
    return exponential(exponent * logarithm(base));
}

float rp_pow(float base, float exponent) {
    if (exponent == 0.0f || base == 1.0f) {
        return 1.0f;
    }
    if (isnan(base) || isnan(exponent)) {
        return not_a_number();
    }
    // A square often falls exactly between two floats, and should round as a product does.
    if (exponent == 2.0f) {
        return base * base;
    }
    float magnitude = unsigned_power(absolute(base), exponent);
    // From 2^24 up, every float is even.
    if (bits_of(base) >> 31 == 0 || absolute(exponent) >= 0x1p24) {
        return magnitude;
    }
    int32_t whole = (int32_t)exponent;
    if ((float)whole != exponent) {
        return base == 0.0f || !is_finite(base) ? magnitude : not_a_number();
    }
    return whole % 2 != 0 ? -magnitude : magnitude;
}

float rp_sqrt(float x) {
    // Given a float comparison here, clang drops it and returns the hardware's NaN.
    uint32_t bits = bits_of(x);
    return bits <= 0x7f800000 || bits == 0x80000000 ? sqrtf(x) : not_a_number();
}

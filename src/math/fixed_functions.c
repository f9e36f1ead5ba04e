// The elementary functions of fixed-point numbers.
// Each sums a Taylor series in unsigned integers to about 2^-62, and rounds once. "Qn" marks an
// integer in units of 2^-n. Products round down, so a sum that stays below 1 never wraps.
#include <reprise/fixed.h>

#include "wide.h"

#define QUARTER_PI_Q64 UINT64_C(0xc90fdaa22168c235)
#define LN_2_Q64 UINT64_C(0xb17217f7d1cf79ac)
#define LOG2_E_MINUS_1_Q64 UINT64_C(0x71547652b82fe177)
#define SQRT_2_Q63 UINT64_C(0xb504f333f9de6484)
#define ONE_Q63 (UINT64_C(1) << 63)
#define ONE_OVER(n) (UINT64_MAX / UINT64_C(n))

// 1 / n! in Q64, from n = 2.
static const uint64_t inverse_factorials[20] = {0,
                                                0,
                                                ONE_OVER(2),
                                                ONE_OVER(6),
                                                ONE_OVER(24),
                                                ONE_OVER(120),
                                                ONE_OVER(720),
                                                ONE_OVER(5040),
                                                ONE_OVER(40320),
                                                ONE_OVER(362880),
                                                ONE_OVER(3628800),
                                                ONE_OVER(39916800),
                                                ONE_OVER(479001600),
                                                ONE_OVER(6227020800),
                                                ONE_OVER(87178291200),
                                                ONE_OVER(1307674368000),
                                                ONE_OVER(20922789888000),
                                                ONE_OVER(355687428096000),
                                                ONE_OVER(6402373705728000),
                                                ONE_OVER(121645100408832000)};

// 1 / (2n + 3) in Q64.
static const uint64_t inverse_odds[11] = {ONE_OVER(3),  ONE_OVER(5),  ONE_OVER(7),  ONE_OVER(9),
                                          ONE_OVER(11), ONE_OVER(13), ONE_OVER(15), ONE_OVER(17),
                                          ONE_OVER(19), ONE_OVER(21), ONE_OVER(23)};

// `x` times a Q64 fraction, in the units of `x`.
static inline uint64_t times(uint64_t x, uint64_t fraction) {
    return wide_multiply(x, fraction).high;
}

// square / first! - square^2 / (first + 2)! + ..., all in Q64.
static uint64_t alternating_series(uint64_t square, int first) {
    uint64_t sum = 0;
    for (int n = first + 16; n >= first; n -= 2) {
        sum = times(inverse_factorials[n] - sum, square);
    }
    return sum;
}

// The magnitude of an angle in Q64 turns, with whole turns dropped. The factor 2^40 / (2 pi) has
// 64 bits of fraction, so the largest angle is as accurate as the smallest.
static uint64_t turns_of(rp_fixed radians) {
    uint64_t steps = magnitude_of(radians.raw);
    return steps * UINT64_C(0x28be60db93) + times(steps, UINT64_C(0x91054a7f09d5f47d));
}

#define QUARTER_TURN (UINT64_C(1) << 62)

// |sin| in Q63. The sine is negative where the top bit of `turns` is set.
static uint64_t sine_magnitude(uint64_t turns) {
    uint64_t eighth = turns >> 61, within = turns << 3;
    uint64_t angle = times(eighth % 2 ? ~within : within, QUARTER_PI_Q64);
    uint64_t square = times(angle, angle);
    if (eighth % 4 == 1 || eighth % 4 == 2) {
        return ONE_Q63 - alternating_series(square, 2) / 2;
    }
    return (angle - times(angle, alternating_series(square, 3))) / 2;
}

rp_fixed rp_fixed_sin(rp_fixed radians) {
    uint64_t turns = turns_of(radians);
    return with_sign(shift_rounded(sine_magnitude(turns), 39), (turns >> 63) != (radians.raw < 0));
}

rp_fixed rp_fixed_cos(rp_fixed radians) {
    uint64_t turns = turns_of(radians) + QUARTER_TURN;
    return with_sign(shift_rounded(sine_magnitude(turns), 39), turns >> 63);
}

rp_fixed rp_fixed_tan(rp_fixed radians) {
    uint64_t turns = turns_of(radians);
    bool negative = (turns / QUARTER_TURN % 2) != (radians.raw < 0);
    return signed_ratio(sine_magnitude(turns), sine_magnitude(turns + QUARTER_TURN), negative);
}

// atan(rise / run) in Q62, to 2^-42, for rise <= run and run > 0.
static uint64_t shallow_angle(uint64_t rise, uint64_t run) {
    static const uint64_t atan_of_eighths[9] = {0,
                                                0x07f56ea6ab0bdb72,
                                                0x0fadbafc96406eb1,
                                                0x16f61941e4def08e,
                                                0x1dac670561bb4f69,
                                                0x23c01757bdfd67e7,
                                                0x292f1f464d3dc249,
                                                0x2e014f8af08c679d,
                                                0x3243f6a8885a308d};
    uint64_t slope = wide_divide((wide){rise >> 2, rise << 62}, run); // Q62
    uint64_t eighths = slope >> 59;
    // The tangent of what is left above the anchor, in Q64. It is below 1/8.
    uint64_t t =
        wide_divide((wide){slope - (eighths << 59), 0}, (UINT64_C(1) << 62) + slope / 8 * eighths);
    uint64_t square = times(t, t), sum = 0;
    for (int n = 4; n >= 0; n--) {
        sum = times(inverse_odds[n] - sum, square);
    }
    return atan_of_eighths[eighths] + (t - times(t, sum)) / 4;
}

rp_fixed rp_fixed_atan2(rp_fixed y, rp_fixed x) {
    const uint64_t pi_q62 = QUARTER_PI_Q64;
    uint64_t rise = magnitude_of(y.raw), run = magnitude_of(x.raw);
    if (rise == 0 && run == 0) {
        return rp_fixed_from_raw(0);
    }
    uint64_t angle = rise <= run ? shallow_angle(rise, run) : pi_q62 / 2 - shallow_angle(run, rise);
    return with_sign(shift_rounded(x.raw < 0 ? pi_q62 - angle : angle, 38), y.raw < 0);
}

// The legs of a right triangle with hypotenuse 1, both times 2^12 for accuracy.
typedef struct legs {
    rp_fixed given, other;
} legs;

static legs legs_of(rp_fixed x) {
    const int64_t one = RP_FIXED_SCALE;
    int64_t leg = x.raw < -one ? -one : x.raw > one ? one : x.raw;
    return (legs){{leg * 4096}, rp_fixed_sqrt(rp_fixed_from_raw(one * one - leg * leg))};
}

rp_fixed rp_fixed_asin(rp_fixed x) {
    legs triangle = legs_of(x);
    return rp_fixed_atan2(triangle.given, triangle.other);
}

rp_fixed rp_fixed_acos(rp_fixed x) {
    legs triangle = legs_of(x);
    return rp_fixed_atan2(triangle.other, triangle.given);
}

// |log2| of a positive number of steps: the whole part in `high`, and a Q64 fraction in `low`.
static wide log2_magnitude(uint64_t steps) {
    int zeros = __builtin_clzll(steps);
    uint64_t mantissa = steps << zeros; // Q63, and its lowest bit is clear.
    // With m the ratio to the nearest power of two, ln(m) = 2 atanh((m - 1) / (m + 1)).
    bool above = mantissa <= SQRT_2_Q63;
    int power = 39 - zeros + !above;
    uint64_t m = mantissa / 2, nearest = above ? ONE_Q63 / 2 : ONE_Q63;
    uint64_t twice = wide_divide((wide){2 * (above ? m - nearest : nearest - m), 0}, m + nearest);
    uint64_t square = times(twice, twice) / 4, sum = 0;
    for (int n = 10; n >= 0; n--) {
        sum = times(inverse_odds[n] + sum, square);
    }
    uint64_t natural = twice + times(twice, sum);
    uint64_t fraction = natural + times(natural, LOG2_E_MINUS_1_Q64);
    uint64_t whole = magnitude_of(power);
    if (power == 0 || fraction == 0 || above == (power > 0)) {
        return (wide){whole, fraction};
    }
    return (wide){whole - 1, 0 - fraction};
}

rp_fixed rp_fixed_log(rp_fixed x) {
    if (x.raw <= 0) {
        return (rp_fixed)RP_FIXED_MIN;
    }
    wide binary = log2_magnitude((uint64_t)x.raw);
    uint64_t natural_q58 = times(binary.high << 58 | binary.low >> 6, LN_2_Q64);
    return with_sign(shift_rounded(natural_q58, 34), x.raw < RP_FIXED_SCALE);
}

// 2^(rate * count) in steps, or its reciprocal, saturated to UINT64_MAX. `rate` is in the form that
// log2_magnitude returns, and `count` is in steps.
static uint64_t power_of_two(wide rate, uint64_t count, bool reciprocal) {
    wide exponent = wide_multiply(rate.low, count); // Q88
    exponent.high += rate.high * count;
    // From an exponent of 64 up, the sum may have wrapped, and the result is out of range anyway.
    if ((rate.high > 0 && count >> 30) || exponent.high >> 30) {
        return reciprocal ? 0 : UINT64_MAX;
    }
    int whole = (int)(exponent.high >> 24);
    uint64_t fraction = exponent.high << 40 | exponent.low >> 24;
    if (reciprocal) {
        whole = -whole - (fraction != 0);
        fraction = 0 - fraction;
    }
    if (whole >= 39 || whole < -25) {
        return whole < 0 ? 0 : UINT64_MAX;
    }
    uint64_t r = times(fraction, LN_2_Q64), sum = 0;
    for (int n = 19; n >= 2; n--) {
        sum = times(inverse_factorials[n] + sum, r);
    }
    return shift_rounded(ONE_Q63 + (r + times(sum, r)) / 2, 39 - whole);
}

rp_fixed rp_fixed_exp(rp_fixed x) {
    wide log2_e = {1, LOG2_E_MINUS_1_Q64};
    return with_sign(power_of_two(log2_e, magnitude_of(x.raw), x.raw < 0), false);
}

// A whole base of 2 or more to a whole power, in steps. It saturates within 39 rounds.
static uint64_t whole_power(uint64_t base, uint64_t exponent) {
    uint64_t steps = RP_FIXED_SCALE;
    for (; exponent > 0; exponent--) {
        wide product = wide_multiply(steps, base);
        if (product.high > 0) {
            return UINT64_MAX;
        }
        steps = product.low;
    }
    return steps;
}

rp_fixed rp_fixed_pow(rp_fixed base, rp_fixed exponent) {
    const uint64_t one = RP_FIXED_SCALE;
    uint64_t size = magnitude_of(base.raw), count = magnitude_of(exponent.raw);
    if (count == 0) {
        return rp_fixed_from_int(1);
    }
    if (size == 0 || (base.raw < 0 && count % one != 0)) {
        return rp_fixed_from_raw(size == 0 && exponent.raw < 0 ? INT64_MAX : 0);
    }
    bool negative = base.raw < 0 && count / one % 2 != 0;
    if (size > one && exponent.raw > 0 && size % one == 0 && count % one == 0) {
        return with_sign(whole_power(size / one, count / one), negative);
    }
    bool reciprocal = (size < one) != (exponent.raw < 0);
    return with_sign(power_of_two(log2_magnitude(size), count, reciprocal), negative);
}

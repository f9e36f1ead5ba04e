// Unsigned 128-bit products and quotients, and the way back to a signed fixed-point number.
// A compiler's own 128-bit type is only a short cut: the portable forms give the same bits.
#ifndef REPRISE_MATH_WIDE_H
#define REPRISE_MATH_WIDE_H

#include <reprise/fixed.h>

typedef struct wide {
    uint64_t high, low;
} wide;

static inline wide portable_multiply(uint64_t a, uint64_t b) {
    uint64_t a_low = a & UINT32_MAX, a_high = a >> 32, b_low = b & UINT32_MAX, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * b_high + (first & UINT32_MAX);
    return (wide){a_high * b_high + (first >> 32) + (second >> 32), a * b};
}

static inline uint64_t portable_divide(wide dividend, uint64_t divisor) {
    if (dividend.high == 0) {
        return dividend.low / divisor;
    }
    // The quotient's bits enter `low` as the dividend's leave it.
    for (int bit = 0; bit < 64; bit++) {
        uint64_t carry = dividend.high >> 63;
        dividend.high = dividend.high << 1 | dividend.low >> 63;
        uint64_t fits = carry | (dividend.high >= divisor);
        dividend.high -= divisor & (0 - fits);
        dividend.low = dividend.low << 1 | fits;
    }
    return dividend.low;
}

static inline wide wide_multiply(uint64_t a, uint64_t b) {
#if defined(__SIZEOF_INT128__) && !defined(__wasm__)
    __uint128_t product = (__uint128_t)a * b;
    return (wide){(uint64_t)(product >> 64), (uint64_t)product};
#else
    return portable_multiply(a, b);
#endif
}

// Rounds down. The quotient must fit: dividend.high < divisor.
static inline uint64_t wide_divide(wide dividend, uint64_t divisor) {
#if defined(__SIZEOF_INT128__) && !defined(__wasm__)
    return (uint64_t)(((__uint128_t)dividend.high << 64 | dividend.low) / divisor);
#else
    return portable_divide(dividend, divisor);
#endif
}

static inline uint64_t magnitude_of(int64_t x) {
    return x < 0 ? 0 - (uint64_t)x : (uint64_t)x;
}

// The number with this magnitude, in steps, saturated.
static inline rp_fixed with_sign(uint64_t magnitude, bool negative) {
    if (magnitude > INT64_MAX) {
        return rp_fixed_from_raw(negative ? INT64_MIN : INT64_MAX);
    }
    return rp_fixed_from_raw(negative ? -(int64_t)magnitude : (int64_t)magnitude);
}

// x / 2^bits, with ties rounded up. `bits` is from 1 to 64.
static inline uint64_t shift_rounded(uint64_t x, int bits) {
    uint64_t halves = x >> (bits - 1);
    return (halves >> 1) + (halves & 1);
}

// dividend / divisor as a number, rounded and saturated. 0 / 0 is 0.
static inline rp_fixed signed_ratio(uint64_t dividend, uint64_t divisor, bool negative) {
    wide steps = {dividend >> 40, dividend << 24};
    if (steps.high >= divisor) {
        return with_sign(dividend == 0 ? 0 : UINT64_MAX, negative);
    }
    uint64_t quotient = wide_divide(steps, divisor);
    uint64_t remainder = steps.low - quotient * divisor;
    return with_sign(quotient + (quotient <= INT64_MAX && remainder >= divisor - remainder),
                     negative);
}

#endif

// Fixed-point arithmetic that is correctly rounded.
// The work is done on unsigned magnitudes, so nothing overflows and rounding is symmetric.
#include <reprise/fixed.h>

#include "wide.h"

rp_fixed rp_fixed_from_ratio(int64_t numerator, int64_t denominator) {
    return signed_ratio(magnitude_of(numerator), magnitude_of(denominator),
                        (numerator < 0) != (denominator < 0));
}

rp_fixed rp_fixed_from_double(double value) {
    if (value > -0x1p39 && value < 0x1p39) {
        return (rp_fixed)RP_FIXED(value);
    }
    return rp_fixed_from_raw(value > 0.0 ? INT64_MAX : value < 0.0 ? INT64_MIN : 0);
}

rp_fixed rp_fixed_mul(rp_fixed a, rp_fixed b) {
    wide product = wide_multiply(magnitude_of(a.raw), magnitude_of(b.raw));
    uint64_t steps = (product.high << 40) + shift_rounded(product.low, 24);
    return with_sign(product.high >> 23 ? UINT64_MAX : steps, (a.raw < 0) != (b.raw < 0));
}

rp_fixed rp_fixed_div(rp_fixed a, rp_fixed b) {
    return rp_fixed_from_ratio(a.raw, b.raw);
}

// sqrt(raw * 2^24) to within one, for a positive `raw`.
static uint64_t estimate_root(uint64_t raw) {
    int pairs = __builtin_clzll(raw) / 2;
    uint64_t normal = raw << 2 * pairs;
    // A line is within 5% of the root from 2^62 to 2^64, and each Newton step squares the error.
    uint64_t root = (normal >> 32) * 2 / 3 + UINT64_C(17) * (UINT64_C(1) << 32) / 48;
    for (int step = 0; step < 3; step++) {
        root = (root + normal / root) / 2;
    }
    if (pairs >= 12) {
        return root >> (pairs - 12);
    }
    // The root has more than 32 bits, and one more step on the small residual finds the others.
    root = (root - 1) << (12 - pairs);
    return root + ((raw << 24) - root * root) / (2 * root);
}

rp_fixed rp_fixed_sqrt(rp_fixed x) {
    if (x.raw <= 0) {
        return rp_fixed_from_raw(0);
    }
    // Climb from just below, while (root + 1/2)^2 is too low. The residual is small, so it comes
    // out right although both of its terms wrap.
    uint64_t start = estimate_root((uint64_t)x.raw) - 1;
    int64_t root = (int64_t)start, residual = (int64_t)(((uint64_t)x.raw << 24) - start * start);
    for (; residual > root; root++) {
        residual -= 2 * root + 1;
    }
    return rp_fixed_from_raw(root);
}

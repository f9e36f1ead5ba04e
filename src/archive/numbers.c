// Carrying a number from one kind to another, exactly wherever that can be done.
#include "archive/values.h"

#include <reprise/fixed.h>

#include <float.h>

#define FIXED_ONE 16777216.0
#define TWO_TO_THE_64 18446744073709551616.0

static rp_any_number integer(bool is_negative, uint64_t magnitude) {
    return (rp_any_number){true, is_negative, false, magnitude,
                           is_negative ? -(double)magnitude : (double)magnitude};
}

// Digits that a double has no room for leave a mark in the last one that it has, so that the whole
// part stays right.
static rp_any_number from_fixed(rp_any_number raw) {
    uint64_t magnitude = raw.magnitude, kept = magnitude;
    if (magnitude % RP_FIXED_SCALE == 0)
        return integer(raw.is_negative, magnitude / RP_FIXED_SCALE);
    if (magnitude >> DBL_MANT_DIG) {
        uint64_t last = rp_bit(rp_highest_bit(magnitude) + 1 - DBL_MANT_DIG);
        kept = magnitude % last ? (magnitude - magnitude % last) | last : magnitude;
    }
    return (rp_any_number){.is_rounded = kept != magnitude,
                           .real = integer(raw.is_negative, kept).real / FIXED_ONE};
}

rp_any_number rp_stored_number(const rp_stored *node, const char *packed) {
    uint64_t bits = 0;
    memcpy(&bits, packed, node->size);
    if (node->kind == RP_KIND_FLOAT) {
        float real;
        memcpy(&real, packed, sizeof real);
        return (rp_any_number){.real = real};
    }
    if (node->kind == RP_KIND_DOUBLE) {
        double real;
        memcpy(&real, packed, sizeof real);
        return (rp_any_number){.real = real};
    }
    if (node->kind == RP_KIND_BOOL || node->kind == RP_KIND_UNSIGNED)
        return integer(false, node->kind == RP_KIND_BOOL ? bits != 0 : bits);
    uint64_t sign = rp_bit(node->size * 8 - 1);
    rp_any_number whole = integer(bits & sign, bits & sign ? sign * 2 - bits : bits);
    return node->kind == RP_KIND_FIXED ? from_fixed(whole) : whole;
}

// Rounds toward zero. NaN becomes zero.
static rp_any_number truncated(double real, bool *exact) {
    double magnitude = real < 0 ? -real : real;
    rp_any_number whole = integer(real <= -1, magnitude < TWO_TO_THE_64    ? (uint64_t)magnitude
                                              : magnitude >= TWO_TO_THE_64 ? UINT64_MAX
                                                                           : 0);
    *exact = whole.real == real && magnitude < TWO_TO_THE_64;
    return whole;
}

static bool store_integer(rp_any_number number, bool is_signed, size_t size_bytes, char *value) {
    bool exact = true;
    rp_any_number whole = number.is_integer ? number : truncated(number.real, &exact);
    uint64_t sign = rp_bit((uint32_t)size_bytes * 8 - 1);
    uint64_t most = whole.is_negative ? (is_signed ? sign : 0)
                    : is_signed       ? sign - 1
                                      : sign * 2 - 1;
    uint64_t bits = whole.magnitude < most ? whole.magnitude : most;
    bits = whole.is_negative ? 0 - bits : bits;
    memcpy(value, &bits, size_bytes);
    return exact && whole.magnitude <= most;
}

static bool equals(rp_any_number number, double real) {
    bool exact;
    if (!number.is_integer)
        return (real == number.real && !number.is_rounded) || __builtin_isnan(real);
    return truncated(real, &exact).magnitude == number.magnitude && exact;
}

bool rp_store_number(rp_any_number number, rp_kind kind, size_t size_bytes, char *value) {
    double real = number.real;
    if (kind == RP_KIND_BOOL) {
        *value = real != 0;
        return real == 0 || real == 1;
    }
    if (kind == RP_KIND_DOUBLE) {
        memcpy(value, &real, sizeof real);
        return equals(number, real);
    }
    if (kind == RP_KIND_FLOAT) {
        float narrow = __builtin_isinf(real) ? (float)real
                       : real > FLT_MAX      ? FLT_MAX
                       : real < -FLT_MAX     ? -FLT_MAX
                                             : (float)real;
        memcpy(value, &narrow, sizeof narrow);
        return equals(number, narrow);
    }
    if (kind == RP_KIND_FIXED) {
        rp_fixed nearest = rp_fixed_from_double(real);
        memcpy(value, &nearest, sizeof nearest);
        return (double)nearest.raw / FIXED_ONE == real && nearest.raw != INT64_MAX;
    }
    return store_integer(number, kind != RP_KIND_UNSIGNED, size_bytes, value);
}

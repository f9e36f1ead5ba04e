// Repeatable test inputs. They do not come from the code under test.
// A statement draws at most once, because C leaves the order of arguments open.
#ifndef REPRISE_TESTS_MATH_SAMPLES_H
#define REPRISE_TESTS_MATH_SAMPLES_H

#include <reprise/fixed.h>
#include <reprise/math.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// REPRISE_MATH_EFFORT=100 takes a hundred times as many samples.
static inline long with_effort(long samples) {
    const char *text = getenv("REPRISE_MATH_EFFORT");
    return text && atol(text) > 1 ? samples * atol(text) : samples;
}

static inline uint64_t any_bits(uint64_t *cursor) {
    *cursor = *cursor * UINT64_C(0x9b05688c2b3e6c1d) + 1;
    uint64_t bits = (*cursor ^ *cursor >> 33) * UINT64_C(0x510e527fade682d1);
    return bits ^ bits >> 31;
}

static inline uint32_t bits_of(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline float float_of(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline float any_float(uint64_t *cursor) {
    return float_of((uint32_t)any_bits(cursor));
}

static inline float float_within(uint64_t *cursor, double limit) {
    return (float)(((double)(any_bits(cursor) >> 11) * 0x1p-52 - 1.0) * limit);
}

static inline rp_vec3 vec3_within(uint64_t *cursor, double limit) {
    rp_vec3 v;
    v.x = float_within(cursor, limit);
    v.y = float_within(cursor, limit);
    v.z = float_within(cursor, limit);
    return v;
}

static inline rp_quat any_rotation(uint64_t *cursor) {
    rp_vec3 v = vec3_within(cursor, 1);
    return rp_quat_normalize((rp_quat){v.x, v.y, v.z, float_within(cursor, 1)});
}

// A number of either sign whose `raw` has at most `bits` bits.
static inline rp_fixed fixed_of_bits(uint64_t *cursor, int bits) {
    return rp_fixed_from_raw((int64_t)any_bits(cursor) >> (63 - bits));
}

// Every order of magnitude is equally likely.
static inline rp_fixed any_fixed(uint64_t *cursor) {
    int bits = (int)(any_bits(cursor) % 64);
    return fixed_of_bits(cursor, bits);
}

#endif

// Hashes of result bits, which must be the same for every compiler, option and platform.
// A change to one of them breaks existing replays.
#include "samples.h"

#include <reprise/random.h>

enum { SAMPLES = 20000 };

static void absorb(uint64_t *hash, uint64_t value) {
    *hash ^= value;
    *hash = any_bits(hash);
}

static void absorb_floats(uint64_t *hash, const void *floats, size_t size_bytes) {
    for (size_t offset = 0; offset < size_bytes; offset += sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, (const char *)floats + offset, sizeof bits);
        absorb(hash, bits);
    }
}

static void float_functions_keep_their_bits(void **state) {
    (void)state;
    uint64_t cursor = 1, hash = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float a = i % 2 ? any_float(&cursor) : float_within(&cursor, i % 4 ? 1 : 100);
        float b = i % 3 ? float_within(&cursor, 10) : any_float(&cursor);
        float results[] = {rp_sin(a), rp_cos(a), rp_tan(a),  rp_asin(a),     rp_acos(a),
                           rp_exp(a), rp_log(a), rp_sqrt(a), rp_atan2(a, b), rp_pow(a, b)};
        absorb_floats(&hash, results, sizeof results);
    }
    assert_int_equal(hash, UINT64_C(0x3d24c2054e2eaa4c));
}

static void geometry_keeps_its_bits(void **state) {
    (void)state;
    uint64_t cursor = 2, hash = 0;
    for (int i = 0; i < SAMPLES / 4; i++) {
        rp_vec3 u = vec3_within(&cursor, 400), v = vec3_within(&cursor, 3);
        rp_quat a = any_rotation(&cursor), b = rp_quat_from_euler(u);
        rp_quat rotations[5] = {b, rp_quat_mul(a, b), rp_quat_slerp(a, b, v.x),
                                rp_quat_from_axis_angle(u, v.y)};
        rp_vec3 vectors[5] = {rp_quat_to_euler(a), rp_quat_rotate(a, u),
                              rp_vec3_normalize(rp_vec3_cross(u, v)), rp_vec3_lerp(u, v, v.z)};
        rp_affine transforms[2] = {
            rp_affine_mul(rp_affine_from_trs(u, a, v), rp_affine_from_trs(v, b, u))};
        absorb(&hash, rp_affine_inverse(transforms[0], &transforms[1]));
        rp_affine_to_trs(transforms[0], NULL, &rotations[4], &vectors[4]);
        absorb_floats(&hash, rotations, sizeof rotations);
        absorb_floats(&hash, vectors, sizeof vectors);
        absorb_floats(&hash, transforms, sizeof transforms);
    }
    assert_int_equal(hash, UINT64_C(0x411075f3effc8fc4));
}

static void fixed_point_keeps_its_bits(void **state) {
    (void)state;
    uint64_t cursor = 3, hash = 0;
    for (int i = 0; i < SAMPLES; i++) {
        rp_fixed a = any_fixed(&cursor), b = any_fixed(&cursor);
        rp_fixed results[] = {rp_fixed_mul(a, b),
                              rp_fixed_div(a, b),
                              rp_fixed_sqrt(a),
                              rp_fixed_sin(a),
                              rp_fixed_cos(a),
                              rp_fixed_tan(a),
                              rp_fixed_asin(a),
                              rp_fixed_acos(a),
                              rp_fixed_atan2(a, b),
                              rp_fixed_exp(a),
                              rp_fixed_log(a),
                              rp_fixed_pow(a, b),
                              rp_fixed_from_float(rp_fixed_to_float(a)),
                              rp_fixed_from_double(rp_fixed_to_double(b) / 3)};
        for (size_t j = 0; j < COUNT(results); j++) {
            absorb(&hash, (uint64_t)results[j].raw);
        }
    }
    assert_int_equal(hash, UINT64_C(0x6e6ca81e0b6647bd));
}

static void random_numbers_keep_their_bits(void **state) {
    (void)state;
    uint64_t cursor = 4, hash = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        rp_tick tick = {.seed = any_bits(&cursor), .number = i, .fixed_step = i / 2};
        uint64_t key = any_bits(&cursor);
        int64_t min = any_fixed(&cursor).raw, max = any_fixed(&cursor).raw;
        absorb(&hash, rp_random(&tick, key, i));
        absorb(&hash, (uint64_t)rp_random_range(&tick, key, 1, min, max));
        absorb(&hash, bits_of(rp_random_float(&tick, key, 2)));
        absorb(&hash, (uint64_t)rp_random_fixed(&tick, key, 3).raw);
    }
    assert_int_equal(hash, UINT64_C(0x731ccd02c1df61c6));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(float_functions_keep_their_bits),
        cmocka_unit_test(geometry_keeps_its_bits),
        cmocka_unit_test(fixed_point_keeps_its_bits),
        cmocka_unit_test(random_numbers_keep_their_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

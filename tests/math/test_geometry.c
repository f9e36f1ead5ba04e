// Vectors, rotations and transforms.
#include "samples.h"

#include <float.h>
#include <math.h>

static const rp_vec3 zero = {0, 0, 0}, one = {1, 1, 1};
static const rp_vec3 unit_x = {1, 0, 0}, unit_y = {0, 1, 0}, unit_z = {0, 0, 1};
static const rp_quat identity = {0, 0, 0, 1};

#define assert_same_bits(type, a, b) assert_memory_equal((type[]){a}, (type[]){b}, sizeof(type))
#define assert_near(a, b, limit) assert_true(rp_vec3_distance(a, b) <= (limit))

static rp_vec3 vec3(float x, float y, float z) {
    return (rp_vec3){x, y, z};
}

static float affine_distance(rp_affine a, rp_affine b) {
    rp_vec3 columns = {rp_vec3_distance(a.x, b.x), rp_vec3_distance(a.y, b.y),
                       rp_vec3_distance(a.z, b.z)};
    return rp_vec3_length(columns) + rp_vec3_distance(a.origin, b.origin);
}

static float rotation_distance(rp_quat a, rp_quat b) {
    return affine_distance(rp_affine_from_trs(zero, a, one), rp_affine_from_trs(zero, b, one));
}

static rp_affine any_transform(uint64_t *cursor) {
    rp_vec3 position = vec3_within(cursor, 5),
            scale = rp_vec3_add(vec3(2, 2, 2), vec3_within(cursor, 1));
    return rp_affine_from_trs(position, any_rotation(cursor), scale);
}

static void vectors_follow_the_usual_algebra(void **state) {
    (void)state;
    rp_vec2 a = {3, 4}, b = {-1, 2}, origin = {0, 0};
    assert_true(rp_vec2_dot(a, b) == 5 && rp_vec2_cross(a, b) == 10);
    assert_true(rp_vec2_distance(rp_vec2_add(a, b), b) == 5);
    assert_true(rp_vec2_normalize(a).y == 0.8f && rp_vec2_lerp(a, b, 0.25f).x == 2);
    assert_same_bits(rp_vec2, rp_vec2_normalize(origin), origin);
    assert_near(rp_vec3_cross(vec3(1, 2, 3), vec3(4, 5, 7)), vec3(-1, 5, -3), 0);
    assert_near(rp_vec3_normalize(vec3(2, 3, 6)), vec3(2.0f / 7, 3.0f / 7, 6.0f / 7), 0);
    assert_same_bits(rp_vec3, rp_vec3_normalize(zero), zero);
    assert_same_bits(rp_vec3, rp_vec3_lerp(vec3(1e9f, 0, 0), one, 1), one);
}

static void euler_angles_apply_roll_then_pitch_then_yaw(void **state) {
    (void)state;
    uint64_t cursor = 1;
    for (int i = 0; i < 2000; i++) {
        rp_vec3 degrees = vec3_within(&cursor, 400), radians = rp_vec3_scale(degrees, RP_PI / 180);
        rp_quat pitch = rp_quat_from_axis_angle(unit_x, radians.x);
        rp_quat yaw = rp_quat_from_axis_angle(vec3(0, 7, 0), radians.y);
        rp_quat roll = rp_quat_from_axis_angle(unit_z, radians.z);
        rp_quat q = rp_quat_from_euler(degrees);
        assert_true(rotation_distance(q, rp_quat_mul(yaw, rp_quat_mul(pitch, roll))) < 3e-6f);
        assert_true(rotation_distance(rp_quat_mul(q, rp_quat_inverse(q)), identity) < 1e-6f);
    }
    assert_near(rp_quat_rotate(rp_quat_from_euler(vec3(0, 90, 0)), unit_z), unit_x, 0);
    assert_near(rp_quat_rotate(rp_quat_from_euler(vec3(90, 0, 0)), unit_y), unit_z, 0);
    assert_near(rp_quat_rotate(rp_quat_from_euler(vec3(0, 0, 90)), unit_x), unit_y, 0);
}

static bool is_negative_zero(float x) {
    return bits_of(x) == 0x80000000;
}

static void right_angles_come_out_clean(void **state) {
    (void)state;
    for (int i = 0; i < 9 * 9 * 9; i++) {
        int x = i % 9 - 4, y = i / 9 % 9 - 4, z = i / 81 - 4;
        rp_vec3 quarters = {(float)x, (float)y, (float)z};
        rp_quat q = rp_quat_from_euler(rp_vec3_scale(quarters, 90));
        rp_vec3 angles = rp_quat_to_euler(q), turned = rp_quat_rotate(q, vec3(1, 2, 4));
        float parts[] = {q.x, q.y, q.z, q.w}, read[] = {angles.x, angles.y, angles.z};
        for (size_t j = 0; j < COUNT(parts); j++) {
            float size = fabsf(parts[j]);
            assert_true(bits_of(parts[j]) == 0 || size == 0.5f || size == sqrtf(0.5f) || size == 1);
        }
        for (size_t j = 0; j < COUNT(read); j++) {
            assert_true(fmodf(read[j], 90) == 0 && read[j] > -180 && !is_negative_zero(read[j]));
        }
        assert_true(fabsf(turned.x * turned.y * turned.z) == 8 &&
                    rp_vec3_dot(turned, turned) == 21);
        assert_true(rotation_distance(rp_quat_from_euler(angles), q) == 0);
    }
}

static void angles_are_read_back_as_written(void **state) {
    (void)state;
    uint64_t cursor = 2;
    for (int i = 0; i < 20000; i++) {
        rp_vec3 v = vec3_within(&cursor, 17999);
        int third = (int)v.x / 3;
        rp_vec3 written = {(float)third / 100, (float)(int)v.y / 100, (float)(int)v.z / 100};
        assert_same_bits(rp_vec3, rp_quat_to_euler(rp_quat_from_euler(written)), written);
    }
    assert_true(rp_quat_to_euler(rp_quat_from_euler(vec3(0, 0x1p100f, 0))).y ==
                fmodf(0x1p100f, 360));
}

static void the_angles_read_give_the_same_rotation(void **state) {
    (void)state;
    uint64_t cursor = 3;
    for (int i = 0; i < 20000; i++) {
        rp_vec3 degrees = vec3_within(&cursor, 180);
        degrees.x = (i % 2 ? 90.0f : -90.0f) + ldexpf(degrees.x, -(i % 27));
        rp_quat q = rp_quat_from_euler(degrees);
        rp_vec3 read = rp_quat_to_euler(q);
        assert_true(fabsf(read.x) <= 90 && fabsf(read.y) <= 180 && fabsf(read.z) <= 180);
        assert_true(rotation_distance(rp_quat_from_euler(read), q) < 2e-6f);
    }
}

static void spin(rp_vec3 start, float degrees_per_tick, int ticks) {
    rp_quat q = rp_quat_from_euler(start);
    rp_vec3 first = rp_quat_to_euler(q), angles = first;
    for (int tick = 0; tick < ticks; tick++) {
        float wanted = angles.y + degrees_per_tick;
        q = rp_quat_normalize(rp_quat_from_euler(vec3(angles.x, wanted, angles.z)));
        angles = rp_quat_to_euler(q);
        if (angles.x != first.x || angles.z != first.z ||
            fabs(remainder((double)angles.y - wanted, 360)) > 4e-5) {
            fail_msg("tick %d: (%.9g, %.9g, %.9g) has become (%.9g, %.9g, %.9g)", tick, first.x,
                     wanted, first.z, angles.x, angles.y, angles.z);
        }
    }
}

static void adding_to_the_yaw_leaves_pitch_and_roll_alone(void **state) {
    (void)state;
    const rp_vec3 starts[] = {{0, 0, 0},         {33.3f, 10, -71.7f}, {90, 0, 25}, {-90, 40, 25},
                              {89.9f, 0, 12.3f}, {-89.9999f, 5, 140}, {180, 0, 0}, {160, 20, 5}};
    for (size_t i = 0; i < COUNT(starts); i++) {
        spin(starts[i], 47.0f / 60, 100000);
    }
    uint64_t cursor = 4;
    for (long i = with_effort(1000); i > 0; i--) {
        rp_vec3 start = vec3_within(&cursor, 180);
        start.x = (i % 2 ? 90.0f : -90.0f) + ldexpf(start.x, -(int)(i % 25));
        spin(start, float_within(&cursor, 20), 100);
    }
}

static void normalizing_twice_is_the_same_as_once(void **state) {
    (void)state;
    uint64_t cursor = 5;
    for (int i = 0; i < 5000; i++) {
        rp_quat q = any_rotation(&cursor);
        assert_true(fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 5e-7f);
        assert_same_bits(rp_quat, rp_quat_normalize(q), q);
    }
    assert_true(rp_quat_normalize((rp_quat){FLT_TRUE_MIN, 0, 0, 0}).x == 1);
    assert_true(rp_quat_normalize((rp_quat){0, -FLT_MAX, 0, 0}).y == -1);
}

static void what_is_not_a_rotation_counts_as_the_identity(void **state) {
    (void)state;
    const float values[] = {0, INFINITY, NAN};
    for (size_t i = 0; i < COUNT(values); i++) {
        rp_vec3 v = {values[i], 0, 0};
        rp_quat q = {values[i], 0, 0, 0}, split;
        rp_affine_to_trs((rp_affine){v, zero, zero, zero}, NULL, &split, NULL);
        assert_same_bits(rp_quat, split, identity);
        assert_same_bits(rp_quat, rp_quat_normalize(q), identity);
        assert_same_bits(rp_quat, rp_quat_from_euler(v), identity);
        assert_same_bits(rp_quat, rp_quat_from_axis_angle(v, 1), identity);
        assert_same_bits(rp_quat, rp_quat_from_axis_angle(one, values[i]), identity);
        assert_same_bits(rp_quat, rp_quat_slerp(q, identity, values[i]), identity);
        assert_same_bits(rp_vec3, rp_quat_to_euler(q), zero);
    }
    assert_near(rp_quat_rotate((rp_quat){0, 0, 0, 0}, one), one, 0);
}

static void slerp_turns_evenly_the_shorter_way(void **state) {
    (void)state;
    uint64_t cursor = 6;
    for (int i = 0; i < 2000; i++) {
        rp_quat a = any_rotation(&cursor);
        rp_vec3 axis = vec3_within(&cursor, 1);
        float angle = ldexpf(float_within(&cursor, 3.1), -(i % 29)),
              t = 0.5f + float_within(&cursor, 1);
        rp_quat b = rp_quat_mul(rp_quat_from_axis_angle(axis, angle), a);
        b = i % 2 ? b : (rp_quat){-b.x, -b.y, -b.z, -b.w};
        rp_quat expected = rp_quat_mul(rp_quat_from_axis_angle(axis, angle * t), a);
        assert_true(rotation_distance(rp_quat_slerp(a, b, t), expected) < 2e-6f);
    }
}

static void a_product_applies_the_child_first_and_an_inverse_undoes_it(void **state) {
    (void)state;
    uint64_t cursor = 7;
    for (int i = 0; i < 2000; i++) {
        rp_affine parent = any_transform(&cursor), child = any_transform(&cursor), inverse;
        rp_affine both = rp_affine_mul(parent, child);
        rp_vec3 point = vec3_within(&cursor, 5), moved = rp_affine_point(both, point);
        assert_near(moved, rp_affine_point(parent, rp_affine_point(child, point)), 5e-5f);
        assert_true(rp_affine_inverse(both, &inverse));
        assert_near(rp_affine_point(inverse, moved), point, 5e-5f);
    }
}

static void a_singular_transform_has_no_inverse(void **state) {
    (void)state;
    uint64_t cursor = 8;
    rp_affine out = {one, one, one, one}, before = out;
    for (int i = 0; i < 2000; i++) {
        rp_affine flat = rp_affine_from_trs(zero, any_rotation(&cursor), vec3(1, 0, 1));
        assert_false(rp_affine_inverse(flat, &out));
    }
    assert_false(rp_affine_inverse(
        (rp_affine){{0.1f, 0.2f, 0.3f}, {0.4f, 0.5f, 0.6f}, {0.7f, 0.8f, 0.9f}, zero}, &out));
    assert_false(rp_affine_inverse((rp_affine){unit_x, unit_y, {0, 0, 1e-40f}, zero}, &out));
    assert_false(rp_affine_inverse((rp_affine){unit_x, unit_y, unit_z, {NAN, 0, 0}}, &out));
    assert_same_bits(rp_affine, out, before);
    rp_vec3 extreme = {1e-30f, 1e-30f, 1e20f};
    assert_true(rp_affine_inverse(rp_affine_from_trs(one, any_rotation(&cursor), extreme), &out));
}

static void splitting_recovers_mirrored_and_flat_transforms(void **state) {
    (void)state;
    uint64_t cursor = 9;
    for (int i = 0; i < 27 * 200; i++) {
        rp_vec3 signs = {(float)(i % 3 - 1), (float)(i / 3 % 3 - 1), (float)(i / 9 % 3 - 1)};
        rp_vec3 position = vec3_within(&cursor, 5), scale = {signs.x * 2, signs.y, signs.z * 0.3f};
        rp_quat rotation =
            i % 2 ? any_rotation(&cursor)
                  : rp_quat_from_euler(vec3((float)(i / 2 % 4 * 90), (float)(i / 8 % 4 * 90),
                                            (float)(i / 32 % 4 * 90)));
        rp_affine m = rp_affine_from_trs(position, rotation, scale);
        rp_affine_to_trs(m, &position, &rotation, &scale);
        assert_true(affine_distance(rp_affine_from_trs(position, rotation, scale), m) < 2e-6f);
        assert_int_equal((scale.x < 0) + (scale.y < 0) + (scale.z < 0),
                         signs.x * signs.y * signs.z < 0);
    }
    rp_vec3 scale;
    rp_affine_to_trs(rp_affine_from_trs(zero, identity, vec3(2, -3, 4)), NULL, NULL, &scale);
    assert_near(scale, vec3(2, -3, 4), 0);
}

static void no_nearby_rotation_fits_a_sheared_transform_better(void **state) {
    (void)state;
    uint64_t cursor = 10;
    for (int i = 0; i < 500; i++) {
        rp_affine parent = any_transform(&cursor),
                  m = rp_affine_mul(parent, any_transform(&cursor));
        rp_vec3 position, scale;
        rp_quat rotation;
        rp_affine_to_trs(m, &position, &rotation, &scale);
        float best = affine_distance(rp_affine_from_trs(position, rotation, scale), m);
        for (int j = 0; j < 10; j++) {
            rp_quat other = rp_quat_mul(rp_quat_from_euler(vec3_within(&cursor, 1)), rotation);
            assert_true(affine_distance(rp_affine_from_trs(position, other, scale), m) >
                        best - 1e-5f);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_follow_the_usual_algebra),
        cmocka_unit_test(euler_angles_apply_roll_then_pitch_then_yaw),
        cmocka_unit_test(right_angles_come_out_clean),
        cmocka_unit_test(angles_are_read_back_as_written),
        cmocka_unit_test(the_angles_read_give_the_same_rotation),
        cmocka_unit_test(adding_to_the_yaw_leaves_pitch_and_roll_alone),
        cmocka_unit_test(normalizing_twice_is_the_same_as_once),
        cmocka_unit_test(what_is_not_a_rotation_counts_as_the_identity),
        cmocka_unit_test(slerp_turns_evenly_the_shorter_way),
        cmocka_unit_test(a_product_applies_the_child_first_and_an_inverse_undoes_it),
        cmocka_unit_test(a_singular_transform_has_no_inverse),
        cmocka_unit_test(splitting_recovers_mirrored_and_flat_transforms),
        cmocka_unit_test(no_nearby_rotation_fits_a_sheared_transform_better),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

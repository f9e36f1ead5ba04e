// Decimal conversion, against the C library's in the "C" locale.
#include "content/json/number.h"
#include "game.h"

#include <float.h>
#include <math.h>

static uint64_t next_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return *seed ^ *seed >> 29;
}

static rp_decimal parsed(const char *text) {
    rp_decimal decimal;
    assert_true(rp_decimal_parse(text, strlen(text), &decimal));
    return decimal;
}

static void assert_read_as_the_c_library_does(const char *text) {
    rp_decimal decimal = parsed(text);
    float single, expected_single = strtof(text, NULL);
    double wide, expected_wide = strtod(text, NULL);
    assert_int_equal(rp_decimal_to_float(&decimal, &single), !isinf(expected_single));
    assert_int_equal(rp_decimal_to_double(&decimal, &wide), !isinf(expected_wide));
    assert_memory_equal(&single, &expected_single, sizeof single);
    assert_memory_equal(&wide, &expected_wide, sizeof wide);
}

static void floats_are_rounded_once(void **state) {
    (void)state;
    // As a double, each of the first two lies exactly halfway between two floats.
    const char *texts[] = {"1.00000005960464478",
                           "7.038531e-26",
                           "16777217",
                           "-0",
                           "1e-46",
                           "3.4028236e38",
                           "1e309",
                           "5e-324",
                           "1e-99999999999",
                           "0e99999999999"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_read_as_the_c_library_does(texts[i]);
    char text[2048];
    snprintf(text, sizeof text, "16777217.%01500d", 1);
    assert_read_as_the_c_library_does(text);

    uint64_t seed = 1;
    for (int i = 0; i < 30000; i++) {
        float low = (float)(next_random(&seed) % 1000000 + 1) / 1000;
        double halfway = ((double)low + nextafterf(low, INFINITY)) / 2;
        snprintf(text, sizeof text, "%.*g", 1 + i % 18, halfway);
        assert_read_as_the_c_library_does(text);
    }
}

static void assert_shortest(double value, bool single) {
    if (!isfinite(value) || value == 0)
        return;
    rp_number_text written = single ? rp_format_float((float)value) : rp_format_double(value);
    assert_true((single ? strtof(written.text, NULL) : strtod(written.text, NULL)) == value);
    int count = parsed(written.text).count;
    char shorter[64];
    snprintf(shorter, sizeof shorter, "%.*e", count > 1 ? count - 2 : 0, value);
    assert_true(count == 1 || (single ? strtof(shorter, NULL) : strtod(shorter, NULL)) != value);
}

static void floats_are_written_in_their_shortest_exact_form(void **state) {
    (void)state;
    assert_string_equal(rp_format_float(0.1f).text, "0.1");
    assert_string_equal(rp_format_float(-1200).text, "-1200");
    assert_string_equal(rp_format_float(0.00025f).text, "0.00025");
    assert_string_equal(rp_format_float(-0.0f).text, "-0.0");
    assert_string_equal(rp_format_float(FLT_MAX).text, "3.4028235e38");
    assert_string_equal(rp_format_float(0x1p-96f).text, "1.2621775e-29");
    assert_string_equal(rp_format_double(DBL_TRUE_MIN).text, "5e-324");
    assert_string_equal(rp_format_double(1e23).text, "1e23");
    uint64_t seed = 2;
    for (int i = 0; i < 30000; i++) {
        union {
            uint64_t bits;
            double wide;
            float single;
        } any = {next_random(&seed)};
        assert_shortest(any.wide, false);
        assert_shortest(any.single, true);
        assert_shortest((double)(any.bits % 1000000007) / 1000, false);
    }
    for (int exponent = -1074; exponent < 1024; exponent++) {
        assert_shortest(ldexp(1, exponent), false);
        assert_shortest(ldexpf(1, exponent), true);
    }
}

static void fixed_point_numbers_come_back_exactly(void **state) {
    (void)state;
    assert_string_equal(rp_format_fixed((rp_fixed)RP_FIXED(-0.1)).text, "-0.1");
    const int64_t edges[] = {INT64_MIN, INT64_MAX, 0, 1, -1, RP_FIXED_SCALE - 1};
    uint64_t seed = 3;
    rp_fixed read;
    for (size_t i = 0; i < 30000; i++) {
        rp_fixed value = {i < 6 ? edges[i] : (int64_t)next_random(&seed)};
        rp_decimal decimal = parsed(rp_format_fixed(value).text);
        assert_true(rp_decimal_to_fixed(&decimal, &read));
        assert_int_equal(read.raw, value.raw);
    }
    rp_decimal half_step = parsed("0.0000000298023223876953125");
    assert_true(rp_decimal_to_fixed(&half_step, &read) && read.raw == 1);
    rp_decimal less = parsed("0.00000002980232238769531249");
    assert_true(rp_decimal_to_fixed(&less, &read) && read.raw == 0);
    rp_decimal too_large = parsed("549755813888");
    assert_false(rp_decimal_to_fixed(&too_large, &read));
}

static void what_is_not_a_number_is_refused(void **state) {
    (void)state;
    const char *texts[] = {"", "-", ".", "1e", "1e+", "1.2.3", "1,5", "0x10", "1 2", "e5", "nano"};
    rp_decimal decimal;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_false(rp_decimal_parse(texts[i], strlen(texts[i]), &decimal));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_rounded_once),
        cmocka_unit_test(floats_are_written_in_their_shortest_exact_form),
        cmocka_unit_test(fixed_point_numbers_come_back_exactly),
        cmocka_unit_test(what_is_not_a_number_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

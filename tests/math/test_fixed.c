// Fixed-point numbers, against MPFR.
#include "samples.h"

#include "../../src/math/wide.h"

#include <math.h>
#include <mpfr.h>

typedef struct function {
    const char *name;
    int usual_bits;
    bool correctly_rounded;
    rp_fixed (*unary)(rp_fixed);
    int (*exact_unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    rp_fixed (*binary)(rp_fixed, rp_fixed);
    int (*exact_binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} function;

enum { TAN, EXP, POW };

static const function functions[] = {
    [TAN] = {"tan", 27, false, rp_fixed_tan, mpfr_tan, NULL, NULL},
    [EXP] = {"exp", 29, false, rp_fixed_exp, mpfr_exp, NULL, NULL},
    [POW] = {"pow", 28, false, NULL, NULL, rp_fixed_pow, mpfr_pow},
    {"sin", 27, false, rp_fixed_sin, mpfr_sin, NULL, NULL},
    {"cos", 27, false, rp_fixed_cos, mpfr_cos, NULL, NULL},
    {"asin", 24, false, rp_fixed_asin, mpfr_asin, NULL, NULL},
    {"acos", 24, false, rp_fixed_acos, mpfr_acos, NULL, NULL},
    {"atan2", 30, false, NULL, NULL, rp_fixed_atan2, mpfr_atan2},
    {"log", 26, false, rp_fixed_log, mpfr_log, NULL, NULL},
    {"sqrt", 63, true, rp_fixed_sqrt, mpfr_sqrt, NULL, NULL},
    {"neg", 63, true, rp_fixed_neg, mpfr_neg, NULL, NULL},
    {"abs", 63, true, rp_fixed_abs, mpfr_abs, NULL, NULL},
    {"floor", 26, true, rp_fixed_floor, mpfr_rint_floor, NULL, NULL},
    {"add", 63, true, NULL, NULL, rp_fixed_add, mpfr_add},
    {"sub", 63, true, NULL, NULL, rp_fixed_sub, mpfr_sub},
    {"mul", 44, true, NULL, NULL, rp_fixed_mul, mpfr_mul},
    {"div", 44, true, NULL, NULL, rp_fixed_div, mpfr_div},
};

// What the contract allows beyond rounding, in steps.
static double allowance(const function *f, rp_fixed result, rp_fixed b) {
    double size = fabs(rp_fixed_to_double(result));
    double growth = f == &functions[TAN]   ? size
                    : f == &functions[POW] ? 1 + fabs(rp_fixed_to_double(b))
                                           : f == &functions[EXP];
    return size * growth * 0x1p-35;
}

// Fails unless the result keeps its contract. Returns its error in steps where the allowance is
// negligible, and 0 elsewhere. Arguments with no real result are only run.
static double check(const function *f, rp_fixed a, rp_fixed b) {
    rp_fixed result = f->unary ? f->unary(a) : f->binary(a, b);
    MPFR_DECL_INIT(exact, 127);
    MPFR_DECL_INIT(other, 127);
    mpfr_set_sj_2exp(exact, a.raw, -24, MPFR_RNDN);
    mpfr_set_sj_2exp(other, b.raw, -24, MPFR_RNDN);
    if (f->unary) {
        f->exact_unary(exact, exact, MPFR_RNDN);
    } else {
        f->exact_binary(exact, exact, other, MPFR_RNDN);
    }
    if (mpfr_nan_p(exact)) {
        return 0;
    }
    mpfr_mul_2si(exact, exact, 24, MPFR_RNDN);
    mpfr_set_sj(other, INT64_MAX, MPFR_RNDN);
    mpfr_min(exact, exact, other, MPFR_RNDN);
    mpfr_set_sj(other, INT64_MIN, MPFR_RNDN);
    mpfr_max(exact, exact, other, MPFR_RNDN);
    int64_t nearest = mpfr_get_sj(exact, MPFR_RNDNA);
    mpfr_set_sj(other, result.raw, MPFR_RNDN);
    mpfr_sub(other, other, exact, MPFR_RNDN);
    double error = fabs(mpfr_get_d(other, MPFR_RNDN)), extra = allowance(f, result, b);
    if (f->correctly_rounded ? result.raw != nearest : error > 0.501 + extra) {
        fail_msg("%s of raw %jd, %jd is off by %g steps", f->name, (intmax_t)a.raw, (intmax_t)b.raw,
                 error);
    }
    return extra < 0.001 ? error : 0;
}

static void results_are_within_the_stated_error(void **state) {
    (void)state;
    for (const function *f = functions; f < functions + COUNT(functions); f++) {
        uint64_t cursor = 1;
        double worst = 0;
        for (long i = with_effort(10000); i > 0; i--) {
            rp_fixed a = i % 2 ? any_fixed(&cursor) : fixed_of_bits(&cursor, f->usual_bits);
            rp_fixed b = i % 2 ? any_fixed(&cursor) : fixed_of_bits(&cursor, f->usual_bits);
            worst = fmax(worst, check(f, a, b));
        }
        print_message("%-5s %.5f steps\n", f->name, worst);
    }
}

static void extremes_and_ties_keep_the_contract(void **state) {
    (void)state;
    const int64_t one = RP_FIXED_SCALE;
    const int64_t raws[] = {0,
                            1,
                            3,
                            one / 2,
                            one - 1,
                            one,
                            one + 1,
                            2 * one,
                            3 * one,
                            25 * one,
                            39 * one,
                            64 * one,
                            one * one - 1,
                            one * one,
                            INT64_MAX / 2,
                            INT64_MAX - 1,
                            INT64_MAX};
    rp_fixed values[2 * COUNT(raws) + 1] = {RP_FIXED_MIN};
    for (size_t i = 0; i < COUNT(raws); i++) {
        values[2 * i + 1].raw = raws[i];
        values[2 * i + 2].raw = -raws[i];
    }
    for (const function *f = functions; f < functions + COUNT(functions); f++) {
        for (size_t i = 0; i < COUNT(values); i++) {
            for (size_t j = 0; j < (f->unary ? 1 : COUNT(values)); j++) {
                check(f, values[i], values[j]);
            }
        }
    }
}

static void steep_results_keep_the_contract(void **state) {
    (void)state;
    uint64_t cursor = 2;
    for (long i = with_effort(2000); i > 0; i--) {
        check(&functions[TAN], rp_fixed_from_double(((double)i + 0.5) * acos(-1)),
              rp_fixed_from_int(0));
        rp_fixed base = rp_fixed_abs(rp_fixed_add(rp_fixed_from_int(1), any_fixed(&cursor)));
        double exponent = float_within(&cursor, 28) / log(rp_fixed_to_double(base));
        check(&functions[POW], base, rp_fixed_from_double(exponent));
    }
}

static void arguments_with_no_real_result_give_the_stated_value(void **state) {
    (void)state;
    const rp_fixed zero = RP_FIXED(0), half = RP_FIXED(0.5), two = RP_FIXED(2),
                   minus_two = RP_FIXED(-2), pi = RP_FIXED_PI;
    assert_int_equal(rp_fixed_div(zero, zero).raw, 0);
    assert_int_equal(rp_fixed_div(two, zero).raw, INT64_MAX);
    assert_int_equal(rp_fixed_div(minus_two, zero).raw, INT64_MIN);
    assert_int_equal(rp_fixed_sqrt(minus_two).raw, 0);
    assert_int_equal(rp_fixed_log(minus_two).raw, INT64_MIN);
    assert_int_equal(rp_fixed_pow(minus_two, half).raw, 0);
    assert_int_equal(rp_fixed_acos(two).raw, 0);
    assert_int_equal(rp_fixed_acos(minus_two).raw, pi.raw);
    assert_int_equal(rp_fixed_asin(two).raw, rp_fixed_acos(zero).raw);
}

static void whole_powers_are_exact(void **state) {
    (void)state;
    for (int64_t base = -30; base <= 30; base++) {
        int64_t power = 1;
        for (int exponent = 0; exponent < 45 && llabs(power) < INT64_C(1) << 50; exponent++) {
            rp_fixed result = rp_fixed_pow(rp_fixed_from_int(base), rp_fixed_from_int(exponent));
            assert_int_equal(result.raw, rp_fixed_from_int(power).raw);
            power *= base;
        }
    }
}

static void conversions_round_to_nearest_and_saturate(void **state) {
    (void)state;
    static const rp_fixed constants[] = {RP_FIXED(-2.5), RP_FIXED(0.1), RP_FIXED(-0x1p-25),
                                         RP_FIXED(0x1p28 + 0x1p-24)};
    assert_int_equal(constants[0].raw, -5 * RP_FIXED_SCALE / 2);
    assert_int_equal(constants[1].raw, 1677722);
    assert_int_equal(constants[2].raw, -1);
    assert_int_equal(constants[3].raw, (INT64_C(1) << 52) + 1);
    assert_int_equal(rp_fixed_from_ratio(11760000, 705600000).raw, 279620);
    assert_int_equal(rp_fixed_from_ratio(2, -3).raw, -11184811);
    assert_int_equal(rp_fixed_from_double(0x1.fffffffffffffp-26).raw, 0);
    assert_int_equal(rp_fixed_from_double(0x1p39).raw, INT64_MAX);
    assert_int_equal(rp_fixed_from_float(-INFINITY).raw, INT64_MIN);
    assert_int_equal(rp_fixed_from_float(NAN).raw, 0);
    assert_int_equal(rp_fixed_from_int(INT64_C(1) << 39).raw, INT64_MAX);
    assert_int_equal(rp_fixed_from_int(INT64_MIN).raw, INT64_MIN);
    assert_int_equal(rp_fixed_to_int(constants[0]), -2);
    assert_true(rp_fixed_to_float(constants[0]) == -2.5f);
    assert_true(rp_fixed_to_double(constants[3]) == 0x1p28 + 0x1p-24);
    assert_int_equal(rp_fixed_compare(constants[0], constants[1]), -1);
    assert_int_equal(rp_fixed_compare(constants[1], constants[1]), 0);
    assert_int_equal(rp_fixed_compare((rp_fixed)RP_FIXED_MAX, (rp_fixed)RP_FIXED_MIN), 1);
}

static void portable_wide_arithmetic_matches_the_compilers(void **state) {
    (void)state;
    uint64_t cursor = 3;
    for (int i = 0; i < 50000; i++) {
        uint64_t a = (uint64_t)any_fixed(&cursor).raw, b = (uint64_t)any_fixed(&cursor).raw;
        wide product = wide_multiply(a, b), portable = portable_multiply(a, b);
        assert_memory_equal(&product, &portable, sizeof product);
        if (b != 0) {
            wide dividend = {a % b, any_bits(&cursor)};
            assert_int_equal(portable_divide(dividend, b), wide_divide(dividend, b));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_within_the_stated_error),
        cmocka_unit_test(extremes_and_ties_keep_the_contract),
        cmocka_unit_test(steep_results_keep_the_contract),
        cmocka_unit_test(arguments_with_no_real_result_give_the_stated_value),
        cmocka_unit_test(whole_powers_are_exact),
        cmocka_unit_test(conversions_round_to_nearest_and_saturate),
        cmocka_unit_test(portable_wide_arithmetic_matches_the_compilers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The float functions, against MPFR.
#include "samples.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <mpfr.h>

typedef struct function {
    const char *name;
    double usual_limit;
    float (*unary)(float);
    int (*exact_unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    float (*binary)(float, float);
    int (*exact_binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} function;

enum { SIN, COS, TAN, ASIN, ACOS, EXP, LOG, SQRT, ATAN2, POW };

static const function functions[] = {
    [SIN] = {"sin", 100, rp_sin, mpfr_sin, NULL, NULL},
    [COS] = {"cos", 100, rp_cos, mpfr_cos, NULL, NULL},
    [TAN] = {"tan", 100, rp_tan, mpfr_tan, NULL, NULL},
    [ASIN] = {"asin", 1, rp_asin, mpfr_asin, NULL, NULL},
    [ACOS] = {"acos", 1, rp_acos, mpfr_acos, NULL, NULL},
    [EXP] = {"exp", 105, rp_exp, mpfr_exp, NULL, NULL},
    [LOG] = {"log", 3, rp_log, mpfr_log, NULL, NULL},
    [SQRT] = {"sqrt", 100, rp_sqrt, mpfr_sqrt, NULL, NULL},
    [ATAN2] = {"atan2", 10, NULL, NULL, rp_atan2, mpfr_atan2},
    [POW] = {"pow", 30, NULL, NULL, rp_pow, mpfr_pow},
};

static double exact_result(const function *f, float a, float b) {
    MPFR_DECL_INIT(first, 53);
    MPFR_DECL_INIT(second, 53);
    mpfr_set_flt(first, a, MPFR_RNDN);
    mpfr_set_flt(second, b, MPFR_RNDN);
    if (f->unary) {
        f->exact_unary(first, first, MPFR_RNDN);
    } else {
        f->exact_binary(first, first, second, MPFR_RNDN);
    }
    return mpfr_get_d(first, MPFR_RNDN);
}

// Fails unless the result keeps its contract, and returns its error in ulp.
static double check(const function *f, float a, float b) {
    errno = 0;
    float result = f->unary ? f->unary(a) : f->binary(a, b);
    assert_int_equal(errno, 0);
    double exact = exact_result(f, a, b), error = 0;
    bool good;
    if (isnan(exact)) {
        good = bits_of(result) == 0x7fc00000;
    } else if (isinf((float)exact) || exact == 0) {
        good = bits_of(result) == bits_of((float)exact);
    } else {
        error = fabs(result - exact) / ldexp(1, ilogb(fmax(fabs(exact), FLT_MIN)) - 23);
        good = error <= 0.501 && !signbit(result) == !signbit(exact);
    }
    if (!good) {
        fail_msg("%s(%a, %a) is %a, not %a", f->name, a, b, result, exact);
    }
    return error;
}

static void results_are_within_the_stated_error(void **state) {
    (void)state;
    for (const function *f = functions; f < functions + COUNT(functions); f++) {
        uint64_t cursor = 1;
        double worst = 0;
        for (long i = with_effort(16000); i > 0; i--) {
            float a = i % 2 ? any_float(&cursor) : float_within(&cursor, f->usual_limit);
            float b = i % 2 ? any_float(&cursor) : float_within(&cursor, f->usual_limit);
            worst = fmax(worst, check(f, a, b));
        }
        print_message("%-5s %.5f ulp\n", f->name, worst);
    }
}

static void special_arguments_behave_as_in_c(void **state) {
    (void)state;
    const float values[] = {0,
                            FLT_TRUE_MIN,
                            FLT_MIN,
                            0.5f,
                            0x1.fffffep-1f,
                            1,
                            0x1.000002p0f,
                            2,
                            2.5f,
                            3,
                            88.72283f,
                            88.72284f,
                            103.97207f,
                            103.97209f,
                            0x1.fffffep19f,
                            0x1p20f,
                            0x1.fffffep23f,
                            0x1p24f,
                            0x1p31f,
                            FLT_MAX,
                            INFINITY,
                            NAN};
    for (const function *f = functions; f < functions + COUNT(functions); f++) {
        for (size_t i = 0; i < 2 * COUNT(values); i++) {
            for (size_t j = 0; j < (f->unary ? 1 : 2 * COUNT(values)); j++) {
                check(f, i % 2 ? -values[i / 2] : values[i / 2],
                      j % 2 ? -values[j / 2] : values[j / 2]);
            }
        }
    }
}

static void angles_next_to_a_quarter_turn_stay_accurate(void **state) {
    (void)state;
    for (int quarters = 1; quarters < 10000000; quarters = (int)ceil(quarters * 1.005)) {
        for (int f = SIN; f <= TAN; f++) {
            check(&functions[f], (float)(quarters * acos(0)), 0);
        }
    }
}

static void powers_stay_accurate_up_to_overflow(void **state) {
    (void)state;
    uint64_t cursor = 2;
    double worst = 0;
    for (long i = with_effort(8000); i > 0; i--) {
        float base = i % 2 ? fabsf(any_float(&cursor))
                           : 1 + float_within(&cursor, ldexp(0.5, -(int)(i % 23)));
        float exponent = (float)(float_within(&cursor, 104) / log((double)base));
        worst = fmax(worst, check(&functions[POW], base, exponent));
        check(&functions[POW], -base, roundf(exponent));
    }
    print_message("pow   %.5f ulp\n", worst);
}

static void powers_that_a_float_can_hold_are_exact(void **state) {
    (void)state;
    for (int base = -40; base <= 40; base++) {
        float power = 1;
        for (int exponent = 0; exponent < 25 && fabsf(power) < 0x1p24f; exponent++) {
            assert_true(rp_pow((float)base, (float)exponent) == power);
            power *= (float)base;
        }
    }
    assert_true(rp_pow(4097, 2) == 4097.0f * 4097.0f);
    assert_true(rp_pow(2, -149) == FLT_TRUE_MIN);
    assert_true(rp_pow(81, 0.25f) == 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_within_the_stated_error),
        cmocka_unit_test(special_arguments_behave_as_in_c),
        cmocka_unit_test(angles_next_to_a_quarter_turn_stay_accurate),
        cmocka_unit_test(powers_stay_accurate_up_to_overflow),
        cmocka_unit_test(powers_that_a_float_can_hold_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

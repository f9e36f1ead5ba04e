// The statistics of the random numbers. The inputs are fixed, so no test here can flake.
#include "samples.h"

#include <reprise/random.h>

#include <math.h>

enum { SEED, NUMBER, FIXED_STEP, KEY, STREAM, INPUTS };

static const rp_tick tick = {.seed = 7, .number = 12, .fixed_step = 12};

static uint64_t draw(const uint64_t inputs[INPUTS]) {
    rp_tick when = {
        .seed = inputs[SEED], .number = inputs[NUMBER], .fixed_step = inputs[FIXED_STEP]};
    return rp_random(&when, inputs[KEY], (uint32_t)inputs[STREAM]);
}

// Chi-squared must be within five deviations of its mean: too even is as wrong as too lumpy.
static void assert_uniform(const int *counts, int cells) {
    double total = 0, squares = 0;
    for (int i = 0; i < cells; i++) {
        total += counts[i];
        squares += (double)counts[i] * counts[i];
    }
    double chi_squared = squares * cells / total - total;
    assert_true(fabs(chi_squared - (cells - 1)) < 5 * sqrt(2.0 * (cells - 1)));
}

static void a_draw_depends_only_on_its_five_inputs(void **state) {
    (void)state;
    rp_tick other = tick;
    other.dt = 1;
    other.dt_fixed.raw = other.duration = other.time = 99;
    assert_int_equal(rp_random(&tick, 1, 2), rp_random(&other, 1, 2));
}

static void any_input_bit_flips_each_output_bit_half_the_time(void **state) {
    (void)state;
    enum { TRIALS = 1600, DEVIATION = 20 };
    for (int bit = 0; bit < STREAM * 64 + 32; bit++) {
        int flips[64] = {0};
        for (uint64_t trial = 0; trial < TRIALS; trial++) {
            uint64_t inputs[INPUTS] = {0};
            inputs[(bit / 64 + 1) % INPUTS] = trial;
            uint64_t before = draw(inputs);
            inputs[bit / 64] ^= UINT64_C(1) << bit % 64;
            uint64_t changed = before ^ draw(inputs);
            for (int i = 0; i < 64; i++) {
                flips[i] += (int)(changed >> i & 1);
            }
        }
        for (int i = 0; i < 64; i++) {
            assert_in_range(flips[i], TRIALS / 2 - 5 * DEVIATION, TRIALS / 2 + 5 * DEVIATION);
        }
    }
}

static void neighbouring_draws_are_independent(void **state) {
    (void)state;
    // Every set of inputs counts up together, as tick number and fixed step usually do.
    for (int moving = 1; moving < 1 << INPUTS; moving++) {
        int high[1024] = {0}, low[1024] = {0};
        uint64_t inputs[INPUTS] = {0};
        for (long i = with_effort(30000); i > 0; i--) {
            uint64_t pair[2];
            for (int j = 0; j < 2; j++) {
                pair[j] = draw(inputs);
                for (int input = 0; input < INPUTS; input++) {
                    inputs[input] += (uint64_t)(moving >> input & 1);
                }
            }
            high[(pair[0] >> 59) * 32 + (pair[1] >> 59)]++;
            low[pair[0] % 32 * 32 + pair[1] % 32]++;
        }
        assert_uniform(high, 1024);
        assert_uniform(low, 1024);
    }
}

static int compare_draws(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static void no_input_can_stand_in_for_another(void **state) {
    (void)state;
    static uint64_t draws[8 * 8 * 8 * 8 * 8];
    for (uint64_t i = 0; i < COUNT(draws); i++) {
        draws[i] = draw((uint64_t[]){i & 7, i >> 3 & 7, i >> 6 & 7, i >> 9 & 7, i >> 12});
    }
    qsort(draws, COUNT(draws), sizeof draws[0], compare_draws);
    for (size_t i = 1; i < COUNT(draws); i++) {
        assert_int_not_equal(draws[i - 1], draws[i]);
    }
}

static void a_range_includes_both_ends_evenly(void **state) {
    (void)state;
    int counts[101] = {0};
    for (uint64_t key = 0; key < 50000; key++) {
        int64_t pick = rp_random_range(&tick, key, 0, -50, 50);
        assert_in_range(pick + 50, 0, 100);
        assert_int_equal(rp_random_range(&tick, key, 0, 50, -50), pick);
        counts[pick + 50]++;
    }
    assert_uniform(counts, 101);
    assert_int_equal(rp_random_range(&tick, 0, 0, INT64_MIN, INT64_MIN), INT64_MIN);
    assert_int_equal(rp_random_range(&tick, 0, 0, INT64_MIN, INT64_MAX),
                     rp_random(&tick, 0, 0) ^ UINT64_C(1) << 63);
}

static void a_huge_range_is_unbiased(void **state) {
    (void)state;
    // Over 3 * 2^62 values, a bare remainder favours the first third, and a bare product favours
    // every third value.
    int counts[9] = {0};
    for (uint64_t key = 0; key < 20000; key++) {
        int64_t pick = rp_random_range(&tick, key, 0, INT64_MIN, INT64_MAX / 2);
        uint64_t offset = (uint64_t)pick - (uint64_t)INT64_MIN;
        assert_in_range(offset >> 62, 0, 2);
        counts[(offset >> 62) * 3 + offset % 3]++;
    }
    assert_uniform(counts, 9);
}

static void fractions_fill_zero_up_to_but_not_one(void **state) {
    (void)state;
    int counts[256] = {0};
    for (uint64_t key = 0; key < 50000; key++) {
        float fraction = rp_random_float(&tick, key, 3);
        assert_true(fraction >= 0 && fraction < 1);
        assert_true(rp_fixed_to_double(rp_random_fixed(&tick, key, 3)) == fraction);
        counts[(int)(fraction * 256)]++;
    }
    assert_uniform(counts, 256);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_draw_depends_only_on_its_five_inputs),
        cmocka_unit_test(any_input_bit_flips_each_output_bit_half_the_time),
        cmocka_unit_test(neighbouring_draws_are_independent),
        cmocka_unit_test(no_input_can_stand_in_for_another),
        cmocka_unit_test(a_range_includes_both_ends_evenly),
        cmocka_unit_test(a_huge_range_is_unbiased),
        cmocka_unit_test(fractions_fill_zero_up_to_but_not_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

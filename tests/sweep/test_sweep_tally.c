// The checkpoint and its statistics, against values that are simply kept and sorted.
#define _XOPEN_SOURCE 700
#include "lab/sweep_tally.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

enum { METRICS = 66, LAST = METRICS - 1, MOST_RUNS = 300, HEADER_BYTES = 64 };

static rp_sweep_identity identity_for(uint64_t runs, uint32_t metrics) {
    return (rp_sweep_identity){.run_count = runs, .variant_count = 1, .metric_count = metrics};
}

static rp_status open_with(rp_sweep_file *file, rp_sweep_identity identity, const char *bytes,
                           size_t size_bytes) {
    FILE *stream = tmpfile();
    assert_non_null(stream);
    int descriptor = dup(fileno(stream));
    fclose(stream);
    assert_int_equal(write(descriptor, bytes, size_bytes), size_bytes);
    return rp_sweep_file_open(file, descriptor, "test", &identity);
}

// The value is that of the last metric.
static void add(rp_sweep_file *file, uint64_t run, const char *failure, int64_t value) {
    uint64_t result[512] = {run};
    uint32_t metrics = file->identity.metric_count;
    rp_result_fail(result, metrics, *failure ? RP_ENDING_FAULT : RP_ENDING_PASSED, 1, failure);
    rp_row_set(rp_result_row(result), metrics, metrics - 1, value);
    assert_int_equal(
        rp_sweep_file_add(file, (const char *)result, rp_result_bytes(metrics, strlen(failure))),
        RP_OK);
}

static int compare(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static void check_against(const rp_tally *tally, int64_t *values, size_t count) {
    const rp_series *series = rp_tally_series(tally, 0, LAST);
    const rp_bins *bins = &tally->bins[LAST];
    qsort(values, count, sizeof *values, compare);
    assert_true(series->count == count && series->min == values[0] &&
                series->max == values[count - 1]);
    assert_int_equal(rp_tally_series(tally, 0, 1)->never, count);
    for (int i = 0; i < RP_PERCENTILE_COUNT; i++) {
        size_t rank = 1;
        while (100 * rank < count * (size_t)rp_percents[i])
            rank++;
        assert_int_equal(series->percentiles[i], values[rank - 1]);
    }
    size_t at = 0;
    rp_sum sum = 0;
    assert_in_range(bins->count, 1, RP_MAX_BINS);
    for (uint32_t bin = 0; bin < bins->count; bin++) {
        for (uint64_t i = 0; i < series->bins[bin]; i++, sum += values[at++])
            assert_true(values[at] >= rp_bin_first(bins, bin) &&
                        values[at] <= rp_bin_last(bins, bin));
    }
    assert_true(at == count && sum == series->sum);
}

static void statistics_are_exact_for_values_of_any_width(void **state) {
    (void)state;
    uint64_t bits = 1;
    for (int shift = 0; shift < 64; shift += 3) {
        size_t count = 1 + (size_t)(63 - shift) * 37 % MOST_RUNS;
        int64_t values[MOST_RUNS];
        rp_sweep_file file;
        assert_int_equal(open_with(&file, identity_for(count + 2, METRICS), "", 0), RP_OK);
        add(&file, count + 1, "its value must not count", INT64_MAX);
        for (size_t run = count; run--;) {
            bits = bits * 6364136223846793005u + 1442695040888963407u;
            values[run] =
                !shift && run < 2 ? (run ? INT64_MIN : INT64_MAX) : (int64_t)bits >> shift;
            add(&file, run, "", values[run]);
        }
        rp_tally tally;
        assert_int_equal(rp_tally_make(&tally, &file), RP_OK);
        check_against(&tally, values, count);
        assert_int_equal(rp_tally_failed(&tally, 0), 1);
        rp_tally_release(&tally);
        rp_sweep_file_close(&file);
    }
}

static void a_mean_rounds_halves_away_from_zero(void **state) {
    (void)state;
    assert_string_equal(rp_series_mean(&(rp_series){.count = 2000, .sum = 1}).text, "0.001");
    assert_string_equal(rp_series_mean(&(rp_series){.count = 2000, .sum = -1}).text, "-0.001");
    assert_string_equal(rp_series_mean(&(rp_series){.count = 2001, .sum = -1}).text, "0.000");
    assert_string_equal(rp_figure_of((rp_sum)INT64_MIN * 4).text, "-36893488147419103232");
}

// Runs 0 and 3 have passed, and run 1 has failed. Returns how many of them are still there.
static int count_survivors(const char *bytes, size_t size_bytes) {
    rp_sweep_file file;
    char text[RP_SWEEP_MESSAGE_BYTES];
    int count = open_with(&file, identity_for(5, 1), bytes, size_bytes) == RP_OK ? 0 : -1;
    const rp_sweep_row *row;
    for (uint64_t run = 0; count >= 0 && (row = rp_sweep_file_next(&file, &run)); run++, count++) {
        assert_true(run != 2 && run != 4 && row->words[0] == run + 10 && row->tick == 1);
        assert_string_equal(rp_sweep_file_message(&file, row, text), run == 1 ? "broken" : "");
    }
    uint64_t missing = 0;
    for (rp_run_range range; count >= 0 && (range = rp_sweep_file_take_missing(&file, 9)).count;)
        missing += range.count;
    assert_true(count < 0 || (file.done == (uint64_t)count && missing == 5 - file.done));
    rp_sweep_file_close(&file);
    return count;
}

static void damage_costs_only_the_rows_that_it_touches(void **state) {
    (void)state;
    rp_sweep_file file;
    char bytes[512];
    assert_int_equal(open_with(&file, identity_for(5, 1), "", 0), RP_OK);
    add(&file, 3, "", 13);
    add(&file, 1, "broken", 11);
    add(&file, 0, "", 10);
    size_t size = (size_t)pread(file.descriptor, bytes, sizeof bytes, 0);
    rp_sweep_file_close(&file);
    assert_int_equal(count_survivors(bytes, size), 3);
    for (size_t at = 0; at < size; at++) {
        bytes[at] ^= 2;
        int count = count_survivors(bytes, size);
        assert_true(at < HEADER_BYTES ? count < 0 : count >= 2);
        bytes[at] ^= 2;
        assert_true(count_survivors(bytes, at) < 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_are_exact_for_values_of_any_width),
        cmocka_unit_test(a_mean_rounds_halves_away_from_zero),
        cmocka_unit_test(damage_costs_only_the_rows_that_it_touches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Statistics by passes over the checkpoint. The first finds each series' bounds. Each later one
// finds eight more bits of every percentile, so nothing is sorted and no value is kept.
#include "lab/sweep_tally.h"

#include "base/message.h"

#include <stdio.h>
#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };
const int rp_percents[RP_PERCENTILE_COUNT] = {5, 25, 50, 75, 95, 99};
static const rp_allocator heap;

// The percentiles of one series, as distances from its minimum.
typedef struct search {
    int unknown_bits;
    uint64_t found[RP_PERCENTILE_COUNT]; // The bits above those.
    uint64_t ranks[RP_PERCENTILE_COUNT]; // From one, among the values that begin so.
    uint64_t counts[RP_PERCENTILE_COUNT][DIGITS];
} search;

typedef struct counter {
    rp_tally *tally;
    search *searches;
    int pass;
} counter;

static void bound(rp_series *series, int64_t value) {
    if (!series->count || value < series->min)
        series->min = value;
    if (!series->count || value > series->max)
        series->max = value;
    series->count++;
    series->sum += value;
}

static void count_digit(search *sought, uint64_t distance) {
    uint64_t top = distance >> (sought->unknown_bits - DIGIT_BITS);
    for (int i = 0; i < RP_PERCENTILE_COUNT; i++)
        if (top >> DIGIT_BITS == sought->found[i])
            sought->counts[i][top % DIGITS]++;
}

static void count_row(counter *self, uint32_t variant, const rp_sweep_row *row) {
    rp_tally *tally = self->tally;
    if (!self->pass)
        tally->endings[variant][row->ending]++;
    for (uint32_t i = 0; i < tally->metric_count && row->ending == RP_ENDING_PASSED; i++) {
        rp_series *series = rp_tally_series(tally, variant, i);
        search *sought = &self->searches[series - tally->series];
        int64_t value = (int64_t)row->words[i];
        if (!rp_row_has(row, tally->metric_count, i))
            series->never += !self->pass;
        else if (!self->pass)
            bound(series, value);
        else if (sought->unknown_bits)
            count_digit(sought, (uint64_t)value - (uint64_t)series->min);
        if (self->pass == 1 && rp_row_has(row, tally->metric_count, i))
            series->bins[(value - tally->bins[i].low) / tally->bins[i].width]++;
    }
}

static void make_pass(counter *self, rp_sweep_file *file) {
    const rp_sweep_row *row;
    for (uint64_t run = 0; (row = rp_sweep_file_next(file, &run)); run++) {
        count_row(self, (uint32_t)(run % file->identity.variant_count), row);
        if (self->tally->pooled)
            count_row(self, self->tally->pooled, row);
    }
    self->pass++;
}

// The narrowest bins that are few enough, of a width such as 1, 2, 5, 10 or 20.
static rp_bins choose_bins(const rp_series *all) {
    static const int steps[] = {1, 2, 5};
    for (rp_sum power = 1; all->count; power *= 10) {
        for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
            rp_sum width = power * steps[i], low = all->min - (all->min % width + width) % width;
            if ((all->max - low) / width < RP_MAX_BINS)
                return (rp_bins){low, width, (uint32_t)((all->max - low) / width + 1)};
        }
    }
    return (rp_bins){0};
}

static void begin_search(search *sought, const rp_series *series) {
    for (uint64_t span = (uint64_t)series->max - (uint64_t)series->min; span; span >>= DIGIT_BITS)
        sought->unknown_bits += DIGIT_BITS;
    for (int i = 0; i < RP_PERCENTILE_COUNT; i++)
        sought->ranks[i] = (series->count * (uint64_t)rp_percents[i] + 99) / 100;
}

// Returns whether another pass is needed.
static bool narrow(search *sought, rp_series *series) {
    for (int i = 0; i < RP_PERCENTILE_COUNT; i++) {
        uint64_t digit = 0;
        for (; sought->unknown_bits && digit < DIGITS - 1 &&
               sought->counts[i][digit] < sought->ranks[i];
             digit++)
            sought->ranks[i] -= sought->counts[i][digit];
        if (sought->unknown_bits)
            sought->found[i] = sought->found[i] << DIGIT_BITS | digit;
        series->percentiles[i] = (int64_t)((uint64_t)series->min + sought->found[i]);
    }
    memset(sought->counts, 0, sizeof sought->counts);
    if (sought->unknown_bits)
        sought->unknown_bits -= DIGIT_BITS;
    return sought->unknown_bits != 0;
}

static void *take(rp_tally *tally, size_t count, size_t item_bytes) {
    return rp_arena_allocate(&heap, &tally->arena, (count + 1) * item_bytes);
}

rp_status rp_tally_make(rp_tally *tally, rp_sweep_file *file) {
    uint32_t variants = file->identity.variant_count;
    *tally = (rp_tally){.metric_count = file->identity.metric_count,
                        .pooled = variants > 1 ? variants : 0};
    size_t series_count = (tally->pooled + (size_t)1) * tally->metric_count;
    counter self = {tally, take(tally, series_count, sizeof(search)), 0};
    tally->endings = take(tally, tally->pooled, sizeof *tally->endings);
    tally->series = take(tally, series_count, sizeof *tally->series);
    tally->bins = take(tally, tally->metric_count, sizeof *tally->bins);
    if (!self.searches || !tally->endings || !tally->series || !tally->bins)
        return rp_error_set(&file->error, RP_OUT_OF_MEMORY, "out of memory");
    make_pass(&self, file);
    for (uint32_t i = 0; i < tally->metric_count; i++)
        tally->bins[i] = choose_bins(rp_tally_series(tally, tally->pooled, i));
    for (size_t i = 0; i < series_count; i++)
        begin_search(&self.searches[i], &tally->series[i]);
    for (bool more = series_count != 0; more;) {
        make_pass(&self, file);
        more = false;
        for (size_t i = 0; i < series_count; i++)
            more |= narrow(&self.searches[i], &tally->series[i]);
    }
    return file->error.status;
}

void rp_tally_release(rp_tally *tally) {
    rp_arena_release(&heap, &tally->arena);
}

uint64_t rp_tally_failed(const rp_tally *tally, uint32_t variant) {
    uint64_t failed = 0;
    for (int ending = RP_ENDING_PASSED + 1; ending < RP_ENDING_COUNT; ending++)
        failed += tally->endings[variant][ending];
    return failed;
}

int64_t rp_bin_first(const rp_bins *bins, uint32_t bin) {
    rp_sum first = bins->low + bins->width * bin;
    return first < INT64_MIN ? INT64_MIN : (int64_t)first;
}

int64_t rp_bin_last(const rp_bins *bins, uint32_t bin) {
    rp_sum last = bins->low + bins->width * (bin + 1) - 1;
    return last > INT64_MAX ? INT64_MAX : (int64_t)last;
}

static rp_figure write_decimal(rp_sum number, int decimals) {
    rp_figure figure;
    char *end = figure.text + sizeof figure.text, *out = end;
    *--out = '\0';
    rp_sum rest = number < 0 ? -number : number;
    for (int place = 0; rest || place <= decimals; place++, rest /= 10) {
        if (decimals && place == decimals)
            *--out = '.';
        *--out = (char)('0' + rest % 10);
    }
    if (number < 0)
        *--out = '-';
    memmove(figure.text, out, (size_t)(end - out));
    return figure;
}

rp_figure rp_figure_of(rp_sum number) {
    return write_decimal(number, 0);
}

rp_figure rp_series_mean(const rp_series *series) {
    rp_sum count = series->count;
    return write_decimal((series->sum * 2000 + (series->sum < 0 ? -count : count)) / (2 * count),
                         3);
}

// The statistics of a checkpoint. All are exact, and only runs that passed enter them.
#ifndef REPRISE_LAB_SWEEP_TALLY_H
#define REPRISE_LAB_SWEEP_TALLY_H

#include "lab/sweep_file.h"

__extension__ typedef __int128 rp_sum;

enum { RP_PERCENTILE_COUNT = 6, RP_MAX_BINS = 20 };
enum { RP_P5, RP_P25, RP_P50, RP_P75, RP_P95, RP_P99 };
extern const int rp_percents[RP_PERCENTILE_COUNT];

// One metric with one value of --vary. With a count of zero, only `never` means anything.
typedef struct rp_series {
    uint64_t never, count;
    int64_t min, max;
    rp_sum sum;
    int64_t percentiles[RP_PERCENTILE_COUNT]; // By nearest rank.
    uint64_t bins[RP_MAX_BINS];
} rp_series;

// The bins of a metric, which its series share so that they can be compared.
typedef struct rp_bins {
    rp_sum low, width;
    uint32_t count;
} rp_bins;

// Where there are several variants, one more follows them that pools them all.
typedef struct rp_tally {
    uint32_t metric_count;
    uint32_t pooled;                      // The index of the variant that holds every run.
    uint64_t (*endings)[RP_ENDING_COUNT]; // By variant.
    rp_series *series;
    rp_bins *bins; // By metric.
    rp_arena arena;
} rp_tally;

// Release it whether or not this succeeds. The file's `error` says why it did not.
rp_status rp_tally_make(rp_tally *tally, rp_sweep_file *file);
void rp_tally_release(rp_tally *tally);

static inline rp_series *rp_tally_series(const rp_tally *tally, uint32_t variant, uint32_t metric) {
    return &tally->series[(size_t)variant * tally->metric_count + metric];
}

uint64_t rp_tally_failed(const rp_tally *tally, uint32_t variant);

// The least and the greatest value of a bin.
int64_t rp_bin_first(const rp_bins *bins, uint32_t bin);
int64_t rp_bin_last(const rp_bins *bins, uint32_t bin);

typedef struct rp_figure {
    char text[48];
} rp_figure;

rp_figure rp_figure_of(rp_sum number);

// Rounded to three decimals, halves away from zero. The count must not be zero.
rp_figure rp_series_mean(const rp_series *series);

#endif

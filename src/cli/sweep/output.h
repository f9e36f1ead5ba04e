// A sweep's results in their four forms. Each depends on the plan and the rows alone, and never on
// time, paths or the way that the work was split.
#ifndef REPRISE_CLI_SWEEP_OUTPUT_H
#define REPRISE_CLI_SWEEP_OUTPUT_H

#include "cli/sweep/plan.h"
#include "lab/sweep_tally.h"

typedef struct rp_sweep_results {
    const rp_sweep_plan *plan;
    rp_sweep_file *file;
    rp_tally tally;
} rp_sweep_results;

typedef void rp_sweep_printer(const rp_sweep_results *results, FILE *out);
rp_sweep_printer rp_sweep_print_text, rp_sweep_print_json, rp_sweep_print_csv,
    rp_sweep_print_report;

typedef struct rp_sweep_failure {
    uint64_t next_run;
    uint64_t seed, tick;
    uint32_t variant;
    rp_ending ending;
    const char *message; // Without its tick. It lies in `room`.
    char room[RP_SWEEP_MESSAGE_BYTES];
} rp_sweep_failure;

// Steps through the failures in order, from one that is all zero.
bool rp_sweep_next_failure(const rp_sweep_results *results, rp_sweep_failure *failure);

// A series as a row of a table.
enum { RP_COLUMN_COUNT = RP_PERCENTILE_COUNT + 6 };
extern const char *const rp_column_names[RP_COLUMN_COUNT];
rp_figure rp_series_cell(const rp_series *series, int column);

// Such as "7" or "10..19".
rp_figure rp_bin_label(const rp_bins *bins, uint32_t bin);

// The seeds, the ticks, the scene and the bot, in a line.
const char *rp_sweep_describe(const rp_sweep_plan *plan);

#endif

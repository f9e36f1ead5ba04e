// A sweep's results as CSV, with a line for each run.
#include "cli/sweep/output.h"

#include <inttypes.h>
#include <string.h>

static void print_cell(const char *text, FILE *out) {
    fputc(',', out);
    if (!text[strcspn(text, ",\"\r\n")]) {
        fputs(text, out);
        return;
    }
    fputc('"', out);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1)
        fprintf(out, "%.*s\"\"", (int)(quote - text), text);
    fprintf(out, "%s\"", text);
}

static void print_row(const rp_sweep_results *results, uint64_t run, const rp_sweep_row *row,
                      FILE *out) {
    const rp_sweep_plan *plan = results->plan;
    uint32_t metric_count = plan->identity.metric_count;
    fprintf(out, "%" PRIu64, rp_seed_of(plan, run));
    if (plan->variation.count)
        print_cell(plan->variation.values[rp_variant_of(plan, run)], out);
    fprintf(out, ",%s,%" PRIu64, rp_ending_name((rp_ending)row->ending), row->tick);
    for (uint32_t metric = 0; metric < metric_count; metric++) {
        fputc(',', out);
        if (rp_row_has(row, metric_count, metric))
            fprintf(out, "%" PRId64, (int64_t)row->words[metric]);
    }
    rp_sweep_failure failure;
    failure.next_run = run;
    bool failed = row->ending != RP_ENDING_PASSED && rp_sweep_next_failure(results, &failure);
    print_cell(failed ? failure.message : "", out);
    fputc('\n', out);
}

// Many readers keep only the last column of a name.
static void print_heading(const char *metric, FILE *out) {
    if (!strcmp(metric, "seed") || !strcmp(metric, "outcome") || !strcmp(metric, "tick") ||
        !strcmp(metric, "message"))
        fprintf(out, ",metric.%s", metric);
    else
        print_cell(metric, out);
}

void rp_sweep_print_csv(const rp_sweep_results *results, FILE *out) {
    const rp_sweep_plan *plan = results->plan;
    fputs("seed", out);
    if (plan->variation.count)
        print_cell(plan->variation.path, out);
    fputs(",outcome,tick", out);
    for (uint32_t metric = 0; metric < plan->identity.metric_count; metric++)
        print_heading(plan->metrics[metric]->name, out);
    fputs(",message\n", out);
    const rp_sweep_row *row;
    for (uint64_t run = 0; (row = rp_sweep_file_next(results->file, &run)); run++)
        print_row(results, run, row, out);
}

// A sweep's results for a terminal: a table and a histogram for each metric, and the first
// failures.
#include "cli/sweep/output.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_FAILURES = 10, ALL_BARS_WIDTH = 48, LEAST_BAR_WIDTH = 6 };

static int wider(int width, const char *text) {
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void print_endings(const rp_tally *tally, uint32_t variant, FILE *out) {
    const uint64_t *endings = tally->endings[variant];
    fprintf(out, "%" PRIu64 " passed, %" PRIu64 " failed", endings[RP_ENDING_PASSED],
            rp_tally_failed(tally, variant));
    bool any = false;
    for (rp_ending ending = RP_ENDING_INVARIANT; ending < RP_ENDING_COUNT; ending++) {
        if (endings[ending])
            fprintf(out, "%s%s %" PRIu64, any ? ", " : " (", rp_ending_name(ending),
                    endings[ending]);
        any |= endings[ending] != 0;
    }
    fputs(any ? ")\n" : "\n", out);
}

static void print_table(const rp_sweep_results *results, uint32_t metric, FILE *out) {
    const rp_variation *variation = &results->plan->variation;
    uint32_t variants = results->plan->identity.variant_count;
    int value_width = variation->count ? wider(0, "value") : 0, widths[RP_COLUMN_COUNT];
    for (uint32_t i = 0; i < variation->count; i++)
        value_width = wider(value_width, variation->values[i]);
    if (variation->count)
        fprintf(out, "  %-*s", value_width, "value");
    for (int column = 0; column < RP_COLUMN_COUNT; column++) {
        widths[column] = wider(0, rp_column_names[column]);
        for (uint32_t i = 0; i < variants; i++)
            widths[column] =
                wider(widths[column],
                      rp_series_cell(rp_tally_series(&results->tally, i, metric), column).text);
        fprintf(out, "  %*s", widths[column], rp_column_names[column]);
    }
    for (uint32_t i = 0; i < variants; i++) {
        fputc('\n', out);
        if (variation->count)
            fprintf(out, "  %-*s", value_width, variation->values[i]);
        for (int column = 0; column < RP_COLUMN_COUNT; column++)
            fprintf(out, "  %*s", widths[column],
                    rp_series_cell(rp_tally_series(&results->tally, i, metric), column).text);
    }
    fputc('\n', out);
}

static void print_histogram(const rp_sweep_results *results, uint32_t metric, FILE *out) {
    static const char bar[ALL_BARS_WIDTH + 1] = "################################################";
    const rp_variation *variation = &results->plan->variation;
    const rp_bins *bins = &results->tally.bins[metric];
    uint32_t variants = results->plan->identity.variant_count;
    uint64_t tallest = 1, room = ALL_BARS_WIDTH / (variation->count ? variation->count : 1);
    room = room < LEAST_BAR_WIDTH ? LEAST_BAR_WIDTH : room;
    int label_width = 0;
    for (uint32_t bin = 0; bin < bins->count; bin++) {
        label_width = wider(label_width, rp_bin_label(bins, bin).text);
        for (uint32_t i = 0; i < variants; i++) {
            uint64_t count = rp_tally_series(&results->tally, i, metric)->bins[bin];
            tallest = count > tallest ? count : tallest;
        }
    }
    int count_width = wider(0, rp_figure_of(tallest).text),
        cell_width = count_width + 1 + (int)room;
    fputc('\n', out);
    for (uint32_t i = 0; i < variation->count; i++)
        fprintf(out, "%*s  %-*.*s%s", i ? 0 : label_width + 2, "",
                i + 1 < variants ? cell_width : 0, cell_width, variation->values[i],
                i + 1 < variants ? "" : "\n");
    for (uint32_t bin = 0; bin < bins->count; bin++) {
        fprintf(out, "  %*s", label_width, rp_bin_label(bins, bin).text);
        for (uint32_t i = 0; i < variants; i++) {
            uint64_t count = rp_tally_series(&results->tally, i, metric)->bins[bin];
            fprintf(out, "  %*" PRIu64, count_width, count);
            if (count || i + 1 < variants)
                fprintf(out, " %-*.*s", i + 1 < variants ? (int)room : 0,
                        (int)((count * room + tallest - 1) / tallest), bar);
        }
        fputc('\n', out);
    }
}

static void print_failures(const rp_sweep_results *results, FILE *out) {
    const rp_variation *variation = &results->plan->variation;
    rp_sweep_failure failure = {0};
    fputs("\nFailures\n", out);
    for (int shown = 0; shown < SHOWN_FAILURES && rp_sweep_next_failure(results, &failure);
         shown++) {
        fprintf(out, "  seed %" PRIu64, failure.seed);
        if (variation->count)
            fprintf(out, ", value %s", variation->values[failure.variant]);
        fprintf(out, ", tick %" PRIu64 ": %.*s\n", failure.tick,
                (int)strcspn(failure.message, "\n"), failure.message);
    }
    if (results->file->failed > SHOWN_FAILURES)
        fprintf(out, "  and %" PRIu64 " more, which --json and --csv list\n",
                results->file->failed - SHOWN_FAILURES);
}

void rp_sweep_print_text(const rp_sweep_results *results, FILE *out) {
    const rp_sweep_plan *plan = results->plan;
    fprintf(out, "%s: %s\n", plan->workspace->project.name, rp_sweep_describe(plan));
    if (results->file->done < plan->identity.run_count)
        fprintf(out, "Interrupted after %" PRIu64 " of %" PRIu64 " %s\n", results->file->done,
                plan->identity.run_count, rp_runs_noun(plan, plan->identity.run_count));
    for (uint32_t i = 0; i < plan->identity.variant_count; i++) {
        if (plan->variation.count)
            fprintf(out, "%s = %s: ", plan->variation.path, plan->variation.values[i]);
        print_endings(&results->tally, i, out);
    }
    for (uint32_t metric = 0; metric < plan->identity.metric_count; metric++) {
        fprintf(out, "\n%s\n", plan->metrics[metric]->name);
        print_table(results, metric, out);
        if (results->tally.bins[metric].count)
            print_histogram(results, metric, out);
    }
    if (results->file->failed)
        print_failures(results, out);
}

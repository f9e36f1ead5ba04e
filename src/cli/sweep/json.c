// A sweep's results as one line of JSON, written as it is made, since it lists every failure.
#include "cli/sweep/output.h"

#include "content/json/writer.h"

#include <string.h>

static const rp_allocator heap;

static void put_number(rp_json_writer *json, const char *key, rp_sum number) {
    rp_json_add_literal(json, key, rp_figure_of(number).text);
}

static void put_value(rp_json_writer *json, const rp_variation *variation, uint32_t variant) {
    if (!variation->count)
        return;
    rp_json_add_literal(json, "value", variation->values[variant]);
}

static void put_series(rp_json_writer *json, const rp_series *series, const rp_bins *bins) {
    for (int column = 0; column < RP_COLUMN_COUNT; column++) {
        rp_figure cell = rp_series_cell(series, column);
        rp_json_add_literal(json, rp_column_names[column],
                            strcmp(cell.text, "-") == 0 ? "null" : cell.text);
    }
    rp_json_add_open(json, "histogram", '[');
    for (uint32_t bin = 0; bin < bins->count; bin++) {
        rp_json_open(json, '{', true);
        put_number(json, "from", rp_bin_first(bins, bin));
        put_number(json, "to", rp_bin_last(bins, bin));
        put_number(json, "count", series->bins[bin]);
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
}

static void put_variant(rp_json_writer *json, const rp_sweep_results *results, uint32_t variant) {
    const rp_tally *tally = &results->tally;
    put_number(json, "passed", tally->endings[variant][RP_ENDING_PASSED]);
    put_number(json, "failed", rp_tally_failed(tally, variant));
    rp_json_add_open(json, "metrics", '{');
    for (uint32_t metric = 0; metric < tally->metric_count; metric++) {
        rp_json_add_open(json, results->plan->metrics[metric]->name, '{');
        put_series(json, rp_tally_series(tally, variant, metric), &tally->bins[metric]);
        rp_json_close(json, '}');
    }
    rp_json_close(json, '}');
}

static void put_variants(rp_json_writer *json, const rp_sweep_results *results) {
    const rp_variation *variation = &results->plan->variation;
    rp_json_add_string(json, "vary", variation->path);
    rp_json_add_open(json, "variants", '[');
    for (uint32_t i = 0; i < variation->count; i++) {
        rp_json_open(json, '{', true);
        put_value(json, variation, i);
        put_variant(json, results, i);
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
}

static void flush(rp_json_writer *json, FILE *out) {
    if (json->text.size)
        fwrite(json->text.bytes, 1, json->text.size, out);
    json->text.size = 0;
}

static void put_failures(rp_json_writer *json, const rp_sweep_results *results, FILE *out) {
    rp_json_add_open(json, "failures", '[');
    for (rp_sweep_failure failure = {0}; rp_sweep_next_failure(results, &failure);) {
        rp_json_open(json, '{', true);
        put_number(json, "seed", failure.seed);
        put_value(json, &results->plan->variation, failure.variant);
        put_number(json, "tick", failure.tick);
        rp_json_add_string(json, "kind", rp_ending_name(failure.ending));
        rp_json_add_string(json, "message", failure.message);
        rp_json_close(json, '}');
        flush(json, out);
    }
    rp_json_close(json, ']');
}

void rp_sweep_print_json(const rp_sweep_results *results, FILE *out) {
    const rp_sweep_plan *plan = results->plan;
    rp_json_writer json = {.allocator = &heap};
    rp_json_open(&json, '{', true);
    put_number(&json, "first_seed", plan->first_seed);
    put_number(&json, "last_seed", plan->last_seed);
    rp_json_add_literal(&json, "complete",
                        results->file->done == plan->identity.run_count ? "true" : "false");
    put_variant(&json, results, results->tally.pooled);
    if (plan->variation.count)
        put_variants(&json, results);
    put_failures(&json, results, out);
    rp_json_close(&json, '}');
    if (rp_json_finish(&json) != RP_OK)
        results->file->error = (rp_error){RP_OUT_OF_MEMORY, "out of memory"};
    flush(&json, out);
    rp_buffer_release(&heap, &json.text);
}

// Prints results and judges them. A target is met only if every side that it names has run.
#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const char *const unit_names[] = {
    [PER_ACTOR] = "ns/actor",      [PER_SURVIVOR] = "ns/actor",  [PER_MATCH] = "ns/match",
    [PER_ADD_OR_REMOVE] = "ns/op", [PER_TICK] = "ns/tick",       [PER_PASS] = "ns",
    [PER_CALL] = "ns/call",        [BYTES_PER_ACTOR] = "B/actor"};

void bench_print_heading(void) {
    printf("%-19s %7s %-8s", "workload", "n", "unit");
    for (int side = 0; side < SIDE_COUNT; side++)
        printf(" %9s", bench_side_names[side]);
    printf("  %-15s %-25s %s\n", "ratio", "target", "met");
}

static void print_cost(double cost) {
    int decimals = (cost < 1) + (cost < 10) + (cost < 100);
    printf(" %9.*f", decimals, cost);
}

static const char *rivals_name(unsigned against) {
    for (int side = 0; side < SIDE_COUNT; side++)
        if (against == 1u << side)
            return bench_side_names[side];
    return "both";
}

static void describe_target(bench_target target, char *text, size_t size_bytes) {
    if (target.goal == UNDER)
        (void)snprintf(text, size_bytes, "under %g", target.factor);
    else
        (void)snprintf(text, size_bytes,
                       target.goal == FASTER ? "%gx faster than %s" : "within %gx of %s",
                       target.factor, rivals_name(target.against));
}

// Writes the ratio in the terms of the target, and returns the verdict.
static const char *judge(const bench_result *result, char *ratio_text, size_t size_bytes) {
    bench_target target = result->row->target;
    const bench_entry *ours = bench_best(result, SIDE_REPRISE);
    if (!ours)
        return "-";
    if (target.goal == UNDER)
        return ours->cost < target.factor ? "yes" : "NO";

    double rival_cost = INFINITY;
    bool complete = true;
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!(target.against >> side & 1))
            continue;
        const bench_entry *rival = bench_best(result, (bench_side)side);
        if (rival)
            rival_cost = fmin(rival_cost, rival->cost);
        else
            complete = false;
    }
    if (isinf(rival_cost))
        return "-";
    bool faster = target.goal == FASTER;
    double ratio = faster ? rival_cost / ours->cost : ours->cost / rival_cost;
    (void)snprintf(ratio_text, size_bytes, "%.2fx %s", ratio, faster ? "as fast" : "the cost");
    if (faster ? ratio < target.factor : ratio > target.factor)
        return "NO";
    return complete ? "yes" : "-";
}

static void print_setup(const bench_entry *entry) {
    printf("  %-34s%*s", entry->source->setup, 10 * (int)entry->side, "");
    print_cost(entry->cost);
    printf("\n");
}

void bench_print_row(const bench_result *result, bool verbose) {
    const bench_row *row = result->row;
    printf("%-19s %7" PRIu32 " %-8s", row->workload, result->count, unit_names[row->unit]);
    for (int side = 0; side < SIDE_COUNT; side++) {
        const bench_entry *best = bench_best(result, (bench_side)side);
        if (best)
            print_cost(best->cost);
        else
            printf(" %9s", "-");
    }
    char ratio[32] = "-";
    char target[48];
    const char *verdict = judge(result, ratio, sizeof ratio);
    describe_target(row->target, target, sizeof target);
    printf("  %-15s %-25s %s\n", ratio, target, verdict);

    for (size_t i = 0; i < result->entry_count; i++) {
        const bench_entry *entry = &result->entries[i];
        if (entry->source->setup && (verbose || entry->source->aside))
            print_setup(entry);
    }
}

static void print_json_details(const bench_result *result) {
    char ratio[32] = "";
    char target[48];
    const char *verdict = judge(result, ratio, sizeof ratio);
    describe_target(result->row->target, target, sizeof target);
    printf(
        ", \"unit\": \"%s\", \"ratio\": \"%s\", \"target\": \"%s\", \"met\": \"%s\", \"setups\": [",
        unit_names[result->row->unit], ratio, target, verdict);
    for (size_t i = 0; i < result->entry_count; i++) {
        const bench_entry *entry = &result->entries[i];
        printf("%s{\"side\": \"%s\", \"name\": \"%s\", \"cost\": %.4f, \"aside\": %s}",
               i ? ", " : "", bench_side_names[entry->side], bench_setup_name(entry->source),
               entry->cost, entry->source->aside ? "true" : "false");
    }
    printf("]");
}

void bench_print_json(const bench_result *result, bool verbose) {
    printf("{\"workload\": \"%s\", \"n\": %" PRIu32, result->row->workload, result->count);
    for (int side = 0; side < SIDE_COUNT; side++) {
        const bench_entry *best = bench_best(result, (bench_side)side);
        if (best)
            printf(", \"%s\": %.4f", bench_side_names[side], best->cost);
    }
    if (verbose)
        print_json_details(result);
    printf("}\n");
}

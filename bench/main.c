// The benchmark's command line. Standard output holds results and nothing else.
#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, SMALL_COUNT = 4000, SMALL_PASSES = 4 };

static const char usage[] =
    "usage: scripts/bench [options]\n"
    "  --quick           fewer repetitions, and none of the slowest set-ups\n"
    "  --small           each workload once, with few actors and passes, to count instructions\n"
    "  --json            one object a line in place of the table\n"
    "  --verbose         show every set-up of a side, and not only its best; in JSON, the target "
    "too\n"
    "  --workload A,B    only these workloads\n"
    "  --size N          only the rows with N actors\n"
    "  --side A,B        only these of reprise, floor, flecs and entt\n"
    "  --setup A,B       only these set-ups; one with no name is `default`\n"
    "  --repetitions N   repeat each row N times\n"
    "Exit status: 1 if checksums differ or a side fails, 2 for wrong usage.\n"
    "A missed target is no failure. To profile a row, run the program under\n"
    "valgrind --tool=callgrind --toggle-collect=bench_timed_pass.\n";

__attribute__((noreturn)) static void refuse(const char *problem, const char *argument) {
    (void)fprintf(stderr, "bench: %s \"%s\"; see --help\n", problem, argument);
    exit(EXIT_USAGE);
}

// Takes the value that follows the option at the cursor.
static const char *take_text(char ***cursor) {
    const char *option = **cursor;
    if (!*++*cursor)
        refuse("a value must follow", option);
    return **cursor;
}

static uint32_t take_number(char ***cursor) {
    const char *text = take_text(cursor);
    char *end;
    long long number = strtoll(text, &end, 10);
    if (*end || number < 1 || number > UINT32_MAX)
        refuse("expected a positive whole number, not", text);
    return (uint32_t)number;
}

static void print_help(void) {
    printf("%sWorkloads:\n", usage);
    for (const bench_row *row = bench_rows; row->workload; row++)
        printf("  %s\n", row->workload);
}

static bench_options parse_options(char **arguments) {
    bench_options options = {0};
    for (char **cursor = arguments; *cursor; cursor++) {
        if (strcmp(*cursor, "--quick") == 0) {
            options.quick = true;
        } else if (strcmp(*cursor, "--small") == 0) {
            options.small = true;
        } else if (strcmp(*cursor, "--json") == 0) {
            options.json = true;
        } else if (strcmp(*cursor, "--verbose") == 0) {
            options.verbose = true;
        } else if (strcmp(*cursor, "--workload") == 0) {
            options.workloads = take_text(&cursor);
        } else if (strcmp(*cursor, "--side") == 0) {
            options.sides = take_text(&cursor);
        } else if (strcmp(*cursor, "--setup") == 0) {
            options.setups = take_text(&cursor);
        } else if (strcmp(*cursor, "--size") == 0) {
            options.count = take_number(&cursor);
        } else if (strcmp(*cursor, "--repetitions") == 0) {
            options.repetitions = take_number(&cursor);
        } else if (strcmp(*cursor, "--help") == 0) {
            print_help();
            exit(0);
        } else {
            refuse("unknown option", *cursor);
        }
    }
    return options;
}

static size_t list_length(const char *list) {
    size_t length = 1;
    for (; *list; list++)
        length += *list == ',';
    return length;
}

static void check_names(const bench_options *options) {
    size_t workloads = 0;
    for (const bench_row *row = bench_rows; row->workload; row++)
        workloads += bench_selected(options->workloads, row->workload);
    if (options->workloads && workloads != list_length(options->workloads))
        refuse("unknown or repeated workload in", options->workloads);

    size_t sides = 0;
    for (int side = 0; side < SIDE_COUNT; side++)
        sides += bench_selected(options->sides, bench_side_names[side]);
    if (options->sides && sides != list_length(options->sides))
        refuse("unknown or repeated side in", options->sides);
}

static void mention_missing_sides(const bench_options *options) {
    bool built[SIDE_COUNT] = {false};
    for (const bench_suite *suite = bench_suites; suite->cases; suite++)
        built[suite->side] = true;
    for (int side = 0; side < SIDE_COUNT; side++)
        if (!built[side] && bench_selected(options->sides, bench_side_names[side]))
            (void)fprintf(stderr,
                          "bench: %s was not found and is left out; install it, and name its "
                          "prefix in CMAKE_PREFIX_PATH\n",
                          bench_side_names[side]);
}

// Returns whether any case ran.
static bool run_row(const bench_row *row, bench_size size, const bench_options *options,
                    bool first) {
    if (!size.count || (options->count && options->count != size.count) ||
        !bench_selected(options->workloads, row->workload))
        return false;
    if (options->small && size.count > SMALL_COUNT)
        size.count = SMALL_COUNT;
    if (options->small && size.timed_passes > SMALL_PASSES)
        size.timed_passes = SMALL_PASSES;
    bench_result result = bench_measure(row, size, options);
    if (!result.entry_count)
        return false;
    if (options->json) {
        bench_print_json(&result, options->verbose);
    } else {
        if (first)
            bench_print_heading();
        bench_print_row(&result, options->verbose);
    }
    (void)fflush(stdout);
    return true;
}

int main(int argument_count, char **arguments) {
    bench_options options = parse_options(arguments + (argument_count > 0));
    check_names(&options);
    mention_missing_sides(&options);
    bool ran = false;
    for (const bench_row *row = bench_rows; row->workload; row++)
        for (size_t i = 0; i < (options.small ? 1 : MAX_SIZES); i++)
            ran |= run_row(row, row->sizes[i], &options, !ran);
    if (!ran)
        (void)fprintf(stderr, "bench: no case matches these filters; see --help\n");
    return ran ? 0 : EXIT_USAGE;
}

// What the forms of a sweep's results share.
#include "cli/sweep/output.h"

#include "base/message.h"

#include <inttypes.h>
#include <string.h>

const char *const rp_column_names[RP_COLUMN_COUNT] = {
    "never", "count", "min", "p5", "p25", "p50", "p75", "p95", "p99", "max", "mean", "sum"};
enum {
    NEVER,
    COUNT,
    MIN,
    FIRST_PERCENTILE,
    MAX = FIRST_PERCENTILE + RP_PERCENTILE_COUNT,
    MEAN,
    SUM
};

rp_figure rp_series_cell(const rp_series *series, int column) {
    if (column == NEVER || column == COUNT)
        return rp_figure_of(column == NEVER ? series->never : series->count);
    if (column == SUM)
        return rp_figure_of(series->sum);
    if (!series->count)
        return (rp_figure){"-"};
    if (column == MEAN)
        return rp_series_mean(series);
    return rp_figure_of(column == MIN   ? series->min
                        : column == MAX ? series->max
                                        : series->percentiles[column - FIRST_PERCENTILE]);
}

rp_figure rp_bin_label(const rp_bins *bins, uint32_t bin) {
    rp_figure label = rp_figure_of(rp_bin_first(bins, bin));
    if (bins->width > 1)
        snprintf(label.text, sizeof label.text, "%" PRId64 "..%" PRId64, rp_bin_first(bins, bin),
                 rp_bin_last(bins, bin));
    return label;
}

bool rp_sweep_next_failure(const rp_sweep_results *results, rp_sweep_failure *failure) {
    const rp_sweep_row *row = NULL;
    while (results->file->failed && (row = rp_sweep_file_next(results->file, &failure->next_run)) &&
           row->ending == RP_ENDING_PASSED)
        failure->next_run++;
    if (!row)
        return false;
    failure->seed = rp_seed_of(results->plan, failure->next_run);
    failure->variant = rp_variant_of(results->plan, failure->next_run++);
    failure->tick = row->tick;
    failure->ending = (rp_ending)row->ending;
    failure->message = rp_sweep_file_message(results->file, row, failure->room);
    char tick[32];
    size_t length = (size_t)snprintf(tick, sizeof tick, "tick %" PRIu64 ": ", row->tick);
    if (strncmp(failure->message, tick, length) == 0)
        failure->message += length;
    return true;
}

const char *rp_sweep_describe(const rp_sweep_plan *plan) {
    rp_arena *arena = &plan->workspace->project.arena;
    bool may_finish = rp_game_rules(plan->workspace->loaded.game)->finished != NULL;
    bool has_bot = plan->bot == RP_BOT_GAME && rp_game_rules(plan->workspace->loaded.game)->bot;
    const char *seeds =
        plan->first_seed == plan->last_seed
            ? rp_format(arena, "seed %" PRIu64, plan->first_seed)
            : rp_format(arena, "seeds %" PRIu64 "..%" PRIu64, plan->first_seed, plan->last_seed);
    return rp_format(arena, "%s, %s, %s, %s", seeds,
                     plan->ticks.given
                         ? rp_format(arena, "%s%" PRIu64 " tick%s", may_finish ? "at most " : "",
                                     plan->ticks.value, rp_plural(plan->ticks.value))
                         : "until the game has finished",
                     plan->scene_path ? plan->scene_name : "no scene",
                     has_bot                      ? "the game's bot"
                     : plan->bot == RP_BOT_RANDOM ? "the random bot"
                                                  : "no bot");
}

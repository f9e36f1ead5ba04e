// Hands a sweep's first failures to the shrinker, each with its value of --vary.
#include "cli/sweep/shrink.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/outcome.h"
#include "cli/shrink/shrink.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

typedef struct varied {
    const rp_variation *variation;
    uint32_t variant;
} varied;

// The defaults stay as they are, since a replay could not bring others with it.
static void vary_before_setup(rp_world *world, void *context) {
    const varied *self = context;
    rp_variation_apply(self->variation, self->variant, world, false);
}

static int vary_after_setup(rp_world *world, void *context) {
    const varied *self = context;
    return rp_variation_apply(self->variation, self->variant, world, true) ? RP_EXIT_BAD_INPUT
                                                                           : RP_EXIT_SUCCESS;
}

static const char *for_shell(rp_arena *arena, const char *word) {
    if (!word[strcspn(word, " \t\n!\"#$&'()*;<>?[\\]`{|}~")])
        return word;
    const char *quoted = "'";
    for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1)
        quoted = rp_format(arena, "%s%.*s'\\''", quoted, (int)(quote - word), word);
    return rp_format(arena, "%s%s'", quoted, word);
}

static void tell(const rp_sweep_plan *plan, const rp_shrunk *shrunk, const char *replay) {
    rp_project *project = &plan->workspace->project;
    if (!shrunk->failed) {
        if (!rp_interrupted())
            rp_console_say("It does not fail again, so there is no replay.%s",
                           plan->variation.default_count
                               ? " A replay cannot give the value to actors that are spawned later."
                               : "");
        return;
    }
    size_t length = strlen(shrunk->text);
    rp_console_say("%.*s", (int)(length - (length && shrunk->text[length - 1] == '\n')),
                   shrunk->text);
    if (shrunk->written)
        rp_console_say("To see it: reprise replay %s %s", for_shell(&project->arena, project->path),
                       for_shell(&project->arena, replay));
}

static int shrink(const rp_sweep_plan *plan, const rp_sweep_failure *failure, const char *folder) {
    rp_workspace *workspace = plan->workspace;
    rp_arena *arena = &workspace->project.arena;
    const rp_variation *variation = &plan->variation;
    varied value = {variation, failure->variant};
    const char *name =
        rp_format(arena, "seed_%" PRIu64 "%s.replay", failure->seed,
                  variation->count ? rp_format(arena, "_value_%" PRIu32, value.variant + 1) : "");
    rp_shrink_options options = {.scene = plan->scene,
                                 .seed = failure->seed,
                                 .ticks = plan->ticks,
                                 .bot = plan->bot,
                                 .timeout_seconds = plan->timeout_seconds,
                                 .prepare = vary_after_setup,
                                 .context = &value,
                                 .replay = rp_path_under(arena, folder, name)};
    rp_console_say("\nShrinking seed %" PRIu64 "%s", failure->seed,
                   variation->count ? rp_format(arena, " with %s = %s", variation->path,
                                                variation->values[value.variant])
                                    : "");
    workspace->before_setup = vary_before_setup;
    workspace->before_setup_context = &value;
    rp_shrunk shrunk;
    int status = rp_shrink_seed(workspace, &options, &shrunk);
    workspace->before_setup = NULL;
    workspace->before_setup_context = NULL;
    if (status == RP_EXIT_SUCCESS)
        tell(plan, &shrunk, options.replay);
    rp_shrunk_release(&shrunk);
    return status;
}

// A killed worker is not the game's doing, and a game that never finishes has no last tick.
static bool can_shrink(const rp_sweep_plan *plan, const rp_sweep_failure *failure) {
    return failure->ending != RP_ENDING_KILLED &&
           (plan->ticks.given || failure->tick < RP_SWEEP_MOST_TICKS);
}

int rp_sweep_shrink(const rp_sweep_results *results, uint64_t count, const char *folder) {
    rp_project *project = &results->plan->workspace->project;
    if (!folder)
        folder = rp_path_under(&project->arena, project->path, ".reprise/replays");
    int status = RP_EXIT_SUCCESS;
    for (rp_sweep_failure failure = {0};
         count && !status && !rp_interrupted() && rp_sweep_next_failure(results, &failure);) {
        if (!can_shrink(results->plan, &failure))
            continue;
        if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
            rp_console_say("cannot make the folder for replays %s: %s", folder, strerror(errno));
            return RP_EXIT_BAD_INPUT;
        }
        status = shrink(results->plan, &failure, folder);
        count--;
    }
    return status;
}

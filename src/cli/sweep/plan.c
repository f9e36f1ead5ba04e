// From a sweep's options to its plan, and to the hashes by which checkpoints and ranks agree.
#include "cli/sweep/plan.h"

#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/console.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { DEFAULT_TIMEOUT_SECONDS = 10 };

// Returns the rest of the text, or null.
static const char *read_seed(const char *text, uint64_t *seed) {
    char *end;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !errno ? end : NULL;
}

static bool read_seeds(const char *text, rp_sweep_plan *plan) {
    const char *rest = read_seed(text, &plan->first_seed);
    plan->last_seed = plan->first_seed;
    if (rest && strncmp(rest, "..", 2) == 0)
        rest = read_seed(rest + 2, &plan->last_seed);
    return rest && !*rest && plan->first_seed <= plan->last_seed;
}

static bool read_seconds(const char *text, double *seconds) {
    char *end;
    *seconds = strtod(text, &end);
    return !text[strspn(text, "0123456789.")] && !*end && *seconds >= 0.1 && *seconds <= 1e6;
}

int rp_sweep_plan_begin(rp_sweep_plan *plan, const rp_sweep_options *options) {
    *plan = (rp_sweep_plan){.scene = options->scene,
                            .ticks = options->ticks,
                            .timeout_seconds = DEFAULT_TIMEOUT_SECONDS};
    if (!options->seeds)
        rp_console_say("reprise sweep: --seeds is missing; give a range, such as --seeds 0..999");
    else if (!read_seeds(options->seeds, plan))
        rp_console_say("reprise sweep: --seeds takes FIRST..LAST, whole numbers of up to 64 bits "
                       "with the lower first, not \"%s\"",
                       options->seeds);
    else if (options->timeout && !read_seconds(options->timeout, &plan->timeout_seconds))
        rp_console_say("reprise sweep: --timeout takes seconds from 0.1 to 1000000, not \"%s\"",
                       options->timeout);
    else
        return RP_EXIT_SUCCESS;
    return RP_EXIT_BAD_INPUT;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

static uint64_t hash_file(uint64_t hash, const char *root, const char *name) {
    rp_arena arena = {0};
    struct stat status;
    const char *path = rp_path_under(&arena, root, name);
    if (stat(path, &status) == 0) {
        hash = hash_text(hash, rp_format(&arena, "%s %jd", name, (intmax_t)status.st_size));
        FILE *file = fopen(path, "rb");
        char block[1 << 14];
        for (size_t size; file && (size = fread(block, 1, sizeof block, file));)
            hash = XXH3_64bits_withSeed(block, size, hash);
        if (file)
            fclose(file);
    }
    rp_give_back(&arena);
    return hash;
}

// Of the sources and not the module, which differs with the compiler and the project's place.
static uint64_t hash_game(const rp_sweep_plan *plan) {
    static const char *const folders[] = {"src", "scripts", "scenes", "prefabs", "data", "assets"};
    const char *root = plan->workspace->project.root;
    rp_arena arena = {0};
    rp_words files = {0};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        rp_files_list(&arena, root, folders[i], &files, NULL);
    uint64_t hash = hash_file(0, root, "reprise.json");
    for (size_t i = 0; i < files.count; i++)
        hash = hash_file(hash, root, files.items[i]);
    rp_give_back(&arena);
    return hash;
}

static uint64_t hash_options(const rp_sweep_plan *plan) {
    rp_project *project = &plan->workspace->project;
    const rp_variation *variation = &plan->variation;
    uint64_t hash =
        hash_text(0, rp_format(&project->arena, "%" PRIu64 "..%" PRIu64 " %d %" PRIu64 " %s %g %s",
                               plan->first_seed, plan->last_seed, plan->ticks.given,
                               plan->ticks.value, rp_bot_names[plan->bot], plan->timeout_seconds,
                               variation->count ? variation->path : ""));
    for (uint32_t i = 0; i < variation->count; i++)
        hash = hash_text(hash, variation->values[i]);
    return hash_file(hash, project->root, plan->scene_name);
}

static void find_metrics(rp_sweep_plan *plan, rp_arena *arena, const rp_game *game) {
    const rp_spec *spec;
    uint32_t *count = &plan->identity.metric_count;
    for (size_t i = 0; (spec = rp_game_spec(game, i)); i++) {
        if (spec->kind != RP_SPEC_INVARIANT) {
            plan->metrics = rp_make_room(arena, plan->metrics, *count, sizeof *plan->metrics);
            plan->metrics[(*count)++] = spec;
        }
    }
}

static int count_runs(rp_sweep_plan *plan) {
    uint32_t variants = plan->variation.count ? plan->variation.count : 1;
    if (plan->last_seed - plan->first_seed >= RP_SWEEP_MAX_RUNS / variants) {
        rp_console_say("reprise sweep: --seeds takes at most %" PRIu64 " seeds at a time",
                       RP_SWEEP_MAX_RUNS / variants);
        return RP_EXIT_BAD_INPUT;
    }
    plan->identity.first_seed = plan->first_seed;
    plan->identity.variant_count = variants;
    plan->identity.run_count = (plan->last_seed - plan->first_seed + 1) * variants;
    return RP_EXIT_SUCCESS;
}

int rp_sweep_plan_finish(rp_sweep_plan *plan, const rp_sweep_options *options,
                         rp_workspace *workspace) {
    const rp_game *game = workspace->loaded.game;
    rp_arena *arena = &workspace->project.arena;
    rp_error error;
    plan->workspace = workspace;
    plan->scene_name = rp_workspace_scene_name(workspace, plan->scene);
    if (options->vary && rp_variation_parse(&plan->variation, arena, game, options->vary, &error)) {
        rp_console_say("reprise sweep: --vary: %s", error.message);
        return RP_EXIT_BAD_INPUT;
    }
    if (rp_workspace_find_scene(workspace, plan->scene, &plan->scene_path) ||
        rp_bot_choose(game, options->bot, rp_bot_for_sweep(game), &plan->bot) || count_runs(plan))
        return RP_EXIT_BAD_INPUT;
    plan->ticks = rp_tick_limit(game, plan->ticks);
    find_metrics(plan, arena, game);
    rp_statics_note(&plan->statics, arena, workspace->loaded.library);
    plan->statics.unknowable |= options->isolate;
    plan->identity.game_hash = hash_game(plan);
    plan->identity.options_hash = hash_options(plan);
    return RP_EXIT_SUCCESS;
}

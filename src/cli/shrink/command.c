// reprise shrink: turns one failing seed into the least replay that shows its failure.
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/console.h"
#include "cli/outcome.h"
#include "cli/shrink/shrink.h"

#include <inttypes.h>

typedef struct shrink_arguments {
    const char *project;
    const char *scene;
    const char *bot;
    const char *record;
    rp_number seed;
    rp_number ticks;
    rp_number timeout;
    rp_number budget;
    bool json;
} shrink_arguments;

static void print_result(const rp_shrunk *shrunk, const rp_shrink_options *options, bool json) {
    if (shrunk->text)
        fputs(shrunk->text, stdout);
    else if (!shrunk->failed)
        rp_console_say("seed %" PRIu64
                       " does not fail with --bot %s, so there is nothing to shrink",
                       options->seed, rp_bot_names[options->bot]);
    if (json && shrunk->json)
        puts(shrunk->json);
    else if (json && !shrunk->failed)
        printf("{\"seed\": %" PRIu64 ", \"replay\": null, \"steps\": [], \"failure\": null}\n",
               options->seed);
}

static int shrink(rp_workspace *workspace, const shrink_arguments *arguments) {
    const rp_game *game = workspace->loaded.game;
    rp_shrink_options options = {.scene = arguments->scene,
                                 .seed = arguments->seed.value,
                                 .ticks = arguments->ticks,
                                 .timeout_seconds = (double)arguments->timeout.value,
                                 .budget_seconds = (double)arguments->budget.value,
                                 .replay = arguments->record};
    if (!options.replay)
        options.replay =
            rp_format(&workspace->project.arena, "seed-%" PRIu64 ".replay", options.seed);
    if (rp_bot_choose(game, arguments->bot, rp_bot_for_sweep(game), &options.bot) ||
        rp_check_apart((rp_named_path){"replay", options.replay},
                       (rp_named_path){"scene", rp_workspace_scene_path(workspace, options.scene)}))
        return RP_EXIT_BAD_INPUT;
    rp_interrupt_catch();
    rp_shrunk shrunk;
    int status = rp_shrink_seed(workspace, &options, &shrunk);
    if (shrunk.failed || (status == RP_EXIT_SUCCESS && !rp_interrupted()))
        print_result(&shrunk, &options, arguments->json);
    status = rp_first_failure(status, shrunk.failed ? RP_EXIT_GAME_FAILED : RP_EXIT_SUCCESS);
    rp_shrunk_release(&shrunk);
    return status;
}

static int run(const void *parsed) {
    const shrink_arguments *arguments = parsed;
    rp_workspace workspace;
    int status = rp_workspace_open(&workspace, arguments->project);
    if (status == RP_EXIT_SUCCESS)
        status = shrink(&workspace, arguments);
    status = rp_first_failure(status, rp_workspace_close(&workspace));
    rp_interrupt_pass_on();
    return status;
}

#define AT(member) offsetof(shrink_arguments, member)
static const rp_option options[] = {
    RP_PROJECT_OPTION(AT(project)),
    {"--seed", "N", RP_OPTION_NUMBER, AT(seed), .help = "The seed that fails (default: 0)"},
    RP_SCENE_OPTION(AT(scene)),
    {"--ticks", "N", RP_OPTION_NUMBER, AT(ticks),
     .help = "Run at most N ticks (default: until the game has\nfinished, or 600 if it has no such "
             "rule)"},
    {"--bot", RP_BOT_CHOICES, RP_OPTION_TEXT, AT(bot),
     .help = "Who plays (default: the game's bot, or the random\none if it has none)"},
    {"--record", "REPLAY", RP_OPTION_TEXT, AT(record),
     .help = "Where the replay goes (default: seed-N.replay)"},
    {"--timeout", "SECONDS", RP_OPTION_NUMBER, AT(timeout), .least = 1,
     .help = "A tick that lasts longer is a hang (default: 10)"},
    {"--budget", "SECONDS", RP_OPTION_NUMBER, AT(budget), .least = 1,
     .help = "Settle for what has been found by then (default: 60)"},
    {"--json", NULL, RP_OPTION_FLAG, AT(json),
     .help =
         "End standard output with a line of JSON that holds\nsteps, failure, causes and replay"},
    {0},
};

const rp_subcommand rp_shrink_command = {
    .name = "shrink",
    .summary = "Reduce a failing seed to the least input and commands, as a replay",
    .details = "The exit status is 1 if the seed fails, and 0 if there is nothing to shrink.\n\n"
               "Example: reprise shrink my_game --seed 7 --bot random --record bug.replay\n",
    .options = options,
    .arguments_size = sizeof(shrink_arguments),
    .run = run,
};

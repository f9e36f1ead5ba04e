// reprise check: runs a game as `reprise run` would, under a checker.
#include "base/message.h"
#include "cli/check_fresh.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "cli/diff_json.h"
#include "cli/outcome.h"
#include "cli/quiet.h"
#include "project/imports.h"

#include <reprise/check.h>
#include <reprise/snapshot.h>

#include <errno.h>
#include <inttypes.h>
#include <string.h>

typedef struct check_arguments {
    const char *project;
    const char *scene;
    const char *bot;
    rp_number seed;
    rp_number ticks;
    bool json;
} check_arguments;

typedef struct checkup {
    rp_workspace workspace;
    rp_bot bot;
    rp_fresh fresh;
    rp_why_failure failure;
    rp_json_writer line; // Its list of findings is open until the end.
    uint64_t finding_count;
    bool ran;
    uint64_t tick, actors, hash;
    double seconds;
} checkup;

static int check_imports(checkup *check) {
    const char *module = check->workspace.loaded.build.module;
    rp_words functions = {0}, advice = {0};
    rp_error error;
    if (module && rp_find_unportable_imports(&check->workspace.project.arena, module, &functions,
                                             &advice, &error)) {
        rp_console_say("%s", error.message);
        return RP_EXIT_BAD_INPUT;
    }
    for (size_t i = 0; i < functions.count; i++) {
        rp_console_say("an unportable call: the game imports %s from the C library\n    %s",
                       functions.items[i], advice.items[i]);
        rp_json_open(&check->line, '{', true);
        rp_line_put_text(&check->line, "kind", "unportable_call");
        rp_line_put_text(&check->line, "function", functions.items[i]);
        rp_line_put_text(&check->line, "advice", advice.items[i]);
        rp_json_close(&check->line, '}');
    }
    check->finding_count += functions.count;
    return RP_EXIT_SUCCESS;
}

static int open_fresh(checkup *check, uint64_t seed) {
    const rp_workspace *workspace = &check->workspace;
    if (rp_fresh_open(&check->fresh, workspace->loaded.game, workspace->project.tick_rate, seed,
                      check->bot))
        return RP_EXIT_SUCCESS;
    rp_console_say("cannot start a process for the check: %s", strerror(errno));
    return RP_EXIT_BAD_INPUT;
}

static void report_finding(checkup *check, const rp_finding *finding) {
    char text[2048];
    rp_finding_print(finding, text, sizeof text);
    rp_console_say("%s\n    %s", text, finding->advice);
    rp_json_open(&check->line, '{', true);
    rp_line_put_text(&check->line, "kind", rp_finding_name(finding->kind));
    rp_line_put_difference(&check->line, &finding->difference);
    rp_line_put_number(&check->line, "count", finding->count);
    rp_line_put_text(&check->line, "cause", finding->cause);
    rp_line_put_text(&check->line, "advice", finding->advice);
    rp_json_close(&check->line, '}');
    check->finding_count++;
}

static void set_quiet(void *world, bool quiet) {
    rp_crash_guard_note(quiet ? "while it was rolled back, resumed or scrambled" : NULL,
                        rp_world_tick(world));
    rp_set_quiet(NULL, quiet);
}

// The checker can say more about what it finds, so the fresh process is heard only after it.
static rp_status check_tick(checkup *check, rp_checker *checker) {
    rp_world *world = check->workspace.world;
    rp_status status = rp_fresh_begin_tick(&check->fresh, world);
    if (!status)
        status = rp_bot_run(world, check->bot);
    if (!status)
        status = rp_checker_step(checker);
    if (!status)
        status = rp_fresh_end_tick(&check->fresh, world);
    return status ? status : rp_why_check(world, &check->failure);
}

static rp_status step(checkup *check, rp_checker *checker, rp_number ticks) {
    rp_world *world = check->workspace.world;
    bool (*finished)(rp_world *) = rp_game_rules(rp_world_game(world))->finished;
    ticks = rp_tick_limit(rp_world_game(world), ticks);
    rp_progress progress = rp_progress_begin(ticks.value);
    rp_status status = RP_OK;
    for (uint64_t done = 0; !status && (!ticks.given || done < ticks.value);) {
        if (finished && finished(world))
            break;
        status = check_tick(check, checker);
        rp_progress_update(&progress, ++done);
    }
    check->seconds = rp_progress_end(&progress);
    return status;
}

static int play(checkup *check, const check_arguments *arguments) {
    rp_world *world = check->workspace.world;
    void (*report)(rp_world *) = rp_game_rules(rp_world_game(world))->report;
    rp_checker *checker = rp_checker_create(
        world, &(rp_checker_options){
                   .seed = arguments->seed.value, .set_quiet = set_quiet, .context = world});
    rp_status status = checker ? step(check, checker, arguments->ticks) : RP_OUT_OF_MEMORY;
    if (status && status != RP_CHECK_FAILED)
        rp_workspace_explain(&check->workspace);
    if (status == RP_FAULT && !check->failure.kind)
        rp_why_take_fault(&check->failure, rp_world_tick(world)->number, rp_world_error(world));
    for (size_t i = 0; checker && rp_checker_finding(checker, i); i++)
        report_finding(check, rp_checker_finding(checker, i));
    if (check->fresh.finding.count)
        report_finding(check, &check->fresh.finding);
    if (!status && report) {
        rp_crash_guard_note("in its report", rp_world_tick(world));
        report(world);
    }
    // The report may follow a pointer that the last trial left in a static variable.
    rp_checker_destroy(checker);
    check->ran = true;
    check->tick = rp_world_tick(world)->number;
    check->actors = rp_world_get_stats(world).actors;
    check->hash = rp_world_hash(world);
    return status || check->finding_count ? RP_EXIT_GAME_FAILED : RP_EXIT_SUCCESS;
}

static int print_outcome(checkup *check, bool json) {
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, check->hash);
    if (check->ran)
        rp_console_say("tick %" PRIu64 ", %" PRIu64 " actor%s, hash %s, %.3f s, %" PRIu64
                       " finding%s",
                       check->tick, check->actors, rp_plural(check->actors), hash, check->seconds,
                       check->finding_count, rp_plural(check->finding_count));
    if (!check->ran || !json) {
        rp_buffer_release(check->line.allocator, &check->line.text);
        return RP_EXIT_SUCCESS;
    }
    rp_json_close(&check->line, ']');
    rp_line_put_number(&check->line, "tick", check->tick);
    rp_line_put_number(&check->line, "actors", check->actors);
    rp_line_put_text(&check->line, "hash", hash);
    rp_why_put_failure(&check->line, &check->failure);
    return rp_line_print(&check->line);
}

static int run(const void *parsed) {
    const check_arguments *arguments = parsed;
    checkup check = {.line = rp_line_begin()};
    rp_json_add_open(&check.line, "findings", '[');
    int status = rp_workspace_open(&check.workspace, arguments->project);
    if (status == RP_EXIT_SUCCESS)
        status =
            rp_bot_choose(check.workspace.loaded.game, arguments->bot, RP_BOT_GAME, &check.bot);
    if (status == RP_EXIT_SUCCESS)
        status = check_imports(&check);
    if (status == RP_EXIT_SUCCESS)
        status = open_fresh(&check, arguments->seed.value);
    if (status == RP_EXIT_SUCCESS)
        status = rp_workspace_start(&check.workspace, arguments->scene,
                                    (rp_world_options){.seed = arguments->seed.value});
    if (status == RP_EXIT_SUCCESS)
        status = play(&check, arguments);
    rp_fresh_close(&check.fresh);
    status = rp_first_failure(status, rp_workspace_close(&check.workspace));
    return rp_first_failure(status, print_outcome(&check, arguments->json));
}

#define AT(member) offsetof(check_arguments, member)
static const rp_option options[] = {
    RP_PROJECT_OPTION(AT(project)),
    RP_SCENE_OPTION(AT(scene)),
    {"--seed", "N", RP_OPTION_NUMBER, AT(seed),
     .help = "The seed of the world and of the checks (default: 0)"},
    {"--ticks", "N", RP_OPTION_NUMBER, AT(ticks),
     .help = "Run at most N ticks (default: until the game has\nfinished, or 600 if it has no such "
             "rule)"},
    {"--bot", RP_BOT_CHOICES, RP_OPTION_TEXT, AT(bot),
     .help = "Who plays (default: the game's bot, if it has one)"},
    {"--json", NULL, RP_OPTION_FLAG, AT(json),
     .help = "End standard output with a line of JSON that holds\nfindings, tick, actors, hash and "
             "failure"},
    {0},
};

const rp_subcommand rp_check_command = {
    .name = "check",
    .summary = "Run a game, and find what would make it differ between runs",
    .details = "It stops after the first tick that has a finding. The exit status is 1 if there\n"
               "is a finding, or the game broke an invariant, had a fault or crashed.\n\n"
               "Example: reprise check my_game --seed 7 --ticks 1000\n",
    .options = options,
    .arguments_size = sizeof(check_arguments),
    .run = run,
};

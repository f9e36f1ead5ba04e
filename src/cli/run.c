// reprise run: steps one world as fast as it goes or in real time, and says how it ended.
#include "cli/bots.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/console.h"
#include "cli/online/online.h"
#include "cli/trace.h"
#include "cli/watch.h"
#include "world/world.h"

#include <reprise/chronicle.h>
#include <reprise/replay.h>

typedef struct run_arguments {
    const char *project;
    const char *scene;
    const char *load;
    const char *save;
    const char *record;
    const char *dump;
    const char *profile;
    const char *bot;
    const char *why;
    rp_number seed;
    rp_number threads;
    rp_number ticks;
    rp_number port;
    rp_number speed;
    rp_online_arguments online;
    int on_fault;
    bool clear_faults;
    bool strict;
    bool always_split;
    bool json;
    bool watch;
    bool inspect;
} run_arguments;

static int check_session(const run_arguments *arguments) {
    const rp_online_arguments *online = &arguments->online;
    const char *idle = arguments->speed.given      ? "--speed"
                       : online->input_delay.given ? "--input-delay"
                       : online->timeout.given     ? "--timeout"
                                                   : NULL;
    if (idle && !rp_online_option(online)) {
        rp_console_say("reprise run: %s goes only with --host or --join", idle);
        return RP_EXIT_BAD_INPUT;
    }
    rp_online_conflicts conflicts = {
        .with_any = arguments->watch     ? "--watch"
                    : arguments->inspect ? "--inspect"
                    : arguments->why     ? "--why"
                    : arguments->profile ? "--profile"
                                         : NULL,
        .with_join = arguments->on_fault
                         ? "--on-fault"
                         : rp_start_option(arguments->load, arguments->scene, arguments->seed)};
    return rp_online_check("run", online, arguments->ticks, conflicts);
}

static int check_arguments(const run_arguments *arguments) {
    if (rp_check_start("run", arguments->load, arguments->scene, arguments->seed) ||
        check_session(arguments))
        return RP_EXIT_BAD_INPUT;
    if (arguments->clear_faults && !arguments->load) {
        rp_console_say("reprise run: --clear-faults goes only with --load");
        return RP_EXIT_BAD_INPUT;
    }
    return rp_inspection_check("run", arguments->inspect, arguments->port);
}

// Only the save may replace the file that the run began from, and only if that is a save.
static int check_paths(rp_workspace *workspace, const run_arguments *arguments) {
    rp_named_path load = {"save", arguments->load},
                  scene = {"scene", rp_workspace_scene_path(workspace, arguments->scene)};
    rp_named_path outputs[] = {{"save", arguments->save},
                               {"replay", arguments->record},
                               {"dump", arguments->dump},
                               {"profile", arguments->profile}};
    size_t count = sizeof outputs / sizeof *outputs;
    bool wrong = rp_check_outputs(outputs, count) || rp_check_all_apart(outputs, count, scene) ||
                 rp_check_all_apart(outputs + 1, count - 1, load);
    return wrong ? RP_EXIT_BAD_INPUT : RP_EXIT_SUCCESS;
}

static rp_status step(rp_world *world, rp_number ticks, rp_bot bot, rp_trace *trace,
                      rp_outcome *outcome) {
    bool (*finished)(rp_world *) = rp_game_rules(rp_world_game(world))->finished;
    ticks = rp_tick_limit(rp_world_game(world), ticks);
    rp_progress progress = rp_progress_begin(ticks.value);
    rp_status status = RP_OK;
    while (status == RP_OK && (!ticks.given || outcome->ticks_run < ticks.value)) {
        if (rp_interrupted() || (finished && finished(world)))
            break;
        status = rp_bot_run(world, bot);
        if (status == RP_OK)
            status = rp_world_step(world);
        if (status == RP_OK)
            status = rp_outcome_judge(outcome, world);
        rp_trace_write(trace);
        rp_progress_update(&progress, ++outcome->ticks_run);
    }
    outcome->seconds = rp_progress_end(&progress);
    return status;
}

// A world that breaks an invariant is worth a look, but not at the price of the last sound save.
static const char *save_path(const run_arguments *arguments, bool broken) {
    if (!broken || !arguments->save || !arguments->load ||
        !rp_is_one_file(arguments->load, arguments->save))
        return arguments->save;
    rp_console_say("%s is not replaced, since the world fails its specs", arguments->save);
    return NULL;
}

// The questions come before `report`, which may write to the world.
static int conclude(rp_workspace *workspace, const run_arguments *arguments, bool failed,
                    rp_outcome *outcome) {
    rp_outcome_note_fault(outcome, workspace);
    if (arguments->why && outcome->failure.kind)
        rp_outcome_tell_causes(outcome, workspace->world);
    rp_outcome_measure(outcome, workspace);
    int answered = rp_outcome_answer(outcome, workspace->world, arguments->why);
    int written = rp_outcome_take(outcome, workspace, failed, save_path(arguments, outcome->broken),
                                  arguments->dump);
    return failed || outcome->failure.kind ? RP_EXIT_GAME_FAILED
                                           : rp_first_failure(written, answered);
}

static int play_watched(rp_workspace *workspace, const run_arguments *arguments, rp_bot bot,
                        rp_inspection *inspection, rp_trace *trace, rp_outcome *outcome) {
    rp_watch_options options = {
        arguments->ticks,       arguments->scene, arguments->record, trace, bot,
        arguments->why != NULL, arguments->watch, inspection};
    int recorded = rp_watch(workspace, &options, outcome);
    bool failed = workspace->world->state.stopped || outcome->broken;
    return rp_first_failure(conclude(workspace, arguments, failed, outcome), recorded);
}

// The session takes from the bot only what it does for our own player.
static void give_as_bot(void *context, rp_world *world, uint32_t player) {
    (void)player;
    rp_bot_run(world, *(const rp_bot *)context);
}

static int play_online(rp_workspace *workspace, const run_arguments *arguments, rp_bot bot,
                       rp_outcome *outcome) {
    rp_recordings recordings = {
        .workspace = workspace, .first = arguments->record, .waiting = true};
    rp_online online = {.workspace = workspace,
                        .outcome = outcome,
                        .recordings = &recordings,
                        .arguments = &arguments->online,
                        .ticks = arguments->ticks,
                        .until_finished = true,
                        .give = give_as_bot,
                        .context = &bot};
    rp_frame_session_options request = rp_online_request(&arguments->online);
    if (rp_online_begin(&online, arguments->online.host, &request))
        rp_online_run(&online, arguments->speed.given ? arguments->speed.value : 1);
    rp_online_end(&online);
    int status = rp_first_failure(rp_online_status(&online), recordings.status);
    if (!online.entered)
        return status;
    bool failed = workspace->world->state.stopped || outcome->broken;
    return rp_first_failure(conclude(workspace, arguments, failed, outcome), status);
}

static int play(rp_workspace *workspace, const run_arguments *arguments, rp_inspection *inspection,
                rp_trace *trace, rp_outcome *outcome) {
    rp_world *world = workspace->world;
    rp_bot bot;
    if (rp_bot_choose(workspace->loaded.game, arguments->bot, RP_BOT_GAME, &bot))
        return RP_EXIT_BAD_INPUT;
    rp_interrupt_catch();
    if (rp_online_option(&arguments->online))
        return play_online(workspace, arguments, bot, outcome);
    if ((arguments->why && rp_chronicle_begin(world) != RP_OK) ||
        (arguments->record && rp_record_begin(world, arguments->record, NULL) != RP_OK)) {
        rp_workspace_explain(workspace);
        return RP_EXIT_BAD_INPUT;
    }
    if (arguments->profile)
        rp_world_set_profiler(world, rp_trace_note, trace);
    if (workspace->reloader)
        return play_watched(workspace, arguments, bot, inspection, trace, outcome);
    bool failed = step(world, arguments->ticks, bot, trace, outcome) != RP_OK;
    if (failed)
        rp_workspace_explain(workspace);
    int recorded = arguments->record ? rp_workspace_end_recording(workspace) : RP_EXIT_SUCCESS;
    return rp_first_failure(conclude(workspace, arguments, failed, outcome), recorded);
}

static int run(const void *parsed) {
    const run_arguments *arguments = parsed;
    if (check_arguments(arguments) != RP_EXIT_SUCCESS)
        return RP_EXIT_BAD_INPUT;
    rp_world_options options = {.seed = arguments->seed.value,
                                .fault_policy = (rp_fault_policy)arguments->on_fault,
                                .strict = arguments->strict,
                                .threads = rp_thread_count(arguments->threads),
                                .always_split = arguments->always_split};
    rp_trace trace = {0};
    rp_outcome outcome = rp_outcome_begin();
    rp_workspace workspace;
    int status = arguments->watch || arguments->inspect
                     ? rp_workspace_open_reloading(&workspace, arguments->project, arguments->watch)
                     : rp_workspace_open(&workspace, arguments->project);
    rp_inspection *inspection = NULL;
    rp_load_options how = {.refuse_losses = arguments->load && arguments->save &&
                                            rp_is_one_file(arguments->load, arguments->save),
                           .clear_faults = arguments->clear_faults};
    if (status == RP_EXIT_SUCCESS)
        status = check_paths(&workspace, arguments);
    if (status == RP_EXIT_SUCCESS && arguments->inspect &&
        !(inspection = rp_inspection_open_live(&workspace, arguments->scene, arguments->port)))
        status = RP_EXIT_BAD_INPUT;
    if (status == RP_EXIT_SUCCESS)
        status = arguments->load ? rp_workspace_load(&workspace, arguments->load, &how, options)
                                 : rp_workspace_start(&workspace, arguments->scene, options);
    if (status == RP_EXIT_SUCCESS && arguments->profile)
        status = rp_trace_open(&trace, arguments->profile, workspace.project.name);
    if (status == RP_EXIT_SUCCESS)
        status = play(&workspace, arguments, inspection, &trace, &outcome);
    rp_inspection_close(inspection);
    status = rp_first_failure(status, rp_trace_close(&trace));
    status = rp_first_failure(status, rp_workspace_close(&workspace));
    rp_outcome_print(&outcome, arguments->json);
    rp_interrupt_pass_on();
    return status;
}

static const char *const policies[] = {
    [RP_FAULT_STOPS] = "stop", [RP_FAULT_DISABLES] = "disable", NULL};

#define AT(member) offsetof(run_arguments, member)
static const rp_option options[] = {
    RP_PROJECT_OPTION(AT(project)),
    RP_SCENE_OPTION(AT(scene)),
    RP_SEED_OPTION(AT(seed)),
    {"--ticks", "N", RP_OPTION_NUMBER, AT(ticks),
     .help = "Run at most N more ticks (default: until the game has\nfinished, or 600 if it has no "
             "such rule)"},
    {"--bot", RP_BOT_CHOICES, RP_OPTION_TEXT, AT(bot),
     .help = "Who plays (default: the game's bot, if it has one)"},
    {"--why", "ID[.FIELD]", RP_OPTION_TEXT, AT(why),
     .help = "In the end, show the events behind the latest about an\nactor, or which code last "
             "changed ID.component.path or\nresource.path"},
    {"--watch", NULL, RP_OPTION_FLAG, AT(watch),
     .help = "Run in real time until interrupted, and reload code,\nscenes, prefabs and assets as "
             "they are saved"},
    {"--inspect", NULL, RP_OPTION_FLAG, AT(inspect),
     .help =
         "Run in real time until interrupted, serve the live\ninspector, and print its address"},
    RP_PORT_OPTION(AT(port)),
    RP_ONLINE_OPTIONS(AT(online)),
    {"--speed", "N", RP_OPTION_NUMBER, AT(speed), .least = 1, .most = 1000,
     .help = "Run a session N times as fast as the clock, for a\ntest; give every peer the same"},
    RP_THREADS_OPTION(AT(threads)),
    {"--always-split", NULL, RP_OPTION_FLAG, AT(always_split),
     .help = "Share even the smallest work among the threads, to\ntest a game"},
    {"--profile", "FILE", RP_OPTION_TEXT, AT(profile),
     .help = "Write the time of each system and hook as a Chrome\ntrace, which Perfetto opens"},
    RP_LOAD_OPTION(AT(load)),
    {"--clear-faults", NULL, RP_OPTION_FLAG, AT(clear_faults),
     .help = "With --load, let what faults had disabled run again"},
    {"--save", "SAVE", RP_OPTION_TEXT, AT(save), .help = "Save the final world"},
    RP_RECORD_OPTION(AT(record)),
    {"--dump", "FILE", RP_OPTION_TEXT, AT(dump),
     .help = "Write the final world as JSON, with every field"},
    {"--json", NULL, RP_OPTION_FLAG, AT(json),
     .help = "End standard output with a line of JSON that holds\ntick, actors, hash, metrics and "
             "failure"},
    {"--strict", NULL, RP_OPTION_FLAG, AT(strict),
     .help = "Log each command that is dropped for a dead actor"},
    {"--on-fault", "stop|disable", RP_OPTION_CHOICE, AT(on_fault), .choices = policies,
     .help =
         "Stop at a fault (the default), or disable the\ncomponent or system at fault and go on"},
    {0},
};

const rp_subcommand rp_run_command = {
    .name = "run",
    .summary = "Build a project if it is out of date, and run it at full speed",
    .details = "The exit status is 1 if the game broke an invariant, had a fault or crashed.\n\n"
               "Example: reprise run my_game --seed 7 --ticks 1000 --json\n",
    .options = options,
    .arguments_size = sizeof(run_arguments),
    .run = run,
};

// reprise replay: plays a recording with today's game, and says where the two part.
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "cli/diff_json.h"
#include "cli/outcome.h"
#include "cli/quiet.h"
#include "world/calls.h"

#include <reprise/chronicle.h>
#include <reprise/diff.h>
#include <reprise/replay.h>
#include <reprise/snapshot.h>

#include <inttypes.h>

typedef struct replay_arguments {
    const char *project;
    const char *replay;
    const char *save;
    const char *dump;
    const char *why;
    rp_number from;
    rp_number to;
    rp_number threads;
    bool always_split;
    bool json;
} replay_arguments;

typedef struct playback {
    rp_workspace workspace;
    rp_replay *replay;
    rp_replay_info info;
    uint64_t from, to;
    uint64_t start;       // The keyframe that the playing began at.
    size_t next_keyframe; // The first that the world has not reached.
    rp_number first_difference;
    bool explained; // A field that differs has been named.
    bool comparing; // A keyframe is being loaded, whose losses would only repeat the first's.
    rp_outcome outcome;
} playback;

static void say_loss(void *context, const char *loss) {
    if (!((playback *)context)->comparing)
        rp_console_say("%s", loss);
}

static int choose_ticks(playback *play, const replay_arguments *arguments) {
    const rp_replay_info *info = &play->info;
    play->from = arguments->from.given ? arguments->from.value : info->first_tick;
    play->to = arguments->to.given ? arguments->to.value : info->last_tick;
    if (info->first_tick <= play->from && play->from <= play->to && play->to <= info->last_tick)
        return RP_EXIT_SUCCESS;
    rp_console_say("%s: --from and --to must be in order, and from %" PRIu64 " to %" PRIu64,
                   arguments->replay, info->first_tick, info->last_tick);
    return RP_EXIT_BAD_INPUT;
}

static int open_replay(playback *play, const replay_arguments *arguments) {
    rp_replay_options options = {.load = {.report = say_loss, .context = play}};
    play->replay = rp_workspace_open_replay(&play->workspace, arguments->replay, &options);
    if (!play->replay)
        return RP_EXIT_BAD_INPUT;
    play->info = *rp_replay_get_info(play->replay);
    return choose_ticks(play, arguments);
}

static void compare_with_keyframe(playback *play) {
    rp_world *world = play->workspace.world;
    rp_world_options options = {.max_actors = play->info.max_actors};
    rp_world *recorded = rp_world_create(play->workspace.loaded.game, &options, NULL);
    if (!recorded)
        return;
    play->comparing = true;
    rp_status status = rp_replay_seek(play->replay, recorded, rp_world_tick(world)->number);
    play->comparing = false;
    rp_difference first;
    uint64_t count = 0;
    if (status && status != RP_DIVERGED) {
        rp_console_say("%s", rp_world_error(recorded));
    } else if (!rp_world_diff(recorded, world, &(rp_diff_options){&first, 1, false}, &count) &&
               count) {
        char line[1024];
        rp_difference_print(&first, line, sizeof line);
        rp_console_say("%" PRIu64 " value%s from a keyframe; the first, as recorded and as played:"
                       "\n%s",
                       count, count == 1 ? " differs" : "s differ", line);
        play->explained = true;
    }
    rp_world_destroy(recorded);
}

// Takes in how a seek or a step went. A difference does not end the playing, and a fault does.
static rp_status judge(playback *play, rp_status status) {
    uint64_t tick = rp_world_tick(play->workspace.world)->number;
    if (status == RP_DIVERGED && !play->first_difference.given) {
        play->first_difference = (rp_number){true, tick};
        rp_workspace_explain(&play->workspace);
    }
    return status == RP_DIVERGED ? RP_OK : status;
}

static rp_status check_invariants(playback *play) {
    return rp_why_check(play->workspace.world, &play->outcome.failure);
}

static rp_status seek(playback *play) {
    const rp_replay_info *info = &play->info;
    while (play->next_keyframe < info->keyframe_count &&
           info->keyframes[play->next_keyframe] <= play->from)
        play->next_keyframe++;
    rp_world *world = play->workspace.world;
    rp_crash_guard_note("while a keyframe was loading", rp_world_tick(world));
    play->start = info->keyframes[play->next_keyframe - 1];
    rp_status status = judge(play, rp_replay_seek(play->replay, world, play->start));
    rp_crash_guard_note(NULL, rp_world_tick(world));
    if (play->first_difference.given)
        rp_console_say("no tick has run yet, so the game's declarations have changed, or a "
                       "`resume` changes state");
    if (status || world->state.stopped)
        return status ? status : rp_report_stop(world);
    return play->start > info->first_tick ? check_invariants(play) : RP_OK;
}

static rp_status step(playback *play) {
    rp_world *world = play->workspace.world;
    const uint64_t *tick = &rp_world_tick(world)->number;
    rp_progress progress = rp_progress_begin(play->to - *tick);
    rp_status status = RP_OK;
    while (!status && *tick < play->to && !rp_interrupted()) {
        status = judge(play, rp_replay_step(play->replay, world));
        if (play->next_keyframe < play->info.keyframe_count &&
            play->info.keyframes[play->next_keyframe] == *tick) {
            play->next_keyframe++;
            if (!status && play->first_difference.given && !play->explained)
                compare_with_keyframe(play);
        }
        if (!status)
            status = check_invariants(play);
        rp_progress_update(&progress, ++play->outcome.ticks_run);
    }
    play->outcome.seconds = rp_progress_end(&progress);
    return status;
}

static void say_why_no_field_is_named(const playback *play) {
    if (play->next_keyframe < play->info.keyframe_count)
        rp_console_say("no field can be named before the next keyframe, at tick %" PRIu64,
                       play->info.keyframes[play->next_keyframe]);
    else
        rp_console_say("no later keyframe shows a field that differs");
}

static bool is_failure(rp_status status) {
    return status == RP_FAULT || status == RP_BROKEN_INVARIANT;
}

// A chronicle is slow, so a replay gets one only after it has failed, for a second, silent playing.
static void tell_causes(playback *play, rp_world_options options) {
    if (play->workspace.world->observer) {
        rp_outcome_tell_causes(&play->outcome, play->workspace.world);
        return;
    }
    options.assets = play->workspace.assets;
    rp_world *world = rp_world_create(play->workspace.loaded.game, &options, NULL);
    if (!world)
        return;
    const uint64_t *tick = &rp_world_tick(world)->number;
    rp_crash_guard_note("while it was played again for its causes", rp_world_tick(world));
    rp_set_quiet(NULL, play->comparing = true);
    rp_status status = rp_replay_seek(play->replay, world, play->start);
    if (!status || status == RP_DIVERGED)
        status = rp_chronicle_begin(world);
    while ((!status || status == RP_DIVERGED) && *tick < play->outcome.failure.tick &&
           !rp_interrupted())
        status = rp_replay_step(play->replay, world);
    rp_set_quiet(NULL, false);
    if (world->observer && *tick == play->outcome.failure.tick)
        rp_outcome_tell_causes(&play->outcome, world);
    rp_set_quiet(NULL, true);
    rp_crash_guard_note("while its world was being destroyed",
                        rp_world_tick(play->workspace.world));
    rp_world_destroy(world);
    rp_set_quiet(NULL, play->comparing = false);
}

static int try_unfinished_tick(playback *play, const char *name) {
    rp_world *world = play->workspace.world;
    uint64_t tick = play->info.last_tick + 1, faults = play->workspace.faults;
    rp_console_say("%s: trying tick %" PRIu64 ", which the recording did not finish; --to %" PRIu64
                   " leaves it out",
                   name, tick, tick - 1);
    rp_crash_guard_note(NULL, rp_world_tick(world));
    rp_status status = rp_replay_step_unfinished(play->replay, world);
    if (!status)
        status = check_invariants(play);
    if (status)
        rp_workspace_explain(&play->workspace);
    rp_outcome_note_fault(&play->outcome, &play->workspace);
    if (status && !is_failure(status))
        return RP_EXIT_BAD_INPUT;
    if (status || play->workspace.faults != faults)
        return RP_EXIT_GAME_FAILED;
    rp_console_say("tick %" PRIu64
                   " ran with no crash or fault; the result is that of tick %" PRIu64,
                   tick, tick - 1);
    return RP_EXIT_SUCCESS;
}

// The result and the files come first, so that they are those of the last complete tick, and are
// there even after a crash. What the game's `report` changes meanwhile is undone.
static int end_with_unfinished_tick(playback *play, const replay_arguments *arguments) {
    rp_world *world = play->workspace.world;
    bool reports = rp_game_rules(play->workspace.loaded.game)->report != NULL;
    rp_snapshot *before = reports ? rp_world_snapshot(world) : NULL;
    uint64_t hash = rp_world_hash(world);
    int written =
        rp_outcome_take(&play->outcome, &play->workspace, false, arguments->save, arguments->dump);
    int tried = RP_EXIT_BAD_INPUT;
    if (rp_world_hash(world) == hash || (before && rp_world_restore(world, before) == RP_OK))
        tried = try_unfinished_tick(play, arguments->replay);
    else
        rp_console_say("the unfinished tick cannot be tried: %s", rp_world_error(world));
    rp_snapshot_release(before);
    return rp_first_failure(tried, written);
}

static int play_through(playback *play, const replay_arguments *arguments,
                        rp_world_options options) {
    rp_interrupt_catch();
    rp_status status = seek(play);
    if (arguments->why && (!status || is_failure(status)) &&
        rp_chronicle_begin(play->workspace.world))
        status = RP_OUT_OF_MEMORY;
    if (!status)
        status = step(play);
    if (status)
        rp_workspace_explain(&play->workspace);
    if (status && !is_failure(status))
        return RP_EXIT_BAD_INPUT;
    if (play->first_difference.given && !play->explained)
        say_why_no_field_is_named(play);
    rp_outcome_note_fault(&play->outcome, &play->workspace);
    if (play->outcome.failure.kind)
        tell_causes(play, options);
    int answered = rp_outcome_answer(&play->outcome, play->workspace.world, arguments->why);
    bool failed = status || play->workspace.faults;
    bool tries =
        play->info.has_unfinished_tick && !arguments->to.given && !status && !rp_interrupted();
    int written = tries ? end_with_unfinished_tick(play, arguments)
                        : rp_outcome_take(&play->outcome, &play->workspace, status != RP_OK,
                                          arguments->save, arguments->dump);
    return failed || play->first_difference.given ? RP_EXIT_GAME_FAILED
                                                  : rp_first_failure(written, answered);
}

static void print_outcome(playback *play, bool json) {
    rp_outcome_note_difference(&play->outcome, play->first_difference);
    rp_json_add_literal(&play->outcome.more, "cut_short", play->info.cut_short ? "true" : "false");
    rp_outcome_print(&play->outcome, json);
}

static int run(const void *parsed) {
    const replay_arguments *arguments = parsed;
    rp_named_path input = {"replay", arguments->replay}, save = {"save", arguments->save},
                  dump = {"dump", arguments->dump};
    if (rp_check_output(save) || rp_check_output(dump) || rp_check_apart(save, input) ||
        rp_check_apart(dump, input) || rp_check_apart(dump, save))
        return RP_EXIT_BAD_INPUT;
    playback play = {.outcome = rp_outcome_begin()};
    int status = rp_workspace_open(&play.workspace, arguments->project);
    if (status == RP_EXIT_SUCCESS)
        status = open_replay(&play, arguments);
    rp_world_options options = {.fault_policy = play.info.fault_policy,
                                .max_actors = play.info.max_actors,
                                .threads = rp_thread_count(arguments->threads),
                                .always_split = arguments->always_split};
    if (status == RP_EXIT_SUCCESS)
        status = rp_workspace_create_world(&play.workspace, options);
    if (status == RP_EXIT_SUCCESS)
        status = play_through(&play, arguments, options);
    rp_replay_close(play.replay);
    status = rp_first_failure(status, rp_workspace_close(&play.workspace));
    print_outcome(&play, arguments->json);
    rp_interrupt_pass_on();
    return status;
}

#define AT(member) offsetof(replay_arguments, member)
static const rp_option options[] = {
    RP_PROJECT_OPTION(AT(project)),
    {"REPLAY", NULL, RP_OPTION_TEXT, AT(replay), .help = "A file from --record, or from shrinking"},
    {"--from", "TICK", RP_OPTION_NUMBER, AT(from),
     .help = "Begin at the last keyframe at or before this tick\n(default: the start)"},
    {"--to", "TICK", RP_OPTION_NUMBER, AT(to),
     .help = "Stop after this tick (default: the last, and then try\none that a crash left "
             "unfinished)"},
    {"--why", "ID[.FIELD]", RP_OPTION_TEXT, AT(why),
     .help = "In the end, show the events behind the latest about an\nactor, or which code last "
             "changed ID.component.path or\nresource.path"},
    RP_THREADS_OPTION(AT(threads)),
    {"--always-split", NULL, RP_OPTION_FLAG, AT(always_split),
     .help = "Share even the smallest work among the threads, to\ntest a game"},
    {"--save", "SAVE", RP_OPTION_TEXT, AT(save), .help = "Save the final world"},
    {"--dump", "FILE", RP_OPTION_TEXT, AT(dump),
     .help = "Write the final world as JSON, with every field"},
    {"--json", NULL, RP_OPTION_FLAG, AT(json),
     .help = "End standard output with a line of JSON that holds\ntick, actors, hash, "
             "first_difference, cut_short and\nfailure"},
    {0},
};

const rp_subcommand rp_replay_command = {
    .name = "replay",
    .summary = "Play a recorded run, and name the first tick that differs",
    .details = "The exit status is 1 if a tick differs, or the game broke an invariant, had\n"
               "a fault or crashed.\n\n"
               "Example: reprise replay my_game bug.replay --from 900 --to 900 --dump 900.json\n",
    .options = options,
    .arguments_size = sizeof(replay_arguments),
    .run = run,
};

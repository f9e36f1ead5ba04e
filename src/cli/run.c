// reprise run: steps one world as fast as it goes, and says how it ended.
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "cli/session.h"
#include "cli/trace.h"
#include "project/process.h"

#include <reprise/command.h>
#include <reprise/scene.h>
#include <reprise/snapshot.h>

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_TICKS = 600 };

typedef struct run_arguments {
    const char *project;
    const char *scene;
    const char *dump;
    const char *profile;
    rp_number seed;
    rp_number threads;
    rp_number ticks;
    int on_fault;
    bool strict;
    bool always_split;
    bool json;
} run_arguments;

typedef struct outcome {
    bool known; // The world got as far as its ticks.
    uint64_t tick;
    uint64_t hash;
    rp_world_stats stats;
    double seconds;
} outcome;

// Found now, a wrong path does not cost the whole run.
static int check_dump(rp_arena *arena, const char *path) {
    bool is_folder = rp_path_is_folder(path);
    if (!is_folder && (access(path, W_OK) == 0 || access(rp_path_folder(arena, path), W_OK) == 0))
        return RP_EXIT_SUCCESS;
    rp_console_say("cannot write the dump %s: %s", path, strerror(is_folder ? EISDIR : errno));
    return RP_EXIT_BAD_INPUT;
}

static uint32_t thread_count(rp_number threads) {
    uint64_t count = threads.given ? threads.value : rp_processor_count();
    return count < RP_MAX_THREADS ? (uint32_t)count : RP_MAX_THREADS;
}

static rp_status step(rp_world *world, rp_number ticks, rp_trace *trace, double *seconds) {
    bool (*finished)(rp_world *) = rp_game_rules(rp_world_game(world))->finished;
    if (!ticks.given && !finished)
        ticks = (rp_number){true, DEFAULT_TICKS};
    rp_progress progress = rp_progress_begin(ticks.value);
    rp_status status = RP_OK;
    for (uint64_t done = 0; status == RP_OK && (!ticks.given || done < ticks.value);) {
        if (finished && finished(world))
            break;
        status = rp_world_run_bots(world);
        if (status == RP_OK)
            status = rp_world_step(world);
        rp_trace_write(trace);
        rp_progress_update(&progress, ++done);
    }
    *seconds = rp_progress_end(&progress);
    return status;
}

static int play(rp_session *session, const run_arguments *arguments, rp_trace *trace,
                outcome *result) {
    rp_world *world = session->world;
    void (*report)(rp_world *) = rp_game_rules(session->loaded.game)->report;
    int status = RP_EXIT_SUCCESS;
    if (arguments->profile)
        rp_world_set_profiler(world, rp_trace_note, trace);
    if (step(world, arguments->ticks, trace, &result->seconds) != RP_OK) {
        rp_session_explain(session);
        status = RP_EXIT_GAME_FAILED;
    } else if (report) {
        rp_crash_guard_note("in its report", rp_world_tick(world));
        report(world);
    }
    rp_crash_guard_note("after its last tick", rp_world_tick(world));
    fflush(stdout); // The dump may be going there too.
    if (arguments->dump && rp_world_dump(world, arguments->dump) != RP_OK) {
        rp_session_explain(session);
        status = status == RP_EXIT_SUCCESS ? RP_EXIT_BAD_INPUT : status;
    }
    result->known = true;
    result->tick = rp_world_tick(world)->number;
    result->hash = rp_world_hash(world);
    result->stats = rp_world_get_stats(world);
    return status;
}

static void print_outcome(const outcome *result, bool json) {
    double rate = result->seconds > 0 ? (double)result->tick / result->seconds : 0;
    rp_console_say("tick %" PRIu64 ", %" PRIu64 " actor%s, hash %016" PRIx64
                   ", %.3f s, %.0f ticks per second",
                   result->tick, result->stats.actors, result->stats.actors == 1 ? "" : "s",
                   result->hash, result->seconds, rate);
    // The game may have left a line open, by any means of writing, so the object starts a new one.
    if (json)
        printf("\n{\"tick\": %" PRIu64 ", \"actors\": %" PRIu64 ", \"hash\": \"%016" PRIx64 "\"}\n",
               result->tick, result->stats.actors, result->hash);
}

static int run(const void *parsed) {
    const run_arguments *arguments = parsed;
    rp_world_options options = {.seed = arguments->seed.value,
                                .fault_policy = (rp_fault_policy)arguments->on_fault,
                                .strict = arguments->strict,
                                .threads = thread_count(arguments->threads),
                                .always_split = arguments->always_split};
    rp_trace trace = {0};
    outcome result = {0};
    rp_session session;
    int status = rp_session_open(&session, arguments->project);
    if (status == RP_EXIT_SUCCESS && arguments->dump)
        status = check_dump(&session.project.arena, arguments->dump);
    if (status == RP_EXIT_SUCCESS)
        status = rp_session_start(&session, arguments->scene, options);
    if (status == RP_EXIT_SUCCESS && arguments->profile)
        status = rp_trace_open(&trace, arguments->profile, session.project.name);
    if (status == RP_EXIT_SUCCESS)
        status = play(&session, arguments, &trace, &result);
    int trace_status = rp_trace_close(&trace);
    status = status == RP_EXIT_SUCCESS ? trace_status : status;
    int closing_status = rp_session_close(&session);
    if (result.known)
        print_outcome(&result, arguments->json);
    return status == RP_EXIT_SUCCESS ? closing_status : status;
}

static const char *const policies[] = {
    [RP_FAULT_STOPS] = "stop", [RP_FAULT_DISABLES] = "disable", NULL};

#define AT(member) offsetof(run_arguments, member)
static const rp_option options[] = {
    {"PROJECT", NULL, RP_OPTION_TEXT, AT(project), .help = "The project's folder"},
    {"--scene", "FILE", RP_OPTION_TEXT, AT(scene),
     .help =
         "The scene, relative to the project (default: its\nmain_scene, or " RP_DEFAULT_SCENE ")"},
    {"--seed", "N", RP_OPTION_NUMBER, AT(seed),
     .help = "The world's seed, of up to 64 bits (default: 0)"},
    {"--ticks", "N", RP_OPTION_NUMBER, AT(ticks),
     .help = "Run at most N ticks (default: until the game has\nfinished, or 600 if it has no such "
             "rule)"},
    {"--threads", "N", RP_OPTION_NUMBER, AT(threads), .least = 1, .most = RP_MAX_THREADS,
     .help = "Use at most N threads, which changes no result\n(default: one for each processor)"},
    {"--always-split", NULL, RP_OPTION_FLAG, AT(always_split),
     .help = "Share even the smallest work among the threads, to\ntest a game"},
    {"--profile", "FILE", RP_OPTION_TEXT, AT(profile),
     .help = "Write the time of each system and hook as a Chrome\ntrace, which Perfetto opens"},
    {"--dump", "FILE", RP_OPTION_TEXT, AT(dump),
     .help = "Write the final world as JSON, with every field"},
    {"--json", NULL, RP_OPTION_FLAG, AT(json),
     .help = "End standard output with a line of JSON that holds\ntick, actors and hash"},
    {"--strict", NULL, RP_OPTION_FLAG, AT(strict),
     .help = "Log each command that is dropped for a dead actor"},
    {"--on-fault", "stop|disable", RP_OPTION_CHOICE, AT(on_fault), .choices = policies,
     .help =
         "Stop at a fault (the default), or disable the\ncomponent or system at fault and go on"},
    {0},
};

const rp_command rp_run_command = {
    .name = "run",
    .summary = "Build a project if it is out of date, and run it at full speed",
    .details = "The exit status is 1 if the game had a fault or crashed.\n\n"
               "Example: reprise run my_game --seed 7 --ticks 1000 --json\n",
    .options = options,
    .arguments_size = sizeof(run_arguments),
    .run = run,
};

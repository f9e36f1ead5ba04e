// reprise diff: names what differs between two saves, two replays, or one of each.
// A replay's state counts only if it has the recorded hash, which today's game may not reproduce.
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "cli/diff_json.h"
#include "cli/outcome.h"
#include "cli/quiet.h"
#include "content/diff/replays.h"
#include "content/save_file.h"

#include <reprise/snapshot.h>

#include <inttypes.h>
#include <string.h>

enum { SHOWN = 10 };

typedef struct diff_arguments {
    const char *project;
    const char *paths[2];
    bool unhashed;
    bool json;
} diff_arguments;

typedef struct listing {
    uint64_t count;
    rp_difference first[SHOWN];
} listing;

typedef struct comparison {
    const diff_arguments *arguments;
    rp_workspace workspace;
    rp_world *worlds[2];
    rp_replay *replays[2]; // Null for a save.
    bool different;
    uint64_t tick;
    bool intakes_known;
    listing intakes, values;
    rp_words losses, notes;
} comparison;

static uint64_t tick_of(const comparison *pair, int side) {
    return rp_world_tick(pair->worlds[side])->number;
}

#define NOTE(pair, ...)                                                                            \
    rp_words_add(&(pair)->workspace.project.arena, &(pair)->notes,                                 \
                 rp_format(&(pair)->workspace.project.arena, __VA_ARGS__))

// Every keyframe of a replay has the same losses.
static void note_loss(void *context, const char *loss) {
    comparison *pair = context;
    rp_arena *arena = &pair->workspace.project.arena;
    for (size_t i = 0; i < pair->losses.count; i++)
        if (strcmp(pair->losses.items[i], loss) == 0)
            return;
    rp_words_add(arena, &pair->losses, rp_format(arena, "%s", loss));
    NOTE(pair, "%s", loss);
}

static bool succeeded(comparison *pair, int side, rp_status status) {
    if (status)
        NOTE(pair, "%s", rp_world_error(pair->worlds[side]));
    return !status;
}

// Whatever else it is, loading it as a save says what is wrong with it.
static bool is_replay(const char *path) {
    char magic[RP_MAGIC_BYTES];
    FILE *file = fopen(path, "rb");
    bool found = file && fread(magic, sizeof magic, 1, file) == 1 &&
                 memcmp(magic, RP_REPLAY_MAGIC, sizeof magic) == 0;
    if (file)
        fclose(file);
    return found;
}

static bool open_side(comparison *pair, int side) {
    const char *path = pair->arguments->paths[side];
    rp_game *game = pair->workspace.loaded.game;
    rp_load_options load = {.report = note_loss, .context = pair};
    rp_world_options options = {.threads = rp_thread_count((rp_number){0})};
    rp_error error = {.status = RP_OK};
    if (is_replay(path) && (pair->replays[side] = rp_replay_open(
                                game, path, &(rp_replay_options){.load = load}, &error))) {
        options.fault_policy = rp_replay_get_info(pair->replays[side])->fault_policy;
        options.max_actors = rp_replay_get_info(pair->replays[side])->max_actors;
    }
    if (error.status || !(pair->worlds[side] = rp_world_create(game, &options, &error))) {
        NOTE(pair, "%s", error.message);
        return false;
    }
    return pair->replays[side] ||
           succeeded(pair, side, rp_world_load(pair->worlds[side], path, &load));
}

// Returns false for a bad file. The world may still not be as recorded, or even at the tick.
static bool seek(comparison *pair, int side, uint64_t tick) {
    rp_status status = rp_replay_seek(pair->replays[side], pair->worlds[side], tick);
    return status == RP_DIVERGED || status == RP_FAULT || succeeded(pair, side, status);
}

// A keyframe is as recorded, even if a change to the declarations has given it another hash.
static bool is_as_recorded(const comparison *pair, int side, uint64_t tick) {
    const rp_replay_info *info = rp_replay_get_info(pair->replays[side]);
    bool sound = rp_world_hash(pair->worlds[side]) == rp_replay_hash(pair->replays[side], tick);
    for (size_t i = 0; i < info->keyframe_count; i++)
        sound |= info->keyframes[i] == tick;
    return sound && tick_of(pair, side) == tick;
}

static bool compare_worlds(comparison *pair) {
    rp_diff_options options = {pair->values.first, SHOWN, pair->arguments->unhashed};
    rp_status status =
        rp_world_diff(pair->worlds[0], pair->worlds[1], &options, &pair->values.count);
    pair->different |= pair->values.count != 0;
    return succeeded(pair, 0, status);
}

static bool compare_save_with_replay(comparison *pair, int side) {
    const rp_replay_info *info = rp_replay_get_info(pair->replays[side]);
    const char *path = pair->arguments->paths[side];
    uint64_t tick = pair->tick = tick_of(pair, !side);
    if (tick < info->first_tick || tick > info->last_tick) {
        NOTE(pair, "the save is of tick %" PRIu64 ", and %s has only ticks %" PRIu64 " to %" PRIu64,
             tick, path, info->first_tick, info->last_tick);
        return pair->different = true;
    }
    if (!seek(pair, side, tick))
        return false;
    if (is_as_recorded(pair, side, tick))
        return compare_worlds(pair);
    pair->different =
        rp_world_hash(pair->worlds[!side]) != rp_replay_hash(pair->replays[side], tick);
    if (pair->different)
        NOTE(
            pair,
            "%s does not reproduce here and has no keyframe at that tick, so no field can be named",
            path);
    return true;
}

static bool compare_intakes(comparison *pair) {
    if (!seek(pair, 0, pair->tick - 1) || !seek(pair, 1, pair->tick - 1))
        return false;
    pair->intakes_known = tick_of(pair, 0) == pair->tick - 1 && tick_of(pair, 1) == pair->tick - 1;
    rp_diff_options options = {pair->intakes.first, SHOWN, false};
    return !pair->intakes_known || succeeded(pair, 0,
                                             rp_diff_next_intakes(pair->replays, pair->worlds,
                                                                  &options, &pair->intakes.count));
}

// The first keyframe of the replay after `tick`, or UINT64_MAX.
static uint64_t keyframe_after(const rp_replay *replay, uint64_t tick) {
    const rp_replay_info *info = rp_replay_get_info(replay);
    for (size_t i = 0; i < info->keyframe_count; i++)
        if (info->keyframes[i] > tick)
            return info->keyframes[i];
    return UINT64_MAX;
}

// Compares the first states from the differing tick on that both replays can give as recorded.
static bool name_fields(comparison *pair, uint64_t last) {
    for (uint64_t tick = pair->tick; tick <= last;) {
        if (!seek(pair, 0, tick) || !seek(pair, 1, tick))
            return false;
        int astray = !is_as_recorded(pair, 0, tick) ? 0 : !is_as_recorded(pair, 1, tick) ? 1 : -1;
        if (astray < 0 && !compare_worlds(pair))
            return false;
        if (pair->values.count)
            return true;
        if (astray >= 0 && tick == pair->tick)
            NOTE(pair, "%s does not reproduce here, so the values must come from a later keyframe",
                 pair->arguments->paths[astray]);
        tick = keyframe_after(pair->replays[astray > 0], tick);
    }
    NOTE(pair, "no keyframe shows a field that differs");
    return true;
}

static bool compare_replays(comparison *pair) {
    const rp_replay_info *a = rp_replay_get_info(pair->replays[0]);
    const rp_replay_info *b = rp_replay_get_info(pair->replays[1]);
    uint64_t first = a->first_tick > b->first_tick ? a->first_tick : b->first_tick;
    uint64_t last = a->last_tick < b->last_tick ? a->last_tick : b->last_tick;
    uint64_t tick = first;
    while (tick <= last &&
           rp_replay_hash(pair->replays[0], tick) == rp_replay_hash(pair->replays[1], tick))
        tick++;
    pair->tick = tick;
    pair->different =
        tick <= last || a->first_tick != b->first_tick || a->last_tick != b->last_tick;
    if (tick <= last)
        return (tick == first || compare_intakes(pair)) && name_fields(pair, last);
    if (!pair->different) {
        pair->tick = last;
        return !pair->arguments->unhashed ||
               (seek(pair, 0, last) && seek(pair, 1, last) &&
                (!is_as_recorded(pair, 0, last) || !is_as_recorded(pair, 1, last) ||
                 compare_worlds(pair)));
    }
    if (a->first_tick != b->first_tick)
        pair->tick = a->first_tick < b->first_tick ? a->first_tick : b->first_tick;
    NOTE(pair,
         "the replays %s: one has ticks %" PRIu64 " to %" PRIu64 ", and the other %" PRIu64
         " to %" PRIu64,
         first <= last ? "agree in the ticks that both have" : "have no tick in common",
         a->first_tick, a->last_tick, b->first_tick, b->last_tick);
    return true;
}

static bool compare(comparison *pair) {
    if (!open_side(pair, 0) || !open_side(pair, 1))
        return false;
    rp_crash_guard_note("while a replay was playing", NULL);
    if (pair->replays[0] && pair->replays[1])
        return compare_replays(pair);
    if (pair->replays[0] || pair->replays[1])
        return compare_save_with_replay(pair, pair->replays[1] != NULL);
    pair->tick = tick_of(pair, 0);
    return compare_worlds(pair);
}

static void say_listing(const listing *list) {
    char line[1024];
    for (size_t i = 0; i < list->count && i < SHOWN; i++) {
        rp_difference_print(&list->first[i], line, sizeof line);
        puts(line);
    }
    if (list->count > SHOWN)
        printf("and %" PRIu64 " more\n", list->count - SHOWN);
}

static void say_result(const comparison *pair) {
    if (!pair->different)
        printf("no difference%s, up to tick %" PRIu64 "\n",
               pair->losses.count ? " in what this game can read" : "", pair->tick);
    else if (pair->replays[0] && pair->replays[1])
        printf("the first tick that differs is %" PRIu64 "%s\n", pair->tick,
               !pair->intakes_known  ? ""
               : pair->intakes.count ? ", and so does what it was given:"
                                     : ", though its time step, input and commands are the same");
    else if (!pair->values.count)
        printf("they differ at tick %" PRIu64 "\n", pair->tick);
    say_listing(&pair->intakes);
    if (pair->intakes.count && pair->values.count)
        puts("after it:");
    say_listing(&pair->values);
}

static void put_listing(rp_json_writer *line, const char *key, const listing *list) {
    rp_json_add_open(line, key, '[');
    for (size_t i = 0; i < list->count && i < SHOWN; i++) {
        rp_json_open(line, '{', true);
        rp_line_put_difference(line, &list->first[i]);
        rp_json_close(line, '}');
    }
    rp_json_close(line, ']');
}

static rp_json_writer make_json(const comparison *pair) {
    rp_json_writer line = rp_line_begin();
    rp_json_add_literal(&line, "same", pair->different ? "false" : "true");
    rp_line_put_number(&line, "tick", pair->tick);
    rp_line_put_number(&line, "count", pair->values.count);
    put_listing(&line, "differences", &pair->values);
    if (pair->intakes_known)
        put_listing(&line, "input_differences", &pair->intakes);
    else
        rp_json_add_literal(&line, "input_differences", "null");
    rp_json_add_open(&line, "losses", '[');
    for (size_t i = 0; i < pair->losses.count; i++)
        rp_json_put_string(&line, pair->losses.items[i]);
    rp_json_close(&line, ']');
    return line;
}

static int run(const void *parsed) {
    comparison pair = {.arguments = parsed};
    int status = rp_workspace_open(&pair.workspace, pair.arguments->project);
    if (status == RP_EXIT_SUCCESS) {
        rp_set_quiet(NULL, true);
        status = compare(&pair) ? RP_EXIT_SUCCESS : RP_EXIT_BAD_INPUT;
        rp_world_destroy(pair.worlds[0]);
        rp_world_destroy(pair.worlds[1]);
        rp_set_quiet(NULL, false);
    }
    for (size_t i = 0; i < pair.notes.count; i++)
        rp_console_say("%s", pair.notes.items[i]);
    if (status == RP_EXIT_SUCCESS)
        say_result(&pair);
    rp_replay_close(pair.replays[0]);
    rp_replay_close(pair.replays[1]);
    // The losses go with the workspace, and the line must follow all that the game prints.
    bool json = status == RP_EXIT_SUCCESS && pair.arguments->json;
    rp_json_writer line = json ? make_json(&pair) : (rp_json_writer){0};
    rp_workspace_close(&pair.workspace);
    if (json)
        status = rp_line_print(&line);
    return status == RP_EXIT_SUCCESS && pair.different ? RP_EXIT_GAME_FAILED : status;
}

#define AT(member) offsetof(diff_arguments, member)
static const rp_option options[] = {
    RP_PROJECT_OPTION(AT(project)),
    {"A", NULL, RP_OPTION_TEXT, AT(paths[0]), .help = "A save or a replay"},
    {"B", NULL, RP_OPTION_TEXT, AT(paths[1]), .help = "Another save or replay"},
    {"--unhashed", NULL, RP_OPTION_FLAG, AT(unhashed), .help = "Compare unhashed fields too"},
    {"--json", NULL, RP_OPTION_FLAG, AT(json),
     .help = "End standard output with a line of JSON that holds\nsame, tick, count, differences,\n"
             "input_differences and losses"},
    {0},
};

const rp_subcommand rp_diff_command = {
    .name = "diff",
    .summary = "Name the first tick and field in which two saves or replays differ",
    .details = "The exit status is 0 if they are the same, and 1 if they differ.\n\n"
               "Example: reprise diff my_game mine.replay theirs.replay\n",
    .options = options,
    .arguments_size = sizeof(diff_arguments),
    .run = run,
};

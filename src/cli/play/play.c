// reprise play: shows a world in a window, or makes a picture of it. All that can be refused is,
// before a window opens or a file is replaced.
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/console.h"
#include "cli/play/online.h"
#include "cli/play/saves.h"
#include "cli/plugin.h"
#include "world/world.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720, MAX_SIDE = 8192 };

typedef struct play_arguments {
    const char *project;
    const char *scene;
    const char *load;
    const char *bot;
    const char *record;
    const char *replay;
    const char *screenshot;
    const char *saves;
    const char *size;
    const char *quality;
    rp_number seed;
    rp_number players;
    rp_number threads;
    rp_number ticks;
    rp_number port;
    rp_online_arguments online;
    bool fullscreen;
    bool mute;
    bool stats;
    bool json;
    bool inspect;
} play_arguments;

// Zero unless the text begins with the length of a side.
static uint32_t take_side(const char **text) {
    char *end = NULL;
    unsigned long side = isdigit((unsigned char)**text) ? strtoul(*text, &end, 10) : 0;
    *text = end ? end : *text;
    return side <= MAX_SIDE ? (uint32_t)side : 0;
}

static int read_size(const char *size, rp_player_options *options) {
    const char *rest = size;
    options->width = size ? take_side(&rest) : DEFAULT_WIDTH;
    options->height = size ? 0 : DEFAULT_HEIGHT;
    if (size && tolower((unsigned char)*rest++) == 'x')
        options->height = take_side(&rest);
    if (options->width && options->height && (!size || !*rest))
        return RP_EXIT_SUCCESS;
    rp_console_say(
        "reprise play: --size takes a width and a height from 1 to %d, such as 1280x720, "
        "not \"%s\"",
        MAX_SIDE, size);
    return RP_EXIT_BAD_INPUT;
}

static int read_quality(const char *name, rp_player_options *options) {
    static const char *const names[] = {
        [RP_QUALITY_AUTO] = "auto", [RP_QUALITY_LOW] = "low", [RP_QUALITY_HIGH] = "high"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (!name || !strcmp(name, names[i])) {
            options->quality = (rp_quality)i;
            return RP_EXIT_SUCCESS;
        }
    rp_console_say("reprise play: --quality takes auto, low or high, not \"%s\"", name);
    return RP_EXIT_BAD_INPUT;
}

static int check_session(const play_arguments *arguments) {
    bool not_one = arguments->players.given && arguments->players.value != 1;
    rp_online_conflicts conflicts = {
        .with_any = arguments->replay       ? "--replay"
                    : arguments->screenshot ? "--screenshot"
                    : arguments->inspect    ? "--inspect"
                    : arguments->bot        ? "--bot"
                    : not_one               ? "--players"
                                            : NULL,
        .with_join = rp_start_option(arguments->load, arguments->scene, arguments->seed)};
    return rp_online_check("play", &arguments->online, arguments->ticks, conflicts);
}

static int check_arguments(const play_arguments *arguments) {
    const char *needless = arguments->scene        ? "--scene"
                           : arguments->seed.given ? "--seed"
                           : arguments->load       ? "--load"
                           : arguments->bot        ? "--bot"
                           : arguments->record     ? "--record"
                                                   : NULL;
    if (arguments->replay && needless) {
        rp_console_say("reprise play: %s cannot go with --replay, which holds the whole run",
                       needless);
        return RP_EXIT_BAD_INPUT;
    }
    if (arguments->screenshot && arguments->fullscreen) {
        rp_console_say("reprise play: --screenshot opens no window; give --size for --fullscreen");
        return RP_EXIT_BAD_INPUT;
    }
    if (arguments->inspect && (arguments->screenshot || arguments->replay)) {
        rp_console_say("reprise play: --inspect cannot go with %s",
                       arguments->replay ? "--replay" : "--screenshot");
        return RP_EXIT_BAD_INPUT;
    }
    if (check_session(arguments) ||
        rp_inspection_check("play", arguments->inspect, arguments->port))
        return RP_EXIT_BAD_INPUT;
    return rp_check_start("play", arguments->load, arguments->scene, arguments->seed);
}

static int check_paths(rp_workspace *workspace, const play_arguments *arguments) {
    rp_named_path inputs[] = {{"save", arguments->load},
                              {"replay", arguments->replay},
                              {"scene", rp_workspace_scene_path(workspace, arguments->scene)}};
    rp_named_path outputs[] = {{"screenshot", arguments->screenshot},
                               {"replay", arguments->record}};
    size_t count = sizeof outputs / sizeof *outputs;
    int status = rp_check_outputs(outputs, count);
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs && !status; i++)
        status = rp_check_all_apart(outputs, count, inputs[i]);
    return status;
}

static int start_world(rp_play *play, const play_arguments *arguments) {
    rp_workspace *workspace = &play->workspace;
    rp_world_options options = {.seed = arguments->seed.value,
                                .threads = rp_thread_count(arguments->threads)};
    if (arguments->load)
        return rp_workspace_load(workspace, arguments->load, NULL, options);
    if (!arguments->replay)
        return rp_workspace_start(workspace, arguments->scene, options);
    play->source.replay = rp_workspace_open_replay(workspace, arguments->replay, NULL);
    if (!play->source.replay)
        return RP_EXIT_BAD_INPUT;
    options.fault_policy = rp_replay_get_info(play->source.replay)->fault_policy;
    options.max_actors = rp_replay_get_info(play->source.replay)->max_actors;
    int status = rp_workspace_create_world(workspace, options);
    return status ? status : rp_play_source_seek_start(&play->source);
}

static int seat_players(rp_play *play, const play_arguments *arguments, uint32_t players) {
    rp_play_source *source = &play->source;
    const rp_game *game = play->workspace.loaded.game;
    const rp_input_map *map = &play->workspace.project.input;
    source->ticker =
        (rp_ticker){.workspace = &play->workspace,
                    .outcome = &play->outcome,
                    .people = arguments->screenshot || arguments->replay ? 0 : players};
    source->limit = arguments->screenshot && !arguments->replay
                        ? rp_tick_limit(game, arguments->ticks)
                        : arguments->ticks;
    source->over = source->limit.given && !source->limit.value;
    if (rp_bot_choose(game, arguments->bot, RP_BOT_GAME, &source->ticker.bot) ||
        !rp_input_feed_open(&source->feed, map, game, players, rp_console_logger))
        return RP_EXIT_BAD_INPUT;
    if (source->feed.type && map->players < source->ticker.people && !rp_game_rules(game)->frame)
        rp_console_say("player %" PRIu32
                       " has no controls; bind some under \"input\" in reprise.json",
                       map->players);
    return RP_EXIT_SUCCESS;
}

static int begin_session(rp_play *play, const rp_online_arguments *arguments) {
    play->ends_with_session =
        rp_play_online_begin(play, arguments->host, rp_online_request(arguments));
    return play->ends_with_session ? RP_EXIT_SUCCESS : RP_EXIT_BAD_INPUT;
}

static int run_loop(rp_play *play, const play_arguments *arguments) {
    rp_workspace *workspace = &play->workspace;
    rp_interrupt_catch();
    if (arguments->record && !play->recordings.waiting &&
        rp_record_begin(workspace->world, arguments->record, NULL) != RP_OK) {
        rp_workspace_explain(workspace);
        return RP_EXIT_BAD_INPUT;
    }
    play->scene = arguments->scene;
    play->saves = arguments->saves ? arguments->saves : rp_saves_usual_folder(&workspace->project);
    int shown = arguments->screenshot ? rp_play_for_screenshot(play, arguments->screenshot)
                                      : rp_play_in_window(play);
    rp_recordings_end(&play->recordings);
    rp_play_view_say_stats(&play->view);
    const rp_online *online = &play->source.online;
    int played = play->ends_with_session || online->desynced ? rp_online_status(online) : 0;
    if (play->ends_with_session && !online->entered)
        return rp_first_failure(shown, played);
    bool failed = workspace->world->state.stopped || play->outcome.broken;
    rp_outcome_note_fault(&play->outcome, workspace);
    rp_outcome_measure(&play->outcome, workspace);
    rp_outcome_take(&play->outcome, workspace, failed, NULL, NULL);
    if (failed || play->outcome.failure.kind || play->source.first_difference.given)
        return RP_EXIT_GAME_FAILED;
    return rp_first_failure(rp_first_failure(played, shown), play->recordings.status);
}

static int open_and_play(rp_play *play, const play_arguments *arguments,
                         rp_player_options options) {
    bool watched = !arguments->screenshot && !arguments->replay &&
                   (arguments->inspect || !rp_project_is_packaged(arguments->project));
    uint32_t players = arguments->players.given ? (uint32_t)arguments->players.value : 1;
    int status =
        (watched ? rp_workspace_watch : rp_workspace_open)(&play->workspace, arguments->project);
    options.title = arguments->screenshot ? NULL : play->workspace.project.name;
    if (!status)
        status = check_paths(&play->workspace, arguments);
    if (!status)
        status = seat_players(play, arguments, players);
    if (!status && arguments->inspect &&
        !(play->inspection =
              rp_inspection_open_live(&play->workspace, arguments->scene, arguments->port)))
        status = RP_EXIT_BAD_INPUT;
    if (!status)
        status = start_world(play, arguments);
    play->recordings = (rp_recordings){.workspace = &play->workspace,
                                       .first = arguments->record,
                                       .waiting = rp_online_option(&arguments->online) != NULL};
    rp_play_online_prepare(play, &arguments->online);
    if (!status && arguments->online.host)
        status = begin_session(play, &arguments->online);
    if (!status)
        status = rp_play_view_open(&play->view, &options, players);
    // The time that a window takes to open must not count as the host's silence.
    if (!status && arguments->online.join)
        status = begin_session(play, &arguments->online);
    if (!status)
        status = run_loop(play, arguments);
    rp_online_end(&play->source.online);
    rp_inspection_close(play->inspection);
    rp_play_view_close(&play->view);
    rp_input_feed_close(&play->source.feed);
    rp_replay_close(play->source.replay);
    return rp_first_failure(status, rp_workspace_close(&play->workspace));
}

static int run(const void *parsed) {
    const play_arguments *arguments = parsed;
    rp_player_options options = {
        .fullscreen = arguments->fullscreen, .mute = arguments->mute, .logger = rp_console_logger};
    if (check_arguments(arguments) || read_size(arguments->size, &options) ||
        read_quality(arguments->quality, &options))
        return RP_EXIT_BAD_INPUT;
    const rp_player_table *functions = rp_plugin_open();
    if (!functions)
        return RP_EXIT_BAD_INPUT;
    rp_play play = {.outcome = rp_outcome_begin()};
    play.view = (rp_play_view){
        .workspace = &play.workspace, .functions = functions, .measured = arguments->stats};
    int status = open_and_play(&play, arguments, options);
    if (arguments->replay)
        rp_outcome_note_difference(&play.outcome, play.source.first_difference);
    rp_outcome_print(&play.outcome, arguments->json);
    rp_interrupt_pass_on();
    return status;
}

#define AT(member) offsetof(play_arguments, member)
static const rp_option options[] = {
    RP_PROJECT_OPTION(AT(project)),
    RP_SCENE_OPTION(AT(scene)),
    RP_SEED_OPTION(AT(seed)),
    RP_LOAD_OPTION(AT(load)),
    {"--players", "N", RP_OPTION_NUMBER, AT(players), .most = RP_MAX_PADS,
     .help = "How many people play at this machine (default: 1)"},
    {"--bot", RP_BOT_CHOICES, RP_OPTION_TEXT, AT(bot),
     .help = "Who plays the other players, and all of them for a\nscreenshot (default: the game's "
             "bot, if it has one)"},
    RP_RECORD_OPTION(AT(record)),
    {"--replay", "REPLAY", RP_OPTION_TEXT, AT(replay),
     .help = "Show a recorded run, and name the first tick that\ndiffers"},
    {"--saves", "FOLDER", RP_OPTION_TEXT, AT(saves),
     .help = "Where the game's own saves are (default:\n$XDG_DATA_HOME/reprise/NAME)"},
    {"--size", "WxH", RP_OPTION_TEXT, AT(size),
     .help = "Of the window or the screenshot (default: 1280x720)"},
    {"--quality", "auto|low|high", RP_OPTION_TEXT, AT(quality),
     .help =
         "Of the picture (default: auto, which is low only in a\nwindow with no graphics card)"},
    {"--fullscreen", NULL, RP_OPTION_FLAG, AT(fullscreen), .help = "Fill the display"},
    {"--mute", NULL, RP_OPTION_FLAG, AT(mute), .help = "Open no sound device"},
    {"--ticks", "N", RP_OPTION_NUMBER, AT(ticks),
     .help = "End after at most N ticks (default: when the window is\nclosed; for a screenshot, as "
             "reprise run does)"},
    {"--screenshot", "FILE", RP_OPTION_TEXT, AT(screenshot),
     .help = "Run at full speed with no display or sound, and write\nthe last picture as a PNG"},
    {"--stats", NULL, RP_OPTION_FLAG, AT(stats),
     .help =
         "In the end, show the CPU time to prepare a frame and\nto draw it, and the draw calls"},
    {"--inspect", NULL, RP_OPTION_FLAG, AT(inspect),
     .help = "Serve the live inspector, and print its address"},
    RP_PORT_OPTION(AT(port)),
    RP_ONLINE_OPTIONS(AT(online)),
    RP_THREADS_OPTION(AT(threads)),
    {"--json", NULL, RP_OPTION_FLAG, AT(json),
     .help = "End standard output with a line of JSON, as\nreprise run does"},
    {0},
};

const rp_subcommand rp_play_command = {
    .name = "play",
    .summary = "Play a game in a window, or take a screenshot of it",
    .details =
        "Code, scripts, scenes, prefabs, assets and the input map reload as they are saved.\n\n"
        "Examples: reprise play my_game --players 2 --record match.replay\n"
        "          reprise play my_game --host --listen 0.0.0.0\n"
        "          reprise play my_game --join 192.168.1.20\n"
        "          reprise play my_game --ticks 300 --screenshot game.png\n",
    .options = options,
    .arguments_size = sizeof(play_arguments),
    .run = run,
};

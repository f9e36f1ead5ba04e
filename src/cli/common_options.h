// The options that several subcommands have, as rows for their tables. Each takes its offset.
#ifndef REPRISE_CLI_COMMON_OPTIONS_H
#define REPRISE_CLI_COMMON_OPTIONS_H

#include "cli/options.h"
#include "project/project.h"

#include <reprise/world.h>

#define RP_PROJECT_OPTION(at)                                                                      \
    { "PROJECT", NULL, RP_OPTION_TEXT, at, .help = "The project's folder" }

#define RP_SCENE_OPTION(at)                                                                        \
    {                                                                                              \
        "--scene", "FILE", RP_OPTION_TEXT, at,                                                     \
            .help = "The scene, relative to the project (default: its\nmain_scene, "               \
                    "or " RP_DEFAULT_SCENE ")"                                                     \
    }

#define RP_SEED_OPTION(at)                                                                         \
    {                                                                                              \
        "--seed", "N", RP_OPTION_NUMBER, at,                                                       \
            .help = "The world's seed, of up to 64 bits (default: 0)"                              \
    }

#define RP_LOAD_OPTION(at)                                                                         \
    {                                                                                              \
        "--load", "SAVE", RP_OPTION_TEXT, at,                                                      \
            .help = "Go on from a save, in place of the scene and setup"                           \
    }

#define RP_RECORD_OPTION(at)                                                                       \
    { "--record", "REPLAY", RP_OPTION_TEXT, at, .help = "Record the run, for reprise replay" }

#define RP_THREADS_OPTION(at)                                                                      \
    {                                                                                              \
        "--threads", "N", RP_OPTION_NUMBER, at,                                                    \
            .least = 1, .most = RP_MAX_THREADS,                                                    \
            .help = "Use at most N threads, which changes no result\n(default: one for each "      \
                    "processor)"                                                                   \
    }

// Refuses --scene and --seed beside --load, and returns an exit status.
int rp_check_start(const char *command, const char *load, const char *scene, rp_number seed);

// The name of one of those three that was given, or null.
static inline const char *rp_start_option(const char *load, const char *scene, rp_number seed) {
    return load ? "--load" : scene ? "--scene" : seed.given ? "--seed" : NULL;
}

// The value of --ticks for a run that nobody watches: a game that cannot finish gets a default.
rp_number rp_tick_limit(const rp_game *game, rp_number ticks);

#endif

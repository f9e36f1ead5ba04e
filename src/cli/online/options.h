// The options with which `reprise play` and `reprise run` host or join a session.
#ifndef REPRISE_CLI_ONLINE_OPTIONS_H
#define REPRISE_CLI_ONLINE_OPTIONS_H

#include "cli/options.h"

#include <reprise/frame.h>

typedef struct rp_online_arguments {
    const char *listen, *join;
    rp_number max_players, min_players, input_delay, timeout;
    bool host, spectate;
} rp_online_arguments;

// Rows for a table, whose struct has its rp_online_arguments at the offset `at`.
#define RP_ONLINE_AT(at, member) ((at) + offsetof(rp_online_arguments, member))
// clang-format off
#define RP_ONLINE_OPTIONS(at)                                                                      \
    {"--host", NULL, RP_OPTION_FLAG, RP_ONLINE_AT(at, host),                                       \
     .help = "Host a session for others to join, and print its address"},                          \
    {"--listen", "ADDRESS", RP_OPTION_TEXT, RP_ONLINE_AT(at, listen),                              \
     .help = "Where to host; 0.0.0.0 lets other machines in\n(default: 127.0.0.1:7667)"},          \
    {"--max-players", "N", RP_OPTION_NUMBER, RP_ONLINE_AT(at, max_players), .least = 1,            \
     .most = RP_MAX_SESSION_PLAYERS,                                                               \
     .help = "How many can play in the session (default: the game's\nplayers, and at least 2)"},   \
    {"--min-players", "N", RP_OPTION_NUMBER, RP_ONLINE_AT(at, min_players),                        \
     .most = RP_MAX_SESSION_PLAYERS,                                                               \
     .help = "Begin once N players are there (default: 1)"},                                       \
    {"--join", "ADDRESS", RP_OPTION_TEXT, RP_ONLINE_AT(at, join),                                  \
     .help = "Join the session at HOST or HOST:PORT"},                                             \
    {"--spectate", NULL, RP_OPTION_FLAG, RP_ONLINE_AT(at, spectate),                               \
     .help = "Take no seat; with --host, be a dedicated host"},                                    \
    {"--input-delay", "TICKS", RP_OPTION_NUMBER, RP_ONLINE_AT(at, input_delay), .most = 30,        \
     .help = "In a session; more makes rollbacks shorter (default: 2)"},                           \
    {"--timeout", "SECONDS", RP_OPTION_NUMBER, RP_ONLINE_AT(at, timeout), .least = 1,              \
     .most = 86400, .help = "Give up on a silent peer after so long (default: 10)"}
// clang-format on

// "--host", "--join" or null.
const char *rp_online_option(const rp_online_arguments *arguments);

// The options of a command that cannot go with a session. Each is the name of one that was given,
// or null.
typedef struct rp_online_conflicts {
    const char *with_any;
    const char *with_join; // It chooses the world.
} rp_online_conflicts;

// Refuses what does not go together, and returns an exit status.
int rp_online_check(const char *command, const rp_online_arguments *arguments, rp_number ticks,
                    rp_online_conflicts conflicts);

// The session that they ask for, as a frame callback would.
rp_frame_session_options rp_online_request(const rp_online_arguments *arguments);

#endif

// The rules that go with the options that several subcommands have.
#include "cli/common_options.h"

#include "cli/commands.h"
#include "cli/console.h"

enum { DEFAULT_TICKS = 600 };

int rp_check_start(const char *command, const char *load, const char *scene, rp_number seed) {
    if (!load || (!scene && !seed.given))
        return RP_EXIT_SUCCESS;
    rp_console_say("reprise %s: %s cannot go with --load, since a save has its own %s", command,
                   scene ? "--scene" : "--seed", scene ? "actors" : "seed");
    return RP_EXIT_BAD_INPUT;
}

rp_number rp_tick_limit(const rp_game *game, rp_number ticks) {
    return ticks.given || rp_game_rules(game)->finished ? ticks : (rp_number){true, DEFAULT_TICKS};
}

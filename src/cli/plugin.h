// Finds the player, which is the only part of the tool that needs graphics and sound libraries.
#ifndef REPRISE_CLI_PLUGIN_H
#define REPRISE_CLI_PLUGIN_H

#include "base/memory.h"
#include "player/player.h"

// Where it is installed, or else where a build or a packaged game has it. It may be missing.
const char *rp_plugin_path(rp_arena *arena);

// Null on failure, which is said on standard error.
const rp_player_table *rp_plugin_open(void);

// The same, with the reason in `error`.
const rp_player_table *rp_plugin_load(rp_error *error);

// Whether there is a file to load.
bool rp_plugin_exists(void);

#endif

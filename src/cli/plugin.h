// Finds the player, which is the only part of the tool that needs graphics and sound libraries.
#ifndef REPRISE_CLI_PLUGIN_H
#define REPRISE_CLI_PLUGIN_H

#include "player/player.h"

// Null on failure, which is said on standard error.
const rp_player_table *rp_plugin_open(void);

#endif

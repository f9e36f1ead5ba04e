// The tool as the runtime of a packaged game.
#ifndef REPRISE_CLI_PACKAGE_LAUNCH_H
#define REPRISE_CLI_PACKAGE_LAUNCH_H

#include "project/files.h"

// The name of the launcher's file, for a game of this name.
const char *rp_launcher_name(rp_arena *arena, const char *name);

// The game's folder if this copy of the tool lies in a package, or else null.
const char *rp_launch_find_game(rp_arena *arena);

// Takes the launcher's arguments, and returns an exit status.
int rp_launch(rp_arena *arena, const char *game, char *const *words);

#endif

// Annotations for the Lua language server.
#ifndef REPRISE_CLI_ANNOTATIONS_H
#define REPRISE_CLI_ANNOTATIONS_H

#include "project/files.h"

#include <reprise/game.h>

// The files of annotations/, each with a terminator. The build defines them.
extern const unsigned char rp_annotations_reprise_lua[], rp_annotations_game_lua[];

// What takes the place of annotations/game.lua for one game.
const char *rp_annotate_game(rp_arena *arena, const rp_game *game);

#endif

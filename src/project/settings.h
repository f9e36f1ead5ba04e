// reprise.json.
#ifndef REPRISE_PROJECT_SETTINGS_H
#define REPRISE_PROJECT_SETTINGS_H

#include "content/json/writer.h"
#include "project/project.h"

#include <reprise/game.h>

enum { RP_SETTINGS_VERSION = 1, RP_MAX_TICK_RATE = 1000000, RP_MAX_GAME_VERSION_BYTES = 64 };

// Puts the file's settings, if there is such a file, into `project`.
rp_status rp_settings_read(rp_project *project, rp_error *error);

// A JSON Schema (draft 7) for the file, which offers the fields of the game's input.
void rp_settings_schema_write(rp_json_writer *json, rp_arena *arena, const rp_game *game);

#endif

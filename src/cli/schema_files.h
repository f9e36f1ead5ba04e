// The files that the tool generates for text editors: the scenes' schema, the Lua annotations and
// the compile commands.
#ifndef REPRISE_CLI_SCHEMA_FILES_H
#define REPRISE_CLI_SCHEMA_FILES_H

#include "project/project.h"

#include <reprise/game.h>

#define RP_SCHEMA_FILE ".reprise/scene.schema.json"
#define RP_SETTINGS_SCHEMA_FILE ".reprise/settings.schema.json"
#define RP_ANNOTATIONS_FOLDER ".reprise/lua"

// A null `path` means the project's RP_SCHEMA_FILE, and its RP_SETTINGS_SCHEMA_FILE too.
rp_status rp_schema_file_write(rp_project *project, rp_game *game, const char *path,
                               rp_error *error);

// With a null `game`, an earlier game's annotations stay, or else those that fit any are written.
rp_status rp_annotation_files_write(rp_project *project, const rp_game *game, rp_error *error);

// Writes .reprise/compile_commands.json, if the project has a .clangd to point at it.
rp_status rp_compile_commands_write(rp_project *project, rp_error *error);

// Brings up to date those files that the project has or points at; the schema only if `game` is not
// null. A failure is passed over, since no run depends on these files.
void rp_editor_files_refresh(rp_project *project, rp_game *game);

#endif

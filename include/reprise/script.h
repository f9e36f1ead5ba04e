// Games with Lua scripts. These need Reprise::script.
#ifndef REPRISE_SCRIPT_H
#define REPRISE_SCRIPT_H

#include <reprise/detail/access.h>
#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// A script that is in memory.
typedef struct rp_script_file {
    const char *path; ///< From the project, such as "scripts/door.lua".
    const char *text;
    size_t size_bytes; ///< Zero means up to the terminator.
} rp_script_file;

/// As rp_game_create, with what the scripts declare as well. `files` ends with an entry whose path
/// is null, and need not outlive the call. With no files it is rp_game_create exactly.
RP_API rp_game *rp_script_game_create(const rp_game_options *options, const rp_script_file *files,
                                      rp_error *error);

/// The same with every .lua file under scripts/ in the project's folder.
RP_API rp_game *rp_script_game_load(const rp_game_options *options, const char *project,
                                    rp_error *error);

/// The component "script", which runs the hooks that one script file returns on its actor. Every
/// game that has scripts has it.
typedef struct rp_script {
    rp_asset source;
} rp_script;

RP_API extern const rp_type rp__type_rp_script;
RP_API extern rp_component rp__declared_rp_script;
RP__DECLARE_TRAITS(rp_script, RP_STORAGE_ATTACHABLE, sizeof(rp_script));

RP_END_DECLARATIONS

#endif

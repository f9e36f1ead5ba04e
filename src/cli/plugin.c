// The player is sought only relative to the tool, so a moved prefix uses its own. It is never
// unloaded, since graphics drivers leave threads and exit handlers behind.
#include "cli/plugin.h"

#include "base/message.h"
#include "cli/console.h"
#include "project/files.h"

#include <dlfcn.h>

const char *rp_plugin_path(rp_arena *arena) {
    const char *found = rp_program_folder(arena), *folder = found ? found : ".";
    const char *installed =
        rp_path_under(arena, folder, RP_INSTALLED_LIBRARIES "/reprise/player.so");
    const char *built = rp_path_under(arena, folder, "../lib/reprise/player.so");
    return !rp_path_exists(installed) && rp_path_exists(built) ? built : installed;
}

static const rp_player_table *load(const char *path, rp_error *error) {
    if (!rp_path_exists(path)) {
        rp_error_set(error, RP_NOT_PRESENT,
                     "this copy of Reprise has no player: %s is missing; build it with "
                     "-DREPRISE_PLAYER=ON, which needs SDL2, libepoxy, OpenAL and stb",
                     path);
        return NULL;
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        rp_error_set(error, RP_NOT_PRESENT,
                     "cannot load the player, which needs SDL2, libepoxy, OpenAL and stb: %s",
                     dlerror());
        return NULL;
    }
    const rp_player_table *table = dlsym(library, RP_PLAYER_SYMBOL);
    if (table && table->version == RP_PLAYER_VERSION && table->abi_version == RP_ABI_VERSION)
        return table;
    rp_error_set(error, RP_NOT_PRESENT,
                 "%s is not the player of this version of Reprise; install Reprise again", path);
    return NULL;
}

const rp_player_table *rp_plugin_load(rp_error *error) {
    rp_arena arena = {0};
    const rp_player_table *table = load(rp_plugin_path(&arena), error);
    rp_give_back(&arena);
    return table;
}

const rp_player_table *rp_plugin_open(void) {
    rp_error error;
    const rp_player_table *table = rp_plugin_load(&error);
    if (!table)
        rp_console_say("%s", error.message);
    return table;
}

bool rp_plugin_exists(void) {
    rp_arena arena = {0};
    bool exists = rp_path_exists(rp_plugin_path(&arena));
    rp_give_back(&arena);
    return exists;
}

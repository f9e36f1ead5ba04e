// Loads a game's module. Every symbol is bound at once, so that a missing one is an error before
// the first tick and not a crash in the middle of a run.
#include "project/module.h"

#include "base/message.h"
#include "project/library.h"
#include "project/symbols.h"

#include <reprise/declare.h>
#include <reprise/engine.h>
#include <reprise/script.h>

#include <dlfcn.h>

static rp_status open_library(rp_loaded_game *loaded, const rp_module **module, rp_error *error) {
    loaded->library = dlopen(loaded->build.module, RTLD_NOW | RTLD_LOCAL);
    const rp_module *const *entry =
        loaded->library ? dlsym(loaded->library, RP_MODULE_SYMBOL) : NULL;
    if (!entry)
        return rp_explain_load_failure(dlerror(), error);
    *module = *entry;
    return RP_OK;
}

rp_status rp_game_open(const rp_project *project, rp_loaded_game *loaded, rp_error *error) {
    const rp_module *module = NULL;
    if (loaded->build.module &&
        (rp_library_check(loaded->build.module, error) || open_library(loaded, &module, error)))
        return error->status;
    loaded->game = rp_script_game_load(
        &(rp_game_options){.module = module, .offered = RP_BUILT_INS}, project->root, error);
    return loaded->game ? RP_OK : error->status;
}

rp_status rp_game_load(rp_project *project, const rp_logger *logger, rp_loaded_game *loaded,
                       rp_error *error) {
    *loaded = (rp_loaded_game){0};
    rp_status status = rp_project_build(project, logger, &loaded->build, error);
    if (status == RP_OK)
        status = rp_game_open(project, loaded, error);
    rp_build_release(&loaded->build);
    return status;
}

void rp_game_unload(rp_loaded_game *loaded) {
    if (loaded->game)
        rp_game_destroy(loaded->game);
    if (loaded->library)
        dlclose(loaded->library);
    loaded->game = NULL;
    loaded->library = NULL;
}

// A project's game, built and loaded into the tool.
#ifndef REPRISE_PROJECT_MODULE_H
#define REPRISE_PROJECT_MODULE_H

#include "project/build.h"

#include <reprise/game.h>

typedef struct rp_loaded_game {
    rp_game *game;
    void *library; // Null if the project has no C.
    rp_build build;
} rp_loaded_game;

// Builds the project if it is out of date, loads it and checks its declarations.
// Call rp_game_unload whether or not this succeeds, and only after the game's worlds are gone.
rp_status rp_game_load(rp_project *project, const rp_logger *logger, rp_loaded_game *loaded,
                       rp_error *error);
void rp_game_unload(rp_loaded_game *loaded);

// The second half of rp_game_load, for a `loaded->build` that has succeeded.
rp_status rp_game_open(const rp_project *project, rp_loaded_game *loaded, rp_error *error);

#endif

// A private copy of a game's module, which no later build can disturb, and the game in it.
#ifndef REPRISE_PROJECT_GENERATION_H
#define REPRISE_PROJECT_GENERATION_H

#include "project/module.h"

// All-zero is none.
typedef struct rp_generation {
    char *path; // Of the copy, or null if there is none.
    int lock;   // On the copy, so that another run can tell it from one that a crash has left.
    rp_loaded_game loaded;
} rp_generation;

// Builds the project and copies its module, if it has one. Any thread may.
// Call rp_generation_release whether or not this succeeds.
rp_status rp_generation_build(rp_generation *generation, rp_project *project, uint32_t number,
                              const rp_logger *logger, rp_error *error);

// Whether a world, a snapshot or a replay holds its game.
bool rp_generation_is_used(const rp_generation *generation);

// Deletes the copy, and unloads it unless it is used.
void rp_generation_release(rp_generation *generation);

#endif

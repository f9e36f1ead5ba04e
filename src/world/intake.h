// Input, game commands and tweaks, from the host's call to the tick that takes them in.
#ifndef REPRISE_WORLD_INTAKE_H
#define REPRISE_WORLD_INTAKE_H

#include "world/commands.h"

// Sets this tick's input, and runs and commits each game command and tweak.
void rp_take_in(rp_world *world);

// Runs one RP_ISSUE, whose result has room.
void rp_run_game_command(rp_world *world, const rp_command *command, uint32_t *spawn_serial);

void rp_run_tweak(rp_world *world, const rp_command *tweak);

static inline bool rp_can_be_tweaked(rp_storage storage) {
    return rp_is_on_actors(storage) || storage == RP_STORAGE_RESOURCE;
}

#endif

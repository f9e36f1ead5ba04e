// Cues wait in `world->cues`, as RP_EMIT commands, for the end of the step. They are not state.
#ifndef REPRISE_WORLD_CUES_H
#define REPRISE_WORLD_CUES_H

#include "world/commands.h"

// Takes a cue out of a job's commands.
void rp_keep_cue(rp_world *world, const rp_command *command);

// For a world that has a listener.
void rp_hand_over_cues(rp_world *world);

void rp_cues_destroy(rp_world *world);

// The ticks after the present one count as never having run, so that they deliver all their cues.
void rp_forget_later_cues(rp_world *world);

// The same for ticks that will not run again, whose cues are cancelled first.
void rp_cancel_later_cues(rp_world *world);

#endif

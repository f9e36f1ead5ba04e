// What a chronicle needs of a world: its events, and to be told when other code is about to write.
// Nothing here may change a result.
#ifndef REPRISE_WORLD_OBSERVER_H
#define REPRISE_WORLD_OBSERVER_H

#include "world/commands.h"

// The `argument` of an RP_NOTE in `world->notes`. A game command is there as its RP_ISSUE.
enum { RP_NOTE_EVENT, RP_NOTE_CAUSE };

// Makes a world observed, or with null no longer so.
void rp_set_observer(rp_world *world, rp_observer *observer);

// Adds a job's note or a game command to the notes.
void rp_keep_note(rp_world *world, const rp_command *command);

#endif

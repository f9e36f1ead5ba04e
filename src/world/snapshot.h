// What a keeper of many snapshots can ask without restoring one.
#ifndef REPRISE_WORLD_SNAPSHOT_H
#define REPRISE_WORLD_SNAPSHOT_H

#include <reprise/snapshot.h>

#include "world/commands.h"

// The memory, strings aside, that a snapshot taken now would hold and `earlier` does not. That is
// one of this world, or null.
size_t rp_weigh_snapshot(rp_world *world, const rp_snapshot *earlier);

// As the world's hash takes it.
void rp_encode_command(rp_encoder *encoder, const rp_game *game, const rp_command *command);

// A hash of the actor's type, id and components in a snapshot of this world, and of the queue if
// its spawn waited there. Zero if it was neither alive nor about to be.
uint64_t rp_snapshot_likeness(const rp_world *world, const rp_snapshot *snapshot, rp_actor actor);

#endif

// What the rest of the world asks of swarms.
#ifndef REPRISE_WORLD_SWARMS_H
#define REPRISE_WORLD_SWARMS_H

#include "world/commands.h"

// Describes each swarm's own column and side columns to the store, where all are already marked as
// detached. Returns false if memory ran out.
bool rp_swarms_create(rp_world *world);
void rp_swarms_destroy(rp_world *world);

// Runs each swarm's update.
void rp_swarms_update(rp_world *world);

// Commits an RP_SPAWN_ROW or an RP_RETIRE_ROW.
rp_status rp_apply_to_swarm(rp_world *world, const rp_command *command);

// Called in a commit, after its commands, if RP_CHORE_SWARMS was set. That is cleared first.
void rp_swarms_settle(rp_world *world);

// Some tiles of a page of the swarm, or of one of its side columns, were replaced by a restore or
// an undo. It cannot allocate.
void rp_swarm_review(rp_world *world, uint32_t id, const rp_page *page, uint64_t tiles);

#endif

// For a subsystem that keeps an index of a swarm's rows, which a restore does not tell.
#ifndef REPRISE_WORLD_SWARM_REVISION_H
#define REPRISE_WORLD_SWARM_REVISION_H

#include <reprise/swarm.h>

// Rises whenever a row may have got a new value, other than from the swarm's own update. It is not
// state. The swarm must be one of the game's.
uint64_t rp_swarm_revision(const rp_world *world, const rp_component *swarm);

#endif

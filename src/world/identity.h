// Actors' stable ids.
#ifndef REPRISE_WORLD_IDENTITY_H
#define REPRISE_WORLD_IDENTITY_H

#include "world/world.h"

// Gives the slot a scene's id, whose block must exist.
void rp_set_scene_id(rp_world *world, uint32_t slot, rp_string id);

// Gives a living actor that id in place of its own, under a prefix such as "2/" if it is in use.
rp_status rp_claim_id(rp_world *world, uint32_t slot, rp_string id);

// Advances the serial number past any whose id a scene has given to a living actor.
void rp_skip_borrowed_ids(rp_world *world);

#endif

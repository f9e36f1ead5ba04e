// The order in which a scene file lists a world's actors.
#ifndef REPRISE_CONTENT_SCENE_ORDER_H
#define REPRISE_CONTENT_SCENE_ORDER_H

#include "base/memory.h"

#include <reprise/game.h>

// Fills the empty buffer `actors` with every rp_actor of the world. Loading them in this order
// keeps the order of children, and gives a world with this same order. If the world came from one
// load and nothing else, it also gives each actor the same slot. False if memory ran out.
bool rp_scene_order(const rp_world *world, rp_buffer *actors);

#endif

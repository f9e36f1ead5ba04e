// What the rest of the world asks of the spatial index, which is a cache.
#ifndef REPRISE_WORLD_SPATIAL_H
#define REPRISE_WORLD_SPATIAL_H

#include "world/world.h"

// Brings the index up to date, so that jobs can read it. Returns false if memory ran out.
bool rp_spatial_refresh(rp_world *world);
void rp_spatial_destroy(rp_world *world);

#endif

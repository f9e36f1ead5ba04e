// No query reads the index, so there is nothing to keep.
#include "world/spatial.h"

bool rp_spatial_refresh(rp_world *world) {
    return !world->spatial;
}

void rp_spatial_destroy(rp_world *world) {
    (void)world;
}

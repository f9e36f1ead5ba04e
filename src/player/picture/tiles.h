// Tile grids as geometries, in which a tile is one unit wide.
#ifndef REPRISE_PLAYER_TILES_H
#define REPRISE_PLAYER_TILES_H

#include "player/picture/state.h"

typedef struct rp_tiles {
    const rp_shape_mesh *mesh; // Null while it loads, and if it is broken.
    bool solid;                // It has blocks.
    bool broken;
} rp_tiles;

// `image` is the render's texture, or null.
rp_tiles rp_tiles_of(rp_pass *pass, const rp_render *render, const rp_image *image);

#endif

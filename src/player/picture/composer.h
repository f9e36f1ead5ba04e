// Makes pictures of a world, which it only reads. It keeps what it has decoded from assets, by path
// and version, and the live particles. It keeps no pointer to a world or a game between calls.
#ifndef REPRISE_PLAYER_COMPOSER_H
#define REPRISE_PLAYER_COMPOSER_H

#include "player/picture/picture.h"
#include "view/screen.h"

#include <reprise/cue.h>
#include <reprise/pacer.h>

typedef struct rp_composer rp_composer;

typedef struct rp_ray {
    rp_vec3 origin, direction;
} rp_ray;

// What to make a picture of.
typedef struct rp_sight {
    rp_world *world;
    rp_pacer *pacer; // Null draws the world as it stands.
    uint32_t width, height;
    uint32_t player;               // Whose cameras count.
    rp_actor camera;               // If it has a camera, that one is used.
    const rp_viewpoint *viewpoint; // If it is not null, no camera is.
    rp_screen screen;
    bool wait; // For assets that are loading, as a screenshot must.
} rp_sight;

// `logger` hears once of each asset that is broken. Null if memory runs out.
rp_composer *rp_composer_create(rp_logger logger);
void rp_composer_destroy(rp_composer *composer);

// Takes a particle burst, or its cancellation, and ignores other cues.
void rp_composer_cue(rp_composer *composer, rp_world *world, const rp_cue *cue);

// Emits and moves particles, by real time, unless the world is paused.
void rp_composer_advance(rp_composer *composer, const rp_sight *sight, float seconds);

// Ends all particles, for a world that has been loaded or replaced.
void rp_composer_reset(rp_composer *composer);

// Null if memory runs out.
const rp_picture *rp_composer_compose(rp_composer *composer, const rp_sight *sight);

// The viewpoint that a picture would have.
rp_viewpoint rp_composer_viewpoint(rp_composer *composer, const rp_sight *sight);

// The ray through a point of a picture, whose top left is (0, 0) and bottom right (1, 1).
rp_ray rp_viewpoint_ray(const rp_viewpoint *viewpoint, float aspect, rp_vec2 point);

// The nearest actor whose drawn shape the ray meets, or null.
rp_actor rp_composer_pick(rp_composer *composer, const rp_sight *sight, rp_ray ray);

#endif

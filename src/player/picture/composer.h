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

    // These are for an editor.
    bool backdrop; // With a viewpoint, the background is still the camera's.
    bool marks;    // Actors that draw nothing get a mark, which can be picked.
    rp_actor zone; // If it has a visual zone, that holds wherever the eye is, over the others.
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

// The bounds of what an actor and its descendants draw, or with the null actor of all. False if
// that is nothing.
bool rp_composer_measure(rp_composer *composer, const rp_sight *sight, rp_actor root,
                         rp_bounds *bounds);

// The ray through a point of a picture, whose top left is (0, 0) and bottom right (1, 1).
static inline rp_ray rp_viewpoint_ray(const rp_viewpoint *viewpoint, float aspect, rp_vec2 point) {
    rp_vec3 across = {(2 * point.x - 1) * aspect, 1 - 2 * point.y, 0}, ahead = {0, 0, -1};
    if (viewpoint->projection == RP_PROJECTION_ORTHOGRAPHIC) {
        across = rp_vec3_scale(across, viewpoint->height / 2);
        return (rp_ray){rp_affine_point(viewpoint->matrix, across),
                        rp_affine_vector(viewpoint->matrix, ahead)};
    }
    across = rp_vec3_scale(across, rp_tan(viewpoint->field_of_view * RP_PI / 360));
    rp_vec3 direction = rp_affine_vector(viewpoint->matrix, rp_vec3_add(across, ahead));
    return (rp_ray){viewpoint->matrix.origin, rp_vec3_normalize(direction)};
}

// The nearest actor whose drawn shape the ray meets, or null.
rp_actor rp_composer_pick(rp_composer *composer, const rp_sight *sight, rp_ray ray);

#endif

// Live particles. They are the composer's own, and no part of a world.
#ifndef REPRISE_PLAYER_PARTICLES_H
#define REPRISE_PLAYER_PARTICLES_H

#include "player/picture/state.h"

enum { RP_MAX_PARTICLES = 1 << 16 };

typedef struct rp_particles rp_particles;

rp_particles *rp_particles_create(rp_composer *composer);
void rp_particles_destroy(rp_particles *self);
void rp_particles_clear(rp_particles *self);

void rp_particles_advance(rp_pass *pass, float seconds);

// They take the highest order that the pass has drawn.
void rp_particles_draw(rp_pass *pass);

#endif

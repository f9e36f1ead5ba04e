// Bullets are rows of swarms: there are many, and they need no more than a place and a speed.
#ifndef BULLETS_H
#define BULLETS_H

#include "body.h"

// A hero's. It passes through `pierces` enemies before one stops it.
RP_SWARM(Bolt, RP_FIELD(rp_vec3, position), RP_FIELD(rp_vec3, velocity), RP_FIELD(int32_t, damage),
         RP_FIELD(uint32_t, pierces), RP_FIELD(uint32_t, ticks_left), RP_FIELD(rp_actor, last_hit));

// An enemy's.
RP_SWARM(Orb, RP_FIELD(rp_vec3, position), RP_FIELD(rp_vec3, velocity));

void clear_bullets(rp_world *world);

// The direction of one of `count` bullets that are `degrees_apart`, and centred on `aim`.
rp_vec3 fanned(rp_vec3 aim, uint32_t index, uint32_t count, float degrees_apart);

#endif

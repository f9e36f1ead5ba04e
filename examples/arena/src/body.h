// What heroes and enemies have in common: they move, and they can be hurt.
#ifndef BODY_H
#define BODY_H

#include "grid.h"

// An actor's layer says which side it is on, so that a spatial query can ask for one side.
enum { HERO_LAYER = 1, ENEMY_LAYER = 2, PICKUP_LAYER = 3 };
#define ON_LAYER(layer) (&(rp_spatial_filter){.layers = UINT64_C(1) << (layer)})

RP_COMPONENT(Body, RP_FIELD(float, speed, .unit = "m/s"),
             RP_FIELD(float, weight, .range = {0.1, 1000}, .tooltip = "Resists being pushed"),
             RP_STATE(RP_FIELD(rp_vec3, velocity), RP_FIELD(rp_vec3, wish),
                      RP_FIELD(rp_vec3, facing), RP_FIELD(uint32_t, committed_ticks)));

RP_COMPONENT(Health, RP_FIELD(int32_t, most, .range = {1, 100000}),
             RP_FIELD(uint32_t, mercy_ticks, .tooltip = "How long it is immune after a wound"),
             RP_STATE(RP_FIELD(int32_t, left), RP_FIELD(uint32_t, immune_ticks),
                      RP_FIELD(uint32_t, flash_ticks), RP_FIELD(rp_color, usual_glow)));

// An attack. If it does harm, Health tells the actor's other components by a Wounded.
RP_MESSAGE(Hit, RP_FIELD(int32_t, damage), RP_FIELD(rp_vec3, push));
RP_MESSAGE(Wounded, RP_FIELD(bool, fatally));

RP_DECLARE_SYSTEM(move_bodies);

// Makes the body head that way, unless it is committed to another.
void body_steer(Body *body, rp_vec3 direction);
void body_commit(Body *body, rp_vec3 velocity, uint32_t ticks);

// Gives the direction of the layer's nearest actor that is within range and not behind a wall.
bool aim_at_nearest(rp_world *world, rp_vec3 from, float range, uint32_t layer, rp_vec3 *direction);

static inline rp_vec3 direction_to(rp_vec3 from, rp_vec3 to) {
    return rp_vec3_normalize((rp_vec3){to.x - from.x, 0, to.z - from.z});
}

static inline rp_vec3 advanced(rp_vec3 point, rp_vec3 direction, float distance) {
    return rp_vec3_add(point, rp_vec3_scale(direction, distance));
}

static inline rp_vec3 turned(rp_vec3 direction, float degrees) {
    return rp_quat_rotate(rp_quat_from_euler((rp_vec3){0, degrees, 0}), direction);
}

#define NORTH ((rp_vec3){0, 0, -1})

// Counts down to zero, and says whether it was there already.
static inline bool has_run_out(uint32_t *ticks) {
    if (*ticks == 0)
        return true;
    --*ticks;
    return false;
}

#endif

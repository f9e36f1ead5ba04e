// The players, and the heroes that they steer.
#ifndef HERO_H
#define HERO_H

#include "match.h"

enum { PLAYERS = 2, FULL_TILT = 127, DASH_REST_TICKS = 60 };

// A direction, with Y up the screen. Its length does not count: keys give 1, and the mouse more.
RP_STRUCT(Stick, RP_FIELD(int8_t, x, .range = {-FULL_TILT, FULL_TILT}),
          RP_FIELD(int8_t, y, .range = {-FULL_TILT, FULL_TILT}));

// Six bytes a tick. Tilting `aim` fires that way, and `fire` alone aims at the nearest enemy.
RP_INPUT(Controls, RP_FIELD(Stick, move), RP_FIELD(Stick, aim), RP_FIELD(bool, fire),
         RP_FIELD(bool, dash));

// A player's place in the game. It outlasts levels, and possesses one hero after another.
RP_COMPONENT(Seat, RP_FIELD(uint32_t, player, .range = {0, PLAYERS - 1}), RP_FIELD(bool, joined),
             RP_FIELD(rp_string, hero, .tooltip = "The name of a prefab"),
             RP_FIELD(rp_color, color),
             RP_STATE(RP_FIELD(uint32_t, wait_ticks), RP_FIELD(bool, out)));

RP_ENUM(Weapon, RP_CASE(BLASTER, "blaster"), RP_CASE(SCATTER, "scatter"), RP_CASE(PULSE, "pulse"),
        RP_CASE(LANCE, "lance"));

RP_COMPONENT(Hero, RP_STATE(RP_FIELD(Weapon, weapon), RP_FIELD(uint32_t, shots_left),
                            RP_FIELD(uint32_t, reload_ticks), RP_FIELD(uint32_t, dash_ticks)));

typedef struct WeaponStats {
    const char *title, *sound;
    uint32_t shots; // That a pickup holds. The blaster never runs out.
    uint32_t reload_ticks, bolts, pierces, flight_ticks;
    int32_t damage;
    float speed, degrees_apart, degrees_astray;
} WeaponStats;

const WeaponStats *stats_of(Weapon weapon);
void fire_weapon(Hero *hero, rp_world *world, rp_actor actor, rp_vec3 aim);

// Each is null if there is none.
const Seat *seat_of(rp_world *world, uint32_t player);
rp_actor hero_of(rp_world *world, uint32_t player);

uint32_t joined_players(rp_world *world);
void revive_players(rp_world *world);
void lose_life(rp_world *world, Seat *seat);

// `direction` is on the floor, and no longer than 1.
static inline Stick stick_toward(rp_vec3 direction) {
    return (Stick){(int8_t)(direction.x * FULL_TILT), (int8_t)(direction.z * -FULL_TILT)};
}

#endif

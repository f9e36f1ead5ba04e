// What soldiers are made of. What every soldier has for life is embedded; what comes and goes is
// attachable. The battlefield is the XZ plane of the transform.
#ifndef UNITS_H
#define UNITS_H

#include <reprise/reprise.h>

enum { TICKS_PER_SECOND = 10, TEAM_COUNT = 2 };

// One stream for each kind of random draw, so that no two of them agree by accident.
enum { STREAM_PLACE, STREAM_TARGET, STREAM_AIM, STREAM_RELOAD };

RP_ENUM(Team, RP_CASE(TEAM_RED, "red"), RP_CASE(TEAM_BLUE, "blue"));
RP_ENUM(Effect, RP_CASE(EFFECT_NONE, "none"), RP_CASE(EFFECT_BURN, "burn"),
        RP_CASE(EFFECT_STUN, "stun"));

RP_STRUCT(Blow, RP_FIELD(int32_t, damage, .range = {0, 1000}), RP_FIELD(Effect, effect));

RP_EMBEDDED(Side, RP_FIELD(Team, team));
RP_EMBEDDED(Health, RP_FIELD(int32_t, hp, .range = {1, 100000}));
RP_EMBEDDED(Legs, RP_FIELD(float, speed, .unit = "m/s", .range = {0, 20}));

RP_EMBEDDED(Weapon, RP_FIELD(Blow, blow), RP_FIELD(float, reach, .unit = "m", .range = {1, 200}),
            RP_FIELD(float, accuracy, .range = {0, 1}),
            RP_FIELD(int32_t, reload_ticks, .range = {1, 600}),
            RP_FIELD(bool, shoots, .tooltip = "The blow travels as an arrow"),
            RP_STATE(RP_FIELD(rp_actor, target), RP_FIELD(bool, in_reach),
                     RP_FIELD(rp_vec3, target_position), RP_FIELD(int32_t, wait_ticks)));

RP_COMPONENT(Burning, RP_FIELD(int32_t, damage_per_tick), RP_FIELD(int32_t, ticks_left));
RP_COMPONENT(Stunned, RP_FIELD(int32_t, ticks_left));
RP_MARKER(Fleeing);

/// Each team has a layer of its own, so that a spatial query can ask for enemies alone.
static inline uint32_t layer_of(Team team) {
    return team == TEAM_RED ? 1 : 2;
}

static inline Team enemy_of(Team team) {
    return team == TEAM_RED ? TEAM_BLUE : TEAM_RED;
}

static inline const char *team_name(Team team) {
    return team == TEAM_RED ? "Red" : "Blue";
}

#endif

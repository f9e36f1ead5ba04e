// A game that has something of everything that a save holds. The kept files are of it, so
// its declarations and its rules must never change. The fuzzers use it too.
#ifndef TESTS_SAVES_GAME_H
#define TESTS_SAVES_GAME_H

#include <reprise/reprise.h>

RP_ENUM(Mood, RP_CASE(MOOD_CALM, "calm"), RP_CASE(MOOD_CROSS, "cross"));
RP_STRUCT(Ware, RP_FIELD(rp_string, label, .text = "sack"), RP_FIELD(uint8_t, amount));
RP_COMPONENT(Cargo, RP_FIELD(bool, sealed), RP_FIELD(int8_t, tilt), RP_FIELD(uint16_t, lot),
             RP_FIELD(int64_t, worth), RP_FIELD(double, weight), RP_FIELD(rp_fixed, toll),
             RP_FIELD(Mood, mood), RP_FIELD(rp_asset, mesh), RP_FIELD(rp_color, tint),
             RP_FIELD(float, shimmer, .unhashed = true), RP_ARRAY(int16_t, marks, 2),
             RP_BOUNDED(Ware, wares, 3), RP_OPTIONAL(rp_actor, buyer));
RP_COMPONENT(Sailor, RP_FIELD(rp_actor, buddy), RP_NATIVE(void *, chart),
             RP_STATE(RP_FIELD(uint32_t, watches), RP_FIELD(uint32_t, bells)));
RP_EMBEDDED(Hull, RP_FIELD(float, speed));
RP_MARKER(Moored);
RP_RESOURCE(Harbour, RP_FIELD(rp_string, title), RP_FIELD(rp_actor, flagship),
            RP_STATE(RP_FIELD(uint32_t, dues)));
RP_SWARM(Gull, RP_FIELD(rp_vec2, place), RP_FIELD(rp_string, cry));
RP_MESSAGE(Bell, RP_FIELD(uint32_t, strokes));
RP_CUE(Splash, RP_FIELD(float, size));
RP_INPUT(Helm, RP_FIELD(int8_t, turn));
RP_COMMAND(Pay, RP_FIELD(rp_actor, ship), RP_FIELD(uint32_t, coins));

typedef struct Tide {
    int unused;
} Tide;
RP_SUBSYSTEM(Tide);

// An empty world. `options` may be null. Null if memory ran out.
rp_world *harbour_create(const rp_world_options *options);

// Fills an empty world, runs it a little, and leaves messages, input and commands waiting.
void harbour_fill(rp_world *world);

// Adds what archives hold from version 2: a definition, the hidden scene "fleet" that is a copy of
// it, and waiting commands of each kind that concerns scenes.
void harbour_add_scenes(rp_world *world);

// The actor "ship" with its crew, and the resource. It refers to "quay", which it does not hold.
rp_part harbour_part(rp_world *world);

// What harbour_fill begins with.
extern const char harbour_scene[];

#endif

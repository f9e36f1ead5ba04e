// The game that the tests of pacers and frames share.
#ifndef TESTS_VIEW_STAGE_H
#define TESTS_VIEW_STAGE_H

#include "world/support.h"

// It moves by its velocity in each tick, and a system teleports it to zero once it is past `wrap`.
RP_COMPONENT(Mover, RP_FIELD(rp_vec3, velocity), RP_FIELD(float, wrap), RP_FIELD(int32_t, steps));
RP_MARKER(Flag);
RP_RESOURCE(Score, RP_FIELD(int32_t, points), RP_FIELD(rp_string, motto));

// A spark does the same in its update, at one unit a tick.
RP_SWARM(Spark, RP_FIELD(rp_vec3, position), RP_FIELD(float, wrap));
RP_SWARM(Dot, RP_FIELD(int32_t, size), RP_FIELD(rp_vec2, position));

RP_INPUT(Pad, RP_FIELD(int32_t, push), RP_FIELD(rp_string, word), RP_BOUNDED(uint8_t, keys, 2));
RP_COMMAND(Say, RP_FIELD(rp_string, motto));
// Teleports the actor and spark 0, and spawns a spark.
RP_COMMAND(Warp, RP_FIELD(rp_actor, actor), RP_FIELD(bool, rejects));

#define STEP (1.0 / 60)

// What the game's `frame` calls.
extern void (*on_frame)(rp_frame *frame, rp_world *world);

// Unless this is set, the game only sets positions where it would teleport.
extern bool teleports;

rp_actor mover(rp_world *world, float speed, float wrap);
uint32_t spark(rp_world *world, float x, float wrap);

int test_clock(void), test_actors(void), test_rows(void), test_frames(void);

#endif

// The game of the animation tests, for a PROJECT_TEST. A puppet notes each event by its name, and
// traces it as "dials.NAME".
#ifndef TESTS_ANIMATION_STAGE_H
#define TESTS_ANIMATION_STAGE_H

#include "assets/project.h"

RP_COMPONENT(Dials, RP_FIELD(float, level), RP_FIELD(float, share, .range = {0, 1}),
             RP_FIELD(double, wide), RP_FIELD(int8_t, small), RP_FIELD(uint64_t, large),
             RP_FIELD(rp_fixed, exact), RP_FIELD(bool, lit), RP_FIELD(rp_color, tint),
             RP_FIELD(rp_string, label), RP_ARRAY(float, slots, 3));

// These write the file and load it.
void add_clip(rp_world *world, const char *path, const char *json);
void add_graph(rp_world *world, const char *path, const char *json);

// A clip of one second that takes `level` from one number to another, with these events.
void add_ramp(rp_world *world, const char *path, int from, int to, const char *events);

// An actor with "dials" and "animation". The path may be null.
rp_actor puppet(rp_world *world, const char *clip);
rp_actor graph_puppet(rp_world *world, const char *graph);

void pass(rp_world *world, double seconds);
float level(rp_world *world, rp_actor actor);
rp_animation_progress progress(rp_world *world, rp_actor actor);

#define assert_close(actual, expected) assert_float_equal(actual, expected, 1e-4)

#endif

// A small game with all that can be tweaked, sought through and previewed.
#ifndef TESTS_TIMELINE_GARDEN_H
#define TESTS_TIMELINE_GARDEN_H

#include "lab/timeline.h"
#include "world/attendant.h"

#include <reprise/reprise.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

RP_INPUT(Can, RP_FIELD(int32_t, water));
RP_COMPONENT(Herb, RP_FIELD(int64_t, height), RP_FIELD(int32_t, pace), RP_FIELD(rp_string, kind),
             RP_FIELD(rp_actor, friend_), RP_FIELD(int32_t, changes));
RP_COMPONENT(Bloom, RP_FIELD(int32_t, petals), RP_BOUNDED(rp_string, scents, 3));
RP_COMPONENT(Lamp, RP_FIELD(int32_t, glow));
RP_STRUCT(Soil, RP_FIELD(int32_t, sand), RP_FIELD(int32_t, clay, .read_only = true));
RP_STRUCT(Sign, RP_FIELD(int32_t, number, .read_only = true));
RP_COMPONENT(Bed, RP_FIELD(Sign, sign), RP_FIELD(int32_t, secret, .hidden = true),
             RP_FIELD(int32_t, damp, .transient = true), RP_FIELD(Soil, bottom, .read_only = true),
             RP_BOUNDED(Soil, layers, 2), RP_STATE(RP_FIELD(int32_t, age)));
RP_STRUCT(Nozzle, RP_FIELD(int32_t, width, .range = {1, 9}));
RP_COMPONENT(Hose, RP_FIELD(Nozzle, nozzle), RP_FIELD(rp_vec2, aim, .range = {-1, 1}),
             RP_BOUNDED(int32_t, bursts, 2, .range = {5, 8}));
RP_RESOURCE(Weather, RP_FIELD(int32_t, light));
RP_SWARM(Bee, RP_FIELD(float, height));
RP_COMMAND(Pull, RP_FIELD(rp_actor, herb));
RP_CUE(Rustle, RP_FIELD(int64_t, height));

enum { BLIGHTED_PACE = -1 };

typedef struct garden {
    rp_game *game;
    rp_world *world;
    rp_actor mint, sage; // Each is a Plot, with a Herb.
    size_t memory_bytes, most_memory_bytes;
    int countdown; // The allocation that takes this to zero fails.
    int log_lines;
    char last_line[256];
} garden;

int open_garden(void **state);
int close_garden(void **state);
rp_world *empty_world(garden *place);
rp_actor plant(rp_world *world);

// Steps with input and durations that vary.
void tend(rp_world *world, int ticks);

rp_status tweak_pace(rp_world *world, rp_actor herb, int32_t pace);
rp_status tweak_kind(rp_world *world, rp_actor herb, const char *kind);

// Plays the file to its end, checking each tick and each keyframe. The caller destroys the world.
rp_world *play_through(garden *place, const char *path);

#define assert_ok(status) assert_int_equal(status, RP_OK)
#define GARDEN_TEST(name) cmocka_unit_test_setup_teardown(name, open_garden, close_garden)

static inline uint64_t tick_of(const rp_world *world) {
    return rp_world_tick(world)->number;
}

#endif

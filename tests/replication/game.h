// A game with fields of every class at every depth, and hooks that change the world.
#ifndef TESTS_REPLICATION_GAME_H
#define TESTS_REPLICATION_GAME_H

#include "line.h"

RP_STRUCT(Item, RP_FIELD(rp_string, label), RP_FIELD(uint64_t, cost, .transient = true),
          RP_FIELD(bool, worn));
RP_COMPONENT(Pack, RP_FIELD(int32_t, coins), RP_FIELD(rp_actor, owner), RP_BOUNDED(Item, items, 3),
             RP_OPTIONAL(rp_actor, buyer), RP_FIELD(uint64_t, cache, .transient = true),
             RP_FIELD(rp_string, memo, .transient = true),
             RP_STATE(RP_FIELD(uint64_t, secret), RP_FIELD(rp_string, plan)));
// Its hooks are noted, and it owns memory.
RP_COMPONENT(Lamp, RP_FIELD(int32_t, power), RP_FIELD(int32_t, hue), RP_NATIVE(uint64_t *, bulb));
// Its `awake` spawns a chick and adds to `eggs`, and fails in a mirror if it is `addled`.
RP_COMPONENT(Nest, RP_FIELD(int32_t, eggs), RP_FIELD(bool, addled),
             RP_STATE(RP_FIELD(rp_actor, chick)));
RP_EMBEDDED(Hull, RP_FIELD(float, speed));
RP_MARKER(Strap);
RP_RESOURCE(Weather, RP_FIELD(rp_string, sky), RP_FIELD(rp_actor, eye),
            RP_STATE(RP_FIELD(uint64_t, secret)));
RP_SWARM(Spark, RP_FIELD(rp_vec2, place), RP_FIELD(uint64_t, heat, .transient = true),
         RP_FIELD(rp_string, cry));

// `heap` may be null.
rp_world *create_source(meter *heap);
rp_actor spawn(rp_world *world, const char *type);

// The lamps' hooks that have run in mirrors since the last call.
const char *take_notes(void);

// A test's state is an open line.
#define LINE_TEST(test) cmocka_unit_test_setup_teardown(test, open_line, close_line)
int open_line(void **state);
int close_line(void **state);

int run_delivery_tests(void);
int run_random_tests(void);
int run_udp_tests(void);

#endif

// The game that the scene tests load, and the checks that they share.
#ifndef REPRISE_TESTS_CONTENT_GAME_H
#define REPRISE_TESTS_CONTENT_GAME_H

#include <reprise/reprise.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

RP_ENUM(Team, RP_CASE(TEAM_RED, "red"), RP_CASE(TEAM_BLUE, "blue"));
RP_STRUCT(Item, RP_FIELD(int32_t, amount, .range = {1, 99}),
          RP_FIELD(rp_string, label, .text = "thing"));
RP_COMPONENT(Spin, RP_FIELD(float, speed, .range = {0, 720}, .was = "rate,pace"),
             RP_FIELD(float, cache, .transient = true), RP_NATIVE(void *, handle),
             RP_STATE(RP_FIELD(float, elapsed)));
RP_COMPONENT(Numbers, RP_FIELD(int8_t, i8), RP_FIELD(uint16_t, u16), RP_FIELD(int32_t, i32),
             RP_FIELD(int64_t, i64), RP_FIELD(uint64_t, u64), RP_FIELD(float, single),
             RP_FIELD(double, wide), RP_FIELD(rp_fixed, fixed),
             RP_FIELD(float, tenth, .range = {0, 0.1}),
             RP_FIELD(int64_t, bounded, .range = {-5, 9007199254740992.0}));
RP_COMPONENT(Kit, RP_FIELD(bool, flag), RP_FIELD(Team, team), RP_FIELD(rp_vec3, offset),
             RP_FIELD(rp_color, tint), RP_FIELD(rp_quat, turn), RP_FIELD(rp_string, title),
             RP_FIELD(rp_asset, mesh, .text = "cube.obj"), RP_FIELD(Item, held),
             RP_ARRAY(int32_t, slots, 3), RP_BOUNDED(Item, bag, 2), RP_OPTIONAL(Item, spare),
             RP_OPTIONAL(rp_actor, owner));
RP_COMPONENT(Follow, RP_FIELD(rp_actor, target));
RP_COMPONENT(Glow, RP_FIELD(float, power));
RP_COMPONENT(Probe, RP_FIELD(bool, fails));
RP_EMBEDDED(Mass, RP_FIELD(float, kilograms));
RP_MARKER(Frozen);
RP_RESOURCE(Round, RP_FIELD(int32_t, score), RP_FIELD(int32_t, lives), RP_FIELD(rp_string, title),
            RP_STATE(RP_FIELD(int32_t, clock)));

// What a probe's `awake` calls, if it is set.
extern void (*on_probe)(rp_world *world, rp_actor actor, const rp_scene_view *view);

// `options` may be null.
rp_world *create_world(const rp_world_options *options);
int set_up_world(void **state);
int tear_down_world(void **state);
#define WORLD_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_world, tear_down_world)

// These take JSON with ' in place of ", which keeps the tests readable.
rp_status try_load(rp_world *world, const char *scene);
void load(rp_world *world, const char *scene);
void assert_contains(const char *text, const char *part);

// The scene is refused as bad input with a message that has `part`, and the hash stays.
void assert_refused(rp_world *world, const char *scene, const char *part);

// Both are for the caller to free.
char *saved(rp_world *world);
char *dumped(rp_world *world);

// A new world that has loaded this one's save, and was checked to save the same text.
rp_world *reloaded(rp_world *world);

// Makes a new folder the current one, and removes it again.
int enter_temporary_folder(void **state);
int leave_temporary_folder(void **state);

#define KEPT_SCENE REPRISE_SOURCE_DIR "/tests/content/version_1.json"

// A scene of one actor, "a", with these components.
#define WITH(components) "{'actors': [{'id': 'a', 'components': {" components "}}]}"

#endif

// A fixture: a project, a composer, and a camera at (0, 0, 10) that sees from -4 to 4 each way.
#ifndef TESTS_PICTURE_EASEL_H
#define TESTS_PICTURE_EASEL_H

#include "assets/project.h"

#include "player/picture/composer.h"

#include <math.h>

#define JSON(...) #__VA_ARGS__

#define EASEL_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_easel, tear_down_easel)
int set_up_easel(void **state);
int tear_down_easel(void **state);

enum { SIDE = 64 };

RP_SWARM(Mote, RP_FIELD(rp_vec3, position));
RP_SWARM(Speck, RP_FIELD(rp_vec2, at));

extern rp_composer *composer; // It logs to logged().
extern rp_sight sight;
extern rp_actor eye;
extern bool still_loading;

// Checks that the hash and the error stay, and that every number in the picture is finite.
const rp_picture *compose(void);

// Spawns an actor with a component that has its defaults, and gives that.
#define place(T, ...) ((T *)place_component(RP_COMPONENT_OF(T), (rp_vec3){__VA_ARGS__}))
void *place_component(const rp_component *component, rp_vec3 position);
rp_render *place_shape(rp_render_shape shape, float x, float y, float z);
extern rp_actor placed; // The latest of those.

rp_string text_of(const char *text);
rp_asset asset_of(const char *path);

// Two by two pixels: red and green, over blue and white.
void put_colors(const char *path);

// Tells the library to look at its files again.
void reload(void);

// How many messages the library and the composer have given in all.
int message_count(void);
uint32_t visible_count(const rp_picture *picture);

#define assert_about(value, expected) assert_float_equal(value, expected, 0.002)

// A triangle that "Swing" turns a quarter about Z in 1 s, by a skin, with an image in the file.
void put_skinned_model(const char *path);

int run_scene_tests(void);
int run_asset_tests(void);
int run_particle_tests(void);
int run_pixel_tests(void);

#endif

// Builds small pictures by hand, draws them, and reads their pixels.
#ifndef REPRISE_TESTS_RENDERER_STUDIO_H
#define REPRISE_TESTS_RENDERER_STUDIO_H

#include "player/gl/renderer.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { SIDE = 64, MAX_THINGS = 24 };

// It begins black, with no light, looking straight down on 8 by 8 metres with -Z at the top.
typedef struct studio {
    rp_picture picture;
    rp_batch batches[MAX_THINGS];
    rp_instance instances[MAX_THINGS][2];
    rp_draw_counts counts;
    uint8_t pixels[SIDE][SIDE][4];
} studio;

typedef struct thing {
    rp_batch *batch;
    rp_instance *instance; // There is room for a second.
} thing;

typedef struct rgb {
    int r, g, b;
} rgb;

extern rp_renderer *renderer;
extern const rp_geometry *const cube, *const square; // The square faces up.
extern const rp_color white, red, green, blue;

bool open_studio(void);
void close_studio(void);
int clear_studio(void **state);
#define STUDIO_TEST(name) cmocka_unit_test_setup(name, clear_studio)

rp_affine box(float x, float y, float z, float width, float height, float depth);
rp_image image_of(uint32_t width, uint32_t height, const void *pixels);
thing add(studio *set, const rp_geometry *geometry, rp_affine matrix, rp_color color);
thing add_unlit(studio *set, const rp_geometry *geometry, rp_affine matrix, rp_color color);
thing add_floor(studio *set);
// It shines toward the origin.
rp_lamp *add_lamp(studio *set, rp_light_kind kind, rp_vec3 position);
void look(studio *set, rp_vec3 from, rp_vec3 at);
void draw(studio *set);

rgb pixel(const studio *set, int x, int y);
// The pixel that shows a point of the world.
rgb seen(const studio *set, float x, float y, float z);

#define assert_rgb(color, red, green, blue)                                                        \
    do {                                                                                           \
        rgb got = color;                                                                           \
        if (abs(got.r - (red)) > 2 || abs(got.g - (green)) > 2 || abs(got.b - (blue)) > 2)         \
            fail_msg("%s is %d, %d, %d", #color, got.r, got.g, got.b);                             \
    } while (0)

int run_light_tests(void);
int run_surface_tests(void);

#endif

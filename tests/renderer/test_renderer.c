// The renderer's draw calls, its copies and its failures. The files beside this one test its
// pixels.
#include "studio.h"

#include "player/gl/offscreen.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void a_swarm_is_one_draw_call_in_each_pass(void **state) {
    studio *set = *state;
    enum { ROWS = 100000 };
    static rp_vec3 offsets[ROWS];
    for (int i = 0; i < ROWS; i++)
        offsets[i] = (rp_vec3){100, 0, 0};
    offsets[0] = (rp_vec3){-3, 0, 0};
    offsets[ROWS - 1] = (rp_vec3){1, 0, 2};
    rp_batch *swarm = add(set, square, box(1, 0, 0, 0.5f, 1, 0.5f), red).batch;
    swarm->offsets = offsets;
    swarm->offset_count = ROWS;
    add_lamp(set, RP_LIGHT_DIRECTIONAL, (rp_vec3){0, 1, 0})->shadows = true;
    draw(set);
    assert_int_equal(set->counts.scene, 1);
    assert_int_equal(set->counts.shadow, 1);
    assert_true(seen(set, -2, 0, 0).r > 240 && seen(set, 2, 0, 2).r > 240);
    assert_rgb(seen(set, 1, 0, 0), 0, 0, 0);
    swarm->offset_count = 0;
    draw(set);
    assert_int_equal(set->counts.scene, 0);
}

// Changing pixels under the same number shows whether the renderer has read them again.
static void a_copy_is_kept_until_it_has_long_gone_unused(void **state) {
    studio *set = *state;
    uint8_t color[] = {100, 0, 0, 255};
    rp_image dropped = image_of(1, 1, color), kept = image_of(1, 1, color);
    rp_batch *left = add_unlit(set, square, box(-2, 0, 0, 4, 1, 8), white).batch;
    left->image = &dropped;
    add_unlit(set, square, box(2, 0, 0, 4, 1, 8), white).batch->image = &kept;
    draw(set);
    color[0] = 200;
    left->image = NULL;
    set->picture.width = set->picture.height = 1;
    for (int i = 0; i < 160; i++)
        draw(set);
    set->picture.width = set->picture.height = SIDE;
    left->image = &dropped;
    draw(set);
    assert_rgb(seen(set, -2, 0, 0), 200, 0, 0);
    assert_rgb(seen(set, 2, 0, 0), 100, 0, 0);
}

static void an_image_too_wide_for_the_driver_is_still_drawn(void **state) {
    studio *set = *state;
    enum { WIDTH = 70000 };
    static uint8_t row[WIDTH][4];
    for (int x = 0; x < WIDTH; x++)
        memcpy(row[x], (uint8_t[]){x < WIDTH / 2 ? 0 : 200, 50, 0, 255}, 4);
    rp_image image = image_of(WIDTH, 1, row);
    add_unlit(set, square, box(0, 0, 0, 8, 1, 8), white).batch->image = &image;
    draw(set);
    assert_rgb(seen(set, -2, 0, 0), 0, 50, 0);
    assert_rgb(seen(set, 2, 0, 0), 200, 50, 0);
}

static void a_size_that_cannot_be_drawn_is_refused(void **state) {
    studio *set = *state;
    rp_error error;
    set->picture.width = 1000000;
    assert_int_equal(rp_renderer_draw(renderer, &set->picture, NULL, &error), RP_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "1000000 by 64 pixels"));
    set->picture.width = SIDE;
    draw(set);
}

// In a process of its own, since EGL looks for its drivers only once.
static void a_missing_driver_gets_a_message(void **state) {
    (void)state;
    pid_t child = fork();
    if (!child) {
        setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "", 1);
        rp_error error;
        _exit(rp_offscreen_create(&error) || !strstr(error.message, "no EGL driver"));
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

int main(void) {
    const struct CMUnitTest before_any_context[] = {
        cmocka_unit_test(a_missing_driver_gets_a_message),
    };
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_swarm_is_one_draw_call_in_each_pass),
        STUDIO_TEST(a_copy_is_kept_until_it_has_long_gone_unused),
        STUDIO_TEST(an_image_too_wide_for_the_driver_is_still_drawn),
        STUDIO_TEST(a_size_that_cannot_be_drawn_is_refused),
    };
    int failed = cmocka_run_group_tests(before_any_context, NULL, NULL);
    if (!open_studio())
        return 1;
    failed += cmocka_run_group_tests(tests, NULL, NULL) + run_light_tests() + run_surface_tests();
    close_studio();
    return failed != 0;
}

// What lamps, shadows, fog and the tone curve do to pixels.
#include "studio.h"

static void a_sun_of_one_shows_white_as_about_white(void **state) {
    studio *set = *state;
    add_floor(set);
    draw(set);
    assert_rgb(seen(set, 0, 0, 0), 0, 0, 0);
    add_lamp(set, RP_LIGHT_DIRECTIONAL, (rp_vec3){0, 1, 0});
    draw(set);
    assert_in_range(seen(set, 0, 0, 0).r, 240, 255);
}

static void a_point_light_fades_to_nothing_at_its_radius(void **state) {
    studio *set = *state;
    add_floor(set);
    rp_lamp *lamp = add_lamp(set, RP_LIGHT_POINT, (rp_vec3){0, 2, 0});
    draw(set);
    assert_in_range(seen(set, 0, 0, 0).r, 200, 240);
    assert_in_range(seen(set, 3, 0, 0).r, 100, 170);
    lamp->position = (rp_vec3){-2, 1, -2};
    lamp->radius = 2;
    draw(set);
    assert_true(seen(set, -2, 0, -2).r > 100);
    assert_true(seen(set, -1, 0, -2).r > 20);
    assert_rgb(seen(set, 0, 0, -2), 0, 0, 0);
}

static void a_spot_lights_only_its_cone(void **state) {
    studio *set = *state;
    add_floor(set);
    add_lamp(set, RP_LIGHT_SPOT, (rp_vec3){0, 2, 0})->radiance = (rp_vec3){0, 1, 0};
    draw(set);
    assert_true(seen(set, 1, 0, 0).g > 150);
    assert_int_equal(seen(set, 1, 0, 0).r, 0);
    assert_rgb(seen(set, 2.3f, 0, 0), 0, 0, 0);
}

static void the_last_lamp_shines_too(void **state) {
    studio *set = *state;
    add_floor(set);
    for (int i = 0; i < RP_MAX_LIGHTS; i++)
        add_lamp(set, RP_LIGHT_POINT, (rp_vec3){0, 2, 0})->radiance.x = i == RP_MAX_LIGHTS - 1;
    draw(set);
    assert_true(seen(set, 0, 0, 0).r > 200);
}

static void ambient_light_is_dimmer_from_below(void **state) {
    studio *set = *state;
    set->picture.ambient = (rp_vec3){0.5f, 0.5f, 0.5f};
    add_floor(set).batch->two_sided = true;
    draw(set);
    assert_in_range(pixel(set, 32, 32).r, 184, 194);
    look(set, (rp_vec3){0, -10, 0}, (rp_vec3){0, 0, 0});
    draw(set);
    assert_in_range(pixel(set, 32, 32).r, 110, 150);
}

static void what_is_smooth_has_a_highlight_which_metal_colours(void **state) {
    studio *set = *state;
    rp_instance *floor =
        add(set, square, box(0, 0, 0, 8, 1, 8), (rp_color){0.1f, 0, 0, 1}).instance;
    add_lamp(set, RP_LIGHT_POINT, (rp_vec3){0, 2, 0});
    draw(set);
    assert_true(seen(set, 0, 0, 0).g < 40);
    floor->roughness = 0.3f;
    draw(set);
    assert_true(seen(set, 0, 0, 0).g > 200 && seen(set, 3, 0, 0).g < 20);
    floor->metallic = 1;
    draw(set);
    assert_true(seen(set, 0, 0, 0).r > 200 && seen(set, 0, 0, 0).g < 80);
}

// From each side in turn, which takes a point light through the faces of its cube.
static void check_shadow(studio *set, rp_light_kind kind) {
    add_floor(set);
    add(set, cube, box(0, 0.5f, 0, 1, 1, 1), white);
    const rp_vec2 sides[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (int i = 0; i < 8; i++) {
        float x = sides[i % 4].x, z = sides[i % 4].y;
        set->picture.viewpoint.projection =
            i < 4 ? RP_PROJECTION_ORTHOGRAPHIC : RP_PROJECTION_PERSPECTIVE;
        set->picture.lamp_count = 0;
        rp_lamp *lamp = add_lamp(set, kind, (rp_vec3){-3 * x, 3, -3 * z});
        draw(set);
        studio plain = *set;
        assert_true(seen(set, 1.1f * x, 0, 1.1f * z).r > 60);
        lamp->shadows = true;
        draw(set);
        assert_rgb(seen(set, 1.1f * x, 0, 1.1f * z), 0, 0, 0);
        assert_rgb(seen(set, 0.7f * x, 0, 0.7f * z), 0, 0, 0);
        // Nothing shadows itself: the floor before the box, and the box's top.
        for (int step = 8; step < 39; step++) {
            float away = (float)step / -10;
            rgb lit = seen(&plain, away * x, 0, away * z);
            assert_rgb(seen(set, away * x, 0, away * z), lit.r, lit.g, lit.b);
        }
        rgb top = seen(&plain, 0, 1, 0);
        assert_rgb(seen(set, 0, 1, 0), top.r, top.g, top.b);
    }
}

static void a_sun_darkens_the_floor_behind_a_box(void **state) {
    check_shadow(*state, RP_LIGHT_DIRECTIONAL);
}

static void a_spot_darkens_the_floor_behind_a_box(void **state) {
    check_shadow(*state, RP_LIGHT_SPOT);
}

static void a_point_light_darkens_the_floor_behind_a_box(void **state) {
    check_shadow(*state, RP_LIGHT_POINT);
}

static void what_is_out_of_view_casts_a_soft_shadow_into_it(void **state) {
    studio *set = *state;
    add_floor(set);
    rp_batch *roof = add(set, cube, box(-4, 30, 0, 8, 1, 20), white).batch;
    roof->visible = 0;
    add_lamp(set, RP_LIGHT_POINT, (rp_vec3){0, 40, 0})->shadows = true;
    set->picture.lamps[0].radius = 1000;
    draw(set);
    int between = 0;
    for (int x = 0; x < SIDE; x++)
        between += pixel(set, x, 32).r > 20 && pixel(set, x, 32).r < 230;
    assert_in_range(between, 4, 20);

    set->picture.lamps[0].kind = RP_LIGHT_DIRECTIONAL;
    draw(set);
    assert_rgb(seen(set, -2, 0, 0), 0, 0, 0);
    roof->casts_shadows = false;
    draw(set);
    assert_true(seen(set, -2, 0, 0).r > 240);
}

static void a_sun_casts_shadows_near_and_far_in_a_large_world(void **state) {
    studio *set = *state;
    set->picture.viewpoint.projection = RP_PROJECTION_PERSPECTIVE;
    set->picture.bounds = (rp_bounds){{-900, 0, -900}, {900, 40, 900}};
    look(set, (rp_vec3){0, 2, 0}, (rp_vec3){0, 0, -6});
    add(set, square, box(0, 0, 0, 1800, 1, 1800), white);
    add(set, cube, box(0, 0.5f, -4, 0.4f, 0.1f, 0.4f), white).batch->visible = 0;
    add(set, cube, box(-50, 30, -90, 100, 1, 140), white).batch->visible = 0;
    add_lamp(set, RP_LIGHT_DIRECTIONAL, (rp_vec3){0, 1, 0})->shadows = true;
    draw(set);
    assert_true(seen(set, 0, 0, -4).r < 60 && seen(set, 0.5f, 0, -4).r > 240);
    assert_true(seen(set, -10, 0, -40).r < 10 && seen(set, 10, 0, -40).r > 240);
}

static void fog_thickens_only_what_is_seen_through_its_box(void **state) {
    studio *set = *state;
    add_unlit(set, square, box(0, 0, -2, 8, 1, 4), blue);
    add_unlit(set, cube, box(-1, 3, -1, 1, 1, 1), blue);
    set->picture.fogs[set->picture.fog_count++] =
        (rp_fog){box(-2, 0, 0, 4, 4, 8), red, .density = 0.25f};
    draw(set);
    assert_rgb(seen(set, -3, 0, -2), 168, 0, 204); // Two metres of it, down to the floor.
    assert_rgb(seen(set, -3, 0, 2), 208, 0, 0);    // All four, against the background.
    assert_rgb(seen(set, -1, 3, -1), 0, 0, 246);
    assert_rgb(seen(set, 1, 0, -2), 0, 0, 246);
    assert_rgb(seen(set, 1, 0, 2), 0, 0, 0);

    set->picture.fogs[0].softness = 0.5f;
    draw(set);
    assert_in_range(seen(set, -0.3f, 0, 2).r, 20, seen(set, -2, 0, 2).r - 40);

    set->picture.fogs[0].softness = 0;
    set->picture.viewpoint.projection = RP_PROJECTION_PERSPECTIVE;
    look(set, (rp_vec3){-2, 1, 2}, (rp_vec3){-2, 1, 3});
    draw(set);
    assert_rgb(pixel(set, 32, 32), 168, 0, 0); // From inside, two metres from its end.
}

static void fog_dims_what_adds_light_and_is_not_added_twice(void **state) {
    studio *set = *state;
    add_unlit(set, square, box(0, 0, 0, 2, 1, 2), green).batch->blend = RP_BLEND_ADD;
    set->picture.fogs[set->picture.fog_count++] =
        (rp_fog){box(0, 2, 0, 8, 2, 8), red, .density = 0.25f};
    draw(set);
    assert_rgb(seen(set, 0, 0, 0), 168, 204, 0);
}

static void exposure_and_tint_scale_the_light(void **state) {
    studio *set = *state;
    set->picture.background = (rp_vec3){0.25f, 0.25f, 0.25f};
    set->picture.exposure = 2;
    set->picture.tint = (rp_vec3){1, 0.5f, 0};
    draw(set);
    assert_rgb(pixel(set, 5, 5), 188, 137, 0);
}

static void only_what_is_brighter_than_white_blooms(void **state) {
    studio *set = *state;
    rp_instance *lamp = add_unlit(set, square, box(0, 0, 0, 1, 1, 1), white).instance;
    draw(set);
    assert_rgb(seen(set, 1, 0, 0), 0, 0, 0);
    lamp->glow = (rp_vec3){6, 0, 0};
    draw(set);
    assert_true(seen(set, 1, 0, 0).r > 40);
    assert_true(seen(set, 1, 0, 0).r > seen(set, 3, 0, 0).r + 10);
}

int run_light_tests(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_sun_of_one_shows_white_as_about_white),
        STUDIO_TEST(a_point_light_fades_to_nothing_at_its_radius),
        STUDIO_TEST(a_spot_lights_only_its_cone),
        STUDIO_TEST(the_last_lamp_shines_too),
        STUDIO_TEST(ambient_light_is_dimmer_from_below),
        STUDIO_TEST(what_is_smooth_has_a_highlight_which_metal_colours),
        STUDIO_TEST(a_sun_darkens_the_floor_behind_a_box),
        STUDIO_TEST(a_spot_darkens_the_floor_behind_a_box),
        STUDIO_TEST(a_point_light_darkens_the_floor_behind_a_box),
        STUDIO_TEST(what_is_out_of_view_casts_a_soft_shadow_into_it),
        STUDIO_TEST(a_sun_casts_shadows_near_and_far_in_a_large_world),
        STUDIO_TEST(fog_thickens_only_what_is_seen_through_its_box),
        STUDIO_TEST(fog_dims_what_adds_light_and_is_not_added_twice),
        STUDIO_TEST(exposure_and_tint_scale_the_light),
        STUDIO_TEST(only_what_is_brighter_than_white_blooms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

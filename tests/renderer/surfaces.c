// What images, blending, stamps, joints and the overlay do to pixels.
#include "studio.h"

#include <string.h>

// Red and green above, and blue and nothing below.
static const uint8_t quarters[] = {200, 0, 0, 255, 0, 200, 0, 255, 0, 0, 200, 255, 0, 0, 0, 0};

static void an_unlit_image_keeps_its_colours(void **state) {
    studio *set = *state;
    uint8_t ramp[SIDE][4];
    for (int x = 0; x < SIDE; x++)
        memcpy(ramp[x], (uint8_t[]){x, 3 * x, 230 - x, 255}, 4);
    rp_image image = image_of(SIDE, 1, ramp);
    add_unlit(set, square, box(0, 0, 0, 8, 1, 8), white).batch->image = &image;
    draw(set);
    for (int x = 0; x < SIDE; x++)
        assert_rgb(pixel(set, x, 9), x, 3 * x, 230 - x);
}

static void an_opaque_image_is_cut_out_and_so_is_its_shadow(void **state) {
    studio *set = *state;
    rp_image image = image_of(2, 2, quarters);
    add_floor(set);
    add_unlit(set, square, box(-2, 4, 0, 4, 1, 4), white).batch->image = &image;
    add_lamp(set, RP_LIGHT_DIRECTIONAL, (rp_vec3){-1, 1, 0})->shadows = true;
    draw(set);
    assert_rgb(seen(set, -3, 4, -1), 200, 0, 0);
    assert_rgb(seen(set, -1, 4, -1), 0, 200, 0);
    assert_rgb(seen(set, -3, 4, 1), 0, 0, 200);
    assert_true(seen(set, -1, 0, 1).r > 200);
    assert_rgb(seen(set, 3, 0, -1), 0, 0, 0);
    assert_true(seen(set, 3, 0, 1).r > 200);
}

static void a_frame_of_an_atlas_shows_nothing_of_its_neighbours(void **state) {
    studio *set = *state;
    rp_image image = image_of(2, 2, quarters);
    image.crisp = false;
    thing sprite = add_unlit(set, square, box(0, 0, 0, 8, 1, 8), white);
    sprite.batch->image = &image;
    sprite.instance->uv = (rp_vec4){0.5f, 0, 0.5f, 0.5f};
    draw(set);
    assert_rgb(pixel(set, 0, 0), 0, 200, 0);
    assert_rgb(pixel(set, SIDE - 1, SIDE - 1), 0, 200, 0);
}

static void a_shrunken_frame_shows_nothing_of_its_neighbours(void **state) {
    studio *set = *state;
    static uint8_t pixels[48][144][4];
    for (int i = 0; i < 48 * 144; i++) {
        uint8_t *texel = pixels[i / 144][i % 144];
        texel[i % 144 / 48] = 200;
        texel[3] = 255;
    }
    rp_image image = image_of(144, 48, pixels);
    thing sprite = add_unlit(set, square, box(0, 0, 0, 0.25f, 1, 0.25f), white);
    sprite.batch->image = &image;
    sprite.instance->uv = (rp_vec4){1.0f / 3, 0, 1.0f / 3, 1};
    draw(set);
    assert_rgb(pixel(set, 31, 32), 0, 200, 0);
    assert_rgb(pixel(set, 32, 32), 0, 200, 0);
}

static void a_thin_stem_shows_wherever_it_falls(void **state) {
    studio *set = *state;
    static uint8_t field[64][64][4];
    for (int i = 0; i < 64 * 64; i++) {
        int inside = 128 + (2 - abs(i % 64 - 32)) * 128 / RP_FIELD_REACH;
        field[i / 64][i % 64][3] = (uint8_t)(inside > 0 ? inside : 0);
    }
    rp_image glyph = image_of(64, 64, field);
    glyph.distance_field = true;
    thing text = add_unlit(set, square, box(0, 0, 0, 1, 1, 1), white);
    text.batch->blend = RP_BLEND_ALPHA;
    text.batch->image = &glyph;
    for (int step = 0; step < 16; step++) {
        text.instance->matrix.origin.x = (float)step / 64;
        draw(set);
        int sum = 0;
        for (int x = 28; x < 38; x++)
            sum += pixel(set, x, 32).r;
        assert_in_range(sum, 150, 320);
    }
}

static void low_quality_keeps_colours_and_only_the_shadows_of_suns(void **state) {
    studio *set = *state;
    rp_renderer *high = renderer;
    renderer = rp_renderer_create(RP_QUALITY_LOW, &(rp_error){0});
    set->picture.background = (rp_vec3){0, 0, 0.5f};
    add(set, square, box(0, 0, 0, 6, 1, 6), white);
    add_unlit(set, cube, box(0, 2, 0, 1, 1, 1), (rp_color){0.2f, 0, 0, 1});
    rp_lamp *lamp = add_lamp(set, RP_LIGHT_DIRECTIONAL, (rp_vec3){4, 4, 0});
    lamp->shadows = true;
    draw(set);
    rgb sky = pixel(set, 0, 0), block = seen(set, 0, 2, 0);
    rgb shaded = seen(set, -2, 0, 0), lit = seen(set, 2, 0, 0);
    lamp->kind = RP_LIGHT_POINT;
    draw(set);
    rp_renderer_destroy(renderer);
    renderer = high;
    assert_rgb(sky, 0, 0, 188);
    assert_rgb(block, 124, 0, 0);
    assert_true(shaded.r < 10 && lit.r > 200);
    assert_int_equal(set->counts.shadow, 0);
}

static void edges_are_smoothed_in_linear_light(void **state) {
    studio *set = *state;
    add_unlit(set, square, box(-2, 0, 0, 4.125f, 1, 8), (rp_color){0.5f, 0, 0, 1});
    draw(set);
    assert_rgb(pixel(set, 31, 9), 188, 0, 0);
    assert_rgb(pixel(set, 32, 9), 137, 0, 0);
    assert_rgb(pixel(set, 33, 9), 0, 0, 0);
}

static void only_perspective_makes_what_is_near_larger(void **state) {
    studio *set = *state;
    add_unlit(set, square, box(0, 7, 0, 1, 1, 1), red);
    draw(set);
    assert_true(pixel(set, 35, 32).r > 240 && pixel(set, 36, 32).r == 0);
    set->picture.viewpoint.projection = RP_PROJECTION_PERSPECTIVE;
    draw(set);
    assert_true(pixel(set, 43, 32).r > 240 && pixel(set, 45, 32).r == 0);
}

static void blended_things_test_depth_and_do_not_write_it(void **state) {
    studio *set = *state;
    add_unlit(set, square, box(0, 0, 0, 8, 1, 8), (rp_color){0.5f, 0, 0, 1});
    add_unlit(set, square, box(0, 3, 3, 8, 1, 2), (rp_color){0.5f, 0, 0, 1});
    add_unlit(set, square, box(-1, 2, 0, 4, 1, 8), (rp_color){0, 1, 0, 0.5f}).batch->blend =
        RP_BLEND_ALPHA;
    add_unlit(set, square, box(1, 1, 0, 4, 1, 8), (rp_color){0, 0, 1, 0.5f}).batch->blend =
        RP_BLEND_ADD;
    draw(set);
    assert_rgb(seen(set, -2, 0, 0), 137, 188, 0);
    assert_rgb(seen(set, 2, 0, 0), 188, 0, 188);
    assert_rgb(seen(set, 0, 0, 0), 137, 188, 188);
    assert_rgb(seen(set, 0, 0, 3), 188, 0, 0);
}

static void a_mirrored_instance_shows_its_front(void **state) {
    studio *set = *state;
    add_lamp(set, RP_LIGHT_DIRECTIONAL, (rp_vec3){0, 1, 0});
    thing pair = add(set, square, box(-2, 0, 0, -2, 1, 2), white);
    draw(set);
    assert_true(seen(set, -2, 0, 0).r > 240);
    pair.instance[1] = pair.instance[0];
    pair.instance[1].matrix = box(2, 0, 0, 2, 1, 2);
    pair.batch->visible = pair.batch->count = 2;
    draw(set);
    assert_int_equal(set->counts.scene, 1);
    assert_true(seen(set, -2, 0, 0).r > 240 && seen(set, 2, 0, 0).r > 240);
    set->picture.ambient = (rp_vec3){1, 1, 1};
    look(set, (rp_vec3){0, -10, 0}, (rp_vec3){0, 0, 0});
    draw(set);
    assert_true(seen(set, -2, 0, 0).r == 0 && seen(set, 2, 0, 0).r == 0);
}

static void a_sheared_face_is_lit_by_the_way_it_faces(void **state) {
    studio *set = *state;
    add_lamp(set, RP_LIGHT_DIRECTIONAL, (rp_vec3){0, 1, 0});
    add(set, square, box(0, 0, 0, 8, 1, 8), white).instance->matrix.y.x = 5;
    draw(set);
    assert_true(seen(set, 0, 0, 0).r > 240);
}

static void joints_move_the_vertices_that_they_weigh_on(void **state) {
    studio *set = *state;
    rp_vertex vertices[4];
    for (int i = 0; i < 4; i++) {
        vertices[i] = square->vertices[i];
        vertices[i].joints[1] = 1;
        vertices[i].weights[0] = vertices[i].weights[1] = 0.5f;
    }
    rp_geometry skin = {3, vertices, square->indices, 4, 6};
    rp_affine joints[] = {box(9, 9, 9, 1, 1, 1), box(0, 0, 0, 1, 1, 1), box(0, 0, 0, 1, 1, 1)};
    set->picture.joints = joints;
    set->picture.joint_count = 3;
    thing body = add_unlit(set, &skin, box(0, 0, 0, 2, 1, 1), red);
    body.batch->skinned = true;
    body.instance->first_joint = 1;
    draw(set);
    assert_true(seen(set, 0, 0, 0).r > 240 && seen(set, 2, 0, -3).r == 0);
    joints[2].origin = (rp_vec3){2, 0, -6};
    draw(set);
    assert_true(seen(set, 0, 0, 0).r == 0 && seen(set, 2, 0, -3).r > 240);
}

static void a_stamp_lands_only_on_what_its_box_covers(void **state) {
    studio *set = *state;
    const rp_color grey = {0.25f, 0.25f, 0.25f, 1};
    rp_image image = image_of(2, 2, quarters);
    add_unlit(set, square, box(0, 0, 0, 8, 1, 8), grey);
    add_unlit(set, cube, box(-1.5f, 1, -1.5f, 1, 2, 1), grey);
    set->picture.stamps[0] = (rp_stamp){box(0, 0, 0, 4.2f, 1, 4.2f), &image, white};
    set->picture.stamps[1] = (rp_stamp){box(1, 0, -1, 1, 1, 1), NULL, {0, 0, 0, 1}};
    set->picture.stamp_count = 2;
    draw(set);
    assert_rgb(seen(set, -0.5f, 0, -0.5f), 200, 0, 0);
    assert_rgb(seen(set, 1.45f, 0, -1.45f), 0, 200, 0);
    assert_rgb(seen(set, -1, 0, 1), 0, 0, 200);
    assert_rgb(seen(set, 1, 0, -1), 0, 0, 0);              // The later one.
    assert_rgb(seen(set, 1, 0, 1), 137, 137, 137);         // Where the image is clear.
    assert_rgb(seen(set, -2.3f, 0, 1), 137, 137, 137);     // Beside its box.
    assert_rgb(seen(set, -1.5f, 2, -1.5f), 137, 137, 137); // Above its box.
    look(set, (rp_vec3){0, 2, 10}, (rp_vec3){0, 0, 0});
    draw(set);
    assert_rgb(seen(set, -1.5f, 0.25f, -1), 137, 137, 137); // A wall within its box.
}

static void every_stamp_shows_its_own_image(void **state) {
    studio *set = *state;
    enum { KINDS = 3 };
    uint8_t colors[KINDS][4];
    rp_image images[KINDS];
    add_unlit(set, square, box(0, 0, 0, 8, 1, 8), white);
    set->picture.stamp_count = RP_MAX_DECALS;
    for (int round = 0; round < 2; round++) {
        for (int i = round; i < KINDS; i++) {
            memcpy(colors[i], (uint8_t[]){50 * i, 100 * round, 0, 255}, 4);
            images[i] = image_of(1, 1, colors[i]);
        }
        for (int i = 0, z = 0; z < 8; z++)
            for (int x = 0; x < 8; x++, i++)
                set->picture.stamps[i] =
                    (rp_stamp){box(x - 3.5f, 0, z - 3.5f, 1, 1, 1), &images[i % KINDS], white};
        draw(set);
        for (int i = 0; i < RP_MAX_DECALS; i++)
            assert_rgb(pixel(set, i % 8 * 8 + 4, i / 8 * 8 + 4), colors[i % KINDS][0],
                       colors[i % KINDS][1], 0);
    }
}

static void the_overlay_is_in_pixels_and_untouched_by_exposure(void **state) {
    studio *set = *state;
    const uint8_t field[] = {0, 0, 0, 255, 0, 0, 0, 0};
    rp_image glyph = image_of(2, 1, field);
    glyph.distance_field = true;
    const rp_affine panel = {{40, 0, 0}, {0, 0, 1}, {0, 10, 0}, {20, 5, 0}};
    add(set, square, panel, (rp_color){0.5f, 0, 0, 1}).batch->blend = RP_BLEND_ALPHA;
    rp_batch *text = add(set, square, panel, white).batch;
    text->blend = RP_BLEND_ALPHA;
    text->image = &glyph;
    set->picture.overlay = set->batches;
    set->picture.overlay_count = 2;
    set->picture.batch_count = 0;
    set->picture.exposure = 0.1f;
    draw(set);
    assert_int_equal(set->counts.overlay, 2);
    assert_rgb(pixel(set, 18, 9), 255, 255, 255); // The glyph's edge is sharp, though magnified.
    assert_rgb(pixel(set, 21, 9), 188, 0, 0);
    assert_rgb(pixel(set, 21, 10), 0, 0, 0);
    assert_rgb(pixel(set, 40, 9), 0, 0, 0);
}

int run_surface_tests(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(an_unlit_image_keeps_its_colours),
        STUDIO_TEST(an_opaque_image_is_cut_out_and_so_is_its_shadow),
        STUDIO_TEST(a_frame_of_an_atlas_shows_nothing_of_its_neighbours),
        STUDIO_TEST(a_shrunken_frame_shows_nothing_of_its_neighbours),
        STUDIO_TEST(a_thin_stem_shows_wherever_it_falls),
        STUDIO_TEST(low_quality_keeps_colours_and_only_the_shadows_of_suns),
        STUDIO_TEST(edges_are_smoothed_in_linear_light),
        STUDIO_TEST(only_perspective_makes_what_is_near_larger),
        STUDIO_TEST(blended_things_test_depth_and_do_not_write_it),
        STUDIO_TEST(a_mirrored_instance_shows_its_front),
        STUDIO_TEST(a_sheared_face_is_lit_by_the_way_it_faces),
        STUDIO_TEST(joints_move_the_vertices_that_they_weigh_on),
        STUDIO_TEST(a_stamp_lands_only_on_what_its_box_covers),
        STUDIO_TEST(every_stamp_shows_its_own_image),
        STUDIO_TEST(the_overlay_is_in_pixels_and_untouched_by_exposure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

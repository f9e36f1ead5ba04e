// What each built-in component does to the pixels of a small picture.
#include "easel.h"
#include "player/gl/offscreen.h"
#include "player/gl/renderer.h"

static rp_offscreen *offscreen;
static rp_renderer *renderer;
static uint8_t pixels[SIDE][SIDE][4];
static rp_draw_counts counts;

static int open_renderer(void **state UNUSED) {
    rp_error error;
    if ((offscreen = rp_offscreen_create(&error)) &&
        (renderer = rp_renderer_create(RP_QUALITY_HIGH, &error)))
        return 0;
    print_error("%s\n", error.message);
    return -1;
}

static int close_renderer(void **state UNUSED) {
    rp_renderer_destroy(renderer);
    rp_offscreen_destroy(offscreen);
    return 0;
}

static void draw(void) {
    assert_ok(rp_renderer_draw(renderer, compose(), &counts, NULL));
    rp_renderer_read(renderer, **pixels);
}

static const uint8_t *pixel_at(float x, float y) {
    return pixels[(int)((4 - y) * SIDE / 8)][(int)((x + 4) * SIDE / 8)];
}

// The channels that are lit there, such as "rg" for yellow.
static const char *hue_at(float x, float y) {
    static char name[4];
    int length = 0;
    for (int i = 0; i < 3; i++)
        if (pixel_at(x, y)[i] > 70)
            name[length++] = "rgb"[i];
    name[length] = 0;
    return name;
}

#define assert_hue(x, y, name) assert_string_equal(hue_at(x, y), name)

static void place_wall(void) {
    place_shape(RP_RENDER_BOX, 0, 0, -0.5f)->size = (rp_vec3){8, 8, 1};
}

static void each_primitive_has_its_outline_and_faces_out(void **state) {
    for (int shape = RP_RENDER_BOX; shape <= RP_RENDER_PLANE; shape++) {
        place_shape(shape, 0, 0, 0)->size = (rp_vec3){4, shape == RP_RENDER_CAPSULE ? 8 : 4, 4};
        if (shape >= RP_RENDER_CYLINDER)
            assert_ok(rp_set_rotation_euler(*state, placed, (rp_vec3){90, 0, 0}));
        draw();
        assert_true(pixel_at(0, 0)[0] > 170);
        assert_hue(1.8f, 1.8f,
                   shape == RP_RENDER_SPHERE || shape == RP_RENDER_CYLINDER ? "" : "rgb");
        assert_hue(0, 3, shape == RP_RENDER_CAPSULE ? "rgb" : "");
        assert_ok(rp_despawn(*state, placed));
    }
}

static void sprites_show_their_frames_upright_and_in_order(void **state) {
    put_colors("a.png");
    rp_render *front = place_shape(RP_RENDER_SPRITE, 0, 0, 0);
    front->texture = asset_of("a.png");
    front->atlas_columns = front->atlas_rows = front->frame = front->order = 2;
    front->billboard = true;
    assert_ok(rp_set_rotation_euler(*state, placed, (rp_vec3){0, 90, 0}));
    rp_render *back = place_shape(RP_RENDER_SPRITE, 0, 0, 0);
    back->texture = asset_of("a.png");
    back->size = (rp_vec3){6, 6, 0};
    draw();
    assert_hue(-2, 2, "r");
    assert_hue(2, 2, "g");
    assert_hue(0.3f, 0.3f, "b");
}

static void a_grid_hangs_from_its_top_left_corner_under_sprites(void **state UNUSED) {
    put_colors("a.png");
    put("g.json", JSON({
            "legend" : {"r" : 0, "g" : 1, "B" : {"frame" : 2, "height" : 1}},
            "rows" : [ "rg", " B" ]
        }));
    place_shape(RP_RENDER_SPRITE, 1, 1, 0);
    rp_render *grid = place_shape(RP_RENDER_TILES, -3, 3, 0);
    grid->tiles = asset_of("g.json");
    grid->texture = asset_of("a.png");
    grid->atlas_columns = grid->atlas_rows = 2;
    grid->size = (rp_vec3){3, 3, 1};
    draw();
    assert_hue(-2, 2, "r");
    assert_hue(2, 2, "g");
    assert_hue(-2, -2, "");
    assert_hue(2, -2, "b");
    assert_hue(1, 1, "rgb");
}

static void text_is_upright_in_the_world_and_on_the_screen(void **state UNUSED) {
    rp_render *render = place_shape(RP_RENDER_TEXT, 0, 0, 0);
    render->text = text_of("▘");
    render->size.y = 6;
    render->color = (rp_color){1, 0, 0, 1};
    const rp_screen_item items[] = {
        {.sprite = {{720, 720}, {1, 1}, {180, 180}, .color = {0, 0, 1, 1}}},
        {"▘", .style = {{720, 720}, {1, 1}, 180, .color = {0, 1, 0, 1}}}};
    sight.screen = (rp_screen){items, 2};
    draw();
    assert_hue(-1, 1.5f, "r");
    assert_hue(1, 1.5f, "");
    assert_hue(-1, -1.5f, "");
    assert_hue(3, -2.5f, "g");
    assert_hue(3, -3.5f, "b");
}

static void a_skinned_model_is_drawn_and_picked_as_posed(void **state) {
    put_skinned_model("assets/arm.gltf");
    place_shape(RP_RENDER_MESH, 0, 0, 0)->mesh = asset_of("assets/arm.gltf");
    draw();
    assert_hue(2, 1, "g");
    assert_ok(rp_add(*state, placed, rp_animation));
    rp_get(*state, placed, rp_animation)->clip = asset_of("assets/arm.gltf#Swing");
    assert_ok(rp_data_load_referenced(*state, false));
    assert_ok(rp_animation_seek(*state, placed, 0.99f));
    draw();
    assert_hue(2, 1, "");
    assert_hue(-1, 2, "g");
    assert_same_actor(rp_composer_pick(composer, &sight, (rp_ray){{-1, 2, 9}, {0, 0, -1}}), placed);
}

static void a_swarm_is_one_draw_call(void **state) {
    assert_ok(rp_spawn_row(*state, Speck, NULL, (Speck){{-2, 1}}));
    assert_ok(rp_spawn_row(*state, Speck, NULL, (Speck){{3, -3}}));
    place_shape(RP_RENDER_BOX, 0, 0, 0)->swarm = text_of("speck");
    draw();
    assert_int_equal(counts.scene, 1);
    assert_hue(-2, 1, "rgb");
    assert_hue(3, -3, "rgb");
    assert_hue(0, 0, "");
}

static void the_default_sun_casts_a_shadow_from_out_of_view(void **state UNUSED) {
    place_wall();
    place_shape(RP_RENDER_BOX, -3.2f, 6.4f, 4);
    draw();
    assert_true(pixel_at(0, 0)[0] + 25 < pixel_at(3, 3)[0]);
}

static void lights_reach_as_far_as_their_radius_and_angle(void **state UNUSED) {
    place_wall();
    *place(rp_light, -2, 0, 1) = (rp_light){.color = {1, 0, 0, 1}, .intensity = 1, .radius = 2};
    *place(rp_light, 2, 0, 2) = (rp_light){RP_LIGHT_SPOT, .color = {0, 1, 0, 1}, 1, 9, 40, 0.1f};
    place(rp_visual_zone, 0, 0, 10)->ambient = (rp_color){0, 0, 0, 1};
    draw();
    assert_hue(-2, 0, "r");
    assert_hue(-2, 2, "");
    assert_hue(2, 0, "g");
    assert_hue(2, 1, "");
}

static void decals_fog_and_particles_show_only_where_they_are(void **state) {
    place_shape(RP_RENDER_BOX, 0, 0, -0.5f)->size = (rp_vec3){8, 8, 1};
    put_colors("a.png");
    put("p.json", JSON({"bursts" : [ {"count" : 1} ], "sizes" : [2], "colors" : [[ 0, 1, 0, 1 ]]}));
    *place(rp_decal, -2, 2, 0) = (rp_decal){asset_of("a.png"), {3, 1, 3}, .color = {1, 1, 1, 1}};
    assert_ok(rp_set_rotation_euler(*state, placed, (rp_vec3){90, 0, 0}));
    *place(rp_fog_volume, 2, 2, 2) = (rp_fog_volume){{2, 2, 2}, {0, 0, 1, 1}, .density = 50};
    place(rp_particle, 2, -2, 1)->program = asset_of("p.json");
    rp_composer_advance(composer, &sight, 0.1f);
    draw();
    assert_hue(-2.8f, 2.8f, "r");
    assert_hue(-1.2f, 2.8f, "g");
    assert_hue(2, 2, "b");
    assert_hue(2, -2, "g");
    assert_hue(0, 0, "rgb");
}

static void a_zone_tints_the_picture_while_the_camera_is_in_it(void **state) {
    place_wall();
    place(rp_visual_zone, 0, 0, 10)->tint = (rp_color){1, 0, 0, 1};
    draw();
    assert_hue(0, 0, "r");
    assert_ok(rp_set_position(*state, eye, (rp_vec3){0, 0, 30}));
    draw();
    assert_hue(0, 0, "rgb");
}

int run_pixel_tests(void) {
    const struct CMUnitTest drawn[] = {
        EASEL_TEST(each_primitive_has_its_outline_and_faces_out),
        EASEL_TEST(sprites_show_their_frames_upright_and_in_order),
        EASEL_TEST(a_grid_hangs_from_its_top_left_corner_under_sprites),
        EASEL_TEST(text_is_upright_in_the_world_and_on_the_screen),
        EASEL_TEST(a_skinned_model_is_drawn_and_picked_as_posed),
        EASEL_TEST(a_swarm_is_one_draw_call),
        EASEL_TEST(the_default_sun_casts_a_shadow_from_out_of_view),
        EASEL_TEST(lights_reach_as_far_as_their_radius_and_angle),
        EASEL_TEST(decals_fog_and_particles_show_only_where_they_are),
        EASEL_TEST(a_zone_tints_the_picture_while_the_camera_is_in_it),
    };
    return cmocka_run_group_tests(drawn, open_renderer, close_renderer);
}

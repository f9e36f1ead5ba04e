// Batches, culling, order, cameras, lights, zones, defaults and picking.
#include "easel.h"

#include <float.h>

static void actors_that_share_a_mesh_are_one_batch(void **state UNUSED) {
    for (int i = 0; i < 200; i++)
        place_shape(i % 2 ? RP_RENDER_SPHERE : RP_RENDER_BOX, 0, 0, 0)->color.r = i / 256.0f;
    const rp_picture *picture = compose();
    assert_int_equal(picture->batch_count, 2);
    assert_int_equal(picture->batches[0].visible, 100);
    assert_about(picture->batches[0].instances[64].color.r, 0.214);
}

static void a_swarm_is_one_batch_of_its_live_rows(void **state) {
    assert_ok(rp_spawn_rows(*state, Mote, NULL, 100000, NULL));
    assert_ok(rp_set_row(*state, Mote, 1, (Mote){{1, 2, 3}}));
    assert_ok(rp_set_row(*state, Mote, 2, (Mote){{NAN, 0, 0}}));
    assert_ok(rp_retire_row(*state, Mote, 0));
    step_times(*state, 1);
    place_shape(RP_RENDER_BOX, 50, 0, 0)->swarm = text_of("mote");
    place_shape(RP_RENDER_BOX, 0, 0, 0)->swarm = text_of("motes");
    compose();
    const rp_picture *picture = compose();
    assert_int_equal(picture->batch_count, 1);
    assert_int_equal(picture->batches->offset_count, 99998);
    assert_near(picture->batches->offsets[0], 1, 2, 3);
    assert_near(picture->batches->instances->matrix.origin, 0, 0, 0);
    assert_ok(rp_set_row(*state, Mote, 2, (Mote){{-9, 0, 0}}));
    assert_ok(rp_set_row(*state, Mote, 99999, (Mote){{0, -7, 0}}));
    assert_near(compose()->bounds.least, -9.5f, -7.5f, -0.5f);
    assert_near(compose()->bounds.most, 1.5f, 2.5f, 3.5f);
    assert_int_equal(message_count(), 1);
    assert_mentions(logged(), "no swarm \"motes\"");
}

static void only_what_is_active_and_visible_shows(void **state) {
    place_shape(RP_RENDER_BOX, 0, 0, 0)->visible = false;
    rp_actor parent = placed;
    place_shape(RP_RENDER_BOX, 0, 0, 0);
    child_of(*state, parent, placed);
    assert_int_equal(visible_count(compose()), 1);
    assert_ok(rp_set_active(*state, parent, false));
    assert_int_equal(visible_count(compose()), 0);
}

static void what_is_out_of_view_stays_only_for_its_shadow(void **state) {
    place_shape(RP_RENDER_BOX, 0, 20, 0);
    place_shape(RP_RENDER_BOX, 0, -20, 0);
    place_shape(RP_RENDER_BOX, 0, 21, 0)->casts_shadows = false;
    place_shape(RP_RENDER_BOX, 4.4f, 0, 0);
    *place(rp_light, 0, 0, 0) =
        (rp_light){RP_LIGHT_DIRECTIONAL, true, {1, 1, 1, 1}, .intensity = 1};
    assert_ok(rp_set_rotation_euler(*state, placed, (rp_vec3){-80, 0, 0}));
    const rp_picture *picture = compose();
    assert_int_equal(picture->batch_count, 1);
    assert_int_equal(picture->batches->visible, 1);
    assert_int_equal(picture->batches->count, 2);
    assert_near(picture->batches->instances[1].matrix.origin, 0, 20, 0);
    assert_about(picture->bounds.most.y, 20.5);
}

static void blended_things_go_by_order_and_then_from_far_to_near(void **state UNUSED) {
    place_shape(RP_RENDER_SPRITE, 0, 0, -5)->order = 1;
    place_shape(RP_RENDER_SPRITE, 0, 0, 2);
    place_shape(RP_RENDER_BOX, 0, 0, 1)->color.a = 0.5f;
    place_shape(RP_RENDER_BOX, 0, 0, 3);
    const rp_picture *picture = compose();
    assert_int_equal(picture->batch_count, 3);
    assert_int_equal(picture->batches[0].blend, RP_BLEND_OPAQUE);
    assert_about(picture->batches[1].instances[0].matrix.origin.z, 1);
    assert_about(picture->batches[2].instances[0].matrix.origin.z, 2);
    assert_about(picture->batches[2].instances[1].matrix.origin.z, -5);
}

static void a_long_capsule_has_round_ends(void **state UNUSED) {
    place_shape(RP_RENDER_CAPSULE, 0, 0, 0)->size.y = 4;
    const rp_batch *batch = compose()->batches;
    for (uint32_t i = 0; i < batch->geometry->vertex_count; i++) {
        rp_vec3 point =
            rp_affine_point(batch->instances->matrix, batch->geometry->vertices[i].position);
        assert_about(rp_vec3_distance(point, (rp_vec3){0, copysignf(1.5f, point.y), 0}), 0.5);
    }
}

static void the_camera_goes_by_choice_then_player_and_priority(void **state UNUSED) {
    place(rp_camera, 1, 0, 0)->priority = 1;
    rp_camera *second_player = place(rp_camera, 2, 0, 0);
    second_player->priority = second_player->player = 1;
    assert_about(compose()->viewpoint.matrix.origin.x, 1);
    sight.player = 1;
    assert_about(compose()->viewpoint.matrix.origin.x, 2);
    sight.camera = eye;
    assert_about(rp_composer_viewpoint(composer, &sight).matrix.origin.z, 10);
    sight.viewpoint = &(rp_viewpoint){.matrix.origin = {7, 0, 0}};
    assert_about(compose()->viewpoint.matrix.origin.x, 7);
}

static void a_pacer_draws_between_two_steps(void **state) {
    place_shape(RP_RENDER_BOX, 0, 0, 0);
    step_times(*state, 1);
    sight.pacer = rp_pacer_create(*state, NULL);
    assert_ok(rp_pacer_advance(sight.pacer, 1.5 / 60, NULL));
    assert_ok(rp_set_position(*state, placed, (rp_vec3){2, 0, 0}));
    assert_about(compose()->batches->instances->matrix.origin.x, 1);
    rp_pacer_destroy(sight.pacer);
}

static void the_most_important_lights_are_kept(void **state UNUSED) {
    assert_true(compose()->lamps[0].kind == RP_LIGHT_DIRECTIONAL && compose()->lamps[0].shadows);
    for (int i = 40; i > 0; i--)
        place(rp_light, 0, 0, (float)-i)->shadows = true;
    place(rp_light, 100, 0, 0)->intensity = 1000;
    const rp_picture *picture = compose();
    assert_int_equal(picture->lamp_count, RP_MAX_LIGHTS);
    for (int i = 0; i < RP_MAX_LIGHTS; i++) {
        assert_near(picture->lamps[i].position, 0, 0, (float)(-1 - i));
        assert_int_equal(picture->lamps[i].shadows, i < RP_MAX_SHADOW_LIGHTS);
    }
}

static void zones_blend_by_distance_weight_and_priority(void **state) {
    *place(rp_visual_zone, 0, 0, 0) = (rp_visual_zone){
        .size = {2, 2, 18}, .blend_distance = 2, .priority = 1, .weight = 1, .exposure = 3};
    *place(rp_visual_zone, 0, 0, 0) =
        (rp_visual_zone){true, .weight = 0.5f, .exposure = 2, .tint = {1, 1, 1, 1}};
    assert_about(compose()->exposure, 4);
    assert_near(compose()->tint, 0.5f, 0.5f, 0.5f);
    assert_ok(rp_set_position(*state, eye, (rp_vec3){0, 0, 8}));
    assert_about(compose()->exposure, 8);
    assert_near(compose()->ambient, 0, 0, 0);
    assert_ok(rp_set_position(*state, eye, (rp_vec3){0, 0, 12}));
    assert_about(compose()->exposure, 2);
}

static void the_nearest_decals_are_kept_in_order(void **state UNUSED) {
    for (int i = 0; i < 70; i++)
        place(rp_decal, 0, 0, (float)-i)->order = -i;
    const rp_picture *picture = compose();
    assert_int_equal(picture->stamp_count, RP_MAX_DECALS);
    assert_about(picture->stamps[0].matrix.origin.z, -63);
    assert_about(picture->stamps[63].matrix.origin.z, 0);
}

static void with_no_camera_everything_is_framed_steadily(void **state) {
    assert_ok(rp_despawn(*state, eye));
    place_shape(RP_RENDER_BOX, 100, 0, 0);
    place_shape(RP_RENDER_BOX, 140, 9, 30);
    assert_int_equal(visible_count(compose()), 2);
    rp_vec3 before = compose()->viewpoint.matrix.origin;
    assert_ok(rp_set_position(*state, placed, (rp_vec3){135, 5, 30}));
    assert_true(is_near(compose()->viewpoint.matrix.origin, before));
    assert_ok(rp_set_position(*state, placed, (rp_vec3){-500, 5, 30}));
    sight.wait = false;
    rp_composer_advance(composer, &sight, 0.001f);
    assert_int_equal(visible_count(compose()), 1);
    rp_composer_viewpoint(composer, &sight);
    assert_int_equal(visible_count(compose()), 1);
    rp_composer_advance(composer, &sight, 3);
    assert_int_equal(visible_count(compose()), 2);
}

static void a_game_without_built_ins_shows_stand_ins_face_on(void **state UNUSED) {
    rp_world *world =
        world_from(NULL, (rp_game_options){.components = RP_LIST(Speck)}, (rp_world_options){0});
    sight.world = world;
    assert_int_equal(compose()->batch_count, 0);
    rp_spawn_empty(world);
    assert_int_equal(visible_count(compose()), 1);
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_set_position(world, actor, (rp_vec3){50, 50, 0}));
    assert_ok(rp_spawn_row(world, Speck, NULL, (Speck){{70, 80}}));
    rp_composer_advance(composer, &sight, 1);
    const rp_picture *picture = compose();
    assert_int_equal(visible_count(picture), 2);
    assert_near(picture->batches[1].offsets[0], 70, 80, 0);
    assert_int_equal(picture->viewpoint.projection, RP_PROJECTION_ORTHOGRAPHIC);
    assert_near(picture->viewpoint.matrix.z, 0, 0, 1);
    assert_same_actor(rp_composer_pick(composer, &sight, (rp_ray){{50, 50, 9}, {0, 0, -1}}), actor);
    assert_string_equal(logged(), "");
    rp_world_destroy(world);
}

static rp_actor pick(float x, float y) {
    return rp_composer_pick(composer, &sight, (rp_ray){{x, y, 10}, {0, 0, -1}});
}

static void a_ray_picks_the_nearest_drawn_shape(void **state UNUSED) {
    place_shape(RP_RENDER_SPRITE, 0, 0, 0)->order = 1;
    rp_actor upper = placed;
    place_shape(RP_RENDER_SPRITE, 0, 0, 0)->size = (rp_vec3){4, 4, 0};
    rp_actor lower = placed;
    place_shape(RP_RENDER_SPHERE, 0, 0, 2);
    assert_same_actor(pick(0.2f, 0.2f), placed);
    assert_same_actor(pick(0.45f, 0.45f), upper);
    assert_same_actor(pick(1.9f, 0), lower);
    assert_no_actor(pick(2.1f, 0));
    assert_no_actor(pick(NAN, 0));
}

static void fill_floats(const rp_type *type, char *value, float number, int *skips) {
    if (type->kind == RP_KIND_FLOAT && (*skips)-- == 0)
        memcpy(value, &number, sizeof number);
    for (size_t i = 0; i < type->field_count; i++)
        fill_floats(type->fields[i].type, value + type->fields[i].offset, number, skips);
}

static void any_float_in_any_field_gives_a_finite_picture(void **state) {
    const float numbers[] = {NAN, INFINITY, -FLT_MAX, 0, -1, 1e-40f, 1e11f};
    const rp_component *const *components =
        RP_LIST(rp_render, rp_light, rp_decal, rp_fog_volume, rp_visual_zone, rp_camera);
    assert_ok(rp_despawn(*state, eye));
    for (; *components; components++) {
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
            for (int field = 0, skips = -1; skips < 0; field++) {
                char *value = place_component(*components, (rp_vec3){0, field ? 0 : numbers[i], 0});
                skips = field - 1;
                fill_floats((*components)->type, value, numbers[i], &skips);
                if (*components == RP_COMPONENT_OF(rp_render))
                    ((rp_render *)value)->shape = (field + i) % (RP_RENDER_TEXT + 1);
                if (field == 1)
                    assert_ok(rp_set_scale(*state, placed, (rp_vec3){numbers[i], 1, 1}));
                sight.camera = placed;
                rp_composer_advance(composer, &sight, numbers[i]);
                compose();
                pick(0, 0);
                assert_ok(rp_despawn(*state, placed));
            }
        }
    }
}

int run_scene_tests(void) {
    const struct CMUnitTest scenes[] = {
        EASEL_TEST(actors_that_share_a_mesh_are_one_batch),
        EASEL_TEST(a_swarm_is_one_batch_of_its_live_rows),
        EASEL_TEST(only_what_is_active_and_visible_shows),
        EASEL_TEST(what_is_out_of_view_stays_only_for_its_shadow),
        EASEL_TEST(blended_things_go_by_order_and_then_from_far_to_near),
        EASEL_TEST(a_long_capsule_has_round_ends),
        EASEL_TEST(the_camera_goes_by_choice_then_player_and_priority),
        EASEL_TEST(a_pacer_draws_between_two_steps),
        EASEL_TEST(the_most_important_lights_are_kept),
        EASEL_TEST(zones_blend_by_distance_weight_and_priority),
        EASEL_TEST(the_nearest_decals_are_kept_in_order),
        EASEL_TEST(with_no_camera_everything_is_framed_steadily),
        EASEL_TEST(a_game_without_built_ins_shows_stand_ins_face_on),
        EASEL_TEST(a_ray_picks_the_nearest_drawn_shape),
        EASEL_TEST(any_float_in_any_field_gives_a_finite_picture),
    };
    return cmocka_run_group_tests(scenes, NULL, NULL);
}

// Skeletal clips from glTF.
#include "models.h"
#include "stage.h"

#include <math.h>

static rp_vec3 knee(rp_world *world, rp_actor actor) {
    rp_joint joints[4];
    assert_int_equal(rp_animation_pose(world, actor, joints, 4), 2);
    assert_string_equal(joints[1].name, "knee");
    assert_true(joints[0].parent == -1 && joints[1].parent == 0);
    assert_near(joints[1].position, 2, 0, 0);
    return joints[1].matrix.origin;
}

static void a_skeleton_follows_its_clip_and_ends_on_the_exact_tick(void **state) {
    rp_world *world = *state;
    put_glb("leg.glb", model_floats);
    assert_ok(rp_animation_load_clip(world, "leg.glb#Kick"));
    rp_actor actor = puppet(world, "leg.glb#Kick");
    assert_near(knee(world, actor), 2, 1, 0);
    step_times(world, 6);
    assert_near(knee(world, actor), 1.7320508f, 2, 0);
    step_times(world, 12);
    assert_near(knee(world, actor), 0, 3, 0);
    assert_true(progress(world, actor).ended);
}

static void posing_changes_no_hash_and_keeps_to_its_capacity(void **state) {
    rp_world *world = *state;
    put_glb("leg.glb", model_floats);
    assert_ok(rp_animation_load_clip(world, "leg.glb#Kick"));
    rp_actor actor = puppet(world, "leg.glb#Kick"), bare = puppet(world, "gone.json");
    uint64_t hash = rp_world_hash(world);
    rp_joint joints[2] = {0};
    assert_int_equal(rp_animation_pose(world, actor, NULL, 0), 2);
    assert_int_equal(rp_animation_pose(world, actor, joints, 1), 2);
    assert_true(joints[0].name && !joints[1].name);
    assert_int_equal(rp_animation_pose(world, bare, joints, 2), 0);
    assert_int_equal(rp_animation_pose(world, RP_NULL_ACTOR, joints, 2), 0);
    assert_int_equal(rp_world_hash(world), hash);
    assert_string_equal(rp_world_error(world), "");
}

static void a_cross_fade_blends_joints_and_a_save_needs_no_file(void **state) {
    rp_world *world = *state;
    put_bytes("leg.bin", model_floats, sizeof model_floats);
    put_gltf("leg.gltf", "leg.bin", "");
    assert_ok(rp_animation_load_clip(world, "leg.gltf#Kick"));
    assert_ok(rp_animation_load_clip(world, "leg.gltf#Rise"));
    rp_actor actor = puppet(world, "leg.gltf#Kick");
    pass(world, 1);
    assert_ok(rp_animation_cross_fade(world, actor, "leg.gltf#Rise", 1));
    pass(world, 0.5);
    assert_near(knee(world, actor), 1.4142136f, 3.4142136f, 0);

    rp_world *other = fresh_world(world);
    assert_ok(rp_world_save(world, "leg.save"));
    assert_ok(rp_world_load(other, "leg.save", NULL));
    assert_near(knee(other, rp_find(other, rp_id(world, actor))), 1.4142136f, 3.4142136f, 0);
    rp_world_destroy(other);
}

static void a_json_clip_gives_a_skeleton_events(void **state) {
    rp_world *world = *state;
    put_glb("leg.glb", model_floats);
    add_clip(world, "kick.json",
             "{\"skeleton\": \"leg.glb#Kick\", "
             "\"events\": [{\"time\": 0.1, \"name\": \"hit\"}]}");
    rp_actor actor = puppet(world, "kick.json");
    step_times(world, 6);
    assert_notes("hit");
    assert_near(knee(world, actor), 1.7320508f, 2, 0);
    assert_close(progress(world, actor).duration, 0.3f);
}

static void a_wrong_name_lists_the_animations(void **state) {
    rp_world *world = *state;
    put_glb("leg.glb", model_floats);
    assert_int_equal(rp_animation_load_clip(world, "leg.glb#Walk"), RP_BAD_INPUT);
    assert_mentions(rp_world_error(world), "leg.glb#Walk", "\"#Kick\", \"#Rise\"");
    assert_int_equal(rp_animation_load_clip(world, "leg.glb"), RP_BAD_INPUT);
    assert_mentions(rp_world_error(world), "\"#Kick\", \"#Rise\"");
}

static void broken_keys_are_refused(void **state) {
    rp_world *world = *state;
    const struct {
        int index;
        float value;
    } damage[] = {{FIRST_KICK_TIME, 5},
                  {FIRST_KICK_TIME, -1},
                  {FIRST_KICK_TIME + 1, NAN},
                  {FIRST_KICK_ROTATION, NAN},
                  {FIRST_KICK_ROTATION + 3, 0}};
    for (int i = 0; i < 5; i++) {
        float floats[MODEL_FLOATS];
        memcpy(floats, model_floats, sizeof floats);
        floats[damage[i].index] = damage[i].value;
        put_glb("leg.glb", floats);
        assert_int_equal(rp_animation_load_clip(world, "leg.glb#Kick"), RP_BAD_INPUT);
        assert_mentions(rp_world_error(world), "leg.glb");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(a_skeleton_follows_its_clip_and_ends_on_the_exact_tick),
        PROJECT_TEST(posing_changes_no_hash_and_keeps_to_its_capacity),
        PROJECT_TEST(a_cross_fade_blends_joints_and_a_save_needs_no_file),
        PROJECT_TEST(a_json_clip_gives_a_skeleton_events),
        PROJECT_TEST(a_wrong_name_lists_the_animations),
        PROJECT_TEST(broken_keys_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

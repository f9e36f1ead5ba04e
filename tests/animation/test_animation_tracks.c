// Keyframed clips: what they do to fields.
#include "stage.h"

#include <math.h>

static void every_numeric_type_is_animated(void **state) {
    rp_world *world = *state;
    add_clip(world, "all.json",
             "{\"tracks\": [ "
             "{\"field\": \"dials.wide\", \"keys\": [{\"time\": 0, \"value\": 1}, {\"time\": 1, "
             "\"value\": 2}]}, "
             "{\"field\": \"dials.small\", \"keys\": [{\"time\": 0, \"value\": 0}, "
             "{\"time\": 1, \"value\": -127}]}, "
             "{\"field\": \"dials.large\", \"keys\": [{\"time\": 0, \"value\": 0}, "
             "{\"time\": 1, \"value\": 18446744073709551615}]}, "
             "{\"field\": \"dials.exact\", \"keys\": [{\"time\": 0, \"value\": 0}, {\"time\": 1, "
             "\"value\": 3}]}, "
             "{\"field\": \"dials.lit\", \"keys\": [{\"time\": 0, \"value\": false}, "
             "{\"time\": 1, \"value\": true}]}, "
             "{\"field\": \"dials.slots[1]\", \"keys\": [{\"time\": 0, \"value\": 7}]}, "
             "{\"field\": \"dials.tint\", \"keys\": [{\"time\": 0, \"value\": [0, 0, 0, 1]}, "
             "{\"time\": 1, \"value\": {\"g\": 1}}]}, "
             "{\"field\": \"transform.scale.x\", \"keys\": [{\"time\": 0, \"value\": 1}, "
             "{\"time\": 1, \"value\": 3}]}, "
             "{\"field\": \"transform.rotation\", \"keys\": [{\"time\": 0, \"value\": [0, 0, 0]}, "
             "{\"time\": 1, \"value\": [0, 120, 0]}]}]}");
    rp_actor actor = puppet(world, "all.json");

    pass(world, 0.25);
    assert_close(rp_rotation_euler(world, actor).y, 30);
    pass(world, 0.25);
    Dials dials = *rp_read(world, actor, Dials);
    assert_true(dials.wide == 1.5 && !dials.lit && dials.slots[0] == 0 && dials.slots[1] == 7);
    assert_int_equal(dials.small, -64);
    assert_int_equal(dials.large, UINT64_C(1) << 63);
    assert_int_equal(dials.exact.raw, RP_FIXED_SCALE * 3 / 2);
    assert_true(dials.tint.g == 0.5f && dials.tint.a == 1);
    assert_near(rp_scale(world, actor), 2, 1, 1);
    pass(world, 9);
    assert_true(rp_read(world, actor, Dials)->lit);
    assert_int_equal(rp_read(world, actor, Dials)->large, UINT64_MAX);
}

static void each_key_eases_toward_the_next(void **state) {
    rp_world *world = *state;
    add_clip(world, "eases.json",
             "{\"tracks\": [{\"field\": \"dials.level\", \"ease\": \"step\", \"keys\": [ "
             "{\"time\": 0, \"value\": 0}, {\"time\": 1, \"value\": 64, \"ease\": \"linear\"}, "
             "{\"time\": 2, \"value\": 0, \"ease\": \"in\"}, {\"time\": 3, \"value\": 64, "
             "\"ease\": \"out\"}, "
             "{\"time\": 4, \"value\": 0, \"ease\": \"in_out\"}, {\"time\": 5, \"value\": 64}]}]}");
    rp_actor actor = puppet(world, "eases.json");
    const float at_a_quarter[] = {0, 48, 4, 36, 10, 64};
    for (int i = 0; i < 6; i++) {
        pass(world, i ? 1 : 0.25);
        assert_close(level(world, actor), at_a_quarter[i]);
    }
}

static void a_clip_that_has_ended_leaves_its_fields_alone_until_it_is_reversed(void **state) {
    rp_world *world = *state;
    add_ramp(world, "up.json", 0, 60, "");
    rp_actor actor = puppet(world, "up.json");
    step_times(world, 59);
    assert_false(progress(world, actor).ended);
    step_times(world, 1);
    assert_true(progress(world, actor).ended && level(world, actor) == 60);

    rp_get(world, actor, Dials)->level = 5;
    step_times(world, 3);
    assert_close(level(world, actor), 5);
    rp_get(world, actor, rp_animation)->speed = -2;
    step_times(world, 3);
    assert_close(level(world, actor), 54);
    assert_false(progress(world, actor).ended);
}

static void a_loop_does_not_drift(void **state) {
    rp_world *world = *state;
    add_ramp(world, "up.json", 0, 60, "");
    rp_actor actor = puppet(world, "up.json");
    rp_get(world, actor, rp_animation)->loop = true;
    step_times(world, 60 * 500 + 15);
    assert_true(level(world, actor) == 15);
}

static void stop_pause_inactivity_and_zero_speed_all_hold_the_time(void **state) {
    rp_world *world = *state;
    add_ramp(world, "up.json", 0, 60, "");
    rp_actor actor = puppet(world, "up.json");
    for (int way = 0; way < 4; way++) {
        for (int held = 1; held >= 0; held--) {
            rp_get(world, actor, rp_animation)->playing = true;
            rp_get(world, actor, rp_animation)->speed = way == 0 && held ? 0 : 1;
            assert_ok(rp_set_paused(world, way == 1 && held));
            assert_ok(rp_set_active(world, actor, !(way == 2 && held)));
            if (way == 3 && held)
                assert_ok(rp_animation_stop(world, actor));
            step_times(world, 1);
            assert_close(level(world, actor), (float)(way + !held));
        }
    }
}

static void a_clip_at_zero_speed_sets_its_first_pose_once(void **state) {
    rp_world *world = *state;
    add_ramp(world, "up.json", 10, 70, "");
    rp_actor actor = puppet(world, "up.json");
    rp_get(world, actor, rp_animation)->speed = 0;
    step_times(world, 1);
    assert_close(level(world, actor), 10);
    rp_get(world, actor, Dials)->level = 5;
    step_times(world, 1);
    assert_close(level(world, actor), 5);
}

static void a_seek_moves_even_a_stopped_animation(void **state) {
    rp_world *world = *state;
    add_ramp(world, "up.json", 10, 70, "{\"time\": 0.25, \"name\": \"skipped\"}");
    rp_actor actor = puppet(world, "up.json");
    assert_ok(rp_animation_stop(world, actor));
    step_times(world, 1);
    assert_close(level(world, actor), 0);
    assert_ok(rp_animation_seek(world, actor, 0.5f));
    step_times(world, 2);
    assert_close(level(world, actor), 40);
    assert_ok(rp_animation_seek(world, actor, INFINITY));
    assert_close(progress(world, actor).time, 1);
    assert_int_equal(rp_animation_seek(world, actor, NAN), RP_INVALID_ARGUMENT);
    assert_notes("");
}

static void a_cross_fade_blends_two_running_clips(void **state) {
    rp_world *world = *state;
    add_ramp(world, "up.json", 0, 100, "");
    add_ramp(world, "high.json", 1000, 2000, "");
    add_ramp(world, "flat.json", -8, -8, "");
    rp_actor actor = puppet(world, "up.json");
    pass(world, 0.5);
    assert_ok(rp_animation_cross_fade(world, actor, "high.json", 0.5f));
    pass(world, 0.125);
    assert_close(level(world, actor), 62.5f * 0.75f + 1125 * 0.25f);

    assert_ok(rp_animation_cross_fade(world, actor, "flat.json", 0.25f));
    pass(world, 0.125);
    assert_close(level(world, actor), (75 + 1250) * 0.25f - 4);
    assert_true(progress(world, actor).fading);
    pass(world, 0.125);
    assert_true(level(world, actor) == -8 && !progress(world, actor).fading);
    assert_int_equal(rp_read(world, actor, rp_animation)->state.playbacks.count, 1);
}

static void a_field_that_only_the_new_clip_has_fades_from_where_it_was(void **state) {
    rp_world *world = *state;
    add_ramp(world, "flat.json", 70, 70, "");
    rp_actor actor = puppet(world, NULL);
    rp_get(world, actor, Dials)->level = 10;
    assert_ok(rp_animation_cross_fade(world, actor, "flat.json", 1));
    for (int tick = 1; tick <= 60; tick++) {
        step_times(world, 1);
        assert_close(level(world, actor), (float)(10 + tick));
    }
}

static void a_track_reaches_a_child_and_warns_once_if_there_is_none(void **state) {
    rp_world *world = *state;
    add_clip(world, "door.json",
             "{\"tracks\": [{\"child\": \"hinge/panel\", "
             "\"field\": \"transform.position.y\", \"keys\": [{\"time\": 0, \"value\": 0}, "
             "{\"time\": 1, \"value\": 60}]}]}");
    rp_actor door = puppet(world, "door.json");
    step_times(world, 2);
    assert_mentions(logged(), rp_id(world, door), "hinge/panel", "door.json");
    assert_null(strchr(logged(), '\n'));

    child_of(world, door, named(world, puppet(world, NULL), "hinges"));
    rp_actor hinge = child_of(world, door, named(world, puppet(world, NULL), "hinge"));
    rp_actor panel = child_of(world, hinge, named(world, puppet(world, NULL), "panel"));
    step_times(world, 1);
    assert_near(rp_position(world, panel), 0, 3, 0);
}

static void a_clip_that_is_not_loaded_is_refused_with_the_actor(void **state) {
    rp_world *world = *state;
    rp_actor actor = puppet(world, NULL);
    step_times(world, 1);
    uint64_t hash = rp_world_hash(world);
    assert_int_equal(rp_animation_play(world, actor, "gone.json"), RP_NOT_PRESENT);
    assert_mentions(rp_world_error(world), rp_id(world, actor), "gone.json", "not loaded");
    assert_int_equal(rp_animation_play(world, actor, NULL), RP_NOT_PRESENT);
    assert_int_equal(rp_animation_cross_fade(world, actor, "", -1), RP_INVALID_ARGUMENT);
    assert_int_equal(rp_animation_play(world, RP_NULL_ACTOR, NULL), RP_NOT_IN_WORLD);
    assert_int_equal(rp_world_hash(world), hash);

    assert_ok(rp_set_field(world, actor, rp_animation, clip, "gone.json"));
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_mentions(rp_world_error(world), rp_id(world, actor), "gone.json", "not loaded");
}

static void a_speed_that_is_not_finite_is_a_fault(void **state) {
    rp_world *world = *state;
    add_ramp(world, "up.json", 0, 60, "");
    rp_actor actor = puppet(world, "up.json");
    rp_get(world, actor, rp_animation)->speed = NAN;
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_mentions(rp_world_error(world), rp_id(world, actor), "not finite");
}

static void a_warm_loop_of_step_and_restore_allocates_nothing(void **state) {
    rp_world *world = *state;
    add_ramp(world, "up.json", 0, 60, "");
    rp_actor actor = puppet(world, "up.json");
    step_times(world, 1);
    assert_ok(rp_animation_cross_fade(world, actor, NULL, 1));
    rp_snapshot *snapshot = rp_world_snapshot(world);
    size_t calls = 0;
    for (int i = 0; i < 4; i++) {
        calls = heap.calls;
        step_times(world, 5);
        assert_ok(rp_world_restore(world, snapshot));
    }
    assert_int_equal(heap.calls, calls);
    rp_snapshot_release(snapshot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(every_numeric_type_is_animated),
        PROJECT_TEST(each_key_eases_toward_the_next),
        PROJECT_TEST(a_clip_that_has_ended_leaves_its_fields_alone_until_it_is_reversed),
        PROJECT_TEST(a_loop_does_not_drift),
        PROJECT_TEST(stop_pause_inactivity_and_zero_speed_all_hold_the_time),
        PROJECT_TEST(a_clip_at_zero_speed_sets_its_first_pose_once),
        PROJECT_TEST(a_seek_moves_even_a_stopped_animation),
        PROJECT_TEST(a_cross_fade_blends_two_running_clips),
        PROJECT_TEST(a_field_that_only_the_new_clip_has_fades_from_where_it_was),
        PROJECT_TEST(a_track_reaches_a_child_and_warns_once_if_there_is_none),
        PROJECT_TEST(a_clip_that_is_not_loaded_is_refused_with_the_actor),
        PROJECT_TEST(a_speed_that_is_not_finite_is_a_fault),
        PROJECT_TEST(a_warm_loop_of_step_and_restore_allocates_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

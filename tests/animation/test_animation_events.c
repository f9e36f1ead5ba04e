// Events and timing: each event once, whatever happens to the actor or the world.
#include "stage.h"

RP_COMPONENT(Tally, RP_FIELD(int32_t, heard));

static void count(Tally *self, rp_world *world UNUSED, rp_actor actor UNUSED,
                  const rp_animation_event *event UNUSED) {
    self->heard++;
}

RP_DEFINE_COMPONENT(Tally, .name = "tally", .on_animation_event = count);

static rp_actor drummer(rp_world *world, bool loop, float speed) {
    add_ramp(world, "beat.json", 0, 60,
             "{\"time\": 1, \"name\": \"end\"}, {\"time\": 0.5, \"name\": \"b\"}, "
             "{\"time\": 0, \"name\": \"start\"}, {\"time\": 0.5, \"name\": \"c\"}");
    add_ramp(world, "other.json", 100, 200, "{\"time\": 0.1, \"name\": \"other\"}");
    rp_actor actor = puppet(world, "beat.json");
    rp_get(world, actor, rp_animation)->loop = loop;
    rp_get(world, actor, rp_animation)->speed = speed;
    return actor;
}

static void each_event_comes_in_the_tick_that_reaches_it(void **state) {
    rp_world *world = *state;
    drummer(world, false, 1);
    for (int tick = 1; tick < 70; tick++) {
        step_times(world, 1);
        assert_notes(tick == 1 ? "start" : tick == 30 ? "b c" : tick == 60 ? "end" : "");
    }
}

static void a_loop_gives_the_same_events_however_its_time_is_cut(void **state) {
    rp_world *world = *state;
    const int cuts[] = {1, 2, 5, 7, 10, 150};
    for (int backward = 0; backward < 2; backward++) {
        for (int i = 0; i < 6; i++) {
            rp_actor actor = drummer(world, true, backward ? -1 : 1);
            for (int piece = 0; piece < cuts[i]; piece++)
                pass(world, 2.5 / cuts[i]);
            assert_notes(backward ? "end c b start end c b start end c b"
                                  : "start b c end start b c end start b c");
            assert_ok(rp_despawn(world, actor));
        }
    }
}

static void turning_round_on_an_event_does_not_repeat_it(void **state) {
    rp_world *world = *state;
    rp_actor actor = drummer(world, true, 0);
    pass(world, 1);
    assert_notes("");
    const float speeds[] = {0.5f, -0.25f, 0.75f, -0.25f, 0.25f, 0.25f};
    const char *heard[] = {"start b c", "", "b c end start", "", "end start", ""};
    for (int i = 0; i < 6; i++) {
        rp_get(world, actor, rp_animation)->speed = speeds[i];
        pass(world, 1);
        assert_notes(heard[i]);
    }
}

static void a_clip_of_no_length_gives_its_events_once(void **state) {
    rp_world *world = *state;
    add_clip(world, "now.json", "{\"events\": [{\"time\": 0, \"name\": \"now\"}]}");
    rp_get(world, puppet(world, "now.json"), rp_animation)->loop = true;
    step_times(world, 3);
    assert_notes("now");
}

static void despawn(rp_world *world, rp_actor actor) {
    assert_ok(rp_despawn(world, actor));
}

static void take_off(rp_world *world, rp_actor actor) {
    assert_ok(rp_remove(world, actor, rp_animation));
}

static void stop(rp_world *world, rp_actor actor) {
    assert_ok(rp_animation_stop(world, actor));
}

static void deactivate(rp_world *world, rp_actor actor) {
    assert_ok(rp_set_active(world, actor, false));
}

static void play_other(rp_world *world, rp_actor actor) {
    assert_ok(rp_animation_play(world, actor, "other.json"));
}

static void a_hook_cannot_lose_the_rest_of_the_events_of_its_tick(void **state) {
    rp_world *world = *state;
    reaction *const reactions[] = {despawn, take_off, stop, deactivate, play_other};
    for (int i = 0; i < 5; i++) {
        drummer(world, true, 1);
        once("dials.b", reactions[i]);
        pass(world, 1.25);
        assert_notes("start b c end start");
        pass(world, 0.5);
        assert_notes(reactions[i] == play_other ? "other" : "");
    }
}

static void too_many_events_in_one_tick_are_a_fault(void **state) {
    rp_world *world = *state;
    add_clip(world, "buzz.json", "{\"events\": [{\"time\": 1e-9, \"name\": \"buzz\"}]}");
    rp_get(world, puppet(world, "buzz.json"), rp_animation)->loop = true;
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_mentions(rp_world_error(world), "buzz.json", "in one tick");
}

static void a_rollback_in_mid_fade_repeats_and_loses_nothing(void **state) {
    rp_world *world = *state;
    rp_actor actor = drummer(world, true, 1);
    assert_ok(rp_animation_play(world, actor, "other.json"));
    step_times(world, 2);
    assert_ok(rp_animation_cross_fade(world, actor, "beat.json", 0.75f));
    step_times(world, 30);
    assert_notes("start b c");
    rp_snapshot *snapshot = rp_world_snapshot(world);
    rp_world *worlds[] = {world, world, rp_world_fork(world), fresh_world(world)};
    assert_ok(rp_world_save(world, "fade.save"));
    assert_ok(rp_world_load(worlds[3], "fade.save", NULL));

    uint64_t hashes[4];
    for (int i = 0; i < 4; i++) {
        if (i == 1)
            assert_ok(rp_world_restore(world, snapshot));
        step_times(worlds[i], 5);
        hashes[i] = rp_world_hash(worlds[i]);
        assert_int_equal(hashes[i], hashes[0]);
        step_times(worlds[i], 40);
        assert_notes("end start");
    }
    rp_snapshot_release(snapshot);
    rp_world_destroy(worlds[2]);
    rp_world_destroy(worlds[3]);
}

RP_COMPONENT(Starter, RP_FIELD(bool, done));

static void add_animation(Starter *self, rp_world *world, rp_actor actor,
                          const rp_tick *tick UNUSED) {
    rp_animation animation = rp_defaults(rp_animation);
    animation.clip.path = rp_string_intern(world, "beat.json");
    if (!self->done)
        assert_ok(rp_put(world, actor, rp_animation, animation));
    self->done = true;
}

RP_DEFINE_COMPONENT(Starter, .update = add_animation);
RP_DEFINE_ACTOR(Latecomer, .components = RP_LIST(Dials, Starter));

static void the_first_animation_of_a_world_starts_as_later_ones_do(void **state) {
    rp_world *world = *state;
    const rp_component *system = rp_game_find_component(rp_world_game(world), "animation_system");
    add_ramp(world, "beat.json", 0, 60, "");
    step_times(world, 1);
    assert_null(rp_subsystem_find(world, system));
    for (int i = 0; i < 2; i++) {
        rp_actor actor = rp_spawn(world, Latecomer);
        step_times(world, 1);
        assert_close(level(world, actor), 0);
        rp_world *loaded_world = fresh_world(world);
        assert_ok(rp_world_save(world, "late.save"));
        assert_ok(rp_world_load(loaded_world, "late.save", NULL));
        step_times(world, 1);
        step_times(loaded_world, 1);
        assert_close(level(world, actor), 1);
        assert_int_equal(rp_world_hash(loaded_world), rp_world_hash(world));
        rp_world_destroy(loaded_world);
    }
}

static void a_part_goes_on_in_a_world_that_had_no_animation(void **state) {
    rp_world *world = *state;
    rp_actor actor = drummer(world, false, 1);
    step_times(world, 20);
    assert_ok(rp_part_save(world, &(rp_part){.root = actor}, "drummer.part"));
    rp_world *other = sibling_of(world);
    assert_ok(rp_animation_load_clip(other, "beat.json"));
    assert_ok(rp_part_load(other, "drummer.part", NULL, &actor));
    step_times(other, 10);
    assert_close(level(other, actor), 30);
    assert_notes("start b c");
    rp_world_destroy(other);
}

static void a_chronicle_tells_the_writes_of_a_hook_from_those_of_the_animation(void **state) {
    rp_world *world = *state;
    rp_actor first = drummer(world, false, 1), second = drummer(world, false, 1);
    assert_ok(rp_add(world, first, Tally));
    assert_ok(rp_chronicle_begin(world));
    step_times(world, 1);
    assert_notes("start start");
    rp_change change;
    assert_ok(rp_find_change(world, first, "tally", "heard", &change));
    assert_string_equal(change.source, "tally.on_animation_event");
    for (int i = 0; i < 2; i++) {
        assert_ok(rp_find_change(world, i ? second : first, "dials", "level", &change));
        assert_mentions(change.source, "animation_system.");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(each_event_comes_in_the_tick_that_reaches_it),
        PROJECT_TEST(a_loop_gives_the_same_events_however_its_time_is_cut),
        PROJECT_TEST(turning_round_on_an_event_does_not_repeat_it),
        PROJECT_TEST(a_clip_of_no_length_gives_its_events_once),
        PROJECT_TEST(a_hook_cannot_lose_the_rest_of_the_events_of_its_tick),
        PROJECT_TEST(too_many_events_in_one_tick_are_a_fault),
        PROJECT_TEST(a_rollback_in_mid_fade_repeats_and_loses_nothing),
        PROJECT_TEST(the_first_animation_of_a_world_starts_as_later_ones_do),
        PROJECT_TEST(a_chronicle_tells_the_writes_of_a_hook_from_those_of_the_animation),
        PROJECT_TEST(a_part_goes_on_in_a_world_that_had_no_animation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

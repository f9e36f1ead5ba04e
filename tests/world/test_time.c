// The order of a tick's phases, and time steps of any length.
#include "traced.h"

enum { STEP_AT_60 = RP_TIME_PER_SECOND / 60 };

RP_MARKER(Probe);
DEFINE_TRACED(Probe, "probe", .runtime_only = false);

static rp_tick last_fixed, last_update;

RP_TICK_SYSTEM(in_fixed) {
    last_fixed = *job->tick;
    trace(NULL, RP_NULL_ACTOR, "system", "fixed_update");
}
RP_TICK_SYSTEM(in_update) {
    last_update = *job->tick;
    assert_true(job->dt == job->tick->dt);
    trace(NULL, RP_NULL_ACTOR, "system", "update");
}
RP_TICK_SYSTEM(in_late) {
    trace(NULL, RP_NULL_ACTOR, "system", "late_update");
}

static rp_status set_up_game(rp_world *world) {
    return rp_add(world, rp_spawn_empty(world), Probe);
}

RP_DEFINE_GAME(.fixed_update = RP_LIST(in_fixed), .update = RP_LIST(in_update),
               .late_update = RP_LIST(in_late), .setup = set_up_game);

static uint64_t fixed_steps_in(rp_world *world, int64_t duration) {
    uint64_t before = rp_world_tick(world)->fixed_step;
    assert_ok(rp_world_step_by(world, duration));
    return rp_world_tick(world)->fixed_step - before;
}

static void each_phase_runs_its_hooks_and_then_its_systems(void **state) {
    rp_world *world = *state;
    assert_ok(rp_world_setup(world));
    watch("start fixed_update update late_update");
    assert_ok(rp_world_step_by(world, 2 * (int64_t)STEP_AT_60));
    assert_notes(
        "probe.start probe.fixed_update system.fixed_update probe.fixed_update "
        "system.fixed_update probe.update system.update probe.late_update system.late_update");
}

static void spawn_a_probe(rp_world *world, rp_actor actor UNUSED) {
    assert_ok(rp_add(world, named(world, rp_spawn_empty(world), "new"), Probe));
}

static void a_boundary_lies_between_a_phases_hooks_and_its_systems(void **state) {
    rp_world *world = *state;
    assert_ok(rp_world_setup(world));
    watch("awake update late_update");
    once("probe.update", spawn_a_probe);
    assert_ok(rp_world_step(world));
    assert_notes("probe.update new:probe.awake system.update "
                 "probe.late_update new:probe.late_update system.late_update");
}

static void ticks_count_from_one_and_time_adds_up_exactly(void **state) {
    rp_world *world = *state;
    assert_int_equal(rp_world_tick(world)->number, 0);
    assert_ok(rp_world_step(world));
    assert_int_equal(last_update.number, 1);
    assert_true(last_update.dt == 1.0f / 60);
    assert_int_equal(last_update.dt_fixed.raw, rp_fixed_from_ratio(1, 60).raw);
    step_times(world, 599);
    assert_int_equal(rp_world_tick(world)->time, 10 * RP_TIME_PER_SECOND);
    assert_int_equal(rp_world_tick(world)->fixed_step, 600);
}

static void a_world_can_choose_its_rate_and_seed(void **state) {
    rp_world *world = world_with(state, (rp_world_options){.tick_rate = 144, .seed = 9});
    step_times(world, 144);
    assert_int_equal(last_update.time, RP_TIME_PER_SECOND);
    assert_int_equal(last_fixed.seed, 9);
}

static void short_ticks_add_up_to_fixed_steps(void **state) {
    rp_world *world = *state;
    for (int i = 0; i < 6; i++) {
        note("%d", (int)fixed_steps_in(world, STEP_AT_60 * 2 / 3));
    }
    assert_notes("0 1 1 0 1 1");
    assert_int_equal(last_update.duration, STEP_AT_60 * 2 / 3);
    assert_int_equal(last_fixed.duration, STEP_AT_60);
    assert_true(last_fixed.dt == 1.0f / 60);
    assert_int_equal(fixed_steps_in(world, 0), 0);
    assert_int_equal(last_update.number, 7);
}

static void catching_up_is_bounded_and_the_rest_is_dropped(void **state) {
    rp_world *world = *state;
    assert_int_equal(fixed_steps_in(world, 3600 * RP_TIME_PER_SECOND), 8);
    assert_int_equal(fixed_steps_in(world, STEP_AT_60), 1);
    rp_world *impatient = world_with(NULL, (rp_world_options){.max_fixed_steps = 2});
    assert_int_equal(fixed_steps_in(impatient, RP_TIME_PER_SECOND), 2);
    rp_world_destroy(impatient);
}

static void a_negative_or_overflowing_duration_is_refused(void **state) {
    rp_world *world = *state;
    assert_ok(rp_world_step(world));
    assert_int_not_equal(rp_world_step_by(world, -1), RP_OK);
    assert_int_not_equal(rp_world_step_by(world, INT64_MAX), RP_OK);
    assert_int_equal(rp_world_tick(world)->number, 1);
}

static void time_left_over_and_the_rate_and_seed_are_state(void **state) {
    rp_world *world = world_with(state, (rp_world_options){.tick_rate = 30, .seed = 5});
    assert_int_equal(fixed_steps_in(world, STEP_AT_60), 0);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    rp_world *elsewhere = fresh_world(world);
    assert_ok(rp_world_restore(elsewhere, snapshot));
    rp_snapshot_release(snapshot);
    assert_int_equal(fixed_steps_in(elsewhere, STEP_AT_60), 1);
    assert_int_equal(last_fixed.duration, 2 * STEP_AT_60);
    assert_int_equal(last_fixed.seed, 5);
    assert_int_equal(last_fixed.number, 2);
    rp_world_destroy(elsewhere);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(each_phase_runs_its_hooks_and_then_its_systems),
        WORLD_TEST(a_boundary_lies_between_a_phases_hooks_and_its_systems),
        WORLD_TEST(ticks_count_from_one_and_time_adds_up_exactly),
        BARE_TEST(a_world_can_choose_its_rate_and_seed),
        WORLD_TEST(short_ticks_add_up_to_fixed_steps),
        WORLD_TEST(catching_up_is_bounded_and_the_rest_is_dropped),
        WORLD_TEST(a_negative_or_overflowing_duration_is_refused),
        BARE_TEST(time_left_over_and_the_rate_and_seed_are_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

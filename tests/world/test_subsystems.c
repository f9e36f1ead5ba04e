// When subsystems begin, tick and end.
#include "support.h"

RP_RESOURCE(Score, RP_FIELD(int32_t, points));
RP_MESSAGE(Bonus, RP_FIELD(int32_t, points));
RP_COMMAND(Hire, RP_FIELD(bool, regret));

typedef struct Part {
    int ticks;
} Part;
typedef Part Audio, Weather, Judge, Radar;
RP_SUBSYSTEM(Audio);
RP_SUBSYSTEM(Weather);
RP_SUBSYSTEM(Judge);
RP_SUBSYSTEM(Radar);

enum { NO_WEATHER_SEED = 5 };
static int initialised; // Less those that were released.

#define TRACED(name)                                                                               \
    static rp_status name##_init(Part *self, rp_world *world) {                                    \
        assert_int_equal(self->ticks, 0);                                                          \
        rp_status status = trace(world, RP_NULL_ACTOR, #name, "init");                             \
        initialised += status == RP_OK;                                                            \
        return status;                                                                             \
    }                                                                                              \
    static void name##_start(Part *self UNUSED, rp_world *world) {                                 \
        trace(world, RP_NULL_ACTOR, #name, "start");                                               \
    }                                                                                              \
    static void name##_fixed(Part *self UNUSED, rp_world *world, const rp_tick *tick UNUSED) {     \
        trace(world, RP_NULL_ACTOR, #name, "fixed_update");                                        \
    }                                                                                              \
    static void name##_update(Part *self, rp_world *world, const rp_tick *tick UNUSED) {           \
        self->ticks++;                                                                             \
        trace(world, RP_NULL_ACTOR, #name, "update");                                              \
    }                                                                                              \
    static void name##_release(Part *self UNUSED, rp_world *world) {                               \
        initialised--;                                                                             \
        trace(world, RP_NULL_ACTOR, #name, "release");                                             \
    }
#define HOOKS(name)                                                                                \
    .init = name##_init, .start = name##_start, .fixed_update = name##_fixed,                      \
    .update = name##_update, .release = name##_release

TRACED(audio)
TRACED(weather)
TRACED(judge)
TRACED(radar)

static bool has_weather(rp_world *world) {
    assert_ptr_equal(rp_current_world(), world);
    return rp_world_tick(world)->seed != NO_WEATHER_SEED;
}

static void award(Judge *self UNUSED, rp_world *world, const rp_message *message) {
    rp_get_resource(world, Score)->points += rp_message_as(message, Bonus)->points;
}

static rp_status hire(const Hire *arguments, rp_world *world, uint32_t player UNUSED) {
    assert_non_null(rp_subsystem(world, Judge));
    return arguments->regret ? rp_reject(world, "regret") : RP_OK;
}

RP_DEFINE_RESOURCE(Score);
RP_DEFINE_MESSAGE(Bonus);
RP_DEFINE_COMMAND(Hire, .run = hire);
RP_DEFINE_SUBSYSTEM(Weather, .name = "weather", .accepts = has_weather, HOOKS(weather));
RP_DEFINE_SUBSYSTEM(Audio, .name = "audio", .always = true, HOOKS(audio));
RP_DEFINE_SUBSYSTEM(Judge, .name = "judge", .lazy = true, .subscribes = RP_LIST(Bonus),
                    .on_message = award, HOOKS(judge));
RP_DEFINE_SUBSYSTEM(Radar, .name = "radar", .lazy = true, HOOKS(radar));

static void use_judge(rp_world *world, rp_actor actor UNUSED) {
    assert_non_null(rp_subsystem(world, Judge));
}

static void use_radar(rp_world *world, rp_actor actor UNUSED) {
    assert_non_null(rp_subsystem(world, Radar));
}

static void score_and_spawn(rp_world *world, rp_actor actor UNUSED) {
    rp_get_resource(world, Score)->points += 100;
    rp_spawn_empty(world);
}

static int points(rp_world *world) {
    return rp_read_resource(world, Score)->points;
}

static void they_begin_by_name_tick_in_that_order_and_end_in_reverse(void **state UNUSED) {
    watch("init fixed_update update release");
    rp_world *world = world_with(NULL, (rp_world_options){0});
    assert_notes("audio.init weather.init");
    assert_ok(rp_world_step_by(world, RP_TIME_PER_SECOND / 30));
    assert_notes("audio.fixed_update weather.fixed_update audio.fixed_update weather.fixed_update "
                 "audio.update weather.update");
    rp_world_destroy(world);
    assert_notes("weather.release audio.release");
}

static void one_that_an_init_needs_comes_first_and_goes_last(void **state UNUSED) {
    watch("update release");
    once("audio.init", use_radar);
    rp_world *world = world_with(NULL, (rp_world_options){0});
    assert_ok(rp_world_step(world));
    rp_world_destroy(world);
    assert_notes("radar.update audio.update weather.update "
                 "weather.release audio.release radar.release");
}

static void one_may_decline_a_world(void **state) {
    watch("init update");
    rp_world *world = world_with(state, (rp_world_options){.seed = NO_WEATHER_SEED});
    assert_null(rp_subsystem(world, Weather));
    assert_mentions(rp_world_error(world), "\"weather\" declines");
    assert_ok(rp_world_step(world));
    assert_notes("audio.init audio.update");
}

static void a_lazy_one_begins_at_its_first_use_which_changes_the_hash(void **state) {
    rp_world *world = *state;
    uint64_t hash = rp_world_hash(world);
    watch("init");
    assert_null(rp_find_subsystem(world, Judge));
    assert_int_equal(rp_world_hash(world), hash);
    Judge *judge = rp_subsystem(world, Judge);
    assert_ptr_equal(rp_subsystem(world, Judge), judge);
    assert_ptr_equal(rp_find_subsystem(world, Judge), judge);
    assert_notes("judge.init");
    assert_int_not_equal(rp_world_hash(world), hash);
    assert_ok(rp_world_step(world));
    assert_int_equal(judge->ticks, 1);
}

static void one_that_begins_during_a_tick_first_ticks_in_the_next(void **state) {
    once("audio.fixed_update", use_judge);
    watch("update");
    step_times(*state, 2);
    assert_notes("audio.update weather.update audio.update weather.update judge.update");
}

static void a_pause_stops_all_but_those_that_run_always(void **state) {
    assert_ok(rp_set_paused(*state, true));
    watch("fixed_update update");
    assert_ok(rp_world_step(*state));
    assert_notes("audio.fixed_update audio.update");
}

static void a_failed_init_fails_the_world_and_gets_no_release(void **state) {
    fail_at("weather.init", 0);
    watch("init release");
    rp_error error;
    assert_null(rp_world_create(rp_world_game(*state), NULL, &error));
    assert_int_equal(error.status, AWAKE_ERROR);
    assert_mentions(error.message, "weather.init failed");
    assert_notes("audio.init weather.init audio.release");
}

static void a_lazy_one_whose_init_failed_can_be_tried_again(void **state) {
    uint64_t hash = rp_world_hash(*state);
    fail_at("judge.init", 0);
    assert_null(rp_subsystem(*state, Judge));
    assert_mentions(rp_world_error(*state), "judge.init failed");
    assert_int_equal(rp_world_hash(*state), hash);
    assert_non_null(rp_subsystem(*state, Judge));
}

static void miss_the_judge(rp_world *world, rp_actor actor UNUSED) {
    assert_null(rp_subsystem(world, Judge));
    note("%s", rp_world_error(world));
}

static void a_cycle_of_inits_is_refused(void **state) {
    once("judge.init", use_radar);
    once("radar.init", miss_the_judge);
    use_judge(*state, RP_NULL_ACTOR);
    assert_notes("subsystem \"judge\" is needed by its own `init`");
}

static void a_release_cannot_create_one(void **state UNUSED) {
    once("audio.release", miss_the_judge);
    rp_world_destroy(world_with(NULL, (rp_world_options){0}));
    assert_mentions(take_notes(), "cannot create a subsystem", "audio.release");
}

static void a_restore_ends_and_begins_them_and_a_score_rolls_back(void **state) {
    rp_world *world = *state;
    always("judge.start", score_and_spawn);
    rp_snapshot *before = rp_world_snapshot(world);
    use_judge(world, RP_NULL_ACTOR);
    assert_ok(rp_publish(world, Bonus, (Bonus){7}));
    assert_ok(rp_world_step(world));
    rp_snapshot *after = rp_world_snapshot(world);
    assert_ok(rp_world_step(world));
    uint64_t hash = rp_world_hash(world);
    watch("init release");
    assert_ok(rp_world_restore(world, after));
    assert_notes("");
    assert_ok(rp_world_restore(world, before));
    assert_notes("judge.release");
    assert_null(rp_find_subsystem(world, Judge));
    assert_int_equal(points(world), 0);
    assert_ok(rp_world_restore(world, after));
    assert_notes("judge.init");
    assert_int_equal(points(world), 107);
    assert_ok(rp_world_step(world));
    assert_int_equal(actor_count(world), 1);
    assert_int_equal(rp_world_hash(world), hash);
    rp_snapshot_release(before);
    rp_snapshot_release(after);
}

static void a_restore_brings_back_their_order(void **state) {
    rp_world *world = *state, *other = fresh_world(world);
    use_judge(world, RP_NULL_ACTOR), use_radar(world, RP_NULL_ACTOR);
    use_radar(other, RP_NULL_ACTOR), use_judge(other, RP_NULL_ACTOR);
    assert_int_not_equal(rp_world_hash(world), rp_world_hash(other));
    rp_snapshot *snapshot = rp_world_snapshot(other);
    watch("init update release");
    assert_ok(rp_world_restore(world, snapshot));
    assert_ok(rp_world_step(world));
    assert_notes("audio.update weather.update radar.update judge.update");
    rp_snapshot_release(snapshot);
    rp_world_destroy(other);
}

static void an_init_that_fails_in_a_restore_stops_the_world(void **state) {
    rp_world *world = *state, *other = fresh_world(world);
    use_judge(other, RP_NULL_ACTOR);
    rp_snapshot *snapshot = rp_world_snapshot(other);
    fail_at("judge.init", 0);
    rp_world_restore(world, snapshot);
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_mentions(logged(), "judge.init failed");
    assert_ok(rp_world_restore(world, snapshot));
    assert_int_equal(rp_world_hash(world), rp_world_hash(other));
    assert_non_null(rp_find_subsystem(world, Judge));
    rp_snapshot_release(snapshot);
    rp_world_destroy(other);
}

static void a_fork_has_its_own_and_the_same_state(void **state) {
    always("audio.start", score_and_spawn);
    always("judge.start", score_and_spawn);
    rp_world *world = world_with(state, (rp_world_options){0});
    use_judge(world, RP_NULL_ACTOR);
    watch("init release");
    rp_world *fork = rp_world_fork(world);
    assert_notes("audio.init weather.init judge.init");
    assert_ptr_not_equal(rp_find_subsystem(fork, Judge), rp_find_subsystem(world, Judge));
    step_times(world, 2), step_times(fork, 2);
    assert_int_equal(points(fork), 200);
    assert_int_equal(rp_world_hash(fork), rp_world_hash(world));
    rp_world_destroy(fork);
    assert_notes("judge.release weather.release audio.release");
}

static void a_rejected_command_ends_those_that_it_began(void **state) {
    rp_world *world = *state, *control = fresh_world(world);
    always("judge.start", score_and_spawn);
    assert_ok(rp_issue(world, 0, Hire, (Hire){.regret = true}));
    watch("init release");
    step_times(world, 1), step_times(control, 1);
    assert_notes("judge.init judge.release");
    assert_int_equal(rp_world_hash(world), rp_world_hash(control));
    assert_ok(rp_issue(world, 0, Hire, (Hire){.regret = false}));
    assert_ok(rp_issue(world, 0, Hire, (Hire){.regret = true}));
    assert_ok(rp_world_step(world));
    assert_notes("judge.init");
    assert_int_equal(points(world), 100);
    rp_world_destroy(control);
}

static void raise_a_fault(rp_world *world, rp_actor actor UNUSED) {
    rp_fault(world, "fog");
}

static void one_that_a_fault_disables_stops_ticking_and_is_still_released(void **state UNUSED) {
    rp_world *world = world_with(NULL, (rp_world_options){.fault_policy = RP_FAULT_DISABLES});
    once("weather.fixed_update", raise_a_fault);
    watch("update release");
    assert_ok(rp_world_step(world));
    rp_world_destroy(world);
    assert_notes("audio.update weather.release audio.release");
    assert_string_equal(logged(), "tick 1: weather.fixed_update: fog");
}

static void each_init_so_far_has_had_one_release(void **state UNUSED) {
    assert_int_equal(initialised, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(they_begin_by_name_tick_in_that_order_and_end_in_reverse),
        BARE_TEST(one_that_an_init_needs_comes_first_and_goes_last),
        BARE_TEST(one_may_decline_a_world),
        WORLD_TEST(a_lazy_one_begins_at_its_first_use_which_changes_the_hash),
        WORLD_TEST(one_that_begins_during_a_tick_first_ticks_in_the_next),
        WORLD_TEST(a_pause_stops_all_but_those_that_run_always),
        WORLD_TEST(a_failed_init_fails_the_world_and_gets_no_release),
        WORLD_TEST(a_lazy_one_whose_init_failed_can_be_tried_again),
        WORLD_TEST(a_cycle_of_inits_is_refused),
        BARE_TEST(a_release_cannot_create_one),
        WORLD_TEST(a_restore_ends_and_begins_them_and_a_score_rolls_back),
        WORLD_TEST(a_restore_brings_back_their_order),
        WORLD_TEST(an_init_that_fails_in_a_restore_stops_the_world),
        BARE_TEST(a_fork_has_its_own_and_the_same_state),
        WORLD_TEST(a_rejected_command_ends_those_that_it_began),
        BARE_TEST(one_that_a_fault_disables_stops_ticking_and_is_still_released),
        BARE_TEST(each_init_so_far_has_had_one_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Pause: what it stops, what goes on, and that it is state.
#include "support.h"

RP_COMPONENT(Game, RP_FIELD(int32_t, ticks));
RP_COMPONENT(Menu, RP_FIELD(int32_t, ticks));
RP_COMPONENT(Spark, RP_FIELD(int32_t, ticks));
RP_COMPONENT(Cursor, RP_FIELD(int32_t, ticks));
RP_RESOURCE(Runs, RP_FIELD(int32_t, rules), RP_FIELD(int32_t, interface),
            RP_FIELD(int32_t, weather), RP_FIELD(int32_t, music));
RP_SWARM(Rain, RP_FIELD(int32_t, ticks));
RP_SWARM(Confetti, RP_FIELD(int32_t, ticks));
RP_MESSAGE(Alarm, RP_FIELD(int32_t, number));
RP_INPUT(Pad, RP_FIELD(bool, pauses));
RP_COMMAND(Resume);
typedef int Weather, Music;
RP_SUBSYSTEM(Weather);
RP_SUBSYSTEM(Music);

static void game_tick(Game *self, rp_world *world UNUSED, rp_actor actor UNUSED,
                      const rp_tick *tick UNUSED) {
    self->ticks++;
}

static void game_start(Game *self UNUSED, rp_world *world, rp_actor actor) {
    trace(world, actor, "game", "start");
}

static void game_disable(Game *self UNUSED, rp_world *world, rp_actor actor) {
    trace(world, actor, "game", "on_disable");
}

static void game_message(Game *self UNUSED, rp_world *world, rp_actor actor UNUSED,
                         const rp_message *message) {
    note("%d@%d", rp_message_as(message, Alarm)->number, (int)rp_world_tick(world)->number);
}

static void menu_tick(Menu *self, rp_world *world UNUSED, rp_actor actor UNUSED,
                      const rp_tick *tick UNUSED) {
    self->ticks++;
}

static void spark_tick(Spark *self, rp_job *job UNUSED, rp_actor actor UNUSED,
                       rp_transform *transform UNUSED) {
    self->ticks++;
}

static void cursor_tick(Cursor *self, rp_job *job UNUSED, rp_actor actor UNUSED,
                        rp_transform *transform UNUSED) {
    self->ticks++;
}

static void rain_tick(Rain *self, rp_job *job UNUSED, uint32_t index UNUSED) {
    self->ticks++;
}

static void confetti_tick(Confetti *self, rp_job *job UNUSED, uint32_t index UNUSED) {
    self->ticks++;
}

static void weather_tick(Weather *self UNUSED, rp_world *world, const rp_tick *tick UNUSED) {
    rp_get_resource(world, Runs)->weather++;
}

static void music_tick(Music *self UNUSED, rp_world *world, const rp_tick *tick UNUSED) {
    rp_get_resource(world, Runs)->music++;
}

static rp_status resume(const Resume *arguments UNUSED, rp_world *world, uint32_t player UNUSED) {
    return rp_set_paused(world, false);
}

RP_TICK_SYSTEM(rules, RP_WRITE(Runs)) {
    rp_job_get_resource(job, Runs)->rules++;
    if (rp_job_input(job, 0, Pad)->pauses) {
        rp_queue_set_paused(job, true);
    }
}

RP_SYSTEM(interface, RP_WITH(Game), RP_WRITE(Runs, runs), RP_ALWAYS) {
    runs->interface++;
}

RP_DEFINE_COMPONENT(Game, .fixed_update = game_tick, .update = game_tick, .late_update = game_tick,
                    .start = game_start, .on_disable = game_disable, .on_message = game_message);
RP_DEFINE_COMPONENT(Menu, .always = true, .fixed_update = menu_tick, .update = menu_tick,
                    .late_update = menu_tick);
RP_DEFINE_COMPONENT(Spark, .parallel_update = spark_tick);
RP_DEFINE_COMPONENT(Cursor, .always = true, .parallel_update = cursor_tick);
RP_DEFINE_SWARM(Rain, .capacity = 1, .update = rain_tick);
RP_DEFINE_SWARM(Confetti, .capacity = 1, .always = true, .update = confetti_tick);
RP_DEFINE_RESOURCE(Runs);
RP_DEFINE_MESSAGE(Alarm);
RP_DEFINE_INPUT(Pad);
RP_DEFINE_COMMAND(Resume, .run = resume);
RP_DEFINE_SUBSYSTEM(Weather, .fixed_update = weather_tick, .update = weather_tick);
RP_DEFINE_SUBSYSTEM(Music, .always = true, .fixed_update = music_tick, .update = music_tick);
RP_DEFINE_ACTOR(All, .components = RP_LIST(Game, Menu, Spark, Cursor));
RP_DEFINE_GAME(.update = RP_LIST(rules, interface));

static void set_alarm(rp_world *world, rp_actor actor, uint32_t ticks, bool always_counts) {
    rp_delivery delivery = {.to = actor, .after_ticks = ticks, .always = always_counts};
    assert_ok(rp_post(world, delivery, Alarm, (Alarm){(int32_t)ticks}));
}

static void a_pause_stops_all_but_what_runs_always(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn(world, All);
    rp_spawn_row(world, Rain, NULL, (Rain){0});
    rp_spawn_row(world, Confetti, NULL, (Confetti){0});
    step_times(world, 1);
    assert_ok(rp_set_paused(world, true));
    assert_true(rp_paused(world));
    step_times(world, 8);
    assert_ok(rp_set_paused(world, false));
    step_times(world, 1);

    const Runs *runs = rp_read_resource(world, Runs);
    assert_int_equal(rp_read(world, actor, Game)->ticks, 3 * 2);
    assert_int_equal(rp_read(world, actor, Menu)->ticks, 3 * 10);
    assert_int_equal(rp_read(world, actor, Spark)->ticks, 2);
    assert_int_equal(rp_read(world, actor, Cursor)->ticks, 10);
    assert_int_equal(rp_read_columns(world, Rain).ticks[0], 2);
    assert_int_equal(rp_read_columns(world, Confetti).ticks[0], 10);
    assert_int_equal(runs->rules, 2);
    assert_int_equal(runs->interface, 10);
    assert_int_equal(runs->weather, 2 * 2);
    assert_int_equal(runs->music, 2 * 10);
    assert_int_equal(rp_world_tick(world)->number, 10);
}

static void a_pause_hides_nothing_and_holds_no_lifecycle_or_message_back(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn(world, All);
    step_times(world, 1);
    watch("start on_disable");
    rp_set_paused(world, true);
    rp_spawn(world, All);
    set_alarm(world, actor, 0, false);

    step_times(world, 1);

    assert_notes("game.start 0@2");
    assert_true(rp_effectively_active(world, actor));
    assert_int_equal(
        rp_query_count(world, (rp_term[]){{RP_COMPONENT_OF(Game), RP_ACCESS_WITH}, {0}}), 2);
}

static void timers_wait_out_a_pause_unless_they_count_always(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn(world, All);
    set_alarm(world, actor, 3, false);
    set_alarm(world, actor, 4, true);
    step_times(world, 2);
    rp_set_paused(world, true);
    step_times(world, 5);
    set_alarm(world, actor, 2, false);
    set_alarm(world, actor, 1, true);
    step_times(world, 5);
    assert_notes("4@4 1@8");

    rp_set_paused(world, false);
    step_times(world, 3);

    assert_notes("3@13 2@14");
}

static void gameplay_pauses_and_resumes_at_a_boundary(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn(world, All);
    rp_give_input(world, 0, Pad, (Pad){.pauses = true});
    step_times(world, 2);
    assert_true(rp_world_tick(world)->paused);
    assert_int_equal(rp_read(world, actor, Game)->ticks, 2);

    rp_issue(world, 0, Resume, (Resume){0});
    step_times(world, 1);

    assert_false(rp_paused(world));
    assert_int_equal(rp_read(world, actor, Game)->ticks, 5);
}

static void a_pause_is_state(void **state) {
    rp_world *world = *state, *fresh = fresh_world(world);
    set_alarm(world, rp_spawn(world, All), 2, false);
    uint64_t running = rp_world_hash(world);
    rp_set_paused(world, true);
    assert_int_not_equal(rp_world_hash(world), running);
    step_times(world, 4);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    step_times(world, 4);
    rp_set_paused(world, false);

    rp_world *targets[] = {world, fresh};
    for (size_t i = 0; i < 2; i++) {
        assert_ok(rp_world_restore(targets[i], snapshot));
        assert_true(rp_paused(targets[i]));
        rp_set_paused(targets[i], false);
        step_times(targets[i], 3);
        assert_notes("2@6");
    }
    assert_int_equal(rp_world_hash(world), rp_world_hash(fresh));
    rp_snapshot_release(snapshot);
    rp_world_destroy(fresh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_pause_stops_all_but_what_runs_always),
        WORLD_TEST(a_pause_hides_nothing_and_holds_no_lifecycle_or_message_back),
        WORLD_TEST(timers_wait_out_a_pause_unless_they_count_always),
        WORLD_TEST(gameplay_pauses_and_resumes_at_a_boundary),
        WORLD_TEST(a_pause_is_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Tick hooks that run on any thread.
#include "threading.h"

RP_COMPONENT(Rotor, RP_FIELD(int32_t, turns), RP_FIELD(rp_actor, spark));
RP_COMPONENT(Gauge, RP_FIELD(int32_t, seen));
RP_MARKER(Beacon);

typedef void behaviour(rp_job *job, rp_actor actor, const char *hook);
static behaviour *also;

static void behave(rp_job *job, rp_actor actor, const char *hook) {
    if (also) {
        also(job, actor, hook);
    }
}

static void prime(Rotor *self UNUSED, rp_job *job, rp_actor actor, rp_transform *transform UNUSED) {
    behave(job, actor, "prime");
}

static void turn(Rotor *self, rp_job *job, rp_actor actor, rp_transform *transform) {
    transform->position.x = (float)++self->turns;
    behave(job, actor, "turn");
}

static void blink(Beacon *self UNUSED, rp_job *job, rp_actor actor, rp_transform *transform) {
    transform->position.y++;
    behave(job, actor, "blink");
}

static void gauge(Gauge *self, rp_world *world, rp_actor actor, const rp_tick *tick UNUSED) {
    self->seen = (int32_t)rp_global_position(world, actor).x;
    trace(world, actor, "gauge", "update");
}

RP_DEFINE_COMPONENT(Rotor, .name = "rotor", .can_disable = true, .parallel_fixed_update = prime,
                    .parallel_update = turn);
RP_DEFINE_COMPONENT(Beacon, .name = "beacon", .always = true, .parallel_update = blink);
RP_DEFINE_COMPONENT(Gauge, .name = "gauge", .update = gauge);
RP_DEFINE_ACTOR(Mill, .name = "mill", .components = RP_LIST(Gauge, Rotor, Beacon));

enum { MILL_COUNT = 256 };
static rp_actor mills[MILL_COUNT];

static rp_world *farm(void **state, rp_world_options options, size_t count, behaviour *extra) {
    rp_world *world = world_with(state, options);
    assert_ok(rp_spawn_many(world, Mill, count, mills));
    also = extra;
    return world;
}

static void note_hook(rp_job *job UNUSED, rp_actor actor, const char *hook) {
    note("%s%u", hook, actor.index);
}

static void they_run_in_one_pass_before_the_serial_hooks_of_their_phase(void **state) {
    rp_world *world = farm(state, threadings[0], 2, note_hook);
    watch("update");
    assert_ok(rp_world_step(world));
    assert_notes("prime0 prime1 turn0 turn1 blink0 blink1 gauge.update gauge.update");
}

static void a_child_sees_what_its_parents_hook_wrote(void **state) {
    rp_world *world = farm(state, threadings[A_THREAD_EACH], MILL_COUNT, NULL);
    child_of(world, mills[MILL_COUNT - 1], mills[0]);
    step_times(world, 3);
    assert_int_equal(rp_read(world, mills[0], Gauge)->seen, 6);
    assert_near(rp_position(world, mills[200]), 3, 3, 0);
}

static void they_skip_the_inactive_the_disabled_and_a_pause(void **state) {
    rp_world *world = farm(state, threadings[1], MILL_COUNT, NULL);
    assert_ok(rp_set_active(world, mills[0], false));
    assert_ok(rp_set_enabled(world, mills[70], Rotor, false));
    assert_ok(rp_world_step(world));
    assert_ok(rp_set_paused(world, true));
    assert_ok(rp_world_step(world));
    assert_near(rp_position(world, mills[0]), 0, 0, 0);
    assert_near(rp_position(world, mills[70]), 0, 2, 0);
    assert_near(rp_position(world, mills[71]), 1, 2, 0);
}

static atomic_int arrivals, meetings;

static void meet_others(rp_job *job UNUSED, rp_actor actor, const char *hook) {
    if (actor.index % 128 == 0 && !strcmp(hook, "turn")) {
        meetings += meet(&arrivals, 2);
    }
}

static void they_run_on_several_threads_at_once(void **state) {
    assert_ok(rp_world_step(farm(state, threadings[1], MILL_COUNT, meet_others)));
    assert_int_equal(meetings, 2);
}

static void throw_sparks(rp_job *job, rp_actor actor, const char *hook) {
    rp_actor spark = rp_queue_actor_spawn(job, NULL), ember = rp_queue_actor_spawn(job, NULL);
    rp_queue_set_parent(job, ember, spark);
    rp_queue_set_parent(job, spark, actor);
    if (!strcmp(hook, "turn")) {
        rp_queue_set_field(job, actor, Rotor, spark, spark);
    }
}

static void their_commands_commit_in_one_order_on_any_threads(void **state UNUSED) {
    uint64_t expected = 0;
    for (size_t i = 0; i < THREADING_COUNT; i++) {
        rp_world *world = farm(NULL, threadings[i], MILL_COUNT, throw_sparks);
        assert_ok(rp_world_step(world));
        assert_int_equal(actor_count(world), 7 * MILL_COUNT);
        for (size_t m = 0; m < MILL_COUNT; m++) {
            rp_actor second = rp_next_sibling(world, rp_first_child(world, mills[m]));
            assert_same_actor(rp_read(world, mills[m], Rotor)->spark, second);
            assert_true(rp_alive(world, rp_first_child(world, second)));
        }
        expected = i ? expected : rp_world_hash(world);
        assert_int_equal(rp_world_hash(world), expected);
        rp_world_destroy(world);
    }
    assert_string_equal(logged(), "");
}

static void read_a_sibling(rp_job *job, rp_actor actor, const char *hook) {
    if (actor.index >= 100 && !strcmp(hook, "turn")) {
        rp_job_read(job, actor, Gauge);
    }
}

static void reading_a_sibling_is_a_fault_of_the_first_actor_that_does(void **state) {
    rp_world *world = farm(state, threadings[4], MILL_COUNT, read_a_sibling);
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_string_equal(logged(), "tick 1: rotor.parallel_update on \"e_cs0x100\" reads \"gauge\", "
                                  "which it did not declare");
}

static void call_the_world(rp_job *job UNUSED, rp_actor actor, const char *hook) {
    if (!strcmp(hook, "turn")) {
        rp_despawn(rp_current_world(), actor);
    }
}

static void a_fault_disables_its_type_after_the_pass_and_no_other(void **state) {
    rp_world_options options = threadings[A_THREAD_EACH];
    options.fault_policy = RP_FAULT_DISABLES;
    rp_world *world = farm(state, options, MILL_COUNT, call_the_world);
    step_times(world, 3);
    assert_mentions(logged(), "rotor.parallel_update on \"e_cs0x0\" calls the world");
    assert_int_equal(rp_world_get_stats(world).faults, 1);
    assert_int_equal(actor_count(world), MILL_COUNT);
    assert_near(rp_position(world, mills[MILL_COUNT - 1]), 1, 3, 0);
}

static void start_up(void *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED) {}

static void a_type_with_one_can_have_no_lifecycle_hook(void **state UNUSED) {
    rp_component odd = {.name = "odd",
                        .type = RP_COMPONENT_OF(Rotor)->type,
                        .start = start_up,
                        .parallel_update = RP_COMPONENT_OF(Rotor)->parallel_update};
    rp_error error;
    assert_null(rp_game_create(
        &(rp_game_options){.components = (const rp_component *[]){&odd, NULL}}, &error));
    assert_mentions(error.message, "\"odd\"", "parallel hook");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(they_run_in_one_pass_before_the_serial_hooks_of_their_phase),
        BARE_TEST(a_child_sees_what_its_parents_hook_wrote),
        BARE_TEST(they_skip_the_inactive_the_disabled_and_a_pause),
        BARE_TEST(they_run_on_several_threads_at_once),
        BARE_TEST(their_commands_commit_in_one_order_on_any_threads),
        BARE_TEST(reading_a_sibling_is_a_fault_of_the_first_actor_that_does),
        BARE_TEST(a_fault_disables_its_type_after_the_pass_and_no_other),
        BARE_TEST(a_type_with_one_can_have_no_lifecycle_hook),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

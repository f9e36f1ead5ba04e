// Weak references to worlds, and the current world.
#include "threading.h"

RP_COMPONENT(Probe, RP_FIELD(int32_t, unused));
RP_CUE(Beep);

static void note_current(const rp_world *world, const char *where) {
    note("%s%s", rp_current_world() == world ? "" : "not:", where);
}

static void probe(Probe *self UNUSED, rp_world *world, rp_actor actor, const rp_tick *tick UNUSED) {
    trace(world, actor, "probe", "update");
    note_current(world, "hook");
    rp_emit(world, 0, Beep, (Beep){0});
}

static rp_status setup(rp_world *world) {
    note_current(world, "setup");
    return rp_add(world, rp_spawn_empty(world), Probe);
}

static void bot(rp_world *world, uint32_t player UNUSED) {
    note_current(world, "bot");
}

static void receive(void *context UNUSED, rp_world *world, const rp_cue *cue UNUSED) {
    note_current(world, "listener");
}

RP_DEFINE_COMPONENT(Probe, .update = probe);
RP_DEFINE_CUE(Beep);
RP_DEFINE_GAME(.setup = setup, .bot = bot);

static void a_reference_outlives_its_world_and_names_no_later_one(void **state) {
    rp_world *world = fresh_world(*state);
    rp_world_ref *first = rp_world_ref_create(world), *second = rp_world_ref_create(world);
    rp_world_ref_destroy(first);
    assert_ptr_equal(rp_world_ref_get(second), world);
    rp_world_destroy(world);
    world = fresh_world(*state);
    assert_null(rp_world_ref_get(second));
    rp_world_ref_destroy(second);
    rp_world_destroy(world);
}

static void null_and_a_lack_of_memory_give_no_reference(void **state) {
    assert_null(rp_world_ref_create(NULL));
    assert_null(rp_world_ref_get(NULL));
    rp_world_ref_destroy(NULL);
    heap.exhausted = true;
    assert_null(rp_world_ref_create(*state));
    assert_int_equal(rp_set_current_world(*state), RP_OUT_OF_MEMORY);
    assert_null(rp_current_world());
}

static atomic_int arrivals;

static void *outlast(void *world) {
    bool began_with_none = !rp_current_world();
    rp_set_current_world(world);
    bool had_it = rp_current_world() == world;
    meet(&arrivals, 2);
    for (time_t deadline = time(NULL) + 20; rp_current_world() && time(NULL) < deadline;) {
        sched_yield();
    }
    bool lost_it = !rp_current_world();
    rp_set_current_world(NULL);
    return began_with_none && had_it && lost_it ? world : NULL;
}

static void each_thread_has_its_own_current_world_and_sees_it_end(void **state) {
    rp_world *doomed = rp_world_create(rp_world_game(*state), NULL, NULL);
    assert_ok(rp_set_current_world(*state));
    pthread_t thread;
    void *result;
    assert_int_equal(pthread_create(&thread, NULL, outlast, doomed), 0);
    assert_true(meet(&arrivals, 2));
    rp_world_destroy(doomed);
    pthread_join(thread, &result);
    assert_non_null(result);
    assert_ptr_equal(rp_current_world(), *state);
}

static void inside_a_callback_the_calling_world_is_current(void **state) {
    rp_world *world = *state, *other = fresh_world(world);
    assert_ok(rp_set_current_world(other));
    assert_ok(rp_world_listen(world, &(rp_cue_listener){.receive = receive}));
    assert_ok(rp_world_setup(world));
    assert_ok(rp_world_run_bots(world));
    assert_ok(rp_world_step(world));
    assert_ptr_equal(rp_current_world(), other);
    rp_world_destroy(other);
    assert_null(rp_current_world());
    assert_notes("setup bot hook listener");
}

static void step_another_world(rp_world *world, rp_actor actor UNUSED) {
    rp_world *inner = fresh_world(world);
    assert_ok(rp_add(inner, rp_spawn_empty(inner), Probe));
    assert_ok(rp_world_step(inner));
    rp_world_destroy(inner);
}

static void a_callback_that_steps_another_world_gets_its_own_back(void **state) {
    assert_ok(rp_add(*state, rp_spawn_empty(*state), Probe));
    once("probe.update", step_another_world);
    assert_ok(rp_world_step(*state));
    assert_notes("hook hook");
}

static void a_current_world_is_made_only_if_there_is_none(void **state) {
    rp_game *game = rp_world_game(*state);
    rp_error error;
    assert_null(rp_ensure_current_world(NULL, NULL, &error));
    assert_int_equal(error.status, RP_INVALID_ARGUMENT);
    rp_world *made = rp_ensure_current_world(game, &(rp_world_options){.seed = 9}, &error);
    assert_ok(error.status);
    assert_int_equal(rp_world_tick(made)->seed, 9);
    assert_ptr_equal(rp_current_world(), made);
    assert_ptr_equal(rp_ensure_current_world(game, NULL, NULL), made);
    rp_world_destroy(made);
    assert_null(rp_current_world());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_reference_outlives_its_world_and_names_no_later_one),
        WORLD_TEST(null_and_a_lack_of_memory_give_no_reference),
        WORLD_TEST(each_thread_has_its_own_current_world_and_sees_it_end),
        WORLD_TEST(inside_a_callback_the_calling_world_is_current),
        WORLD_TEST(a_callback_that_steps_another_world_gets_its_own_back),
        WORLD_TEST(a_current_world_is_made_only_if_there_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Real time, fixed steps, and what a pacer costs.
#include "stage.h"

#include <math.h>

static float advance(rp_pacer *pacer, double steps) {
    float fraction = -1;
    assert_ok(rp_pacer_advance(pacer, steps * STEP, &fraction));
    return fraction;
}

static void an_advance_runs_the_steps_that_are_due(void **state) {
    rp_world *world = *state;
    rp_pacer *pacer = rp_pacer_create(world, NULL);
    assert_true(advance(pacer, 0.25) == 0.25f && rp_world_tick(world)->number == 0);
    assert_true(advance(pacer, 2.25) == 0.5f && rp_world_tick(world)->number == 2);
    for (int i = 0; i < 144 * 10; i++)
        advance(pacer, 60.0 / 144);
    assert_true(advance(pacer, 0) == 0.5f && rp_world_tick(world)->number == 602);
    rp_pacer_destroy(pacer);
}

static void time_beyond_the_most_steps_is_dropped(void **state) {
    rp_world *world = *state;
    rp_pacer *pacer = rp_pacer_create(world, &(rp_pacer_options){.max_steps = 3});
    advance(pacer, 100);
    advance(pacer, 0.5);
    assert_int_equal(rp_world_tick(world)->number, 3);
    advance(pacer, INFINITY);
    assert_int_equal(rp_world_tick(world)->number, 6);
    assert_int_equal(rp_pacer_advance(pacer, -1, NULL), RP_INVALID_ARGUMENT);
    assert_int_equal(rp_pacer_advance(pacer, NAN, NULL), RP_INVALID_ARGUMENT);
    assert_mentions(rp_world_error(world), "pacer", "zero or more");
    rp_pacer_destroy(pacer);
}

static rp_status step_unless_waiting(void *context, rp_world *world) {
    return *(bool *)context ? RP_OK : rp_world_step(world);
}

static void what_is_drawn_stands_still_while_steps_run_no_tick(void **state) {
    rp_world *world = *state;
    bool waiting = false;
    rp_actor actor = mover(world, 1, 0);
    rp_pacer *pacer = rp_pacer_create(world, &(rp_pacer_options){step_unless_waiting, &waiting, 0});
    advance(pacer, 1.5);
    waiting = true;
    for (int i = 0; i < 4; i++) {
        assert_true(advance(pacer, 0.75) == 1);
        assert_near(rp_pacer_matrix(pacer, actor).origin, 1, 0, 0);
    }
    waiting = false;
    advance(pacer, 0.75);
    assert_near(rp_pacer_matrix(pacer, actor).origin, 1.25f, 0, 0);
    rp_pacer_destroy(pacer);
}

static rp_status fail_to_step(void *context, rp_world *world UNUSED) {
    ++*(int *)context;
    return RP_USER_ERROR;
}

static void a_step_that_fails_is_the_last(void **state) {
    int steps = 0;
    rp_pacer *pacer = rp_pacer_create(*state, &(rp_pacer_options){fail_to_step, &steps, 0});
    assert_int_equal(rp_pacer_advance(pacer, 5 * STEP, NULL), RP_USER_ERROR);
    assert_int_equal(steps, 1);
    rp_pacer_destroy(pacer);
}

static rp_status roll_back(void *context, rp_world *world) {
    assert_ok(rp_world_restore(world, context));
    step_times(world, 3);
    return RP_OK;
}

static void after_a_rollback_the_previous_step_is_the_one_run_again(void **state) {
    rp_world *world = *state;
    rp_actor actor = mover(world, 1, 10);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    rp_pacer *pacer = rp_pacer_create(world, &(rp_pacer_options){roll_back, snapshot, 0});
    step_times(world, 11);
    assert_true(rp_pacer_jumped(pacer, actor));
    advance(pacer, 1.5);
    assert_near(rp_pacer_matrix(pacer, actor).origin, 2.5f, 0, 0);
    rp_snapshot_release(snapshot);
    rp_pacer_destroy(pacer);
}

static void nothing_slides_after_a_restore_a_load_or_a_reset(void **state) {
    rp_world *world = *state;
    rp_actor actor = mover(world, 1, 0);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    rp_pacer *pacer = rp_pacer_create(world, NULL);
    assert_ok(rp_world_save(world, "view.save"));
    advance(pacer, 0.5);
    for (int way = 0; way < 3; way++) {
        advance(pacer, 4);
        assert_false(rp_pacer_jumped(pacer, actor));
        if (way == 2)
            rp_pacer_reset(pacer);
        else
            assert_ok(way ? rp_world_load(world, "view.save", NULL)
                          : rp_world_restore(world, snapshot));
        assert_null(rp_previous(pacer, actor, Mover));
        assert_near(rp_pacer_matrix(pacer, actor).origin, way == 2 ? 4 : 0, 0, 0);
    }
    assert_int_equal(remove("view.save"), 0);
    rp_snapshot_release(snapshot);
    rp_pacer_destroy(pacer);
}

static void populate(rp_world *world) {
    for (int i = 0; i < 300; i++) {
        mover(world, 1, (float)(i % 5));
        spark(world, 0, (float)(i % 7));
    }
}

static void a_warm_pacer_allocates_nothing(void **state) {
    rp_world *world = *state;
    rp_vec3 positions[300];
    populate(world);
    rp_pacer *pacer = rp_pacer_create(world, NULL);
    for (int i = 0; i < 200; i++) {
        heap.calls = i == 100 ? 0 : heap.calls;
        advance(pacer, 1.5);
        rp_pacer_row_positions(pacer, RP_COMPONENT_OF(Spark), positions, 300);
    }
    assert_int_equal(heap.calls, 0);
    rp_pacer_destroy(pacer);
}

static void without_memory_things_are_drawn_where_they_are(void **state) {
    rp_world *world = *state;
    rp_actor actor = mover(world, 1, 0);
    step_times(world, 1);
    rp_pacer *pacer = rp_pacer_create(world, NULL);
    heap.exhausted = true;
    assert_null(rp_pacer_create(world, NULL));
    advance(pacer, 1.5);
    assert_near(rp_pacer_matrix(pacer, actor).origin, 2, 0, 0);
    heap.exhausted = false;
    advance(pacer, 1);
    heap.exhausted = true;
    assert_ok(rp_teleport(world, actor, (rp_vec3){9, 0, 0}));
    assert_near(rp_pacer_matrix(pacer, actor).origin, 9, 0, 0);
    heap.exhausted = false;
    rp_pacer_destroy(pacer);
}

// A digest of a run's hashes and its save. `jumps` gets one of what has jumped.
static uint64_t run(uint32_t threads, bool paced, uint64_t *jumps) {
    rp_world *world =
        world_with(NULL, (rp_world_options){.threads = threads, .always_split = true});
    rp_pacer *pacer = paced ? rp_pacer_create(world, NULL) : NULL;
    uint64_t digest = 0;
    populate(world);
    for (int tick = 0; tick < 12; tick++) {
        assert_ok(paced ? rp_pacer_advance(pacer, STEP, NULL) : rp_world_step(world));
        digest = digest * 31 + rp_world_hash(world);
        rp_actor actor = RP_NULL_ACTOR;
        for (uint32_t i = 0; paced && i < 300; i++)
            *jumps = *jumps * 5 + rp_pacer_jumped(pacer, actor = rp_find_next(world, actor)) +
                     UINT64_C(2) * rp_pacer_row_jumped(pacer, RP_COMPONENT_OF(Spark), i);
    }
    unsigned char *bytes;
    size_t size;
    assert_ok(rp_world_save_bytes(world, (void **)&bytes, &size));
    for (size_t i = 0; i < size; i++)
        digest = digest * 31 + bytes[i];
    rp_release(rp_world_allocator(world), bytes, size);
    rp_pacer_destroy(pacer);
    rp_world_destroy(world);
    return digest;
}

static void neither_a_pacer_nor_a_teleport_shows_in_a_hash_or_a_save(void **state UNUSED) {
    uint64_t jumps[3] = {0};
    teleports = false;
    uint64_t plain = run(1, false, NULL), paced = run(1, true, &jumps[0]);
    teleports = true;
    assert_int_equal(paced, plain);
    assert_int_equal(run(1, false, NULL), plain);
    assert_int_equal(run(1, true, &jumps[1]), plain);
    assert_int_equal(run(4, true, &jumps[2]), plain);
    assert_true(!jumps[0] && jumps[1] && jumps[1] == jumps[2]);
}

int test_clock(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(an_advance_runs_the_steps_that_are_due),
        WORLD_TEST(time_beyond_the_most_steps_is_dropped),
        WORLD_TEST(what_is_drawn_stands_still_while_steps_run_no_tick),
        WORLD_TEST(a_step_that_fails_is_the_last),
        WORLD_TEST(after_a_rollback_the_previous_step_is_the_one_run_again),
        WORLD_TEST(nothing_slides_after_a_restore_a_load_or_a_reset),
        WORLD_TEST(a_warm_pacer_allocates_nothing),
        WORLD_TEST(without_memory_things_are_drawn_where_they_are),
        BARE_TEST(neither_a_pacer_nor_a_teleport_shows_in_a_hash_or_a_save)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

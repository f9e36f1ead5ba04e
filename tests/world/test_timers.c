// Delayed messages, and cancelling them.
#include "mailroom.h"

#include "world/world.h"

static void set_timers_in_a_hook(rp_world *world, rp_actor actor) {
    say(world, TO(actor, .after_ticks = 3), "three");
    say(world, TO(actor, .after_ticks = 1), "one");
}

static void a_delayed_message_arrives_at_the_start_of_its_tick(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn(world, Listener);
    say(world, TO(actor, .after_ticks = 2, .key = 77), "host");
    say(world, TO(actor, .after_ticks = UINT32_MAX), "never");
    once("ear.update", set_timers_in_a_hook);
    watch("update");

    step_times(world, 4);

    assert_notes("ear.update host@2 one@2 ear.update ear.update three@4 ear.update");
}

static void timers_and_messages_of_one_boundary_arrive_in_the_order_sent(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn(world, Listener);
    say(world, TO(actor, .after_ticks = 1), "frees a row");
    say(world, TO(actor, .after_ticks = 2), "a");
    rp_post(world, TO(actor, .after_ticks = 2, .always = true), Bell, (Bell){0});
    step_times(world, 1);
    take_notes();
    say(world, TO(actor), "b");
    say(world, TO(actor, .after_ticks = 1), "c");
    say(world, TO(actor, .key = 5), "d");
    say(world, TO(actor, .after_ticks = 1, .key = 6), "e");

    step_times(world, 1);

    assert_notes("a@2 bell@2 b@2 c@2 d@2 e@2");
    assert_int_equal(last_message.key, 6);
}

static void a_cancel_takes_the_earlier_timers_of_its_type_recipient_and_key(void **state) {
    rp_world *world = *state;
    rp_actor a = rp_spawn(world, Listener), b = rp_spawn(world, Listener);
    rp_add(world, rp_spawn_empty(world), Radio);
    rp_delivery soon = TO(a, .after_ticks = 2, .key = 1);
    rp_delivery bus = {.publish = true, .after_ticks = 2, .key = 1};
    say(world, soon, "cancelled");
    say(world, TO(a, .after_ticks = 3, .always = true, .key = 1), "cancelled");
    say(world, TO(a, .after_ticks = 2, .key = 2), "key");
    say(world, TO(b, .after_ticks = 2, .key = 1), "recipient");
    rp_post(world, soon, Bell, (Bell){0});
    say(world, bus, "bus");
    step_times(world, 1);

    say(world, soon, "cancelled");
    say(world, TO(a, .key = 1), "undelayed");
    assert_ok(rp_cancel(world, soon, Word));
    say(world, soon, "after");
    say(world, (rp_delivery){.publish = true, .after_ticks = 1, .key = 2}, "cancelled");
    assert_ok(rp_cancel(world, ((rp_delivery){.publish = true, .key = 2}), Word));
    step_times(world, 5);

    assert_notes("key@2 recipient@2 bell@2 radio.bus@2 undelayed@2 after@3");
}

static void a_cancel_needs_no_memory(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn(world, Listener);
    say(world, TO(actor, .after_ticks = 3, .key = 1), "cancelled");
    say(world, TO(actor, .after_ticks = 3, .key = 2), "kept");
    step_times(world, 1);
    rp_cancel(world, TO(actor, .key = 1), Word);
    heap.exhausted = true;
    step_times(world, 1);
    heap.exhausted = false;
    step_times(world, 1);
    assert_notes("kept@3");
}

static void a_timer_outlives_other_actors_and_is_dropped_with_its_own(void **state) {
    rp_world *world = *state;
    rp_actor doomed = rp_spawn(world, Listener), other = rp_spawn(world, Listener);
    say(world, TO(other, .after_ticks = 3), "kept");
    say(world, TO(doomed, .after_ticks = 3), "dropped");
    step_times(world, 1);
    rp_despawn(world, doomed);
    rp_spawn(world, Listener);

    step_times(world, 3);

    assert_notes("kept@3");
    assert_int_equal(rp_world_get_stats(world).dropped_commands, 1);
}

static void timers_are_state_and_keep_their_strings(void **state) {
    rp_world *world = *state, *fresh = fresh_world(world);
    rp_actor actor = rp_spawn(world, Listener), clerk = rp_spawn(world, Clerk);
    // These leave empty blocks below the ones that matter.
    for (int i = 0; i < 4200; i++) {
        say(world, TO(actor, .after_ticks = 9, .key = 1), "cancelled");
        rp_post(world, TO(actor, .after_ticks = 9), Bell, (Bell){0});
    }
    say(world, TO(actor, .after_ticks = 4), "kept");
    rp_post(world, TO(actor, .after_ticks = 5, .key = 1), Bell, (Bell){0});
    rp_cancel(world, TO(actor, .key = 1), Word);
    rp_cancel(world, TO(actor), Bell);
    reclaim_strings(world);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    step_times(world, 10);
    uint64_t end = rp_world_hash(world);
    assert_notes("kept@4 bell@5");
    rp_post(world, TO(clerk, .after_ticks = 5), Count, (Count){1});
    reclaim_strings(world);

    rp_world *targets[] = {world, fresh};
    for (size_t i = 0; i < 2; i++) {
        assert_ok(rp_world_restore(targets[i], snapshot));
        step_times(targets[i], 10);
        assert_notes("kept@4 bell@5");
        assert_int_equal(rp_world_hash(targets[i]), end);
    }
    rp_snapshot_release(snapshot);
    rp_world_destroy(fresh);
}

static uint64_t hash_with_timer(const rp_world *like, rp_delivery delivery, int64_t number) {
    rp_world *world = fresh_world(like);
    rp_actor clerks[] = {rp_spawn(world, Clerk), rp_spawn(world, Clerk)};
    delivery.to = clerks[delivery.to.index];
    rp_post(world, delivery, Count, (Count){number});
    step_times(world, 1);
    uint64_t hash = rp_world_hash(world);
    rp_world_destroy(world);
    return hash;
}

static void every_part_of_a_timer_reaches_the_hash(void **state) {
    const rp_delivery others[] = {{.after_ticks = 6},
                                  {.after_ticks = 5, .to.index = 1},
                                  {.after_ticks = 5, .key = 1},
                                  {.after_ticks = 5, .always = true},
                                  {.after_ticks = 5, .publish = true}};
    rp_delivery base = {.after_ticks = 5};
    uint64_t hash = hash_with_timer(*state, base, 0);
    assert_int_equal(hash_with_timer(*state, base, 0), hash);
    assert_int_not_equal(hash_with_timer(*state, base, 1), hash);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        assert_int_not_equal(hash_with_timer(*state, others[i], 0), hash);
    }
}

enum { MODEL_CAPACITY = 4000 };

// The timers in the order sent. One that has gone is due in tick zero.
typedef struct model {
    struct {
        uint64_t due, key;
    } timers[MODEL_CAPACITY];
    int count;
    uint64_t digest;
} model;

static void play_a_tick(rp_world *world, rp_actor clerk, model *expected, uint32_t stream) {
    const rp_tick *tick = rp_world_tick(world);
    for (uint64_t i = 0; i < 30; i++) {
        uint64_t random = rp_random(tick, i, stream), key = random % 50;
        uint32_t delay = 1 + (uint32_t)(random >> 8) % 20;
        if ((random >> 40) % 10) {
            rp_post(world, TO(clerk, .after_ticks = delay, .always = random >> 63, .key = key),
                    Count, (Count){expected->count});
            expected->timers[expected->count].key = key;
            expected->timers[expected->count++].due = tick->number + delay;
            continue;
        }
        rp_cancel(world, TO(clerk, .key = key), Count);
        for (int n = 0; n < expected->count; n++) {
            expected->timers[n].due *= expected->timers[n].key != key;
        }
    }
    step_times(world, 1);
    for (int n = 0; n < expected->count; n++) {
        if (expected->timers[n].due == tick->number) {
            expected->digest = digest_of(expected->digest, n, tick->number);
        }
    }
    assert_int_equal(rp_read(world, clerk, Tally)->digest, expected->digest);
}

static void timers_cancels_and_rollbacks_match_a_list(void **state) {
    static model expected, saved;
    rp_world *world = *state;
    rp_actor clerk = rp_spawn(world, Clerk);
    for (int round = 0; round < 25; round++) {
        rp_snapshot *snapshot = rp_world_snapshot(world);
        rp_world *fork = rp_world_fork(world);
        saved = expected;
        rp_world *players[] = {world, fork, world};
        for (uint32_t pass = 0; pass < 3; pass++) {
            expected = saved;
            assert_ok(rp_world_restore(world, snapshot));
            for (int i = 0; i < 4; i++) {
                play_a_tick(players[pass], clerk, &expected, pass == 0);
            }
        }
        assert_int_equal(rp_world_hash(world), rp_world_hash(fork));
        rp_world_destroy(fork);
        rp_snapshot_release(snapshot);
    }
}

static void rows_that_a_restore_frees_are_taken_again(void **state) {
    rp_world *world = *state;
    rp_delivery later = TO(rp_spawn(world, Clerk), .after_ticks = 9);
    rp_world *twin = rp_world_fork(world);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    for (int i = 0; i < 200; i++) {
        rp_post(world, later, Count, (Count){i});
    }
    step_times(world, 1);
    assert_ok(rp_world_restore(world, snapshot));

    rp_post(world, later, Count, (Count){1});
    rp_post(twin, later, Count, (Count){1});
    step_times(world, 1);
    step_times(twin, 1);

    assert_int_equal(rp_world_hash(world), rp_world_hash(twin));
    rp_snapshot_release(snapshot);
    rp_world_destroy(twin);
}

// With a search for each cancel, this would run for minutes.
static void a_hundred_thousand_timers_are_cancelled_one_by_one(void **state) {
    enum { COUNT = 100000 };
    rp_world *world = *state;
    rp_actor clerk = rp_spawn(world, Clerk);
    uint64_t digest = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        rp_post(world, TO(clerk, .after_ticks = 5, .key = i), Count, (Count){i});
    }
    step_times(world, 1);
    for (uint32_t i = 0; i < COUNT; i++) {
        rp_cancel(world, TO(clerk, .key = COUNT - 1 - i), Count);
        rp_post(world, TO(clerk, .after_ticks = 4, .key = COUNT + i), Count, (Count){i});
        digest = digest_of(digest, i, 5);
    }
    step_times(world, 5);
    assert_int_equal(rp_read(world, clerk, Tally)->count, COUNT);
    assert_int_equal(rp_read(world, clerk, Tally)->digest, digest);
}

static void a_rollback_keeps_the_index_that_cancels_use(void **state) {
    rp_world *world = *state;
    rp_actor clerk = rp_spawn(world, Clerk);
    for (uint32_t i = 0; i < 1000; i++) {
        rp_post(world, TO(clerk, .after_ticks = 5, .key = i), Count, (Count){i});
    }
    step_times(world, 1);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    for (int pass = 0; pass < 2; pass++) {
        rp_cancel(world, TO(clerk, .key = 500), Count);
        step_times(world, 1);
        assert_int_equal(world->state.timer_count, 999);
        assert_ok(rp_world_restore(world, snapshot));
        assert_true(world->timers.chained);
    }
    rp_snapshot_release(snapshot);
}

static void a_warm_loop_of_timers_and_rollbacks_allocates_nothing(void **state) {
    rp_world *world = *state;
    rp_actor clerk = rp_spawn(world, Clerk);
    size_t calls = 0;
    for (uint64_t frame = 0; frame < 1000; frame++) {
        calls = frame == 500 ? heap.calls : calls;
        rp_snapshot *snapshot = rp_world_snapshot(world);
        for (int pass = 0; pass < 2; pass++) {
            assert_ok(rp_world_restore(world, snapshot));
            for (uint32_t i = 0; i < 10; i++) {
                rp_post(world, TO(clerk, .after_ticks = i, .key = frame * 10 + i), Count,
                        (Count){i});
            }
            rp_cancel(world, TO(clerk, .key = frame * 10 - 1), Count);
            step_times(world, 1);
        }
        rp_snapshot_release(snapshot);
    }
    assert_int_equal(heap.calls, calls);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_delayed_message_arrives_at_the_start_of_its_tick),
        WORLD_TEST(timers_and_messages_of_one_boundary_arrive_in_the_order_sent),
        WORLD_TEST(a_cancel_takes_the_earlier_timers_of_its_type_recipient_and_key),
        WORLD_TEST(a_cancel_needs_no_memory),
        WORLD_TEST(a_timer_outlives_other_actors_and_is_dropped_with_its_own),
        WORLD_TEST(timers_are_state_and_keep_their_strings),
        WORLD_TEST(every_part_of_a_timer_reaches_the_hash),
        WORLD_TEST(timers_cancels_and_rollbacks_match_a_list),
        WORLD_TEST(rows_that_a_restore_frees_are_taken_again),
        WORLD_TEST(a_hundred_thousand_timers_are_cancelled_one_by_one),
        WORLD_TEST(a_rollback_keeps_the_index_that_cancels_use),
        WORLD_TEST(a_warm_loop_of_timers_and_rollbacks_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

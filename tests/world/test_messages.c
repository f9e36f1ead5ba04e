// Messages: who gets them, when, and in what order.
#include "mailroom.h"

RP_TICK_SYSTEM(introduce) {
    if (job->tick->number == 1) {
        rp_actor first = rp_queue_spawn(job, Listener), second = rp_queue_spawn(job, Listener);
        rp_queue_send(job, first, Word, (Word){rp_job_string_intern(job, "meet"), second});
        rp_queue_post(job, TO(second, .after_ticks = 2), Word,
                      (Word){rp_job_string_intern(job, "later"), first});
        rp_queue_post(job, TO(first, .after_ticks = 1), Bell, (Bell){0});
        rp_queue_cancel(job, TO(first), Bell);
    }
}

RP_SYSTEM(report, RP_WITH(Tally)) {
    rp_queue_send(job, rp_job_parent(job, actor), Count, (Count){actor.index});
}

static int set_up_idle(void **state) {
    set_up_bare(state);
    world_running(state, (const rp_system *[]){NULL});
    return 0;
}
#define IDLE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_idle, tear_down)

static void a_message_reaches_each_listening_component_of_one_actor(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn(world, Operator);
    rp_spawn(world, Operator);
    assert_ok(rp_send(world, actor, Bell, (Bell){0}));
    assert_ok(rp_send(world, rp_spawn_empty(world), Bell, (Bell){0}));
    assert_notes("");

    step_times(world, 2);

    assert_notes("radio.bell@1 bell@1");
    assert_false(last_message.published);
}

static void the_bus_reaches_only_subscribers_of_the_type_in_slot_order(void **state) {
    rp_world *world = *state;
    named(world, rp_spawn(world, Operator), "a");
    rp_add(world, named(world, rp_spawn(world, Listener), "c"), Radio);
    rp_set_active(world, named(world, rp_spawn(world, Operator), "b"), false);
    rp_despawn(world, rp_spawn(world, Operator));
    rp_spawn_many(world, Listener, 5000, NULL);
    rp_add(world, named(world, rp_spawn_empty(world), "d"), Radio);
    say(world, (rp_delivery){.publish = true, .key = 9}, "hi");
    rp_publish(world, Bell, (Bell){0});

    step_times(world, 1);

    assert_notes("a:radio.hi@1 b:radio.hi@1 c:radio.hi@1 d:radio.hi@1");
    assert_true(last_message.published);
    assert_int_equal(last_message.key, 9);
}

static void messages_arrive_in_the_order_sent(void **state) {
    rp_world *world = *state;
    rp_actor a = named(world, rp_spawn(world, Listener), "a");
    rp_actor b = named(world, rp_spawn(world, Listener), "b");
    rp_add(world, named(world, rp_spawn_empty(world), "c"), Radio);
    say(world, TO(b), "1");
    rp_send(world, a, Bell, (Bell){0});
    say(world, (rp_delivery){.publish = true}, "2");
    say(world, TO(a), "3");

    step_times(world, 1);

    assert_notes("b:1@1 a:bell@1 c:radio.2@1 a:3@1");
}

static void greet_a_new_actor(rp_world *world, rp_actor actor UNUSED) {
    say(world, TO(named(world, rp_spawn(world, Listener), "new")), "hello");
    note("sent");
}

static void a_queued_spawn_gets_its_message_after_it_has_started(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Listener);
    watch("start");
    once("ear.update", greet_a_new_actor);
    step_times(world, 1);
    assert_mentions(take_notes(), "sent new:ear.start new:hello@1");
}

static void reply(rp_world *world, rp_actor actor) {
    say(world, TO(actor), "echo");
}

static void a_reply_waits_for_the_following_boundary(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn(world, Listener);
    always("ear.on_message", reply);
    rp_batch_begin(world);
    say(world, TO(actor), "call");
    assert_ok(rp_batch_end(world));
    assert_notes("call@0");

    step_times(world, 1);

    assert_mentions(take_notes(), "echo@1 echo@1");
}

static void a_message_for_the_dead_is_refused_or_dropped_and_never_redirected(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn(world, Listener);
    say(world, TO(actor), "too late");
    rp_despawn(world, actor);
    rp_actor heir = rp_spawn(world, Listener);
    assert_int_equal(heir.index, actor.index);
    uint64_t hash = rp_world_hash(world);
    assert_int_equal(rp_send(world, actor, Bell, (Bell){0}), RP_NOT_IN_WORLD);
    assert_mentions(rp_world_error(world), "send a message to", "the actor is dead");
    assert_int_equal(rp_send(world, RP_NULL_ACTOR, Bell, (Bell){0}), RP_NOT_IN_WORLD);
    assert_int_equal(rp_world_hash(world), hash);

    rp_batch_begin(world);
    say(world, TO(heir), "doomed");
    rp_despawn(world, heir);
    assert_int_equal(rp_send(world, heir, Bell, (Bell){0}), RP_NOT_IN_WORLD);
    rp_batch_end(world);

    assert_notes("");
    assert_int_equal(rp_world_get_stats(world).dropped_commands, 2);
}

static void a_bad_message_is_refused_and_changes_nothing(void **state) {
    rp_world *world = *state;
    rp_delivery to = TO(rp_spawn(world, Listener));
    uint64_t hash = rp_world_hash(world);
    assert_int_equal(rp_message_post(world, to, RP_COMPONENT_OF(Word), "", 1), RP_WRONG_TYPE);
    assert_int_equal(rp_message_post(world, to, RP_COMPONENT_OF(Ear), &(Ear){0}, sizeof(Ear)),
                     RP_UNKNOWN_COMPONENT);
    assert_int_equal(rp_message_cancel(world, to, NULL), RP_UNKNOWN_COMPONENT);
    heap.exhausted = true;
    assert_int_equal(rp_post(world, to, Bell, (Bell){0}), RP_OUT_OF_MEMORY);
    heap.exhausted = false;
    assert_int_equal(rp_world_hash(world), hash);
}

static void a_job_can_address_and_mention_its_own_spawns(void **state) {
    rp_world *world = world_running(state, RP_LIST(introduce));
    step_times(world, 1);
    rp_actor first = rp_find_next(world, RP_NULL_ACTOR), second = rp_find_next(world, first);
    assert_notes("meet@1");
    assert_same_actor(last_about, second);

    step_times(world, 3);

    assert_notes("later@3");
    assert_same_actor(last_about, first);
}

static void a_systems_messages_arrive_in_slot_order(void **state) {
    rp_world *world = world_running(state, RP_LIST(report));
    rp_actor head = rp_spawn(world, Clerk);
    uint64_t digest = 0;
    for (int i = 0; i < 9000; i++) {
        digest = digest_of(digest, child_of(world, head, rp_spawn(world, Clerk)).index, 1);
    }
    step_times(world, 1);
    assert_int_equal(rp_read(world, head, Tally)->digest, digest);
}

static void undelivered_messages_are_state_and_keep_their_strings(void **state) {
    rp_world *world = *state, *fresh = fresh_world(world);
    rp_actor actor = rp_spawn(world, Listener);
    uint64_t quiet = rp_world_hash(world);
    rp_send(world, actor, Word, (Word){rp_string_intern(world, "kept"), actor});
    uint64_t waiting = rp_world_hash(world);
    assert_int_not_equal(waiting, quiet);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    reclaim_strings(world);
    say(world, TO(actor), "never");

    rp_world *targets[] = {world, fresh};
    for (size_t i = 0; i < 2; i++) {
        take_notes();
        assert_ok(rp_world_restore(targets[i], snapshot));
        assert_int_equal(rp_world_hash(targets[i]), waiting);
        step_times(targets[i], 2);
        assert_notes("kept@1");
        assert_true(rp_alive(targets[i], last_about));
    }
    rp_snapshot_release(snapshot);
    rp_world_destroy(fresh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IDLE_TEST(a_message_reaches_each_listening_component_of_one_actor),
        IDLE_TEST(the_bus_reaches_only_subscribers_of_the_type_in_slot_order),
        IDLE_TEST(messages_arrive_in_the_order_sent),
        IDLE_TEST(a_queued_spawn_gets_its_message_after_it_has_started),
        IDLE_TEST(a_reply_waits_for_the_following_boundary),
        IDLE_TEST(a_message_for_the_dead_is_refused_or_dropped_and_never_redirected),
        IDLE_TEST(a_bad_message_is_refused_and_changes_nothing),
        BARE_TEST(a_job_can_address_and_mention_its_own_spawns),
        BARE_TEST(a_systems_messages_arrive_in_slot_order),
        IDLE_TEST(undelivered_messages_are_state_and_keep_their_strings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

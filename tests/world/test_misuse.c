// A caller's mistake gets a status and a message, and the world goes on.
#include "cast.h"

static void every_status_has_its_own_text(void **state) {
    (void)state;
    for (rp_status status = RP_OK; status <= RP_IO_ERROR; status++) {
        for (rp_status earlier = -1; earlier < status; earlier++) {
            assert_string_not_equal(rp_status_text(status), rp_status_text(earlier));
        }
    }
    assert_non_null(rp_status_text(RP_USER_ERROR + 1));
}

static void null_arguments_are_refused(void **state) {
    rp_world *world = *state;
    rp_actor dummy = rp_spawn(world, Dummy), out;
    rp_accessor accessor;
    const rp_status statuses[] = {
        rp_component_add(world, dummy, NULL),
        rp_component_remove(world, dummy, NULL),
        rp_component_put(world, dummy, RP_COMPONENT_OF(Plain), NULL, sizeof(Plain)),
        rp_add_by_name(world, dummy, NULL),
        rp_spawn_by_name(world, NULL, &out),
        rp_actor_parse(world, NULL, &out),
        rp_add_tag(world, dummy, NULL),
        rp_accessor_bind(world, NULL, "value", &accessor),
        rp_accessor_bind(world, RP_COMPONENT_OF(Armor), NULL, &accessor),
        rp_set_field_by_name(world, dummy, "armor", "value", NULL, &out, 4),
        rp_set_field_by_name(world, dummy, "armor", "value", RP_TYPE(int32_t), NULL, 4),
        rp_world_restore(world, NULL)};
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++) {
        if (statuses[i] == RP_OK) {
            note("%zu", i);
        }
    }
    assert_notes("");
    assert_null(rp_component_read(world, dummy, NULL));
    assert_null(rp_resource_get(world, NULL));
    assert_no_actor(rp_find(world, NULL));
}

static void a_world_needs_a_game(void **state) {
    (void)state;
    rp_error error;
    assert_null(rp_world_create(NULL, NULL, &error));
    assert_int_equal(error.status, RP_INVALID_ARGUMENT);
    assert_mentions(error.message, "game");
    rp_world_destroy(NULL);
    rp_snapshot_release(NULL);
}

static rp_snapshot *snapshot;

static void try_what_only_the_host_can_do(rp_world *world, rp_actor actor UNUSED) {
    assert_int_equal(rp_world_step(world), RP_NOT_ALLOWED);
    assert_int_equal(rp_world_restore(world, snapshot), RP_NOT_ALLOWED);
    assert_int_equal(rp_world_hash(world), 0);
    assert_null(rp_world_snapshot(world));
    assert_null(rp_world_fork(world));
    assert_string_not_equal(rp_world_error(world), "");
}

static void try_to_end_things(rp_world *world, rp_actor actor UNUSED) {
    assert_int_not_equal(rp_batch_end(world), RP_OK);
    rp_world_destroy(world);
}

static void a_callback_cannot_step_snapshot_or_destroy_its_world(void **state) {
    rp_world *world = *state;
    snapshot = rp_world_snapshot(world);
    once("armor.awake", try_what_only_the_host_can_do);
    once("armor.update", try_what_only_the_host_can_do);
    once("armor.update", try_to_end_things);
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_ok(rp_world_step(world));
    assert_true(rp_alive(world, dummy));
    assert_mentions(logged(), "destroy");
    rp_snapshot_release(snapshot);
}

static void an_open_batch_refuses_the_same_and_does_not_leak(void **state) {
    rp_world *world = *state;
    snapshot = rp_world_snapshot(world);
    assert_ok(rp_batch_begin(world));
    try_what_only_the_host_can_do(world, rp_spawn(world, Dummy));
    rp_snapshot_release(snapshot);
}

static void a_very_long_message_still_arrives(void **state) {
    rp_world *world = *state;
    char text[3000] = {0};
    memset(text, 'x', sizeof text - 1);
    rp_world_log(world, RP_LOG_INFO, "%d%%%s", 5, text);
    assert_mentions(logged(), "5%xxxxxxxx");
    assert_int_equal(rp_add_by_name(world, rp_spawn_empty(world), text), RP_UNKNOWN_COMPONENT);
    assert_mentions(rp_world_error(world), "xxxxxxxx");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(every_status_has_its_own_text),
        WORLD_TEST(null_arguments_are_refused),
        BARE_TEST(a_world_needs_a_game),
        WORLD_TEST(a_callback_cannot_step_snapshot_or_destroy_its_world),
        WORLD_TEST(an_open_batch_refuses_the_same_and_does_not_leak),
        WORLD_TEST(a_very_long_message_still_arrives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

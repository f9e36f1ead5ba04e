// Game commands: when they run, what they check, and what they report.
#include "reclaim.h"

RP_MARKER(Loot);
RP_COMPONENT(Purse, RP_FIELD(int32_t, gold));
RP_COMPONENT(Fuse, RP_FIELD(int32_t, length));
RP_COMMAND(Say, RP_FIELD(rp_string, word), RP_FIELD(rp_string, reason));
RP_COMMAND(Build, RP_FIELD(int32_t, count), RP_FIELD(bool, rejects));
RP_COMMAND(Take, RP_FIELD(rp_actor, taker), RP_FIELD(rp_actor, loot),
           RP_BOUNDED(rp_actor, witnesses, 2));
RP_COMMAND(Light, RP_FIELD(rp_actor, fuse));

static rp_status say(const Say *said, rp_world *world, uint32_t player) {
    note("%u:%s", player, rp_string_text(world, said->word));
    return said->reason.hash ? rp_reject(world, rp_string_text(world, said->reason)) : RP_OK;
}

static rp_status build(const Build *order, rp_world *world, uint32_t player UNUSED) {
    note("sees:%d", (int)actor_count(world));
    for (int i = 0; i < order->count; i++) {
        note("%s", rp_id(world, rp_spawn_empty(world)));
    }
    return order->rejects ? rp_reject(world, "no") : RP_OK;
}

static rp_status take(const Take *taking, rp_world *world, uint32_t player UNUSED) {
    note("take");
    rp_get(world, taking->taker, Purse)->gold++;
    return rp_despawn(world, taking->loot);
}

static rp_status light(const Light *lit, rp_world *world, uint32_t player UNUSED) {
    rp_set_field(world, lit->fuse, Fuse, length, 1);
    return RP_OK;
}

static void fuse_changed(Fuse *self UNUSED, rp_world *world, rp_actor actor,
                         const char *path UNUSED) {
    rp_require(world, actor, Purse)->gold++;
}

static void purse_update(Purse *self UNUSED, rp_world *world, rp_actor actor,
                         const rp_tick *tick UNUSED) {
    trace(world, actor, "purse", "fixed_update");
}

RP_DEFINE_COMPONENT(Loot);
RP_DEFINE_COMPONENT(Purse, .fixed_update = purse_update);
RP_DEFINE_COMPONENT(Fuse, .name = "fuse", .on_changed = fuse_changed);
RP_DEFINE_COMMAND(Say, .run = say);
RP_DEFINE_COMMAND(Build, .run = build);
RP_DEFINE_COMMAND(Take, .run = take,
                  .required = {RP_REQUIRE(Take, taker, Purse, NULL),
                               RP_REQUIRE(Take, loot, Loot, "not_loot")});
RP_DEFINE_COMMAND(Light, .run = light);
RP_DEFINE_ACTOR(Thief, .components = RP_LIST(Purse));
RP_DEFINE_ACTOR(Gem, .components = RP_LIST(Loot));
RP_DEFINE_ACTOR(Bomb, .components = RP_LIST(Fuse));

static void issue_say(rp_world *world, uint32_t player, const char *word, const char *reason) {
    assert_ok(rp_issue(world, player, Say,
                       (Say){rp_string_intern(world, word), rp_string_intern(world, reason)}));
}

#define assert_result(world, index, expected_status, expected_reason)                              \
    do {                                                                                           \
        assert_string_equal(rp_world_result(world, index)->reason, expected_reason);               \
        assert_int_equal(rp_world_result(world, index)->status, expected_status);                  \
    } while (0)

static void commands_run_once_in_order_before_the_next_ticks_hooks(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Thief);
    watch("fixed_update");
    issue_say(world, 5, "a", "");
    issue_say(world, 0, "b", "");
    assert_notes("");

    step_times(world, 2);

    assert_notes("5:a 0:b purse.fixed_update purse.fixed_update");
}

static void each_command_has_a_result_until_the_next_step(void **state) {
    rp_world *world = *state;
    char too_long[200] = "";
    memset(too_long, 'x', sizeof too_long - 1);
    issue_say(world, 1, "a", "too_far");
    issue_say(world, 2, "b", "");
    issue_say(world, 3, "c", too_long);
    assert_null(rp_world_result(world, 0));

    step_times(world, 1);

    assert_result(world, 0, RP_REJECTED, "too_far");
    assert_result(world, 1, RP_OK, "");
    assert_int_equal(rp_world_result(world, 1)->player, 2);
    assert_ptr_equal(rp_world_result(world, 1)->command, RP_COMPONENT_OF(Say));
    assert_int_equal(strlen(rp_world_result(world, 2)->reason), 63);
    assert_null(rp_world_result(world, 3));
    step_times(world, 1);
    assert_null(rp_world_result(world, 0));
}

static void a_command_commits_before_the_next_one_runs(void **state) {
    rp_world *world = *state;
    Take taking = {.taker = rp_spawn(world, Thief), .loot = rp_spawn(world, Gem)};
    rp_issue(world, 0, Take, taking);
    rp_issue(world, 1, Take, taking);

    step_times(world, 1);

    assert_notes("take");
    assert_result(world, 0, RP_OK, "");
    assert_result(world, 1, RP_NOT_IN_WORLD, "not_in_world");
    assert_int_equal(rp_read(world, taking.taker, Purse)->gold, 1);
}

static void bad_actors_reject_a_command_before_it_runs(void **state) {
    rp_world *world = *state, *other = fresh_world(world);
    rp_actor thief = rp_spawn(world, Thief), gem = rp_spawn(world, Gem);
    rp_actor dead = rp_spawn(world, Gem), foreign = rp_spawn(other, Thief);
    rp_despawn(world, dead);
    rp_issue(world, 0, Take, (Take){.taker = thief, .loot = thief});
    rp_issue(world, 0, Take, (Take){.taker = thief});
    rp_issue(world, 0, Take, (Take){.taker = gem, .loot = thief});
    rp_issue(world, 0, Take, (Take){.taker = foreign, .loot = gem});
    rp_issue(world, 0, Take, (Take){thief, gem, {2, {thief, dead}}});
    rp_issue(world, 0, Take, (Take){thief, gem, {1, {thief, dead}}});

    step_times(world, 1);

    assert_result(world, 0, RP_REJECTED, "not_loot");
    assert_result(world, 1, RP_REJECTED, "not_loot");
    assert_result(world, 2, RP_NOT_PRESENT, "not_present");
    assert_result(world, 3, RP_NOT_IN_WORLD, "not_in_world");
    assert_result(world, 4, RP_NOT_IN_WORLD, "not_in_world");
    assert_result(world, 5, RP_OK, "");
    assert_notes("take");
    rp_world_destroy(other);
}

static void spawn_and_note(rp_world *world, rp_actor actor UNUSED) {
    note("%s", rp_id(world, rp_spawn_empty(world)));
}

static void a_commands_spawns_are_numbered_apart_and_without_gaps(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Thief);
    step_times(world, 6);
    rp_issue(world, 0, Build, (Build){.count = 2});
    rp_issue(world, 0, Build, (Build){.count = 1, .rejects = true});
    rp_issue(world, 0, Build, (Build){.count = 1});
    once("purse.fixed_update", spawn_and_note);
    step_times(world, 1);
    assert_notes("sees:1 e_cs7c0 e_cs7c1 sees:3 e_cs7c2 sees:3 e_cs7c2 e_cs7x0");

    rp_issue(world, 0, Build, (Build){.count = 1});
    step_times(world, 1);

    assert_notes("sees:5 e_cs8c0");
    assert_string_equal(rp_id(world, rp_find(world, "e_cs7c2")), "e_cs7c2");
    assert_no_actor(rp_find(world, "e_cs7c3"));
}

static void a_command_skips_an_id_that_a_scene_has_taken(void **state) {
    const char *scene = "{\"actors\": [{\"id\": \"e_cs1c0\"}]}";
    assert_ok(rp_scene_load_text(*state, scene, strlen(scene), NULL));
    rp_issue(*state, 0, Build, (Build){.count = 1});
    step_times(*state, 1);
    assert_notes("sees:1 e_cs1c1");
}

static void a_fault_in_a_hook_that_it_causes_takes_the_command_back(void **state) {
    rp_world *world = world_with(state, (rp_world_options){.fault_policy = RP_FAULT_DISABLES});
    rp_actor bomb = rp_spawn(world, Bomb);
    rp_issue(world, 0, Light, (Light){bomb});
    issue_say(world, 0, "later", "");

    step_times(world, 1);

    assert_result(world, 0, RP_FAULT, "fault");
    assert_result(world, 1, RP_OK, "");
    assert_int_equal(rp_read(world, bomb, Fuse)->length, 0);
    assert_mentions(logged(), "tick 1: fuse.on_changed");
}

static void no_command_runs_after_a_fault_has_stopped_the_world(void **state) {
    rp_world *world = *state;
    rp_issue(world, 0, Light, (Light){rp_spawn(world, Bomb)});
    issue_say(world, 0, "later", "");

    assert_int_equal(rp_world_step(world), RP_FAULT);

    assert_result(world, 1, RP_FAULT, "fault");
    assert_notes("");
}

static void issue_and_reject(rp_world *world, rp_actor actor UNUSED) {
    assert_int_equal(rp_issue(world, 0, Build, (Build){0}), RP_NOT_ALLOWED);
    assert_int_equal(rp_reject(world, "no"), RP_NOT_ALLOWED);
}

static void a_bad_issue_is_refused_and_changes_nothing(void **state) {
    rp_world *world = *state;
    uint64_t hash = rp_world_hash(world);
    assert_int_equal(rp_issue(world, RP_MAX_PLAYERS, Build, (Build){0}), RP_OUT_OF_BOUNDS);
    assert_int_equal(rp_issue(world, 0, Take, (Take){.witnesses.count = 3}), RP_OUT_OF_BOUNDS);
    assert_int_equal(rp_command_issue(world, 0, RP_COMPONENT_OF(Build), "", 1), RP_WRONG_TYPE);
    assert_int_equal(rp_command_issue(world, 0, RP_COMPONENT_OF(Loot), "", 0), RP_UNKNOWN_COMMAND);
    assert_int_equal(rp_command_issue(world, 0, NULL, NULL, 0), RP_UNKNOWN_COMMAND);
    assert_int_equal(rp_reject(world, "no"), RP_NOT_ALLOWED);
    heap.exhausted = true;
    assert_int_equal(rp_issue(world, 0, Build, (Build){0}), RP_OUT_OF_MEMORY);
    heap.exhausted = false;
    assert_int_equal(rp_world_hash(world), hash);

    rp_spawn(world, Thief);
    once("purse.fixed_update", issue_and_reject);
    step_times(world, 1);
}

static void waiting_commands_are_state_and_keep_their_strings(void **state) {
    rp_world *world = *state, *fresh = fresh_world(world);
    uint64_t empty = rp_world_hash(world);
    issue_say(world, 1, "only here", "nor_elsewhere");
    uint64_t waiting = rp_world_hash(world);
    assert_int_not_equal(waiting, empty);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    reclaim_strings(world);
    issue_say(world, 2, "never", "");

    rp_world *targets[] = {world, fresh};
    for (size_t i = 0; i < 2; i++) {
        take_notes();
        assert_ok(rp_world_restore(targets[i], snapshot));
        assert_int_equal(rp_world_hash(targets[i]), waiting);
        step_times(targets[i], 1);
        assert_notes("1:only here");
        assert_result(targets[i], 0, RP_REJECTED, "nor_elsewhere");
    }
    rp_snapshot_release(snapshot);
    rp_world_destroy(fresh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(commands_run_once_in_order_before_the_next_ticks_hooks),
        WORLD_TEST(each_command_has_a_result_until_the_next_step),
        WORLD_TEST(a_command_commits_before_the_next_one_runs),
        WORLD_TEST(bad_actors_reject_a_command_before_it_runs),
        WORLD_TEST(a_commands_spawns_are_numbered_apart_and_without_gaps),
        WORLD_TEST(a_command_skips_an_id_that_a_scene_has_taken),
        BARE_TEST(a_fault_in_a_hook_that_it_causes_takes_the_command_back),
        WORLD_TEST(no_command_runs_after_a_fault_has_stopped_the_world),
        WORLD_TEST(a_bad_issue_is_refused_and_changes_nothing),
        WORLD_TEST(waiting_commands_are_state_and_keep_their_strings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

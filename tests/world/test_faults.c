// Faults: how they are raised and reported, and what each policy does about them.
#include "cast.h"

static const rp_world_options disabling = {.fault_policy = RP_FAULT_DISABLES};

RP_SYSTEM(fragile, RP_READ(Plain, plain)) {
    note("row%u", actor.index);
    if (plain->value < 0) {
        rp_job_fault(job, actor, "value %d", plain->value);
    }
}
RP_SYSTEM(sturdy, RP_WITH(Plain)) {
    note("sturdy");
}
RP_DEFINE_GAME(.update = RP_LIST(fragile, rp_sync, sturdy));

static void break_down(rp_world *world, rp_actor actor UNUSED) {
    rp_fault(world, "gear %d slipped", 3);
    note("returned");
}

static void a_fault_stops_the_run_when_its_callback_returns(void **state) {
    rp_world *world = *state;
    named(world, rp_spawn(world, Dummy), "a");
    named(world, rp_spawn(world, Dummy), "b");
    watch("update late_update");
    once("armor.update", break_down);
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_notes("a:armor.update returned");
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_notes("");
    assert_int_equal(rp_world_tick(world)->number, 1);
}

static void the_report_names_tick_actor_type_and_reason(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Dummy);
    rp_actor culprit = named(world, rp_spawn(world, Dummy), "b");
    step_times(world, 11);
    once("b:armor.update", break_down);
    assert_int_equal(rp_world_step(world), RP_FAULT);
    const char *id = rp_id(world, culprit);
    assert_mentions(rp_world_error(world), "tick 12", id, "armor", "update", "gear 3 slipped");
    assert_mentions(logged(), "gear 3 slipped");
    assert_int_equal(rp_world_get_stats(world).faults, 1);
}

static void require_a_brain(rp_world *world, rp_actor actor UNUSED) {
    Brain *brain = rp_require(world, actor, Brain);
    note("%d", brain->value);
    brain->value = 0;
    note("%d", rp_require(world, actor, Brain)->value);
}

static void requiring_what_is_missing_faults_and_gives_scratch_defaults(void **state) {
    rp_world *world = *state;
    rp_actor dummy = rp_spawn(world, Dummy);
    once("armor.update", require_a_brain);
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_mentions(rp_world_error(world), "armor", "brain");
    assert_notes("20 20");
    assert_false(rp_has(world, dummy, Brain));
    assert_int_equal(rp_defaults(Brain).value, 20);
}

static void a_fault_outside_callbacks_stops_the_world_at_once(void **state) {
    rp_world *world = *state;
    rp_fault(world, "the host gave up");
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_mentions(rp_world_error(world), "the host gave up");
}

static void the_other_policy_disables_only_the_type_at_fault(void **state) {
    rp_world *world = world_with(state, disabling);
    rp_spawn(world, Robot);
    rp_spawn(world, Robot);
    watch("update");
    once("brain.update", break_down);
    assert_ok(rp_world_step(world));
    assert_notes("brain.update returned armor.update armor.update");
    assert_ok(rp_world_step(world));
    assert_notes("armor.update armor.update");
    assert_mentions(logged(), "brain", "gear 3 slipped");
}

static void a_faulted_type_is_still_torn_down(void **state) {
    (void)state;
    for (int policy = RP_FAULT_STOPS; policy <= RP_FAULT_DISABLES; policy++) {
        rp_world *world = world_with(NULL, (rp_world_options){.fault_policy = policy});
        rp_spawn(world, Dummy);
        once("armor.update", break_down);
        rp_world_step(world);
        watch(LIFECYCLE);
        rp_world_destroy(world);
        assert_notes("armor.on_disable armor.on_destroy armor.deinit");
    }
}

static void what_is_disabled_is_state(void **state) {
    rp_world *world = world_with(state, disabling);
    rp_spawn(world, Dummy);
    rp_snapshot *healthy = rp_world_snapshot(world);
    once("armor.update", break_down);
    assert_ok(rp_world_step(world));
    uint64_t faulted_hash = rp_world_hash(world);
    rp_world *fork = rp_world_fork(world);
    watch("update");
    step_times(fork, 1);
    assert_notes("");
    assert_ok(rp_world_restore(world, healthy));
    assert_ok(rp_world_step(world));
    assert_notes("armor.update");
    assert_int_not_equal(rp_world_hash(world), faulted_hash);
    rp_world_destroy(fork);
    rp_snapshot_release(healthy);
}

static void a_restore_revives_a_stopped_world(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Dummy);
    rp_snapshot *healthy = rp_world_snapshot(world);
    once("armor.update", break_down);
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_ok(rp_world_restore(world, healthy));
    rp_snapshot_release(healthy);
    assert_ok(rp_world_step(world));
}

static rp_actor spawn_two_rows_the_first_bad(rp_world *world) {
    rp_actor bad = rp_spawn_empty(world);
    assert_ok(rp_put(world, bad, Plain, (Plain){.value = -4}));
    assert_ok(rp_add(world, rp_spawn_empty(world), Plain));
    return bad;
}

static void a_systems_fault_takes_effect_when_the_system_ends(void **state) {
    rp_world *world = *state;
    rp_actor bad = spawn_two_rows_the_first_bad(world);
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_notes("row0 row1");
    const char *id = rp_id(world, bad);
    assert_mentions(rp_world_error(world), "tick 1", id, "fragile", "value -4");
}

static void a_faulted_system_is_disabled_alone(void **state) {
    rp_world *world = world_with(state, disabling);
    spawn_two_rows_the_first_bad(world);
    assert_ok(rp_world_step(world));
    assert_notes("row0 row1 sturdy sturdy");
    assert_ok(rp_world_step(world));
    assert_notes("sturdy sturdy");
}

static void a_fault_in_any_hook_names_that_hook(void **state) {
    (void)state;
    const char *events[] = {"armor.start", "armor.on_enable", "armor.fixed_update",
                            "armor.late_update"};
    for (int i = 0; i < 4; i++) {
        rp_world *world = world_with(NULL, (rp_world_options){0});
        rp_spawn(world, Dummy);
        once(events[i], break_down);
        assert_int_equal(rp_world_step(world), RP_FAULT);
        assert_mentions(rp_world_error(world), events[i]);
        rp_world_destroy(world);
    }
}

static void the_hash_says_which_type_a_fault_disabled(void **state) {
    rp_world *world = world_with(state, disabling);
    rp_spawn(world, Robot);
    rp_world *twin = rp_world_fork(world);
    once("armor.update", break_down);
    assert_ok(rp_world_step(world));
    once("brain.update", break_down);
    assert_ok(rp_world_step(twin));
    assert_int_not_equal(rp_world_hash(world), rp_world_hash(twin));
    once("brain.update", break_down);
    assert_ok(rp_world_step(world));
    once("armor.update", break_down);
    assert_ok(rp_world_step(twin));
    assert_int_equal(rp_world_hash(world), rp_world_hash(twin));
    rp_world_destroy(twin);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_fault_stops_the_run_when_its_callback_returns),
        WORLD_TEST(the_report_names_tick_actor_type_and_reason),
        WORLD_TEST(requiring_what_is_missing_faults_and_gives_scratch_defaults),
        WORLD_TEST(a_fault_outside_callbacks_stops_the_world_at_once),
        BARE_TEST(the_other_policy_disables_only_the_type_at_fault),
        BARE_TEST(a_faulted_type_is_still_torn_down),
        BARE_TEST(what_is_disabled_is_state),
        WORLD_TEST(a_restore_revives_a_stopped_world),
        WORLD_TEST(a_systems_fault_takes_effect_when_the_system_ends),
        BARE_TEST(a_faulted_system_is_disabled_alone),
        BARE_TEST(a_fault_in_any_hook_names_that_hook),
        BARE_TEST(the_hash_says_which_type_a_fault_disabled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

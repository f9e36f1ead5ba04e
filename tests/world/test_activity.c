// Effective activity: an actor's flag, its ancestors, its layer and its components' switches.
#include "cast.h"

static size_t count_armor(rp_world *world) {
    return rp_query_count(world, (rp_term[]){{RP_COMPONENT_OF(Armor), RP_ACCESS_READ}, {0}});
}

static void an_inactive_ancestor_silences_its_descendants(void **state) {
    rp_world *world = *state;
    rp_actor root = rp_spawn_empty(world);
    rp_actor leaf =
        child_of(world, child_of(world, root, rp_spawn_empty(world)), rp_spawn(world, Dummy));
    assert_ok(rp_world_step(world));
    watch("on_disable on_enable fixed_update update late_update");
    assert_ok(rp_set_active(world, root, false));
    assert_ok(rp_world_step(world));
    assert_notes("armor.on_disable");
    assert_false(rp_active(world, root));
    assert_true(rp_active(world, leaf));
    assert_false(rp_effectively_active(world, leaf));
    assert_int_equal(count_armor(world), 0);
    assert_ok(rp_set_active(world, root, true));
    assert_notes("armor.on_enable");
    assert_int_equal(count_armor(world), 1);
}

static void activating_a_parent_leaves_an_inactive_child_off(void **state) {
    rp_world *world = *state;
    rp_actor parent = rp_spawn_empty(world);
    rp_actor child = child_of(world, parent, rp_spawn_empty(world));
    rp_actor grandchild = child_of(world, child, rp_spawn_empty(world));
    assert_ok(rp_set_active(world, child, false));
    assert_ok(rp_set_active(world, parent, false));
    assert_ok(rp_set_active(world, parent, true));
    assert_false(rp_effectively_active(world, child) || rp_effectively_active(world, grandchild));
}

static void reparenting_takes_on_the_new_parents_activity(void **state) {
    rp_world *world = *state;
    rp_actor sleeper = rp_spawn_empty(world);
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_ok(rp_set_active(world, sleeper, false));
    assert_ok(rp_world_step(world));
    watch(LIFECYCLE);
    assert_ok(rp_set_parent(world, dummy, sleeper));
    assert_false(rp_effectively_active(world, dummy));
    assert_ok(rp_set_parent(world, dummy, RP_NULL_ACTOR));
    assert_notes("armor.on_disable armor.on_enable");
}

static void a_hidden_layer_silences_its_actors(void **state) {
    rp_world *world = *state;
    rp_actor shown = named(world, rp_spawn(world, Dummy), "shown");
    rp_actor hidden = named(world, rp_spawn(world, Dummy), "hidden");
    assert_ok(rp_set_layer(world, hidden, RP_LAYER_COUNT - 1));
    assert_ok(rp_world_step(world));
    watch("on_disable on_enable update");
    assert_ok(rp_set_layer_presented(world, RP_LAYER_COUNT - 1, false));
    assert_ok(rp_world_step(world));
    assert_notes("hidden:armor.on_disable shown:armor.update");
    assert_int_equal(rp_layer(world, hidden), RP_LAYER_COUNT - 1);
    assert_int_equal(rp_layer(world, shown), 0);
    assert_false(rp_layer_presented(world, RP_LAYER_COUNT - 1));
    assert_ok(rp_set_layer(world, hidden, 1));
    assert_notes("hidden:armor.on_enable");
}

static void an_actor_spawned_on_a_hidden_layer_waits_to_start(void **state) {
    rp_world *world = *state;
    assert_ok(rp_set_layer_presented(world, 0, false));
    rp_spawn(world, Dummy);
    watch("start update");
    assert_ok(rp_world_step(world));
    assert_notes("");
    assert_ok(rp_set_layer_presented(world, 0, true));
    assert_ok(rp_world_step(world));
    assert_notes("armor.start armor.update");
}

static void a_layer_past_the_last_is_refused(void **state) {
    rp_world *world = *state;
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_int_not_equal(rp_set_layer(world, dummy, RP_LAYER_COUNT), RP_OK);
    assert_int_not_equal(rp_set_layer_presented(world, RP_LAYER_COUNT, false), RP_OK);
    assert_int_equal(rp_layer(world, dummy), 0);
    assert_true(rp_effectively_active(world, dummy));
}

static void a_query_can_ask_for_inactive_actors(void **state) {
    rp_world *world = *state;
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_ok(rp_set_active(world, dummy, false));
    RP_FOR_EACH (world, actor, RP_WITH(Armor)) {
        note("active");
    }
    RP_FOR_EACH (world, actor, RP_WITH(Armor), RP_INCLUDE_INACTIVE) {
        note("any");
    }
    assert_notes("any");
}

static void only_a_component_that_opts_in_has_a_switch(void **state) {
    rp_world *world = *state;
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_ok(rp_add(world, dummy, Lamp));
    assert_ok(rp_world_step(world));
    watch("start on_enable on_disable update");
    assert_int_not_equal(rp_set_enabled(world, dummy, Armor, false), RP_OK);
    assert_ok(rp_set_enabled(world, dummy, Lamp, false));
    assert_ok(rp_world_step(world));
    RP_FOR_EACH (world, actor, RP_WITH(Lamp)) {
        note("matched");
    }
    assert_notes("lamp.on_disable armor.update");
    assert_true(rp_has(world, dummy, Lamp) && rp_enabled(world, dummy, Armor));
    assert_false(rp_enabled(world, dummy, Lamp));
    assert_ok(rp_set_enabled(world, dummy, Lamp, true));
    assert_notes("lamp.on_enable");
}

static void a_switch_outlasts_changes_of_activity_but_not_removal(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_add(world, actor, Lamp));
    assert_ok(rp_world_step(world));
    assert_ok(rp_set_enabled(world, actor, Lamp, false));
    watch("on_enable on_disable");
    assert_ok(rp_set_active(world, actor, false));
    assert_ok(rp_set_active(world, actor, true));
    assert_ok(rp_remove(world, actor, Lamp));
    assert_notes("");
    assert_int_equal(rp_set_enabled(world, actor, Lamp, true), RP_NOT_PRESENT);
    assert_ok(rp_add(world, actor, Lamp));
    assert_true(rp_enabled(world, actor, Lamp));
}

static void activity_rolls_back(void **state) {
    rp_world *world = *state;
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_ok(rp_add(world, dummy, Lamp));
    assert_ok(rp_world_step(world));
    rp_snapshot *snapshot = rp_world_snapshot(world);
    assert_ok(rp_set_enabled(world, dummy, Lamp, false));
    assert_ok(rp_set_layer_presented(world, 0, false));
    assert_ok(rp_set_active(world, dummy, false));
    watch("start on_enable on_disable update");
    assert_ok(rp_world_restore(world, snapshot));
    rp_snapshot_release(snapshot);
    assert_ok(rp_world_step(world));
    assert_notes("armor.update lamp.update");
    assert_true(rp_layer_presented(world, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(an_inactive_ancestor_silences_its_descendants),
        WORLD_TEST(activating_a_parent_leaves_an_inactive_child_off),
        WORLD_TEST(reparenting_takes_on_the_new_parents_activity),
        WORLD_TEST(a_hidden_layer_silences_its_actors),
        WORLD_TEST(an_actor_spawned_on_a_hidden_layer_waits_to_start),
        WORLD_TEST(a_layer_past_the_last_is_refused),
        WORLD_TEST(a_query_can_ask_for_inactive_actors),
        WORLD_TEST(only_a_component_that_opts_in_has_a_switch),
        WORLD_TEST(a_switch_outlasts_changes_of_activity_but_not_removal),
        WORLD_TEST(activity_rolls_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

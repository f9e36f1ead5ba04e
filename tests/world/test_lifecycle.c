// Which hooks an instance gets, when, and in what order.
#include "cast.h"

static rp_actor other;

static void creation_gives_resume_and_awake_and_the_boundary_gives_the_rest(void **state) {
    rp_world *world = *state;
    watch(LIFECYCLE);
    rp_spawn(world, Dummy);
    assert_notes("armor.resume armor.awake");
    assert_ok(rp_world_step(world));
    assert_notes("armor.start armor.on_enable");
    assert_ok(rp_world_step(world));
    assert_notes("");
}

static void a_tick_runs_fixed_update_then_update_then_late_update(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Robot);
    watch("on_enable fixed_update update late_update");
    assert_ok(rp_world_step(world));
    assert_notes("brain.on_enable armor.on_enable brain.fixed_update armor.fixed_update "
                 "brain.update armor.update brain.late_update armor.late_update");
}

static void live_one_tick(rp_world *world, rp_actor actor) {
    watch("start on_enable update on_disable on_destroy deinit");
    assert_ok(rp_world_step(world));
    assert_ok(rp_despawn(world, actor));
}

static void embedded_components_and_markers_get_the_same_hooks(void **state) {
    rp_world *world = *state;
    live_one_tick(world, rp_spawn(world, Reactor));
    assert_notes(
        "core.start core.on_enable core.update core.on_disable core.on_destroy core.deinit");
    rp_actor marked = rp_spawn_empty(world);
    assert_ok(rp_add(world, marked, Mark));
    live_one_tick(world, marked);
    assert_notes(
        "mark.start mark.on_enable mark.update mark.on_disable mark.on_destroy mark.deinit");
}

static void an_inactive_actor_wakes_but_starts_only_when_activated(void **state) {
    rp_world *world = *state;
    watch(LIFECYCLE " update");
    assert_ok(rp_batch_begin(world));
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_ok(rp_set_active(world, dummy, false));
    assert_ok(rp_batch_end(world));
    assert_ok(rp_world_step(world));
    assert_notes("armor.resume armor.awake");
    assert_ok(rp_set_active(world, dummy, true));
    assert_ok(rp_world_step(world));
    assert_notes("armor.start armor.on_enable armor.update");
}

static void later_changes_of_activity_never_start_again(void **state) {
    rp_world *world = *state;
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_ok(rp_world_step(world));
    watch(LIFECYCLE);
    for (int i = 0; i < 2; i++) {
        assert_ok(rp_set_active(world, dummy, false));
        assert_ok(rp_set_active(world, dummy, false));
        assert_notes("armor.on_disable");
        assert_ok(rp_set_active(world, dummy, true));
        assert_ok(rp_set_active(world, dummy, true));
        assert_ok(rp_world_step(world));
        assert_notes("armor.on_enable");
    }
}

static void an_instance_can_die_without_having_started(void **state) {
    rp_world *world = *state;
    rp_actor dummy = rp_spawn(world, Dummy);
    watch(LIFECYCLE);
    assert_ok(rp_despawn(world, dummy));
    assert_ok(rp_world_step(world));
    assert_notes("armor.on_destroy armor.deinit");
}

static void listed_components_go_first_and_added_ones_follow_by_name(void **state) {
    rp_world *world = *state;
    rp_actor robot = rp_spawn(world, Robot);
    assert_ok(rp_add(world, robot, Shield));
    assert_ok(rp_add(world, robot, Lamp));
    assert_ok(rp_add(world, robot, Mark));
    watch("start update on_destroy");
    assert_ok(rp_world_step(world));
    assert_notes("brain.start armor.start lamp.start mark.start shield.start "
                 "brain.update armor.update lamp.update mark.update shield.update");
    assert_ok(rp_despawn(world, robot));
    assert_notes(
        "shield.on_destroy mark.on_destroy lamp.on_destroy armor.on_destroy brain.on_destroy");
}

static void a_listed_component_that_is_added_again_keeps_its_place(void **state) {
    rp_world *world = *state;
    rp_actor robot = rp_spawn(world, Robot);
    assert_ok(rp_remove(world, robot, Brain));
    assert_ok(rp_add(world, robot, Brain));
    watch("update");
    assert_ok(rp_world_step(world));
    assert_notes("brain.update armor.update");
    const rp_component *listed[2] = {0};
    assert_int_equal(rp_list_components(world, robot, listed, 1), 2);
    assert_ptr_equal(listed[0], RP_COMPONENT_OF(Brain));
    assert_null(listed[1]);
}

static void a_requirement_has_no_effect_on_order(void **state) {
    rp_world *world = *state;
    watch("awake");
    rp_spawn(world, Guard);
    assert_notes("shield.awake armor.awake");
}

static void hooks_run_by_tile_then_component_then_lane(void **state) {
    rp_world *world = *state;
    named(world, rp_spawn(world, Robot), "a");
    named(world, rp_spawn(world, Dummy), "b");
    named(world, rp_spawn(world, Robot), "c");
    watch("update");
    assert_ok(rp_world_step(world));
    assert_notes("a:brain.update c:brain.update a:armor.update c:armor.update b:armor.update");
}

static void order_follows_slots_and_not_the_history_of_spawns(void **state) {
    rp_world *world = *state;
    rp_actor first = rp_spawn(world, Dummy);
    named(world, rp_spawn(world, Dummy), "old");
    assert_ok(rp_despawn(world, first));
    named(world, rp_spawn(world, Dummy), "new");
    watch("start");
    assert_ok(rp_world_step(world));
    assert_notes("new:armor.start old:armor.start");
}

static void expect_the_other_complete(rp_world *world, rp_actor actor UNUSED) {
    assert_int_equal(rp_read(world, other, Core)->value, 5);
}

static void a_batch_is_complete_before_any_awake_and_hooks_come_in_waves(void **state) {
    rp_world *world = *state;
    watch("awake start on_enable");
    once("armor.awake", expect_the_other_complete);
    assert_ok(rp_batch_begin(world));
    rp_spawn(world, Dummy);
    other = rp_spawn(world, Reactor);
    assert_ok(rp_put(world, other, Core, (Core){5}));
    assert_ok(rp_batch_end(world));
    assert_notes("armor.awake core.awake armor.start core.start armor.on_enable core.on_enable");
}

static void expect_a_hundred_actors(rp_world *world, rp_actor actor UNUSED) {
    assert_int_equal(actor_count(world), 100);
}

static void a_bulk_spawn_is_complete_before_any_awake(void **state) {
    rp_world *world = *state;
    once("armor.awake", expect_a_hundred_actors);
    assert_ok(rp_spawn_many(world, Dummy, 100, NULL));
}

static void removal_disables_then_destroys_then_releases(void **state) {
    rp_world *world = *state;
    rp_actor robot = rp_spawn(world, Robot);
    assert_ok(rp_world_step(world));
    watch(LIFECYCLE);
    assert_ok(rp_remove(world, robot, Armor));
    assert_notes("armor.on_disable armor.on_destroy armor.deinit");
    assert_ok(rp_set_active(world, robot, false));
    assert_ok(rp_remove(world, robot, Brain));
    assert_notes("brain.on_disable brain.on_destroy brain.deinit");
}

static void a_dying_actor_is_torn_down_in_reverse(void **state) {
    rp_world *world = *state;
    rp_actor robot = rp_spawn(world, Robot);
    assert_ok(rp_world_step(world));
    watch(LIFECYCLE);
    assert_ok(rp_despawn(world, robot));
    assert_notes("armor.on_disable brain.on_disable armor.on_destroy brain.on_destroy "
                 "armor.deinit brain.deinit");
}

static void expect_family_readable(rp_world *world, rp_actor actor UNUSED) {
    assert_int_equal(rp_read(world, actor, Armor)->value, 10);
    assert_same_actor(rp_parent(world, actor), other);
    assert_int_equal(rp_read(world, other, Core)->value, 30);
    for (rp_actor child = rp_first_child(world, other); !rp_actor_is_null(child);
         child = rp_next_sibling(world, child)) {
        note("%d", rp_read(world, child, Brain)->value);
    }
}

static void on_destroy_can_read_siblings_and_the_parent(void **state) {
    rp_world *world = *state;
    other = rp_spawn(world, Reactor);
    child_of(world, other, rp_spawn(world, Robot));
    child_of(world, other, rp_spawn(world, Robot));
    always("brain.on_destroy", expect_family_readable);
    assert_ok(rp_despawn(world, other));
    assert_notes("20 20 20 20");
}

static void try_to_change_a_retiring_actor(rp_world *world, rp_actor actor UNUSED) {
    assert_int_equal(rp_despawn(world, actor), RP_NOT_IN_WORLD);
    assert_int_equal(rp_add(world, actor, Plain), RP_NOT_IN_WORLD);
    assert_int_equal(rp_remove(world, actor, Armor), RP_NOT_IN_WORLD);
    assert_int_equal(rp_set_parent(world, other, actor), RP_NOT_IN_WORLD);
}

static void a_retiring_actor_cannot_die_twice_or_change(void **state) {
    rp_world *world = *state;
    other = rp_spawn_empty(world);
    rp_actor dummy = rp_spawn(world, Dummy);
    watch("on_destroy");
    always("armor.on_destroy", try_to_change_a_retiring_actor);
    assert_ok(rp_despawn(world, dummy));
    assert_ok(rp_world_step(world));
    assert_notes("armor.on_destroy");
}

static void destroying_the_world_tears_down_like_a_despawn(void **state) {
    (void)state;
    rp_world *world = world_with(NULL, (rp_world_options){0});
    rp_actor parent = rp_spawn(world, Reactor);
    child_of(world, parent, rp_spawn(world, Dummy));
    assert_ok(rp_world_step(world));
    watch("on_disable on_destroy");
    rp_world_destroy(world);
    assert_notes("armor.on_disable armor.on_destroy core.on_disable core.on_destroy");
}

static void spawn_a_successor(rp_world *world, rp_actor actor UNUSED) {
    rp_spawn(world, Dummy);
}

static void destroying_the_world_ends_though_hooks_keep_spawning(void **state) {
    (void)state;
    rp_world *world = world_with(NULL, (rp_world_options){0});
    rp_spawn(world, Dummy);
    watch("awake on_destroy deinit");
    always("armor.on_destroy", spawn_a_successor);
    rp_world_destroy(world);
    assert_notes("armor.on_destroy armor.deinit");
}

static void a_failed_awake_leaves_no_component_and_gives_its_own_error(void **state) {
    rp_world *world = *state;
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_ok(rp_world_step(world));
    watch(LIFECYCLE);
    fail_at("brain.awake", 0);
    assert_int_equal(rp_add(world, dummy, Brain), AWAKE_ERROR);
    assert_ok(rp_world_step(world));
    assert_notes("brain.resume brain.awake brain.deinit");
    assert_false(rp_has(world, dummy, Brain));
    assert_true(rp_has(world, dummy, Armor));
}

static void a_failed_awake_undoes_the_spawn(void **state) {
    rp_world *world = *state;
    watch("awake on_destroy");
    fail_at("armor.awake", 0);
    rp_actor robot = {1, 1};
    assert_int_equal(rp_try_spawn(world, Robot, &robot), AWAKE_ERROR);
    assert_no_actor(robot);
    assert_int_equal(actor_count(world), 0);
    assert_notes("brain.awake armor.awake brain.on_destroy");
}

static void write_to_the_other(rp_world *world, rp_actor actor UNUSED) {
    rp_get(world, other, Core)->value++;
}

static void a_failed_awake_undoes_a_bulk_spawn_but_not_writes_to_others(void **state) {
    rp_world *world = *state;
    other = rp_spawn(world, Reactor);
    watch("on_destroy");
    always("armor.awake", write_to_the_other);
    fail_at("armor.awake", 2);
    assert_int_equal(rp_spawn_many(world, Dummy, 3, NULL), AWAKE_ERROR);
    assert_int_equal(actor_count(world), 1);
    assert_int_equal(rp_read(world, other, Core)->value, 33);
    assert_notes("armor.on_destroy armor.on_destroy");
}

static void spawn_a_reactor_and_a_dummy(rp_world *world, rp_actor actor UNUSED) {
    other = rp_spawn(world, Reactor);
    rp_spawn(world, Dummy);
}

static void a_queued_failure_is_logged_and_spares_other_spawns(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Dummy);
    once("armor.update", spawn_a_reactor_and_a_dummy);
    fail_at("core.awake", 0);
    assert_ok(rp_world_step(world));
    assert_false(rp_alive(world, other));
    assert_int_equal(actor_count(world), 2);
    assert_mentions(logged(), "core", "awake");
}

static void a_failed_awake_takes_along_what_was_added_on_top_of_it(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    fail_at("armor.awake", 0);
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_add(world, actor, Armor));
    assert_ok(rp_add(world, actor, Shield));
    assert_ok(rp_add(world, actor, Brain));
    assert_int_equal(rp_batch_end(world), AWAKE_ERROR);
    assert_false(rp_has(world, actor, Armor) || rp_has(world, actor, Shield));
    assert_true(rp_has(world, actor, Brain));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(creation_gives_resume_and_awake_and_the_boundary_gives_the_rest),
        WORLD_TEST(a_tick_runs_fixed_update_then_update_then_late_update),
        WORLD_TEST(embedded_components_and_markers_get_the_same_hooks),
        WORLD_TEST(an_inactive_actor_wakes_but_starts_only_when_activated),
        WORLD_TEST(later_changes_of_activity_never_start_again),
        WORLD_TEST(an_instance_can_die_without_having_started),
        WORLD_TEST(listed_components_go_first_and_added_ones_follow_by_name),
        WORLD_TEST(a_listed_component_that_is_added_again_keeps_its_place),
        WORLD_TEST(a_requirement_has_no_effect_on_order),
        WORLD_TEST(hooks_run_by_tile_then_component_then_lane),
        WORLD_TEST(order_follows_slots_and_not_the_history_of_spawns),
        WORLD_TEST(a_batch_is_complete_before_any_awake_and_hooks_come_in_waves),
        WORLD_TEST(a_bulk_spawn_is_complete_before_any_awake),
        WORLD_TEST(removal_disables_then_destroys_then_releases),
        WORLD_TEST(a_dying_actor_is_torn_down_in_reverse),
        WORLD_TEST(on_destroy_can_read_siblings_and_the_parent),
        WORLD_TEST(a_retiring_actor_cannot_die_twice_or_change),
        BARE_TEST(destroying_the_world_tears_down_like_a_despawn),
        BARE_TEST(destroying_the_world_ends_though_hooks_keep_spawning),
        WORLD_TEST(a_failed_awake_leaves_no_component_and_gives_its_own_error),
        WORLD_TEST(a_failed_awake_undoes_the_spawn),
        WORLD_TEST(a_failed_awake_undoes_a_bulk_spawn_but_not_writes_to_others),
        WORLD_TEST(a_queued_failure_is_logged_and_spares_other_spawns),
        WORLD_TEST(a_failed_awake_takes_along_what_was_added_on_top_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

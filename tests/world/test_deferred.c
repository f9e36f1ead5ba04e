// Changes that callbacks and batches queue, and how a boundary commits them.
#include "cast.h"

static rp_actor other;

static void add_then_try_to_use(rp_world *world, rp_actor actor UNUSED) {
    assert_ok(rp_add(world, actor, Plain));
    assert_false(rp_has(world, actor, Plain));
    assert_null(rp_get(world, actor, Plain));
    assert_int_equal(rp_set_field(world, actor, Plain, value, 5), RP_NOT_PRESENT);
    assert_ok(rp_put(world, actor, Plain, (Plain){.value = 6}));
}

static void note_the_plain(rp_world *world, rp_actor actor UNUSED) {
    note("%d", rp_read(world, actor, Plain)->value);
}

static void a_hook_sees_committed_membership_until_the_boundary(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Dummy);
    once("armor.update", add_then_try_to_use);
    once("armor.late_update", note_the_plain);
    assert_ok(rp_world_step(world));
    assert_notes("6");
}

static void queued_changes_are_checked_against_projected_membership(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_add(world, actor, Armor));
    assert_int_equal(rp_add(world, actor, Armor), RP_ALREADY_PRESENT);
    assert_ok(rp_add(world, actor, Shield));
    assert_int_equal(rp_remove(world, actor, Armor), RP_REQUIRED_BY_OTHER);
    assert_ok(rp_remove(world, actor, Shield));
    assert_int_equal(rp_remove(world, actor, Shield), RP_NOT_PRESENT);
    assert_ok(rp_remove(world, actor, Armor));
    assert_int_equal(rp_add(world, actor, Shield), RP_DEPENDENCY_MISSING);
    assert_ok(rp_batch_end(world));
    assert_int_equal(rp_list_components(world, actor, NULL, 0), 0);
}

static void a_queued_spawn_is_projected_to_have_its_types_components(void **state) {
    rp_world *world = *state;
    assert_ok(rp_batch_begin(world));
    rp_actor guard = rp_spawn(world, Guard);
    assert_int_equal(rp_add(world, guard, Armor), RP_ALREADY_PRESENT);
    assert_int_equal(rp_remove(world, guard, Armor), RP_REQUIRED_BY_OTHER);
    assert_ok(rp_remove(world, guard, Shield));
    assert_ok(rp_batch_end(world));
    assert_false(rp_has(world, guard, Shield));
}

static void what_is_queued_to_go_stays_readable_and_writable(void **state) {
    rp_world *world = *state;
    rp_actor robot = rp_spawn(world, Robot);
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_remove(world, robot, Brain));
    assert_ok(rp_set_field(world, robot, Brain, value, 3));
    assert_ok(rp_despawn(world, robot));
    assert_int_equal(rp_despawn(world, robot), RP_NOT_IN_WORLD);
    assert_true(rp_alive(world, robot));
    assert_int_equal(rp_read(world, robot, Brain)->value, 3);
    assert_ok(rp_batch_end(world));
    assert_false(rp_alive(world, robot));
}

static void a_queued_put_copies_its_value_and_waits(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_add(world, actor, Plain));
    assert_ok(rp_batch_begin(world));
    Plain plain = {.value = 8};
    assert_ok(rp_component_put(world, actor, RP_COMPONENT_OF(Plain), &plain, sizeof plain));
    plain.value = 9;
    assert_int_equal(rp_read(world, actor, Plain)->value, 1);
    assert_ok(rp_batch_end(world));
    assert_int_equal(rp_read(world, actor, Plain)->value, plain.value - 1);
}

static void spawn_a_prepared_robot(rp_world *world, rp_actor actor UNUSED) {
    rp_actor robot = rp_spawn(world, Robot);
    assert_false(rp_actor_is_null(robot) || rp_alive(world, robot));
    rp_get(world, actor, Armor)->target = robot;
    assert_ok(rp_put(world, robot, Armor, (Armor){.value = 77}));
    assert_ok(rp_add(world, robot, Plain));
    assert_ok(rp_set_position(world, robot, (rp_vec3){1, 2, 3}));
    assert_ok(rp_set_rotation_euler(world, robot, (rp_vec3){0, 90, 0}));
    assert_ok(rp_set_parent(world, robot, actor));
    assert_ok(rp_add_tag(world, robot, "new"));
    assert_ok(rp_set_name(world, robot, "junior"));
}

static void expect_a_prepared_robot(rp_world *world, rp_actor actor UNUSED) {
    assert_int_equal(rp_read(world, actor, Armor)->value, 77);
    assert_true(rp_has(world, actor, Plain) && rp_has_tag(world, actor, "new"));
    assert_near(rp_position(world, actor), 1, 2, 3);
    assert_near(rp_rotation_euler(world, actor), 0, 90, 0);
    assert_same_actor(rp_parent(world, actor), other);
}

static void what_is_queued_for_a_spawn_is_in_place_before_its_first_hook(void **state) {
    rp_world *world = *state;
    other = rp_spawn(world, Dummy);
    once("armor.update", spawn_a_prepared_robot);
    once("junior:brain.resume", expect_a_prepared_robot);
    watch("on_changed");
    assert_ok(rp_world_step(world));
    assert_true(rp_alive(world, rp_read(world, other, Armor)->target));
    assert_notes("");
}

static void commands_commit_in_order(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_put(world, actor, Plain, (Plain){.value = 5}));
    assert_ok(rp_remove(world, actor, Plain));
    assert_ok(rp_add(world, actor, Plain));
    assert_ok(rp_put(world, actor, Brain, (Brain){1}));
    assert_ok(rp_put(world, actor, Brain, (Brain){2}));
    assert_ok(rp_batch_end(world));
    assert_int_equal(rp_read(world, actor, Plain)->value, 1);
    assert_int_equal(rp_read(world, actor, Brain)->value, 2);
}

static void descendants_of_a_queued_despawn_are_retiring_too(void **state) {
    rp_world *world = *state;
    rp_actor parent = rp_spawn_empty(world), child = child_of(world, parent, rp_spawn_empty(world));
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_despawn(world, parent));
    assert_int_equal(rp_add(world, child, Plain), RP_NOT_IN_WORLD);
    assert_ok(rp_batch_end(world));
}

static void spawn_another(rp_world *world, rp_actor actor UNUSED) {
    rp_spawn(world, Dummy);
}

static void commands_raised_in_a_commit_wait_for_the_next_boundary(void **state) {
    rp_world *world = *state;
    always("armor.awake", spawn_another);
    rp_spawn(world, Dummy);
    assert_int_equal(actor_count(world), 1);
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_batch_end(world));
    assert_int_equal(actor_count(world), 2);
    assert_ok(rp_world_step(world));
    assert_in_range(actor_count(world), 3, 20);
}

static void only_the_outermost_batch_is_a_boundary(void **state) {
    rp_world *world = *state;
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_batch_begin(world));
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_ok(rp_batch_end(world));
    assert_false(rp_alive(world, dummy));
    assert_ok(rp_batch_end(world));
    assert_true(rp_alive(world, dummy));
    assert_int_not_equal(rp_batch_end(world), RP_OK);
}

static void what_lives_and_dies_in_one_commit_still_pairs_awake_with_on_destroy(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    watch("awake start on_destroy");
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_add(world, actor, Brain));
    assert_ok(rp_remove(world, actor, Brain));
    assert_ok(rp_despawn(world, rp_spawn(world, Dummy)));
    assert_ok(rp_batch_end(world));
    assert_notes("brain.awake brain.on_destroy armor.awake armor.on_destroy");
}

enum { OPERATIONS = 9, SEQUENCE_LENGTH = 4 };

static rp_status operate(rp_world *world, rp_actor *actor, int operation, int32_t value) {
    switch (operation) {
    case 0:
        return rp_try_spawn(world, Guard, actor);
    case 1:
        return rp_despawn(world, *actor);
    case 2:
        return rp_add(world, *actor, Armor);
    case 3:
        return rp_put(world, *actor, Armor, (Armor){.value = value});
    case 4:
        return rp_remove(world, *actor, Armor);
    case 5:
        return rp_add(world, *actor, Shield);
    case 6:
        return rp_remove(world, *actor, Shield);
    case 7:
        return rp_put(world, *actor, Plain, (Plain){.value = value});
    default:
        return rp_remove(world, *actor, Plain);
    }
}

static int instances;

static void count_awake(rp_world *world UNUSED, rp_actor actor UNUSED) {
    instances++;
}

static void count_destroy(rp_world *world UNUSED, rp_actor actor UNUSED) {
    instances--;
}

// Notes each status and the final state. The digits of `sequence` are the operations.
static void play(rp_world *world, int sequence, bool queued) {
    rp_actor actors[SEQUENCE_LENGTH + 1] = {rp_spawn(world, Dummy)};
    size_t last = 0;
    assert_ok(queued ? rp_batch_begin(world) : RP_OK);
    for (int i = 0; i < SEQUENCE_LENGTH; i++, sequence /= OPERATIONS) {
        last += sequence % OPERATIONS == 0;
        note("%d:%d", sequence % OPERATIONS,
             operate(world, &actors[last], sequence % OPERATIONS, 100 + i));
    }
    assert_ok(queued ? rp_batch_end(world) : RP_OK);
    for (size_t i = 0; i <= last; i++) {
        const Armor *armor = rp_read(world, actors[i], Armor);
        const Plain *plain = rp_read(world, actors[i], Plain);
        note("%d,%d,%d,%d", rp_alive(world, actors[i]), rp_has(world, actors[i], Shield),
             armor ? armor->value : -1, plain ? plain->value : -1);
        rp_despawn(world, actors[i]);
    }
}

static void every_short_sequence_ends_the_same_queued_or_immediate(void **state) {
    rp_world *world = *state;
    always("armor.awake", count_awake);
    always("armor.on_destroy", count_destroy);
    for (int sequence = 0; sequence < OPERATIONS * OPERATIONS * OPERATIONS * OPERATIONS;
         sequence++) {
        char immediate[256];
        play(world, sequence, false);
        (void)snprintf(immediate, sizeof immediate, "%s", take_notes());
        play(world, sequence, true);
        assert_notes(immediate);
        assert_int_equal(instances, 0);
    }
}

static void despawn_self(rp_world *world, rp_actor actor UNUSED) {
    assert_ok(rp_despawn(world, actor));
}

static void an_actor_that_despawns_itself_in_awake_starts_and_dies_once(void **state) {
    rp_world *world = *state;
    watch("awake start on_enable update on_disable on_destroy");
    once("armor.awake", despawn_self);
    assert_ok(rp_batch_begin(world));
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_ok(rp_batch_end(world));
    assert_true(rp_alive(world, dummy));
    assert_ok(rp_world_step(world));
    assert_notes("armor.awake armor.start armor.on_enable armor.on_disable armor.on_destroy");
}

static void put_a_plain(rp_world *world, rp_actor actor UNUSED) {
    assert_ok(rp_put(world, actor, Plain, (Plain){.value = 1}));
}

static void a_pending_command_does_not_reach_the_slots_next_actor(void **state) {
    rp_world *world = *state;
    once("armor.awake", put_a_plain);
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_ok(rp_despawn(world, dummy));
    rp_actor heir = rp_spawn(world, Dummy);
    assert_ok(rp_world_step(world));
    assert_false(rp_has(world, heir, Plain));
}

static void a_failed_spawn_takes_its_queued_children_along(void **state) {
    rp_world *world = *state;
    fail_at("core.awake", 0);
    assert_ok(rp_batch_begin(world));
    rp_actor child = child_of(world, rp_spawn(world, Reactor), rp_spawn(world, Dummy));
    assert_int_equal(rp_batch_end(world), AWAKE_ERROR);
    assert_false(rp_alive(world, child));
    assert_int_equal(actor_count(world), 0);
}

static void a_cycle_of_queued_changes_is_refused_when_it_is_queued(void **state) {
    rp_world *world = *state;
    rp_actor a = rp_spawn_empty(world), b = rp_spawn_empty(world);
    assert_ok(rp_batch_begin(world));
    rp_actor c = child_of(world, a, rp_spawn_empty(world));
    assert_ok(rp_set_parent(world, b, c));
    assert_int_equal(rp_set_parent(world, a, b), RP_CYCLE);
    assert_ok(rp_batch_end(world));
    assert_same_actor(rp_parent(world, b), c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_hook_sees_committed_membership_until_the_boundary),
        WORLD_TEST(queued_changes_are_checked_against_projected_membership),
        WORLD_TEST(a_queued_spawn_is_projected_to_have_its_types_components),
        WORLD_TEST(what_is_queued_to_go_stays_readable_and_writable),
        WORLD_TEST(a_queued_put_copies_its_value_and_waits),
        WORLD_TEST(what_is_queued_for_a_spawn_is_in_place_before_its_first_hook),
        WORLD_TEST(commands_commit_in_order),
        WORLD_TEST(descendants_of_a_queued_despawn_are_retiring_too),
        WORLD_TEST(commands_raised_in_a_commit_wait_for_the_next_boundary),
        WORLD_TEST(only_the_outermost_batch_is_a_boundary),
        WORLD_TEST(what_lives_and_dies_in_one_commit_still_pairs_awake_with_on_destroy),
        WORLD_TEST(every_short_sequence_ends_the_same_queued_or_immediate),
        WORLD_TEST(an_actor_that_despawns_itself_in_awake_starts_and_dies_once),
        WORLD_TEST(a_pending_command_does_not_reach_the_slots_next_actor),
        WORLD_TEST(a_failed_spawn_takes_its_queued_children_along),
        WORLD_TEST(a_cycle_of_queued_changes_is_refused_when_it_is_queued),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

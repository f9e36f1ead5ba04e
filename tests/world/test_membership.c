// Adding, putting and removing components, as the host does it: at once.
#include "cast.h"

static void membership_never_changes_an_actors_type_handle_or_address(void **state) {
    rp_world *world = *state;
    rp_actor robot = rp_spawn(world, Robot);
    const Armor *address = rp_read(world, robot, Armor);
    assert_ok(rp_add(world, robot, Plain));
    assert_ok(rp_remove(world, robot, Brain));
    assert_ok(rp_spawn_many(world, Robot, 5000, NULL));
    assert_ptr_equal(rp_read(world, robot, Armor), address);
    assert_ptr_equal(rp_type_of(world, robot), RP_ACTOR_TYPE_OF(Robot));
    assert_false(rp_has(world, robot, Brain));
}

static void an_embedded_components_membership_is_fixed_and_its_value_is_not(void **state) {
    rp_world *world = *state;
    rp_actor reactor = rp_spawn(world, Reactor);
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_int_equal(rp_remove_by_name(world, reactor, "core"), RP_NOT_ATTACHABLE);
    assert_int_equal(rp_add_by_name(world, dummy, "core"), RP_NOT_ATTACHABLE);
    assert_int_equal(rp_put(world, dummy, Core, (Core){1}), RP_NOT_ATTACHABLE);
    assert_ok(rp_put(world, reactor, Core, (Core){7}));
    assert_int_equal(rp_read(world, reactor, Core)->value, 7);
    assert_false(rp_has(world, dummy, Core));
}

static void add_takes_the_defaults_and_is_strict(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_add(world, actor, Plain));
    assert_int_equal(rp_read(world, actor, Plain)->other, 2);
    rp_get(world, actor, Plain)->other = 5;
    assert_int_equal(rp_add(world, actor, Plain), RP_ALREADY_PRESENT);
    assert_int_equal(rp_read(world, actor, Plain)->other, 5);
    assert_ok(rp_remove(world, actor, Plain));
    assert_int_equal(rp_remove(world, actor, Plain), RP_NOT_PRESENT);
}

static void put_takes_a_whole_value(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_put(world, actor, Plain, (Plain){.value = 3}));
    assert_int_equal(rp_read(world, actor, Plain)->other, 0);
    Plain plain = rp_defaults(Plain);
    plain.value = 4;
    assert_ok(rp_put(world, actor, Plain, plain));
    assert_int_equal(rp_read(world, actor, Plain)->value, 4);
    assert_int_equal(rp_read(world, actor, Plain)->other, 2);
}

static void note_the_armor(rp_world *world, rp_actor actor UNUSED) {
    note("%d", rp_read(world, actor, Armor)->value);
}

static void put_adds_with_its_value_and_overwrites_without_a_new_lifecycle(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    watch(LIFECYCLE " on_changed");
    once("armor.awake", note_the_armor);
    once("armor.on_changed", note_the_armor);
    assert_ok(rp_put(world, actor, Armor, (Armor){.value = 3}));
    assert_ok(rp_world_step(world));
    assert_notes("armor.resume armor.awake 3 armor.start armor.on_enable");
    assert_ok(rp_put(world, actor, Armor, (Armor){.value = 4}));
    assert_ok(rp_world_step(world));
    assert_notes("armor.on_changed 4");
}

static void a_write_never_adds(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_int_equal(rp_set_field(world, actor, Plain, value, 3), RP_NOT_PRESENT);
    assert_null(rp_get(world, actor, Plain));
    assert_false(rp_has(world, actor, Plain));
}

static void remove_then_add_gives_a_fresh_instance_with_the_components_own_defaults(void **state) {
    rp_world *world = *state;
    rp_actor guard = rp_spawn(world, Guard);
    assert_ok(rp_remove(world, guard, Shield));
    assert_ok(rp_world_step(world));
    assert_int_equal(rp_read(world, guard, Armor)->value, 99);
    watch(LIFECYCLE);
    assert_ok(rp_remove(world, guard, Armor));
    assert_ok(rp_add(world, guard, Armor));
    assert_ok(rp_world_step(world));
    assert_notes("armor.on_disable armor.on_destroy armor.deinit "
                 "armor.resume armor.awake armor.start armor.on_enable");
    assert_int_equal(rp_read(world, guard, Armor)->value, 10);
}

static void each_change_has_a_form_by_name(void **state) {
    rp_world *world = *state;
    rp_actor actor;
    assert_ok(rp_spawn_by_name(world, "dummy", &actor));
    assert_ok(rp_add_by_name(world, actor, "brain"));
    assert_ok(rp_put_by_name(world, actor, "brain", &(Brain){6}, sizeof(Brain)));
    assert_ok(rp_put_by_name(world, actor, "mark", NULL, 0));
    assert_ok(rp_remove_by_name(world, actor, "armor"));
    assert_int_equal(rp_read(world, actor, Brain)->value, 6);
    assert_true(rp_has_by_name(world, actor, "mark"));
    assert_false(rp_has_by_name(world, actor, "armor"));
}

static void unknown_names_are_refused_and_named(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn(world, Dummy);
    assert_int_equal(rp_add_by_name(world, actor, "brian"), RP_UNKNOWN_COMPONENT);
    assert_mentions(rp_world_error(world), "brian");
    assert_int_equal(rp_remove_by_name(world, actor, "brian"), RP_UNKNOWN_COMPONENT);
    assert_int_equal(rp_put_by_name(world, actor, "brian", &(Brain){0}, sizeof(Brain)),
                     RP_UNKNOWN_COMPONENT);
    assert_false(rp_has_by_name(world, actor, "brian"));
    assert_int_equal(rp_spawn_by_name(world, "robbot", &actor), RP_UNKNOWN_ACTOR_TYPE);
    assert_mentions(rp_world_error(world), "robbot");
    assert_no_actor(actor);
}

static void the_transform_is_mandatory(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_int_equal(rp_remove_by_name(world, actor, "transform"), RP_MANDATORY_COMPONENT);
    assert_int_not_equal(rp_add_by_name(world, actor, "transform"), RP_OK);
    assert_true(rp_has(world, actor, rp_transform));
}

static void nothing_is_added_to_meet_a_requirement(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_int_equal(rp_add(world, actor, Shield), RP_DEPENDENCY_MISSING);
    assert_mentions(rp_world_error(world), "shield", "armor");
    assert_int_equal(rp_put(world, actor, Shield, (Shield){1}), RP_DEPENDENCY_MISSING);
    assert_int_equal(rp_list_components(world, actor, NULL, 0), 0);
}

static void removing_a_requirement_is_refused(void **state) {
    rp_world *world = *state;
    rp_actor guard = rp_spawn(world, Guard);
    assert_int_equal(rp_remove(world, guard, Armor), RP_REQUIRED_BY_OTHER);
    assert_mentions(rp_world_error(world), "shield", "armor");
    assert_true(rp_has(world, guard, Armor) && rp_has(world, guard, Shield));
    assert_ok(rp_remove(world, guard, Shield));
    assert_ok(rp_remove(world, guard, Armor));
}

static void a_refused_call_changes_nothing(void **state) {
    rp_world *world = *state;
    rp_actor guard = rp_spawn(world, Guard);
    uint64_t before = rp_world_hash(world);
    assert_int_equal(rp_add(world, guard, Armor), RP_ALREADY_PRESENT);
    assert_int_equal(rp_remove(world, guard, Brain), RP_NOT_PRESENT);
    assert_int_equal(rp_remove(world, guard, Armor), RP_REQUIRED_BY_OTHER);
    assert_int_equal(rp_set_parent(world, guard, guard), RP_CYCLE);
    assert_int_not_equal(rp_put_by_name(world, guard, "plain", &(Plain){0}, sizeof(Plain) - 1),
                         RP_OK);
    assert_int_equal(rp_world_hash(world), before);
}

static void running_out_of_memory_is_a_refusal_like_any_other(void **state) {
    rp_world *world = *state;
    rp_actor dummy = rp_spawn(world, Dummy);
    uint64_t before = rp_world_hash(world);
    heap.exhausted = true;
    assert_int_equal(rp_spawn_many(world, Robot, 100000, NULL), RP_OUT_OF_MEMORY);
    heap.exhausted = false;
    assert_int_equal(rp_world_hash(world), before);
    assert_ok(rp_add(world, dummy, Brain));
}

static void a_reused_slot_inherits_nothing(void **state) {
    rp_world *world = *state;
    rp_actor parent = rp_spawn_empty(world);
    rp_actor old = named(world, child_of(world, parent, rp_spawn(world, Dummy)), "old");
    assert_ok(rp_add(world, old, Plain));
    assert_ok(rp_add_tag(world, old, "tag"));
    assert_ok(rp_set_layer(world, old, 3));
    assert_ok(rp_set_active(world, old, false));
    assert_ok(rp_set_position(world, old, (rp_vec3){1, 2, 3}));
    assert_ok(rp_remove(world, old, Armor));
    assert_ok(rp_despawn(world, old));
    rp_actor heir = rp_spawn(world, Dummy);
    assert_int_equal(heir.index, old.index);
    assert_true(rp_has(world, heir, Armor) && rp_effectively_active(world, heir));
    assert_false(rp_has(world, heir, Plain) || rp_has_tag(world, heir, "tag"));
    assert_string_equal(rp_name(world, heir), "");
    assert_int_equal(rp_layer(world, heir), 0);
    assert_no_actor(rp_parent(world, heir));
    assert_near(rp_position(world, heir), 0, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(membership_never_changes_an_actors_type_handle_or_address),
        WORLD_TEST(an_embedded_components_membership_is_fixed_and_its_value_is_not),
        WORLD_TEST(add_takes_the_defaults_and_is_strict),
        WORLD_TEST(put_takes_a_whole_value),
        WORLD_TEST(put_adds_with_its_value_and_overwrites_without_a_new_lifecycle),
        WORLD_TEST(a_write_never_adds),
        WORLD_TEST(remove_then_add_gives_a_fresh_instance_with_the_components_own_defaults),
        WORLD_TEST(each_change_has_a_form_by_name),
        WORLD_TEST(unknown_names_are_refused_and_named),
        WORLD_TEST(the_transform_is_mandatory),
        WORLD_TEST(nothing_is_added_to_meet_a_requirement),
        WORLD_TEST(removing_a_requirement_is_refused),
        WORLD_TEST(a_refused_call_changes_nothing),
        WORLD_TEST(running_out_of_memory_is_a_refusal_like_any_other),
        WORLD_TEST(a_reused_slot_inherits_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

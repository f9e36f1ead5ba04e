// Reaching components and single fields: by type, by accessor and by name.
#include "support.h"

RP_STRUCT(Voice, RP_FIELD(float, volume), RP_NATIVE(intptr_t, channel));
RP_COMPONENT(Hero, RP_FIELD(int32_t, hp, .unit = "points"), RP_FIELD(bool, brave),
             RP_FIELD(uint64_t, gold), RP_FIELD(rp_vec3, offset), RP_ARRAY(int16_t, slots, 4),
             RP_BOUNDED(int32_t, bag, 3), RP_OPTIONAL(int32_t, quest), RP_FIELD(rp_string, title),
             RP_FIELD(Voice, voice), RP_STATE(RP_FIELD(float, elapsed)));
RP_EMBEDDED(Body, RP_FIELD(int32_t, mass));

static void hero_changed(Hero *self UNUSED, rp_world *world, rp_actor actor, const char *path) {
    note("<%s>", path);
    trace(world, actor, "hero", "on_changed");
}

RP_DEFINE_COMPONENT(Hero, .name = "hero", .defaults = {.hp = 10, .bag = {1, {5}}},
                    .on_changed = hero_changed);
RP_DEFINE_COMPONENT(Body, .name = "body", .defaults = {.mass = 70});
RP_DEFINE_ACTOR(Knight, .components = RP_LIST(Hero, Body));

static void a_write_through_a_pointer_is_immediate_and_calls_no_hook(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    assert_ok(rp_batch_begin(world));
    rp_get(world, knight, Hero)->hp = 3;
    rp_require(world, knight, Body)->mass = 80;
    assert_int_equal(rp_read(world, knight, Hero)->hp, 3);
    assert_int_equal(rp_read(world, knight, Body)->mass, 80);
    assert_ok(rp_batch_end(world));
    assert_notes("");
}

static void a_pointer_outlasts_spawns_and_changes_of_membership(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    const Hero *reader = rp_read(world, knight, Hero);
    Hero *writer = rp_get(world, knight, Hero);
    assert_ok(rp_spawn_many(world, Knight, 10000, NULL));
    writer->hp = 4;
    assert_int_equal(reader->hp, 4);
    assert_int_equal(rp_read(world, knight, Hero)->hp, 4);
}

static void the_transform_gives_no_writable_pointer(void **state) {
    rp_world *world = *state;
    assert_null(rp_component_get(world, rp_spawn_empty(world), RP_COMPONENT_OF(rp_transform)));
}

static void paths_reach_nested_fields_and_are_passed_to_on_changed(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    assert_ok(rp_set_field(world, knight, Hero, state.elapsed, 1.5f));
    assert_ok(rp_set_field(world, knight, Hero, offset.y, 2));
    assert_ok(rp_set_field(world, knight, Hero, slots[2], 7));
    assert_notes("<state.elapsed> <offset.y> <slots[2]>");
    rp_vec3 offset = {0};
    assert_ok(rp_get_field(world, knight, Hero, offset, &offset));
    assert_near(offset, 0, 2, 0);
    assert_true(rp_read(world, knight, Hero)->state.elapsed == 1.5f);
}

static void numbers_convert_as_in_c(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    double fraction = -3.9, hp = 0;
    assert_ok(rp_set_field(world, knight, Hero, hp, fraction));
    assert_ok(rp_set_field(world, knight, Hero, brave, 256));
    assert_ok(rp_get_field(world, knight, Hero, hp, &hp));
    assert_true(hp == -3);
    assert_int_equal(rp_read(world, knight, Hero)->brave, true);
}

static void indexed_forms_check_their_bounds(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    int value = -1;
    assert_ok(rp_set_element(world, knight, Hero, slots, 3, 9));
    assert_notes("<slots[3]>");
    assert_int_equal(rp_set_element(world, knight, Hero, slots, 4, 9), RP_OUT_OF_BOUNDS);
    assert_int_equal(rp_set_element(world, knight, Hero, slots, -1, 9), RP_OUT_OF_BOUNDS);
    assert_int_equal(rp_get_element(world, knight, Hero, slots, UINT64_C(1) << 63, &value),
                     RP_OUT_OF_BOUNDS);
    assert_int_equal(value, -1);
    assert_ok(rp_get_element(world, knight, Hero, slots, 3, &value));
    assert_int_equal(value, 9);
}

static void a_list_ends_at_its_count(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    int32_t value = 0;
    assert_ok(rp_get_element(world, knight, Hero, bag.items, 0, &value));
    assert_int_equal(value, 5);
    assert_int_equal(rp_get_element(world, knight, Hero, bag.items, 1, &value), RP_OUT_OF_BOUNDS);
    assert_int_equal(rp_set_field(world, knight, Hero, bag.items[1], 6), RP_OUT_OF_BOUNDS);
    assert_int_not_equal(rp_set_field(world, knight, Hero, bag.count, 4), RP_OK);
    assert_ok(rp_set_field(world, knight, Hero, bag.count, 2));
    assert_ok(rp_set_element(world, knight, Hero, bag.items, 1, 6));
}

static void a_list_that_grows_shows_nothing_that_the_hash_left_out(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    rp_world *fork = rp_world_fork(world);
    rp_get(world, knight, Hero)->bag.items[1] = 66;
    assert_int_equal(rp_world_hash(world), rp_world_hash(fork));
    assert_ok(rp_set_field(world, knight, Hero, bag.count, 2));
    assert_ok(rp_set_field(fork, knight, Hero, bag.count, 2));
    assert_int_equal(rp_world_hash(world), rp_world_hash(fork));
    rp_world_destroy(fork);
}

static void an_optional_tells_no_component_from_no_value(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    int32_t quest = -1;
    assert_int_equal(rp_get_field(world, rp_spawn_empty(world), Hero, quest.value, &quest),
                     RP_NOT_PRESENT);
    assert_int_equal(rp_get_field(world, knight, Hero, quest.value, &quest), RP_NO_VALUE);
    assert_int_equal(quest, -1);
    assert_ok(rp_set_field(world, knight, Hero, quest.value, 0));
    assert_notes("<quest.value>");
    assert_ok(rp_get_field(world, knight, Hero, quest.value, &quest));
    assert_int_equal(quest, 0);
}

static void native_fields_and_structs_around_them_are_out_of_reach(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    Voice voice = {0};
    rp_accessor accessor;
    assert_int_equal(rp_set_field(world, knight, Hero, voice.channel, 3), RP_NATIVE_FIELD);
    assert_int_equal(rp_set_field(world, knight, Hero, voice, voice), RP_NATIVE_FIELD);
    assert_int_equal(rp_get_field(world, knight, Hero, voice, &voice), RP_NATIVE_FIELD);
    assert_int_equal(rp_accessor_bind(world, RP_COMPONENT_OF(Hero), "voice", &accessor),
                     RP_NATIVE_FIELD);
    assert_ok(rp_set_field(world, knight, Hero, voice.volume, 1));
}

static void typed_access_allocates_nothing(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    size_t calls = heap.calls;
    int32_t hp = 0;
    assert_ok(rp_set_field(world, knight, Hero, hp, 5));
    assert_ok(rp_set_element(world, knight, Hero, slots, 1, 5));
    assert_ok(rp_get_field(world, knight, Hero, hp, &hp));
    assert_int_equal(heap.calls, calls);
}

static void note_the_hp(rp_world *world, rp_actor actor UNUSED) {
    note("%d", rp_read(world, actor, Hero)->hp);
}

static void a_set_notifies_once_after_the_write_and_only_of_a_change(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    always("hero.on_changed", note_the_hp);
    assert_ok(rp_set_field(world, knight, Hero, hp, 10));
    assert_ok(rp_set_field(world, knight, Hero, hp, 9));
    assert_ok(rp_set_field(world, knight, Hero, hp, 9));
    assert_ok(rp_set_field(world, knight, Hero, title, "sir"));
    assert_ok(rp_set_field(world, knight, Hero, title, "sir"));
    assert_notes("<hp> 9 <title> 9");
}

static void raise_hp_and_gold(rp_world *world, rp_actor actor UNUSED) {
    assert_ok(rp_set_field(world, actor, Hero, hp, rp_read(world, actor, Hero)->hp + 1));
    assert_ok(rp_set_field(world, actor, Hero, gold, 1));
}

static void a_set_from_on_changed_does_not_notify_its_own_field_again(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    always("hero.on_changed", raise_hp_and_gold);
    assert_ok(rp_set_field(world, knight, Hero, hp, 0));
    assert_notes("<hp> <gold>");
    assert_int_equal(rp_read(world, knight, Hero)->hp, 2);
}

static void pass_it_on(rp_world *world, rp_actor actor UNUSED) {
    rp_status status = rp_set_field(world, rp_find_next(world, actor), Hero, hp, 0);
    if (status != RP_OK) {
        note("%s", status == RP_OVER_LIMIT ? "limit" : "other");
    }
}

static void a_chain_of_notifications_ends_at_a_limit(void **state) {
    rp_world *world = *state;
    rp_actor knights[100];
    assert_ok(rp_spawn_many(world, Knight, 100, knights));
    always("hero.on_changed", pass_it_on);
    assert_ok(rp_set_field(world, knights[0], Hero, hp, 0));
    assert_mentions(take_notes(), "<hp> limit");
    assert_int_equal(rp_read(world, knights[30], Hero)->hp, 0);
    assert_int_equal(rp_read(world, knights[34], Hero)->hp, 10);
}

static void remove_the_hero(rp_world *world, rp_actor actor UNUSED) {
    assert_ok(rp_remove(world, actor, Hero));
    assert_true(rp_has(world, actor, Hero));
}

static void on_changed_queues_like_any_callback(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    once("hero.on_changed", remove_the_hero);
    assert_ok(rp_set_field(world, knight, Hero, hp, 0));
    assert_ok(rp_world_step(world));
    assert_false(rp_has(world, knight, Hero));
}

static void an_overwrite_notifies_with_an_empty_path(void **state) {
    rp_world *world = *state;
    assert_ok(rp_put(world, rp_spawn(world, Knight), Hero, (Hero){.hp = 1}));
    assert_notes("<>");
}

static void a_view_resolves_afresh_each_time(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    RP_VIEW(Hero) view = rp_view(knight, Hero);
    rp_view_get(world, view)->hp = 2;
    assert_ok(rp_world_step(world));
    assert_int_equal(rp_view_read(world, view)->hp, 2);
    assert_ok(rp_remove(world, knight, Hero));
    assert_null(rp_view_get(world, view));
    assert_ok(rp_add(world, knight, Hero));
    assert_int_equal(rp_view_read(world, view)->hp, 10);
    assert_ok(rp_despawn(world, knight));
    rp_spawn(world, Knight);
    assert_null(rp_view_read(world, view));
}

static void an_accessor_works_on_any_actor_at_any_time(void **state) {
    rp_world *world = *state;
    rp_accessor hp = rp_accessor_of(world, Hero, hp);
    for (int32_t value = 0; value < 2; value++) {
        rp_actor knight = rp_spawn(world, Knight);
        assert_ok(rp_world_step(world));
        assert_ok(rp_accessor_set(world, knight, &hp, RP_TYPE(int32_t), &value, sizeof value));
        assert_int_equal(rp_read(world, knight, Hero)->hp, value);
    }
    assert_notes("<hp> <hp>");
    int32_t value = 0;
    assert_int_equal(
        rp_accessor_get(world, rp_spawn_empty(world), &hp, RP_TYPE(int32_t), &value, sizeof value),
        RP_NOT_PRESENT);
}

static void an_accessor_names_its_value_and_element_types(void **state) {
    rp_world *world = *state;
    assert_string_equal(rp_accessor_of(world, Hero, offset.y).type->name, "float");
    assert_string_equal(rp_accessor_of(world, Hero, slots).type->element->name, "int16_t");
    assert_string_equal(rp_accessor_of(world, Hero, bag).type->element->name, "int32_t");
    assert_string_equal(rp_accessor_of(world, Hero, hp).field->meta.unit, "points");
}

static void access_by_name_checks_type_and_size(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    int64_t room = 0;
    assert_int_equal(rp_set_field_by_name(world, knight, "hero", "hp", RP_TYPE(float), &room, 4),
                     RP_WRONG_TYPE);
    assert_mentions(rp_world_error(world), "hp", "int32_t", "float");
    assert_int_equal(rp_set_field_by_name(world, knight, "hero", "hp", RP_TYPE(uint32_t), &room, 4),
                     RP_WRONG_TYPE);
    assert_int_equal(rp_get_field_by_name(world, knight, "hero", "hp", RP_TYPE(int32_t), &room, 8),
                     RP_WRONG_TYPE);
    assert_int_equal(
        rp_set_field_by_name(world, knight, "hero", "title", RP_TYPE(uint64_t), &room, 8),
        RP_WRONG_TYPE);
    assert_int_equal(rp_get_field_by_name(world, knight, "heron", "hp", RP_TYPE(int32_t), &room, 4),
                     RP_UNKNOWN_COMPONENT);
    assert_int_equal(rp_read(world, knight, Hero)->hp, 10);
}

static void a_64_bit_integer_keeps_every_bit(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    uint64_t gold = 0;
    assert_ok(rp_set_field(world, knight, Hero, gold, UINT64_MAX - 1));
    assert_ok(
        rp_get_field_by_name(world, knight, "hero", "gold", RP_TYPE(uint64_t), &gold, sizeof gold));
    gold--;
    assert_ok(
        rp_set_field_by_name(world, knight, "hero", "gold", RP_TYPE(uint64_t), &gold, sizeof gold));
    assert_int_equal(rp_read(world, knight, Hero)->gold, UINT64_MAX - 2);
}

static void a_bad_path_leaves_an_accessor_that_is_refused(void **state) {
    rp_world *world = *state;
    rp_actor knight = rp_spawn(world, Knight);
    const char *paths[] = {"h",
                           "hpp",
                           "hp.",
                           ".hp",
                           "hp.x",
                           "hp[0]",
                           "offset..y",
                           "slots[",
                           "slots[]",
                           "slots[1",
                           "slots[-1]",
                           "slots[4]",
                           "slots[1]x",
                           "slots[18446744073709551617]",
                           "bag.items[3]",
                           "elapsed"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        rp_accessor accessor;
        int32_t value = 0;
        if (rp_accessor_bind(world, RP_COMPONENT_OF(Hero), paths[i], &accessor) == RP_OK) {
            note("%s", paths[i]);
        } else {
            assert_int_not_equal(
                rp_accessor_set(world, knight, &accessor, RP_TYPE(int32_t), &value, 4), RP_OK);
        }
    }
    assert_notes("");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_write_through_a_pointer_is_immediate_and_calls_no_hook),
        WORLD_TEST(a_pointer_outlasts_spawns_and_changes_of_membership),
        WORLD_TEST(the_transform_gives_no_writable_pointer),
        WORLD_TEST(paths_reach_nested_fields_and_are_passed_to_on_changed),
        WORLD_TEST(numbers_convert_as_in_c),
        WORLD_TEST(indexed_forms_check_their_bounds),
        WORLD_TEST(a_list_ends_at_its_count),
        WORLD_TEST(a_list_that_grows_shows_nothing_that_the_hash_left_out),
        WORLD_TEST(an_optional_tells_no_component_from_no_value),
        WORLD_TEST(native_fields_and_structs_around_them_are_out_of_reach),
        WORLD_TEST(typed_access_allocates_nothing),
        WORLD_TEST(a_set_notifies_once_after_the_write_and_only_of_a_change),
        WORLD_TEST(a_set_from_on_changed_does_not_notify_its_own_field_again),
        WORLD_TEST(a_chain_of_notifications_ends_at_a_limit),
        WORLD_TEST(on_changed_queues_like_any_callback),
        WORLD_TEST(an_overwrite_notifies_with_an_empty_path),
        WORLD_TEST(a_view_resolves_afresh_each_time),
        WORLD_TEST(an_accessor_works_on_any_actor_at_any_time),
        WORLD_TEST(an_accessor_names_its_value_and_element_types),
        WORLD_TEST(access_by_name_checks_type_and_size),
        WORLD_TEST(a_64_bit_integer_keeps_every_bit),
        WORLD_TEST(a_bad_path_leaves_an_accessor_that_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

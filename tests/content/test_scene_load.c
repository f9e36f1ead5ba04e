// What a good scene builds.
#include "game.h"

#include <uchar.h>

#define READ(world, id, T)                                                                         \
    ((const T *)rp_component_read(world, rp_find(world, id), RP_COMPONENT_OF(T)))

static void assert_is(rp_world *world, rp_actor actor, const char *id) {
    assert_string_equal(rp_id(world, actor), id);
}

static void a_file_of_version_1_still_loads(void **state) {
    rp_world *world = *state;
    assert_int_equal(rp_scene_load(world, KEPT_SCENE, NULL), RP_OK);
    rp_actor lamp = rp_find(world, "灯");
    assert_ptr_equal(rp_type_of(world, lamp), RP_ACTOR_TYPE_OF(Lamp));
    assert_string_equal(rp_name(world, lamp), "North lamp");
    assert_is(world, rp_parent(world, lamp), "hall");
    assert_int_equal(rp_layer(world, lamp), 3);
    assert_false(rp_active(world, lamp));
    assert_true(rp_position(world, lamp).y == 2.5f);
    assert_true(rp_rotation_euler(world, lamp).y == -90);
    assert_true(rp_has(world, lamp, Glow) && !rp_enabled(world, lamp, Glow));
    assert_false(rp_has(world, rp_find(world, "dark"), Glow));
    assert_true(rp_has_tag(world, rp_find(world, "hall"), "lit"));
    assert_true(rp_has(world, rp_find(world, "hall"), Frozen));
    const Kit *kit = READ(world, "hall", Kit);
    assert_true(kit->flag && kit->team == TEAM_BLUE && kit->slots[2] == 3);
    assert_string_equal(rp_string_text(world, kit->title), "a \"b\"\n");
    assert_string_equal(rp_string_text(world, kit->mesh.path), "hall.glb");
    assert_true(kit->spare.has_value && kit->spare.value.amount == 9);
    assert_is(world, kit->owner.value, "hall");
    assert_int_equal(rp_read_resource(world, Round)->score, 12);
}

static void comments_trailing_commas_and_loose_numbers_load(void **state) {
    load(*state,
         "\xef\xbb\xbf// it's \xff\r\n{'actors': [{'components': {'numbers': {'i8': 3.0,"
         "'u16': ' 4', /* ] */ 'i32': 1.5e3, 'single': '.5', 'wide': +2., // }\r\n},},"
         "\xc2\xa0'name': 'a//b /* c */,]', 'parent': null, 'id': 'a',},], '$schema': 'x',}");
    const Numbers *numbers = READ(*state, "a", Numbers);
    assert_true(numbers->i8 == 3 && numbers->u16 == 4 && numbers->i32 == 1500);
    assert_true(numbers->single == 0.5f && numbers->wide == 2);
    assert_string_equal(rp_name(*state, rp_find(*state, "a")), "a//b /* c */,]");
}

static void utf16_loads_in_both_byte_orders_with_or_without_a_mark(void **state) {
    (void)state;
    static const char16_t scene[] = u"\ufeff{\"actors\": [{\"id\": \"é灯\U0001F525\"}]}";
    for (size_t form = 0; form < 4; form++) {
        char bytes[sizeof scene];
        size_t size = 0;
        for (const char16_t *unit = scene + form / 2; *unit; unit++, size += 2) {
            bytes[size + form % 2] = (char)(*unit & 0xff);
            bytes[size + 1 - form % 2] = (char)(*unit >> 8);
        }
        rp_world *world = create_world(NULL);
        assert_int_equal(rp_scene_load_text(world, bytes, size - 1, NULL), RP_BAD_INPUT);
        assert_int_equal(rp_scene_load_text(world, bytes, size, NULL), RP_OK);
        assert_true(rp_alive(world, rp_find(world, "é灯\U0001F525")));
        rp_world_destroy(world);
    }
}

static void wide_integers_are_exact(void **state) {
    load(*state, WITH("'numbers': {'u64': 18446744073709551615, 'i64': -9007199254740993.0}"));
    assert_int_equal(READ(*state, "a", Numbers)->u64, UINT64_MAX);
    assert_int_equal(READ(*state, "a", Numbers)->i64, -9007199254740993);
}

static void values_are_patched_over_the_defaults_of_the_actor_type(void **state) {
    rp_world *world = *state;
    load(world, "{'actors': [{'id': 'a', 'type': 'lamp', 'transform': {'scale': {'y': 5}},"
                "'components': {'spin': {}, 'kit': {'offset': {'y': 0}, 'held': {'label': 'x'}}}},"
                "{'id': 'b', 'components': {'spin': {}}}]}");
    assert_true(READ(world, "a", Spin)->speed == 10 && READ(world, "b", Spin)->speed == 45);
    const Kit *kit = READ(world, "a", Kit);
    assert_true(kit->offset.x == 1 && kit->offset.y == 0 && kit->held.amount == 5);
    assert_string_equal(rp_string_text(world, kit->mesh.path), "cube.obj");
    rp_vec3 scale = rp_scale(world, rp_find(world, "a"));
    assert_true(scale.x == 2 && scale.y == 5);
}

static void list_items_and_filled_optionals_start_with_their_default_texts(void **state) {
    load(*state, WITH("'kit': {'bag': [{'amount': 1}], 'spare': {}, 'owner': null}"));
    const Kit *kit = READ(*state, "a", Kit);
    assert_int_equal(kit->bag.count, 1);
    assert_string_equal(rp_string_text(*state, kit->bag.items[0].label), "thing");
    assert_string_equal(rp_string_text(*state, kit->spare.value.label), "thing");
    assert_false(kit->owner.has_value);
}

static void a_colour_without_alpha_is_opaque(void **state) {
    load(*state, WITH("'kit': {'tint': [0, 0.5, 0]}"));
    assert_true(READ(*state, "a", Kit)->tint.a == 1 && READ(*state, "a", Kit)->tint.g == 0.5f);
}

static void a_rotation_is_three_angles_or_a_quaternion(void **state) {
    load(*state, "{'actors': [{'id': 'a', 'transform': {'rotation': [0, 1, 0, 0]}},"
                 "{'id': 'b', 'transform': {'rotation': {'y': 180}}},"
                 "{'id': 'c', 'components': {'kit': {'turn': [0, 180, 0]}}}]}");
    assert_true(rp_rotation(*state, rp_find(*state, "a")).y == 1);
    assert_true(rp_rotation(*state, rp_find(*state, "b")).y == 1);
    assert_true(READ(*state, "c", Kit)->turn.y == 1);
}

static void a_former_name_still_works(void **state) {
    load(*state, WITH("'spin': {'pace': 7}"));
    assert_true(READ(*state, "a", Spin)->speed == 7);
}

static void types_answer_to_their_former_names(void **state) {
    rp_world *world = *state;
    load(world, "{'resources': {'bout': {'score': 2}}, 'actors': [{'id': 'a', 'type': 'lantern'},"
                "{'id': 'b', 'components': {'glow': {}, 'whirl': {'pace': 7}}}]}");
    assert_int_equal(rp_read_resource(world, Round)->score, 2);
    assert_string_equal(rp_type_of(world, rp_find(world, "a"))->name, "lamp");
    assert_true(READ(world, "b", Spin)->speed == 7);
    char *text = saved(world);
    assert_false(strstr(text, "bout") || strstr(text, "lantern") || strstr(text, "whirl"));
    free(text);

    assert_refused(world, WITH("'twirl': {}, 'spin': {}"),
                   "1:40: actor 'a': component 'spin' is given twice, once by a former name");
    assert_refused(world, WITH("'twirl': {}, 'whirl': null"), "is given twice");
    assert_refused(world, "{'resources': {'round': {}, 'bout': {}}}", "'round' is given twice");
    assert_refused(world, WITH("'bout': {}"), "'round' belongs in the scene's 'resources'");
    assert_refused(world, "{'actors': [{'type': 'lamp', 'components': {'twirl': null}}]}",
                   "'glow' requires 'spin'");
}

static void a_named_resource_is_overwritten_but_keeps_its_state(void **state) {
    *rp_get_resource(*state, Round) = (Round){.lives = 1, .state = {.clock = 8}};
    load(*state, "{}");
    assert_int_equal(rp_read_resource(*state, Round)->lives, 1);
    load(*state, "{'resources': {'round': {'score': 2}}}");
    const Round *now = rp_read_resource(*state, Round);
    assert_true(now->score == 2 && now->lives == 3 && now->state.clock == 8);
}

static const char pair[] =
    "{'actors': [{'id': 'a', 'parent': 'b', 'components': {'follow': {'target': 'b'}}},"
    "{'id': 'b', 'components': {'follow': {'target': 'a'}}}]}";

static void each_copy_of_a_scene_keeps_its_references_to_itself(void **state) {
    rp_world *world = *state;
    for (int copy = 0; copy < 6; copy++)
        load(world, pair);
    assert_is(world, READ(world, "a", Follow)->target, "b");
    assert_is(world, READ(world, "2/b", Follow)->target, "2/a");
    assert_is(world, READ(world, "6/a", Follow)->target, "6/b");
    assert_is(world, rp_parent(world, rp_find(world, "3/a")), "3/b");
}

static void a_prefix_that_is_in_use_is_refused(void **state) {
    rp_scene_options options = {.name = "east.json", .prefix = "east"};
    assert_int_equal(rp_scene_load(*state, KEPT_SCENE, &options), RP_OK);
    assert_is(*state, READ(*state, "east/hall", Follow)->target, "east/灯");
    assert_int_equal(rp_scene_load(*state, KEPT_SCENE, &options), RP_BAD_INPUT);
    assert_contains(rp_world_error(*state),
                    "east.json:11:13: the id 'east/hall' is already in use");
}

static void an_entry_with_no_id_never_takes_that_of_a_later_one(void **state) {
    rp_world *world = *state;
    const char *scene = "{'actors': [{'name': 'nameless'}, {'id': 'e_cs0x0', 'name': 'first'},"
                        "{'id': 'e_cs0x1', 'name': 'second'}]}";
    load(world, scene);
    assert_string_equal(rp_name(world, rp_find(world, "e_cs0x0")), "first");
    assert_string_equal(rp_name(world, rp_find(world, "e_cs0x1")), "second");
    assert_is(world, rp_find_named(world, "nameless", RP_NULL_ACTOR), "e_cs0x2");
    load(world, scene);
    assert_string_equal(rp_name(world, rp_find(world, "2/e_cs0x0")), "first");
}

static int probed;

static void check_view(rp_world *world, rp_actor actor, const rp_scene_view *view) {
    probed++;
    assert_string_equal(rp_scene_view_file(view), "scene");
    assert_int_equal(rp_scene_view_line(view), 2);
    assert_string_equal(rp_scene_view_id(view), "a");
    const char *given[] = {NULL, "", "offset.y", "bag.items[0].amount", "slots[2]", "spare.value"};
    for (size_t i = 0; i < sizeof given / sizeof *given; i++)
        assert_true(rp_scene_view_has(view, "kit", given[i]));
    const char *others[] = {"flag", "offset.x", "bag.items[0].label", "bag.items[1]", "nothing"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        assert_false(rp_scene_view_has(view, "kit", others[i]));
    assert_true(rp_scene_view_has(view, "spin", "speed"));
    assert_true(rp_scene_view_has(view, "transform", "position.z"));
    assert_false(rp_scene_view_has(view, "glow", NULL));
    assert_string_equal(rp_name(world, rp_parent(world, actor)), "later");
}

static void awake_sees_its_entry_and_the_finished_scene(void **state) {
    on_probe = check_view;
    load(*state, "{'actors': [\n{'id': 'a', 'type': 'lamp', 'parent': 'b', 'transform': "
                 "{'position': [0, 0, 0]},"
                 "'components': {'probe': {}, 'spin': {'rate': 10}, 'kit': {'offset': {'y': 2},"
                 "'bag': [{'amount': 1}], 'slots': [0, 0, 0], 'spare': {}}}}, {'id': 'b', 'name': "
                 "'later'}]}");
    assert_int_equal(probed, 1);
    assert_false(rp_scene_view_has(NULL, "kit", NULL));
    assert_string_equal(rp_scene_view_id(NULL), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_file_of_version_1_still_loads),
        WORLD_TEST(comments_trailing_commas_and_loose_numbers_load),
        WORLD_TEST(utf16_loads_in_both_byte_orders_with_or_without_a_mark),
        WORLD_TEST(wide_integers_are_exact),
        WORLD_TEST(values_are_patched_over_the_defaults_of_the_actor_type),
        WORLD_TEST(list_items_and_filled_optionals_start_with_their_default_texts),
        WORLD_TEST(a_colour_without_alpha_is_opaque),
        WORLD_TEST(a_rotation_is_three_angles_or_a_quaternion),
        WORLD_TEST(a_former_name_still_works),
        WORLD_TEST(types_answer_to_their_former_names),
        WORLD_TEST(a_named_resource_is_overwritten_but_keeps_its_state),
        WORLD_TEST(each_copy_of_a_scene_keeps_its_references_to_itself),
        WORLD_TEST(a_prefix_that_is_in_use_is_refused),
        WORLD_TEST(an_entry_with_no_id_never_takes_that_of_a_later_one),
        WORLD_TEST(awake_sees_its_entry_and_the_finished_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

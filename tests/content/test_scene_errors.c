// What a bad scene is told. Every case also checks that the world's hash stays as it was.
#include "game.h"

static void every_error_is_reported_in_the_order_of_the_file(void **state) {
    assert_refused(
        *state,
        "{'actors': [\n"
        " {'id': 'lämp', 'components': {'spin': {'sped': 1}}},\n"
        " {'id': 'b', 'type': 'lump', 'layer': 1, 'layer': 2},\n"
        " {'id': 'b', 'parent': 'lamp'}\n"
        "], 'resources': {'rund': {}}}",
        "scene:2:41: actor 'lämp': component 'spin' has no field 'sped'; did you mean 'speed'?\n"
        "scene:3:22: actor 'b': unknown actor type 'lump'; did you mean 'lamp'?\n"
        "scene:3:42: duplicate key 'layer'; it is also on line 3\n"
        "scene:4:9: duplicate id 'b'; it is also on line 3\n"
        "scene:4:24: actor 'b': 'parent' refers to 'lamp', but no actor has that id; did you mean "
        "'lämp'?\n"
        "scene:5:18: unknown resource 'rund'; did you mean 'round'?");
}

static void comments_and_line_ends_do_not_shift_positions(void **state) {
    assert_refused(*state, "\xef\xbb\xbf/* é\r\n */ {\r/* 灯 */ 'actor': []}",
                   "scene:3:9: unknown key 'actor'; did you mean 'actors'?");
}

static void a_key_is_repeated_even_if_it_is_spelt_with_escapes(void **state) {
    assert_refused(*state, WITH("'spin': {'speed': [1, {}], 'spe\\u0065d': 2, 'x': 1}"),
                   "scene:1:67: duplicate key 'speed'; it is also on line 1\n"
                   "scene:1:84: actor 'a': component 'spin' has no field 'x'");
}

static void syntax_errors_point_at_their_token(void **state) {
    assert_refused(*state, "{'actors': []\n 'version': 1}",
                   "scene:2:2: ',' or '}' expected near ''version''");
    assert_refused(*state, "[1 23.5]", "scene:1:4: ',' or ']' expected near '23.5'");
    assert_refused(*state, "{'version': 1.2.3}", "scene:1:13: invalid token near '1.2.3'");
    assert_refused(*state, "{actors: []}", "scene:1:2: string or '}' expected near 'actors'");
    assert_refused(*state, "{'actors': [,]}", "scene:1:13: unexpected token");
    assert_refused(*state, "{'actors': [{},,]}", "scene:1:16: unexpected token");
    assert_refused(*state, "{'actors': [", "scene:1:13: the text ends too early");
    assert_refused(*state, "{} {}", "scene:1:4: end of file expected");
    assert_refused(*state, "{} /* x", "scene:1:4: this comment is never closed");
    assert_refused(*state, " // nothing\n", "scene:1:1: the file is empty");
    assert_refused(*state, "", "the file is empty");
    assert_refused(*state, "{'name': 'caf\xe9'}", "scene:1:14: this is not UTF-8");
    assert_refused(*state, "{'name': 'a\\u0000'}", "scene:1:10: text cannot hold \\u0000");
}

static void a_newer_version_is_the_only_complaint(void **state) {
    assert_refused(*state, "{'portals': 1, 'version': 2}", "version 2 is newer");
    assert_null(strstr(rp_world_error(*state), "portals"));
}

static void the_wrong_shape_is_named(void **state) {
    assert_refused(*state, "[]", "a scene must be an object");
    assert_refused(*state, "{'actors': {}}", "'actors' must be a list, not an object");
    assert_refused(*state, "{'actors': [3]}", "must be an object, not 3");
    assert_refused(*state, "{'actors': [{'id': 3}]}", "'id' must be text in quotes, not 3");
    assert_refused(*state, "{'actors': [{'id': ''}]}", "'id' cannot be empty");
    assert_refused(*state, "{'actors': [{'tags': [1]}]}", "must be text in quotes, not 1");
    assert_refused(*state, "{'actors': [{'layer': 64}]}", "from 0 to 63, not 64");
    assert_refused(*state, "{'actors': [{'active': 'no'}]}", "'active' must be true or false");
    assert_refused(*state, "{'actors': [{'transform': {'rotation': [0, 0, 0, 0]}}]}",
                   "not a rotation");
}

static void misplaced_keys_are_told_where_to_go(void **state) {
    assert_refused(*state, "{'actors': [{'spin': {}}]}", "'spin' belongs inside 'components'");
    assert_refused(*state, "{'actors': [{'position': []}]}", "belongs inside 'transform'");
    assert_refused(*state, WITH("'round': {}"), "belongs in the scene's 'resources'");
    assert_refused(*state, WITH("'transform': {}"), "belongs beside");
    assert_refused(*state, "{'resources': {'spin': {}}}", "belongs in an actor's");
    assert_refused(*state, WITH("'spon': null"), "unknown component 'spon'; did you mean 'spin'?");
}

static void a_value_of_the_wrong_type_is_named_by_its_path(void **state) {
    assert_refused(*state, WITH("'kit': {'bag': [{}, {'amount': 1.5}]}"),
                   "component 'kit': field 'bag[1].amount' must be a whole number, not 1.5");
    assert_refused(*state, WITH("'kit': {'offset': [1, 'x', 3]}"), "'offset.y' must be a number");
    assert_refused(*state, WITH("'kit': {'offset': [1, 2]}"), "a list of 3 numbers, not 2");
    assert_refused(*state, WITH("'kit': {'slots': [1]}"), "exactly 3 items, not 1");
    assert_refused(*state, WITH("'kit': {'bag': [{}, {}, {}]}"), "at most 2 items, not 3");
    assert_refused(*state, WITH("'kit': {'team': 'blu'}"), "did you mean 'blue'?");
    assert_refused(*state, WITH("'kit': {'team': 1}"), "must be a name such as 'red'");
    assert_refused(*state, WITH("'kit': {'title': 1}"), "must be text in quotes");
    assert_refused(*state, WITH("'frozen': true"), "must be {}, not true");
    assert_refused(*state, WITH("'follow': {'target': 'b'}"), "refers to 'b', but no actor");
}

static void numbers_out_of_range_are_refused(void **state) {
    assert_refused(*state, WITH("'spin': {'speed': -0.5}"), "-0.5 is not from 0 to 720");
    assert_refused(*state, WITH("'spin': {'speed': 'NaN'}"), "out of range");
    assert_refused(*state, WITH("'numbers': {'i8': 128}"), "128 is not from -128 to 127");
    assert_refused(*state, WITH("'numbers': {'u16': -1}"), "-1 is not from 0 to 65535");
    assert_refused(*state, WITH("'numbers': {'u64': 18446744073709551616}"), "out of range");
    assert_refused(*state, WITH("'numbers': {'bounded': 9007199254740993}"), "out of range");
    assert_refused(*state, WITH("'numbers': {'bounded': -6}"), "out of range");
    assert_refused(*state, WITH("'numbers': {'single': 1e39}"), "does not fit in float");
    assert_refused(*state, WITH("'numbers': {'wide': 1e999}"), "does not fit in double");
    assert_refused(*state, WITH("'numbers': {'fixed': 1e12}"), "does not fit in rp_fixed");
    load(*state, WITH("'numbers': {'tenth': 0.1, 'bounded': -5}, 'spin': {'speed': 0}"));
}

static void only_authored_fields_can_be_given(void **state) {
    assert_refused(*state, WITH("'spin': {'state': {}}"), "'state' belongs to the simulation");
    assert_refused(*state, WITH("'spin': {'elapsed': 1}"), "it is inside 'state'");
    assert_refused(*state, WITH("'spin': {'cache': 1}"), "'cache' is transient");
    assert_refused(*state, WITH("'spin': {'handle': 1}"), "'handle' is native");
    assert_refused(*state, WITH("'spin': {'enabled': false}"), "has no field 'enabled'");
    assert_refused(*state, WITH("'spin': {'rate': 1, 'speed': 2}"), "is given twice");
}

static void storage_and_requirements_are_checked(void **state) {
    assert_refused(*state, WITH("'mass': {}"), "only an actor whose type lists it");
    assert_refused(*state, "{'actors': [{'type': 'rock', 'components': {'mass': null}}]}",
                   "cannot be taken off");
    assert_refused(*state, WITH("'glow': {}"), "'glow' requires 'spin'");
    assert_refused(*state, "{'actors': [{'type': 'lamp', 'components': {'spin': null}}]}",
                   "'glow' requires 'spin'");
    load(*state, WITH("'glow': {}, 'spin': {}"));
}

static void a_parent_cycle_is_reported_once(void **state) {
    assert_refused(*state, "{'actors': [{'id': 'a', 'parent': 'a'}]}", "in a cycle of 1");
    assert_refused(
        *state,
        "{'actors': [{'parent': 'a'}, {'id': 'a', 'parent': 'b'}, {'id': 'b', 'parent': 'a'}]}",
        "scene:1:52: actor 'a': parent 'b' makes it its own ancestor, in a cycle of 2");
    assert_null(strchr(rp_world_error(*state), '\n'));
}

static void a_failed_awake_gives_its_status_and_place_and_undoes_the_load(void **state) {
    rp_world *world = *state;
    load(world, "{'resources': {'round': {'lives': 9}}, 'actors': [{'id': 'old'}]}");
    assert_int_equal(try_load(world,
                              "{'resources': {'round': {'score': 1}}, 'actors': [{'id': 'a'},\n"
                              "  {'id': 'b', 'components': {'probe': {'fails': true}}}]}"),
                     RP_USER_ERROR + 7);
    assert_contains(rp_world_error(world), "scene:2:3: actor 'b': ");
    assert_int_equal(rp_world_get_stats(world).actors, 1);
    assert_int_equal(rp_read_resource(world, Round)->score, 0);
    assert_int_equal(rp_read_resource(world, Round)->lives, 9);
}

static void a_missing_file_is_named(void **state) {
    assert_int_equal(rp_scene_load(*state, "no/such.json", NULL), RP_IO_ERROR);
    assert_contains(rp_world_error(*state), "no/such.json: cannot read: No such file");
}

static void a_load_inside_a_batch_is_refused(void **state) {
    assert_int_equal(rp_batch_begin(*state), RP_OK);
    assert_int_equal(try_load(*state, WITH("")), RP_NOT_ALLOWED);
    assert_int_equal(rp_batch_end(*state), RP_OK);
    assert_int_equal(rp_world_get_stats(*state).actors, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_error_is_reported_in_the_order_of_the_file),
        WORLD_TEST(comments_and_line_ends_do_not_shift_positions),
        WORLD_TEST(a_key_is_repeated_even_if_it_is_spelt_with_escapes),
        WORLD_TEST(syntax_errors_point_at_their_token),
        WORLD_TEST(a_newer_version_is_the_only_complaint),
        WORLD_TEST(the_wrong_shape_is_named),
        WORLD_TEST(misplaced_keys_are_told_where_to_go),
        WORLD_TEST(a_value_of_the_wrong_type_is_named_by_its_path),
        WORLD_TEST(numbers_out_of_range_are_refused),
        WORLD_TEST(only_authored_fields_can_be_given),
        WORLD_TEST(storage_and_requirements_are_checked),
        WORLD_TEST(a_parent_cycle_is_reported_once),
        WORLD_TEST(a_failed_awake_gives_its_status_and_place_and_undoes_the_load),
        WORLD_TEST(a_missing_file_is_named),
        WORLD_TEST(a_load_inside_a_batch_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

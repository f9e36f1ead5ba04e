// Each kind of change writes what it should, and nothing else.
#include "desk.h"

#define ACTORS(entries) "{'actors': [" entries "]}"
#define CART(members) ACTORS("{'id': 'c', 'prefab': 'cart.json'" members "}")
#define HUB(components) CART(", 'overrides': {'wheel/hub': {'components': {" components "}}}")
#define ON(change, actor, component)                                                               \
    "'change': '" change "', 'actor': '" actor "', 'component': '" component "'"
#define REVERT(actor, component, field) ON("revert", actor, component) ", 'field': '" field "'"

static void set_keeps_the_spelling_of_the_rest(void **state) {
    (void)state;
    assert_edit(WITH("'kit': {'offset': [1.0, 2e0, '3']}"), SET("a", "kit", "offset", "[1, 5, 3]"),
                WITH("'kit': {'offset': [1.0, 5, '3']}"));
    assert_edit(WITH("'spin': {'rate': 1}"), SET("a", "spin", "speed", "2"),
                WITH("'spin': {'rate': 2}"));
    assert_edit(WITH("'kit': {'tint': [1, 0, 0]}"), SET("a", "kit", "tint.a", "0.5"),
                WITH("'kit': {'tint': [1, 0, 0, 0.5]}"));
    assert_edit(WITH("'kit': {'bag': [{'amount': 1.0}, {'amount': 2.0}]}"),
                SET("a", "kit", "bag", "[{'amount': 2}]"),
                WITH("'kit': {'bag': [{'amount': 2.0}]}"));
}

static void a_type_is_edited_under_its_former_name(void **state) {
    (void)state;
    assert_edit(WITH("'whirl': {'speed': 1}"), SET("a", "spin", "speed", "2"),
                WITH("'whirl': {'speed': 2}"));
    assert_edit(WITH("'twirl': {}, 'frozen': {}"), ON("remove_component", "a", "spin"),
                WITH("'frozen': {}"));
    assert_edit(WITH("'twirl': null"), ON("add_component", "a", "spin"), WITH("'twirl': {}"));
    assert_edit(HUB("'twirl': {'speed': 9}"), REVERT("c/wheel/hub", "spin", "speed"), CART(""));
    assert_edit("{'resources': {'bout': {'score': 1}}}",
                "'change': 'set', 'resource': 'round', 'field': 'score', 'value': 7",
                "{'resources': {'bout': {'score': 7}}}");
}

static void set_adds_what_is_missing(void **state) {
    (void)state;
    assert_edit(WITH("'numbers': {}"), SET("a", "numbers", "u64", "18446744073709551615"),
                WITH("'numbers': {'u64': '18446744073709551615'}"));
    assert_edit(WITH(""), SET("a", "transform", "rotation", "[0, 450, 0]"),
                ACTORS("{'id': 'a', 'transform': {'rotation': [0, 450, 0]}, 'components': {}}"));
    assert_edit(ACTORS("{'id': 'a', 'type': 'lamp'}"), SET("a", "glow", "enabled", "false"),
                ACTORS("{'id': 'a', 'type': 'lamp', 'components': {'glow': {'enabled': false}}}"));
    assert_edit(ACTORS(""), "'change': 'set', 'resource': 'round', 'field': 'score', 'value': 7",
                "{'resources': {'round': {'score': 7}}, 'actors': []}");
}

static void a_codec_keeps_its_form(void **state) {
    (void)state;
    assert_edit(WITH("'dice': '2d6'"), SET("a", "dice", "sides", "8"), WITH("'dice': '2d8'"));
    assert_error(try_edit(SET("a", "dice", "sides", "20")), "refused", "cannot hold this value");
    assert_edit(WITH("'dice': '2d6'"), SET("a", "dice", "enabled", "false"),
                WITH("'dice': {'$enabled': false, '$value': '2d6'}"));
}

static void an_override_stays_when_it_equals_the_prefabs_value(void **state) {
    (void)state;
    assert_edit(HUB("'spin': {'speed': 9}"), SET("c/wheel/hub", "spin", "speed", "1"),
                HUB("'spin': {'speed': 1}"));
    assert_edit(HUB("'spin': {'speed': 1}"), SET("c/wheel/hub", "dice", "sides", "8"),
                HUB("'spin': {'speed': 1}, 'dice': '2d8'"));
}

static void a_change_inside_an_instance_is_an_override(void **state) {
    (void)state;
    assert_edit(CART(""), SET("c/wheel/hub", "spin", "speed", "9"), HUB("'spin': {'speed': 9}"));
    assert_edit(HUB("'spin': {'speed': 9}"), REVERT("c/wheel/hub", "spin", "speed"), CART(""));
    assert_edit(CART(""), ON("remove_component", "c/wheel/hub", "spin"), HUB("'spin': null"));
    assert_edit(HUB("'spin': null"), ON("add_component", "c/wheel/hub", "spin"), CART(""));
    assert_edit(CART(""), SET("c", "transform", "position.y", "7"),
                CART(", 'transform': {'position': {'y': 7}}"));
    assert_edit(CART(", 'transform': {'position': [7, 8, 9]}"),
                REVERT("c", "transform", "position.y"),
                CART(", 'transform': {'position': {'x': 7, 'z': 9}}"));
    assert_edit(CART(""), "'change': 'set_actor', 'actor': 'c', 'name': ''", CART(", 'name': ''"));
    assert_edit(CART(", 'name': ''"), "'change': 'set_actor', 'actor': 'c', 'name': null",
                CART(""));
}

// Three parts without `a` are opaque, and fewer leave it to the prefab.
static void reverting_part_of_a_colour_keeps_the_others(void **state) {
    (void)state;
    assert_edit(HUB("'kit': {'tint': [0, 0, 0]}"), REVERT("c/wheel/hub", "kit", "tint.r"),
                HUB("'kit': {'tint': {'g': 0, 'b': 0, 'a': 1}}"));
    assert_edit(HUB("'kit': {'tint': {'r': 0, 'g': 0, 'b': 0}}"),
                REVERT("c/wheel/hub", "kit", "tint.r"),
                HUB("'kit': {'tint': {'g': 0, 'b': 0, 'a': 1}}"));
    open_text(HUB("'kit': {'tint': [0, 0, 0, 0.25]}"));
    assert_error(try_edit(REVERT("c/wheel/hub", "kit", "tint.a")), "refused", "whole field");
}

static void components_come_and_go(void **state) {
    (void)state;
    assert_edit(ACTORS("{'id': 'a'}"), ON("add_component", "a", "frozen"), WITH("'frozen': {}"));
    assert_edit(WITH("'frozen': {}"), ON("remove_component", "a", "frozen"), ACTORS("{'id': 'a'}"));
    assert_edit(WITH("'spin': {'speed': 1}"), REVERT("a", "spin", "speed"), WITH("'spin': {}"));
}

#define FAMILY(id, reference)                                                                      \
    ACTORS(id "{'name': 'c', 'components': {'kit': {'title': 'c', 'owner': " reference "}}}")

static void references_follow_their_actor(void **state) {
    (void)state;
    const char *before = FAMILY(
        "{'id': 'c', 'prefab': 'cart.json'}, {'id': 'flag', 'parent': 'c/wheel'}, ", "'c/wheel'");
    assert_edit(before, "'change': 'set_actor', 'actor': 'c', 'new_id': 'van'",
                FAMILY("{'id': 'van', 'prefab': 'cart.json'}, "
                       "{'id': 'flag', 'parent': 'van/wheel'}, ",
                       "'van/wheel'"));
    assert_edit(before, "'change': 'remove_actor', 'actor': 'c'", FAMILY("", "null"));
}

static void a_new_actor_gets_a_free_id(void **state) {
    (void)state;
    assert_edit(ACTORS("{'id': 'lamp'}"), "'change': 'add_actor', 'type': 'lamp', 'parent': 'lamp'",
                ACTORS("{'id': 'lamp'}, {'id': 'lamp_2', 'type': 'lamp', 'parent': 'lamp'}"));
    assert_string_equal(edit("'change': 'add_actor', 'prefab': 'cart.json'").actor, "cart");
}

#define UNDER(members)                                                                             \
    ACTORS("{'id': 'p', 'transform': {'position': [1, 0, 0], 'rotation': [0, 90, 0]}}, "           \
           "{'id': 'a'" members "}")

static void reparenting_can_keep_the_pose(void **state) {
    (void)state;
    assert_edit(UNDER(""), "'change': 'reparent', 'actor': 'a', 'parent': 'p'",
                UNDER(", 'parent': 'p'"));
    assert_edit(UNDER(", 'parent': 'p'"), "'change': 'reparent', 'actor': 'a'", UNDER(""));
    assert_edit(
        UNDER(""), "'change': 'reparent', 'actor': 'a', 'parent': 'p', 'keep_world': true",
        UNDER(", 'parent': 'p', 'transform': {'position': [0, 0, -1], 'rotation': [0, -90, 0]}"));
}

static void a_refusal_changes_nothing(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"'change': 'paint'", "bad_request", "unknown change"},
        {ON("set", "a", "spin"), "bad_request", "needs 'value'"},
        {SET("b", "spin", "speed", "1"), "no_such_actor", "'b'"},
        {SET("a", "spin", "speed", "721"), "refused", "720"},
        {SET("a", "spin", "sped", "1"), "refused", "speed"},
        {SET("a", "spin", "cache", "1"), "refused", "no field"},
        {SET("a", "kit", "flag", "true"), "refused", "no component"},
        {SET("a", "transform", "rotation", "[0, 0, 0, 0]"), "refused", "rotation"},
        {ON("remove_component", "a", "spin"), "refused", "required by 'glow'"},
        {ON("add_component", "c/wheel", "glow"), "refused", "spin"},
        {"'change': 'set_actor', 'actor': 'a', 'new_id': 'c'", "refused", "'c'"},
        {"'change': 'set_actor', 'actor': 'a', 'layer': 64", "refused", "63"},
        {"'change': 'add_actor', 'prefab': 'boat.json'", "refused", "boat.json"},
        {"'change': 'remove_actor', 'actor': 'c/wheel'", "refused", "cart.json"},
        {"'change': 'reparent', 'actor': 'c', 'parent': 'c/wheel'", "refused", "ancestor"}};
    const char *text = ACTORS("{'id': 'a', 'type': 'lamp'}, {'id': 'c', 'prefab': 'cart.json'}");
    open_text(text);
    uint64_t hash = rp_world_hash(desk.world);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_error(try_edit(cases[i][0]), cases[i][1], cases[i][2]);
        assert_text(text);
        assert_int_equal(rp_world_hash(desk.world), hash);
        assert_null(state_now().undo);
    }
}

static void a_prefab_stays_one(void **state) {
    (void)state;
    desk.options.prefab = SCENE;
    assert_edit(ACTORS("{'id': 'b', 'parent': 'a'}, {'id': 'a'}"), "'change': 'add_actor'",
                ACTORS("{'id': 'b', 'parent': 'a'}, {'id': 'a'}, {'id': 'actor', 'parent': 'a'}"));
    assert_error(try_edit("'change': 'reparent', 'actor': 'b'"), "refused", "one root");
    assert_error(try_edit("'change': 'add_actor', 'prefab': '" SCENE "'"), "refused", "itself");
    assert_error(try_edit("'change': 'set', 'resource': 'round', 'value': {}"), "refused",
                 "no resources");
    assert_edit(ACTORS(""), "'change': 'add_actor'", ACTORS("{'id': 'actor'}"));
}

static void a_gesture_is_one_step(void **state) {
    (void)state;
    open_text(WITH("'spin': {}"));
    edit(SET("a", "spin", "speed", "1, 'gesture': 'drag'"));
    edit(SET("a", "spin", "speed", "22, 'gesture': 'drag'"));
    edit(SET("a", "spin", "speed", "3, 'gesture': 'another'"));
    succeed(rp_scene_document_undo(desk.document));
    assert_text(WITH("'spin': {'speed': 22}"));
    succeed(rp_scene_document_undo(desk.document));
    assert_false(state_now().dirty);
    assert_error(rp_scene_document_undo(desk.document), "nothing_to_do", "undo");
    edit(SET("a", "spin", "speed", "4"));
    assert_null(state_now().redo);
}

static void a_large_scene_takes_a_value_without_a_load(void **state) {
    (void)state;
    desk.options.patch_from_actors = 1;
    open_text(WITH("'spin': {}"));
    edit(SET("a", "spin", "speed", "1"));
    assert_true(rp_get(desk.world, rp_find(desk.world, "a"), Spin)->speed == 1);
    succeed(rp_scene_document_undo(desk.document));
    assert_true(rp_get(desk.world, rp_find(desk.world, "a"), Spin)->speed == 45);
    assert_int_equal(desk.loads, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DESK_TEST(set_keeps_the_spelling_of_the_rest),
        DESK_TEST(a_type_is_edited_under_its_former_name),
        DESK_TEST(set_adds_what_is_missing),
        DESK_TEST(a_codec_keeps_its_form),
        DESK_TEST(an_override_stays_when_it_equals_the_prefabs_value),
        DESK_TEST(a_change_inside_an_instance_is_an_override),
        DESK_TEST(reverting_part_of_a_colour_keeps_the_others),
        DESK_TEST(components_come_and_go),
        DESK_TEST(references_follow_their_actor),
        DESK_TEST(a_new_actor_gets_a_free_id),
        DESK_TEST(reparenting_can_keep_the_pose),
        DESK_TEST(a_refusal_changes_nothing),
        DESK_TEST(a_prefab_stays_one),
        DESK_TEST(a_gesture_is_one_step),
        DESK_TEST(a_large_scene_takes_a_value_without_a_load)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Scenes whose entries are instances of prefab files.
#define _POSIX_C_SOURCE 200809L

#include "game.h"

#include <sys/stat.h>
#include <unistd.h>

static void put_file(const char *path, const char *format, ...) RP_PRINTF(2);
static void put_file(const char *path, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (const char *at = text; *at; at++)
        fputc(*at == '\'' ? '"' : *at, file);
    assert_int_equal(fclose(file), 0);
}

static int write_prefabs(void **state) {
    if (enter_temporary_folder(state) || mkdir("prefabs", 0777))
        return 1;
    put_file("prefabs/wheel.json",
             "{'actors': [{'id': 'hub', 'parent': 'rim', 'type': 'lamp', 'name': 'Hub',\n"
             " 'tags': ['a', 'b'], 'layer': 3, 'active': false, 'components': {'probe': {},\n"
             " 'kit': {'offset': [7, 8, 9]}, 'glow': {'enabled': false},\n"
             " 'follow': {'target': 'rim'}}}, {'id': 'rim'}]}");
    put_file(
        "prefabs/cart.json",
        "{'actors': [{'id': 'body', 'type': 'rock', 'transform': {'position': [1, 2, 3]},\n"
        " 'components': {'follow': {'target': 'wheel/hub'}}}, {'id': 'axle', 'parent': 'body'},"
        "{'id': 'wheel', 'parent': 'axle', 'prefab': 'prefabs/wheel.json', 'overrides':\n"
        " {'hub': {'components': {'spin': {'speed': 20}, 'kit': {'offset': {'x': 70}}}}}}]}");
    return 0;
}

#define CART(keys) "{'actors': [{'id': 'cart', 'prefab': 'prefabs/cart.json', " keys "}]}"
#define HUB(keys) CART("'overrides': {'wheel/hub': {" keys "}}")
#define USING(path) "{'actors': [{'id': 'a', 'prefab': '" path "'}]}"

static const char *target_of(rp_world *world, const char *id) {
    return rp_id(world, rp_require(world, rp_find(world, id), Follow)->target);
}

static const char *parent_of(rp_world *world, const char *id) {
    return rp_id(world, rp_parent(world, rp_find(world, id)));
}

static void references_stay_in_their_copy_and_a_scene_reaches_in(void **state) {
    rp_world *world = *state;
    load(world, "{'actors': [{'id': 'dog', 'parent': 'b/wheel/hub', 'components': {'follow':"
                "{'target': 'a/axle'}}}, {'id': 'a', 'prefab': 'prefabs/cart.json'},"
                "{'id': 'b', 'prefab': '.\\\\prefabs\\\\cart.json', 'parent': 'a/wheel'},"
                "{'prefab': 'prefabs/cart.json'}]}");
    assert_int_equal(rp_world_get_stats(world).actors, 13);
    assert_string_equal(target_of(world, "a"), "a/wheel/hub");
    assert_string_equal(target_of(world, "b"), "b/wheel/hub");
    assert_string_equal(target_of(world, "b/wheel/hub"), "b/wheel");
    assert_string_equal(target_of(world, "dog"), "a/axle");
    assert_string_equal(parent_of(world, "dog"), "b/wheel/hub");
    assert_string_equal(parent_of(world, "b"), "a/wheel");
    assert_string_equal(parent_of(world, "b/wheel"), "b/axle");
    rp_world_destroy(reloaded(world));
    load(world, USING("prefabs/cart.json"));
    assert_string_equal(target_of(world, "2/a"), "2/a/wheel/hub");
}

static void outer_overrides_patch_single_fields_of_inner_ones(void **state) {
    rp_world *world = *state;
    load(world, CART("'transform': {'position': {'y': 5}}, 'overrides': {'body': {'name': 'B'},"
                     "'wheel/hub': {'components': {'spin': {'speed': 30}, 'glow': {'power': 1},"
                     "'kit': {'offset': {'y': 80}}, 'follow': {'target': 'cart'}}}}"));
    rp_actor cart = rp_find(world, "cart"), hub = rp_find(world, "cart/wheel/hub");
    assert_true(rp_position(world, cart).x == 1 && rp_position(world, cart).y == 5);
    assert_string_equal(rp_name(world, cart), "B");
    rp_vec3 offset = rp_require(world, hub, Kit)->offset;
    assert_true(offset.x == 70 && offset.y == 80 && offset.z == 9);
    assert_true(rp_require(world, hub, Spin)->speed == 30);
    assert_string_equal(target_of(world, "cart/wheel/hub"), "cart");
    assert_false(rp_component_enabled(world, hub, RP_COMPONENT_OF(Glow)) || rp_active(world, hub));
    assert_int_equal(rp_layer(world, hub), 3);
}

static void an_override_and_its_prefab_may_name_a_type_differently(void **state) {
    rp_world *world = *state;
    put_file("prefabs/old.json", "{'actors': [{'type': 'lantern', 'components': "
                                 "{'twirl': {'speed': 3}}}]}");
    load(world,
         "{'actors': [{'id': 'a', 'prefab': 'prefabs/old.json', 'type': 'lamp'},"
         "{'id': 'b', 'prefab': 'prefabs/old.json', 'components': {'spin': {'speed': 4}}}]}");
    assert_true(rp_require(world, rp_find(world, "a"), Spin)->speed == 3);
    assert_true(rp_require(world, rp_find(world, "b"), Spin)->speed == 4);
    load(world, HUB("'components': {'whirl': null, 'glow': null}"));
    assert_false(rp_has(world, rp_find(world, "cart/wheel/hub"), Spin));
}

static void an_override_of_part_of_an_optional_keeps_the_rest(void **state) {
    rp_world *world = *state;
    put_file("prefabs/pack.json",
             "{'actors': [{'components': {'kit': {'spare': {'amount': 3, 'label': 'rope'}}}}]}");
    load(world, "{'actors': [{'id': 'a', 'prefab': 'prefabs/pack.json',"
                " 'components': {'kit': {'spare': {'amount': 4}}}}]}");
    const Kit *kit = rp_require(world, rp_find(world, "a"), Kit);
    assert_int_equal(kit->spare.value.amount, 4);
    assert_string_equal(rp_string_text(world, kit->spare.value.label), "rope");
}

static int entries_seen, nulls_seen;

static void count_entries(rp_world *world, rp_actor actor, const rp_scene_view *view) {
    (void)world;
    (void)actor;
    ++*(view ? &entries_seen : &nulls_seen);
}

static void awake_gets_no_entry_from_a_definition(void **state) {
    rp_world *world = *state;
    rp_actor copy;
    on_probe = count_entries;
    entries_seen = nulls_seen = 0;
    assert_int_equal(rp_define_file(world, "prefabs/wheel.json", NULL), RP_OK);
    assert_int_equal(rp_instantiate(world, "prefabs/wheel.json", &copy), RP_OK);
    assert_int_equal(rp_scene_open(world, "prefabs/wheel.json", NULL), RP_OK);
    assert_true(entries_seen == 0 && nulls_seen == 2);
    load(world, USING("prefabs/wheel.json"));
    assert_true(entries_seen == 1 && nulls_seen == 2);
}

static void changes_at_run_time_leave_the_files_alone(void **state) {
    static const char text[] = "{\"actors\": [{\"id\": \"a\", \"type\": \"lamp\"}]} // Mine.";
    put_file("kept.json", "%s", text);
    rp_world *world = create_world(NULL);
    assert_int_equal(rp_scene_load(world, "kept.json", NULL), RP_OK);
    rp_actor lamp = rp_find(world, "a");
    assert_int_equal(rp_add(world, lamp, Frozen), RP_OK);
    assert_int_equal(rp_remove(world, lamp, Glow), RP_OK);
    assert_int_equal(rp_set_field(world, lamp, Spin, speed, 1), RP_OK);
    assert_int_equal(rp_world_step(world), RP_OK);
    rp_world_destroy(world);

    char now[sizeof text + 1] = "";
    FILE *file = fopen("kept.json", "r");
    assert_int_equal(fread(now, 1, sizeof text, file), sizeof text - 1);
    assert_int_equal(fclose(file), 0);
    assert_string_equal(now, text);
    assert_int_equal(rp_scene_load(*state, "kept.json", NULL), RP_OK);
    assert_false(rp_has(*state, rp_find(*state, "a"), Frozen));
}

static void an_override_can_bring_back_every_default(void **state) {
    rp_world *world = *state;
    load(world, HUB("'name': '', 'tags': ['c'], 'layer': 0, 'active': true,"
                    "'components': {'kit': null, 'frozen': {}, 'glow': {'enabled': true}}"));
    rp_actor hub = rp_find(world, "cart/wheel/hub");
    assert_string_equal(rp_name(world, hub), "");
    assert_string_equal(rp_tag_at(world, hub, 0), "c");
    assert_null(rp_tag_at(world, hub, 1));
    assert_int_equal(rp_layer(world, hub), 0);
    assert_true(rp_component_enabled(world, hub, RP_COMPONENT_OF(Glow)) && rp_active(world, hub));
    assert_true(rp_has(world, hub, Frozen) && !rp_has(world, hub, Kit));
}

static void a_root_that_is_an_instance_keeps_the_ids_of_its_prefab(void **state) {
    rp_world *world = *state;
    put_file("dark.json", "{'actors': [{'id': 'w', 'prefab': 'prefabs/wheel.json', 'overrides':"
                          "{'hub': {'components': {'glow': null, 'spin': null}}}},"
                          "{'id': 'cap', 'parent': 'w/hub'}]}");
    load(world, "{'actors': [{'id': 'a', 'prefab': 'dark.json', 'overrides': {'hub':"
                "{'components': {'spin': {}, 'glow': {}}}}}]}");
    assert_string_equal(parent_of(world, "a/cap"), "a/hub");
    assert_true(rp_require(world, rp_find(world, "a/hub"), Spin)->speed == 10);
    assert_true(rp_component_enabled(world, rp_find(world, "a/hub"), RP_COMPONENT_OF(Glow)));
}

static void check_view(rp_world *world, rp_actor actor, const rp_scene_view *view) {
    assert_string_equal(rp_scene_view_file(view), "prefabs/wheel.json");
    assert_string_equal(rp_scene_view_id(view), "hub");
    assert_true(rp_scene_view_has(view, "spin", "speed") && rp_scene_view_has(view, "kit", "flag"));
    assert_false(rp_scene_view_has(view, "kit", "team") || rp_scene_view_has(view, "follow", ""));
    rp_set_name(world, actor, "seen");
}

static void awake_sees_what_the_prefab_and_the_overrides_give(void **state) {
    on_probe = check_view;
    load(*state, HUB("'components': {'kit': {'flag': false}, 'follow': null}"));
    assert_string_equal(rp_name(*state, rp_find(*state, "cart/wheel/hub")), "seen");
}

static void a_failed_awake_takes_every_copy_away(void **state) {
    assert_int_not_equal(try_load(*state, HUB("'components': {'probe': {'fails': true}}")), RP_OK);
    assert_contains(rp_world_error(*state), "scene:1:86: override 'wheel/hub': probe.awake");
    assert_int_equal(rp_world_get_stats(*state).actors, 0);
}

static void bad_overrides_are_named(void **state) {
    assert_refused(*state, CART("'overrides': {'wheel/hob': {}}"),
                   "scene:1:73: actor 'cart': it overrides 'wheel/hob', but no actor in "
                   "prefabs/cart.json has that id; did you mean 'wheel/hub'?");
    assert_refused(*state, HUB("'components': {'spin': null}"), "'glow' requires 'spin'");
    assert_refused(*state, HUB("'components': {'mass': {}}"), "is embedded");
    assert_refused(*state, HUB("'parent': 'cart'"), "an override cannot give 'parent'");
    assert_refused(*state, CART("'overrides': {'axle': 3}"), "must be an object");
    assert_refused(*state, CART("'type': 'lamp'"), "the type of its prefab's root");
    assert_refused(*state, CART("'parent': 'cart/axle'"), "its own ancestor");
    assert_refused(*state, CART("'parent': 'cart/axel'"), "did you mean 'cart/axle'?");
    assert_refused(*state, CART("}, {'id': 'cart/axle'"), "duplicate id 'cart/axle'");
    assert_refused(*state,
                   "{'actors': [{'id': 'w', 'prefab': 'prefabs/wheel.json'}, {'id': 'w/hub'}]}",
                   "duplicate id 'w/hub'");
    assert_refused(*state, "{'actors': [{'overrides': {}}]}", "needs a 'prefab'");
}

static void an_error_is_told_once_in_the_file_that_has_it(void **state) {
    put_file("bad.json", "{'actors': [{'id': 'a', 'layer': 99},\n{'id': 'b'}]}");
    assert_refused(*state,
                   "{'actors': [{'id': 'x', 'prefab': 'bad.json', 'overrides': {'b': {}}},"
                   "{'prefab': './bad.json', 'parent': 'x/b', 'name': 1}]}",
                   "");
    assert_string_equal(
        rp_world_error(*state),
        "scene:1:121: actor: \"name\" must be text in quotes, not 1\n"
        "bad.json:1:34: actor \"a\": \"layer\" must be a whole number from 0 to 63, not 99\n"
        "bad.json:2:1: actor \"b\": a prefab has one root, and the actor on line 1 is a root too; "
        "give one of them a \"parent\"");
    put_file("bad.json", "{}");
    assert_refused(*state, USING("bad.json"), "bad.json:1:1: a prefab has one root");
    put_file("bad.json", "{'resources': {'round': {}}, 'actors': [{}]}");
    assert_refused(*state, USING("bad.json"), "bad.json:1:2: a prefab cannot give resources");
    put_file("bad.json", "{'actors': [{'components': {'follow': {'target': 'a'}}}]}");
    assert_refused(*state, USING("bad.json"), "no actor has that id");
}

static void a_prefab_that_contains_itself_shows_the_chain(void **state) {
    put_file("a.json", USING("b.json"));
    put_file("b.json", USING("a.json"));
    assert_refused(*state, USING("a.json"),
                   "b.json:1:35: the prefab 'a.json' contains itself: scene -> a.json -> b.json -> "
                   "a.json");
    assert_int_equal(rp_scene_load(*state, "a.json", NULL), RP_BAD_INPUT);
    assert_contains(rp_world_error(*state), "itself: a.json -> b.json -> a.json");
}

// Each of `count` files holds `width` of the next.
static void put_tower(int count, int width) {
    for (int level = 1; level <= count; level++) {
        char path[32], inner[2048] = "";
        snprintf(path, sizeof path, "%d.json", level);
        for (int i = 0; i < width && level < count; i++)
            snprintf(inner + strlen(inner), sizeof inner - strlen(inner),
                     ", {'id': 'n%d', 'parent': 'r', 'prefab': '%d.json'}", i, level + 1);
        put_file(path, "{'actors': [{'id': 'r'}%s]}", inner);
    }
}

static void prefabs_nest_64_deep_and_no_more(void **state) {
    put_tower(65, 1);
    assert_int_equal(try_load(*state, USING("1.json")), RP_OVER_LIMIT);
    assert_contains(rp_world_error(*state), "'65.json', prefabs nest more than 64 deep");
    assert_int_equal(try_load(*state, "{'actors': [{'prefab': '30.json'}, {'prefab': '1.json'}]}"),
                     RP_OVER_LIMIT);
    load(*state, USING("2.json"));
    assert_int_equal(rp_world_get_stats(*state).actors, 64);
}

static void a_vast_expansion_is_refused_before_it_is_made(void **state) {
    put_tower(11, 10);
    assert_int_equal(try_load(*state, USING("1.json")), RP_OVER_LIMIT);
    assert_contains(rp_world_error(*state), "5.json:1:");
    assert_contains(rp_world_error(*state),
                    "'6.json', this file would expand to more than 1000000");
    load(*state, USING("7.json"));
    assert_int_equal(rp_world_get_stats(*state).actors, 11111);
}

static void vast_ids_are_refused_before_they_are_made(void **state) {
    put_tower(6, 10);
    put_file("long.json",
             "{'actors': [{'id': 'r'}, {'id': '%03000d', 'parent': 'r', 'prefab': '1.json'}]}", 0);
    put_file("vast.json", "{'actors': [{'id': '%03000d', 'prefab': 'long.json'}]}", 0);
    assert_int_equal(rp_scene_load(*state, "vast.json", NULL), RP_OVER_LIMIT);
    assert_contains(rp_world_error(*state), "ids would take more than 512");
}

static void a_path_cannot_leave_the_project(void **state) {
    assert_refused(*state, USING("prefabs/../../x.json"), "'prefabs/../../x.json' leads out");
    assert_refused(*state, USING("..\\\\x.json"), "leads out of the project");
    assert_refused(*state, USING("/x.json"), "'/x.json' is an absolute path");
    assert_refused(*state, USING("C:\\\\x.json"), "is an absolute path");
    assert_refused(*state, USING("prefabs"), "is not a file");
    assert_refused(*state, USING("no.json"),
                   "scene:1:35: actor 'a': the prefab 'no.json' cannot be");
    put_file("prefabs.json", "{'actors': [{}]}");
    assert_int_equal(symlink("../prefabs.json", "prefabs/out.json"), 0);
    assert_int_equal(symlink("wheel.json", "prefabs/in.json"), 0);
    put_file("out.json", USING("out.json"));
    put_file("in.json", USING("x/../in.json"));
    rp_scene_options options = {.root = "prefabs/"};
    assert_int_equal(rp_scene_load(*state, "out.json", &options), RP_BAD_INPUT);
    assert_contains(rp_world_error(*state),
                    "'out.json' leads out of the project through a symbolic");
    assert_int_equal(rp_scene_load(*state, "in.json", &options), RP_OK);
}

static void a_single_backslash_separates_only_in_the_path_of_a_prefab(void **state) {
    put_file("prefabs/tree.json", "{'actors': [{}]}");
    put_file("prefabs/unit.json", "{'actors': [{}]}");
    load(*state, "{'actors': [{'prefab': 'prefabs\\cart.json'}, {'prefab': 'prefabs\\unit.json'},"
                 "{'prefab': 'prefabs\\/\\u0074ree.json'},"
                 "{'id': 'a', 'prefab': 'prefabs\\tree.json', 'name': 'a\\tb'}]}");
    assert_string_equal(rp_name(*state, rp_find(*state, "a")), "a\tb");
}

static void a_load_can_join_a_named_scene(void **state) {
    rp_world *world = *state;
    assert_int_equal(rp_set_scene_presented(world, "yard", false), RP_OK);
    assert_int_equal(
        rp_scene_load(world, "prefabs/cart.json", &(rp_scene_options){.scene = "yard"}), RP_OK);
    assert_string_equal(rp_scene_of(world, rp_find(world, "wheel/hub")), "yard");
    assert_int_equal(rp_scene_close(world, "yard"), RP_OK);
    assert_int_equal(rp_world_get_stats(world).actors, 0);
}

static void a_file_is_defined_under_its_path(void **state) {
    rp_world *world = *state;
    rp_scene_options options = {.root = "prefabs"};
    put_file(
        "prefabs/level.json",
        "{'resources': {'round': {'score': 4}}, 'actors': [{'id': 'w', 'prefab': 'wheel.json'}]}");
    assert_int_equal(rp_define_file(world, "level.json", &options), RP_OK);
    assert_int_equal(rp_world_get_stats(world).actors, 0);
    put_file("prefabs/level.json", "{'actor': []}");
    assert_int_equal(rp_define_file(world, "level.json", &options), RP_BAD_INPUT);
    assert_contains(rp_world_error(world), "level.json:1:2: unknown key");
    assert_int_equal(rp_define_file(world, "../level.json", &options), RP_BAD_INPUT);
    assert_contains(rp_world_error(world), "'../level.json' leads out of the project");
    assert_int_equal(rp_scene_open(world, "level.json", NULL), RP_OK);
    assert_string_equal(target_of(world, "w/hub"), "w");
    assert_int_equal(rp_get_resource(world, Round)->score, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(references_stay_in_their_copy_and_a_scene_reaches_in),
        WORLD_TEST(outer_overrides_patch_single_fields_of_inner_ones),
        WORLD_TEST(an_override_and_its_prefab_may_name_a_type_differently),
        WORLD_TEST(an_override_of_part_of_an_optional_keeps_the_rest),
        WORLD_TEST(awake_gets_no_entry_from_a_definition),
        WORLD_TEST(changes_at_run_time_leave_the_files_alone),
        WORLD_TEST(an_override_can_bring_back_every_default),
        WORLD_TEST(a_root_that_is_an_instance_keeps_the_ids_of_its_prefab),
        WORLD_TEST(awake_sees_what_the_prefab_and_the_overrides_give),
        WORLD_TEST(a_failed_awake_takes_every_copy_away),
        WORLD_TEST(bad_overrides_are_named),
        WORLD_TEST(an_error_is_told_once_in_the_file_that_has_it),
        WORLD_TEST(a_prefab_that_contains_itself_shows_the_chain),
        WORLD_TEST(prefabs_nest_64_deep_and_no_more),
        WORLD_TEST(a_vast_expansion_is_refused_before_it_is_made),
        WORLD_TEST(vast_ids_are_refused_before_they_are_made),
        WORLD_TEST(a_path_cannot_leave_the_project),
        WORLD_TEST(a_single_backslash_separates_only_in_the_path_of_a_prefab),
        WORLD_TEST(a_load_can_join_a_named_scene),
        WORLD_TEST(a_file_is_defined_under_its_path),
    };
    return cmocka_run_group_tests(tests, write_prefabs, leave_temporary_folder);
}

// Saves and dumps.
#define _POSIX_C_SOURCE 200809L

#include "base/os.h"
#include "content/json/json.h"
#include "game.h"

#include <locale.h>
#include <math.h>

static void assert_saves(rp_world *world, const char *part) {
    char *text = saved(world);
    assert_contains(text, part);
    free(text);
    rp_world_destroy(reloaded(world));
}

static rp_buffer contents(const char *path) {
    rp_buffer text = {0};
    assert_int_equal(rp_os_read_file(NULL, path, SIZE_MAX, &text, NULL), RP_OK);
    return text;
}

static void a_canonical_file_is_saved_byte_for_byte(void **state) {
    assert_int_equal(rp_scene_load(*state, KEPT_SCENE, NULL), RP_OK);
    assert_int_equal(rp_scene_save(*state, "copy.json"), RP_OK);
    rp_buffer kept = contents(KEPT_SCENE), copy = contents("copy.json");
    assert_string_equal(copy.bytes, kept.bytes);
    rp_buffer_release(NULL, &kept);
    rp_buffer_release(NULL, &copy);
}

// Builds a locale that is "C" but for its decimal point, and switches to it.
static void use_decimal_point(const char *name, const char *code, const char *point) {
    FILE *source = fopen("source", "w");
    assert_non_null(source);
    fprintf(
        source,
        "LC_NUMERIC\ndecimal_point \"<U%s>\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n",
        code);
    assert_int_equal(fclose(source), 0);
    char command[128], text[16];
    snprintf(command, sizeof command, "localedef -c -f UTF-8 -i source ./%s 2>/dev/null", name);
    // It warns of the categories that are left out, so its status says nothing.
    assert_int_not_equal(system(command), -1);
    assert_int_equal(setenv("LOCPATH", ".", 1), 0);
    if (!setlocale(LC_NUMERIC, name))
        skip();
    snprintf(text, sizeof text, "%.1f", 0.5);
    assert_contains(text, point);
}

static void check_locale(void **state) {
    a_canonical_file_is_saved_byte_for_byte(state);
    assert_refused(*state, WITH("'numbers': {'tenth': 0.25}"), "0.25 is not from 0 to 0.1");
    assert_refused(*state, "[true1.5]", "invalid token");
    load(*state, WITH("'numbers': {'single': 1.5e-30, 'wide': 1.2345678901234568e300}"));
    assert_saves(*state, "'single': 1.5e-30,\n          'wide': 1.2345678901234568e300");
    assert_non_null(setlocale(LC_NUMERIC, "C"));
}

static void a_decimal_comma_changes_nothing(void **state) {
    use_decimal_point("comma", "002C", ",");
    check_locale(state);
}

static void a_decimal_point_of_two_bytes_changes_nothing(void **state) {
    use_decimal_point("arabic", "066B", "\u066b");
    check_locale(state);
}

static void defaults_and_state_are_left_out(void **state) {
    rp_actor lamp = rp_spawn(*state, Lamp);
    assert_int_equal(rp_set_field(*state, lamp, Spin, state.elapsed, 4), RP_OK);
    assert_int_equal(rp_set_field(*state, lamp, Spin, cache, 4), RP_OK);
    rp_get_resource(*state, Round)->state.clock = 4;
    assert_saves(*state, "{\n  'version': 1,\n  'actors': [\n    {\n      'id': 'e_cs0x0',\n      "
                         "'type': 'lamp'\n    }\n  ]\n}\n");
}

static void what_json_numbers_cannot_hold_is_written_as_text(void **state) {
    rp_put(
        *state, rp_spawn_empty(*state), Numbers,
        (Numbers){.i64 = -9007199254740992, .u64 = 9007199254740993, .single = NAN, .wide = -0.0});
    assert_saves(*state, "'i64': -9007199254740992,");
    assert_saves(*state, "'u64': '9007199254740993',");
    assert_saves(*state, "'single': 'NaN',");
    assert_saves(*state, "'wide': -0.0");
}

static void any_text_gives_valid_json(void **state) {
    rp_set_name(*state, rp_spawn_empty(*state), "\x01\\\té\xff\xed\xa0");
    assert_saves(*state, "'\\u0001\\\\\\té\ufffd\ufffd\ufffd'");
}

static void dead_and_foreign_handles_are_null(void **state) {
    rp_world *world = *state, *other = create_world(NULL);
    rp_actor holder = rp_spawn_empty(world), dead = rp_spawn_empty(world);
    rp_put(world, holder, Follow, (Follow){rp_spawn_empty(other)});
    rp_add(world, holder, Kit);
    rp_set_field(world, holder, Kit, owner.value, dead);
    rp_despawn(world, dead);
    assert_saves(world, "'follow': {},\n        'kit': {}");
    char *text = dumped(world);
    assert_contains(text, "'target': null");
    assert_contains(text, "'owner': null");
    free(text);
    rp_world_destroy(other);
}

static void rotations_come_back_bit_for_bit(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    for (int i = 1; i < 200; i++) {
        rp_quat turn = rp_quat_from_axis_angle((rp_vec3){1, (float)i, 2}, (float)i);
        rp_set_rotation(world, actor,
                        i % 2 ? turn : rp_quat_from_euler((rp_vec3){0, 5 * (float)i, 30}));
        rp_world *again = reloaded(world);
        rp_quat before = rp_rotation(world, actor),
                after = rp_rotation(again, rp_find(again, "e_cs0x0"));
        assert_memory_equal(&before, &after, sizeof before);
        rp_world_destroy(again);
    }
}

static void assert_same_children(rp_world *world, rp_world *again) {
    for (rp_actor actor = rp_find_next(world, RP_NULL_ACTOR); !rp_actor_is_null(actor);
         actor = rp_find_next(world, actor)) {
        rp_actor twin = rp_find(again, rp_id(world, actor));
        assert_string_equal(rp_id(world, rp_first_child(world, actor)),
                            rp_id(again, rp_first_child(again, twin)));
        assert_string_equal(rp_id(world, rp_next_sibling(world, actor)),
                            rp_id(again, rp_next_sibling(again, twin)));
    }
}

static void a_played_world_keeps_its_children_in_order_and_saves_stably(void **state) {
    rp_world *world = *state;
    const rp_actor_type *types[] = {NULL, RP_ACTOR_TYPE_OF(Lamp), RP_ACTOR_TYPE_OF(Rock)};
    rp_actor actors[500] = {{0, 0}};
    uint32_t seed = 1;
    for (int i = 1; i <= 3000; i++) {
        seed = seed * 1664525 + 1013904223;
        rp_actor *actor = &actors[(seed >> 8) % 500];
        if (!rp_alive(world, *actor))
            rp_actor_spawn(world, types[(seed >> 20) % 3], actor);
        else if (seed >> 29)
            rp_set_parent(world, *actor, actors[(seed >> 20) % 9]);
        else
            rp_despawn(world, *actor);
        if (i % 100 == 0) {
            rp_world *again = reloaded(world);
            assert_same_children(world, again);
            rp_world_destroy(again);
        }
    }
}

static void a_loaded_world_comes_back_in_the_same_slots(void **state) {
    rp_buffer scene = {0};
    const char *types[] = {"'rock'", "null", "'lamp'", "'rock'"};
    rp_buffer_print(NULL, &scene, "{'actors': [");
    for (int i = 0; i < 400; i++)
        rp_buffer_print(NULL, &scene, "{'id': 'n%d', 'type': %s, 'parent': %s},", i, types[i % 4],
                        i % 3 ? "'root'" : "null");
    rp_buffer_print(NULL, &scene, "{'id': 'root'}]}");
    load(*state, scene.bytes);
    rp_buffer_release(NULL, &scene);
    rp_world *again = reloaded(*state);
    assert_int_equal(rp_world_hash(again), rp_world_hash(*state));
    rp_world_destroy(again);
}

static void assert_keys(const rp_json *object, const char *expected) {
    rp_buffer keys = {0};
    for (const rp_json *member = rp_json_first(object); member; member = rp_json_next(member))
        rp_buffer_print(NULL, &keys, "%s ", member->key);
    assert_string_equal(keys.size ? keys.bytes : "", expected);
    rp_buffer_release(NULL, &keys);
}

static void a_dump_has_every_key_in_slot_order(void **state) {
    load(*state,
         "{'actors': [{'id': 'a', 'type': 'lamp'}, {'id': 'b'}, {'id': 'c', 'type': 'lamp'}]}");
    uint64_t hash = rp_world_hash(*state);
    assert_int_equal(rp_world_dump(*state, "dump.json"), RP_OK);
    assert_int_equal(rp_world_hash(*state), hash);
    rp_json_document dump;
    assert_int_equal(rp_json_load(&dump, NULL, "dump.json", "dump"), RP_OK);
    assert_keys(rp_json_get(rp_json_get(dump.root, "resources"), "round"),
                "score lives title state ");
    const rp_json *lamp = rp_json_next(rp_json_first(rp_json_get(dump.root, "actors")));
    assert_string_equal(rp_json_get(lamp, "id")->text, "c");
    assert_keys(lamp, "id type name parent tags layer active transform components ");
    assert_keys(rp_json_next(lamp), "id name parent tags layer active transform components ");
    assert_keys(rp_json_get(lamp, "transform"), "position rotation scale ");
    assert_int_equal(rp_json_get(rp_json_get(lamp, "transform"), "rotation")->size, 3);
    const rp_json *components = rp_json_get(lamp, "components");
    assert_keys(rp_json_get(components, "spin"), "speed cache state ");
    assert_keys(rp_json_get(rp_json_get(components, "spin"), "state"), "elapsed ");
    assert_keys(rp_json_get(components, "glow"), "enabled power ");
    rp_json_release(&dump);
}

static void a_failed_write_is_reported(void **state) {
    assert_int_equal(rp_scene_save(*state, "no/such.json"), RP_IO_ERROR);
    assert_contains(rp_world_error(*state), "no/such.json: cannot write: No such file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_canonical_file_is_saved_byte_for_byte),
        WORLD_TEST(a_decimal_comma_changes_nothing),
        WORLD_TEST(a_decimal_point_of_two_bytes_changes_nothing),
        WORLD_TEST(defaults_and_state_are_left_out),
        WORLD_TEST(what_json_numbers_cannot_hold_is_written_as_text),
        WORLD_TEST(any_text_gives_valid_json),
        WORLD_TEST(dead_and_foreign_handles_are_null),
        WORLD_TEST(rotations_come_back_bit_for_bit),
        WORLD_TEST(a_played_world_keeps_its_children_in_order_and_saves_stably),
        WORLD_TEST(a_loaded_world_comes_back_in_the_same_slots),
        WORLD_TEST(a_dump_has_every_key_in_slot_order),
        WORLD_TEST(a_failed_write_is_reported),
    };
    return cmocka_run_group_tests(tests, enter_temporary_folder, leave_temporary_folder);
}

// What an error suggests in place of a name that does not exist.
#include "support.h"

#include "base/message.h"

RP_STRUCT(Boots, RP_FIELD(float, grip), RP_FIELD(float, wear));
RP_COMPONENT(Hero, RP_FIELD(float, speed), RP_FIELD(Boots, boots), RP_ARRAY(int32_t, pocket, 1),
             RP_STATE(RP_FIELD(int32_t, coins)));
RP_DEFINE_COMPONENT(Hero, .name = "hero");

static void only_a_near_name_is_suggested(void **state UNUSED) {
    static const struct {
        const char *wanted, *offered;
        bool is_near;
    } pairs[] = {
        {"sped", "speed", true},
        {"rnu", "run", true},
        {"hq", "hp", true},
        {"HP", "hp", true},
        {"tickrat", "tick_rate", true},
        {"vel", "angular_velocity", true},
        {"jump_speed", "speed", true},
        {"hall/c", "hall/a", true},
        {"size", "height", false},
        {"q", "x", false},
        {"", "x", false},
        {"ve", "velocity", false},
        {"city", "velocity", false},
        {"--help", "--seed", false},
        {"scripts/foo.lua", "scripts/bar.lua", false},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        rp_nearest nearest = {.wanted = pairs[i].wanted};
        rp_nearest_offer(&nearest, pairs[i].offered);
        if ((*rp_nearest_hint(&nearest) != '\0') != pairs[i].is_near)
            fail_msg("\"%s\" for \"%s\"", pairs[i].offered, pairs[i].wanted);
    }
}

static void a_near_name_beats_one_with_fewer_edits(void **state UNUSED) {
    rp_nearest nearest = {.wanted = "vel"};
    rp_nearest_offer(&nearest, "x");
    rp_nearest_offer(&nearest, "velocity");
    rp_nearest_offer(&nearest, "y");
    assert_string_equal(rp_nearest_hint(&nearest), "; did you mean \"velocity\"?");
}

static void names_are_listed_whole_or_not_at_all(void **state UNUSED) {
    rp_nearest nearest = {.wanted = "cube", .list_as = "it can be"};
    rp_nearest_offer(&nearest, "box");
    rp_nearest_offer(&nearest, "sphere");
    assert_string_equal(rp_nearest_hint(&nearest), "; it can be box, sphere");
    for (int i = 0; i < 100; i++)
        rp_nearest_offer(&nearest, "plane");
    assert_string_equal(rp_nearest_hint(&nearest), "");
}

static const char *refusal_of(rp_world *world, const char *path) {
    rp_actor hero = rp_spawn_empty(world);
    int32_t value;
    assert_ok(rp_add(world, hero, Hero));
    assert_int_not_equal(
        rp_get_field_by_name(world, hero, "hero", path, RP_TYPE(int32_t), &value, sizeof value),
        RP_OK);
    return rp_world_error(world);
}

static void a_wrong_path_leads_to_the_right_one(void **state) {
    assert_mentions(refusal_of(*state, "coins"), "did you mean \"state.coins\"?");
    assert_mentions(refusal_of(*state, "height"), "; it has speed, boots, pocket, state");
    assert_mentions(refusal_of(*state, "boots.size"), "; that part has grip, wear");
    assert_string_equal(refusal_of(*state, "pocket[1]"),
                        "\"hero.pocket[1]\" is out of bounds: there is 1 element");
}

static void a_scene_is_told_its_choices(void **state) {
    static const char scene[] = "{\"actors\": [{\"id\": \"frog\", \"parent\": \"meadow\",\n"
                                "\"components\": {\"hero\": {\"height\": 1, \"pocket\": []}}}]}";
    assert_int_equal(rp_scene_load_text(*state, scene, sizeof scene - 1, NULL), RP_BAD_INPUT);
    const char *error = rp_world_error(*state);
    assert_mentions(error, "\"height\"; it has speed, boots, pocket\n", "exactly 1 item,");
    assert_null(strstr(error, "did you mean"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_near_name_is_suggested),
        cmocka_unit_test(a_near_name_beats_one_with_fewer_edits),
        cmocka_unit_test(names_are_listed_whole_or_not_at_all),
        WORLD_TEST(a_wrong_path_leads_to_the_right_one),
        WORLD_TEST(a_scene_is_told_its_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

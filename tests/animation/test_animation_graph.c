// State graphs, from C and from Lua.
#include "stage.h"

#include <math.h>

static void load_hero(rp_world *world) {
    put("idle.json", "{\"duration\": 1}");
    put("walk.json", "{\"duration\": 1, \"events\": [{\"time\": 0.5, \"name\": \"step\"}]}");
    put("jump.json", "{\"duration\": 0.5, \"events\": [{\"time\": 0, \"name\": \"leap\"}]}");
    add_graph(
        world, "hero.json",
        "{\"parameters\": {\"pace\": 0, \"able\": true, \"jump\": \"trigger\"}, "
        "\"start\": \"idle\", \"states\": {\"idle\": {\"clip\": \"idle.json\", \"loop\": true}, "
        "\"walk\": {\"clip\": \"walk.json\", \"loop\": true}, "
        "\"run\": {\"clip\": \"walk.json\", \"loop\": true, \"speed\": 2}, "
        "\"jump\": {\"clip\": \"jump.json\"}}, \"transitions\": [ "
        "{\"to\": \"jump\", \"when\": {\"jump\": true, \"able\": true}}, "
        "{\"from\": \"jump\", \"to\": \"idle\", \"at_end\": true}, "
        "{\"from\": \"idle\", \"to\": \"walk\", \"fade\": 0.25, "
        "\"when\": {\"pace\": {\"above\": 0, \"at_most\": 2}}}, "
        "{\"from\": \"walk\", \"to\": \"run\", \"when\": {\"pace\": {\"at_least\": 3}}, "
        "\"at_end\": true}]}");
}

#define assert_state(world, actor, name)                                                           \
    assert_string_equal(progress(world, actor).graph_state, name)

static void parameters_move_an_actor_through_its_graph(void **state) {
    rp_world *world = *state;
    load_hero(world);
    rp_actor hero = graph_puppet(world, "hero.json");
    assert_state(world, hero, "idle");
    const float paces[] = {0, 2.5f, 2};
    for (int i = 0; i < 3; i++) {
        assert_ok(rp_animation_set_parameter(world, hero, "pace", paces[i]));
        step_times(world, 1);
        assert_state(world, hero, i < 2 ? "idle" : "walk");
    }
    assert_true(progress(world, hero).fading);

    assert_ok(rp_animation_set_parameter(world, hero, "pace", 3));
    step_times(world, 59);
    assert_state(world, hero, "walk");
    assert_notes("step");
    step_times(world, 15);
    assert_state(world, hero, "run");
    assert_notes("step");
}

static void a_trigger_waits_for_a_transition_and_is_used_up_by_it(void **state) {
    rp_world *world = *state;
    load_hero(world);
    rp_actor hero = graph_puppet(world, "hero.json");
    float jump;
    assert_ok(rp_animation_set_parameter(world, hero, "able", 0));
    assert_ok(rp_animation_set_parameter(world, hero, "jump", 1));
    step_times(world, 2);
    assert_state(world, hero, "idle");
    assert_ok(rp_animation_set_parameter(world, hero, "able", 1));
    step_times(world, 30);
    assert_state(world, hero, "jump");
    assert_ok(rp_animation_get_parameter(world, hero, "jump", &jump));
    assert_true(jump == 0);
    step_times(world, 10);
    assert_state(world, hero, "idle");
    assert_notes("leap");
}

static void a_state_can_be_played_by_name_and_outlasts_a_reload(void **state) {
    rp_world *world = *state;
    load_hero(world);
    rp_actor hero = graph_puppet(world, "hero.json");
    assert_ok(rp_animation_play(world, hero, "run"));
    pass(world, 0.125);
    add_graph(world, "hero.json",
              "{\"start\": \"rest\", \"states\": {\"rest\": {\"clip\": \"idle.json\"}, "
              "\"run\": {\"clip\": \"walk.json\"}}}");
    pass(world, 0.125);
    assert_close(progress(world, hero).time, 0.375f);
    add_graph(world, "hero.json",
              "{\"start\": \"rest\", \"states\": {\"rest\": {\"clip\": \"idle.json\"}}}");
    pass(world, 0.125);
    assert_state(world, hero, "rest");
}

static void wrong_names_and_values_are_refused_with_the_actor(void **state) {
    rp_world *world = *state;
    load_hero(world);
    rp_actor hero = graph_puppet(world, "hero.json"), plain = puppet(world, NULL);
    uint64_t hash = rp_world_hash(world);
    assert_int_equal(rp_animation_play(world, hero, "fly"), RP_NOT_PRESENT);
    assert_mentions(rp_world_error(world), "hero.json", rp_id(world, hero), "no state \"fly\"");
    assert_int_equal(rp_animation_set_parameter(world, hero, "mood", 1), RP_NOT_PRESENT);
    assert_mentions(rp_world_error(world), rp_id(world, hero), "no parameter \"mood\"");
    assert_int_equal(rp_animation_set_parameter(world, hero, "pace", NAN), RP_INVALID_ARGUMENT);
    assert_int_equal(rp_animation_set_parameter(world, plain, "pace", 1), RP_NOT_PRESENT);
    assert_int_equal(rp_animation_play(world, plain, "hero.json"), RP_BAD_INPUT);
    assert_int_equal(rp_world_hash(world), hash);
}

static void lua_has_every_call_and_hears_events(void **state UNUSED) {
    static const char script[] =
        "local Hero = Component { name = 'hero' }\n"
        "function Hero:start(actor)\n"
        "  local animation = Subsystems.animation_system\n"
        "  animation.play(actor, 'run')\n"
        "  animation.cross_fade(actor, 'walk', 0.5)\n"
        "  animation.seek(actor, 0.25)\n"
        "  animation.set_parameter(actor, 'pace', 2)\n"
        "  assert(select(2, pcall(animation.play, actor, 'fly')):find('no state'))\n"
        "end\n"
        "function Hero:on_animation_event(actor, event)\n"
        "  local animation = Subsystems.animation_system\n"
        "  assert(event.name == 'step' and event.clip == 'walk.json' and event.time == 0.5)\n"
        "  assert(animation.get_parameter(actor, 'pace') == 2)\n"
        "  local time, duration, ended, fading, name = animation.get_progress(actor)\n"
        "  assert(time == 0.5 and duration == 1 and not ended and fading and name == 'walk')\n"
        "  animation.stop(actor)\n"
        "end\n";
    static const char scene[] = "{\"actors\": [{\"id\": \"ann\", \"components\": "
                                "{\"hero\": {}, \"animation\": {\"graph\": \"hero.json\"}}}]}";
    rp_error error;
    rp_game *game = rp_script_game_create(
        &(rp_game_options){.offered = RP_BUILT_INS},
        (rp_script_file[]){{"scripts/game.lua", script, sizeof script - 1}, {0}}, &error);
    if (!game)
        fail_msg("%s", error.message);
    rp_world *world = world_of(NULL, game, (rp_world_options){.assets = library});
    load_hero(world);
    assert_ok(rp_scene_load_text(world, scene, sizeof scene - 1, NULL));
    step_times(world, 40);
    assert_close(progress(world, rp_find(world, "ann")).time, 0.5f);
    rp_world_destroy(world);
    rp_game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(parameters_move_an_actor_through_its_graph),
        PROJECT_TEST(a_trigger_waits_for_a_transition_and_is_used_up_by_it),
        PROJECT_TEST(a_state_can_be_played_by_name_and_outlasts_a_reload),
        PROJECT_TEST(wrong_names_and_values_are_refused_with_the_actor),
        PROJECT_TEST(lua_has_every_call_and_hears_events)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

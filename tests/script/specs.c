// Invariants, metrics and events in Lua.
#include "scripts.h"

#define TANK                                                                                       \
    "Event { name = 'burnt', fields = { left = 0 } }\n"                                            \
    "Component { name = 'tank', fields = { fuel = Field.int32 { default = 3, range = { 0, 9 } },"  \
    "  friend = Field.actor }, update = function(self, me) self.fuel = self.fuel - 2\n"            \
    "  Events.note(me, 'burnt', { left = self.fuel }) Events.because(me, 'burnt') end }\n"

// What the game's first spec says of a world that has one tank, after two ticks.
static const char *verdict(void **state, const char *spec) {
    static char script[1024], text[2048];
    (void)snprintf(script, sizeof script, TANK "%s", spec);
    end_world(state);
    rp_world *world = scripted(state, script);
    spawn_with(world, "tank");
    step_times(world, 2);
    uint64_t hash = rp_world_hash(world);
    rp_witness witness;
    bool holds;
    if (rp_spec_evaluate(world, rp_game_spec(rp_world_game(world), 0), &holds, &witness))
        (void)snprintf(text, sizeof text, "%s", rp_world_error(world));
    else
        (void)snprintf(text, sizeof text, "%s %d %u %s", holds ? "true" : "false",
                       (int)witness.value, (unsigned)witness.actor_count, witness.text);
    assert_int_equal(rp_world_hash(world), hash);
    return text;
}

#define INVARIANT(body) verdict(state, "Invariant { name = 'i', holds = function() " body " end }")
#define MEASURE(body) verdict(state, "Metric { name = 'm', measure = function() " body " end }")

static void a_predicate_returns_its_witness(void **state) {
    assert_string_equal(INVARIANT("return true"), "true 0 0 ");
    assert_string_equal(INVARIANT("local a = Actors.find 'e_cs0x0' return false, 'low', a, a"),
                        "false 0 1 low");
    assert_mentions(INVARIANT(""), "spec \"i\"", "scripts/game.lua:4:", "returned nothing");
    assert_mentions(INVARIANT("return 'low'"), "scripts/game.lua:4:", "true or false");
    assert_mentions(INVARIANT("return 0"), "scripts/game.lua:4:", "true or false");
    assert_string_equal(INVARIANT("return Actors.find 'e_cs0x0'"), "true 0 0 ");
}

static void a_measure_is_an_integer_or_never(void **state) {
    assert_string_equal(MEASURE("return Actors.find('e_cs0x0').tank.fuel"), "true -1 0 ");
    assert_string_equal(MEASURE("return nil"), "false 0 0 ");
    assert_mentions(MEASURE("return 1.5"), "scripts/game.lua:4:", "not 1.5");
    assert_string_equal(
        verdict(state, "Metric { name = 'm', first_tick = function() return Tick.number > 1 end }"),
        "true 0 0 ");
}

static void a_spec_can_only_read_and_its_errors_stop_nothing(void **state) {
    assert_mentions(INVARIANT("Actors.find('e_cs0x0').tank.fuel = 1"), "game.lua:4:", "only read");
    assert_mentions(INVARIANT("while true do end"), "game.lua:4:", "budget");
    assert_ok(rp_world_step(*state));
}

static void the_built_in_predicates_can_be_returned(void **state) {
    assert_string_equal(INVARIANT("return Predicates.all_in_range()"),
                        "false 0 1 tank.fuel is -1, outside 0 to 9");
    assert_string_equal(INVARIANT("return Predicates.all_within('tank', 'fuel', -1, 0)"),
                        "true 0 0 ");
    assert_mentions(INVARIANT("return Predicates.all_inside('tank', {1, 1, 1}, {2, 2, 2})"),
                    "false 0 1 it is at (0, 0, 0)");
    assert_mentions(INVARIANT("return Predicates.id_alive 'truck'"), "false", "\"truck\"");
    assert_string_equal(INVARIANT("return Predicates.references_alive()"), "true 0 0 ");
    assert_mentions(INVARIANT("return not Predicates.all_within('tank', 'fuul', 0, 1)"),
                    "scripts/game.lua:4:", "did you mean \"fuel\"");
}

static void a_spec_needs_exactly_one_predicate(void **state UNUSED) {
    rp_error error;
    assert_null(try_game("Invariant { name = 'i' }", NULL, NULL, &error));
    assert_mentions(error.message, "game.lua:1:", "needs `holds`");
    assert_null(
        try_game("Metric { name = 'm', measure = print, first_tick = print }", NULL, NULL, &error));
    assert_mentions(error.message, "game.lua:1:", "either");
}

static void events_reach_the_chronicle_and_change_no_hash(void **state) {
    rp_world *world = scripted(state, TANK), *plain = fresh_world(world);
    assert_ok(rp_chronicle_begin(world));
    spawn_with(world, "tank");
    spawn_with(plain, "tank");
    step_times(world, 2);
    step_times(plain, 2);
    assert_int_equal(rp_world_hash(world), rp_world_hash(plain));
    rp_world_destroy(plain);
    char text[512];
    rp_event_explain(rp_find_event(world, NULL, "burnt"), 0, text, sizeof text);
    assert_string_equal(text, "tick 2: burnt \"e_cs0x0\" {\"left\": -1}, by tank.update\n"
                              "  tick 1: burnt \"e_cs0x0\" {\"left\": 1}, by tank.update\n");
}

int test_specs(void) {
    const struct CMUnitTest tests[] = {BARE_TEST(a_predicate_returns_its_witness),
                                       BARE_TEST(a_measure_is_an_integer_or_never),
                                       BARE_TEST(a_spec_can_only_read_and_its_errors_stop_nothing),
                                       BARE_TEST(the_built_in_predicates_can_be_returned),
                                       BARE_TEST(a_spec_needs_exactly_one_predicate),
                                       BARE_TEST(events_reach_the_chronicle_and_change_no_hash)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

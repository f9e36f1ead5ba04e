// Specs: invariants, metrics and the built-in predicates.
#include "support.h"

#include <math.h>

RP_COMPONENT(Health, RP_FIELD(int32_t, hp, .range = {0, 10}), RP_BOUNDED(float, burns, 4),
             RP_STATE(RP_FIELD(rp_actor, attacker)), RP_FIELD(rp_string, title));
RP_RESOURCE(Weather, RP_FIELD(rp_vec2, wind, .range = {-1.5, 1.5}), RP_OPTIONAL(rp_actor, eye));
RP_MARKER(Pawn);
RP_DEFINE_COMPONENT(Health, .name = "health", .defaults = {.hp = 5});
RP_DEFINE_RESOURCE(Weather, .name = "weather");
RP_DEFINE_COMPONENT(Pawn, .name = "pawn");
RP_DEFINE_ACTOR(Unit, .components = RP_LIST(Health, Pawn));

static bool (*extra)(rp_world *world, rp_witness *witness);

RP_INVARIANT(ranges) {
    return rp_all_in_range(world, witness);
}

RP_INVARIANT(another) {
    return !extra || extra(world, witness);
}

RP_FIRST_TICK(first_death) {
    return actor_count(world) == 0;
}

RP_METRIC(units) {
    witness->value = (int64_t)actor_count(world);
    return true;
}

static const char *refutation(bool holds, const rp_witness *witness) {
    return holds ? "it holds" : witness->text;
}

static void specs_are_listed_by_name(void **state) {
    const rp_game *game = rp_world_game(*state);
    for (size_t i = 0; rp_game_spec(game, i); i++)
        note("%s:%d", rp_game_spec(game, i)->name, rp_game_spec(game, i)->kind);
    assert_notes("another:1 first_death:2 ranges:1 units:3");
}

static void a_metric_gives_its_value_and_is_no_invariant(void **state) {
    rp_world *world = *state;
    rp_spawn_many(world, Unit, 3, NULL);
    rp_witness witness;
    bool holds;
    assert_ok(rp_spec_evaluate(world, rp_game_spec(rp_world_game(world), 3), &holds, &witness));
    assert_true(holds);
    assert_int_equal(witness.value, 3);
    assert_ok(rp_world_check_invariants(world, NULL));
}

static void a_broken_invariant_names_its_witness_and_stops_nothing(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Unit);
    rp_actor unit = rp_spawn(world, Unit);
    rp_set_active(world, unit, false);
    step_times(world, 2);
    rp_get(world, unit, Health)->hp = 11;
    uint64_t hash = rp_world_hash(world);
    rp_witness witness;
    assert_int_equal(rp_world_check_invariants(world, &witness), RP_BROKEN_INVARIANT);
    assert_string_equal(rp_world_error(world), "tick 2: invariant \"ranges\" is broken by "
                                               "\"e_cs0x1\": health.hp is 11, outside 0 to 10");
    assert_int_equal(witness.actor_count, 1);
    assert_same_actor(witness.actors[0], unit);
    assert_int_equal(rp_world_hash(world), hash);
    assert_ok(rp_world_step(world));
}

static void ranges_cover_resources_axes_and_nans(void **state) {
    rp_world *world = *state;
    rp_witness witness = {0};
    rp_get_resource(world, Weather)->wind = (rp_vec2){1.5f, -1.75f};
    assert_string_equal(refutation(rp_all_in_range(world, &witness), &witness),
                        "weather.wind.y is -1.75, outside -1.5 to 1.5");
    rp_get_resource(world, Weather)->wind.y = NAN;
    assert_mentions(refutation(rp_all_in_range(world, &witness), &witness), "wind.y is NaN");
}

static void bounds_cover_the_path_and_only_elements_in_use(void **state) {
    rp_world *world = *state;
    const rp_component *type = RP_COMPONENT_OF(Health);
    Health *health = rp_get(world, rp_spawn(world, Unit), Health);
    rp_witness witness = {0};
    health->burns.count = 1;
    health->burns.items[1] = 3;
    assert_true(rp_all_within(world, &witness, type, "burns", 0, 2));
    health->burns.count = 2;
    assert_string_equal(refutation(rp_all_within(world, &witness, type, "burns", 0, 2), &witness),
                        "health.burns.items[1] is 3, outside 0 to 2");
    assert_true(rp_all_within(world, &witness, type, "hp", 5, 5));
    assert_false(rp_all_within(world, &witness, type, "hp", 0, 0));
    assert_mentions(refutation(rp_all_within(world, &witness, type, "hq", 0, 9), &witness),
                    "\"hp\"");
    assert_mentions(refutation(rp_all_within(world, &witness, type, "title", 0, 9), &witness),
                    "not a number");
}

static void positions_are_global_and_filtered_by_component(void **state) {
    rp_world *world = *state;
    rp_actor hill = rp_spawn_empty(world), pawn = child_of(world, hill, rp_spawn(world, Unit));
    rp_vec3 low = {-1, -1, -1}, high = {1, 1, 1};
    rp_witness witness = {0};
    rp_set_position(world, hill, (rp_vec3){0, 2, 0});
    assert_false(rp_all_inside(world, &witness, RP_COMPONENT_OF(Pawn), low, high));
    assert_same_actor(witness.actors[0], pawn);
    rp_set_position(world, pawn, (rp_vec3){0, -1, 0});
    assert_true(rp_all_inside(world, NULL, RP_COMPONENT_OF(Pawn), low, high));
    assert_false(rp_all_inside(world, NULL, NULL, low, high));
}

static void a_reference_must_be_null_or_alive(void **state) {
    rp_world *world = *state;
    rp_actor victim = rp_spawn(world, Unit), attacker = rp_spawn(world, Unit);
    rp_witness witness = {0};
    rp_get(world, victim, Health)->state.attacker = attacker;
    rp_get_resource(world, Weather)->eye.value = attacker;
    assert_true(rp_references_alive(world, &witness, NULL));
    assert_true(rp_id_alive(world, NULL, "e_cs0x1"));
    rp_despawn(world, attacker);
    assert_string_equal(refutation(rp_references_alive(world, &witness, NULL), &witness),
                        "health.state.attacker refers to 1v1, which is dead");
    assert_true(rp_references_alive(world, &witness, RP_COMPONENT_OF(Weather)));
    assert_false(rp_id_alive(world, NULL, "e_cs0x1"));
}

static bool meddle(rp_world *world, rp_witness *witness UNUSED) {
    rp_get_resource(world, Weather)->wind.x = 1;
    rp_spawn(world, Unit);
    rp_require(world, rp_find_next(world, RP_NULL_ACTOR), Health);
    return true;
}

static void a_predicate_changes_nothing_even_by_a_fault(void **state) {
    rp_world *world = *state;
    rp_spawn_empty(world);
    uint64_t hash = rp_world_hash(world);
    extra = meddle;
    rp_status status = rp_world_check_invariants(world, NULL);
    extra = NULL;
    assert_int_equal(status, RP_FAULT);
    assert_mentions(rp_world_error(world), "spec \"another\"", "requires \"health\"");
    assert_mentions(logged(), "from inside a spec");
    assert_int_equal(rp_world_hash(world), hash);
    assert_ok(rp_world_step(world));
}

static bool misspell(rp_world *world, rp_witness *witness) {
    return !rp_all_within(world, witness, RP_COMPONENT_OF(Health), "hq", 0, 9);
}

static void a_wrong_path_in_a_spec_is_a_fault_and_no_answer(void **state) {
    extra = misspell;
    rp_status status = rp_world_check_invariants(*state, NULL);
    extra = NULL;
    assert_int_equal(status, RP_FAULT);
    assert_mentions(rp_world_error(*state), "spec \"another\"", "\"hq\"", "\"hp\"");
}

static void a_witness_tells_a_number_from_its_bound(void **state) {
    rp_world *world = *state;
    const rp_component *type = RP_COMPONENT_OF(Health);
    Health *health = rp_get(world, rp_spawn(world, Unit), Health);
    rp_witness witness = {0};
    health->hp = 1000000001;
    assert_string_equal(refutation(rp_all_within(world, &witness, type, "hp", 0, 1e9), &witness),
                        "health.hp is 1000000001, outside 0 to 1000000000");
    health->burns.count = 1;
    health->burns.items[0] = 0.3f;
    assert_string_equal(refutation(rp_all_within(world, &witness, type, "burns", 0, 0.1), &witness),
                        "health.burns.items[0] is 0.3, outside 0 to 0.1");
}

static void a_witness_has_only_the_culprits_and_each_once(void **state) {
    rp_world *world = *state;
    rp_actor unit = rp_spawn(world, Unit);
    rp_witness witness = {0};
    assert_true(rp_id_alive(world, &witness, "e_cs0x0"));
    assert_int_equal(witness.actor_count, 0);
    rp_witness_add(&witness, unit);
    rp_refute(&witness, unit, "twice");
    assert_int_equal(witness.actor_count, 1);
}

static void a_long_witness_ends_with_a_whole_character(void **state UNUSED) {
    rp_witness witness = {0};
    int room = (int)sizeof witness.text - 1;
    for (int kept = 0; kept <= 3; kept++) {
        rp_refute(&witness, RP_NULL_ACTOR, "%*s\xE2\x82\xAC.", room - kept, "");
        assert_int_equal(strlen(witness.text), kept == 3 ? room : room - kept);
    }
}

static void a_malformed_or_repeated_spec_is_refused(void **state) {
    rp_spec twin = *rp_game_spec(rp_world_game(*state), 0);
    rp_game_options options = {.module = RP_THIS_MODULE, .specs = (const rp_spec *[]){&twin, NULL}};
    rp_error error;
    assert_null(rp_game_create(&options, &error));
    assert_mentions(error.message, "two specs", "\"another\"");
    twin = (rp_spec){.name = "empty", .kind = RP_SPEC_INVARIANT};
    assert_null(rp_game_create(&options, &error));
    assert_mentions(error.message, "\"empty\"", "holds");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(specs_are_listed_by_name),
        WORLD_TEST(a_metric_gives_its_value_and_is_no_invariant),
        WORLD_TEST(a_broken_invariant_names_its_witness_and_stops_nothing),
        WORLD_TEST(ranges_cover_resources_axes_and_nans),
        WORLD_TEST(bounds_cover_the_path_and_only_elements_in_use),
        WORLD_TEST(positions_are_global_and_filtered_by_component),
        WORLD_TEST(a_reference_must_be_null_or_alive),
        WORLD_TEST(a_predicate_changes_nothing_even_by_a_fault),
        WORLD_TEST(a_wrong_path_in_a_spec_is_a_fault_and_no_answer),
        WORLD_TEST(a_witness_tells_a_number_from_its_bound),
        WORLD_TEST(a_witness_has_only_the_culprits_and_each_once),
        BARE_TEST(a_long_witness_ends_with_a_whole_character),
        WORLD_TEST(a_malformed_or_repeated_spec_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

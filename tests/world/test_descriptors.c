// Games made of hand-written descriptors, and the declarations that a game refuses to load.
#include "support.h"

#define COMPONENTS(...) ((const rp_component *const[]){__VA_ARGS__, NULL})
#define ACTOR_TYPES(...) ((const rp_actor_type *const[]){__VA_ARGS__, NULL})
#define SYSTEMS(...) ((const rp_system *const[]){__VA_ARGS__, NULL})

// The only things that this file's module registers.
RP_TICK_SYSTEM(forgotten) {}

static const rp_field counter_fields[] = {{.name = "count", .type = RP_TYPE(int32_t)}};
static const rp_type counter_type = {.kind = RP_KIND_STRUCT,
                                     .name = "Counter",
                                     .size = 4,
                                     .fields = counter_fields,
                                     .field_count = 1};

static void count_up(void *self, rp_world *world UNUSED, rp_actor actor UNUSED,
                     const rp_tick *tick UNUSED) {
    *(int32_t *)self += 1;
}

static void add_bonus(rp_job *job UNUSED, rp_actor actor UNUSED, void *const *values) {
    const int32_t *amount = values[1];
    *(int32_t *)values[0] += amount ? *amount : 0;
}

static void do_nothing(rp_job *job UNUSED) {}

static const rp_component counter = {
    .name = "counter", .type = &counter_type, .update = count_up, .file = "one.c"};
static const rp_component bonus = {.name = "bonus",
                                   .type = &counter_type,
                                   .defaults = &(const int32_t){100},
                                   .required = COMPONENTS(&counter)};
static const rp_component score = {
    .name = "score", .type = &counter_type, .storage = RP_STORAGE_RESOURCE};
static const rp_actor_type clicker = {
    .name = "clicker",
    .components = COMPONENTS(&counter),
    .defaults =
        (const rp_default[]){
            {.component = &counter, .path = "count", .value = &(const int32_t){10}, .size = 4},
            {0}},
    .file = "one.c"};
static const rp_system reward = {
    .name = "reward",
    .terms = (const rp_term[]){{&counter, RP_ACCESS_WRITE}, {&bonus, RP_ACCESS_READ_OPTIONAL}, {0}},
    .row = add_bonus,
    .file = "one.c"};
static const rp_rules rules = {.update = SYSTEMS(&reward)};

// The message of the refusal, or "accepted".
static const char *verdict(rp_game_options options) {
    static rp_error error;
    error = (rp_error){0};
    rp_game *game = rp_game_create(&options, &error);
    if (game) {
        rp_game_destroy(game);
        return "accepted";
    }
    assert_int_equal(error.status, RP_BAD_DECLARATION);
    return error.message;
}

static const char *verdict_on_component(rp_component component) {
    return verdict((rp_game_options){.components = COMPONENTS(&component)});
}

static const char *verdict_on_type(rp_actor_type type) {
    return verdict((rp_game_options){.actor_types = ACTOR_TYPES(&type)});
}

static const char *verdict_on_system(rp_system system) {
    return verdict((rp_game_options){.rules = &(rp_rules){.update = SYSTEMS(&system)}});
}

// For a 16-byte component "odd" that has a good field "first" at its start, and `field`.
static const char *verdict_on_field(rp_field field, bool integer_only) {
    rp_field fields[] = {{.name = "first", .type = RP_TYPE(int32_t)}, field};
    rp_type type = {
        .kind = RP_KIND_STRUCT, .name = "Odd", .size = 16, .fields = fields, .field_count = 2};
    rp_component odd = {.name = "odd", .type = &type};
    return verdict((rp_game_options){.components = COMPONENTS(&odd),
                                     .rules = &(rp_rules){.integer_only = integer_only}});
}

static const char *verdict_on_field_type(rp_type type, bool integer_only) {
    return verdict_on_field((rp_field){.name = "second", .type = &type, .offset = 8}, integer_only);
}

static void a_whole_game_can_be_written_without_macros(void **state) {
    rp_world *world =
        world_from(state, (rp_game_options){.actor_types = ACTOR_TYPES(&clicker), .rules = &rules},
                   (rp_world_options){0});
    rp_actor actors[2];
    assert_ok(rp_actor_spawn_many(world, rp_game_actor_type(rp_world_game(world), 0), 2, actors));
    assert_ok(rp_component_add(world, actors[1], rp_game_component(rp_world_game(world), 0)));
    step_times(world, 2);
    assert_int_equal(*(const int32_t *)rp_component_read(world, actors[0], &counter), 12);
    assert_int_equal(*(const int32_t *)rp_component_read(world, actors[1], &counter), 212);
}

static void a_descriptor_that_the_game_lacks_is_unknown(void **state) {
    rp_world *world = world_from(state, (rp_game_options){.components = COMPONENTS(&counter)},
                                 (rp_world_options){0});
    rp_actor actor = rp_spawn_empty(world);
    assert_int_equal(rp_component_add(world, actor, &bonus), RP_UNKNOWN_COMPONENT);
    assert_null(rp_component_get(world, actor, &bonus));
    assert_null(rp_resource_get(world, &score));
    assert_mentions(rp_world_error(world), "score");
    assert_null(rp_resource_read(world, &score));
    assert_int_equal(rp_actor_spawn(world, &clicker, &actor), RP_UNKNOWN_ACTOR_TYPE);
}

static uint64_t hash_of_a_run(const rp_component *const *components,
                              const rp_actor_type *const *types) {
    rp_world *world = world_from(
        NULL, (rp_game_options){.components = components, .actor_types = types, .rules = &rules},
        (rp_world_options){0});
    rp_actor actor;
    assert_ok(rp_actor_spawn(world, &clicker, &actor));
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_component_add(world, actor, &bonus));
    assert_ok(rp_batch_end(world));
    assert_ok(rp_actor_spawn(world, &clicker, &actor));
    step_times(world, 3);
    uint64_t hash = rp_world_hash(world);
    rp_world_destroy(world);
    return hash;
}

static void the_order_of_declarations_changes_no_result(void **state) {
    (void)state;
    assert_int_equal(hash_of_a_run(COMPONENTS(&counter, &bonus, &score), ACTOR_TYPES(&clicker)),
                     hash_of_a_run(COMPONENTS(&score, &bonus, &counter), ACTOR_TYPES(&clicker)));
}

static void unused_types_shift_the_ids_and_change_no_hash(void **state) {
    (void)state;
    const rp_component extra = {.name = "aardvark", .type = &counter_type};
    const rp_actor_type extra_type = {.name = "aardvark", .components = COMPONENTS(&extra)};
    assert_int_equal(hash_of_a_run(COMPONENTS(&counter), ACTOR_TYPES(&clicker)),
                     hash_of_a_run(COMPONENTS(&extra, &score), ACTOR_TYPES(&extra_type, &clicker)));
}

static void a_duplicate_name_is_refused_with_both_files(void **state) {
    (void)state;
    const rp_component component = {.name = "counter", .type = &counter_type, .file = "two.c"};
    const rp_actor_type type = {.name = "clicker", .file = "two.c"};
    const rp_system system = {.name = "reward", .run = do_nothing, .file = "two.c"};
    assert_mentions(verdict((rp_game_options){.components = COMPONENTS(&counter, &component)}),
                    "counter", "one.c", "two.c");
    assert_mentions(verdict((rp_game_options){.actor_types = ACTOR_TYPES(&clicker, &type)}),
                    "clicker", "one.c", "two.c");
    assert_mentions(
        verdict((rp_game_options){.rules = &(rp_rules){.update = SYSTEMS(&reward, &system)}}),
        "reward", "one.c", "two.c");
    assert_mentions(
        verdict_on_component((rp_component){.name = "transform", .type = &counter_type}),
        "transform");
}

static void an_actor_type_that_lacks_a_requirement_is_refused_with_both_names(void **state) {
    (void)state;
    assert_mentions(
        verdict_on_type((rp_actor_type){.name = "lucky", .components = COMPONENTS(&bonus)}),
        "lucky", "bonus", "counter");
    assert_string_equal(verdict_on_type((rp_actor_type){
                            .name = "lucky", .components = COMPONENTS(&bonus, &counter)}),
                        "accepted");
}

static void a_system_in_no_list_is_refused(void **state) {
    (void)state;
    assert_mentions(verdict((rp_game_options){.module = RP_THIS_MODULE}), "forgotten");
}

static void a_module_of_another_abi_is_told_to_rebuild(void **state) {
    (void)state;
    rp_error error;
    const rp_module module = {.abi_version = RP_ABI_VERSION + 1};
    assert_null(rp_game_create(&(rp_game_options){.module = &module}, &error));
    assert_int_equal(error.status, RP_ABI_MISMATCH);
    assert_mentions(error.message, "rebuild");
}

static void an_integer_only_game_is_refused_any_float_of_its_own(void **state) {
    (void)state;
    const rp_type floats = {.kind = RP_KIND_ARRAY,
                            .name = "float[2]",
                            .size = 8,
                            .element = RP_TYPE(float),
                            .capacity = 2};
    const rp_type *types[] = {RP_TYPE(float), RP_TYPE(double), RP_TYPE(rp_vec2), &floats};
    for (size_t i = 0; i < 4; i++) {
        assert_mentions(verdict_on_field_type(*types[i], true), "odd", "second");
        assert_string_equal(verdict_on_field_type(*types[i], false), "accepted");
    }
    assert_string_equal(verdict_on_field_type(*RP_TYPE(rp_fixed), true), "accepted");
}

static void malformed_components_are_refused(void **state) {
    (void)state;
    assert_string_not_equal(verdict_on_component((rp_component){.type = &counter_type}),
                            "accepted");
    assert_string_not_equal(verdict_on_component((rp_component){.name = "", .type = &counter_type}),
                            "accepted");
    const rp_component malformed[] = {
        {.name = "odd"},
        {.name = "odd", .type = RP_TYPE(float)},
        {.name = "odd", .type = &counter_type, .storage = (rp_storage)99},
        {.name = "odd", .type = &counter_type, .storage = RP_STORAGE_MANDATORY},
        {.name = "odd", .type = &counter_type, .required = COMPONENTS(&score)},
        {.name = "odd", .type = &counter_type, .storage = RP_STORAGE_RESOURCE, .update = count_up},
    };
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++) {
        if (!strstr(verdict_on_component(malformed[i]), "odd")) {
            note("%zu", i);
        }
    }
    assert_notes("");
}

static void malformed_fields_are_refused(void **state) {
    (void)state;
    const rp_field malformed[] = {
        {.type = RP_TYPE(int32_t), .offset = 4},
        {.name = "second", .offset = 4},
        {.name = "first", .type = RP_TYPE(int32_t), .offset = 4},
        {.name = "second", .type = RP_TYPE(int32_t), .offset = 0},
        {.name = "second", .type = RP_TYPE(int32_t), .offset = 16},
        {.name = "second", .type = RP_TYPE(int32_t), .offset = SIZE_MAX - 3},
        {.name = "second", .type = RP_TYPE(int32_t), .offset = 4, .meta.range = {5, 1}},
        {.name = "second", .type = RP_TYPE(int32_t), .offset = 4, .meta.text = "not a string"},
    };
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++) {
        if (!strstr(verdict_on_field(malformed[i], false), "odd")) {
            note("%zu", i);
        }
    }
    assert_notes("");
}

static void malformed_field_types_are_refused(void **state) {
    (void)state;
    static const rp_type endless = {
        .kind = RP_KIND_ARRAY, .name = "T", .size = 8, .element = &endless, .capacity = 1};
    const rp_type malformed[] = {
        {.name = "T", .size = 4},
        {.kind = RP_KIND_SIGNED, .name = "T", .size = 3},
        {.kind = RP_KIND_ACTOR, .name = "T", .size = 4},
        {.kind = RP_KIND_STRUCT, .name = "T", .size = 8, .field_count = 1},
        {.kind = RP_KIND_ENUM, .name = "T", .size = 4, .case_count = 1},
        {.kind = RP_KIND_ARRAY, .name = "T", .size = 8, .capacity = 2},
        {.kind = RP_KIND_ARRAY, .name = "T", .size = 8, .element = RP_TYPE(int32_t), .capacity = 3},
        {.kind = RP_KIND_ARRAY,
         .name = "T",
         .size = 8,
         .element = RP_TYPE(int32_t),
         .capacity = SIZE_MAX / 4 + 3},
        {.kind = RP_KIND_LIST, .name = "T", .size = 8, .element = RP_TYPE(int32_t), .capacity = 2},
        endless,
    };
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++) {
        if (!strstr(verdict_on_field_type(malformed[i], false), "odd")) {
            note("%zu", i);
        }
    }
    assert_notes("");
}

static const char *verdict_on_default(rp_default entry) {
    return verdict_on_type((rp_actor_type){
        .name = "odd", .components = COMPONENTS(&counter), .defaults = (rp_default[]){entry, {0}}});
}

static void malformed_actor_types_are_refused(void **state) {
    (void)state;
    assert_mentions(verdict_on_type((rp_actor_type){.name = "odd",
                                                    .components = COMPONENTS(&counter, &counter)}),
                    "odd", "counter");
    assert_mentions(
        verdict_on_type((rp_actor_type){.name = "odd", .components = COMPONENTS(&score)}), "odd",
        "score");
    const int64_t value = 0;
    assert_mentions(verdict_on_default((rp_default){&counter, "cuont", &value, 4, NULL}), "odd",
                    "cuont");
    assert_mentions(verdict_on_default((rp_default){&counter, "count", &value, 8, NULL}), "odd",
                    "count");
    assert_mentions(verdict_on_default((rp_default){&counter, "count", NULL, 4, "text"}), "odd",
                    "count");
    assert_mentions(verdict_on_default((rp_default){&counter, "count", NULL, 4, NULL}), "odd",
                    "count");
    assert_mentions(verdict_on_default((rp_default){&bonus, "count", &value, 4, NULL}), "odd",
                    "bonus");
}

static void a_former_name_that_could_mean_two_things_is_refused(void **state) {
    (void)state;
    const rp_component tally = {.name = "tally", .type = &counter_type, .was = "sum,tally"};
    const rp_actor_type ticker = {.name = "ticker", .was = "sum,ticker"};
    static const char *const cases[][3] = {{"summit,su", "accepted", "accepted"},
                                           {"old, sum", "\"tally\"", "\"ticker\""},
                                           {"old,tally", "\"tally\"", "accepted"},
                                           {"ticker", "accepted", "\"ticker\""}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rp_component component = {.name = "odd", .type = &counter_type, .was = cases[i][0]};
        rp_actor_type type = {.name = "odd", .was = cases[i][0]};
        assert_mentions(verdict((rp_game_options){.components = COMPONENTS(&tally, &component)}),
                        cases[i][1]);
        assert_mentions(verdict((rp_game_options){.actor_types = ACTOR_TYPES(&ticker, &type)}),
                        cases[i][2]);
    }
    const rp_field fields[] = {{"a", RP_TYPE(int32_t), .offset = 0, .meta.was = "x,y"},
                               {"b", RP_TYPE(int32_t), .offset = 4, .meta.was = "z,y"}};
    const rp_type pair = {
        .kind = RP_KIND_STRUCT, .name = "Pair", .size = 8, .fields = fields, .field_count = 2};
    assert_mentions(verdict_on_component((rp_component){.name = "odd", .type = &pair}), "odd",
                    "could mean either");
}

static void a_component_with_a_switch_has_no_field_of_that_name(void **state) {
    (void)state;
    const rp_field fields[] = {{.name = "enabled", .type = RP_TYPE(bool)},
                               {.name = "lit", .type = RP_TYPE(bool), .meta.was = "enabled"}};
    for (size_t i = 0; i < 2; i++) {
        const rp_type type = {
            .kind = RP_KIND_STRUCT, .name = "T", .size = 1, .fields = &fields[i], .field_count = 1};
        rp_component component = {.name = "odd", .type = &type};
        assert_string_equal(verdict_on_component(component), "accepted");
        component.can_disable = true;
        assert_mentions(verdict_on_component(component), "odd", "enabled");
    }
}

static void the_names_of_the_chronicles_own_events_are_taken(void **state) {
    (void)state;
    static const char *const names[] = {"spawned", "despawned"};
    for (size_t i = 0; i < 2; i++) {
        rp_component type = {.name = names[i], .type = &counter_type, .storage = RP_STORAGE_EVENT};
        assert_mentions(verdict_on_component(type), "event", names[i], "chronicle");
        type.storage = RP_STORAGE_COMMAND;
        assert_mentions(verdict_on_component(type), "command", names[i], "chronicle");
        type.storage = RP_STORAGE_MESSAGE;
        assert_string_equal(verdict_on_component(type), "accepted");
    }
}

static void malformed_systems_are_refused(void **state) {
    (void)state;
    const rp_system malformed[] = {
        {.name = "odd", .terms = reward.terms},
        {.name = "odd", .terms = reward.terms, .row = add_bonus, .run = do_nothing},
        {.name = "odd", .terms = (rp_term[]){{NULL, RP_ACCESS_READ}, {0}}, .row = add_bonus},
        {.name = "odd", .terms = (rp_term[]){{&counter, (rp_access)99}, {0}}, .row = add_bonus},
        {.name = "odd", .terms = (rp_term[]){{&score, RP_ACCESS_WITHOUT}, {0}}, .row = add_bonus},
        {.name = "odd",
         .terms = (rp_term[]){{&counter, RP_ACCESS_READ}, {&counter, RP_ACCESS_WITHOUT}, {0}},
         .row = add_bonus},
    };
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++) {
        if (!strstr(verdict_on_system(malformed[i]), "odd")) {
            note("%zu", i);
        }
    }
    assert_notes("");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(a_whole_game_can_be_written_without_macros),
        BARE_TEST(a_descriptor_that_the_game_lacks_is_unknown),
        BARE_TEST(the_order_of_declarations_changes_no_result),
        BARE_TEST(unused_types_shift_the_ids_and_change_no_hash),
        BARE_TEST(a_duplicate_name_is_refused_with_both_files),
        BARE_TEST(an_actor_type_that_lacks_a_requirement_is_refused_with_both_names),
        BARE_TEST(a_system_in_no_list_is_refused),
        BARE_TEST(a_module_of_another_abi_is_told_to_rebuild),
        BARE_TEST(an_integer_only_game_is_refused_any_float_of_its_own),
        BARE_TEST(malformed_components_are_refused),
        BARE_TEST(malformed_fields_are_refused),
        BARE_TEST(malformed_field_types_are_refused),
        BARE_TEST(malformed_actor_types_are_refused),
        BARE_TEST(malformed_systems_are_refused),
        BARE_TEST(a_component_with_a_switch_has_no_field_of_that_name),
        BARE_TEST(a_former_name_that_could_mean_two_things_is_refused),
        BARE_TEST(the_names_of_the_chronicles_own_events_are_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

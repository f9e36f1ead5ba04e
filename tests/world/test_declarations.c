// What the declaration macros give: a struct, its schema, its defaults and its registration.
#include "support.h"

RP_ENUM(Team, RP_CASE(TEAM_RED, "red"), RP_CASE(TEAM_BLUE, "blue"));
RP_STRUCT(Item, RP_FIELD(int16_t, weight), RP_FIELD(rp_string, title, .text = "stick"));
RP_COMPONENT(Everything, RP_FIELD(bool, flag), RP_FIELD(int8_t, i8), RP_FIELD(int16_t, i16),
             RP_FIELD(int32_t, i32), RP_FIELD(int64_t, i64), RP_FIELD(uint8_t, u8),
             RP_FIELD(uint16_t, u16), RP_FIELD(uint32_t, u32), RP_FIELD(uint64_t, u64),
             RP_FIELD(float, single), RP_FIELD(double, twice), RP_FIELD(rp_fixed, fixed),
             RP_FIELD(rp_vec2, vec2), RP_FIELD(rp_vec3, vec3), RP_FIELD(rp_vec4, vec4),
             RP_FIELD(rp_quat, quat), RP_FIELD(rp_color, color), RP_FIELD(Team, team),
             RP_FIELD(rp_actor, actor), RP_FIELD(rp_string, text),
             RP_FIELD(rp_asset, asset, .text = "a/b.png"), RP_OPTIONAL(double, maybe),
             RP_ARRAY(int16_t, row, 3), RP_BOUNDED(Item, bag, 2), RP_FIELD(Item, item));
RP_COMPONENT(Spin,
             RP_FIELD(float, speed, .label = "Speed", .tooltip = "How fast", .unit = "deg/s",
                      .range = {0, 720}, .widget = "slider", .was = "rate,pace"),
             RP_FIELD(float, secret, .hidden = true), RP_FIELD(float, cache, .transient = true),
             RP_FIELD(float, gauge, .transient = true, .read_only = true),
             RP_FIELD(float, glow, .unhashed = true), RP_NATIVE(void *, sound),
             RP_STATE(RP_FIELD(float, elapsed), RP_FIELD(float, flicker, .unhashed = true)));
RP_COMPONENT(Unlisted, RP_FIELD(int32_t, value));
RP_MARKER(Frozen);

RP_DEFINE_COMPONENT(Spin, .name = "spin", .defaults = {.speed = 45, .state.elapsed = 2});
RP_DEFINE_COMPONENT(Everything, .name = "everything");
RP_DEFINE_COMPONENT(Unlisted, .runtime_only = true);
RP_DEFINE_COMPONENT(Frozen, .name = "frozen");
RP_DEFINE_ACTOR(Top, .name = "top", .components = RP_LIST(Spin, rp_transform, Everything),
                .defaults = {RP_DEFAULT(Spin, speed, 0), RP_DEFAULT(Everything, row[1], 7),
                             RP_DEFAULT(rp_transform, scale, {1, 2, 3}),
                             RP_DEFAULT_TEXT(Everything, item.title, "sword")});
RP_DEFINE_ACTOR(Beacon, .name = "beacon", .components = RP_LIST(Spin));

static void one_declaration_gives_struct_schema_defaults_and_access(void **state) {
    rp_world *world = *state;
    const rp_component *spin = rp_game_find_component(rp_world_game(world), "spin");
    assert_ptr_equal(spin, RP_COMPONENT_OF(Spin));
    assert_int_equal(spin->type->size, sizeof(Spin));
    assert_int_equal(spin->type->field_count, 7);
    assert_int_equal(rp_type_field(spin->type, "glow")->offset, offsetof(Spin, glow));
    const Spin *value = rp_read(world, rp_spawn(world, Beacon), Spin);
    assert_true(value->speed == 45 && value->state.elapsed == 2 && value->glow == 0);
}

static void an_actor_type_overrides_single_defaults(void **state) {
    rp_world *world = *state;
    rp_actor top = rp_spawn(world, Top);
    assert_true(rp_read(world, top, Spin)->speed == 0);
    assert_true(rp_read(world, top, Spin)->state.elapsed == 2);
    assert_int_equal(rp_read(world, top, Everything)->row[1], 7);
    assert_string_equal(rp_string_text(world, rp_read(world, top, Everything)->item.title),
                        "sword");
    assert_near(rp_scale(world, top), 1, 2, 3);
    assert_near(rp_global_matrix(world, top).z, 0, 0, 3);
    assert_near(rp_scale(world, rp_spawn(world, Beacon)), 1, 1, 1);
}

static void a_game_tells_each_types_defaults(void **state) {
    rp_world *world = *state;
    const rp_game *game = rp_world_game(world);
    const Spin *listed = rp_game_defaults(game, RP_ACTOR_TYPE_OF(Top), RP_COMPONENT_OF(Spin));
    const Spin *added = rp_game_defaults(game, NULL, RP_COMPONENT_OF(Spin));
    assert_true(listed->speed == 0 && added->speed == 45);
    assert_true(rp_defaults_for(world, Top, Spin).speed == 0);
}

static void a_tile_that_changes_type_takes_the_new_types_defaults(void **state) {
    rp_world *world = *state;
    assert_ok(rp_despawn(world, rp_spawn(world, Top)));
    rp_actor beacon = rp_spawn(world, Beacon);
    assert_int_equal(beacon.index, 0);
    assert_near(rp_scale(world, beacon), 1, 1, 1);
    assert_true(rp_read(world, beacon, Spin)->speed == 45);
    assert_false(rp_has(world, beacon, Everything));
}

static void an_empty_actor_gets_components_later(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_null(rp_type_of(world, actor));
    assert_int_equal(rp_list_components(world, actor, NULL, 0), 0);
    assert_ok(rp_add(world, actor, Spin));
    assert_true(rp_read(world, actor, Spin)->speed == 45);
}

static void every_field_type_is_described(void **state) {
    (void)state;
    const struct {
        rp_kind kind;
        size_t size;
    } expected[] = {
        {RP_KIND_BOOL, 1},     {RP_KIND_SIGNED, 1},    {RP_KIND_SIGNED, 2},   {RP_KIND_SIGNED, 4},
        {RP_KIND_SIGNED, 8},   {RP_KIND_UNSIGNED, 1},  {RP_KIND_UNSIGNED, 2}, {RP_KIND_UNSIGNED, 4},
        {RP_KIND_UNSIGNED, 8}, {RP_KIND_FLOAT, 4},     {RP_KIND_DOUBLE, 8},   {RP_KIND_FIXED, 8},
        {RP_KIND_VECTOR, 8},   {RP_KIND_VECTOR, 12},   {RP_KIND_VECTOR, 16},  {RP_KIND_VECTOR, 16},
        {RP_KIND_VECTOR, 16},  {RP_KIND_ENUM, 4},      {RP_KIND_ACTOR, 8},    {RP_KIND_STRING, 8},
        {RP_KIND_ASSET, 8},    {RP_KIND_OPTIONAL, 16}, {RP_KIND_ARRAY, 6},    {RP_KIND_LIST, 40},
        {RP_KIND_STRUCT, 16}};
    const rp_type *type = RP_TYPE(Everything);
    assert_int_equal(type->field_count, sizeof expected / sizeof *expected);
    for (size_t i = 0; i < type->field_count; i++) {
        assert_int_equal(type->fields[i].type->kind, expected[i].kind);
        assert_int_equal(type->fields[i].type->size, expected[i].size);
    }
}

static void enums_name_their_cases_and_containers_their_elements(void **state) {
    (void)state;
    assert_string_equal(RP_TYPE(Team)->cases[1].name, "blue");
    assert_int_equal(RP_TYPE(Team)->cases[1].value, TEAM_BLUE);
    const rp_field *bag = rp_type_field(RP_TYPE(Everything), "bag");
    assert_ptr_equal(bag->type->element, RP_TYPE(Item));
    assert_int_equal(bag->type->capacity, 2);
    assert_int_equal(bag->offset + bag->type->element_offset, offsetof(Everything, bag.items));
}

static void a_marker_costs_less_than_a_byte_an_actor(void **state) {
    rp_world *world = *state;
    enum { COUNT = 64000 };
    assert_ok(rp_actor_spawn_many(world, NULL, COUNT, NULL));
    size_t before = heap.live_bytes;
    RP_FOR_EACH (world, actor, RP_WITHOUT(Frozen)) {
        assert_ok(rp_add(world, actor, Frozen));
    }
    assert_int_equal(
        rp_query_count(world, (rp_term[]){{RP_COMPONENT_OF(Frozen), RP_ACCESS_WITH}, {0}}), COUNT);
    assert_true(heap.live_bytes - before < COUNT);
}

static void metadata_reaches_the_schema(void **state) {
    (void)state;
    const rp_field *speed = rp_type_field(RP_TYPE(Spin), "speed");
    note("%s|%s|%s|%s|%g..%g", speed->meta.label, speed->meta.tooltip, speed->meta.unit,
         speed->meta.widget, speed->meta.range[0], speed->meta.range[1]);
    assert_notes("Speed|How fast|deg/s|slider|0..720");
}

static void a_field_answers_to_its_former_names(void **state) {
    (void)state;
    const rp_field *speed = rp_type_field(RP_TYPE(Spin), "speed");
    assert_ptr_equal(rp_type_field(RP_TYPE(Spin), "rate"), speed);
    assert_ptr_equal(rp_type_field(RP_TYPE(Spin), "pace"), speed);
    assert_null(rp_type_field(RP_TYPE(Spin), "rat"));
    assert_null(rp_type_field(RP_TYPE(Spin), "rate,pace"));
    assert_null(rp_type_field(RP_TYPE(Spin), ""));
}

static void strings_and_assets_start_with_their_default_text(void **state) {
    rp_world *world = *state;
    rp_actor added = rp_spawn_empty(world), put = rp_spawn_empty(world);
    assert_ok(rp_add(world, added, Everything));
    assert_ok(rp_put(world, put, Everything, rp_defaults(Everything)));
    assert_string_equal(rp_string_text(world, rp_read(world, added, Everything)->asset.path),
                        "a/b.png");
    assert_string_equal(rp_string_text(world, rp_read(world, put, Everything)->item.title),
                        "stick");
    assert_string_equal(rp_string_text(world, rp_read(world, put, Everything)->text), "");
}

static void a_runtime_only_component_is_state_like_any_other(void **state) {
    rp_world *world = *state;
    assert_true(RP_COMPONENT_OF(Unlisted)->runtime_only);
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_put(world, actor, Unlisted, (Unlisted){4}));
    rp_world *fork = rp_world_fork(world);
    assert_int_equal(rp_get(fork, actor, Unlisted)->value++, 4);
    assert_int_not_equal(rp_world_hash(fork), rp_world_hash(world));
    rp_world_destroy(fork);
}

static void declarations_register_themselves_and_are_ordered_by_name(void **state) {
    rp_world *world = *state;
    const rp_game *game = rp_world_game(world);
    for (uint32_t id = 0; rp_game_component(game, id); id++) {
        note("%s", rp_game_component(game, id)->name);
    }
    assert_notes("Unlisted everything frozen spatial spin transform");
    for (uint32_t id = 0; rp_game_actor_type(game, id); id++) {
        note("%s", rp_game_actor_type(game, id)->name);
    }
    assert_notes("beacon top");
    assert_ptr_equal(rp_game_find_actor_type(game, "top"), RP_ACTOR_TYPE_OF(Top));
    assert_null(rp_game_find_actor_type(game, "spin"));
    assert_mentions(RP_COMPONENT_OF(Spin)->file, "test_declarations.c");
}

static uint32_t uses_of(const char *name) {
    return rp_field_uses(rp_type_field(RP_TYPE(Spin), name), RP_IN_ALL);
}

static void each_class_of_field_appears_where_it_should(void **state) {
    rp_world *world = *state;
    const uint32_t simulation = RP_IN_SNAPSHOT | RP_IN_HASH;
    assert_int_equal(uses_of("speed"), RP_IN_ALL);
    assert_int_equal(uses_of("secret"), RP_IN_ALL & ~RP_IN_INSPECTOR);
    assert_int_equal(uses_of("glow"), RP_IN_ALL & ~RP_IN_HASH);
    assert_int_equal(uses_of("cache"), simulation);
    assert_int_equal(uses_of("gauge"), simulation | RP_IN_INSPECTOR);
    assert_int_equal(uses_of("state"), simulation);
    assert_int_equal(uses_of("sound"), 0);
    assert_int_equal(rp_accessor_of(world, Spin, state.elapsed).uses, simulation);
    assert_int_equal(rp_accessor_of(world, Spin, state.flicker).uses, RP_IN_SNAPSHOT);
}

static void state_is_an_inline_member(void **state) {
    (void)state;
    const rp_field *field = rp_type_field(RP_TYPE(Spin), "state");
    assert_true(field->state);
    assert_int_equal(field->offset, offsetof(Spin, state));
    assert_int_equal(field->type->size, 2 * sizeof(float));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(one_declaration_gives_struct_schema_defaults_and_access),
        WORLD_TEST(an_actor_type_overrides_single_defaults),
        WORLD_TEST(a_game_tells_each_types_defaults),
        WORLD_TEST(a_tile_that_changes_type_takes_the_new_types_defaults),
        WORLD_TEST(an_empty_actor_gets_components_later),
        BARE_TEST(every_field_type_is_described),
        BARE_TEST(enums_name_their_cases_and_containers_their_elements),
        WORLD_TEST(a_marker_costs_less_than_a_byte_an_actor),
        BARE_TEST(metadata_reaches_the_schema),
        BARE_TEST(a_field_answers_to_its_former_names),
        WORLD_TEST(strings_and_assets_start_with_their_default_text),
        WORLD_TEST(a_runtime_only_component_is_state_like_any_other),
        WORLD_TEST(declarations_register_themselves_and_are_ordered_by_name),
        WORLD_TEST(each_class_of_field_appears_where_it_should),
        BARE_TEST(state_is_an_inline_member),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

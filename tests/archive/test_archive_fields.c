// A type's fields change between a save and a load. Each test has two versions of one resource.
#include "support.h"

#define VERSIONS(Old, New)                                                                         \
    RP_DEFINE_RESOURCE(Old, .name = "r");                                                          \
    RP_DEFINE_RESOURCE(New, .name = "r")

static rp_world *before, *after;

// Saves a value of the first type, and gives what the second makes of it.
#define CONVERT(Old, New, ...)                                                                     \
    (before = WORLD_OF(Old), *rp_get_resource(before, Old) = (Old){__VA_ARGS__},                   \
     after = carry(before, WORLD_OF(New)), rp_read_resource(after, New))

RP_RESOURCE(Abc, RP_FIELD(int, a), RP_FIELD(int, b), RP_FIELD(int, c));
RP_RESOURCE(Cba, RP_FIELD(int, c), RP_FIELD(int, b), RP_FIELD(int, a));
VERSIONS(Abc, Cba);

static void reordered_fields_keep_their_values(void **state UNUSED) {
    const Cba *now = CONVERT(Abc, Cba, 1, 2, 3);
    assert_true(now->a == 1 && now->b == 2 && now->c == 3);
    assert_losses("");
}

RP_RESOURCE(Grown, RP_FIELD(int, a), RP_FIELD(int, d), RP_FIELD(int, c),
            RP_FIELD(rp_string, s, .text = "new"));
RP_DEFINE_RESOURCE(Grown, .name = "r", .defaults = {.a = 7, .d = 8, .c = 9});

static void a_new_field_has_its_default_and_a_removed_one_is_reported(void **state UNUSED) {
    const Grown *now = CONVERT(Abc, Grown, 0, 2, 3);
    assert_true(now->a == 0 && now->d == 8 && now->c == 3);
    assert_string_equal(rp_string_text(after, now->s), "new");
    assert_losses("dropped 1 value of \"r.b\"" NO_PLACE);
}

static void refusing_losses_reports_them_and_loads_nothing(void **state UNUSED) {
    rp_world *old = WORLD_OF(Abc), *world = WORLD_OF(Grown);
    uint64_t hash = rp_world_hash(world);
    save(old);
    load_options.refuse_losses = true;
    assert_int_equal(load(world), RP_WOULD_LOSE_DATA);
    assert_losses("dropped 1 value of \"r.b\"" NO_PLACE);
    assert_int_equal(rp_world_hash(world), hash);
    assert_ok(load(old));
}

RP_RESOURCE(Renamed, RP_FIELD(int, x, .was = "z,a"), RP_FIELD(int, y, .was = "b,c"));
RP_DEFINE_RESOURCE(Renamed, .name = "r");

static void of_two_former_names_the_first_counts_and_the_other_is_reported(void **state UNUSED) {
    const Renamed *now = CONVERT(Abc, Renamed, 1, 2, 3);
    assert_true(now->x == 1 && now->y == 2);
    assert_losses("dropped 1 value of \"r.c\"" NO_PLACE);
}

RP_RESOURCE(Merged, RP_FIELD(int, b, .was = "a"), RP_FIELD(int, c));
RP_DEFINE_RESOURCE(Merged, .name = "r");

static void a_present_name_comes_before_a_former_one(void **state UNUSED) {
    assert_int_equal(CONVERT(Abc, Merged, 1, 2, 3)->b, 2);
    assert_losses("dropped 1 value of \"r.a\"" NO_PLACE);
}

RP_RESOURCE(Narrow, RP_FIELD(int8_t, a), RP_FIELD(uint8_t, b), RP_FIELD(float, c),
            RP_FIELD(bool, d));
RP_RESOURCE(Wide, RP_FIELD(int64_t, a), RP_FIELD(int16_t, b), RP_FIELD(double, c),
            RP_FIELD(int, d));
VERSIONS(Narrow, Wide);

static void widening_loses_nothing(void **state UNUSED) {
    const Wide *now = CONVERT(Narrow, Wide, -128, 255, 0.1f, true);
    assert_true(now->a == -128 && now->b == 255 && now->c == (double)0.1f && now->d == 1);
    assert_losses("");
}

static void narrowing_clamps_and_reports_only_what_changed(void **state UNUSED) {
    const Narrow *now = CONVERT(Wide, Narrow, INT64_MIN, -1, 0.5, 2);
    assert_true(now->a == -128 && now->b == 0 && now->c == 0.5f && now->d);
    assert_losses("changed 1 value of \"r.a\"" TO_FIT "changed 1 value of \"r.b\"" TO_FIT
                  "changed 1 value of \"r.d\"" TO_FIT);
}

RP_RESOURCE(Signed, RP_FIELD(int64_t, a), RP_FIELD(int64_t, b));
RP_RESOURCE(Unsigned, RP_FIELD(uint64_t, a), RP_FIELD(uint64_t, b));
VERSIONS(Signed, Unsigned);
RP_RESOURCE(Real, RP_FIELD(double, a), RP_FIELD(double, b));
RP_RESOURCE(Fixed, RP_FIELD(rp_fixed, a), RP_FIELD(rp_fixed, b));
VERSIONS(Real, Fixed);

static void integers_of_64_bits_are_exact(void **state UNUSED) {
    const Signed *now = CONVERT(Unsigned, Signed, INT64_MAX - 1, UINT64_MAX);
    assert_true(now->a == INT64_MAX - 1 && now->b == INT64_MAX);
    assert_losses("changed 1 value of \"r.b\"" TO_FIT);
    assert_true(CONVERT(Signed, Real, INT64_MIN, (INT64_C(1) << 53) + 1)->a == -0x1p63);
    assert_losses("changed 1 value of \"r.b\"" TO_FIT);
}

static void a_fraction_becomes_an_integer_toward_zero(void **state UNUSED) {
    const Signed *now = CONVERT(Real, Signed, -2.9, 4);
    assert_true(now->a == -2 && now->b == 4);
    assert_losses("changed 1 value of \"r.a\"" TO_FIT);
    now = CONVERT(Real, Signed, __builtin_nan(""), 1e300);
    assert_true(now->a == 0 && now->b == INT64_MAX);
}

static void a_number_becomes_the_nearest_fixed_one(void **state UNUSED) {
    const Fixed *now = CONVERT(Real, Fixed, 0.1, -2.5);
    assert_true(now->a.raw == rp_fixed_from_double(0.1).raw &&
                now->b.raw == -5 * RP_FIXED_SCALE / 2);
    assert_losses("changed 1 value of \"r.a\"" TO_FIT);
    now = CONVERT(Signed, Fixed, -3, INT64_C(1) << 39);
    assert_true(now->a.raw == -3 * RP_FIXED_SCALE && now->b.raw == INT64_MAX);
    assert_losses("changed 1 value of \"r.b\"" TO_FIT);
}

static void a_long_fixed_number_keeps_its_whole_part(void **state UNUSED) {
    const Signed *now = CONVERT(Fixed, Signed, {INT64_MAX}, {INT64_MIN});
    assert_true(now->a == INT64_MAX / RP_FIXED_SCALE && now->b == INT64_MIN / RP_FIXED_SCALE);
    assert_losses("changed 1 value of \"r.a\"" TO_FIT);
    assert_true(CONVERT(Fixed, Real, {INT64_MAX}, {RP_FIXED_SCALE / 4})->b == 0.25);
    assert_losses("changed 1 value of \"r.a\"" TO_FIT);
}

RP_RESOURCE(Stateful, RP_FIELD(int, c), RP_STATE(RP_FIELD(int, b), RP_FIELD(int64_t, a)));
RP_RESOURCE(Crossed, RP_FIELD(int, a), RP_STATE(RP_FIELD(int, c), RP_FIELD(int, b)));
VERSIONS(Stateful, Crossed);

static void fields_move_into_and_out_of_state(void **state UNUSED) {
    const Stateful *in = CONVERT(Abc, Stateful, 1, 2, 3);
    assert_true(in->state.a == 1 && in->state.b == 2 && in->c == 3);
    const Abc *out = CONVERT(Stateful, Abc, 3, {2, 1});
    assert_true(out->a == 1 && out->b == 2 && out->c == 3);
    assert_losses("");
    const Crossed *both = CONVERT(Stateful, Crossed, 3, {2, 1});
    assert_true(both->a == 1 && both->state.b == 2 && both->state.c == 3);
    assert_losses("");
}

RP_ENUM(Team, RP_CASE(RED, "red"), RP_CASE(GREEN, "green"), RP_CASE(BLUE, "blue"));
RP_ENUM(Side, RP_CASE(SIDE_GOLD, "gold"), RP_CASE(SIDE_BLUE, "blue"), RP_CASE(SIDE_RED, "red"));
RP_RESOURCE(Teams, RP_ARRAY(Team, of, 4));
RP_RESOURCE(Sides, RP_ARRAY(Side, of, 4));
VERSIONS(Teams, Sides);

#define NO_CASE ", for which this game has no place: their cases are gone\n"
#define NO_ROOM ", for which this game has no place: it holds fewer now\n"

static void enums_go_by_name(void **state UNUSED) {
    const Sides *now = CONVERT(Teams, Sides, {RED, GREEN, BLUE, (Team)40});
    assert_true(now->of[0] == SIDE_RED && now->of[1] == SIDE_GOLD && now->of[2] == SIDE_BLUE);
    assert_int_equal(now->of[3], 40);
    assert_losses("dropped 1 value of \"r.of\"" NO_CASE);
}

RP_RESOURCE(Long, RP_ARRAY(int, a, 4), RP_BOUNDED(int, b, 4), RP_OPTIONAL(int, c));
RP_RESOURCE(Short, RP_ARRAY(int8_t, a, 2), RP_BOUNDED(int64_t, b, 2), RP_OPTIONAL(double, c));
RP_DEFINE_RESOURCE(Long, .name = "r", .defaults = {.a = {9, 9, 9, 9}, .c = {true, 9}});
RP_DEFINE_RESOURCE(Short, .name = "r");

static void sequences_shrink_and_report_the_excess(void **state UNUSED) {
    const Short *now = CONVERT(Long, Short, {1, 2, 3, 4}, {3, {5, 6, 7}}, {true, 8});
    assert_true(now->a[1] == 2 && now->b.count == 2 && now->b.items[1] == 6 && now->c.value == 8);
    assert_losses("dropped 2 values of \"r.a\"" NO_ROOM "dropped 1 value of \"r.b\"" NO_ROOM);
}

static void sequences_grow_and_an_empty_optional_stays_empty(void **state UNUSED) {
    const Long *now = CONVERT(Short, Long, {1, 2}, {1, {5}}, {false, 0});
    assert_true(now->a[1] == 2 && now->a[2] == 9 && now->b.count == 1 && !now->c.has_value);
    assert_losses("");
}

RP_RESOURCE(Turned, RP_BOUNDED(int, a, 5), RP_OPTIONAL(int, b), RP_ARRAY(int, c, 2));
RP_DEFINE_RESOURCE(Turned, .name = "r");

static void arrays_lists_optionals_and_single_values_convert(void **state UNUSED) {
    const Turned *now = CONVERT(Long, Turned, {1, 2, 3, 4}, {1, {5}}, {true, 8});
    assert_true(now->a.count == 4 && now->b.has_value && now->b.value == 5 && now->c[0] == 8);
    now = CONVERT(Abc, Turned, 1, 2, 3);
    assert_true(now->a.count == 1 && now->a.items[0] == 1 && now->b.value == 2 && now->c[0] == 3);
    assert_losses("");
    const Abc *single = CONVERT(Turned, Abc, {0, {4}}, {true, 2}, {3, 4});
    assert_true(single->a == 0 && single->b == 2 && single->c == 3);
    assert_losses("dropped 1 value of \"r.c\"" NO_ROOM);
}

RP_STRUCT(Item, RP_FIELD(int, count), RP_FIELD(int, weight), RP_FIELD(rp_vec2, at));
RP_STRUCT(Ware, RP_FIELD(rp_vec3, at), RP_FIELD(rp_string, label, .text = "junk"),
          RP_FIELD(uint8_t, amount, .was = "count"));
RP_RESOURCE(Items, RP_BOUNDED(Item, bag, 3), RP_FIELD(Item, held), RP_FIELD(int, name));
RP_RESOURCE(Wares, RP_FIELD(rp_string, name), RP_BOUNDED(Ware, bag, 3));
VERSIONS(Items, Wares);

static void nested_structs_change_alike(void **state UNUSED) {
    const Wares *now =
        CONVERT(Items, Wares, .bag = {2, {{1, 2, {3, 4}}, {5, 6, {7, 8}}}}, .name = 5);
    const Ware *second = &now->bag.items[1];
    assert_true(second->amount == 5 && second->at.y == 8 && second->at.z == 0 && !now->name.hash);
    assert_string_equal(rp_string_text(after, second->label), "junk");
    assert_losses("dropped 2 values of \"r.bag.weight\"" NO_PLACE
                  "dropped 1 value of \"r.held\"" NO_PLACE
                  "dropped 1 value of \"r.name\"" NO_PLACE);
}

RP_RESOURCE(Greeting, RP_FIELD(rp_string, s, .text = "old"));
RP_RESOURCE(Picture, RP_FIELD(rp_asset, s, .text = "new"));
VERSIONS(Greeting, Picture);

static void a_default_text_outlives_the_game_that_had_it(void **state UNUSED) {
    rp_world *world = carry(WORLD_OF(Greeting), WORLD_OF(Picture));
    assert_string_equal(rp_string_text(world, rp_read_resource(world, Picture)->s.path), "old");
    assert_losses("");
}

RP_RESOURCE(Legacy, RP_FIELD(int, a), RP_FIELD(int, b), RP_FIELD(Team, team),
            RP_FIELD(rp_string, name), RP_FIELD(rp_actor, boss), RP_BOUNDED(Item, bag, 2),
            RP_OPTIONAL(double, luck), RP_FIELD(Item, held), RP_STATE(RP_FIELD(uint64_t, seed)));
RP_DEFINE_RESOURCE(Legacy, .name = "r", .version = 1);
RP_RESOURCE(Modern, RP_FIELD(int, a), RP_FIELD(int, b), RP_FIELD(rp_string, title),
            RP_FIELD(rp_actor, chief));

static rp_status (*migration)(Modern *self, const rp_old_value *old);

static rp_status migrate(Modern *self, const rp_old_value *old) {
    return migration(self, old);
}

RP_DEFINE_RESOURCE(Modern, .name = "r", .version = 3, .migrate = migrate);

static rp_status read_everything(Modern *self, const rp_old_value *old) {
    note("v%u a=%d", (unsigned)rp_old_version(old), self->a);
    self->a = (int)rp_old_integer(old, "b");
    self->b = (int)rp_old_integer(old, "a");
    self->title = rp_old_intern(old, rp_old_text(old, "team"));
    self->chief = rp_old_actor(old, "boss");
    note("%s %d %g %g %d", rp_old_text(old, "name"), (int)rp_old_integer(old, "bag.count"),
         rp_old_number(old, "bag.items[0].at.y"), rp_old_number(old, "luck.value"),
         (int)rp_old_integer(old, "held.count"));
    assert_true((uint64_t)rp_old_integer(old, "state.seed") == UINT64_MAX - 1);
    assert_true(rp_old_has(old, "luck.has_value") && rp_old_has(old, "held.weight"));
    assert_false(rp_old_has(old, "bag.items[1]") || rp_old_has(old, "a.b") ||
                 rp_old_has(old, NULL));
    return RP_OK;
}

static void a_hook_reads_the_old_value_and_what_it_reads_is_not_lost(void **state UNUSED) {
    rp_world *old = WORLD_OF(Legacy);
    rp_actor boss = rp_spawn_empty(old);
    *rp_get_resource(old, Legacy) = (Legacy){1,
                                             2,
                                             BLUE,
                                             rp_string_intern(old, "Ann"),
                                             boss,
                                             {1, {{3, 4, {5, 6}}}},
                                             {true, 0.5},
                                             {7, 8, {0, 0}},
                                             {UINT64_MAX - 1}};
    migration = read_everything;
    rp_world *world = carry(old, WORLD_OF(Modern));
    const Modern *now = rp_read_resource(world, Modern);
    assert_notes("v1 a=1 Ann 1 6 0.5 7");
    assert_true(now->a == 2 && now->b == 1 && rp_alive(world, now->chief));
    assert_string_equal(rp_string_text(world, now->title), "blue");
    assert_losses("dropped 1 value of \"r.held.weight\"" NO_PLACE
                  "dropped 1 value of \"r.held.at\"" NO_PLACE);
    carry(world, world);
    assert_notes("");
}

static rp_status give_up(Modern *self UNUSED, const rp_old_value *old UNUSED) {
    return RP_USER_ERROR;
}

static rp_status read_what_is_missing(Modern *self UNUSED, const rp_old_value *old) {
    return (rp_status)rp_old_integer(old, "luck.value");
}

static rp_status read_as_another_kind(Modern *self UNUSED, const rp_old_value *old) {
    return (rp_status)*rp_old_text(old, "a");
}

static void a_failing_hook_fails_the_load(void **state UNUSED) {
    rp_world *world = WORLD_OF(Modern);
    uint64_t hash = rp_world_hash(world);
    save(WORLD_OF(Legacy));
    migration = give_up;
    assert_int_equal(load(world), RP_USER_ERROR);
    assert_error(world, "r.migrate from version 1 failed");
    migration = read_what_is_missing;
    assert_int_equal(load(world), RP_UNKNOWN_FIELD);
    assert_error(world, "\"luck.value\", which is missing");
    migration = read_as_another_kind;
    assert_int_equal(load(world), RP_WRONG_TYPE);
    assert_int_equal(rp_world_hash(world), hash);
}

static void a_newer_version_is_refused(void **state UNUSED) {
    rp_world *world = WORLD_OF(Legacy);
    save(WORLD_OF(Modern));
    assert_int_equal(load(world), RP_NEWER_VERSION);
    assert_error(world, "version 3 of the resource \"r\", and this game only version 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(reordered_fields_keep_their_values),
        TEST(a_new_field_has_its_default_and_a_removed_one_is_reported),
        TEST(refusing_losses_reports_them_and_loads_nothing),
        TEST(of_two_former_names_the_first_counts_and_the_other_is_reported),
        TEST(a_present_name_comes_before_a_former_one),
        TEST(widening_loses_nothing),
        TEST(narrowing_clamps_and_reports_only_what_changed),
        TEST(integers_of_64_bits_are_exact),
        TEST(a_fraction_becomes_an_integer_toward_zero),
        TEST(a_number_becomes_the_nearest_fixed_one),
        TEST(a_long_fixed_number_keeps_its_whole_part),
        TEST(fields_move_into_and_out_of_state),
        TEST(enums_go_by_name),
        TEST(sequences_shrink_and_report_the_excess),
        TEST(sequences_grow_and_an_empty_optional_stays_empty),
        TEST(arrays_lists_optionals_and_single_values_convert),
        TEST(nested_structs_change_alike),
        TEST(a_default_text_outlives_the_game_that_had_it),
        TEST(a_hook_reads_the_old_value_and_what_it_reads_is_not_lost),
        TEST(a_failing_hook_fails_the_load),
        TEST(a_newer_version_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The hash covers everything that can affect the future, and nothing else.
#include "traced.h"

#include <math.h>

RP_STRUCT(Padded, RP_FIELD(int8_t, small), RP_FIELD(int64_t, large));
RP_COMPONENT(Mixed, RP_FIELD(Padded, padded), RP_FIELD(float, single), RP_FIELD(double, twice),
             RP_BOUNDED(int32_t, list, 3), RP_OPTIONAL(int32_t, maybe), RP_FIELD(rp_actor, other),
             RP_FIELD(rp_string, text), RP_FIELD(int32_t, cache, .transient = true),
             RP_FIELD(int32_t, glow, .unhashed = true), RP_NATIVE(void *, pointer),
             RP_STATE(RP_FIELD(int32_t, elapsed)));
RP_COMPONENT(Dense, RP_FIELD(float, value));
RP_COMPONENT(Twin, RP_FIELD(float, value));
RP_MARKER(Lamp);
RP_RESOURCE(Weather, RP_FIELD(int8_t, wind), RP_FIELD(double, rain));

RP_DEFINE_COMPONENT(Mixed);
RP_DEFINE_COMPONENT(Dense);
RP_DEFINE_COMPONENT(Twin);
DEFINE_TRACED(Lamp, "lamp", .can_disable = true);
RP_DEFINE_RESOURCE(Weather, .defaults = {.wind = 3});
RP_DEFINE_ACTOR(Thing, .components = RP_LIST(Mixed, Dense));
RP_DEFINE_ACTOR(Lookalike, .components = RP_LIST(Mixed, Dense));

// The hash of a fork after `change`, which gets the first actor.
static uint64_t hash_after(rp_world *world, reaction *change) {
    rp_world *fork = rp_world_fork(world);
    change(fork, rp_find_next(fork, RP_NULL_ACTOR));
    uint64_t hash = rp_world_hash(fork);
    rp_world_destroy(fork);
    return hash;
}

static uint64_t hash_with(rp_world *world, rp_actor thing, Mixed value) {
    *rp_get(world, thing, Mixed) = value;
    return rp_world_hash(world);
}

static void assert_all_differ(const uint64_t *hashes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (hashes[i] == hashes[j]) {
                fail_msg("hashes %zu and %zu are equal", j, i);
            }
        }
    }
}

static void every_hashed_field_counts(void **state) {
    rp_world *world = *state;
    rp_actor thing = rp_spawn(world, Thing);
    const Mixed values[] = {{.single = 0},
                            {.single = -0.0f},
                            {.single = INFINITY},
                            {.single = NAN},
                            {.twice = 1},
                            {.padded.small = 1},
                            {.padded.large = INT64_MIN},
                            {.list = {1, {0}}},
                            {.list = {1, {1}}},
                            {.maybe = {true, 0}},
                            {.maybe = {true, 1}},
                            {.other = thing},
                            {.other = rp_spawn_empty(world)},
                            {.text = rp_string_intern(world, "a")},
                            {.cache = 1},
                            {.state.elapsed = 1}};
    uint64_t hashes[sizeof values / sizeof *values];
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        hashes[i] = hash_with(world, thing, values[i]);
    }
    assert_all_differ(hashes, sizeof values / sizeof *values);
}

enum { CHANGES = 15 };

static rp_status change(rp_world *world, rp_actor a, rp_actor b, int which) {
    switch (which) {
    case 0:
        return rp_add(world, a, Twin);
    case 1:
        return rp_add(world, b, Twin);
    case 2:
        return rp_remove(world, a, Dense);
    case 3:
        return rp_set_name(world, a, "x");
    case 4:
        return rp_add_tag(world, a, "x");
    case 5:
        return rp_set_layer(world, a, 1);
    case 6:
        return rp_set_layer_presented(world, 9, false);
    case 7:
        return rp_set_active(world, b, false);
    case 8:
        return rp_set_enabled(world, a, Lamp, false);
    case 9:
        return rp_set_parent(world, a, b);
    case 10:
        return rp_set_position(world, a, (rp_vec3){0, 0, 1});
    case 11:
        return rp_despawn(world, b);
    case 12:
        return rp_despawn(world, rp_spawn(world, Thing));
    case 13:
        return rp_world_step(world);
    default:
        return RP_OK;
    }
}

static void every_change_to_an_actor_counts_and_rolls_back(void **state) {
    rp_world *world = *state;
    rp_actor a = rp_spawn(world, Thing), b = rp_spawn(world, Thing);
    assert_ok(rp_add(world, a, Lamp));
    rp_snapshot *start = rp_world_snapshot(world);
    uint64_t start_hash = rp_world_hash(world), hashes[CHANGES];
    for (int i = 0; i < CHANGES; i++) {
        assert_ok(change(world, a, b, i));
        hashes[i] = rp_world_hash(world);
        assert_ok(rp_world_restore(world, start));
        assert_int_equal(rp_world_hash(world), start_hash);
    }
    rp_snapshot_release(start);
    assert_all_differ(hashes, CHANGES);
}

static void spawn_a_thing(rp_world *world, rp_actor actor UNUSED) {
    rp_spawn(world, Thing);
}

static void spawn_a_lookalike(rp_world *world, rp_actor actor UNUSED) {
    rp_spawn(world, Lookalike);
}

static void an_actors_type_counts(void **state) {
    rp_world *world = *state;
    assert_int_not_equal(hash_after(world, spawn_a_thing), hash_after(world, spawn_a_lookalike));
}

static void the_seed_counts(void **state) {
    rp_world *world = *state;
    rp_world *seeded = world_with(NULL, (rp_world_options){.seed = 1});
    assert_int_not_equal(rp_world_hash(seeded), rp_world_hash(world));
    rp_world_destroy(seeded);
}

static void having_started_counts(void **state) {
    rp_world *world = *state;
    assert_ok(rp_add(world, rp_spawn_empty(world), Lamp));
    uint64_t before = rp_world_hash(world);
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_batch_end(world));
    assert_int_not_equal(rp_world_hash(world), before);
}

static void the_order_of_children_counts(void **state) {
    rp_world *world = *state;
    rp_actor parent = rp_spawn_empty(world), first = child_of(world, parent, rp_spawn_empty(world));
    child_of(world, parent, rp_spawn_empty(world));
    uint64_t before = rp_world_hash(world);
    child_of(world, parent, child_of(world, RP_NULL_ACTOR, first));
    assert_int_not_equal(rp_world_hash(world), before);
}

static Mixed to_queue;

static void queue_a_put(rp_world *world, rp_actor actor UNUSED) {
    assert_ok(rp_component_put(world, actor, RP_COMPONENT_OF(Mixed), &to_queue, sizeof to_queue));
}

static void leave_a_put_pending(rp_world *world, rp_actor actor UNUSED) {
    to_queue.other = actor;
    once("lamp.awake", queue_a_put);
    assert_ok(rp_add(world, actor, Lamp));
}

static void a_pending_command_counts_and_its_padding_does_not(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Thing);
    uint64_t plain = hash_after(world, leave_a_put_pending);
    ((unsigned char *)&to_queue.padded)[1] = 0xAA;
    to_queue.glow = 1;
    rp_world *elsewhere = fresh_world(world);
    leave_a_put_pending(elsewhere, rp_spawn(elsewhere, Thing));
    assert_int_equal(rp_world_hash(elsewhere), plain);
    rp_world_destroy(elsewhere);
    to_queue.cache = 1;
    assert_int_not_equal(hash_after(world, leave_a_put_pending), plain);
}

static void padding_does_not_count(void **state) {
    rp_world *world = *state;
    rp_actor thing = rp_spawn(world, Thing);
    uint64_t before = rp_world_hash(world);
    memset((char *)&rp_get(world, thing, Mixed)->padded + 1, 0xAA, offsetof(Padded, large) - 1);
    memset((char *)rp_get_resource(world, Weather) + 1, 0xAA, offsetof(Weather, rain) - 1);
    assert_int_equal(rp_world_hash(world), before);
}

static uint64_t hash_with_nan(rp_world *world, rp_actor thing, uint32_t single, uint64_t twice) {
    memcpy(&rp_get(world, thing, Mixed)->single, &single, sizeof single);
    memcpy(&rp_get(world, thing, Mixed)->twice, &twice, sizeof twice);
    memcpy(&rp_get(world, thing, Dense)->value, &single, sizeof single);
    memcpy(&rp_get_resource(world, Weather)->rain, &twice, sizeof twice);
    return rp_world_hash(world);
}

static void the_sign_and_payload_of_a_nan_do_not_count(void **state) {
    rp_world *world = *state;
    rp_actor things[64];
    assert_ok(rp_spawn_many(world, Thing, 64, things));
    uint64_t quiet = hash_with_nan(world, things[63], 0x7FC00000, UINT64_C(0x7FF8000000000000));
    assert_int_equal(hash_with_nan(world, things[63], 0xFFC00123, UINT64_C(0xFFF8000000000123)),
                     quiet);
    assert_int_equal(hash_with_nan(world, things[63], 0x7F800001, UINT64_C(0x7FF0000000000001)),
                     quiet);
}

static void list_tails_empty_optionals_and_unhashed_and_native_fields_do_not_count(void **state) {
    rp_world *world = *state;
    rp_actor thing = rp_spawn(world, Thing);
    uint64_t before = rp_world_hash(world);
    assert_int_equal(hash_with(world, thing, (Mixed){.list = {0, {1, 2, 3}}}), before);
    assert_int_equal(hash_with(world, thing, (Mixed){.maybe = {false, 7}}), before);
    assert_int_equal(hash_with(world, thing, (Mixed){.glow = 7}), before);
    assert_int_equal(hash_with(world, thing, (Mixed){.pointer = &thing}), before);
}

static void a_count_past_a_lists_capacity_is_hashed_within_bounds(void **state) {
    rp_world *world = *state;
    rp_actor thing = rp_spawn(world, Thing);
    uint64_t overfull = hash_with(world, thing, (Mixed){.list.count = UINT32_MAX});
    assert_int_equal(hash_with(world, thing, (Mixed){.list.count = UINT32_MAX, .glow = 7}),
                     overfull);
}

static void despawn(rp_world *world, rp_actor actor UNUSED) {
    assert_ok(rp_despawn(world, actor));
}

static void decorate_and_despawn(rp_world *world, rp_actor actor UNUSED) {
    rp_get(world, actor, Dense)->value = 5;
    assert_ok(rp_add(world, named(world, actor, "gone"), Lamp));
    assert_ok(rp_set_enabled(world, actor, Lamp, false));
    assert_ok(rp_add_tag(world, actor, "gone"));
    assert_ok(rp_set_layer(world, actor, 2));
    assert_ok(rp_set_position(world, actor, (rp_vec3){1, 1, 1}));
    assert_ok(rp_set_parent(world, actor, rp_find_next(world, actor)));
    assert_ok(rp_set_active(world, actor, false));
    assert_ok(rp_despawn(world, actor));
}

static void what_a_dead_slot_held_does_not_count(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_many(world, Thing, 2, NULL));
    assert_int_equal(hash_after(world, decorate_and_despawn), hash_after(world, despawn));
}

static void a_block_of_defaults_equals_one_that_was_never_allocated(void **state) {
    rp_world *world = *state;
    rp_actor thing = rp_spawn(world, Thing), other = rp_spawn_empty(world);
    uint64_t before = rp_world_hash(world);
    assert_ok(rp_put(world, thing, Twin, (Twin){5}));
    assert_ok(rp_remove(world, thing, Twin));
    assert_ok(rp_set_position(world, thing, (rp_vec3){1, 0, 0}));
    assert_ok(rp_set_position(world, thing, (rp_vec3){0, 0, 0}));
    assert_ok(rp_add_tag(world, named(world, thing, "x"), "x"));
    assert_ok(rp_remove_tag(world, named(world, thing, ""), "x"));
    child_of(world, RP_NULL_ACTOR, child_of(world, other, thing));
    assert_ok(rp_set_layer(world, thing, 1));
    assert_ok(rp_set_layer(world, thing, 0));
    rp_get_resource(world, Weather)->wind = 3;
    assert_int_equal(rp_world_hash(world), before);
}

static uint64_t hash_of_a_run(rp_world *world, bool observed) {
    for (int i = 0; i < 100; i++) {
        rp_actor thing = rp_spawn(world, Thing);
        rp_get(world, thing, Dense)->value = (float)i;
        if (observed) {
            rp_world_hash(world);
            rp_snapshot_release(rp_world_snapshot(world));
            rp_world_destroy(rp_world_fork(world));
            rp_global_matrix(world, thing);
            rp_find(world, "nobody");
            RP_FOR_EACH (world, actor, RP_READ(rp_transform, transform),
                         RP_WRITE_OPTIONAL(Twin, twin)) {
                assert_true(transform && !twin);
            }
        }
        assert_ok(rp_world_step(world));
    }
    return rp_world_hash(world);
}

static void looking_at_a_world_does_not_count(void **state) {
    rp_world *world = *state;
    rp_world *observed = world_with(NULL, (rp_world_options){.strict = true, .user_data = state});
    assert_int_equal(hash_of_a_run(observed, true), hash_of_a_run(world, false));
    rp_world_destroy(observed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_hashed_field_counts),
        WORLD_TEST(every_change_to_an_actor_counts_and_rolls_back),
        WORLD_TEST(an_actors_type_counts),
        WORLD_TEST(the_seed_counts),
        WORLD_TEST(having_started_counts),
        WORLD_TEST(the_order_of_children_counts),
        WORLD_TEST(a_pending_command_counts_and_its_padding_does_not),
        WORLD_TEST(padding_does_not_count),
        WORLD_TEST(the_sign_and_payload_of_a_nan_do_not_count),
        WORLD_TEST(list_tails_empty_optionals_and_unhashed_and_native_fields_do_not_count),
        WORLD_TEST(a_count_past_a_lists_capacity_is_hashed_within_bounds),
        WORLD_TEST(what_a_dead_slot_held_does_not_count),
        WORLD_TEST(a_block_of_defaults_equals_one_that_was_never_allocated),
        WORLD_TEST(looking_at_a_world_does_not_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

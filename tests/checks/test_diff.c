// The diff of two worlds, and that it agrees with the hash.
#include "world/world.h"

#include <reprise/reprise.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define UNUSED __attribute__((unused))

RP_COMPONENT(Gear, RP_FIELD(float, mass), RP_FIELD(uint64_t, serial), RP_FIELD(rp_actor, owner),
             RP_FIELD(rp_string, label), RP_BOUNDED(int16_t, slots, 3), RP_OPTIONAL(double, wear),
             RP_FIELD(float, shine, .unhashed = true));
RP_COMPONENT(Fuse, RP_FIELD(bool, blown));
RP_RESOURCE(Score, RP_FIELD(int32_t, points));
RP_SWARM(Spark, RP_FIELD(rp_vec2, place), RP_FIELD(int32_t, heat));
RP_MESSAGE(Ping, RP_FIELD(int32_t, pitch));
RP_INPUT(Pad, RP_FIELD(int32_t, push));
typedef struct Radio {
    int band;
} Radio;
RP_SUBSYSTEM(Radio);

static void start(UNUSED Fuse *self, UNUSED rp_world *world, UNUSED rp_actor actor) {}

static void update(Fuse *self, rp_world *world, UNUSED rp_actor actor, UNUSED const rp_tick *tick) {
    if (self->blown)
        rp_fault(world, "blown");
}

RP_DEFINE_COMPONENT(Gear, .name = "gear");
RP_DEFINE_COMPONENT(Fuse, .name = "fuse", .start = start, .update = update, .can_disable = true);
RP_DEFINE_RESOURCE(Score, .name = "score");
RP_DEFINE_SWARM(Spark, .name = "spark", .capacity = 200);
RP_DEFINE_MESSAGE(Ping, .name = "ping");
RP_DEFINE_INPUT(Pad, .name = "pad");
RP_DEFINE_SUBSYSTEM(Radio, .name = "radio", .lazy = true);
RP_DEFINE_ACTOR(Robot, .name = "robot", .components = RP_LIST(Gear, Fuse));

// They are created apart, so that their handles have different tags.
static rp_world *a, *b;
static rp_difference found[4096];

static int create_worlds(UNUSED void **state) {
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    a = rp_world_create(game, &(rp_world_options){.fault_policy = RP_FAULT_DISABLES}, NULL);
    b = rp_world_create(game, &(rp_world_options){.fault_policy = RP_FAULT_DISABLES}, NULL);
    rp_game_destroy(game);
    return !a || !b;
}

static int destroy_worlds(UNUSED void **state) {
    rp_world_destroy(a);
    rp_world_destroy(b);
    return 0;
}

static uint64_t diff(bool unhashed) {
    uint64_t count;
    assert_int_equal(rp_world_diff(a, b, &(rp_diff_options){found, 4096, unhashed}, &count), RP_OK);
    return count;
}

static const char *line(size_t index) {
    static char text[1024];
    rp_difference_print(&found[index], text, sizeof text);
    return text;
}

static void values_are_shown_exactly_and_in_order(UNUSED void **state) {
    rp_actor first = rp_spawn(a, Robot), second = rp_spawn(b, Robot);
    rp_put(a, first, Gear,
           (Gear){0.1f, UINT64_MAX, first, rp_string_intern(a, "a\"b"), {2, {1, -2}}, {0}, 1});
    rp_put(b, second, Gear,
           (Gear){0.10000001f, UINT64_MAX - 1, {0, 0}, {{0}}, {3, {1, 2, 3}}, {0}, 2});
    assert_int_equal(diff(false), 6);
    assert_string_equal(line(0), "tick 0: actor \"e_cs0x0\": gear.mass: 0.1 != 0.10000001");
    assert_string_equal(found[1].values[1], "18446744073709551614");
    assert_string_equal(found[2].values[0], "e_cs0x0");
    assert_string_equal(found[3].values[0], "\"a\\\"b\"");
    assert_string_equal(found[4].field, "slots.count");
    assert_string_equal(line(5), "tick 0: actor \"e_cs0x0\": gear.slots.items[1]: -2 != 2");
    assert_int_equal(diff(true), 7);
    assert_string_equal(found[6].field, "shine");
}

static rp_actor pick(rp_world *world, uint32_t number) {
    rp_actor actor = rp_find_next(world, RP_NULL_ACTOR);
    for (number %= 5; number--;)
        actor = rp_find_next(world, actor);
    return actor;
}

static void change_actor(rp_world *world, uint32_t kind, rp_actor actor, uint32_t n) {
    const char *word = (const char *[]){"", "left", "right"}[n % 3];
    switch (kind) {
    case 0:
        rp_actor_spawn_many(world, n & 1 ? RP_ACTOR_TYPE_OF(Robot) : NULL, n % 9 ? 1 : 70, NULL);
        break;
    case 1:
        rp_despawn(world, actor);
        break;
    case 2:
        rp_despawn(world, rp_spawn(world, Robot));
        break;
    case 3:
        rp_put(world, actor, Gear,
               (Gear){.owner = pick(world, n), .slots = {n % 3, {1, 2}}, .wear = {n & 1, n % 4}});
        break;
    case 4:
        rp_set_field(world, actor, Gear, mass, n & 1 ? -0.0f : __builtin_nanf(""));
        break;
    case 5:
        rp_set_field(world, actor, Gear, shine, (float)n);
        break;
    case 6:
        rp_set_field(world, actor, Gear, label, rp_string_intern(world, word));
        break;
    case 7:
        rp_remove(world, actor, Fuse);
        break;
    case 8:
        rp_put(world, actor, Fuse, (Fuse){n % 16 == 0});
        break;
    case 9:
        rp_set_enabled(world, actor, Fuse, n & 1);
        break;
    case 10:
        rp_set_parent(world, actor, pick(world, n));
        break;
    case 11:
        rp_set_active(world, actor, n & 1);
        break;
    case 12:
        rp_set_name(world, actor, word);
        break;
    case 13:
        (n & 4 ? rp_add_tag : rp_remove_tag)(world, actor, word);
        break;
    case 14:
        rp_set_layer(world, actor, n % 3);
        break;
    case 15:
        rp_possess(world, actor, pick(world, n));
        break;
    default:
        rp_set_position(world, actor, (rp_vec3){(float)(n % 2), 0, 0});
    }
}

enum { KIND_COUNT = 28 };

static void change(rp_world *world, uint32_t kind, uint32_t who, uint32_t n, bool queued) {
    rp_actor actor = pick(world, who);
    rp_delivery delivery = {
        .to = actor, .after_ticks = 2 + n % 2, .always = n & 2, .key = n >> 2 & 1};
    // The queue is left as a hook in the last boundary of a tick would leave it.
    if (queued)
        rp_defer(world);
    switch (kind) {
    case 17:
        rp_get_resource(world, Score)->points = (int32_t)(n % 2);
        break;
    case 18:
        rp_spawn_row(world, Spark, NULL, (Spark){.heat = (int32_t)(n % 2)});
        break;
    case 19:
        rp_retire_row(world, Spark, n % 2);
        break;
    case 20:
        rp_post(world, delivery, Ping, (Ping){(int32_t)(n >> 3 & 1)});
        break;
    case 21:
        rp_cancel(world, delivery, Ping);
        break;
    case 22:
        rp_give_input(world, n % 2, Pad, (Pad){(int32_t)(n >> 1 & 1)});
        break;
    case 23:
        rp_set_paused(world, n % 4 == 0);
        break;
    case 24:
        rp_set_layer_presented(world, n % 3, n & 4);
        break;
    case 25:
        (void)(n & 1 ? rp_subsystem(world, Radio) : NULL);
        break;
    case 26:
        rp_world_step_by(world, n % 2);
        break;
    case 27:
        break;
    default:
        change_actor(world, kind, actor, n);
    }
    world->deferring = false;
}

static uint32_t draw(uint64_t seed, uint64_t *key) {
    return (uint32_t)rp_random(&(rp_tick){.seed = seed}, ++*key, 0);
}

// Returns the set of subjects that differ.
static uint32_t expect_agreement(uint64_t seed) {
    uint64_t count = diff(false);
    if ((count == 0) != (rp_world_hash(a) == rp_world_hash(b)))
        fail_msg("seed %u: %u differences, and the hashes disagree", (unsigned)seed,
                 (unsigned)count);
    uint32_t subjects = 0;
    for (size_t i = 0; i < count && i < 4096; i++) {
        assert_string_not_equal(found[i].values[0], found[i].values[1]);
        assert_true(!i || found[i - 1].subject <= found[i].subject);
        subjects |= 1u << found[i].subject;
    }
    return subjects;
}

// Two worlds share a history, and then get one change each, which is often nearly the same.
static void there_is_a_difference_exactly_when_the_hashes_differ(UNUSED void **state) {
    uint32_t subjects = 0, equal = 0;
    for (uint64_t seed = 0, key = 0; seed < 4000; seed++) {
        destroy_worlds(NULL);
        create_worlds(NULL);
        rp_spawn_many(a, Robot, 4, NULL);
        rp_spawn_many(b, Robot, 4, NULL);
        for (uint64_t left = seed % 24 + 1; left--;) {
            uint32_t kind = draw(seed, &key) % KIND_COUNT, who = draw(seed, &key);
            uint32_t n = draw(seed, &key), how = draw(seed, &key), flips = left ? 0 : how >> 8;
            change(a, kind, who, n, how % 4 == 0);
            change(b, flips % 4 == 1 ? KIND_COUNT - 1 : kind, who + (flips % 4 == 2),
                   flips % 4 == 3 ? n ^ 1u << (flips >> 2) % 4 : n, how % 4 == 0);
            subjects |= expect_agreement(seed);
            if (how % 3 == 0) {
                rp_world_step(a);
                rp_world_step(b);
                subjects |= expect_agreement(seed);
            }
        }
        equal += rp_world_hash(a) == rp_world_hash(b);
    }
    assert_int_equal(subjects, (2u << RP_SUBJECT_COUNTERS) - 1);
    assert_in_range(equal, 700, 3300);
}

static void a_checker_can_suspend_alone_and_reports_through_the_world(UNUSED void **state) {
    rp_actor robot = rp_spawn(a, Robot);
    rp_set_field(a, robot, Gear, mass, __builtin_nanf(""));
    rp_checker *checker = rp_checker_create(a, &(rp_checker_options){.checks = RP_CHECK_SUSPEND});
    assert_int_equal(rp_checker_step(checker), RP_OK);
    rp_checker_destroy(checker);
    checker = rp_checker_create(a, NULL);
    assert_int_equal(rp_checker_step(checker), RP_CHECK_FAILED);
    assert_non_null(
        strstr(rp_world_error(a), "tick 2: a NaN: actor \"e_cs0x0\": gear.mass is NaN"));
    assert_null(rp_checker_finding(checker, 1));
    rp_checker_destroy(checker);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, create_worlds, destroy_worlds)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(values_are_shown_exactly_and_in_order),
        TEST(there_is_a_difference_exactly_when_the_hashes_differ),
        TEST(a_checker_can_suspend_alone_and_reports_through_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

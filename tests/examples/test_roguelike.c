// The roguelike examples, in C and in Lua, against results that were not made with Reprise: those
// that gkz publishes for its own arena, and the whole course as an independent model of the rules
// gives it.
#include "arena.h"
#include "xxh64.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define MAIN_SCENE REPRISE_SOURCE_DIR "/examples/roguelike/scenes/main.json"
#define BUGGED_SCENE REPRISE_SOURCE_DIR "/examples/roguelike/scenes/bugged.json"

enum { RUN_TICKS = 80 };

static int create_game(void **state) {
    *state = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    return *state == NULL;
}

static int create_lua_game(void **state) {
    *state = rp_script_game_load(NULL, REPRISE_SOURCE_DIR "/examples/roguelike_lua", NULL);
    return *state == NULL;
}

// By name, since the two languages lay the fields out differently.
static int32_t number_of(rp_world *world, rp_actor unit, const char *component, const char *field) {
    int32_t value = 0;
    assert_int_equal(
        rp_get_field_by_name(world, unit, component, field, RP_TYPE(int32_t), &value, sizeof value),
        RP_OK);
    return value;
}

static int destroy_game(void **state) {
    rp_game_destroy(*state);
    return 0;
}

static rp_world *start(rp_game *game, const char *scene, uint64_t seed) {
    rp_world *world = rp_world_create(game, &(rp_world_options){.seed = seed}, NULL);
    assert_non_null(world);
    assert_int_equal(rp_scene_load(world, scene, NULL), RP_OK);
    assert_int_equal(rp_world_setup(world), RP_OK);
    return world;
}

static void run(rp_world *world, int ticks) {
    for (int tick = 0; tick < ticks; tick++)
        assert_int_equal(rp_world_step(world), RP_OK);
}

// The first tick that breaks the invariant, or zero.
static uint64_t first_stacking(rp_game *game, const char *scene, uint64_t seed) {
    rp_world *world = start(game, scene, seed);
    uint64_t broken_at = 0;
    for (uint64_t tick = 1; tick <= RUN_TICKS && broken_at == 0; tick++) {
        run(world, 1);
        rp_status status = rp_world_check_invariants(world, NULL);
        if (status == RP_OK)
            continue;
        assert_int_equal(status, RP_BROKEN_INVARIANT);
        assert_non_null(strstr(rp_world_error(world), "no_stacking"));
        broken_at = tick;
    }
    rp_world_destroy(world);
    return broken_at;
}

static void the_example_hashes_as_libxxhash_does(void **state) {
    (void)state;
    for (uint64_t i = 0; i < 1000; i++) {
        rp_tick tick = {.number = i};
        uint64_t value = i < 10 ? i : rp_random(&tick, 0, 0);
        uint64_t seed = i % 2 ? i : rp_random(&tick, 0, 1);
        uint8_t bytes[8];
        for (size_t byte = 0; byte < 8; byte++)
            bytes[byte] = (uint8_t)(value >> 8 * byte);
        assert_int_equal(xxh64_of_number(value, seed), XXH64(bytes, 8, seed));
    }
}

// Runs the world to its end. "Never" is one more than its ticks.
static uint64_t turns_survived(rp_world *world) {
    const rp_spec *metric = rp_game_spec(rp_world_game(world), 1);
    assert_string_equal(metric->name, "turns_survived");
    uint64_t turns = RUN_TICKS + 1;
    for (uint64_t tick = 1; tick <= RUN_TICKS; tick++) {
        bool fell;
        run(world, 1);
        assert_int_equal(rp_spec_evaluate(world, metric, &fell, NULL), RP_OK);
        turns = fell && tick < turns ? tick : turns;
    }
    return turns;
}

static void survival_and_events_match_the_published_sweep(void **state) {
    uint64_t least = UINT64_MAX, most = 0, sum = 0, damaged = 0, slain = 0, survivals = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        rp_world *world = start(*state, MAIN_SCENE, seed);
        assert_int_equal(rp_chronicle_begin(world), RP_OK);
        uint64_t turns = turns_survived(world);
        least = turns < least ? turns : least;
        most = turns > most ? turns : most;
        sum += turns;
        for (size_t i = 0; rp_event_at(world, i); i++) {
            damaged += !strcmp(rp_event_at(world, i)->name, "damaged");
            slain += !strcmp(rp_event_at(world, i)->name, "slain");
        }
        survivals += rp_alive(world, rp_find(world, "hero"));
        rp_world_destroy(world);
    }
    assert_int_equal(least, 11);
    assert_int_equal(most, 81);
    assert_int_equal(sum, 11816);
    assert_int_equal(damaged, 2546);
    assert_int_equal(slain, 865);
    assert_int_equal(survivals, 134);
}

static void no_seed_stacks_two_units(void **state) {
    for (uint64_t seed = 0; seed < 300; seed++)
        assert_int_equal(first_stacking(*state, MAIN_SCENE, seed), 0);
}

static void the_planted_bug_breaks_the_published_seeds(void **state) {
    int broken = 0;
    for (uint64_t seed = 0; seed < 300; seed++)
        broken += first_stacking(*state, BUGGED_SCENE, seed) != 0;
    assert_int_equal(broken, 271);
    assert_int_equal(first_stacking(*state, BUGGED_SCENE, 0), 0);
    assert_int_equal(first_stacking(*state, BUGGED_SCENE, 1), 1);
}

static void a_stronger_hero_in_a_fork_ends_with_more_hp(void **state) {
    rp_world *world = start(*state, MAIN_SCENE, 4);
    rp_actor hero = rp_find(world, "hero");
    run(world, 6);
    rp_world *fork = rp_world_fork(world);
    assert_non_null(fork);
    int32_t attack = number_of(fork, hero, "fighter", "attack") + 6;
    rp_set_field_by_name(fork, hero, "fighter", "attack", RP_TYPE(int32_t), &attack, sizeof attack);
    run(world, 30);
    run(fork, 30);

    assert_int_equal(number_of(world, hero, "fighter", "hp"), 6);
    assert_int_equal(number_of(fork, hero, "fighter", "hp"), 12);
    assert_int_equal(rp_world_get_stats(world).actors, 1);
    assert_int_equal(rp_world_get_stats(fork).actors, 1);
    rp_world_destroy(fork);
    rp_world_destroy(world);
}

static int print_course(FILE *file, rp_game *game, unsigned seed) {
    int lines = 0;
    rp_world *world = start(game, MAIN_SCENE, seed);
    for (int tick = 0; tick <= 24; tick++) {
        for (rp_actor unit = rp_find_next(world, RP_NULL_ACTOR); !rp_actor_is_null(unit);
             unit = rp_find_next(world, unit))
            lines += fprintf(file, "%u %d %d %d %d %d\n", seed, tick,
                             number_of(world, unit, "fighter", "number"),
                             number_of(world, unit, "square", "x"),
                             number_of(world, unit, "square", "y"),
                             number_of(world, unit, "fighter", "hp")) > 0;
        run(world, 1);
    }
    rp_world_destroy(world);
    return lines;
}

static void the_whole_course_matches_the_independent_model(void **state) {
    FILE *digest_file = tmpfile();
    assert_non_null(digest_file);
    char command[64];
    (void)snprintf(command, sizeof command, "sha256sum >/dev/fd/%d", fileno(digest_file));
    FILE *pipe = popen(command, "w"); // NOLINT(cert-env33-c): the command is fixed.
    assert_non_null(pipe);
    int lines = 0;
    for (unsigned seed = 0; seed < 300; seed++)
        lines += print_course(pipe, *state, seed);
    assert_int_equal(pclose(pipe), 0);

    char digest[65] = {0};
    assert_int_equal(pread(fileno(digest_file), digest, 64, 0), 64);
    assert_int_equal(fclose(digest_file), 0);
    assert_int_equal(lines, 18768);
    assert_string_equal(digest, "68b010dea51a378329aa0fc0ea4def648c1423ef1bae661ce945b1d6ad412657");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_hashes_as_libxxhash_does),
        cmocka_unit_test(survival_and_events_match_the_published_sweep),
        cmocka_unit_test(no_seed_stacks_two_units),
        cmocka_unit_test(the_planted_bug_breaks_the_published_seeds),
        cmocka_unit_test(a_stronger_hero_in_a_fork_ends_with_more_hp),
        cmocka_unit_test(the_whole_course_matches_the_independent_model),
    };
    return cmocka_run_group_tests_name("C", tests, create_game, destroy_game) +
           cmocka_run_group_tests_name("Lua", tests, create_lua_game, destroy_game);
}

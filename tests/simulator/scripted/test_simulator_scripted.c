// Random operations on a game in Lua and on the same game in C, whose hashes must never differ.
// Only the scripted world has threads, and is forked and saved, each time into a new Lua machine.
// Its allocations are also failed in turn.
#include "../archived.h"
#include "../report.h"
#include "twins.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { NATIVE, SCRIPTED, OPERATION_COUNT = 70 };

static rp_game *games[2];
static uint64_t deaths, rejections;

static const rp_component *type_in(rp_world *world, const char *name) {
    return rp_game_find_component(rp_world_game(world), name);
}

static rp_actor pick_actor(rp_world *world, uint64_t *dice) {
    rp_actor actor = RP_NULL_ACTOR;
    for (uint32_t steps = roll(dice, 12); steps; steps--)
        actor = rp_find_next(world, actor);
    return actor;
}

// The same dice give the same operation in either world.
static rp_status operate(rp_world *world, uint64_t dice) {
    rp_actor actor = pick_actor(world, &dice), other = pick_actor(world, &dice);
    int64_t number = roll(&dice, 20);
    switch (roll(&dice, 14)) {
    case 0:
        return rp_actor_spawn_many(world, rp_game_find_actor_type(rp_world_game(world), "beetle"),
                                   number ? 2 : 70, NULL);
    case 1:
        return rp_despawn(world, actor);
    case 2:
        return number % 2 ? rp_add_by_name(world, actor, "bug")
                          : rp_remove_by_name(world, actor, "bug");
    case 3:
        return rp_set_field_by_name(world, actor, "bug", "energy", RP_TYPE(int64_t), &number,
                                    sizeof number);
    case 4:
    case 5:
        return rp_set_field_by_name(world, actor, "bug", "prey", RP_TYPE(rp_actor), &other,
                                    sizeof other);
    case 6:
        return number % 2 ? rp_set_active(world, actor, number % 3)
                          : rp_set_parent(world, actor, other);
    case 7:
    case 8:
        return rp_command_issue(world, 0, type_in(world, "hatch"), &(Hatch){number, actor},
                                sizeof(Hatch));
    case 9:
        return rp_input_give(world, 0, type_in(world, "wind"), &(Wind){number - 12}, sizeof(Wind));
    default:
        return rp_world_step(world);
    }
}

static rp_world *make_world(int twin, uint64_t seed, uint32_t threads, rp_allocator allocator) {
    return rp_world_create(games[twin],
                           &(rp_world_options){.seed = seed,
                                               .threads = threads,
                                               .always_split = true,
                                               .fault_policy = RP_FAULT_DISABLES,
                                               .allocator = allocator},
                           NULL);
}

static rp_world *move_on(rp_world *world, uint64_t *dice) {
    static const uint32_t thread_counts[] = {1, 2, 8};
    bool forks = !roll(dice, 3);
    rp_world *next = forks
                         ? rp_world_fork(world)
                         : make_world(SCRIPTED, 0, thread_counts[roll(dice, 3)], (rp_allocator){0});
    if (!forks)
        pass_through_archive(world, next, &(ledger){0}, dice);
    rp_world_destroy(world);
    return next;
}

static void simulate(uint64_t seed) {
    rp_world *worlds[] = {make_world(NATIVE, seed, 1, (rp_allocator){0}),
                          make_world(SCRIPTED, seed, 1, (rp_allocator){0})};
    rp_snapshot *snapshots[2] = {0};
    uint64_t dice = seed;
    for (int i = 0; i < OPERATION_COUNT; i++) {
        uint32_t choice = roll(&dice, 20);
        rp_status statuses[2] = {0};
        report_context("seed %" PRIu64 ", operation %d", seed, i);
        for (int twin = 0; twin < 2; twin++) {
            if (choice == 0) {
                rp_snapshot_release(snapshots[twin]);
                snapshots[twin] = rp_world_snapshot(worlds[twin]);
            } else if (choice == 1 && snapshots[twin]) {
                statuses[twin] = rp_world_restore(worlds[twin], snapshots[twin]);
            } else {
                statuses[twin] = operate(worlds[twin], dice);
            }
        }
        const rp_command_result *result = rp_world_result(worlds[SCRIPTED], 0);
        rejections += result && result->status == RP_REJECTED;
        REQUIRE(!rp_world_get_stats(worlds[SCRIPTED]).faults, "%s",
                rp_world_error(worlds[SCRIPTED]));
        if (choice == 2)
            worlds[SCRIPTED] = move_on(worlds[SCRIPTED], &dice);
        REQUIRE(statuses[NATIVE] == statuses[SCRIPTED], "C gives \"%s\", and Lua \"%s\"",
                rp_status_text(statuses[NATIVE]), rp_status_text(statuses[SCRIPTED]));
        REQUIRE(rp_world_hash(worlds[NATIVE]) == rp_world_hash(worlds[SCRIPTED]),
                "the hashes differ");
        for (int skipped = 0; skipped < 4; skipped++)
            roll(&dice, 1);
    }
    deaths += rp_read_resource(worlds[NATIVE], Census)->died != 0;
    for (int twin = 0; twin < 2; twin++) {
        rp_snapshot_release(snapshots[twin]);
        rp_world_destroy(worlds[twin]);
    }
}

static void a_game_in_lua_agrees_with_the_same_game_in_c(void **state) {
    (void)state;
    run_seeds(20, simulate);
    assert_true(!runs_default_seeds() || (deaths && rejections));
}

static void making_a_game_survives_the_failure_of_any_allocation(void **state) {
    (void)state;
    for (uint64_t nth = 1;; nth++) {
        ledger book = {0};
        rp_error error = {0};
        report_context("allocation %" PRIu64, nth);
        // Lua collects and tries again, so only a failure that lasts gets past it.
        ledger_arm(&book, nth, true);
        rp_game *game = scripted_twin(ledger_allocator(&book), &error);
        bool failed = ledger_disarm(&book);
        REQUIRE(game || (failed && error.status == RP_OUT_OF_MEMORY), "%s", error.message);
        rp_game_destroy(game);
        REQUIRE(!book.outstanding, "memory leaked");
        if (!failed)
            break;
    }
}

// It ends at the first failure.
static rp_status play_a_little(rp_world *world) {
    rp_actor bug;
    rp_status status = rp_spawn_by_name(world, "beetle", &bug);
    for (int64_t energy = 2; energy < 4 && !status; energy++)
        status = rp_command_issue(world, 0, type_in(world, "hatch"), &(Hatch){energy, bug},
                                  sizeof(Hatch));
    for (int i = 0; i < 5 && !status; i++)
        status = rp_world_step(world);
    return status;
}

// Faults disable here, so a script that went on after a failure would show as another hash.
static void running_it_either_reports_a_failed_allocation_or_is_not_changed_by_it(void **state) {
    (void)state;
    rp_world *model = make_world(NATIVE, 0, 1, (rp_allocator){0});
    assert_int_equal(play_a_little(model), RP_OK);
    // Each allocation fails alone, and then with all that follow it.
    for (uint64_t turn = 2, failed = true; failed; turn++) {
        ledger book = {0};
        report_context("allocation %" PRIu64, turn / 2);
        rp_world *world = make_world(SCRIPTED, 0, 1, ledger_allocator(&book));
        ledger_arm(&book, turn / 2, turn % 2);
        rp_status status = play_a_little(world);
        failed = ledger_disarm(&book);
        if (status)
            REQUIRE(failed && (status == RP_OUT_OF_MEMORY || status == RP_FAULT), "%s",
                    rp_world_error(world));
        else
            REQUIRE(rp_world_hash(world) == rp_world_hash(model), "the failure went unreported");
        rp_world_destroy(world);
        REQUIRE(!book.outstanding, "memory leaked");
    }
    rp_world_destroy(model);
}

static int make_games(void **state) {
    (void)state;
    rp_error error;
    games[NATIVE] = native_twin(&error);
    games[SCRIPTED] = games[NATIVE] ? scripted_twin((rp_allocator){0}, &error) : NULL;
    REQUIRE(games[SCRIPTED], "%s", error.message);
    return 0;
}

static int destroy_games(void **state) {
    (void)state;
    rp_game_destroy(games[NATIVE]);
    rp_game_destroy(games[SCRIPTED]);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_in_lua_agrees_with_the_same_game_in_c),
        cmocka_unit_test(making_a_game_survives_the_failure_of_any_allocation),
        cmocka_unit_test(running_it_either_reports_a_failed_allocation_or_is_not_changed_by_it)};
    // The others have no seeds and no threads, and are slow under the thread sanitizer.
    if (!runs_default_seeds())
        cmocka_set_test_filter("a_game_in_lua_*");
    return cmocka_run_group_tests(tests, make_games, destroy_games);
}

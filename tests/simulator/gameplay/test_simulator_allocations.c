// Fails each allocation in turn, alone and with all that follow it, while a script uses every
// gameplay call that allocates: on one thread, on a pool, and on a host's job system.
#include "audience.h"

#include "simulator/ledger.h"
#include "simulator/report.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef enum crew { ONE_THREAD, POOL, JOB_SYSTEM, CREW_COUNT } crew;

typedef struct stage {
    crew workers;
    uint64_t shares;
    ledger book;
    hearing ears;
    rp_game *game;
    rp_world *world;
    rp_snapshot *snapshot;
    rp_actor units[200]; // Deeds are done by the first to the last.
} stage;

// A line of the script is a deed, unless it has a function.
typedef struct line {
    deed what;
    rp_status (*run)(stage *scene);
} line;

static rp_status status_of(const void *result) {
    return result ? RP_OK : RP_OUT_OF_MEMORY;
}

static rp_status make_game(stage *scene) {
    scene->game = create_game(ledger_allocator(&scene->book), NULL);
    return status_of(scene->game);
}

static rp_status make_world(stage *scene) {
    rp_world_options options =
        world_options(ledger_allocator(&scene->book), scene->workers == ONE_THREAD ? 1 : 2);
    if (scene->workers == JOB_SYSTEM)
        options.job_system = (rp_job_system){run_backwards, &scene->shares};
    scene->world = rp_world_create(scene->game, &options, NULL);
    return status_of(scene->world);
}

static rp_status start_listening(stage *scene) {
    return listen_with(scene->world, &scene->ears);
}

static rp_status spawn_units(stage *scene) {
    return rp_spawn_many(scene->world, Unit, 200, scene->units);
}

static rp_status spawn_rows(stage *scene) {
    return rp_spawn_rows(scene->world, Mote, NULL, 150, NULL);
}

static rp_status provide_service(stage *scene) {
    return rp_provide(scene->world, ledger, &scene->book, NULL);
}

static rp_status give_input(stage *scene) {
    return rp_give_input(scene->world, 1, Stick, (Stick){3});
}

static rp_status issue_success(stage *scene) {
    return rp_issue(scene->world, 0, Order, (Order){scene->units[1], 11, SUCCEEDS});
}

static rp_status issue_rejection(stage *scene) {
    return rp_issue(scene->world, 1, Order, (Order){scene->units[70], 12, REJECTS});
}

static rp_status issue_json(stage *scene) {
    return rp_issue_json(scene->world, 2, "order",
                         "{\"unit\": \"e_cs0x5\", \"plan\": 13, \"ending\": \"rejects\"}");
}

static rp_status step(stage *scene) {
    scene->ears.count = 0;
    return rp_world_step(scene->world);
}

static rp_status take_snapshot(stage *scene) {
    scene->snapshot = rp_world_snapshot(scene->world);
    return status_of(scene->snapshot);
}

static rp_status restore(stage *scene) {
    return rp_world_restore(scene->world, scene->snapshot);
}

static rp_status move_to_fork(stage *scene) {
    rp_world *fork = rp_world_fork(scene->world);
    if (fork) {
        rp_world_destroy(scene->world);
        scene->world = fork;
    }
    return status_of(fork);
}

static const line script[] = {{.run = make_game},
                              {.run = make_world},
                              {.run = start_listening},
                              {.run = spawn_units},
                              {.run = spawn_rows},
                              {.what = {.kind = DEED_RETIRE_ROW}},
                              {.what = {.kind = DEED_LOOK}},
                              {.run = provide_service},
                              {.what = {.kind = DEED_POSSESS}},
                              {.what = {.kind = DEED_POST}},
                              {.what = {.kind = DEED_POST, .after_ticks = 1, .publish = true}},
                              {.what = {.kind = DEED_POST, .after_ticks = 3, .whisper = true}},
                              {.what = {.kind = DEED_POST, .after_ticks = 9}},
                              {.run = give_input},
                              {.run = issue_rejection},
                              {.run = issue_success},
                              {.run = issue_json},
                              {.run = step},
                              {.what = {.kind = DEED_CANCEL}},
                              {.run = issue_rejection},
                              {.what = {.kind = DEED_RETIRE_ROW, .number = 100}},
                              {.run = take_snapshot},
                              {.what = {.kind = DEED_CLEAR_ROWS}},
                              {.what = {.kind = DEED_SPAWN_ROW}},
                              {.what = {.kind = DEED_SUMMON}},
                              {.run = step},
                              {.run = move_to_fork},
                              {.run = step},
                              {.run = restore},
                              {.run = step}};

enum { LINE_COUNT = sizeof script / sizeof script[0] };

// The hash after each line, when no allocation fails.
static uint64_t expected_hashes[LINE_COUNT];

static rp_status run_line(stage *scene, size_t index) {
    if (script[index].run)
        return script[index].run(scene);
    deed what = script[index].what;
    what.target = scene->units[0];
    what.other = scene->units[199];
    return deed_on_world(scene->world, &what).status;
}

static void run_unharmed(stage *scene, size_t from, size_t to) {
    for (size_t i = from; i < to; i++)
        REQUIRE(run_line(scene, i) == RP_OK, "line %zu of the script fails: %s", i,
                scene->world ? rp_world_error(scene->world) : "");
}

static uint64_t hash_of(const stage *scene) {
    return scene->world ? rp_world_hash(scene->world) : 0;
}

// Whatever a step left out, the world's caches must agree with its state, which a fork rebuilds
// them from.
static void check_usable(rp_world *world) {
    rp_world *fork = rp_world_fork(world);
    REQUIRE(fork, "%s", rp_world_error(world));
    for (int tick = 0; tick < 3; tick++)
        REQUIRE(rp_world_step(world) == RP_OK && rp_world_step(fork) == RP_OK,
                "a later step fails");
    REQUIRE(rp_world_hash(world) == rp_world_hash(fork), "the world and its fork part ways");
    rp_world_destroy(fork);
}

// Releasing must work with no memory to spare.
static void clear_stage(stage *scene) {
    ledger_arm(&scene->book, 1, true);
    rp_game_destroy(scene->game);
    rp_world_destroy(scene->world);
    rp_snapshot_release(scene->snapshot);
    REQUIRE(!scene->book.outstanding, "%" PRIu64 " allocations leak", scene->book.outstanding);
    REQUIRE(!umpire_count, "a subsystem had no release");
}

// Returns false if the line makes fewer than `nth` allocations.
static bool fail_allocation(crew workers, size_t index, uint64_t nth, bool persistent) {
    report_context("crew %d, line %zu of the script, allocation %" PRIu64 "%s", workers, index, nth,
                   persistent ? " and all later ones" : "");
    stage scene = {.workers = workers};
    run_unharmed(&scene, 0, index);
    refused_deeds = 0;
    ledger_arm(&scene.book, nth, persistent);
    rp_status status = run_line(&scene, index);
    bool failed = ledger_disarm(&scene.book);

    REQUIRE(status == RP_OK || (failed && status == RP_OUT_OF_MEMORY), "the line gives \"%s\"",
            rp_status_text(status));
    if (script[index].run == step && (status != RP_OK || refused_deeds)) {
        check_usable(scene.world);
    } else {
        if (status != RP_OK) {
            REQUIRE(!index || hash_of(&scene) == expected_hashes[index - 1],
                    "a refused call changed the hash");
            run_unharmed(&scene, index, index + 1);
        }
        REQUIRE(hash_of(&scene) == expected_hashes[index], "the line's work is not done");
        run_unharmed(&scene, index + 1, LINE_COUNT);
        REQUIRE(hash_of(&scene) == expected_hashes[LINE_COUNT - 1], "the script ends differently");
    }
    clear_stage(&scene);
    return failed;
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    report_context("with no failure");
    stage scene = {0};
    for (size_t i = 0; i < LINE_COUNT; i++) {
        run_unharmed(&scene, i, i + 1);
        expected_hashes[i] = hash_of(&scene);
    }
    clear_stage(&scene);

    size_t failures = 0;
    for (crew workers = ONE_THREAD; workers < CREW_COUNT; workers++)
        for (size_t i = 0; i < LINE_COUNT; i++)
            for (uint64_t nth = 1; fail_allocation(workers, i, nth, false); nth++, failures++)
                fail_allocation(workers, i, nth, true);
    print_message("%zu allocations failed in turn\n", failures);
    assert_true(failures > LINE_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

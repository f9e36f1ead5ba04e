// Fails each allocation in turn, alone and with all that follow it, while a game and a world are
// created and while a script uses every call that allocates. The ledger checks each release.
#include "call.h"
#include "ledger.h"
#include "report.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct stage {
    ledger book;
    rp_game *game;
    rp_world *world;
    rp_world *other;
    rp_snapshot *snapshots[2];
    rp_actor actor;   // The latest spawn, which the script's calls act on.
    rp_actor earlier; // The one before.
    bool reported;    // Something inside a step or a batch was told that memory ran out.
} stage;

// A line of the script is a call, unless it has a function.
typedef struct line {
    call request;
    rp_status (*run)(stage *scene);
    bool partial; // Lacking memory, it does what it can, and so it is not tried again.
} line;

static rp_status status_of(const void *result) {
    return result ? RP_OK : RP_OUT_OF_MEMORY;
}

static rp_world *new_world(stage *scene, rp_error *error) {
    rp_world_options options = {.strict = true, .allocator = ledger_allocator(&scene->book)};
    return rp_world_create(scene->game, &options, error);
}

static rp_status create_game(stage *scene) {
    rp_error error = {0};
    rp_game_options options = {.module = RP_THIS_MODULE,
                               .allocator = ledger_allocator(&scene->book)};
    scene->game = rp_game_create(&options, &error);
    REQUIRE(scene->game || (error.status != RP_OK && error.message[0]), "no error is given");
    return error.status;
}

static rp_status create_world(stage *scene) {
    rp_error error = {0};
    scene->world = new_world(scene, &error);
    REQUIRE(scene->world || (error.status != RP_OK && error.message[0]), "no error is given");
    return error.status;
}

static rp_status create_other(stage *scene) {
    scene->other = new_world(scene, NULL);
    return status_of(scene->other);
}

// More than one page of tiles.
static rp_status spawn_crowd(stage *scene) {
    return rp_actor_spawn_many(scene->world, actor_type(ROCK), 4200, NULL);
}

static rp_status intern_long_text(stage *scene) {
    static char letters[70000];
    memset(letters, 'a', sizeof letters - 1);
    return rp_string_intern(scene->world, letters).hash ? RP_OK : RP_OUT_OF_MEMORY;
}

static rp_status reparent_in_place(stage *scene) {
    return rp_set_parent_in_place(scene->world, scene->actor, scene->earlier);
}

static rp_status set_scale_by_name(stage *scene) {
    const float scale = 2;
    return rp_set_field_by_name(scene->world, scene->actor, "transform", "scale.x", RP_TYPE(float),
                                &scale, sizeof scale);
}

static rp_status take_first_snapshot(stage *scene) {
    scene->snapshots[0] = rp_world_snapshot(scene->world);
    return status_of(scene->snapshots[0]);
}

static rp_status take_second_snapshot(stage *scene) {
    scene->snapshots[1] = rp_world_snapshot(scene->world);
    return status_of(scene->snapshots[1]);
}

static rp_status restore_first(stage *scene) {
    return rp_world_restore(scene->world, scene->snapshots[0]);
}

static rp_status restore_second(stage *scene) {
    return rp_world_restore(scene->world, scene->snapshots[1]);
}

static void swap_worlds(stage *scene) {
    rp_world *world = scene->world;
    scene->world = scene->other;
    scene->other = world;
}

static rp_status move_to_other(stage *scene) {
    swap_worlds(scene);
    return RP_OK;
}

static rp_status move_to_fork(stage *scene) {
    rp_world *fork = rp_world_fork(scene->world);
    if (fork) {
        rp_world_destroy(scene->other);
        scene->other = fork;
        swap_worlds(scene);
    }
    return status_of(fork);
}

static rp_status step(stage *scene) {
    return rp_world_step(scene->world);
}

static rp_status run_batch(stage *scene) {
    rp_status status = rp_batch_begin(scene->world);
    if (status != RP_OK)
        return status;
    outcome spawn = call_on_world(scene->world, &(call){.kind = CALL_SPAWN, PICKY, 70});
    status = spawn.status;
    for (call_kind kind = CALL_ADD; kind < CALL_COUNT && status == RP_OK; kind++) {
        call request = {kind, kind == CALL_PUT ? HEALTH : 0, 77, spawn.actor, scene->actor};
        if (kind != CALL_SPAWN && call_on_world(scene->world, &request).status == RP_OUT_OF_MEMORY)
            status = RP_OUT_OF_MEMORY;
    }
    rp_status committed = rp_batch_end(scene->world);
    return status != RP_OK ? status : committed;
}

#define CALL(what, which, amount)                                                                  \
    {                                                                                              \
        .request = {.kind = CALL_##what, .subject = (which), .number = (amount) }                  \
    }

// An agent's trigger is its number modulo 7.
static const line script[] = {
    {.run = create_game},
    {.run = create_world},
    CALL(SPAWN, EMPTY, 1),
    CALL(ADD, FROZEN, 0),
    CALL(ADD, HEALTH, 0),
    CALL(ADD, LAMP, 0),
    CALL(ADD, SOUND, 0),
    CALL(PUT, LINK, 5),
    CALL(SET_ENABLED, 0, 0),
    CALL(SET_FIELD, FIELD_LABEL, 8),
    CALL(PUT, HEALTH, 9),
    CALL(SET_NAME, 0, 10),
    CALL(SET_TAG, 2, 1),
    CALL(SET_TAG, 0, 1),
    CALL(SET_TAG, 2, 0),
    CALL(SET_POSITION, 0, 3),
    CALL(WRITE_SCORE, 0, 11),
    {.run = intern_long_text},
    {.run = take_first_snapshot},
    CALL(SPAWN, TORCH, 130),
    CALL(SET_PARENT, 0, 0),
    CALL(SET_LAYER, 1, 0),
    {.run = step, .partial = true},
    CALL(PRESENT_LAYER, 1, 0),
    CALL(PRESENT_LAYER, 1, 1),
    CALL(SET_ACTIVE, 0, 0),
    CALL(SET_ACTIVE, 0, 1),
    CALL(REMOVE, LAMP, 0),
    {.run = spawn_crowd},
    CALL(SPAWN, ROCK, 1),
    {.run = set_scale_by_name},
    {.run = reparent_in_place},
    CALL(SPAWN, PICKY, 1),
    CALL(PUT, AGENT, 7 * 5 + IN_SYSTEM),
    CALL(SPAWN, EMPTY, 1),
    CALL(PUT, AGENT, 7 * 8 + ON_UPDATE),
    {.request = {.kind = CALL_SPAWN, .subject = NEST, .number = 3}, .partial = true},
    {.run = take_second_snapshot},
    {.run = step, .partial = true},
    {.run = step, .partial = true},
    {.run = restore_first},
    {.run = restore_second},
    {.run = create_other},
    {.run = move_to_other},
    {.run = restore_second},
    {.run = move_to_fork},
    {.run = run_batch, .partial = true},
    CALL(DESPAWN, 0, 0),
    {.run = step, .partial = true}};

static rp_status run_line(stage *scene, const line *next) {
    real_trace.count = 0;
    if (next->run)
        return next->run(scene);
    call request = next->request;
    request.target = scene->actor;
    request.other = scene->earlier;
    outcome result = call_on_world(scene->world, &request);
    if (!rp_actor_is_null(result.actor)) {
        scene->earlier = scene->actor;
        scene->actor = result.actor;
    }
    return result.status;
}

// What must hold in any world, whatever was left out for lack of memory.
static void check_valid(rp_world *world) {
    size_t actors = 0, voices = 0;
    for (rp_actor actor = RP_NULL_ACTOR; !rp_actor_is_null(actor = rp_find_next(world, actor));) {
        actors++;
        rp_actor parent = rp_parent(world, actor);
        REQUIRE(rp_actor_is_null(parent) || rp_alive(world, parent), "a parent is dead");
        REQUIRE(!rp_has(world, actor, Lamp) || rp_has(world, actor, Health),
                "a requirement is unmet");
        REQUIRE(rp_has(world, actor, Body) == (rp_type_of(world, actor) == actor_type(ROCK)),
                "an actor is half made");
        const Sound *sound = rp_read(world, actor, Sound);
        REQUIRE(!sound || voice_belongs_to(sound->voice, world, actor), "a sound has no voice");
        voices += sound != NULL;
    }
    REQUIRE(actors == rp_world_get_stats(world).actors, "the count of actors is wrong");
    REQUIRE(voices == voice_count(world), "native resources leak");
}

static void check_usable(rp_world *world) {
    check_valid(world);
    rp_world *fork = rp_world_fork(world);
    REQUIRE(fork, "%s", rp_world_error(world));
    rp_world *both[] = {world, fork};
    for (size_t i = 0; i < 2; i++) {
        REQUIRE(rp_actor_spawn_many(both[i], actor_type(TORCH), 70, NULL) == RP_OK &&
                    rp_world_step(both[i]) == RP_OK,
                "%s", rp_world_error(both[i]));
        check_valid(both[i]);
    }
    REQUIRE(rp_world_hash(world) == rp_world_hash(fork), "the world and its fork part ways");
    rp_world_destroy(fork);
}

// Releasing must work with no memory to spare, so the ledger is still armed for this.
static void clear_stage(stage *scene) {
    rp_game_destroy(scene->game);
    rp_world_destroy(scene->world);
    rp_snapshot_release(scene->snapshots[0]);
    rp_world_destroy(scene->other);
    rp_snapshot_release(scene->snapshots[1]);
    REQUIRE(!scene->book.outstanding, "%" PRIu64 " allocations leak", scene->book.outstanding);
    REQUIRE(!voice_count(NULL), "native resources leak");
}

// Hashing must not need memory, or a host could not check a world that has run out of it.
static uint64_t hash_of(const stage *scene) {
    return scene->world ? rp_world_hash(scene->world) : 0;
}

enum { LINE_COUNT = sizeof script / sizeof script[0] };

// The hash after each line, when no allocation fails.
static uint64_t expected_hashes[LINE_COUNT];

static void run_unharmed(stage *scene, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) {
        rp_status status = run_line(scene, &script[i]);
        REQUIRE(status == RP_OK, "line %zu of the script gives \"%s\"", i, rp_status_text(status));
    }
}

// Returns false if the line makes fewer than `nth` allocations.
static bool fail_allocation(size_t index, uint64_t nth, bool persistent) {
    report_context("line %zu of the script, allocation %" PRIu64 "%s", index, nth,
                   persistent ? " and all later ones" : "");
    stage scene = {0};
    run_unharmed(&scene, 0, index);
    ledger_arm(&scene.book, nth, persistent);
    rp_status status = run_line(&scene, &script[index]);
    bool failed = ledger_disarm(&scene.book);

    REQUIRE(status == RP_OK || (failed && status == RP_OUT_OF_MEMORY), "the line gives \"%s\"",
            rp_status_text(status));
    if (script[index].partial && failed) {
        check_usable(scene.world);
    } else {
        if (status != RP_OK) {
            REQUIRE(!real_trace.count, "a refused call ran hooks");
            REQUIRE(!index || hash_of(&scene) == expected_hashes[index - 1],
                    "a refused call changed the hash");
            run_unharmed(&scene, index, index + 1);
        }
        // A call may do without memory that only a cache wanted, but then it does its whole job.
        REQUIRE(hash_of(&scene) == expected_hashes[index], "the line's work is not done");
        run_unharmed(&scene, index + 1, LINE_COUNT);
        REQUIRE(hash_of(&scene) == expected_hashes[LINE_COUNT - 1], "the script ends differently");
    }
    ledger_arm(&scene.book, 1, true);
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
    for (size_t i = 0; i < LINE_COUNT; i++)
        for (uint64_t nth = 1; fail_allocation(i, nth, false); nth++, failures++)
            fail_allocation(i, nth, true);
    print_message("%zu allocations failed in turn\n", failures);
    assert_true(failures > LINE_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

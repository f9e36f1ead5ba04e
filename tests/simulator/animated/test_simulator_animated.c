// Random operations on two animated worlds, whose hashes must never differ. One goes straight on.
// The other takes detours and is restored, forked and saved. The events of actors with no graph are
// also held against a model that moves a hundredth of a second at a time.
#include <reprise/reprise.h>

#include "../archived.h"
#include "../report.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MODELLED = 3, ACTORS = 5, OPERATION_COUNT = 150 };

// A digest of the events so far, in their order.
RP_COMPONENT(Ear, RP_FIELD(uint64_t, heard));

static uint64_t with_event(uint64_t heard, int hundredths) {
    return heard * 1000003 + (uint64_t)hundredths + 1;
}

static void hear(Ear *self, rp_world *world, rp_actor actor, const rp_animation_event *event) {
    (void)world, (void)actor;
    self->heard = with_event(self->heard, (int)strtol(event->name, NULL, 10));
}

RP_DEFINE_COMPONENT(Ear, .on_animation_event = hear);
RP_DEFINE_ACTOR(Dancer, .components = RP_LIST(Ear));

// Times are in hundredths, and `events` has a bit for each.
static const struct clip {
    const char *path;
    int end;
    uint32_t events;
} clips[] = {{"a.json", 20, 1 | 1 << 7 | 1 << 20}, {"b.json", 9, 1 << 3 | 1 << 9}};

typedef struct model {
    const struct clip *clip; // Null without the component.
    int time;                // Negative until it is placed.
    int speed;
    bool playing, loop, moved;
    uint64_t heard;
} model;

static rp_game *game;
static rp_asset_library *library;
static uint64_t restores_in_fades;

static void arrive(model *self, int time) {
    self->time = time;
    if (self->clip->events >> time & 1)
        self->heard = with_event(self->heard, time);
}

static void move_once(model *self) {
    bool forward = self->speed > 0;
    int first = forward ? 0 : self->clip->end, last = self->clip->end - first;
    if (!self->moved) {
        arrive(self, self->time < 0 ? first : self->time);
        if (self->loop && self->time == last)
            arrive(self, first);
    }
    self->moved = true;
    if (self->time == last && !self->loop)
        return;
    arrive(self, (self->time == last ? first : self->time) + (forward ? 1 : -1));
    if (self->loop && self->time == last)
        arrive(self, first);
}

static void step(rp_world *world, model *models, int hundredths) {
    REQUIRE(!rp_world_step_by(world, hundredths * RP_TIME_PER_SECOND / 100), "%s",
            rp_world_error(world));
    for (model *each = models; each < models + MODELLED && !rp_paused(world); each++)
        for (int i = 0; each->clip && each->playing && i < hundredths * abs(each->speed); i++)
            move_once(each);
}

static rp_actor actor_at(rp_world *world, uint32_t index) {
    rp_actor actor = rp_find_next(world, RP_NULL_ACTOR);
    while (index--)
        actor = rp_find_next(world, actor);
    return actor;
}

static rp_status add(rp_world *world, uint32_t index, model *self) {
    rp_animation value = rp_defaults(rp_animation);
    value.clip.path = rp_string_intern(world, clips->path);
    value.graph.path = rp_string_intern(world, index < MODELLED ? "" : "graph.json");
    *self = (model){clips, -1, 1, true, false, false, self->heard};
    return rp_put(world, actor_at(world, index), rp_animation, value);
}

static rp_status change(rp_world *world, uint32_t index, model *self, uint64_t *dice) {
    rp_actor actor = actor_at(world, index);
    int number = (int)roll(dice, 22);
    switch (roll(dice, 9)) {
    case 0:
        self->speed = number % 5 - 2;
        return rp_set_field(world, actor, rp_animation, speed, (float)self->speed);
    case 1:
        return rp_set_field(world, actor, rp_animation, loop, self->loop = number % 3);
    case 2:
        self->playing = number % 3;
        return self->playing ? rp_set_field(world, actor, rp_animation, playing, true)
                             : rp_animation_stop(world, actor);
    case 3:
        self->time = number < self->clip->end ? number : self->clip->end;
        self->moved = false;
        return rp_animation_seek(world, actor, (float)number / 100);
    case 4:
        self->clip = NULL;
        return rp_remove(world, actor, rp_animation);
    default:
        if (index >= MODELLED)
            return rp_animation_set_parameter(world, actor, "go", 1);
        *self = (model){&clips[number % 2], -1, self->speed, true, self->loop, false, self->heard};
        return rp_animation_cross_fade(world, actor, self->clip->path, (float)(number & ~1) / 40);
    }
}

// The same dice give the same operation in either world.
static void operate(rp_world *world, model *models, uint64_t dice) {
    uint32_t choice = roll(&dice, 20), index = roll(&dice, ACTORS);
    rp_status status = RP_OK;
    if (choice < 9)
        step(world, models, 1 + (int)roll(&dice, choice ? 6 : 70));
    else if (choice == 9)
        status = rp_set_paused(world, !roll(&dice, 4));
    else if (models[index].clip)
        status = change(world, index, &models[index], &dice);
    else
        status = add(world, index, &models[index]);
    REQUIRE(!status, "%s", rp_world_error(world));
    for (uint32_t i = 0; i < MODELLED; i++)
        REQUIRE(rp_read(world, actor_at(world, i), Ear)->heard == models[i].heard,
                "actor %u has heard other events than the model", i);
}

static uint64_t new_dice(uint64_t *dice) {
    return roll(dice, UINT32_MAX);
}

static void take_detour(rp_world *world, const model *models, uint64_t *dice) {
    const rp_animation *first = rp_read(world, actor_at(world, 0), rp_animation);
    restores_in_fades += first && first->state.playbacks.count > 1;
    rp_snapshot *snapshot = rp_world_snapshot(world);
    model copies[ACTORS];
    for (int i = 0; i < ACTORS; i++)
        copies[i] = models[i];
    for (uint32_t left = roll(dice, 12); left; left--)
        operate(world, copies, new_dice(dice));
    REQUIRE(!rp_world_restore(world, snapshot), "%s", rp_world_error(world));
    rp_snapshot_release(snapshot);
}

static rp_world *move_on(rp_world *world, ledger *book, uint64_t *dice) {
    bool forks = roll(dice, 2);
    rp_world *next =
        forks
            ? rp_world_fork(world)
            : rp_world_create(game, &(rp_world_options){.allocator = ledger_allocator(book)}, NULL);
    if (!forks)
        pass_through_archive(world, next, book, dice);
    rp_world_destroy(world);
    return next;
}

static rp_world *make_world(ledger *book) {
    rp_world *world = rp_world_create(
        game, &(rp_world_options){.assets = library, .allocator = ledger_allocator(book)}, NULL);
    for (int i = 0; i < ACTORS; i++)
        rp_spawn(world, Dancer);
    return world;
}

static void simulate(uint64_t seed) {
    ledger book = {0};
    rp_world *worlds[] = {make_world(&book), make_world(&book)};
    model models[2][ACTORS] = {0};
    uint64_t dice = seed;
    for (int twin = 0; twin < 2; twin++)
        REQUIRE(!rp_animation_load_graph(worlds[twin], "graph.json"), "%s",
                rp_world_error(worlds[twin]));
    for (int i = 0; i < OPERATION_COUNT; i++) {
        report_context("seed %" PRIu64 ", operation %d", seed, i);
        uint32_t choice = roll(&dice, 20);
        if (choice < 3)
            take_detour(worlds[1], models[1], &dice);
        else if (choice == 3)
            worlds[1] = move_on(worlds[1], &book, &dice);
        uint64_t operation = new_dice(&dice);
        for (int twin = 0; twin < 2; twin++)
            operate(worlds[twin], models[twin], operation);
        REQUIRE(rp_world_hash(worlds[0]) == rp_world_hash(worlds[1]), "the hashes differ");
    }
    rp_world_destroy(worlds[0]);
    rp_world_destroy(worlds[1]);
    REQUIRE(!book.outstanding, "memory leaked");
}

static void animation_agrees_with_its_model_through_restores_forks_and_saves(void **state) {
    (void)state;
    run_seeds(40, simulate);
    assert_true(!runs_default_seeds() || restores_in_fades);
}

// It ends at the first failure.
static rp_status play_a_little(rp_world *world) {
    rp_status status = rp_animation_load_graph(world, "graph.json");
    if (!status)
        status = rp_add(world, actor_at(world, 0), rp_animation);
    if (!status)
        status = rp_set_field(world, actor_at(world, 0), rp_animation, graph, "graph.json");
    if (!status)
        status = rp_animation_set_parameter(world, actor_at(world, 0), "go", 1);
    for (int i = 0; i < 15 && !status; i++)
        status = rp_world_step(world);
    return status;
}

static void a_failed_allocation_is_reported_or_changes_nothing(void **state) {
    (void)state;
    uint64_t expected = 0;
    for (uint64_t nth = 0, failed = true; failed; nth++) {
        ledger book = {0};
        report_context("allocation %" PRIu64, nth);
        rp_world *world = make_world(&book);
        ledger_arm(&book, nth, false);
        rp_status status = play_a_little(world);
        failed = ledger_disarm(&book) || !nth;
        expected = nth ? expected : rp_world_hash(world);
        if (status)
            REQUIRE(nth && failed && (status == RP_OUT_OF_MEMORY || status == RP_FAULT), "%s",
                    rp_world_error(world));
        else
            REQUIRE(rp_world_hash(world) == expected, "the failure went unreported");
        rp_world_destroy(world);
        REQUIRE(!book.outstanding, "memory leaked");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(animation_agrees_with_its_model_through_restores_forks_and_saves),
        cmocka_unit_test(a_failed_allocation_is_reported_or_changes_nothing)};
    game = rp_game_create(
        &(rp_game_options){.module = RP_THIS_MODULE, .offered = RP_LIST(rp_animation)}, NULL);
    library =
        rp_asset_library_create(REPRISE_SOURCE_DIR "/tests/simulator/animated/clips", NULL, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rp_asset_library_destroy(library);
    rp_game_destroy(game);
    return failures;
}

// A tweak is a field set that waits, and so is in all that holds a world's state.
#include "garden.h"

#include "lab/shrink/shrink.h"
#include "world/text.h"

#include <reprise/chronicle.h>
#include <reprise/diff.h>

#include <math.h>

#define REPLAY "test_tweaks.replay"
#define TWEAK(world, actor, component, path, T, ...)                                               \
    rp_issue_tweak(world, actor, component, path, RP_TYPE(T), (T[]){__VA_ARGS__}, sizeof(T))

static void a_tweak_waits_and_then_sets_the_field(void **state) {
    garden *place = *state;
    rp_world *world = place->world;
    uint64_t hash = rp_world_hash(world);
    assert_ok(rp_chronicle_begin(world));
    assert_ok(rp_give_input(world, 0, Can, (Can){0}));
    assert_ok(tweak_pace(world, place->mint, 5));
    assert_int_not_equal(rp_world_hash(world), hash);
    assert_int_equal(rp_read(world, place->mint, Herb)->pace, 1);

    size_t cursor = 0;
    rp_waiting_tweak waiting;
    assert_true(rp_next_tweak(world, &cursor, &waiting));
    assert_true(rp_actor_equal(waiting.actor, place->mint));
    assert_string_equal(waiting.path, "pace");
    assert_false(rp_next_tweak(world, &cursor, &waiting));

    assert_ok(rp_world_step(world));
    const Herb *mint = rp_read(world, place->mint, Herb);
    assert_true(mint->height == 5 && mint->changes == 1);
    rp_change change;
    assert_ok(rp_find_change(world, place->mint, "herb", "pace", &change));
    assert_string_equal(change.source, "a tweak");
    assert_ok(rp_find_change(world, place->mint, "herb", "changes", &change));
    assert_string_equal(change.source, "herb.on_changed");
}

static void a_bad_tweak_is_refused_at_once(void **state) {
    garden *place = *state;
    rp_world *world = place->world;
    rp_actor mint = place->mint;
    uint64_t hash = rp_world_hash(world);
    assert_int_equal(TWEAK(world, mint, "hreb", "pace", int32_t, 1), RP_UNKNOWN_COMPONENT);
    assert_int_equal(TWEAK(world, mint, NULL, "pace", int32_t, 1), RP_UNKNOWN_COMPONENT);
    assert_int_equal(TWEAK(world, mint, "can", "water", int32_t, 1), RP_UNKNOWN_COMPONENT);
    assert_int_equal(TWEAK(world, mint, "herb", "pase", int32_t, 1), RP_UNKNOWN_FIELD);
    assert_int_equal(TWEAK(world, mint, "herb", "", int32_t, 1), RP_UNKNOWN_FIELD);
    assert_int_equal(TWEAK(world, mint, "herb", NULL, int32_t, 1), RP_UNKNOWN_FIELD);
    assert_int_equal(TWEAK(world, mint, "herb", "pace", float, 1), RP_WRONG_TYPE);
    assert_int_equal(TWEAK(world, mint, "lamp", "glow", int32_t, 1), RP_NOT_PRESENT);
    assert_int_equal(TWEAK(world, mint, "weather", "light", int32_t, 1), RP_INVALID_ARGUMENT);
    assert_int_equal(tweak_pace(world, RP_NULL_ACTOR, 1), RP_NOT_IN_WORLD);
    assert_int_equal(rp_world_hash(world), hash);
}

static void only_what_an_inspector_may_edit_can_be_tweaked(void **state) {
    static const char *const cases[][2] = {{"secret", "is hidden"},
                                           {"damp", "is transient"},
                                           {"state.age", "belongs to the simulation"},
                                           {"sign.number", "is read-only"},
                                           {"bottom.sand", "is read-only"},
                                           {"layers.items[1].clay", "is read-only"}};
    garden *place = *state;
    rp_world *world = place->world;
    assert_ok(rp_add(world, place->mint, Bed));
    uint64_t hash = rp_world_hash(world);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(TWEAK(world, place->mint, "bed", cases[i][0], int32_t, 1), RP_NOT_ALLOWED);
        assert_non_null(strstr(rp_world_error(world), cases[i][0]));
        assert_non_null(strstr(rp_world_error(world), cases[i][1]));
    }
    assert_int_equal(TWEAK(world, place->mint, "bed", "layers.count", uint32_t, 3),
                     RP_OUT_OF_BOUNDS);
    assert_int_equal(rp_world_hash(world), hash);
    assert_ok(TWEAK(world, place->mint, "bed", "layers.count", uint32_t, 2));
    assert_ok(TWEAK(world, place->mint, "bed", "layers.items[1].sand", int32_t, 4));
    tend(world, 1);
    assert_int_equal(rp_read(world, place->mint, Bed)->layers.items[1].sand, 4);
}

static void a_tweak_keeps_to_the_ranges(void **state) {
    garden *place = *state;
    rp_world *world = place->world;
    rp_actor mint = place->mint;
    assert_ok(rp_add(world, mint, Hose));
    uint64_t hash = rp_world_hash(world);
    const rp_status refusals[] = {TWEAK(world, mint, "hose", "nozzle.width", int32_t, 0),
                                  TWEAK(world, mint, "hose", "nozzle.width", int32_t, 10),
                                  TWEAK(world, mint, "hose", "nozzle", Nozzle, {10}),
                                  TWEAK(world, mint, "hose", "aim", rp_vec2, {0, -2}),
                                  TWEAK(world, mint, "hose", "aim.y", float, 2),
                                  TWEAK(world, mint, "hose", "aim.y", float, NAN),
                                  TWEAK(world, mint, "hose", "bursts.items[1]", int32_t, 4)};
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        assert_int_equal(refusals[i], RP_OUT_OF_BOUNDS);
    assert_non_null(strstr(rp_world_error(world), "outside its field's range"));
    assert_int_equal(rp_world_hash(world), hash);
    assert_ok(TWEAK(world, mint, "hose", "nozzle.width", int32_t, 1));
    assert_ok(TWEAK(world, mint, "hose", "nozzle", Nozzle, {9}));
    assert_ok(TWEAK(world, mint, "hose", "aim.y", float, -1));
    assert_ok(TWEAK(world, mint, "hose", "bursts.count", uint32_t, 2));
    assert_ok(TWEAK(world, mint, "hose", "bursts.items[1]", int32_t, 5));
}

static void a_tweak_for_what_has_gone_is_dropped_with_a_line(void **state) {
    garden *place = *state;
    rp_world *world = place->world;
    assert_ok(rp_issue(world, 0, Pull, (Pull){place->sage}));
    assert_ok(tweak_pace(world, place->sage, 5));
    assert_ok(rp_world_step(world));
    assert_non_null(strstr(place->last_line, "tick 1: dropped a tweak of \"pace\""));
    assert_ok(tweak_pace(world, place->mint, 5));
    assert_ok(rp_remove(world, place->mint, Herb));
    assert_ok(rp_world_step(world));
    assert_non_null(strstr(place->last_line, "not present"));
}

static void tweak_every_kind(garden *place) {
    rp_world *world = place->world;
    rp_actor mint = place->mint;
    assert_ok(tweak_kind(world, mint, "peppermint"));
    assert_ok(TWEAK(world, mint, "herb", "friend_", rp_actor, place->sage));
    assert_ok(TWEAK(world, mint, "transform", "position.y", float, 2.5F));
    assert_ok(TWEAK(world, mint, "bloom", "scents.count", uint32_t, 2));
    assert_ok(TWEAK(world, mint, "bloom", "scents.items[1]", rp_string,
                    rp_string_intern(world, "fresh")));
    assert_ok(TWEAK(world, RP_NULL_ACTOR, "weather", "light", int32_t, 8));
}

// It destroys the world.
static void assert_tweaked(rp_world *world) {
    rp_actor mint = rp_find_next(world, RP_NULL_ACTOR);
    const Herb *herb = rp_read(world, mint, Herb);
    assert_string_equal(rp_string_text(world, herb->kind), "peppermint");
    assert_true(rp_actor_equal(herb->friend_, rp_find_next(world, mint)));
    assert_true(rp_read(world, mint, rp_transform)->position.y == 2.5F);
    assert_string_equal(rp_string_text(world, rp_read(world, mint, Bloom)->scents.items[1]),
                        "fresh");
    assert_int_equal(rp_get_resource(world, Weather)->light, 8);
    rp_world_destroy(world);
}

static void waiting_tweaks_are_in_forks_saves_and_snapshots(void **state) {
    garden *place = *state;
    assert_ok(rp_add(place->world, place->mint, Bloom));
    tweak_every_kind(place);
    rp_world *copies[] = {rp_world_fork(place->world), empty_world(place), empty_world(place)};
    rp_snapshot *snapshot = rp_world_snapshot(place->world);
    assert_ok(rp_world_restore(copies[2], snapshot));
    rp_snapshot_release(snapshot);
    assert_ok(rp_world_save(place->world, "test_tweaks.save"));
    assert_ok(rp_world_load(copies[1], "test_tweaks.save", NULL));
    assert_int_equal(remove("test_tweaks.save"), 0);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(rp_world_hash(copies[i]), rp_world_hash(place->world));
        rp_collect_strings(copies[i]);
        tend(copies[i], 1);
        assert_tweaked(copies[i]);
    }
}

static void a_recording_holds_tweaks(void **state) {
    garden *place = *state;
    assert_ok(rp_add(place->world, place->mint, Bloom));
    assert_ok(rp_record_begin(place->world, REPLAY, NULL));
    tend(place->world, 2);
    tweak_every_kind(place);
    tend(place->world, 2);
    assert_ok(rp_record_end(place->world));
    assert_tweaked(play_through(place, REPLAY));
    assert_int_equal(remove(REPLAY), 0);
}

static void the_kept_replay_still_plays(void **state) {
    rp_world *world = play_through(*state, REPRISE_SOURCE_DIR "/tests/timeline/tweaked.replay");
    assert_true(
        rp_was_added_later(world, rp_find_next(world, RP_NULL_ACTOR), RP_COMPONENT_OF(Bloom)));
    assert_tweaked(world);
}

static void the_diff_names_a_tweak_that_differs(void **state) {
    garden *place = *state;
    rp_world *fork = rp_world_fork(place->world);
    assert_ok(tweak_pace(place->world, place->mint, 5));
    assert_ok(tweak_pace(fork, place->mint, 6));
    rp_difference first;
    uint64_t count;
    char text[256];
    assert_ok(rp_world_diff(place->world, fork, &(rp_diff_options){&first, 1, false}, &count));
    assert_int_equal(count, 1);
    rp_difference_print(&first, text, sizeof text);
    assert_non_null(strstr(text, "herb.pace"));
    rp_world_destroy(fork);
}

static void ignore_text(void *context, uint64_t key, const char *bytes, size_t length) {
    (void)context, (void)key, (void)bytes, (void)length;
}

static garden *judged;

// A plan fails in the tick that the second herb's pace is above 20.
static uint64_t judge(rp_shrinker *shrinker, const rp_shrink_plan *plan) {
    (void)shrinker;
    rp_world *world = rp_world_fork(judged->world);
    _Alignas(8) char value[sizeof(Bloom)];
    uint64_t failed = 0;
    while (!failed && tick_of(world) < plan->ticks) {
        RP_EACH_SHRINK_STEP (step, &plan->steps)
            if (step->tick == tick_of(world) + 1)
                assert_ok(rp_shrink_give(world, step, &judged->world->strings, value));
        assert_ok(rp_world_step(world));
        failed = rp_read(world, judged->sage, Herb)->pace > 20 ? tick_of(world) : 0;
    }
    rp_world_destroy(world);
    return failed;
}

static const rp_buffer *recapture_nothing(rp_shrinker *shrinker, const rp_shrink_plan *plan) {
    (void)shrinker, (void)plan;
    return NULL;
}

static void shrinking_keeps_only_the_tweak_that_matters(void **state) {
    garden *place = judged = *state;
    rp_world *world = place->world;
    assert_ok(rp_add(world, place->mint, Bloom));
    rp_snapshot *start = rp_world_snapshot(world);
    tweak_every_kind(place);
    assert_ok(tweak_pace(world, place->sage, 900));
    rp_buffer steps = {0};
    assert_true(rp_shrink_capture(world, 0, &steps, ignore_text, NULL));
    assert_ok(rp_world_restore(world, start));
    rp_snapshot_release(start);

    rp_shrinker shrinker = {
        .game = place->game, .judge = judge, .recapture = recapture_nothing, .best = {.ticks = 1}};
    assert_true(
        rp_buffer_append(&place->game->allocator, &shrinker.best.steps, steps.bytes, steps.size));
    rp_buffer_release(rp_memory_of(world), &steps);
    rp_shrink_search(&shrinker);
    const rp_shrink_step *left = rp_shrink_step_at(&shrinker.best.steps, 0);
    assert_int_equal(rp_shrink_count_steps(&shrinker.best), 1);
    assert_string_equal(rp_shrink_tweak_of(place->game, left)->path, "pace");
    assert_memory_equal(rp_shrink_value(left), &(int32_t){21}, sizeof(int32_t));
    rp_buffer_release(&place->game->allocator, &shrinker.best.steps);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GARDEN_TEST(a_tweak_waits_and_then_sets_the_field),
        GARDEN_TEST(a_bad_tweak_is_refused_at_once),
        GARDEN_TEST(only_what_an_inspector_may_edit_can_be_tweaked),
        GARDEN_TEST(a_tweak_keeps_to_the_ranges),
        GARDEN_TEST(a_tweak_for_what_has_gone_is_dropped_with_a_line),
        GARDEN_TEST(waiting_tweaks_are_in_forks_saves_and_snapshots),
        GARDEN_TEST(a_recording_holds_tweaks),
        GARDEN_TEST(the_kept_replay_still_plays),
        GARDEN_TEST(the_diff_names_a_tweak_that_differs),
        GARDEN_TEST(shrinking_keeps_only_the_tweak_that_matters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

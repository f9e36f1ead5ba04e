// Going back through recent ticks, with and without a recording.
#include "garden.h"

#include "world/text.h"

#include <reprise/chronicle.h>

#define REPLAY "test_timeline.replay"

enum { PLENTY = 1 << 24 };

static void assert_replays_to(garden *place, uint64_t tick, uint64_t hash) {
    rp_world *played = play_through(place, REPLAY);
    assert_int_equal(tick_of(played), tick);
    assert_int_equal(rp_world_hash(played), hash);
    rp_world_destroy(played);
}

static void assert_replays_to_the_present(garden *place) {
    assert_replays_to(place, tick_of(place->world), rp_world_hash(place->world));
}

static void every_tick_can_be_found_again(void **state) {
    enum { TICKS = 100 };
    garden *place = *state;
    rp_world *world = place->world;
    rp_timeline *timeline = rp_timeline_create(world, PLENTY);
    uint64_t hashes[TICKS + 1];
    for (int tick = 0; tick <= TICKS; tick++) {
        if (tick % 45 == 10)
            rp_get(world, plant(world), Herb)->pace = tick;
        hashes[tick] = rp_world_hash(world);
        tend(world, tick < TICKS);
    }
    int lines = place->log_lines;
    for (uint64_t i = 0; i <= TICKS; i++) {
        uint64_t tick = i * 37 % (TICKS + 1);
        assert_ok(rp_timeline_seek(timeline, tick));
        assert_int_equal(rp_world_hash(world), hashes[tick]);
    }
    assert_int_equal(place->log_lines, lines);
    assert_int_equal(rp_timeline_seek(timeline, TICKS + 1), RP_OUT_OF_BOUNDS);
    assert_ok(rp_timeline_seek(timeline, 40));
    assert_int_equal(rp_timeline_get_span(timeline).last, TICKS);
    tend(world, 1);
    assert_int_equal(rp_timeline_get_span(timeline).last, 41);
    rp_timeline_destroy(timeline);
}

static void a_string_that_was_reclaimed_comes_back(void **state) {
    garden *place = *state;
    rp_world *world = place->world;
    rp_timeline *timeline = rp_timeline_create(world, PLENTY);
    assert_ok(tweak_kind(world, place->mint, "apple mint"));
    tend(world, 1);
    assert_ok(tweak_kind(world, place->mint, "spearmint"));
    tend(world, 1);
    rp_collect_strings(world);
    assert_ok(rp_timeline_seek(timeline, 1));
    assert_string_equal(rp_string_text(world, rp_read(world, place->mint, Herb)->kind),
                        "apple mint");
    rp_timeline_destroy(timeline);
}

static void a_restore_begins_the_history_again(void **state) {
    rp_world *world = ((garden *)*state)->world;
    rp_timeline *timeline = rp_timeline_create(world, PLENTY);
    tend(world, 3);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    tend(world, 3);
    assert_ok(rp_world_restore(world, snapshot));
    rp_timeline_span span = rp_timeline_get_span(timeline);
    assert_true(span.first == 3 && span.last == 3);
    rp_snapshot_release(snapshot);
    rp_timeline_destroy(timeline);
}

static void a_recording_goes_on_from_the_sought_tick(void **state) {
    static const uint64_t turns[] = {50, 40, 0, 33, 32, 85};
    garden *place = *state;
    rp_world *world = place->world;
    rp_timeline *timeline = rp_timeline_create(world, PLENTY);
    assert_ok(rp_record_begin(world, REPLAY, &(rp_record_options){.keyframe_ticks = 20}));
    tend(world, 70);
    for (int i = 0; i < 6; i++) {
        assert_ok(rp_timeline_seek(timeline, 1));
        assert_ok(rp_timeline_seek(timeline, turns[i]));
        assert_int_equal(rp_despawn(world, place->sage), RP_NOT_ALLOWED);
        if (i % 2)
            assert_ok(tweak_pace(world, place->mint, i + 2));
        tend(world, 53);
        assert_replays_to_the_present(place);
    }
    assert_ok(rp_record_end(world));
    assert_replays_to_the_present(place);
    rp_timeline_destroy(timeline);
}

static void a_recording_that_ends_while_sought_back_keeps_its_ticks(void **state) {
    garden *place = *state;
    rp_world *world = place->world;
    rp_timeline *timeline = rp_timeline_create(world, PLENTY);
    assert_ok(rp_record_begin(world, REPLAY, NULL));
    tend(world, 30);
    uint64_t hash = rp_world_hash(world);
    assert_ok(rp_timeline_seek(timeline, 10));
    assert_ok(rp_record_end(world));
    assert_replays_to(place, 30, hash);
    rp_timeline_destroy(timeline);
}

static void a_recording_starts_again_at_a_tick_that_it_lacks(void **state) {
    garden *place = *state;
    rp_world *world = place->world;
    rp_timeline *timeline = rp_timeline_create(world, PLENTY);
    tend(world, 20);
    assert_ok(rp_record_begin(world, REPLAY, NULL));
    tend(world, 20);
    for (uint64_t tick = 10; tick > 7; tick--) {
        assert_ok(rp_timeline_seek(timeline, tick));
        assert_ok(tweak_pace(world, place->mint, 4));
        tend(world, 5);
        assert_replays_to_the_present(place);
    }
    assert_ok(rp_record_end(world));
    assert_replays_to_the_present(place);
    rp_timeline_destroy(timeline);
}

static void seeking_back_past_a_fault_revives_the_world(void **state) {
    garden *place = *state;
    rp_world *world = place->world;
    rp_timeline *timeline = rp_timeline_create(world, PLENTY);
    assert_ok(rp_record_begin(world, REPLAY, NULL));
    tend(world, 31);
    assert_ok(tweak_pace(world, place->mint, BLIGHTED_PACE));
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_ok(rp_timeline_seek(timeline, 5));
    assert_ok(rp_timeline_seek(timeline, 32));
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_non_null(strstr(rp_world_error(world), "blight"));
    assert_ok(rp_timeline_seek(timeline, 31));
    tend(world, 5);
    assert_ok(rp_record_end(world));
    assert_replays_to_the_present(place);
    assert_int_equal(remove(REPLAY), 0);
    rp_timeline_destroy(timeline);
}

static void count_cue(void *context, rp_world *world, const rp_cue *cue) {
    (void)world;
    assert_false(cue->late || cue->cancelled);
    ++*(int *)context;
}

static void ticks_that_run_anew_deliver_their_cues_anew(void **state) {
    rp_world *world = ((garden *)*state)->world;
    rp_timeline *timeline = rp_timeline_create(world, PLENTY);
    int heard = 0;
    assert_ok(rp_world_listen(world, &(rp_cue_listener){.receive = count_cue, .context = &heard}));
    tend(world, 10);
    assert_ok(rp_timeline_seek(timeline, 4));
    assert_int_equal(heard, 10);
    tend(world, 3);
    assert_int_equal(heard, 13);
    rp_timeline_destroy(timeline);
}

static void retelling_says_why_a_field_changed(void **state) {
    garden *place = *state;
    rp_world *world = place->world;
    rp_timeline *timeline = rp_timeline_create(world, PLENTY);
    tend(world, 4);
    assert_ok(tweak_pace(world, place->mint, 3));
    tend(world, 40);
    plant(world);
    tend(world, 40);
    assert_ok(rp_timeline_seek(timeline, 70));
    int lines = place->log_lines;
    rp_world *fork = rp_timeline_retell(timeline);
    assert_int_equal(rp_world_hash(fork), rp_world_hash(world));
    assert_int_equal(place->log_lines, lines);
    rp_change change;
    assert_ok(rp_find_change(fork, place->mint, "herb", "pace", &change));
    assert_true(change.tick == 5 && !strcmp(change.source, "a tweak"));
    assert_ok(rp_find_change(fork, place->mint, "herb", "height", &change));
    assert_true(change.tick == 70 && !strcmp(change.source, "herb.update"));
    rp_world_destroy(fork);
    rp_timeline_destroy(timeline);
}

static void retelling_a_long_history_starts_later(void **state) {
    rp_world *world = ((garden *)*state)->world;
    rp_timeline *timeline = rp_timeline_create(world, PLENTY);
    tend(world, 10000);
    assert_int_equal(rp_timeline_get_span(timeline).first, 0);
    assert_in_range(rp_timeline_retold_from(timeline), 1000, 9000);
    rp_timeline_destroy(timeline);
}

// The allocator is the witness. A store takes memory in slabs, which the last tenth allows for.
static void the_history_stays_within_its_budget(void **state) {
    enum { BUDGET = 2 << 20 };
    garden *place = *state;
    rp_world *world = place->world;
    for (int i = 0; i < 4000; i++)
        plant(world);
    tend(world, 1);
    size_t before = place->most_memory_bytes = place->memory_bytes;
    rp_timeline *timeline = rp_timeline_create(world, BUDGET);
    tend(world, 1500);
    rp_timeline_span span = rp_timeline_get_span(timeline);
    assert_in_range(span.size_bytes, BUDGET / 2, BUDGET);
    assert_in_range(place->most_memory_bytes - before, BUDGET / 2, BUDGET + BUDGET / 10);
    assert_in_range(span.last - span.first, 500, 1400);
    uint64_t hash = rp_world_hash(world);
    assert_ok(rp_timeline_seek(timeline, span.first));
    assert_ok(rp_timeline_seek(timeline, span.last));
    assert_int_equal(rp_world_hash(world), hash);
    rp_timeline_destroy(timeline);
}

static void a_world_above_the_budget_has_only_its_present(void **state) {
    rp_world *world = ((garden *)*state)->world;
    rp_timeline *timeline = rp_timeline_create(world, 100);
    tend(world, 3);
    rp_timeline_span span = rp_timeline_get_span(timeline);
    assert_true(span.first == 3 && span.last == 3 && span.size_bytes == 0);
    assert_int_equal(rp_timeline_seek(timeline, 2), RP_OUT_OF_BOUNDS);
    assert_null(rp_timeline_retell(timeline));
    assert_non_null(strstr(rp_world_error(world), "budget of 100 bytes"));
    rp_timeline_destroy(timeline);
}

// Each call may fail. Whatever the history then offers must still be true.
static void wander_short_of_memory(garden *place, rp_world *world, int *countdown) {
    enum { TICKS = 36 };
    uint64_t hashes[TICKS + 1] = {0};
    place->countdown = *countdown;
    rp_timeline *timeline = rp_timeline_create(world, PLENTY);
    for (uint64_t tick; (tick = tick_of(world)) < TICKS; rp_world_step(world)) {
        hashes[tick] = rp_world_hash(world);
        if (tick % 16 == 3)
            tweak_kind(world, place->mint, tick < 16 ? "catmint" : "horsemint");
        assert_false(world->state.stopped);
    }
    hashes[TICKS] = rp_world_hash(world);
    if (timeline && rp_timeline_seek(timeline, 25) == RP_OK) {
        assert_int_equal(rp_world_hash(world), hashes[25]);
        rp_world *fork = rp_timeline_retell(timeline);
        assert_true(!fork || rp_world_hash(fork) == hashes[25]);
        rp_world_destroy(fork);
    }
    *countdown = place->countdown;
    place->countdown = 0;
    rp_timeline_span span = timeline ? rp_timeline_get_span(timeline) : (rp_timeline_span){0};
    for (uint64_t tick = span.first; timeline && tick <= span.last; tick += 5) {
        assert_ok(rp_timeline_seek(timeline, tick));
        assert_int_equal(rp_world_hash(world), hashes[tick]);
    }
    rp_timeline_destroy(timeline);
}

static void any_allocation_may_fail(void **state) {
    garden *place = *state;
    for (int nth = 1, left = 0; !left; nth++) {
        rp_world *world = empty_world(place);
        place->mint = plant(world);
        left = nth;
        wander_short_of_memory(place, world, &left);
        assert_true(!left || nth > 20);
        rp_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GARDEN_TEST(every_tick_can_be_found_again),
        GARDEN_TEST(a_string_that_was_reclaimed_comes_back),
        GARDEN_TEST(a_restore_begins_the_history_again),
        GARDEN_TEST(a_recording_goes_on_from_the_sought_tick),
        GARDEN_TEST(a_recording_that_ends_while_sought_back_keeps_its_ticks),
        GARDEN_TEST(a_recording_starts_again_at_a_tick_that_it_lacks),
        GARDEN_TEST(seeking_back_past_a_fault_revives_the_world),
        GARDEN_TEST(ticks_that_run_anew_deliver_their_cues_anew),
        GARDEN_TEST(retelling_says_why_a_field_changed),
        GARDEN_TEST(retelling_a_long_history_starts_later),
        GARDEN_TEST(the_history_stays_within_its_budget),
        GARDEN_TEST(a_world_above_the_budget_has_only_its_present),
        GARDEN_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

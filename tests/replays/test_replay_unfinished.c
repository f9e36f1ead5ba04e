// The tick that was running when a recording was cut short.
#include "orchard.h"

#include "content/replay/file.h"

enum { TICKS = 24, TICK_CHUNK_BYTES = 14 };

static size_t size_in_tick;

static void note_size(void) {
    size_in_tick = read_file();
}

static rp_replay *open_cut(const rp_world *world, size_t size_bytes) {
    rp_replay *replay = rp_replay_open_bytes(rp_world_game(world), file, size_bytes, NULL, NULL);
    assert_non_null(replay);
    return replay;
}

static bool has_unfinished_tick(const rp_world *world, size_t size_bytes) {
    rp_replay *replay = open_cut(world, size_bytes);
    bool has = rp_replay_get_info(replay)->has_unfinished_tick;
    rp_replay_close(replay);
    return has;
}

// Plays the file as it was in the middle of the world's latest tick.
static void assert_latest_tick_recurs(rp_world *world) {
    rp_replay *replay = open_cut(world, size_in_tick);
    rp_world *played = fresh_world(world);
    uint64_t last = tick_of(world) - 1;
    assert_int_equal(rp_replay_get_info(replay)->last_tick, last);
    assert_int_equal(rp_replay_hash(replay, last + 1), 0);
    assert_ok(rp_replay_seek(replay, played, last));
    assert_int_equal(rp_replay_step(replay, played), RP_OUT_OF_BOUNDS);
    assert_ok(rp_replay_step_unfinished(replay, played));
    assert_int_equal(rp_world_hash(played), rp_world_hash(world));
    assert_int_equal(rp_replay_step_unfinished(replay, played), RP_OUT_OF_BOUNDS);
    rp_world_destroy(played);
    rp_replay_close(replay);
}

static void begin_recording(rp_world *world, uint64_t keyframe_ticks) {
    while_growing = note_size;
    rp_spawn(world, Sapling);
    assert_ok(rp_record_begin(world, REPLAY_PATH, &(rp_record_options){keyframe_ticks}));
}

static void a_tick_can_be_played_from_what_is_written_before_it_runs(void **state) {
    rp_world *world = *state;
    begin_recording(world, 5);
    for (int i = 0; i < TICKS + 3; i++) {
        assert_ok(i < TICKS ? tend(world) : rp_world_step(world));
        while_growing = NULL;
        assert_latest_tick_recurs(world);
        while_growing = note_size;
    }
}

static void a_first_tick_of_no_time_and_no_input_is_there_too(void **state) {
    begin_recording(*state, 0);
    assert_ok(rp_world_step_by(*state, 0));
    assert_latest_tick_recurs(*state);
}

static void a_cut_in_anything_but_a_hash_leaves_no_unfinished_tick(void **state) {
    rp_world *world = *state;
    begin_recording(world, 1);
    size_t start = read_file();
    assert_ok(tend(world));
    size_t after_keyframe = read_file();
    assert_ok(rp_record_end(world));
    size_t whole = read_file();
    for (size_t size = start; size <= whole; size++) {
        bool in_hash = size >= size_in_tick && size <= size_in_tick + TICK_CHUNK_BYTES;
        assert_int_equal(has_unfinished_tick(world, size), in_hash || size == after_keyframe);
    }
    rp_replay *replay = open_replay(world);
    assert_int_equal(rp_replay_step_unfinished(replay, world), RP_OUT_OF_BOUNDS);
    assert_mentions(rp_world_error(world), "no unfinished tick");
    assert_int_equal(rp_replay_step_unfinished(NULL, world), RP_INVALID_ARGUMENT);
    rp_replay_close(replay);
}

static void a_long_intake_serves_one_tick(void **state) {
    rp_world *world = *state;
    static char kind[RP_MAX_REPEATED_BYTES + 2];
    memset(kind, 'a', sizeof kind - 1);
    begin_recording(world, UINT64_MAX);
    for (int i = 0; i < 2; i++) {
        assert_ok(rp_issue(world, 0, Plant, (Plant){rp_string_intern(world, kind), {0}}));
        step_times(world, 1);
        assert_latest_tick_recurs(world);
        assert_false(has_unfinished_tick(world, read_file()));
    }
}

// Appends a chunk to the first bytes of the file, and expects a refusal.
static void assert_refused(rp_world *world, size_t size, rp_chunk_kind kind, const char *why) {
    rp_buffer forged = {0};
    rp_writer out = {rp_world_allocator(world), &forged, false};
    rp_write_bytes(&out, file, size);
    uint32_t chain = (uint32_t)rp_get_bits(file + size - 4, 4);
    rp_replay_write_chunk(&out, &chain, kind, &(rp_buffer){(char[8]){0}, 8, 0});
    rp_error error;
    assert_null(
        rp_replay_open_bytes(rp_world_game(world), forged.bytes, forged.size, NULL, &error));
    assert_mentions(error.message, why);
    rp_buffer_release(out.allocator, &forged);
}

static void a_tick_needs_a_plan_and_only_a_tick_follows_one(void **state) {
    begin_recording(*state, 0);
    size_t start = read_file();
    step_times(*state, 1);
    assert_refused(*state, start, RP_CHUNK_TICK, "lacks its time step");
    assert_refused(*state, start, RP_CHUNK_PLAN + 1, "no known kind");
    assert_refused(*state, size_in_tick, RP_CHUNK_PLAN, "out of order");
    assert_refused(*state, size_in_tick, RP_CHUNK_KEYFRAME, "out of order");
    assert_refused(*state, size_in_tick, RP_CHUNK_END, "out of order");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_tick_can_be_played_from_what_is_written_before_it_runs),
        WORLD_TEST(a_first_tick_of_no_time_and_no_input_is_there_too),
        WORLD_TEST(a_cut_in_anything_but_a_hash_leaves_no_unfinished_tick),
        WORLD_TEST(a_long_intake_serves_one_tick),
        WORLD_TEST(a_tick_needs_a_plan_and_only_a_tick_follows_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

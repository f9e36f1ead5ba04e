// Replays that are cut, damaged or lie, and recordings that lose their process, disk or memory.
#include "orchard.h"

#include "content/compression.h"
#include "content/replay/file.h"
#include "content/replay/replay.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICKS = 12, KEYFRAME_TICKS = 8 };

static rp_error error;

static rp_replay *open_file(const rp_world *world, size_t size_bytes) {
    return rp_replay_open_bytes(rp_world_game(world), file, size_bytes, NULL, &error);
}

// Records, and notes the file's size and the world's hash as each step returns.
static size_t record_sizes(rp_world *world, size_t *sizes, uint64_t *hashes) {
    assert_ok(rp_record_begin(world, REPLAY_PATH, &(rp_record_options){UINT64_MAX}));
    for (int tick = 0; tick <= TICKS; tick++) {
        assert_ok(tick ? tend(world) : RP_OK);
        sizes[tick] = read_file();
        hashes[tick] = rp_world_hash(world);
    }
    assert_ok(rp_record_end(world));
    return read_file();
}

static void every_truncation_plays_to_its_last_complete_tick(void **state) {
    size_t sizes[TICKS + 1];
    uint64_t hashes[TICKS + 1];
    size_t whole = record_sizes(*state, sizes, hashes);
    for (size_t size = 0, tick = 0; size <= whole; size++) {
        rp_replay *replay = open_file(*state, size);
        tick += tick < TICKS && size == sizes[tick + 1];
        assert_int_equal(error.status, size < sizes[0] ? RP_BAD_INPUT : RP_OK);
        if (replay) {
            assert_int_equal(rp_replay_get_info(replay)->cut_short, size < whole);
            assert_int_equal(play_all(replay, *state), hashes[tick]);
        }
        rp_replay_close(replay);
    }
}

static void no_flipped_bit_passes_for_a_cut_end(void **state) {
    record(*state, TICKS, KEYFRAME_TICKS);
    size_t size = read_file();
    for (size_t bit = 0; bit < size * 8; bit++) {
        ((uint8_t *)file)[bit / 8] ^= (uint8_t)(1u << bit % 8);
        assert_null(open_file(*state, size));
        assert_int_equal(error.status, RP_BAD_INPUT);
        assert_mentions(error.message, bit < 64 ? "not a replay" : "damaged");
        ((uint8_t *)file)[bit / 8] ^= (uint8_t)(1u << bit % 8);
    }
    assert_null(open_file(*state, size + 1));
    assert_mentions(error.message, "past its end");
}

static void a_missing_tick_is_damage(void **state) {
    size_t sizes[TICKS + 1];
    size_t whole = record_sizes(*state, sizes, (uint64_t[TICKS + 1]){0});
    memmove(file + sizes[3], file + sizes[4], whole - sizes[4]);
    assert_null(open_file(*state, whole - (sizes[4] - sizes[3])));
    assert_mentions(error.message, "after tick 3", "damaged");
}

static void a_newer_or_too_large_file_is_refused(void **state) {
    rp_world *world = *state;
    record(world, 1, 0);
    size_t size = read_file();
    rp_replay_options options = {.load = {.max_bytes = size - 1}};
    assert_null(rp_replay_open(rp_world_game(world), REPLAY_PATH, &options, &error));
    assert_int_equal(error.status, RP_OVER_LIMIT);
    file[8]++;
    rp_put_bits(file + 12, rp_checksum(file, 12), 4);
    assert_null(open_file(world, size));
    assert_int_equal(error.status, RP_NEWER_VERSION);
}

// Puts a keyframe with this body after the first tick, and seeks to it.
static rp_status seek_to_keyframe(rp_world *world, size_t size, const char *body, size_t length) {
    rp_buffer forged = {0};
    rp_writer out = {rp_world_allocator(world), &forged, false};
    rp_write_bytes(&out, file, size);
    uint32_t chain = (uint32_t)rp_get_bits(file + size - 4, 4);
    rp_replay_write_chunk(&out, &chain, RP_CHUNK_KEYFRAME, &(rp_buffer){(char *)body, length, 0});
    rp_replay *replay =
        rp_replay_open_bytes(rp_world_game(world), forged.bytes, forged.size, NULL, NULL);
    assert_non_null(replay);
    rp_status status = rp_replay_seek(replay, world, 1);
    rp_replay_close(replay);
    rp_buffer_release(out.allocator, &forged);
    return status;
}

static void a_keyframe_that_lies_about_its_size_costs_no_memory(void **state) {
    size_t sizes[TICKS + 1];
    record_sizes(*state, sizes, (uint64_t[TICKS + 1]){0});
    heap.allocated_bytes = 0;
    assert_int_equal(seek_to_keyframe(*state, sizes[1], "\xFF\xFF\xFF\xFF\x7F?", 6), RP_OVER_LIMIT);
    assert_int_equal(seek_to_keyframe(*state, sizes[1], "\xFF\xFF\xFF\xFF\x03?", 6), RP_BAD_INPUT);
    assert_true(heap.allocated_bytes < 8 << 20);
}

static void the_unchecked_reader_gets_inside_an_uncompressed_replay(void **state) {
    rp_world *world = *state;
    assert_ok(rp_record_begin_uncompressed(world, REPLAY_PATH, NULL));
    assert_ok(tend(world));
    assert_ok(rp_record_end(world));
    size_t size = read_file();
    file[size - 1]++;
    rp_replay *replay = rp_replay_open_unchecked(rp_world_game(world), file, size, NULL, NULL);
    assert_int_equal(play_all(replay, world), rp_world_hash(world));
    rp_replay_close(replay);
}

static void a_killed_process_leaves_every_tick_that_returned(void **state) {
    rp_world *world = *state;
    pid_t child = fork();
    assert_true(child >= 0);
    if (!child) {
        rp_record_begin(world, REPLAY_PATH, &(rp_record_options){KEYFRAME_TICKS});
    }
    while (tick_of(world) < TICKS) {
        tend(world);
    }
    if (!child) {
        raise(SIGKILL);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    rp_replay *replay = open_replay(world);
    assert_true(rp_replay_get_info(replay)->cut_short);
    assert_int_equal(play_all(replay, world), rp_world_hash(world));
    rp_replay_close(replay);
}

static void limit_files(rlim_t size_bytes) {
    struct rlimit limit;
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = size_bytes ? size_bytes : limit.rlim_max;
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

static void a_full_disk_is_reported_and_changes_no_tick(void **state) {
    record(*state, TICKS, KEYFRAME_TICKS);
    size_t whole = read_file();
    for (size_t room = whole - 1; room > 61; room -= 61) {
        size_t old_size = read_file(), log_size = strlen(logged());
        rp_world *world = fresh_world(*state);
        limit_files(room);
        rp_status begun = rp_record_begin(world, REPLAY_PATH, &(rp_record_options){KEYFRAME_TICKS});
        while (tick_of(world) < TICKS && tend(world) == RP_OK) {
        }
        rp_status meanwhile = rp_record_status(world), ended = begun ? begun : rp_record_end(world);
        limit_files(0);
        assert_int_equal(ended, RP_IO_ERROR);
        assert_int_equal(rp_world_hash(world), rp_world_hash(*state));
        assert_int_equal(read_file(), begun ? old_size : room);
        assert_int_equal(strstr(logged() + log_size, "recording has stopped") != NULL,
                         meanwhile != RP_OK);
        rp_replay *replay = open_replay(world);
        assert_true(rp_replay_get_info(replay)->cut_short);
        play_all(replay, world);
        rp_replay_close(replay);
        rp_world_destroy(world);
    }
}

static int allocations_left;

// Fails once, when the count reaches zero.
static void *allocate(void *context UNUSED, size_t size_bytes, size_t alignment UNUSED) {
    if (allocations_left-- == 0) {
        return NULL;
    }
    heap.live_bytes += size_bytes;
    return aligned_alloc(64, (size_bytes + 63) / 64 * 64);
}

static void release(void *context UNUSED, void *memory, size_t size_bytes) {
    heap.live_bytes -= size_bytes;
    free(memory);
}

static void record_and_play(rp_world *world) {
    rp_replay_options options = {.allocator = *rp_world_allocator(world)};
    if (rp_record_begin(world, "/dev/null", &(rp_record_options){2}) == RP_OK) {
        for (int i = 0; i < 3; i++) {
            tend(world);
        }
        rp_status status = rp_record_end(world);
        assert_true(status == RP_OK || status == RP_OUT_OF_MEMORY);
    }
    rp_replay *replay = rp_replay_open(rp_world_game(world), REPLAY_PATH, &options, &error);
    rp_status status = replay ? rp_replay_seek(replay, world, 3) : error.status;
    if (status && replay) {
        assert_ok(rp_replay_seek(replay, world, 3));
    }
    assert_true(replay || status == RP_OUT_OF_MEMORY);
    rp_replay_close(replay);
}

static void any_allocation_may_fail(void **state) {
    record(*state, 4, 0);
    rp_world_options options = {.allocator = {allocate, release, NULL}};
    for (int failing = 0; !failing || allocations_left < 0; failing++) {
        allocations_left = -1;
        rp_world *world = rp_world_create(rp_world_game(*state), &options, NULL);
        allocations_left = failing;
        record_and_play(world);
        rp_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_truncation_plays_to_its_last_complete_tick),
        WORLD_TEST(no_flipped_bit_passes_for_a_cut_end),
        WORLD_TEST(a_missing_tick_is_damage),
        WORLD_TEST(a_newer_or_too_large_file_is_refused),
        WORLD_TEST(a_keyframe_that_lies_about_its_size_costs_no_memory),
        WORLD_TEST(the_unchecked_reader_gets_inside_an_uncompressed_replay),
        WORLD_TEST(a_killed_process_leaves_every_tick_that_returned),
        WORLD_TEST(a_full_disk_is_reported_and_changes_no_tick),
        WORLD_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Files that are not sound saves. Offsets into the header are those of docs/formats.md.
#include "support.h"

#include "archive/wire.h"
#include "content/compression.h"
#include "content/save_file.h"

enum { MIB = 1 << 20 };

// Both readers refuse the bytes, and leave the world alone.
static void assert_refused(fixture *f, const void *bytes, size_t size, rp_status status,
                           const char *part) {
    rp_world *world = f->target;
    assert_failure(world, rp_world_load_bytes(world, bytes, size, NULL), status, part);
    assert_failure(world, rp_part_load_bytes(world, bytes, size, NULL, NULL), status, part);
    assert_int_equal(rp_world_hash(world), f->target_hash);
}

// Makes the frame's size and the checksums right again.
static void reseal(rp_buffer *file) {
    rp_put_bits(file->bytes + 20, file->size - 40, 8);
    rp_put_bits(file->bytes + 28, rp_checksum(file->bytes + 40, file->size - 40), 8);
    rp_put_bits(file->bytes + 36, rp_checksum(file->bytes, 36), 4);
}

static void forge(rp_buffer *file, size_t offset, uint64_t number, size_t size_bytes) {
    rp_put_bits(file->bytes + offset, number, size_bytes);
    reseal(file);
}

static void every_truncation_is_called_one(void **state) {
    fixture *f = *state;
    for (size_t size = 1; size < f->whole.size; size++)
        assert_refused(f, f->whole.bytes, size, RP_BAD_INPUT, "save: the file is truncated");
    for (size_t size = 1; size < f->part.size; size++)
        assert_refused(f, f->part.bytes, size, RP_BAD_INPUT, "truncated");
}

static void every_flipped_bit_is_refused(void **state) {
    fixture *f = *state;
    for (rp_buffer *file = &f->whole; file; file = file == &f->whole ? &f->part : NULL) {
        unsigned char *bytes = (unsigned char *)file->bytes;
        for (size_t bit = 0; bit < file->size * 8; bit++) {
            bytes[bit / 8] ^= 1 << bit % 8;
            assert_refused(f, bytes, file->size, RP_BAD_INPUT, bit < 64 ? "save: " : "damaged");
            bytes[bit / 8] ^= 1 << bit % 8;
        }
    }
}

static void bytes_after_the_end_are_refused(void **state) {
    fixture *f = *state;
    assert_true(rp_buffer_append(NULL, &f->whole, "\n", 1));
    assert_refused(f, f->whole.bytes, f->whole.size, RP_BAD_INPUT, "1 byte too many");
    reseal(&f->whole);
    assert_refused(f, f->whole.bytes, f->whole.size, RP_BAD_INPUT, "does not decompress");
}

static void other_kinds_of_file_are_named(void **state) {
    static const char *const files[][2] = {
        {"", "empty"},
        {harbour_scene, "JSON, such as a scene"},
        {"\xEF\xBB\xBF\r\n {}", "JSON, such as a scene"},
        {RP_REPLAY_MAGIC, "a replay"},
        {"\x89PNG\r\n\x1A\n", "it is not a save"},
        {"\x89RPS\n\x1A\n", "as text"},
        {"\x89RPS\r\r\n\x1A\r\n", "as text"},
        {"\x09RPS\r\n\x1A\n", "as text"},
        {"\xEF\xBB\xBF\xEF\xBF\xBDRPS\r\n\x1A\n", "as text"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_refused(*state, files[i][0], strlen(files[i][0]), RP_BAD_INPUT, files[i][1]);
}

static void a_world_and_a_part_are_not_taken_for_each_other(void **state) {
    fixture *f = *state;
    assert_failure(f->target, rp_world_load_bytes(f->target, f->part.bytes, f->part.size, NULL),
                   RP_BAD_INPUT, "holds a part");
    assert_failure(f->target,
                   rp_part_load_bytes(f->target, f->whole.bytes, f->whole.size, NULL, NULL),
                   RP_BAD_INPUT, "holds a whole world");
}

static void a_newer_version_is_refused_as_such(void **state) {
    fixture *f = *state;
    forge(&f->whole, 8, RP_SAVE_VERSION + 1, 4);
    assert_refused(f, f->whole.bytes, f->whole.size, RP_NEWER_VERSION, "version 2");
    forge(&f->whole, 8, 0, 4);
    assert_refused(f, f->whole.bytes, f->whole.size, RP_BAD_INPUT, "no version");
}

static void a_false_size_takes_no_memory(void **state) {
    fixture *f = *state;
    uint64_t size = rp_get_bits(f->whole.bytes + 12, 8);
    const uint64_t lies[] = {0, size - 1, size + 1, UINT64_C(2) << 30};
    f->heap.cap_bytes = f->heap.live_bytes + MIB;
    for (size_t i = 0; i < sizeof lies / sizeof *lies; i++) {
        forge(&f->whole, 12, lies[i], 8);
        assert_refused(f, f->whole.bytes, f->whole.size, RP_BAD_INPUT, "does not decompress");
    }
    forge(&f->whole, 12, UINT64_MAX, 8);
    assert_refused(f, f->whole.bytes, f->whole.size, RP_OVER_LIMIT, "too large");
}

// Replaces the frame with one that does not give its size, and is `blocks` runs of 128 KiB.
static void make_bomb(rp_buffer *file, int window_log, int blocks) {
    const unsigned char head[] = {0x28, 0xB5, 0x2F, 0xFD, 0, (window_log - 10) << 3};
    file->size = 40;
    assert_true(rp_buffer_append(NULL, file, head, sizeof head));
    while (blocks--)
        assert_true(rp_buffer_append(NULL, file, (char[]){blocks ? 2 : 3, 0, 0x10, 0}, 4));
}

static void a_bomb_stops_at_the_limit(void **state) {
    fixture *f = *state;
    rp_load_options options = {.max_bytes = 4 * (uint64_t)MIB};
    make_bomb(&f->whole, 21, 8192);
    f->heap.cap_bytes = f->heap.live_bytes + 12 * (size_t)MIB;
    forge(&f->whole, 12, 1 << 30, 8);
    assert_failure(f->target,
                   rp_world_load_bytes(f->target, f->whole.bytes, f->whole.size, &options),
                   RP_OVER_LIMIT, "too large");
    forge(&f->whole, 12, options.max_bytes, 8);
    assert_refused(f, f->whole.bytes, f->whole.size, RP_BAD_INPUT, "does not decompress");
    assert_true(f->heap.peak_bytes > f->heap.live_bytes + options.max_bytes);
}

static void a_frame_cannot_ask_for_a_larger_window(void **state) {
    fixture *f = *state;
    make_bomb(&f->whole, 22, 1);
    forge(&f->whole, 12, 1 << 17, 8);
    f->heap.cap_bytes = f->heap.live_bytes + MIB;
    assert_refused(f, f->whole.bytes, f->whole.size, RP_BAD_INPUT, "does not decompress");
}

static void the_limit_is_exact_and_holds_for_endless_files(void **state) {
    fixture *f = *state;
    rp_world *world = f->target;
    rp_load_options options = {.max_bytes = rp_get_bits(f->whole.bytes + 12, 8) - 1};
    assert_ok(rp_world_save(f->source, "a.save"));
    assert_failure(world, rp_world_load(world, "a.save", &options), RP_OVER_LIMIT,
                   "a.save: it is too large");
    assert_failure(world, rp_world_load(world, "/dev/zero", &options), RP_OVER_LIMIT, "too large");
    options.max_bytes++;
    assert_ok(rp_world_load(world, "a.save", &options));
    options.max_bytes = UINT64_MAX;
    assert_ok(rp_world_load(world, "a.save", &options));
}

static void a_path_that_cannot_be_used_is_named(void **state) {
    rp_world *world = ((fixture *)*state)->target;
    assert_failure(world, rp_world_load(world, "none", NULL), RP_IO_ERROR, "none: cannot read");
    assert_failure(world, rp_world_load(world, ".", NULL), RP_IO_ERROR, ".: cannot read");
    assert_failure(world, rp_world_save(world, "no/a"), RP_IO_ERROR, "no/a: cannot write");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SAVE_TEST(every_truncation_is_called_one),
        SAVE_TEST(every_flipped_bit_is_refused),
        SAVE_TEST(bytes_after_the_end_are_refused),
        SAVE_TEST(other_kinds_of_file_are_named),
        SAVE_TEST(a_world_and_a_part_are_not_taken_for_each_other),
        SAVE_TEST(a_newer_version_is_refused_as_such),
        SAVE_TEST(a_false_size_takes_no_memory),
        SAVE_TEST(a_bomb_stops_at_the_limit),
        SAVE_TEST(a_frame_cannot_ask_for_a_larger_window),
        SAVE_TEST(the_limit_is_exact_and_holds_for_endless_files),
        SAVE_TEST(a_path_that_cannot_be_used_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Zip packs: where an asset is sought, and which packs are refused.
#include "project.h"

#include <unistd.h>
#include <zip.h>

RP_MARKER(Unused);
RP_DEFINE_COMPONENT(Unused);

// The places of some fields in an entry of the central directory.
enum { FLAGS = 8, METHOD = 10, CHECKSUM = 16, PACKED = 20, SIZE = 24, ATTRIBUTES = 38 };

static const char poem[] = "row row row your boat, row row row your boat, row row row your boat";

static size_t slurp(const char *path, char bytes[4096]) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, 4096, file);
    fclose(file);
    return size;
}

// Changes a field of the first entry of p.zip.
static void patch(size_t field, uint32_t value, size_t width) {
    char bytes[4096];
    size_t size = slurp("p.zip", bytes), at = 0;
    while (memcmp(bytes + at, "PK\1\2", 4) != 0)
        at++;
    for (size_t i = 0; i < width; i++)
        bytes[at + field + i] = (char)(value >> 8 * i);
    put_bytes("p.zip", bytes, size);
}

#define assert_refused(world, status, ...)                                                         \
    do {                                                                                           \
        assert_int_equal(rp_pack_hold(world, "p.zip"), status);                                    \
        assert_mentions(rp_world_error(world), "p.zip: ", __VA_ARGS__);                            \
        assert_held(0, 0);                                                                         \
    } while (0)

static void the_newest_pack_comes_first_and_the_folder_last(void **state) {
    rp_world *world = *state;
    put("assets/a", "loose a");
    put("assets/c", "loose c");
    put_pack("base.zip", "assets/", "", "assets/a", "base a", "assets/b", "base b");
    put_pack("mod.zip", "assets/b", "mod b");
    rp_asset_view loose = loaded(world, "assets/a");
    assert_ok(rp_pack_hold(world, "base.zip"));
    assert_ok(rp_pack_hold(world, "mod.zip"));
    assert_ok(rp_pack_hold(world, "./base.zip"));
    assert_asset(world, "assets/a", "base a");
    assert_true(loaded(world, "assets/a").version > loose.version);
    assert_asset(world, "assets/b", "mod b");
    assert_asset(world, "assets/c", "loose c");
    assert_held(3, 2);
}

static void a_pack_is_seen_only_by_the_worlds_that_hold_it(void **state) {
    rp_world *world = *state, *other = sibling_of(world);
    put("assets/a", "loose");
    put_pack("p.zip", "assets/a", "packed");
    assert_ok(rp_pack_hold(other, "p.zip"));
    assert_asset(other, "assets/a", "packed");
    assert_asset(world, "assets/a", "loose");
    rp_pack_release(world, "p.zip");
    assert_held(2, 1);
    rp_world_destroy(other);
    assert_held(1, 0);
}

static void a_released_pack_lasts_as_long_as_its_assets(void **state) {
    put_pack("p.zip", "a", "apple", "b", "bean");
    assert_ok(rp_pack_hold(*state, "p.zip"));
    rp_asset_request(*state, "a");
    rp_pack_release(*state, "p.zip");
    assert_asset(*state, "a", "apple");
    assert_asset(*state, "b", "?");
    rp_asset_release(*state, "a");
    assert_held(1, 0);
}

static void names_are_read_as_other_tools_write_them(void **state) {
    put_pack("p.zip", "art\\", "", "art\\a", "apple", "./art/b", "bean", "art/\xC3\xA9 ..x", "");
    assert_ok(rp_pack_hold(*state, "p.zip"));
    assert_asset(*state, "art/a", "apple");
    assert_asset(*state, "art/b", "bean");
    assert_asset(*state, "art/\xC3\xA9 ..x", "");
    assert_asset(*state, "art", "?");
}

static void an_entry_cannot_lead_out_of_its_pack(void **state) {
    const char *names[] = {"../x", "a/../../x", "a\\..\\x", "/x", "\\x", "C:/x"};
    for (int i = 0; i < 6; i++) {
        put_pack("p.zip", "fine", "", names[i], "text");
        assert_refused(*state, RP_BAD_INPUT, names[i]);
    }
    put_pack("p.zip", "link", "../x");
    patch(ATTRIBUTES, 0120777u << 16, 4);
    assert_refused(*state, RP_BAD_INPUT, "\"link\" is a symbolic link");
    put_pack("p.zip", "a/b", "", "a\\b", "");
    assert_refused(*state, RP_BAD_INPUT, "is there twice");

    put_pack("../out.zip", "a", "");
    assert_int_equal(rp_pack_hold(*state, "../out.zip"), RP_INVALID_ARGUMENT);
    assert_int_equal(remove("p.zip") | symlink("../out.zip", "p.zip"), 0);
    assert_refused(*state, RP_INVALID_ARGUMENT, "leads out of the project");
}

static void a_truncated_pack_is_refused_and_reported_once(void **state) {
    char bytes[4096];
    put_pack("p.zip", "a", poem);
    size_t size = slurp("p.zip", bytes);
    for (size_t kept = 0; kept < size; kept++) {
        put_bytes("p.zip", bytes, kept);
        assert_refused(*state, RP_BAD_INPUT, "damaged");
    }
    int count = report_count();
    assert_refused(*state, RP_BAD_INPUT, "damaged");
    assert_true(count > 0);
    assert_int_equal(report_count(), count);
}

static void no_damaged_byte_is_misread(void **state) {
    char bytes[4096];
    put_pack("p.zip", "a", poem);
    size_t size = slurp("p.zip", bytes);
    for (size_t i = 0; i < size * 2; i++) {
        bytes[i / 2] ^= i % 2 ? 1 : (char)0x80;
        put_bytes("p.zip", bytes, size);
        bytes[i / 2] ^= i % 2 ? 1 : (char)0x80;
        rp_pack_hold(*state, "p.zip");
        rp_asset_view view = loaded(*state, "a");
        assert_string_equal(view.bytes, view.state == RP_ASSET_READY ? poem : "?");
        rp_asset_release(*state, "a");
        rp_pack_release(*state, "p.zip");
    }
}

static void an_impossible_directory_is_refused(void **state) {
    const struct {
        size_t field, width;
        uint32_t value;
        const char *words;
    } cases[] = {{SIZE, 4, 1 << 20, "states a size that it cannot have"},
                 {PACKED, 4, 1 << 20, "claims more bytes"},
                 {METHOD, 2, ZIP_CM_STORE, "states a size that it cannot have"},
                 {METHOD, 2, ZIP_CM_BZIP2, "neither stored nor deflated"},
                 {FLAGS, 2, 1, "is encrypted"}};
    for (int i = 0; i < 5; i++) {
        put_pack("p.zip", "a", poem);
        patch(cases[i].field, cases[i].value, cases[i].width);
        assert_refused(*state, RP_BAD_INPUT, "\"a\"", cases[i].words);
    }
}

static void an_entry_that_lies_is_broken_alone(void **state) {
    const uint32_t cases[][2] = {
        {SIZE, 0}, {SIZE, sizeof poem - 2}, {SIZE, sizeof poem}, {CHECKSUM, 1}};
    for (int i = 0; i < 4; i++) {
        rp_world *world = sibling_of(*state);
        put_pack("p.zip", "a", poem, "b", "bean");
        patch(cases[i][0], cases[i][1], 4);
        assert_ok(rp_pack_hold(world, "p.zip"));
        assert_asset(world, "a", "?");
        assert_asset(world, "b", "bean");
        rp_world_destroy(world);
    }
    assert_mentions(reports(), "p.zip: the entry \"a\" is damaged");
}

static void a_bomb_is_refused_before_it_is_unpacked(void **state) {
    char *filler = calloc(MAX_ASSET_BYTES + 2, 1);
    assert_non_null(filler);
    memset(filler, 'x', MAX_ASSET_BYTES + 1);
    put_pack("p.zip", "big", filler);
    assert_refused(*state, RP_OVER_LIMIT, "\"big\" is larger than the limit");
    filler[33 << 20] = 0;
    put_pack("p.zip", "one", filler, "two", filler);
    assert_refused(*state, RP_OVER_LIMIT, "\"two\"", "zip bomb");
    free(filler);
}

static void a_refresh_reopens_a_pack_unless_it_is_damaged(void **state) {
    rp_world *world = *state;
    put("gone", "loose");
    put_pack("p.zip", "same", "same", "changed", "old", "gone", "packed");
    assert_ok(rp_pack_hold(world, "p.zip"));
    uint64_t version = loaded(world, "same").version;
    assert_asset(world, "changed", "old");
    assert_asset(world, "gone", "packed");
    assert_asset(world, "new", "?");

    put("p.zip", "half written");
    assert_int_equal(rp_asset_library_refresh(library), 0);
    assert_mentions(reports(), "p.zip: the pack is damaged");
    assert_asset(world, "changed", "old");

    put_pack("next.zip", "same", "same", "changed", "newer", "new", "here");
    assert_int_equal(rename("next.zip", "p.zip"), 0);
    assert_int_equal(rp_asset_library_refresh(library), 3);
    assert_asset(world, "changed", "newer");
    assert_asset(world, "gone", "loose");
    assert_asset(world, "new", "here");
    assert_int_equal(loaded(world, "same").version, version);
    assert_int_equal(report_count(), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(the_newest_pack_comes_first_and_the_folder_last),
        PROJECT_TEST(a_pack_is_seen_only_by_the_worlds_that_hold_it),
        PROJECT_TEST(a_released_pack_lasts_as_long_as_its_assets),
        PROJECT_TEST(names_are_read_as_other_tools_write_them),
        PROJECT_TEST(an_entry_cannot_lead_out_of_its_pack),
        PROJECT_TEST(a_truncated_pack_is_refused_and_reported_once),
        PROJECT_TEST(no_damaged_byte_is_misread),
        PROJECT_TEST(an_impossible_directory_is_refused),
        PROJECT_TEST(an_entry_that_lies_is_broken_alone),
        PROJECT_TEST(a_bomb_is_refused_before_it_is_unpacked),
        PROJECT_TEST(a_refresh_reopens_a_pack_unless_it_is_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

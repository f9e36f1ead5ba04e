// A fixture: a temporary project, which is the current folder, with a library and a world of it.
// The folder above it is the test's too. The fixture fails a test whose library leaks.
#ifndef TESTS_ASSETS_PROJECT_H
#define TESTS_ASSETS_PROJECT_H

#include "world/support.h"

#include <stdatomic.h>

#define PROJECT_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_project, tear_down_project)
int set_up_project(void **state);
int tear_down_project(void **state);

enum { MAX_ASSET_BYTES = 40 << 20 };

// Its placeholder is "?".
extern rp_asset_library *library;

// The library's allocation with this number, counted from when it is set, fails. Zero is none.
extern atomic_long failing_allocation;

// Another world of the library, for the test to destroy.
rp_world *sibling_of(const rp_world *world);

// What the library has logged, one message to a line, and how many lines that is.
const char *reports(void);
int report_count(void);

void put_bytes(const char *path, const void *bytes, size_t size_bytes);
void put(const char *path, const char *text);

// Writes a zip file. Its entries are pairs of a name and a text.
#define put_pack(path, ...) put_entries(path, (const char *[]){__VA_ARGS__, NULL})
void put_entries(const char *path, const char *const *entries);

// The asset, once it has loaded.
rp_asset_view loaded(rp_world *world, const char *path);

#define assert_asset(world, path, text) assert_string_equal(loaded(world, path).bytes, text)
#define assert_held(asset_count, pack_count)                                                       \
    do {                                                                                           \
        assert_int_equal(rp_asset_library_get_stats(library).assets, asset_count);                 \
        assert_int_equal(rp_asset_library_get_stats(library).packs, pack_count);                   \
    } while (0)

#endif

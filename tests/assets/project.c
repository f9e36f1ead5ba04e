#include "project.h"

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

rp_asset_library *library;
atomic_long failing_allocation;

static char folder[1024], log_text[8192];
static int log_lines;
static atomic_size_t live_bytes;

static void *allocate(void *context UNUSED, size_t size_bytes, size_t alignment) {
    if (atomic_fetch_sub(&failing_allocation, 1) == 1)
        return NULL;
    live_bytes += size_bytes;
    return aligned_alloc(alignment, (size_bytes + alignment - 1) / alignment * alignment);
}

static void release(void *context UNUSED, void *memory, size_t size_bytes) {
    live_bytes -= size_bytes;
    free(memory);
}

static void write_log(void *context UNUSED, rp_log_level level UNUSED, const char *message) {
    size_t used = strlen(log_text);
    snprintf(log_text + used, sizeof log_text - used, "%s\n", message);
    log_lines++;
}

const char *reports(void) {
    return log_text;
}

int report_count(void) {
    return log_lines;
}

int set_up_project(void **state) {
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/reprise-assets-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(folder) || chdir(folder) || mkdir("game", 0777) || chdir("game") ||
        mkdir("assets", 0777) || set_up_bare(state))
        return -1;
    log_text[0] = 0;
    log_lines = 0;
    failing_allocation = 0;
    rp_asset_library_options options = {.max_asset_bytes = MAX_ASSET_BYTES,
                                        .placeholder = "?",
                                        .placeholder_bytes = 1,
                                        .allocator = {allocate, release, NULL},
                                        .logger = {write_log, NULL}};
    library = rp_asset_library_create(".", &options, NULL);
    return library && world_with(state, (rp_world_options){.assets = library}) ? 0 : -1;
}

static int remove_one(const char *path, const struct stat *file UNUSED, int kind UNUSED,
                      struct FTW *walk UNUSED) {
    return remove(path);
}

int tear_down_project(void **state) {
    int failed = tear_down(state);
    rp_asset_library_stats left = rp_asset_library_get_stats(library);
    rp_asset_library_destroy(library);
    failed |= left.assets || left.packs || left.size_bytes || atomic_exchange(&live_bytes, 0);
    return chdir("/") || nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS) || failed ? -1 : 0;
}

rp_world *sibling_of(const rp_world *world) {
    return rp_world_create(rp_world_game(world), &(rp_world_options){.assets = library}, NULL);
}

void put_bytes(const char *path, const void *bytes, size_t size_bytes) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size_bytes, file), size_bytes);
    assert_int_equal(fclose(file), 0);
}

void put(const char *path, const char *text) {
    put_bytes(path, text, strlen(text));
}

void put_entries(const char *path, const char *const *entries) {
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    assert_non_null(zip);
    for (; *entries; entries += 2) {
        zip_source_t *source = zip_source_buffer(zip, entries[1], strlen(entries[1]), 0);
        zip_int64_t index = zip_file_add(zip, entries[0], source, ZIP_FL_ENC_UTF_8);
        assert_true(index >= 0);
        zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_DEFLATE, 1);
    }
    assert_int_equal(zip_close(zip), 0);
}

rp_asset_view loaded(rp_world *world, const char *path) {
    rp_asset_view view;
    rp_asset_request(world, path);
    assert_ok(rp_assets_wait(world));
    assert_ok(rp_asset_read(world, path, &view));
    return view;
}

// Definitions for support.h.
#define _POSIX_C_SOURCE 200809L

#include "support.h"

#include <dirent.h>
#include <unistd.h>

static void keep(rp_world *world, void *bytes, size_t size_bytes, rp_buffer *copy) {
    assert_true(rp_buffer_append(NULL, copy, bytes, size_bytes));
    rp_release(rp_world_allocator(world), bytes, size_bytes);
}

int set_up(void **state) {
    static const char quay[] = "{\"actors\": [{\"id\": \"quay\"}]}";
    fixture *f = *state = calloc(1, sizeof *f);
    rp_world_options options = {.seed = 7, .allocator = meter_allocator(&f->heap)};
    f->source = harbour_create(&options);
    options.seed = 8;
    f->target = harbour_create(&options);
    harbour_fill(f->source);
    assert_ok(rp_scene_load_text(f->target, quay, strlen(quay), NULL));
    f->target_hash = rp_world_hash(f->target);

    void *bytes;
    size_t size;
    assert_ok(rp_world_save_bytes(f->source, &bytes, &size));
    keep(f->source, bytes, size, &f->whole);
    rp_part part = harbour_part(f->source);
    assert_ok(rp_part_save_bytes(f->source, &part, &bytes, &size));
    keep(f->source, bytes, size, &f->part);
    snprintf(f->folder, sizeof f->folder, "/tmp/reprise-saves-XXXXXX");
    return !mkdtemp(f->folder) || chdir(f->folder) != 0;
}

static int visit_files(bool removing) {
    int count = 0;
    DIR *listing = opendir(".");
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            count += !removing || unlink(entry->d_name) != 0;
    if (listing)
        closedir(listing);
    return count;
}

int count_files(void) {
    return visit_files(false);
}

int tear_down(void **state) {
    fixture *f = *state;
    rp_world_destroy(f->source);
    rp_world_destroy(f->target);
    rp_buffer_release(NULL, &f->whole);
    rp_buffer_release(NULL, &f->part);
    bool failed = visit_files(true) || chdir("/") != 0 || rmdir(f->folder) != 0;
    size_t leaked = f->heap.live_bytes;
    free(f);
    assert_int_equal(leaked, 0);
    return failed;
}

void step_times(rp_world *world, int ticks) {
    while (ticks--)
        assert_ok(rp_world_step(world));
}

void assert_failure(rp_world *world, rp_status actual, rp_status expected, const char *part) {
    if (actual != expected || !strstr(rp_world_error(world), part))
        fail_msg("expected %s with \"%s\", but got %s with \"%s\"", rp_status_text(expected), part,
                 rp_status_text(actual), rp_world_error(world));
}

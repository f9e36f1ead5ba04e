#include "support.h"

#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_WORLDS = 8, ALIGNMENT = 64 };

rp_buffer saved;
char losses[4096];
static char notes[4096];
static rp_world *worlds[MAX_WORLDS];
static size_t world_count, live_bytes, countdown;
static bool failed;

static void *allocate(void *context UNUSED, size_t size_bytes, size_t alignment UNUSED) {
    if (countdown && !--countdown) {
        failed = true;
        return NULL;
    }
    live_bytes += size_bytes;
    return memset(aligned_alloc(ALIGNMENT, rp_round_up(size_bytes, ALIGNMENT)), 0xA5, size_bytes);
}

static void release(void *context UNUSED, void *memory, size_t size_bytes) {
    live_bytes -= size_bytes;
    free(memory);
}

static const rp_allocator counted = {.allocate = allocate, .release = release};

void fail_allocation(size_t nth) {
    countdown = nth;
    failed = false;
}

bool allocation_failed(void) {
    countdown = 0;
    return failed;
}

static void report(void *context UNUSED, const char *loss) {
    size_t length = strlen(losses);
    assert_memory_equal(loss, "save: ", 6);
    (void)snprintf(losses + length, sizeof losses - length, "%s\n", loss + 6);
}

rp_load_options load_options = {.report = report};

int tear_down(void **state UNUSED) {
    countdown = 0;
    while (world_count)
        rp_world_destroy(worlds[--world_count]);
    rp_buffer_release(&counted, &saved);
    load_options.refuse_losses = false;
    notes[0] = '\0';
    size_t leaked = live_bytes;
    live_bytes = 0;
    assert_int_equal(leaked, 0);
    return 0;
}

static rp_world *create(rp_game *game, rp_world_options options) {
    rp_error error;
    options.allocator = counted;
    assert_true(world_count < MAX_WORLDS);
    if (!(worlds[world_count] = rp_world_create(game, &options, &error)))
        fail_msg("%s", error.message);
    return worlds[world_count++];
}

rp_world *world_of(const rp_component *const *types, const rp_actor_type *const *actor_types) {
    rp_error error;
    rp_game *game =
        rp_game_create(&(rp_game_options){.components = types, .actor_types = actor_types}, &error);
    if (!game)
        fail_msg("%s", error.message);
    rp_world *world = create(game, (rp_world_options){0});
    rp_game_destroy(game);
    return world;
}

rp_world *world_like(const rp_world *world, rp_world_options options) {
    return create(rp_world_game(world), options);
}

void save(rp_world *world) {
    saved.size = 0;
    assert_ok(rp_archive_write(world, &saved));
}

void save_part(rp_world *world, rp_actor root, const rp_component *const *resources) {
    saved.size = 0;
    if (rp_archive_write_part(world, &(rp_part){.root = root, .resources = resources}, &saved))
        fail_msg("%s", rp_world_error(world));
}

rp_status load(rp_world *world) {
    losses[0] = '\0';
    return rp_archive_read(world, saved.bytes, saved.size, &load_options);
}

rp_status load_part(rp_world *world, rp_actor *root) {
    losses[0] = '\0';
    return rp_archive_read_part(world, saved.bytes, saved.size, &load_options, root);
}

rp_world *carry(rp_world *from, rp_world *to) {
    save(from);
    if (load(to))
        fail_msg("%s", rp_world_error(to));
    return to;
}

rp_actor same(const rp_world *world, rp_actor actor) {
    return rp_actor_of_key(world, rp_actor_key(actor));
}

void note(const char *format, ...) {
    size_t length = strlen(notes);
    if (length && length < sizeof notes - 1)
        notes[length++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(notes + length, sizeof notes - length, format, arguments);
    va_end(arguments);
}

const char *take_notes(void) {
    static char taken[sizeof notes];
    memcpy(taken, notes, sizeof notes);
    notes[0] = '\0';
    return taken;
}

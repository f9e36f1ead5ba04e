#include "host.h"

#include "archive/archive.h"
#include "base/os.h"

#include <stdio.h>
#include <stdlib.h>

// It has bits in both halves, so that a target that narrows it goes wrong.
#define SEED UINT64_C(0x9000000100000007)

static void give_up(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void log_message(void *context, rp_log_level level, const char *message) {
    fprintf(stderr, "%s\n", message);
}

rp_world *open_world(uint32_t threads) {
    rp_error error;
    rp_world_options options = {
        .seed = SEED, .threads = threads, .always_split = true, .logger = {.write = log_message}};
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, &error);
    rp_world *world = game ? rp_world_create(game, &options, &error) : NULL;
    rp_game_destroy(game);
    if (!world)
        give_up(error.message);
    return world;
}

void must(rp_world *world, rp_status status) {
    if (status != RP_OK)
        give_up(rp_world_error(world));
}

void read_state(rp_world *world, const char *path) {
    rp_error error;
    rp_buffer state = {0};
    if (rp_os_read_file(rp_world_allocator(world), path, 1 << 30, &state, &error) != RP_OK)
        give_up(error.message);
    rp_load_options options = {.name = path, .refuse_losses = true};
    must(world, rp_archive_read(world, state.bytes, state.size, &options));
    rp_buffer_release(rp_world_allocator(world), &state);
}

void write_state(rp_world *world, const char *path) {
    rp_buffer state = {0};
    must(world, rp_archive_write(world, &state));
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(state.bytes, 1, state.size, file) != state.size || fclose(file) != 0)
        give_up("cannot write the state");
    rp_buffer_release(rp_world_allocator(world), &state);
}

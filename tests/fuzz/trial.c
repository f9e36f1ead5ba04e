// Definitions for trial.h. A call may fail on a strange world; it may not corrupt or hang it.
#include "trial.h"

#include "archive/archive.h"
#include "base/os.h"

#include <stdio.h>
#include <stdlib.h>

enum { CAP_BYTES = 64 << 20 };

void insist(bool holds, const char *rule) {
    if (holds)
        return;
    fprintf(stderr, "broken rule: %s\n", rule);
    abort();
}

void write_seed(const char *path, const void *bytes, size_t size_bytes) {
    rp_os_output file;
    insist(rp_os_output_begin(&file, path, NULL) == RP_OK, path);
    rp_os_output_write(&file, bytes, size_bytes);
    insist(rp_os_output_commit(&file, NULL) == RP_OK, path);
}

static rp_world *create_world(trial *run) {
    static rp_game *game;
    if (!game)
        game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    return rp_world_create(game, &(rp_world_options){.allocator = meter_allocator(&run->heap)},
                           NULL);
}

void trial_begin(trial *run) {
    *run = (trial){.heap = {.cap_bytes = CAP_BYTES}};
    run->world = create_world(run);
    harbour_fill(run->world);
    run->hash = rp_world_hash(run->world);
}

static void look_around(rp_world *world) {
    uint64_t count = 0;
    for (rp_actor actor = rp_find_next(world, RP_NULL_ACTOR); !rp_actor_is_null(actor);
         actor = rp_find_next(world, actor), count++) {
        rp_actor parent = rp_parent(world, actor);
        insist(rp_actor_is_null(parent) || rp_alive(world, parent), "a parent lives");
        rp_find(world, rp_id(world, actor));
        rp_global_matrix(world, actor);
        rp_pawn_of(world, rp_controller_of(world, actor));
    }
    insist(count == rp_world_get_stats(world).actors, "the count of actors is right");
    rp_hit hits[4];
    rp_find_nearest(world, (rp_vec3){0, 0, 0}, RP_ANY_DISTANCE, NULL, hits, 4);
    char *text;
    size_t size;
    if (rp_world_dump_text(world, &text, &size) == RP_OK)
        rp_release(rp_world_allocator(world), text, size + 1);
}

static void save_and_load(trial *run) {
    rp_buffer archive = {0};
    rp_world *copy = create_world(run);
    rp_status status = copy ? rp_archive_write(run->world, &archive) : RP_OUT_OF_MEMORY;
    if (!status)
        status = rp_archive_read(copy, archive.bytes, archive.size, NULL);
    if (!run->heap.refused) {
        insist(!status, *rp_world_error(copy) ? rp_world_error(copy) : "a world can be saved");
        insist(rp_world_hash(copy) == rp_world_hash(run->world), "a save keeps the hash");
    }
    rp_world_destroy(copy);
    rp_buffer_release(rp_world_allocator(run->world), &archive);
}

static void exercise(trial *run) {
    rp_world *world = run->world;
    look_around(world);
    save_and_load(run);
    rp_snapshot *start = rp_world_snapshot(world);
    uint64_t hash = rp_world_hash(world);
    for (int tick = 0; tick < 8; tick++)
        rp_world_step(world);
    rp_spawn(world, Ship);
    for (size_t i = 0; i < 4 && rp_definition_at(world, i); i++) {
        rp_instantiate(world, rp_definition_at(world, i), NULL);
        rp_scene_open(world, rp_definition_at(world, i), "fleet");
    }
    rp_scene_close(world, "dock");
    rp_spawn_row(world, Gull, NULL, (Gull){.place = {1, 1}});
    look_around(world);
    for (rp_actor actor = rp_find_next(world, RP_NULL_ACTOR); !rp_actor_is_null(actor);
         actor = rp_find_next(world, actor))
        rp_despawn(world, actor);
    rp_clear_rows(world, Gull);
    rp_world_step(world);
    save_and_load(run);
    if (start && rp_world_restore(world, start) == RP_OK)
        insist(rp_world_hash(world) == hash, "a restore gives the hash back");
    rp_snapshot_release(start);
}

void trial_end(trial *run, rp_status status) {
    if (status)
        insist(rp_world_hash(run->world) == run->hash, "a refusal changes nothing");
    else
        exercise(run);
    rp_world_destroy(run->world);
    insist(!run->heap.live_bytes, "nothing leaks");
}

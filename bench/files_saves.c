// Saving to a file and loading from it, against zstd alone on the same bytes in memory.
#define _POSIX_C_SOURCE 200809L
#include "files.h"
#include "reprise_side.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

// As in docs/formats.md.
enum { HEADER_BYTES = 40, ARCHIVE_SIZE_AT = 12, LEVEL = 1 };

RP_DEFINE_ACTOR(Traveller, .components = RP_LIST(Position, Velocity, Health));

// Only one case is alive at a time.
static struct {
    bench_file file;
    char *archive, *frame;
    size_t archive_bytes, frame_bytes;
} kept;

bench_file bench_create_file(void) {
    bench_file file = {"/tmp/reprise-bench-XXXXXX"};
    int descriptor = mkstemp(file.path);
    if (descriptor < 0)
        bench_fail("cannot create a file in /tmp");
    close(descriptor);
    return file;
}

// Positions are random, as those of a game under way nearly are, so they hardly compress.
static bench_state *create_travellers(const bench_plan *plan) {
    const rp_actor_type *type = RP_ACTOR_TYPE_OF(Traveller);
    bench_state *state = reprise_create(plan, (const rp_actor_type *[]){type, NULL}, NULL);
    reprise_create_world(state);
    for (uint32_t number = 0; number < plan->count; number++) {
        uint64_t bits = bench_mix(number);
        *rp_require(state->world, reprise_spawn(state->world, type, number), Position) =
            (Position){(float)(bits & 0xFFFFF) / 997, (float)(bits >> 20 & 0xFFFFF) / 997,
                       (float)(bits >> 44) / 997};
    }
    kept.file = bench_create_file();
    return state;
}

static void save(bench_state *state) {
    reprise_check(state->world, rp_world_save(state->world, kept.file.path));
}

static void load(bench_state *state) {
    reprise_check(state->world, rp_world_load(state->world, kept.file.path, NULL));
}

static void empty_the_world(bench_state *state) {
    rp_world_destroy(state->world);
    reprise_create_world(state);
}

static bench_state *create_saved(const bench_plan *plan) {
    bench_state *state = create_travellers(plan);
    save(state);
    return state;
}

static uint64_t hash_world(bench_state *state) {
    return rp_world_hash(state->world);
}

static uint64_t hash_saved(bench_state *state) {
    empty_the_world(state);
    load(state);
    return hash_world(state);
}

static size_t zstd_check(size_t result) {
    if (ZSTD_isError(result))
        bench_fail("zstd: %s", ZSTD_getErrorName(result));
    return result;
}

static void compress_alone(bench_state *state) {
    (void)state;
    kept.frame_bytes = zstd_check(ZSTD_compress(kept.frame, ZSTD_compressBound(kept.archive_bytes),
                                                kept.archive, kept.archive_bytes, LEVEL));
}

static void decompress_alone(bench_state *state) {
    (void)state;
    zstd_check(ZSTD_decompress(kept.archive, kept.archive_bytes, kept.frame, kept.frame_bytes));
}

static bench_state *create_bytes(const bench_plan *plan) {
    bench_state *state = create_travellers(plan);
    void *bytes;
    size_t size;
    reprise_check(state->world, rp_world_save_bytes(state->world, &bytes, &size));
    memcpy(&kept.archive_bytes, (char *)bytes + ARCHIVE_SIZE_AT, sizeof kept.archive_bytes);
    kept.archive = bench_allocate(kept.archive_bytes, 1);
    kept.frame = bench_allocate(ZSTD_compressBound(kept.archive_bytes), 1);
    kept.frame_bytes = size - HEADER_BYTES;
    memcpy(kept.frame, (char *)bytes + HEADER_BYTES, kept.frame_bytes);
    rp_release(NULL, bytes, size);
    decompress_alone(state);
    return state;
}

static void destroy(bench_state *state) {
    unlink(kept.file.path);
    free(kept.archive);
    free(kept.frame);
    memset(&kept, 0, sizeof kept);
    reprise_destroy(state);
}

const bench_case bench_saves[] = {
    {"save", .create = create_travellers, .run = save, .checksum = hash_saved, .destroy = destroy},
    {"load", .create = create_saved, .prepare = empty_the_world, .run = load,
     .checksum = hash_world, .destroy = destroy},
    {0}};

const bench_case bench_saves_floors[] = {{"save", .create = create_bytes, .run = compress_alone,
                                          .checksum = hash_world, .destroy = destroy},
                                         {"load", .create = create_bytes, .run = decompress_alone,
                                          .checksum = hash_world, .destroy = destroy},
                                         {0}};

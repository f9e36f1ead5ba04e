// Prints the bytes and the time of an update in which one actor in a hundred has moved and been
// hurt.
#include <reprise/replication.h>
#include <reprise/reprise.h>

#include "base/os.h"

#include <stdio.h>
#include <stdlib.h>

RP_COMPONENT(Health, RP_FIELD(int32_t, hp), RP_FIELD(int32_t, most), RP_FIELD(rp_actor, foe),
             RP_STATE(RP_FIELD(float, rest)));
RP_DEFINE_COMPONENT(Health, .name = "health", .defaults = {.hp = 100, .most = 100});
RP_DEFINE_ACTOR(Unit, .name = "unit", .components = RP_LIST(Health));

enum { UPDATES = 101 };

static rp_replicator *replicator;
static rp_mirror *mirror;
static uint64_t sent_bytes, receiving;

static void to_mirror(void *context, const void *bytes, size_t size_bytes) {
    uint64_t start = rp_os_clock_nanoseconds();
    (void)context;
    if (rp_mirror_receive(mirror, bytes, size_bytes))
        abort();
    receiving += rp_os_clock_nanoseconds() - start;
    sent_bytes += size_bytes;
}

static void to_source(void *context, const void *bytes, size_t size_bytes) {
    (void)context;
    rp_replicator_receive(replicator, bytes, size_bytes);
}

// Returns the source's time.
static uint64_t update(void) {
    uint64_t start = rp_os_clock_nanoseconds(), before = rp_mirror_update_number(mirror);
    for (sent_bytes = receiving = 0; rp_mirror_update_number(mirror) == before;) {
        rp_replicator_send(replicator);
        rp_mirror_acknowledge(mirror);
    }
    return rp_os_clock_nanoseconds() - start - receiving;
}

static int compare(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static double median_milliseconds(uint64_t times[UPDATES]) {
    qsort(times, UPDATES, sizeof *times, compare);
    uint64_t median = times[UPDATES / 2];
    return (double)median / 1e6;
}

static void measure_changes(rp_world *source, const rp_actor *units, size_t count, size_t stride,
                            const char *name) {
    uint64_t writing[UPDATES], applying[UPDATES];
    for (size_t round = 0; round < UPDATES; round++) {
        for (size_t i = 0; stride && i < count / 100; i++) {
            rp_actor unit = units[(i * stride + round * 37) % count];
            rp_get(source, unit, Health)->hp--;
            rp_set_position(source, unit, (rp_vec3){(float)round, (float)stride, 1});
        }
        writing[round] = update();
        applying[round] = receiving;
    }
    printf("| %zu | %s | %u | %.3f | %.3f |\n", count, name, (unsigned)sent_bytes,
           median_milliseconds(writing), median_milliseconds(applying));
}

static void measure(rp_game *game, size_t count) {
    rp_world *source = rp_world_create(game, NULL, NULL),
             *world = rp_world_create(game, NULL, NULL);
    rp_actor *units = malloc(count * sizeof *units);
    if (!units || rp_spawn_many(source, Unit, count, units))
        abort();
    for (size_t i = 0; i < count; i++)
        rp_set_position(source, units[i], (rp_vec3){(float)i, 0, 1});
    replicator = rp_replicator_create(source, &(rp_replicator_options){.send = to_mirror});
    mirror = rp_mirror_create(world, &(rp_mirror_options){.send = to_source});
    uint64_t writing = update();
    printf("| %zu | Joining | %u | %.3f | %.3f |\n", count, (unsigned)sent_bytes,
           (double)writing / 1e6, (double)receiving / 1e6);
    measure_changes(source, units, count, 100, "1%, spread evenly");
    measure_changes(source, units, count, 1, "1%, in adjacent slots");
    measure_changes(source, units, count, 0, "Nothing");
    rp_replicator_destroy(replicator);
    rp_mirror_destroy(mirror);
    rp_world_destroy(source);
    rp_world_destroy(world);
    free(units);
}

int main(void) {
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    measure(game, 10000);
    measure(game, 100000);
    rp_game_destroy(game);
    return 0;
}

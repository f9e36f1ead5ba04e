// Snapshots share blocks, so each must survive whatever happens to the others.
#include "units.h"

#include <pthread.h>

enum { TILES = 5, ACTORS = TILES * 64, KEPT = 5, ORDERS = 5 * 4 * 3 * 2 };

typedef struct moment {
    rp_snapshot *snapshot;
    int32_t hp[TILES];
} moment;

static rp_actor actors[ACTORS];

static moment write_and_keep(rp_world *world, size_t tile, int32_t hp) {
    rp_get(world, actors[tile * 64], Health)->hp = hp;
    moment kept = {.snapshot = rp_world_snapshot(world)};
    for (size_t i = 0; i < TILES; i++) {
        kept.hp[i] = rp_read(world, actors[i * 64], Health)->hp;
    }
    return kept;
}

// A fresh world shares nothing, so it copies every block of the snapshot.
static void expect_intact(const rp_world *world, const moment *kept) {
    rp_world *witness = fresh_world(world);
    assert_ok(rp_world_restore(witness, kept->snapshot));
    for (size_t i = 0; i < TILES; i++) {
        assert_int_equal(rp_read(witness, actors[i * 64], Health)->hp, kept->hp[i]);
    }
    rp_world_destroy(witness);
}

static void release_in_order(rp_world *world, moment *kept, int order) {
    for (int left = KEPT; left > 0; order /= left--) {
        rp_snapshot_release(kept[order % left].snapshot);
        kept[order % left] = kept[left - 1];
        // This overwrites any block that was freed too early.
        for (size_t tile = 0; tile < TILES; tile++) {
            rp_snapshot_release(write_and_keep(world, tile, -1).snapshot);
        }
        for (int i = 0; i < left - 1; i++) {
            expect_intact(world, &kept[i]);
        }
    }
}

static void try_every_order(rp_world *world, bool branches) {
    assert_ok(rp_spawn_many(world, Peasant, ACTORS, actors));
    size_t warm_bytes = 0;
    for (int order = 0; order < 2 * ORDERS; order++) {
        moment kept[KEPT];
        for (int i = 0; i < KEPT; i++) {
            if (branches && i >= 3) {
                assert_ok(rp_world_restore(world, kept[4 - i].snapshot));
            }
            kept[i] = write_and_keep(world, (size_t)i % 3, order * KEPT + i);
        }
        release_in_order(world, kept, order % ORDERS);
        warm_bytes = order < ORDERS ? heap.live_bytes : warm_bytes;
    }
    assert_int_equal(heap.live_bytes, warm_bytes);
}

static void a_line_of_snapshots_can_be_released_in_any_order(void **state) {
    try_every_order(*state, false);
}

static void branching_snapshots_can_be_released_in_any_order(void **state) {
    try_every_order(*state, true);
}

typedef struct errand {
    rp_world *world;
    const rp_snapshot *snapshot;
    uint64_t hash;
    int matches;
} errand;

enum { ROUNDS = 200 };

static void *restore_repeatedly(void *context) {
    errand *task = context;
    for (int i = 0; i < ROUNDS; i++) {
        if (rp_world_restore(task->world, task->snapshot) == RP_OK) {
            task->matches += rp_world_hash(task->world) == task->hash;
            rp_despawn(task->world, actors[i]);
        }
    }
    return NULL;
}

static void another_thread_restores_a_snapshot_while_its_world_goes_on(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_many(world, Peasant, ACTORS, actors));
    moment older = write_and_keep(world, 0, 1), shared = write_and_keep(world, 1, 2);
    // The counted heap is for one thread only.
    errand task = {rp_world_create(rp_world_game(world), NULL, NULL), shared.snapshot,
                   rp_world_hash(world), 0};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, restore_repeatedly, &task), 0);
    rp_snapshot_release(older.snapshot);
    for (int i = 0; i < 20 * ROUNDS; i++) {
        rp_snapshot_release(write_and_keep(world, (size_t)i % TILES, i).snapshot);
    }
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(task.matches, ROUNDS);
    rp_world_destroy(task.world);
    rp_snapshot_release(shared.snapshot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_line_of_snapshots_can_be_released_in_any_order),
        WORLD_TEST(branching_snapshots_can_be_released_in_any_order),
        WORLD_TEST(another_thread_restores_a_snapshot_while_its_world_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

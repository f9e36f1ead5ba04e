// Many snapshots that branch from each other and are released in any order, some of them refused
// for lack of memory. A twin world does the same without wide vectors, and must never differ.
#include "support.h"

#include "store/history_memory.h"
#include "world/world.h"

#include <math.h>

RP_COMPONENT(Speck, RP_FIELD(float, a), RP_FIELD(float, b), RP_FIELD(float, c));
RP_COMPONENT(Crate, RP_FIELD(int8_t, kind), RP_ARRAY(float, weights, 9));
RP_DEFINE_COMPONENT(Speck, .defaults = {1, 2, 3});
RP_DEFINE_COMPONENT(Crate);
RP_DEFINE_ACTOR(Mote, .components = RP_LIST(Speck));

RP_SYSTEM(drift, RP_WRITE(Speck, speck), RP_WITHOUT(Crate)) {
    speck->a += speck->b;
}

enum { ACTORS = 20 * 64, SAVES = 24, ROUNDS = 3000 };

// An actor is the same index in both worlds.
typedef struct twin {
    rp_world *world;
    rp_actor actors[ACTORS];
    struct {
        rp_snapshot *snapshot;
        uint64_t hash;
        rp_actor actors[ACTORS];
    } saves[SAVES];
} twin;

static uint32_t roll(uint64_t *dice, uint32_t bound) {
    *dice = *dice * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*dice >> 32) * bound >> 32);
}

static void change(twin *self, uint64_t *dice) {
    uint32_t count = 1 + roll(dice, 1u << roll(dice, 8)), way = roll(dice, 8);
    rp_actor *actors = self->actors + roll(dice, ACTORS - count);
    if (way == 0) {
        assert_ok(rp_despawn_many(self->world, count, actors));
        assert_ok(rp_spawn_many(self->world, Mote, count, actors));
    }
    for (uint32_t i = 0; i < count; i++) {
        float weight = roll(dice, 8) ? (float)roll(dice, 100) : -NAN;
        if (way == 1) {
            rp_get(self->world, actors[i], Speck)->c = weight;
        } else if (way == 2 || way == 3) {
            assert_ok(rp_put(self->world, actors[i], Crate, (Crate){1, {[8] = weight}}));
        } else if (rp_has(self->world, actors[i], Crate)) {
            assert_ok(rp_remove(self->world, actors[i], Crate));
        }
    }
}

static void save(twin *self, uint32_t number, bool starved) {
    heap.exhausted = starved;
    rp_snapshot *snapshot = rp_world_snapshot(self->world);
    heap.exhausted = false;
    snapshot = snapshot ? snapshot : rp_world_snapshot(self->world);
    rp_snapshot_release(self->saves[number].snapshot);
    self->saves[number].snapshot = snapshot;
    self->saves[number].hash = rp_world_hash(self->world);
    memcpy(self->saves[number].actors, self->actors, sizeof self->actors);
}

static void restore(twin *self, uint32_t number) {
    assert_ok(rp_world_restore(self->world, self->saves[number].snapshot));
    assert_int_equal(rp_world_hash(self->world), self->saves[number].hash);
    memcpy(self->actors, self->saves[number].actors, sizeof self->actors);
}

static void play_round(twin *self, uint64_t dice) {
    uint32_t way = roll(&dice, 16), number = roll(&dice, SAVES);
    if (way < 8) {
        change(self, &dice);
    } else if (way < 12) {
        save(self, number, way < 10);
    } else if (way == 12) {
        step_times(self->world, 1);
    } else if (self->saves[number].snapshot) {
        restore(self, number);
    }
}

// Only the blocks of the store's own frozen pages may be missing from the pools.
static void assert_no_block_is_lost(const rp_store *store) {
    size_t held = 0, taken = 0;
    for (size_t i = 0; i < rp_store_page_count(store); i++) {
        const rp_frozen_page *frozen = rp_store_page_at(store, i)->frozen;
        held += frozen ? rp_bit_count(frozen->held) : 0;
    }
    for (size_t i = 0; i < (size_t)store->column_count * (1 + RP_PACKED_SIZES); i++) {
        const rp_block_pool *pool = &store->history->pools[i];
        taken += pool->block_count - pool->free.size / sizeof(char *);
    }
    assert_int_equal(taken, held);
}

static void every_branch_keeps_its_blocks_and_gives_them_back(void **state) {
    static twin twins[2];
    twins[0].world = world_running(state, RP_LIST(drift));
    twins[1].world = fresh_world(twins[0].world);
    twins[1].world->store.wide = false;
    for (int i = 0; i < 2; i++) {
        assert_ok(rp_spawn_many(twins[i].world, Mote, ACTORS, twins[i].actors));
    }
    for (uint64_t round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < 2; i++) {
            play_round(&twins[i], round * UINT64_C(0x9E3779B97F4A7C15));
        }
        assert_int_equal(rp_world_hash(twins[0].world), rp_world_hash(twins[1].world));
    }
    for (int i = 0; i < 2; i++) {
        for (uint32_t number = 0; number < SAVES; number++) {
            restore(&twins[i], number);
            rp_snapshot_release(twins[i].saves[number].snapshot);
        }
        assert_no_block_is_lost(&twins[i].world->store);
    }
    rp_world_destroy(twins[1].world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(every_branch_keeps_its_blocks_and_gives_them_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Worlds large enough for the store to look ahead at pages and blocks, which must change nothing.
#include "support.h"

RP_COMPONENT(Counter, RP_FIELD(int32_t, by_hook), RP_FIELD(int32_t, by_system));

static void count_by_hook(Counter *self, rp_world *world UNUSED, rp_actor actor UNUSED,
                          const rp_tick *tick UNUSED) {
    self->by_hook++;
}

RP_DEFINE_COMPONENT(Counter, .update = count_by_hook);
RP_DEFINE_ACTOR(Clerk, .components = RP_LIST(Counter));

// The last term names no column.
RP_SYSTEM(count_by_system, RP_WRITE(Counter, counter), RP_INCLUDE_INACTIVE) {
    counter->by_system++;
}
RP_DEFINE_GAME(.update = RP_LIST(count_by_system));

enum { CLERKS = 70000, STRIDE = 1000 };

static rp_actor clerks[CLERKS];

static void hooks_and_systems_reach_every_actor_once(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_many(world, Clerk, CLERKS, clerks));
    step_times(world, 2);
    for (size_t i = 0; i < CLERKS; i++) {
        assert_int_equal(rp_require(world, clerks[i], Counter)->by_hook, 2);
        assert_int_equal(rp_require(world, clerks[i], Counter)->by_system, 2);
    }
}

static void scattered_changes_are_saved_hashed_and_undone(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_many(world, Clerk, CLERKS, clerks));
    for (size_t round = 0; round < 4; round++) {
        uint64_t before = rp_world_hash(world);
        rp_snapshot *snapshot = rp_world_snapshot(world);
        for (size_t i = round * 100; i < CLERKS; i += STRIDE) {
            rp_require(world, clerks[i], Counter)->by_hook++;
        }
        uint64_t after = rp_world_hash(world);
        assert_int_not_equal(after, before);
        rp_world *fork = rp_world_fork(world);
        assert_int_equal(rp_world_hash(fork), after);
        rp_world_destroy(fork);
        assert_ok(rp_world_restore(world, snapshot));
        assert_int_equal(rp_world_hash(world), before);
        rp_snapshot_release(snapshot);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(hooks_and_systems_reach_every_actor_once),
        WORLD_TEST(scattered_changes_are_saved_hashed_and_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Snapshots, restores and forks: that they hold everything, and what they cost.
#include "support.h"

// A small game in which cells are born, adopt, sleep and die, and commands are always pending.
RP_COMPONENT(Cell, RP_FIELD(int32_t, energy), RP_FIELD(rp_actor, child),
             RP_FIELD(rp_string, motto));
RP_COMPONENT(Stone, RP_FIELD(int64_t, weight), RP_ARRAY(int64_t, grains, 3));
RP_MARKER(Fed);
RP_RESOURCE(Census, RP_FIELD(int32_t, births));

static void cell_start(Cell *self, rp_world *world, rp_actor actor) {
    rp_get_resource(world, Census)->births++;
    self->energy += (int32_t)rp_random_range(rp_world_tick(world), rp_actor_key(actor), 0, 2, 9);
}

static void cell_update(Cell *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    if (--self->energy <= 0) {
        rp_despawn(world, actor);
    } else if (rp_random_range(tick, rp_actor_key(actor), 1, 0, 9) == 0) {
        self->child = child_of(world, actor, rp_spawn_empty(world));
        rp_set_active(world, self->child, tick->number % 2);
    }
}

// This runs in a tick's last commit when `reap` kills the cell, so the spawn stays pending.
static void cell_destroy(Cell *self UNUSED, rp_world *world, rp_actor actor) {
    rp_actor heir = rp_spawn(world, Amoeba);
    rp_put(world, heir, Cell,
           (Cell){.child = heir, .motto = rp_string_intern(world, rp_id(world, actor))});
    rp_add_tag(world, heir, "heir");
    rp_set_position(world, heir, (rp_vec3){(float)actor.index, 0, 0});
}

RP_DEFINE_COMPONENT(Cell, .start = cell_start, .update = cell_update, .on_destroy = cell_destroy);
RP_DEFINE_COMPONENT(Stone);
RP_DEFINE_COMPONENT(Fed);
RP_DEFINE_RESOURCE(Census);
RP_DEFINE_ACTOR(Amoeba, .components = RP_LIST(Cell));
RP_DEFINE_ACTOR(Rock, .components = RP_LIST(Stone));

RP_SYSTEM(reap, RP_READ(Cell, cell)) {
    if (cell->energy == 3) {
        rp_queue_despawn(job, actor);
    } else if (cell->energy == 5) {
        rp_queue_add(job, actor, Fed);
    }
}
RP_SYSTEM(erode, RP_WRITE(Stone, stone), RP_WITH(Fed)) {
    stone->weight--;
    rp_actor dust = rp_queue_spawn(job, Rock);
    rp_queue_put(job, dust, Stone, *stone);
    rp_queue_despawn(job, dust);
}
RP_DEFINE_GAME(.update = RP_LIST(erode), .late_update = RP_LIST(reap));

enum { CELLS = 150 };

static void grow_a_colony(rp_world *world) {
    assert_ok(rp_spawn_many(world, Amoeba, CELLS, NULL));
    step_times(world, 10);
    size_t living =
        rp_query_count(world, (rp_term[]){{RP_COMPONENT_OF(Cell), RP_ACCESS_WITH}, {0}});
    assert_in_range(living, 1, CELLS - 1);
}

// Folds the hashes, handles, ids and strings of the next twenty ticks into one number.
static uint64_t future_of(rp_world *world) {
    uint64_t future = rp_world_hash(world);
    for (int i = 0; i < 20; i++) {
        assert_ok(rp_world_step(world));
        future = future * 31 + rp_world_hash(world);
        RP_FOR_EACH (world, actor, RP_READ(Cell, cell)) {
            future = future * 31 + bits_of(actor) + bits_of(cell->child) +
                     strlen(rp_id(world, actor)) + strlen(rp_string_text(world, cell->motto)) +
                     rp_has_tag(world, actor, "heir");
        }
    }
    return future;
}

static void a_restored_run_continues_as_if_never_interrupted(void **state) {
    rp_world *world = *state;
    grow_a_colony(world);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    uint64_t future = future_of(world);
    for (int i = 0; i < 2; i++) {
        assert_ok(rp_spawn_many(world, Rock, 5000, NULL));
        assert_ok(rp_world_restore(world, snapshot));
        assert_int_equal(rp_world_tick(world)->number, 10);
        assert_no_actor(rp_find_of_type(world, RP_ACTOR_TYPE_OF(Rock), RP_NULL_ACTOR));
        assert_int_equal(future_of(world), future);
    }
    rp_snapshot_release(snapshot);
}

static void a_fresh_world_continues_the_same_with_commands_pending(void **state) {
    rp_world *world = *state;
    grow_a_colony(world);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    rp_world *elsewhere = fresh_world(world);
    assert_ok(rp_world_restore(elsewhere, snapshot));
    rp_snapshot_release(snapshot);
    assert_int_equal(actor_count(elsewhere), actor_count(world));
    assert_int_equal(future_of(elsewhere), future_of(world));
    rp_world_destroy(elsewhere);
}

static void snapshots_can_be_restored_in_any_order(void **state) {
    rp_world *world = *state;
    enum { COUNT = 7 };
    grow_a_colony(world);
    rp_snapshot *snapshots[COUNT];
    uint64_t futures[COUNT];
    for (int i = 0; i < COUNT; i++) {
        snapshots[i] = rp_world_snapshot(world);
        futures[i] = future_of(world);
    }
    for (int i = 0; i < COUNT; i++) {
        int chosen = (i + 1) * 3 % COUNT;
        assert_ok(rp_world_restore(world, snapshots[chosen]));
        rp_snapshot_release(snapshots[chosen]);
        assert_int_equal(future_of(world), futures[chosen]);
    }
}

static void a_fork_is_independent_and_outlives_its_origin(void **state) {
    (void)state;
    rp_world *world = world_with(NULL, (rp_world_options){.user_data = state});
    grow_a_colony(world);
    rp_world *fork = rp_world_fork(world);
    uint64_t future = future_of(world);
    rp_world_destroy(world);
    assert_ptr_equal(rp_world_user_data(fork), state);
    assert_int_equal(future_of(fork), future);
    rp_world_destroy(fork);
}

static void a_snapshot_outlives_its_world(void **state) {
    rp_world *world = *state;
    rp_world *origin = fresh_world(world);
    grow_a_colony(origin);
    rp_snapshot *snapshot = rp_world_snapshot(origin);
    uint64_t future = future_of(origin);
    rp_world_destroy(origin);
    assert_ok(rp_world_restore(world, snapshot));
    rp_snapshot_release(snapshot);
    assert_int_equal(future_of(world), future);
}

static void a_snapshot_is_not_changed_by_later_writes(void **state) {
    rp_world *world = *state;
    rp_actor rock = rp_spawn(world, Rock);
    rp_get(world, rock, Stone)->weight = 1;
    rp_snapshot *snapshot = rp_world_snapshot(world);
    for (int i = 0; i < 2; i++) {
        RP_FOR_EACH (world, actor, RP_WRITE(Stone, stone)) {
            stone->weight = 2;
        }
        assert_ok(rp_world_restore(world, snapshot));
        assert_int_equal(rp_get(world, rock, Stone)->weight++, 1);
        rp_world_hash(world);
        assert_ok(rp_world_restore(world, snapshot));
        assert_int_equal(rp_read(world, rock, Stone)->weight, 1);
    }
    rp_snapshot_release(snapshot);
}

static void a_snapshot_of_another_game_is_refused(void **state) {
    rp_world *world = *state;
    rp_world *stranger = world_from(NULL, (rp_game_options){0}, (rp_world_options){0});
    rp_snapshot *snapshot = rp_world_snapshot(stranger);
    rp_actor rock = rp_spawn(world, Rock);
    assert_int_not_equal(rp_world_restore(world, snapshot), RP_OK);
    assert_true(rp_alive(world, rock));
    rp_snapshot_release(snapshot);
    rp_world_destroy(stranger);
}

static void a_warm_loop_never_calls_the_allocator(void **state) {
    rp_world *world = *state;
    enum { RING = 4 };
    rp_actor rocks[1000];
    assert_ok(rp_spawn_many(world, Rock, 1000, rocks));
    for (int i = 0; i < 1000; i += 50) {
        assert_ok(rp_add(world, rocks[i], Fed));
    }
    rp_snapshot *ring[RING] = {rp_world_snapshot(world)};
    size_t warm_calls = 0;
    for (int round = 0; round < 40; round++) {
        warm_calls = round == 10 ? heap.calls : warm_calls;
        assert_ok(rp_world_restore(world, ring[0]));
        for (int i = 0; i < RING; i++) {
            assert_ok(rp_world_step(world));
            rp_snapshot_release(ring[i]);
            ring[i] = rp_world_snapshot(world);
            rp_world_hash(world);
        }
    }
    assert_int_equal(heap.calls, warm_calls);
    for (int i = 0; i < RING; i++) {
        rp_snapshot_release(ring[i]);
    }
}

static void a_warm_rollback_of_births_and_deaths_never_calls_the_allocator(void **state) {
    rp_world *world = *state;
    grow_a_colony(world);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    size_t warm_calls = 0;
    for (int round = 0; round < 10; round++) {
        warm_calls = round == 5 ? heap.calls : warm_calls;
        step_times(world, 8);
        rp_snapshot_release(rp_world_snapshot(world));
        assert_ok(rp_world_restore(world, snapshot));
    }
    assert_int_equal(heap.calls, warm_calls);
    rp_snapshot_release(snapshot);
}

enum { ROCKS = 64 * 1000, SNAPSHOTS = 10 };

// What a series of kept snapshots allocates, when each follows writes to the first `written` rocks.
static size_t bytes_for_snapshots(rp_world *world, uint32_t written, rp_snapshot **kept) {
    size_t before = heap.allocated_bytes;
    for (int i = 0; i < SNAPSHOTS; i++) {
        RP_FOR_EACH (world, rock, RP_READ(Stone, stone)) {
            if (rock.index < written) {
                rp_get(world, rock, Stone)->weight = stone->weight + 1;
            }
        }
        kept[i] = rp_world_snapshot(world);
    }
    return heap.allocated_bytes - before;
}

static void snapshots_take_memory_in_proportion_to_what_was_written(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_many(world, Rock, ROCKS, NULL));
    rp_snapshot *kept[4][SNAPSHOTS];
    size_t all = bytes_for_snapshots(world, ROCKS, kept[0]);
    size_t half = bytes_for_snapshots(world, ROCKS / 2, kept[1]);
    size_t twentieth = bytes_for_snapshots(world, ROCKS / 20, kept[2]);
    size_t none = bytes_for_snapshots(world, 0, kept[3]);
    assert_in_range(half, all / 3, all * 2 / 3);
    assert_in_range(twentieth, 0, all / 10);
    assert_in_range(none, 0, all / 30);
    for (int i = 0; i < 4 * SNAPSHOTS; i++) {
        rp_snapshot_release(kept[i / SNAPSHOTS][i % SNAPSHOTS]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_restored_run_continues_as_if_never_interrupted),
        WORLD_TEST(a_fresh_world_continues_the_same_with_commands_pending),
        WORLD_TEST(snapshots_can_be_restored_in_any_order),
        BARE_TEST(a_fork_is_independent_and_outlives_its_origin),
        WORLD_TEST(a_snapshot_outlives_its_world),
        WORLD_TEST(a_snapshot_is_not_changed_by_later_writes),
        WORLD_TEST(a_snapshot_of_another_game_is_refused),
        WORLD_TEST(a_warm_loop_never_calls_the_allocator),
        WORLD_TEST(a_warm_rollback_of_births_and_deaths_never_calls_the_allocator),
        WORLD_TEST(snapshots_take_memory_in_proportion_to_what_was_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

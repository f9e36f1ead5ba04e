// A swarm's rows as the host sees them, and as state.
#include "support.h"

enum { CAPACITY = 10000 };

RP_SWARM(Shot, RP_FIELD(int32_t, power), RP_FIELD(rp_actor, owner), RP_FIELD(rp_string, label),
         RP_FIELD(float, glow, .unhashed = true), RP_ARRAY(int16_t, marks, 3),
         RP_BOUNDED(uint8_t, trail, 2), RP_STATE(RP_FIELD(double, age)));
RP_DEFINE_SWARM(Shot, .name = "shot", .capacity = CAPACITY, .defaults = {.power = 7});

RP_SWARM(Pair, RP_FIELD(int32_t, left), RP_FIELD(int32_t, right));
RP_DEFINE_SWARM(Pair, .name = "pair", .capacity = 3);

RP_SWARM(Dust, RP_FIELD(int32_t, size));
RP_DEFINE_SWARM(Dust, .capacity = 1000000);

RP_COMMAND(Meddle, RP_FIELD(bool, rejects));

static rp_status meddle(const Meddle *self, rp_world *world, uint32_t player UNUSED) {
    assert_ok(rp_set_row(world, Shot, 1, (Shot){.power = -1}));
    assert_ok(rp_retire_row(world, Shot, 2));
    rp_get_columns(world, Shot).power[70] = -2;
    assert_ok(rp_clear_rows(world, Pair));
    assert_ok(rp_spawn_row(world, Pair, NULL, (Pair){5, 6}));
    assert_ok(rp_spawn_rows(world, Shot, NULL, 5000, NULL));
    return self->rejects ? rp_reject(world, "no") : RP_OK;
}

RP_DEFINE_COMMAND(Meddle, .run = meddle);

static uint32_t shoot(rp_world *world, int32_t power) {
    uint32_t index = RP_NO_INDEX;
    assert_ok(rp_spawn_row(world, Shot, &index, (Shot){.power = power}));
    return index;
}

static void shoot_many(rp_world *world, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        shoot(world, i + 1);
    }
}

static Shot shot_at(rp_world *world, uint32_t index) {
    Shot shot;
    assert_ok(rp_get_row(world, Shot, index, &shot));
    return shot;
}

static void a_row_keeps_every_kind_of_field(void **state) {
    rp_world *world = *state;
    rp_actor owner;
    assert_ok(rp_actor_spawn(world, NULL, &owner));
    shoot_many(world, 70);
    assert_ok(rp_set_row(world, Shot, 69, (Shot){3, owner, {{0}}, 2, {4, 5, 6}, {1, {9}}, {8}}));

    Shot shot = shot_at(world, 69);
    Shot_const_columns columns = rp_read_columns(world, Shot);
    assert_same_actor(shot.owner, owner);
    assert_int_equal(shot.power + shot.marks[2] + shot.trail.items[0], 18);
    assert_true(shot.state.age == 8 && columns.state[69].age == 8);
    assert_int_equal(columns.marks[69][1], 5);
    assert_int_equal(columns.power[68], 69);
    assert_ptr_equal(rp_swarm_read_column(world, RP_COMPONENT_OF(Shot), "marks"), columns.marks);
}

static void a_spawn_takes_the_lowest_free_index(void **state) {
    rp_world *world = *state;
    uint32_t indices[4];
    shoot_many(world, 5000);
    assert_ok(rp_retire_row(world, Shot, 4500));
    assert_ok(rp_retire_row(world, Shot, 130));
    assert_ok(rp_retire_row(world, Shot, 3));
    step_times(world, 1);

    const Shot rows[] = {{.power = -1}, {.power = -2}, {.power = -3}, {.power = -4}};
    assert_ok(rp_spawn_rows(world, Shot, rows, 4, indices));
    assert_memory_equal(indices, ((uint32_t[]){3, 130, 4500, 5000}), sizeof indices);
    assert_int_equal(shot_at(world, 4500).power, -3);
    assert_int_equal(shot_at(world, 4501).power, 4502);
    assert_ok(rp_spawn_rows(world, Shot, NULL, 2, NULL));
    assert_int_equal(shot_at(world, 5002).power, 7);
}

static void a_full_swarm_refuses_and_stays_as_it_was(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_rows(world, Pair, NULL, 2, NULL));
    uint64_t hash = rp_world_hash(world);

    assert_int_equal(rp_spawn_rows(world, Pair, NULL, 2, NULL), RP_FULL);
    assert_int_equal(rp_spawn_rows(world, Pair, NULL, UINT32_MAX, NULL), RP_FULL);
    assert_int_equal(rp_world_hash(world), hash);
    assert_ok(rp_spawn_row(world, Pair, NULL, (Pair){0}));
    assert_int_equal(rp_spawn_row(world, Pair, NULL, (Pair){0}), RP_FULL);
    assert_mentions(rp_world_error(world), "\"pair\"", "full", "capacity of 3");
}

static void a_retired_row_lives_until_the_boundary(void **state) {
    rp_world *world = *state;
    shoot_many(world, 2);
    assert_ok(rp_retire_row(world, Shot, 0));
    assert_ok(rp_retire_row(world, Shot, 0));
    assert_int_equal(shot_at(world, 0).power, 1);
    assert_int_equal(shoot(world, 3), 2);

    step_times(world, 1);
    assert_int_equal(rp_row_count(world, Shot), 2);
    assert_int_equal(rp_retire_row(world, Shot, 0), RP_NOT_PRESENT);
    assert_int_equal(shoot(world, 4), 0);
    step_times(world, 1);
    assert_true(rp_row_alive(world, Shot, 0));
}

static void a_clear_takes_waiting_retirements_with_it(void **state) {
    rp_world *world = *state;
    uint64_t empty = rp_world_hash(world);
    shoot_many(world, 200);
    assert_ok(rp_retire_row(world, Shot, 0));
    assert_ok(rp_clear_rows(world, Shot));
    assert_int_equal(rp_world_hash(world), empty);
    assert_null(rp_read_columns(world, Shot).power);

    assert_int_equal(shoot(world, 1), 0);
    step_times(world, 1);
    assert_int_equal(rp_row_count(world, Shot), 1);
}

static void live_indices_come_in_order(void **state) {
    rp_world *world = *state;
    shoot_many(world, 4200);
    RP_FOR_EACH_ROW (world, Shot, index) {
        if (index != 63 && index != 64 && index != 4100) {
            assert_ok(rp_retire_row(world, Shot, index));
        }
    }
    step_times(world, 1);
    RP_FOR_EACH_ROW (world, Shot, index) {
        note("%u", (unsigned)index);
    }
    assert_notes("63 64 4100");
    assert_int_equal(rp_row_extent(world, Shot), 4101);
    assert_false(rp_row_alive(world, Shot, RP_NO_INDEX));
    assert_int_equal(rp_next_row(world, Shot, RP_NO_INDEX), RP_NO_INDEX);
}

static void bad_calls_are_refused(void **state) {
    rp_world *world = *state;
    const rp_component *swarm = RP_COMPONENT_OF(Shot);
    const Shot rows[] = {{.power = 1}, {.trail.count = 3}};
    void *columns[2] = {world, world};
    shoot(world, 1);
    uint64_t hash = rp_world_hash(world);

    assert_int_equal(rp_spawn_rows(world, Shot, rows, 2, NULL), RP_OUT_OF_BOUNDS);
    assert_int_equal(rp_set_row(world, Shot, 0, rows[1]), RP_OUT_OF_BOUNDS);
    assert_int_equal(rp_set_row(world, Shot, CAPACITY, rows[0]), RP_NOT_PRESENT);
    assert_int_equal(rp_swarm_set(world, swarm, 0, NULL, sizeof(Shot)), RP_WRONG_TYPE);
    assert_int_equal(rp_swarm_spawn(world, swarm, rows, 4, 1, NULL), RP_WRONG_TYPE);
    assert_int_equal(rp_swarm_get_columns(world, swarm, columns, 2), RP_WRONG_TYPE);
    assert_null(columns[1]);
    assert_int_equal(rp_swarm_clear(world, RP_COMPONENT_OF(Meddle)), RP_UNKNOWN_COMPONENT);
    assert_int_equal(rp_swarm_retire(world, NULL, 0), RP_UNKNOWN_COMPONENT);
    assert_null(rp_swarm_get_column(world, swarm, "powr"));
    assert_mentions(rp_world_error(world), "\"powr\"", "\"power\"");
    assert_int_equal(rp_world_hash(world), hash);
}

static void the_hash_sees_values_fields_and_retirements(void **state) {
    rp_world *world = *state;
    shoot(world, 1);
    assert_ok(rp_spawn_row(world, Pair, NULL, (Pair){1, 2}));
    uint64_t hash = rp_world_hash(world);

    rp_get_columns(world, Shot).glow[0] = 5;
    rp_get_columns(world, Shot).trail[0].items[1] = 5;
    assert_int_equal(rp_world_hash(world), hash);
    assert_ok(rp_set_row(world, Pair, 0, (Pair){2, 1}));
    assert_int_not_equal(rp_world_hash(world), hash);
    Pair_columns pairs = rp_get_columns(world, Pair);
    pairs.left[0] = 1;
    pairs.right[0] = 2;
    assert_int_equal(rp_world_hash(world), hash);
    assert_ok(rp_retire_row(world, Pair, 0));
    assert_int_not_equal(rp_world_hash(world), hash);
}

static void dead_rows_are_zero_and_unhashed(void **state) {
    rp_world *world = *state;
    shoot_many(world, 130);
    for (uint32_t i = 60; i < 129; i++) {
        assert_ok(rp_retire_row(world, Shot, i));
    }
    step_times(world, 1);
    uint64_t hash = rp_world_hash(world);
    rp_snapshot *snapshot = rp_world_snapshot(world);

    Shot_columns columns = rp_get_columns(world, Shot);
    assert_int_equal(columns.power[60] | columns.power[100], 0);
    columns.power[60] = columns.power[100] = 9;
    assert_int_equal(rp_world_hash(world), hash);
    assert_int_equal(rp_read_columns(world, Shot).power[100], 0);

    shoot_many(world, 69);
    assert_ok(rp_world_restore(world, snapshot));
    assert_int_equal(rp_read_columns(world, Shot).power[100], 0);
    rp_snapshot_release(snapshot);
}

static void continue_after_restore(rp_world *world, const rp_snapshot *snapshot, uint64_t hash) {
    assert_ok(rp_world_restore(world, snapshot));
    assert_int_equal(rp_world_hash(world), hash);
    assert_int_equal(rp_row_count(world, Shot), 5000);
    assert_int_equal(rp_row_extent(world, Shot), 5000);
    assert_true(rp_alive(world, shot_at(world, 9).owner));
    assert_string_equal(rp_string_text(world, shot_at(world, 9).label), "tracer");
    step_times(world, 1);
    assert_int_equal(shoot(world, 1), 4100);
    assert_int_equal(shoot(world, 1), 5000);
}

static void a_restore_brings_back_rows_and_retirements_in_any_world(void **state) {
    rp_world *world = *state, *other = fresh_world(world);
    Shot shot = {.label = rp_string_intern(world, "tracer")};
    assert_ok(rp_actor_spawn(world, NULL, &shot.owner));
    shoot_many(world, 5000);
    assert_ok(rp_set_row(world, Shot, 9, shot));
    assert_ok(rp_retire_row(world, Shot, 4100));
    uint64_t hash = rp_world_hash(world);
    rp_snapshot *snapshot = rp_world_snapshot(world);

    continue_after_restore(other, snapshot, hash);
    shoot_many(world, 4000);
    step_times(world, 1);
    continue_after_restore(world, snapshot, hash);
    assert_ok(rp_clear_rows(world, Shot));
    step_times(world, 1);
    continue_after_restore(world, snapshot, hash);
    assert_int_equal(rp_world_hash(world), rp_world_hash(other));
    rp_snapshot_release(snapshot);
    rp_world_destroy(other);
}

static void only_live_rows_keep_their_strings(void **state) {
    rp_world *world = *state;
    rp_string kept = rp_string_intern(world, "kept"), lost = rp_string_intern(world, "lost");
    assert_ok(rp_spawn_row(world, Shot, NULL, (Shot){.label = lost}));
    assert_ok(rp_spawn_row(world, Shot, NULL, (Shot){.label = kept}));
    assert_ok(rp_retire_row(world, Shot, 0));
    for (int i = 0; i < 20000; i++) {
        char text[80];
        (void)snprintf(text, sizeof text, "%064d", i);
        rp_string_intern(world, text);
    }
    step_times(world, 1);
    assert_string_equal(rp_string_text(world, kept), "kept");
    assert_string_equal(rp_string_text(world, lost), "");
}

static void a_rejected_command_leaves_no_trace(void **state) {
    rp_world *world = *state;
    shoot_many(world, 100);
    assert_ok(rp_spawn_rows(world, Pair, NULL, 2, NULL));
    rp_world *untouched = rp_world_fork(world);

    assert_ok(rp_issue(world, 0, Meddle, (Meddle){true}));
    step_times(world, 2);
    step_times(untouched, 2);
    assert_int_equal(rp_world_hash(world), rp_world_hash(untouched));
    assert_int_equal(rp_row_count(world, Shot), 100);
    assert_int_equal(rp_row_extent(world, Shot), 100);
    assert_int_equal(shoot(world, 1), 100);

    assert_ok(rp_issue(world, 0, Meddle, (Meddle){false}));
    step_times(world, 1);
    assert_int_equal(rp_row_count(world, Shot), 5100);
    assert_int_equal(shot_at(world, 70).power, -2);
    assert_int_equal(rp_next_row(world, Pair, 0), 2);
    rp_world_destroy(untouched);
}

static void memory_and_snapshots_follow_use_and_not_capacity(void **state) {
    rp_world *world = *state;
    rp_snapshot_release(rp_world_snapshot(world));
    assert_in_range(heap.live_bytes, 0, 200000);
    assert_ok(rp_spawn_rows(world, Dust, NULL, 100, NULL));
    size_t before = heap.allocated_bytes;
    rp_snapshot_release(rp_world_snapshot(world));
    assert_in_range(heap.allocated_bytes - before, 0, 20000);
}

static void *allocate_until_spent(void *context, size_t size_bytes, size_t alignment UNUSED) {
    int *allowance = context;
    return (*allowance)-- ? aligned_alloc(64, (size_bytes + 63) / 64 * 64) : NULL;
}

static void release(void *context UNUSED, void *memory, size_t size_bytes UNUSED) {
    free(memory);
}

static void a_spawn_without_memory_makes_no_row(void **state) {
    rp_status status = RP_OUT_OF_MEMORY;
    int failures = 0;
    for (; status; failures++) {
        int allowance = -1;
        rp_world_options options = {.allocator = {allocate_until_spent, release, &allowance}};
        rp_world *world = rp_world_create(rp_world_game(*state), &options, NULL);
        uint64_t hash = rp_world_hash(world);
        allowance = failures;
        status = rp_spawn_rows(world, Shot, NULL, 9000, NULL);
        allowance = -1;
        if (status) {
            assert_int_equal(status, RP_OUT_OF_MEMORY);
            assert_int_equal(rp_world_hash(world), hash);
            assert_ok(rp_spawn_rows(world, Shot, NULL, 9000, NULL));
        }
        assert_int_equal(rp_row_extent(world, Shot), 9000);
        assert_int_equal(rp_read_columns(world, Shot).power[8999], 7);
        rp_world_destroy(world);
    }
    assert_true(failures > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_row_keeps_every_kind_of_field),
        WORLD_TEST(a_spawn_takes_the_lowest_free_index),
        WORLD_TEST(a_full_swarm_refuses_and_stays_as_it_was),
        WORLD_TEST(a_retired_row_lives_until_the_boundary),
        WORLD_TEST(a_clear_takes_waiting_retirements_with_it),
        WORLD_TEST(live_indices_come_in_order),
        WORLD_TEST(bad_calls_are_refused),
        WORLD_TEST(the_hash_sees_values_fields_and_retirements),
        WORLD_TEST(dead_rows_are_zero_and_unhashed),
        WORLD_TEST(a_restore_brings_back_rows_and_retirements_in_any_world),
        WORLD_TEST(only_live_rows_keep_their_strings),
        WORLD_TEST(a_rejected_command_leaves_no_trace),
        WORLD_TEST(memory_and_snapshots_follow_use_and_not_capacity),
        WORLD_TEST(a_spawn_without_memory_makes_no_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// A system runs adjacent full tiles in one loop, and each row must still get what is its own.
#include "units.h"

// More than a page of tiles, and a last tile that is not full.
enum { COUNT = 70 * 64 + 9 };

static rp_actor actors[COUNT];

RP_SYSTEM(count_rows, RP_WRITE(Health, health), RP_WRITE(Round, round), RP_WITHOUT(Frozen)) {
    assert_same_actor(actor, actors[health->hp]);
    assert_true(!round->score || round->winner.index < actor.index);
    round->score++;
    round->winner = actor;
    health->hp += COUNT;
}

RP_SYSTEM(check_optionals, RP_READ(Health, health), RP_READ_OPTIONAL(Weapon, weapon),
          RP_READ_OPTIONAL(Frozen, frozen)) {
    assert_int_equal(weapon != NULL, rp_job_has(job, actor, Weapon));
    assert_int_equal(frozen != NULL, rp_job_has(job, actor, Frozen));
    assert_true(!weapon || weapon->damage == health->hp % COUNT);
}

RP_SYSTEM(count_frozen, RP_READ(Frozen, frozen), RP_READ(Health, health), RP_WRITE(Round, round)) {
    assert_same_actor(actor, actors[health->hp % COUNT]);
    round->score += COUNT;
}

RP_SYSTEM(check_pairs, RP_READ(Health, health), RP_READ(Weapon, weapon),
          RP_READ(rp_transform, transform)) {
    assert_int_equal(weapon->damage, health->hp % COUNT);
    assert_true(transform->scale.x == 1);
}

RP_DEFINE_GAME(.update = RP_LIST(count_rows, check_optionals, count_frozen, check_pairs));

static void populate(rp_world *world) {
    assert_ok(rp_spawn_many(world, Peasant, COUNT, actors));
    for (int i = 0; i < COUNT; i++) {
        rp_get(world, actors[i], Health)->hp = i;
    }
    rp_get_resource(world, Round)->score = 0;
}

static void arm(rp_world *world, int i) {
    assert_ok(rp_put(world, actors[i], Weapon, (Weapon){.damage = i}));
}

static void expect_each_row_once(rp_world *world, int frozen_count) {
    assert_ok(rp_world_step(world));
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(rp_read(world, actors[i], Health)->hp,
                         rp_has(world, actors[i], Frozen) ? i : i + COUNT);
    }
    const Round *round = rp_read_resource(world, Round);
    assert_int_equal(round->score, COUNT - frozen_count + frozen_count * COUNT);
    assert_same_actor(round->winner, actors[COUNT - 1]);
}

static void rows_keep_their_handles_and_share_one_resource(void **state) {
    rp_world *world = *state;
    populate(world);
    assert_ok(rp_despawn(world, actors[200]));
    actors[200] = rp_spawn(world, Peasant);
    rp_get(world, actors[200], Health)->hp = 200;
    expect_each_row_once(world, 0);
}

static void optional_terms_follow_each_tile(void **state) {
    rp_world *world = *state;
    populate(world);
    for (int i = 0; i < COUNT; i += 3) {
        arm(world, i);
    }
    expect_each_row_once(world, 0);
}

static void blocks_that_lie_out_of_order_are_not_joined(void **state) {
    rp_world *world = *state;
    populate(world);
    for (int i = COUNT; i-- > 0;) {
        arm(world, i);
    }
    expect_each_row_once(world, 0);
}

static void markers_select_whole_tiles_and_single_rows(void **state) {
    rp_world *world = *state;
    populate(world);
    for (int i = 2 * 64; i < 5 * 64; i++) {
        assert_ok(rp_add(world, actors[i], Frozen));
    }
    assert_ok(rp_add(world, actors[9 * 64 + 1], Frozen));
    expect_each_row_once(world, 3 * 64 + 1);
}

static void rows_run_once_and_in_order_around_holes_of_every_shape(void **state) {
    rp_world *world = *state;
    populate(world);
    uint64_t holes[70] = {[64] = ~UINT64_C(1),     // One row, at the bottom.
                          [65] = ~UINT64_C(0xFF0), // A long run with no full group of eight.
                          [66] = UINT64_C(0x0001000100010000), // Four runs.
                          [67] = UINT64_C(0xFF0000FF000000FF), // Nothing but full groups.
                          [68] = UINT64_C(0x1111111111111111),
                          [69] = UINT64_MAX >> 1};
    for (int tile = 0; tile < 64; tile++) {
        holes[tile] = UINT64_C(1) << tile;
    }
    int frozen_count = 0;
    for (int i = 0; i < 70 * 64; i++) {
        if (holes[i / 64] >> i % 64 & 1) {
            assert_ok(rp_add(world, actors[i], Frozen));
            frozen_count++;
        }
    }
    expect_each_row_once(world, frozen_count);
}

// The first page is sifted whole, and the second tile by tile.
static void every_term_narrows_the_rows_of_long_and_short_pages(void **state) {
    rp_world *world = *state;
    size_t armed_and_frozen = 0, only_armed = 0;
    populate(world);
    for (int i = 0; i < COUNT; i++) {
        bool armed = i % 2, frozen = i % 3, active = i % 5;
        if (armed) {
            arm(world, i);
        }
        if (frozen) {
            assert_ok(rp_add(world, actors[i], Frozen));
        }
        assert_ok(rp_set_active(world, actors[i], active));
        armed_and_frozen += active && armed && frozen;
        only_armed += active && armed && !frozen;
    }
    rp_term terms[] = {{RP_COMPONENT_OF(Health), RP_ACCESS_READ},
                       {RP_COMPONENT_OF(Weapon), RP_ACCESS_READ},
                       {RP_COMPONENT_OF(Frozen), RP_ACCESS_WITH},
                       {0}};
    assert_int_equal(rp_query_count(world, terms), armed_and_frozen);
    terms[2].access = RP_ACCESS_WITHOUT;
    assert_int_equal(rp_query_count(world, terms), only_armed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(rows_keep_their_handles_and_share_one_resource),
        WORLD_TEST(optional_terms_follow_each_tile),
        WORLD_TEST(blocks_that_lie_out_of_order_are_not_joined),
        WORLD_TEST(markers_select_whole_tiles_and_single_rows),
        WORLD_TEST(rows_run_once_and_in_order_around_holes_of_every_shape),
        WORLD_TEST(every_term_narrows_the_rows_of_long_and_short_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

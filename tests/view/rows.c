// Where a swarm's rows are drawn.
#include "stage.h"

#define SPARKS RP_COMPONENT_OF(Spark)

static void rows_are_drawn_between_their_steps_in_the_order_of_indices(void **state) {
    enum { COUNT = 5000 };
    static rp_vec3 positions[COUNT];
    rp_world *world = *state;
    for (int i = 0; i < COUNT; i++)
        spark(world, (float)i, i == 200 ? 1 : 0);
    assert_ok(rp_retire_row(world, Spark, 70));
    rp_pacer *pacer = rp_pacer_create(world, NULL);
    assert_ok(rp_pacer_advance(pacer, 1.25 * STEP, NULL));
    assert_int_equal(rp_pacer_row_positions(pacer, SPARKS, positions, COUNT), COUNT - 1);
    for (int i = 0; i < COUNT; i++)
        if (i != 70)
            assert_near(positions[i - (i > 70)], i == 200 ? 0 : (float)i + 0.25f, 0, 0);
    positions[10].y = 7;
    assert_int_equal(rp_pacer_row_positions(pacer, SPARKS, positions, 10), COUNT - 1);
    assert_true(positions[10].y == 7);
    assert_int_equal(rp_pacer_row_positions(pacer, SPARKS, NULL, 0), COUNT - 1);
    rp_pacer_destroy(pacer);
}

static void a_flat_position_has_a_z_of_zero(void **state) {
    rp_world *world = *state;
    rp_vec3 positions[64];
    for (int i = 0; i < 64; i++)
        assert_ok(rp_spawn_row(world, Dot, NULL, (Dot){1, {(float)i, 0}}));
    rp_pacer *pacer = rp_pacer_create(world, NULL);
    assert_ok(rp_pacer_advance(pacer, 1.5 * STEP, NULL));
    assert_int_equal(rp_pacer_row_positions(pacer, RP_COMPONENT_OF(Dot), positions, 64), 64);
    assert_near(positions[63], 63, 1, 0);
    rp_pacer_destroy(pacer);
}

static void a_row_is_new_although_its_index_was_in_use(void **state) {
    rp_world *world = *state;
    rp_vec3 positions[2];
    spark(world, 0, 0);
    spark(world, 10, 0);
    assert_ok(rp_retire_row(world, Spark, 0));
    rp_pacer *pacer = rp_pacer_create(world, NULL);
    assert_ok(rp_pacer_advance(pacer, 1.5 * STEP, NULL));
    assert_int_equal(spark(world, 80, 0), 0);
    assert_true(rp_pacer_row_jumped(pacer, SPARKS, 0) && !rp_pacer_row_jumped(pacer, SPARKS, 1));
    rp_pacer_row_positions(pacer, SPARKS, positions, 2);
    assert_true(positions[0].x == 80 && positions[1].x == 10.5f);
    assert_ok(rp_pacer_advance(pacer, STEP, NULL));
    assert_false(rp_pacer_row_jumped(pacer, SPARKS, 0));
    assert_ok(rp_teleport_row(world, Spark, 1));
    assert_int_equal(rp_teleport_row(world, Spark, 2), RP_NOT_PRESENT);
    rp_pacer_row_positions(pacer, SPARKS, positions, 2);
    assert_true(positions[0].x == 80.5f && positions[1].x == 12);
    rp_pacer_destroy(pacer);
}

static void a_previous_row_is_copied_whole(void **state) {
    rp_world *world = *state;
    Spark row;
    spark(world, 3, 50);
    rp_pacer *pacer = rp_pacer_create(world, NULL);
    assert_int_equal(rp_pacer_previous_row(pacer, SPARKS, 0, &row, sizeof row), RP_NOT_PRESENT);
    assert_ok(rp_pacer_advance(pacer, 2 * STEP, NULL));
    spark(world, 0, 0);
    assert_ok(rp_pacer_previous_row(pacer, SPARKS, 0, &row, sizeof row));
    assert_true(row.position.x == 4 && row.wrap == 50);
    assert_int_equal(rp_pacer_previous_row(pacer, SPARKS, 1, &row, sizeof row), RP_NOT_PRESENT);
    assert_int_equal(rp_pacer_previous_row(pacer, SPARKS, RP_NO_INDEX, &row, sizeof row),
                     RP_NOT_PRESENT);
    assert_int_equal(rp_pacer_previous_row(pacer, SPARKS, 0, &row, 1), RP_WRONG_TYPE);
    assert_int_equal(rp_pacer_previous_row(pacer, NULL, 0, &row, 1), RP_UNKNOWN_COMPONENT);
    rp_pacer_destroy(pacer);
}

int test_rows(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(rows_are_drawn_between_their_steps_in_the_order_of_indices),
        WORLD_TEST(a_flat_position_has_a_z_of_zero),
        WORLD_TEST(a_row_is_new_although_its_index_was_in_use),
        WORLD_TEST(a_previous_row_is_copied_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

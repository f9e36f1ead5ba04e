// Subscripts inside typed paths, which are checked when the call runs.
#include "support.h"

RP_STRUCT(Row, RP_ARRAY(int32_t, cells, 3));
RP_COMPONENT(Board, RP_ARRAY(int32_t, pair, 2), RP_FIELD(int32_t, neighbour),
             RP_ARRAY(Row, rows, 2), RP_BOUNDED(rp_vec3, bag, 4));
RP_COMPONENT(Bare, RP_ARRAY(int32_t, pair, 2), RP_FIELD(int32_t, neighbour));

static void board_changed(Board *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED,
                          const char *path) {
    note("%s", path);
}

RP_DEFINE_COMPONENT(Board, .defaults = {.bag = {.count = 2}}, .on_changed = board_changed);
RP_DEFINE_COMPONENT(Bare);
RP_DEFINE_ACTOR(Table, .components = RP_LIST(Board, Bare));

RP_SYSTEM(scribble, RP_WITH(Board)) {
    for (int i = 1; i <= 2; i++) {
        rp_queue_set_field(job, actor, Board, pair[i], 7);
        rp_queue_set_field(job, actor, Board, rows[i].cells[i + 1], 8);
    }
}
RP_DEFINE_GAME(.update = RP_LIST(scribble));

static void a_subscript_past_its_array_does_not_reach_the_next_field(void **state) {
    rp_world *world = *state;
    rp_actor table = rp_spawn(world, Table);
    uint64_t before = rp_world_hash(world);
    int32_t got = 9;
    for (int i = -1; i <= 2; i += 3) {
        assert_int_equal(rp_set_field(world, table, Bare, pair[i], 7), RP_OUT_OF_BOUNDS);
        assert_int_equal(rp_get_field(world, table, Bare, pair[i], &got), RP_OUT_OF_BOUNDS);
        assert_int_equal(rp_set_field(world, table, Board, rows[i].cells[0], 7), RP_OUT_OF_BOUNDS);
        assert_int_equal(rp_set_field(world, table, Board, bag.items[i].x, 7), RP_OUT_OF_BOUNDS);
    }
    assert_int_equal(got, 9);
    assert_int_equal(rp_world_hash(world), before);
    assert_notes("");
}

static void on_changed_gets_variable_subscripts_as_numbers(void **state) {
    rp_world *world = *state;
    rp_actor table = rp_spawn(world, Table);
    int i = 1, j = 2;
    assert_ok(rp_set_field(world, table, Board, pair[i], 5));
    assert_ok(rp_set_field(world, table, Board, bag.items[i].y, 6));
    assert_ok(rp_set_field(world, table, Board, rows[i].cells[j], 7));
    assert_ok(rp_set_element(world, table, Board, rows[i].cells, 0, 8));
    assert_notes("pair[1] bag.items[1].y rows[1].cells[2] rows[1].cells[0]");
    int32_t got = 0;
    assert_ok(rp_get_field(world, table, Board, rows[i].cells[j], &got));
    const Board *board = rp_read(world, table, Board);
    note("%d %g %d %d", board->pair[1], board->bag.items[1].y, got, board->rows[1].cells[0]);
    assert_notes("5 6 7 8");
}

static void a_systems_subscripts_are_checked_and_spelt_too(void **state) {
    rp_world *world = *state;
    rp_actor table = rp_spawn(world, Table);
    assert_ok(rp_world_step(world));
    assert_notes("pair[1] rows[1].cells[2]");
    assert_int_equal(rp_read(world, table, Board)->neighbour, 0);
    assert_mentions(logged(), "pair[", "rows[", rp_status_text(RP_OUT_OF_BOUNDS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_subscript_past_its_array_does_not_reach_the_next_field),
        WORLD_TEST(on_changed_gets_variable_subscripts_as_numbers),
        WORLD_TEST(a_systems_subscripts_are_checked_and_spelt_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

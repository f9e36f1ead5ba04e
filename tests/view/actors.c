// Where actors are drawn. Each test's pacer is a quarter of the way through a step.
#include "stage.h"

static rp_pacer *pacer;

static rp_world *paced(void **state) {
    pacer = rp_pacer_create(*state, NULL);
    assert_ok(rp_pacer_advance(pacer, STEP / 4, NULL));
    return *state;
}

static void step(void) {
    assert_ok(rp_pacer_advance(pacer, STEP, NULL));
}

#define assert_drawn(actor, ...) assert_near(rp_pacer_matrix(pacer, actor).origin, __VA_ARGS__)

static void the_previous_values_are_those_before_the_latest_step(void **state) {
    rp_world *world = paced(state);
    rp_actor actor = mover(world, 4, 0), doomed = mover(world, 1, 0);
    assert_ok(rp_pacer_advance(pacer, 3 * STEP, NULL));
    assert_ok(rp_add(world, actor, Flag));
    assert_ok(rp_despawn(world, doomed));
    assert_int_equal(rp_previous(pacer, actor, Mover)->steps, 2);
    assert_int_equal(rp_previous(pacer, doomed, Mover)->steps, 2);
    assert_near(rp_previous(pacer, actor, rp_transform)->position, 8, 0, 0);
    assert_null(rp_previous(pacer, actor, Flag));
    assert_null(rp_previous(pacer, RP_NULL_ACTOR, Mover));
    assert_drawn(actor, 9, 0, 0);
    step();
    assert_non_null(rp_previous(pacer, actor, Flag));
    assert_null(rp_previous(pacer, doomed, Mover));
    rp_pacer_destroy(pacer);
}

static void a_new_actor_has_jumped_also_in_a_used_slot(void **state) {
    rp_world *world = paced(state);
    rp_actor old = mover(world, 4, 0);
    step();
    assert_ok(rp_despawn(world, old));
    rp_actor heir = mover(world, 4, 0), last = heir;
    assert_int_equal(heir.index, old.index);
    for (int i = 0; i < 5000; i++)
        last = mover(world, 4, 0);
    assert_ok(rp_set_position(world, heir, (rp_vec3){20, 0, 0}));
    assert_true(rp_pacer_jumped(pacer, heir) && rp_pacer_jumped(pacer, last));
    assert_null(rp_previous(pacer, heir, Mover));
    assert_drawn(heir, 20, 0, 0);
    step();
    assert_drawn(heir, 21, 0, 0);
    assert_drawn(last, 1, 0, 0);
    rp_pacer_destroy(pacer);
}

static void a_teleport_takes_the_descendants_along_for_one_step(void **state) {
    rp_world *world = paced(state);
    rp_actor parent = mover(world, 4, 6), child = child_of(world, parent, mover(world, 8, 0));
    rp_actor bystander = mover(world, 4, 0);
    step();
    assert_drawn(child, 3, 0, 0);
    step();
    assert_true(rp_pacer_jumped(pacer, parent) && rp_pacer_jumped(pacer, child));
    assert_drawn(parent, 0, 0, 0);
    assert_drawn(child, 16, 0, 0);
    assert_drawn(bystander, 5, 0, 0);
    step();
    assert_drawn(parent, 1, 0, 0);
    assert_ok(rp_teleport(world, child, (rp_vec3){0, 7, 0}));
    assert_drawn(child, 4, 7, 0);
    assert_false(rp_pacer_jumped(pacer, parent));
    rp_pacer_destroy(pacer);
}

static void a_child_follows_its_parents_arc(void **state) {
    rp_world *world = paced(state);
    rp_actor hub = mover(world, 0, 0), rim = child_of(world, hub, mover(world, 0, 0));
    assert_ok(rp_set_position(world, rim, (rp_vec3){2, 0, 0}));
    step();
    assert_ok(rp_set_rotation_euler(world, hub, (rp_vec3){0, 0, 120}));
    assert_ok(rp_set_scale(world, hub, (rp_vec3){5, 5, 5}));
    assert_drawn(rim, 3.4641016f, 2, 0);
    // The short way round, and by a small angle.
    assert_ok(rp_set_scale(world, hub, (rp_vec3){1, 1, 1}));
    assert_ok(rp_set_rotation_euler(world, hub, (rp_vec3){0, 0, 240}));
    assert_drawn(rim, 1.7320508f, -1, 0);
    assert_ok(rp_set_rotation_euler(world, hub, (rp_vec3){0, 0, 4}));
    assert_drawn(rim, 1.9996954f, 0.0349048f, 0);
    rp_pacer_destroy(pacer);
}

static void an_actor_with_another_parent_slides_from_where_it_was(void **state) {
    rp_world *world = paced(state);
    rp_actor from = mover(world, 0, 0), to = mover(world, 0, 0);
    rp_actor cargo = child_of(world, from, mover(world, 0, 0));
    rp_actor label = child_of(world, cargo, mover(world, 0, 0));
    assert_ok(rp_set_position(world, from, (rp_vec3){100, 0, 0}));
    assert_ok(rp_set_position(world, to, (rp_vec3){0, 8, 0}));
    assert_ok(rp_set_position(world, label, (rp_vec3){0, 0, 1}));
    step();
    assert_ok(rp_set_parent(world, cargo, to));
    assert_ok(rp_despawn(world, from));
    assert_drawn(label, 75, 2, 1);
    assert_ok(rp_set_parent_in_place(world, cargo, RP_NULL_ACTOR));
    assert_drawn(label, 75, 2, 1);
    rp_pacer_destroy(pacer);
}

static void a_rejected_command_leaves_no_jump(void **state) {
    rp_world *world = paced(state);
    rp_actor actor = mover(world, 4, 0), other = mover(world, 4, 0);
    spark(world, 0, 0);
    assert_ok(rp_issue(world, 0, Warp, (Warp){actor, true}));
    step();
    assert_drawn(actor, 1, 0, 0);
    assert_false(rp_pacer_row_jumped(pacer, RP_COMPONENT_OF(Spark), 0));
    assert_ok(rp_issue(world, 0, Warp, (Warp){other, false}));
    assert_ok(rp_issue(world, 0, Warp, (Warp){actor, true}));
    step();
    assert_drawn(actor, 5, 0, 0);
    assert_drawn(other, 54, 0, 0);
    assert_true(rp_pacer_row_jumped(pacer, RP_COMPONENT_OF(Spark), 0));
    rp_pacer_destroy(pacer);
}

int test_actors(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_previous_values_are_those_before_the_latest_step),
        WORLD_TEST(a_new_actor_has_jumped_also_in_a_used_slot),
        WORLD_TEST(a_teleport_takes_the_descendants_along_for_one_step),
        WORLD_TEST(a_child_follows_its_parents_arc),
        WORLD_TEST(an_actor_with_another_parent_slides_from_where_it_was),
        WORLD_TEST(a_rejected_command_leaves_no_jump)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

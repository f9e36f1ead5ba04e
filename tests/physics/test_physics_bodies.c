// Shapes, kinds of body, layers, sleep, parents and 2D.
#include "stage.h"

static bool sleeps(rp_world *world, rp_actor actor) {
    return rp_read(world, actor, rp_physics)->state.asleep;
}

// Each support has its top at zero, and each falling shape reaches half a unit down.
static void drop(rp_collider falling, rp_collider under, bool support_first, bool planar) {
    stage *on = stage_create();
    rp_world *world = on->world;
    settings_of(world)->planar = planar;
    rp_physics support =
        under == RP_COLLIDER_MESH ? mesh_floor(world) : body_of(RP_MOTION_STATIC, under);
    support.size = (rp_vec3){20, 20, 20};
    support.radius = 10;
    support.height = 40;
    float level = under == RP_COLLIDER_CAPSULE ? -20 : under >= RP_COLLIDER_PLANE ? 0 : -10;
    if (support_first)
        place(world, support, 0, level, 0);
    rp_actor body = place(world, body_of(RP_MOTION_DYNAMIC, falling), 0, 1, 0);
    if (falling == RP_COLLIDER_CAPSULE)
        rp_set_rotation_euler(world, body, (rp_vec3){0, 0, 90});
    if (!support_first)
        place(world, support, 0, level, 0);
    run(world, 70);

    assert_near(rp_position(world, body).y, 0.5, 0.01);
    assert_true(sleeps(world, body));
    assert_int_equal(on->begins, 2);
    assert_int_equal(on->ends, 0);
    for (int i = 0; i < 2; i++) {
        const sighting *seen = &on->first[i];
        assert_near(seen->collision.normal.y, rp_actor_equal(seen->actor, body) ? 1 : -1, 1e-3);
        assert_near(seen->collision.point.y, 0, 0.06);
        assert_near(seen->collision.speed, sqrt(2 * G * 0.5), 0.2);
        assert_true(rp_actor_equal(seen->collision.other, on->first[1 - i].actor));
    }
    stage_destroy(on);
}

static void each_shape_comes_to_rest_on_each_other(void **state) {
    (void)state;
    for (rp_collider falling = RP_COLLIDER_BOX; falling <= RP_COLLIDER_CAPSULE; falling++)
        for (rp_collider under = RP_COLLIDER_BOX; under <= RP_COLLIDER_MESH; under++)
            for (int way = 0; way < 4; way++)
                drop(falling, under, way & 1, way & 2);
}

static void scale_sizes_a_shape_and_a_mesh(void **state) {
    rp_world *world = *state;
    rp_actor floor = place(world, mesh_floor(world), 0, 0, 0), box = place(world, BOX, 30, 2, 0);
    rp_actor ball = place(world, BALL, 0, 2, 5), missed = place(world, BALL, 0, 2, 30);
    rp_set_scale(world, floor, (rp_vec3){2, 1, 1});
    rp_set_scale(world, box, (rp_vec3){4, 3, 4});
    rp_set_scale(world, ball, (rp_vec3){1, 1, 2});
    run(world, 90);
    assert_near(rp_position(world, box).y, 1.5, 0.01);
    assert_near(rp_position(world, ball).y, 1, 0.01);
    assert_true(rp_position(world, missed).y < -5);
}

static void either_body_can_ignore_the_layer_of_the_other(void **state) {
    rp_world *world = *state;
    rp_physics ground = GROUND, ghost = BALL;
    ground.ignored_layers = UINT64_C(1) << 63;
    ghost.ignored_layers = 1;
    place(world, ground, 0, 0, 0);
    rp_actor plain = place(world, BALL, 0, 1, 0), ignoring = place(world, ghost, 3, 1, 0);
    rp_actor ignored = place(world, BALL, 6, 1, 0);
    rp_set_layer(world, ignored, 63);
    run(world, 90);
    assert_true(sleeps(world, plain));
    assert_true(rp_position(world, ignoring).y < -5 && rp_position(world, ignored).y < -5);

    rp_set_layer(world, plain, 63);
    run(world, 60);
    assert_true(rp_position(world, plain).y < -3);
}

static void a_kinematic_body_pushes_and_carries_and_is_not_pushed(void **state) {
    rp_world *world = *state;
    rp_physics deck = body_of(RP_MOTION_KINEMATIC, RP_COLLIDER_BOX), ram = deck;
    deck.size = (rp_vec3){6, 1, 6};
    deck.velocity = (rp_vec3){1, 0.5f, 0.5f};
    place(world, GROUND, 0, -0.5f, 0);
    rp_actor lift = place(world, deck, 0, 0, 0), rider = place(world, BOX, 0, 1, 0);
    rp_actor pusher = place(world, ram, 20, 0, 0), crate = place(world, BOX, 22, 0, 0);
    for (int i = 1; i <= 240; i++) {
        rp_set_position(world, pusher, (rp_vec3){20 + (float)i / 60, 0, 0});
        run(world, 1);
    }
    assert_near(rp_position(world, lift).y, 2, 1e-4);
    assert_near(rp_position(world, rider).y, 3, 0.01);
    assert_near(rp_vec3_distance(physics_of(world, rider)->velocity, deck.velocity), 0, 0.01);
    assert_near(rp_position(world, pusher).x, 24, 1e-4);
    assert_near(rp_position(world, crate).x, 25, 0.02);
}

static void a_kinematic_body_that_jumps_flings_nothing(void **state) {
    rp_world *world = *state;
    rp_actor deck = place(world, body_of(RP_MOTION_KINEMATIC, RP_COLLIDER_BOX), 0, 0, 0);
    rp_actor rider = place(world, BOX, 0, 1, 0);
    run(world, 60);
    rp_set_position(world, deck, (rp_vec3){0, 50, 0});
    run(world, 1);
    assert_near(physics_of(world, rider)->velocity.y, -G * DT, 1e-4);
}

static void a_body_with_a_fixed_rotation_stays_upright(void **state) {
    rp_world *world = *state;
    rp_physics walker = body_of(RP_MOTION_DYNAMIC, RP_COLLIDER_CAPSULE);
    walker.fixed_rotation = true;
    walker.velocity.x = 5;
    place(world, GROUND, 0, 0, 0);
    rp_actor hero = place(world, walker, 0, 1, 0);
    run(world, 120);
    assert_true(rp_rotation(world, hero).w == 1);
    assert_near(rp_position(world, hero).x, 25 / (2 * 0.5 * G), 0.1);
}

static void whatever_disturbs_a_sleeping_stack_wakes_all_of_it(void **state) {
    (void)state;
    for (int way = 0; way < 11; way++) {
        stage *on = stage_create();
        rp_world *world = on->world;
        rp_actor ground = place(world, GROUND, 0, 0, 0), bottom = place(world, BOX, 0, 0.5f, 0);
        place(world, BOX, 0, 1.5f, 0);
        rp_actor top = place(world, BOX, 0, 2.5f, 0), apart = place(world, BOX, 9, 0.5f, 0);
        run(world, 60);
        assert_true(sleeps(world, top));
        if (way == 0)
            rp_physics_apply_force(world, bottom, (rp_vec3){0.1f, 0, 0});
        if (way == 1)
            physics_of(world, bottom)->velocity.x = 1;
        if (way == 2)
            rp_despawn(world, bottom);
        if (way == 3)
            rp_set_position(world, bottom, (rp_vec3){5, 0.5f, 0});
        if (way == 4)
            physics_of(world, bottom)->size.y = 0.5f;
        if (way == 5)
            place(world, BALL, 0.9f, 0.5f, 0);
        if (way == 6)
            physics_of(world, bottom)->trigger = true;
        if (way == 7)
            rp_set_position(world, ground, (rp_vec3){0, -1, 0});
        if (way == 8)
            settings_of(world)->gravity.y = 1;
        if (way == 9)
            physics_of(world, ground)->trigger = true;
        if (way == 10) {
            rp_physics trapdoor = GROUND;
            trapdoor.trigger = true;
            assert_ok(world, rp_put(world, ground, rp_physics, trapdoor));
        }
        run(world, 2);
        assert_false(sleeps(world, top));
        assert_int_equal(sleeps(world, apart), way < 7);
        stage_destroy(on);
    }
}

static void a_pause_stops_physics(void **state) {
    rp_world *world = *state;
    rp_actor ball = place(world, BALL, 0, 0, 0);
    rp_set_paused(world, true);
    run(world, 5);
    assert_true(rp_position(world, ball).y == 0);
    rp_set_paused(world, false);
    run(world, 1);
    assert_true(rp_position(world, ball).y < 0);
}

static void a_moving_parent_carries_a_body_and_gives_it_no_velocity(void **state) {
    rp_world *world = *state;
    rp_actor cart = rp_spawn_empty(world), ball = place(world, BALL, 0, 0, 0);
    rp_set_rotation_euler(world, cart, (rp_vec3){0, 0, 90});
    rp_set_scale(world, cart, (rp_vec3){2, 2, 2});
    rp_set_parent(world, ball, cart);
    for (int i = 1; i <= 60; i++) {
        rp_set_position(world, cart, (rp_vec3){(float)i, 0, 0});
        run(world, 1);
    }
    assert_near(rp_global_position(world, ball).x, 60, 1e-3);
    assert_near(rp_global_position(world, ball).y, -G * (1 + DT) / 2, 1e-3);
    assert_near(physics_of(world, ball)->velocity.x, 0, 0);

    place(world, GROUND, 0, -8, 0);
    run(world, 180);
    assert_near(rp_global_position(world, ball).y, -7, 0.01);
    assert_true(sleeps(world, ball));
}

static void a_dynamic_parent_carries_all_but_a_dynamic_child(void **state) {
    rp_world *world = *state;
    const stage *on = rp_world_user_data(world);
    rp_physics thrown = BALL;
    thrown.velocity.x = thrown.angular_velocity.x = 3;
    rp_actor loose = place(world, BALL, 0, 0, 5), parent = place(world, thrown, 0, 0, 0);
    rp_actor shield = place(world, body_of(RP_MOTION_KINEMATIC, RP_COLLIDER_BOX), 0.2f, 0, 0);
    rp_set_parent(world, loose, parent);
    rp_set_parent(world, shield, parent);
    run(world, 60);

    assert_near(rp_global_position(world, shield).x, 3.2, 1e-3);
    rp_vec3 fallen = {0, rp_position(world, parent).y, 5};
    assert_near(rp_vec3_distance(rp_global_position(world, loose), fallen), 0, 1e-3);
    assert_int_equal(on->begins, 0);
}

static void a_sleeping_child_stays_put_while_its_parent_falls(void **state) {
    rp_world *world = *state;
    place(world, GROUND, 0, 0, 0);
    rp_actor parent = place(world, BALL, 5, 100, 0), child = place(world, BOX, 0, 0.5f, 0);
    rp_set_parent_in_place(world, child, parent);
    run(world, 120);
    assert_true(sleeps(world, child));
    assert_near(rp_global_position(world, child).y, 0.5, 0.01);
}

static void in_two_dimensions_depth_is_kept_and_ignored(void **state) {
    rp_world *world = *state;
    rp_actor bodies[12];
    settings_of(world)->planar = true;
    place(world, GROUND, 0, 0, 0);
    for (int i = 0; i < 12; i++) {
        rp_physics thin = body_of(RP_MOTION_DYNAMIC, (rp_collider)(i % 3));
        thin.size.z = 0.01f;
        thin.velocity.z = thin.angular_velocity.x = 1;
        bodies[i] = place(world, thin, 0.1f * (float)(i % 4), 1 + 2 * (float)i, 10 * (float)i);
    }
    run(world, 300);
    for (int i = 0; i < 12; i++) {
        rp_vec3 at = rp_position(world, bodies[i]);
        rp_quat turn = rp_rotation(world, bodies[i]);
        assert_true(at.z == 10 * (float)i && at.y > 0.48f && turn.x == 0 && turn.y == 0);
        for (int k = 0; k < i; k++)
            assert_true(hypotf(at.x - rp_position(world, bodies[k]).x,
                               at.y - rp_position(world, bodies[k]).y) > 0.95);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(each_shape_comes_to_rest_on_each_other),
        STAGED(scale_sizes_a_shape_and_a_mesh),
        STAGED(either_body_can_ignore_the_layer_of_the_other),
        STAGED(a_kinematic_body_pushes_and_carries_and_is_not_pushed),
        STAGED(a_kinematic_body_that_jumps_flings_nothing),
        STAGED(a_body_with_a_fixed_rotation_stays_upright),
        STAGED(whatever_disturbs_a_sleeping_stack_wakes_all_of_it),
        STAGED(a_pause_stops_physics),
        STAGED(a_moving_parent_carries_a_body_and_gives_it_no_velocity),
        STAGED(a_dynamic_parent_carries_all_but_a_dynamic_child),
        STAGED(a_sleeping_child_stays_put_while_its_parent_falls),
        STAGED(in_two_dimensions_depth_is_kept_and_ignored)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

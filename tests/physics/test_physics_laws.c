// Motion against closed forms. A step first changes the velocity and then moves by it, so after a
// time t a body has fallen g t dt / 2 further than a true one.
#include "stage.h"

static void a_body_falls_freely(void **state) {
    rp_world *world = *state;
    rp_physics light = BALL, floating = BALL;
    light.mass = 0.01f;
    floating.gravity_scale = -0.5f;
    rp_actor ball = place(world, BALL, 0, 0, 0), feather = place(world, light, 5, 0, 0);
    rp_actor balloon = place(world, floating, 10, 0, 0);
    run(world, 120);

    assert_near(physics_of(world, ball)->velocity.y, -G * 2, 1e-3);
    assert_near(rp_position(world, ball).y, -G * 2 * (2 + DT) / 2, 1e-3);
    assert_near(rp_position(world, feather).y, rp_position(world, ball).y, 1e-4);
    assert_near(rp_position(world, balloon).y, -0.5 * rp_position(world, ball).y, 1e-3);
}

static void a_projectile_has_its_range_within_one_percent(void **state) {
    rp_world *world = *state;
    for (int degrees = 30; degrees <= 60; degrees += 15) {
        double angle = degrees * acos(-1) / 180, range = 30 * 30 * sin(2 * angle) / G;
        rp_physics shot = BALL;
        shot.velocity = (rp_vec3){(float)(30 * cos(angle)), (float)(30 * sin(angle)), 0};
        rp_actor ball = place(world, shot, 0, 0, 0);
        do
            run(world, 1);
        while (rp_position(world, ball).y > 0);
        assert_near(rp_position(world, ball).x, range, range * 0.01);
    }
}

// The ball sinks in by up to one step's travel, which is 3% of the drop, before it turns round.
static void a_bounce_reaches_the_square_of_its_share_of_the_drop(void **state) {
    rp_world *world = *state;
    place(world, GROUND, 0, 0, 0);
    for (int tenths = 5; tenths <= 10; tenths++) {
        rp_physics rubber = BALL;
        rubber.bounce = (float)tenths / 10;
        rp_actor ball = place(world, rubber, 0, 5.5f, 0);
        while (physics_of(world, ball)->velocity.y <= 0)
            run(world, 1);
        while (physics_of(world, ball)->velocity.y > 0)
            run(world, 1);
        assert_near(rp_position(world, ball).y - 0.5, 5 * rubber.bounce * rubber.bounce, 5 * 0.03);
        rp_despawn(world, ball);
    }
}

// How far a flat box goes in two seconds on a slope that faces `heading`.
static double slide(float friction, double degrees, float heading) {
    stage *on = stage_create();
    rp_quat tilt = rp_quat_from_euler((rp_vec3){(float)degrees, heading, 0});
    rp_physics slope = GROUND, slab = BOX;
    slope.friction = slab.friction = friction;
    slab.size.y = 0.2f;
    rp_vec3 start = rp_quat_rotate(tilt, (rp_vec3){0, 0.099f, 0});
    rp_set_rotation(on->world, place(on->world, slope, 0, 0, 0), tilt);
    rp_actor box = place(on->world, slab, start.x, start.y, start.z);
    rp_set_rotation(on->world, box, tilt);
    run(on->world, 120);
    double distance = rp_vec3_distance(rp_position(on->world, box), start);
    stage_destroy(on);
    return distance;
}

static void a_box_starts_to_slide_within_a_degree_of_the_angle_of_friction(void **state) {
    (void)state;
    const double radian = acos(-1) / 180;
    for (int quarters = 1; quarters <= 3; quarters++) {
        for (int heading = 0; heading <= 90; heading += 15) {
            float friction = (float)quarters / 4;
            double limit = atanf(friction) / radian, steep = (limit + 10) * radian;
            assert_near(slide(friction, limit - 1, (float)heading), 0, 0.02);
            assert_true(slide(friction, limit + 1, (float)heading) > 0.2);
            double expected = G * (sin(steep) - friction * cos(steep)) * 2;
            assert_near(slide(friction, limit + 10, (float)heading), expected, expected * 0.03);
        }
    }
}

static void a_collision_keeps_momentum_and_parts_the_bodies_by_their_bounce(void **state) {
    rp_world *world = *state;
    settings_of(world)->gravity.y = 0;
    rp_physics heavy = BALL, light = BALL;
    heavy.mass = 3;
    heavy.velocity.x = 4;
    light.velocity.x = -2;
    light.bounce = 0.5f;
    rp_actor a = place(world, heavy, -2, 0, 0), b = place(world, light, 2, 0, 0);
    rp_actor c = place(world, heavy, -2, 10, 0), d = place(world, light, 2, 10.6f, 0);
    run(world, 60);

    rp_vec3 va = physics_of(world, a)->velocity, vb = physics_of(world, b)->velocity;
    assert_near(3 * va.x + vb.x, 10, 1e-4);
    assert_near(vb.x - va.x, 0.5 * 6, 1e-3);
    rp_vec3 vc = physics_of(world, c)->velocity, vd = physics_of(world, d)->velocity;
    assert_true(vd.y > 1);
    assert_near(3 * vc.x + vd.x, 10, 1e-4);
    assert_near(3 * vc.y + vd.y, 0, 1e-4);
}

static void forces_last_one_step_and_impulses_act_at_once(void **state) {
    rp_world *world = *state;
    settings_of(world)->gravity.y = 0;
    rp_physics cube = BOX;
    cube.mass = 6; // Its inertia is then one.
    cube.angular_damping = 0;
    rp_actor box = place(world, cube, 0, 0, 0);

    assert_ok(world, rp_physics_apply_force(world, box, (rp_vec3){120, 0, 0}));
    assert_ok(world, rp_physics_apply_force(world, box, (rp_vec3){240, 0, 0}));
    assert_ok(world, rp_physics_apply_torque(world, box, (rp_vec3){0, 60, 0}));
    run(world, 60);
    assert_near(physics_of(world, box)->velocity.x, 1, 1e-5);
    assert_near(physics_of(world, box)->angular_velocity.y, 1, 1e-5);
    assert_near(rp_rotation(world, box).y, sin(0.5), 1e-4);

    assert_ok(world, rp_physics_apply_impulse(world, box, (rp_vec3){0, 12, 0}));
    assert_near(physics_of(world, box)->velocity.y, 2, 1e-5);
    assert_ok(world,
              rp_physics_apply_impulse_at(world, box, (rp_vec3){0, 6, 0}, (rp_vec3){1.5f, 0, 0}));
    assert_near(physics_of(world, box)->velocity.y, 3, 1e-5);
    assert_near(physics_of(world, box)->angular_velocity.z, 3, 1e-4);
}

static void damping_slows_a_body_exponentially(void **state) {
    rp_world *world = *state;
    rp_physics dragged = BALL;
    dragged.damping = dragged.angular_damping = 1;
    dragged.velocity.x = dragged.angular_velocity.x = 10;
    rp_actor ball = place(world, dragged, 0, 0, 0);
    run(world, 60);
    assert_near(physics_of(world, ball)->velocity.x, 10 / exp(1), 0.04);
    assert_near(physics_of(world, ball)->angular_velocity.x, 10 / exp(1), 0.04);
}

static void a_sliding_ball_rolls_on_at_five_sevenths_of_its_speed(void **state) {
    rp_world *world = *state;
    rp_physics bowled = BALL;
    bowled.angular_damping = 0;
    bowled.velocity = (rp_vec3){7, 0, 0};
    place(world, GROUND, 0, 0, 0);
    rp_actor ball = place(world, bowled, 0, 0.499f, 0);
    run(world, 120);
    assert_near(physics_of(world, ball)->velocity.x, 5, 0.01);
}

static void a_stack_of_ten_stands_for_a_minute_and_falls_asleep(void **state) {
    rp_world *world = *state;
    const stage *on = rp_world_user_data(world);
    rp_actor boxes[10];
    place(world, GROUND, 0, 0, 0);
    for (int i = 0; i < 10; i++)
        boxes[i] = place(world, BOX, 0.02f * (float)(i % 3), 0.5f + 1.01f * (float)i, 0);
    run(world, 600);
    for (int i = 0; i < 10; i++)
        assert_true(physics_of(world, boxes[i])->state.asleep);
    run(world, 3000);

    for (int i = 0; i < 10; i++) {
        rp_vec3 at = rp_position(world, boxes[i]);
        assert_true(physics_of(world, boxes[i])->state.asleep);
        assert_near(at.y, 0.5 + i, 0.06);
        assert_near(hypotf(at.x, at.z), 0, 0.2);
    }
    assert_int_equal(on->begins - on->ends, 20);
}

static void a_stack_of_ten_that_may_not_sleep_stands_for_a_minute_too(void **state) {
    rp_world *world = *state;
    rp_physics restless = BOX;
    rp_actor top = RP_NULL_ACTOR;
    restless.can_sleep = false;
    place(world, GROUND, 0, 0, 0);
    for (int i = 0; i < 10; i++)
        top = place(world, restless, 0, 0.5f + (float)i, 0);
    run(world, 3600);
    assert_false(physics_of(world, top)->state.asleep);
    assert_near(rp_position(world, top).y, 9.5, 0.06);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_body_falls_freely),
        STAGED(a_projectile_has_its_range_within_one_percent),
        STAGED(a_bounce_reaches_the_square_of_its_share_of_the_drop),
        STAGED(a_box_starts_to_slide_within_a_degree_of_the_angle_of_friction),
        STAGED(a_collision_keeps_momentum_and_parts_the_bodies_by_their_bounce),
        STAGED(forces_last_one_step_and_impulses_act_at_once),
        STAGED(damping_slows_a_body_exponentially),
        STAGED(a_sliding_ball_rolls_on_at_five_sevenths_of_its_speed),
        STAGED(a_stack_of_ten_stands_for_a_minute_and_falls_asleep),
        STAGED(a_stack_of_ten_that_may_not_sleep_stands_for_a_minute_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

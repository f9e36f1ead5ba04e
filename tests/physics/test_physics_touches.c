// Begins and ends, and the queries.
#include "stage.h"

static rp_physics zone(void) {
    rp_physics body = body_of(RP_MOTION_STATIC, RP_COLLIDER_BOX);
    body.trigger = true;
    return body;
}

static void assert_one_begin_and_one_end_each(const stage *on) {
    assert_int_equal(on->begins, 2);
    assert_int_equal(on->ends, 2);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(on->first[i].collision.begins, i < 2);
        assert_true(rp_actor_equal(on->first[i].actor, on->first[i ^ 1].collision.other));
    }
}

static void a_trigger_reports_and_stops_nothing_whatever_its_hook_does(void **state) {
    (void)state;
    for (int reactor = 0; reactor < 3; reactor++) {
        for (reaction deed = WATCHES; deed <= REPARENTS; deed++) {
            stage *on = stage_create();
            rp_world *world = on->world;
            rp_actor hook = rp_spawn_empty(world);
            rp_actor pair[] = {place(world, zone(), 0, -2, 0), place(world, BALL, 0, 0, 0)};
            rp_set_position(world, hook, (rp_vec3){7, 8, 9});
            for (int i = 0; i < 2; i++)
                if (reactor == i || reactor == 2)
                    rp_put(world, pair[i], Witness, (Witness){(int32_t)deed, hook});
            run(world, 90);
            assert_one_begin_and_one_end_each(on);
            assert_true(on->first[0].collision.trigger && on->first[3].collision.trigger);
            if (rp_alive(world, pair[1]))
                assert_near(physics_of(world, pair[1])->velocity.y, -G * 1.5, 1e-3);
            stage_destroy(on);
        }
    }
}

static void a_body_that_leaves_the_simulation_ends_its_touches_at_once(void **state) {
    (void)state;
    for (int way = 0; way < 4; way++) {
        stage *on = stage_create();
        rp_world *world = on->world;
        place(world, GROUND, 0, 0, 0);
        rp_actor box = place(world, BOX, 0, 0.5f, 0);
        run(world, 60);
        assert_ok(world, way == 0   ? rp_despawn(world, box)
                         : way == 1 ? rp_remove(world, box, rp_physics)
                         : way == 2 ? rp_set_active(world, box, false)
                                    : rp_set_enabled(world, box, rp_physics, false));
        assert_one_begin_and_one_end_each(on);
        run(world, 2);
        assert_one_begin_and_one_end_each(on);
        stage_destroy(on);
    }
}

// The second time, the boxes have each other's rows, which an index of the first would miss.
static void a_crowd_that_leaves_ends_all_its_touches_after_a_restore_too(void **state) {
    enum { COUNT = 50 };
    rp_world *world = *state;
    const stage *on = rp_world_user_data(world);
    rp_actor ground = place(world, GROUND, 0, 0, 0), boxes[COUNT];
    rp_snapshot *landed[2];
    for (int i = 0; i < COUNT; i++)
        boxes[i] = place(world, BOX, 3 * (float)i, 50, 0);
    rp_snapshot *aloft = rp_world_snapshot(world);
    for (int order = 0; order < 2; order++) {
        assert_ok(world, rp_world_restore(world, aloft));
        for (int i = 0; i < COUNT; i++) {
            rp_set_position(world, boxes[order ? COUNT - 1 - i : i],
                            (rp_vec3){3 * (float)i, 0.49f, 0});
            run(world, 1);
        }
        landed[order] = rp_world_snapshot(world);
    }
    for (int order = 0; order < 2; order++) {
        assert_ok(world, rp_world_restore(world, landed[order]));
        for (int i = 0; i < COUNT; i++) {
            assert_int_equal(physics_of(world, ground)->state.touches, COUNT - i);
            int64_t ends = on->ends;
            assert_ok(world, rp_despawn(world, boxes[i]));
            assert_int_equal(on->ends, ends + 2);
        }
        rp_snapshot_release(landed[order]);
    }
    rp_snapshot_release(aloft);
}

static void a_kinematic_body_sets_off_a_trigger_and_a_static_one_does_not(void **state) {
    rp_world *world = *state;
    rp_physics walker = body_of(RP_MOTION_KINEMATIC, RP_COLLIDER_CAPSULE);
    walker.velocity.x = 4;
    place(world, GROUND, 0, 0, 0);
    place(world, zone(), 0, 0, 0);
    place(world, walker, -2, 0, 0);
    run(world, 60);
    assert_one_begin_and_one_end_each(rp_world_user_data(world));
}

static void a_sensor_meets_its_sleeping_parent_once_it_is_let_go(void **state) {
    rp_world *world = *state;
    const stage *on = rp_world_user_data(world);
    settings_of(world)->gravity.y = 0;
    rp_actor box = place(world, BOX, 0, 0, 0), sensor = place(world, zone(), 0, 0, 0);
    rp_set_parent(world, sensor, box);
    run(world, 60);
    assert_true(physics_of(world, box)->state.asleep);
    rp_set_parent(world, sensor, RP_NULL_ACTOR);
    run(world, 1);
    assert_int_equal(on->begins, 2);
    run(world, 60);
    rp_set_parent(world, sensor, box);
    run(world, 1);
    assert_one_begin_and_one_end_each(on);
}

static void a_trigger_that_comes_and_goes_wakes_nothing(void **state) {
    rp_world *world = *state;
    const stage *on = rp_world_user_data(world);
    place(world, GROUND, 0, 0, 0);
    rp_actor box = place(world, BOX, 0, 0.5f, 0);
    run(world, 60);
    rp_actor trap = place(world, zone(), 0, 1, 0);
    run(world, 3);
    assert_int_equal(rp_read(world, box, rp_physics)->state.asleep, true);
    rp_despawn(world, trap);
    run(world, 3);
    assert_int_equal(rp_read(world, box, rp_physics)->state.asleep, true);
    assert_int_equal(on->ends, 2);
}

static void a_restore_repeats_no_begin(void **state) {
    rp_world *world = *state;
    const stage *on = rp_world_user_data(world);
    place(world, GROUND, 0, 0, 0);
    rp_actor box = place(world, BOX, 0, 0.5f, 0);
    run(world, 5);
    rp_snapshot *touching = rp_world_snapshot(world);
    rp_physics_apply_impulse(world, box, (rp_vec3){0, 9, 0});
    run(world, 5);
    assert_ok(world, rp_world_restore(world, touching));
    run(world, 60);
    assert_one_begin_and_one_end_each(on);
    rp_snapshot_release(touching);
}

static void a_ray_finds_each_shape_in_order_of_distance(void **state) {
    rp_world *world = *state;
    rp_ray_hit hits[8];
    const rp_vec3 from = {0.3f, 20, 0}, to = {0.3f, -20, 0};
    assert_int_equal(rp_physics_raycast(world, from, to, NULL, hits, 8), 0);
    rp_actor plane = place(world, GROUND, 0, -10, 0), ball = place(world, BALL, 0, 5, 0);
    rp_actor mesh = place(world, mesh_floor(world), 0, -5, 0), box = place(world, BOX, 0, 10, 0);
    rp_actor pill = place(world, body_of(RP_MOTION_DYNAMIC, RP_COLLIDER_CAPSULE), 0, 0, 0);
    place(world, zone(), 0, 15, 0);
    const rp_actor order[] = {box, ball, pill, mesh, plane};
    const double heights[] = {10.5, 5.4, 0.9, -5, -10}, slopes[] = {1, 0.8, 0.8, 1, 1};
    uint64_t hash = rp_world_hash(world);

    for (size_t capacity = 0; capacity <= 5; capacity++) {
        assert_int_equal(rp_physics_raycast(world, from, to, NULL, hits, capacity), capacity);
        for (size_t i = 0; i < capacity; i++) {
            assert_true(rp_actor_equal(hits[i].actor, order[i]));
            assert_near(hits[i].point.y, heights[i], 1e-5);
            assert_near(hits[i].distance, 20 - heights[i], 1e-5);
            assert_near(hits[i].normal.y, slopes[i], 1e-5);
        }
    }
    assert_int_equal(rp_physics_raycast(world, from, (rp_vec3){0.3f, 5.5f, 0}, NULL, hits, 8), 1);
    assert_int_equal(rp_physics_raycast(world, (rp_vec3){0}, to, NULL, hits, 8), 2);
    assert_int_equal(rp_physics_raycast(world, to, from, NULL, hits, 8), 4);
    assert_near(hits[0].normal.y, -1, 1e-5);
    assert_int_equal(
        rp_physics_raycast(world, (rp_vec3){-1e8f, 0.2f, 0}, (rp_vec3){9, 0.2f, 0}, NULL, hits, 8),
        1);
    assert_near(hits[0].point.x, -0.5, 1e-5);
    assert_int_equal(rp_world_hash(world), hash);
}

static void a_filter_chooses_by_layer_trigger_and_actor(void **state) {
    rp_world *world = *state;
    rp_actor found[4], low = place(world, BOX, 0, 0, 0), high = place(world, BOX, 0, 1, 0);
    rp_ray_hit hits[4];
    place(world, zone(), 0, 2, 0);
    rp_set_layer(world, high, 40);
    const rp_physics_filter filters[] = {
        {0}, {.triggers = true}, {.layers = UINT64_C(1) << 40}, {.ignore = low}};
    const size_t counts[] = {2, 3, 1, 1};
    for (int i = 0; i < 4; i++) {
        assert_int_equal(rp_physics_overlap_sphere(world, (rp_vec3){0}, 5, &filters[i], found, 4),
                         counts[i]);
        assert_true(rp_actor_equal(found[0], i < 2 ? low : high));
        assert_int_equal(rp_physics_raycast(world, (rp_vec3){0, 9, 0}, (rp_vec3){0, -9, 0},
                                            &filters[i], hits, 4),
                         counts[i]);
    }
    rp_set_active(world, low, false);
    assert_int_equal(rp_physics_overlap_sphere(world, (rp_vec3){0}, 5, NULL, found, 4), 1);
}

static void an_overlap_follows_the_true_shapes(void **state) {
    rp_world *world = *state;
    rp_actor found[2], parent = rp_spawn_empty(world), ball = place(world, BALL, -50, 0, 0);
    rp_set_position(world, parent, (rp_vec3){52, 2, 0});
    rp_set_parent(world, ball, parent);
    const rp_vec3 rod = {6, 0.1f, 0.1f}, corner = {2.5f, 2.5f, 0}, deep = {2, 2, 30};
    rp_quat up = rp_quat_from_euler((rp_vec3){0, 0, 45}), down = rp_quat_inverse(up);
    assert_int_equal(rp_physics_overlap_box(world, (rp_vec3){0}, rod, up, NULL, found, 2), 1);
    assert_int_equal(rp_physics_overlap_box(world, (rp_vec3){0}, rod, down, NULL, found, 2), 0);
    assert_int_equal(rp_physics_overlap_sphere(world, corner, 0.2f, NULL, found, 2), 0);
    assert_int_equal(rp_physics_overlap_sphere(world, corner, 0.21f, NULL, found, 2), 1);
    assert_int_equal(rp_physics_overlap_sphere(world, deep, 1, NULL, found, 2), 0);
    settings_of(world)->planar = true;
    assert_int_equal(rp_physics_overlap_sphere(world, deep, 1, NULL, found, 2), 1);
}

static void a_collision_hook_can_make_a_query(void **state) {
    rp_world *world = *state;
    rp_actor ground = place(world, GROUND, 0, 0, 0), ball = place(world, BALL, 0, 1, 0);
    rp_get(world, ball, Witness)->reaction = LOOKS_AROUND;
    run(world, 30);
    assert_true(rp_actor_equal(rp_read(world, ball, Witness)->parent, ground));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_trigger_reports_and_stops_nothing_whatever_its_hook_does),
        STAGED(a_body_that_leaves_the_simulation_ends_its_touches_at_once),
        STAGED(a_kinematic_body_sets_off_a_trigger_and_a_static_one_does_not),
        STAGED(a_sensor_meets_its_sleeping_parent_once_it_is_let_go),
        STAGED(a_trigger_that_comes_and_goes_wakes_nothing),
        STAGED(a_restore_repeats_no_begin),
        STAGED(a_crowd_that_leaves_ends_all_its_touches_after_a_restore_too),
        STAGED(a_ray_finds_each_shape_in_order_of_distance),
        STAGED(a_filter_chooses_by_layer_trigger_and_actor),
        STAGED(an_overlap_follows_the_true_shapes),
        STAGED(a_collision_hook_can_make_a_query)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Actor snapshots: the caller's own copy of where all actors are.
#include "world/support.h"

static rp_actor_record records[200];

static void the_first_snapshot_has_global_poses_and_activity(void **state) {
    rp_world *world = *state;
    rp_actor child = rp_spawn_empty(world), parent = rp_spawn_empty(world);
    child_of(world, parent, child);
    rp_set_position(world, parent, (rp_vec3){10, 0, 0});
    rp_set_rotation_euler(world, parent, (rp_vec3){0, 0, 90});
    rp_set_position(world, child, (rp_vec3){1, 0, 0});
    rp_set_layer(world, child, 5);
    rp_set_active(world, parent, false);
    uint64_t hash = rp_world_hash(world);

    assert_int_equal(rp_snapshot_actors(world, records, 200), 2);
    assert_same_actor(records[0].actor, child);
    assert_near(records[0].position, 10, 1, 0);
    assert_near(records[1].position, 10, 0, 0);
    for (int i = 0; i < 2; i++) {
        rp_quat rotation = rp_global_rotation(world, records[i].actor);
        assert_memory_equal(&records[i].rotation, &rotation, sizeof rotation);
        assert_false(records[i].effectively_active);
    }
    assert_int_equal(records[0].layer, 5);
    assert_true(records[0].active);
    assert_false(records[1].active);
    assert_int_equal(rp_world_hash(world), hash);
}

static void it_holds_the_living_in_slot_order_as_far_as_there_is_room(void **state) {
    rp_world *world = *state;
    rp_actor actors[150];
    assert_int_equal(rp_snapshot_actors(world, records, 200), 0);
    assert_ok(rp_actor_spawn_many(world, NULL, 150, actors));
    rp_despawn(world, actors[0]);
    records[70].layer = 77;
    assert_int_equal(rp_snapshot_actors(world, records, 70), 70);
    assert_same_actor(records[69].actor, actors[70]);
    assert_int_equal(records[70].layer, 77);
    assert_int_equal(rp_snapshot_actors(world, NULL, 0), 0);

    assert_ok(rp_batch_begin(world));
    rp_spawn_empty(world);
    assert_int_equal(rp_snapshot_actors(world, records, 200), 149);
    assert_ok(rp_batch_end(world));
}

static void it_can_be_searched_after_its_world_is_gone(void **state UNUSED) {
    rp_world *world = world_with(NULL, (rp_world_options){0});
    rp_actor actors[100];
    assert_ok(rp_actor_spawn_many(world, NULL, 100, actors));
    rp_despawn(world, actors[40]);
    rp_despawn(world, actors[99]);
    rp_actor heir = rp_spawn_empty(world);
    size_t count = rp_snapshot_actors(world, records, 200);
    rp_world_destroy(world);

    for (int i = 0; i < 100; i++)
        assert_ptr_equal(rp_actor_record_find(records, count, actors[i]),
                         i == 40 || i == 99 ? NULL : &records[i]);
    assert_ptr_equal(rp_actor_record_find(records, count, heir), &records[40]);
    assert_true(records[40].effectively_active);
    assert_null(rp_actor_record_find(records, count, RP_NULL_ACTOR));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_first_snapshot_has_global_poses_and_activity),
        WORLD_TEST(it_holds_the_living_in_slot_order_as_far_as_there_is_room),
        BARE_TEST(it_can_be_searched_after_its_world_is_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Transforms, and the trees that actors form.
#include "cast.h"

RP_SYSTEM(lift, RP_WRITE(rp_transform, transform), RP_WITH(Plain)) {
    transform->position.y += 1;
}

RP_MARKER(Bent);
RP_DEFINE_COMPONENT(Bent);

RP_SYSTEM(bend, RP_WRITE(rp_transform, transform), RP_WITH(Bent)) {
    transform->rotation = actor.index % 4 ? (rp_quat){1, -2, 3, 0.5f} : (rp_quat){0};
}

static int rows_at_unit_scale;

RP_SYSTEM(measure, RP_READ(rp_transform, transform)) {
    rows_at_unit_scale +=
        transform->scale.x == 1 && rp_job_read(job, actor, rp_transform)->scale.y == 1;
}
RP_DEFINE_GAME(.update = RP_LIST(lift, bend, measure));

static rp_actor spawn_at(rp_world *world, float x, float y, float z) {
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_set_position(world, actor, (rp_vec3){x, y, z}));
    return actor;
}

static void note_children(rp_world *world, rp_actor parent) {
    for (rp_actor child = rp_first_child(world, parent); !rp_actor_is_null(child);
         child = rp_next_sibling(world, child)) {
        note("%s", rp_name(world, child));
    }
}

static void every_actor_starts_with_the_identity_transform(void **state) {
    rp_world *world = *state;
    spawn_at(world, 1, 2, 3);
    rp_actor actors[] = {rp_spawn_empty(world), rp_spawn(world, Dummy)};
    for (int i = 0; i < 2; i++) {
        const rp_transform identity = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
        assert_memory_equal(rp_read(world, actors[i], rp_transform), &identity, sizeof identity);
        assert_near(rp_scale(world, actors[i]), 1, 1, 1);
    }
}

static void yaw_is_applied_outermost(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_set_rotation_euler(world, actor, (rp_vec3){90, 90, 0}));
    assert_near(rp_quat_rotate(rp_rotation(world, actor), (rp_vec3){0, 1, 0}), 1, 0, 0);
}

static void adding_to_the_yaw_turns_round_and_round(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_set_rotation_euler(world, actor, (rp_vec3){30, 0, 10}));
    for (int turned = 0; turned < 3 * 360 + 135; turned += 5) {
        rp_vec3 angles = rp_rotation_euler(world, actor);
        angles.y += 5;
        assert_ok(rp_set_rotation_euler(world, actor, angles));
    }
    assert_near(rp_rotation_euler(world, actor), 30, 135, 10);
}

static void a_global_pose_is_current_after_every_kind_of_write(void **state) {
    rp_world *world = *state;
    rp_actor root = spawn_at(world, 10, 0, 0);
    rp_actor leaf =
        child_of(world, child_of(world, root, rp_spawn_empty(world)), spawn_at(world, 0, 0, 1));
    assert_near(rp_global_position(world, leaf), 10, 0, 1);
    assert_ok(rp_set_scale(world, root, (rp_vec3){2, 2, 2}));
    assert_near(rp_global_position(world, leaf), 10, 0, 2);
    assert_ok(rp_set_rotation_euler(world, root, (rp_vec3){0, 90, 0}));
    assert_near(rp_global_matrix(world, leaf).origin, 12, 0, 0);
    assert_near(rp_quat_to_euler(rp_global_rotation(world, leaf)), 0, 90, 0);
    assert_ok(rp_set_field(world, root, rp_transform, position.x, 20));
    assert_near(rp_global_position(world, leaf), 22, 0, 0);
    assert_ok(rp_put(world, root, rp_transform, rp_defaults(rp_transform)));
    assert_near(rp_global_position(world, leaf), 0, 0, 1);
    assert_ok(rp_add(world, root, Plain));
    assert_ok(rp_world_step(world));
    assert_near(rp_global_position(world, leaf), 0, 1, 1);
}

static void a_descendants_pose_is_current_after_its_ancestor_changes_parent(void **state) {
    rp_world *world = *state;
    rp_actor root = spawn_at(world, 10, 0, 0), other = spawn_at(world, 20, 0, 0);
    rp_actor middle = child_of(world, root, spawn_at(world, 0, 1, 0));
    rp_actor leaf = child_of(world, middle, spawn_at(world, 0, 0, 1));
    assert_near(rp_global_position(world, leaf), 10, 1, 1);
    assert_ok(rp_set_parent(world, middle, RP_NULL_ACTOR));
    assert_near(rp_global_position(world, leaf), 0, 1, 1);
    assert_ok(rp_set_parent(world, middle, other));
    assert_near(rp_global_position(world, leaf), 20, 1, 1);
}

static void a_global_pose_is_current_after_a_restore(void **state) {
    rp_world *world = *state;
    rp_actor root = spawn_at(world, 1, 0, 0);
    rp_actor leaf = child_of(world, root, spawn_at(world, 1, 0, 0));
    rp_snapshot *snapshot = rp_world_snapshot(world);
    assert_ok(rp_set_position(world, root, (rp_vec3){5, 0, 0}));
    assert_near(rp_global_position(world, leaf), 6, 0, 0);
    assert_ok(rp_world_restore(world, snapshot));
    rp_snapshot_release(snapshot);
    assert_near(rp_global_position(world, leaf), 2, 0, 0);
}

static rp_affine matrix_by_hand(rp_world *world, rp_actor actor) {
    rp_affine local = rp_affine_from_trs(rp_position(world, actor), rp_rotation(world, actor),
                                         rp_scale(world, actor));
    rp_actor parent = rp_parent(world, actor);
    return rp_actor_is_null(parent) ? local : rp_affine_mul(matrix_by_hand(world, parent), local);
}

static void a_global_matrix_has_the_bits_of_the_maths_in_any_order_of_asking(void **state) {
    enum { COUNT = 211 };
    rp_world *world = *state;
    rp_actor actors[COUNT];
    for (int i = 0; i < COUNT; i++) {
        float f = (float)i;
        actors[i] = spawn_at(world, rp_sin(f), 0.1f * f, rp_cos(3 * f));
        assert_ok(rp_set_rotation_euler(world, actors[i], (rp_vec3){7 * f, 31 * f, 113 * f}));
        assert_ok(rp_set_scale(world, actors[i], (rp_vec3){1.1f, rp_cos(f), i % 17 ? -0.7f : 0}));
        if (i % 13) {
            child_of(world, actors[i * 2 / 3], actors[i]);
        }
    }
    // Only a system can leave a rotation that is zero, or not of length 1.
    assert_ok(rp_add(world, actors[4], Bent));
    assert_ok(rp_add(world, actors[6], Bent));
    assert_ok(rp_world_step(world));
    const int strides[] = {1, COUNT - 1, 37};
    for (int round = 0; round < 3; round++) {
        assert_ok(rp_set_position(world, actors[0], (rp_vec3){(float)round, 2, 3}));
        for (int i = 0; i < 2 * COUNT; i++) {
            rp_actor actor = actors[i * strides[round] % COUNT];
            rp_affine got = rp_global_matrix(world, actor), wanted = matrix_by_hand(world, actor);
            assert_memory_equal(&got, &wanted, sizeof got);
        }
    }
}

static void only_a_system_can_write_transforms_through_a_query(void **state) {
    rp_world *world = *state;
    rp_query query;
    assert_int_not_equal(
        rp_query_begin(world, (rp_term[]){{RP_COMPONENT_OF(rp_transform), RP_ACCESS_WRITE}, {0}},
                       &query),
        RP_OK);
    assert_mentions(rp_world_error(world), "transform");
}

static void reparenting_keeps_the_local_or_the_global_pose(void **state) {
    rp_world *world = *state;
    rp_actor parent = spawn_at(world, 10, 0, 0);
    assert_ok(rp_set_rotation_euler(world, parent, (rp_vec3){0, 90, 0}));
    assert_ok(rp_set_scale(world, parent, (rp_vec3){2, 2, 2}));
    rp_actor carried = child_of(world, parent, spawn_at(world, 0, 0, 1));
    assert_near(rp_position(world, carried), 0, 0, 1);
    assert_near(rp_global_position(world, carried), 12, 0, 0);
    rp_actor stayed = spawn_at(world, 0, 0, 1);
    assert_ok(rp_set_parent_in_place(world, stayed, parent));
    assert_near(rp_global_position(world, stayed), 0, 0, 1);
    assert_near(rp_global_matrix(world, stayed).x, 1, 0, 0);
    assert_ok(rp_set_parent_in_place(world, carried, RP_NULL_ACTOR));
    assert_near(rp_position(world, carried), 12, 0, 0);
}

static void a_parent_of_scale_zero_gives_no_nan(void **state) {
    rp_world *world = *state;
    rp_actor flat = rp_spawn_empty(world), child = spawn_at(world, 1, 2, 3);
    assert_ok(rp_set_scale(world, flat, (rp_vec3){0, 0, 0}));
    rp_set_parent_in_place(world, child, flat);
    assert_true(rp_vec3_length(rp_position(world, child)) < 1e6f);
    assert_true(rp_vec3_length(rp_scale(world, child)) < 1e6f);
}

static void reparenting_repeats_no_hook(void **state) {
    rp_world *world = *state;
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_ok(rp_world_step(world));
    watch(LIFECYCLE);
    child_of(world, rp_spawn_empty(world), dummy);
    assert_ok(rp_set_parent_in_place(world, dummy, rp_spawn_empty(world)));
    assert_ok(rp_world_step(world));
    assert_notes("");
}

static void children_keep_the_order_of_attachment(void **state) {
    rp_world *world = *state;
    rp_actor parent = rp_spawn_empty(world);
    rp_actor a = named(world, rp_spawn_empty(world), "a"),
             b = named(world, rp_spawn_empty(world), "b");
    rp_actor c = named(world, rp_spawn_empty(world), "c");
    child_of(world, parent, c);
    child_of(world, parent, a);
    child_of(world, parent, b);
    child_of(world, parent, c);
    note_children(world, parent);
    assert_notes("c a b");
    assert_ok(rp_despawn(world, a));
    child_of(world, parent, child_of(world, RP_NULL_ACTOR, c));
    note_children(world, parent);
    assert_notes("b c");
}

static void a_cycle_is_refused(void **state) {
    rp_world *world = *state;
    rp_actor root = rp_spawn_empty(world);
    rp_actor leaf =
        child_of(world, child_of(world, root, rp_spawn_empty(world)), rp_spawn_empty(world));
    assert_int_equal(rp_set_parent(world, root, root), RP_CYCLE);
    assert_int_equal(rp_set_parent(world, root, leaf), RP_CYCLE);
    assert_int_equal(rp_set_parent_in_place(world, root, leaf), RP_CYCLE);
    assert_no_actor(rp_parent(world, root));
}

static void a_cycle_of_two_queued_changes_is_refused(void **state) {
    rp_world *world = *state;
    rp_actor a = rp_spawn_empty(world), b = rp_spawn_empty(world);
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_set_parent(world, a, b));
    rp_status queued = rp_set_parent(world, b, a);
    rp_status committed = rp_batch_end(world);
    assert_true(queued == RP_CYCLE || committed == RP_CYCLE);
    assert_same_actor(rp_parent(world, a), b);
    assert_no_actor(rp_parent(world, b));
}

static void queued_changes_can_swap_parent_and_child(void **state) {
    rp_world *world = *state;
    rp_actor a = rp_spawn_empty(world), b = child_of(world, a, rp_spawn_empty(world));
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_set_parent(world, b, RP_NULL_ACTOR));
    assert_ok(rp_set_parent(world, a, b));
    assert_ok(rp_batch_end(world));
    assert_same_actor(rp_parent(world, a), b);
}

static void a_very_deep_chain_overflows_no_stack(void **state) {
    rp_world *world = *state;
    enum { DEPTH = 100000 };
    rp_actor root = rp_spawn_empty(world), leaf = root;
    for (int i = 0; i < DEPTH; i++) {
        leaf = child_of(world, leaf, spawn_at(world, 1, 0, 0));
    }
    assert_near(rp_global_position(world, leaf), DEPTH, 0, 0);
    assert_near(rp_quat_to_euler(rp_global_rotation(world, leaf)), 0, 0, 0);
    assert_int_equal(rp_set_parent(world, root, leaf), RP_CYCLE);
    assert_ok(rp_set_active(world, root, false));
    assert_false(rp_effectively_active(world, leaf));
    rp_world_destroy(rp_world_fork(world));
    assert_ok(rp_despawn(world, root));
    assert_int_equal(actor_count(world), 0);
}

static void despawning_takes_descendants_along_children_first(void **state) {
    rp_world *world = *state;
    rp_actor top = rp_spawn_empty(world);
    rp_actor root = child_of(world, top, named(world, rp_spawn(world, Dummy), "root"));
    rp_actor child = child_of(world, root, named(world, rp_spawn(world, Dummy), "child"));
    rp_actor leaf = child_of(world, child, named(world, rp_spawn(world, Dummy), "leaf"));
    assert_ok(rp_set_active(world, leaf, false));
    watch("on_destroy");
    assert_ok(rp_despawn(world, root));
    assert_notes("leaf:armor.on_destroy child:armor.on_destroy root:armor.on_destroy");
    assert_int_equal(actor_count(world), 1);
    assert_no_actor(rp_first_child(world, top));
}

static void a_child_that_is_moved_out_first_survives(void **state) {
    rp_world *world = *state;
    rp_actor parent = rp_spawn_empty(world), child = child_of(world, parent, rp_spawn_empty(world));
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_set_parent(world, child, RP_NULL_ACTOR));
    assert_ok(rp_despawn(world, parent));
    assert_ok(rp_batch_end(world));
    assert_true(rp_alive(world, child));
}

static void a_transform_that_is_only_read_takes_no_memory(void **state) {
    rp_world *world = *state;
    enum { COUNT = 20000 };
    static rp_actor actors[COUNT];
    assert_ok(rp_actor_spawn_many(world, NULL, COUNT, actors));
    rows_at_unit_scale = 0;
    assert_ok(rp_world_step(world));
    assert_int_equal(rows_at_unit_scale, COUNT);
    for (int i = 0; i < COUNT; i++) {
        assert_true(rp_has(world, actors[i], rp_transform));
        assert_near(rp_position(world, actors[i]), 0, 0, 0);
        assert_near(rp_scale(world, actors[i]), 1, 1, 1);
        assert_near(rp_global_position(world, actors[i]), 0, 0, 0);
    }
    assert_true(heap.live_bytes < COUNT * sizeof(rp_transform));
}

static void a_held_transform_sees_the_first_write_to_its_tile(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    const rp_transform *held = rp_read(world, actor, rp_transform);
    assert_ok(rp_set_position(world, actor, (rp_vec3){5, 0, 0}));
    assert_near(held->position, 5, 0, 0);
}

static void a_query_sees_the_first_write_to_its_tile(void **state) {
    rp_world *world = *state;
    assert_ok(rp_actor_spawn_many(world, NULL, 2, NULL));
    RP_FOR_EACH (world, actor, RP_READ(rp_transform, transform)) {
        assert_ok(rp_set_position(world, actor, (rp_vec3){5, 0, 0}));
        note("%g", transform->position.x);
    }
    assert_notes("5 5");
}

// The query's actor and the looked-up one are in different tiles.
static void write_behind_held_transforms(rp_job *job) {
    RP_FOR_EACH (job, actor, RP_READ(rp_transform, transform), RP_READ(Armor, armor)) {
        const rp_transform *held = rp_job_read(job, armor->target, rp_transform);
        rp_job_get(job, actor, rp_transform)->position.x = 5;
        rp_job_get(job, armor->target, rp_transform)->position.x = 6;
        note("%g %g", transform->position.x, held->position.x);
    }
}

static void a_job_that_writes_transforms_sees_its_first_write(void **state) {
    static const rp_term terms[] = {{RP_COMPONENT_OF(rp_transform), RP_ACCESS_WRITE},
                                    {RP_COMPONENT_OF(Armor), RP_ACCESS_READ},
                                    {0}};
    static const rp_system writer = {
        .name = "writer", .terms = terms, .run = write_behind_held_transforms};
    rp_world *world = world_running(state, (const rp_system *[]){&writer, NULL});
    rp_actor dummy = rp_spawn(world, Dummy);
    assert_ok(rp_set_field(world, dummy, Armor, target, rp_spawn_empty(world)));
    assert_ok(rp_world_step(world));
    assert_notes("5 6");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_actor_starts_with_the_identity_transform),
        WORLD_TEST(yaw_is_applied_outermost),
        WORLD_TEST(adding_to_the_yaw_turns_round_and_round),
        WORLD_TEST(a_global_pose_is_current_after_every_kind_of_write),
        WORLD_TEST(a_descendants_pose_is_current_after_its_ancestor_changes_parent),
        WORLD_TEST(a_global_pose_is_current_after_a_restore),
        WORLD_TEST(a_global_matrix_has_the_bits_of_the_maths_in_any_order_of_asking),
        WORLD_TEST(only_a_system_can_write_transforms_through_a_query),
        WORLD_TEST(reparenting_keeps_the_local_or_the_global_pose),
        WORLD_TEST(a_parent_of_scale_zero_gives_no_nan),
        WORLD_TEST(reparenting_repeats_no_hook),
        WORLD_TEST(children_keep_the_order_of_attachment),
        WORLD_TEST(a_cycle_is_refused),
        WORLD_TEST(a_cycle_of_two_queued_changes_is_refused),
        WORLD_TEST(queued_changes_can_swap_parent_and_child),
        WORLD_TEST(a_very_deep_chain_overflows_no_stack),
        WORLD_TEST(despawning_takes_descendants_along_children_first),
        WORLD_TEST(a_child_that_is_moved_out_first_survives),
        WORLD_TEST(a_transform_that_is_only_read_takes_no_memory),
        WORLD_TEST(a_held_transform_sees_the_first_write_to_its_tile),
        WORLD_TEST(a_query_sees_the_first_write_to_its_tile),
        BARE_TEST(a_job_that_writes_transforms_sees_its_first_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Actors that go before they have settled: despawned while queued, or undone by a failed `awake`.
#include "cast.h"

#include <reprise/scene.h>
#include <time.h>

static rp_actor orphan;

static void a_queued_despawn_retires_what_was_moved_under_it(void **state) {
    rp_world *world = *state;
    rp_actor actors[5];
    assert_ok(rp_actor_spawn_many(world, NULL, 5, actors));
    rp_actor root = actors[0], child = actors[1], passer = actors[2], bystander = actors[3];
    rp_actor grandchild = child_of(world, child, actors[4]);
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_set_parent(world, child, root));
    assert_ok(rp_set_parent(world, passer, root));
    assert_ok(rp_set_parent(world, passer, RP_NULL_ACTOR));
    assert_ok(rp_despawn(world, root));
    assert_int_equal(rp_add(world, grandchild, Plain), RP_NOT_IN_WORLD);
    assert_int_equal(rp_set_parent(world, bystander, child), RP_NOT_IN_WORLD);
    assert_ok(rp_add(world, passer, Plain));
    assert_ok(rp_batch_end(world));
    assert_int_equal(actor_count(world), 2);
    assert_true(rp_alive(world, bystander) && rp_has(world, passer, Plain));
}

static void a_queued_despawn_wakes_its_tree_parents_first(void **state) {
    rp_world *world = *state;
    rp_actor root = rp_spawn_empty(world);
    watch("awake start on_destroy");
    assert_ok(rp_batch_begin(world));
    rp_actor low = named(world, rp_spawn(world, Dummy), "low");
    child_of(world, child_of(world, root, named(world, rp_spawn(world, Dummy), "high")), low);
    assert_ok(rp_despawn(world, root));
    assert_ok(rp_batch_end(world));
    assert_notes("high:armor.awake low:armor.awake low:armor.on_destroy high:armor.on_destroy");
}

static void spawn_an_orphan(rp_world *world, rp_actor actor) {
    orphan = child_of(world, actor, rp_spawn(world, Reactor));
}

static void doom_the_next_armor(void) {
    once("armor.awake", spawn_an_orphan);
    fail_at("armor.awake", 0);
}

static void expect_a_cancelled_orphan(rp_world *world, uint64_t survivors) {
    assert_int_equal(rp_add(world, orphan, Plain), RP_NOT_IN_WORLD);
    rp_actor successor = rp_spawn(world, Reactor);
    assert_int_equal(successor.index, orphan.index);
    assert_ok(rp_world_step(world));
    assert_false(rp_alive(world, orphan));
    assert_int_equal(actor_count(world), survivors + 1);
}

static void a_failed_spawn_cancels_the_spawns_of_its_hooks(void **state) {
    rp_world *world = *state;
    doom_the_next_armor();
    assert_int_equal(rp_spawn_many(world, Dummy, 1, NULL), AWAKE_ERROR);
    expect_a_cancelled_orphan(world, 0);
}

static void a_failed_add_cancels_the_spawns_of_its_hooks(void **state) {
    rp_world *world = *state;
    doom_the_next_armor();
    assert_int_equal(rp_add(world, rp_spawn_empty(world), Armor), AWAKE_ERROR);
    expect_a_cancelled_orphan(world, 1);
}

static void a_failed_load_cancels_the_spawns_of_its_hooks(void **state) {
    rp_world *world = *state;
    const char *scene = "{\"actors\": [{\"type\": \"dummy\"}, {\"type\": \"dummy\"}]}";
    once("armor.awake_in_scene", spawn_an_orphan);
    fail_at("armor.awake_in_scene", 1);
    assert_int_equal(rp_scene_load_text(world, scene, strlen(scene), NULL), AWAKE_ERROR);
    expect_a_cancelled_orphan(world, 0);
}

static void a_failure_spares_spawns_that_were_queued_before(void **state) {
    rp_world *world = *state;
    once("armor.awake", spawn_an_orphan);
    rp_spawn(world, Dummy);
    rp_actor earlier = orphan;
    doom_the_next_armor();
    assert_no_actor(rp_spawn(world, Dummy));
    assert_ok(rp_world_step(world));
    assert_true(rp_alive(world, earlier));
    assert_int_equal(actor_count(world), 2);
}

static void queue_a_brain(rp_world *world, rp_actor actor) {
    assert_ok(rp_add(world, actor, Brain));
}

static void a_reused_slot_inherits_nothing_that_was_queued_for_it(void **state) {
    rp_world *world = *state;
    once("armor.awake", queue_a_brain);
    rp_actor first = rp_spawn(world, Dummy);
    assert_ok(rp_despawn(world, first));
    rp_actor second = rp_spawn(world, Dummy);
    assert_int_equal(second.index, first.index);
    assert_ok(rp_batch_begin(world));
    assert_int_equal(rp_remove(world, second, Brain), RP_NOT_PRESENT);
    assert_ok(rp_batch_end(world));
    assert_false(rp_has(world, second, Brain));
}

// Linear work on this many takes a small part of the allowance, and quadratic work many times it.
enum { MANY = 100000, ALLOWED_SECONDS = 5 };

static void cycle_checks_on_a_deep_comb_are_quick(void **state) {
    rp_world *world = *state;
    clock_t deadline = clock() + ALLOWED_SECONDS * CLOCKS_PER_SEC;
    rp_actor root = rp_spawn_empty(world), tip = root;
    for (int i = 0; i < MANY; i++) {
        rp_actor joint = rp_spawn_empty(world);
        child_of(world, joint, rp_spawn_empty(world));
        tip = child_of(world, tip, joint);
    }
    assert_int_equal(rp_set_parent(world, root, tip), RP_CYCLE);
    assert_true(clock() < deadline);
}

RP_MARKER(Dud);

static rp_status refuse(Dud *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED,
                        const rp_scene_view *scene UNUSED) {
    return RP_USER_ERROR;
}

RP_DEFINE_COMPONENT(Dud, .awake = refuse);
RP_DEFINE_ACTOR(Squib, .components = RP_LIST(Dud));

static void many_failed_spawns_in_one_commit_are_quick(void **state) {
    rp_world *world = *state;
    clock_t deadline = clock() + ALLOWED_SECONDS * CLOCKS_PER_SEC;
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_spawn_many(world, Dummy, 2, NULL));
    for (int i = 0; i < MANY; i++) {
        rp_spawn(world, Squib);
    }
    assert_int_equal(rp_batch_end(world), RP_USER_ERROR);
    assert_int_equal(actor_count(world), 2);
    assert_true(clock() < deadline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_queued_despawn_retires_what_was_moved_under_it),
        WORLD_TEST(a_queued_despawn_wakes_its_tree_parents_first),
        WORLD_TEST(a_failed_spawn_cancels_the_spawns_of_its_hooks),
        WORLD_TEST(a_failed_add_cancels_the_spawns_of_its_hooks),
        WORLD_TEST(a_failed_load_cancels_the_spawns_of_its_hooks),
        WORLD_TEST(a_failure_spares_spawns_that_were_queued_before),
        WORLD_TEST(a_reused_slot_inherits_nothing_that_was_queued_for_it),
        WORLD_TEST(cycle_checks_on_a_deep_comb_are_quick),
        WORLD_TEST(many_failed_spawns_in_one_commit_are_quick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

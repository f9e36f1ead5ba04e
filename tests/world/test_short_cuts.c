// Runs of births, deaths and queued changes, which take short cuts that must not show.
#include "support.h"

RP_COMPONENT(One, RP_FIELD(int32_t, a));
RP_COMPONENT(Two, RP_FIELD(int32_t, a), RP_FIELD(int32_t, b));
RP_COMPONENT(Three, RP_FIELD(int32_t, a), RP_FIELD(int32_t, b), RP_FIELD(int32_t, c));
RP_COMPONENT(Odd, RP_FIELD(int16_t, a), RP_FIELD(int16_t, b), RP_FIELD(int16_t, c));
RP_COMPONENT(Extra, RP_FIELD(int32_t, a));
RP_MARKER(Flag);

RP_DEFINE_COMPONENT(One, .defaults = {1});
RP_DEFINE_COMPONENT(Two, .defaults = {2, 3});
RP_DEFINE_COMPONENT(Three, .defaults = {4, 5, 6});
RP_DEFINE_COMPONENT(Odd, .defaults = {7, 8, 9});
RP_DEFINE_COMPONENT(Extra, .defaults = {10});
RP_DEFINE_COMPONENT(Flag);
RP_DEFINE_ACTOR(Thing, .components = RP_LIST(One, Two, Three, Odd, Flag));

RP_SYSTEM(wear, RP_WRITE(One, one), RP_WRITE(Three, three)) {
    one->a = three->b = -1;
}

enum { COUNT = 200 };

static void expect_defaults(const rp_world *world, rp_actor actor) {
    assert_true(rp_has(world, actor, Flag) && !rp_has(world, actor, Extra));
    assert_memory_equal(rp_read(world, actor, One), &rp_defaults(One), sizeof(One));
    assert_memory_equal(rp_read(world, actor, Two), &rp_defaults(Two), sizeof(Two));
    assert_memory_equal(rp_read(world, actor, Three), &rp_defaults(Three), sizeof(Three));
    assert_memory_equal(rp_read(world, actor, Odd), &rp_defaults(Odd), sizeof(Odd));
}

static rp_actor spawn_and_spoil(rp_world *world, uint32_t expected_slot) {
    rp_actor actor = rp_spawn(world, Thing);
    assert_int_equal(actor.index, expected_slot);
    expect_defaults(world, actor);
    *rp_get(world, actor, Two) = (Two){-1, -1};
    *rp_get(world, actor, Odd) = (Odd){-1, -1, -1};
    return actor;
}

static void a_run_of_spawns_has_the_defaults_whatever_comes_between(void **state) {
    rp_world *world = world_running(state, RP_LIST(wear));
    rp_actor actors[COUNT];
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < COUNT; i++) {
            actors[i] = spawn_and_spoil(world, i);
            if (i % 64 == 20)
                step_times(world, 1);
            if (i % 64 == 40) {
                assert_ok(rp_despawn(world, actors[i - 3]));
                actors[i - 3] = spawn_and_spoil(world, i - 3);
            }
        }
        for (uint32_t i = 0; i < COUNT; i++)
            assert_ok(rp_despawn(world, actors[i]));
    }
}

static void a_spawn_of_many_fills_holes_and_whole_tiles(void **state) {
    rp_world *world = world_running(state, RP_LIST(wear));
    rp_actor actors[COUNT];
    for (uint32_t i = 0; i < 10; i++)
        actors[i] = spawn_and_spoil(world, i);
    assert_ok(rp_despawn(world, actors[4]));
    assert_ok(rp_spawn_many(world, Thing, COUNT, actors));
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_int_equal(actors[i].index, i ? i + 9 : 4);
        expect_defaults(world, actors[i]);
    }
    assert_int_equal(actor_count(world), COUNT + 9);
}

static void a_death_takes_added_components_out_of_the_hash_and_a_restore_undoes_it(void **state) {
    rp_world *world = world_running(state, RP_LIST(wear)), *fresh = fresh_world(world);
    rp_actor actors[COUNT];
    assert_ok(rp_spawn_many(world, Thing, COUNT, actors));
    assert_ok(rp_add(world, actors[70], Extra));
    uint64_t before = rp_world_hash(world);
    rp_snapshot *living = rp_world_snapshot(world);
    assert_ok(rp_despawn(world, actors[70]));
    assert_ok(rp_despawn(world, actors[71]));
    rp_snapshot *dead = rp_world_snapshot(world);
    assert_ok(rp_world_restore(fresh, dead));
    assert_false(rp_alive(fresh, actors[70]));
    assert_int_not_equal(rp_world_hash(world), before);
    assert_int_equal(rp_world_hash(world), rp_world_hash(fresh));
    assert_false(rp_has(fresh, rp_spawn(fresh, Thing), Extra));
    assert_ok(rp_world_restore(world, living));
    assert_int_equal(rp_world_hash(world), before);
    rp_snapshot_release(living);
    rp_snapshot_release(dead);
    rp_world_destroy(fresh);
}

static void despawning_many_is_despawning_each(void **state) {
    rp_world *world = world_running(state, RP_LIST(wear));
    rp_actor actors[COUNT], doomed[COUNT];
    assert_ok(rp_spawn_many(world, Thing, COUNT, actors));
    assert_ok(rp_add(world, actors[5], Extra));
    child_of(world, actors[130], actors[131]);
    child_of(world, actors[130], actors[132]);
    // All of the first tile, in a scattered order, and then a few of each other kind.
    size_t count = 0;
    for (; count < 64; count++)
        doomed[count] = actors[count * 37 % 64];
    const rp_actor rest[] = {actors[70],  actors[70],  RP_NULL_ACTOR, actors[130],
                             actors[131], actors[199], actors[71]};
    memcpy(doomed + count, rest, sizeof rest);
    count += sizeof rest / sizeof *rest;
    rp_snapshot *before = rp_world_snapshot(world);
    uint64_t hashes[3];
    for (int way = 0; way < 3; way++) {
        assert_ok(rp_world_restore(world, before));
        if (way == 0) {
            for (size_t i = 0; i < count; i++)
                rp_despawn(world, doomed[i]);
        } else if (way == 1) {
            assert_ok(rp_despawn_many(world, count, doomed));
        } else {
            assert_ok(rp_batch_begin(world));
            assert_ok(rp_despawn_many(world, count, doomed));
            assert_int_equal(actor_count(world), COUNT);
            assert_ok(rp_batch_end(world));
        }
        assert_int_equal(actor_count(world), COUNT - 70);
        assert_int_equal(rp_spawn_empty(world).index, 0);
        spawn_and_spoil(world, 70);
        hashes[way] = rp_world_hash(world);
    }
    assert_true(hashes[0] == hashes[1] && hashes[1] == hashes[2]);
    assert_ok(rp_despawn_many(world, 0, NULL));
    assert_int_equal(rp_despawn_many(world, 1, NULL), RP_INVALID_ARGUMENT);
    rp_snapshot_release(before);
}

static void despawning_many_retires_a_slot_whose_generations_have_run_out(void **state) {
    rp_world *world = world_running(state, RP_LIST(wear));
    rp_actor actor = rp_spawn(world, Thing);
    ((uint32_t *)rp__head_of(world)->stamps)[0] |= RP__GENERATION_MASK;
    actor.stamp |= RP__GENERATION_MASK;
    assert_ok(rp_despawn_many(world, 1, &actor));
    assert_int_equal(actor_count(world), 0);
    spawn_and_spoil(world, 1);
}

// A system's commands are not checked until they commit.
static rp_actor targets[COUNT];

RP_SYSTEM(reshuffle, RP_READ(Extra, extra)) {
    (void)extra;
    for (int i = 0; i < COUNT; i++)
        rp_queue_add(job, targets[i], Extra);
    for (int i = 0; i < COUNT; i++)
        rp_queue_remove(job, targets[i], Two);
    rp_queue_remove(job, targets[0], One);
}

static void a_run_of_queued_changes_goes_on_past_those_that_fail(void **state) {
    rp_world *world = world_running(state, RP_LIST(reshuffle));
    assert_ok(rp_spawn_many(world, Thing, COUNT, targets));
    assert_ok(rp_put(world, targets[10], Extra, (Extra){-1}));
    assert_ok(rp_remove(world, targets[20], Two));
    assert_ok(rp_despawn(world, targets[30]));
    rp_actor heir = rp_spawn(world, Thing);
    step_times(world, 1);
    for (int i = 0; i < COUNT; i++) {
        if (i == 30)
            continue;
        assert_int_equal(rp_read(world, targets[i], Extra)->a, i == 10 ? -1 : 10);
        assert_false(rp_has(world, targets[i], Two));
        assert_int_equal(rp_has(world, targets[i], One), i != 0);
    }
    assert_true(rp_has(world, heir, Two) && !rp_has(world, heir, Extra));
    assert_int_equal(rp_world_get_stats(world).failed_commands, 2);
    assert_int_equal(rp_world_get_stats(world).dropped_commands, 2);
}

static void a_strict_world_knows_who_despawned_a_plain_actor(void **state) {
    rp_world *world = world_running(state, RP_LIST(reshuffle));
    rp_world *strict =
        world_of(NULL, (rp_game *)rp_world_game(world), (rp_world_options){.strict = true});
    assert_ok(rp_spawn_many(strict, Thing, COUNT, targets));
    assert_ok(rp_add(strict, targets[0], Extra));
    assert_ok(rp_despawn(strict, targets[1]));
    assert_ok(rp_despawn_many(strict, 1, &targets[2]));
    step_times(strict, 1);
    assert_mentions(logged(), "(1v1), which the host despawned", "(2v1), which the host despawned");
    rp_world_destroy(strict);
}

static void a_batch_sees_what_it_has_queued_for_each_actor(void **state) {
    rp_world *world = world_running(state, RP_LIST(wear));
    rp_actor actors[6];
    assert_ok(rp_spawn_many(world, Thing, 6, actors));
    child_of(world, actors[4], actors[5]);
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_add(world, actors[0], Extra));
    rp_actor queued = rp_spawn(world, Thing);
    assert_ok(rp_put(world, queued, Extra, (Extra){5}));
    assert_int_equal(rp_add(world, queued, Extra), RP_ALREADY_PRESENT);
    assert_ok(rp_despawn(world, actors[1]));
    assert_int_equal(rp_despawn(world, actors[1]), RP_NOT_IN_WORLD);
    assert_int_equal(rp_add(world, actors[1], Extra), RP_NOT_IN_WORLD);
    assert_ok(rp_set_parent(world, actors[3], actors[2]));
    assert_ok(rp_despawn(world, actors[2]));
    assert_int_equal(rp_add(world, actors[3], Extra), RP_NOT_IN_WORLD);
    assert_ok(rp_despawn(world, actors[4]));
    assert_int_equal(rp_add(world, actors[5], Extra), RP_NOT_IN_WORLD);
    assert_ok(rp_batch_end(world));
    assert_int_equal(rp_read(world, queued, Extra)->a, 5);
    assert_int_equal(actor_count(world), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(a_run_of_spawns_has_the_defaults_whatever_comes_between),
        BARE_TEST(a_spawn_of_many_fills_holes_and_whole_tiles),
        BARE_TEST(a_death_takes_added_components_out_of_the_hash_and_a_restore_undoes_it),
        BARE_TEST(despawning_many_is_despawning_each),
        BARE_TEST(despawning_many_retires_a_slot_whose_generations_have_run_out),
        BARE_TEST(a_run_of_queued_changes_goes_on_past_those_that_fail),
        BARE_TEST(a_strict_world_knows_who_despawned_a_plain_actor),
        BARE_TEST(a_batch_sees_what_it_has_queued_for_each_actor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Handles and ids: what they look like, and when they stop resolving.
#include "cast.h"

static void expect_refused(rp_world *world, rp_actor actor) {
    int32_t value = 0;
    assert_false(rp_alive(world, actor) || rp_has(world, actor, Armor) ||
                 rp_has(world, actor, rp_transform));
    assert_null(rp_read(world, actor, Armor));
    assert_null(rp_get(world, actor, Armor));
    assert_int_equal(rp_add(world, actor, Plain), RP_NOT_IN_WORLD);
    assert_int_equal(rp_put(world, actor, Plain, (Plain){0}), RP_NOT_IN_WORLD);
    assert_int_equal(rp_remove(world, actor, Armor), RP_NOT_IN_WORLD);
    assert_int_equal(rp_get_field(world, actor, Armor, value, &value), RP_NOT_IN_WORLD);
    assert_int_equal(rp_set_position(world, actor, (rp_vec3){0}), RP_NOT_IN_WORLD);
    assert_int_equal(rp_set_active(world, actor, false), RP_NOT_IN_WORLD);
    assert_int_equal(rp_set_name(world, actor, "x"), RP_NOT_IN_WORLD);
    assert_int_equal(rp_despawn(world, actor), RP_NOT_IN_WORLD);
    assert_string_equal(rp_id(world, actor), "");
    assert_null(rp_type_of(world, actor));
}

static void a_handle_is_eight_bytes_and_all_zero_is_null(void **state) {
    rp_world *world = *state;
    assert_int_equal(sizeof(rp_actor), 8);
    expect_refused(world, RP_NULL_ACTOR);
    rp_actor first = rp_spawn(world, Dummy);
    assert_false(rp_actor_is_null(first));
    expect_refused(world, RP_NULL_ACTOR);
    assert_string_equal(rp_actor_format(first).text, "0v1");
    assert_string_equal(rp_actor_format(RP_NULL_ACTOR).text, "null");
}

static void a_handle_prints_and_parses(void **state) {
    rp_world *world = *state;
    rp_actor actors[13], parsed;
    assert_ok(rp_spawn_many(world, Dummy, 13, actors));
    assert_string_equal(rp_actor_format(actors[12]).text, "12v1");
    assert_ok(rp_despawn(world, actors[12]));
    assert_ok(rp_actor_parse(world, "12v1", &parsed));
    assert_same_actor(parsed, actors[12]);
    assert_string_equal(rp_actor_format(rp_spawn(world, Dummy)).text, "12v2");
    assert_ok(rp_actor_parse(world, "null", &parsed));
    assert_no_actor(parsed);
}

static void malformed_handles_do_not_parse(void **state) {
    rp_world *world = *state;
    const char *texts[] = {"",
                           "12",
                           "v1",
                           "12v",
                           "-1v1",
                           "1v-1",
                           "1v1x",
                           "1.0v1",
                           "4294967296v1",
                           "0v16777217",
                           "18446744073709551616v1"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        rp_actor parsed;
        if (rp_actor_parse(world, texts[i], &parsed) == RP_OK) {
            note("'%s'", texts[i]);
        }
    }
    assert_notes("");
}

static void a_dead_handle_stays_dead_whatever_reuses_its_slot(void **state) {
    rp_world *world = *state;
    rp_actor dead = rp_spawn(world, Dummy);
    assert_ok(rp_despawn(world, dead));
    expect_refused(world, dead);
    rp_actor heir = rp_spawn(world, Robot);
    assert_int_equal(heir.index, dead.index);
    expect_refused(world, dead);
    assert_true(rp_alive(world, heir));
}

static void made_up_handles_are_refused(void **state) {
    rp_world *world = *state;
    rp_actor dead = rp_spawn(world, Dummy);
    assert_ok(rp_despawn(world, dead));
    expect_refused(world, (rp_actor){UINT32_MAX, dead.stamp});
    expect_refused(world, (rp_actor){1, dead.stamp});
    expect_refused(world, (rp_actor){0, dead.stamp + 1});
    expect_refused(world, (rp_actor){UINT32_MAX, UINT32_MAX});
}

static void a_slot_whose_generations_run_out_is_retired(void **state) {
    rp_world *world = *state;
    rp_actor first = rp_spawn_empty(world);
    rp_actor actor = first;
    uint32_t uses = 0;
    while (actor.index == 0 && uses <= 1u << 24 && rp_despawn(world, actor) == RP_OK) {
        actor = rp_spawn_empty(world);
        uses++;
    }
    assert_in_range(uses, (1u << 24) - 2, 1u << 24);
    assert_string_equal(rp_actor_format(actor).text, "1v1");
    assert_ok(rp_despawn(world, actor));
    rp_world *fork = rp_world_fork(world);
    assert_int_not_equal(rp_spawn(world, Dummy).index, 0);
    assert_int_not_equal(rp_spawn_empty(fork).index, 0);
    expect_refused(world, first);
    rp_world_destroy(fork);
}

static void a_restore_rewinds_the_allocator(void **state) {
    rp_world *world = *state;
    rp_snapshot *snapshot = rp_world_snapshot(world);
    rp_actor later = rp_spawn(world, Dummy);
    assert_ok(rp_world_restore(world, snapshot));
    rp_snapshot_release(snapshot);
    expect_refused(world, later);
    assert_same_actor(rp_spawn(world, Dummy), later);
}

static void a_handle_of_another_world_is_refused(void **state) {
    rp_world *world = *state;
    rp_world *elsewhere = fresh_world(world);
    rp_spawn(world, Dummy);
    expect_refused(world, rp_spawn(elsewhere, Dummy));
    rp_world_destroy(elsewhere);
}

static void the_worlds_tag_reaches_no_hash_text_or_random_key(void **state) {
    rp_world *world = *state;
    rp_world *elsewhere = fresh_world(world);
    rp_actor ours = rp_spawn(world, Dummy), theirs = rp_spawn(elsewhere, Dummy);
    rp_get(world, ours, Armor)->target = child_of(world, ours, rp_spawn_empty(world));
    rp_get(elsewhere, theirs, Armor)->target =
        child_of(elsewhere, theirs, rp_spawn_empty(elsewhere));
    assert_false(rp_actor_equal(ours, theirs));
    assert_int_equal(rp_actor_key(ours), rp_actor_key(theirs));
    assert_string_equal(rp_actor_format(ours).text, rp_actor_format(theirs).text);
    assert_int_equal(rp_world_hash(world), rp_world_hash(elsewhere));
    rp_world_destroy(elsewhere);
}

static void handles_in_fields_hold_in_a_fork_and_a_restored_world(void **state) {
    rp_world *world = *state;
    rp_actor hunter = rp_spawn(world, Dummy);
    rp_get(world, hunter, Armor)->target = named(world, rp_spawn(world, Robot), "prey");
    rp_world *copies[] = {rp_world_fork(world), fresh_world(world)};
    rp_actor replaced = rp_spawn(copies[1], Dummy);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    assert_ok(rp_world_restore(copies[1], snapshot));
    rp_snapshot_release(snapshot);
    expect_refused(copies[1], replaced);
    for (int i = 0; i < 2; i++) {
        assert_string_equal(rp_name(copies[i], rp_read(copies[i], hunter, Armor)->target), "prey");
        rp_world_destroy(copies[i]);
    }
}

static void spawn_a_reactor(rp_world *world, rp_actor actor UNUSED) {
    rp_get(world, actor, Armor)->target = rp_spawn(world, Reactor);
}

static void a_spawned_actors_id_names_its_tick_and_its_turn(void **state) {
    rp_world *world = *state;
    rp_actor first = rp_spawn(world, Dummy), second = rp_spawn_empty(world);
    step_times(world, 2);
    once("armor.update", spawn_a_reactor);
    assert_ok(rp_world_step(world));
    assert_string_equal(rp_id(world, first), "e_cs0x0");
    assert_string_equal(rp_id(world, second), "e_cs0x1");
    assert_string_equal(rp_id(world, rp_read(world, first, Armor)->target), "e_cs3x0");
    assert_string_equal(rp_id(world, rp_spawn_empty(world)), "e_cs3x1");
}

static void an_id_finds_its_actor_and_is_never_reused(void **state) {
    rp_world *world = *state;
    rp_actor actors[200];
    assert_ok(rp_spawn_many(world, Dummy, 200, actors));
    for (int i = 0; i < 200; i++) {
        assert_same_actor(rp_find(world, rp_id(world, actors[i])), actors[i]);
    }
    const char *id = rp_id(world, actors[7]);
    assert_ok(rp_despawn(world, actors[7]));
    assert_string_not_equal(rp_id(world, rp_spawn(world, Dummy)), id);
    assert_no_actor(rp_find(world, id));
    assert_no_actor(rp_find(world, "e_cs0x"));
    assert_no_actor(rp_find(world, "e_cs0x01"));
    assert_no_actor(rp_find(world, "e_cs0x4294967297"));
    assert_no_actor(rp_find(world, ""));
}

static void ids_cost_no_allocation(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Dummy);
    size_t calls = heap.calls;
    for (int i = 1; i < 64; i++) {
        assert_string_not_equal(rp_id(world, rp_spawn(world, Dummy)), "");
    }
    assert_int_equal(heap.calls, calls);
}

static void single_spawns_match_one_spawn_of_many(void **state) {
    rp_world *world = *state;
    enum { COUNT = 200 };
    rp_world *twin = rp_world_fork(world);
    for (int round = 0; round < 3; round++) {
        rp_actor together[COUNT];
        assert_ok(rp_actor_spawn_many(twin, NULL, COUNT, together));
        for (int i = 0; i < COUNT; i++) {
            assert_same_actor(rp_spawn_empty(world), together[i]);
            // A hash must not hide later spawns into the same tile from the next.
            if (i % 50 == 0) {
                rp_world_hash(world);
            }
        }
        assert_int_equal(rp_world_hash(world), rp_world_hash(twin));
        for (int i = round; i < COUNT; i += 3) {
            assert_ok(rp_despawn(world, together[i]));
            assert_ok(rp_despawn(twin, together[i]));
        }
    }
    rp_world_destroy(twin);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_handle_is_eight_bytes_and_all_zero_is_null),
        WORLD_TEST(a_handle_prints_and_parses),
        WORLD_TEST(malformed_handles_do_not_parse),
        WORLD_TEST(a_dead_handle_stays_dead_whatever_reuses_its_slot),
        WORLD_TEST(made_up_handles_are_refused),
        WORLD_TEST(a_slot_whose_generations_run_out_is_retired),
        WORLD_TEST(a_restore_rewinds_the_allocator),
        WORLD_TEST(a_handle_of_another_world_is_refused),
        WORLD_TEST(the_worlds_tag_reaches_no_hash_text_or_random_key),
        WORLD_TEST(handles_in_fields_hold_in_a_fork_and_a_restored_world),
        WORLD_TEST(a_spawned_actors_id_names_its_tick_and_its_turn),
        WORLD_TEST(an_id_finds_its_actor_and_is_never_reused),
        WORLD_TEST(ids_cost_no_allocation),
        WORLD_TEST(single_spawns_match_one_spawn_of_many),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

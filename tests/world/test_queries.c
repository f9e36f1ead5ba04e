// Queries from the host and from hooks, and resources.
#include "units.h"

RP_MARKER(Medic);

static void medic_update(Medic *self UNUSED, rp_world *world, rp_actor actor UNUSED,
                         const rp_tick *tick UNUSED) {
    RP_FOR_EACH (world, patient, RP_WRITE(Health, health)) {
        health->hp++;
        assert_ok(rp_add(world, patient, Frozen));
    }
}

RP_DEFINE_COMPONENT(Medic, .update = medic_update);

static void a_hook_can_loop_over_a_query(void **state) {
    rp_world *world = *state;
    rp_actor peasant = rp_spawn(world, Peasant);
    assert_ok(rp_add(world, rp_spawn_empty(world), Medic));
    assert_ok(rp_world_step(world));
    assert_int_equal(rp_read(world, peasant, Health)->hp, 11);
    assert_true(rp_has(world, peasant, Frozen));
}

static void loops_nest_and_obey_break_and_continue(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_many(world, Peasant, 130, NULL));
    RP_FOR_EACH (world, outer, RP_WITH(Health)) {
        if (outer.index % 64 != 1) {
            continue;
        }
        RP_FOR_EACH (world, inner, RP_READ(Health, health)) {
            if (inner.index == 2) {
                break;
            }
            note("%u/%u/%d", outer.index, inner.index, health->hp);
        }
        if (outer.index > 64) {
            break;
        }
    }
    assert_notes("1/0/10 1/1/10 65/0/10 65/1/10");
}

static void a_query_can_be_built_at_run_time(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Soldier);
    rp_spawn(world, Peasant);
    const rp_game *game = rp_world_game(world);
    rp_term terms[] = {{rp_game_find_component(game, "frozen"), RP_ACCESS_WITHOUT},
                       {rp_game_find_component(game, "health"), RP_ACCESS_READ},
                       {rp_game_find_component(game, "weapon"), RP_ACCESS_WRITE_OPTIONAL},
                       {0}};
    assert_int_equal(rp_query_count(world, terms), 2);
    rp_query query;
    assert_ok(rp_query_begin(world, terms, &query));
    memset(terms, 0, sizeof terms);
    while (rp_query_next(&query)) {
        assert_null(rp_query_value(&query, 0));
        note("%u:%d%s", query.actor.index, ((const Health *)rp_query_value(&query, 1))->hp,
             rp_query_value(&query, 2) ? "+" : "");
    }
    assert_notes("0:10+ 64:10");
    assert_false(rp_query_next(&query));
}

static void the_host_can_change_the_world_while_it_loops(void **state) {
    rp_world *world = *state;
    rp_actor peasants[4];
    assert_ok(rp_spawn_many(world, Peasant, 4, peasants));
    RP_FOR_EACH (world, actor, RP_READ(Health, health)) {
        note("%u:%d", actor.index, health->hp);
        if (actor.index == 0) {
            rp_spawn(world, Peasant);
            rp_spawn(world, Soldier);
            assert_ok(rp_despawn(world, peasants[1]));
            assert_ok(rp_remove(world, peasants[2], Health));
            assert_ok(rp_set_active(world, peasants[3], false));
        }
    }
    assert_notes("0:10 4:10 64:10");
}

static void a_refused_query_is_empty(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Peasant);
    const rp_component stranger = {.name = "stranger", .type = RP_TYPE(Health)};
    rp_term too_many[RP_MAX_SYSTEM_TERMS + 2] = {{0}};
    for (int i = 0; i <= RP_MAX_SYSTEM_TERMS; i++) {
        too_many[i] = (rp_term){RP_COMPONENT_OF(Health), RP_ACCESS_READ};
    }
    const rp_term *lists[] = {too_many, (rp_term[]){{&stranger, RP_ACCESS_READ}, {0}},
                              (rp_term[]){{NULL, RP_ACCESS_READ}, {0}},
                              (rp_term[]){{RP_COMPONENT_OF(Health), RP_ACCESS_LOOKUP}, {0}}};
    for (int i = 0; i < 4; i++) {
        rp_query query;
        if (rp_query_begin(world, lists[i], &query) == RP_OK || rp_query_next(&query) ||
            rp_query_count(world, lists[i]) != 0) {
            note("%d", i);
        }
    }
    assert_notes("");
}

static void a_resource_is_one_value_for_each_world(void **state) {
    rp_world *world = *state;
    rp_world *elsewhere = fresh_world(world);
    rp_get_resource(world, Round)->score++;
    assert_int_equal(rp_read_resource(world, Round)->score, 101);
    assert_int_equal(rp_read_resource(elsewhere, Round)->score, 100);
    rp_world_destroy(elsewhere);
}

static void a_resource_is_hashed_and_rolls_back(void **state) {
    rp_world *world = *state;
    rp_snapshot *untouched = rp_world_snapshot(world);
    uint64_t before = rp_world_hash(world);
    rp_get_resource(world, Round)->score = 5;
    assert_int_not_equal(rp_world_hash(world), before);
    assert_ok(rp_world_restore(world, untouched));
    rp_snapshot_release(untouched);
    assert_int_equal(rp_get_resource(world, Round)->score, 100);
    assert_int_equal(rp_world_hash(world), before);
}

static void resources_and_components_do_not_mix(void **state) {
    rp_world *world = *state;
    rp_actor peasant = rp_spawn(world, Peasant);
    assert_null(rp_resource_get(world, RP_COMPONENT_OF(Health)));
    assert_mentions(rp_world_error(world), "health");
    assert_int_not_equal(rp_add_by_name(world, peasant, "round"), RP_OK);
    rp_get_resource(world, Round)->score = 1;
    assert_null(rp_component_read(world, peasant, RP_COMPONENT_OF(Round)));
    assert_null(rp_component_get(world, peasant, RP_COMPONENT_OF(Round)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_hook_can_loop_over_a_query),
        WORLD_TEST(loops_nest_and_obey_break_and_continue),
        WORLD_TEST(a_query_can_be_built_at_run_time),
        WORLD_TEST(the_host_can_change_the_world_while_it_loops),
        WORLD_TEST(a_refused_query_is_empty),
        WORLD_TEST(a_resource_is_one_value_for_each_world),
        WORLD_TEST(a_resource_is_hashed_and_rolls_back),
        WORLD_TEST(resources_and_components_do_not_mix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

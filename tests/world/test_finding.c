// Names and tags, the slots that actors take, and finding actors again.
#include "cast.h"

static void actors_are_found_by_name_tag_and_type_in_slot_order(void **state) {
    rp_world *world = *state;
    rp_actor early = rp_spawn(world, Dummy), robot = rp_spawn(world, Robot),
             late = rp_spawn(world, Dummy);
    assert_ok(rp_add_tag(world, named(world, robot, "twin"), "red"));
    assert_ok(rp_add_tag(world, named(world, late, "twin"), "red"));
    assert_ok(rp_set_active(world, late, false));
    assert_same_actor(rp_find_named(world, "twin", RP_NULL_ACTOR), late);
    assert_same_actor(rp_find_named(world, "twin", late), robot);
    assert_no_actor(rp_find_named(world, "twin", robot));
    assert_same_actor(rp_find_tagged(world, "red", RP_NULL_ACTOR), late);
    assert_same_actor(rp_find_tagged(world, "red", late), robot);
    assert_no_actor(rp_find_tagged(world, "re", RP_NULL_ACTOR));
    assert_same_actor(rp_find_of_type(world, RP_ACTOR_TYPE_OF(Dummy), RP_NULL_ACTOR), early);
    assert_same_actor(rp_find_of_type(world, RP_ACTOR_TYPE_OF(Dummy), early), late);
    assert_no_actor(rp_find_of_type(world, RP_ACTOR_TYPE_OF(Dummy), late));
}

static void a_search_goes_on_after_an_actor_that_has_died(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_many(world, Dummy, 130, NULL));
    int found = 0;
    for (rp_actor actor = rp_find_next(world, RP_NULL_ACTOR); !rp_actor_is_null(actor);
         actor = rp_find_next(world, actor)) {
        assert_int_equal(actor.index, found++);
        assert_ok(rp_despawn(world, actor));
    }
    assert_int_equal(found, 130);
}

static void tags_are_a_sorted_set(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    const char *tags[] = {"red team", "boss", "red", "boss", "a,b"};
    for (size_t i = 0; i < sizeof tags / sizeof *tags; i++) {
        assert_ok(rp_add_tag(world, actor, tags[i]));
    }
    assert_ok(rp_remove_tag(world, actor, "red"));
    assert_ok(rp_remove_tag(world, actor, "absent"));
    for (size_t i = 0; rp_tag_at(world, actor, i); i++) {
        note("[%s]", rp_tag_at(world, actor, i));
    }
    assert_notes("[a,b] [boss] [red team]");
    assert_false(rp_has_tag(world, actor, "red") || rp_has_tag(world, actor, "a"));
}

static void names_and_tags_change_at_once_even_in_a_batch(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    char name[] = "Zoë";
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_set_name(world, actor, name));
    assert_ok(rp_add_tag(world, actor, name));
    name[0] = 'J';
    assert_string_equal(rp_name(world, actor), "Zoë");
    assert_true(rp_has_tag(world, actor, "Zoë"));
    assert_ok(rp_batch_end(world));
}

static void a_spawn_takes_the_lowest_free_slot_of_its_types_tiles(void **state) {
    rp_world *world = *state;
    rp_actor dummies[65];
    assert_ok(rp_spawn_many(world, Dummy, 65, dummies));
    assert_int_equal(rp_spawn(world, Robot).index, 128);
    assert_ok(rp_despawn(world, dummies[9]));
    assert_ok(rp_despawn(world, dummies[40]));
    assert_ok(rp_despawn(world, dummies[3]));
    for (int i = 0; i < 4; i++) {
        note("%u", rp_spawn(world, Dummy).index);
    }
    assert_notes("3 9 40 65");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(actors_are_found_by_name_tag_and_type_in_slot_order),
        WORLD_TEST(a_search_goes_on_after_an_actor_that_has_died),
        WORLD_TEST(tags_are_a_sorted_set),
        WORLD_TEST(names_and_tags_change_at_once_even_in_a_batch),
        WORLD_TEST(a_spawn_takes_the_lowest_free_slot_of_its_types_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

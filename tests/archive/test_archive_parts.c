// Saving some of a world, and adding it to another.
#include "support.h"

#include "world/load.h"
#include "world/world.h"

RP_COMPONENT(Link, RP_FIELD(rp_actor, to), RP_NATIVE(void *, wire),
             RP_STATE(RP_FIELD(int, heat), RP_FIELD(rp_string, word)));
RP_MESSAGE(Bell, RP_FIELD(int, pitch));
RP_DEFINE_MESSAGE(Bell, .name = "bell");
RP_RESOURCE(Purse, RP_FIELD(int8_t, gold), RP_FIELD(rp_actor, owner));
RP_DEFINE_RESOURCE(Purse, .name = "purse");
RP_RESOURCE(Weather, RP_FIELD(int, rain));
RP_DEFINE_RESOURCE(Weather, .name = "weather");

static rp_status awake(Link *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED,
                       const rp_scene_view *scene UNUSED) {
    note("awake");
    return RP_OK;
}

#define NOTING(hook)                                                                               \
    static void hook(Link *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED) {           \
        note(#hook);                                                                               \
    }
NOTING(start)
NOTING(on_enable)
NOTING(on_disable)

static void suspend(Link *self UNUSED) {
    note("suspend");
}

static void resume(Link *self, rp_world *world, rp_actor actor UNUSED) {
    note(self->wire ? "keep" : "build");
    self->wire = world;
}

static void hear(Link *self UNUSED, rp_world *world, rp_actor actor UNUSED,
                 const rp_message *message) {
    note("%d:%d", (int)rp_world_tick(world)->number, rp_message_as(message, Bell)->pitch);
}

RP_DEFINE_COMPONENT(Link, .name = "link", .awake = awake, .start = start, .on_enable = on_enable,
                    .on_disable = on_disable, .suspend = suspend, .resume = resume,
                    .on_message = hear);
RP_DEFINE_ACTOR(Node, .name = "node", .components = RP_LIST(Link));

static rp_actor place(rp_world *world, const rp_actor_type *type, const char *id) {
    rp_actor actor;
    assert_ok(rp_load_begin(world));
    assert_ok(rp_load_spawn(world, type, id, NULL, &actor));
    assert_ok(rp_load_finish(world, NULL));
    return actor;
}

static void step(rp_world *world, int ticks) {
    while (ticks--)
        assert_ok(rp_world_step(world));
}

static rp_world *from, *to;
static rp_actor hero, sword, root;

// The hero is in a room, and has a sword. Each world has a room and a boss.
static void set_scene(void) {
    from = world_of(TYPES(Bell, Purse, Weather), ACTORS(RP_ACTOR_TYPE_OF(Node)));
    to = world_like(from, (rp_world_options){0});
    hero = place(from, RP_ACTOR_TYPE_OF(Node), "hero");
    sword = place(from, NULL, "sword");
    assert_ok(rp_set_parent(from, hero, place(from, NULL, "room")));
    assert_ok(rp_set_parent(from, sword, hero));
    place(from, NULL, "boss");
    place(to, NULL, "boss");
    place(to, NULL, "room");
    step(from, 1);
    take_notes();
}

static void carry_hero(void) {
    save_part(from, hero, NULL);
    assert_ok(load_part(to, &root));
}

static void a_tree_arrives_with_its_state_labels_and_outside_parent(void **state UNUSED) {
    set_scene();
    rp_get(from, hero, Link)->state.heat = 7;
    rp_get(from, hero, Link)->state.word = rp_string_intern(from, "hi");
    assert_ok(rp_set_name(from, sword, "Sting"));
    assert_ok(rp_add_tag(from, sword, "sharp"));
    assert_ok(rp_set_layer(from, sword, 5));
    assert_ok(rp_set_position(from, sword, (rp_vec3){1, 2, 3}));
    carry_hero();
    rp_actor copy = rp_first_child(to, root);
    assert_string_equal(rp_id(to, rp_parent(to, root)), "room");
    assert_int_equal(rp_read(to, root, Link)->state.heat, 7);
    assert_string_equal(rp_string_text(to, rp_read(to, root, Link)->state.word), "hi");
    assert_string_equal(rp_name(to, copy), "Sting");
    assert_true(rp_has_tag(to, copy, "sharp") && rp_layer(to, copy) == 5 &&
                rp_position(to, copy).z == 3);
    assert_int_equal(rp_world_get_stats(to).actors, 4);
    assert_losses("");
}

static void its_instances_are_suspended_and_resumed_and_no_more(void **state UNUSED) {
    set_scene();
    place(from, RP_ACTOR_TYPE_OF(Node), "bystander");
    take_notes();
    uint64_t hash = rp_world_hash(from);
    carry_hero();
    step(to, 1);
    assert_notes("suspend keep build");
    assert_int_equal(rp_world_hash(from), hash);
}

static void activity_follows_the_new_parent(void **state UNUSED) {
    set_scene();
    assert_ok(rp_set_active(from, sword, false));
    assert_ok(rp_set_active(to, rp_find(to, "room"), false));
    carry_hero();
    assert_notes("suspend keep build on_disable");
    assert_ok(rp_set_active(to, rp_find(to, "room"), true));
    assert_notes("on_enable");
    assert_false(rp_active(to, rp_first_child(to, root)));
}

static void a_second_copy_gets_a_prefix_and_refers_to_itself(void **state UNUSED) {
    set_scene();
    rp_get(from, hero, Link)->to = sword;
    carry_hero();
    assert_same_actor(rp_read(to, root, Link)->to, rp_find(to, "sword"));
    assert_ok(load_part(to, &root));
    assert_string_equal(rp_id(to, root), "2/hero");
    assert_same_actor(rp_read(to, root, Link)->to, rp_find(to, "2/sword"));
}

static void references_to_the_outside_go_by_id(void **state UNUSED) {
    set_scene();
    rp_get(from, hero, Link)->to = rp_find(from, "boss");
    carry_hero();
    assert_same_actor(rp_read(to, root, Link)->to, rp_find(to, "boss"));
    assert_ok(rp_despawn(to, rp_find(to, "boss")));
    uint64_t hash = rp_world_hash(to);
    load_options.refuse_losses = true;
    assert_int_equal(load_part(to, &root), RP_WOULD_LOSE_DATA);
    assert_int_equal(rp_world_hash(to), hash);
    load_options.refuse_losses = false;
    assert_ok(load_part(to, &root));
    assert_true(rp_actor_is_null(rp_read(to, root, Link)->to));
    assert_losses("this world has no actor \"boss\", so references to it are null\n");
}

static void what_is_queued_in_the_world_is_respected(void **state UNUSED) {
    set_scene();
    rp_actor spawned = rp_spawn_empty(from);
    assert_ok(rp_set_parent(from, spawned, rp_find(from, "room")));
    step(to, 1);
    rp_defer(to);
    assert_string_equal(rp_id(to, rp_spawn_empty(to)), rp_id(from, spawned));
    assert_ok(rp_despawn(to, rp_find(to, "room")));
    to->deferring = false;
    save_part(from, spawned, NULL);
    assert_ok(load_part(to, &root));
    assert_string_equal(rp_id(to, root), "2/e_cs1x0");
    assert_losses("this world has no actor \"room\", so references to it are null\n");
}

static void only_the_chosen_resources_come_along(void **state UNUSED) {
    set_scene();
    *rp_get_resource(from, Purse) = (Purse){9, rp_find(from, "boss")};
    rp_get_resource(to, Weather)->rain = 2;
    save_part(from, RP_NULL_ACTOR, TYPES(Purse));
    assert_ok(load_part(to, &root));
    assert_true(rp_actor_is_null(root) && rp_read_resource(to, Purse)->gold == 9);
    assert_same_actor(rp_read_resource(to, Purse)->owner, rp_find(to, "boss"));
    assert_int_equal(rp_read_resource(to, Weather)->rain, 2);
    assert_int_not_equal(rp_archive_write_part(from, &(rp_part){.resources = TYPES(Link)}, &saved),
                         RP_OK);
    assert_int_equal(load(to), RP_BAD_INPUT);
    assert_error(to, "a part of a world");
}

static void messages_keep_the_time_that_they_had_left(void **state UNUSED) {
    set_scene();
    assert_ok(rp_post(from, ((rp_delivery){.to = hero, .after_ticks = 5}), Bell, (Bell){1}));
    assert_ok(
        rp_post(from, ((rp_delivery){.to = hero, .after_ticks = 5, .key = 1}), Bell, (Bell){2}));
    step(from, 2);
    assert_ok(rp_post(from, ((rp_delivery){.to = hero, .after_ticks = 2}), Bell, (Bell){3}));
    assert_ok(rp_send(from, hero, Bell, (Bell){4}));
    assert_ok(rp_cancel(from, ((rp_delivery){.to = hero, .key = 1}), Bell));
    step(to, 10);
    carry_hero();
    // They are still in the queue when the part moves on.
    save_part(to, root, NULL);
    assert_ok(rp_despawn(to, root));
    assert_ok(load_part(to, &root));
    take_notes();
    step(to, 5);
    assert_notes("11:4 12:3 13:1");
}

static void possessions_hold_at_once_unless_the_outsider_has_another(void **state UNUSED) {
    set_scene();
    assert_ok(rp_possess(from, rp_find(from, "boss"), hero));
    assert_ok(rp_possess(from, hero, sword));
    carry_hero();
    assert_same_actor(rp_controller_of(to, root), rp_find(to, "boss"));
    assert_ok(load_part(to, &root));
    assert_same_actor(rp_pawn_of(to, root), rp_find(to, "2/sword"));
    assert_same_actor(rp_pawn_of(to, rp_find(to, "boss")), rp_find(to, "hero"));
    assert_losses("dropped 1 possession, since the actor outside the part has another\n");
}

RP_COMPONENT(Chain, RP_FIELD(double, heat));
RP_DEFINE_COMPONENT(Chain, .name = "chain", .was = "link");
RP_DEFINE_ACTOR(Knot, .name = "node", .components = RP_LIST(Chain));

static void a_part_loads_into_a_changed_game(void **state UNUSED) {
    set_scene();
    rp_get(from, hero, Link)->state.heat = 7;
    to = WORLD_WITH(Knot);
    place(to, NULL, "room");
    carry_hero();
    assert_true(rp_read(to, root, Chain)->heat == 7);
    assert_losses("dropped 1 value of \"link.to\"" NO_PLACE
                  "dropped 1 value of \"link.state.word\"" NO_PLACE);
}

static void a_full_world_can_save_a_part_and_refuses_one_whole(void **state UNUSED) {
    rp_world *world = world_like(WORLD_WITH(Knot), (rp_world_options){.max_actors = 64});
    rp_actor actors[63];
    assert_ok(rp_spawn_many(world, Knot, 63, actors));
    assert_ok(rp_set_parent(world, actors[1], actors[0]));
    assert_ok(rp_set_parent(world, actors[2], actors[1]));
    save_part(world, actors[1], NULL);
    uint64_t hash = rp_world_hash(world);
    assert_int_equal(load_part(world, &root), RP_OVER_LIMIT);
    assert_int_equal(rp_world_hash(world), hash);
    assert_ok(rp_despawn(world, actors[3]));
    assert_ok(load_part(world, &root));
}

static void running_out_of_memory_anywhere_changes_nothing(void **state UNUSED) {
    set_scene();
    rp_get(from, hero, Link)->to = rp_find(from, "boss");
    rp_get_resource(from, Purse)->gold = 3;
    assert_ok(rp_possess(from, rp_find(from, "boss"), hero));
    assert_ok(rp_post(from, ((rp_delivery){.to = hero, .after_ticks = 5}), Bell, (Bell){1}));
    step(from, 1);
    rp_status status = RP_OUT_OF_MEMORY;
    for (size_t nth = 1; status; nth++) {
        fail_allocation(nth);
        status = rp_archive_write_part(from, &(rp_part){.root = hero, .resources = TYPES(Purse)},
                                       &saved);
        assert_true(!status || (allocation_failed() && status == RP_OUT_OF_MEMORY && !saved.size));
    }
    allocation_failed();
    place(to, NULL, "hero");
    uint64_t hash = rp_world_hash(to), loaded = 0;
    // A fork has no spare room, so it needs every allocation afresh.
    for (size_t nth = 1, failed = true; failed; nth++) {
        rp_world *fork = rp_world_fork(to);
        fail_allocation(nth);
        status = load_part(fork, &root);
        failed = allocation_failed();
        assert_true(!status || (status == RP_OUT_OF_MEMORY && rp_world_hash(fork) == hash));
        assert_ok(status ? load_part(fork, &root) : RP_OK);
        assert_true(!loaded || rp_world_hash(fork) == loaded);
        loaded = rp_world_hash(fork);
        rp_world_destroy(fork);
    }
}

// Anything quadratic or recursive would not finish.
static void a_chain_100000_deep_loads_twice(void **state UNUSED) {
    enum { DEPTH = 100000 };
    static rp_actor actors[DEPTH];
    from = WORLD_WITH(Knot);
    to = WORLD_WITH(Knot);
    assert_ok(rp_spawn_many(from, Knot, DEPTH, actors));
    for (size_t i = 1; i < DEPTH; i++)
        assert_ok(rp_set_parent(from, actors[i], actors[i - 1]));
    assert_ok(rp_set_active(from, hero = actors[0], false));
    carry_hero();
    assert_ok(load_part(to, &root));
    assert_string_equal(rp_id(to, rp_parent(to, rp_find(to, "2/e_cs0x99999"))), "2/e_cs0x99998");
    assert_string_equal(rp_id(to, rp_spawn(to, Knot)), "e_cs0x100000");
    assert_int_equal(rp_world_hash(carry(to, from)), rp_world_hash(to));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_tree_arrives_with_its_state_labels_and_outside_parent),
        TEST(its_instances_are_suspended_and_resumed_and_no_more),
        TEST(activity_follows_the_new_parent),
        TEST(a_second_copy_gets_a_prefix_and_refers_to_itself),
        TEST(references_to_the_outside_go_by_id),
        TEST(what_is_queued_in_the_world_is_respected),
        TEST(only_the_chosen_resources_come_along),
        TEST(messages_keep_the_time_that_they_had_left),
        TEST(possessions_hold_at_once_unless_the_outsider_has_another),
        TEST(a_part_loads_into_a_changed_game),
        TEST(a_full_world_can_save_a_part_and_refuses_one_whole),
        TEST(running_out_of_memory_anywhere_changes_nothing),
        TEST(a_chain_100000_deep_loads_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

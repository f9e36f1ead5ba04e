// Several scenes in one world, and changes of level.
#include "cast.h"

RP_RESOURCE(Weather, RP_FIELD(int32_t, wind), RP_STATE(RP_FIELD(int32_t, gusts)));
RP_RESOURCE(Purse, RP_FIELD(int32_t, coins));
RP_DEFINE_RESOURCE(Weather);
RP_DEFINE_RESOURCE(Purse);

// A dummy with the id "door" that aims at its child "key", and a reactor with the level's name.
static void define_level(rp_world *world, const char *name, int32_t wind) {
    rp_world *document = rp_document_create(world);
    rp_actor door = named(document, rp_spawn(document, Dummy), "door");
    rp_actor key = child_of(document, door, rp_spawn_empty(document));
    assert_ok(rp_put(document, door, Armor, (Armor){wind, key}));
    assert_ok(rp_document_set_id(document, door, "door"));
    assert_ok(rp_document_set_id(document, key, "key"));
    assert_ok(
        rp_document_set_id(document, named(document, rp_spawn(document, Reactor), name), name));
    rp_get_resource(document, Weather)->wind = wind;
    assert_ok(rp_define(world, name, document));
    rp_world_destroy(document);
}

static rp_world *in_the_cave(rp_world *world) {
    define_level(world, "cave", 1);
    define_level(world, "peak", 9);
    assert_ok(rp_scene_open(world, "cave", NULL));
    return world;
}

static void assert_level(rp_world *world, const char *name, int32_t wind) {
    rp_actor door = rp_find(world, "door");
    assert_string_equal(rp_scene_of(world, door), name);
    assert_string_equal(rp_scene_of(world, rp_find(world, name)), name);
    assert_int_equal(rp_read(world, door, Armor)->value, wind);
    assert_same_actor(rp_read(world, door, Armor)->target, rp_find(world, "key"));
    assert_int_equal(rp_read_resource(world, Weather)->wind, wind);
}

static void opening_overwrites_only_the_authored_fields_of_named_resources(void **state) {
    rp_world *world = *state;
    *rp_get_resource(world, Weather) = (Weather){.wind = 5, .state.gusts = 6};
    rp_get_resource(world, Purse)->coins = 7;
    define_level(world, "calm", 0);
    assert_ok(rp_scene_open(world, "calm", NULL));
    assert_level(world, "calm", 0);
    assert_int_equal(rp_read_resource(world, Weather)->state.gusts, 6);
    assert_int_equal(rp_read_resource(world, Purse)->coins, 7);
}

static void a_second_copy_gets_a_prefix_and_its_own_references(void **state) {
    rp_world *world = in_the_cave(*state);
    assert_ok(rp_scene_open(world, "cave", "annex"));
    rp_actor door = rp_find(world, "2/door");
    assert_string_equal(rp_scene_of(world, door), "annex");
    assert_same_actor(rp_read(world, door, Armor)->target, rp_find(world, "2/key"));
    assert_level(world, "cave", 1);
}

static void two_copies_in_one_batch_get_different_ids(void **state) {
    rp_world *world = *state;
    define_level(world, "cave", 1);
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_scene_open(world, "cave", NULL));
    assert_ok(rp_scene_open(world, "cave", "annex"));
    assert_int_equal(rp_read_resource(world, Weather)->wind, 0);
    assert_ok(rp_batch_end(world));
    assert_level(world, "cave", 1);
    assert_string_equal(rp_scene_of(world, rp_find(world, "2/door")), "annex");
}

static void closing_takes_one_scenes_actors_and_their_descendants(void **state) {
    rp_world *world = in_the_cave(*state);
    rp_actor door = rp_find(world, "door"), hero = rp_spawn(world, Robot);
    child_of(world, door, rp_spawn_empty(world));
    assert_ok(rp_scene_open(world, "peak", NULL));
    assert_string_equal(rp_scene_of(world, hero), RP_MAIN_SCENE);
    watch("on_destroy");
    assert_ok(rp_scene_close(world, "cave"));
    assert_mentions(take_notes(), "door:armor.on_destroy", "cave:core.on_destroy");
    assert_string_equal(rp_scene_of(world, door), "");
    assert_int_equal(actor_count(world), 4);
    assert_ok(rp_scene_close(world, RP_MAIN_SCENE));
    assert_false(rp_alive(world, hero));
    assert_int_equal(actor_count(world), 3);
}

static void an_actor_moves_to_another_scene_with_its_descendants(void **state) {
    rp_world *world = in_the_cave(*state);
    assert_ok(rp_set_scene(world, rp_find(world, "door"), "kept"));
    assert_ok(rp_scene_close(world, "cave"));
    assert_int_equal(actor_count(world), 2);
    assert_string_equal(rp_scene_of(world, rp_find(world, "key")), "kept");
}

static void spawn_three(rp_world *world, rp_actor maker UNUSED) {
    rp_actor root;
    named(world, rp_spawn_empty(world), "spark");
    assert_ok(rp_instantiate(world, "bat", &root));
    named(world, root, "bat");
    assert_ok(rp_set_scene(world, named(world, rp_spawn_empty(world), "loot"), RP_MAIN_SCENE));
}

static const char *scene_of_named(rp_world *world, const char *name) {
    return rp_scene_of(world, rp_find_named(world, name, RP_NULL_ACTOR));
}

static void a_spawn_joins_its_spawners_scene_unless_told_otherwise(void **state) {
    rp_world *world = in_the_cave(*state), *document = rp_document_create(world);
    child_of(document, rp_spawn_empty(document), named(document, rp_spawn_empty(document), "wing"));
    assert_ok(rp_define(world, "bat", document));
    rp_world_destroy(document);
    once("cave:core.update", spawn_three);
    step_times(world, 1);
    assert_string_equal(scene_of_named(world, "spark"), "cave");
    assert_string_equal(scene_of_named(world, "bat"), "cave");
    assert_string_equal(scene_of_named(world, "wing"), "cave");
    assert_string_equal(scene_of_named(world, "loot"), RP_MAIN_SCENE);
    assert_string_equal(rp_scene_of(world, rp_spawn_empty(world)), RP_MAIN_SCENE);
}

RP_SYSTEM(breed, RP_WITH(Core), RP_WITH(Armor)) {
    rp_queue_set_field(job, actor, Armor, target, rp_queue_actor_spawn(job, NULL));
}

RP_DEFINE_GAME(.update = RP_LIST(breed));

static void a_rows_spawn_joins_the_rows_scene(void **state) {
    rp_world *world = in_the_cave(*state);
    rp_actor makers[] = {rp_find(world, "cave"), rp_spawn(world, Reactor)};
    for (int i = 0; i < 2; i++)
        assert_ok(rp_add(world, makers[i], Armor));
    step_times(world, 1);
    assert_string_equal(rp_scene_of(world, rp_read(world, makers[0], Armor)->target), "cave");
    assert_string_equal(rp_scene_of(world, rp_read(world, makers[1], Armor)->target), "main");
}

static void spawn_one(rp_world *world, rp_actor maker UNUSED) {
    rp_spawn(world, Robot);
}

static void close_between_spawns(rp_world *world, rp_actor maker) {
    spawn_one(world, maker);
    assert_ok(rp_scene_close(world, "cave"));
    spawn_one(world, maker);
}

static void a_closed_scene_leaves_no_spawn_behind(void **state) {
    rp_world *world = in_the_cave(*state);
    once("cave:core.update", close_between_spawns);
    once("door:armor.on_destroy", spawn_one);
    step_times(world, 2);
    assert_int_equal(actor_count(world), 0);
}

static void a_hidden_scenes_actors_are_not_effectively_active(void **state) {
    rp_world *world = in_the_cave(*state);
    rp_actor door = rp_find(world, "door"), hero = rp_spawn_empty(world);
    assert_ok(rp_despawn(world, rp_find(world, "cave")));
    watch("start on_enable on_disable update");
    assert_ok(rp_set_scene_presented(world, "cave", false));
    step_times(world, 1);
    assert_notes("door:armor.on_disable");
    assert_false(rp_scene_presented(world, "cave"));
    assert_true(rp_active(world, door) && !rp_effectively_active(world, door));
    assert_true(rp_effectively_active(world, hero));
    RP_FOR_EACH (world, actor, RP_WITH(Armor)) {
        fail_msg("%s matched", rp_id(world, actor));
    }
    assert_ok(rp_set_scene(world, hero, "cave"));
    assert_false(rp_effectively_active(world, hero));
    assert_ok(rp_set_scene_presented(world, "cave", true));
    step_times(world, 1);
    assert_notes("door:armor.on_enable door:armor.update");
    assert_true(rp_effectively_active(world, hero));
}

static void a_scene_that_opens_hidden_starts_when_it_is_presented(void **state) {
    rp_world *world = *state;
    assert_ok(rp_set_scene_presented(world, "cave", false));
    watch("awake start");
    in_the_cave(world);
    step_times(world, 1);
    assert_null(strstr(take_notes(), "start"));
    assert_ok(rp_set_scene_presented(world, "cave", true));
    step_times(world, 1);
    assert_mentions(take_notes(), "door:armor.start", "cave:core.start");

    assert_ok(rp_set_scene_presented(world, "cave", false));
    assert_ok(rp_scene_close(world, "cave"));
    assert_true(rp_scene_presented(world, "cave"));
}

RP_MESSAGE(Knock, RP_FIELD(rp_actor, from));
RP_COMPONENT(Ear, RP_FIELD(bool, answers));

static void hear(Ear *self, rp_world *world, rp_actor actor, const rp_message *message) {
    note("%s", rp_scene_of(world, actor));
    if (self->answers)
        assert_ok(rp_send(world, rp_message_as(message, Knock)->from, Knock, (Knock){actor}));
}

RP_DEFINE_MESSAGE(Knock);
RP_DEFINE_COMPONENT(Ear, .on_message = hear, .subscribes = RP_LIST(Knock));

static void a_hidden_scene_talks_by_messages(void **state) {
    rp_world *world = in_the_cave(*state);
    rp_actor door = rp_find(world, "door"), hero = rp_spawn_empty(world);
    assert_ok(rp_put(world, door, Ear, (Ear){true}));
    assert_ok(rp_add(world, hero, Ear));
    assert_ok(rp_set_scene_presented(world, "cave", false));
    assert_ok(rp_send(world, door, Knock, (Knock){hero}));
    step_times(world, 1);
    assert_notes("cave main");
    assert_ok(rp_publish(world, Knock, (Knock){hero}));
    step_times(world, 1);
    assert_mentions(take_notes(), "cave");
}

static void a_failed_awake_takes_the_whole_opening(void **state) {
    rp_world *world = in_the_cave(*state);
    fail_at("peak:core.awake", 0);
    assert_int_equal(rp_scene_open(world, "peak", NULL), AWAKE_ERROR);
    assert_int_equal(actor_count(world), 3);
    assert_level(world, "cave", 1);
    assert_int_not_equal(rp_scene_open(world, "moon", NULL), RP_OK);
    assert_mentions(rp_world_error(world), "moon");
}

RP_COMMAND(Climb, RP_FIELD(bool, reject));

static rp_status climb(const Climb *order, rp_world *world, uint32_t player UNUSED) {
    assert_ok(rp_set_scene_presented(world, "menu", false));
    assert_ok(rp_scene_close(world, "cave"));
    assert_ok(rp_scene_open(world, "peak", NULL));
    return order->reject ? rp_reject(world, "too_steep") : RP_OK;
}

RP_DEFINE_COMMAND(Climb, .run = climb);

static uint64_t change_level(rp_world *world) {
    assert_level(world, "cave", 1);
    assert_true(rp_scene_presented(world, "menu"));
    assert_ok(rp_issue(world, 0, Climb, (Climb){false}));
    step_times(world, 2);
    assert_level(world, "peak", 9);
    assert_int_equal(actor_count(world), 3);
    return rp_world_hash(world);
}

static void a_rejected_command_changes_no_level(void **state) {
    rp_world *world = in_the_cave(*state);
    assert_ok(rp_issue(world, 0, Climb, (Climb){true}));
    step_times(world, 1);
    assert_int_equal(actor_count(world), 3);
    change_level(world);
}

static void a_level_change_rolls_back_and_forks(void **state) {
    rp_world *world = in_the_cave(*state), *fork = rp_world_fork(world);
    rp_snapshot *before = rp_world_snapshot(world);
    uint64_t hash_before = rp_world_hash(world), hash_after = change_level(world);
    assert_ok(rp_world_restore(world, before));
    assert_int_equal(rp_world_hash(world), hash_before);
    assert_int_equal(change_level(world), hash_after);
    assert_int_equal(change_level(fork), hash_after);
    rp_snapshot_release(before);
    rp_world_destroy(fork);
}

static rp_world *saved_and_loaded(rp_world *world) {
    void *bytes;
    size_t size_bytes;
    rp_world *loaded = fresh_world(world);
    assert_ok(rp_world_save_bytes(world, &bytes, &size_bytes));
    assert_ok(rp_world_load_bytes(loaded, bytes, size_bytes, NULL));
    rp_release(rp_world_allocator(world), bytes, size_bytes);
    assert_int_equal(rp_world_hash(loaded), rp_world_hash(world));
    return loaded;
}

static void a_save_holds_scenes_and_the_levels_to_come(void **state) {
    rp_world *world = in_the_cave(*state), *early = saved_and_loaded(world);
    assert_int_equal(change_level(early), change_level(world));
    rp_world_destroy(early);

    assert_ok(rp_set_scene_presented(world, "peak", false));
    rp_world *late = saved_and_loaded(world);
    assert_level(late, "peak", 9);
    assert_false(rp_scene_presented(late, "menu"));
    assert_false(rp_effectively_active(late, rp_find(late, "door")));
    assert_ok(rp_scene_close(late, "peak"));
    assert_int_equal(actor_count(late), 0);
    rp_world_destroy(late);
}

static void restart(rp_world *world, rp_actor actor UNUSED) {
    assert_ok(rp_scene_close(world, "cave"));
    assert_ok(rp_scene_open(world, "cave", NULL));
}

static void a_level_can_restart_itself_and_keep_its_ids(void **state) {
    rp_world *world = in_the_cave(*state);
    rp_actor door = rp_find(world, "door");
    rp_require(world, door, Armor)->value = 77;
    once("cave:core.update", restart);
    step_times(world, 1);
    assert_false(rp_alive(world, door));
    assert_int_equal(actor_count(world), 3);
    assert_level(world, "cave", 1);
}

static void scenes_are_in_the_hash(void **state) {
    rp_world *world = in_the_cave(*state);
    uint64_t hash = rp_world_hash(world);
    assert_ok(rp_set_scene_presented(world, "menu", false));
    assert_int_not_equal(rp_world_hash(world), hash);
    assert_ok(rp_set_scene_presented(world, "menu", true));
    assert_int_equal(rp_world_hash(world), hash);
    assert_ok(rp_set_scene(world, rp_find(world, "door"), "kept"));
    assert_int_not_equal(rp_world_hash(world), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(opening_overwrites_only_the_authored_fields_of_named_resources),
        WORLD_TEST(a_second_copy_gets_a_prefix_and_its_own_references),
        WORLD_TEST(two_copies_in_one_batch_get_different_ids),
        WORLD_TEST(closing_takes_one_scenes_actors_and_their_descendants),
        WORLD_TEST(an_actor_moves_to_another_scene_with_its_descendants),
        WORLD_TEST(a_spawn_joins_its_spawners_scene_unless_told_otherwise),
        WORLD_TEST(a_rows_spawn_joins_the_rows_scene),
        WORLD_TEST(a_closed_scene_leaves_no_spawn_behind),
        WORLD_TEST(a_hidden_scenes_actors_are_not_effectively_active),
        WORLD_TEST(a_scene_that_opens_hidden_starts_when_it_is_presented),
        WORLD_TEST(a_hidden_scene_talks_by_messages),
        WORLD_TEST(a_failed_awake_takes_the_whole_opening),
        WORLD_TEST(a_rejected_command_changes_no_level),
        WORLD_TEST(a_level_change_rolls_back_and_forks),
        WORLD_TEST(a_save_holds_scenes_and_the_levels_to_come),
        WORLD_TEST(a_level_can_restart_itself_and_keep_its_ids),
        WORLD_TEST(scenes_are_in_the_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

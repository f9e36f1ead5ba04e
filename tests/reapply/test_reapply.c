// Edits of a scene, brought into a world that is being played.
#include "simulator/ledger.h"
#include "world/support.h"

RP_STRUCT(Slot, RP_FIELD(rp_string, label), RP_FIELD(rp_actor, owner),
          RP_FIELD(int32_t, wear, .transient = true));
RP_COMPONENT(Lamp, RP_FIELD(int32_t, watts), RP_FIELD(int32_t, hue), RP_FIELD(rp_actor, target),
             RP_ARRAY(int32_t, steps, 3), RP_FIELD(Slot, socket), RP_BOUNDED(Slot, spares, 3),
             RP_OPTIONAL(rp_string, maker), RP_STATE(RP_FIELD(int32_t, burnt)));
RP_COMPONENT(Dimmer, RP_FIELD(int32_t, level));
RP_MARKER(Shade);
RP_RESOURCE(House, RP_FIELD(int32_t, rent), RP_FIELD(int32_t, guests), RP_FIELD(rp_actor, porch));

enum { REFUSED_WATTS = 666, FATAL_WATTS = 667 };

static rp_status lamp_awake(Lamp *self, rp_world *world, rp_actor actor,
                            UNUSED const rp_scene_view *view) {
    note("%s.awake(%d)", rp_id(world, actor), (int)self->watts);
    return self->watts == REFUSED_WATTS ? rp_world_fail(world, RP_USER_ERROR, "too hot") : RP_OK;
}

static void lamp_changed(Lamp *self, rp_world *world, rp_actor actor, const char *path) {
    note("%s.%s", rp_id(world, actor), path);
    if (self->watts == FATAL_WATTS)
        rp_fault(world, "the fuse blew");
}

static void lamp_destroyed(UNUSED Lamp *self, rp_world *world, rp_actor actor) {
    note("%s.destroy", rp_id(world, actor));
}

RP_DEFINE_COMPONENT(Lamp, .name = "lamp", .can_disable = true, .awake = lamp_awake,
                    .on_changed = lamp_changed, .on_destroy = lamp_destroyed);
// One sorts before what it requires and one after, so no order by name suits both.
RP_DEFINE_COMPONENT(Dimmer, .name = "dimmer", .required = RP_LIST(Lamp));
RP_DEFINE_COMPONENT(Shade, .name = "shade", .required = RP_LIST(Lamp));
RP_DEFINE_RESOURCE(House, .name = "house");
RP_DEFINE_ACTOR(Post, .name = "post", .components = RP_LIST(Lamp));

// The texts have single quotes for double ones.
static void load(rp_world *world, const char *text, const char *prefix) {
    char json[2048];
    snprintf(json, sizeof json, *text == '[' ? "{'actors': %s}" : "%s", text);
    for (char *quote; (quote = strchr(json, '\''));)
        *quote = '"';
    if (rp_scene_load_text(world, json, strlen(json), &(rp_scene_options){.prefix = prefix}))
        fail_msg("%s", rp_world_error(world));
    take_notes();
}

static rp_status reapply(rp_world *world, const char *before, const char *after,
                         const rp_reapply_options *options) {
    rp_world *documents[] = {rp_document_create(world), rp_document_create(world)};
    load(documents[0], before, NULL);
    load(documents[1], after, NULL);
    rp_status status = rp_scene_reapply(world, documents[0], documents[1], options);
    rp_world_destroy(documents[0]);
    rp_world_destroy(documents[1]);
    return status;
}

static void edit(rp_world *world, const char *before, const char *after) {
    if (reapply(world, before, after, NULL) != RP_OK)
        fail_msg("%s", rp_world_error(world));
}

static Lamp *lamp_of(rp_world *world, const char *id) {
    Lamp *lamp = rp_get(world, rp_find(world, id), Lamp);
    assert_non_null(lamp);
    return lamp;
}

static const char *parent_of(rp_world *world, const char *id) {
    static rp_actor_text room;
    assert_true(rp_alive(world, rp_find(world, id)));
    return rp_actor_id(world, rp_parent(world, rp_find(world, id)), &room);
}

#define LAMP(id, fields) "{'id': '" id "', 'components': {'lamp': {" fields "}}}"

static void only_the_values_that_differ_are_set(void **state) {
    rp_world *world = *state;
    const char *before = "[" LAMP("a", "'watts': 40, 'hue': 1, 'steps': [1, 2, 3]") "]";
    load(world, before, NULL);
    *lamp_of(world, "a") = (Lamp){.watts = 41, .hue = 9, .steps = {7, 7, 7}, .state.burnt = 5};
    uint64_t hash = rp_world_hash(world);
    edit(world, before, before);
    assert_int_equal(rp_world_hash(world), hash);

    edit(world, before,
         "[" LAMP("a", "'watts': 60, 'hue': 1, 'steps': [7, 4, 3], 'socket': {'label': 'E'}") "]");
    assert_string_equal(take_notes(), "a.watts a.steps[1] a.socket.label");
    const Lamp *lamp = lamp_of(world, "a");
    assert_true(lamp->watts == 60 && lamp->hue == 9 && lamp->state.burnt == 5);
    assert_true(lamp->steps[1] == 4 && lamp->steps[2] == 7);
    assert_string_equal(rp_string_text(world, lamp->socket.label), "E");
}

static void a_list_or_an_optional_is_one_value(void **state) {
    rp_world *world = *state;
    const char *before = "[" LAMP("a", "'spares': [{'label': 'old'}]") "]";
    const char *after =
        "[" LAMP("a", "'spares': [{'label': 'new'}, {'owner': 'a'}], 'maker': 'Volt'") "]";
    load(world, before, NULL);
    lamp_of(world, "a")->spares.items[0].wear = 3;
    lamp_of(world, "a")->spares.items[1].wear = 4;
    edit(world, before, after);
    assert_string_equal(take_notes(), "a.spares a.maker");
    const Lamp *lamp = lamp_of(world, "a");
    assert_true(lamp->spares.count == 2 && lamp->spares.items[0].wear == 3);
    assert_int_equal(lamp->spares.items[1].wear, 0);
    assert_true(rp_actor_equal(lamp->spares.items[1].owner, rp_find(world, "a")));
    assert_string_equal(rp_string_text(world, lamp->maker.value), "Volt");
    edit(world, after, before);
    assert_true(lamp_of(world, "a")->spares.count == 1 && !lamp_of(world, "a")->maker.has_value);
}

static void references_go_by_id_wherever_the_entries_move(void **state) {
    rp_world *world = *state;
    const char *before = "[" LAMP("a", "'target': 'b'") "," LAMP("b", "") "]";
    load(world, before, NULL);
    edit(world, before,
         "[" LAMP("c", "'watts': 3, 'target': 'a'") "," LAMP("b", "'target': 'c'") "," LAMP(
             "a", "'target': 'b'") "]");
    assert_string_equal(take_notes(), "c.awake(3) b.target");
    assert_true(rp_actor_equal(lamp_of(world, "b")->target, rp_find(world, "c")));
    assert_true(rp_actor_equal(lamp_of(world, "c")->target, rp_find(world, "a")));
}

static void components_come_and_go_in_the_order_of_their_requirements(void **state) {
    rp_world *world = *state;
    const char *bare = "[{'id': 'a'}]";
    const char *full = "[{'id': 'a', 'components': {'dimmer': {'level': 2}, 'shade': {},"
                       " 'lamp': {'watts': 8, 'enabled': false}}}]";
    load(world, bare, NULL);
    rp_actor actor = rp_find(world, "a");
    edit(world, bare, full);
    assert_string_equal(take_notes(), "a.awake(8)");
    assert_true(rp_has(world, actor, Shade) && !rp_enabled(world, actor, Lamp));
    assert_int_equal(rp_read(world, actor, Dimmer)->level, 2);
    edit(world, full, bare);
    assert_int_equal(rp_list_components(world, actor, NULL, 0), 0);
    assert_string_equal(logged(), "");
}

static void play_keeps_the_components_that_it_added_or_removed(void **state) {
    rp_world *world = *state;
    const char *before = "[" LAMP("a", "") "," LAMP("b", "") "]";
    load(world, before, NULL);
    rp_remove(world, rp_find(world, "a"), Lamp);
    rp_add(world, rp_find(world, "b"), Shade);
    edit(world, before, "[" LAMP("a", "'watts': 1") ", {'id': 'b'}]");
    assert_false(rp_has(world, rp_find(world, "a"), Lamp));
    assert_true(rp_has(world, rp_find(world, "b"), Lamp));
    assert_non_null(strstr(logged(), "left out"));
}

static void labels_poses_and_resources_follow(void **state) {
    rp_world *world = *state;
    const char *before = "{'resources': {'house': {'rent': 1, 'guests': 1}},"
                         " 'actors': [{'id': 'a', 'type': 'post', 'tags': ['old', 'used']}]}";
    load(world, before, NULL);
    rp_actor actor = rp_find(world, "a");
    rp_add_tag(world, actor, "won");
    rp_remove_tag(world, actor, "used");
    rp_set_position(world, actor, (rp_vec3){5, 0, 0});
    rp_get_resource(world, House)->guests = 7;
    edit(world, before,
         "{'resources': {'house': {'rent': 2, 'guests': 1, 'porch': 'b'}}, 'actors': [{'id': 'b'},"
         " {'id': 'a', 'type': 'post', 'name': 'Al', 'tags': ['new', 'used'], 'layer': 3,"
         " 'active': false, 'transform': {'scale': [2, 2, 2]},"
         " 'components': {'lamp': {'enabled': false}}}]}");
    assert_string_equal(rp_name(world, actor), "Al");
    assert_string_equal(rp_tag_at(world, actor, 0), "new");
    assert_string_equal(rp_tag_at(world, actor, 1), "won");
    assert_true(rp_layer(world, actor) == 3 && !rp_active(world, actor));
    assert_true(rp_position(world, actor).x == 5 && rp_scale(world, actor).y == 2);
    assert_false(rp_enabled(world, actor, Lamp));
    const House *house = rp_read_resource(world, House);
    assert_true(house->rent == 2 && house->guests == 7);
    assert_true(rp_actor_equal(house->porch, rp_find(world, "b")));
}

static void a_child_outlives_the_parent_that_was_removed(void **state) {
    rp_world *world = *state;
    const char *before = "[{'id': 'a'}, {'id': 'b', 'parent': 'a'}, {'id': 'c', 'parent': 'b'}]";
    load(world, before, NULL);
    rp_actor child = rp_find(world, "b");
    edit(world, before, "[{'id': 'b', 'parent': 'c'}, {'id': 'c'}]");
    assert_true(actor_count(world) == 2 && rp_alive(world, child));
    assert_string_equal(parent_of(world, "b"), "c");
    assert_string_equal(parent_of(world, "c"), "");
}

static void an_actor_of_another_type_is_a_new_one(void **state) {
    rp_world *world = *state;
#define REST ", {'id': 'b', 'parent': 'a', 'components': {'lamp': {'target': 'a'}}}]"
    load(world, "[{'id': 'a'}" REST, NULL);
    edit(world, "[{'id': 'a'}" REST, "[{'id': 'a', 'type': 'post'}" REST);
    assert_string_equal(take_notes(), "a.awake(0) b.target");
    assert_string_equal(parent_of(world, "b"), "a");
    assert_true(rp_actor_equal(lamp_of(world, "b")->target, rp_find(world, "a")));
}

static void the_dead_stay_dead_and_get_no_children(void **state) {
    rp_world *world = *state;
    const char *before = "[{'id': 'a'}, {'id': 'b'}, {'id': 'c'}]";
    load(world, before, NULL);
    rp_despawn(world, rp_find(world, "a"));
    rp_despawn(world, rp_find(world, "b"));
    edit(world, before,
         "[{'id': 'a', 'name': 'Al'}, {'id': 'b', 'type': 'post'}, {'id': 'c', 'parent': 'a'},"
         " {'id': 'd', 'parent': 'a'}]");
    assert_int_equal(actor_count(world), 1);
    assert_non_null(strstr(logged(), "the new parent of \"c\""));
}

static void an_edit_without_an_id_is_left_out_with_a_warning(void **state) {
    rp_world *world = *state;
    const char *before = "[{'name': 'Al'}]";
    load(world, before, NULL);
    edit(world, before, "[{'id': 'b'}, {'parent': 'b'}, {'name': 'Al'}]");
    assert_int_equal(actor_count(world), 3);
    assert_string_equal(logged(), "");
    uint64_t hash = rp_world_hash(world);
    edit(world, before, "[{'name': 'Bo'}]");
    assert_int_equal(rp_world_hash(world), hash);
    assert_non_null(strstr(logged(), "without an \"id\""));
}

static void an_edit_reaches_the_copy_and_the_scene_that_it_names(void **state) {
    rp_world *world = *state;
    const char *before = "[" LAMP("a", "") "]";
    load(world, before, NULL);
    load(world, before, "east");
    rp_set_scene(world, rp_find(world, "east/a"), "attic");
    const char *after = "[" LAMP("a", "'watts': 2") ", {'id': 'b'}, {'id': 'c', 'parent': 'a'}]";
    assert_int_equal(
        reapply(world, before, after, &(rp_reapply_options){.prefix = "east", .scene = "wing"}),
        RP_OK);
    assert_string_equal(take_notes(), "east/a.watts");
    assert_string_equal(rp_scene_of(world, rp_find(world, "east/b")), "wing");
    assert_string_equal(rp_scene_of(world, rp_find(world, "east/c")), "attic");
    assert_string_equal(parent_of(world, "east/c"), "east/a");
}

static void load_streets(rp_world *world, const char *root) {
    const char *text = "{\"actors\": [{\"id\": \"a\", \"prefab\": \"street.json\"},"
                       " {\"id\": \"b\", \"prefab\": \"street.json\", \"overrides\":"
                       " {\"post\": {\"components\": {\"lamp\": {\"watts\": 40}}}}}]}";
    if (rp_scene_load_text(world, text, strlen(text), &(rp_scene_options){.root = root}))
        fail_msg("%s", rp_world_error(world));
    take_notes();
}

static void an_edit_of_a_prefab_reaches_the_instances_that_do_not_override_it(void **state) {
    rp_world *world = *state;
    rp_world *before = rp_document_create(world), *after = rp_document_create(world);
    load_streets(world, REPRISE_SOURCE_DIR "/tests/reapply/before");
    load_streets(before, REPRISE_SOURCE_DIR "/tests/reapply/before");
    load_streets(after, REPRISE_SOURCE_DIR "/tests/reapply/after");
    assert_int_equal(rp_scene_reapply(world, before, after, NULL), RP_OK);
    assert_string_equal(take_notes(), "a/post.watts");
    assert_true(lamp_of(world, "a/post")->watts == 60 && lamp_of(world, "b/post")->watts == 40);
    rp_world_destroy(before);
    rp_world_destroy(after);
}

static void a_failed_edit_changes_nothing(void **state) {
    rp_world *world = *state;
    const char *before = "[" LAMP("a", "") "," LAMP("b", "") "]";
    load(world, before, NULL);
    load(world, "[{'id': 'taken'}]", NULL);
    uint64_t hash = rp_world_hash(world);
    assert_int_equal(reapply(world, before, "[" LAMP("c", "'watts': 666") "]", NULL),
                     RP_USER_ERROR);
    assert_non_null(strstr(rp_world_error(world), "too hot"));
    assert_int_equal(reapply(world, before, "[" LAMP("a", "'watts': 667") "]", NULL), RP_FAULT);
    assert_non_null(strstr(rp_world_error(world), "the fuse blew"));
    assert_int_equal(reapply(world, before, "[{'id': 'taken'}]", NULL), RP_ALREADY_PRESENT);
    assert_int_equal(rp_scene_reapply(world, NULL, world, NULL), RP_INVALID_ARGUMENT);
    assert_int_equal(rp_world_hash(world), hash);
    rp_batch_begin(world);
    assert_int_equal(reapply(world, before, "[]", NULL), RP_NOT_ALLOWED);
    rp_batch_end(world);
    assert_int_equal(rp_world_step(world), RP_OK);
}

static void any_allocation_may_fail(void **state) {
    const char *before = "[{'id': 'a'}, {'id': 'b', 'parent': 'a'}, " LAMP("c", "") "]";
    const char *after = "[{'id': 'd', 'type': 'post', 'name': 'Di', 'tags': ['new']},"
                        " {'id': 'b', 'parent': 'd', 'components': {'lamp': {}, 'dimmer': {}}},"
                        " {'id': 'c', 'layer': 2, 'transform': {'position': [1, 2, 3]},"
                        " 'components': {'lamp': {'maker': 'Volt', 'target': 'd'}}}]";
    rp_world *documents[] = {rp_document_create(*state), rp_document_create(*state)};
    load(documents[0], before, NULL);
    load(documents[1], after, NULL);
    load(*state, before, NULL);
    edit(*state, before, after);
    bool failed = true;
    for (uint64_t nth = 1; failed; nth++) {
        ledger book = {0};
        rp_world_options options = {.allocator = ledger_allocator(&book)};
        rp_world *world = rp_world_create(rp_world_game(*state), &options, NULL);
        load(world, before, NULL);
        uint64_t hash = rp_world_hash(world);
        ledger_arm(&book, nth, false);
        rp_status status = rp_scene_reapply(world, documents[0], documents[1], NULL);
        failed = ledger_disarm(&book);
        assert_true(status == RP_OK || (failed && status == RP_OUT_OF_MEMORY));
        assert_int_equal(rp_world_hash(world), status == RP_OK ? rp_world_hash(*state) : hash);
        rp_world_destroy(world);
        assert_int_equal(book.outstanding, 0);
    }
    rp_world_destroy(documents[0]);
    rp_world_destroy(documents[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(only_the_values_that_differ_are_set),
        WORLD_TEST(a_list_or_an_optional_is_one_value),
        WORLD_TEST(references_go_by_id_wherever_the_entries_move),
        WORLD_TEST(components_come_and_go_in_the_order_of_their_requirements),
        WORLD_TEST(play_keeps_the_components_that_it_added_or_removed),
        WORLD_TEST(labels_poses_and_resources_follow),
        WORLD_TEST(a_child_outlives_the_parent_that_was_removed),
        WORLD_TEST(an_actor_of_another_type_is_a_new_one),
        WORLD_TEST(the_dead_stay_dead_and_get_no_children),
        WORLD_TEST(an_edit_without_an_id_is_left_out_with_a_warning),
        WORLD_TEST(an_edit_reaches_the_copy_and_the_scene_that_it_names),
        WORLD_TEST(an_edit_of_a_prefab_reaches_the_instances_that_do_not_override_it),
        WORLD_TEST(a_failed_edit_changes_nothing),
        WORLD_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

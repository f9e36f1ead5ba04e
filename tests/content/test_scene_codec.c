// Components and resources with a scene form of their own.
#include "game.h"

#include "base/memory.h"

RP_COMPONENT(Rope, RP_FIELD(int32_t, least), RP_FIELD(int32_t, most), RP_FIELD(rp_string, label),
             RP_FIELD(rp_actor, anchor), RP_NATIVE(char *, table));
RP_RESOURCE(Route, RP_BOUNDED(int32_t, stops, 4));

static int built, released;
static void (*miswrite)(rp_scene_writer *writer);

static rp_status rope_read(Rope *self, const rp_world *world, rp_scene_value value) {
    assert_null(self->table);
    assert_int_equal(rp_scene_value_kind(rp_scene_value_next(value)), RP_SCENE_ABSENT);
    self->table = rp_allocate(rp_world_allocator(world), 8);
    if (!self->table)
        return RP_OUT_OF_MEMORY;
    built++;
    if (rp_scene_value_kind(value) == RP_SCENE_BOOL)
        return RP_USER_ERROR;
    if (rp_scene_value_kind(value) == RP_SCENE_NUMBER)
        return rp_scene_value_read(rp_scene_value_member(value, "to"), RP_TYPE(int32_t),
                                   &self->most);
    if (rp_scene_value_text(value))
        return rp_scene_value_intern(value, rp_scene_value_text(value), &self->label);
    for (rp_scene_value member = rp_scene_value_first(value); rp_scene_value_key(member);
         member = rp_scene_value_next(member)) {
        const char *key = rp_scene_value_key(member);
        if (strcmp(key, "at") == 0)
            rp_scene_value_read(member, RP_TYPE(rp_actor), &self->anchor);
        else
            rp_scene_value_read(member, RP_TYPE(int32_t), *key == 'f' ? &self->least : &self->most);
    }
    // This shows only once the actors exist.
    if (self->most == 13 && !rp_actor_is_null(self->anchor))
        return rp_scene_value_fail(value, "unlucky");
    return self->least > self->most ? rp_scene_value_fail(value, "runs backwards") : RP_OK;
}

static void rope_write(const Rope *self, const rp_world *world, rp_scene_writer *writer) {
    (void)world;
    if (miswrite) {
        miswrite(writer);
        return;
    }
    rp_scene_write_object(writer, NULL);
    rp_scene_write_value(writer, "from", RP_TYPE(int32_t), &self->least);
    rp_scene_write_value(writer, "to", RP_TYPE(int32_t), &self->most);
    rp_scene_write_value(writer, "at", RP_TYPE(rp_actor), &self->anchor);
    rp_scene_write_end(writer);
}

static void rope_deinit(Rope *self, const rp_allocator *allocator) {
    released += self->table != NULL;
    rp_release(allocator, self->table, 8);
}

static rp_status route_read(Route *self, const rp_world *world, rp_scene_value value) {
    (void)world;
    self->stops.count = (uint32_t)rp_scene_value_count(value);
    rp_scene_value item = rp_scene_value_first(value);
    for (uint32_t i = 0; i < self->stops.count && i < 4; i++, item = rp_scene_value_next(item))
        rp_scene_value_read(item, RP_TYPE(int32_t), &self->stops.items[i]);
    return RP_OK;
}

static void route_write(const Route *self, const rp_world *world, rp_scene_writer *writer) {
    (void)world;
    rp_scene_write_list(writer, NULL);
    for (uint32_t i = 0; i < self->stops.count; i++)
        rp_scene_write_value(writer, NULL, RP_TYPE(int32_t), &self->stops.items[i]);
    rp_scene_write_end(writer);
}

RP_DEFINE_COMPONENT(Rope, .name = "rope", .can_disable = true, .scene_read = rope_read,
                    .scene_write = rope_write, .deinit = rope_deinit);
RP_DEFINE_RESOURCE(Route, .name = "route", .scene_read = route_read, .scene_write = route_write);

static int write_prefab(void **state) {
    FILE *file = enter_temporary_folder(state) ? NULL : fopen("swing.json", "w");
    if (!file)
        return 1;
    fputs("{\"actors\": [{\"id\": \"bar\"}, {\"id\": \"seat\", \"parent\": \"bar\", \"components\":"
          "{\"rope\": {\"from\": 1, \"to\": 9, \"at\": \"bar\"}}}]}",
          file);
    return fclose(file);
}

#define SWING(components)                                                                          \
    "{'actors': [{'id': 'a', 'prefab': 'swing.json'}, {'id': 'b', 'prefab': 'swing.json',"         \
    "'overrides': {'seat': {'components': {" components "}}}}]}"

static void an_override_patches_the_value_and_the_old_one_is_released(void **state) {
    rp_world *world = *state;
    load(world, SWING("'rope': {'from': 5}"));
    const Rope *rope = rp_require(world, rp_find(world, "b/seat"), Rope);
    assert_true(rope->least == 5 && rope->most == 9 && rope->table);
    assert_string_equal(rp_id(world, rope->anchor), "b");
    assert_int_equal(built - released, 2);
    load(world, SWING("'rope': null"));
    assert_int_equal(built - released, 3);
}

static void errors_have_their_place_and_leave_nothing(void **state) {
    assert_refused(*state, WITH("'rope': {'to': 'x',\n'from': 2}"),
                   "scene:1:48: actor 'a': component 'rope': runs backwards\n"
                   "scene:1:55: actor 'a': component 'rope' must be a whole number, not 'x'");
    assert_refused(*state, WITH("'rope': 3"), "1:48: actor 'a': component 'rope': 'to' is missing");
    assert_refused(*state, WITH("'rope': true"), "`scene_read` failed with status");
    assert_refused(*state, WITH("'rope': 'never seen', 'spon': {}"), "unknown component");
    assert_refused(*state, WITH("'rope': {'$enabled': true, 'to': 1}"), "inside '$value'");
    assert_refused(*state, SWING("'rope': {'from': 10}"),
                   "override 'seat': component 'rope': runs");
    assert_refused(*state, SWING("'rope': {'to': 13}"),
                   "override 'seat': component 'rope': unlucky");
    assert_refused(*state, "{'resources': {'route': [1, 2, 3, 4, 5]}}",
                   "above its list's capacity");
    assert_int_equal(built, released);
}

static void a_failed_awake_releases_the_values_that_never_woke(void **state) {
    assert_int_not_equal(try_load(*state, SWING("'probe': {'fails': true}")), RP_OK);
    assert_int_equal(built, released);
}

static void a_document_keeps_nothing_to_release(void **state) {
    rp_actor bar;
    assert_int_equal(rp_define_file(*state, "swing.json", NULL), RP_OK);
    assert_int_equal(built, released);
    assert_int_equal(rp_instantiate(*state, "swing.json", &bar), RP_OK);
    const Rope *rope = rp_require(*state, rp_first_child(*state, bar), Rope);
    assert_true(rope->most == 9 && !rope->table);
}

static void a_saved_scene_has_the_form_of_the_codec(void **state) {
    rp_world *world = *state;
    load(world, SWING("'rope': {'$enabled': false}"));
    load(world, "{'resources': {'route': [4, 2]}}");
    char *scene = saved(world), *dump = dumped(world);
    assert_contains(scene, "'route': [\n      4,\n      2\n    ]");
    assert_contains(scene, "'$enabled': false,\n          '$value': {\n            'from': 1,");
    assert_contains(dump, "'least': 1");
    free(scene);
    free(dump);
    rp_world_destroy(reloaded(world));
}

static void write_nothing(rp_scene_writer *writer) {
    (void)writer;
}

static void write_no_end(rp_scene_writer *writer) {
    rp_scene_write_list(writer, NULL);
}

static void write_a_stray_key(rp_scene_writer *writer) {
    rp_scene_write_text(writer, "key", "");
}

static void write_null(rp_scene_writer *writer) {
    rp_scene_write_value(writer, NULL, RP_TYPE(rp_actor), &(rp_actor){0, 0});
}

static void a_mistake_of_the_write_hook_fails_the_save(void **state) {
    void (*const mistakes[])(rp_scene_writer *) = {write_nothing, write_no_end, write_a_stray_key,
                                                   write_null, rp_scene_write_end};
    load(*state, WITH("'rope': {}"));
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        miswrite = mistakes[i];
        assert_int_equal(rp_scene_save(*state, "out.json"), RP_INVALID_ARGUMENT);
        assert_contains(rp_world_error(*state), "rope.scene_write ");
        assert_int_not_equal(remove("out.json"), 0);
    }
    miswrite = NULL;
}

static void half_a_codec_is_refused(void **state) {
    (void)state;
    rp_component half = {
        .name = "half", .type = RP_TYPE(Rope), .scene_read = RP_COMPONENT_OF(Rope)->scene_read};
    rp_error error;
    assert_null(rp_game_create(
        &(rp_game_options){.components = (const rp_component *const[]){&half, NULL}}, &error));
    assert_contains(error.message, "needs both `scene_read` and `scene_write`");
}

static long until_failure = -1, held;

static void *allocate(void *context, size_t size_bytes, size_t alignment) {
    (void)context;
    if (until_failure-- == 0)
        return NULL;
    held += (long)size_bytes;
    return rp_allocate_aligned(NULL, size_bytes, alignment);
}

static void release(void *context, void *memory, size_t size_bytes) {
    (void)context;
    held -= (long)size_bytes;
    rp_release(NULL, memory, size_bytes);
}

static void any_allocation_may_fail_with_prefabs_and_codecs(void **state) {
    (void)state;
    for (long turn = 0, failed = 1; failed; turn++) {
        rp_world *world = create_world(&(rp_world_options){.allocator = {allocate, release, NULL}});
        uint64_t before = rp_world_hash(world);
        until_failure = turn;
        rp_status status = try_load(world, SWING("'rope': 'label'"));
        failed = until_failure < 0;
        until_failure = -1;
        if (status != RP_OK) {
            assert_int_equal(status, RP_OUT_OF_MEMORY);
            assert_int_equal(rp_world_hash(world), before);
        }
        rp_world_destroy(world);
        assert_int_equal(held, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(an_override_patches_the_value_and_the_old_one_is_released),
        WORLD_TEST(errors_have_their_place_and_leave_nothing),
        WORLD_TEST(a_failed_awake_releases_the_values_that_never_woke),
        WORLD_TEST(a_document_keeps_nothing_to_release),
        WORLD_TEST(a_saved_scene_has_the_form_of_the_codec),
        WORLD_TEST(a_mistake_of_the_write_hook_fails_the_save),
        WORLD_TEST(half_a_codec_is_refused),
        WORLD_TEST(any_allocation_may_fail_with_prefabs_and_codecs),
    };
    return cmocka_run_group_tests(tests, write_prefab, leave_temporary_folder);
}

// Definitions for desk.h.
#include "desk.h"

#include <reprise/prefab.h>

test_desk desk;

static const rp_allocator heap;

RP_COMPONENT(Dice, RP_FIELD(uint8_t, count), RP_FIELD(uint8_t, sides));

static rp_status dice_read(Dice *self, const rp_world *world, rp_scene_value value) {
    (void)world;
    const char *text = rp_scene_value_text(value);
    if (!text || strlen(text) != 3)
        return rp_scene_value_fail(value, "write dice as in \"2d6\"");
    *self = (Dice){(uint8_t)(text[0] - '0'), (uint8_t)(text[2] - '0')};
    return RP_OK;
}

static void dice_write(const Dice *self, const rp_world *world, rp_scene_writer *writer) {
    (void)world;
    char text[] = {(char)('0' + self->count % 10), 'd', (char)('0' + self->sides % 10), '\0'};
    rp_scene_write_text(writer, NULL, text);
}

RP_DEFINE_COMPONENT(Dice, .name = "dice", .can_disable = true, .scene_read = dice_read,
                    .scene_write = dice_write);

static char *requoted(const char *text) {
    char *copy = strdup(text);
    for (char *at = copy; (at = strchr(at, '\''));)
        *at = '"';
    return copy;
}

static rp_world *load_text(void *context, const char *text, size_t size_bytes, const char **error) {
    (void)context;
    static char message[1024];
    rp_world *world = rp_document_create(desk.host);
    desk.loads++;
    if (rp_scene_load_text(world, text, size_bytes, &(rp_scene_options){.name = SCENE})) {
        snprintf(message, sizeof message, "%s", rp_world_error(world));
        *error = message;
        rp_world_destroy(world);
        return NULL;
    }
    rp_world_destroy(desk.world);
    return desk.world = world;
}

int set_up_desk(void **state) {
    if (enter_temporary_folder(state))
        return 1;
    rp_game *game =
        rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE, .offered = RP_BUILT_INS}, NULL);
    desk = (test_desk){.options = {.allocator = &heap, .load = load_text},
                       .host = rp_world_create(game, NULL, NULL)};
    rp_game_destroy(game);
    write_text("wheel.json", "{'actors': [{'id': 'rim'}, {'id': 'hub', 'parent': 'rim', "
                             "'components': {'spin': {'speed': 1}, 'dice': '2d6', "
                             "'kit': {'tint': [1, 1, 1, 0.5]}}}]}");
    write_text("cart.json", "{'actors': [{'id': 'body', 'name': 'Cart', 'transform': {'position': "
                            "[1, 2, 3]}, 'components': {'spin': {'speed': 2}}}, {'id': 'wheel', "
                            "'parent': 'body', 'prefab': 'wheel.json'}, {'parent': 'body'}]}");
    return 0;
}

int tear_down_desk(void **state) {
    rp_scene_document_close(desk.document);
    rp_world_destroy(desk.world);
    rp_world_destroy(desk.host);
    return leave_temporary_folder(state);
}

void write_bytes(const char *path, const void *bytes, size_t size_bytes) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size_bytes, file), size_bytes);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text) {
    char *json = requoted(text);
    write_bytes(path, json, strlen(json));
    free(json);
}

void assert_bytes(const char *path, const void *bytes, size_t size_bytes) {
    rp_buffer found = {0};
    rp_error error;
    if (rp_os_read_file(&heap, path, RP_JSON_MAX_BYTES, &found, &error))
        fail_msg("%s", error.message);
    if (found.size != size_bytes || memcmp(found.bytes, bytes, size_bytes) != 0)
        fail_msg("%s has\n%s\nand not\n%.*s", path, found.bytes, (int)size_bytes,
                 (const char *)bytes);
    rp_buffer_release(&heap, &found);
}

void assert_file(const char *path, const char *text) {
    char *json = requoted(text);
    assert_bytes(path, json, strlen(json));
    free(json);
}

void open_path(const char *path) {
    rp_scene_document_close(desk.document);
    desk.options.path = path;
    desk.document = rp_scene_document_open(&desk.options);
    assert_non_null(desk.document);
}

void open_text(const char *text) {
    write_text(SCENE, text);
    open_path(SCENE);
    if (state_now().errors)
        fail_msg("%s", state_now().errors);
}

rp_scene_document_state state_now(void) {
    return rp_scene_document_state_of(desk.document);
}

const char *text_now(void) {
    size_t size_bytes;
    return rp_scene_document_text(desk.document, &size_bytes);
}

void assert_text(const char *text) {
    char *json = requoted(text);
    assert_string_equal(text_now(), json);
    free(json);
}

rp_scene_outcome try_edit(const char *members) {
    char text[1024];
    snprintf(text, sizeof text, "{%s}", members);
    char *json = requoted(text);
    rp_json_document request;
    if (rp_json_parse(&request, &heap, json, strlen(json), json))
        fail_msg("%s", rp_json_report(&request));
    rp_scene_outcome outcome = rp_scene_document_edit(desk.document, request.root);
    rp_json_release(&request);
    free(json);
    return outcome;
}

rp_scene_outcome succeed(rp_scene_outcome outcome) {
    if (outcome.error)
        fail_msg("%s: %s", outcome.error, outcome.message);
    return outcome;
}

rp_scene_outcome edit(const char *members) {
    return succeed(try_edit(members));
}

void assert_error(rp_scene_outcome outcome, const char *error, const char *part) {
    if (!outcome.error)
        fail_msg("expected %s: %s", error, part);
    assert_contains(outcome.message, part);
    assert_string_equal(outcome.error, error);
}

void assert_edit(const char *before, const char *members, const char *after) {
    open_text(before);
    edit(members);
    succeed(rp_scene_document_save(desk.document, false, false));
    assert_file(SCENE, after);
    const char *mark = "\xEF\xBB\xBF";
    size_t skipped = strncmp(before, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    succeed(rp_scene_document_undo(desk.document));
    assert_text(before + skipped);
    succeed(rp_scene_document_redo(desk.document));
    assert_text(after + skipped);
}

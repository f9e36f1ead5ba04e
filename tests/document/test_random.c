// Seeded runs of random edits, some of them short of memory. After each, the world is what the text
// loads as; a refusal has changed nothing; and undo and redo pass through the very same texts.
// SEEDS in the environment asks for a longer run.
#include "desk.h"

#include "simulator/ledger.h"

#include <reprise/prefab.h>

enum { EDITS = 120, MOST_ACTORS = 1024 };

static const char yard[] =
    "{ // A yard\r\n\t'resources': {'round': {'score': 1,}},\r\n\t'actors': [\r\n"
    "\t\t{'id': 'a', 'type': 'lamp', /* lit */ 'components': {'follow': {'target': "
    "'c/wheel'}}},\r\n"
    "\t\t{'type': 'rock', 'components': {'numbers': {}, 'dice': '1d4'}} // Nameless \r\n"
    "\t\t, {'prefab': 'cart.json', 'parent': 'a', 'transform': null, 'components': null},\r\n"
    "\t\t{\r\n\t\t\t'id': 'c', // The cart\r\n\t\t\t'prefab': 'cart.json',\r\n"
    "\t\t\t'overrides': {'body': {'components': {'spin': {'rate': 3}}}, 'wheel/hub': {\r\n"
    "\t\t\t\t'components': {'kit': {'owner': 'a', 'tint': [0, 1, 0]}, 'spin': "
    "null}}},\r\n\t\t},\r\n"
    "\t\t{'id': 'k', 'components': {'kit': {'bag': [{'amount': 2}], 'offset': {'y': 1}}}},\r\n"
    "\t],\r\n}";

static uint64_t random_state;
static unsigned seed;
static size_t changes;
static ledger book;

static size_t below(size_t count) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(random_state >> 33) % count;
}

#define ONE_OF(...)                                                                                \
    ((const char *[]){__VA_ARGS__})[below(sizeof(const char *[]){__VA_ARGS__} / sizeof(char *))]

typedef struct request {
    char text[900];
    char actor[256];
    const rp_component *component; // Set if the request gives `number` to the float at `offset`.
    size_t offset;
    float number;
} request;

RP_PRINTF(2) static void say(request *edit, const char *format, ...) {
    size_t size = strlen(edit->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(edit->text + size, sizeof edit->text - size, format, arguments);
    va_end(arguments);
}

static rp_actor any_actor(void) {
    rp_actor all[MOST_ACTORS] = {0};
    size_t count = 0;
    for (rp_actor actor = rp_find_next(desk.world, RP_NULL_ACTOR);
         !rp_actor_is_null(actor) && count < MOST_ACTORS; actor = rp_find_next(desk.world, actor))
        all[count++] = actor;
    return all[count ? below(count) : 0];
}

static const char *id_of(rp_actor actor) {
    static rp_actor_text room;
    return rp_actor_is_null(actor) ? "nobody" : rp_actor_id(desk.world, actor, &room);
}

static const rp_component *any_component(rp_actor actor, bool present) {
    for (int tries = 0; tries < 100; tries++) {
        const rp_component *component =
            rp_game_component(rp_world_game(desk.world), (uint32_t)below(64));
        if (component && component->storage <= RP_STORAGE_MANDATORY &&
            rp_component_has(desk.world, actor, component) == present)
            return component;
    }
    return RP_COMPONENT_OF(rp_transform);
}

static void say_value(request *edit, const rp_type *type) {
    if (type->kind == RP_KIND_BOOL) {
        say(edit, "%s", ONE_OF("true", "false"));
    } else if (type->kind == RP_KIND_ENUM) {
        say(edit, "'%s'", type->cases[below(type->case_count)].name);
    } else if (type->kind == RP_KIND_ACTOR) {
        say(edit, "'%s'", id_of(any_actor()));
    } else if (type->kind == RP_KIND_STRING || type->kind == RP_KIND_ASSET) {
        say(edit, "'%s'", ONE_OF("", "a", "// ]", "\\\\", "\\u00e9\\n"));
    } else if (type->kind == RP_KIND_OPTIONAL && below(3) == 0) {
        say(edit, "null");
    } else if (type->kind == RP_KIND_OPTIONAL) {
        say_value(edit, type->element);
    } else if (type->kind == RP_KIND_STRUCT || (type->kind == RP_KIND_VECTOR && below(3) == 0)) {
        const rp_field *field = type->field_count ? &type->fields[below(type->field_count)] : NULL;
        say(edit, field ? "{'%s': " : "{", field ? field->name : "");
        if (field)
            say_value(edit, field->type);
        say(edit, "}");
    } else if (type->kind == RP_KIND_VECTOR || type->element) {
        size_t count = type->element ? type->capacity : type->field_count;
        count = type->kind == RP_KIND_LIST ? below(3) : count;
        say(edit, "[");
        for (size_t i = 0; i < count && i < 4; i++) {
            say_value(edit, type->element ? type->element : type->fields[i].type);
            say(edit, ",");
        }
        say(edit, "]");
    } else {
        edit->number = type->kind == RP_KIND_FLOAT ? (float)below(5) / 4 : (float)below(4) + 1;
        say(edit, "%g", (double)edit->number);
    }
}

// `plain` stays true while the path is one of fields.
static const rp_type *say_field(request *edit, const rp_type *type, bool *plain) {
    say(edit, ", 'field': '");
    for (const char *dot = ""; (type->field_count || type->element) && below(5); dot = ".") {
        *plain &= !type->element && type != RP_TYPE(rp_quat);
        if (type->element) {
            say(edit, "%s", type->kind == RP_KIND_OPTIONAL ? ".value" : ONE_OF("[0]", "[1]"));
            type = type->element;
        } else {
            const rp_field *field = &type->fields[below(type->field_count)];
            say(edit, "%s%s", dot, field->name);
            edit->offset += field->offset;
            type = field->type;
        }
    }
    say(edit, "'");
    return type;
}

static void say_set(request *edit, const rp_component *component) {
    bool plain = component->storage != RP_STORAGE_MANDATORY;
    if (component->can_disable && below(5) == 0) {
        say(edit, ", 'field': '$enabled', 'value': %s", ONE_OF("true", "false"));
        return;
    }
    const rp_type *type = say_field(edit, component->type, &plain);
    say(edit, ", 'value': ");
    say_value(edit, type);
    edit->component = plain && type->kind == RP_KIND_FLOAT ? component : NULL;
}

static request any_request(void) {
    request edit = {0};
    rp_actor actor = any_actor();
    const char *change =
        ONE_OF("set", "set", "set", "set", "set", "set", "revert", "revert", "set_actor",
               "add_actor", "remove_actor", "reparent", "add_component", "remove_component");
    snprintf(edit.actor, sizeof edit.actor, "%s", id_of(actor));
    say(&edit, "'change': '%s', 'actor': '%s'", change, edit.actor);
    const rp_component *component = any_component(actor, strcmp(change, "add_component") != 0);
    say(&edit, ", 'component': '%s'", component->name);
    if (strcmp(change, "set") == 0)
        say_set(&edit, component);
    else if (strcmp(change, "revert") == 0)
        say_field(&edit, component->type, &(bool){false});
    else if (strcmp(change, "set_actor") == 0)
        say(&edit, ", %s",
            ONE_OF("'new_id': 'x'", "'new_id': 'y \\u00e9'", "'name': 'N'", "'name': null",
                   "'tags': ['t', 'u']", "'tags': []", "'layer': 3", "'active': false"));
    else if (strcmp(change, "add_actor") == 0)
        say(&edit, ", %s", ONE_OF("'type': 'lamp'", "'prefab': 'cart.json'", "'name': 'A b'"));
    if (below(3))
        say(&edit, ", 'parent': '%s'", id_of(any_actor()));
    say(&edit, ", 'keep_world': %s", ONE_OF("true", "false"));
    return edit;
}

static void require(bool holds, const char *what, const char *members, const char *before) {
    if (holds)
        return;
    fprintf(stderr, "%s\nbecame\n%s\n", before, text_now());
    fail_msg("seed %u: %s after %s", seed, what, members);
}

static bool world_is_the_texts(void) {
    rp_world *fresh = rp_document_create(desk.host);
    bool same = rp_scene_load_text(fresh, text_now(), strlen(text_now()), NULL) == RP_OK;
    char *expected = saved(fresh), *found = saved(desk.world);
    same = same && strcmp(expected, found) == 0;
    if (!same)
        fprintf(stderr, "%s\nexpected\n%s\nfound\n%s\n", rp_world_error(fresh), expected, found);
    free(expected);
    free(found);
    rp_world_destroy(fresh);
    return same;
}

static void *copy_component(const char *id, const rp_component *component) {
    const void *value = rp_component_read(desk.world, rp_find(desk.world, id), component);
    return value ? memcpy(malloc(component->type->size), value, component->type->size) : NULL;
}

// Strings are the world's own, so only the numbers are compared.
static bool floats_match(const rp_type *type, const char *a, const char *b) {
    for (size_t i = 0; i < type->field_count; i++) {
        const rp_field *field = &type->fields[i];
        if (!floats_match(field->type, a + field->offset, b + field->offset))
            return false;
    }
    return type->kind != RP_KIND_FLOAT || memcmp(a, b, sizeof(float)) == 0;
}

static bool make_any_edit(const char *before) {
    request edit = any_request();
    char *expected = edit.component ? copy_component(edit.actor, edit.component) : NULL;
    if (below(6) == 0)
        ledger_arm(&book, 1 + below(40), seed % 4 < 2);
    rp_scene_outcome outcome = try_edit(edit.text);
    ledger_disarm(&book);
    require(outcome.changed == (strcmp(text_now(), before) != 0), "wrong `changed`", edit.text,
            before);
    require(!outcome.error || !outcome.changed, "a refusal with a change", edit.text, before);
    require(!outcome.error || !strstr(outcome.message, " near "), "unsound JSON", edit.text,
            before);
    require(world_is_the_texts(), "another world", edit.text, before);
    if (expected && !outcome.error) {
        char *found = copy_component(edit.actor, edit.component);
        memcpy(expected + edit.offset, &edit.number, sizeof edit.number);
        require(floats_match(edit.component->type, expected, found), "another value", edit.text,
                before);
        free(found);
    }
    free(expected);
    return outcome.changed;
}

static void run_once(const char *path) {
    rp_allocator allocator = ledger_allocator(&book);
    random_state = seed;
    desk.options.allocator = &allocator;
    desk.options.patch_from_actors = seed % 2;
    open_path(path);
    assert_null(state_now().errors);
    char *texts[EDITS + 1] = {strdup(text_now())};
    size_t last = 0;
    for (int i = 0; i < EDITS; i++)
        if (make_any_edit(texts[last]))
            texts[++last] = strdup(text_now());
    changes += last;
    for (size_t i = last; i--;) {
        succeed(rp_scene_document_undo(desk.document));
        require(strcmp(text_now(), texts[i]) == 0 && world_is_the_texts(), "another scene", "undo",
                texts[i + 1]);
    }
    assert_false(state_now().dirty);
    for (size_t i = 1; i <= last; i++) {
        succeed(rp_scene_document_redo(desk.document));
        assert_string_equal(text_now(), texts[i]);
    }
    for (size_t i = 0; i <= last; i++)
        free(texts[i]);
    rp_scene_document_close(desk.document);
    desk.document = NULL;
    assert_int_equal(book.outstanding, 0);
}

static void run(const char *path, unsigned seeds) {
    const char *wanted = getenv("SEEDS");
    changes = 0;
    for (seed = 0; seed < (wanted ? strtoul(wanted, NULL, 10) : seeds); seed++)
        run_once(path);
    assert_true(changes > seed * (size_t)EDITS / 5);
}

static void an_untidy_scene_of_prefabs(void **state) {
    (void)state;
    write_text(SCENE, yard);
    run(SCENE, 8);
}

static void the_examples(void **state) {
    (void)state;
    run(REPRISE_SOURCE_DIR "/examples/crates/scenes/main.json", 2);
    run(REPRISE_SOURCE_DIR "/examples/showcase/prefabs/lighthouse.json", 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {DESK_TEST(an_untidy_scene_of_prefabs),
                                       DESK_TEST(the_examples)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

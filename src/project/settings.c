// Reads reprise.json. Every mistake is reported with its place, and nothing unknown is passed over.
#include "project/settings.h"

#include "base/message.h"
#include "content/json/json.h"
#include "content/scene/prefab_path.h"

#include <string.h>

typedef void setting_reader(rp_project *project, rp_json_document *document, const rp_json *value);

static void expected(rp_json_document *document, const rp_json *value, const char *what) {
    rp_json_complain(document, value->offset, "\"%s\" must be %s, not %s", value->key, what,
                     rp_json_describe(value).text);
}

static char *read_text(rp_project *project, rp_json_document *document, const rp_json *value) {
    if (value->kind == RP_JSON_STRING && value->size && strlen(value->text) == value->size)
        return rp_format(&project->arena, "%s", value->text);
    expected(document, value, "a string with something in it");
    return NULL;
}

static void read_version(rp_project *project, rp_json_document *document, const rp_json *value) {
    (void)project;
    int64_t version;
    if (!rp_json_integer(value, 1, INT64_MAX, &version))
        expected(document, value, "a whole number from 1");
    else if (version > RP_SETTINGS_VERSION)
        rp_json_complain(document, value->offset,
                         "version %lld is newer than this tool, which reads up to version %d; "
                         "update Reprise",
                         (long long)version, RP_SETTINGS_VERSION);
}

static void read_name(rp_project *project, rp_json_document *document, const rp_json *value) {
    const char *name = read_text(project, document, value);
    if (name)
        project->name = name;
}

static void read_game_version(rp_project *project, rp_json_document *document,
                              const rp_json *value) {
    const char *text = read_text(project, document, value);
    if (text && strlen(text) > RP_MAX_GAME_VERSION_BYTES)
        rp_json_complain(document, value->offset, "\"game_version\" can have at most %d bytes",
                         RP_MAX_GAME_VERSION_BYTES);
    else
        project->game_version = text;
}

static void read_tick_rate(rp_project *project, rp_json_document *document, const rp_json *value) {
    int64_t rate;
    if (rp_json_integer(value, 1, RP_MAX_TICK_RATE, &rate))
        project->tick_rate = (uint32_t)rate;
    else
        expected(document, value,
                 rp_format(&project->arena, "a whole number from 1 to %d", RP_MAX_TICK_RATE));
}

static void read_sdk(rp_project *project, rp_json_document *document, const rp_json *value) {
    rp_arena *arena = &project->arena;
    char *path = read_text(project, document, value);
    if (!path)
        return;
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    project->sdk = rp_path_resolve(arena, rp_path_under(arena, project->root, path));
    if (!project->sdk || !rp_is_sdk(arena, project->sdk))
        rp_json_complain(document, value->offset,
                         "\"sdk\" must be a folder that holds include/reprise/reprise.h, and %s "
                         "is not",
                         rp_json_quote(path).text);
}

static void read_main_scene(rp_project *project, rp_json_document *document, const rp_json *value) {
    const char *text = read_text(project, document, value);
    if (!text)
        return;
    rp_prefab_path path;
    const char *flaw = rp_prefab_path_tidy(&path, text);
    if (flaw)
        rp_json_complain(document, value->offset, "the main scene %s %s", rp_json_quote(text).text,
                         flaw);
    else
        project->main_scene = rp_format(&project->arena, "%s", path.name);
}

static void read_input(rp_project *project, rp_json_document *document, const rp_json *value) {
    rp_input_map_read(&project->input, &project->arena, document, value);
}

// It is for text editors.
static void read_schema(rp_project *project, rp_json_document *document, const rp_json *value) {
    read_text(project, document, value);
}

static const struct {
    const char *key;
    setting_reader *read;
} settings[] = {{"version", read_version},           {"name", read_name},
                {"tick_rate", read_tick_rate},       {"sdk", read_sdk},
                {"main_scene", read_main_scene},     {"input", read_input},
                {"game_version", read_game_version}, {"$schema", read_schema}};

static void read_member(rp_project *project, rp_json_document *document, const rp_json *member) {
    rp_nearest nearest = {.wanted = member->key};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        if (strcmp(settings[i].key, member->key) == 0) {
            if (member->kind != RP_JSON_NULL)
                settings[i].read(project, document, member);
            return;
        }
        rp_nearest_offer(&nearest, settings[i].key);
    }
    rp_json_complain(document, member->key_offset, "unknown key %s%s",
                     rp_json_quote(member->key).text, rp_nearest_hint(&nearest));
}

static void read_root(rp_project *project, rp_json_document *document) {
    const rp_json *root = document->root;
    if (root->kind != RP_JSON_OBJECT) {
        rp_json_complain(document, root->offset, "the settings must be an object, not %s",
                         rp_json_describe(root).text);
        return;
    }
    // The keys of a version that we do not know are not mistakes.
    const rp_json *version = rp_json_get(root, "version");
    int64_t number;
    if (version && rp_json_integer(version, RP_SETTINGS_VERSION + 1, INT64_MAX, &number)) {
        read_version(project, document, version);
        return;
    }
    for (const rp_json *member = rp_json_first(root); member; member = rp_json_next(member))
        read_member(project, document, member);
}

rp_status rp_settings_read(rp_project *project, rp_error *error) {
    static const rp_allocator heap;
    const char *path = rp_path_under(&project->arena, project->path, "reprise.json");
    if (!rp_path_exists(path))
        return RP_OK;
    rp_json_document document;
    if (rp_json_load(&document, &heap, path, path) == RP_OK)
        read_root(project, &document);
    rp_status status = document.status;
    if (status != RP_OK)
        rp_error_set(error, status, "%s", rp_json_report(&document));
    rp_json_release(&document);
    return status;
}

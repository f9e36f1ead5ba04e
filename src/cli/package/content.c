// A game may read any file of its project, so all are taken but those known to be no content.
#include "cli/package/package.h"

#include "base/message.h"
#include "cli/console.h"
#include "content/json/json.h"
#include "content/json/writer.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const rp_allocator heap;

static bool is_for_developers(const char *name) {
    static const char *const suffixes[] = {".c", ".h", ".cc", ".hh", ".cpp", ".hpp", ".cxx", ".o"};
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++)
        if (rp_path_has_suffix(name, suffixes[i]))
            return true;
    return strcmp(name, "CMakeLists.txt") == 0;
}

static bool is_left_out(rp_arena *arena, const char *folder) {
    return rp_is_package(arena, folder) || rp_is_sdk(arena, folder) ||
           rp_path_exists(rp_path_under(arena, folder, "CMakeCache.txt"));
}

// The folders that the walk is inside, each by its path with no links.
typedef struct ancestor {
    const char *real;
    const struct ancestor *parent;
} ancestor;

// A link to a folder that holds the link would never end, and would take all that lies around it.
static bool leads_back(const ancestor *folder) {
    for (const ancestor *above = folder->parent; above; above = above->parent)
        if (rp_path_lies_in(above->real, folder->real))
            return true;
    return false;
}

static bool leaves_project(const ancestor *entry) {
    const ancestor *project = entry->parent;
    if (!project)
        return false;
    while (project->parent)
        project = project->parent;
    return !rp_path_lies_in(entry->real, project->real) &&
           rp_path_lies_in(entry->parent->real, project->real);
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.' && entry->d_name[strlen(entry->d_name) - 1] != '~';
}

// `taken` is null below the top.
static rp_status add_tree(rp_package *self, const char *root, const char *path,
                          const ancestor *parent, rp_words *taken);

static rp_status add_folder(rp_package *self, const char *root, const char *path,
                            const ancestor *here, rp_words *taken) {
    rp_arena *arena = self->arena;
    const char *full = rp_path_under(arena, root, path);
    if (leads_back(here) || (here->parent && is_left_out(arena, full)))
        return RP_OK;
    struct dirent **entries;
    int count = scandir(full, &entries, is_visible, alphasort);
    if (count < 0)
        return rp_error_set(&self->error, RP_IO_ERROR, "cannot read \"%s\": %s", full,
                            strerror(errno));
    rp_status status = RP_OK;
    for (int i = 0; i < count; i++) {
        const char *name = rp_format(arena, "%s", entries[i]->d_name);
        free(entries[i]);
        if (status || (taken && (!strcmp(name, "src") || !strcmp(name, "reprise.json"))))
            continue;
        size_t before = self->files.count;
        status = add_tree(self, root, rp_path_under(arena, path, name), here, NULL);
        if (taken && self->files.count > before)
            rp_words_add(arena, taken, name);
    }
    free(entries);
    return status;
}

static rp_status add_tree(rp_package *self, const char *root, const char *path,
                          const ancestor *parent, rp_words *taken) {
    rp_arena *arena = self->arena;
    const char *full = rp_path_under(arena, root, path), *real = rp_path_resolve(arena, full);
    ancestor here = {real ? real : full, parent};
    size_t before = self->files.count;
    struct stat kind;
    rp_status status = RP_OK;
    if (stat(full, &kind) != 0 || S_ISREG(kind.st_mode)) {
        if (!is_for_developers(rp_path_name(path)))
            status =
                rp_package_copy(self, full, rp_path_under(arena, RP_PACKAGE_GAME, path), false);
    } else if (S_ISDIR(kind.st_mode)) {
        status = add_folder(self, root, path, &here, taken);
    }
    if (!status && self->files.count > before && leaves_project(&here))
        rp_console_say("%s is a link out of the project, so the package has a copy of %s", path,
                       here.real);
    return status;
}

static void put_value(rp_arena *arena, rp_json_writer *json, const rp_json *value) {
    if (value->key)
        rp_json_put_key(json, value->key);
    if (value->kind == RP_JSON_STRING) {
        rp_json_put_string(json, value->text);
    } else if (value->kind == RP_JSON_NUMBER) {
        rp_json_put_literal(json, rp_format(arena, "%.*s", (int)value->size, value->text));
    } else if (value->kind < RP_JSON_ARRAY) {
        rp_json_put_literal(json, rp_json_describe(value).text);
    } else {
        bool is_list = value->kind == RP_JSON_ARRAY;
        const rp_json *item = rp_json_first(value);
        rp_json_open(json, is_list ? '[' : '{', is_list && item && item->kind < RP_JSON_ARRAY);
        for (; item; item = rp_json_next(item))
            put_value(arena, json, item);
        rp_json_close(json, is_list ? ']' : '}');
    }
}

// The name is always written, since the folder no longer gives it. What leads out is dropped.
static rp_status add_settings(rp_package *self, const rp_project *project) {
    const char *path = rp_path_under(self->arena, project->root, "reprise.json");
    rp_json_document document;
    rp_status status = rp_path_exists(path) ? rp_json_load(&document, &heap, path, path)
                                            : rp_json_parse(&document, &heap, "{}", 2, path);
    rp_json_writer json = {.allocator = &heap};
    rp_json_open(&json, '{', false);
    rp_json_add_string(&json, "name", project->name);
    for (const rp_json *member = rp_json_first(document.root); member;
         member = rp_json_next(member))
        if (member->key && strcmp(member->key, "name") != 0 && strcmp(member->key, "sdk") != 0 &&
            strcmp(member->key, "$schema") != 0)
            put_value(self->arena, &json, member);
    rp_json_close(&json, '}');
    if (status)
        rp_error_set(&self->error, status, "%s", rp_json_report(&document));
    else if (rp_json_finish(&json) != RP_OK)
        status = rp_error_set(&self->error, RP_OUT_OF_MEMORY, "out of memory");
    else
        status = rp_package_write(
            self, rp_format(self->arena, "%.*s", (int)json.text.size, (char *)json.text.bytes),
            RP_PACKAGE_GAME "/reprise.json", false);
    rp_buffer_release(&heap, &json.text);
    rp_json_release(&document);
    return status;
}

rp_status rp_package_add_content(rp_package *self, const rp_project *project, rp_words *taken) {
    rp_status status = add_settings(self, project);
    return status ? status : add_tree(self, project->root, "", NULL, taken);
}

// Files for text editors. Editors watch them, so each is replaced atomically, and only if it would
// change.
#include "cli/schema_files.h"

#include "base/message.h"
#include "cli/annotations.h"
#include "content/schema_write.h"
#include "project/settings.h"

#include <reprise/world.h>

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool holds(rp_arena *arena, const char *path, const rp_buffer *text) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const char *present = rp_file_text(arena, path);
    return present && strlen(present) == text->size &&
           memcmp(present, text->bytes, text->size) == 0;
}

static rp_status replace(const char *path, const rp_buffer *text, rp_error *error) {
    rp_os_output file;
    if (rp_os_output_begin(&file, path, error) != RP_OK)
        return error->status;
    rp_os_output_write(&file, text->bytes, text->size);
    return rp_os_output_commit(&file, error);
}

// Ends the writer too.
static rp_status write_out(rp_project *project, rp_json_writer *json, const char *path,
                           rp_error *error) {
    rp_status status = rp_json_finish(json);
    if (status != RP_OK)
        rp_error_set(error, status, "%s: out of memory", path);
    else if (!holds(&project->arena, path, &json->text))
        status = replace(path, &json->text, error);
    rp_buffer_release(json->allocator, &json->text);
    return status;
}

static rp_status write_settings_schema(rp_project *project, const rp_game *game, rp_error *error) {
    rp_json_writer json = {.allocator = &(const rp_allocator){0}};
    rp_settings_schema_write(&json, &project->arena, game);
    return write_out(project, &json,
                     rp_path_under(&project->arena, project->root, RP_SETTINGS_SCHEMA_FILE), error);
}

rp_status rp_schema_file_write(rp_project *project, rp_game *game, const char *path,
                               rp_error *error) {
    if (!path && rp_project_make_generated_folder(project, error) != RP_OK)
        return error->status;
    rp_world *world = rp_world_create(game, NULL, error);
    if (!world)
        return error->status;
    rp_json_writer json = {.allocator = rp_world_allocator(world)};
    rp_schema_write(&json, world);
    rp_status status = write_out(
        project, &json, path ? path : rp_path_under(&project->arena, project->root, RP_SCHEMA_FILE),
        error);
    rp_world_destroy(world);
    return status || path ? status : write_settings_schema(project, game, error);
}

static rp_status write_annotations(rp_project *project, const char *name, const void *text,
                                   rp_error *error) {
    const char *path =
        rp_format(&project->arena, "%s/" RP_ANNOTATIONS_FOLDER "/%s", project->root, name);
    const rp_buffer whole = {.bytes = (char *)text, .size = strlen(text)};
    return holds(&project->arena, path, &whole) ? RP_OK : replace(path, &whole, error);
}

rp_status rp_annotation_files_write(rp_project *project, const rp_game *game, rp_error *error) {
    rp_arena *arena = &project->arena;
    const char *folder = rp_path_under(arena, project->root, RP_ANNOTATIONS_FOLDER);
    if (rp_project_make_generated_folder(project, error) != RP_OK)
        return error->status;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return rp_error_set(error, RP_IO_ERROR, "cannot write %s: %s", folder, strerror(errno));
    if (write_annotations(project, "reprise.lua", rp_annotations_reprise_lua, error) != RP_OK)
        return error->status;
    if (game)
        return write_annotations(project, "game.lua", rp_annotate_game(arena, game), error);
    return rp_path_exists(rp_path_under(arena, folder, "game.lua"))
               ? RP_OK
               : write_annotations(project, "game.lua", rp_annotations_game_lua, error);
}

// Only the flags that bear on how a file is read: clangd would refuse some of gcc's others.
static void put_command(rp_json_writer *json, const char *root, const char *headers,
                        const char *file) {
    const char *arguments[] = {"cc", "-std=c11", "-Wall", "-I", headers, "-I", "src", "-c", file};
    rp_json_open(json, '{', false);
    rp_json_add_string(json, "directory", root);
    rp_json_add_string(json, "file", file);
    rp_json_add_open(json, "arguments", '[');
    for (size_t i = 0; i < sizeof arguments / sizeof *arguments; i++)
        rp_json_put_string(json, arguments[i]);
    rp_json_close(json, ']');
    rp_json_close(json, '}');
}

rp_status rp_compile_commands_write(rp_project *project, rp_error *error) {
    rp_arena *arena = &project->arena;
    if (!rp_path_exists(rp_path_under(arena, project->root, ".clangd")))
        return RP_OK;
    rp_words files = {0};
    const char *headers = rp_project_headers(project, error);
    if (!headers || rp_files_list(arena, project->root, "src", &files, error) != RP_OK ||
        rp_project_make_generated_folder(project, error) != RP_OK)
        return error->status;
    rp_json_writer json = {.allocator = &(const rp_allocator){0}};
    rp_json_open(&json, '[', false);
    for (size_t i = 0; i < files.count; i++) {
        if (rp_path_has_suffix(files.items[i], ".c"))
            put_command(&json, project->root, headers, files.items[i]);
    }
    rp_json_close(&json, ']');
    return write_out(project, &json,
                     rp_path_under(arena, project->root, ".reprise/compile_commands.json"), error);
}

static bool has(rp_project *project, const char *path) {
    return rp_path_exists(rp_path_under(&project->arena, project->root, path));
}

void rp_editor_files_refresh(rp_project *project, rp_game *game) {
    rp_error ignored;
    rp_compile_commands_write(project, &ignored);
    if (game && has(project, RP_SCHEMA_FILE))
        rp_schema_file_write(project, game, NULL, &ignored);
    if (has(project, RP_ANNOTATIONS_FOLDER) || has(project, ".luarc.json"))
        rp_annotation_files_write(project, game, &ignored);
}

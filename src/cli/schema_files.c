// Files for text editors. Editors watch them, so each is replaced atomically, and only if it would
// change.
#include "cli/schema_files.h"

#include "base/message.h"
#include "content/schema_write.h"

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

// A project with no C is never built, and so may not have the folder yet.
static rp_status make_generated_folder(rp_project *project, rp_error *error) {
    const char *folder = rp_path_under(&project->arena, project->root, ".reprise");
    const char *ignore = rp_path_under(&project->arena, folder, ".gitignore");
    if (mkdir(folder, 0777) == 0 ? rp_file_write(ignore, "*\n") : errno == EEXIST)
        return RP_OK;
    return rp_error_set(error, RP_IO_ERROR, "cannot write %s: %s", folder, strerror(errno));
}

rp_status rp_schema_file_write(rp_project *project, rp_game *game, const char *path,
                               rp_error *error) {
    if (!path && make_generated_folder(project, error) != RP_OK)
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
    return status;
}

// Only the flags that bear on how a file is read: clangd would refuse some of gcc's others.
static void put_command(rp_json_writer *json, const char *root, const char *headers,
                        const char *file) {
    const char *arguments[] = {"cc", "-std=c11", "-Wall", "-I", headers, "-I", "src", "-c", file};
    rp_json_open(json, '{', false);
    rp_schema_put_text(json, "directory", root);
    rp_schema_put_text(json, "file", file);
    rp_json_put_key(json, "arguments");
    rp_json_open(json, '[', true);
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
        make_generated_folder(project, error) != RP_OK)
        return error->status;
    rp_json_writer json = {.allocator = &(const rp_allocator){0}};
    rp_json_open(&json, '[', false);
    for (size_t i = 0; i < files.count; i++) {
        const char *suffix = strrchr(files.items[i], '.');
        if (suffix && strcmp(suffix, ".c") == 0)
            put_command(&json, project->root, headers, files.items[i]);
    }
    rp_json_close(&json, ']');
    return write_out(project, &json,
                     rp_path_under(arena, project->root, ".reprise/compile_commands.json"), error);
}

void rp_editor_files_refresh(rp_project *project, rp_game *game) {
    rp_error ignored;
    rp_compile_commands_write(project, &ignored);
    if (game && rp_path_exists(rp_path_under(&project->arena, project->root, RP_SCHEMA_FILE)))
        rp_schema_file_write(project, game, NULL, &ignored);
}

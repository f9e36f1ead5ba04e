// reprise new: makes a small working project. Every file is created exclusively, so nothing is
// overwritten even if it appears meanwhile.
#include "base/message.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/new_files.h"
#include "cli/schema_files.h"
#include "cli/workspace.h"
#include "content/json/writer.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

typedef struct new_arguments {
    const char *folder;
    bool lua;
} new_arguments;

typedef struct maker {
    rp_arena arena;
    const char *folder;
    rp_words made; // To take away again after a failure.
    rp_error error;
} maker;

static rp_status cannot_make(maker *self, const char *path) {
    return rp_error_set(&self->error, RP_IO_ERROR, "cannot make \"%s\": %s", path, strerror(errno));
}

// A null `text` makes a folder.
static rp_status make(maker *self, const char *path, const char *text) {
    FILE *file = text ? fopen(path, "wbx") : NULL;
    if (text ? !file : mkdir(path, 0777) != 0)
        return cannot_make(self, path);
    rp_words_add(&self->arena, &self->made, path);
    if (!file)
        return RP_OK;
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written ? RP_OK : cannot_make(self, path);
}

static rp_status claim_folder(maker *self) {
    if (!rp_path_is_folder(self->folder))
        return make(self, self->folder, NULL);
    DIR *folder = opendir(self->folder);
    if (!folder)
        return cannot_make(self, self->folder);
    rp_status status = RP_OK;
    for (const struct dirent *entry; status == RP_OK && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            strcmp(entry->d_name, ".git") != 0)
            status =
                rp_error_set(&self->error, RP_BAD_INPUT,
                             "\"%s\" is not empty: it holds \"%s\"; name a new or empty folder",
                             self->folder, entry->d_name);
    closedir(folder);
    return status;
}

static rp_status make_settings(maker *self) {
    const char *path = rp_path_under(&self->arena, self->folder, "reprise.json");
    const char *root = rp_path_resolve(&self->arena, self->folder);
    if (!root)
        return cannot_make(self, path);
    rp_json_writer json = {.allocator = &(const rp_allocator){0}};
    rp_json_open(&json, '{', false);
    rp_json_add_string(&json, "$schema", RP_SETTINGS_SCHEMA_FILE);
    rp_json_add_literal(&json, "version", "1");
    rp_json_add_string(&json, "name", rp_path_name(root));
    rp_json_add_string(&json, "main_scene", RP_DEFAULT_SCENE);
    rp_json_add_literal(&json, "input", rp_new_input);
    rp_json_close(&json, '}');
    rp_status status =
        rp_json_finish(&json) == RP_OK
            ? make(self, path,
                   rp_format(&self->arena, "%.*s", (int)json.text.size, (char *)json.text.bytes))
            : cannot_make(self, path);
    rp_buffer_release(json.allocator, &json.text);
    return status;
}

static rp_status make_project(maker *self, bool lua) {
    rp_status status = claim_folder(self);
    const rp_new_file *lists[] = {rp_new_files, lua ? rp_new_lua_files : rp_new_c_files};
    for (size_t i = 0; i < sizeof lists / sizeof(rp_new_file *); i++)
        for (const rp_new_file *file = lists[i]; status == RP_OK && file->path; file++)
            status = make(self, rp_path_under(&self->arena, self->folder, file->path), file->text);
    if (status == RP_OK)
        status = make_settings(self);
    for (size_t i = self->made.count; status != RP_OK && i > 0; i--)
        remove(self->made.items[i - 1]);
    return status;
}

// The schema needs the built game. The project is whole without it, so a failure only warns.
static void prepare_for_editors(const char *folder, const char *word) {
    rp_workspace workspace;
    rp_error error;
    bool built = rp_workspace_open(&workspace, folder) == RP_EXIT_SUCCESS;
    if (workspace.project.root && rp_compile_commands_write(&workspace.project, &error) != RP_OK)
        rp_console_say("%s", error.message);
    if (!built)
        rp_console_say("Once it builds, \"reprise schema %s\" writes the schema of its scenes.",
                       word);
    else if (rp_schema_file_write(&workspace.project, workspace.loaded.game, NULL, &error) != RP_OK)
        rp_console_say("%s", error.message);
    rp_workspace_close(&workspace);
}

static int create(const void *parsed) {
    const new_arguments *arguments = parsed;
    maker self = {.folder = arguments->folder};
    rp_status status = make_project(&self, arguments->lua);
    if (status == RP_OK) {
        const char *word = rp_path_as_word(&self.arena, self.folder);
        prepare_for_editors(self.folder, word);
        rp_console_say(
            "Made %s. Its code is in %s and its actors in " RP_DEFAULT_SCENE ".\n"
            "To play it (W, S and Space), to run it, and to check that every run is the same:\n"
            "  reprise play %s\n"
            "  reprise run %s\n"
            "  reprise check %s",
            word, arguments->lua ? "scripts/game.lua" : "src/game.c", word, word, word);
    } else {
        rp_console_say("%s", self.error.message);
    }
    rp_give_back(&self.arena);
    return status == RP_OK ? RP_EXIT_SUCCESS : RP_EXIT_BAD_INPUT;
}

static const rp_option options[] = {
    {.name = "NAME",
     .kind = RP_OPTION_TEXT,
     .offset = offsetof(new_arguments, folder),
     .help = "The project's folder, which must be new or empty"},
    {.name = "--lua",
     .kind = RP_OPTION_FLAG,
     .offset = offsetof(new_arguments, lua),
     .help = "Write the game in Lua, which needs no C compiler"},
    {0},
};

const rp_subcommand rp_new_command = {
    .name = "new",
    .summary = "Make a small working project",
    .details = "The game is loaded once, to write files for text editors under NAME/.reprise:\n"
               "the schema of its scenes, and the compile commands for clangd or the annotations\n"
               "for the Lua language server. Nothing is overwritten.\n",
    .options = options,
    .arguments_size = sizeof(new_arguments),
    .run = create,
};

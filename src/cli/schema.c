// reprise schema: writes a JSON Schema for a game's scenes and prefabs, and annotations for its
// Lua.
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/console.h"
#include "cli/schema_files.h"
#include "cli/workspace.h"

typedef struct schema_arguments {
    const char *project;
    const char *output;
} schema_arguments;

static int write_schema(rp_workspace *workspace, const char *output) {
    rp_project *project = &workspace->project;
    rp_game *game = workspace->loaded.game;
    rp_error error;
    if (rp_schema_file_write(project, game, output, &error) != RP_OK ||
        (!output && rp_annotation_files_write(project, game, &error) != RP_OK)) {
        rp_console_say("%s", error.message);
        return RP_EXIT_BAD_INPUT;
    }
    if (output)
        rp_console_say("wrote %s", output);
    else
        rp_console_say("wrote %s, and the Lua annotations in %s",
                       rp_path_under(&project->arena, project->path, RP_SCHEMA_FILE),
                       rp_path_under(&project->arena, project->path, RP_ANNOTATIONS_FOLDER));
    return RP_EXIT_SUCCESS;
}

static int schema(const void *parsed) {
    const schema_arguments *arguments = parsed;
    rp_workspace workspace;
    int status = rp_workspace_open(&workspace, arguments->project);
    if (status == RP_EXIT_SUCCESS)
        status = rp_workspace_require_project(&workspace);
    if (status == RP_EXIT_SUCCESS)
        status = write_schema(&workspace, arguments->output);
    rp_workspace_close(&workspace);
    return status;
}

static const rp_option options[] = {
    RP_PROJECT_OPTION(offsetof(schema_arguments, project)),
    {.name = "--output",
     .value_name = "FILE",
     .kind = RP_OPTION_TEXT,
     .offset = offsetof(schema_arguments, output),
     .help = "Write only the JSON Schema, to FILE and not to\nPROJECT/" RP_SCHEMA_FILE},
    {0},
};

const rp_subcommand rp_schema_command = {
    .name = "schema",
    .summary = "Write a game's JSON Schema and Lua annotations, for text editors",
    .details = "A text editor completes and checks a file in scenes/ or prefabs/ that has the key\n"
               "\"$schema\": \"../" RP_SCHEMA_FILE "\"\n\n"
               "The Lua language server does the same for scripts, if .luarc.json has\n"
               "\"workspace.library\": [\"" RP_ANNOTATIONS_FOLDER "\"]\n",
    .options = options,
    .arguments_size = sizeof(schema_arguments),
    .run = schema,
};

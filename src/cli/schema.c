// reprise schema: writes a JSON Schema for a game's scenes and prefabs.
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/schema_files.h"
#include "cli/session.h"

typedef struct schema_arguments {
    const char *project;
    const char *output;
} schema_arguments;

static int write_schema(rp_session *session, const char *output) {
    rp_project *project = &session->project;
    if (!session->loaded.build.source_count && !project->main_scene &&
        !rp_path_is_folder(rp_path_under(&project->arena, project->root, "scenes"))) {
        rp_console_say("\"%s\" is not a project: it has no C files under src/ and no scenes/",
                       project->path);
        return RP_EXIT_BAD_INPUT;
    }
    rp_error error;
    if (rp_schema_file_write(project, session->loaded.game, output, &error) != RP_OK) {
        rp_console_say("%s", error.message);
        return RP_EXIT_BAD_INPUT;
    }
    rp_console_say("wrote %s",
                   output ? output : rp_path_under(&project->arena, project->path, RP_SCHEMA_FILE));
    return RP_EXIT_SUCCESS;
}

static int schema(const void *parsed) {
    const schema_arguments *arguments = parsed;
    rp_session session;
    int status = rp_session_open(&session, arguments->project);
    if (status == RP_EXIT_SUCCESS)
        status = write_schema(&session, arguments->output);
    rp_session_close(&session);
    return status;
}

static const rp_option options[] = {
    {.name = "PROJECT",
     .kind = RP_OPTION_TEXT,
     .offset = offsetof(schema_arguments, project),
     .help = "The project's folder"},
    {.name = "--output",
     .value_name = "FILE",
     .kind = RP_OPTION_TEXT,
     .offset = offsetof(schema_arguments, output),
     .help = "Where to write; by default\nPROJECT/" RP_SCHEMA_FILE},
    {0},
};

const rp_subcommand rp_schema_command = {
    .name = "schema",
    .summary = "Write a JSON Schema for a game's scenes and prefabs",
    .details = "A text editor completes and checks a file in scenes/ or prefabs/ that has the key\n"
               "\"$schema\": \"../" RP_SCHEMA_FILE "\"\n",
    .options = options,
    .arguments_size = sizeof(schema_arguments),
    .run = schema,
};

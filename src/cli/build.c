// reprise build: brings a project's module up to date, and checks that it and the scripts load.
#include "base/message.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/console.h"
#include "cli/workspace.h"

typedef struct build_arguments {
    const char *project;
    bool schedule;
} build_arguments;

static void say_outcome(rp_project *project, const rp_build *build) {
    const char *name = project->name;
    size_t scripts = rp_project_count_scripts(project);
    const char *also =
        scripts ? rp_format(&project->arena, "; loaded %zu script%s", scripts, rp_plural(scripts))
                : "";
    if (!build->source_count)
        rp_console_say("%s has no C files to build%s", name, also);
    else if (!build->linked)
        rp_console_say("%s is up to date%s", name, also);
    else
        rp_console_say("built %s: compiled %zu of %zu file%s%s", name, build->compiled_count,
                       build->source_count, rp_plural(build->source_count), also);
}

static void print_schedule(rp_workspace *workspace) {
    size_t size = rp_game_print_schedule(workspace->loaded.game, NULL, 0) + 1;
    char *text = rp_take(&workspace->project.arena, size);
    rp_game_print_schedule(workspace->loaded.game, text, size);
    fputs(text, stdout);
}

static int build(const void *parsed) {
    const build_arguments *arguments = parsed;
    rp_workspace workspace;
    int status = rp_workspace_open(&workspace, arguments->project);
    if (status == RP_EXIT_SUCCESS)
        status = rp_workspace_require_project(&workspace);
    if (status == RP_EXIT_SUCCESS)
        say_outcome(&workspace.project, &workspace.loaded.build);
    if (status == RP_EXIT_SUCCESS && arguments->schedule)
        print_schedule(&workspace);
    rp_workspace_close(&workspace);
    return status;
}

static const rp_option options[] = {
    RP_PROJECT_OPTION(offsetof(build_arguments, project)),
    {.name = "--schedule",
     .kind = RP_OPTION_FLAG,
     .offset = offsetof(build_arguments, schedule),
     .help = "Print which systems may overlap, and the conflicts\nthat keep the others apart"},
    {0},
};

const rp_subcommand rp_build_command = {
    .name = "build",
    .summary = "Compile a project's C, load its Lua, and check the declarations",
    .details = "Every .c file under PROJECT/src is compiled with $CC, or else cc, if it or one of\n"
               "its headers has changed. Then every .lua file under PROJECT/scripts is loaded. A\n"
               "game in Lua alone needs no compiler. All that is generated goes under\n"
               "PROJECT/.reprise.\n",
    .options = options,
    .arguments_size = sizeof(build_arguments),
    .run = build,
};

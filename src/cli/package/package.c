// reprise package: turns a project into a folder that runs with no compiler and no Reprise. The
// package is started once before it is moved into place, so one that lacks a file is never left.
#include "cli/package/package.h"

#include "base/message.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/console.h"
#include "cli/outcome.h"
#include "cli/package/launch.h"
#include "cli/plugin.h"
#include "cli/workspace.h"
#include "project/process.h"

#include <signal.h>

#define MODULE RP_PACKAGE_GAME "/" RP_PACKAGE_MODULE

typedef struct package_arguments {
    const char *project;
    const char *output;
} package_arguments;

// The loader reads $ORIGIN as the runtime's folder, so no character in the path is special to it.
static const char launcher[] =
    "#!/bin/sh\n"
    "# Starts the game. Keep this file beside its folder " RP_PACKAGE_DATA
    ", or make a link to it.\n"
    "self=$0\n"
    "if [ -L \"$self\" ]; then self=$(command -p readlink -f -- \"$self\"); fi\n"
    "case $self in /*) ;; *) self=./$self ;; esac\n"
    "runtime=${self%/*}/" RP_PACKAGE_DATA "/bin/reprise\n"
    "if [ ! -f \"$runtime\" ]; then\n"
    "    printf '%s is missing; copy the whole of the game again\\n' \"$runtime\" >&2\n"
    "    exit 2\n"
    "fi\n"
    "export LD_LIBRARY_PATH=\"\\$ORIGIN/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"\n"
    "exec \"$runtime\" \"$@\"\n";

// There it would become part of the game that it was made from.
static rp_status check_place(rp_package *self, const rp_project *project) {
    static const char *const folders[] = {"src", "scripts", "scenes", "prefabs"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        const char *folder = rp_format(self->arena, "%s/%s", project->root, folders[i]);
        if (rp_path_lies_in(self->place, folder))
            return rp_error_set(&self->error, RP_BAD_INPUT,
                                "\"%s\" is in the project's %s/; name another folder with --output",
                                self->output, folders[i]);
    }
    return RP_OK;
}

static rp_status run_program(rp_package *self, const char *const *words, const char *failure) {
    rp_words command = {0};
    rp_words_add_all(self->arena, &command, words);
    if (rp_process_run(&command, self->scratch, self->log))
        return RP_OK;
    if (rp_interrupted())
        return rp_error_set(&self->error, RP_IO_ERROR, "interrupted");
    const char *log = rp_file_text(self->arena, self->log);
    fputs(log ? log : "", stderr);
    return rp_error_set(&self->error, RP_BAD_INPUT, "%s", failure);
}

// Built once more, for the lock that keeps another run from replacing it while it is copied.
static rp_status add_module(rp_package *self, rp_project *project) {
    rp_build build;
    rp_status status = rp_project_build(project, &rp_console_logger, &build, &self->error);
    if (!status && build.module)
        status = rp_package_copy(self, build.module, MODULE, false);
    rp_build_release(&build);
    const char *strip = rp_program_find(self->arena, "strip");
    if (status || !build.module || !strip)
        return status;
    return run_program(self,
                       (const char *[]){strip, "--strip-debug",
                                        rp_path_under(self->arena, self->root, MODULE), NULL},
                       "cannot take the debug information out of the game");
}

static rp_status assemble(rp_package *self, rp_workspace *workspace, const char *name,
                          rp_words *taken) {
    rp_words libraries = {0};
    if (rp_package_begin(self) || rp_package_write(self, launcher, name, true) ||
        rp_package_copy(self, "/proc/self/exe", RP_PACKAGE_DATA "/bin/reprise", true) ||
        rp_package_copy(self, rp_plugin_path(self->arena), RP_PACKAGE_DATA "/lib/reprise/player.so",
                        false) ||
        rp_package_add_libraries(self, workspace->loaded.build.module, &libraries) ||
        add_module(self, &workspace->project) ||
        rp_package_add_content(self, &workspace->project, taken) ||
        rp_package_add_notices(self, &libraries) || rp_package_write_list(self))
        return self->error.status;
    return run_program(
        self,
        (const char *[]){rp_path_under(self->arena, self->root, name), "run", "--ticks=0", NULL},
        "the packaged game does not start. If \"reprise run\" starts it, it needs a file that is "
        "left out: one under src/, or one whose name begins with a dot");
}

static void say_made(rp_package *self, const char *name, const rp_words *taken) {
    rp_arena *arena = self->arena;
    const char *list = "reprise.json";
    for (size_t i = 0; i < taken->count; i++)
        list = rp_format(arena, "%s, %s", list, taken->items[i]);
    rp_console_say("Made %s: %zu files, %.1f MB. From the project it has %s.\nTo play it: %s",
                   self->output, self->files.count, (double)self->size_bytes / 1e6, list,
                   rp_path_as_word(arena, rp_path_under(arena, self->output, name)));
}

static int make(rp_workspace *workspace, const char *output) {
    rp_package self = {.arena = &workspace->project.arena};
    const char *name = rp_launcher_name(self.arena, workspace->project.name);
    rp_words taken = {0};
    rp_interrupt_catch();
    signal(SIGXFSZ, SIG_IGN); // So that a limit on the size of files is an error like a full disk.
    bool failed =
        rp_package_locate(&self, output ? output : rp_format(self.arena, "%s-linux", name)) ||
        check_place(&self, &workspace->project) || assemble(&self, workspace, name, &taken) ||
        rp_package_commit(&self);
    rp_package_end(&self);
    if (failed)
        rp_console_say("%s", self.error.message);
    else
        say_made(&self, name, &taken);
    return failed ? RP_EXIT_BAD_INPUT : RP_EXIT_SUCCESS;
}

static int package(const void *parsed) {
    const package_arguments *arguments = parsed;
    if (rp_project_is_packaged(arguments->project)) {
        rp_console_say("\"%s\" is packaged already, since it holds " RP_PACKAGE_LIST
                       "; name the project that it was made from",
                       arguments->project);
        return RP_EXIT_BAD_INPUT;
    }
    if (!rp_plugin_open())
        return RP_EXIT_BAD_INPUT;
    rp_workspace workspace;
    int status = rp_workspace_open(&workspace, arguments->project);
    if (!status)
        status = rp_workspace_require_project(&workspace);
    if (!status)
        status = make(&workspace, arguments->output);
    rp_workspace_close(&workspace);
    rp_interrupt_pass_on();
    return status;
}

static const rp_option options[] = {
    RP_PROJECT_OPTION(offsetof(package_arguments, project)),
    {"--output", "FOLDER", RP_OPTION_TEXT, offsetof(package_arguments, output),
     .help = "A new folder, or an earlier package to replace\n(default: NAME-linux, in the current "
             "folder)"},
    {0},
};

const rp_subcommand rp_package_command = {
    .name = "package",
    .summary = "Make a folder that players can run without Reprise or a compiler",
    .details =
        "The folder has a launcher named for the game, which takes the options of reprise\n"
        "play. Every file of the project goes into it, but for src/, other C and C++ files,\n"
        "and names that begin with a dot.\n",
    .options = options,
    .arguments_size = sizeof(package_arguments),
    .run = package,
};

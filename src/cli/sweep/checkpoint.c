// Opens and locks a checkpoint. A file that the user has named is never emptied or removed.
#define _DEFAULT_SOURCE // For flock.
#include "cli/sweep/checkpoint.h"

#include "cli/commands.h"
#include "cli/console.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Null if all is well. A cluster's file system may have no locks, and then goes without.
static const char *open_locked(const char *path, int *descriptor, struct stat *status) {
    *descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*descriptor < 0)
        return strerror(errno);
    const char *obstacle = NULL;
    if (flock(*descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        obstacle = "another sweep is using it";
    else if (fstat(*descriptor, status) != 0 || !S_ISREG(status->st_mode))
        obstacle = "it is not a plain file";
    if (obstacle)
        close(*descriptor);
    return obstacle;
}

static const char *open_nameless(rp_arena *arena, const char **path, int *descriptor) {
    const char *folder = getenv("TMPDIR");
    char *name = rp_format(arena, "%s/reprise-XXXXXX", folder && *folder ? folder : "/tmp");
    *path = name;
    *descriptor = mkstemp(name);
    return *descriptor < 0 || unlink(name) != 0 ? strerror(errno) : NULL;
}

int rp_checkpoint_open(rp_checkpoint *checkpoint, const rp_sweep_plan *plan, const char *path,
                       bool resume) {
    rp_project *project = &plan->workspace->project;
    *checkpoint = (rp_checkpoint){.named = path != NULL};
    if (!path) {
        rp_project_make_generated_folder(project, &(rp_error){0});
        path = rp_format(&project->arena, "%s/.reprise/%016" PRIx64 ".sweep", project->root,
                         plan->identity.options_hash);
    }
    int descriptor;
    struct stat status = {0};
    const char *obstacle = open_locked(path, &descriptor, &status);
    checkpoint->resumable = !obstacle;
    if (obstacle && !checkpoint->named && !resume) {
        obstacle = open_nameless(&project->arena, &path, &descriptor);
    } else if (!obstacle && !resume && status.st_size &&
               (checkpoint->named || ftruncate(descriptor, 0) != 0)) {
        obstacle = "it exists; add --resume to go on from it, or remove it";
        close(descriptor);
    }
    if (obstacle) {
        rp_console_say("cannot use the checkpoint %s: %s", path, obstacle);
        return RP_EXIT_BAD_INPUT;
    }
    rp_sweep_file *file = &checkpoint->file;
    if (rp_sweep_file_open(file, descriptor, path, &plan->identity) != RP_OK) {
        rp_console_say("%s", file->error.message);
        rp_sweep_file_close(file);
        return RP_EXIT_BAD_INPUT;
    }
    checkpoint->open = true;
    if (resume && !status.st_size)
        rp_console_say("there is nothing to resume%s, so the sweep begins at its first seed",
                       checkpoint->named ? "" : " with these options");
    else if (resume)
        rp_console_say("resuming with %" PRIu64 " of %" PRIu64 " %s done", file->done,
                       plan->identity.run_count, rp_runs_noun(plan, plan->identity.run_count));
    return RP_EXIT_SUCCESS;
}

void rp_checkpoint_close(rp_checkpoint *checkpoint, const rp_sweep_plan *plan, bool needed_again) {
    rp_sweep_file *file = &checkpoint->file;
    if (!checkpoint->open)
        return;
    if (file->error.status)
        rp_console_say("%s", file->error.message);
    if (checkpoint->resumable && needed_again && file->done)
        rp_console_say("%" PRIu64 " of %" PRIu64 " %s %s kept in %s; add --resume to the same "
                       "command to run only those that are missing or were killed",
                       file->done, plan->identity.run_count,
                       rp_runs_noun(plan, plan->identity.run_count), file->done == 1 ? "is" : "are",
                       file->path);
    else if (checkpoint->resumable && !checkpoint->named)
        unlink(file->path);
    rp_sweep_file_close(file);
    checkpoint->open = false;
}

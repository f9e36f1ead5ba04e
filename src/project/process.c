// Running other programs. Arguments go to exec as they are, so no character in a path is special.
#define _GNU_SOURCE // For sched_getaffinity.
#include "project/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Links are kept, because a program such as ccache acts by the name that it was called by.
static const char *runnable(rp_arena *arena, const char *path) {
    if (access(path, X_OK) != 0 || rp_path_is_folder(path))
        return NULL;
    const char *here = rp_path_resolve(arena, ".");
    return here ? rp_path_under(arena, here, path) : path;
}

const char *rp_program_find(rp_arena *arena, const char *name) {
    if (strchr(name, '/'))
        return runnable(arena, name);
    const char *search = getenv("PATH");
    for (search = search ? search : "/usr/local/bin:/usr/bin:/bin";;) {
        size_t length = strcspn(search, ":");
        const char *folder = rp_format(arena, "%.*s", (int)length, search);
        const char *found = runnable(arena, rp_path_under(arena, folder, name));
        if (found || !search[length])
            return found;
        search += length + 1;
    }
}

pid_t rp_process_fork(void) {
    // If our parent ignores this signal we do too, and then a child leaves no status to wait for.
    signal(SIGCHLD, SIG_DFL);
    fflush(NULL);
    return fork();
}

int rp_process_exit_status(pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0)
        if (errno != EINTR)
            return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

pid_t rp_process_start(const rp_words *command, const char *folder, const char *log) {
    int output = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (output < 0)
        return -1;
    pid_t process = rp_process_fork();
    if (process == 0) {
        if (dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0 &&
            chdir(folder) == 0)
            execv(command->items[0], (char *const *)command->items);
        dprintf(STDERR_FILENO, "cannot run %s: %s\n", command->items[0], strerror(errno));
        _exit(127);
    }
    close(output);
    return process;
}

pid_t rp_process_wait(pid_t process, bool *succeeded) {
    int status = 0;
    pid_t ended;
    do
        ended = waitpid(process, &status, 0);
    while (ended < 0 && errno == EINTR);
    *succeeded = ended > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 0;
    return ended;
}

bool rp_process_run(const rp_words *command, const char *folder, const char *log) {
    pid_t process = rp_process_start(command, folder, log);
    bool succeeded = false;
    if (process > 0)
        rp_process_wait(process, &succeeded);
    return succeeded;
}

size_t rp_processor_count(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

// Running other programs. Arguments go to exec as they are, so no character in a path is special.
#define _GNU_SOURCE // For sched_getaffinity, and for spawning in another folder.
#include "project/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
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

// If our parent ignores this signal we do too, and then a child leaves no status to wait for.
static void keep_exit_statuses(void) {
    struct sigaction present;
    if (sigaction(SIGCHLD, NULL, &present) == 0 && present.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_DFL);
}

pid_t rp_process_fork(void) {
    keep_exit_statuses();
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

// Unlike a fork, this costs the same however large the world is, and holds up no other thread.
static int spawn(pid_t *process, const rp_words *command, const char *folder, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&actions);
    int failure = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
                          posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) ||
                          posix_spawn_file_actions_addchdir_np(&actions, folder)
                      ? ENOMEM
                      : posix_spawn(process, command->items[0], &actions, &attributes,
                                    (char *const *)command->items, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

pid_t rp_process_start(const rp_words *command, const char *folder, const char *log) {
    int output = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (output < 0)
        return -1;
    keep_exit_statuses();
    pid_t process = -1;
    int failure = spawn(&process, command, folder, output);
    if (failure)
        dprintf(output, "cannot run %s: %s\n", command->items[0], strerror(failure));
    close(output);
    errno = failure;
    return failure ? -1 : process;
}

bool rp_process_has_ended(pid_t process, bool *succeeded) {
    int status = 0;
    pid_t ended = waitpid(process, &status, WNOHANG);
    *succeeded = ended > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 0;
    return ended != 0;
}

bool rp_process_run(const rp_words *command, const char *folder, const char *log) {
    pid_t process = rp_process_start(command, folder, log);
    return process > 0 && rp_process_exit_status(process) == 0;
}

size_t rp_processor_count(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

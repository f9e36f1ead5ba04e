// Running other programs, with no shell in between.
#ifndef REPRISE_PROJECT_PROCESS_H
#define REPRISE_PROJECT_PROCESS_H

#include "project/files.h"

#include <sys/types.h>

// The absolute path of the program that a shell would run for `name`, or null.
const char *rp_program_find(rp_arena *arena, const char *name);

// As fork, but the child has no buffered output to repeat, and can be waited for.
pid_t rp_process_fork(void);

// Waits for `process`, and returns its exit status, or -1 if it did not end by exiting.
int rp_process_exit_status(pid_t process);

// Starts `command`, whose first word is a path, in `folder`. All that it prints goes to the file
// `log`. Returns -1 with errno set on failure.
pid_t rp_process_start(const rp_words *command, const char *folder, const char *log);

// Does not wait. Once it has said yes, the process is forgotten.
bool rp_process_has_ended(pid_t process, bool *succeeded);

// Starts a command, waits for it, and says whether it succeeded.
bool rp_process_run(const rp_words *command, const char *folder, const char *log);

size_t rp_processor_count(void);

#endif

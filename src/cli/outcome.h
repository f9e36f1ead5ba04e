// How the ticks of `run` and `replay` end: an interrupt, the files written, and the result.
#ifndef REPRISE_CLI_OUTCOME_H
#define REPRISE_CLI_OUTCOME_H

#include "cli/session.h"

typedef struct rp_outcome {
    bool known; // The world got as far as its ticks.
    uint64_t tick;
    uint64_t ticks_run;
    uint64_t hash;
    uint64_t actors;
    double seconds;
} rp_outcome;

// A file of the command line. `path` may be null.
typedef struct rp_named_path {
    const char *noun; // Such as "dump".
    const char *path;
} rp_named_path;

bool rp_is_one_file(const char *first_path, const char *second_path);

// Finds a path that cannot be written before it has cost a run. Returns an exit status, as the next
// two do.
int rp_check_output(rp_named_path output);

// Refuses an output that would overwrite the other file.
int rp_check_apart(rp_named_path output, rp_named_path other);

// Writes the save, runs the game's `report` unless `failed`, writes the dump, and takes the result.
// Either path may be null.
int rp_outcome_take(rp_outcome *outcome, rp_session *session, bool failed, const char *save,
                    const char *dump);

// `more` is null for no JSON, and otherwise further members of the object, each after a comma.
void rp_outcome_print(const rp_outcome *outcome, const char *more);

// From now on the first SIGINT or SIGTERM only asks for an end, and a second has its usual effect.
void rp_interrupt_catch(void);
bool rp_interrupted(void);

// After an interrupt, ends the process by that signal, so that a calling script stops too.
void rp_interrupt_pass_on(void);

static inline int rp_first_failure(int status, int later_status) {
    return status ? status : later_status;
}

#endif

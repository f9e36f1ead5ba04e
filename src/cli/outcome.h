// How the ticks of `run` and `replay` end: an interrupt, the files written, and the result.
#ifndef REPRISE_CLI_OUTCOME_H
#define REPRISE_CLI_OUTCOME_H

#include "base/map.h"
#include "cli/why.h"
#include "cli/workspace.h"

typedef struct rp_outcome {
    bool known; // The world got as far as its ticks.
    uint64_t tick;
    uint64_t ticks_run;
    uint64_t hash;
    uint64_t actors;
    double seconds;
    bool broken;            // The world as it is has failed its specs.
    rp_why_failure failure; // The latest.
    rp_map first_ticks;     // Of the metrics that have held, by the hashes of their names.
    rp_json_writer more;    // Further members of the JSON, in an object that is open.
} rp_outcome;

// Give it to rp_outcome_print in the end.
rp_outcome rp_outcome_begin(void);

// After a tick: checks the invariants, and notes the metrics that hold for the first time.
rp_status rp_outcome_judge(rp_outcome *outcome, rp_world *world);

// Says the game's metrics, and adds them to the JSON. A fault in one becomes the failure.
void rp_outcome_measure(rp_outcome *outcome, rp_workspace *workspace);

// Prints the answer to --why, unless the question is null, and adds it to the JSON. Returns an exit
// status.
int rp_outcome_answer(rp_outcome *outcome, rp_world *world, const char *question);

// Says the causes of the failure, from a world that has a chronicle, and adds them to the JSON.
void rp_outcome_tell_causes(rp_outcome *outcome, rp_world *world);

// Makes the workspace's latest fault the failure, unless there is one already.
void rp_outcome_note_fault(rp_outcome *outcome, const rp_workspace *workspace);

// Adds to the JSON where a replay first differed, if it did.
void rp_outcome_note_difference(rp_outcome *outcome, rp_number first_tick);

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
int rp_check_all_apart(const rp_named_path *outputs, size_t count, rp_named_path other);

// Refuses outputs that cannot be written, or that would overwrite each other.
int rp_check_outputs(const rp_named_path *outputs, size_t count);

// Writes the save, runs the game's `report` unless `failed`, writes the dump, and takes the result.
// Either path may be null.
int rp_outcome_take(rp_outcome *outcome, rp_workspace *workspace, bool failed, const char *save,
                    const char *dump);

// Also releases it.
void rp_outcome_print(rp_outcome *outcome, bool json);

// From now on the first SIGINT or SIGTERM only asks for an end, and a second has its usual effect.
void rp_interrupt_catch(void);
bool rp_interrupted(void);

// After an interrupt, ends the process by that signal, so that a calling script stops too.
void rp_interrupt_pass_on(void);

static inline int rp_first_failure(int status, int later_status) {
    return status ? status : later_status;
}

#endif

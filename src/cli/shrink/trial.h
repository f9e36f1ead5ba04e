// The trials of shrinking, and the child process that runs them. A child serves one trial after
// another, until the game takes it down.
#ifndef REPRISE_CLI_SHRINK_TRIAL_H
#define REPRISE_CLI_SHRINK_TRIAL_H

#include "cli/shrink/shrink.h"
#include "cli/why.h"
#include "lab/shrink/plan.h"

#include <sys/types.h>

typedef enum rp_trial_kind {
    RP_TRIAL_DISCOVER, // The bots play, and what they do becomes a plan.
    RP_TRIAL_PLAN,
    RP_TRIAL_RECAPTURE, // A plan, whose steps are sent back as they were given.
    RP_TRIAL_RECORD     // A plan, with a chronicle and into the replay.
} rp_trial_kind;

// Which of the game's code is running.
typedef enum rp_trial_phase {
    RP_TRIAL_IN_START,
    RP_TRIAL_IN_SNAPSHOT,
    RP_TRIAL_IN_FINISHED,
    RP_TRIAL_IN_BOT,
    RP_TRIAL_IN_TICK
} rp_trial_phase;

typedef struct rp_trial_verdict {
    int status; // An exit status, which is not success if the trial could not be made.
    rp_trial_phase phase;
    rp_why_failure failure;
} rp_trial_verdict;

// The memory that both processes see.
typedef struct rp_trial_board {
    _Atomic uint64_t beats; // Rises whenever the child gets on.
    _Atomic uint64_t tick;
    _Atomic int phase;
    _Atomic uint64_t slowest_tick_nanoseconds; // Of processor time, during discovery.
} rp_trial_board;

// What the child sends. Each message is one of these, a size, and as many bytes.
typedef enum rp_trial_message {
    RP_TRIAL_TEXT,   // Its key, and its bytes.
    RP_TRIAL_STEPS,  // As in a plan.
    RP_TRIAL_GIVEN,  // A step whose value is JSON with a terminator.
    RP_TRIAL_CAUSES, // For people.
    RP_TRIAL_CAUSES_JSON,
    RP_TRIAL_VERDICT,
    RP_TRIAL_MESSAGE_COUNT
} rp_trial_message;

// Fill in the first two, and leave the rest zero.
typedef struct rp_trials {
    rp_workspace *workspace;
    const rp_shrink_options *options;
    bool loud; // The child may say why it cannot start.
    rp_trial_board *board;
    pid_t child;
    int channel;
    rp_strings texts;
    // All that the latest trial has sent, by kind, in the game's allocator.
    rp_buffer received[RP_TRIAL_MESSAGE_COUNT];
} rp_trials;

// `plan` is null for a discovery.
void rp_trial_run(rp_trials *trials, rp_trial_kind kind, const rp_shrink_plan *plan,
                  rp_trial_verdict *verdict);
void rp_trials_close(rp_trials *trials);

// Between the two sides.

// The parent's request: its kind, the plan's ticks, and the size of the steps that follow.
typedef struct rp_trial_request {
    uint64_t kind, ticks, size_bytes;
} rp_trial_request;

_Noreturn void rp_trial_serve(rp_trials *trials);

#endif

// What went wrong in a run, and why: failures, their causes, and the answers to --why.
#ifndef REPRISE_CLI_WHY_H
#define REPRISE_CLI_WHY_H

#include "content/json/writer.h"

#include <reprise/spec.h>

typedef enum rp_why_kind {
    RP_WHY_NO_FAILURE,
    RP_WHY_INVARIANT,
    RP_WHY_FAULT,
    RP_WHY_CRASH,
    RP_WHY_HANG
} rp_why_kind;

// It holds no pointers, so it outlasts its world and its process.
typedef struct rp_why_failure {
    rp_why_kind kind;
    uint32_t actor_count;
    uint64_t tick;
    char name[136];                          // The invariant's.
    char witness[320];                       // Its text.
    char actors[RP_MAX_WITNESS_ACTORS][136]; // Their ids. A fault has the one whose hook it was.
    char message[2048];
} rp_why_failure;

// Checks the invariants, and fills `failure` unless the status is RP_OK.
rp_status rp_why_check(rp_world *world, rp_why_failure *failure);

// Fills `failure` from a fault's report.
void rp_why_take_fault(rp_why_failure *failure, uint64_t tick, const char *report);

// Adds the member "failure" to the open object, if there has been one.
void rp_why_put_failure(rp_json_writer *json, const rp_why_failure *failure);

// The rest is for a world that has a chronicle. Each adds lines to `text`, whose allocator is the
// writer's, and writes one value.

// The chain behind the latest event about each of the failure's actors, or if it has none, behind
// the latest event of all.
void rp_why_tell_causes(rp_world *world, const rp_why_failure *failure, rp_buffer *text,
                        rp_json_writer *json);

// For ID, ID.component.path or resource.path. Says what is wrong with the question, and returns an
// exit status.
int rp_why_answer(rp_world *world, const char *asked, rp_buffer *text, rp_json_writer *json);

#endif

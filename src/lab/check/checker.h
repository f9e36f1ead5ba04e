// A checker's insides. The tick runs first in the host's world, and that result stands. Each later
// run of it is a trial in a twin, because a restore would rebuild the host's native data, and so
// hide any state that is kept there.
#ifndef REPRISE_LAB_CHECKER_H
#define REPRISE_LAB_CHECKER_H

#include <reprise/check.h>
#include <reprise/random.h>
#include <reprise/snapshot.h>

#include "base/pool.h"
#include "world/calls.h"

enum { RP_FINDING_KIND_COUNT = RP_FINDING_SCRIPT_STATE + 1 };

// A state that the world has been in.
typedef struct rp_moment {
    rp_snapshot *snapshot;
    uint64_t hash;
} rp_moment;

struct rp_checker {
    rp_world *host;
    rp_world *twin;  // Made for the first trial.
    rp_world *world; // The one of those that is being worked on.
    rp_checker_options options;
    uint64_t steps; // That have ended.
    uint64_t tick;  // The number of the one being checked,
    int64_t duration;
    rp_moment before, after;
    rp_status status; // The first failure of the checker's own work in this step.
    char reason[512];

    rp_world *holder; // An inert world, made when a moment is first compared with.
    rp_pool *pool;
    bool shared; // The last trial divided some work.
    rp_buffer archive;

    size_t finding_count;
    rp_finding findings[RP_FINDING_KIND_COUNT];
};

// What a trial does beside rolling back, as flags.
enum {
    RP_TRY_SUSPEND = 1 << 0,
    RP_TRY_SUSPEND_ALL = 1 << 1,
    RP_TRY_SAVE = 1 << 2,
    RP_TRY_SCRAMBLE = 1 << 3,
    RP_TRY_BACKWARDS = 1 << 4,
    RP_TRY_THREADS = 1 << 5
};

typedef struct rp_trial {
    uint32_t changes;
    const rp_shape *only_field; // The one unhashed field to scramble, or null for all.
} rp_trial;

typedef enum rp_verdict {
    RP_SAME,
    RP_DIFFERENT,
    RP_SETTLED // A finding or a failure ended the trial, and there is nothing more to learn.
} rp_verdict;

// The checker's choices are a function of what they are about, so a trial can be repeated in part.
static inline uint64_t rp_checker_random(const rp_checker *checker, uint64_t key, uint32_t stream) {
    return rp_random(&(rp_tick){.seed = checker->options.seed, .number = checker->tick}, key,
                     stream);
}

// findings.c

// Keeps the first failure, with the world's message. Returns whether `status` is RP_OK.
bool rp_checker_note(rp_checker *checker, rp_status status);

// All that is left to tell if the old values are gone, as they are after a stray write between the
// host's own hash and the checker's first snapshot.
void rp_finding_of_hashes(rp_finding *finding, uint64_t expected, uint64_t actual);

// Fills in how the world differs from `expected`.
bool rp_checker_compare(rp_checker *checker, const rp_moment *expected, rp_finding *finding);

// Adds the finding, unless there is one of that kind. Its advice may be null for the usual one.
void rp_checker_add(rp_checker *checker, rp_finding_kind kind, const rp_finding *finding);

// Whether the world has the moment's hash. If not, adds a finding of that kind.
bool rp_checker_expect(rp_checker *checker, const rp_moment *expected, rp_finding_kind kind);

// inspect.c

// Looks for NaNs and provisional handles in what was written since the last snapshot.
void rp_inspect_values(rp_checker *checker);

// Whether a hash from scratch is the one that the world believes in. If not, adds a finding and
// lets the world know what was written.
bool rp_inspect_hashes(rp_checker *checker);

// Brings the world's cached hashes and frozen blocks up to date together, so that
// rp_inspect_hashes can name whatever is written unseen from now on.
bool rp_take_baseline(rp_checker *checker);

// disturb.c

// Suspends and resumes some instances or all, in a world that is at `before`. Returns whether it
// still is.
bool rp_disturb_instances(rp_checker *checker, bool all);
void rp_scramble(rp_checker *checker, const rp_shape *only_field);

// trial.c

// Restores the moment. Returns whether that gave its hash.
bool rp_return_to(rp_checker *checker, const rp_moment *moment);

// Runs the tick again, and compares the result with `after`.
rp_verdict rp_run_trial(rp_checker *checker, rp_trial trial);

// diagnose.c

// Adds findings for a trial that has just come out different.
void rp_diagnose(rp_checker *checker, uint32_t changes);

#endif

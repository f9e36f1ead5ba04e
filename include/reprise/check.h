// The checked run: a checker steps a world in the host's place, and finds what would make the game
// differ after a rollback, after a save, or on another machine. It is in Reprise::lab.
#ifndef REPRISE_CHECK_H
#define REPRISE_CHECK_H

#include <reprise/diff.h>

RP_BEGIN_DECLARATIONS

/// The checks, as flags. Each of the first four runs the tick again, and so implies the first. That
/// happens in a second world with the host's options, and the host's own is never restored.
enum {
    RP_CHECK_ROLLBACK = 1 << 0, ///< Roll back and run the tick again.
    RP_CHECK_UNHASHED = 1 << 1, ///< Scramble `unhashed` fields before that.
    RP_CHECK_THREADS = 1 << 2,  ///< Divide the jobs, and run them backwards and on four threads.
    RP_CHECK_SAVE = 1 << 3,     ///< Now and then, go through a save.
    /// Suspend and resume instances at random, some through `deinit`. Without any of those above,
    /// this comes before the tick itself, which runs only once.
    RP_CHECK_SUSPEND = 1 << 4,
    RP_CHECK_REHASH = 1 << 5, ///< Hash from scratch, to find writes that the world did not see.
    RP_CHECK_VALUES = 1 << 6, ///< Look for NaNs and provisional handles in hashed fields.
    RP_CHECK_ALL = (1 << 7) - 1
};

/// What a checker can find.
typedef enum rp_finding_kind {
    RP_FINDING_STATIC_VARIABLE, ///< The tick depends on something that is not in the world.
    RP_FINDING_STRAY_WRITE,     ///< A write through a stale or read-only pointer.
    RP_FINDING_SUSPEND,         ///< `suspend` changed a hashed field.
    RP_FINDING_RESUME,          ///< `resume` or `deinit` did, or native data held state.
    RP_FINDING_UNHASHED,        ///< The simulation depends on an `unhashed` field.
    RP_FINDING_THREADS,         ///< It depends on how jobs are shared among threads.
    RP_FINDING_PROVISIONAL,     ///< A provisional handle has outlived its system.
    RP_FINDING_NAN,             ///< A hashed field holds a NaN.
    RP_FINDING_SAVE,            ///< The world goes on differently after a save and a load.
    RP_FINDING_SCRIPT_STATE     ///< An upvalue or a table of a script has changed since it loaded.
} rp_finding_kind;

/// One thing that a checked step has found.
typedef struct rp_finding {
    rp_finding_kind kind;
    /// The first value concerned: as it should have been, and as it was. For a NaN or a provisional
    /// handle both are that. Its tick is the one being checked.
    rp_difference difference;
    uint64_t count;     ///< How many values are concerned.
    char cause[256];    ///< The unhashed field that is depended on, as "type.path", or "".
    const char *advice; ///< One line, which lasts for good.
} rp_finding;

/// For rp_checker_create.
typedef struct rp_checker_options {
    uint32_t checks; ///< RP_CHECK_ flags. Zero means all.
    uint64_t seed;   ///< Of the checker's own choices, which are the same for the same seed.
    /// From one save to the next, after that of the first step. Zero means 16.
    uint32_t save_ticks;
    /// Called with true before the checker runs the game's code for its own ends, and with false
    /// after, so that the host can silence what the game prints. The log, the cue listeners and the
    /// profiler hear nothing of that in any case.
    void (*set_quiet)(void *context, bool quiet);
    void *context;
} rp_checker_options;

/// Steps one world, and keeps the findings of the last step.
typedef struct rp_checker rp_checker;

/// A checker for `world`, which must outlive it. `options` may be null. Returns null on failure,
/// with the reason in rp_world_error.
RP_API rp_checker *rp_checker_create(rp_world *world, const rp_checker_options *options);

/// Frees the checker. Null is ignored.
RP_API void rp_checker_destroy(rp_checker *checker);

/// Each does what rp_world_step or rp_world_step_by would, and checks that tick. If the step itself
/// succeeds but there are findings, it returns RP_CHECK_FAILED with the first in rp_world_error.
/// A world that is being recorded is refused.
RP_API rp_status rp_checker_step(rp_checker *checker);
RP_API rp_status rp_checker_step_by(rp_checker *checker, int64_t duration);

/// Finding number `index` of the last step, or null past the last. A step has at most one of each
/// kind. It lasts until the next step.
RP_API const rp_finding *rp_checker_finding(const rp_checker *checker, size_t index);

/// A name such as "static_variable" or "nan". Never null.
RP_API const char *rp_finding_name(rp_finding_kind kind);

/// Writes the finding as one line without its end or its advice, in the manner of snprintf. 2,048
/// bytes are always enough.
RP_API size_t rp_finding_print(const rp_finding *finding, char *text, size_t capacity);

RP_END_DECLARATIONS

#endif

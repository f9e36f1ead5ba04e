// Worlds: creating them, stepping them, and what belongs to a world as a whole.
// One thread at a time may use a world. Different worlds share nothing that changes.
#ifndef REPRISE_WORLD_H
#define REPRISE_WORLD_H

#include <reprise/detail/access.h>
#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// The most actor slots that a world can have.
#define RP_MAX_ACTORS (1 << 28)

/// What a fault does to the world. See rp_fault.
typedef enum rp_fault_policy {
    RP_FAULT_STOPS,   ///< The run stops: this step and all later ones return RP_FAULT.
    RP_FAULT_DISABLES ///< The component type or system at fault stops running; the rest goes on.
} rp_fault_policy;

/// The most `threads` that a world can have.
#define RP_MAX_THREADS 256

/// A host's own way of running work on threads.
typedef struct rp_job_system {
    /// Calls `work(data, index)` once for each index below `count`, in any order and on any
    /// threads, and returns when all of those calls have. They never wait for each other.
    void (*run)(void *context, uint32_t count, void (*work)(void *data, uint32_t index),
                void *data);
    void *context;
} rp_job_system;

/// For rp_world_create.
typedef struct rp_world_options {
    uint64_t seed;            ///< Of all its random numbers.
    uint32_t tick_rate;       ///< Fixed steps a second. Zero means the game's.
    uint32_t max_fixed_steps; ///< How far one tick catches up; the rest is dropped. Zero means 8.
    uint32_t max_actors;      ///< Rounded up to whole tiles. Zero means RP_MAX_ACTORS.
    rp_fault_policy fault_policy;
    bool strict; ///< Log each command that is dropped because its actor died, with the culprits.
    rp_allocator allocator;
    rp_logger logger;
    void *user_data; ///< The host's own. See rp_world_user_data.
    /// How many threads may work on a tick, the caller's included. Zero means one. It changes no
    /// result. Workers start only once some work has been measured to be worth sharing.
    uint32_t threads;
    rp_job_system job_system; ///< Used in place of workers of the world's own, if `threads` > 1.
    bool always_split;        ///< Share work however small it is, in order to test a game.
    struct rp_asset_library *assets; ///< Where its assets come from, or null. See asset.h.
} rp_world_options;

/// An empty world. `options` and `error` may be null. Returns null on failure.
RP_API rp_world *rp_world_create(rp_game *game, const rp_world_options *options, rp_error *error);

/// Tears every actor down as a despawn would, and frees the world. Null is ignored, and a call
/// from inside a callback is refused with a logged error.
RP_API void rp_world_destroy(rp_world *world);

/// Runs the `setup` of the game's rules, if it has one. A host calls this once, after it has loaded
/// the first scene.
RP_API rp_status rp_world_setup(rp_world *world);

/// Runs one tick that lasts one fixed step. Returns RP_FAULT if the world has stopped, and
/// RP_OUT_OF_MEMORY if the tick ran but had to leave out a command or a system.
RP_API rp_status rp_world_step(rp_world *world);

/// Runs one tick that lasts `duration` (see RP_TIME_PER_SECOND), with as many fixed steps as have
/// come due.
RP_API rp_status rp_world_step_by(rp_world *world, int64_t duration);

/// From here to the matching rp_batch_end, the host's changes are queued as a callback's are.
RP_API rp_status rp_batch_begin(rp_world *world);

/// Ends a batch. The end of the outermost one is a boundary. Returns the first failure among its
/// commands; the others have still run.
RP_API rp_status rp_batch_end(rp_world *world);

/// Pausing stops tick hooks, systems, swarms, subsystems and timers, except those that are marked
/// to run always. Ticks still count, and input, commands and messages still arrive. Queued.
RP_API rp_status rp_set_paused(rp_world *world, bool paused);
/// Whether the world is paused.
RP_API bool rp_paused(const rp_world *world);

/// Runs every instance's `suspend` hook, as a host does before it puts the game to sleep.
RP_API rp_status rp_world_suspend(rp_world *world);

/// Runs every instance's `resume` hook.
RP_API rp_status rp_world_resume(rp_world *world);

/// The tick that is running, or else the last one. The pointer lasts as long as the world.
RP_API const rp_tick *rp_world_tick(const rp_world *world);

/// Each gives what the world was created with.
RP_API rp_game *rp_world_game(const rp_world *world);
RP_API const rp_allocator *rp_world_allocator(const rp_world *world);
RP_API void *rp_world_user_data(const rp_world *world);

/// The message for the latest call on this world that failed, or "". It lasts until the next call.
RP_API const char *rp_world_error(rp_world *world);

/// Sets that message, at any length, and returns `status`. It is how an `awake` or a `setup` says
/// why it fails: `return rp_world_fail(world, RP_USER_ERROR, "no room for %d", count);`
RP_API rp_status rp_world_fail(rp_world *world, rp_status status, const char *format, ...)
    RP_PRINTF(3);

/// What a world holds, and what has gone wrong in it.
typedef struct rp_world_stats {
    uint64_t actors;
    uint64_t tiles;
    uint64_t strings;          ///< Interned and not yet reclaimed.
    uint64_t dropped_commands; ///< For actors that had died. Not state: a restore keeps it.
    uint64_t failed_commands;  ///< Refused at their commit, and logged. Not state.
    uint64_t faults;           ///< Not state.
} rp_world_stats;

/// The counts as they are now.
RP_API rp_world_stats rp_world_get_stats(const rp_world *world);

/// Raises a fault, which takes effect when the running callback returns. Outside one, it stops the
/// world at once. The report names the tick, the actor, the type and this reason.
RP_API void rp_fault(rp_world *world, const char *format, ...) RP_PRINTF(2);

/// Sends a message to the world's logger.
RP_API void rp_world_log(rp_world *world, rp_log_level level, const char *format, ...) RP_PRINTF(3);

/// Copies `text` into the world. The string lasts while a field, a queued command or a snapshot
/// holds it, and at least until a tick ends. Gives the empty string if memory runs out.
RP_API rp_string rp_string_intern(rp_world *world, const char *text);

/// The text of `string`, never null. It lasts until the tick ends, or the host's next step or
/// restore.
RP_API const char *rp_string_text(const rp_world *world, rp_string string);

/// Whether two strings have the same text.
static inline bool rp_string_equal(rp_string a, rp_string b) {
    return a.hash == b.hash;
}

/// The resource, writable or read-only, or null with an error if the game has no such resource.
RP_API void *rp_resource_get(rp_world *world, const rp_component *resource);
RP_API const void *rp_resource_read(rp_world *world, const rp_component *resource);

/// The typed forms of those two.
#define rp_get_resource(world, T)                                                                  \
    (RP__ASSERT_RESOURCE(T), (T *)rp_resource_get(world, RP_COMPONENT_OF(T)))
#define rp_read_resource(world, T)                                                                 \
    (RP__ASSERT_RESOURCE(T), (const T *)rp_resource_read(world, RP_COMPONENT_OF(T)))

RP_END_DECLARATIONS

#endif

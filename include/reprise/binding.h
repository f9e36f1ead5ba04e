// What a binding to another language needs beside the rest of the API. Its hooks are a few C
// functions that stand for many declarations, so they must ask which one they were called for.
#ifndef REPRISE_BINDING_H
#define REPRISE_BINDING_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

struct rp_difference;

/// Given in rp_game_options, and copied. Each function may be null.
typedef struct rp_binding {
    void *context;
    /// Runs when the game ends, also if it is refused. Descriptors may be freed from then on.
    void (*release)(void *context);
    /// Runs last when a world ends, if its rp_world_binding_data is not null.
    void (*release_data)(void *data);
    /// For a checked run: whether something in `data` that should stay constant has changed. It
    /// fills in the difference's `component`, `field` and `values`.
    bool (*find_change)(void *data, struct rp_difference *difference);
} rp_binding;

/// Never null. All zero if the game has none.
RP_API const rp_binding *rp_game_binding(const rp_game *game);

/// The binding's own pointer in this world, at first null. It is no part of the world's state, and
/// an exclusive system may use it, through rp_current_world.
RP_API void **rp_world_binding_data(rp_world *world);

/// The component, command or subsystem whose hook is running, or null.
RP_API const rp_component *rp_running_type(const rp_world *world);

/// The actor whose hook is running, `suspend` and `deinit` included, or null.
RP_API rp_actor rp_running_actor(const rp_world *world);

/// The system that the job runs, or null.
RP_API const rp_system *rp_running_system(const rp_job *job);

/// Zero between steps. Otherwise a number that no other step of this world has, even one that runs
/// the same tick again. It is not state: it only tells when a step has begun.
RP_API uint64_t rp_running_step(const rp_world *world);

/// The handle that has this rp_actor_key in `world`. A provisional one comes back as it was.
RP_API rp_actor rp_actor_from_key(const rp_world *world, uint64_t key);

/// Whether the handle is one that a job's spawn has given, and not yet a real one.
RP_API bool rp_actor_is_provisional(rp_actor actor);

/// Whether the job's system has raised a fault in this run of it.
RP_API bool rp_job_has_faulted(const rp_job *job);

/// A number that changes whenever rp_world_error does, so that a caller can tell whether a failure
/// was explained. It is not state.
RP_API uint32_t rp_world_error_serial(const rp_world *world);

/// Makes the fault that the running callback has raised stop the world, whatever its fault policy.
/// Does nothing if it has raised none. An exclusive system may call this too.
RP_API void rp_make_fault_fatal(rp_world *world);

/// For an error in `bot`, `finished` or `report`: raises a fault of the host, which stops the
/// world. Unlike rp_fault it works while the world is recorded. The replay then ends at the last
/// tick.
RP_API void rp_fault_in_rule(rp_world *world, const char *reason);

/// For a `migrate` hook: its type, and the world that the value is being read into. Only that
/// world's strings, handles and binding data may be used, and rp_world_fail to explain a failure.
RP_API const rp_component *rp_old_type(const rp_old_value *old);
RP_API rp_world *rp_old_world(const rp_old_value *old);

/// The kind of what lies at `path` in the old value, or zero if nothing does.
RP_API rp_kind rp_old_kind(const rp_old_value *old, const char *path);

RP_END_DECLARATIONS

#endif

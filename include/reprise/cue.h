// Cues: typed signals to the presentation, such as a sound or a flash. They never change state.
// A cue is identified by its type, tick, key and occurrence, and the listener gets each one once,
// however often a rollback runs its tick again.
#ifndef REPRISE_CUE_H
#define REPRISE_CUE_H

#include <reprise/detail/access.h>
#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// Emits a cue, from a world or a job. `key` says what it is about, such as rp_actor_key of an
/// actor.
#define rp_emit(world, key, T, ...)                                                                \
    (RP__ASSERT_KIND(T, CUE, "a cue"),                                                             \
     rp_cue_emit(world, key, RP_COMPONENT_OF(T), RP__VALUE(T, __VA_ARGS__)))
#define rp_queue_emit(job, key, T, ...)                                                            \
    (RP__ASSERT_KIND(T, CUE, "a cue"),                                                             \
     rp_queue_cue_emit(job, key, RP_COMPONENT_OF(T), RP__VALUE(T, __VA_ARGS__)))

/// The same two by descriptor. The result is the same whether or not anything listens.
RP_API rp_status rp_cue_emit(rp_world *world, uint64_t key, const rp_component *type,
                             const void *value, size_t size_bytes);
RP_API void rp_queue_cue_emit(rp_job *job, uint64_t key, const rp_component *type,
                              const void *value, size_t size_bytes);

/// What the listener gets. It lasts until the listener returns.
typedef struct rp_cue {
    const rp_component *type;
    const void *value; ///< Null if it is cancelled.
    uint64_t tick;
    uint64_t key;
    uint32_t occurrence; ///< How many cues of this type and key came before it in its tick.
    bool late;           ///< Its tick had been handed over before, without it.
    bool cancelled;      ///< It was handed over, and its tick has now run again without it.
} rp_cue;

/// The value if the cue is a `T` and is not cancelled, and otherwise null.
#define rp_cue_as(cue, T)                                                                          \
    (RP__ASSERT_KIND(T, CUE, "a cue"),                                                             \
     (cue)->type == RP_COMPONENT_OF(T) ? (const T *)(cue)->value : NULL)

/// For rp_world_listen.
typedef struct rp_cue_listener {
    /// Called at the end of each step, in the order of emission, after that tick's cancellations.
    /// It can only read the world.
    void (*receive)(void *context, rp_world *world, const rp_cue *cue);
    void *context;
    /// How many of the latest ticks are remembered. Zero means 256. If an older one runs again, its
    /// cues all arrive again, as late ones.
    uint32_t history_ticks;
} rp_cue_listener;

/// Adds a listener after the others. One with the same `receive` and `context` is replaced, and
/// what it was handed is forgotten: so do this again after a restore that is not a rollback. A fork
/// has no listeners.
RP_API rp_status rp_world_listen(rp_world *world, const rp_cue_listener *listener);

/// Removes the listener with this `receive` and `context`, if there is one.
RP_API rp_status rp_world_stop_listening(rp_world *world, const rp_cue_listener *listener);

RP_END_DECLARATIONS

#endif

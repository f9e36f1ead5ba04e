// What a job can do: a running system, parallel hook or swarm update. It has no world: only what it
// declared, the tick, scratch memory and a buffer of commands. Touching anything undeclared raises
// a fault, and so does a call on the world that changes it or reads a value from it.
#ifndef REPRISE_JOB_H
#define REPRISE_JOB_H

#include <reprise/detail/access.h>
#include <reprise/field.h>
#include <reprise/game.h>
#include <reprise/math.h>

RP_BEGIN_DECLARATIONS

/// What a system, a parallel hook or a swarm's update gets in place of a world.
struct rp_job {
    float dt; ///< The same as tick->dt.
    uint32_t row_;
    const rp_tick *tick; ///< Also the source of random numbers.
    struct rp__task *task_;
    bool chronicled_;
};

/// Any actor's component, or null. A per-row system that writes `T` must also list RP_LOOKUP(T).
#define rp_job_read(job, actor, T)                                                                 \
    (RP__ASSERT_ON_ACTOR(T), (const T *)rp_job_component_read(job, actor, RP_COMPONENT_OF(T)))

/// The same, writable, for a once-per-tick system that declared RP_WRITE(T).
#define rp_job_get(job, actor, T)                                                                  \
    (RP__ASSERT_ON_ACTOR(T), RP__ASSERT_NOT_READ_ONLY(T),                                          \
     (T *)rp_job_component_get(job, actor, RP_COMPONENT_OF(T)))

/// Whether the actor has the component. That cannot change while a system runs, so this needs no
/// declaration.
#define rp_job_has(job, actor, T) rp_job_component_has(job, actor, RP_COMPONENT_OF(T))

/// A declared resource. An undeclared one raises a fault and gives a scratch value.
#define rp_job_read_resource(job, T)                                                               \
    (RP__ASSERT_RESOURCE(T), (const T *)rp_job_resource_read(job, RP_COMPONENT_OF(T)))
#define rp_job_get_resource(job, T)                                                                \
    (RP__ASSERT_RESOURCE(T), RP__ASSERT_NOT_READ_ONLY(T),                                          \
     (T *)rp_job_resource_get(job, RP_COMPONENT_OF(T)))

/// The five macros above, by descriptor.
RP_API const void *rp_job_component_read(rp_job *job, rp_actor actor,
                                         const rp_component *component);
RP_API void *rp_job_component_get(rp_job *job, rp_actor actor, const rp_component *component);
RP_API bool rp_job_component_has(const rp_job *job, rp_actor actor, const rp_component *component);
RP_API const void *rp_job_resource_read(rp_job *job, const rp_component *resource);
RP_API void *rp_job_resource_get(rp_job *job, const rp_component *resource);

/// As rp_alive, rp_parent, rp_pawn_of and rp_controller_of. They need no declaration.
RP_API bool rp_job_alive(const rp_job *job, rp_actor actor);
RP_API rp_actor rp_job_parent(const rp_job *job, rp_actor actor);
RP_API rp_actor rp_job_pawn_of(const rp_job *job, rp_actor controller);
RP_API rp_actor rp_job_controller_of(const rp_job *job, rp_actor pawn);

/// The actor's pose in the world's frame. Counts as a read of other actors' rp_transform.
RP_API rp_affine rp_job_global_matrix(rp_job *job, rp_actor actor);

/// Zeroed memory that lasts until the system returns, or null. Aligned for any type.
RP_API void *rp_job_scratch(rp_job *job, size_t size_bytes);

/// rp_string_intern and rp_string_text for a job.
RP_API rp_string rp_job_string_intern(rp_job *job, const char *text);
RP_API const char *rp_job_string_text(rp_job *job, rp_string string);

/// Raises a fault, which takes effect when the system, and those that overlap it, have finished.
/// `actor` may be null.
RP_API void rp_job_fault(rp_job *job, rp_actor actor, const char *format, ...) RP_PRINTF(3);

// ---- The command buffer. Its calls are checked only when they commit, after the phase's last
// system or at a sync point: by system, then by row, then in the order of the calls. A failure
// there is logged, and a command for a dead actor is dropped.

/// Queues a spawn. It gives a provisional handle, which is good only in this system's own commands,
/// messages and cues, as their target or inside their values. To keep it, queue a set or a put of a
/// field.
#define rp_queue_spawn(job, A) rp_queue_actor_spawn(job, RP_ACTOR_TYPE_OF(A))
/// Each queues what its namesake does on a world: rp_add, rp_remove, rp_put, rp_set_field,
/// rp_set_element and rp_set_enabled.
#define rp_queue_add(job, actor, T)                                                                \
    (RP__ASSERT_ATTACHABLE(T), rp_queue_component_add(job, actor, RP_COMPONENT_OF(T)))
#define rp_queue_remove(job, actor, T)                                                             \
    (RP__ASSERT_ATTACHABLE(T), rp_queue_component_remove(job, actor, RP_COMPONENT_OF(T)))
#define rp_queue_put(job, actor, T, ...)                                                           \
    (RP__ASSERT_ON_ACTOR(T), RP__ASSERT_VALUE(T, __VA_ARGS__),                                     \
     rp_queue_component_put(job, actor, RP_COMPONENT_OF(T), (const T[1]){__VA_ARGS__},             \
                            rp__stride_##T))
#define rp_queue_set_field(job, actor, T, path, ...)                                               \
    RP__SET(rp__queue_set_field, job, actor, T, path, #path, RP__WHOLE, __VA_ARGS__)
#define rp_queue_set_element(job, actor, T, path, index, ...)                                      \
    RP__SET(rp__queue_set_field, job, actor, T, path[0], #path, RP__ELEMENT(T, path, index),       \
            __VA_ARGS__)
#define rp_queue_set_enabled(job, actor, T, enabled)                                               \
    rp_queue_component_set_enabled(job, actor, RP_COMPONENT_OF(T), enabled)

/// rp_queue_spawn by descriptor. A null `type` spawns an empty actor.
RP_API rp_actor rp_queue_actor_spawn(rp_job *job, const rp_actor_type *type);
/// Each queues what its namesake does on a world: rp_despawn, rp_set_parent, rp_set_active,
/// rp_possess and rp_set_paused.
RP_API void rp_queue_despawn(rp_job *job, rp_actor actor);
RP_API void rp_queue_set_parent(rp_job *job, rp_actor child, rp_actor parent);
RP_API void rp_queue_set_active(rp_job *job, rp_actor actor, bool active);
RP_API void rp_queue_possess(rp_job *job, rp_actor controller, rp_actor pawn);
RP_API void rp_queue_set_paused(rp_job *job, bool paused);
/// rp_queue_add, rp_queue_remove, rp_queue_put and rp_queue_set_enabled by descriptor.
RP_API void rp_queue_component_add(rp_job *job, rp_actor actor, const rp_component *component);
RP_API void rp_queue_component_remove(rp_job *job, rp_actor actor, const rp_component *component);
RP_API void rp_queue_component_put(rp_job *job, rp_actor actor, const rp_component *component,
                                   const void *value, size_t size_bytes);
RP_API void rp_queue_component_set_enabled(rp_job *job, rp_actor actor,
                                           const rp_component *component, bool enabled);
/// Queues an rp_accessor_set.
RP_API void rp_queue_accessor_set(rp_job *job, rp_actor actor, const rp_accessor *accessor,
                                  const rp_type *type, const void *value, size_t size_bytes);

/// Queues a set of the position, as a teleport. See rp_teleport.
RP_API void rp_queue_teleport(rp_job *job, rp_actor actor, rp_vec3 position);

RP_END_DECLARATIONS

#endif

// What stands beside a world's actors: its subsystems and services, and references to the world.
// Neither a subsystem's struct nor a service is state. Both keep what the simulation depends on in
// resources.
#ifndef REPRISE_SERVICE_H
#define REPRISE_SERVICE_H

#include <reprise/world.h>

RP_BEGIN_DECLARATIONS

/// A call on a subsystem that is described by data, so that scripts can make it too.
typedef struct rp_verb {
    const char *name;
    const rp_type *arguments, *results; ///< Each is a struct, or null for none.
    /// `results` is zero beforehand. A failure is explained with rp_world_fail.
    rp_status (*call)(void *self, rp_world *world, const void *arguments, void *results);
    const void *defaults; ///< Of the arguments that are left out. Null means zero.
} rp_verb;

/// What a declaration with RP_STORAGE_SUBSYSTEM has in place of a type.
/// Subsystems tick in the order that their `init` hooks ended, and are released in the reverse.
typedef struct rp_subsystem_rules {
    size_t size_bytes; ///< Of the struct that the hooks get. It is zero before `init`.
    bool lazy;         ///< Created on first use, and not with the world, in the order of names.
    /// Whether the subsystem wants to exist in this world. Null means yes.
    bool (*accepts)(rp_world *world);
    /// Builds the struct. It runs again when a restore or a fork brings the subsystem back, so it
    /// can only read the world, use other subsystems and provide services. If it fails, `release`
    /// does not run.
    rp_status (*init)(void *self, rp_world *world);
    /// Makes the subsystem's first changes to the world. It runs after the first `init` alone.
    void (*start)(void *self, rp_world *world);
    void (*fixed_update)(void *self, rp_world *world, const rp_tick *tick);
    void (*update)(void *self, rp_world *world, const rp_tick *tick);
    void (*on_message)(void *self, rp_world *world, const rp_message *message);
    /// Runs when the world ends, or a restore goes back to before the subsystem existed. It can
    /// only read the world.
    void (*release)(void *self, rp_world *world);
    const rp_verb *verbs; ///< Ends with an entry whose name is null.
    /// Runs after the update systems and the swarms, where `update` runs at the end of the tick.
    void (*mid_update)(void *self, rp_world *world, const rp_tick *tick);
} rp_subsystem_rules;

/// The subsystem, which is created if it does not exist. Null, with an error, if it declines the
/// world or its `init` fails. One that is created during a tick first ticks in the next.
#define rp_subsystem(world, T)                                                                     \
    (RP__ASSERT_KIND(T, SUBSYSTEM, "a subsystem"), (T *)rp_subsystem_get(world, RP_COMPONENT_OF(T)))

/// The subsystem if it exists, and otherwise null.
#define rp_find_subsystem(world, T)                                                                \
    (RP__ASSERT_KIND(T, SUBSYSTEM, "a subsystem"),                                                 \
     (T *)rp_subsystem_find(world, RP_COMPONENT_OF(T)))

/// rp_subsystem and rp_find_subsystem by descriptor.
RP_API void *rp_subsystem_get(rp_world *world, const rp_component *subsystem);
RP_API void *rp_subsystem_find(const rp_world *world, const rp_component *subsystem);

/// Registers `service`, a `T *`, as the world's one service of that type. When the world ends,
/// `release` gets it unless that is null; the last to be provided goes first. What a subsystem's
/// `init` provides or awaits ends with that subsystem, after its `release`. A fork has only those.
#define rp_provide(world, T, service, release)                                                     \
    rp_service_provide(world, #T, (T *[1]){service}[0], release)

/// The service, or null.
#define rp_service(world, T) ((T *)rp_service_find(world, #T))

/// Calls `callback` each time that the service is provided, and at once if it is there.
#define rp_when_provided(world, T, callback, context)                                              \
    ((void)sizeof(T *), rp_service_await(world, #T, callback, context))

/// What rp_when_provided calls.
typedef void rp_service_callback(void *context, rp_world *world, void *service);

/// rp_provide by the type's name. Returns RP_ALREADY_PRESENT if the world has one. After a failure
/// the service is the caller's.
RP_API rp_status rp_service_provide(rp_world *world, const char *type, void *service,
                                    void (*release)(void *service));
/// rp_service and rp_when_provided by the type's name.
RP_API void *rp_service_find(const rp_world *world, const char *type);
RP_API rp_status rp_service_await(rp_world *world, const char *type, rp_service_callback *callback,
                                  void *context);

/// A reference to a world that does not keep it alive.
typedef struct rp_world_ref rp_world_ref;

/// A new reference, or null if memory ran out. The world's allocator must outlive it.
RP_API rp_world_ref *rp_world_ref_create(rp_world *world);

/// The world, or null once it has been destroyed or if `ref` is null. Any thread may ask.
RP_API rp_world *rp_world_ref_get(const rp_world_ref *ref);
/// Frees the reference, and leaves the world.
RP_API void rp_world_ref_destroy(rp_world_ref *ref);

/// Inside a callback, the world that made the call. Otherwise the one that this thread has made
/// current, if it still exists, or null.
RP_API rp_world *rp_current_world(void);

/// Makes `world`, or none, this thread's current one. This holds a reference, so set none before
/// the thread ends, unless the thread has destroyed the world itself.
RP_API rp_status rp_set_current_world(rp_world *world);

/// The current world, or else a new one that is made current and is the caller's to destroy.
RP_API rp_world *rp_ensure_current_world(rp_game *game, const rp_world_options *options,
                                         rp_error *error);

RP_END_DECLARATIONS

#endif

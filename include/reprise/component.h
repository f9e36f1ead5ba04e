// An actor's components: reaching them, adding them and removing them.
// Each operation has three forms: typed (rp_add), by descriptor (rp_component_add) and by name
// (rp_add_by_name). Inside a callback or a batch, changes of membership are checked against what
// the actor will have and are queued, while readers see what it has.
#ifndef REPRISE_COMPONENT_H
#define REPRISE_COMPONENT_H

#include <reprise/actor.h>
#include <reprise/world.h>

RP_BEGIN_DECLARATIONS

/// Whether the actor has the component.
#define rp_has(world, actor, T)                                                                    \
    (RP__ASSERT_ON_ACTOR(T), RP__STORED(T, MANDATORY)                                              \
                                 ? rp_alive(world, actor)                                          \
                                 : rp__read(world, actor, RP_COMPONENT_OF(T), 0) != NULL)

/// The component, or null: read-only from rp_read, and writable from rp_get. The pointer lasts for
/// the current callback, or until the host's next step, snapshot, hash or restore. A write through
/// it takes effect at once and calls no hook.
#define rp_read(world, actor, T)                                                                   \
    (RP__ASSERT_ON_ACTOR(T),                                                                       \
     (const T *)(RP__STORED(T, MANDATORY)                                                          \
                     ? rp_component_read(world, actor, RP_COMPONENT_OF(T))                         \
                     : rp__read(world, actor, RP_COMPONENT_OF(T), rp__stride_##T)))
#define rp_get(world, actor, T)                                                                    \
    (RP__ASSERT_WRITABLE(T), (T *)rp__get(world, actor, RP_COMPONENT_OF(T), rp__stride_##T))

/// Like rp_get, but a missing component raises a fault and gives a scratch value, not null.
#define rp_require(world, actor, T)                                                                \
    (RP__ASSERT_WRITABLE(T), (T *)rp__require(world, actor, RP_COMPONENT_OF(T), rp__stride_##T))

/// Adds the component with its defaults. Returns RP_ALREADY_PRESENT if the actor has it.
#define rp_add(world, actor, T)                                                                    \
    (RP__ASSERT_ATTACHABLE(T), rp__add(world, actor, RP_COMPONENT_OF(T), rp__stride_##T))

/// Removes the component, also one that the actor's type lists.
#define rp_remove(world, actor, T)                                                                 \
    (RP__ASSERT_ATTACHABLE(T), rp__remove(world, actor, RP_COMPONENT_OF(T)))

/// Adds the component with this value, or overwrites it. An overwrite keeps the lifecycle and the
/// native fields, and calls `on_changed` with an empty path.
#define rp_put(world, actor, T, ...)                                                               \
    (RP__ASSERT_ON_ACTOR(T), RP__ASSERT_VALUE(T, __VA_ARGS__),                                     \
     rp__put(world, actor, RP_COMPONENT_OF(T), (const T[1]){__VA_ARGS__}, rp__stride_##T))

/// The component's defaults, as a value.
#define rp_defaults(T) (*(const T *)rp__declared_##T.defaults)

/// The value that the component starts with on an actor of type `A`.
#define rp_defaults_for(world, A, T)                                                               \
    (*(const T *)rp_game_defaults(rp_world_game(world), RP_ACTOR_TYPE_OF(A), RP_COMPONENT_OF(T)))

/// For a component with `.can_disable`: a disabled instance gets `on_disable`, and then no tick
/// hooks and no place in queries. Queued.
#define rp_set_enabled(world, actor, T, enabled)                                                   \
    rp_component_set_enabled(world, actor, RP_COMPONENT_OF(T), enabled)
/// Whether the actor has the component and it is not disabled.
#define rp_enabled(world, actor, T) rp_component_enabled(world, actor, RP_COMPONENT_OF(T))

/// rp_has and rp_read by descriptor.
RP_API bool rp_component_has(const rp_world *world, rp_actor actor, const rp_component *component);
RP_API const void *rp_component_read(const rp_world *world, rp_actor actor,
                                     const rp_component *component);
/// rp_get and rp_require by descriptor. The transform is not writable this way: use its setters.
RP_API void *rp_component_get(rp_world *world, rp_actor actor, const rp_component *component);
RP_API void *rp_component_require(rp_world *world, rp_actor actor, const rp_component *component);
/// rp_add and rp_remove by descriptor.
RP_API rp_status rp_component_add(rp_world *world, rp_actor actor, const rp_component *component);
RP_API rp_status rp_component_remove(rp_world *world, rp_actor actor,
                                     const rp_component *component);
/// rp_put by descriptor. `size_bytes` must be the size of the component's type: zero for a marker.
RP_API rp_status rp_component_put(rp_world *world, rp_actor actor, const rp_component *component,
                                  const void *value, size_t size_bytes);
/// rp_set_enabled by descriptor.
RP_API rp_status rp_component_set_enabled(rp_world *world, rp_actor actor,
                                          const rp_component *component, bool enabled);
/// Whether the actor has the component and it is not disabled.
RP_API bool rp_component_enabled(const rp_world *world, rp_actor actor,
                                 const rp_component *component);

/// rp_has, rp_add, rp_remove and rp_put by the component's name.
RP_API bool rp_has_by_name(const rp_world *world, rp_actor actor, const char *component);
RP_API rp_status rp_add_by_name(rp_world *world, rp_actor actor, const char *component);
RP_API rp_status rp_remove_by_name(rp_world *world, rp_actor actor, const char *component);
RP_API rp_status rp_put_by_name(rp_world *world, rp_actor actor, const char *component,
                                const void *value, size_t size_bytes);

/// Lists the actor's components, without the transform, in the order that their hooks run.
/// Writes at most `capacity` of them, and returns how many there are.
RP_API size_t rp_list_components(const rp_world *world, rp_actor actor,
                                 const rp_component **components, size_t capacity);

/// The type of a handle that is bound to the component `T`. A view can be kept across ticks, since
/// it resolves afresh each time.
#define RP_VIEW(T) struct rp__view_##T
/// An RP_VIEW of `T` on the actor `target`.
#define rp_view(target, T) ((RP_VIEW(T)){.actor = (target), .bound.component = RP_COMPONENT_OF(T)})

/// The viewed component, writable or read-only, or null if the actor is dead or lacks it.
#define rp_view_get(world, view)                                                                   \
    ((__typeof__((view).bound.writable_))rp_component_get(world, (view).actor,                     \
                                                          (view).bound.component))
#define rp_view_read(world, view)                                                                  \
    ((__typeof__((view).bound.readable_))rp_component_read(world, (view).actor,                    \
                                                           (view).bound.component))

RP_END_DECLARATIONS

#include <reprise/detail/component.h>

#endif

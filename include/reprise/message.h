// Messages: typed values that reach `on_message` hooks at a boundary, in the order that they were
// sent. Those that are under way are part of the world's state.
#ifndef REPRISE_MESSAGE_H
#define REPRISE_MESSAGE_H

#include <reprise/detail/access.h>
#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// What `on_message` gets. It lasts until the hook returns.
struct rp_message {
    const rp_component *type;
    const void *value;
    bool published; ///< It came over the bus, and not to this actor alone.
    uint64_t key;   ///< That of its rp_delivery.
};

/// The value if the message is a `T`, and otherwise null.
#define rp_message_as(message, T)                                                                  \
    (RP__ASSERT_KIND(T, MESSAGE, "a message"),                                                     \
     (message)->type == RP_COMPONENT_OF(T) ? (const T *)(message)->value : NULL)

/// Where a message goes, and when.
typedef struct rp_delivery {
    rp_actor to;
    bool publish; ///< In place of `to`: everything that lists the type in `.subscribes`.
    /// Zero means the next boundary. Any other number means the first boundary of that later tick.
    uint32_t after_ticks;
    bool always;  ///< Ticks count while the world is paused too.
    uint64_t key; ///< Tells delayed messages of one type and recipient apart, for rp_cancel.
} rp_delivery;

/// Sends a message to each component of the actor that has `on_message`.
#define rp_send(world, actor, T, ...) rp_post(world, RP__TO(actor), T, __VA_ARGS__)

/// Sends a message over the bus.
#define rp_publish(world, T, ...) rp_post(world, RP__TO_ALL, T, __VA_ARGS__)

/// The general form. `delivery` is an rp_delivery; put a literal one in parentheses.
#define rp_post(world, delivery, T, ...)                                                           \
    (RP__ASSERT_KIND(T, MESSAGE, "a message"),                                                     \
     rp_message_post(world, delivery, RP_COMPONENT_OF(T), RP__VALUE(T, __VA_ARGS__)))

/// Cancels the delayed messages of type `T` that were posted with this delivery's recipient and
/// key. Queued, so it covers all that were posted before it and are not yet being delivered.
#define rp_cancel(world, delivery, T)                                                              \
    (RP__ASSERT_KIND(T, MESSAGE, "a message"),                                                     \
     rp_message_cancel(world, delivery, RP_COMPONENT_OF(T)))

/// rp_post and rp_cancel by descriptor. They return RP_NOT_IN_WORLD for a recipient that is dead or
/// retiring. If it dies later, the message is dropped and counted like a command.
RP_API rp_status rp_message_post(rp_world *world, rp_delivery delivery, const rp_component *type,
                                 const void *value, size_t size_bytes);
RP_API rp_status rp_message_cancel(rp_world *world, rp_delivery delivery, const rp_component *type);

/// rp_send, rp_publish, rp_post and rp_cancel from a job, through its command buffer.
#define rp_queue_send(job, actor, T, ...) rp_queue_post(job, RP__TO(actor), T, __VA_ARGS__)
#define rp_queue_publish(job, T, ...) rp_queue_post(job, RP__TO_ALL, T, __VA_ARGS__)
#define rp_queue_post(job, delivery, T, ...)                                                       \
    (RP__ASSERT_KIND(T, MESSAGE, "a message"),                                                     \
     rp_queue_message_post(job, delivery, RP_COMPONENT_OF(T), RP__VALUE(T, __VA_ARGS__)))
#define rp_queue_cancel(job, delivery, T)                                                          \
    (RP__ASSERT_KIND(T, MESSAGE, "a message"),                                                     \
     rp_queue_message_cancel(job, delivery, RP_COMPONENT_OF(T)))

/// rp_queue_post and rp_queue_cancel by descriptor.
RP_API void rp_queue_message_post(rp_job *job, rp_delivery delivery, const rp_component *type,
                                  const void *value, size_t size_bytes);
RP_API void rp_queue_message_cancel(rp_job *job, rp_delivery delivery, const rp_component *type);

#define RP__TO(actor) ((rp_delivery){.to = (actor)})
#define RP__TO_ALL ((rp_delivery){.publish = true})

RP_END_DECLARATIONS

#endif

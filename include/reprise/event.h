// Events: notes of what has happened and why, for a chronicle to keep. See chronicle.h.
// They are not state, and the game cannot read them. With no chronicle, each call is one branch.
#ifndef REPRISE_EVENT_H
#define REPRISE_EVENT_H

#include <reprise/detail/access.h>
#include <reprise/job.h>

RP_BEGIN_DECLARATIONS

/// Notes an event about `subject`, which may be null.
#define rp_note(world, subject, T, ...)                                                            \
    (RP__ASSERT_KIND(T, EVENT, "an event"),                                                        \
     rp__note(world, subject, RP_COMPONENT_OF(T), RP__VALUE(T, __VA_ARGS__)))

/// Gives causes to the event that the running code noted last: the earlier events of type `T` about
/// `subject`, in the latest tick that has any. It may be called several times.
#define rp_because(world, subject, T)                                                              \
    (RP__ASSERT_KIND(T, EVENT, "an event"), rp__because(world, subject, RP_COMPONENT_OF(T)))

/// The same two from a job, whose events are put in the order of its commands.
#define rp_queue_note(job, subject, T, ...)                                                        \
    (RP__ASSERT_KIND(T, EVENT, "an event"),                                                        \
     rp__queue_note(job, subject, RP_COMPONENT_OF(T), RP__VALUE(T, __VA_ARGS__)))
#define rp_queue_because(job, subject, T)                                                          \
    (RP__ASSERT_KIND(T, EVENT, "an event"), rp__queue_because(job, subject, RP_COMPONENT_OF(T)))

/// The same by descriptor. A mistake in these is only logged, since a chronicle changes no result.
RP_API void rp_event_note(rp_world *world, rp_actor subject, const rp_component *type,
                          const void *value, size_t size_bytes);
RP_API void rp_event_because(rp_world *world, rp_actor subject, const rp_component *type);
RP_API void rp_queue_event_note(rp_job *job, rp_actor subject, const rp_component *type,
                                const void *value, size_t size_bytes);
RP_API void rp_queue_event_because(rp_job *job, rp_actor subject, const rp_component *type);

static inline void rp__note(rp_world *world, rp_actor subject, const rp_component *type,
                            const void *value, size_t size_bytes) {
    if (RP__UNLIKELY(rp__head_of(world)->chronicled))
        rp_event_note(world, subject, type, value, size_bytes);
}

static inline void rp__because(rp_world *world, rp_actor subject, const rp_component *type) {
    if (RP__UNLIKELY(rp__head_of(world)->chronicled))
        rp_event_because(world, subject, type);
}

// The library gets copies. While no address of the originals escapes, a system's loop can test
// `chronicled_` once, and be vectorised as if it noted nothing.
static RP__ALWAYS_INLINE void rp__queue_note(rp_job *job, rp_actor subject,
                                             const rp_component *type, const void *value,
                                             size_t size_bytes) {
    if (RP__UNLIKELY(job->chronicled_)) {
        rp_job copy = *job;
        uint64_t words[8];
        if (size_bytes && size_bytes <= sizeof words)
            value = __builtin_memcpy(words, value, size_bytes);
        rp_queue_event_note(&copy, subject, type, value, size_bytes);
    }
}

static inline void rp__queue_because(rp_job *job, rp_actor subject, const rp_component *type) {
    if (RP__UNLIKELY(job->chronicled_)) {
        rp_job copy = *job;
        rp_queue_event_because(&copy, subject, type);
    }
}

RP_END_DECLARATIONS

#endif

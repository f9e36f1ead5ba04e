// What differs between two worlds of one game. This is for the host, between ticks.
#ifndef REPRISE_DIFF_H
#define REPRISE_DIFF_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// The part of a world that a difference is in. Differences are listed in this order.
typedef enum rp_subject {
    RP_SUBJECT_WORLD,     ///< The clock, the seed, the pause, and what faults have disabled.
    RP_SUBJECT_INPUT,     ///< The last tick's input. The index is the player.
    RP_SUBJECT_ACTOR,     ///< The index is the slot.
    RP_SUBJECT_RESOURCE,  ///< It has no index.
    RP_SUBJECT_SWARM,     ///< The index is the row.
    RP_SUBJECT_TIMER,     ///< A delayed message. The index is its row among those of its type.
    RP_SUBJECT_SUBSYSTEM, ///< It has no index.
    RP_SUBJECT_QUEUE,     ///< What waits for a boundary. The index is its place in the queue.
    RP_SUBJECT_INTAKE,    ///< Input and game commands for the next tick. Likewise.
    RP_SUBJECT_SLOT,      ///< A slot that has no actor in either world, or its tile's actor type.
    RP_SUBJECT_COUNTERS   ///< The numbers that the next spawned id and the next timer will get.
} rp_subject;

/// One value that differs. A text that is too long is cut, and has "..." there.
typedef struct rp_difference {
    uint64_t tick; ///< The first world's.
    rp_subject subject;
    uint32_t index;
    char actor[128];     ///< The id of the actor concerned, or "".
    char component[128]; ///< The name of the component or other declared type, or "".
    /// A path such as `bag.items[2].name`. What is not a declared field is in brackets, such as
    /// `(present)`, `(parent)` or `(seed)`.
    char field[128];
    /// In the first world and in the second. Numbers are exact, a handle is its actor's id, and a
    /// string is in quotes.
    char values[2][160];
} rp_difference;

/// For rp_world_diff.
typedef struct rp_diff_options {
    rp_difference *differences; ///< Gets the first `capacity` of them. The rest are only counted.
    size_t capacity;
    bool unhashed; ///< Also compare `unhashed` fields, which takes a look at every block.
} rp_diff_options;

/// Compares two worlds of one game, and sets `*count` to how many values differ: none exactly if
/// the hashes are equal. They are listed by subject, then by index for actors and by the name of
/// the type for the rest, then by field. Blocks with equal hashes are skipped. `options` may be
/// null. The message for a failure is the first world's.
RP_API rp_status rp_world_diff(rp_world *first, rp_world *second, const rp_diff_options *options,
                               uint64_t *count);

/// One word, such as "actor" or "timer". Never null.
RP_API const char *rp_subject_name(rp_subject subject);

/// Writes one line without its end, such as `tick 12: actor "lamp": spin.state.angle: 1.5 != 2`, in
/// the manner of snprintf. 1,024 bytes are always enough.
RP_API size_t rp_difference_print(const rp_difference *difference, char *text, size_t capacity);

RP_END_DECLARATIONS

#endif

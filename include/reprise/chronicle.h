// A chronicle answers "why". While a world has one, it keeps the world's events with their causes,
// and which code last changed each field. It changes no result. These calls are for the host,
// between ticks, and are in Reprise::lab.
#ifndef REPRISE_CHRONICLE_H
#define REPRISE_CHRONICLE_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// Gives the world a chronicle, unless it has one. The world then runs on one thread. A restore or
/// a load drops the events of later ticks, and a fork has none.
RP_API rp_status rp_chronicle_begin(rp_world *world);

/// Frees it, as destroying the world does. Returns RP_OUT_OF_MEMORY if it had to leave anything
/// out.
RP_API rp_status rp_chronicle_end(rp_world *world);

/// An event: one that the game noted, a game command that succeeded, or an actor's coming or going.
/// It lasts until the chronicle ends, and so do its texts.
typedef struct rp_event {
    const char *name;         ///< Its type's, or else "spawned" or "despawned".
    const rp_component *type; ///< Of the event or the command, or else null.
    size_t number;            ///< Its place in the chronicle.
    uint64_t tick;
    rp_actor subject;                     ///< May be null, or dead by now.
    const char *subject_id;               ///< As it was then, or "".
    const char *source;                   ///< Such as "system melee", "door.update" or "player 0".
    const char *value;                    ///< A JSON object on one line, with actors as their ids.
    const struct rp_event *const *causes; ///< Each is earlier than this one.
    size_t cause_count;
} rp_event;

/// The events in the order that they happened. Null past the last, or with no chronicle.
RP_API const rp_event *rp_event_at(rp_world *world, size_t number);

/// The latest event about the actor that had this id, and of that name. Either may be null for any.
RP_API const rp_event *rp_find_event(rp_world *world, const char *subject_id, const char *name);

/// Writes the event and the chain of its causes as indented lines, in the manner of snprintf.
/// Each event is shown once, and at most `max_events` of them; zero means 40.
RP_API size_t rp_event_explain(const rp_event *event, size_t max_events, char *text,
                               size_t capacity);

/// When a field last changed, and which code changed it.
typedef struct rp_change {
    uint64_t tick;
    /// The hook, system or command, as an event's is. A hook that another sets off counts as part
    /// of that one, unless the built-in physics or animation sets it off.
    char source[160];
    char field[128];     ///< The path of the number, string or handle that changed.
    char values[2][160]; ///< Before and after, as JSON. The first is "" if the component was new.
} rp_change;

/// Finds the latest change at or below `path`, which may be "", in a living actor's component, or
/// with a null actor in a resource. Returns RP_NO_VALUE if none has come since the chronicle began.
RP_API rp_status rp_find_change(rp_world *world, rp_actor actor, const char *component,
                                const char *path, rp_change *change);

RP_END_DECLARATIONS

#endif

// Copying actors from one world into another of the same game, as far as each has come in its life.
#ifndef REPRISE_ARCHIVE_TRANSPLANT_H
#define REPRISE_ARCHIVE_TRANSPLANT_H

#include "world/world.h"

typedef struct rp_transplant {
    const rp_world *from;
    rp_world *to;          // A load has begun in it, so a failure can be cancelled.
    const uint32_t *slots; // Those of the actors to copy, with each parent before its children.
    size_t slot_count;
    const char *prefix; // Put before each id, with a slash, unless it is null.
    // Gives what stands in `to` for a living actor that is not copied, which may be null.
    rp_status (*stand_in)(struct rp_transplant *work, rp_actor outsider, rp_actor *actor);
    // From a slot plus one to the key of its copy or stand-in. The complement of each of `slots` is
    // a key too.
    rp_map copies;
    rp_buffer scratch;
    rp_buffer possessions; // Pairs of a controller and a pawn.
    size_t contested;      // Possessions left out because the outsider has another by now.
    rp_status status;      // The first failure.
} rp_transplant;

// Copies the actors with their ids, labels, components and trees. No hook runs.
rp_status rp_transplant_actors(rp_transplant *work);

// Copies a value that is not on an actor, with its strings and handles.
rp_status rp_transplant_value(rp_transplant *work, const rp_shape *shape, const char *value,
                              char *copy);

// Queues the messages that are on their way to the actors, with the time that they have left, and
// lists their possessions. A cancel of the load must be followed by cutting the queue back.
rp_status rp_transplant_ties(rp_transplant *work);

// Makes the possessions in that list. It cannot fail, and a cancel would not undo it.
void rp_transplant_possess(rp_transplant *work);

// The copy of a slot's actor, or null.
rp_actor rp_transplanted(const rp_transplant *work, uint32_t slot);

// The id that the copy of a slot's actor gets. It lasts until the next call. Null if memory ran
// out, which `status` then says.
const char *rp_transplant_id(rp_transplant *work, uint32_t slot);

void rp_transplant_release(rp_transplant *work);

#endif

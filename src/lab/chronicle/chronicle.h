// A chronicle's insides. It keeps a shadow of each block of the components and resources, and
// compares the touched ones with their shadows whenever other code is about to write.
#ifndef REPRISE_LAB_CHRONICLE_H
#define REPRISE_LAB_CHRONICLE_H

#include <reprise/chronicle.h>

#include "world/calls.h"
#include "world/observer.h"

// When, and by whose code, some fields were changed.
typedef struct rp_occasion {
    uint64_t tick;
    uint32_t origin;
} rp_occasion;

// The origin of what a restore or a load changed.
#define RP_RESTORED UINT32_MAX

typedef struct rp_chronicle {
    rp_observer observer;
    rp_world *world;
    rp_arena arena;
    rp_buffer events; // Pointers to entries.
    rp_map latest;    // From a subject and a type, to the last such entry.
    rp_map subjects;  // From an actor's key, to what is known of it.
    rp_map sources;   // From an origin, to its words.
    struct rp_chronicle_entry *last_noted, *command;
    rp_map shadows;      // By column and tile.
    rp_buffer occasions; // Each is known by its place, counted from one.
    uint32_t occasion;   // That of the running comparison, or zero while it has found nothing.
    bool inspected;      // It tells only of the fields that an inspector shows.
} rp_chronicle;

// Null if the world has none. Otherwise it is up to date.
rp_chronicle *rp_chronicle_of(rp_world *world);

// Zeroed memory, and a copy of a text, that last as long as the chronicle. Where memory runs out it
// is marked as incomplete, and these give null and "".
void *rp_chronicle_keep(rp_chronicle *chronicle, size_t size_bytes);
const char *rp_chronicle_keep_text(rp_chronicle *chronicle, const char *text);

const char *rp_chronicle_source(rp_chronicle *chronicle, uint32_t origin);

// The value as JSON on one line. It is kept.
const char *rp_chronicle_json(rp_chronicle *chronicle, const rp_type *type, const void *value);

// chronicle/events.c

void rp_chronicle_take_notes(rp_chronicle *chronicle);

// For an actor that has come or gone. It makes an event unless `origin` is RP_RESTORED.
void rp_chronicle_meet(rp_chronicle *chronicle, rp_actor actor, uint32_t origin);
void rp_chronicle_part(rp_chronicle *chronicle, rp_actor actor, uint32_t origin);

// The id that the actor has or had, or "".
const char *rp_chronicle_id(const rp_chronicle *chronicle, rp_actor actor);

void rp_chronicle_drop_after(rp_chronicle *chronicle, uint64_t tick);

// chronicle/changes.c

// Compares the blocks that were touched or restored. A baseline takes all blocks, and notes
// nothing.
void rp_chronicle_compare(rp_chronicle *chronicle, uint32_t origin, bool baseline);

#endif

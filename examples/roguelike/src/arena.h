// The arena: a hero stands still while monsters close in. All values are integers, and a run
// depends on the seed alone. Units are spawned once, so slot order is the order of spawning.
#ifndef ARENA_H
#define ARENA_H

#include <reprise/reprise.h>

enum { MAX_UNITS = 6 };

RP_EMBEDDED(Square, RP_FIELD(int32_t, x), RP_FIELD(int32_t, y));

RP_EMBEDDED(Fighter, RP_FIELD(int32_t, number, .tooltip = "The place in the order of spawning"),
            RP_FIELD(int32_t, team), RP_FIELD(int32_t, hp), RP_FIELD(int32_t, attack));

RP_RESOURCE(Arena, RP_FIELD(rp_actor, hero),
            RP_FIELD(bool, ignore_held_squares, .tooltip = "A planted bug, for tools to find"));

// What has happened so far. The rules never read it.
RP_RESOURCE(Record, RP_STATE(RP_FIELD(uint32_t, damaged_events), RP_FIELD(uint32_t, slain_events),
                             RP_OPTIONAL(uint64_t, turns_survived)));

static inline bool same_square(Square a, Square b) {
    return a.x == b.x && a.y == b.y;
}

// A set of squares, with room for where every unit stands and where it moves to.
typedef struct SquareSet {
    Square squares[2 * MAX_UNITS];
    size_t count;
} SquareSet;

/// Adds `square`. Returns false if the set has it already, or is full.
bool claim_square(SquareSet *set, Square square);

RP_DECLARE_SYSTEM(seek);
RP_DECLARE_SYSTEM(melee);
RP_DECLARE_SYSTEM(death);

#endif

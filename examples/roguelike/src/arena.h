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

RP_EVENT(Moved, RP_FIELD(int32_t, x), RP_FIELD(int32_t, y));
RP_EVENT(Struck, RP_FIELD(rp_actor, by), RP_FIELD(int32_t, attack));
RP_EVENT(Damaged, RP_FIELD(int32_t, loss), RP_FIELD(int32_t, hp));
RP_EVENT(Slain);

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

void draw_board(rp_frame *frame, rp_world *world);

#endif

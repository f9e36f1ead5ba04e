// The three systems of a turn. They change units only by queued commands, which commit after the
// third, so all of them see the arena as it was when the turn began.
#include "arena.h"

#include <stdlib.h>

static int32_t distance(Square a, Square b) {
    int32_t across = abs(a.x - b.x);
    int32_t down = abs(a.y - b.y);
    return across > down ? across : down;
}

static int32_t sign(int32_t value) {
    return (value > 0) - (value < 0);
}

bool claim_square(SquareSet *set, Square square) {
    for (size_t i = 0; i < set->count; i++)
        if (same_square(set->squares[i], square))
            return false;
    if (set->count == sizeof set->squares / sizeof set->squares[0])
        return false;
    set->squares[set->count++] = square;
    return true;
}

RP_TICK_SYSTEM(seek, RP_READ(Arena), RP_READ(Square), RP_READ(Fighter)) {
    const Arena *arena = rp_job_read_resource(job, Arena);
    const Square *goal = rp_job_read(job, arena->hero, Square);
    if (!goal)
        return;

    SquareSet held = {0};
    RP_FOR_EACH (job, unit, RP_READ(Square, square))
        claim_square(&held, *square);

    // The hero is at no distance from the goal, and so stays put.
    RP_FOR_EACH (job, unit, RP_READ(Square, square), RP_READ(Fighter, fighter)) {
        if (fighter->hp <= 0 || distance(*square, *goal) <= 1)
            continue;
        Square wanted = {square->x + sign(goal->x - square->x),
                         square->y + sign(goal->y - square->y)};
        if (arena->ignore_held_squares || claim_square(&held, wanted)) {
            rp_queue_put(job, unit, Square, wanted);
            rp_queue_note(job, unit, Moved, (Moved){wanted.x, wanted.y});
        }
    }
}

RP_TICK_SYSTEM(melee, RP_READ(Square), RP_READ(Fighter)) {
    RP_FOR_EACH (job, unit, RP_READ(Square, square), RP_READ(Fighter, fighter)) {
        if (fighter->hp <= 0)
            continue;
        int32_t loss = 0;
        RP_FOR_EACH (job, other, RP_READ(Square, place), RP_READ(Fighter, rival)) {
            if (rival->team == fighter->team || rival->hp <= 0 || distance(*square, *place) != 1)
                continue;
            loss += rival->attack;
            rp_queue_note(job, unit, Struck, (Struck){other, rival->attack});
            rp_queue_because(job, other, Moved);
        }
        if (loss == 0)
            continue;
        rp_queue_set_field(job, unit, Fighter, hp, fighter->hp - loss);
        rp_queue_note(job, unit, Damaged, (Damaged){loss, fighter->hp - loss});
        rp_queue_because(job, unit, Struck);
        rp_queue_because(job, unit, Damaged);
    }
}

RP_SYSTEM(death, RP_READ(Fighter, fighter)) {
    if (fighter->hp > 0)
        return;
    rp_queue_despawn(job, actor);
    rp_queue_note(job, actor, Slain, (Slain){0});
    rp_queue_because(job, actor, Damaged);
}

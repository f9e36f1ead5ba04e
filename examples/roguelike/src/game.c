// The arena's types, its start, and its specs.
// This is the roguelike example of the gkz engine, rebuilt from its rules so that the results
// can be compared with the ones that gkz publishes.
#include "arena.h"
#include "xxh64.h"

#include <stdio.h>

RP_DEFINE_COMPONENT(Square, .name = "square");
RP_DEFINE_COMPONENT(Fighter, .name = "fighter", .defaults = {.team = 1, .hp = 10, .attack = 3});
RP_DEFINE_RESOURCE(Arena, .name = "arena");
RP_DEFINE_EVENT(Moved, .name = "moved");
RP_DEFINE_EVENT(Struck, .name = "struck");
RP_DEFINE_EVENT(Damaged, .name = "damaged");
RP_DEFINE_EVENT(Slain, .name = "slain");
RP_DEFINE_ACTOR(Unit, .name = "unit", .components = RP_LIST(Square, Fighter));

// The scene has placed the hero. The monsters start on the top and bottom rows.
static rp_status place_monsters(rp_world *world) {
    uint64_t seed = rp_world_tick(world)->seed;
    SquareSet taken = {0};
    for (uint64_t attempt = 0; taken.count < 3 + seed % 3; attempt++) {
        uint64_t hash = xxh64_of_number(attempt, seed);
        Square square = {(int32_t)(hash % 13) - 6, hash >> 32 & 1 ? 6 : -6};
        if (!claim_square(&taken, square))
            continue;
        rp_actor monster;
        rp_status status = rp_try_spawn(world, Unit, &monster);
        if (status != RP_OK)
            return status;
        *rp_require(world, monster, Square) = square;
        rp_require(world, monster, Fighter)->number = (int32_t)taken.count;
    }
    return RP_OK;
}

RP_INVARIANT(no_stacking) {
    RP_FOR_EACH (world, unit, RP_READ(Square, square)) {
        RP_FOR_EACH (world, other, RP_READ(Square, place)) {
            if (other.index > unit.index && same_square(*square, *place)) {
                rp_witness_add(witness, unit);
                return rp_refute(witness, other, "both stand on (%d, %d)", square->x, square->y);
            }
        }
    }
    return true;
}

static const Fighter *hero_of(rp_world *world) {
    return rp_read(world, rp_read_resource(world, Arena)->hero, Fighter);
}

// A fallen hero is removed only in the next turn.
RP_FIRST_TICK(turns_survived) {
    return hero_of(world) && hero_of(world)->hp <= 0;
}

static void report(rp_world *world) {
    const Fighter *hero = hero_of(world);
    if (hero && hero->hp > 0)
        printf("The hero stands with %d hp.\n", hero->hp);
    else
        printf("The hero has fallen.\n");

    int monsters = 0;
    RP_FOR_EACH (world, unit, RP_READ(Fighter, fighter))
        monsters += fighter != hero;
    printf("Monsters left: %d.\n", monsters);
}

RP_DEFINE_GAME(.update = RP_LIST(seek, melee, death), .integer_only = true, .setup = place_monsters,
               .report = report, .frame = draw_board);

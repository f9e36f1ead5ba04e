// The arena's types, its start, and the referee who watches each turn without taking part.
// This is the roguelike example of the gkz engine, rebuilt from its rules so that the results
// can be compared with the ones that gkz publishes.
#include "arena.h"
#include "xxh64.h"

#include <inttypes.h>
#include <stdio.h>

RP_DEFINE_COMPONENT(Square, .name = "square");
RP_DEFINE_COMPONENT(Fighter, .name = "fighter", .defaults = {.team = 1, .hp = 10, .attack = 3});
RP_DEFINE_RESOURCE(Arena, .name = "arena");
RP_DEFINE_RESOURCE(Record, .name = "record");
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

// Runs in the late phase, when the turn's commands have committed.
RP_TICK_SYSTEM(referee, RP_READ(Arena), RP_READ(Square), RP_READ(Fighter), RP_WRITE(Record)) {
    SquareSet occupied = {0};
    RP_FOR_EACH (job, unit, RP_READ(Square, square))
        if (!claim_square(&occupied, *square))
            rp_job_fault(job, unit, "no_stacking: two units stand on (%d, %d)", square->x,
                         square->y);

    // A fallen hero is removed in the next turn, so this holds at most once.
    const Fighter *hero = rp_job_read(job, rp_job_read_resource(job, Arena)->hero, Fighter);
    if (hero && hero->hp <= 0) {
        Record *record = rp_job_get_resource(job, Record);
        record->state.turns_survived.has_value = true;
        record->state.turns_survived.value = job->tick->number;
    }
}

static void report(rp_world *world) {
    const Record *record = rp_read_resource(world, Record);
    const Fighter *hero = rp_read(world, rp_read_resource(world, Arena)->hero, Fighter);
    if (record->state.turns_survived.has_value)
        printf("The hero fell in turn %" PRIu64 ".\n", record->state.turns_survived.value);
    else if (hero)
        printf("The hero stands with %d hp.\n", hero->hp);

    int monsters = 0;
    RP_FOR_EACH (world, unit, RP_READ(Fighter, fighter))
        monsters += fighter != hero;
    printf("Monsters left: %d. Damaged events: %u. Slain events: %u.\n", monsters,
           record->state.damaged_events, record->state.slain_events);
}

RP_DEFINE_GAME(.update = RP_LIST(seek, melee, death), .late_update = RP_LIST(referee),
               .integer_only = true, .setup = place_monsters, .report = report);

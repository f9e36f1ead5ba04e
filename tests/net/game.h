// A small game in which a wrong guess at anyone's input changes spawns, despawns, levels, timers,
// swarms, cues and the log.
#ifndef REPRISE_TESTS_NET_GAME_H
#define REPRISE_TESTS_NET_GAME_H

#include <reprise/reprise.h>

enum { PLAYERS = 8, DRONE_TICKS = 45 };

// `fire` spawns a drone, and `warp` changes the level. `trip` raises a fault and `resign` finishes
// the game, unless someone holds `shield` in that tick. `lay` begins a chain of spawns that
// outlasts the tick, and whose kind depends on `shield`.
RP_INPUT(Pad, RP_FIELD(int8_t, move), RP_FIELD(bool, fire), RP_FIELD(bool, warp),
         RP_FIELD(bool, trip), RP_FIELD(bool, resign), RP_FIELD(bool, shield), RP_FIELD(bool, lay));

// `digits` gets one for each Say, and `strays` counts the Pokes that hit another drone than meant.
RP_RESOURCE(Board, RP_ARRAY(int32_t, places, PLAYERS), RP_FIELD(uint32_t, level),
            RP_FIELD(uint64_t, digits), RP_FIELD(uint32_t, strays), RP_FIELD(rp_string, said),
            RP_FIELD(bool, finished), RP_FIELD(rp_actor, newest_egg),
            RP_ARRAY(int32_t, present, PLAYERS));

// No two drones that differ in their owner or birth have the same `mark`.
RP_COMPONENT(Drone, RP_FIELD(uint64_t, mark), RP_FIELD(uint64_t, born), RP_FIELD(uint32_t, owner),
             RP_FIELD(int32_t, place), RP_FIELD(int32_t, pokes));

// The actor with the id "referee" has it.
RP_COMPONENT(Referee, RP_FIELD(int32_t, alarms));

// It is rejected as "silent" if the digit is zero.
RP_COMMAND(Say, RP_FIELD(uint32_t, digit), RP_FIELD(rp_string, text));
RP_COMMAND(Poke, RP_FIELD(rp_actor, target), RP_FIELD(uint64_t, mark));

// They count `present` up and down.
RP_COMMAND(Joined, RP_FIELD(rp_string, greeting));
RP_COMMAND(Left);

rp_game *game_create(void);

// Builds the first level. If the world has user data, that is a uint64_t: the tick in which the
// referee miscounts.
rp_status game_set_up(rp_world *world);

// The drone that was born last, or null.
rp_actor newest_drone(rp_world *world);

#endif

// The game of the gameplay simulator. It has one actor type and no lifecycle, which the other
// simulator covers, and it does deeds from every kind of callback.
// Whatever a callback sees goes into a digest, so a wrong order or status shows as a wrong value.
// Jobs write nothing but the world's state.
#ifndef GAMEPLAY_GAME_H
#define GAMEPLAY_GAME_H

#include <reprise/reprise.h>

enum { SLOT_COUNT = 6 * 64, ROW_COUNT = 5 * 64 - 20, PLAYER_COUNT = 3 };

// Has a serial hook, and gets messages.
RP_COMPONENT(Mind, RP_FIELD(uint64_t, digest), RP_FIELD(rp_actor, contact));
// Has a parallel hook.
RP_COMPONENT(Spark, RP_FIELD(uint64_t, digest));
RP_SWARM(Mote, RP_FIELD(rp_vec3, position), RP_FIELD(uint64_t, digest));
RP_RESOURCE(Score, RP_FIELD(uint64_t, digest));
RP_INPUT(Stick, RP_FIELD(uint32_t, tilt));
// Units and the umpire subscribe to notes. Nothing subscribes to whispers.
RP_MESSAGE(Note, RP_FIELD(uint32_t, number), RP_FIELD(rp_actor, about));
RP_MESSAGE(Whisper, RP_FIELD(uint32_t, number));
RP_CUE(Flash, RP_FIELD(uint32_t, number));
RP_EVENT(Echo, RP_FIELD(uint32_t, number)); // One is noted with each cue.

RP_ENUM(Ending, RP_CASE(SUCCEEDS, "succeeds"), RP_CASE(REJECTS, "rejects"),
        RP_CASE(FAULTS, "faults"));
// Does the deeds of its plan, and only then decides how it ends.
RP_COMMAND(Order, RP_FIELD(rp_actor, unit), RP_FIELD(uint64_t, plan), RP_FIELD(Ending, ending));

// Created on first use.
typedef struct Umpire {
    const rp_world *world;
} Umpire;
RP_SUBSYSTEM(Umpire);

// How many umpires, of all worlds, have had `init` and no `release`.
extern int umpire_count;

// Positions are whole numbers and no sum of radii is, so rounding never decides what a query finds.
#define MOTE_RADIUS 1.0f
#define SIGHT_RADIUS 3.5f
enum { MOST_HITS = 12 };

enum { DEFAULT_TILT = 7, FIRST_DIGEST = 1 };

rp_game *create_game(rp_allocator allocator, rp_error *error);

// The options that the model assumes.
rp_world_options world_options(rp_allocator allocator, uint32_t threads);

// A job system that runs the shares last to first, and adds their number to its uint64_t context.
void run_backwards(void *context, uint32_t count, void (*work)(void *data, uint32_t index),
                   void *data);

#endif

// A deed is one call of the gameplay API, as data, so that a world, a job and the model can each
// make it. The game's logic is written once, in terms of deeds.
#ifndef GAMEPLAY_DEED_H
#define GAMEPLAY_DEED_H

#include "game.h"

typedef enum deed_kind {
    DEED_SPAWN,
    DEED_DESPAWN,
    DEED_INTRODUCE, // Makes `other` the target's contact.
    DEED_POST,
    DEED_CANCEL,
    DEED_PAUSE,
    DEED_EMIT,
    DEED_POSSESS,
    DEED_SPAWN_ROW,
    DEED_RETIRE_ROW,
    DEED_CLEAR_ROWS,
    // A job does nothing for the rest.
    DEED_SET_ROW,
    DEED_LOOK, // A radius query.
    DEED_SCORE,
    DEED_SUMMON, // Asks for the umpire.
    DEED_COUNT
} deed_kind;

typedef struct deed {
    deed_kind kind;
    rp_actor target, other;
    uint32_t number;
    // For a post or a cancel. A cue has the key too.
    bool whisper, publish, always;
    uint32_t after_ticks;
    uint64_t key;
} deed;

typedef struct outcome {
    rp_status status;
    rp_actor spawned;
    uint64_t seen; // A new row's index, or a digest of what a query found.
} outcome;

typedef struct performer {
    outcome (*perform)(void *context, const deed *what);
    void *context;
} performer;

// ---- deed.c

// How many calls of deed_on_world have been told that memory ran out.
extern uint64_t refused_deeds;

outcome deed_on_world(void *world, const deed *what);
outcome deed_on_job(void *context, const deed *what);

// A digest of what a job finds around `center`.
uint64_t look_from_job(rp_job *job, rp_vec3 center);

// ---- logic.c

uint64_t mix(uint64_t digest, uint64_t number);
deed pick_deed(uint64_t *dice, rp_actor target, rp_actor other);

// The row that a deed with this number writes. A look is from its position.
Mote mote_of(uint32_t number);

// Does a few deeds among `self`, `contact` and what they spawn, and gives a digest of the statuses.
uint64_t act(performer doer, uint64_t plan, rp_actor self, rp_actor contact);

// The bodies of the game's callbacks.
void think(performer doer, Mind *mind, rp_actor self, uint64_t seen);
void flicker(performer doer, Spark *spark, rp_actor self, rp_vec3 *position);
void drift(performer doer, Mote *mote, uint32_t index);
bool is_on_the_lookout(const Mind *mind);
uint64_t digest_of_hit(uint64_t digest, rp_actor actor, uint32_t row, rp_vec3 position);
void hear(performer doer, Mind *mind, rp_actor self, uint64_t heard);
uint64_t digest_of_message(bool whisper, uint32_t number, rp_actor about, bool published,
                           uint64_t key);

#endif

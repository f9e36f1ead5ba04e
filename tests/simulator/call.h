// One call of the API as plain data, so that a world, a system's job and the model can each make
// it.
#ifndef SIMULATOR_CALL_H
#define SIMULATOR_CALL_H

#include "game.h"

typedef enum call_kind {
    CALL_DESPAWN,
    CALL_ADD,
    CALL_REMOVE,
    CALL_PUT,
    CALL_SET_FIELD,
    CALL_SET_ENABLED,
    CALL_SET_ACTIVE,
    CALL_SET_PARENT,
    CALL_SPAWN,
    JOB_CALL_COUNT, // A system can make only those above.
    CALL_SET_LAYER = JOB_CALL_COUNT,
    CALL_PRESENT_LAYER,
    CALL_SET_NAME,
    CALL_SET_TAG,
    CALL_SET_POSITION,
    CALL_WRITE_HP,
    CALL_WRITE_SCORE,
    CALL_COUNT
} call_kind;

enum {
    FIELD_HP,
    FIELD_LABEL,
    FIELD_SLOT,
    FIELD_MASS,
    FIELD_BRIGHTNESS,
    FIELD_TARGET,
    FIELD_ALLY,
    FIELD_VOLUME,
    FIELD_SPAWNED,
    FIELD_COUNT
};

enum { LAYER_COUNT = 3, TAG_COUNT = 4, MOST_SPAWNED = 150 };

typedef struct call {
    call_kind kind;
    uint32_t subject; // A component, type, field, layer or tag: below subject_count(kind).
    uint32_t number;  // How many to spawn, the source of a value or a text, or a flag in bit 0.
    rp_actor target;
    rp_actor other; // A parent, or a handle to store.
} call;

typedef struct outcome {
    rp_status status;
    rp_actor actor; // The last that was spawned.
} outcome;

uint32_t subject_count(call_kind kind);

typedef struct text {
    char letters[96];
} text;

// Texts are known by number, and zero is the empty one.
text text_of(uint64_t number);
uint64_t number_of_text(const char *letters);

text describe_call(const call *request);

// What a CALL_PUT passes, given the caller's form of text_of(request->number).
any_value value_to_put(const call *request, rp_string label);

typedef outcome caller(void *context, const call *request);
caller call_on_world;
caller call_on_job;

// The plan that spawns a rock and makes it the agent's child.
enum { NEST_PLAN = 0 };

// A put of an agent with a small multiple of this starts a relay: each `awake` spawns the next
// runner and despawns its own, so the chain advances by one at each boundary.
enum { RELAY_STRIDE = IN_SYSTEM + 1, LONGEST_RELAY = 24 };

// If `kind` is its trigger and it has a charge left, the agent makes the calls of its plan.
void agent_act(Agent *agent, rp_actor actor, event_kind kind, caller *make, void *context);

#endif

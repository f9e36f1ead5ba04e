// The presentation's side: what a listener hears in a step, and what it should have heard.
#ifndef GAMEPLAY_AUDIENCE_H
#define GAMEPLAY_AUDIENCE_H

#include "model.h"

enum { MOST_TICKS = 256 };

typedef struct heard_cue {
    uint64_t tick, key;
    uint32_t occurrence, number;
    bool late, cancelled;
} heard_cue;

typedef struct hearing {
    uint32_t count;
    heard_cue cues[2 * MOST_CUES];
} hearing;

// What has been handed over for each tick. A restore does not rewind it.
typedef struct audience {
    struct past_tick {
        bool has_run;
        uint32_t count;
        uint8_t keys[MOST_CUES];
    } ticks[MOST_TICKS];
} audience;

// Makes `ears` the world's listener.
rp_status listen_with(rp_world *world, hearing *ears);

// Takes the cues of the step that the model has just made, and says what a listener should hear.
void audience_expect(audience *past, model *world, hearing *expected);

void compare_hearings(const hearing *real, const hearing *expected);

#endif

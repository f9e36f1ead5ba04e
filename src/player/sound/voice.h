// One sound that OpenAL is mixing. These calls need its context to be current.
#ifndef REPRISE_PLAYER_VOICE_H
#define REPRISE_PLAYER_VOICE_H

#include "player/sound/clips.h"

#include <reprise/math.h>

// All-zero is a voice that is not in use.
typedef struct rp_voice {
    unsigned source;
    rp_take *take;
} rp_voice;

// How a sound reaches the listener.
typedef struct rp_tone {
    float gain;
    float pitch;
    bool loop;
    bool positional;
    rp_vec3 offset; // From the listener, in its frame.
} rp_tone;

typedef struct rp_ear {
    rp_vec3 position;
    rp_quat from_world;
} rp_ear;

rp_ear rp_ear_at(rp_affine listener);

// A tone whose gain and pitch are within their ranges, and that has not yet faded with distance. It
// is silent if its volume or its place is not a number.
rp_tone rp_tone_make(float volume, float pitch, const rp_ear *ear, const rp_vec3 *position);

// Plays from `seconds` into the take. The voice stays out of use if OpenAL has no source left.
void rp_voice_start(rp_voice *voice, rp_take *take, const rp_tone *tone, double seconds);
void rp_voice_adjust(const rp_voice *voice, const rp_tone *tone, bool paused);
bool rp_voice_has_ended(const rp_voice *voice);
void rp_voice_stop(rp_voice *voice);

#endif

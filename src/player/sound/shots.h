// Sounds that play once, by cue. These calls need OpenAL's context to be current.
#ifndef REPRISE_PLAYER_SHOTS_H
#define REPRISE_PLAYER_SHOTS_H

#include "player/sound/voice.h"

#include <reprise/audio.h>
#include <reprise/cue.h>

enum { RP_SHOT_VOICES = 48 };

typedef struct rp_shot {
    rp_sound_clip *clip; // Null if there is no shot here.
    rp_audio_shot sound;
    uint64_t tick, key;
    uint32_t occurrence;
    uint64_t serial; // Higher for a later one.
    int64_t time;    // The world's, when its cue came.
    bool kept_waiting;
    float gain;
    rp_voice voice;
} rp_shot;

// All-zero has no shots.
typedef struct rp_shots {
    rp_shot all[RP_SHOT_VOICES];
    uint64_t serial;
} rp_shots;

// `cue` is an rp_audio_shot, which begins at the next update.
void rp_shots_cue(rp_shots *shots, rp_sound_clips *clips, rp_world *world, const rp_ear *ear,
                  const rp_cue *cue);
void rp_shots_update(rp_shots *shots, rp_sound_clips *clips, rp_world *world, const rp_ear *ear);
void rp_shots_end(rp_shots *shots);

#endif

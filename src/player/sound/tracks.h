// The sounds of audio components. These calls need OpenAL's context to be current.
#ifndef REPRISE_PLAYER_TRACKS_H
#define REPRISE_PLAYER_TRACKS_H

#include "base/memory.h"
#include "player/sound/voice.h"

#include <reprise/pacer.h>

enum { RP_TRACK_VOICES = 48 };

// All-zero has no tracks.
typedef struct rp_tracks {
    rp_buffer current;
    rp_buffer previous; // This and the map are used only during an update.
    rp_map previous_by_actor;
    int64_t time; // The world's, at the last update.
} rp_tracks;

void rp_tracks_update(rp_tracks *tracks, rp_sound_clips *clips, rp_world *world, rp_pacer *pacer,
                      const rp_ear *ear);

// Ends them and frees their memory, which leaves all zero.
void rp_tracks_end(rp_tracks *tracks);

#endif

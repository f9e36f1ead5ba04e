// The sounds that have been decoded, by path. These calls need OpenAL's context to be current.
#ifndef REPRISE_PLAYER_CLIPS_H
#define REPRISE_PLAYER_CLIPS_H

#include "base/map.h"

#include <reprise/world.h>

// One content of a file. A voice that plays it keeps it alive after the file has changed.
typedef struct rp_take {
    unsigned buffer;
    double seconds;
    uint32_t references;
} rp_take;

typedef struct rp_sound_clip {
    rp_take *take; // Null while it loads, and if it is missing or broken.
    bool loading;
    uint64_t version, digest; // Of the bytes that were last decoded.
    uint64_t round;           // In which the asset was last read.
    char path[];
} rp_sound_clip;

typedef struct rp_sound_clips {
    rp_map by_path;
    rp_logger logger;
    uint64_t round; // Raise it to have each asset read again at its next use.
} rp_sound_clips;

// Null if the path is empty or memory runs out. It lasts as long as `clips`.
rp_sound_clip *rp_sound_clips_find(rp_sound_clips *clips, rp_world *world, rp_asset asset);

// Brings the clip up to date with its asset.
void rp_sound_clips_refresh(rp_sound_clips *clips, rp_world *world, rp_sound_clip *clip);

// For another world, whose versions need not follow those of the last.
void rp_sound_clips_forget_versions(rp_sound_clips *clips);
void rp_sound_clips_release(rp_sound_clips *clips);

// Null is ignored.
void rp_take_drop(rp_take *take);

#endif

// The built-in component that says how a world sounds. The simulation never waits for a sound, or
// learns how long one is. These need Reprise::engine.
#ifndef REPRISE_AUDIO_H
#define REPRISE_AUDIO_H

#include <reprise/detail/built_in.h>
#include <reprise/math.h>

RP_BEGIN_DECLARATIONS

/// The `state` of an rp_audio.
typedef struct rp_audio_state {
    int64_t started; ///< The rp_tick's `time` at which `playing` last began.
} rp_audio_state;

/// The component "audio": a sound that follows its actor.
typedef struct rp_audio {
    rp_asset clip; ///< WAV or Ogg.
    bool playing;  ///< It stays set after a sound that does not loop has ended.
    bool loop;
    bool positional;     ///< Otherwise it is heard alike everywhere.
    float volume;        ///< A factor: 1 leaves it as it was recorded.
    float pitch;         ///< Likewise: 2 is an octave higher, and twice as fast.
    float near_distance; ///< Within this it has its full volume,
    float far_distance;  ///< and past this it is silent.
    rp_audio_state state;
} rp_audio;

/// The cue "audio_shot": a sound that plays once, and outlasts any actor.
typedef struct rp_audio_shot {
    rp_asset clip;
    bool positional;
    rp_vec3 position;
    float volume;
    float pitch;
} rp_audio_shot;

RP__BUILT_IN(rp_audio, ATTACHABLE);
RP__BUILT_IN(rp_audio_shot, CUE);

/// Starts the actor's sound from its beginning.
RP_API rp_status rp_audio_play(rp_world *world, rp_actor actor);
/// Stops the actor's sound.
RP_API rp_status rp_audio_stop(rp_world *world, rp_actor actor);

/// Emits an rp_audio_shot at the actor, which needs no component, or with a null one everywhere.
RP_API rp_status rp_audio_play_once(rp_world *world, rp_actor at, const char *clip, float volume);

RP_END_DECLARATIONS

#endif

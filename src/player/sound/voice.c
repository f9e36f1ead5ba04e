// OpenAL's sources. Its listener stays at the origin and it fades nothing with distance, so it is
// only ever given a direction and a bounded gain, however large the world's numbers are.
#include "player/sound/voice.h"

#include <AL/al.h>
#include <AL/alext.h>
#include <math.h>

static const float loudest = 16, lowest_pitch = 0.01f, highest_pitch = 100;

rp_ear rp_ear_at(rp_affine listener) {
    rp_quat turn;
    rp_affine_to_trs(listener, NULL, &turn, NULL);
    return (rp_ear){listener.origin, {-turn.x, -turn.y, -turn.z, turn.w}};
}

rp_tone rp_tone_make(float volume, float pitch, const rp_ear *ear, const rp_vec3 *position) {
    rp_tone tone = {.gain = volume > 0 ? fminf(volume, loudest) : 0,
                    .pitch = isnan(pitch) ? 1 : fminf(fmaxf(pitch, lowest_pitch), highest_pitch),
                    .positional = position != NULL};
    if (position) {
        rp_vec3 offset = rp_quat_rotate(ear->from_world, rp_vec3_sub(*position, ear->position));
        if (isfinite(rp_vec3_dot(offset, offset)))
            tone.offset = offset;
        else
            tone.gain = 0;
    }
    return tone;
}

static void shape(ALuint source, const rp_tone *tone) {
    rp_vec3 direction = rp_vec3_normalize(tone->offset);
    alSourcef(source, AL_GAIN, tone->gain);
    alSourcef(source, AL_PITCH, tone->pitch);
    alSourcei(source, AL_LOOPING, tone->loop);
    // Left to itself, OpenAL never places a stereo sound, and lets its channels bleed together.
    alSourcei(source, AL_SOURCE_SPATIALIZE_SOFT, tone->positional);
    alSourcei(source, AL_DIRECT_CHANNELS_SOFT, !tone->positional);
    alSource3f(source, AL_POSITION, direction.x, direction.y, direction.z);
}

static ALint state_of(const rp_voice *voice) {
    ALint state = AL_STOPPED;
    alGetSourcei(voice->source, AL_SOURCE_STATE, &state);
    return state;
}

void rp_voice_start(rp_voice *voice, rp_take *take, const rp_tone *tone, double seconds) {
    alGetError();
    alGenSources(1, &voice->source);
    if (alGetError() != AL_NO_ERROR)
        return;
    voice->take = take;
    take->references++;
    alSourcei(voice->source, AL_BUFFER, (ALint)take->buffer);
    alSourcef(voice->source, AL_MAX_GAIN, loudest);
    alSourcef(voice->source, AL_SEC_OFFSET, (float)seconds);
    shape(voice->source, tone);
    alSourcePlay(voice->source);
}

void rp_voice_adjust(const rp_voice *voice, const rp_tone *tone, bool paused) {
    shape(voice->source, tone);
    if (paused)
        alSourcePause(voice->source);
    else if (state_of(voice) == AL_PAUSED)
        alSourcePlay(voice->source);
}

bool rp_voice_has_ended(const rp_voice *voice) {
    return voice->take && state_of(voice) == AL_STOPPED;
}

void rp_voice_stop(rp_voice *voice) {
    if (!voice->take)
        return;
    alDeleteSources(1, &voice->source);
    rp_take_drop(voice->take);
    *voice = (rp_voice){0};
}

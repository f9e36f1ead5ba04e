// One-shots. Each has a place from its cue to its end, and when all are taken the quietest yields.
#include "player/sound/shots.h"

// A shot has no distances of its own, and must carry to a camera that hangs far above the action.
static const float half_volume_distance = 40;
// A sound that comes later than this no longer seems to belong to its cause.
static const int64_t longest_wait = RP_TIME_PER_SECOND / 2;

static rp_tone tone_of(const rp_audio_shot *sound, const rp_ear *ear) {
    rp_tone tone =
        rp_tone_make(sound->volume, sound->pitch, ear, sound->positional ? &sound->position : NULL);
    tone.gain /= 1 + rp_vec3_length(tone.offset) / half_volume_distance;
    return tone;
}

static void end(rp_shot *shot) {
    rp_voice_stop(&shot->voice);
    shot->clip = NULL;
}

// A free place, or else that of the quietest shot, and among equals the oldest.
static rp_shot *weakest(rp_shots *shots) {
    rp_shot *found = shots->all;
    for (rp_shot *shot = shots->all; shot < shots->all + RP_SHOT_VOICES; shot++) {
        if (!shot->clip)
            return shot;
        if (shot->gain < found->gain || (shot->gain == found->gain && shot->serial < found->serial))
            found = shot;
    }
    return found;
}

static void cancel(rp_shots *shots, const rp_cue *cue) {
    for (rp_shot *shot = shots->all; shot < shots->all + RP_SHOT_VOICES; shot++)
        if (shot->tick == cue->tick && shot->key == cue->key && shot->occurrence == cue->occurrence)
            end(shot);
}

void rp_shots_cue(rp_shots *shots, rp_sound_clips *clips, rp_world *world, const rp_ear *ear,
                  const rp_cue *cue) {
    if (cue->cancelled) {
        cancel(shots, cue);
        return;
    }
    const rp_audio_shot *sound = cue->value;
    rp_sound_clip *clip = rp_sound_clips_find(clips, world, sound->clip);
    rp_shot *shot = weakest(shots);
    float gain = tone_of(sound, ear).gain;
    if (!clip || !(clip->take || clip->loading) || (shot->clip && shot->gain > gain))
        return;
    end(shot);
    *shot = (rp_shot){.clip = clip,
                      .sound = *sound,
                      .tick = cue->tick,
                      .key = cue->key,
                      .occurrence = cue->occurrence,
                      .serial = ++shots->serial,
                      .time = rp_world_tick(world)->time,
                      .gain = gain};
}

static void begin(rp_shot *shot, rp_sound_clips *clips, rp_world *world, const rp_tone *tone) {
    rp_sound_clips_refresh(clips, world, shot->clip);
    bool overdue = shot->kept_waiting && rp_world_tick(world)->time - shot->time > longest_wait;
    shot->kept_waiting = true;
    if (shot->clip->take && !overdue)
        rp_voice_start(&shot->voice, shot->clip->take, tone, 0);
    else if (overdue || !shot->clip->loading)
        end(shot);
}

void rp_shots_update(rp_shots *shots, rp_sound_clips *clips, rp_world *world, const rp_ear *ear) {
    for (rp_shot *shot = shots->all; shot < shots->all + RP_SHOT_VOICES; shot++) {
        if (!shot->clip)
            continue;
        rp_tone tone = tone_of(&shot->sound, ear);
        shot->gain = tone.gain;
        if (!shot->voice.take)
            begin(shot, clips, world, &tone);
        else if (rp_voice_has_ended(&shot->voice))
            end(shot);
        else
            rp_voice_adjust(&shot->voice, &tone, false);
    }
}

void rp_shots_end(rp_shots *shots) {
    for (size_t i = 0; i < RP_SHOT_VOICES; i++)
        end(&shots->all[i]);
}

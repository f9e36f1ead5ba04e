// A track for each audio component that is playing. Only the loudest have voices, but every track
// keeps its place in its clip, so it can gain a voice at any moment.
#include "player/sound/tracks.h"

#include <reprise/actor.h>
#include <reprise/audio.h>
#include <reprise/query.h>
#include <reprise/transform.h>

#include <math.h>
#include <stdlib.h>

typedef struct track {
    uint64_t actor; // One more than its key, since a map has no key of zero.
    int64_t started;
    rp_sound_clip *clip;
    double age_seconds;
    double place_seconds; // In the clip, as if it had no end.
    bool ended;
    rp_tone tone;
    rp_voice voice;
} track;

static const rp_allocator heap = {0};
// A sound that is noticed or loaded this soon still plays from its beginning, so as to keep its
// attack.
static const double grace_seconds = 0.15;

static size_t count_of(const rp_buffer *tracks) {
    return tracks->size / sizeof(track);
}

static double seconds_between(int64_t from, int64_t to) {
    return ((double)to - (double)from) / (double)RP_TIME_PER_SECOND;
}

static float fade(const rp_audio *audio, float distance) {
    if (distance <= audio->near_distance)
        return 1;
    float left = (audio->far_distance - distance) / (audio->far_distance - audio->near_distance);
    if (!(distance < audio->far_distance))
        return 0;
    return left < 1 ? left * left : 1;
}

static rp_tone tone_of(const rp_audio *audio, rp_world *world, rp_pacer *pacer, rp_actor actor,
                       const rp_ear *ear) {
    if (!audio->positional)
        return rp_tone_make(audio->volume, audio->pitch, ear, NULL);
    rp_vec3 at = pacer ? rp_pacer_matrix(pacer, actor).origin : rp_global_position(world, actor);
    rp_tone tone = rp_tone_make(audio->volume, audio->pitch, ear, &at);
    tone.gain *= fade(audio, rp_vec3_length(tone.offset));
    return tone;
}

// Gives `next` the voice and the place of the same playing at the last update, if there was one.
static void carry_over(rp_tracks *tracks, track *next, const rp_tick *tick) {
    rp_map_entry *entry = rp_map_find(&tracks->previous_by_actor, next->actor);
    track *last = entry ? (track *)tracks->previous.bytes + entry->number : NULL;
    double passed = seconds_between(next->started, tick->time);
    if (last && last->started == next->started && last->clip == next->clip) {
        passed = tick->paused ? 0 : seconds_between(tracks->time, tick->time);
        next->age_seconds = last->age_seconds;
        next->place_seconds = last->place_seconds;
        next->ended = last->ended;
        if (rp_voice_has_ended(&last->voice)) {
            next->ended = true;
        } else {
            next->voice = last->voice;
            last->voice = (rp_voice){0};
        }
    }
    next->age_seconds += passed;
    next->place_seconds += passed * (double)next->tone.pitch;
}

static bool is_audible(const track *sound) {
    const rp_take *take = sound->clip->take;
    if (!take || (sound->ended && !sound->tone.loop) || sound->tone.gain <= 0)
        return false;
    return sound->tone.loop || sound->voice.take || sound->age_seconds < grace_seconds ||
           sound->place_seconds < take->seconds;
}

static void gather(rp_tracks *tracks, rp_sound_clips *clips, rp_world *world, rp_pacer *pacer,
                   const rp_ear *ear) {
    if (rp_game_find_component(rp_world_game(world), "audio") != RP_COMPONENT_OF(rp_audio))
        return;
    RP_FOR_EACH (world, actor, RP_READ(rp_audio, audio)) {
        // One that is not playing is loaded too, so that it is ready when it does.
        rp_sound_clip *clip = rp_sound_clips_find(clips, world, audio->clip);
        track *sound =
            clip && audio->playing ? rp_buffer_push(&heap, &tracks->current, sizeof *sound) : NULL;
        if (!sound)
            continue;
        *sound = (track){.actor = rp_actor_key(actor) + 1,
                         .started = audio->state.started,
                         .clip = clip,
                         .tone = tone_of(audio, world, pacer, actor, ear)};
        sound->tone.loop = audio->loop;
        carry_over(tracks, sound, rp_world_tick(world));
        if (!is_audible(sound))
            sound->tone.gain = 0;
    }
}

static int loudest_first(const void *first, const void *second) {
    const track *a = first, *b = second;
    if (a->tone.gain != b->tone.gain)
        return a->tone.gain > b->tone.gain ? -1 : 1;
    return (a->actor > b->actor) - (a->actor < b->actor);
}

static void sound_track(track *sound, bool paused) {
    rp_take *take = sound->clip->take;
    if (sound->voice.take) {
        rp_voice_adjust(&sound->voice, &sound->tone, paused);
    } else if (!paused) {
        if (sound->age_seconds < grace_seconds || sound->place_seconds < 0)
            sound->place_seconds = 0;
        sound->ended = false;
        rp_voice_start(&sound->voice, take, &sound->tone,
                       fmod(sound->place_seconds, take->seconds));
    }
}

static void silence(rp_buffer *tracks) {
    for (size_t i = 0; i < count_of(tracks); i++)
        rp_voice_stop(&((track *)tracks->bytes)[i].voice);
    tracks->size = 0;
}

void rp_tracks_update(rp_tracks *tracks, rp_sound_clips *clips, rp_world *world, rp_pacer *pacer,
                      const rp_ear *ear) {
    rp_buffer last = tracks->current;
    rp_map_clear(&tracks->previous_by_actor);
    if (!rp_map_reserve(&heap, &tracks->previous_by_actor, count_of(&last)))
        return;
    for (size_t i = 0; i < count_of(&last); i++)
        rp_map_insert(&heap, &tracks->previous_by_actor, ((track *)last.bytes)[i].actor)->number =
            i;
    tracks->current = tracks->previous;
    tracks->previous = last;
    gather(tracks, clips, world, pacer, ear);
    silence(&tracks->previous);
    tracks->time = rp_world_tick(world)->time;

    track *all = (track *)tracks->current.bytes;
    size_t count = count_of(&tracks->current);
    if (count > RP_TRACK_VOICES)
        qsort(all, count, sizeof *all, loudest_first);
    for (size_t i = 0; i < count; i++)
        if (i >= RP_TRACK_VOICES || all[i].tone.gain <= 0 || all[i].voice.take != all[i].clip->take)
            rp_voice_stop(&all[i].voice);
    for (size_t i = 0; i < count && i < RP_TRACK_VOICES; i++)
        if (is_audible(&all[i]))
            sound_track(&all[i], rp_paused(world));
}

void rp_tracks_end(rp_tracks *tracks) {
    silence(&tracks->current);
    rp_buffer_release(&heap, &tracks->current);
    rp_buffer_release(&heap, &tracks->previous);
    rp_map_release(&heap, &tracks->previous_by_actor);
    *tracks = (rp_tracks){0};
}

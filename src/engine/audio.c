// Sounds. One that follows an actor is state, so that a rollback or a load finds where it had got
// to. One that plays once is a cue.
#include <reprise/reprise.h>

#include "engine/describe.h"
#include "engine/verbs.h"

#include <string.h>

enum { LOUDEST = 16 };
#define VOLUME .range = {0, LOUDEST}
#define PITCH .range = {0.01, 100}
#define DISTANCE .unit = "m", .range = {0, 1e6}

// clang-format off
static RP_DESCRIBE_STRUCT(rp_audio_state, RP_MEMBER(rp_audio_state, int64_t, started));

RP_DESCRIBE_STRUCT(rp_audio,
    RP_MEMBER(rp_audio, rp_asset, clip),
    RP_MEMBER(rp_audio, bool, playing),
    RP_MEMBER(rp_audio, bool, loop),
    RP_MEMBER(rp_audio, bool, positional),
    RP_MEMBER(rp_audio, float, volume, VOLUME),
    RP_MEMBER(rp_audio, float, pitch, PITCH),
    RP_MEMBER(rp_audio, float, near_distance, DISTANCE),
    RP_MEMBER(rp_audio, float, far_distance, DISTANCE),
    RP_STATE_MEMBER(rp_audio, rp_audio_state));

RP_DESCRIBE_STRUCT(rp_audio_shot,
    RP_MEMBER(rp_audio_shot, rp_asset, clip),
    RP_MEMBER(rp_audio_shot, bool, positional),
    RP_MEMBER(rp_audio_shot, rp_vec3, position),
    RP_MEMBER(rp_audio_shot, float, volume, VOLUME),
    RP_MEMBER(rp_audio_shot, float, pitch, PITCH));
// clang-format on

rp_component rp__declared_rp_audio_shot = {RP_BUILT_IN(rp_audio_shot, "audio_shot"),
                                           .defaults =
                                               &(const rp_audio_shot){.volume = 1, .pitch = 1}};

static void start_sound(void *self, rp_world *world, rp_actor actor) {
    (void)actor;
    ((rp_audio *)self)->state.started = rp_world_tick(world)->time;
}

static void restart_if_new(void *self, rp_world *world, rp_actor actor, const char *path) {
    if (((rp_audio *)self)->playing &&
        (!*path || !strcmp(path, "playing") || !strcmp(path, "clip")))
        start_sound(self, world, actor);
}

static rp_status set_playing(rp_world *world, rp_actor actor, bool playing) {
    if (!rp_has(world, actor, rp_audio))
        return rp_refuse_absence(world, actor, RP_COMPONENT_OF(rp_audio),
                                 playing ? "play its sound" : "stop its sound");
    rp_status status = rp_set_field(world, actor, rp_audio, playing, playing);
    return status || !playing
               ? status
               : rp_set_field(world, actor, rp_audio, state.started, rp_world_tick(world)->time);
}

rp_status rp_audio_play(rp_world *world, rp_actor actor) {
    return set_playing(world, actor, true);
}

rp_status rp_audio_stop(rp_world *world, rp_actor actor) {
    return set_playing(world, actor, false);
}

rp_status rp_audio_play_once(rp_world *world, rp_actor at, const char *clip, float volume) {
    bool positional = !rp_actor_is_null(at);
    if (positional && !rp_alive(world, at))
        return rp_refuse_absence(world, at, RP_COMPONENT_OF(rp_audio), "play a sound");
    if (!clip || !*clip || !(volume >= 0 && volume <= LOUDEST))
        return rp_world_fail(world, RP_INVALID_ARGUMENT,
                             "a sound needs a clip, and a volume from 0 to %d", LOUDEST);
    rp_audio_shot shot = {
        {rp_string_intern(world, clip)}, positional, rp_global_position(world, at), volume, 1};
    if (!shot.clip.path.hash)
        return rp_world_fail(world, RP_OUT_OF_MEMORY, "out of memory");
    return rp_emit(world, rp_actor_key(at) ^ shot.clip.path.hash, rp_audio_shot, shot);
}

typedef struct source {
    rp_actor actor;
} source;

typedef struct one_shot {
    rp_actor at;
    rp_asset clip;
    float volume;
} one_shot;

static RP_DESCRIBE_STRUCT(source, RP_MEMBER(source, rp_actor, actor));
static RP_DESCRIBE_STRUCT(one_shot, RP_MEMBER(one_shot, rp_actor, at),
                          RP_MEMBER(one_shot, rp_asset, clip), RP_MEMBER(one_shot, float, volume));

static rp_status play(void *self, rp_world *world, const void *arguments, void *results) {
    (void)self, (void)results;
    return rp_audio_play(world, ((const source *)arguments)->actor);
}

static rp_status stop(void *self, rp_world *world, const void *arguments, void *results) {
    (void)self, (void)results;
    return rp_audio_stop(world, ((const source *)arguments)->actor);
}

static rp_status play_once(void *self, rp_world *world, const void *arguments, void *results) {
    const one_shot *shot = arguments;
    (void)self, (void)results;
    return rp_audio_play_once(world, shot->at, rp_string_text(world, shot->clip.path),
                              shot->volume);
}

static const rp_component audio_system = {RP_VERBS_ONLY(
    "audio_system", {"play", RP_TYPE(source), .call = play},
    {"stop", RP_TYPE(source), .call = stop},
    {"play_once", RP_TYPE(one_shot), NULL, play_once, &(const one_shot){.volume = 1}})};

rp_component rp__declared_rp_audio = {
    RP_BUILT_IN(rp_audio, "audio"),
    .defaults =
        &(const rp_audio){
            .positional = true, .volume = 1, .pitch = 1, .near_distance = 1, .far_distance = 50},
    .on_enable = start_sound, .on_changed = restart_if_new,
    .companions = (const rp_component *const[]){&rp__declared_rp_audio_shot, &audio_system, NULL}};

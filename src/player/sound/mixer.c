// OpenAL's device and context. Its current context is process-wide, so each call makes ours that.
#define _POSIX_C_SOURCE 200809L
#define AL_ALEXT_PROTOTYPES

#include "player/sound/mixer.h"

#include "player/sound/shots.h"
#include "player/sound/tracks.h"

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct rp_mixer {
    ALCdevice *device;
    ALCcontext *context;
    bool loopback;
    bool disconnected;
    rp_ear ear;
    rp_sound_clips clips;
    rp_tracks tracks;
    rp_shots shots;
};

static const rp_allocator heap = {0};

// ALSA, JACK and OpenAL print as they probe for devices, and share no switch to stop that. Returns
// what restore_errors needs.
static int divert_errors(void) {
    fflush(stderr);
    int saved = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    int nowhere = saved < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    return saved;
}

static void restore_errors(int saved) {
    if (saved < 0)
        return;
    fflush(stderr);
    dup2(saved, STDERR_FILENO);
    close(saved);
}

static void open_device(rp_mixer *mixer) {
    // clang-format off
    static const ALCint loopback_format[] = {
        ALC_FREQUENCY, RP_MIXER_RATE,
        ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
        ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT,
        ALC_HRTF_SOFT, ALC_FALSE,
        ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE,
        0};
    // clang-format on
    static const ALCint device_format[] = {ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE, 0};
    int errors = divert_errors();
    mixer->device = mixer->loopback ? alcLoopbackOpenDeviceSOFT(NULL) : alcOpenDevice(NULL);
    if (mixer->device)
        mixer->context =
            alcCreateContext(mixer->device, mixer->loopback ? loopback_format : device_format);
    restore_errors(errors);
}

static rp_mixer *fail(rp_error *error, rp_status status, const char *message) {
    if (error) {
        error->status = status;
        snprintf(error->message, sizeof error->message, "%s", message);
    }
    return NULL;
}

rp_mixer *rp_mixer_create(bool loopback, rp_logger logger, rp_error *error) {
    rp_mixer *mixer = rp_allocate(&heap, sizeof *mixer);
    if (!mixer)
        return fail(error, RP_OUT_OF_MEMORY, "out of memory");
    mixer->loopback = loopback;
    mixer->clips.logger = logger;
    open_device(mixer);
    if (!mixer->context) {
        rp_mixer_destroy(mixer);
        return fail(error, RP_NOT_PRESENT, "no sound device could be opened");
    }
    alcMakeContextCurrent(mixer->context);
    alDistanceModel(AL_NONE);
    return mixer;
}

void rp_mixer_destroy(rp_mixer *mixer) {
    if (!mixer)
        return;
    if (mixer->context) {
        rp_mixer_reset(mixer);
        rp_sound_clips_release(&mixer->clips);
        alcMakeContextCurrent(NULL);
        alcDestroyContext(mixer->context);
    }
    if (mixer->device)
        alcCloseDevice(mixer->device);
    rp_release(&heap, mixer, sizeof *mixer);
}

void rp_mixer_cue(rp_mixer *mixer, rp_world *world, const rp_cue *cue) {
    if (cue->type != RP_COMPONENT_OF(rp_audio_shot) || mixer->disconnected)
        return;
    alcMakeContextCurrent(mixer->context);
    mixer->clips.round++;
    rp_shots_cue(&mixer->shots, &mixer->clips, world, &mixer->ear, cue);
}

static bool is_connected(rp_mixer *mixer) {
    if (mixer->disconnected)
        return false;
    ALCint connected = ALC_TRUE;
    alcGetIntegerv(mixer->device, ALC_CONNECTED, 1, &connected);
    mixer->disconnected = !connected;
    rp_logger logger = mixer->clips.logger;
    if (!connected && logger.write)
        logger.write(logger.context, RP_LOG_WARNING,
                     "the sound device was disconnected, so the game goes on without sound");
    return connected;
}

void rp_mixer_update(rp_mixer *mixer, rp_world *world, rp_pacer *pacer, rp_affine listener) {
    if (!is_connected(mixer))
        return;
    alcMakeContextCurrent(mixer->context);
    mixer->ear = rp_ear_at(listener);
    mixer->clips.round++;
    rp_tracks_update(&mixer->tracks, &mixer->clips, world, pacer, &mixer->ear);
    rp_shots_update(&mixer->shots, &mixer->clips, world, &mixer->ear);
}

void rp_mixer_reset(rp_mixer *mixer) {
    alcMakeContextCurrent(mixer->context);
    rp_tracks_end(&mixer->tracks);
    rp_shots_end(&mixer->shots);
    rp_sound_clips_forget_versions(&mixer->clips);
}

void rp_mixer_render(rp_mixer *mixer, float *samples, size_t frames) {
    if (!mixer->loopback) {
        memset(samples, 0, frames * 2 * sizeof *samples);
        return;
    }
    for (size_t done = 0; done < frames; done += RP_MIXER_RATE) {
        size_t piece = frames - done < RP_MIXER_RATE ? frames - done : RP_MIXER_RATE;
        alcRenderSamplesSOFT(mixer->device, samples + 2 * done, (ALCsizei)piece);
    }
}

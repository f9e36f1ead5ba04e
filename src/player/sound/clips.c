// Decoded sounds. A content is decoded once, so a broken one is reported once.
#include "player/sound/clips.h"

#include "player/sound/decode.h"

#include <reprise/asset.h>

#include <AL/al.h>
#include <stdio.h>
#include <string.h>

static const rp_allocator heap = {0};

void rp_take_drop(rp_take *take) {
    if (!take || --take->references)
        return;
    alDeleteBuffers(1, &take->buffer);
    rp_release(&heap, take, sizeof *take);
}

static rp_take *upload(const rp_wave *wave) {
    rp_take *take = rp_allocate(&heap, sizeof *take);
    if (!take)
        return NULL;
    take->references = 1;
    take->seconds = (double)wave->samples.size / sizeof(int16_t) / wave->channels / wave->rate;
    alGetError();
    alGenBuffers(1, &take->buffer);
    alBufferData(take->buffer, wave->channels == 1 ? AL_FORMAT_MONO16 : AL_FORMAT_STEREO16,
                 wave->samples.bytes, (ALsizei)wave->samples.size, wave->rate);
    if (alGetError() == AL_NO_ERROR)
        return take;
    rp_take_drop(take);
    return NULL;
}

static rp_take *decode(rp_logger logger, const char *path, const rp_asset_view *view) {
    rp_wave wave = {0};
    const char *problem = rp_wave_decode(&heap, view->bytes, view->size_bytes, &wave);
    rp_take *take = problem ? NULL : upload(&wave);
    rp_buffer_release(&heap, &wave.samples);
    if (!take && logger.write) {
        char message[1280];
        snprintf(message, sizeof message, "%s: cannot play this sound: %s", path,
                 problem ? problem : "out of memory");
        logger.write(logger.context, RP_LOG_WARNING, message);
    }
    return take;
}

void rp_sound_clips_refresh(rp_sound_clips *clips, rp_world *world, rp_sound_clip *clip) {
    if (clip->round == clips->round)
        return;
    clip->round = clips->round;
    rp_asset_view view;
    if (rp_asset_read(world, clip->path, &view))
        view.state = RP_ASSET_FAILED;
    clip->loading = view.state == RP_ASSET_LOADING;
    if (clip->loading || view.version == clip->version)
        return;
    clip->version = view.version;
    uint64_t digest =
        view.state == RP_ASSET_READY ? rp_text_hash(view.bytes, view.size_bytes) | 1 : 0;
    if (digest == clip->digest)
        return;
    clip->digest = digest;
    rp_take_drop(clip->take);
    clip->take = digest ? decode(clips->logger, clip->path, &view) : NULL;
}

static size_t clip_bytes(const char *path) {
    return sizeof(rp_sound_clip) + strlen(path) + 1;
}

rp_sound_clip *rp_sound_clips_find(rp_sound_clips *clips, rp_world *world, rp_asset asset) {
    rp_map_entry *entry =
        asset.path.hash ? rp_map_insert(&heap, &clips->by_path, asset.path.hash) : NULL;
    if (!entry)
        return NULL;
    rp_sound_clip *clip = (rp_sound_clip *)entry->pointer;
    if (!clip) {
        const char *path = rp_string_text(world, asset.path);
        entry->pointer = clip = path && *path ? rp_allocate(&heap, clip_bytes(path)) : NULL;
        if (!clip)
            return NULL;
        memcpy(clip->path, path, strlen(path) + 1);
        clip->version = clip->round = UINT64_MAX;
    }
    rp_sound_clips_refresh(clips, world, clip);
    return clip;
}

void rp_sound_clips_forget_versions(rp_sound_clips *clips) {
    for (size_t i = 0; i < clips->by_path.capacity; i++) {
        rp_sound_clip *clip = (rp_sound_clip *)clips->by_path.entries[i].pointer;
        if (clip)
            clip->version = clip->round = UINT64_MAX;
    }
}

void rp_sound_clips_release(rp_sound_clips *clips) {
    for (size_t i = 0; i < clips->by_path.capacity; i++) {
        rp_sound_clip *clip = (rp_sound_clip *)clips->by_path.entries[i].pointer;
        if (clip) {
            rp_take_drop(clip->take);
            rp_release(&heap, clip, clip_bytes(clip->path));
        }
    }
    rp_map_release(&heap, &clips->by_path);
}

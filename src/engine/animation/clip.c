// Checking and finding stored clips. What passes can be played without further checks.
#include "engine/animation/clip.h"

#include <string.h>

static rp_clip view(const rp_tables *tables) {
    return (rp_clip){.texts = tables->rows[RP_TEXT_TABLE],
                     .duration = *(const int64_t *)tables->rows[RP_CLIP_DURATION],
                     .tracks = tables->rows[RP_CLIP_TRACKS],
                     .keys = tables->rows[RP_CLIP_KEYS],
                     .events = tables->rows[RP_CLIP_EVENTS],
                     .joints = tables->rows[RP_CLIP_JOINTS],
                     .joint_keys = tables->rows[RP_CLIP_JOINT_KEYS],
                     .track_count = RP_ROW_COUNT(tables, RP_CLIP_TRACKS, rp_track),
                     .event_count = RP_ROW_COUNT(tables, RP_CLIP_EVENTS, rp_clip_event),
                     .joint_count = RP_ROW_COUNT(tables, RP_CLIP_JOINTS, rp_clip_joint)};
}

static int64_t time_at(const void *rows, size_t row_bytes, uint32_t index) {
    return *(const int64_t *)(const void *)((const char *)rows + index * row_bytes);
}

static bool times_are_sound(const void *rows, size_t row_bytes, uint32_t count, int64_t latest) {
    int64_t earliest = 0;
    for (uint32_t i = 0; i < count; i++) {
        int64_t time = time_at(rows, row_bytes, i);
        if (time < earliest || time > latest)
            return false;
        earliest = time;
    }
    return true;
}

static bool track_is_sound(const rp_tables *tables, const rp_clip *clip, const rp_track *track) {
    if (!rp_tables_have_text(tables, track->actor) ||
        !rp_tables_have_text(tables, track->component) ||
        !rp_tables_have_text(tables, track->path) || !track->kind || track->kind > RP_TRACK_FLAG ||
        !track->key_count ||
        !rp_rows_fit(track->first_key, track->key_count,
                     RP_ROW_COUNT(tables, RP_CLIP_KEYS, rp_key)))
        return false;
    const rp_key *keys = &clip->keys[track->first_key];
    for (size_t i = 0; i < (size_t)track->key_count * 4; i++)
        if (!rp_is_finite(keys[i / 4].value.numbers[i % 4]))
            return false;
    return times_are_sound(keys, sizeof *keys, track->key_count, RP_LONGEST_CLIP) &&
           track->field_id ==
               rp_field_id(clip->texts + track->component, clip->texts + track->path);
}

static bool joint_is_sound(const rp_tables *tables, const rp_clip *clip, uint32_t index) {
    const rp_clip_joint *joint = &clip->joints[index];
    for (int i = 0; i < RP_JOINT_CHANNELS; i++) {
        uint32_t first = joint->channels[i].first_key, count = joint->channels[i].key_count;
        if (!count ||
            !rp_rows_fit(first, count, RP_ROW_COUNT(tables, RP_CLIP_JOINT_KEYS, rp_joint_key)) ||
            !times_are_sound(&clip->joint_keys[first], sizeof(rp_joint_key), count,
                             RP_LONGEST_CLIP))
            return false;
    }
    return rp_tables_have_text(tables, joint->name) && joint->parent >= -1 &&
           joint->parent < (int32_t)index;
}

static bool is_sound(const void *bytes, size_t size_bytes) {
    if (!rp_tables_are_sound(bytes, size_bytes))
        return false;
    rp_tables tables = rp_tables_view(bytes);
    if (tables.sizes_bytes[RP_CLIP_DURATION] != sizeof(int64_t))
        return false;
    rp_clip clip = view(&tables);
    bool sound = clip.duration >= 0 && clip.duration <= RP_LONGEST_CLIP &&
                 clip.track_count <= RP_MOST_TRACKS && clip.joint_count <= RP_MOST_JOINTS &&
                 times_are_sound(clip.events, sizeof *clip.events, clip.event_count, clip.duration);
    for (uint32_t i = 0; sound && i < clip.event_count; i++)
        sound = clip.events[i].name < tables.sizes_bytes[RP_TEXT_TABLE];
    for (uint32_t i = 0; sound && i < clip.track_count; i++)
        sound = track_is_sound(&tables, &clip, &clip.tracks[i]);
    for (uint32_t i = 0; sound && i < clip.joint_count; i++)
        sound = joint_is_sound(&tables, &clip, i);
    uint32_t joint_key_count = RP_ROW_COUNT(&tables, RP_CLIP_JOINT_KEYS, rp_joint_key);
    for (size_t i = 0; sound && i < (size_t)joint_key_count * 4; i++)
        sound = rp_is_finite(clip.joint_keys[i / 4].numbers[i % 4]);
    return sound;
}

const rp_stored_form rp_clip_form = {{{'R', 'P', 'C', 'L'}, 1}, sizeof(rp_tables_head), is_sound};

bool rp_clip_find(rp_world *world, const char *path, rp_clip *clip) {
    rp_data data = rp_stored_find(world, path, &rp_clip_form);
    if (!data.bytes)
        return false;
    rp_tables tables = rp_tables_view(data.bytes);
    *clip = view(&tables);
    return true;
}

// FNV-1a, over both texts with their zero bytes.
uint64_t rp_field_id(const char *component, const char *path) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    const char *texts[] = {component, path};
    for (int i = 0; i < 2; i++)
        for (size_t at = 0, length = strlen(texts[i]); at <= length; at++)
            hash = (hash ^ (unsigned char)texts[i][at]) * UINT64_C(0x100000001B3);
    return hash;
}

uint32_t rp_key_before(const void *keys, size_t key_bytes, uint32_t count, int64_t time,
                       double *fraction) {
    uint32_t low = 0, high = count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(time_at(keys, key_bytes, middle) <= time ? &low : &high) = middle;
    }
    int64_t start = time_at(keys, key_bytes, low);
    *fraction = high < count && time > start
                    ? (double)(time - start) / (double)(time_at(keys, key_bytes, high) - start)
                    : 0;
    return low;
}

int64_t rp_time_of_float(float seconds) {
    const int64_t grain = RP_TIME_PER_SECOND / 6000;
    int64_t time = rp_time_of(seconds), whole = (time + grain / 2) / grain * grain;
    int64_t slack = (time >> 22) + 1;
    return whole >= time - slack && whole <= time + slack ? whole : time;
}

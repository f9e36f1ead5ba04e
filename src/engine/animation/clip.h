// Animation clips as they are stored. Times are in units of RP_TIME_PER_SECOND, and names are
// offsets into the texts.
#ifndef REPRISE_ENGINE_CLIP_H
#define REPRISE_ENGINE_CLIP_H

#include "engine/tables.h"

#include <reprise/math.h>

#include <float.h>

enum { RP_LONGEST_CLIP_SECONDS = 1000000, RP_MOST_TRACKS = 1024, RP_MOST_JOINTS = 4096 };
#define RP_LONGEST_CLIP (RP_LONGEST_CLIP_SECONDS * RP_TIME_PER_SECOND)

typedef enum rp_clip_table {
    RP_CLIP_DURATION = 1, // One int64_t.
    RP_CLIP_TRACKS,
    RP_CLIP_KEYS,
    RP_CLIP_EVENTS,
    RP_CLIP_JOINTS,
    RP_CLIP_JOINT_KEYS
} rp_clip_table;

typedef enum rp_ease {
    RP_EASE_LINEAR,
    RP_EASE_STEP,
    RP_EASE_IN,
    RP_EASE_OUT,
    RP_EASE_IN_OUT
} rp_ease;

// What a field's value is to a track: how many numbers, and how they blend.
typedef enum rp_track_kind {
    RP_TRACK_NONE,
    RP_TRACK_NUMBER,
    RP_TRACK_VEC2,
    RP_TRACK_VEC3,
    RP_TRACK_VEC4,
    RP_TRACK_ROTATION,
    RP_TRACK_FLAG
} rp_track_kind;

typedef struct rp_track_value {
    double numbers[4];
} rp_track_value;

typedef struct rp_track {
    uint64_t field_id; // rp_field_id of the component and the path.
    uint32_t actor;    // The names of children down from the animated actor, or "".
    uint32_t component, path;
    uint32_t kind;
    uint32_t first_key, key_count;
} rp_track;

// Both kinds of key begin with their time, which never falls along a track or a channel.
typedef struct rp_key {
    int64_t time;
    uint64_t ease; // Toward the next key.
    rp_track_value value;
} rp_key;

typedef struct rp_joint_key {
    int64_t time;
    float numbers[4];
} rp_joint_key;

// In the order of their times.
typedef struct rp_clip_event {
    int64_t time;
    uint64_t name;
} rp_clip_event;

enum { RP_JOINT_POSITION, RP_JOINT_ROTATION, RP_JOINT_SCALE, RP_JOINT_CHANNELS };

// A channel that the clip does not move has one key.
typedef struct rp_clip_joint {
    uint32_t name;
    int32_t parent;
    struct {
        uint32_t first_key, key_count;
    } channels[RP_JOINT_CHANNELS];
} rp_clip_joint;

typedef struct rp_clip {
    const char *texts;
    int64_t duration;
    const rp_track *tracks;
    const rp_key *keys;
    const rp_clip_event *events;
    const rp_clip_joint *joints;
    const rp_joint_key *joint_keys;
    uint32_t track_count, event_count, joint_count;
} rp_clip;

extern const rp_stored_form rp_clip_form;

// False if the data of `path` is not a sound clip.
bool rp_clip_find(rp_world *world, const char *path, rp_clip *clip);

uint64_t rp_field_id(const char *component, const char *path);

// These fill a builder and store nothing. The first takes a clip of either kind. The second adds
// the joints of "model.glb#Name", and gives how long they move.
rp_status rp_clip_read(rp_tables_builder *builder, const char *path);
rp_status rp_clip_read_skeleton(rp_tables_builder *builder, const char *path, int64_t *duration);
bool rp_clip_is_in_model(const char *path);

// The last of `count` keys whose time is not past `time`, or else the first. `*fraction` is how far
// `time` lies toward the next, and is zero if there is none.
uint32_t rp_key_before(const void *keys, size_t key_bytes, uint32_t count, int64_t time,
                       double *fraction);

static inline bool rp_is_finite(double number) {
    return number >= -DBL_MAX && number <= DBL_MAX;
}

// `seconds` is from 0 to RP_LONGEST_CLIP_SECONDS.
static inline int64_t rp_time_of(double seconds) {
    return (int64_t)(seconds * (double)RP_TIME_PER_SECOND + 0.5);
}

// The float nearest to 0.3 lies just past the 18th tick. So a float that can stand for a whole
// number of milliseconds, or of frames at a usual rate, is taken for that.
int64_t rp_time_of_float(float seconds);

static inline float rp_seconds_of(int64_t time) {
    return (float)((double)time / (double)RP_TIME_PER_SECOND);
}

#endif

// The values of tracks: sampling them, blending them, and turning them into those of fields.
#ifndef REPRISE_ENGINE_TRACK_H
#define REPRISE_ENGINE_TRACK_H

#include "engine/animation/clip.h"

// Room for a value of any type that has a track kind.
typedef union rp_field_value {
    float floats[4];
    rp_quat rotation;
    double real;
    rp_fixed fixed;
    bool flag;
    int8_t signed8;
    int16_t signed16;
    int32_t signed32;
    int64_t signed64;
    uint8_t unsigned8;
    uint16_t unsigned16;
    uint32_t unsigned32;
    uint64_t unsigned64;
} rp_field_value;

rp_track_kind rp_track_kind_of(const rp_type *type);
rp_track_value rp_track_value_of(const rp_type *type, const rp_field_value *field);

// An integer is rounded to the nearest, and everything is kept to what the type can hold.
rp_field_value rp_field_value_of(const rp_type *type, const rp_track_value *value);

// Gives exactly `from` at 0, and `to` at 1.
rp_track_value rp_track_blend(uint32_t kind, rp_track_value from, rp_track_value to, double weight);
rp_track_value rp_track_sample(const rp_clip *clip, const rp_track *track, int64_t time);

#endif

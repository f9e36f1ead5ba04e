// A track holds doubles, so that one form serves every numeric type.
#include "engine/animation/track.h"

#include <float.h>
#include <string.h>

rp_track_kind rp_track_kind_of(const rp_type *type) {
    switch (type->kind) {
    case RP_KIND_BOOL:
        return RP_TRACK_FLAG;
    case RP_KIND_SIGNED:
    case RP_KIND_UNSIGNED:
    case RP_KIND_FLOAT:
    case RP_KIND_DOUBLE:
    case RP_KIND_FIXED:
        return RP_TRACK_NUMBER;
    case RP_KIND_VECTOR:
        if (type->field_count < 2 || type->field_count > 4 ||
            type->fields->type->kind != RP_KIND_FLOAT)
            return RP_TRACK_NONE;
        return !strcmp(type->name, "rp_quat") ? RP_TRACK_ROTATION
                                              : (rp_track_kind)type->field_count;
    default:
        return RP_TRACK_NONE;
    }
}

static double integer_of(const rp_type *type, const rp_field_value *field) {
    bool is_signed = type->kind == RP_KIND_SIGNED;
    switch (type->size) {
    case 1:
        return is_signed ? (double)field->signed8 : (double)field->unsigned8;
    case 2:
        return is_signed ? (double)field->signed16 : (double)field->unsigned16;
    case 4:
        return is_signed ? (double)field->signed32 : (double)field->unsigned32;
    default:
        return is_signed ? (double)field->signed64 : (double)field->unsigned64;
    }
}

rp_track_value rp_track_value_of(const rp_type *type, const rp_field_value *field) {
    rp_track_value value = {{0}};
    if (type->kind == RP_KIND_BOOL)
        value.numbers[0] = field->flag;
    else if (type->kind == RP_KIND_DOUBLE)
        value.numbers[0] = field->real;
    else if (type->kind == RP_KIND_FIXED)
        value.numbers[0] = (double)field->fixed.raw / (double)RP_FIXED_SCALE;
    else if (type->kind == RP_KIND_SIGNED || type->kind == RP_KIND_UNSIGNED)
        value.numbers[0] = integer_of(type, field);
    else
        for (size_t i = 0; i < type->size / sizeof(float); i++)
            value.numbers[i] = field->floats[i];
    return value;
}

// Gives two's complement bits. Halves round away from zero.
static uint64_t round_to(const rp_type *type, double number) {
    bool is_signed = type->kind == RP_KIND_SIGNED, negative = number < 0;
    uint64_t greatest = UINT64_MAX >> (64 - 8 * type->size + is_signed);
    uint64_t limit = !negative ? greatest : is_signed ? greatest + 1 : 0;
    double size = negative ? -number : number;
    uint64_t whole = limit;
    if (size < (double)limit) {
        whole = (uint64_t)size;
        whole += size - (double)whole >= 0.5;
    }
    return negative ? 0 - whole : whole;
}

static float narrow(double number) {
    return number > FLT_MAX ? FLT_MAX : number < -FLT_MAX ? -FLT_MAX : (float)number;
}

rp_field_value rp_field_value_of(const rp_type *type, const rp_track_value *value) {
    rp_field_value field = {{0}};
    double number = value->numbers[0];
    if (type->kind == RP_KIND_BOOL) {
        field.flag = number != 0;
    } else if (type->kind == RP_KIND_DOUBLE) {
        field.real = number;
    } else if (type->kind == RP_KIND_FIXED) {
        field.fixed = rp_fixed_from_double(number);
    } else if (type->kind == RP_KIND_SIGNED || type->kind == RP_KIND_UNSIGNED) {
        uint64_t bits = round_to(type, number);
        if (type->size == 1)
            field.unsigned8 = (uint8_t)bits;
        else if (type->size == 2)
            field.unsigned16 = (uint16_t)bits;
        else if (type->size == 4)
            field.unsigned32 = (uint32_t)bits;
        else
            field.unsigned64 = bits;
    } else {
        for (size_t i = 0; i < type->size / sizeof(float); i++)
            field.floats[i] = narrow(value->numbers[i]);
    }
    return field;
}

static rp_quat rotation_of(const rp_track_value *value) {
    return rp_field_value_of(RP_TYPE(rp_quat), value).rotation;
}

rp_track_value rp_track_blend(uint32_t kind, rp_track_value from, rp_track_value to,
                              double weight) {
    if (weight >= 1)
        return to;
    if (weight <= 0 || kind == RP_TRACK_FLAG)
        return from;
    if (kind == RP_TRACK_ROTATION) {
        rp_quat turned = rp_quat_slerp(rotation_of(&from), rotation_of(&to), (float)weight);
        return (rp_track_value){{turned.x, turned.y, turned.z, turned.w}};
    }
    for (int i = 0; i < 4; i++)
        from.numbers[i] += (to.numbers[i] - from.numbers[i]) * weight;
    return from;
}

static double eased(uint64_t ease, double fraction) {
    switch (ease) {
    case RP_EASE_STEP:
        return 0;
    case RP_EASE_IN:
        return fraction * fraction;
    case RP_EASE_OUT:
        return fraction * (2 - fraction);
    case RP_EASE_IN_OUT:
        return fraction * fraction * (3 - 2 * fraction);
    default:
        return fraction;
    }
}

rp_track_value rp_track_sample(const rp_clip *clip, const rp_track *track, int64_t time) {
    const rp_key *key = &clip->keys[track->first_key];
    double fraction;
    key += rp_key_before(key, sizeof *key, track->key_count, time, &fraction);
    if (fraction == 0)
        return key->value;
    return rp_track_blend(track->kind, key->value, key[1].value, eased(key->ease, fraction));
}

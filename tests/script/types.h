// The C declarations that every script of these tests has beside it. Each is named as its C type
// is, in lower case.
#ifndef TESTS_SCRIPT_TYPES_H
#define TESTS_SCRIPT_TYPES_H

#include <reprise/reprise.h>

RP_ENUM(Mood, RP_CASE(MOOD_CALM, "calm"), RP_CASE(MOOD_ANGRY, "angry"));
RP_STRUCT(Item, RP_FIELD(rp_string, name), RP_FIELD(uint8_t, count));

// A field of every type. Its `on_changed` notes the path.
RP_COMPONENT(Sample, RP_FIELD(bool, flag), RP_FIELD(int8_t, i8), RP_FIELD(int16_t, i16),
             RP_FIELD(int32_t, i32), RP_FIELD(int64_t, i64), RP_FIELD(uint8_t, u8),
             RP_FIELD(uint16_t, u16), RP_FIELD(uint32_t, u32), RP_FIELD(uint64_t, u64),
             RP_FIELD(float, f32), RP_FIELD(double, f64), RP_FIELD(rp_fixed, fix),
             RP_FIELD(rp_vec2, v2), RP_FIELD(rp_vec3, v3), RP_FIELD(rp_vec4, v4),
             RP_FIELD(rp_quat, turn), RP_FIELD(rp_color, tint), RP_FIELD(Mood, mood),
             RP_FIELD(rp_actor, other), RP_FIELD(rp_string, text), RP_FIELD(rp_asset, mesh),
             RP_FIELD(Item, hand), RP_ARRAY(int32_t, slots, 3), RP_BOUNDED(Item, bag, 3),
             RP_BOUNDED(rp_actor, friends, 4), RP_OPTIONAL(int32_t, limit),
             RP_OPTIONAL(Item, spare), RP_STATE(RP_FIELD(int32_t, heat)));

RP_COMPONENT(Health, RP_FIELD(int32_t, hp), RP_FIELD(float, regen));
RP_COMPONENT(Socket, RP_FIELD(int32_t, number), RP_NATIVE(void *, handle));
RP_MARKER(Frozen);
RP_RESOURCE(Purse, RP_FIELD(int64_t, gold));
RP_MESSAGE(Ping, RP_FIELD(int32_t, value));

// Each of its hooks notes itself, as "hook" or "hook:detail".
RP_COMPONENT(Twin, RP_FIELD(int64_t, value));

// Its verbs are note(text), share(dividend, divisor) and starve(), which runs out of memory.
typedef struct Test {
    int unused;
} Test;
RP_SUBSYSTEM(Test);

// It is made on first use, and has the same verbs.
typedef Test Lazy;
RP_SUBSYSTEM(Lazy);

#endif

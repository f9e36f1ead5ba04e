// Calling a type's own scene codec.
// A value that a read hook has seen is released exactly once: here, or by the world that holds it.
#ifndef REPRISE_CONTENT_SCENE_CODEC_H
#define REPRISE_CONTENT_SCENE_CODEC_H

#include "content/scene/plan.h"

// The keys of the object that holds a codec's value beside the instance's switch.
#define RP_CODEC_SWITCH_KEY "$enabled"
#define RP_CODEC_VALUE_KEY "$value"

// The switch that `json` gives for a component with a codec, or null.
static inline const rp_json *rp_codec_switch(const rp_json *json, const rp_component *component) {
    return component->can_disable ? rp_json_get(json, RP_CODEC_SWITCH_KEY) : NULL;
}

// The part of `json` that is for the hook, or null.
static inline const rp_json *rp_codec_part(const rp_json *json, const rp_component *component) {
    return rp_codec_switch(json, component) ? rp_json_get(json, RP_CODEC_VALUE_KEY) : json;
}

// Replaces `value` with what the hook makes of it and `json`. A failure leaves it, and is in the
// reader's document.
void rp_codec_read(rp_value_reader *reader, const rp_json *json, const rp_component *component,
                   void *value);

// Tries `json` on a scratch value, after the views under `view`, which is null for a resource.
void rp_codec_check(rp_value_reader *reader, const rp_scene_view *view, const rp_json *json,
                    const rp_component *component);

// Runs `deinit` on a value of a type with a codec, and clears its native fields.
void rp_codec_release(rp_world *world, const rp_component *component, void *value);

// Writes one JSON value. After a hook's mistake the status is RP_INVALID_ARGUMENT, and the result
// says what it was. Otherwise that is null.
const char *rp_codec_write(const rp_value_writer *values, const rp_component *component,
                           const void *value, bool enabled);

#endif

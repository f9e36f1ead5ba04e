// Members of the JSON objects in clips and graphs.
#include "engine/reading.h"

#include "engine/animation/clip.h"

bool rp_take_object(rp_scene_value object, const char *const *keys) {
    rp_scene_value_check_keys(object, keys);
    return rp_scene_value_kind(object) == RP_SCENE_OBJECT;
}

rp_status rp_take_root(rp_scene_value root, const char *const *keys) {
    static const rp_field field = {"version", RP_TYPE(uint32_t), .meta.range = {1, UINT32_MAX}};
    uint32_t version = 1;
    if (!rp_take_member(root, &field, false, &version) || version == 1)
        return rp_take_object(root, keys) ? RP_OK : RP_BAD_INPUT;
    rp_scene_value_fail(rp_scene_value_member(root, "version"),
                        "it has version %u, and this Reprise reads up to 1", version);
    return RP_NEWER_VERSION;
}

rp_scene_value rp_take_container(rp_scene_value object, const char *key, rp_scene_kind kind) {
    rp_scene_value member = rp_scene_value_member(object, key);
    if (!rp_is_given(member) || rp_scene_value_kind(member) == kind)
        return member;
    rp_scene_value_fail(member, "\"%s\" must be %s", key,
                        kind == RP_SCENE_LIST ? "a list" : "an object");
    return rp_scene_value_member(object, NULL);
}

const char *rp_take_text(rp_scene_value object, const char *key, bool required) {
    rp_scene_value member = rp_scene_value_member(object, key);
    const char *text = rp_scene_value_text(member);
    if (text && *text)
        return text;
    if (rp_is_given(member))
        rp_scene_value_fail(member, "\"%s\" must be a text that is not empty", key);
    else if (required)
        rp_scene_value_fail(member, "\"%s\" is missing", key);
    return NULL;
}

bool rp_take_member(rp_scene_value object, const rp_field *field, bool required, void *out) {
    rp_scene_value member = rp_scene_value_member(object, field->name);
    return (required || rp_is_given(member)) && !rp_scene_value_read_field(member, field, out);
}

bool rp_take_time(rp_scene_value object, const char *key, bool required, int64_t *out) {
    rp_field field = {key, RP_TYPE(double), .meta.range = {0, RP_LONGEST_CLIP_SECONDS}};
    double seconds;
    bool read = rp_take_member(object, &field, required, &seconds);
    if (read)
        *out = rp_time_of(seconds);
    return read;
}

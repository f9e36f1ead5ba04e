// What the readers of clips and graphs share. Each reports what is wrong, and goes on.
#ifndef REPRISE_ENGINE_READING_H
#define REPRISE_ENGINE_READING_H

#include <reprise/codec.h>

#define RP_KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define RP_EACH_VALUE(each, container)                                                             \
    for (rp_scene_value each = rp_scene_value_first(container); rp_is_given(each);                 \
         (each) = rp_scene_value_next(each))

static inline bool rp_is_given(rp_scene_value value) {
    return rp_scene_value_kind(value) != RP_SCENE_ABSENT;
}

// Whether the object can be read at all. Keys that are unknown do not prevent that.
bool rp_take_object(rp_scene_value object, const char *const *keys);

// The same for a whole file, whose "version" may be at most 1.
rp_status rp_take_root(rp_scene_value root, const char *const *keys);

// The member, which must be a list or an object as `kind` says. Absent if it is not.
rp_scene_value rp_take_container(rp_scene_value object, const char *key, rp_scene_kind kind);

// A text that is not empty. Null if it is wrong, or absent.
const char *rp_take_text(rp_scene_value object, const char *key, bool required);

// These return false if the member is wrong or absent. An absent one leaves `*out` alone.
bool rp_take_member(rp_scene_value object, const rp_field *field, bool required, void *out);
bool rp_take_time(rp_scene_value object, const char *key, bool required, int64_t *out);

#endif

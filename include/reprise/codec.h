// Scene codecs: a component or resource with `.scene_read` and `.scene_write` has a form of its own
// in scenes and prefabs. Dumps, saves and everything else still follow its fields.
#ifndef REPRISE_CODEC_H
#define REPRISE_CODEC_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// A JSON value with its place in the file. It and its texts last until the hook returns.
/// Every function takes an absent one too.
struct rp_scene_value {
    struct rp_value_reader *reader_;
    const struct rp_json *json_, *outer_;
    const char *key_;
};

/// The kinds of JSON value. An absent one stands for a member or an item that is not there.
typedef enum rp_scene_kind {
    RP_SCENE_ABSENT,
    RP_SCENE_NULL,
    RP_SCENE_BOOL,
    RP_SCENE_NUMBER,
    RP_SCENE_TEXT,
    RP_SCENE_LIST,
    RP_SCENE_OBJECT
} rp_scene_kind;

/// What kind of value it is.
RP_API rp_scene_kind rp_scene_value_kind(rp_scene_value value);

/// How many values a list or an object holds. Zero for anything else.
RP_API size_t rp_scene_value_count(rp_scene_value value);

/// The values of a list or an object, in the order of the file. Absent past the last.
RP_API rp_scene_value rp_scene_value_first(rp_scene_value container);
RP_API rp_scene_value rp_scene_value_next(rp_scene_value value);

/// The member called `key`, by a linear search, or an absent value.
RP_API rp_scene_value rp_scene_value_member(rp_scene_value object, const char *key);

/// The key of a member of an object, and the contents of a text. Null for anything else.
RP_API const char *rp_scene_value_key(rp_scene_value value);
RP_API const char *rp_scene_value_text(rp_scene_value value);

/// Reads a value of any field type, such as `RP_TYPE(float)`, as a scene does. What the JSON leaves
/// out of a struct or vector stays as it is in `*out`. A wrong or absent value is reported, and
/// gives RP_BAD_INPUT. While a file is only being checked, every valid id gives a null actor.
RP_API rp_status rp_scene_value_read(rp_scene_value value, const rp_type *type, void *out);

/// The same for a value of `field`, which messages then name, and whose range it must lie in.
RP_API rp_status rp_scene_value_read_field(rp_scene_value value, const rp_field *field, void *out);

/// Reports a value that is not an object, and each of its keys that is not among `keys`, which ends
/// with null. Returns RP_BAD_INPUT if it reported anything.
RP_API rp_status rp_scene_value_check_keys(rp_scene_value object, const char *const *keys);

/// Makes a string of text that the hook has worked out from `value`.
RP_API rp_status rp_scene_value_intern(rp_scene_value value, const char *text, rp_string *string);

/// Reports an error at the value, or at its container if it is absent, and returns RP_BAD_INPUT.
/// The load fails, but the hook may go on and report more.
RP_API rp_status rp_scene_value_fail(rp_scene_value value, const char *format, ...) RP_PRINTF(2);

/// A `scene_write` hook writes one value that is not null. `key` is for a member of an object, and
/// is null elsewhere. A mistake fails the save with RP_INVALID_ARGUMENT.
RP_API void rp_scene_write_text(rp_scene_writer *writer, const char *key, const char *text);

/// Writes a value of any field type as a scene does, without the blank fields of a struct.
RP_API void rp_scene_write_value(rp_scene_writer *writer, const char *key, const rp_type *type,
                                 const void *value);

/// The first two open a container, which holds what is written until its rp_scene_write_end.
RP_API void rp_scene_write_object(rp_scene_writer *writer, const char *key);
RP_API void rp_scene_write_list(rp_scene_writer *writer, const char *key);
RP_API void rp_scene_write_end(rp_scene_writer *writer);

RP_END_DECLARATIONS

#endif

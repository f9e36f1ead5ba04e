// The player has no parser of JSON, so the text is walked as it stands. What is missing, or is of
// another kind than it should be, counts as empty, and is left for assimp to refuse.
#include "engine/model_parts.h"

#include "base/memory.h"
#include "base/message.h"

#include <stdlib.h>
#include <string.h>

enum { GLTF_FLOAT = 5126, KEYS_PER_SPLINE_POINT = 3 };

// A value, or what is left of a list or an object.
typedef struct span {
    const char *at, *end;
} span;

typedef struct accessor {
    uint64_t count;
    bool has_floats;
} accessor;

typedef struct model {
    span root;
    rp_buffer accessors;
} model;

static bool is_one_of(char letter, const char *letters) {
    return letter && strchr(letters, letter);
}

static bool begins(span value, const char *text) {
    size_t length = strlen(text);
    return (size_t)(value.end - value.at) >= length && !memcmp(value.at, text, length);
}

// Takes the next key or value. It is empty if there is none, or if it is never closed.
static span take(span *rest) {
    const char *at = rest->at, *end = rest->end;
    while (at < end && is_one_of(*at, " \t\r\n,:"))
        at++;
    const char *start = at;
    size_t depth = 0;
    for (bool quoted = false; at < end; at++) {
        if (quoted) {
            quoted = *at != '"';
            at += *at == '\\' && at + 1 < end;
        } else if (!depth && is_one_of(*at, " \t\r\n,:]}")) {
            break;
        } else {
            quoted = *at == '"';
            depth += *at == '[' || *at == '{';
            depth -= *at == ']' || *at == '}';
        }
    }
    rest->at = at;
    return (span){depth ? at : start, at};
}

static bool exists(span value) {
    return value.at != value.end;
}

static span inside(span value, const char *bracket) {
    return (span){begins(value, bracket) ? value.at + 1 : value.end, value.end};
}

// `key` is in quotes.
static span member(span object, const char *key) {
    span rest = inside(object, "{"), name;
    while (exists(name = take(&rest)) && !begins(name, key))
        take(&rest);
    return take(&rest);
}

static span list(span object, const char *key) {
    return inside(member(object, key), "[");
}

// The largest number if it is none.
static uint64_t number(span value) {
    return exists(value) && is_one_of(*value.at, "0123456789") ? strtoull(value.at, NULL, 10)
                                                               : UINT64_MAX;
}

static const accessor *accessor_at(const model *self, span index) {
    const accessor *all = (const void *)self->accessors.bytes;
    return number(index) < self->accessors.size / sizeof *all ? all + number(index) : NULL;
}

static bool list_accessors(const rp_allocator *allocator, model *self) {
    for (span rest = list(self->root, "\"accessors\""), each; exists(each = take(&rest));) {
        accessor *added = rp_buffer_push(allocator, &self->accessors, sizeof *added);
        if (!added)
            return false;
        *added = (accessor){number(member(each, "\"count\"")),
                            number(member(each, "\"componentType\"")) == GLTF_FLOAT};
    }
    return true;
}

// Each of these is given an item of one of the file's lists, and returns what is wrong, or null.

static const char *image_flaw(const model *self, span image, uint64_t index) {
    (void)self, (void)index;
    span uri = member(image, "\"uri\""), type = exists(uri) ? uri : member(image, "\"mimeType\"");
    const char *before = exists(uri) ? "\"data:" : "\"";
    if (!begins(type, before))
        return NULL;
    type.at += strlen(before);
    size_t length = strcspn(type.at, exists(uri) ? "\"/\\;," : "\"/\\");
    return length && !is_one_of(type.at[length], "/\\")
               ? "has a media type with no \"/\"; write one such as image/png"
               : NULL;
}

static bool moves_a_mesh(const model *self, uint64_t skin) {
    for (span rest = list(self->root, "\"nodes\""), node; exists(node = take(&rest));)
        if (number(member(node, "\"skin\"")) == skin && exists(member(node, "\"mesh\"")))
            return true;
    return false;
}

static const char *skin_flaw(const model *self, span skin, uint64_t index) {
    span named = member(skin, "\"inverseBindMatrices\"");
    const accessor *matrices = accessor_at(self, named);
    uint64_t joints = 0;
    for (span rest = list(skin, "\"joints\""); exists(take(&rest));)
        joints++;
    return (matrices ? matrices->count < joints : !exists(named)) && moves_a_mesh(self, index)
               ? "needs inverseBindMatrices, with one for each joint"
               : NULL;
}

static const char *primitive_flaw(const model *self, span primitive) {
    const accessor *first = NULL;
    size_t weight_sets = 0, joint_sets = 0;
    for (span rest = inside(member(primitive, "\"attributes\""), "{"), name;
         exists(name = take(&rest));) {
        const accessor *values = accessor_at(self, take(&rest));
        if (!values)
            continue;
        first = first ? first : values;
        if (values->count != first->count)
            return "has attributes of different lengths";
        if (!values->has_floats && (begins(name, "\"POSITION\"") || begins(name, "\"NORMAL\"") ||
                                    begins(name, "\"TEXCOORD_0\"") || begins(name, "\"WEIGHTS_")))
            return "has positions, normals, texture coordinates or weights that are not floats; "
                   "export it without quantization";
        weight_sets += begins(name, "\"WEIGHTS_");
        joint_sets += begins(name, "\"JOINTS_");
    }
    return joint_sets && weight_sets > joint_sets ? "has more sets of weights than of joints"
                                                  : NULL;
}

static const char *mesh_flaw(const model *self, span mesh, uint64_t index) {
    (void)index;
    const char *flaw = NULL;
    for (span rest = list(mesh, "\"primitives\""), each; !flaw && exists(each = take(&rest));)
        flaw = primitive_flaw(self, each);
    return flaw;
}

static const char *animation_flaw(const model *self, span animation, uint64_t index) {
    (void)index;
    for (span rest = list(animation, "\"samplers\""), each; exists(each = take(&rest));) {
        const accessor *times = accessor_at(self, member(each, "\"input\""));
        const accessor *values = accessor_at(self, member(each, "\"output\""));
        bool is_spline = begins(member(each, "\"interpolation\""), "\"CUBICSPLINE\"");
        if (!times || !values)
            continue;
        if (!times->has_floats || !values->has_floats)
            return "has keys that are not floats; export it without quantization";
        if (!times->count || values->count / (is_spline ? KEYS_PER_SPLINE_POINT : 1) < times->count)
            return "has a sampler with no times, or with too few values for them";
    }
    return NULL;
}

static rp_status check_lists(const model *self, const char *path, rp_error *error) {
    static const struct {
        const char *key, *noun;
        const char *(*flaw)(const model *self, span item, uint64_t index);
    } lists[] = {{"\"images\"", "image", image_flaw},
                 {"\"skins\"", "skin", skin_flaw},
                 {"\"meshes\"", "mesh", mesh_flaw},
                 {"\"animations\"", "animation", animation_flaw}};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        span rest = list(self->root, lists[i].key), item;
        for (size_t index = 0; exists(item = take(&rest)); index++) {
            const char *flaw = lists[i].flaw(self, item, index);
            if (flaw)
                return rp_error_set(error, RP_BAD_INPUT, "%s: %s %zu %s", path, lists[i].noun,
                                    index, flaw);
        }
    }
    return RP_OK;
}

rp_status rp_model_check_parts(const rp_allocator *allocator, const char *path, const char *text,
                               const char *end, rp_error *error) {
    model self = {.root = take(&(span){text, end})};
    rp_status status = list_accessors(allocator, &self)
                           ? check_lists(&self, path, error)
                           : rp_error_set(error, RP_OUT_OF_MEMORY, "%s: out of memory", path);
    rp_buffer_release(allocator, &self.accessors);
    return status;
}

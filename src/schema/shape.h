// A shape is a checked type, as one component uses it: a tree that knows what each branch holds,
// so that a walk for handles or strings skips the rest. All that reads values by schema is here.
#ifndef REPRISE_SCHEMA_SHAPE_H
#define REPRISE_SCHEMA_SHAPE_H

#include <reprise/field.h>

#include "base/memory.h"

enum {
    RP_HOLDS_ACTOR = 1 << 0,
    RP_HOLDS_STRING = 1 << 1, // Or an asset.
    RP_HOLDS_NATIVE = 1 << 2,
    RP_HOLDS_FLOAT = 1 << 3,
    RP_HOLDS_DOUBLE = 1 << 4,
    RP_HOLDS_COUNTED = 1 << 5, // A list or an optional.
    RP_HOLDS_UNHASHED = 1 << 6,
    RP_HOLDS_PADDING = 1 << 7
};

typedef struct rp_shape {
    const rp_type *type;
    const rp_field *field; // The innermost named field; null for the root.
    uint32_t offset;       // Within the parent. For an element, that of the first.
    uint32_t size;
    // The same without padding and native fields, and so equal on every platform.
    uint32_t packed_offset;
    uint32_t packed_size;
    uint32_t uses;  // RP_IN_ flags.
    uint32_t holds; // RP_HOLDS_ flags of this node and all below it.
    uint32_t child_count;
    struct rp_shape *children; // The fields, or the one element.
} rp_shape;

// Such as "component" or "message".
const char *rp_storage_noun(rp_storage storage);

// Whether `name` is in a list that is separated by commas. The list may be null.
bool rp_names_include(const char *names, const char *name);

// Takes the next name off such a list, and cuts it short if it is long. False at the end.
typedef struct rp_former_name {
    char text[256];
} rp_former_name;
bool rp_names_next(const char **names, rp_former_name *name);

// Whether one of the former names in `was` is another declaration's name, now or formerly.
// `*shared` is then that name.
bool rp_names_clash(const char *was, const char *other_name, const char *other_was,
                    rp_former_name *shared);

// Checks `type`, which `component` has, and builds its shape in `arena`.
rp_status rp_shape_build(const rp_allocator *allocator, rp_arena *arena,
                         const rp_component *component, rp_shape *shape, rp_error *error);

// Calls `visitor` for each leaf in use that holds one of `holds`.
typedef void rp_leaf_visitor(void *context, const rp_shape *leaf, char *value);
void rp_shape_visit(const rp_shape *shape, char *value, uint32_t holds, rp_leaf_visitor *visitor,
                    void *context);

// Copies all but the native fields.
void rp_shape_copy(const rp_shape *shape, char *to, const char *from);
void rp_shape_clear_native(const rp_shape *shape, char *value);

static inline bool rp_has_range(const rp_meta *meta) {
    return meta && (meta->range[0] != 0 || meta->range[1] != 0);
}

static inline bool rp_field_is_authored(const rp_field *field) {
    return (rp_field_uses(field, RP_IN_ALL) & RP_IN_SCENE) != 0;
}

static inline bool rp_field_is_shown(const rp_field *field) {
    return (rp_field_uses(field, RP_IN_ALL) & RP_IN_INSPECTOR) != 0;
}

static inline size_t rp_element_offset(const rp_type *type, size_t index) {
    return type->element_offset + index * type->element->size;
}

// Copies the authored fields and keeps the others.
void rp_value_copy_authored(const rp_type *type, void *to, const void *from);

// Compares what matters: not padding, unused elements or the payloads of NaNs.
bool rp_shape_equal(const rp_shape *shape, const char *a, const char *b);

// Whether every list's count is within its capacity.
bool rp_shape_valid(const rp_shape *shape, const char *value);

// Whether every number that has a `range` lies in it.
bool rp_shape_in_range(const rp_shape *shape, const char *value);
bool rp_leaf_is_within(const rp_shape *leaf, const char *value, const double range[2]);

// Writes values in their canonical, packed form, a bufferful at a time.
typedef struct rp_encoder {
    void (*flush)(struct rp_encoder *encoder); // Takes `bytes` and sets `size` to zero.
    uint32_t tag;                              // The world's, as it is in a stamp.
    size_t size;
    char bytes[2048];
} rp_encoder;

void rp_encode_bytes(rp_encoder *encoder, const void *bytes, size_t size_bytes);
void rp_encode_number(rp_encoder *encoder, uint64_t number);
void rp_encode_value(rp_encoder *encoder, const rp_shape *shape, const char *value);

// A job's spawn gives a handle with this bit in its index.
#define RP_PROVISIONAL_BIT 0x80000000u

// A handle without its tag. All that can never resolve for other reasons than death are alike.
static inline uint64_t rp_canonical_actor(rp_actor actor, uint32_t tag) {
    if ((actor.stamp & ~RP__GENERATION_MASK) == tag)
        return (uint64_t)(actor.stamp & RP__GENERATION_MASK) << 32 | actor.index;
    return actor.index || actor.stamp ? UINT64_MAX : 0;
}

// The part of a value at some offset and size.
typedef struct rp_spot {
    const rp_shape *shape;
    bool is_counter; // It is the `count` or `has_value` of `shape`.
    bool is_empty;   // It lies in an optional that has no value.
    uint32_t packed_offset;
} rp_spot;

// Finds the part. With a `value`, also checks that it lies within every list's count.
rp_status rp_shape_locate(const rp_shape *shape, const char *value, size_t offset, size_t size,
                          rp_spot *spot);

// Gives a zero value to every empty optional on the way to the part.
void rp_shape_fill(const rp_shape *shape, char *value, size_t offset, size_t size);

// How many elements of an array, list or optional are in use.
uint32_t rp_shape_count(const rp_shape *shape, const char *value);

// For a path as C source, whose subscripts may be any expressions: checks that `offset` lies in
// each array that it names, and writes the path with numbers for subscripts.
bool rp_shape_spell(const rp_shape *shape, const char *path, size_t offset, char *spelt,
                    size_t capacity);

// Writes the path from `root` to the leaf or the counter at `offset`, after any text that is there.
// It ends early at `last`, which may be null.
void rp_append_path(const rp_shape *root, size_t offset, const rp_shape *last, char *path,
                    size_t capacity);

// Resolves a path such as `bag.items[2].name`. Fills all of `accessor` but its component.
rp_status rp_shape_bind(const rp_shape *shape, const char *component_name, const char *path,
                        rp_accessor *accessor, rp_error *error);

// The same, as if there were only the fields that an inspector shows.
rp_status rp_shape_bind_shown(const rp_shape *shape, const char *component_name, const char *path,
                              rp_accessor *accessor, rp_error *error);

#endif

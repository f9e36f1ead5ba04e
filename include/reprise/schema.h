// Descriptions of plain data: the types that a field can have. The macros of declare.h fill these
// in; a binding or a tool can do so by hand.
#ifndef REPRISE_SCHEMA_H
#define REPRISE_SCHEMA_H

#include <reprise/base.h>

RP_BEGIN_DECLARATIONS

/// A weak, generation-checked handle. All-zero is null. Compare with rp_actor_equal.
typedef struct rp_actor {
    uint32_t index; ///< The slot: 64 times the tile, plus the lane.
    uint32_t stamp; ///< Opaque: the slot's generation and a tag of the world.
} rp_actor;

/// Immutable text, named by its hash. All-zero is the empty string. See rp_string_intern.
typedef struct rp_string {
    union {
        double use_rp_string_intern; ///< Not a value: it keeps a bare literal from compiling.
        uint64_t hash;
    };
} rp_string;

/// A reference to an asset, by its path in the project.
typedef struct rp_asset {
    rp_string path;
} rp_asset;

/// The kinds of rp_type.
typedef enum rp_kind {
    RP_KIND_BOOL = 1,
    RP_KIND_SIGNED,   ///< An integer of 1, 2, 4 or 8 bytes.
    RP_KIND_UNSIGNED, ///< Likewise.
    RP_KIND_FLOAT,
    RP_KIND_DOUBLE,
    RP_KIND_FIXED,
    RP_KIND_ENUM, ///< A 32-bit integer with named `cases`.
    RP_KIND_ACTOR,
    RP_KIND_STRING,
    RP_KIND_ASSET,
    RP_KIND_VECTOR,   ///< A vector, quaternion or colour: `fields` that files write as a list.
    RP_KIND_STRUCT,   ///< Named `fields`.
    RP_KIND_ARRAY,    ///< Exactly `capacity` elements.
    RP_KIND_LIST,     ///< A uint32_t `count`, and up to `capacity` elements called `items`.
    RP_KIND_OPTIONAL, ///< A bool `has_value`, and one element called `value`.
    RP_KIND_NATIVE    ///< A pointer or foreign handle, which Reprise never reads or copies.
} rp_kind;

struct rp_world;

/// What a declaration can say about a field beside its type and name.
typedef struct rp_meta {
    char reserved_;      ///< Lets the macros pass an empty list of options.
    const char *label;   ///< What an inspector calls it, in place of its name.
    const char *tooltip; ///< A longer explanation.
    const char *unit;    ///< Such as "m" or "deg".
    const char *widget;  ///< A hint of how a tool should show it.
    const char *was;     ///< Former names, separated by commas.
    const char *text;    ///< The default of a string or an asset.
    double range[2]; ///< The least and greatest that a scene or a command may give, unless {0, 0}.
    bool hidden;     ///< Not shown in an inspector.
    bool read_only;  ///< Shown in an inspector, but not editable there.
    bool transient;  ///< Not in scene files and not replicated.
    bool unhashed;   ///< Cosmetic: left out of the hash, so the simulation must not depend on it.
    /// For an asset that is data, how to load it: rp_data_load_bytes, say. See asset.h.
    rp_status (*load)(struct rp_world *world, const char *path);
} rp_meta;

typedef struct rp_type rp_type;

/// A named member of a struct or a vector.
typedef struct rp_field {
    const char *name;
    const rp_type *type;
    size_t offset; ///< In bytes, from the start of the struct.
    bool state;    ///< This is the `state` member: all that is inside belongs to the simulation.
    rp_meta meta;
} rp_field;

/// One of an enum's values. Files hold its name.
typedef struct rp_enum_case {
    const char *name;
    int32_t value;
} rp_enum_case;

/// A type of plain data. Its `kind` says which of the members after `size` apply.
struct rp_type {
    rp_kind kind;
    const char *name; ///< As C spells it, such as "int32_t" or "float[4]".
    size_t size;      ///< In bytes.
    const rp_field *fields;
    size_t field_count;
    const rp_enum_case *cases;
    size_t case_count;
    const rp_type *element;
    size_t element_offset; ///< Where the first element lies.
    size_t capacity;
};

/// The most fields that one struct can have; those inside `state` count apart.
#define RP_MAX_FIELDS 64

/// Where a field appears.
enum {
    RP_IN_SCENE = 1 << 0,
    RP_IN_INSPECTOR = 1 << 1,
    RP_IN_REPLICATION = 1 << 2,
    RP_IN_SNAPSHOT = 1 << 3,
    RP_IN_HASH = 1 << 4,
    RP_IN_ALL = (1 << 5) - 1
};

/// The RP_IN_ flags of `field`, given those of the struct around it (RP_IN_ALL at the top).
RP_API uint32_t rp_field_uses(const rp_field *field, uint32_t outer_uses);

/// The field of `type` that is, or else once was, called `name`. Null if there is none.
RP_API const rp_field *rp_type_field(const rp_type *type, const char *name);

/// The description of a field type: RP_TYPE(float), RP_TYPE(rp_vec3), RP_TYPE(MyStruct).
#define RP_TYPE(type) RP__TYPE(type)
#define RP__TYPE(type) (&rp__type_##type)

RP_API extern const rp_type rp__type_bool, rp__type_int8_t, rp__type_int16_t, rp__type_int32_t,
    rp__type_int64_t, rp__type_uint8_t, rp__type_uint16_t, rp__type_uint32_t, rp__type_uint64_t,
    rp__type_float, rp__type_double, rp__type_rp_fixed, rp__type_rp_vec2, rp__type_rp_vec3,
    rp__type_rp_vec4, rp__type_rp_quat, rp__type_rp_color, rp__type_rp_actor, rp__type_rp_string,
    rp__type_rp_asset;
#define rp__type__Bool rp__type_bool
#define rp__type_int rp__type_int32_t
#define rp__type_unsigned rp__type_uint32_t

RP_END_DECLARATIONS

#endif

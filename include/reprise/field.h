// Single fields of components, by a path such as `hp`, `state.elapsed`, `offset.y`, `slots[2]`,
// `bag.items[0]` or `target.value`.
// A set takes effect at once, never adds the component, and calls `on_changed` if the value
// changed. Both directions report RP_NOT_IN_WORLD, RP_NOT_PRESENT, RP_NATIVE_FIELD and
// RP_OUT_OF_BOUNDS (past a list's count). Getting an empty optional's `value` gives RP_NO_VALUE;
// setting it fills the optional.
#ifndef REPRISE_FIELD_H
#define REPRISE_FIELD_H

#include <reprise/detail/field.h>
#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// Sets a field. Numbers convert as in C, a string or an asset also takes plain text, which is
/// interned, and other types must match. C only.
#define rp_set_field(world, actor, T, path, ...)                                                   \
    RP__SET(rp__set_field, world, actor, T, path, #path, RP__WHOLE, __VA_ARGS__)

/// Copies a field to `*out`, which is left alone on failure. C only.
#define rp_get_field(world, actor, T, path, out) RP__GET(world, actor, T, path, RP__WHOLE, out)

/// The same for element `index` of the array that `path` names: `slots`, or a list's `bag.items`.
#define rp_set_element(world, actor, T, path, index, ...)                                          \
    RP__SET(rp__set_field, world, actor, T, path[0], #path, RP__ELEMENT(T, path, index),           \
            __VA_ARGS__)
#define rp_get_element(world, actor, T, path, index, out)                                          \
    RP__GET(world, actor, T, path[0], RP__ELEMENT(T, path, index), out)

/// A path bound to a component type. It works on any actor, and can be kept as long as the game.
typedef struct rp_accessor {
    const rp_component *component;
    const rp_type *type;   ///< The value's type. That of an array or a list has an `element`.
    const rp_field *field; ///< The innermost named field on the path, with its metadata.
    size_t offset;
    uint32_t uses; ///< RP_IN_ flags.
    char path[128];
} rp_accessor;

/// Binds `path` to `component`. Returns RP_UNKNOWN_FIELD, RP_OUT_OF_BOUNDS or RP_NATIVE_FIELD, and
/// then leaves an accessor that every call refuses.
RP_API rp_status rp_accessor_bind(rp_world *world, const rp_component *component, const char *path,
                                  rp_accessor *accessor);

/// An accessor whose path is checked by the compiler. C only.
#define rp_accessor_of(world, T, path)                                                             \
    (RP__ASSERT_PATH(T, path), rp__accessor(world, RP_COMPONENT_OF(T), #path))

/// These get and set the field that the accessor names. `type` and `size_bytes` describe the
/// caller's value; any mismatch gives RP_WRONG_TYPE.
RP_API rp_status rp_accessor_get(rp_world *world, rp_actor actor, const rp_accessor *accessor,
                                 const rp_type *type, void *value, size_t size_bytes);
RP_API rp_status rp_accessor_set(rp_world *world, rp_actor actor, const rp_accessor *accessor,
                                 const rp_type *type, const void *value, size_t size_bytes);

/// Binds and then gets or sets, for a path that is used once.
RP_API rp_status rp_get_field_by_name(rp_world *world, rp_actor actor, const char *component,
                                      const char *path, const rp_type *type, void *value,
                                      size_t size_bytes);
RP_API rp_status rp_set_field_by_name(rp_world *world, rp_actor actor, const char *component,
                                      const char *path, const rp_type *type, const void *value,
                                      size_t size_bytes);

static inline rp_accessor rp__accessor(rp_world *world, const rp_component *component,
                                       const char *path) {
    rp_accessor accessor;
    rp_accessor_bind(world, component, path, &accessor);
    return accessor;
}

RP_END_DECLARATIONS

#endif

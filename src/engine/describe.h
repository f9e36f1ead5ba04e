// Shorthand for the descriptors of built-in types. Their structs are plain ones in public headers,
// so that C++ can use them too, and so the declaration macros cannot write these.
#ifndef REPRISE_ENGINE_DESCRIBE_H
#define REPRISE_ENGINE_DESCRIBE_H

#include <reprise/game.h>

#define RP_COUNT_OF(array) (sizeof(array) / sizeof *(array))

// A field of struct `T`, with metadata. It does not compile unless the member has that type.
#define RP_MEMBER(T, ...) RP_MEMBER_OF(T, __VA_ARGS__, .reserved_ = 0)
#define RP_MEMBER_OF(T, member_type, member, ...)                                                  \
    {                                                                                              \
        .name = #member, .type = RP_TYPE(member_type),                                             \
        .offset = _Generic(((T *)0)->member, member_type                                           \
                           : offsetof(T, member)),                                                 \
        .meta = {                                                                                  \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

// The same for a member that is a `struct { uint32_t count; element items[n]; }`.
#define RP_LIST_MEMBER(T, ...) RP_LIST_MEMBER_OF(T, __VA_ARGS__, .reserved_ = 0)
#define RP_LIST_MEMBER_OF(T, element_type, member, ...)                                            \
    {                                                                                              \
        .name = #member, .offset = offsetof(T, member), .meta = {__VA_ARGS__},                     \
        .type = &(const rp_type) {                                                                 \
            .kind = RP_KIND_LIST, .name = "list of " #element_type,                                \
            .size = sizeof(((T *)0)->member), .element = RP_TYPE(element_type),                    \
            .element_offset = offsetof(T, member.items) - offsetof(T, member),                     \
            .capacity = sizeof(((T *)0)->member.items) / sizeof(element_type)                      \
        }                                                                                          \
    }

// The member `state`, whose struct has been described.
#define RP_STATE_MEMBER(T, state_type)                                                             \
    { .name = "state", .type = RP_TYPE(state_type), .offset = offsetof(T, state), .state = true }

// Defines RP_TYPE(T). Put `static` before it for a type that no header declares.
#define RP_DESCRIBE_STRUCT(T, ...)                                                                 \
    const rp_type rp__type_##T = {.kind = RP_KIND_STRUCT,                                          \
                                  .name = #T,                                                      \
                                  .size = sizeof(T),                                               \
                                  .fields = (const rp_field[]){__VA_ARGS__},                       \
                                  .field_count =                                                   \
                                      sizeof((rp_field[]){__VA_ARGS__}) / sizeof(rp_field)}

// Each case is `{"name", CONSTANT}`.
#define RP_DESCRIBE_ENUM(T, ...)                                                                   \
    const rp_type rp__type_##T = {.kind = RP_KIND_ENUM,                                            \
                                  .name = #T,                                                      \
                                  .size = sizeof(T),                                               \
                                  .cases = (const rp_enum_case[]){__VA_ARGS__},                    \
                                  .case_count = sizeof((rp_enum_case[]){__VA_ARGS__}) /            \
                                                sizeof(rp_enum_case)}

// Begins the initialiser of RP_COMPONENT_OF(T).
#define RP_BUILT_IN(T, type_name)                                                                  \
    .name = (type_name), .type = RP_TYPE(T), .storage = (rp_storage)rp__storage_##T,               \
    .built_in = true, .file = "the engine"

#endif

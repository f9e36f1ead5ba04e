// How one list of fields becomes a struct and its description. Not API.
#ifndef REPRISE_DETAIL_STRUCT_H
#define REPRISE_DETAIL_STRUCT_H

#include <reprise/detail/each.h>
#include <reprise/detail/field.h>

// What C calls a warning would here be a behaviour that is silently switched off.
// clang-format off
#define RP__STRICT_BEGIN                                                                           \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"")                               \
    _Pragma("GCC diagnostic error \"-Wint-conversion\"")                                           \
    _Pragma("GCC diagnostic error \"-Woverride-init\"")                                            \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")
#define RP__STRICT_END _Pragma("GCC diagnostic pop")
// clang-format on

#define RP__NO_POINTER(T, type, name)                                                              \
    _Static_assert(!RP__IS_POINTER(*(type *)0),                                                    \
                   #T "." #name " is a pointer: declare it with RP_NATIVE, or use rp_string");

#define RP__DECLARATOR_NONE(...)
#define RP__DECLARATOR_FIELD(T, i, type, name, ...) RP__NO_POINTER(T, type, name) type name;
#define RP__DECLARATOR_ARRAY(T, i, type, name, n, ...) RP__NO_POINTER(T, type, name) type name[n];
#define RP__DECLARATOR_BOUNDED(T, i, type, name, n, ...)                                           \
    RP__NO_POINTER(T, type, name) struct {                                                         \
        uint32_t count;                                                                            \
        type items[n];                                                                             \
    } name;
#define RP__DECLARATOR_OPTIONAL(T, i, type, name, ...)                                             \
    RP__NO_POINTER(T, type, name) struct {                                                         \
        bool has_value;                                                                            \
        type value;                                                                                \
    } name;
#define RP__DECLARATOR_NATIVE(T, i, type, name) __typeof__(type) name;
#define RP__DECLARATOR_STATE(T, i, ...) T##_state state;

#define RP__WRAPPER(T, member, wrapper_kind, text, type, first, n)                                 \
    &(const rp_type) {                                                                             \
        .kind = RP_KIND_##wrapper_kind, .name = text, .size = sizeof(RP__MEMBER(T, member)),       \
        .element = RP__TYPE(type), .element_offset = offsetof(T, first) - offsetof(T, member),     \
        .capacity = n                                                                              \
    }

#define RP__INFO_NONE(...)
#define RP__INFO_FIELD(T, i, type, name, ...)                                                      \
    {#name, RP__TYPE(type), offsetof(T, name), false, {__VA_ARGS__}},
#define RP__INFO_ARRAY(T, i, type, name, n, ...)                                                   \
    {#name,                                                                                        \
     RP__WRAPPER(T, name, ARRAY, #type "[" #n "]", type, name, n),                                 \
     offsetof(T, name),                                                                            \
     false,                                                                                        \
     {__VA_ARGS__}},
#define RP__INFO_BOUNDED(T, i, type, name, n, ...)                                                 \
    {#name,                                                                                        \
     RP__WRAPPER(T, name, LIST, "list of " #type, type, name.items, n),                            \
     offsetof(T, name),                                                                            \
     false,                                                                                        \
     {__VA_ARGS__}},
#define RP__INFO_OPTIONAL(T, i, type, name, ...)                                                   \
    {#name,                                                                                        \
     RP__WRAPPER(T, name, OPTIONAL, "optional " #type, type, name.value, 1),                       \
     offsetof(T, name),                                                                            \
     false,                                                                                        \
     {__VA_ARGS__}},
#define RP__INFO_NATIVE(T, i, type, member)                                                        \
    {#member,                                                                                      \
     &(const rp_type){.kind = RP_KIND_NATIVE, .name = #type, .size = sizeof(type)},                \
     offsetof(T, member),                                                                          \
     false,                                                                                        \
     {0}},
#define RP__INFO_STATE(T, i, ...) {"state", &rp__type_##T##_state, offsetof(T, state), true, {0}},

#define RP__DESCRIBE(T, ...)                                                                       \
    RP__STRICT_BEGIN                                                                               \
    static const rp_field rp__fields_##T[] = {__VA_ARGS__};                                        \
    RP__STRICT_END                                                                                 \
    static const rp_type rp__type_##T RP__UNUSED = {.kind = RP_KIND_STRUCT,                        \
                                                    .name = #T,                                    \
                                                    .size = sizeof(T),                             \
                                                    .fields = rp__fields_##T,                      \
                                                    .field_count =                                 \
                                                        sizeof rp__fields_##T / sizeof(rp_field)}

// The `state` member is a struct of its own, T_state, which must be complete first.
#define RP__AHEAD_NONE(...)
#define RP__AHEAD_FIELD(...)
#define RP__AHEAD_ARRAY(...)
#define RP__AHEAD_BOUNDED(...)
#define RP__AHEAD_OPTIONAL(...)
#define RP__AHEAD_NATIVE(...)
#define RP__AHEAD_STATE(T, i, ...)                                                                 \
    _Static_assert(RP__FITS(__VA_ARGS__), #T ".state has more than 64 fields");                    \
    typedef struct T##_state {                                                                     \
        RP__INNER(RP__DECLARATOR, T##_state, __VA_ARGS__)                                          \
    } T##_state;                                                                                   \
    RP__DESCRIBE(T##_state, RP__INNER(RP__INFO, T##_state, __VA_ARGS__));

#define RP__STRUCT(T, ...)                                                                         \
    _Static_assert(RP__FITS(__VA_ARGS__), #T " has more than 64 fields");                          \
    RP__EACH(RP__AHEAD, T, __VA_ARGS__)                                                            \
    typedef struct T {                                                                             \
        RP__EACH(RP__DECLARATOR, T, __VA_ARGS__)                                                   \
    } T;                                                                                           \
    RP__DESCRIBE(T, RP__EACH(RP__INFO, T, __VA_ARGS__))

#define RP__EMPTY_STRUCT(T)                                                                        \
    typedef struct T {                                                                             \
        char reserved_;                                                                            \
    } T;                                                                                           \
    static const rp_type rp__type_##T RP__UNUSED = {.kind = RP_KIND_STRUCT, .name = #T}

#define RP__CONSTANT_NONE(...)
#define RP__CONSTANT_CASE(T, i, constant, name) constant,
#define RP__CASE_NONE(...)
#define RP__CASE_CASE(T, i, constant, name) {name, constant},
#define RP__ENUM(T, ...)                                                                           \
    _Static_assert(RP__FITS(__VA_ARGS__), #T " has more than 64 cases");                           \
    typedef enum T { RP__EACH(RP__CONSTANT, T, __VA_ARGS__) } T;                                   \
    static const rp_enum_case rp__cases_##T[] = {RP__EACH(RP__CASE, T, __VA_ARGS__)};              \
    static const rp_type rp__type_##T RP__UNUSED = {.kind = RP_KIND_ENUM,                          \
                                                    .name = #T,                                    \
                                                    .size = sizeof(T),                             \
                                                    .cases = rp__cases_##T,                        \
                                                    .case_count = sizeof rp__cases_##T /           \
                                                                  sizeof(rp_enum_case)}

#define RP__DECLARE(T, storage, stride)                                                            \
    extern rp_component rp__declared_##T;                                                          \
    RP__DECLARE_TRAITS(T, storage, stride)

#endif

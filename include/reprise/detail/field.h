// How the typed field macros check a path and a value. Not API.
#ifndef REPRISE_DETAIL_FIELD_H
#define REPRISE_DETAIL_FIELD_H

#include <reprise/detail/access.h>

RP_BEGIN_DECLARATIONS

// A field, or one element of an array of `capacity` such, if that is not zero.
typedef struct rp__place {
    const rp_component *component;
    const char *path;
    size_t offset;
    size_t size;
    size_t capacity;
    uint64_t index;
    bool has_subscripts; // The path has some of its own, which nothing has checked.
} rp__place;

// A null `value` means `text`, to be interned.
RP_API rp_status rp__set_field(rp_world *world, rp_actor actor, const rp__place *place,
                               const void *value, const char *text);
RP_API rp_status rp__get_field(rp_world *world, rp_actor actor, const rp__place *place,
                               void *value);
RP_API void rp__queue_set_field(rp_job *job, rp_actor actor, const rp__place *place,
                                const void *value, const char *text);

RP_END_DECLARATIONS

#define RP__MEMBER(T, path) (((T *)0)->path)
#define RP__WHOLE 0, 0
#define RP__ELEMENT(T, path, index)                                                                \
    sizeof(RP__MEMBER(T, path)) / sizeof(RP__MEMBER(T, path)[0]), (uint64_t)(index)

// clang-format off
#define RP__IS_NUMBER(value)                                                                       \
    _Generic((value), _Bool: 1, char: 1, signed char: 1, unsigned char: 1, short: 1,               \
             unsigned short: 1, int: 1, unsigned: 1, long: 1, unsigned long: 1, long long: 1,      \
             unsigned long long: 1, float: 1, double: 1, default: 0)
#define RP__IS_TEXT(value) _Generic((value), char *: 1, const char *: 1, default: 0)
#define RP__HOLDS_TEXT(value) _Generic((value), rp_string: 1, rp_asset: 1, default: 0)
// clang-format on
#define RP__IS_POINTER(value) (__builtin_classify_type(value) == 5)
#define RP__CONVERTS(field, value)                                                                 \
    (RP__IS_NUMBER(field) ? RP__IS_NUMBER(value)                                                   \
                          : __builtin_types_compatible_p(__typeof__(field), __typeof__(value)))

#define RP__ASSERT_PATH(T, path)                                                                   \
    (RP__ASSERT_ON_ACTOR(T),                                                                       \
     RP__ASSERT(__builtin_choose_expr(__builtin_constant_p(offsetof(T, path)),                     \
                                      offsetof(T, path) < sizeof(T), 1),                           \
                #T "." #path " is out of bounds"))
#define RP__ASSERT_REACHABLE(T, path)                                                              \
    (RP__ASSERT_PATH(T, path),                                                                     \
     RP__ASSERT(!RP__IS_POINTER(RP__MEMBER(T, path)),                                              \
                #T "." #path " is native, or is an array, which needs the element form"))

#define RP__PLACE(T, path, text, ...)                                                              \
    (&(const rp__place){RP_COMPONENT_OF(T), text, offsetof(T, path), sizeof(RP__MEMBER(T, path)),  \
                        __VA_ARGS__, __builtin_strchr(text, '[') != NULL})

#define RP__SET(function, target, actor, T, path, text, element, ...)                              \
    (RP__ASSERT_REACHABLE(T, path),                                                                \
     RP__ASSERT(RP__IS_TEXT((__VA_ARGS__)) ? RP__HOLDS_TEXT(RP__MEMBER(T, path))                   \
                                           : RP__CONVERTS(RP__MEMBER(T, path), (__VA_ARGS__)),     \
                #T "." #path " cannot take a value of this type"),                                 \
     function(target, actor, RP__PLACE(T, path, text, element),                                    \
              RP__IF_TEXT((__VA_ARGS__), NULL,                                                     \
                          (const __typeof__(RP__MEMBER(T, path))[1]){                              \
                              RP__IF_TEXT((__VA_ARGS__), RP__MEMBER(T, path), (__VA_ARGS__))}),    \
              RP__IF_TEXT((__VA_ARGS__), (__VA_ARGS__), NULL)))
#define RP__IF_TEXT(value, ...) __builtin_choose_expr(RP__IS_TEXT(value), __VA_ARGS__)

#define RP__GET(world, actor, T, path, element, out)                                               \
    (RP__ASSERT_REACHABLE(T, path),                                                                \
     RP__ASSERT(RP__CONVERTS(RP__MEMBER(T, path), *(out)),                                         \
                #T "." #path " cannot be copied to a value of this type"),                         \
     __extension__({                                                                               \
         __typeof__(RP__MEMBER(T, path)) rp__got;                                                  \
         rp_status rp__status =                                                                    \
             rp__get_field(world, actor, RP__PLACE(T, path, #path, element), &rp__got);            \
         if (rp__status == RP_OK)                                                                  \
             *(out) = rp__got;                                                                     \
         rp__status;                                                                               \
     }))

#endif

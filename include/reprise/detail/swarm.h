// How a swarm's fields become arrays, and its update a loop over them. Not API.
#ifndef REPRISE_DETAIL_SWARM_H
#define REPRISE_DETAIL_SWARM_H

#include <reprise/detail/system.h>

// Some tiles of one page of a swarm.
typedef struct rp__swarm_rows {
    void *const *columns;
    const uint64_t *masks; // The live rows of each tile.
    uint32_t first_index, tile_count;
    bool full; // Every row lives.
    bool wide; // The processor has AVX2.
} rp__swarm_rows;

#define RP__SWARM_OF(T) (RP__ASSERT_KIND(T, SWARM, "a swarm"), RP_COMPONENT_OF(T))

// clang-format off
#define RP__NEXT_ROW(source, T, from)                                                              \
    _Generic((source), rp_job *: rp_job_swarm_next, const rp_job *: rp_job_swarm_next,             \
             default: rp_swarm_next)(source, RP__SWARM_OF(T), from)
// clang-format on

// form(T, index, name, copy) for each top-level field. A memcpy would hide the type from the
// vectoriser, so `copy` assigns. A swarm with a native field is refused when it loads.
#define RP__COLUMNS(form, T, ...) RP__EACH(RP__COLUMN, (form, T), __VA_ARGS__)
#define RP__COLUMN_NONE(...)
#define RP__COLUMN_FIELD(c, i, type, name, ...) RP__COLUMN_OPENED(RP__OPEN c, i, name, RP__ASSIGN)
#define RP__COLUMN_BOUNDED RP__COLUMN_FIELD
#define RP__COLUMN_OPTIONAL RP__COLUMN_FIELD
#define RP__COLUMN_ARRAY(c, i, type, name, ...)                                                    \
    RP__COLUMN_OPENED(RP__OPEN c, i, name, RP__ASSIGN_ALL)
#define RP__COLUMN_NATIVE(c, i, type, name) RP__COLUMN_OPENED(RP__OPEN c, i, name, RP__NOTHING)
#define RP__COLUMN_STATE(c, i, ...) RP__COLUMN_FIELD(c, i, ~, state, ~)
#define RP__COLUMN_OPENED(...) RP__COLUMN_CALL(__VA_ARGS__)
#define RP__COLUMN_CALL(form, T, i, name, copy) form(T, i, name, copy)
#define RP__ASSIGN(to, from) to = from;
#define RP__ASSIGN_ALL(to, from)                                                                   \
    for (size_t element = 0; element < sizeof to / sizeof *to; element++)                          \
        to[element] = from[element];

#define RP__COLUMN_TYPE(T, name) __typeof__(RP__MEMBER(T, name))
#define RP__COLUMN_MEMBER(T, i, name, copy) RP__COLUMN_TYPE(T, name) * name;
#define RP__COLUMN_CONST_MEMBER(T, i, name, copy) const RP__COLUMN_TYPE(T, name) * name;
#define RP__COLUMN_POINTER(T, i, name, copy) (void *)columns[i],
#define RP__COLUMN_PARAMETER(T, i, name, copy) , RP__COLUMN_TYPE(T, name) *restrict column_##i
#define RP__COLUMN_ARGUMENT(T, i, name, copy) , rows->columns[i]
#define RP__COLUMN_PASSED(T, i, name, copy) , column_##i
#define RP__COLUMN_LOAD(T, i, name, copy) copy(row.name, column_##i[index])
#define RP__COLUMN_STORE(T, i, name, copy) copy(column_##i[index], row.name)

#define RP__FIELD_COUNT(T) (sizeof rp__fields_##T / sizeof(rp_field))

#define RP__SWARM(T, ...)                                                                          \
    RP__STRUCT(T, __VA_ARGS__);                                                                    \
    RP__DECLARE(T, RP_STORAGE_SWARM, sizeof(T));                                                   \
    typedef struct T##_columns {                                                                   \
        RP__COLUMNS(RP__COLUMN_MEMBER, T, __VA_ARGS__)                                             \
    } T##_columns;                                                                                 \
    typedef struct T##_const_columns {                                                             \
        RP__COLUMNS(RP__COLUMN_CONST_MEMBER, T, __VA_ARGS__)                                       \
    } T##_const_columns;                                                                           \
    RP__UNUSED static inline T##_columns rp__columns_##T(void *const *columns) {                   \
        return (T##_columns){RP__COLUMNS(RP__COLUMN_POINTER, T, __VA_ARGS__)};                     \
    }                                                                                              \
    RP__UNUSED static inline T##_columns rp__get_columns_##T(rp_world *world, rp_job *job) {       \
        void *columns[RP__FIELD_COUNT(T)];                                                         \
        if (job)                                                                                   \
            rp_job_swarm_get_columns(job, RP_COMPONENT_OF(T), columns, RP__FIELD_COUNT(T));        \
        else                                                                                       \
            rp_swarm_get_columns(world, RP_COMPONENT_OF(T), columns, RP__FIELD_COUNT(T));          \
        return rp__columns_##T(columns);                                                           \
    }                                                                                              \
    RP__UNUSED static inline T##_const_columns rp__read_columns_##T(rp_world *world,               \
                                                                    rp_job *job) {                 \
        const void *columns[RP__FIELD_COUNT(T)];                                                   \
        if (job)                                                                                   \
            rp_job_swarm_read_columns(job, RP_COMPONENT_OF(T), columns, RP__FIELD_COUNT(T));       \
        else                                                                                       \
            rp_swarm_read_columns(world, RP_COMPONENT_OF(T), columns, RP__FIELD_COUNT(T));         \
        return (T##_const_columns){RP__COLUMNS(RP__COLUMN_POINTER, T, __VA_ARGS__)};               \
    }                                                                                              \
    RP__SWARM_LOOPS(T, __VA_ARGS__)                                                                \
    RP__END_OF(columns_##T)

// The hook is a constant where these are inlined. It works on a copy of the row, which the compiler
// keeps in registers, and it cannot reach the arrays any other way, so `restrict` holds.
#define RP__SWARM_LOOPS(T, ...)                                                                    \
    typedef void rp__update_of_##T(T *, rp_job *, uint32_t);                                       \
    RP__UNUSED static RP__ALWAYS_INLINE void rp__run_of_##T(                                       \
        rp__update_of_##T *update, rp_job *job, size_t first,                                      \
        size_t end RP__COLUMNS(RP__COLUMN_PARAMETER, T, __VA_ARGS__)) {                            \
        for (size_t index = first; index < end; index++) {                                         \
            T row;                                                                                 \
            RP__COLUMNS(RP__COLUMN_LOAD, T, __VA_ARGS__)                                           \
            update(&row, job, job->row_ = (uint32_t)index);                                        \
            RP__COLUMNS(RP__COLUMN_STORE, T, __VA_ARGS__)                                          \
        }                                                                                          \
    }                                                                                              \
    RP__UNUSED static RP__ALWAYS_INLINE void rp__tiles_of_##T(                                     \
        rp__update_of_##T *update, rp_job *job, const uint64_t *masks, bool full, size_t first,    \
        size_t tile_count RP__COLUMNS(RP__COLUMN_PARAMETER, T, __VA_ARGS__)) {                     \
        for (size_t tile = 0, next; tile < tile_count; tile = next) {                              \
            uint64_t lanes = masks[tile];                                                          \
            next = full ? tile_count : tile + 1;                                                   \
            while (lanes == UINT64_MAX && next < tile_count && masks[next] == lanes)               \
                next++;                                                                            \
            size_t base = first + tile * 64, more = (next - tile - 1) * 64;                        \
            for (bool runs = rp__has_long_runs(lanes); runs && lanes;) {                           \
                uint64_t carried = lanes + (lanes & (0 - lanes));                                  \
                rp__run_of_##T(update, job, base + (size_t)__builtin_ctzll(lanes),                 \
                               base + more +                                                       \
                                   (carried ? (size_t)__builtin_ctzll(carried)                     \
                                            : 64)RP__COLUMNS(RP__COLUMN_PASSED, T, __VA_ARGS__));  \
                lanes &= carried;                                                                  \
            }                                                                                      \
            for (; lanes; lanes &= lanes - 1) {                                                    \
                size_t index = base + (size_t)__builtin_ctzll(lanes);                              \
                rp__run_of_##T(update, job, index,                                                 \
                               index + 1 RP__COLUMNS(RP__COLUMN_PASSED, T, __VA_ARGS__));          \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
    RP__UNUSED static RP__ALWAYS_INLINE void rp__page_of_##T(                                      \
        rp__update_of_##T *update, const rp_job *shared, const rp__swarm_rows *rows) {             \
        rp_job job = *shared; /* A local copy is seen not to change with the rows. */              \
        if (update)                                                                                \
            rp__tiles_of_##T(update, &job, rows->masks, rows->full, rows->first_index,             \
                             rows->tile_count RP__COLUMNS(RP__COLUMN_ARGUMENT, T, __VA_ARGS__));   \
    }

#define RP__DEFINE_SWARM(...) RP__DEFINE_SWARM_AS(__VA_ARGS__)
#define RP__DEFINE_SWARM_AS(T, ...)                                                                \
    _Static_assert(RP__STORED(T, SWARM), #T " is not a swarm");                                    \
    RP__STRICT_BEGIN                                                                               \
    static const struct rp__swarm_options_of_##T {                                                 \
        const rp_component *self_;                                                                 \
        RP__DATA_OPTIONS(T)                                                                        \
        uint32_t capacity;                                                                         \
        void (*update)(T *, rp_job *, uint32_t);                                                   \
        void (*integrate)(T##_columns, rp_job *, uint32_t);                                        \
        const rp_term *uses;                                                                       \
        bool always;                                                                               \
        const char *position;                                                                      \
        const char *radius_field;                                                                  \
        float radius;                                                                              \
        uint32_t layer;                                                                            \
    } rp__options_##T = {__VA_ARGS__};                                                             \
    RP__STRICT_END                                                                                 \
    RP__QUIET_BEGIN                                                                                \
    RP__CHECK_SWARM(T, __VA_ARGS__)                                                                \
    static void rp__update_##T(void *row, rp_job *job, uint32_t index) {                           \
        if (rp__options_##T.update)                                                                \
            rp__options_##T.update(row, job, index);                                               \
    }                                                                                              \
    static void rp__integrate_##T(void *const *columns, rp_job *job, uint32_t extent) {            \
        if (rp__options_##T.integrate)                                                             \
            rp__options_##T.integrate(rp__columns_##T(columns), job, extent);                      \
    }                                                                                              \
    __attribute__((flatten))                                                                       \
    RP__WIDE static void rp__wide_##T(rp_job *job, const rp__swarm_rows *rows) {                   \
        rp__page_of_##T(rp__options_##T.update, job, rows);                                        \
    }                                                                                              \
    __attribute__((flatten)) static void rp__narrow_##T(rp_job *job, const rp__swarm_rows *rows) { \
        rp__page_of_##T(rp__options_##T.update, job, rows);                                        \
    }                                                                                              \
    static void rp__rows_##T(rp_job *job, const rp__swarm_rows *rows) {                            \
        (RP__RUNS_WIDE(rows) ? rp__wide_##T : rp__narrow_##T)(job, rows);                          \
    }                                                                                              \
    static const rp_swarm_rules *rp__rules_of_##T(void) {                                          \
        static rp_swarm_rules rules;                                                               \
        rules = (rp_swarm_rules){.capacity = rp__options_##T.capacity,                             \
                                 RP__HOOK_IF_GIVEN(T, update),                                     \
                                 RP__HOOK_IF_GIVEN(T, integrate),                                  \
                                 .uses = rp__options_##T.uses,                                     \
                                 .position = rp__options_##T.position,                             \
                                 .radius_field = rp__options_##T.radius_field,                     \
                                 .radius = rp__options_##T.radius,                                 \
                                 .layer = rp__options_##T.layer,                                   \
                                 .rows_ = rp__rows_##T};                                           \
        return &rules;                                                                             \
    }                                                                                              \
    RP__DEFINE_DATA(T, .always = rp__options_##T.always, .swarm = rp__rules_of_##T())              \
    RP__STRICT_END RP__END_OF(T)

// An option is no constant expression, but each compiler folds it in some place: clang in a
// compound literal, and gcc, if it was spelt out, in a static initialiser. There, a conversion that
// overflows shows the name of its type.
// clang-format off
#ifdef __clang__
#define RP__FOLDED(value, otherwise) (__builtin_constant_p(value) ? (value) : (otherwise))
#define RP__OPTION(T, name, ...) ((struct rp__swarm_options_of_##T){__VA_ARGS__}.name)
#define RP__CHECK_SWARM(T, ...)                                                                    \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")                             \
    _Static_assert(RP__FOLDED(RP__OPTION(T, capacity, __VA_ARGS__), 1), #T " needs a .capacity");  \
    _Static_assert(RP__FOLDED(!RP__OPTION(T, update, __VA_ARGS__) ||                               \
                              !RP__OPTION(T, integrate, __VA_ARGS__), 1),                          \
                   #T " has both .update and .integrate");
#else
#define RP__REFUSE_IF(condition, why)                                                              \
    typedef signed char why;                                                                       \
    static const why rp__##why RP__UNUSED = (condition) ? 1000 : 0;
#define RP__CHECK_SWARM(T, ...)                                                                    \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")                             \
    _Pragma("GCC diagnostic ignored \"-Woverride-init\"")                                          \
    _Pragma("GCC diagnostic error \"-Woverflow\"")                                                 \
    static const struct rp__swarm_options_of_##T rp__checked_##T = {                               \
        .capacity = 0, .update = NULL, .integrate = NULL, __VA_ARGS__};                            \
    RP__REFUSE_IF(!rp__checked_##T.capacity, T##_needs_a_capacity)                                 \
    RP__REFUSE_IF(rp__checked_##T.update && rp__checked_##T.integrate,                             \
                  T##_has_both_update_and_integrate)
#endif
// clang-format on

#endif

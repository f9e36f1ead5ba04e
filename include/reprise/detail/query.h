// The cursor of a query, and the loop that RP_FOR_EACH builds around it. Not API.
#ifndef REPRISE_DETAIL_QUERY_H
#define REPRISE_DETAIL_QUERY_H

#include <reprise/detail/access.h>
#include <reprise/detail/each.h>

RP_BEGIN_DECLARATIONS

typedef struct rp__cursor {
    rp_world *world;
    uint64_t version; // The world's, when `lanes` was computed.
    uint64_t lanes;   // The rows of this tile that are still to come.
    uint32_t next_slot;
    uint32_t slot;
    uint32_t term_count;
    bool include_inactive;
    bool pins_transforms; // The loop may write transforms, so it must not read the blank block.
    bool in_row;          // RP_FOR_EACH's loops over one row have not yet ended.
    bool broke;           // Its body has not reached its end.
    uint8_t accesses[RP_MAX_QUERY_TERMS];
    uint16_t ids[RP_MAX_QUERY_TERMS];
    uint32_t strides[RP_MAX_QUERY_TERMS];
    uint64_t present[RP_MAX_QUERY_TERMS];
    char *blocks[RP_MAX_QUERY_TERMS];
} rp__cursor;

// Finds the first tile with a row at or above `next_slot`.
RP_API bool rp__cursor_seek(rp__cursor *cursor);

static inline bool rp__cursor_next(rp__cursor *cursor, rp_actor *actor) {
    const rp__head *head = rp__head_of(cursor->world);
    if (RP__UNLIKELY(!cursor->lanes || cursor->version != head->version) &&
        !rp__cursor_seek(cursor))
        return false;
    cursor->slot = (cursor->slot & ~63u) | (uint32_t)__builtin_ctzll(cursor->lanes);
    cursor->next_slot = cursor->slot + 1;
    cursor->lanes &= cursor->lanes - 1;
    *actor = rp__actor_at(head, cursor->slot);
    return true;
}

static inline void *rp__cursor_value(const rp__cursor *cursor, size_t term, size_t stride) {
    return cursor->blocks[term] + (cursor->slot & 63) * stride;
}

static inline void *rp__cursor_optional(const rp__cursor *cursor, size_t term, size_t stride) {
    bool present = cursor->present[term] >> (cursor->slot & 63) & 1;
    return present ? rp__cursor_value(cursor, term, stride) : NULL;
}

RP_END_DECLARATIONS

#define RP__TERM_NONE(...)
#define RP__TERM_FILTER(c, i, access, component) {component, RP_ACCESS_##access},
// A check that can stand in a constant expression, where it is zero.
#define RP__ZERO_IF(condition, why)                                                                \
    (0 * sizeof(struct {                                                                           \
         _Static_assert(condition, why);                                                           \
         char unused;                                                                              \
     }))
#define RP__TERM_VALUE(c, i, access, qualifier, T, ...)                                            \
    {RP_COMPONENT_OF(T) + RP__ZERO_IF((int)rp__storage_##T <= (int)RP_STORAGE_RESOURCE,            \
                                      #T " is not a component or a resource"),                     \
     RP_ACCESS_##access},
#define RP__TERM_SWARM(c, i, access, T)                                                            \
    {RP_COMPONENT_OF(T) + RP__ZERO_IF(RP__STORED(T, SWARM), #T " is not a swarm"),                 \
     RP_ACCESS_##access},
#define RP__TERM_OPTIONAL RP__TERM_VALUE
#define RP__TERMS(...)                                                                             \
    {                                                                                              \
        RP__EACH(RP__TERM, ~, __VA_ARGS__) {                                                       \
            NULL, 0                                                                                \
        }                                                                                          \
    }

#define RP__CHECK_READ(T) (void)0
#define RP__CHECK_READ_OPTIONAL(T) (void)0
#define RP__CHECK_WRITE(T) RP__ASSERT_NOT_READ_ONLY(T)
#define RP__CHECK_WRITE_OPTIONAL(T) RP__ASSERT_NOT_READ_ONLY(T)

// Each name is declared by a loop that runs once, so that the body is an ordinary statement.
#define RP__ONCE(query, ...) for (__VA_ARGS__; query.cursor_.in_row; query.cursor_.in_row = false)
#define RP__BIND(query, i, access, qualifier, T, name, function)                                   \
    RP__ONCE(query, qualifier T *const name RP__UNUSED =                                           \
                        (RP__CHECK_##access(T), function(&query.cursor_, i, rp__stride_##T)))
#define RP__BIND_NONE(...)
#define RP__BIND_FILTER(...)
#define RP__BIND_SWARM(...)
#define RP__BIND_VALUE(query, i, access, qualifier, T, name, ...)                                  \
    RP__BIND(query, i, access, qualifier, T, name, rp__cursor_value)
#define RP__BIND_OPTIONAL(query, i, access, qualifier, T, name, ...)                               \
    RP__BIND(query, i, access, qualifier, T, name, rp__cursor_optional)

// clang-format off
#define RP__BEGIN(source) _Generic((source), rp_job *: rp_job_query_begin, default: rp_query_begin)
#define RP__FOR_EACH(source, name, query, ...)                                                     \
    for (rp_query query, *query##_begun RP__UNUSED =                                               \
             (RP__BEGIN(source)(source, (const rp_term[])RP__TERMS(__VA_ARGS__), &query), NULL);   \
         !query.cursor_.broke && (query.cursor_.in_row = rp_query_next(&query));)                  \
        RP__ONCE(query, const rp_actor name RP__UNUSED = query.actor)                              \
            RP__EACH(RP__BIND, query, __VA_ARGS__)                                                 \
                for (query.cursor_.broke = true; query.cursor_.broke; query.cursor_.broke = false)
// clang-format on

#endif

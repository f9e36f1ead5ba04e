// Queries: loops over the effectively active actors that match some terms, in slot order.
// A query allocates nothing and needs no clean-up.
#ifndef REPRISE_QUERY_H
#define REPRISE_QUERY_H

#include <reprise/detail/query.h>
#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// The terms of RP_FOR_EACH and of systems, each as `RP_READ(T, name)`. `name` becomes a pointer to
/// the value; that of an optional term is null where the actor lacks the component. A resource is
/// read and written like a component that every actor shares.
#define RP_READ(...) (VALUE, READ, const, __VA_ARGS__, , )
#define RP_WRITE(...) (VALUE, WRITE, , __VA_ARGS__, , )
#define RP_READ_OPTIONAL(...) (OPTIONAL, READ_OPTIONAL, const, __VA_ARGS__, , )
#define RP_WRITE_OPTIONAL(...) (OPTIONAL, WRITE_OPTIONAL, , __VA_ARGS__, , )
/// Match only the actors that have the component, or that lack it.
#define RP_WITH(T) (FILTER, WITH, RP_COMPONENT_OF(T))
#define RP_WITHOUT(T) (FILTER, WITHOUT, RP_COMPONENT_OF(T))
/// Also match inactive actors and disabled components.
#define RP_INCLUDE_INACTIVE (FILTER, INCLUDE_INACTIVE, NULL)
/// For a per-row system: it reads `T` of other actors, with rp_job_read.
#define RP_LOOKUP(T) (FILTER, LOOKUP, RP_COMPONENT_OF(T))
/// For a system: it reads or writes a swarm's rows, asks the spatial index, or runs while the world
/// is paused too.
#define RP_READ_SWARM(T) (SWARM, READ_SWARM, T)
#define RP_WRITE_SWARM(T) (SWARM, WRITE_SWARM, T)
#define RP_READ_SPATIAL (FILTER, READ_SPATIAL, NULL)
#define RP_ALWAYS (FILTER, ALWAYS, NULL)

/// Loops over a query of a world or a job; `break` and `continue` work as usual. C only.
///
///     RP_FOR_EACH(world, unit, RP_WRITE(Health, health), RP_WITHOUT(Frozen)) { health->hp++; }
#define RP_FOR_EACH(source, actor, ...) RP__FOR_EACH(source, actor, rp__query_##actor, __VA_ARGS__)

/// A query that is under way. See rp_query_begin.
typedef struct rp_query {
    rp_actor actor; ///< The current row.
    rp__cursor cursor_;
} rp_query;

/// Begins a query whose terms are chosen at run time. They need not outlive the call. If they are
/// refused, the query is empty. The host may change the world while it loops: rows that have gone
/// are skipped, and new ones in higher slots are visited.
RP_API rp_status rp_query_begin(rp_world *world, const rp_term *terms, rp_query *query);

/// The same in a system, which can read and write only what it declared.
RP_API rp_status rp_job_query_begin(rp_job *job, const rp_term *terms, rp_query *query);

/// Moves to the next row. Returns false at the end.
static inline bool rp_query_next(rp_query *query) {
    return rp__cursor_next(&query->cursor_, &query->actor);
}

/// The current row's value for term number `term`. Null for a filter or an absent optional.
static inline void *rp_query_value(const rp_query *query, size_t term) {
    return rp__cursor_optional(&query->cursor_, term, query->cursor_.strides[term]);
}

/// How many actors match.
RP_API size_t rp_query_count(rp_world *world, const rp_term *terms);

RP_END_DECLARATIONS

#endif

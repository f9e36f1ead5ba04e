// Swarms: populations with one schema, stored as one array per field. Rows are not actors: a row
// has only an index, which is stable while it lives and is then used again.
#ifndef REPRISE_SWARM_H
#define REPRISE_SWARM_H

#include <reprise/detail/access.h>
#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// The greatest `capacity` of a swarm.
#define RP_MAX_SWARM_ROWS (1 << 26)

/// No row has this index.
#define RP_NO_INDEX UINT32_MAX

struct rp__swarm_rows;

/// What a declaration with RP_STORAGE_SWARM has beside the type of a row. It has `update` or
/// `integrate` or neither. They run once per tick, after the update systems, by the swarms' names.
typedef struct rp_swarm_rules {
    uint32_t capacity; ///< How many rows can live at once.
    /// Called for each live row, on any thread unless `uses` writes something.
    void (*update)(void *row, rp_job *job, uint32_t index);
    /// Called once, unless the swarm is empty, with the array of each field. See rp_swarm_extent.
    void (*integrate)(void *const *columns, rp_job *job, uint32_t extent);
    /// What its update reads and writes beside its own rows. If this reads the swarm itself, the
    /// job's calls give the rows as they were before the pass.
    const rp_term *uses;
    /// The name of an rp_vec2 or rp_vec3 field. It puts the rows into the spatial index.
    const char *position;
    const char *radius_field; ///< The name of a float field. If it is null, all have `radius`.
    float radius;
    uint32_t layer; ///< That of all its rows.

    void (*rows_)(rp_job *job, const struct rp__swarm_rows *rows); ///< The macros' loop, or null.
} rp_swarm_rules;

// ---- On a world. A row's value is a whole `T`, and `size_bytes` is its size.

/// Makes a row at once, at the lowest free index, which goes to `index` unless that is null.
/// Returns RP_FULL if there is no room.
#define rp_spawn_row(world, T, index, ...)                                                         \
    rp_swarm_spawn(world, RP__SWARM_OF(T), RP__VALUE(T, __VA_ARGS__), 1, index)

/// The same for `count` rows, all or none. Null `rows` means the defaults; `indices` may be null.
#define rp_spawn_rows(world, T, rows, count, indices)                                              \
    rp_swarm_spawn(world, RP__SWARM_OF(T), (const T *){rows}, sizeof(T), count, indices)

/// Ends the row at the next boundary; until then it lives. Doing so twice is harmless.
/// Returns RP_NOT_PRESENT if no row has that index, as a get and a set do.
#define rp_retire_row(world, T, index) rp_swarm_retire(world, RP__SWARM_OF(T), index)

/// Ends all rows at once. Inside a callback or a batch, it retires them.
#define rp_clear_rows(world, T) rp_swarm_clear(world, RP__SWARM_OF(T))

/// Copies a row to `row`, which is a `T *`.
#define rp_get_row(world, T, index, row)                                                           \
    rp_swarm_get(world, RP__SWARM_OF(T), index, (T *){row}, sizeof(T))
/// Overwrites a live row.
#define rp_set_row(world, T, index, ...)                                                           \
    rp_swarm_set(world, RP__SWARM_OF(T), index, RP__VALUE(T, __VA_ARGS__))

/// Tells a pacer to draw the row where this step leaves it, and not on its way there. It moves
/// nothing, and the simulation cannot tell. Returns RP_NOT_PRESENT if no row has that index.
#define rp_teleport_row(world, T, index) rp_swarm_teleport(world, RP__SWARM_OF(T), index)

/// The arrays of all fields, as a `T_const_columns` or a `T_columns`. Each has rp_row_extent
/// elements, in which dead rows are zero; what is written to those is discarded. They are good
/// until the callback returns, or the host next spawns, steps, hashes, snapshots or restores.
/// All are null if the swarm is empty or the call is refused.
#define rp_read_columns(world, T) ((void)RP__SWARM_OF(T), rp__read_columns_##T(world, NULL))
#define rp_get_columns(world, T) ((void)RP__SWARM_OF(T), rp__get_columns_##T(world, NULL))

/// The typed forms of rp_swarm_count, rp_swarm_extent, rp_swarm_alive and rp_swarm_next.
#define rp_row_count(world, T) rp_swarm_count(world, RP__SWARM_OF(T))
#define rp_row_extent(world, T) rp_swarm_extent(world, RP__SWARM_OF(T))
#define rp_row_alive(world, T, index) rp_swarm_alive(world, RP__SWARM_OF(T), index)
#define rp_next_row(world, T, from) rp_swarm_next(world, RP__SWARM_OF(T), from)

/// By descriptor: rp_spawn_rows, rp_retire_row, rp_clear_rows, rp_teleport_row, rp_get_row and
/// rp_set_row.
RP_API rp_status rp_swarm_spawn(rp_world *world, const rp_component *swarm, const void *rows,
                                size_t size_bytes, uint32_t count, uint32_t *indices);
RP_API rp_status rp_swarm_retire(rp_world *world, const rp_component *swarm, uint32_t index);
RP_API rp_status rp_swarm_clear(rp_world *world, const rp_component *swarm);
RP_API rp_status rp_swarm_teleport(rp_world *world, const rp_component *swarm, uint32_t index);
RP_API rp_status rp_swarm_get(rp_world *world, const rp_component *swarm, uint32_t index, void *row,
                              size_t size_bytes);
RP_API rp_status rp_swarm_set(rp_world *world, const rp_component *swarm, uint32_t index,
                              const void *row, size_t size_bytes);

/// These fill `columns` with an array for each of the type's `field_count` fields, in order.
RP_API rp_status rp_swarm_read_columns(rp_world *world, const rp_component *swarm,
                                       const void **columns, size_t field_count);
RP_API rp_status rp_swarm_get_columns(rp_world *world, const rp_component *swarm, void **columns,
                                      size_t field_count);

/// One field's array, by name, or null. Writing one field costs a snapshot less than writing all.
RP_API const void *rp_swarm_read_column(rp_world *world, const rp_component *swarm,
                                        const char *field);
RP_API void *rp_swarm_get_column(rp_world *world, const rp_component *swarm, const char *field);

/// How many rows live, retiring ones included. To this and the next three, an unknown swarm is an
/// empty one.
RP_API uint32_t rp_swarm_count(const rp_world *world, const rp_component *swarm);

/// The highest live index plus one, or zero.
RP_API uint32_t rp_swarm_extent(const rp_world *world, const rp_component *swarm);
/// Whether a row lives at that index.
RP_API bool rp_swarm_alive(const rp_world *world, const rp_component *swarm, uint32_t index);

/// The lowest live index that is at least `from`, or RP_NO_INDEX.
RP_API uint32_t rp_swarm_next(const rp_world *world, const rp_component *swarm, uint32_t from);

/// Loops over the live indices of a world's or a job's swarm, in order. C only.
#define RP_FOR_EACH_ROW(source, T, index)                                                          \
    for (uint32_t index = RP__NEXT_ROW(source, T, 0); index != RP_NO_INDEX;                        \
         index = RP__NEXT_ROW(source, T, index + 1))

// ---- In a job. Values need RP_READ_SWARM(T) or RP_WRITE_SWARM(T); without it, a call raises a
// fault and is refused.

/// As rp_get_row, rp_set_row, rp_read_columns and rp_get_columns.
#define rp_job_get_row(job, T, index, row)                                                         \
    rp_job_swarm_get(job, RP__SWARM_OF(T), index, (T *){row}, sizeof(T))
#define rp_job_set_row(job, T, index, ...)                                                         \
    (RP__ASSERT_NOT_READ_ONLY(T),                                                                  \
     rp_job_swarm_set(job, RP__SWARM_OF(T), index, RP__VALUE(T, __VA_ARGS__)))
#define rp_job_read_columns(job, T) ((void)RP__SWARM_OF(T), rp__read_columns_##T(NULL, job))
#define rp_job_get_columns(job, T)                                                                 \
    (RP__ASSERT_NOT_READ_ONLY(T), (void)RP__SWARM_OF(T), rp__get_columns_##T(NULL, job))

/// As rp_row_count, rp_row_extent, rp_row_alive and rp_next_row. Which rows live cannot change
/// while a job runs, so these need no declaration.
#define rp_job_row_count(job, T) rp_job_swarm_count(job, RP__SWARM_OF(T))
#define rp_job_row_extent(job, T) rp_job_swarm_extent(job, RP__SWARM_OF(T))
#define rp_job_row_alive(job, T, index) rp_job_swarm_alive(job, RP__SWARM_OF(T), index)
#define rp_job_next_row(job, T, from) rp_job_swarm_next(job, RP__SWARM_OF(T), from)

/// See rp_teleport_row. It needs no declaration, and ignores an index at which no row lives.
#define rp_job_teleport_row(job, T, index) rp_job_swarm_teleport(job, RP__SWARM_OF(T), index)

/// These go into the job's command buffer, and need no declaration either. A spawn into a swarm
/// that is full by then fails and is logged; rows that retire at the same boundary still count.
/// Retiring an index at which no row lives does nothing.
#define rp_queue_spawn_row(job, T, ...)                                                            \
    rp_queue_swarm_spawn(job, RP__SWARM_OF(T), RP__VALUE(T, __VA_ARGS__))
#define rp_queue_retire_row(job, T, index) rp_queue_swarm_retire(job, RP__SWARM_OF(T), index)
#define rp_queue_clear_rows(job, T) rp_queue_swarm_clear(job, RP__SWARM_OF(T))

/// The macros of this section, by descriptor.
RP_API rp_status rp_job_swarm_get(rp_job *job, const rp_component *swarm, uint32_t index, void *row,
                                  size_t size_bytes);
RP_API rp_status rp_job_swarm_set(rp_job *job, const rp_component *swarm, uint32_t index,
                                  const void *row, size_t size_bytes);
RP_API rp_status rp_job_swarm_read_columns(rp_job *job, const rp_component *swarm,
                                           const void **columns, size_t field_count);
RP_API rp_status rp_job_swarm_get_columns(rp_job *job, const rp_component *swarm, void **columns,
                                          size_t field_count);
RP_API uint32_t rp_job_swarm_count(const rp_job *job, const rp_component *swarm);
RP_API uint32_t rp_job_swarm_extent(const rp_job *job, const rp_component *swarm);
RP_API bool rp_job_swarm_alive(const rp_job *job, const rp_component *swarm, uint32_t index);
RP_API uint32_t rp_job_swarm_next(const rp_job *job, const rp_component *swarm, uint32_t from);
RP_API void rp_job_swarm_teleport(rp_job *job, const rp_component *swarm, uint32_t index);
RP_API void rp_queue_swarm_spawn(rp_job *job, const rp_component *swarm, const void *row,
                                 size_t size_bytes);
RP_API void rp_queue_swarm_retire(rp_job *job, const rp_component *swarm, uint32_t index);
RP_API void rp_queue_swarm_clear(rp_job *job, const rp_component *swarm);

RP_END_DECLARATIONS

#ifndef __cplusplus
#include <reprise/detail/swarm.h>

/// RP_SWARM(T, fields...) declares `T`, which is one row as a value, and `T_columns` and
/// `T_const_columns`, which have a pointer for each field.
#define RP_SWARM(T, ...) RP__SWARM(T, __VA_ARGS__)

/// Defines a swarm. Options: .name, .defaults, .always and those of rp_swarm_rules, of which
/// .capacity is required. The hooks are `update(T *self, rp_job *job, uint32_t index)` and
/// `integrate(T_columns columns, rp_job *job, uint32_t extent)`.
#define RP_DEFINE_SWARM(...)                                                                       \
    RP__DEFINE_SWARM(RP__FIRST(__VA_ARGS__, ~), .self_ = &rp__declared_##__VA_ARGS__)

/// A swarm's `.uses`: RP_USES(RP_READ(Wind), RP_LOOKUP(Health), RP_READ_SPATIAL).
#define RP_USES(...) ((const rp_term[])RP__TERMS(__VA_ARGS__))
#endif

#endif

// Finding actors and swarm rows by where they are, and copying out where all actors are.
// A query covers the effectively active actors that have rp_spatial, and the live rows of swarms
// that name a position and whose layer is presented. Each is a sphere. Results follow from the
// world's state alone, and have the same bits on every platform.
#ifndef REPRISE_SPATIAL_H
#define REPRISE_SPATIAL_H

#include <reprise/transform.h>

RP_BEGIN_DECLARATIONS

/// The component "spatial", which puts an actor into the spatial index as a sphere around its
/// global position. Scale does not change the radius. A negative or NaN radius counts as zero, and
/// an actor whose position is not finite is never found.
typedef struct rp_spatial {
    float radius;
} rp_spatial;

RP_API extern const rp_type rp__type_rp_spatial;
RP_API extern rp_component rp__declared_rp_spatial;
RP__DECLARE_TRAITS(rp_spatial, RP_STORAGE_ATTACHABLE, sizeof(rp_spatial));

/// What a query may find. All-zero, or a null pointer in its place, means everything.
typedef struct rp_spatial_filter {
    uint64_t layers; ///< Bit `n` admits layer `n`. Zero admits all.
    const char *tag; ///< Only actors with this tag, and so no rows.
    rp_actor ignore; ///< Not this actor.
    /// If either of these is set, only what they name: actors, one swarm's rows, or both.
    bool actors;
    const rp_component *swarm; ///< RP_COMPONENT_OF(the swarm).
} rp_spatial_filter;

/// An actor or a swarm's row that a query found.
typedef struct rp_hit {
    rp_actor actor;            ///< Null for a row.
    const rp_component *swarm; ///< Null for an actor.
    uint32_t row;              ///< Zero for an actor.
    rp_vec3 position;          ///< Its centre. That of a row with an rp_vec2 has a `z` of zero.
    float radius;
    float distance; ///< Each query says what this measures.
} rp_hit;

// Each query writes at most `capacity` hits, and returns how many it wrote. They are in order of
// `distance`; among equals, actors come first by slot, and then rows by swarm name and index. If
// there are more, the first in that order are kept. Touching counts as overlapping. A query with a
// NaN, a negative size, or a point that is not finite finds nothing.

/// What overlaps a sphere. `distance` is between the centres.
RP_API size_t rp_find_in_sphere(rp_world *world, rp_vec3 center, float radius,
                                const rp_spatial_filter *filter, rp_hit *hits, size_t capacity);

/// What overlaps the axis-aligned box between two corners, which may be infinite. `distance` is
/// from the box to the hit's centre, and so zero for a centre inside it.
RP_API size_t rp_find_in_box(rp_world *world, rp_vec3 low, rp_vec3 high,
                             const rp_spatial_filter *filter, rp_hit *hits, size_t capacity);

/// What a sphere of `radius`, which may be zero, touches on its way from `from` to `to`.
/// `distance` is how far it has gone at the first touch.
RP_API size_t rp_find_on_segment(rp_world *world, rp_vec3 from, rp_vec3 to, float radius,
                                 const rp_spatial_filter *filter, rp_hit *hits, size_t capacity);

/// For rp_find_nearest: no greatest distance.
#define RP_ANY_DISTANCE __builtin_inff()

/// The `capacity` things whose centres are nearest to `point`, and no further than `max_distance`.
/// `distance` is from the point to the centre. Radii play no part.
RP_API size_t rp_find_nearest(rp_world *world, rp_vec3 point, float max_distance,
                              const rp_spatial_filter *filter, rp_hit *hits, size_t capacity);

/// The same for a job, which must have declared RP_READ_SPATIAL or it faults. It finds things as
/// they were before it, and the systems that overlap it, began.
RP_API size_t rp_job_find_in_sphere(rp_job *job, rp_vec3 center, float radius,
                                    const rp_spatial_filter *filter, rp_hit *hits, size_t capacity);
RP_API size_t rp_job_find_in_box(rp_job *job, rp_vec3 low, rp_vec3 high,
                                 const rp_spatial_filter *filter, rp_hit *hits, size_t capacity);
RP_API size_t rp_job_find_on_segment(rp_job *job, rp_vec3 from, rp_vec3 to, float radius,
                                     const rp_spatial_filter *filter, rp_hit *hits,
                                     size_t capacity);
RP_API size_t rp_job_find_nearest(rp_job *job, rp_vec3 point, float max_distance,
                                  const rp_spatial_filter *filter, rp_hit *hits, size_t capacity);

/// One actor in an actor snapshot. It points to nothing, so any thread can read it at any time.
typedef struct rp_actor_record {
    rp_actor actor;
    rp_vec3 position; ///< As rp_global_position gives it.
    rp_quat rotation; ///< As rp_global_rotation gives it.
    uint32_t layer;
    bool active;             ///< Its own flag.
    bool effectively_active; ///< See rp_effectively_active.
} rp_actor_record;

/// Takes an actor snapshot: writes a record of each actor, active or not, in slot order, until
/// `capacity` is reached. Returns how many it wrote. rp_world_get_stats counts the actors.
RP_API size_t rp_snapshot_actors(rp_world *world, rp_actor_record *records, size_t capacity);

/// The record of `actor` among those that rp_snapshot_actors wrote, or null. A binary search.
RP_API const rp_actor_record *rp_actor_record_find(const rp_actor_record *records, size_t count,
                                                   rp_actor actor);

RP_END_DECLARATIONS

#endif

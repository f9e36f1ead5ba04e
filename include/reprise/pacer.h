// Running a world by the clock, and drawing it between two steps. A pacer is no part of the world's
// state, and changes no hash. These calls are for the host, between ticks, and need only the core.
#ifndef REPRISE_PACER_H
#define REPRISE_PACER_H

#include <reprise/math.h>
#include <reprise/world.h>

RP_BEGIN_DECLARATIONS

/// Steps one world as time passes, and remembers the step before the latest.
typedef struct rp_pacer rp_pacer;

/// For rp_pacer_create.
typedef struct rp_pacer_options {
    /// Gives the input and runs one tick, in place of rp_world_step. It may leave the world as it
    /// is, and what is drawn then stands still. It may also restore it and run many ticks: the
    /// previous step is the world as it was before the last of them.
    rp_status (*step)(void *context, rp_world *world);
    void *context;
    /// How many steps one advance may take; more time than that is dropped. Zero means 8.
    uint32_t max_steps;
} rp_pacer_options;

/// A pacer for `world`. Destroy it before the world, which gives it its memory. `options` may be
/// null. Returns null on failure, with the reason in rp_world_error.
RP_API rp_pacer *rp_pacer_create(rp_world *world, const rp_pacer_options *options);

/// Frees the pacer. Null is ignored.
RP_API void rp_pacer_destroy(rp_pacer *pacer);

/// Lets `seconds` pass, and runs each fixed step that has come due. Unless it is null, `fraction`
/// gets how far the clock is from the previous step to the latest, from 0 to 1. Returns the status
/// of the first step that fails, which is the last that it runs.
RP_API rp_status rp_pacer_advance(rp_pacer *pacer, double seconds, float *fraction);

/// Forgets the previous step, so that everything has jumped until the next. A restore and a load
/// of the whole world do this too.
RP_API void rp_pacer_reset(rp_pacer *pacer);

/// The actor's component as it was before the latest step, or null if it had none then. It lasts
/// until the next tick, restore or reset. Its native fields are zero, and the texts of its strings
/// may have been reclaimed.
#define rp_previous(pacer, actor, T)                                                               \
    ((const T *)rp_pacer_previous(pacer, actor, RP_COMPONENT_OF(T)))
RP_API const void *rp_pacer_previous(rp_pacer *pacer, rp_actor actor,
                                     const rp_component *component);

/// Whether the actor is new or was teleported in the latest step, or an ancestor was.
RP_API bool rp_pacer_jumped(rp_pacer *pacer, rp_actor actor);

/// Where to draw the actor: its pose in the world's frame, at the fraction of the last advance.
/// One that has jumped is drawn where it is.
RP_API rp_affine rp_pacer_matrix(rp_pacer *pacer, rp_actor actor);

/// Copies the row as it was before the latest step. RP_NOT_PRESENT if it did not live then.
RP_API rp_status rp_pacer_previous_row(rp_pacer *pacer, const rp_component *swarm, uint32_t index,
                                       void *row, size_t size_bytes);

/// Whether the row is new or was teleported in the latest step. A row is new also if another had
/// its index before that step.
RP_API bool rp_pacer_row_jumped(rp_pacer *pacer, const rp_component *swarm, uint32_t index);

/// Where to draw the live rows of a swarm that has a `position`, in the order of their indices.
/// Writes at most `capacity` positions, and returns how many rows live, or zero for any other type.
RP_API uint32_t rp_pacer_row_positions(rp_pacer *pacer, const rp_component *swarm,
                                       rp_vec3 *positions, uint32_t capacity);

RP_END_DECLARATIONS

#endif

// How a tool attends a world: it is told of steps, may hold them back, and can ask cheaply what has
// been written. Nothing here is state or changes a result. All calls are for the idle host.
#ifndef REPRISE_WORLD_ATTENDANT_H
#define REPRISE_WORLD_ATTENDANT_H

#include <reprise/game.h>
#include <reprise/world.h>

// Each callback may be null, and may remove its own attendant. A fork has no attendants.
typedef struct rp_attendant {
    void *context;
    // Asked once for each step, even of a world that a fault has stopped, and before the rules'
    // bots if they run first. True holds the step: it drops the waiting input, keeps commands and
    // tweaks, and returns RP_OK with no tick run. The world is idle, so this may seek, tweak, or
    // step; such a step is not asked about.
    bool (*before_step)(void *context, rp_world *world);
    // A tick is about to run, with the intake as it stands. This must only read.
    void (*before_tick)(void *context, rp_world *world, int64_t duration);
    // A tick has run, and has been recorded.
    void (*after_step)(void *context, rp_world *world);
    // A restore, a load or a seek has replaced the state.
    void (*restored)(void *context, rp_world *world);
    // It comes from inside ticks too, so it must not call the world, but for rp_world_tick.
    void (*log)(void *context, rp_world *world, rp_log_level level, const char *line);
    // The world is about to be destroyed, and this attendant has been removed.
    void (*end)(void *context, rp_world *world);
    struct rp_attendant *next; // The world's to set.
} rp_attendant;

// The attendant stays where it is until it is removed. They are called in the order of adding.
void rp_add_attendant(rp_world *world, rp_attendant *attendant);
// Does nothing for one that the world does not have.
void rp_remove_attendant(rp_world *world, rp_attendant *attendant);

// Whether the next step will be held. The attendants are asked now, and not again for that step.
// This is for a host that must not give commands to a step that will not run.
bool rp_will_hold(rp_world *world);

// As rp_world_step_by, but no attendant is asked.
rp_status rp_step_unheld(rp_world *world, int64_t duration);

// The questions below count all writable access, to a whole block at a time, and restores. So they
// may report a change where there is none, and never miss one.

// Whether the actor's components, labels or place, or its ancestors' transforms, have been written
// since this was last asked of any actor in their tiles. So it serves one asker, about one actor.
// True for a dead actor.
bool rp_actor_was_written(rp_world *world, rp_actor actor);

// A number that changes whenever a resource, or any row of a swarm, is written.
uint64_t rp_type_version(rp_world *world, const rp_component *type);

// The same for actors being spawned, despawned, reparented, renamed, tagged or (de)activated.
uint64_t rp_tree_version(rp_world *world);

// The same for any column at all.
uint64_t rp_columns_version(rp_world *world);

// Whether the actor has the component, and neither its type nor its scene or prefab entry gave it.
bool rp_was_added_later(const rp_world *world, rp_actor actor, const rp_component *component);

// As rp_issue_tweak, for a caller that has checked the ranges of the numbers that it chose. The
// rest of a struct or a list is as the game had it, which may be out of range.
rp_status rp_issue_judged_tweak(rp_world *world, rp_actor actor, const char *component,
                                const char *path, const rp_type *type, const void *value,
                                size_t size_bytes);

// A tweak that waits for the next tick. Its pointers last until the intake changes.
typedef struct rp_waiting_tweak {
    rp_actor actor; // Null for a resource.
    const rp_component *component;
    const char *path;
    const void *value;
} rp_waiting_tweak;

// Goes through them in the order of issue. `*cursor` begins at zero. False past the last.
bool rp_next_tweak(const rp_world *world, size_t *cursor, rp_waiting_tweak *tweak);

// The world's own side of all this.

// Begins a step: asks, unless rp_will_hold has, and drops the input if the step is held.
bool rp_hold_step(rp_world *world);
void rp_tell_before_tick(rp_world *world, int64_t duration);
void rp_tell_after_step(rp_world *world);
void rp_tell_restored(rp_world *world);
void rp_tell_log(rp_world *world, rp_log_level level, const char *line);
void rp_dismiss_attendants(rp_world *world);

#endif

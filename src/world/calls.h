// Calling the game's code, and reporting what goes wrong.
#ifndef REPRISE_WORLD_CALLS_H
#define REPRISE_WORLD_CALLS_H

#include "base/os.h"
#include "world/world.h"

// An origin names running code: one of these in the high half, and an id in the low. Zero is the
// host.
typedef enum rp_callback {
    RP_CALL_HOST,
    RP_CALL_FIXED_UPDATE, // These three are in the order of rp_phase.
    RP_CALL_UPDATE,
    RP_CALL_LATE_UPDATE,
    RP_CALL_AWAKE,
    RP_CALL_START,
    RP_CALL_ON_ENABLE,
    RP_CALL_ON_DISABLE,
    RP_CALL_ON_DESTROY,
    RP_CALL_ON_CHANGED,
    RP_CALL_SUSPEND,
    RP_CALL_RESUME,
    RP_CALL_DEINIT,
    RP_CALL_ON_MESSAGE,
    RP_CALL_PARALLEL_FIXED_UPDATE, // And so are these three.
    RP_CALL_PARALLEL_UPDATE,
    RP_CALL_PARALLEL_LATE_UPDATE,
    RP_CALL_INTEGRATE,
    RP_CALL_RUN,
    RP_CALL_INIT,
    RP_CALL_RELEASE,
    RP_CALL_TIMER, // No code, but the sender of a delayed message.
    RP_CALL_SYSTEM,
    RP_CALL_SAVED, // Whatever queued a command that has come from a save.
    RP_CALL_ON_COLLISION,
    RP_CALL_ON_ANIMATION_EVENT,
    RP_CALL_MID_UPDATE,
    RP_CALL_ON_ENVIRONMENT_PREVIEW,
    RP_CALL_TWEAK // No code either.
} rp_callback;

#define RP_NO_SLOT UINT32_MAX

static inline uint32_t rp_origin(rp_callback callback, uint32_t id) {
    return (uint32_t)callback << 16 | id;
}

// A number for the type or system whose code this is. It is where `disabled` has it.
static inline uint32_t rp_code_index(const rp_world *world, uint32_t origin) {
    return (origin & 0xFFFF) + (origin >> 16 == RP_CALL_SYSTEM ? world->game->component_count : 0);
}

// The world whose callback this thread is in, or null.
extern _Thread_local rp_world *rp_calling_world;

// What was running before a callback.
typedef struct rp_caller {
    rp_world *world;
    uint64_t slot;
    uint32_t origin;
    bool deferring;
    bool faulted;
} rp_caller;

// Whether this type's hooks, or this system past the types, may still run.
static inline bool rp_may_run(const rp_world *world, uint32_t index) {
    return !world->state.stopped && !world->disabled[index];
}

// The same for a type's tick hooks, which a pause stops.
static inline bool rp_may_tick(const rp_world *world, uint32_t id) {
    return rp_may_run(world, id) &&
           (!world->state.tick.paused || world->game->components[id].descriptor->always);
}

void rp_change_writer(rp_world *world, uint32_t origin);

// Says whose writes follow. Call it before they mark any block, and never inside a callback that
// may hold a pointer to write through. All that happens between ticks is the host's.
static inline void rp_attribute(rp_world *world, uint32_t origin) {
    if (RP__UNLIKELY(world->observer) && origin != world->writer && world->ticking)
        rp_change_writer(world, origin);
}

static inline rp_caller rp_enter(rp_world *world, rp_callback callback, uint32_t id,
                                 uint32_t slot) {
    rp__head *head = &world->store.head;
    rp_caller caller = {rp_calling_world, head->hooked_slot, world->origin, world->deferring,
                        world->faulted};
    if (RP__UNLIKELY(world->observer) && !world->origin && !world->sealed && !world->journal.open)
        rp_attribute(world, rp_origin(callback, id));
    if (RP__UNLIKELY(world->profiling) && !world->origin)
        world->profile.entered = rp_os_clock_nanoseconds();
    rp_calling_world = world;
    world->origin = rp_origin(callback, id);
    world->faulted = head->interrupted = false;
    head->hooked_slot = slot;
    rp_defer(world);
    return caller;
}

// The slot of the actor whose hook is running, or RP_NO_SLOT.
static inline uint32_t rp_hooked_slot(const rp_world *world) {
    return world->origin ? (uint32_t)world->store.head.hooked_slot : RP_NO_SLOT;
}

static inline rp_actor rp_hooked_actor(const rp_world *world) {
    uint32_t slot = rp_hooked_slot(world);
    return slot != RP_NO_SLOT ? rp_actor_in(world, slot) : RP_NULL_ACTOR;
}

void rp_leave_slowly(rp_world *world, rp_caller caller);

// Lets any fault take effect.
static inline void rp_leave(rp_world *world, rp_caller caller) {
    if (RP__UNLIKELY(world->faulted || caller.origin || world->profiling))
        rp_leave_slowly(world, caller);
    rp_calling_world = caller.world;
    world->origin = caller.origin;
    world->store.head.hooked_slot = caller.slot;
    world->deferring = caller.deferring;
}

// While the world is sealed, it refuses structural changes and all that only an idle host may do.
typedef struct rp_seal {
    bool sealed, deferring, read_only, guarded;
} rp_seal;

static inline rp_seal rp_seal_of(const rp_world *world) {
    return (rp_seal){world->sealed, world->deferring, world->read_only, world->guarded};
}

// The code that runs under the seal finds the world the same whether or not it is being recorded.
static inline rp_seal rp_seal_world(rp_world *world) {
    rp_seal before = rp_seal_of(world);
    if (RP__UNLIKELY(world->guarded)) {
        world->guarded = world->read_only = false;
        rp_update_open_slots(world);
    }
    world->sealed = true;
    rp_defer(world);
    return before;
}

// For code that is no part of the simulation, since a rollback does not repeat it as it was.
static inline rp_seal rp_seal_for_reading(rp_world *world) {
    rp_seal before = rp_seal_world(world);
    world->read_only = true;
    rp_update_open_slots(world);
    return before;
}

static inline void rp_unseal_world(rp_world *world, rp_seal before) {
    world->sealed = before.sealed;
    world->deferring = before.deferring;
    world->guarded = before.guarded;
    if (world->read_only != before.read_only) {
        world->read_only = before.read_only;
        rp_update_open_slots(world);
    }
}

// Raises or lowers the seal that keeps the idle host from writing to a world that is
// recorded or in a session.
static inline void rp_guard(rp_world *world, bool guarded) {
    if (guarded)
        rp_defer(world);
    rp_unseal_world(world, (rp_seal){guarded, guarded, guarded, guarded});
}

// Begins a recording of an idle world, or with null ends it.
static inline void rp_set_recorder(rp_world *world, rp_recorder *recorder) {
    world->recorder = recorder;
    rp_guard(world, recorder != NULL);
}

static inline bool rp_is_logged(const rp_world *world) {
    return world->options.logger.write || world->attendants;
}

// Logs the lines that were held back.
void rp_release_log(rp_world *world, const rp_buffer *held);

// Raises a fault of the job on this thread, which has called the world to `what`. Returns true.
bool rp_catch_trespass(const rp_world *world, const char *what);

// Whether a call on the world must be refused because jobs are running. Nothing else need be done
// for that, and nothing may be written to the world.
static inline bool rp_is_barred(const rp_world *world, const char *what) {
    return RP__UNLIKELY(world->in_jobs) && rp_catch_trespass(world, what);
}

// Sets and logs the error for a write to a world that is read-only. Returns true.
bool rp_refuse_write(rp_world *world, const char *what);

// The same as rp_is_barred, for a call that writes.
static inline bool rp_is_write_barred(rp_world *world, const char *what) {
    return rp_is_barred(world, what) ||
           (RP__UNLIKELY(world->read_only) && rp_refuse_write(world, what));
}

// Such as `gun.update`, `system shoot` or `the host`.
typedef struct rp_origin_text {
    char text[160];
} rp_origin_text;
rp_origin_text rp_describe_origin(const rp_world *world, uint32_t origin);

// The actor's id in quotes, or its handle if it has none.
typedef struct rp_actor_label {
    char text[136];
} rp_actor_label;
rp_actor_label rp_describe_actor(const rp_world *world, rp_actor actor);

// Raises a fault of the running code on `actor`. `reason` follows those two with no separator.
void rp_raise(rp_world *world, rp_actor actor, const char *reason);

// Records a refusal and returns its status. Games test statuses in hot loops, so the message is
// not made until it is asked for. `verb` is such as "add"; `component` may be RP_NO_ID.
rp_status rp_refuse(rp_world *world, rp_status status, const char *verb, rp_actor actor,
                    uint32_t component);

rp_status rp_out_of_memory(rp_world *world);

// RP_OK if the host is calling, outside any batch or load. `what` is such as "step".
rp_status rp_check_idle(rp_world *world, const char *what);

// The same for a change that a replay would not hold, which a recording therefore refuses too.
rp_status rp_check_changeable(rp_world *world, const char *what);

// Returns RP_FAULT, with the report of the fault that stopped the world.
rp_status rp_report_stop(rp_world *world);

// Sets the error for a type that is not one of the game's of that kind, and returns its status.
rp_status rp_unknown_type(rp_world *world, const rp_component *type, rp_storage storage);

// Finds the type, which must be of that kind, and checks that `value` is one of it.
rp_status rp_check_value(rp_world *world, const rp_component *type, rp_storage storage,
                         const void *value, size_t size_bytes, const rp_component_info **info);

// For a failed lookup by name: sets an error with the nearest name, and returns its status.
rp_status rp_unknown_component(rp_world *world, const char *name);

#endif

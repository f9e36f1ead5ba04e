// Calling the game's code, and reporting what goes wrong.
#ifndef REPRISE_WORLD_CALLS_H
#define REPRISE_WORLD_CALLS_H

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
    RP_CALL_SYSTEM
} rp_callback;

#define RP_NO_SLOT UINT32_MAX

// What was running before a callback.
typedef struct rp_caller {
    uint64_t slot;
    uint32_t origin;
    bool deferring;
    bool faulted;
} rp_caller;

// Whether this component's hooks, or this system past the components, may still run.
static inline bool rp_may_run(const rp_world *world, uint32_t index) {
    return !world->state.stopped && !world->disabled[index];
}

static inline rp_caller rp_enter(rp_world *world, rp_callback callback, uint32_t id,
                                 uint32_t slot) {
    rp__head *head = &world->store.head;
    rp_caller caller = {head->hooked_slot, world->origin, world->deferring, world->faulted};
    world->origin = (uint32_t)callback << 16 | id;
    world->faulted = head->interrupted = false;
    head->hooked_slot = slot;
    rp_defer(world);
    return caller;
}

// The actor whose hook is running, or null.
static inline rp_actor rp_hooked_actor(const rp_world *world) {
    uint32_t slot = (uint32_t)world->store.head.hooked_slot;
    return world->origin && slot != RP_NO_SLOT ? rp_actor_in(world, slot) : RP_NULL_ACTOR;
}

void rp_leave_slowly(rp_world *world, rp_caller caller);

// Lets any fault take effect.
static inline void rp_leave(rp_world *world, rp_caller caller) {
    if (RP__UNLIKELY(world->faulted || caller.origin))
        rp_leave_slowly(world, caller);
    world->origin = caller.origin;
    world->store.head.hooked_slot = caller.slot;
    world->deferring = caller.deferring;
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

// Returns RP_FAULT, with the report of the fault that stopped the world.
rp_status rp_report_stop(rp_world *world);

// For a failed lookup by name: sets an error with the nearest name, and returns its status.
rp_status rp_unknown_component(rp_world *world, const char *name);

#endif

// Which calls the model refuses. It keeps no projection, and reads the whole queue each time.
#include "model.h"

// The latest queued change of the actor's parent before position `end`, or null.
static const call *queued_move(const model *world, rp_actor handle, uint32_t end) {
    for (uint32_t i = end; i-- > world->applied;) {
        const call *queued = &world->queue[i].request;
        if (queued->kind == CALL_SET_PARENT && rp_actor_equal(queued->target, handle))
            return queued;
    }
    return NULL;
}

// Whether a queued despawn takes the actor, in the tree that earlier moves make.
static bool is_doomed(model *world, rp_actor handle) {
    for (uint32_t i = world->applied; i < world->queued; i++) {
        const call *queued = &world->queue[i].request;
        if (queued->kind != CALL_DESPAWN)
            continue;
        rp_actor up = handle;
        // A system's commands are not yet checked, so the queue itself can hold a cycle.
        for (uint32_t steps = 0; steps < SLOT_COUNT && model_reserved(world, up); steps++) {
            if (rp_actor_equal(up, queued->target))
                return true;
            const call *move = queued_move(world, up, i);
            up = move ? move->other : world->actors[up.index].parent;
        }
    }
    return false;
}

bool model_is_retiring(model *world, rp_actor handle) {
    const model_actor *actor = model_reserved(world, handle);
    return actor && (actor->dying || is_doomed(world, handle));
}

static bool has_component(const model *world, rp_actor handle, uint32_t component, bool projected) {
    const model_actor *actor = &world->actors[handle.index];
    bool has = actor->life == RESERVED ? model_type_lists(actor->type, component)
                                       : actor->instances[component].present;
    for (uint32_t i = world->applied; projected && component != BODY && i < world->queued; i++) {
        const call *queued = &world->queue[i].request;
        if (rp_actor_equal(queued->target, handle) && queued->subject == component &&
            (queued->kind == CALL_ADD || queued->kind == CALL_PUT || queued->kind == CALL_REMOVE))
            has = queued->kind != CALL_REMOVE;
    }
    return has;
}

static bool requires(uint32_t component, uint32_t other) {
    return (component == LAMP && other == HEALTH) || (component == CHARM && other == FUSSY);
}

static rp_status check_membership(const bool *has, call_kind kind, uint32_t component) {
    if (kind == CALL_PUT && has[component])
        return RP_OK;
    if (component == BODY)
        return RP_NOT_ATTACHABLE;
    if (kind == CALL_REMOVE ? !has[component] : has[component])
        return kind == CALL_REMOVE ? RP_NOT_PRESENT : RP_ALREADY_PRESENT;
    for (uint32_t other = 0; other < COMPONENT_COUNT; other++) {
        if (kind == CALL_REMOVE && has[other] && requires(other, component))
            return RP_REQUIRED_BY_OTHER;
        if (kind != CALL_REMOVE && !has[other] && requires(component, other))
            return RP_DEPENDENCY_MISSING;
    }
    return RP_OK;
}

static bool exists(model *world, rp_actor handle, bool projected) {
    return projected ? model_reserved(world, handle) : model_alive(world, handle);
}

static rp_status check_parent(model *world, rp_actor child, rp_actor parent, bool projected) {
    if (!rp_actor_is_null(parent) && !exists(world, parent, projected))
        return RP_NOT_IN_WORLD;
    // A system's commands are not yet checked, so the queue itself can hold a cycle.
    for (uint32_t steps = 0; steps < SLOT_COUNT && exists(world, parent, projected); steps++) {
        if (rp_actor_equal(parent, child))
            return RP_CYCLE;
        const call *move = projected ? queued_move(world, parent, world->queued) : NULL;
        parent = move ? move->other : world->actors[parent.index].parent;
    }
    return RP_OK;
}

rp_status model_check(model *world, const call *request, bool projected) {
    if (request->kind == CALL_PRESENT_LAYER)
        return RP_OK;
    if (!exists(world, request->target, projected))
        return RP_NOT_IN_WORLD;
    bool has[COMPONENT_COUNT];
    for (uint32_t i = 0; i < COMPONENT_COUNT; i++)
        has[i] = has_component(world, request->target, i, projected);
    switch (request->kind) {
    case CALL_ADD:
    case CALL_REMOVE:
    case CALL_PUT:
        return check_membership(has, request->kind, request->subject);
    case CALL_SET_ENABLED:
        return has[LAMP] ? RP_OK : RP_NOT_PRESENT;
    case CALL_SET_PARENT:
        return check_parent(world, request->target, request->other, projected);
    default:
        return RP_OK;
    }
}

// The hooks that physics, animation and an editor set off.
#include <reprise/hooks.h>

#include "world/calls.h"
#include "world/commands.h"
#include "world/journal.h"

static bool has_hook(const rp_component *type, rp_callback callback) {
    return callback == RP_CALL_ON_COLLISION         ? type->on_collision != NULL
           : callback == RP_CALL_ON_ANIMATION_EVENT ? type->on_animation_event != NULL
                                                    : type->on_environment_preview != NULL;
}

// A chronicle can name the hooks in place of their caller only if that keeps no pointer to write
// through afterwards. The engine's own code keeps none.
static bool credits_hooks(const rp_world *world) {
    if (!world->observer || !world->origin || world->writer != world->origin || world->journal.open)
        return false;
    uint32_t index = rp_code_index(world, world->origin);
    return index < world->game->component_count &&
           world->game->components[index].descriptor->built_in;
}

static rp_status call_hooks(rp_world *world, rp_actor actor, rp_callback callback,
                            const void *news) {
    uint16_t ids[RP_MAX_COMPONENTS];
    uint32_t slot = actor.index;
    uint32_t count = rp_tile_components(world, slot >> 6, world->game->notified_set, ids);
    bool credited = credits_hooks(world);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = ids[i];
        const rp_component *type = world->game->components[id].descriptor;
        if (!has_hook(type, callback) || !rp_store_has(&world->store, id, slot) ||
            rp_has_flag(world, id, RP_ASLEEP, slot) || !rp_may_run(world, id))
            continue;
        if (!rp_journal_note(world, id, slot >> 6))
            return rp_out_of_memory(world);
        if (credited)
            rp_attribute(world, rp_origin(callback, id));
        rp_caller caller = rp_enter(world, callback, id, slot);
        void *self = rp_store_write(&world->store, id, slot);
        if (callback == RP_CALL_ON_COLLISION)
            type->on_collision(self, world, actor, news);
        else if (callback == RP_CALL_ON_ANIMATION_EVENT)
            type->on_animation_event(self, world, actor, news);
        else
            type->on_environment_preview(self, world, actor);
        rp_leave(world, caller);
    }
    if (credited)
        rp_attribute(world, world->origin);
    return RP_OK;
}

static rp_status notify(rp_world *world, rp_actor actor, rp_callback callback, const void *news) {
    if (rp_is_write_barred(world, "call a hook"))
        return RP_NOT_ALLOWED;
    if (!world->origin || world->sealed || !news)
        return rp_world_fail(world, news ? RP_NOT_ALLOWED : RP_INVALID_ARGUMENT,
                             "only a hook, a command or a subsystem can report a collision or an "
                             "animation event, and it cannot be null");
    return rp_alive(world, actor) ? call_hooks(world, actor, callback, news) : RP_OK;
}

rp_status rp_notify_collision(rp_world *world, rp_actor actor, const rp_collision *collision) {
    return notify(world, actor, RP_CALL_ON_COLLISION, collision);
}

rp_status rp_notify_animation_event(rp_world *world, rp_actor actor,
                                    const rp_animation_event *event) {
    return notify(world, actor, RP_CALL_ON_ANIMATION_EVENT, event);
}

rp_status rp_notify_environment_preview(rp_world *world, rp_actor actor) {
    rp_status status = rp_check_changeable(world, "preview an environment");
    if (status)
        return status;
    if (world->inert)
        return rp_world_fail(world, RP_NOT_ALLOWED, "no hook runs in a document");
    if (!rp_alive(world, actor))
        return rp_refuse(world, RP_NOT_IN_WORLD, "preview", actor, RP_NO_ID);
    uint64_t faults = world->stats.faults;
    status = call_hooks(world, actor, RP_CALL_ON_ENVIRONMENT_PREVIEW, NULL);
    rp_boundary(world);
    return world->state.stopped || faults != world->stats.faults ? rp_report_stop(world) : status;
}

// The hooks that physics and animation set off.
#include <reprise/hooks.h>

#include "world/calls.h"
#include "world/journal.h"

static rp_status notify(rp_world *world, rp_actor actor, rp_callback callback, const void *news) {
    if (rp_is_write_barred(world, "call a hook"))
        return RP_NOT_ALLOWED;
    if (!world->origin || world->sealed || !news)
        return rp_world_fail(world, news ? RP_NOT_ALLOWED : RP_INVALID_ARGUMENT,
                             "only a hook, a command or a subsystem can report a collision or an "
                             "animation event, and it cannot be null");
    if (!rp_alive(world, actor))
        return RP_OK;
    uint16_t ids[RP_MAX_COMPONENTS];
    uint32_t slot = actor.index;
    uint32_t count = rp_tile_components(world, slot >> 6, world->game->notified_set, ids);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = ids[i];
        const rp_component *type = world->game->components[id].descriptor;
        bool collides = callback == RP_CALL_ON_COLLISION;
        if ((collides ? !type->on_collision : !type->on_animation_event) ||
            !rp_store_has(&world->store, id, slot) || rp_has_flag(world, id, RP_ASLEEP, slot) ||
            !rp_may_run(world, id))
            continue;
        if (!rp_journal_note(world, id, slot >> 6))
            return rp_out_of_memory(world);
        rp_caller caller = rp_enter(world, callback, id, slot);
        void *self = rp_store_write(&world->store, id, slot);
        if (collides)
            type->on_collision(self, world, actor, news);
        else
            type->on_animation_event(self, world, actor, news);
        rp_leave(world, caller);
    }
    return RP_OK;
}

rp_status rp_notify_collision(rp_world *world, rp_actor actor, const rp_collision *collision) {
    return notify(world, actor, RP_CALL_ON_COLLISION, collision);
}

rp_status rp_notify_animation_event(rp_world *world, rp_actor actor,
                                    const rp_animation_event *event) {
    return notify(world, actor, RP_CALL_ON_ANIMATION_EVENT, event);
}

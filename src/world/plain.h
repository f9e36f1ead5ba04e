// Short cuts for RP_ADD, RP_PUT and RP_REMOVE of a component with plain membership, and for the
// RP_DESPAWN of an actor that is in no tree. Each either does exactly what the general path would,
// or returns false and changes nothing.
#ifndef REPRISE_WORLD_PLAIN_H
#define REPRISE_WORLD_PLAIN_H

#include "world/plan.h"
#include "world/slots.h"
#include "world/spatial/spatial.h"

static inline bool rp_is_plain(uint32_t traits, rp_operation operation) {
    uint32_t needed = RP_PLAIN_MEMBERSHIP | (operation == RP_PUT ? RP_PLAIN_WRITE : 0);
    return (traits & needed) == needed;
}

static RP__ALWAYS_INLINE bool rp_apply_plainly(rp_world *world, rp_operation operation,
                                               const rp_component_info *info, uint32_t slot,
                                               const char *value) {
    rp__page *page = rp_store_page(&world->store, info->id, slot >> 6);
    bool present = rp__present(page, slot);
    if (operation == RP_REMOVE
            ? !present
            : (present && operation == RP_ADD) || !(page->in_use & rp_bit(slot >> 6)))
        return false;
    if (present && operation == RP_PUT)
        rp__touch(page, slot);
    else
        rp__toggle(world, page, slot);
    if (operation == RP_PUT)
        rp_spatial_note(world);
    if (operation != RP_REMOVE)
        rp_copy_value(rp__value(page, slot, info->size),
                      operation == RP_ADD ? info->defaults : value, info->size);
    return true;
}

// The queue does not grow here, so that the callers need keep nothing across a call.
static inline bool rp_may_queue_plainly(const rp_world *world, size_t value_bytes) {
    return !world->plan_stale && !world->sealed &&
           world->queue.capacity - world->queue.size >=
               rp_command_bytes(&(rp_command){.value_bytes = (uint32_t)value_bytes});
}

static RP__ALWAYS_INLINE char *rp_push_plainly(rp_world *world, rp_operation operation, uint32_t id,
                                               rp_actor actor, uint32_t value_bytes) {
    rp_command *command = (void *)(world->queue.bytes + world->queue.size);
    world->queue.size += rp_command_bytes(&(rp_command){.value_bytes = value_bytes});
    world->pending = true;
    rp_command_write(command, &(rp_command){.operation = (uint8_t)operation,
                                            .id = (uint16_t)id,
                                            .origin = world->origin,
                                            .actor = actor,
                                            .value_bytes = value_bytes});
    return rp_command_value(command);
}

// The actor is alive or, for RP_PUT, may be a queued spawn.
static RP__ALWAYS_INLINE bool rp_queue_plainly(rp_world *world, rp_operation operation,
                                               const rp__cell *cell, rp_actor actor,
                                               const char *value, uint32_t value_bytes) {
    uint32_t slot = actor.index, id = cell->id;
    if (!rp_may_queue_plainly(world, value_bytes) || rp_is_retiring(world, slot))
        return false;
    rp_plan_entry *entry = rp_plan_find(world, slot, id);
    if (!entry && !(entry = rp_plan_add(world, slot, id)))
        return false;
    uint64_t held = cell->pages[slot >> 12]->masks[slot >> 6 & 63];
    bool present = (held | entry->added) & ~entry->removed & rp_bit(slot);
    if (operation != RP_PUT && present != (operation == RP_REMOVE))
        return false;
    rp_plan_membership(entry, slot, operation != RP_REMOVE);
    rp_copy_value(rp_push_plainly(world, operation, id, actor, value_bytes), value, value_bytes);
    return true;
}

static inline bool rp_queue_lone_despawn(rp_world *world, rp_actor actor) {
    uint32_t slot = actor.index;
    if (!rp_alive(world, actor) || !rp_may_queue_plainly(world, 0) || rp_is_retiring(world, slot) ||
        rp_engine_has(world, RP_LINKS, slot) ||
        (rp_planned_tile(world, slot)->adopting & rp_bit(slot)))
        return false;
    world->tiles[slot >> 6].retiring |= rp_bit(slot);
    rp_push_plainly(world, RP_DESPAWN, 0, actor, 0);
    return true;
}

#endif

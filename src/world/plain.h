// Short cuts for RP_ADD, RP_PUT and RP_REMOVE of a component with plain membership, on a live
// actor. Each either does exactly what the general path would, or returns false and changes
// nothing.
#ifndef REPRISE_WORLD_PLAIN_H
#define REPRISE_WORLD_PLAIN_H

#include "world/plan.h"
#include "world/slots.h"
#include "world/spatial.h"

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
            : (present && operation == RP_ADD) || !(page->ready & rp_bit(slot >> 6)))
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

static RP__ALWAYS_INLINE bool rp_queue_plainly(rp_world *world, rp_operation operation,
                                               const rp_component_info *info, rp_actor actor,
                                               const char *value) {
    uint32_t slot = actor.index;
    rp_plan_entry *entry = rp_plan_find(world, slot, info->id);
    if (!entry || world->plan_stale || world->sealed || rp_is_retiring(world, slot))
        return false;
    uint64_t planned =
        (rp_store_mask(&world->store, info->id, slot >> 6) | entry->added) & ~entry->removed;
    bool present = planned & rp_bit(slot);
    rp_command command = {.operation = (uint8_t)operation,
                          .id = (uint16_t)info->id,
                          .origin = world->origin,
                          .actor = actor,
                          .value_bytes = operation == RP_PUT ? info->size : 0};
    if ((operation != RP_PUT && present != (operation == RP_REMOVE)) ||
        !rp_command_append(world, &world->queue, &command, value, NULL))
        return false;
    rp_plan_membership(entry, slot, operation != RP_REMOVE);
    world->pending = true;
    return true;
}

#endif

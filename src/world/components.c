// The public calls on an actor's components, and on resources.
#include "base/message.h"
#include "world/commands.h"
#include "world/fields.h"
#include "world/hierarchy.h"
#include "world/job/job.h"
#include "world/journal.h"
#include "world/plain.h"
#include "world/spatial/spatial.h"

#include <stdio.h>

// A caller that may not write, or whose game command has no memory to journal the block, has every
// right to expect a value. It gets a copy that is nobody's.
static void *open_value(rp_world *world, const rp_component_info *info, uint32_t slot) {
    bool refused = world->read_only && rp_refuse_write(world, "write a value");
    if (RP__UNLIKELY(info->id == world->game->spatial_id))
        rp_spatial_lend(world, rp_store_page(&world->store, info->id, slot >> 6),
                        rp_bit(slot >> 6));
    if (!refused && rp_journal_note(world, info->id, slot >> 6))
        return rp_store_write(&world->store, info->id, slot);
    return memcpy(world->scratch_values[info->id], rp_store_value(&world->store, info->id, slot),
                  info->size);
}

const void *rp__read_slowly(const rp_world *world, rp_actor actor, const rp_component *component) {
    return rp_is_barred(world, "read a component") ? NULL
                                                   : rp_find_instance(world, actor, component);
}

const void *rp_component_read(const rp_world *world, rp_actor actor,
                              const rp_component *component) {
    if (component == RP_COMPONENT_OF(rp_transform) && rp_alive(world, actor) && !world->in_jobs)
        rp_pin_transforms((rp_world *)world, actor.index >> 6);
    return rp__read_slowly(world, actor, component);
}

bool rp_component_has(const rp_world *world, rp_actor actor, const rp_component *component) {
    return rp__read_slowly(world, actor, component) != NULL;
}

void *rp_component_get(rp_world *world, rp_actor actor, const rp_component *component) {
    const rp_component_info *info = rp_attached_info(world, component);
    if (rp_is_barred(world, "get a component"))
        return NULL;
    if (info && info->storage == RP_STORAGE_MANDATORY) {
        rp_refuse(world, RP_MANDATORY_COMPONENT, "get", actor, info->id);
        return NULL;
    }
    if (!info || !rp_alive(world, actor) || !rp_store_has(&world->store, info->id, actor.index))
        return NULL;
    return open_value(world, info, actor.index);
}

void *rp_scratch_value(rp_world *world, const rp_component *component) {
    const rp_component_info *info = rp_game_component_info(world->game, component);
    rp_task *task = world->in_jobs ? rp_running_task(world) : NULL;
    if (info && !task)
        return memcpy(world->scratch_values[info->id], info->defaults, info->size);
    size_t size = component && component->type ? component->type->size : 0;
    char *value = rp_arena_allocate(rp_memory_of(world), task ? task->scratch : &world->job_scratch,
                                    size + 1);
    if (!value)
        return info ? world->scratch_values[info->id] : NULL;
    return size && component->defaults ? memcpy(value, component->defaults, size) : value;
}

void *rp_component_require(rp_world *world, rp_actor actor, const rp_component *component) {
    void *value = rp_component_get(world, actor, component);
    if (value || world->in_jobs)
        return value ? value : rp_scratch_value(world, component);
    char reason[400];
    rp_actor self = rp_hooked_actor(world);
    bool own = !rp_actor_is_null(self) && rp_actor_equal(self, actor);
    snprintf(reason, sizeof reason, " requires \"%.128s\"%s%s, which %s",
             component && component->name ? component->name : "", own ? "" : " of ",
             own ? "" : rp_describe_actor(world, actor).text,
             own                      ? "it does not have"
             : rp_alive(world, actor) ? "does not have it"
                                      : "is not in the world");
    rp_raise(world, self, reason);
    return rp_scratch_value(world, component);
}

static rp_status submit(rp_world *world, rp_actor actor, const rp_component *component,
                        rp_operation operation, uint32_t argument, const void *value) {
    const rp_component_info *info = rp_attached_info(world, component);
    if (!info)
        return rp_foreign_component(world, component);
    rp_command command = {.operation = (uint8_t)operation,
                          .id = (uint16_t)info->id,
                          .actor = actor,
                          .argument = argument,
                          .value_bytes = value ? info->size : 0};
    return rp_submit(world, &command, value);
}

// Where a change of membership is a change of one bit, it needs none of rp_submit's checks.
__attribute__((noinline)) static rp_status change(rp_world *world, rp_actor actor,
                                                  const rp_component *component,
                                                  rp_operation operation, const void *value) {
    const rp_component_info *info = rp_attached_info(world, component);
    if (!world->deferring && !world->pending) {
        world->store.head.direct_slots = world->store.head.slot_count;
        if (info && rp_is_plain(info->traits, operation) && rp_alive(world, actor) &&
            rp_apply_plainly(world, operation, info, actor.index, value))
            return RP_OK;
    }
    return submit(world, actor, component, operation, 0, value);
}

static RP__ALWAYS_INLINE bool queue_plainly(rp_world *world, rp_actor actor,
                                            const rp_component *component, rp_operation operation,
                                            const void *value, size_t size_bytes) {
    if (RP__UNLIKELY(!world->deferring || !component))
        return false;
    const rp__cell *cell = rp__cell_at(&world->store.head, component->cell_);
    return RP__LIKELY(cell->plain_membership == component) &&
           (operation != RP_PUT || cell->plain_write == component) &&
           RP__LIKELY(rp_alive(world, actor) ||
                      (operation == RP_PUT && rp_is_reserved(world, actor))) &&
           rp_queue_plainly(world, operation, cell, actor, value, (uint32_t)size_bytes);
}

rp_status rp_component_add(rp_world *world, rp_actor actor, const rp_component *component) {
    return RP__LIKELY(queue_plainly(world, actor, component, RP_ADD, NULL, 0))
               ? RP_OK
               : change(world, actor, component, RP_ADD, NULL);
}

rp_status rp_component_remove(rp_world *world, rp_actor actor, const rp_component *component) {
    return RP__LIKELY(queue_plainly(world, actor, component, RP_REMOVE, NULL, 0))
               ? RP_OK
               : change(world, actor, component, RP_REMOVE, NULL);
}

rp_status rp_component_put(rp_world *world, rp_actor actor, const rp_component *component,
                           const void *value, size_t size_bytes) {
    const rp_component_info *info = rp_attached_info(world, component);
    if (info && (size_bytes != info->size || (size_bytes && !value)))
        return rp_world_fail(world, RP_WRONG_TYPE,
                             "cannot put \"%s\": it needs a value of %u byte%s", component->name,
                             (unsigned)info->size, rp_plural(info->size));
    return queue_plainly(world, actor, component, RP_PUT, value, size_bytes)
               ? RP_OK
               : change(world, actor, component, RP_PUT, value);
}

rp_status rp_component_set_enabled(rp_world *world, rp_actor actor, const rp_component *component,
                                   bool enabled) {
    return submit(world, actor, component, RP_SWITCH, enabled, NULL);
}

bool rp_component_enabled(const rp_world *world, rp_actor actor, const rp_component *component) {
    return rp_component_has(world, actor, component) &&
           !rp_has_flag(world, rp_attached_info(world, component)->id, RP_OFF, actor.index);
}

bool rp_has_by_name(const rp_world *world, rp_actor actor, const char *component) {
    return rp_component_has(world, actor, rp_game_find_component(world->game, component));
}

rp_status rp_add_by_name(rp_world *world, rp_actor actor, const char *component) {
    const rp_component *found = rp_game_find_component(world->game, component);
    return found ? rp_component_add(world, actor, found) : rp_unknown_component(world, component);
}

rp_status rp_remove_by_name(rp_world *world, rp_actor actor, const char *component) {
    const rp_component *found = rp_game_find_component(world->game, component);
    return found ? rp_component_remove(world, actor, found)
                 : rp_unknown_component(world, component);
}

rp_status rp_put_by_name(rp_world *world, rp_actor actor, const char *component, const void *value,
                         size_t size_bytes) {
    const rp_component *found = rp_game_find_component(world->game, component);
    return found ? rp_component_put(world, actor, found, value, size_bytes)
                 : rp_unknown_component(world, component);
}

size_t rp_list_components(const rp_world *world, rp_actor actor, const rp_component **components,
                          size_t capacity) {
    if (!rp_alive(world, actor))
        return 0;
    uint16_t ids[RP_MAX_COMPONENTS];
    size_t found = 0;
    uint32_t count = rp_tile_components(world, actor.index >> 6, world->game->attached_set, ids);
    for (uint32_t i = 0; i < count; i++)
        if (rp_store_has(&world->store, ids[i], actor.index) && found++ < capacity)
            components[found - 1] = world->game->components[ids[i]].descriptor;
    return found;
}

rp_status rp_foreign_component(rp_world *world, const rp_component *component) {
    if (!component || rp_is_on_actors(component->storage))
        return rp_unknown_type(world, component, RP_STORAGE_ATTACHABLE);
    return rp_world_fail(world, RP_UNKNOWN_COMPONENT, "\"%s\" is a %s, not a component",
                         component->name ? component->name : "",
                         rp_storage_noun(component->storage));
}

static const rp_component_info *resource_info(rp_world *world, const rp_component *resource) {
    const rp_component_info *info =
        rp_game_info_of_kind(world->game, resource, RP_STORAGE_RESOURCE);
    if (!info)
        rp_unknown_type(world, resource, RP_STORAGE_RESOURCE);
    return info;
}

void *rp_resource_get(rp_world *world, const rp_component *resource) {
    if (rp_is_barred(world, "get a resource"))
        return rp_scratch_value(world, resource);
    const rp_component_info *info = resource_info(world, resource);
    if (info && world->inert)
        rp_bits_add(world->written_resources, info->id);
    return info ? open_value(world, info, 0) : NULL;
}

const void *rp_resource_read(rp_world *world, const rp_component *resource) {
    if (rp_is_barred(world, "read a resource"))
        return rp_scratch_value(world, resource);
    const rp_component_info *info = resource_info(world, resource);
    return info ? rp_store_value(&world->store, info->id, 0) : NULL;
}

// The public calls on an actor's components, and on resources.
#include "world/commands.h"
#include "world/fields.h"
#include "world/hierarchy.h"
#include "world/slots.h"

#include <stdio.h>

const void *rp_component_read(const rp_world *world, rp_actor actor,
                              const rp_component *component) {
    const rp_component_info *info = rp_attached_info(world, component);
    return info && rp_alive(world, actor) ? rp_instance_in(world, info, actor.index) : NULL;
}

bool rp_component_has(const rp_world *world, rp_actor actor, const rp_component *component) {
    return rp_component_read(world, actor, component) != NULL;
}

void *rp_component_get(rp_world *world, rp_actor actor, const rp_component *component) {
    const rp_component_info *info = rp_attached_info(world, component);
    if (info && info->storage == RP_STORAGE_MANDATORY) {
        rp_refuse(world, RP_MANDATORY_COMPONENT, "get", actor, info->id);
        return NULL;
    }
    if (!info || !rp_alive(world, actor) || !rp_store_has(&world->store, info->id, actor.index))
        return NULL;
    return rp_store_write(&world->store, info->id, actor.index);
}

void *rp_scratch_value(rp_world *world, const rp_component *component) {
    const rp_component_info *info = rp_game_component_info(world->game, component);
    if (info)
        return memcpy(world->scratch_values[info->id], info->defaults, info->size);
    size_t size = component && component->type ? component->type->size : 0;
    char *value = rp_arena_allocate(rp_memory_of(world), &world->job_scratch, size + 1);
    return value && size && component->defaults ? memcpy(value, component->defaults, size) : value;
}

void *rp_component_require(rp_world *world, rp_actor actor, const rp_component *component) {
    void *value = rp_component_get(world, actor, component);
    if (value)
        return value;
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
                        rp_command command, const void *value) {
    const rp_component_info *info = rp_attached_info(world, component);
    if (!info)
        return rp_foreign_component(world, component);
    if (command.operation == RP_PUT &&
        (command.value_bytes != info->size || (info->size && !value)))
        return rp_world_fail(world, RP_WRONG_TYPE,
                             "cannot put \"%s\": it needs a value of %u bytes", component->name,
                             (unsigned)info->size);
    command.actor = actor;
    command.id = (uint16_t)info->id;
    return rp_submit(world, command, value);
}

// The component's page, if a change of the actor's membership is only a change of one bit.
static inline rp__page *plain_page(rp_world *world, rp_actor actor, const rp__cell *cell,
                                   const rp_component *component) {
    if (cell->descriptor != component || !(cell->traits & RP__PLAIN_MEMBERSHIP) ||
        !rp_commits_directly(world, actor))
        return NULL;
    return rp_store_page(&world->store, cell->id, actor.index >> 6);
}

rp_status rp_component_add(rp_world *world, rp_actor actor, const rp_component *component) {
    const rp__cell *cell = rp__cell_of(&world->store.head, component);
    rp__page *page = plain_page(world, actor, cell, component);
    if (!page || rp__present(page, actor.index) || !(page->ready & rp_bit(actor.index >> 6)))
        return submit(world, actor, component, (rp_command){.operation = RP_ADD}, NULL);
    const rp_component_info *info = &world->game->components[cell->id];
    rp_page_set(page, actor.index);
    world->store.head.version++;
    rp_copy_value(rp__value(page, actor.index, info->size), info->defaults, info->size);
    return RP_OK;
}

rp_status rp_component_remove(rp_world *world, rp_actor actor, const rp_component *component) {
    rp__page *page =
        plain_page(world, actor, rp__cell_of(&world->store.head, component), component);
    if (!page || !rp__present(page, actor.index))
        return submit(world, actor, component, (rp_command){.operation = RP_REMOVE}, NULL);
    page->masks[actor.index >> 6 & 63] &= ~rp_bit(actor.index);
    rp__touch(page, actor.index);
    world->store.head.version++;
    return RP_OK;
}

rp_status rp_component_put(rp_world *world, rp_actor actor, const rp_component *component,
                           const void *value, size_t size_bytes) {
    const rp__cell *cell = rp__cell_of(&world->store.head, component);
    rp__page *page = plain_page(world, actor, cell, component);
    if (page && value && (cell->traits & RP__PLAIN_WRITE) && !rp__present(page, actor.index) &&
        (page->ready & rp_bit(actor.index >> 6)) &&
        size_bytes == world->game->components[cell->id].size) {
        rp_page_set(page, actor.index);
        world->store.head.version++;
        rp_copy_value(rp__value(page, actor.index, size_bytes), value, (uint32_t)size_bytes);
        return RP_OK;
    }
    rp_command command = {.operation = RP_PUT,
                          .value_bytes =
                              size_bytes < UINT32_MAX ? (uint32_t)size_bytes : UINT32_MAX};
    return submit(world, actor, component, command, value);
}

rp_status rp_component_set_enabled(rp_world *world, rp_actor actor, const rp_component *component,
                                   bool enabled) {
    return submit(world, actor, component,
                  (rp_command){.operation = RP_SWITCH, .argument = enabled}, NULL);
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
    bool resource = component && component->storage == RP_STORAGE_RESOURCE;
    return rp_world_fail(world, RP_UNKNOWN_COMPONENT, "\"%s\" is %s",
                         component && component->name ? component->name : "",
                         resource ? "a resource, not a component"
                                  : "not one of this game's components");
}

static const rp_component_info *resource_info(rp_world *world, const rp_component *resource) {
    const rp_component_info *info = rp_game_component_info(world->game, resource);
    if (info && info->storage == RP_STORAGE_RESOURCE)
        return info;
    rp_world_fail(world, RP_UNKNOWN_COMPONENT, "\"%s\" is not one of this game's resources",
                  resource && resource->name ? resource->name : "");
    return NULL;
}

void *rp_resource_get(rp_world *world, const rp_component *resource) {
    const rp_component_info *info = resource_info(world, resource);
    return info ? rp_store_write(&world->store, info->id, 0) : NULL;
}

const void *rp_resource_read(rp_world *world, const rp_component *resource) {
    const rp_component_info *info = resource_info(world, resource);
    return info ? rp_store_value(&world->store, info->id, 0) : NULL;
}

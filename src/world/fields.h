// Reaching instances and their fields, for the calls of both worlds and jobs.
#ifndef REPRISE_WORLD_FIELDS_H
#define REPRISE_WORLD_FIELDS_H

#include "world/hierarchy.h"

typedef struct rp_field_span {
    size_t offset;
    size_t size;
    const char *path; // For `on_changed`.
    bool indexed;     // The path lacks its last part, which is `index`.
    uint64_t index;
} rp_field_span;

// Null if the game has no such type, or it is not one that actors have.
static inline const rp_component_info *rp_attached_info(const rp_world *world,
                                                        const rp_component *component) {
    const rp__cell *cell = component ? rp__cell_at(&world->store.head, component->cell_) : NULL;
    if (RP__LIKELY(cell && cell->descriptor == component))
        return &world->game->components[cell->id];
    const rp_component_info *info = rp_game_component_info(world->game, component);
    return info && rp_is_on_actors(info->storage) ? info : NULL;
}

// Sets the error for a component that rp_attached_info did not find, and returns its status.
rp_status rp_foreign_component(rp_world *world, const rp_component *component);

// A live actor's instance, or null.
static inline const char *rp_instance_in(const rp_world *world, const rp_component_info *info,
                                         uint32_t slot) {
    if (info->storage == RP_STORAGE_MANDATORY)
        return (const char *)rp_transform_in(world, slot);
    return rp_store_has(&world->store, info->id, slot)
               ? rp_store_value(&world->store, info->id, slot)
               : NULL;
}

static inline const char *rp_find_instance(const rp_world *world, rp_actor actor,
                                           const rp_component *component) {
    const rp_component_info *info = rp_attached_info(world, component);
    return info && rp_alive(world, actor) ? rp_instance_in(world, info, actor.index) : NULL;
}

// The component's defaults, in memory that is nobody's.
void *rp_scratch_value(rp_world *world, const rp_component *component);

typedef struct rp_path_text {
    char text[200];
} rp_path_text;

// Returns false if an index is out of bounds. The span's path may lie in `room`.
bool rp_span_of(const rp_component_info *info, const rp__place *place, rp_path_text *room,
                rp_field_span *span);

// The span's whole path, which may be written into `room`.
const char *rp_span_path(const rp_field_span *span, rp_path_text *room);

// RP_OK, or RP_WRONG_TYPE or RP_UNKNOWN_FIELD. It sets no error.
rp_status rp_accessor_match(const rp_accessor *accessor, const rp_type *type, const void *value,
                            size_t size_bytes);

// The same, with an error.
rp_status rp_check_accessor(rp_world *world, const rp_accessor *accessor, const rp_type *type,
                            const void *value, size_t size_bytes);

rp_status rp_write_field(rp_world *world, rp_actor actor, const rp_component_info *info,
                         rp_field_span span, const void *value);

// The same for a resource.
rp_status rp_write_resource_field(rp_world *world, const rp_component_info *info,
                                  rp_field_span span, const void *value);

// Calls `on_changed`, if the instance has it and is in a state to get it.
void rp_notify(rp_world *world, const rp_component_info *info, uint32_t slot, rp_field_span span);

#endif

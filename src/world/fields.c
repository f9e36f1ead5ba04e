// Getting and setting single fields. A component with no hook, native field, list or optional
// needs only a copy; any other is walked by its shape.
#include "world/fields.h"

#include "base/message.h"
#include "world/commands.h"
#include "world/journal.h"
#include "world/load.h"
#include "world/spatial/spatial.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_NOTIFICATION_DEPTH = 32 };

// An `on_changed` that is running.
typedef struct rp_notification {
    const struct rp_notification *outer;
    uint32_t depth, id, slot;
    size_t offset, size;
    bool is_field; // Not the whole value, which may lie at the same place.
} rp_notification;

bool rp_span_of(const rp_component_info *info, const rp__place *place, rp_path_text *room,
                rp_field_span *span) {
    *span = (rp_field_span){place->offset + (size_t)place->index * place->size, place->size,
                            place->path, place->capacity != 0, place->index};
    if (place->has_subscripts) {
        span->path = room->text;
        if (!rp_shape_spell(&info->shape, place->path, place->offset, room->text,
                            sizeof room->text))
            return false;
    }
    return !place->capacity || place->index < place->capacity;
}

const char *rp_span_path(const rp_field_span *span, rp_path_text *room) {
    if (!span->indexed)
        return span->path;
    snprintf(room->text, sizeof room->text, "%.170s[%" PRIu64 "]", span->path, span->index);
    return room->text;
}

void rp_notify(rp_world *world, const rp_component_info *info, uint32_t slot, rp_field_span span) {
    if (!info->descriptor->on_changed || !rp_may_run(world, info->id) ||
        rp_has_flag(world, info->id, RP_ASLEEP, slot) ||
        (world->tiles[slot >> 6].dying & rp_bit(slot)))
        return;
    const rp_notification *outer = world->notifications;
    for (const rp_notification *running = outer; running; running = running->outer)
        if (running->id == info->id && running->slot == slot && running->offset == span.offset &&
            running->size == span.size && running->is_field)
            return;
    rp_notification notification = {
        outer,          outer ? outer->depth + 1 : 1, info->id, slot, span.offset, span.size,
        *span.path != 0};
    rp_path_text room;
    world->notifications = &notification;
    rp_caller caller = rp_enter(world, RP_CALL_ON_CHANGED, info->id, slot);
    info->descriptor->on_changed(rp_store_write(&world->store, info->id, slot), world,
                                 rp_actor_in(world, slot), rp_span_path(&span, &room));
    rp_leave(world, caller);
    world->notifications = outer;
}

static rp_status write_transform(rp_world *world, rp_actor actor, const rp_component_info *info,
                                 rp_field_span span, const void *value) {
    if (!rp_alive(world, actor)) {
        rp_command command = {.operation = RP_SET,
                              .id = (uint16_t)info->id,
                              .actor = actor,
                              .argument = (uint32_t)span.offset,
                              .value_bytes = (uint32_t)span.size};
        return rp_submit(world, &command, value);
    }
    rp_transform *transform = rp_write_transform(world, actor.index);
    if (!transform)
        return rp_out_of_memory(world);
    memmove((char *)transform + span.offset, value, span.size);
    return RP_OK;
}

// Elements that come into use start as zeros, and not as whatever was there.
static void clear_new_elements(const rp_shape *shape, char *field, uint32_t count) {
    const rp_shape *element = shape->children;
    uint32_t old = rp_shape_count(shape, field);
    if (count > old)
        memset(field + element->offset + (size_t)old * element->size, 0,
               (size_t)(count - old) * element->size);
}

static rp_status write_by_shape(rp_world *world, const rp_component_info *info, uint32_t slot,
                                rp_field_span span, const void *value) {
    char *instance = rp_store_value(&world->store, info->id, slot), *field = instance + span.offset;
    rp_spot spot;
    rp_status status = rp_shape_locate(&info->shape, instance, span.offset, span.size, &spot);
    if (status)
        return status;
    uint32_t count = 0;
    if (spot.is_counter)
        memcpy(&count, value, span.size);
    if (spot.is_counter ? count > spot.shape->type->capacity : !rp_shape_valid(spot.shape, value))
        return RP_OUT_OF_BOUNDS;
    if (!spot.is_empty && (spot.is_counter ? !memcmp(field, value, span.size)
                                           : rp_shape_equal(spot.shape, field, value)))
        return RP_OK;
    if (info->descriptor->on_changed && world->notifications &&
        world->notifications->depth >= MAX_NOTIFICATION_DEPTH)
        return RP_OVER_LIMIT;
    rp_store_write(&world->store, info->id, slot);
    if (spot.is_empty)
        rp_shape_fill(&info->shape, instance, span.offset, span.size);
    if (spot.is_counter)
        clear_new_elements(spot.shape, field, count);
    memmove(field, value, span.size);
    rp_notify(world, info, slot, span);
    return RP_OK;
}

rp_status rp_write_field(rp_world *world, rp_actor actor, const rp_component_info *info,
                         rp_field_span span, const void *value) {
    rp_status status = RP_OK;
    if (rp_is_write_barred(world, "set a value"))
        return RP_NOT_ALLOWED;
    if (info->storage == RP_STORAGE_MANDATORY)
        return write_transform(world, actor, info, span, value);
    if (info->id == world->game->spatial_id)
        rp_spatial_note(world);
    if (!rp_alive(world, actor))
        status = RP_NOT_IN_WORLD;
    else if (!rp_store_has(&world->store, info->id, actor.index))
        status = RP_NOT_PRESENT;
    else if (!rp_journal_note(world, info->id, actor.index >> 6))
        status = RP_OUT_OF_MEMORY;
    else if (info->traits & RP_PLAIN_WRITE)
        memmove(rp_store_write(&world->store, info->id, actor.index) + span.offset, value,
                span.size);
    else
        status = write_by_shape(world, info, actor.index, span, value);
    return status ? rp_refuse(world, status, "set a field of", actor, info->id) : RP_OK;
}

rp_status rp_write_resource_field(rp_world *world, const rp_component_info *info,
                                  rp_field_span span, const void *value) {
    rp_status status = write_by_shape(world, info, 0, span, value);
    return status ? rp_world_fail(world, status, "cannot set a field of \"%s\": %s",
                                  info->descriptor->name, rp_status_text(status))
                  : RP_OK;
}

static rp_status read_field(rp_world *world, rp_actor actor, const rp_component_info *info,
                            rp_field_span span, void *value) {
    if (rp_is_barred(world, "get a field"))
        return RP_NOT_ALLOWED;
    const char *instance = rp_alive(world, actor) ? rp_instance_in(world, info, actor.index) : NULL;
    rp_status status = instance ? RP_OK : rp_alive(world, actor) ? RP_NOT_PRESENT : RP_NOT_IN_WORLD;
    if (instance && (info->shape.holds & (RP_HOLDS_NATIVE | RP_HOLDS_COUNTED))) {
        rp_spot spot;
        status = rp_shape_locate(&info->shape, instance, span.offset, span.size, &spot);
        if (spot.is_empty)
            status = RP_NO_VALUE;
    }
    if (status)
        return rp_refuse(world, status, "get a field of", actor, info->id);
    memcpy(value, instance + span.offset, span.size);
    return RP_OK;
}

// A place that has been found in the world's game.
typedef struct target {
    const rp_component_info *info;
    rp_field_span span;
    rp_path_text room;
} target;

static inline rp_status resolve(rp_world *world, const rp__place *place, target *found) {
    found->info = rp_attached_info(world, place->component);
    if (found->info && rp_span_of(found->info, place, &found->room, &found->span))
        return RP_OK;
    if (!found->info) {
        rp_foreign_component(world, place->component);
        return RP_UNKNOWN_COMPONENT;
    }
    if (place->capacity && place->index >= place->capacity)
        rp_world_fail(world, RP_OUT_OF_BOUNDS,
                      "index %" PRId64 " is out of bounds: \"%s.%s\" has %zu element%s",
                      (int64_t)place->index, place->component->name, place->path, place->capacity,
                      rp_plural(place->capacity));
    else
        rp_world_fail(world, RP_OUT_OF_BOUNDS, "\"%s.%s\" is out of bounds", place->component->name,
                      place->path);
    return RP_OUT_OF_BOUNDS;
}

rp_status rp__set_field(rp_world *world, rp_actor actor, const rp__place *place, const void *value,
                        const char *text) {
    target found;
    rp_string string;
    rp_status status = resolve(world, place, &found);
    if (!status && !value)
        status = rp_world_intern(world, text, &string);
    return status ? status
                  : rp_write_field(world, actor, found.info, found.span, value ? value : &string);
}

rp_status rp__get_field(rp_world *world, rp_actor actor, const rp__place *place, void *value) {
    target found;
    rp_status status = resolve(world, place, &found);
    return status ? status : read_field(world, actor, found.info, found.span, value);
}

rp_status rp_accessor_bind(rp_world *world, const rp_component *component, const char *path,
                           rp_accessor *accessor) {
    const rp_component_info *info = rp_attached_info(world, component);
    rp_error error;
    *accessor = (rp_accessor){0};
    if (!info)
        return rp_foreign_component(world, component);
    if (rp_shape_bind(&info->shape, component->name, path, accessor, &error))
        return rp_world_fail(world, error.status, "%s", error.message);
    accessor->component = component;
    return RP_OK;
}

// Each file that includes a declaration has its own copy of the description.
static bool same_type(const rp_type *a, const rp_type *b) {
    if (a == b)
        return true;
    if (!a || !b || a->kind != b->kind || a->size != b->size)
        return false;
    if (a->element)
        return a->capacity == b->capacity && same_type(a->element, b->element);
    bool named = a->kind == RP_KIND_STRUCT || a->kind == RP_KIND_VECTOR || a->kind == RP_KIND_ENUM;
    return !named || (b->name && !strcmp(a->name, b->name));
}

rp_status rp_accessor_match(const rp_accessor *accessor, const rp_type *type, const void *value,
                            size_t size_bytes) {
    if (!accessor->type)
        return RP_UNKNOWN_FIELD;
    return value && same_type(accessor->type, type) && size_bytes == accessor->type->size
               ? RP_OK
               : RP_WRONG_TYPE;
}

rp_status rp_check_accessor(rp_world *world, const rp_accessor *accessor, const rp_type *type,
                            const void *value, size_t size_bytes) {
    rp_status status = rp_accessor_match(accessor, type, value, size_bytes);
    if (status == RP_UNKNOWN_FIELD)
        rp_world_fail(world, status, "the accessor is not bound to a field");
    else if (status)
        rp_world_fail(world, status, "\"%s.%s\" has type %s (%zu byte%s), not %s (%zu byte%s)",
                      accessor->component->name, accessor->path, accessor->type->name,
                      accessor->type->size, rp_plural(accessor->type->size),
                      type && type->name ? type->name : "value", size_bytes, rp_plural(size_bytes));
    return status;
}

static rp_status open_accessor(rp_world *world, const rp_accessor *accessor, const rp_type *type,
                               const void *value, size_t size_bytes, target *found) {
    rp_status status = rp_check_accessor(world, accessor, type, value, size_bytes);
    rp__place place = {
        accessor->component, accessor->path, accessor->offset, size_bytes, 0, 0, false};
    return status ? status : resolve(world, &place, found);
}

rp_status rp_accessor_get(rp_world *world, rp_actor actor, const rp_accessor *accessor,
                          const rp_type *type, void *value, size_t size_bytes) {
    target found;
    rp_status status = open_accessor(world, accessor, type, value, size_bytes, &found);
    return status ? status : read_field(world, actor, found.info, found.span, value);
}

rp_status rp_accessor_set(rp_world *world, rp_actor actor, const rp_accessor *accessor,
                          const rp_type *type, const void *value, size_t size_bytes) {
    target found;
    rp_status status = open_accessor(world, accessor, type, value, size_bytes, &found);
    return status ? status : rp_write_field(world, actor, found.info, found.span, value);
}

static rp_status bind_by_name(rp_world *world, const char *component, const char *path,
                              rp_accessor *accessor) {
    const rp_component *found = rp_game_find_component(world->game, component);
    *accessor = (rp_accessor){0};
    return found ? rp_accessor_bind(world, found, path, accessor)
                 : rp_unknown_component(world, component);
}

rp_status rp_get_field_by_name(rp_world *world, rp_actor actor, const char *component,
                               const char *path, const rp_type *type, void *value,
                               size_t size_bytes) {
    rp_accessor accessor;
    rp_status status = bind_by_name(world, component, path, &accessor);
    return status ? status : rp_accessor_get(world, actor, &accessor, type, value, size_bytes);
}

rp_status rp_set_field_by_name(rp_world *world, rp_actor actor, const char *component,
                               const char *path, const rp_type *type, const void *value,
                               size_t size_bytes) {
    rp_accessor accessor;
    rp_status status = bind_by_name(world, component, path, &accessor);
    return status ? status : rp_accessor_set(world, actor, &accessor, type, value, size_bytes);
}

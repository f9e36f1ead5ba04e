// A tweak is a field set that waits in the intake, so that a recording holds it.
#include <reprise/command.h>

#include "world/attendant.h"
#include "world/calls.h"
#include "world/fields.h"
#include "world/intake.h"

#include <inttypes.h>

static rp_status check_target(rp_world *world, rp_actor actor, const rp_component_info *info) {
    if (info->storage == RP_STORAGE_RESOURCE)
        return rp_actor_is_null(actor)
                   ? RP_OK
                   : rp_world_fail(world, RP_INVALID_ARGUMENT,
                                   "cannot tweak \"%s\" on an actor: it is a resource",
                                   info->descriptor->name);
    if (!rp_alive(world, actor))
        return rp_refuse(world, RP_NOT_IN_WORLD, "tweak", actor, info->id);
    return rp_instance_in(world, info, actor.index)
               ? RP_OK
               : rp_refuse(world, RP_NOT_PRESENT, "tweak", actor, info->id);
}

// What the field, or any that it lies in, declares: an axis has the range of its vector.
typedef struct terms {
    bool read_only;
    const double *range;
} terms;

// A count lies before its list's elements, so it gets nothing of theirs.
static terms terms_of(const rp_shape *shape, const rp_accessor *field) {
    terms found = {0};
    size_t offset = field->offset;
    while (shape->type != field->type && offset >= shape->children->offset) {
        const rp_shape *child = shape->children;
        while (!shape->type->element && offset - child->offset >= child->size)
            child++;
        const rp_meta *meta = &child->field->meta;
        found.read_only |= meta->read_only;
        if (rp_has_range(meta))
            found.range = meta->range;
        offset = (offset - child->offset) % child->size;
        shape = child;
    }
    return found;
}

static bool is_in_range(const rp_shape *whole, const rp_accessor *field, const rp_spot *spot,
                        const void *value) {
    if (spot->is_counter)
        return true;
    const double *range = terms_of(whole, field).range;
    return spot->shape->child_count ? rp_shape_in_range(spot->shape, value)
                                    : !range || rp_leaf_is_within(spot->shape, value, range);
}

static const char *obstacle_to(const rp_shape *whole, const rp_accessor *field) {
    if (terms_of(whole, field).read_only)
        return "is read-only";
    if (!(field->uses & RP_IN_SCENE))
        return "belongs to the simulation or is transient";
    return field->uses & RP_IN_INSPECTOR ? NULL : "is hidden";
}

static bool fits(const rp_spot *spot, const void *value, size_t size_bytes) {
    if (!spot->is_counter)
        return rp_shape_valid(spot->shape, value);
    uint32_t count = 0;
    memcpy(&count, value, size_bytes);
    return count <= spot->shape->type->capacity;
}

static rp_status check_field(rp_world *world, const rp_component_info *info,
                             const rp_accessor *field, const void *value, bool checks_ranges) {
    rp_spot spot;
    rp_status status = rp_shape_locate(&info->shape, NULL, field->offset, field->type->size, &spot);
    const char *obstacle = status ? NULL : obstacle_to(&info->shape, field);
    if (obstacle)
        return rp_world_fail(world, RP_NOT_ALLOWED, "cannot tweak \"%s.%s\": it %s",
                             info->descriptor->name, field->path, obstacle);
    if (!status && !fits(&spot, value, field->type->size))
        status = RP_OUT_OF_BOUNDS;
    if (!status && checks_ranges && !is_in_range(&info->shape, field, &spot, value))
        return rp_world_fail(world, RP_OUT_OF_BOUNDS,
                             "cannot tweak \"%s.%s\": a number is outside its field's range",
                             info->descriptor->name, field->path);
    return status ? rp_world_fail(world, status, "cannot tweak \"%s.%s\": %s",
                                  info->descriptor->name, field->path, rp_status_text(status))
                  : RP_OK;
}

static rp_status issue(rp_world *world, rp_actor actor, const char *component, const char *path,
                       const rp_type *type, const void *value, size_t size_bytes,
                       bool checks_ranges) {
    rp_status status = rp_check_idle(world, "issue a tweak");
    if (status)
        return status;
    const rp_component_info *info =
        rp_game_component_info(world->game, rp_game_find_component(world->game, component));
    if (!info || !rp_can_be_tweaked(info->storage))
        return rp_unknown_component(world, component);
    rp_accessor field = {0};
    rp_error error;
    if (rp_shape_bind(&info->shape, component, path, &field, &error))
        return rp_world_fail(world, error.status, "%s", error.message);
    field.component = info->descriptor;
    if ((status = rp_check_accessor(world, &field, type, value, size_bytes)) ||
        (status = check_field(world, info, &field, value, checks_ranges)) ||
        (status = check_target(world, actor, info)))
        return status;
    rp_command command = {.operation = RP_TWEAK,
                          .path_bytes = (uint8_t)(strlen(field.path) + 1),
                          .id = (uint16_t)info->id,
                          .actor = actor,
                          .argument = (uint32_t)field.offset,
                          .value_bytes = (uint32_t)size_bytes};
    return rp_command_append(world, &world->intake, &command, value, field.path)
               ? RP_OK
               : rp_out_of_memory(world);
}

rp_status rp_issue_tweak(rp_world *world, rp_actor actor, const char *component, const char *path,
                         const rp_type *type, const void *value, size_t size_bytes) {
    return issue(world, actor, component, path, type, value, size_bytes, true);
}

rp_status rp_issue_judged_tweak(rp_world *world, rp_actor actor, const char *component,
                                const char *path, const rp_type *type, const void *value,
                                size_t size_bytes) {
    return issue(world, actor, component, path, type, value, size_bytes, false);
}

static const char *path_of(const rp_command *tweak) {
    return tweak->path_bytes ? rp_command_value(tweak) + tweak->value_bytes : "";
}

void rp_run_tweak(rp_world *world, const rp_command *tweak) {
    const rp_component_info *info = &world->game->components[tweak->id];
    const char *value = rp_command_value(tweak);
    rp_field_span span = {
        .offset = tweak->argument, .size = tweak->value_bytes, .path = path_of(tweak)};
    rp_attribute(world, rp_origin(RP_CALL_TWEAK, 0));
    rp_status status = check_target(world, tweak->actor, info);
    if (!status)
        status = info->storage == RP_STORAGE_RESOURCE
                     ? rp_write_resource_field(world, info, span, value)
                     : rp_write_field(world, tweak->actor, info, span, value);
    if (status == RP_OUT_OF_MEMORY)
        rp_fall_short(world);
    if (status)
        rp_world_log(world, RP_LOG_WARNING, "tick %" PRIu64 ": dropped a tweak of \"%s\": %s",
                     world->state.tick.number, span.path, rp_world_error(world));
    rp_boundary(world);
}

bool rp_next_tweak(const rp_world *world, size_t *cursor, rp_waiting_tweak *tweak) {
    RP_EACH_COMMAND (command, &world->intake, *cursor) {
        *cursor += rp_command_bytes(command);
        if (command->operation != RP_TWEAK)
            continue;
        *tweak = (rp_waiting_tweak){command->actor, world->game->components[command->id].descriptor,
                                    path_of(command), rp_command_value(command)};
        return true;
    }
    return false;
}

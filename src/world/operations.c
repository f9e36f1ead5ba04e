// What each command demands of the world, and what it does to it.
#include "world/commands.h"
#include "world/fields.h"
#include "world/hierarchy.h"
#include "world/labels.h"
#include "world/lifecycle.h"
#include "world/messages.h"
#include "world/plan.h"
#include "world/scenes.h"
#include "world/slots.h"
#include "world/spatial/spatial.h"
#include "world/swarm/swarms.h"

rp_status rp_refuse_command(rp_world *world, const rp_command *command, rp_status status) {
    static const char *const verbs[] = {[RP_SPAWN] = "spawn",
                                        [RP_DESPAWN] = "despawn",
                                        [RP_ADD] = "add",
                                        [RP_PUT] = "put",
                                        [RP_REMOVE] = "remove",
                                        [RP_SET] = "set a field of",
                                        [RP_SWITCH] = "enable or disable",
                                        [RP_SET_PARENT] = "set the parent of",
                                        [RP_SET_ACTIVE] = "set the activity of",
                                        [RP_SET_LAYER] = "set the layer of",
                                        [RP_PRESENT] = "present a layer for",
                                        [RP_SET_NAME] = "name",
                                        [RP_TAG] = "tag",
                                        [RP_UNTAG] = "untag",
                                        [RP_POSSESS] = "give a pawn to",
                                        [RP_PAUSE] = "pause for",
                                        [RP_REFUSED] = "change",
                                        [RP_POST] = "send a message to",
                                        [RP_CANCEL] = "cancel a message to",
                                        [RP_SPAWN_ROW] = "spawn a row for",
                                        [RP_RETIRE_ROW] = "retire a row for",
                                        [RP_SET_SCENE] = "set the scene of",
                                        [RP_PRESENT_SCENE] = "present a scene for",
                                        [RP_CLOSE_SCENE] = "close a scene for",
                                        [RP_SET_ID] = "give an id to",
                                        [RP_PUT_RESOURCE] = "set a resource for"};
    return rp_refuse(world, status, verbs[command->operation], command->actor,
                     rp_concerns_component(command) ? command->id : RP_NO_ID);
}

rp_status rp_refuse_other(rp_world *world, const rp_command *command, rp_actor other) {
    return rp_refuse(world, RP_NOT_IN_WORLD,
                     command->operation == RP_POSSESS ? "possess" : "give a child to", other,
                     RP_NO_ID);
}

static bool has_target(const rp_command *command) {
    switch (command->operation) {
    case RP_PRESENT:
    case RP_PAUSE:
    case RP_SPAWN_ROW:
    case RP_RETIRE_ROW:
    case RP_PRESENT_SCENE:
    case RP_CLOSE_SCENE:
    case RP_PUT_RESOURCE:
        return false;
    case RP_POST:
    case RP_CANCEL:
        return !(command->argument & RP_PUBLISHED);
    default:
        return true;
    }
}

static bool is_target(const rp_world *world, rp_actor actor, bool projected) {
    return rp_alive(world, actor) || (projected && rp_is_reserved(world, actor));
}

static bool has(const rp_world *world, uint32_t slot, uint32_t id, bool projected) {
    return projected ? rp_will_have(world, slot, id) : rp_store_has(&world->store, id, slot);
}

// Refuses the command if the actor has, or lacks, one of `others`.
static rp_status check_others(rp_world *world, const rp_command *command, const rp_id_list *others,
                              bool needed, bool projected) {
    for (uint32_t i = 0; i < others->count; i++) {
        if (has(world, command->actor.index, others->ids[i], projected) != needed) {
            rp_status status = needed ? RP_DEPENDENCY_MISSING : RP_REQUIRED_BY_OTHER;
            rp_refuse_command(world, command, status);
            world->refusal.other = others->ids[i];
            return status;
        }
    }
    return RP_OK;
}

static rp_status check_component(rp_world *world, const rp_command *command, const void *value,
                                 bool projected) {
    const rp_component_info *info = &world->game->components[command->id];
    rp_operation operation = command->operation;
    bool mandatory = info->storage == RP_STORAGE_MANDATORY;
    bool present = mandatory || has(world, command->actor.index, command->id, projected);
    bool adds = operation == RP_ADD || (operation == RP_PUT && !present);
    rp_status status = RP_OK;
    if (operation == RP_PUT && !rp_shape_valid(&info->shape, value))
        status = RP_OUT_OF_BOUNDS;
    else if ((adds || operation == RP_REMOVE) && info->storage != RP_STORAGE_ATTACHABLE)
        status = mandatory ? RP_MANDATORY_COMPONENT : RP_NOT_ATTACHABLE;
    else if (adds == present)
        status = present ? RP_ALREADY_PRESENT : RP_NOT_PRESENT;
    else if (operation == RP_SWITCH && !info->descriptor->can_disable)
        return rp_world_fail(world, RP_NOT_ALLOWED,
                             "cannot enable or disable \"%s\": its definition lacks .can_disable",
                             info->descriptor->name);
    else if (adds || operation == RP_REMOVE)
        return check_others(world, command, adds ? &info->required : &info->dependents, adds,
                            projected);
    return status ? rp_refuse_command(world, command, status) : RP_OK;
}

// A parent that is below the child is fewer steps below it than the child has descendants. So the
// walk up ends when a count of those does, and costs the lesser of the two.
static bool would_cycle(const rp_world *world, uint32_t child, uint32_t parent, bool projected) {
    uint32_t counted = child;
    bool bounded = true;
    // A system's commands enter the plan unchecked, so the plan may hold a cycle already.
    for (uint32_t steps = world->store.head.slot_count; steps && parent != RP_NO_SLOT; steps--) {
        if (parent == child)
            return true;
        bounded &= !(projected && rp_may_adopt(world, counted));
        if (bounded && (counted = rp_next_in_tree(world, child, counted, true)) == RP_NO_SLOT)
            return false;
        parent =
            projected ? rp_planned_parent(world, parent) : rp_links_of(world, parent).parent - 1;
    }
    return false;
}

rp_status rp_check(rp_world *world, const rp_command *command, const void *value, bool projected) {
    if (!has_target(command))
        return RP_OK;
    if (!is_target(world, command->actor, projected))
        return rp_refuse_command(world, command, RP_NOT_IN_WORLD);
    if (command->operation == RP_REFUSED && command->path_bytes && command->id != RP_NO_ID)
        return rp_world_fail(world, (rp_status)command->argument, "cannot set \"%s.%s\" on %s: %s",
                             world->game->components[command->id].descriptor->name,
                             (const char *)value, rp_describe_actor(world, command->actor).text,
                             rp_status_text((rp_status)command->argument));
    if (command->operation == RP_REFUSED)
        return rp_refuse_command(world, command, (rp_status)command->argument);
    if (rp_concerns_component(command))
        return check_component(world, command, value, projected);
    rp_actor other = rp_other_actor(command, value);
    if (rp_actor_is_null(other))
        return RP_OK;
    if (!is_target(world, other, projected))
        return rp_refuse_other(world, command, other);
    if (command->operation == RP_SET_PARENT &&
        would_cycle(world, command->actor.index, other.index, projected))
        return rp_refuse_command(world, command, RP_CYCLE);
    return RP_OK;
}

static rp_status add(rp_world *world, const rp_component_info *info, uint32_t slot,
                     const char *value) {
    if (!rp_prepare_instance(world, info, slot >> 6))
        return rp_out_of_memory(world);
    char *instance = rp_store_value(&world->store, info->id, slot);
    rp_copy_value(instance, value, info->size);
    if (info->has_native)
        rp_shape_clear_native(&info->shape, instance);
    rp_attach(world, info, slot);
    return RP_OK;
}

static rp_status put(rp_world *world, const rp_component_info *info, uint32_t slot,
                     const char *value) {
    if (info->storage == RP_STORAGE_MANDATORY)
        return rp_write_field(world, rp_actor_in(world, slot), info,
                              (rp_field_span){.size = info->size}, value);
    if (!rp_store_has(&world->store, info->id, slot))
        return add(world, info, slot, value);
    rp_spatial_note(world);
    rp_shape_copy(&info->shape, rp_store_write(&world->store, info->id, slot), value);
    rp_notify(world, info, slot, (rp_field_span){.size = info->size, .path = ""});
    return RP_OK;
}

static rp_status apply_to_component(rp_world *world, const rp_command *command, const char *value) {
    const rp_component_info *info = &world->game->components[command->id];
    uint32_t slot = command->actor.index;
    switch (command->operation) {
    case RP_ADD:
        return add(world, info, slot, info->defaults);
    case RP_PUT:
        return put(world, info, slot, value);
    case RP_REMOVE:
        rp_destroy_instance(world, info, slot);
        return RP_OK;
    case RP_SET:
        return rp_write_field(
            world, command->actor, info,
            (rp_field_span){.offset = command->argument,
                            .size = command->value_bytes,
                            .path = command->path_bytes ? value + command->value_bytes : ""},
            value);
    default:
        rp_store_assign(&world->store, world->flag_columns[info->id] + RP_OFF, slot,
                        !command->argument);
        rp_tile_set_add(&world->toggled, slot >> 6);
        world->store.head.version = 0;
        return RP_OK;
    }
}

rp_status rp_apply(rp_world *world, const rp_command *command, const void *value) {
    uint32_t slot = command->actor.index;
    if (rp_concerns_component(command))
        return apply_to_component(world, command, value);
    switch (command->operation) {
    case RP_DESPAWN:
        rp_destroy_tree(world, slot, command->origin);
        return RP_OK;
    case RP_SET_PARENT: {
        rp_actor parent = *(const rp_actor *)value;
        return rp_reparent(world, slot, rp_actor_is_null(parent) ? RP_NO_SLOT : parent.index,
                           command->argument);
    }
    case RP_SET_ACTIVE:
        rp_store_assign(&world->store, rp_column_of(world, RP_INACTIVE), slot, !command->argument);
        rp_refresh_activity(world, slot);
        return RP_OK;
    case RP_SET_LAYER:
        return rp_move_to_layer(world, slot, command->argument);
    case RP_PRESENT:
        rp_present_layer(world, command->id, command->argument);
        return RP_OK;
    case RP_POSSESS:
        return rp_apply_possession(world, command->actor, rp_other_actor(command, value));
    case RP_PAUSE:
        world->state.tick.paused = command->argument;
        return RP_OK;
    case RP_POST:
    case RP_CANCEL:
        return rp_apply_message(world, command);
    case RP_SPAWN_ROW:
    case RP_RETIRE_ROW:
        return rp_apply_to_swarm(world, command);
    default:
        return command->operation >= RP_SET_SCENE
                   ? rp_apply_to_scene(world, command, value)
                   : rp_apply_label(world, command->operation, slot, *(const rp_string *)value);
    }
}

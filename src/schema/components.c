// Checking a game's components, and working out once what the world asks about each.
#include <reprise/declare.h>
#include <reprise/spatial.h>

#include "base/bits.h"
#include "schema/builder.h"

#include <string.h>

static bool has_lifecycle(const rp_component *component) {
    return component->awake || component->start || component->on_enable || component->on_disable ||
           component->on_destroy || component->on_changed || component->suspend ||
           component->resume || component->deinit;
}

static const char *first_float(const rp_shape *shape) {
    for (uint32_t i = 0; i < shape->child_count; i++)
        if (shape->children[i].holds & (RP_HOLDS_FLOAT | RP_HOLDS_DOUBLE))
            return shape->children[i].field->state ? first_float(&shape->children[i])
                                                   : shape->children[i].field->name;
    return NULL;
}

static bool has_parallel_hook(const rp_component *component) {
    return component->parallel_fixed_update || component->parallel_update ||
           component->parallel_late_update;
}

static const char *flaw_of(const rp_component_info *info) {
    const rp_component *type = info->descriptor;
    rp_storage storage = info->storage;
    if ((unsigned)storage > RP_STORAGE_EVENT ||
        (storage == RP_STORAGE_MANDATORY && type != RP_COMPONENT_OF(rp_transform)) ||
        (type->swarm && storage != RP_STORAGE_SWARM))
        return "has a storage kind that a game cannot use";
    if (!rp_is_on_actors(storage) &&
        (info->has_lifecycle || type->fixed_update || type->update || type->late_update ||
         type->on_message || type->on_collision || type->on_animation_event ||
         type->on_environment_preview || has_parallel_hook(type) || type->required ||
         type->can_disable))
        return "can have no hooks or requirements of the kind that a component has";
    if (!info->size && (storage == RP_STORAGE_RESOURCE || storage == RP_STORAGE_INPUT ||
                        storage == RP_STORAGE_SWARM))
        return "needs fields";
    if ((storage == RP_STORAGE_EVENT || storage == RP_STORAGE_COMMAND) &&
        (!strcmp(type->name, "spawned") || !strcmp(type->name, "despawned")))
        return "has the name of an event that the chronicle adds by itself; choose another";
    if (!type->scene_read != !type->scene_write)
        return "needs both `scene_read` and `scene_write`, or neither";
    if (type->scene_read && (storage > RP_STORAGE_RESOURCE || !info->size))
        return "cannot have a scene codec: that is for a component or resource with fields";
    if (type->migrate && !type->version)
        return "has a `migrate` hook that could never run; give it a `.version` above the last "
               "release's";
    if (has_parallel_hook(type) && info->has_lifecycle)
        return "has a parallel hook, so it can have no others but tick hooks and `on_message`";
    if (type->can_disable && rp_type_field(type->type, "enabled"))
        return "can be disabled, so it cannot have a field called \"enabled\" too";
    return rp_shape_valid(&info->shape, info->defaults)
               ? NULL
               : "has a default whose count is above its list's capacity";
}

static rp_status check(rp_builder *builder, const rp_component_info *info) {
    const rp_game *game = builder->game;
    const char *flaw = flaw_of(info), *field = first_float(&info->shape);
    if (flaw)
        return rp_builder_refuse_type(builder, info, "%s", flaw);
    for (uint32_t id = 0; info->descriptor->was && id < game->component_count; id++) {
        const rp_component *other = game->components[id].descriptor;
        rp_former_name shared;
        if (id != info->id &&
            rp_names_clash(info->descriptor->was, other->name, other->was, &shared))
            return rp_builder_refuse_type(
                builder, info,
                "was called \"%s\", which also names the %s \"%s\", so a file could mean either",
                shared.text, rp_storage_noun(other->storage), other->name);
    }
    // Cues and events are no part of the simulation.
    if (field && game->rules.integer_only && !info->descriptor->built_in &&
        info->storage != RP_STORAGE_CUE && info->storage != RP_STORAGE_EVENT)
        return rp_builder_refuse(builder, info->descriptor->file,
                                 "%s \"%s\": field \"%s\" holds a float, and the game is "
                                 "integer_only; use rp_fixed",
                                 rp_storage_noun(info->storage), info->descriptor->name, field);
    return RP_OK;
}

static rp_status keep_default_texts(rp_builder *builder, const rp_shape *shape) {
    uint64_t hash;
    rp_status status = RP_OK;
    if (shape->field && shape->field->meta.text)
        status = rp_builder_keep_text(builder, shape->field->meta.text, &hash);
    for (uint32_t i = 0; i < shape->child_count && !status; i++)
        status = keep_default_texts(builder, &shape->children[i]);
    return status;
}

static rp_status describe(rp_builder *builder, rp_component_info *info) {
    rp_game *game = builder->game;
    const rp_component *component = info->descriptor;
    rp_component stand_in;
    if (component->storage == RP_STORAGE_SUBSYSTEM) {
        stand_in = *component;
        stand_in.type = &rp_subsystem_record_type;
        stand_in.defaults = NULL;
        component = &stand_in;
    }
    rp_status status =
        rp_shape_build(&game->allocator, &game->arena, component, &info->shape, builder->error);
    if (status)
        return status;
    char *defaults = rp_builder_allocate(builder, info->shape.size + 1);
    if (!defaults || !rp_layout_build(&game->allocator, &game->arena, &info->shape, &info->layout))
        return rp_builder_out_of_memory(builder);
    if (component->defaults)
        rp_shape_copy(&info->shape, defaults, component->defaults);
    rp__apply_default_text(component->type, defaults);
    info->defaults = defaults;
    info->size = info->shape.size;
    info->storage = component->storage;
    info->name_hash = rp_text_hash(component->name, strlen(component->name));
    info->has_lifecycle = has_lifecycle(component);
    game->has_former_names |= component->was != NULL;
    info->has_native =
        (info->shape.holds & RP_HOLDS_NATIVE) || component->resume || component->deinit;
    status = check(builder, info);
    return status ? status : keep_default_texts(builder, &info->shape);
}

static rp_status allocate_list(rp_builder *builder, rp_id_list *list, size_t capacity) {
    *list = (rp_id_list){rp_builder_allocate(builder, capacity * sizeof(uint16_t)), 0};
    return list->ids ? RP_OK : RP_OUT_OF_MEMORY;
}

static rp_status link_required(rp_builder *builder, rp_component_info *info) {
    rp_game *game = builder->game;
    const rp_component *component = info->descriptor;
    size_t count = 0;
    while (component->required && component->required[count])
        count++;
    if (allocate_list(builder, &info->required, count))
        return RP_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = rp_game_component_info(game, component->required[i])->id;
        rp_component_info *needed = &game->components[id];
        if (needed == info || !rp_is_on_actors(needed->storage))
            return rp_builder_refuse(
                builder, component->file, "component \"%s\" requires \"%s\", which is %s%s",
                component->name, needed->descriptor->name, needed == info ? "" : "a ",
                needed == info ? "itself" : rp_storage_noun(needed->storage));
        if (needed->storage != RP_STORAGE_MANDATORY) {
            info->required.ids[info->required.count++] = (uint16_t)id;
            needed->dependents.count++;
        }
    }
    return RP_OK;
}

static rp_status link_requirements(rp_builder *builder) {
    rp_game *game = builder->game;
    rp_status status = RP_OK;
    for (uint32_t id = 0; id < game->component_count && !status; id++)
        status = link_required(builder, &game->components[id]);
    for (uint32_t id = 0; id < game->component_count && !status; id++)
        status = allocate_list(builder, &game->components[id].dependents,
                               game->components[id].dependents.count);
    for (uint32_t id = 0; id < game->component_count && !status; id++) {
        const rp_id_list *required = &game->components[id].required;
        for (uint32_t i = 0; i < required->count; i++) {
            rp_id_list *dependents = &game->components[required->ids[i]].dependents;
            dependents->ids[dependents->count++] = (uint16_t)id;
        }
    }
    return status;
}

static void classify(rp_game *game, rp_component_info *info) {
    const rp_component *component = info->descriptor;
    if (info->storage != RP_STORAGE_ATTACHABLE && info->storage != RP_STORAGE_EMBEDDED)
        return;
    rp_bits_add(game->attached_set, info->id);
    if (info->has_lifecycle)
        rp_bits_add(game->lifecycle_set, info->id);
    game->has_lifecycle |= info->has_lifecycle;
    if (component->on_collision || component->on_animation_event ||
        component->on_environment_preview)
        rp_bits_add(game->notified_set, info->id);
    if (component->on_message)
        rp_bits_add(game->listening_set, info->id);
    for (rp_phase phase = 0; phase < RP_PHASE_COUNT; phase++) {
        if (rp_tick_hook_of(component, phase)) {
            rp_bits_add(game->hooked_set[phase], info->id);
            game->hooked[phase].ids[game->hooked[phase].count++] = (uint16_t)info->id;
        }
        if (rp_parallel_hook_of(component, phase)) {
            rp_bits_add(game->parallel_set[phase], info->id);
            game->parallel[phase].ids[game->parallel[phase].count++] = (uint16_t)info->id;
        }
    }
    if (!component->on_changed && !(info->shape.holds & (RP_HOLDS_NATIVE | RP_HOLDS_COUNTED)))
        info->traits |= RP_PLAIN_WRITE;
    if (info->storage == RP_STORAGE_ATTACHABLE && !info->has_lifecycle && !info->has_native &&
        !component->can_disable && !info->required.count && !info->dependents.count)
        info->traits |= RP_PLAIN_MEMBERSHIP;
}

rp_status rp_builder_describe_components(rp_builder *builder) {
    rp_game *game = builder->game;
    size_t words = game->set_words = (game->component_count + 63) / 64;
    uint64_t *sets = rp_builder_allocate(builder, (2 * RP_PHASE_COUNT + 4) * words * sizeof *sets);
    if (!sets)
        return RP_OUT_OF_MEMORY;
    game->lifecycle_set = sets;
    game->attached_set = sets + words;
    game->listening_set = sets + 2 * words;
    game->notified_set = sets + 3 * words;
    rp_status status = RP_OK;
    for (rp_phase phase = 0; phase < RP_PHASE_COUNT && !status; phase++) {
        game->hooked_set[phase] = sets + (4 + 2 * phase) * words;
        game->parallel_set[phase] = game->hooked_set[phase] + words;
        status = allocate_list(builder, &game->hooked[phase], game->component_count);
        if (!status)
            status = allocate_list(builder, &game->parallel[phase], game->component_count);
    }
    for (uint32_t id = 0; id < game->component_count && !status; id++)
        status = describe(builder, &game->components[id]);
    if (!status)
        status = link_requirements(builder);
    for (uint32_t id = 0; id < game->component_count && !status; id++)
        classify(game, &game->components[id]);
    return status;
}

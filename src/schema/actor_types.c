// Checking a game's actor types, and laying out the values that their actors start with.
#include "base/bits.h"
#include "schema/builder.h"

#include <string.h>

static rp_status list_parts(rp_builder *builder, rp_actor_info *info) {
    const rp_actor_type *type = info->descriptor;
    size_t count = 0;
    while (type->components && type->components[count])
        count++;
    if (!(info->parts = rp_builder_allocate(builder, count * sizeof *info->parts)))
        return RP_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        const rp_component_info *part = rp_game_component_info(builder->game, type->components[i]);
        if (part->storage == RP_STORAGE_MANDATORY)
            continue;
        if (!rp_is_on_actors(part->storage))
            return rp_builder_refuse(builder, type->file,
                                     "actor type \"%s\" lists \"%s\", which is a %s", type->name,
                                     part->descriptor->name, rp_storage_noun(part->storage));
        if (rp_bits_have(info->listed, part->id))
            return rp_builder_refuse(builder, type->file, "actor type \"%s\" lists \"%s\" twice",
                                     type->name, part->descriptor->name);
        rp_bits_add(info->listed, part->id);
        info->parts[info->part_count++] = (rp_actor_part){part->id, part->size, part->defaults};
        info->has_lifecycle |= part->has_lifecycle;
    }
    return RP_OK;
}

static rp_status check_requirements(rp_builder *builder, const rp_actor_info *info) {
    const rp_component_info *components = builder->game->components;
    for (uint32_t i = 0; i < info->part_count; i++) {
        const rp_component_info *part = &components[info->parts[i].id];
        for (uint32_t j = 0; j < part->required.count; j++)
            if (!rp_bits_have(info->listed, part->required.ids[j]))
                return rp_builder_refuse(
                    builder, info->descriptor->file,
                    "actor type \"%s\" lists \"%s\", which requires \"%s\"; list that too",
                    info->descriptor->name, part->descriptor->name,
                    components[part->required.ids[j]].descriptor->name);
    }
    return RP_OK;
}

static rp_status check_former_names(rp_builder *builder, const rp_actor_type *type) {
    for (uint32_t id = 0; type->was && id < builder->game->actor_type_count; id++) {
        const rp_actor_type *other = builder->game->actor_types[id].descriptor;
        rp_former_name shared;
        if (other != type && rp_names_clash(type->was, other->name, other->was, &shared))
            return rp_builder_refuse(builder, type->file,
                                     "actor type \"%s\" was called \"%s\", which also names the "
                                     "actor type \"%s\", so a file could mean either",
                                     type->name, shared.text, other->name);
    }
    return RP_OK;
}

// Where the type keeps its defaults for the component. Null if it does not list it.
static const char **defaults_of(rp_actor_info *info, const rp_component_info *component) {
    if (component->storage == RP_STORAGE_MANDATORY)
        return &info->transform;
    for (uint32_t i = 0; i < info->part_count; i++)
        if (info->parts[i].id == component->id)
            return &info->parts[i].defaults;
    return NULL;
}

static rp_status write_default(rp_builder *builder, const rp_actor_type *type,
                               const rp_component_info *component, const rp_default *entry,
                               char *value) {
    rp_accessor field;
    rp_error error;
    if (rp_shape_bind(&component->shape, entry->component->name, entry->path, &field, &error))
        return rp_builder_refuse(builder, type->file, "actor type \"%s\": %s", type->name,
                                 error.message);
    bool holds_text = field.type->kind == RP_KIND_STRING || field.type->kind == RP_KIND_ASSET;
    uint64_t hash = 0;
    if (entry->text ? !holds_text : !entry->value || entry->size != field.type->size)
        return rp_builder_refuse(builder, type->file,
                                 "actor type \"%s\": the default for \"%s.%s\" is not a %s",
                                 type->name, entry->component->name, entry->path, field.type->name);
    if (entry->text && rp_builder_keep_text(builder, entry->text, &hash))
        return RP_OUT_OF_MEMORY;
    rp_shape_fill(&component->shape, value, field.offset, field.type->size);
    memcpy(value + field.offset, entry->text ? &hash : entry->value, field.type->size);
    if (!rp_shape_valid(&component->shape, value))
        return rp_builder_refuse(builder, type->file,
                                 "actor type \"%s\": the default for \"%s.%s\" overfills a list",
                                 type->name, entry->component->name, entry->path);
    return RP_OK;
}

static rp_status apply_default(rp_builder *builder, rp_actor_info *info, const rp_default *entry) {
    const rp_component_info *component = rp_game_component_info(builder->game, entry->component);
    const char **defaults = component ? defaults_of(info, component) : NULL;
    if (!defaults)
        return rp_builder_refuse(builder, info->descriptor->file,
                                 "actor type \"%s\" has a default for \"%s\", but does not list it",
                                 info->descriptor->name,
                                 entry->component->name ? entry->component->name : "");
    if (!*defaults || *defaults == component->defaults) {
        char *own = rp_builder_allocate(builder, component->size);
        if (!own)
            return RP_OUT_OF_MEMORY;
        *defaults = memcpy(own, component->defaults, component->size);
    }
    return write_default(builder, info->descriptor, component, entry, (char *)*defaults);
}

static rp_status describe(rp_builder *builder, rp_actor_info *info) {
    rp_game *game = builder->game;
    const rp_actor_type *type = info->descriptor;
    // No name holds a zero byte, so this hash is the empty type's alone.
    info->name_hash = type ? rp_text_hash(type->name, strlen(type->name)) : rp_text_hash("", 1);
    info->listed = rp_builder_allocate(builder, game->set_words * sizeof(uint64_t));
    rp_map_entry *entry =
        rp_map_insert(&game->allocator, &game->types_by_name_hash, info->name_hash);
    if (!info->listed || !entry)
        return rp_builder_out_of_memory(builder);
    entry->number = info->id;
    if (!type)
        return RP_OK;
    if (type->overfull_)
        return rp_builder_refuse(builder, type->file, "actor type \"%s\" has more than 64 defaults",
                                 type->name);
    rp_status status = check_former_names(builder, type);
    if (!status)
        status = list_parts(builder, info);
    if (!status)
        status = check_requirements(builder, info);
    for (const rp_default *item = type->defaults; item && item->component && !status; item++)
        status = apply_default(builder, info, item);
    return status;
}

rp_status rp_builder_describe_actor_types(rp_builder *builder) {
    rp_status status = RP_OK;
    for (uint32_t id = 0; id <= builder->game->actor_type_count && !status; id++)
        status = describe(builder, &builder->game->actor_types[id]);
    return status;
}

// Making a game from its declarations, and looking them up.
#include <reprise/spatial.h>

#include "base/message.h"
#include "schema/builder.h"

#include <stdio.h>
#include <string.h>

rp_status rp_builder_out_of_memory(rp_builder *builder) {
    return rp_error_set(builder->error, RP_OUT_OF_MEMORY, "out of memory");
}

void *rp_builder_allocate(rp_builder *builder, size_t size_bytes) {
    void *memory = rp_arena_allocate(&builder->game->allocator, &builder->game->arena, size_bytes);
    if (!memory)
        rp_builder_out_of_memory(builder);
    return memory;
}

rp_status rp_builder_refuse(rp_builder *builder, const char *file, const char *format, ...) {
    char why[sizeof((rp_error *)0)->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    return rp_error_set(builder->error, RP_BAD_DECLARATION, "%s%s%s", file ? file : "",
                        file ? ": " : "", why);
}

rp_status rp_builder_refuse_type(rp_builder *builder, const rp_component_info *info,
                                 const char *format, ...) {
    char why[sizeof((rp_error *)0)->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    return rp_builder_refuse(builder, info->descriptor->file, "%s \"%s\" %s",
                             rp_storage_noun(info->storage), info->descriptor->name, why);
}

rp_status rp_builder_keep_text(rp_builder *builder, const char *text, uint64_t *hash) {
    if (!(*hash = rp_text_hash(text, strlen(text))))
        return RP_OK;
    rp_map_entry *entry =
        rp_map_insert(&builder->game->allocator, &builder->game->default_texts, *hash);
    if (!entry)
        return rp_builder_out_of_memory(builder);
    entry->pointer = text;
    return RP_OK;
}

// A descriptor holds no id, so that it can be part of several games.
static rp_status index_descriptors(rp_builder *builder) {
    rp_game *game = builder->game;
    const rp_allocator *memory = &game->allocator;
    if (!rp_map_reserve(memory, &game->ids,
                        2 * (size_t)(game->component_count + game->actor_type_count)))
        return rp_builder_out_of_memory(builder);
    for (uint32_t id = 0; id < game->component_count; id++)
        rp_map_insert(memory, &game->ids, (uintptr_t)game->components[id].descriptor)->number = id;
    for (uint32_t id = 0; id < game->actor_type_count; id++)
        rp_map_insert(memory, &game->ids, (uintptr_t)game->actor_types[id].descriptor)->number = id;
    return RP_OK;
}

static rp_status assign_ids(rp_builder *builder) {
    rp_game *game = builder->game;
    game->component_count = rp_named_count(&builder->components);
    game->actor_type_count = rp_named_count(&builder->actor_types);
    game->components =
        rp_builder_allocate(builder, game->component_count * sizeof *game->components);
    game->actor_types = rp_builder_allocate(builder, (game->actor_type_count + (size_t)1) *
                                                         sizeof *game->actor_types);
    if (!game->components || !game->actor_types)
        return RP_OUT_OF_MEMORY;
    for (uint32_t id = 0; id < game->component_count; id++) {
        game->components[id].id = id;
        game->components[id].descriptor = rp_named_at(&builder->components, id)->descriptor;
        if (game->components[id].descriptor == RP_COMPONENT_OF(rp_transform))
            game->transform_id = id;
        if (game->components[id].descriptor == RP_COMPONENT_OF(rp_spatial))
            game->spatial_id = id;
    }
    for (uint32_t id = 0; id <= game->actor_type_count; id++) {
        game->actor_types[id].id = id;
        if (id < game->actor_type_count)
            game->actor_types[id].descriptor = rp_named_at(&builder->actor_types, id)->descriptor;
    }
    return index_descriptors(builder);
}

static rp_status list_specs(rp_builder *builder) {
    rp_game *game = builder->game;
    game->spec_count = rp_named_count(&builder->specs);
    game->specs =
        (const rp_spec **)rp_builder_allocate(builder, game->spec_count * sizeof(rp_spec *));
    for (uint32_t i = 0; game->specs && i < game->spec_count; i++) {
        const rp_spec *spec = game->specs[i] = rp_named_at(&builder->specs, i)->descriptor;
        if (!spec->holds || spec->kind < RP_SPEC_INVARIANT || spec->kind > RP_SPEC_METRIC)
            return rp_builder_refuse(builder, spec->file, "spec \"%s\" needs a `kind` and `holds`",
                                     spec->name);
    }
    return game->specs ? RP_OK : RP_OUT_OF_MEMORY;
}

static rp_status build(rp_builder *builder, const rp_game_options *options) {
    rp_status status = rp_builder_gather(builder, options);
    if (!status && builder->game->rules.tick_rate > RP_TIME_PER_SECOND)
        status = rp_builder_refuse(builder, builder->game->rules.file, "the tick rate is too high");
    if (!status)
        status = assign_ids(builder);
    if (!status)
        status = list_specs(builder);
    if (!status)
        status = rp_builder_describe_components(builder);
    if (!status)
        status = rp_builder_describe_actor_types(builder);
    if (!status)
        status = rp_builder_describe_gameplay(builder);
    return status ? status : rp_builder_describe_systems(builder);
}

rp_game *rp_game_create(const rp_game_options *options, rp_error *error) {
    static const rp_game_options none = {0};
    options = options ? options : &none;
    rp_error_set(error, RP_OK, "%s", "");
    rp_builder builder = {.game = rp_allocate(&options->allocator, sizeof(rp_game)),
                          .error = error};
    if (!builder.game) {
        if (options->binding && options->binding->release)
            options->binding->release(options->binding->context);
        rp_builder_out_of_memory(&builder);
        return NULL;
    }
    builder.game->binding = options->binding ? *options->binding : (rp_binding){0};
    builder.game->allocator = options->allocator;
    atomic_init(&builder.game->references, 1);
    atomic_init(&builder.game->probes_passed, false);
    rp_status status = build(&builder, options);
    rp_map_release(&options->allocator, &builder.seen);
    rp_buffer_release(&options->allocator, &builder.components);
    rp_buffer_release(&options->allocator, &builder.actor_types);
    rp_buffer_release(&options->allocator, &builder.systems);
    rp_buffer_release(&options->allocator, &builder.specs);
    if (status)
        rp_game_destroy(builder.game);
    return status ? NULL : builder.game;
}

void rp_game_retain(rp_game *game) {
    atomic_fetch_add(&game->references, 1);
}

void rp_game_destroy(rp_game *game) {
    if (!game || atomic_fetch_sub(&game->references, 1) != 1)
        return;
    rp_allocator allocator = game->allocator;
    if (game->binding.release)
        game->binding.release(game->binding.context);
    rp_map_release(&allocator, &game->ids);
    rp_map_release(&allocator, &game->types_by_name_hash);
    rp_map_release(&allocator, &game->default_texts);
    rp_arena_release(&allocator, &game->arena);
    rp_release(&allocator, game, sizeof *game);
}

const rp_rules *rp_game_rules(const rp_game *game) {
    return &game->rules;
}

const rp_component *rp_game_component(const rp_game *game, uint32_t id) {
    return id < game->component_count ? game->components[id].descriptor : NULL;
}

const rp_actor_type *rp_game_actor_type(const rp_game *game, uint32_t id) {
    return id < game->actor_type_count ? game->actor_types[id].descriptor : NULL;
}

static const char *component_name(const rp_game *game, uint32_t id) {
    return game->components[id].descriptor->name;
}

static const char *actor_type_name(const rp_game *game, uint32_t id) {
    return game->actor_types[id].descriptor->name;
}

static uint32_t search(const rp_game *game, const char *name, uint32_t count,
                       const char *(*name_of)(const rp_game *, uint32_t)) {
    for (uint32_t low = 0, high = name ? count : 0; low < high;) {
        uint32_t middle = (low + high) / 2;
        int order = strcmp(name, name_of(game, middle));
        if (!order)
            return middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return count;
}

const rp_component *rp_game_find_component(const rp_game *game, const char *name) {
    return rp_game_component(game, search(game, name, game->component_count, component_name));
}

const rp_actor_type *rp_game_find_actor_type(const rp_game *game, const char *name) {
    return rp_game_actor_type(game, search(game, name, game->actor_type_count, actor_type_name));
}

const rp_component *rp_game_renamed_component(const rp_game *game, const char *name) {
    for (uint32_t id = 0; id < game->component_count; id++)
        if (rp_names_include(game->components[id].descriptor->was, name))
            return game->components[id].descriptor;
    return NULL;
}

const rp_actor_type *rp_game_actor_type_ever_called(const rp_game *game, const char *name) {
    const rp_actor_type *found = rp_game_find_actor_type(game, name);
    for (uint32_t id = 0; !found && id < game->actor_type_count; id++)
        if (rp_names_include(game->actor_types[id].descriptor->was, name))
            found = game->actor_types[id].descriptor;
    return found;
}

const void *rp_game_defaults(const rp_game *game, const rp_actor_type *type,
                             const rp_component *component) {
    const rp_component_info *info = rp_game_component_info(game, component);
    const rp_actor_info *actor = rp_game_actor_info(game, type);
    if (!info)
        return NULL;
    if (actor && actor->transform && info->storage == RP_STORAGE_MANDATORY)
        return actor->transform;
    for (uint32_t i = 0; actor && i < actor->part_count; i++)
        if (actor->parts[i].id == info->id)
            return actor->parts[i].defaults;
    return info->defaults;
}

// Collecting a game's declarations. They end up sorted by name, so the order in which files were
// linked, or descriptors listed, is forgotten here.
#include <reprise/declare.h>
#include <reprise/spatial.h>

#include "base/message.h"
#include "schema/builder.h"

#include <stdlib.h>
#include <string.h>

static rp_status add(rp_builder *builder, rp_buffer *list, const char *kind, rp_named named) {
    const rp_allocator *allocator = &builder->game->allocator;
    if (rp_map_find(&builder->seen, (uintptr_t)named.descriptor))
        return RP_OK;
    if (!named.name || !*named.name)
        return rp_builder_refuse(builder, named.file, "%s has no name", kind);
    if (!rp_map_insert(allocator, &builder->seen, (uintptr_t)named.descriptor) ||
        !rp_buffer_append(allocator, list, &named, sizeof named))
        return rp_builder_out_of_memory(builder);
    return RP_OK;
}

static rp_status add_component(rp_builder *builder, const rp_component *component) {
    return add(builder, &builder->components, "a component",
               (rp_named){component, component->name, component->file});
}

static rp_status add_components(rp_builder *builder, const rp_component *const *list) {
    rp_status status = RP_OK;
    for (; list && *list && !status; list++)
        status = add_component(builder, *list);
    return status;
}

static rp_status add_actor_type(rp_builder *builder, const rp_actor_type *type) {
    rp_status status = add(builder, &builder->actor_types, "an actor type",
                           (rp_named){type, type->name, type->file});
    return status ? status : add_components(builder, type->components);
}

static rp_status add_terms(rp_builder *builder, const rp_term *term) {
    rp_status status = RP_OK;
    for (; term && term->access && !status; term++)
        if (term->component)
            status = add_component(builder, term->component);
    return status;
}

static rp_status add_mentioned(rp_builder *builder, const rp_component *component) {
    rp_status status = add_components(builder, component->required);
    if (!status)
        status = add_components(builder, component->subscribes);
    if (!status)
        status = add_components(builder, component->companions);
    if (!status && component->swarm)
        status = add_terms(builder, component->swarm->uses);
    for (const rp_requirement *required = component->command ? component->command->required : NULL;
         required && required->path && !status; required++)
        if (required->component)
            status = add_component(builder, required->component);
    return status;
}

// The list grows while it is walked, which brings in requirements of requirements.
static rp_status add_all_mentioned(rp_builder *builder, uint32_t first) {
    rp_status status = RP_OK;
    for (uint32_t i = first; i < rp_named_count(&builder->components) && !status; i++)
        status = add_mentioned(builder, rp_named_at(&builder->components, i)->descriptor);
    return status;
}

static bool is_displaced(const rp_builder *builder, const rp_component *type) {
    for (uint32_t i = 0; type->name && i < rp_named_count(&builder->components); i++) {
        const rp_named *other = rp_named_at(&builder->components, i);
        if (other->descriptor != type &&
            (!strcmp(other->name, type->name) ||
             rp_names_include(((const rp_component *)other->descriptor)->was, type->name)))
            return true;
    }
    return false;
}

static rp_status add_offered(rp_builder *builder, const rp_component *type) {
    bool displaced = is_displaced(builder, type);
    for (const rp_component *const *each = type->companions; each && *each; each++)
        displaced |= is_displaced(builder, *each);
    uint32_t first = rp_named_count(&builder->components);
    rp_status status = displaced ? RP_OK : add_component(builder, type);
    return status ? status : add_all_mentioned(builder, first);
}

static rp_status add_system(rp_builder *builder, const rp_system *system) {
    if (system == RP_SYNC_POINT)
        return RP_OK;
    rp_status status =
        add(builder, &builder->systems, "a system", (rp_named){system, system->name, system->file});
    return status ? status : add_terms(builder, system->terms);
}

static rp_status add_spec(rp_builder *builder, const rp_spec *spec) {
    return add(builder, &builder->specs, "a spec", (rp_named){spec, spec->name, spec->file});
}

static const char *file_or_unknown(const char *file) {
    return file ? file : "an unknown file";
}

static rp_status add_module(rp_builder *builder, const rp_module *module, bool with_rules) {
    if (module->abi_version != RP_ABI_VERSION)
        return rp_error_set(builder->error, RP_ABI_MISMATCH,
                            "the game was built for ABI version %u, and this is version %d; "
                            "rebuild it",
                            (unsigned)module->abi_version, RP_ABI_VERSION);
    const rp_rules *rules = NULL;
    rp_status status = RP_OK;
    for (const rp__registration *entry = module->first_; entry && !status; entry = entry->next) {
        if (entry->kind == RP__COMPONENT_DECLARATION) {
            status = add_component(builder, entry->descriptor);
        } else if (entry->kind == RP__ACTOR_TYPE_DECLARATION) {
            status = add_actor_type(builder, entry->descriptor);
        } else if (entry->kind == RP__SPEC_DECLARATION) {
            status = add_spec(builder, entry->descriptor);
        } else if (with_rules && entry->kind == RP__SYSTEM_DECLARATION) {
            status = add_system(builder, entry->descriptor);
        } else if (with_rules) {
            const rp_rules *found = entry->descriptor;
            if (rules)
                return rp_builder_refuse(
                    builder, NULL, "the game is defined twice: in %s and in %s",
                    file_or_unknown(found->file), file_or_unknown(rules->file));
            rules = found;
            builder->game->rules = *found;
        }
    }
    return status;
}

static int compare_names(const void *left, const void *right) {
    const rp_named *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(file_or_unknown(a->file), file_or_unknown(b->file));
}

static rp_status sort(rp_builder *builder, rp_buffer *list, const char *kind, uint32_t limit) {
    uint32_t count = rp_named_count(list);
    if (count > limit)
        return rp_error_set(
            builder->error, RP_OVER_LIMIT, "the game has %u %s%s; the limit is %u", (unsigned)count,
            kind,
            list == &builder->components ? " and other types, counting the built-in ones" : "",
            (unsigned)limit);
    if (count)
        qsort(list->bytes, count, sizeof(rp_named), compare_names);
    for (uint32_t i = 1; i < count; i++) {
        const rp_named *a = rp_named_at(list, i - 1), *b = a + 1;
        if (!strcmp(a->name, b->name))
            return rp_builder_refuse(builder, NULL, "two %s are called \"%s\": in %s and in %s",
                                     kind, a->name, file_or_unknown(a->file),
                                     file_or_unknown(b->file));
    }
    return RP_OK;
}

const rp_system *const *rp_rules_systems(const rp_rules *rules, rp_phase phase) {
    return phase == RP_PHASE_FIXED    ? rules->fixed_update
           : phase == RP_PHASE_UPDATE ? rules->update
                                      : rules->late_update;
}

rp_status rp_builder_gather(rp_builder *builder, const rp_game_options *options) {
    rp_status status = add_components(builder, RP_LIST(rp_transform, rp_spatial));
    if (options->rules)
        builder->game->rules = *options->rules;
    if (!status && options->module)
        status = add_module(builder, options->module, !options->rules);
    // Hand-made descriptors are taken to be from the program that the library is linked into.
    if (!status)
        builder->game->probes = (options->module ? options->module : RP_THIS_MODULE)->probes_;
    if (!status)
        status = add_components(builder, options->components);
    for (const rp_actor_type *const *type = options->actor_types; type && *type && !status; type++)
        status = add_actor_type(builder, *type);
    for (const rp_spec *const *spec = options->specs; spec && *spec && !status; spec++)
        status = add_spec(builder, *spec);
    for (rp_phase phase = 0; phase < RP_PHASE_COUNT; phase++)
        for (const rp_system *const *system = rp_rules_systems(&builder->game->rules, phase);
             system && *system && !status; system++)
            status = add_system(builder, *system);
    if (!status)
        status = add_all_mentioned(builder, 0);
    for (const rp_component *const *type = options->offered; type && *type && !status; type++)
        status = add_offered(builder, *type);
    if (!status)
        status = sort(builder, &builder->components, "components", RP_MAX_COMPONENTS);
    if (!status)
        status = sort(builder, &builder->actor_types, "actor types", RP_MAX_ACTOR_TYPES);
    if (!status)
        status = sort(builder, &builder->specs, "specs", RP_MAX_SPECS);
    return status ? status : sort(builder, &builder->systems, "systems", RP_MAX_SYSTEMS);
}

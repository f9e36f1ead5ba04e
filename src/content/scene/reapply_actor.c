// One actor's share of an edit: its labels, its components and their values.
#include "content/scene/reapply.h"

#include "world/fields.h"
#include "world/load.h"

#include <reprise/component.h>

#include <string.h>

rp_status rp_edit_excuse(const rp_edit *edit, rp_status status) {
    if (status != RP_NOT_IN_WORLD && status != RP_CYCLE && status != RP_DEPENDENCY_MISSING &&
        status != RP_REQUIRED_BY_OTHER)
        return status;
    rp_world_log(edit->world, RP_LOG_WARNING, "a part of the edit is left out: %s",
                 rp_world_error(edit->world));
    return RP_OK;
}

static const void *value_in(const rp_edition *edition, rp_actor entry,
                            const rp_component *component) {
    return rp_find_instance(edition->document, entry, component);
}

static bool is_off(const rp_edition *edition, rp_actor entry, const rp_component *component) {
    return component->can_disable && value_in(edition, entry, component) &&
           !rp_component_enabled(edition->document, entry, component);
}

// A null `before` has the labels of a new actor.
static rp_status edit_labels(const rp_edit *edit, const rp_match *match) {
    const rp_world *before = edit->before.document, *after = edit->after.document;
    rp_status status = RP_OK;
    const char *name = rp_name(after, match->after), *tag;
    if (strcmp(rp_name(before, match->before), name) != 0)
        status = rp_set_name(edit->world, match->live, name);
    for (size_t i = 0; status == RP_OK && (tag = rp_tag_at(before, match->before, i)); i++)
        if (!rp_has_tag(after, match->after, tag))
            status = rp_remove_tag(edit->world, match->live, tag);
    for (size_t i = 0; status == RP_OK && (tag = rp_tag_at(after, match->after, i)); i++)
        if (!rp_has_tag(before, match->before, tag))
            status = rp_add_tag(edit->world, match->live, tag);
    uint32_t layer = rp_layer(after, match->after);
    if (status == RP_OK && rp_layer(before, match->before) != layer)
        status = rp_set_layer(edit->world, match->live, layer);
    bool was_active = rp_actor_is_null(match->before) || rp_active(before, match->before);
    if (status == RP_OK && was_active != rp_active(after, match->after))
        status = rp_set_active(edit->world, match->live, !was_active);
    return status;
}

static rp_status fill_component(const rp_edit *edit, const rp_match *match,
                                const rp_component *component) {
    const void *after = value_in(&edit->after, match->after, component);
    if (!after) {
        if (rp_component_has(edit->world, match->live, component))
            rp_load_omit(edit->world, match->live, component);
        return RP_OK;
    }
    // A transform that nothing writes takes no memory.
    if (component->storage == RP_STORAGE_MANDATORY &&
        !rp_edit_changes(edit, component->type,
                         rp_find_instance(edit->world, match->live, component), after))
        return RP_OK;
    void *live = rp_load_component(edit->world, match->live, component);
    if (!live)
        return rp_world_fail(edit->world, RP_OUT_OF_MEMORY, "out of memory");
    rp_status status = rp_edit_import(edit, component->type, live, after);
    if (status == RP_OK && is_off(&edit->after, match->after, component))
        status = rp_component_set_enabled(edit->world, match->live, component, false);
    return status;
}

typedef rp_status component_step(const rp_edit *edit, const rp_match *match,
                                 const rp_component *component);

static rp_status for_components(const rp_edit *edit, const rp_match *match, component_step *step) {
    const rp_game *game = edit->world->game;
    rp_status status = RP_OK;
    for (uint32_t id = 0; id < game->component_count && status == RP_OK; id++)
        if (rp_is_on_actors(game->components[id].storage))
            status = step(edit, match, game->components[id].descriptor);
    return status;
}

rp_status rp_edit_fill(const rp_edit *edit, const rp_match *match) {
    rp_status status = for_components(edit, match, fill_component);
    return status == RP_OK ? edit_labels(edit, match) : status;
}

// Where play has added what the file now adds too, the file's values count from the defaults.
static rp_status edit_instance(const rp_edit *edit, const rp_match *match,
                               const rp_component *component) {
    const void *before = value_in(&edit->before, match->before, component);
    const void *after = value_in(&edit->after, match->after, component);
    if (!after || !rp_component_has(edit->world, match->live, component))
        return RP_OK;
    if (!before)
        before =
            rp_game_defaults(edit->world->game, rp_type_of(edit->world, match->live), component);
    rp_status status = rp_edit_values(edit, match->live, component, before, after);
    bool off = is_off(&edit->after, match->after, component);
    if (status == RP_OK && off != is_off(&edit->before, match->before, component) &&
        rp_component_has(edit->world, match->live, component))
        status = rp_component_set_enabled(edit->world, match->live, component, !off);
    return status;
}

// What depends on the component goes first, if it is to go too.
static rp_status remove_if_gone(const rp_edit *edit, const rp_match *match,
                                const rp_component *component) {
    if (!value_in(&edit->before, match->before, component) ||
        value_in(&edit->after, match->after, component) ||
        !rp_component_has(edit->world, match->live, component))
        return RP_OK;
    const rp_game *game = edit->world->game;
    const rp_id_list *dependents = &rp_game_component_info(game, component)->dependents;
    rp_status status = RP_OK;
    for (uint32_t i = 0; i < dependents->count && status == RP_OK; i++)
        status = remove_if_gone(edit, match, game->components[dependents->ids[i]].descriptor);
    return status == RP_OK
               ? rp_edit_excuse(edit, rp_component_remove(edit->world, match->live, component))
               : status;
}

// The value and the switch are in place before the first hook, as they are in a load.
static rp_status add_instance(const rp_edit *edit, const rp_match *match,
                              const rp_component *component, const void *after) {
    rp_world *world = edit->world;
    size_t size = component->type->size;
    void *value = rp_allocate(rp_memory_of(world), size + 1);
    if (!value)
        return rp_world_fail(world, RP_OUT_OF_MEMORY, "out of memory");
    if (size)
        memcpy(value, rp_game_defaults(world->game, rp_type_of(world, match->live), component),
               size);
    rp_status status = rp_edit_import(edit, component->type, value, after);
    if (status == RP_OK && (status = rp_batch_begin(world)) == RP_OK) {
        status = rp_edit_excuse(edit, rp_component_put(world, match->live, component, value, size));
        if (status == RP_OK && is_off(&edit->after, match->after, component)) {
            status = rp_component_set_enabled(world, match->live, component, false);
            status = status == RP_NOT_PRESENT ? RP_OK : rp_edit_excuse(edit, status);
        }
        rp_status committed = rp_batch_end(world);
        status = status == RP_OK ? committed : status;
    }
    rp_release(rp_memory_of(world), value, size + 1);
    return status;
}

// What the component requires comes first, if it is new too.
static rp_status add_if_new(const rp_edit *edit, const rp_match *match,
                            const rp_component *component) {
    const void *after = value_in(&edit->after, match->after, component);
    if (!after || value_in(&edit->before, match->before, component) ||
        rp_component_has(edit->world, match->live, component))
        return RP_OK;
    rp_status status = RP_OK;
    for (const rp_component *const *required = component->required;
         required && *required && status == RP_OK; required++)
        status = add_if_new(edit, match, *required);
    return status == RP_OK ? add_instance(edit, match, component, after) : status;
}

rp_status rp_edit_actor(const rp_edit *edit, const rp_match *match) {
    rp_status status = for_components(edit, match, remove_if_gone);
    if (status == RP_OK)
        status = for_components(edit, match, edit_instance);
    if (status == RP_OK)
        status = for_components(edit, match, add_if_new);
    if (status == RP_OK)
        status = edit_labels(edit, match);
    // A hook may have despawned the actor on the way.
    return status == RP_NOT_IN_WORLD && !rp_alive(edit->world, match->live) ? RP_OK : status;
}

static bool changes_component(const rp_edit *edit, rp_actor before, rp_actor after,
                              const rp_component *component) {
    const void *was = value_in(&edit->before, before, component);
    const void *is = value_in(&edit->after, after, component);
    if (!was || !is)
        return was != is;
    return rp_edit_changes(edit, component->type, was, is) ||
           is_off(&edit->before, before, component) != is_off(&edit->after, after, component);
}

bool rp_edit_changes_entry(const rp_edit *edit, rp_actor before, rp_actor after) {
    const rp_world *was = edit->before.document, *is = edit->after.document;
    static const rp_engine_column labels[] = {RP_NAMES, RP_TAGS};
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++)
        if (rp_engine_number(was, labels[i], before.index) !=
            rp_engine_number(is, labels[i], after.index))
            return true;
    for (uint32_t id = 0; id < is->game->component_count; id++)
        if (rp_is_on_actors(is->game->components[id].storage) &&
            changes_component(edit, before, after, is->game->components[id].descriptor))
            return true;
    rp_actor parents[] = {rp_parent(was, before), rp_parent(is, after)};
    return rp_type_of(was, before) != rp_type_of(is, after) ||
           rp_layer(was, before) != rp_layer(is, after) ||
           rp_active(was, before) != rp_active(is, after) ||
           rp_edit_changes(edit, RP_TYPE(rp_actor), &parents[0], &parents[1]);
}

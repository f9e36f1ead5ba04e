// Builds a checked scene in a world. The core takes the actors away again after a failure, and the
// resources are put back here.
#include <reprise/scene.h>

#include "content/number.h"
#include "content/scene_plan.h"
#include "world/load.h"

#include <reprise/actor.h>
#include <reprise/component.h>
#include <reprise/transform.h>
#include <reprise/world.h>

#include <string.h>

typedef struct loader {
    rp_scene_plan plan;
    rp_world *world;
    const rp_allocator *allocator;
    const char *prefix; // Null for none.
    rp_number_text chosen_prefix;
    rp_buffer id;
    rp_buffer old_resources; // Each padded for alignment, in the order of the scene.
    const rp_scene_view *culprit;
} loader;

static rp_status out_of_memory(loader *load) {
    return rp_world_fail(load->world, RP_OUT_OF_MEMORY, "out of memory");
}

// The entry's id in the world, until the next call. Null if memory ran out.
static const char *full_id(loader *load, const rp_scene_view *entry) {
    if (!load->prefix)
        return entry->id->text;
    load->id.size = 0;
    if (rp_buffer_append(load->allocator, &load->id, load->prefix, strlen(load->prefix)) &&
        rp_buffer_append(load->allocator, &load->id, "/", 1) &&
        rp_buffer_append(load->allocator, &load->id, entry->id->text, (size_t)entry->id->size + 1))
        return load->id.bytes;
    load->plan.document.status = RP_OUT_OF_MEMORY;
    return NULL;
}

static bool looks_spawned(const rp_scene_view *entry) {
    return entry->id && strncmp(entry->id->text, "e_cs", 4) == 0;
}

static bool is_taken(loader *load, const rp_scene_view *entry) {
    const char *id = entry->id ? full_id(load, entry) : NULL;
    return id && !rp_actor_is_null(rp_find(load->world, id));
}

static bool clashes(loader *load) {
    const rp_scene_plan *plan = &load->plan;
    bool any_spawned = false;
    for (size_t i = 0; i < plan->entry_count; i++) {
        if (!load->prefix && looks_spawned(&plan->entries[i]))
            any_spawned = true;
        else if (is_taken(load, &plan->entries[i]))
            return true;
    }
    // The world finds a spawned id by a search, so those are compared in one pass the other way.
    for (rp_actor actor = any_spawned ? rp_find_next(load->world, RP_NULL_ACTOR) : RP_NULL_ACTOR;
         !rp_actor_is_null(actor); actor = rp_find_next(load->world, actor))
        if (rp_scene_plan_find(plan, rp_id(load->world, actor)))
            return true;
    return false;
}

static bool copy_clashes(loader *load, uint64_t copy) {
    load->chosen_prefix = rp_format_unsigned(copy);
    load->prefix = copy > 1 ? load->chosen_prefix.text : NULL;
    return clashes(load);
}

// Finds a free number that follows a taken one, without trying each of thousands of copies.
static void choose_prefix(loader *load) {
    uint64_t taken = 0, vacant = 1;
    for (; copy_clashes(load, vacant); vacant *= 2)
        taken = vacant;
    while (vacant - taken > 1) {
        uint64_t middle = taken + (vacant - taken) / 2;
        *(copy_clashes(load, middle) ? &taken : &vacant) = middle;
    }
    load->chosen_prefix = rp_format_unsigned(vacant);
}

static void check_prefix(loader *load) {
    for (size_t i = 0; i < load->plan.entry_count; i++) {
        const rp_scene_view *entry = &load->plan.entries[i];
        if (is_taken(load, entry))
            rp_json_complain(&load->plan.document, entry->id->offset,
                             "the id %s is already in use; load with another prefix",
                             rp_json_quote(load->id.bytes).text);
    }
}

static rp_status spawn(loader *load, rp_scene_view *entry) {
    load->culprit = entry;
    const char *id = entry->id ? full_id(load, entry) : NULL;
    if (entry->id && !id)
        return out_of_memory(load);
    return rp_load_spawn(load->world, entry->type, id, entry, &entry->actor);
}

// An entry with no id waits for the last one whose id it could otherwise be given.
static rp_status spawn_all(loader *load) {
    rp_scene_view *entries = load->plan.entries;
    size_t waiting = load->prefix ? 0 : load->plan.entry_count;
    while (waiting && !looks_spawned(&entries[waiting - 1]))
        waiting--;
    rp_status status = RP_OK;
    for (size_t i = 0; i < waiting && status == RP_OK; i++)
        if (entries[i].id)
            status = spawn(load, &entries[i]);
    for (size_t i = 0; i < load->plan.entry_count && status == RP_OK; i++)
        if (i >= waiting || !entries[i].id)
            status = spawn(load, &entries[i]);
    return status;
}

static rp_status fill_component(loader *load, const rp_scene_view *entry, const rp_json *json) {
    const rp_component *component = rp_game_find_component(load->plan.game, json->key);
    if (json->kind == RP_JSON_NULL) {
        if (rp_type_lists(entry->type, component))
            rp_load_omit(load->world, entry->actor, component);
        return RP_OK;
    }
    void *value = rp_load_component(load->world, entry->actor, component);
    if (!value)
        return out_of_memory(load);
    bool enabled = rp_scene_read_component(&load->plan.reader, json, component, value);
    if (enabled || load->plan.reader.status != RP_OK)
        return load->plan.reader.status;
    return rp_component_set_enabled(load->world, entry->actor, component, false);
}

static rp_status fill_transform(loader *load, const rp_scene_view *entry) {
    rp_world *world = load->world;
    rp_actor actor = entry->actor;
    rp_transform pose = {rp_position(world, actor), rp_rotation(world, actor),
                         rp_scale(world, actor)};
    rp_value_read(&load->plan.reader, entry->transform, RP_TYPE(rp_transform), &pose);
    rp_status status = rp_set_position(world, actor, pose.position);
    if (status == RP_OK && rp_json_get(entry->transform, "rotation"))
        status = rp_set_rotation(world, actor, pose.rotation);
    return status == RP_OK ? rp_set_scale(world, actor, pose.scale) : status;
}

static rp_status fill(loader *load, const rp_scene_view *entry) {
    load->culprit = entry;
    rp_status status = entry->transform ? fill_transform(load, entry) : RP_OK;
    if (status == RP_OK && entry->name && entry->name->size)
        status = rp_set_name(load->world, entry->actor, entry->name->text);
    for (const rp_json *tag = rp_json_first(entry->tags); tag && status == RP_OK;
         tag = rp_json_next(tag))
        status = rp_add_tag(load->world, entry->actor, tag->text);
    for (const rp_json *json = rp_json_first(entry->components); json && status == RP_OK;
         json = rp_json_next(json))
        status = fill_component(load, entry, json);
    if (status == RP_OK && entry->layer)
        status = rp_set_layer(load->world, entry->actor, entry->layer);
    if (status == RP_OK && !entry->active)
        status = rp_set_active(load->world, entry->actor, false);
    return status;
}

// From the root down, so that no actor has descendants to update when it is attached.
static rp_status attach_descendants(loader *load, const rp_scene_view *root) {
    for (const rp_scene_view *entry = root->first_child; entry;) {
        load->culprit = entry;
        rp_status status = rp_set_parent(load->world, entry->actor, entry->parent->actor);
        if (status != RP_OK)
            return status;
        const rp_scene_view *next = entry->first_child;
        for (; !next && entry != root; entry = entry->parent)
            next = entry->next_sibling;
        entry = next;
    }
    return RP_OK;
}

static size_t padded_size(const rp_component *resource) {
    return rp_round_up(resource->type->size + 1, _Alignof(max_align_t));
}

static rp_status fill_resources(loader *load) {
    load->culprit = NULL;
    for (const rp_json *json = rp_json_first(load->plan.resources);
         json && load->plan.reader.status == RP_OK; json = rp_json_next(json)) {
        const rp_component *resource = rp_game_find_component(load->plan.game, json->key);
        void *value = rp_resource_get(load->world, resource);
        void *old =
            value ? rp_buffer_push(load->allocator, &load->old_resources, padded_size(resource))
                  : NULL;
        if (!old)
            return out_of_memory(load);
        memcpy(old, value, resource->type->size);
        rp_value_copy_authored(resource->type, value,
                               rp_game_defaults(load->plan.game, NULL, resource));
        rp_scene_read_component(&load->plan.reader, json, resource, value);
    }
    return load->plan.reader.status;
}

static void restore_resources(loader *load) {
    const rp_json *json = rp_json_first(load->plan.resources);
    for (size_t at = 0; json && at < load->old_resources.size; json = rp_json_next(json)) {
        const rp_component *resource = rp_game_find_component(load->plan.game, json->key);
        rp_value_copy_authored(resource->type, rp_resource_get(load->world, resource),
                               load->old_resources.bytes + at);
        at += padded_size(resource);
    }
}

static rp_status build(loader *load) {
    rp_status status = rp_load_begin(load->world);
    if (status != RP_OK)
        return status;
    status = spawn_all(load);
    for (size_t i = 0; i < load->plan.entry_count && status == RP_OK; i++)
        status = fill(load, &load->plan.entries[i]);
    for (size_t i = 0; i < load->plan.entry_count && status == RP_OK; i++)
        if (!load->plan.entries[i].parent)
            status = attach_descendants(load, &load->plan.entries[i]);
    if (status == RP_OK)
        status = fill_resources(load);
    if (status == RP_OK)
        status = rp_load_finish(load->world, &load->culprit);
    else
        rp_load_cancel(load->world);
    if (status != RP_OK)
        restore_resources(load);
    return status;
}

// Puts the place in the file before the world's own message.
static void locate_failure(loader *load, rp_status status) {
    const rp_json_document *document = &load->plan.document;
    const char *cause = rp_world_error(load->world);
    if (!load->culprit) {
        rp_world_fail(load->world, status, "%s: %s", document->name, cause);
        return;
    }
    rp_json_place place = rp_json_locate(document, load->culprit->json->offset);
    const rp_json *id = load->culprit->id;
    rp_world_fail(load->world, status, "%s:%u:%u: actor%s%s: %s", document->name,
                  (unsigned)place.line, (unsigned)place.column, id ? " " : "",
                  id ? rp_json_describe(id).text : "", cause);
}

static rp_status load_document(loader *load, const rp_scene_options *options) {
    rp_json_document *document = &load->plan.document;
    load->plan.world = load->world;
    load->prefix = options && options->prefix && *options->prefix ? options->prefix : NULL;
    if (document->root) {
        rp_scene_plan_make(&load->plan);
        if (load->prefix)
            check_prefix(load);
        else if (document->status == RP_OK)
            choose_prefix(load);
    }
    rp_status status;
    if (document->status == RP_OK) {
        status = build(load);
        if (status != RP_OK)
            locate_failure(load, status);
    } else {
        const char *report = rp_json_report(document);
        status = rp_world_fail(load->world, document->status, "%s", report);
    }
    rp_buffer_release(load->allocator, &load->id);
    rp_buffer_release(load->allocator, &load->old_resources);
    rp_scene_plan_release(&load->plan);
    return status;
}

rp_status rp_scene_load(rp_world *world, const char *path, const rp_scene_options *options) {
    if (!path)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "the scene's path is null");
    loader load = {.world = world, .allocator = rp_world_allocator(world)};
    rp_json_load(&load.plan.document, load.allocator, path,
                 options && options->name ? options->name : path);
    return load_document(&load, options);
}

rp_status rp_scene_load_text(rp_world *world, const char *text, size_t size_bytes,
                             const rp_scene_options *options) {
    if (!text && size_bytes)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "the scene's text is null");
    loader load = {.world = world, .allocator = rp_world_allocator(world)};
    rp_json_parse(&load.plan.document, load.allocator, text, size_bytes,
                  options && options->name ? options->name : "scene");
    return load_document(&load, options);
}

// Builds a checked scene in a world. The core takes the actors away again after a failure, and the
// resources are put back here.
#include <reprise/scene.h>

#include "content/json/number.h"
#include "content/scene/codec.h"
#include "content/scene/expand.h"
#include "content/scene/ids.h"
#include "content/scene/prefab_files.h"
#include "world/load.h"

#include <reprise/actor.h>
#include <reprise/component.h>
#include <reprise/prefab.h>
#include <reprise/transform.h>
#include <reprise/world.h>

#include <string.h>

typedef struct loader {
    rp_scene_plan plan;
    rp_prefab_files files;
    rp_scene_expansion all;
    rp_world *world;
    const rp_allocator *allocator;
    const char *prefix; // Null for none.
    const char *scene;  // Null for the main one.
    rp_number_text chosen_prefix;
    rp_buffer id;
    rp_buffer old_resources; // Each padded for alignment, in the order of the scene.
    const rp_scene_view *culprit;
} loader;

static rp_status out_of_memory(loader *load) {
    return rp_world_fail(load->world, RP_OUT_OF_MEMORY, "out of memory");
}

// The actor's id in the world, until the next call. Null if memory ran out.
static const char *full_id(loader *load, const rp_scene_actor *each) {
    if (!load->prefix)
        return each->id;
    load->id.size = 0;
    if (rp_buffer_append(load->allocator, &load->id, load->prefix, strlen(load->prefix)) &&
        rp_buffer_append(load->allocator, &load->id, "/", 1) &&
        rp_buffer_append(load->allocator, &load->id, each->id, strlen(each->id) + 1))
        return load->id.bytes;
    load->plan.document.status = RP_OUT_OF_MEMORY;
    return NULL;
}

static bool looks_spawned(const rp_scene_actor *each) {
    return each->id && strncmp(each->id, "e_cs", 4) == 0;
}

static bool is_taken(loader *load, const rp_scene_actor *each) {
    const char *id = each->id ? full_id(load, each) : NULL;
    return id && !rp_actor_is_null(rp_find(load->world, id));
}

static bool clashes(loader *load) {
    bool any_spawned = false;
    for (size_t i = 0; i < load->all.count; i++) {
        if (!load->prefix && looks_spawned(&load->all.actors[i]))
            any_spawned = true;
        else if (is_taken(load, &load->all.actors[i]))
            return true;
    }
    // The world finds a spawned id by a search, so those are compared in one pass the other way.
    for (rp_actor actor = any_spawned ? rp_find_next(load->world, RP_NULL_ACTOR) : RP_NULL_ACTOR;
         !rp_actor_is_null(actor); actor = rp_find_next(load->world, actor))
        if (rp_scene_find(&load->plan, rp_id(load->world, actor)) != RP_NO_SUCH_ID)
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
    for (uint32_t i = 0; i < load->all.count; i++)
        if (is_taken(load, &load->all.actors[i]))
            rp_json_complain(&load->plan.document, rp_scene_entry_at(&load->plan, i)->id->offset,
                             "the id %s is already in use; load with another prefix",
                             rp_json_quote(load->id.bytes).text);
}

static rp_status spawn(loader *load, rp_scene_actor *each) {
    load->culprit = each->view;
    const char *id = each->id ? full_id(load, each) : NULL;
    if (each->id && !id)
        return out_of_memory(load);
    return rp_load_spawn(load->world, each->view->type, id, each->view, &each->actor);
}

// An actor with no id waits for the last one whose id it could otherwise be given.
static rp_status spawn_all(loader *load) {
    rp_scene_actor *actors = load->all.actors;
    size_t waiting = load->prefix ? 0 : load->all.count;
    while (waiting && !looks_spawned(&actors[waiting - 1]))
        waiting--;
    rp_status status = RP_OK;
    for (size_t i = 0; i < waiting && status == RP_OK; i++)
        if (actors[i].id)
            status = spawn(load, &actors[i]);
    for (size_t i = 0; i < load->all.count && status == RP_OK; i++)
        if (i >= waiting || !actors[i].id)
            status = spawn(load, &actors[i]);
    return status;
}

// The world releases only what it has woken.
static void release_value(loader *load, rp_actor actor, const rp_component *component) {
    void *value = component->scene_read && rp_component_has(load->world, actor, component)
                      ? rp_load_component(load->world, actor, component)
                      : NULL;
    if (value)
        rp_codec_release(load->world, component, value);
}

static void release_values(loader *load) {
    for (uint32_t id = 0; rp_game_component(load->plan.game, id); id++) {
        const rp_component *component = rp_game_component(load->plan.game, id);
        for (size_t i = 0; component->scene_read && component->deinit && i < load->all.count; i++)
            release_value(load, load->all.actors[i].actor, component);
    }
}

static rp_status fill_component(loader *load, const rp_scene_view *entry, rp_actor actor,
                                const rp_json *json) {
    rp_value_reader *reader = &entry->plan->reader;
    const rp_component *component = rp_game_find_component(load->plan.game, json->key);
    if (json->kind == RP_JSON_NULL) {
        release_value(load, actor, component);
        if (rp_component_has(load->world, actor, component))
            rp_load_omit(load->world, actor, component);
        return RP_OK;
    }
    bool returns = entry->under && !rp_component_has(load->world, actor, component), enabled;
    void *value = rp_load_component(load->world, actor, component);
    if (!value)
        return out_of_memory(load);
    if (returns && component->type->size)
        memcpy(value, rp_game_defaults(load->plan.game, entry->type, component),
               component->type->size);
    if (!rp_scene_read_component(reader, entry, json, component, value, &enabled) ||
        reader->status != RP_OK)
        return reader->status;
    return rp_component_set_enabled(load->world, actor, component, enabled);
}

static rp_status fill_transform(loader *load, const rp_scene_view *entry, rp_actor actor) {
    rp_world *world = load->world;
    rp_transform pose = {rp_position(world, actor), rp_rotation(world, actor),
                         rp_scale(world, actor)};
    rp_value_read(&entry->plan->reader, entry->transform, RP_TYPE(rp_transform), &pose);
    rp_status status = rp_set_position(world, actor, pose.position);
    if (status == RP_OK && rp_json_get(entry->transform, "rotation"))
        status = rp_set_rotation(world, actor, pose.rotation);
    return status == RP_OK ? rp_set_scale(world, actor, pose.scale) : status;
}

// Not inlined, which keeps the list off the stack while prefabs nest.
__attribute__((noinline)) static rp_status fill_tags(rp_world *world, const rp_scene_view *entry,
                                                     rp_actor actor) {
    const char *tags[RP_MAX_TAGS];
    size_t count = 0;
    for (const rp_json *tag = rp_json_first(entry->tags); tag && count < RP_MAX_TAGS;
         tag = rp_json_next(tag))
        tags[count++] = tag->text;
    return rp_load_tags(world, actor, tags, entry->tags->size);
}

// Applies the views of one actor from the innermost out, each with the ids of its own copy.
static rp_status fill(loader *load, const rp_scene_view *entry, const rp_scene_actor *each) {
    rp_status status = entry->under ? fill(load, entry->under, each) : RP_OK;
    if (status != RP_OK)
        return status;
    rp_actor actor = each->actor;
    load->culprit = entry;
    entry->plan->copy = each - entry->index;
    status = entry->transform ? fill_transform(load, entry, actor) : RP_OK;
    if (status == RP_OK && entry->name && (entry->name->size || entry->under))
        status = rp_set_name(load->world, actor, entry->name->text);
    if (status == RP_OK && entry->tags)
        status = fill_tags(load->world, entry, actor);
    for (const rp_json *json = rp_json_first(entry->components); json && status == RP_OK;
         json = rp_json_next(json))
        status = fill_component(load, entry, actor, json);
    if (status == RP_OK && entry->has_layer)
        status = rp_set_layer(load->world, actor, entry->layer);
    if (status == RP_OK && entry->has_active)
        status = rp_set_active(load->world, actor, entry->active);
    return status;
}

// From the root down, so that no actor has descendants to update when it is attached.
static rp_status attach_descendants(loader *load, const rp_scene_actor *root) {
    for (const rp_scene_actor *each = root->first_child; each;) {
        load->culprit = each->view;
        rp_status status = rp_set_parent(load->world, each->actor, each->parent->actor);
        if (status != RP_OK)
            return status;
        const rp_scene_actor *next = each->first_child;
        for (; !next && each != root; each = each->parent)
            next = each->next_sibling;
        each = next;
    }
    return RP_OK;
}

static size_t padded_size(const rp_component *resource) {
    return rp_round_up(resource->type->size + 1, _Alignof(max_align_t));
}

static rp_status fill_resources(loader *load) {
    load->culprit = NULL;
    load->plan.copy = load->all.actors;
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
        rp_scene_read_component(&load->plan.reader, NULL, json, resource, value, NULL);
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
    const rp_scene_actor *actors = load->all.actors;
    for (size_t i = 0; i < load->all.count && status == RP_OK; i++)
        status = fill(load, actors[i].view, &actors[i]);
    for (size_t i = 0; i < load->all.count && status == RP_OK; i++) {
        if (!actors[i].parent)
            status = attach_descendants(load, &actors[i]);
        if (!actors[i].parent && load->scene && status == RP_OK)
            status = rp_set_scene(load->world, actors[i].actor, load->scene);
    }
    if (status == RP_OK)
        status = fill_resources(load);
    if (status != RP_OK || rp_is_document(load->world))
        release_values(load);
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
    const rp_json_document *document =
        &(load->culprit ? load->culprit->plan : &load->plan)->document;
    const char *cause = rp_world_error(load->world);
    if (!load->culprit) {
        rp_world_fail(load->world, status, "%s: %s", document->name, cause);
        return;
    }
    rp_json_place place = rp_json_locate(document, load->culprit->json->offset);
    rp_topic owner = rp_scene_reader_for(load->culprit->plan, load->culprit)->owner;
    rp_world_fail(load->world, status, "%s:%u:%u: %s%s%s: %s", document->name, (unsigned)place.line,
                  (unsigned)place.column, owner.noun, owner.name ? " " : "",
                  owner.name ? rp_json_quote(owner.name).text : "", cause);
}

static void check(loader *load) {
    rp_scene_plan_make(&load->plan);
    if (rp_prefab_files_status(&load->files) != RP_OK)
        return;
    rp_scene_expand(&load->plan, &load->all);
    if (load->prefix)
        check_prefix(load);
    else if (load->plan.document.status == RP_OK)
        choose_prefix(load);
}

static rp_status load_document(loader *load, const rp_scene_options *options) {
    load->plan.world = load->world;
    load->plan.files = &load->files;
    load->files.scene = &load->plan;
    load->files.root = rp_prefab_root(load->world, options);
    load->scene = options && options->scene && *options->scene ? options->scene : NULL;
    load->prefix = options && options->prefix && *options->prefix ? options->prefix : NULL;
    if (load->plan.document.root)
        check(load);
    rp_status status = rp_prefab_files_status(&load->files) == RP_OK ? build(load) : RP_OK;
    if (rp_prefab_files_status(&load->files) != RP_OK)
        status = rp_prefab_files_report(&load->files);
    else if (status != RP_OK)
        locate_failure(load, status);
    rp_scene_expansion_release(load->allocator, &load->all);
    rp_prefab_files_release(&load->files);
    rp_buffer_release(load->allocator, &load->id);
    rp_buffer_release(load->allocator, &load->old_resources);
    rp_scene_plan_release(&load->plan);
    return status;
}

rp_status rp_scene_load(rp_world *world, const char *path, const rp_scene_options *options) {
    if (!path)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "the scene's path is null");
    loader load = {
        .world = world, .allocator = rp_world_allocator(world), .files = {.scene_path = path}};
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

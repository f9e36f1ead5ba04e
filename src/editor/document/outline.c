// Actors are matched with entries by id. Those with none were spawned in the order of the text.
#include "editor/document/outline.h"

#include "content/scene/ids.h"
#include "schema/shape.h"

#include <reprise/world.h>

#include <stdlib.h>
#include <string.h>

typedef struct unnamed {
    rp_actor actor;
    rp_actor_text id;
} unnamed;

static int compare_spawned(const void *left, const void *right) {
    const char *a = ((const unnamed *)left)->id.text, *b = ((const unnamed *)right)->id.text;
    return strlen(a) == strlen(b) ? strcmp(a, b) : strlen(a) < strlen(b) ? -1 : 1;
}

static void pair(rp_outline *outline, uint32_t index, rp_actor actor) {
    outline->all.actors[index].actor = actor;
    rp_map_insert(outline->draft->allocator, &outline->indices, actor.index + UINT64_C(1))->number =
        index;
}

static bool match_actors(rp_outline *outline) {
    const rp_allocator *allocator = outline->draft->allocator;
    rp_buffer rest = {0};
    bool room = rp_map_reserve(allocator, &outline->indices, outline->all.count + 1);
    for (unnamed each = {.actor = rp_find_next(outline->world, RP_NULL_ACTOR)};
         room && !rp_actor_is_null(each.actor);
         each.actor = rp_find_next(outline->world, each.actor)) {
        const char *id = rp_actor_id(outline->world, each.actor, &each.id);
        uint32_t index = rp_scene_find(&outline->plan, id);
        if (index < outline->all.count)
            pair(outline, index, each.actor);
        else if (id == each.id.text)
            room = rp_buffer_append(allocator, &rest, &each, sizeof each);
    }
    unnamed *spawned = (void *)rest.bytes;
    size_t count = rest.size / sizeof *spawned, next = 0;
    if (count)
        qsort(spawned, count, sizeof *spawned, compare_spawned);
    for (uint32_t i = 0; i < outline->all.count && next < count; i++)
        if (!outline->all.actors[i].id)
            pair(outline, i, spawned[next++].actor);
    rp_buffer_release(allocator, &rest);
    return room;
}

static bool mark_entries(rp_outline *outline) {
    rp_draft *draft = outline->draft;
    for (size_t i = 0; i < outline->plan.entry_count; i++) {
        size_t start = outline->plan.entries[i].json->offset;
        if (!rp_buffer_append(draft->allocator, &draft->marks, &start, sizeof start))
            return false;
    }
    return true;
}

rp_outline *rp_outline_create(rp_draft *draft, rp_world *world, const char *root) {
    rp_outline *outline = rp_allocate(draft->allocator, sizeof *outline);
    if (!outline)
        return NULL;
    outline->draft = draft;
    outline->world = outline->plan.world = world;
    outline->plan.files = &outline->files;
    outline->files.scene = &outline->plan;
    outline->files.root = rp_prefab_root(world, &(rp_scene_options){.root = root});
    if (rp_json_parse(&outline->plan.document, draft->allocator, draft->text.bytes,
                      draft->text.size, "scene") == RP_OK)
        rp_scene_plan_make(&outline->plan);
    if (rp_prefab_files_status(&outline->files) == RP_OK)
        rp_scene_expand(&outline->plan, &outline->all);
    if (rp_prefab_files_status(&outline->files) == RP_OK && match_actors(outline) &&
        mark_entries(outline))
        return outline;
    rp_outline_destroy(outline);
    return NULL;
}

void rp_outline_destroy(rp_outline *outline) {
    if (!outline)
        return;
    const rp_allocator *allocator = outline->draft->allocator;
    outline->draft->marks.size = 0;
    rp_map_release(allocator, &outline->indices);
    rp_scene_expansion_release(allocator, &outline->all);
    rp_prefab_files_release(&outline->files);
    rp_scene_plan_release(&outline->plan);
    rp_release(allocator, outline, sizeof *outline);
}

rp_owner rp_outline_owner_at(const rp_outline *outline, uint32_t index) {
    const rp_scene_actor *each = &outline->all.actors[index];
    const rp_scene_view *entry = rp_scene_entry_at(&outline->plan, index), *base = each->view;
    const rp_actor_type *type = base->type;
    while (base && base->plan == &outline->plan)
        base = base->under;
    return (rp_owner){each->actor, index, entry, base, type, entry->index != index};
}

bool rp_outline_owner(const rp_outline *outline, rp_actor actor, rp_owner *owner) {
    const rp_map_entry *found = rp_map_find(&outline->indices, actor.index + UINT64_C(1));
    if (!found || !rp_actor_equal(outline->all.actors[found->number].actor, actor))
        return false;
    *owner = rp_outline_owner_at(outline, (uint32_t)found->number);
    return true;
}

rp_node rp_owner_entry(const rp_outline *outline, const rp_owner *owner) {
    const size_t *marks = (const void *)outline->draft->marks.bytes;
    return owner->entry ? rp_node_at(marks[owner->entry - outline->plan.entries])
                        : rp_node_root(outline->draft->text.bytes);
}

static bool add_to_id(rp_draft *draft, rp_buffer *id, const char *part, const char *after) {
    bool added = rp_buffer_print(draft->allocator, id, "%s%s", part, after);
    draft->failed |= !added;
    return added;
}

// Appends the id that an override has for the prefab's actor at `index`, which is not its root.
static bool spell_inner_id(rp_draft *draft, const rp_scene_plan *prefab, uint32_t index,
                           rp_buffer *id) {
    const rp_scene_view *entry = rp_scene_entry_at(prefab, index);
    if (entry != prefab->root &&
        (!entry->id || !add_to_id(draft, id, entry->id->text, entry->index == index ? "" : "/")))
        return false;
    return entry->index == index || spell_inner_id(draft, entry->prefab, index - entry->first, id);
}

static bool spell_override(const rp_outline *outline, const rp_owner *owner, rp_buffer *id) {
    const rp_scene_plan *prefab = owner->entry ? owner->entry->prefab : NULL;
    if (!prefab)
        return false;
    uint32_t index = owner->index - owner->entry->first;
    if (owner->inner)
        return spell_inner_id(outline->draft, prefab, index, id);
    return prefab->root->id && rp_scene_find_overridden(prefab, prefab->root->id->text) == index &&
           add_to_id(outline->draft, id, prefab->root->id->text, "");
}

rp_node rp_owner_patch(const rp_outline *outline, const rp_owner *owner, int which) {
    const char *text = outline->draft->text.bytes;
    rp_node entry = rp_owner_entry(outline, owner), patch = {0};
    if (which == RP_IN_ENTRY)
        return owner->inner ? patch : entry;
    rp_buffer id = {0};
    if (spell_override(outline, owner, &id))
        patch = rp_node_get(text, rp_node_get(text, entry, "overrides"), id.bytes);
    rp_buffer_release(outline->draft->allocator, &id);
    return patch;
}

static size_t rank_of(const char *key) {
    static const char *const keys[] = {
        "$schema", "version", "resources", "actors", "id",        "type",       "prefab",    "name",
        "parent",  "tags",    "layer",     "active", "transform", "components", "overrides", NULL};
    size_t rank = 0;
    while (keys[rank] && strcmp(keys[rank], key) != 0)
        rank++;
    return rank;
}

rp_node rp_patch_put(rp_draft *draft, rp_node patch, const char *key, const char *source) {
    const char *text = draft->text.bytes;
    if (rp_node_get(text, patch, key).found)
        return rp_layout_put(draft, patch, key, source);
    rp_node after = {0};
    for (rp_node member = rp_node_first(text, patch); member.found;
         member = rp_node_next(text, member))
        if (rank_of(rp_node_key(text, member).text) < rank_of(key))
            after = member;
    return rp_layout_insert(draft, patch, after, key, source);
}

static rp_node open_section(rp_draft *draft, rp_node patch, const char *key) {
    rp_node section = rp_node_get(draft->text.bytes, patch, key);
    return rp_node_opens(draft->text.bytes, section, '{') ? section
                                                          : rp_patch_put(draft, patch, key, "{}");
}

rp_node rp_owner_open_patch(rp_outline *outline, const rp_owner *owner) {
    rp_node patch = rp_owner_patch(outline, owner, RP_IN_OVERRIDE);
    if (patch.found || !owner->inner)
        return patch.found ? patch : rp_owner_entry(outline, owner);
    rp_draft *draft = outline->draft;
    rp_buffer id = {0};
    if (spell_override(outline, owner, &id))
        patch =
            rp_layout_put(draft, open_section(draft, rp_owner_entry(outline, owner), "overrides"),
                          id.bytes, "{}");
    rp_buffer_release(draft->allocator, &id);
    return patch;
}

static const char *section_of(const rp_component *component) {
    return component->storage == RP_STORAGE_MANDATORY  ? "transform"
           : component->storage == RP_STORAGE_RESOURCE ? "resources"
                                                       : "components";
}

rp_node rp_patch_given(const char *text, rp_node patch, const rp_component *component) {
    rp_node section = rp_node_get(text, patch, section_of(component));
    if (component->storage == RP_STORAGE_MANDATORY)
        return rp_node_is_null(text, section) ? (rp_node){0} : section;
    rp_node given = rp_node_get(text, section, component->name);
    rp_former_name former;
    for (const char *was = component->was; !given.found && rp_names_next(&was, &former);)
        given = rp_node_get(text, section, former.text);
    return given;
}

rp_node rp_patch_open(rp_draft *draft, rp_node patch, const rp_component *component,
                      const char *source) {
    rp_node given = rp_patch_given(draft->text.bytes, patch, component);
    if (given.found) {
        if (rp_node_is_null(draft->text.bytes, given))
            rp_layout_assign(draft, given, source);
        return given;
    }
    rp_node section = open_section(draft, patch, section_of(component));
    return component->storage == RP_STORAGE_MANDATORY
               ? section
               : rp_layout_put(draft, section, component->name, source);
}

void rp_owner_prune(rp_outline *outline, const rp_owner *owner, int which) {
    rp_draft *draft = outline->draft;
    rp_node patch = rp_owner_patch(outline, owner, which);
    rp_layout_prune(
        draft, rp_node_get(draft->text.bytes, patch, owner->entry ? "components" : "resources"));
    if (which == RP_IN_OVERRIDE && rp_layout_prune(draft, patch))
        rp_layout_prune(
            draft, rp_node_get(draft->text.bytes, rp_owner_entry(outline, owner), "overrides"));
}

bool rp_owner_inherits(const rp_owner *owner, const rp_component *component) {
    if (component->storage >= RP_STORAGE_MANDATORY)
        return true;
    const rp_json *given = rp_scene_given(owner->base, component->name);
    return given ? given->kind != RP_JSON_NULL : rp_type_lists(owner->type, component);
}

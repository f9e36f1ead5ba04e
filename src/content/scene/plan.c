// Checks a whole scene before anything is built. It goes on after each complaint, and a plan with
// no complaint can fail to load only for lack of room or through a hook.
#include "content/scene/plan.h"

#include "base/message.h"
#include "content/scene/codec.h"
#include "content/scene/expand.h"
#include "content/scene/ids.h"
#include "content/scene/prefab_files.h"
#include "schema/registry.h"

#include <reprise/actor.h>
#include <reprise/transform.h>
#include <reprise/world.h>

#include <stdlib.h>
#include <string.h>

// An override takes the keys before ID.
enum { COMPONENTS, TRANSFORM, NAME, TAGS, LAYER, ACTIVE, ID, TYPE, PARENT, PREFAB, OVERRIDES };
enum { ENTRY_KEYS = OVERRIDES + 1 };
static const char *const entry_keys[] = {"components", "transform", "name",      "tags",
                                         "layer",      "active",    "id",        "type",
                                         "parent",     "prefab",    "overrides", NULL};

enum { VERSION, RESOURCES, ACTORS, SCHEMA, SCENE_KEYS };
static const char *const scene_keys[] = {"version", "resources", "actors", "$schema", NULL};

static bool find_actor(void *context, const char *id, rp_actor *actor) {
    const rp_scene_plan *plan = context;
    uint32_t index = rp_scene_find(plan, id);
    if (plan->copy && index < plan->actor_count)
        *actor = plan->copy[index].actor;
    return index != RP_NO_SUCH_ID;
}

static const char *suggest_id(void *context, const char *id) {
    return rp_scene_suggest(context, NULL, id);
}

// Gives back `json` if it is of this kind. Otherwise gives null, and complains unless it is absent.
static const rp_json *expect(rp_scene_plan *plan, const rp_json *json, rp_json_kind kind) {
    if (!json || json->kind == kind)
        return json;
    rp_value_complain(&plan->reader, json->offset, "%s must be %s, not %s",
                      json->key ? rp_json_quote(json->key).text : "each item here",
                      kind == RP_JSON_STRING  ? "text in quotes"
                      : kind == RP_JSON_ARRAY ? "a list"
                                              : "an object",
                      rp_json_describe(json).text);
    return NULL;
}

static void complain_of_key(rp_scene_plan *plan, const rp_json *member, const char *const *keys) {
    rp_value_reader *reader = &plan->reader;
    rp_json_words key = rp_json_quote(member->key);
    if (keys == entry_keys && rp_game_find_component(plan->game, member->key)) {
        rp_value_complain(reader, member->key_offset, "%s belongs inside \"components\"", key.text);
    } else if (keys == entry_keys && rp_type_field(RP_TYPE(rp_transform), member->key)) {
        rp_value_complain(reader, member->key_offset, "%s belongs inside \"transform\"", key.text);
    } else {
        rp_nearest nearest = {.wanted = member->key};
        for (; *keys && rp_json_listening(&plan->document); keys++)
            rp_nearest_offer(&nearest, *keys);
        rp_value_complain(reader, member->key_offset, "unknown key %s%s", key.text,
                          rp_nearest_hint(&nearest));
    }
}

// Sorts the members of `object` into `members` by their place in `keys`. A null counts as absent.
static void sort_members(rp_scene_plan *plan, const rp_json *object, const char *const *keys,
                         const rp_json **members) {
    for (const rp_json *member = rp_json_first(object); member; member = rp_json_next(member)) {
        size_t i = 0;
        while (keys[i] && (keys[i][0] != member->key[0] || strcmp(keys[i], member->key) != 0))
            i++;
        if (!keys[i])
            complain_of_key(plan, member, keys);
        else if (member->kind != RP_JSON_NULL)
            members[i] = member;
    }
}

// Gives the members of "components" or "resources" their types' present names, so that all later
// steps need know no others.
static void update_names(rp_scene_plan *plan, const rp_json *section) {
    const rp_json *member = plan->game->has_former_names ? rp_json_first(section) : NULL;
    for (; member; member = rp_json_next(member)) {
        const rp_component *type = rp_game_find_component(plan->game, member->key)
                                       ? NULL
                                       : rp_game_renamed_component(plan->game, member->key);
        if (!type)
            continue;
        if (rp_json_get(section, type->name))
            rp_value_complain(&plan->reader, member->key_offset,
                              "%s \"%s\" is given twice, once by a former name",
                              rp_storage_noun(type->storage), type->name);
        ((rp_json *)member)->key = type->name;
    }
}

// The component, or else the resource, that `member` names. Complains if there is none.
static const rp_component *named_component(rp_scene_plan *plan, const rp_json *member,
                                           bool resource) {
    const rp_component *found = rp_game_find_component(plan->game, member->key);
    rp_storage storage = found ? found->storage : RP_STORAGE_ATTACHABLE;
    if (storage > RP_STORAGE_RESOURCE) {
        rp_value_complain(&plan->reader, member->key_offset, "a scene cannot hold the %s \"%s\"",
                          rp_storage_noun(storage), found->name);
        return NULL;
    }
    if (found && storage != RP_STORAGE_MANDATORY && (storage == RP_STORAGE_RESOURCE) == resource)
        return found;
    if (found) {
        rp_value_complain(&plan->reader, member->key_offset, "\"%s\" belongs %s", found->name,
                          storage == RP_STORAGE_RESOURCE    ? "in the scene's \"resources\""
                          : storage == RP_STORAGE_MANDATORY ? "beside an actor's \"components\""
                                                            : "in an actor's \"components\"");
        return NULL;
    }
    rp_nearest nearest = {.wanted = member->key};
    for (uint32_t id = 0; rp_json_listening(&plan->document) && rp_game_component(plan->game, id);
         id++) {
        const rp_component *other = rp_game_component(plan->game, id);
        if (resource ? other->storage == RP_STORAGE_RESOURCE : other->storage < RP_STORAGE_RESOURCE)
            rp_nearest_offer(&nearest, other->name);
    }
    rp_value_complain(&plan->reader, member->key_offset, "unknown %s %s%s",
                      resource ? "resource" : "component", rp_json_quote(member->key).text,
                      rp_nearest_hint(&nearest));
    return NULL;
}

bool rp_scene_read_component(rp_value_reader *reader, const rp_scene_view *entry,
                             const rp_json *json, const rp_component *component, void *value,
                             bool *enabled) {
    bool resource = component->storage == RP_STORAGE_RESOURCE;
    reader->subject = (rp_topic){resource ? "resource" : "component", component->name};
    const rp_json *given;
    if (component->scene_read) {
        given = rp_codec_switch(json, component);
        if (value)
            rp_codec_read(reader, json, component, value);
        else
            rp_codec_check(reader, entry, json, component);
        if (value && reader->status == RP_OK)
            reader->status = reader->document->status;
    } else {
        reader->ignored_key = rp_scene_switch_key(component);
        rp_value_read(reader, json, component->type, value);
        given = reader->ignored_key ? rp_json_get(json, reader->ignored_key) : NULL;
        reader->ignored_key = NULL;
    }
    if (given) {
        reader->subject = (rp_topic){"the switch of component", component->name};
        rp_value_read(reader, given, RP_TYPE(bool), enabled);
    }
    return given != NULL;
}

static void check_requirements(rp_scene_plan *plan, const rp_scene_view *entry,
                               const rp_component *component, uint32_t offset) {
    for (const rp_component *const *required = component->required; required && *required;
         required++) {
        const rp_json *given = rp_scene_given(entry, (*required)->name);
        if ((*required)->storage >= RP_STORAGE_MANDATORY ||
            (given ? given->kind != RP_JSON_NULL : rp_type_lists(entry->type, *required)))
            continue;
        given = rp_json_get(entry->components, (*required)->name);
        if (!given && !rp_json_get(entry->components, component->name))
            continue; // The view that is at fault lies under this one.
        rp_value_complain(&plan->reader, given ? given->key_offset : offset,
                          "component \"%s\" requires \"%s\", which the actor does not have",
                          component->name, (*required)->name);
    }
}

// Checks what the actor keeps from its type and its prefabs, after a component was taken off.
static void check_kept(rp_scene_plan *plan, const rp_scene_view *entry) {
    for (uint32_t id = 0; rp_game_component(plan->game, id); id++) {
        const rp_component *kept = rp_game_component(plan->game, id);
        if (!kept->required || rp_json_get(entry->components, kept->name))
            continue;
        const rp_json *given = rp_scene_given(entry, kept->name);
        if (given ? given->kind != RP_JSON_NULL : rp_type_lists(entry->type, kept))
            check_requirements(plan, entry, kept, entry->components->offset);
    }
}

// With a type that is unknown, all that depends on its list would only echo that complaint.
static void check_components(rp_scene_plan *plan, const rp_scene_view *entry, bool type_known) {
    bool omits = false;
    for (const rp_json *member = rp_json_first(entry->components); member;
         member = rp_json_next(member)) {
        const rp_component *component = named_component(plan, member, false);
        if (!component)
            continue;
        bool wanted = member->kind != RP_JSON_NULL;
        omits |= !wanted;
        if (wanted)
            rp_scene_read_component(&plan->reader, entry, member, component, NULL, NULL);
        if (type_known && wanted)
            check_requirements(plan, entry, component, member->key_offset);
        if (type_known && component->storage == RP_STORAGE_EMBEDDED &&
            wanted != rp_type_lists(entry->type, component))
            rp_value_complain(&plan->reader, member->key_offset,
                              "component \"%s\" is embedded, so %s", component->name,
                              wanted ? "only an actor whose type lists it can have it"
                                     : "it cannot be taken off");
    }
    if (omits && type_known)
        check_kept(plan, entry);
}

static void check_type(rp_scene_plan *plan, rp_scene_view *entry, const rp_json *name) {
    entry->type = name ? rp_game_actor_type_ever_called(plan->game, name->text) : NULL;
    if (!name || entry->type)
        return;
    rp_nearest nearest = {.wanted = name->text};
    for (uint32_t id = 0; rp_json_listening(&plan->document) && rp_game_actor_type(plan->game, id);
         id++)
        rp_nearest_offer(&nearest, rp_game_actor_type(plan->game, id)->name);
    rp_value_complain(&plan->reader, name->offset, "unknown actor type %s%s",
                      rp_json_describe(name).text, rp_nearest_hint(&nearest));
}

static void check_parent(rp_scene_plan *plan, rp_scene_view *entry, const rp_json *id) {
    entry->parent_index = id ? rp_scene_find(plan, id->text) : RP_NO_SUCH_ID;
    if (entry->parent_index < plan->actor_count) {
        entry->parent = rp_scene_entry_at(plan, entry->parent_index);
    } else if (id && entry->parent_index == RP_NO_SUCH_ID) {
        rp_nearest nearest = {.best = suggest_id(plan, id->text)};
        rp_value_complain(&plan->reader, id->offset,
                          "\"parent\" refers to %s, but no actor has that id%s",
                          rp_json_describe(id).text, rp_nearest_hint(&nearest));
    }
}

static void check_transform(rp_scene_plan *plan, const rp_json *json) {
    rp_transform transform = {.rotation = {0, 0, 0, 1}};
    plan->reader.subject = (rp_topic){"transform", NULL};
    rp_value_read(&plan->reader, json, RP_TYPE(rp_transform), &transform);
    rp_quat q = transform.rotation;
    if (q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0)
        rp_value_complain(&plan->reader, rp_json_get(json, "rotation")->offset,
                          "a quaternion of zeros is not a rotation; for none, write [0, 0, 0]");
}

// Checks the keys that an entry and an override share.
static void check_values(rp_scene_plan *plan, rp_scene_view *entry, const rp_json **members,
                         bool type_known) {
    rp_value_reader *reader = &plan->reader;
    entry->name = expect(plan, members[NAME], RP_JSON_STRING);
    entry->tags = expect(plan, members[TAGS], RP_JSON_ARRAY);
    for (const rp_json *tag = rp_json_first(entry->tags); tag; tag = rp_json_next(tag))
        if (expect(plan, tag, RP_JSON_STRING) && !tag->size)
            rp_value_complain(reader, tag->offset, "a tag cannot be empty");

    int64_t layer = 0;
    if (members[LAYER] && !rp_json_integer(members[LAYER], 0, RP_LAYER_COUNT - 1, &layer))
        rp_value_complain(reader, members[LAYER]->offset,
                          "\"layer\" must be a whole number from 0 to %d, not %s",
                          RP_LAYER_COUNT - 1, rp_json_describe(members[LAYER]).text);
    entry->layer = (uint8_t)layer;
    entry->has_layer = members[LAYER] != NULL;
    entry->has_active = members[ACTIVE] != NULL;
    reader->subject = (rp_topic){"\"active\"", NULL};
    if (members[ACTIVE])
        rp_value_read(reader, members[ACTIVE], RP_TYPE(bool), &entry->active);

    entry->transform = members[TRANSFORM];
    if (entry->transform)
        check_transform(plan, entry->transform);
    entry->components = expect(plan, members[COMPONENTS], RP_JSON_OBJECT);
    update_names(plan, entry->components);
    check_components(plan, entry, type_known);
}

// False if the entry at the bottom names a type or a prefab that was refused.
static bool knows_type(const rp_scene_view *view) {
    while (view->under)
        view = view->under;
    const rp_json *type = view->type ? NULL : rp_json_get(view->json, "type");
    return !view->is_instance && !view->is_override && (!type || type->kind == RP_JSON_NULL);
}

static void check_override(rp_scene_plan *plan, const rp_scene_view *entry, const rp_json *json) {
    const rp_scene_plan *prefab = entry->prefab;
    uint32_t index = prefab ? rp_scene_find_overridden(prefab, json->key) : RP_UNKNOWABLE_ID;
    rp_scene_view view = {.plan = plan, .json = json, .is_override = true};
    if (prefab && index == RP_NO_SUCH_ID) {
        rp_nearest nearest = {.best = rp_scene_suggest(plan, prefab, json->key)};
        rp_value_complain(rp_scene_reader_for(plan, entry), json->key_offset,
                          "it overrides %s, but no actor in %s has that id%s",
                          rp_json_quote(json->key).text, prefab->document.name,
                          rp_nearest_hint(&nearest));
    } else if (prefab && index != RP_UNKNOWABLE_ID) {
        view.index = entry->first + index;
        view.under = view.index == entry->index ? entry : rp_scene_view_at(prefab, index);
        view.type = view.under->type;
    }
    rp_scene_reader_for(plan, &view);
    const rp_json *members[ENTRY_KEYS] = {NULL};
    sort_members(plan, expect(plan, json, RP_JSON_OBJECT), entry_keys, members);
    for (int key = ID; key < ENTRY_KEYS; key++)
        if (members[key])
            rp_value_complain(&plan->reader, members[key]->key_offset,
                              "an override cannot give \"%s\"%s", entry_keys[key],
                              key == OVERRIDES ? "; name the inner actor, as in \"wheel/hub\""
                                               : "");
    check_values(plan, &view, members, knows_type(&view));
    if (view.under &&
        !rp_buffer_append(plan->document.allocator, &plan->override_memory, &view, sizeof view))
        plan->document.status = RP_OUT_OF_MEMORY;
}

static void check_entry(rp_scene_plan *plan, rp_scene_view *entry) {
    rp_value_reader *reader = rp_scene_reader_for(plan, entry);
    const rp_json *members[ENTRY_KEYS] = {NULL};
    sort_members(plan, entry->json, entry_keys, members);
    const rp_json *id = expect(plan, members[ID], RP_JSON_STRING);
    if (id && !id->size)
        rp_value_complain(reader, id->offset, "\"id\" cannot be empty");
    check_type(plan, entry, expect(plan, members[TYPE], RP_JSON_STRING));
    if (entry->under && members[TYPE] && entry->type && entry->type != entry->under->type)
        rp_value_complain(reader, members[TYPE]->offset,
                          "an instance has the type of its prefab's root, which is not %s",
                          rp_json_describe(members[TYPE]).text);
    if (entry->under)
        entry->type = entry->under->type;
    check_parent(plan, entry, expect(plan, members[PARENT], RP_JSON_STRING));
    check_values(plan, entry, members,
                 entry->is_instance ? knows_type(entry) : entry->type || !members[TYPE]);
    const rp_json *overrides = expect(plan, members[OVERRIDES], RP_JSON_OBJECT);
    if (overrides && !entry->is_instance)
        rp_value_complain(reader, overrides->key_offset, "\"overrides\" needs a \"prefab\"");
    for (const rp_json *json = rp_json_first(overrides); json; json = rp_json_next(json))
        check_override(plan, entry, json);
}

static int compare_indices(const void *left, const void *right) {
    uint32_t a = ((const rp_scene_view *)left)->index, b = ((const rp_scene_view *)right)->index;
    return (a > b) - (a < b);
}

static int compare_with_entry(const void *index, const void *view) {
    const rp_scene_view *entry = view;
    uint32_t wanted = *(const uint32_t *)index;
    if (wanted < entry->first)
        return -1;
    return wanted - entry->first >= (entry->prefab ? entry->prefab->actor_count : 1);
}

rp_scene_view *rp_scene_entry_at(const rp_scene_plan *plan, uint32_t index) {
    if (plan->actor_count == plan->entry_count)
        return &plan->entries[index];
    return bsearch(&index, plan->entries, plan->entry_count, sizeof *plan->entries,
                   compare_with_entry);
}

const rp_scene_view *rp_scene_view_at(const rp_scene_plan *plan, uint32_t index) {
    const rp_scene_view *view = plan->override_count
                                    ? bsearch(&(rp_scene_view){.index = index}, plan->overrides,
                                              plan->override_count, sizeof *view, compare_indices)
                                    : NULL;
    if (view)
        return view;
    view = rp_scene_entry_at(plan, index);
    return view->index == index ? view : rp_scene_view_at(view->prefab, index - view->first);
}

static void complain_of_cycle(rp_scene_plan *plan, const rp_scene_view *entry) {
    size_t length = 1;
    for (const rp_scene_view *other = entry->parent; other && other != entry; other = other->parent)
        length++;
    const rp_json *parent = rp_json_get(entry->json, "parent");
    rp_value_complain(rp_scene_reader_for(plan, entry), parent->offset,
                      "parent %s makes it its own ancestor, in a cycle of %u",
                      rp_json_describe(parent).text, (unsigned)length);
}

static void check_cycles(rp_scene_plan *plan) {
    for (size_t i = 0; i < plan->entry_count; i++) {
        rp_scene_view *entry = &plan->entries[i];
        for (; entry && !entry->visitor; entry = entry->parent)
            entry->visitor = &plan->entries[i];
        if (entry && entry->visitor == &plan->entries[i])
            complain_of_cycle(plan, entry);
    }
}

static void add_entry(rp_scene_plan *plan, const rp_json *json) {
    rp_scene_view *entry = &plan->entries[plan->entry_count++];
    *entry = (rp_scene_view){
        .plan = plan, .json = json, .first = plan->actor_count, .index = plan->actor_count};
    const rp_json *id = rp_json_get(json, "id"), *prefab = rp_json_get(json, "prefab");
    if (id && id->kind == RP_JSON_STRING && id->size) {
        entry->id = id;
        rp_scene_add_id(plan, entry);
    }
    entry->is_instance = prefab && prefab->kind != RP_JSON_NULL;
    if (entry->is_instance) {
        rp_scene_reader_for(plan, entry);
        if (expect(plan, prefab, RP_JSON_STRING))
            rp_prefab_attach(entry, prefab);
        plan->reader.owner = (rp_topic){NULL, NULL};
        if (entry->id && entry->id->size > plan->longest_instance_id)
            plan->longest_instance_id = entry->id->size;
    }
    uint32_t count = entry->prefab ? entry->prefab->actor_count : 1;
    plan->actor_count += count;
    plan->id_bytes += (uint64_t)count * (entry->id ? entry->id->size + 1 : 0);
}

static bool add_entries(rp_scene_plan *plan, const rp_json *actors) {
    if (!actors || !actors->size)
        return true;
    for (plan->id_capacity = 2; plan->id_capacity < 2 * (size_t)actors->size;)
        plan->id_capacity *= 2;
    const rp_allocator *allocator = plan->document.allocator;
    size_t entry_bytes;
    if (__builtin_mul_overflow(actors->size, sizeof *plan->entries, &entry_bytes))
        return false;
    plan->entries = rp_buffer_push(allocator, &plan->entry_memory, entry_bytes);
    plan->ids = rp_buffer_push(allocator, &plan->id_memory, plan->id_capacity * sizeof *plan->ids);
    if (!plan->entries || !plan->ids)
        return false;
    memset(plan->ids, 0, plan->id_memory.size);
    for (const rp_json *json = rp_json_first(actors); json; json = rp_json_next(json))
        if (expect(plan, json, RP_JSON_OBJECT))
            add_entry(plan, json);
    return true;
}

// False if the rest may be in a format that would only give misleading complaints.
static bool check_form(rp_json_document *document) {
    if (document->root->kind != RP_JSON_OBJECT) {
        rp_json_complain(document, document->root->offset,
                         "a scene must be an object such as {\"actors\": []}, not %s",
                         rp_json_describe(document->root).text);
        return false;
    }
    const rp_json *json = rp_json_get(document->root, "version");
    int64_t version = RP_SCENE_VERSION;
    if (json && json->kind != RP_JSON_NULL && !rp_json_integer(json, 1, INT64_MAX, &version))
        rp_json_complain(document, json->offset, "\"version\" must be %d, not %s", RP_SCENE_VERSION,
                         rp_json_describe(json).text);
    else if (json && version > RP_SCENE_VERSION)
        rp_json_complain(document, json->offset,
                         "version %s is newer than this Reprise, which reads version %d",
                         rp_json_describe(json).text, RP_SCENE_VERSION);
    return version <= RP_SCENE_VERSION;
}

void rp_scene_plan_make(rp_scene_plan *plan) {
    plan->game = rp_world_game(plan->world);
    plan->reader = (rp_value_reader){.document = &plan->document,
                                     .world = plan->world,
                                     .source = "a scene",
                                     .find_actor = find_actor,
                                     .suggest = suggest_id,
                                     .context = plan};
    if (!check_form(&plan->document))
        return;
    const rp_json *members[SCENE_KEYS] = {NULL};
    sort_members(plan, plan->document.root, scene_keys, members);
    if (!add_entries(plan, expect(plan, members[ACTORS], RP_JSON_ARRAY))) {
        plan->document.status = RP_OUT_OF_MEMORY;
        return;
    }
    plan->resources = expect(plan, members[RESOURCES], RP_JSON_OBJECT);
    update_names(plan, plan->resources);
    for (const rp_json *member = rp_json_first(plan->resources); member;
         member = rp_json_next(member)) {
        const rp_component *resource = named_component(plan, member, true);
        if (resource)
            rp_scene_read_component(&plan->reader, NULL, member, resource, NULL, NULL);
    }
    for (size_t i = 0; i < plan->entry_count; i++)
        check_entry(plan, &plan->entries[i]);
    check_cycles(plan);
    plan->overrides = (void *)plan->override_memory.bytes;
    plan->override_count = plan->override_memory.size / sizeof *plan->overrides;
    if (plan->override_count)
        qsort(plan->overrides, plan->override_count, sizeof *plan->overrides, compare_indices);
}

void rp_scene_plan_release(rp_scene_plan *plan) {
    rp_buffer_release(plan->document.allocator, &plan->entry_memory);
    rp_buffer_release(plan->document.allocator, &plan->id_memory);
    rp_buffer_release(plan->document.allocator, &plan->override_memory);
    rp_json_release(&plan->document);
}

// Checks a whole scene before anything is built. It goes on after each complaint, and a plan with
// no complaint can fail to load only for lack of room or through an `awake` hook.
#include "content/scene_plan.h"

#include "base/message.h"
#include "schema/shape.h"

#include <reprise/actor.h>
#include <reprise/transform.h>
#include <reprise/world.h>

#define XXH_INLINE_ALL
#include <string.h>
#include <xxhash.h>

// Bounds the time that suggestions take in a large scene with many dangling references.
enum { MOST_COMPARED_IDS = 250000 };

enum { ID, TYPE, COMPONENTS, TRANSFORM, PARENT, NAME, TAGS, LAYER, ACTIVE, ENTRY_KEYS };
static const char *const entry_keys[] = {"id",   "type", "components", "transform", "parent",
                                         "name", "tags", "layer",      "active",    NULL};

enum { VERSION, RESOURCES, ACTORS, SCHEMA, SCENE_KEYS };
static const char *const scene_keys[] = {"version", "resources", "actors", "$schema", NULL};

static struct rp_scene_id *place_of(const rp_scene_plan *plan, const char *id, uint32_t *hash) {
    *hash = (uint32_t)XXH3_64bits(id, strlen(id));
    for (size_t i = *hash;; i++) {
        struct rp_scene_id *place = &plan->ids[i & (plan->id_capacity - 1)];
        if (!place->entry ||
            (place->hash == *hash && strcmp(plan->entries[place->entry - 1].id->text, id) == 0))
            return place;
    }
}

rp_scene_view *rp_scene_plan_find(const rp_scene_plan *plan, const char *id) {
    uint32_t hash, entry = plan->ids ? place_of(plan, id, &hash)->entry : 0;
    return entry ? &plan->entries[entry - 1] : NULL;
}

static bool find_actor(void *context, const char *id, rp_actor *actor) {
    const rp_scene_view *entry = rp_scene_plan_find(context, id);
    if (entry)
        *actor = entry->actor;
    return entry != NULL;
}

static const char *suggest_id(void *context, const char *id) {
    rp_scene_plan *plan = context;
    if (!rp_json_listening(&plan->document) || plan->compared_ids > MOST_COMPARED_IDS)
        return NULL;
    plan->compared_ids += plan->entry_count;
    rp_nearest nearest = {.wanted = id};
    for (size_t i = 0; i < plan->entry_count; i++)
        if (plan->entries[i].id)
            rp_nearest_offer(&nearest, plan->entries[i].id->text);
    return nearest.best;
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
    if (strcmp(member->key, "prefab") == 0 || strcmp(member->key, "overrides") == 0) {
        rp_value_complain(reader, member->key_offset,
                          "%s cannot be used: this version of Reprise has no prefabs", key.text);
    } else if (keys == entry_keys && rp_game_find_component(plan->game, member->key)) {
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

bool rp_scene_read_component(rp_value_reader *reader, const rp_json *json,
                             const rp_component *component, void *value) {
    bool resource = component->storage == RP_STORAGE_RESOURCE, enabled = true;
    reader->subject = (rp_subject){resource ? "resource" : "component", component->name};
    reader->ignored_key = rp_scene_switch_key(component);
    rp_value_read(reader, json, component->type, value);
    const rp_json *given = reader->ignored_key ? rp_json_get(json, reader->ignored_key) : NULL;
    reader->ignored_key = NULL;
    if (given) {
        reader->subject = (rp_subject){"the switch of component", component->name};
        rp_value_read(reader, given, RP_TYPE(bool), &enabled);
    }
    return enabled;
}

static void check_requirements(rp_scene_plan *plan, const rp_scene_view *entry,
                               const rp_component *component, uint32_t offset) {
    for (const rp_component *const *required = component->required; required && *required;
         required++) {
        const rp_json *given = rp_json_get(entry->components, (*required)->name);
        if ((*required)->storage >= RP_STORAGE_MANDATORY ||
            (given ? given->kind != RP_JSON_NULL : rp_type_lists(entry->type, *required)))
            continue;
        rp_value_complain(&plan->reader, given ? given->key_offset : offset,
                          "component \"%s\" requires \"%s\", which the actor does not have",
                          component->name, (*required)->name);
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
            rp_scene_read_component(&plan->reader, member, component, NULL);
        if (type_known && wanted)
            check_requirements(plan, entry, component, member->key_offset);
        if (type_known && component->storage == RP_STORAGE_EMBEDDED &&
            wanted != rp_type_lists(entry->type, component))
            rp_value_complain(&plan->reader, member->key_offset,
                              "component \"%s\" is embedded, so %s", component->name,
                              wanted ? "only an actor whose type lists it can have it"
                                     : "it cannot be taken off");
    }
    for (const rp_component *const *listed = omits && entry->type ? entry->type->components : NULL;
         listed && *listed; listed++)
        if (!rp_json_get(entry->components, (*listed)->name))
            check_requirements(plan, entry, *listed, entry->components->offset);
}

static void check_type(rp_scene_plan *plan, rp_scene_view *entry, const rp_json *name) {
    entry->type = name ? rp_game_find_actor_type(plan->game, name->text) : NULL;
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
    entry->parent = id ? rp_scene_plan_find(plan, id->text) : NULL;
    if (entry->parent) {
        rp_scene_view *last = entry->parent->last_child;
        *(last ? &last->next_sibling : &entry->parent->first_child) = entry;
        entry->parent->last_child = entry;
    } else if (id) {
        rp_nearest nearest = {.best = suggest_id(plan, id->text)};
        rp_value_complain(&plan->reader, id->offset,
                          "\"parent\" refers to %s, but no actor has that id%s",
                          rp_json_describe(id).text, rp_nearest_hint(&nearest));
    }
}

static void check_transform(rp_scene_plan *plan, const rp_json *json) {
    rp_transform transform = {.rotation = {0, 0, 0, 1}};
    plan->reader.subject = (rp_subject){"transform", NULL};
    rp_value_read(&plan->reader, json, RP_TYPE(rp_transform), &transform);
    rp_quat q = transform.rotation;
    if (q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0)
        rp_value_complain(&plan->reader, rp_json_get(json, "rotation")->offset,
                          "a quaternion of zeros is not a rotation; for none, write [0, 0, 0]");
}

static void check_entry(rp_scene_plan *plan, rp_scene_view *entry) {
    rp_value_reader *reader = rp_scene_reader_for(plan, entry);
    const rp_json *members[ENTRY_KEYS] = {NULL};
    sort_members(plan, entry->json, entry_keys, members);
    const rp_json *id = expect(plan, members[ID], RP_JSON_STRING);
    if (id && !id->size)
        rp_value_complain(reader, id->offset, "\"id\" cannot be empty");
    check_type(plan, entry, expect(plan, members[TYPE], RP_JSON_STRING));
    check_parent(plan, entry, expect(plan, members[PARENT], RP_JSON_STRING));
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
    entry->active = true;
    reader->subject = (rp_subject){"\"active\"", NULL};
    if (members[ACTIVE])
        rp_value_read(reader, members[ACTIVE], RP_TYPE(bool), &entry->active);

    entry->transform = members[TRANSFORM];
    if (entry->transform)
        check_transform(plan, entry->transform);
    entry->components = expect(plan, members[COMPONENTS], RP_JSON_OBJECT);
    check_components(plan, entry, entry->type || !members[TYPE]);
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
    *entry = (rp_scene_view){.plan = plan, .json = json};
    const rp_json *id = rp_json_get(json, "id");
    if (!id || id->kind != RP_JSON_STRING || !id->size)
        return;
    entry->id = id;
    uint32_t hash;
    struct rp_scene_id *place = place_of(plan, id->text, &hash);
    if (!place->entry) {
        *place = (struct rp_scene_id){hash, (uint32_t)plan->entry_count};
        return;
    }
    rp_json_place first =
        rp_json_locate(&plan->document, plan->entries[place->entry - 1].id->offset);
    rp_json_complain(&plan->document, id->offset, "duplicate id %s; it is also on line %u",
                     rp_json_describe(id).text, (unsigned)first.line);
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
    for (const rp_json *member = rp_json_first(plan->resources); member;
         member = rp_json_next(member)) {
        const rp_component *resource = named_component(plan, member, true);
        if (resource)
            rp_scene_read_component(&plan->reader, member, resource, NULL);
    }
    for (size_t i = 0; i < plan->entry_count; i++)
        check_entry(plan, &plan->entries[i]);
    check_cycles(plan);
}

void rp_scene_plan_release(rp_scene_plan *plan) {
    rp_buffer_release(plan->document.allocator, &plan->entry_memory);
    rp_buffer_release(plan->document.allocator, &plan->id_memory);
    rp_json_release(&plan->document);
}

// The changes that add, remove, rename and move actors. The loader judges the values that they
// copy.
#include "editor/document/change.h"

#include "content/scene/ids.h"

#include <reprise/transform.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool find_entry(rp_scene_change *change, const char *deed) {
    return rp_scene_change_find(change, "actor", &change->owner) &&
           (!change->owner.inner ||
            rp_scene_change_refuse(change, "refused",
                                   "%s is part of the prefab %s, so only that file can %s it",
                                   rp_json_describe(rp_json_get(change->request, "actor")).text,
                                   change->owner.entry->prefab->document.name, deed));
}

static void label_with_actor(rp_scene_change *change, const char *verb) {
    rp_scene_change_label(change, "%s %s", verb,
                          rp_json_describe(rp_json_get(change->request, "actor")).text);
}

static void announce(rp_scene_change *change, const char *id) {
    change->draft->failed |= !rp_buffer_print(change->draft->allocator, change->new_id, "%s", id);
}

static void rename_actor(rp_scene_change *change, const char *new_id) {
    if (!find_entry(change, "rename"))
        return;
    if (change->owner.entry->id && strcmp(change->owner.entry->id->text, new_id) == 0)
        return;
    if (change->owner.entry->id)
        rp_scene_change_rename_references(change, new_id);
    rp_patch_put(change->draft, rp_owner_entry(change->outline, &change->owner), "id",
                 rp_scene_change_quote(change, new_id));
    announce(change, new_id);
}

// No key of an actor takes an object, so any object will do for the loader to refuse.
static void copy_json(rp_json_writer *writer, const rp_json *json) {
    char number[64];
    if (json->kind == RP_JSON_STRING) {
        rp_json_put_string(writer, json->text);
    } else if (json->kind == RP_JSON_ARRAY) {
        rp_json_open(writer, '[', true);
        for (const rp_json *item = rp_json_first(json); item; item = rp_json_next(item))
            copy_json(writer, item);
        rp_json_close(writer, ']');
    } else if (json->kind == RP_JSON_NUMBER && json->size < sizeof number) {
        snprintf(number, sizeof number, "%.*s", (int)json->size, json->text);
        rp_json_put_literal(writer, number);
    } else {
        rp_json_put_literal(writer,
                            json->kind < RP_JSON_NUMBER ? rp_json_describe(json).text : "{}");
    }
}

static void forget_key(rp_scene_change *change, const char *key) {
    for (int which = RP_PATCH_COUNT; which--;) {
        rp_node member = rp_node_get(change->draft->text.bytes,
                                     rp_owner_patch(change->outline, &change->owner, which), key);
        rp_layout_remove(change->draft, member);
        if (member.found && which == RP_IN_OVERRIDE)
            rp_owner_prune(change->outline, &change->owner, which);
    }
}

// Over a prefab even the usual value is an override, and only null takes that back.
static void set_key(rp_scene_change *change, const char *key, const char *usual) {
    const rp_json *given = rp_json_get(change->request, key);
    if (!given)
        return;
    rp_node patch = given->kind == RP_JSON_NULL ? (rp_node){0} : rp_scene_change_patch(change);
    copy_json(&change->json, given);
    const char *source = rp_scene_change_source(change);
    if (!patch.found || (!change->owner.base && strcmp(source, usual) == 0))
        forget_key(change, key);
    else
        rp_patch_put(change->draft, patch, key, source);
}

void rp_scene_change_set_actor(rp_scene_change *change) {
    const char *new_id = rp_scene_change_text(change, "new_id", false);
    if (!rp_scene_change_find(change, "actor", &change->owner))
        return;
    label_with_actor(change, new_id || rp_json_get(change->request, "name") ? "Rename" : "Change");
    if (new_id)
        rename_actor(change, new_id);
    set_key(change, "name", "\"\"");
    set_key(change, "tags", "[]");
    set_key(change, "layer", "0");
    set_key(change, "active", "true");
}

// An id such as `street_lamp_2`, from the name, the type or the prefab's file.
static rp_syntax_name fresh_id(const rp_scene_change *change, const char *words, bool is_path) {
    char stem[48];
    size_t size = 0;
    for (const char *at = words; *at && !(is_path && strcmp(at, ".json") == 0); at++) {
        char letter = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
        bool plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
        if (is_path && (letter == '/' || letter == '\\'))
            size = 0;
        else if (size + 1 < sizeof stem && (plain || (size && stem[size - 1] != '_')))
            stem[size++] = (char)(plain ? letter : '_');
    }
    stem[size - (size && stem[size - 1] == '_')] = '\0';
    rp_syntax_name id;
    size = (size_t)snprintf(id.text, sizeof id.text, "%s", *stem ? stem : "actor");
    for (unsigned number = 2; rp_scene_find(&change->outline->plan, id.text) != RP_NO_SUCH_ID;)
        snprintf(id.text + size, sizeof id.text - size, "_%u", number++);
    return id;
}

static void put_member(rp_json_writer *json, const char *key, const char *text) {
    if (text) {
        rp_json_add_string(json, key, text);
    }
}

// The actor that `parent` names. For none, the root of a prefab, which can have no other.
static bool find_parent(rp_scene_change *change, rp_owner *parent) {
    *parent = (rp_owner){0};
    if (rp_scene_change_text(change, "parent", false))
        return rp_scene_change_find(change, "parent", parent);
    const rp_scene_expansion *all = &change->outline->all;
    for (uint32_t i = 0; change->prefab && !parent->entry && i < all->count; i++)
        if (!all->actors[i].parent)
            *parent = rp_outline_owner_at(change->outline, i);
    return !change->error;
}

// A load would not see a cycle until the save, since it takes this file as it is on the disk.
static void refuse_cycle(rp_scene_change *change, const char *prefab) {
    rp_scene_plan plan = {.world = change->world};
    rp_prefab_files files = {.scene = &plan, .root = change->outline->files.root};
    const rp_allocator *allocator = change->draft->allocator;
    rp_buffer text = {0};
    plan.files = &files;
    change->draft->failed |= !rp_buffer_print(allocator, &text, "{\"actors\": [{\"prefab\": %s}]}",
                                              rp_scene_change_quote(change, prefab));
    if (rp_json_parse(&plan.document, allocator, text.size ? text.bytes : "", text.size, "scene") ==
        RP_OK)
        rp_scene_plan_make(&plan);
    change->draft->failed |= rp_prefab_files_status(&files) == RP_OUT_OF_MEMORY;
    if (rp_prefab_files_include(&files, change->path))
        rp_scene_change_refuse(change, "refused", "with %s, this file would contain itself",
                               rp_json_quote(prefab).text);
    rp_prefab_files_release(&files);
    rp_scene_plan_release(&plan);
    rp_buffer_release(allocator, &text);
}

void rp_scene_change_add_actor(rp_scene_change *change) {
    const char *type = rp_scene_change_text(change, "type", false);
    const char *prefab = rp_scene_change_text(change, "prefab", false);
    const char *name = rp_scene_change_text(change, "name", false);
    if (prefab)
        refuse_cycle(change, prefab);
    rp_owner parent;
    if (change->error || !find_parent(change, &parent) ||
        !rp_scene_change_pin(change, parent.actor))
        return;
    name = name && *name ? name : NULL;
    const char *words = name ? name : prefab ? prefab : type;
    rp_syntax_name id = fresh_id(change, words ? words : "", words == prefab);
    rp_scene_change_label(change, "Add \"%.80s\"", id.text);
    announce(change, id.text);

    rp_json_open(&change->json, '{', true);
    put_member(&change->json, "id", id.text);
    put_member(&change->json, "type", type);
    put_member(&change->json, "prefab", prefab);
    put_member(&change->json, "name", name);
    put_member(&change->json, "parent", parent.entry ? rp_id(change->world, parent.actor) : NULL);
    rp_json_close(&change->json, '}');
    rp_draft *draft = change->draft;
    rp_node root = rp_node_root(draft->text.bytes);
    rp_node actors = rp_node_get(draft->text.bytes, root, "actors");
    if (!rp_node_opens(draft->text.bytes, actors, '['))
        actors = rp_patch_put(draft, root, "actors", "[]");
    rp_layout_insert(draft, actors, rp_node_last(draft->text.bytes, actors), NULL,
                     rp_scene_change_source(change));
}

void rp_scene_change_remove_actor(rp_scene_change *change) {
    if (!find_entry(change, "remove"))
        return;
    label_with_actor(change, "Remove");
    rp_draft *draft = change->draft;
    const rp_scene_plan *plan = &change->outline->plan;
    bool *doomed = rp_allocate(draft->allocator, plan->entry_count * sizeof *doomed);
    draft->failed |= !doomed;
    if (!doomed)
        return;
    const rp_scene_actor *all = change->outline->all.actors, *root = all + change->owner.index;
    for (const rp_scene_actor *each = root, *next; each; each = next) {
        doomed[rp_scene_entry_at(plan, (uint32_t)(each - all)) - plan->entries] = true;
        for (next = each->first_child; !next && each != root; each = each->parent)
            next = each->next_sibling;
    }
    rp_scene_change_clear_references(change, doomed);
    const char *text = draft->text.bytes;
    rp_layout_remove_items(draft, rp_node_get(text, rp_node_root(text), "actors"), 0, SIZE_MAX,
                           doomed);
    rp_release(draft->allocator, doomed, plan->entry_count * sizeof *doomed);
}

// Takes the arithmetic's last bits off a number that is nearly the old one, or nearly round.
static float tidy(float value, float old, float tolerance) {
    float round = (float)(rint((double)value * 1000) / 1000) + 0.0f;
    return fabsf(value - old) <= tolerance     ? old
           : fabsf(value - round) <= tolerance ? round
                                               : value;
}

static rp_vec3 tidy_vector(rp_vec3 value, rp_vec3 old) {
    float tolerance = 1e-6f * fmaxf(1, rp_vec3_length(value));
    return (rp_vec3){tidy(value.x, old.x, tolerance), tidy(value.y, old.y, tolerance),
                     tidy(value.z, old.z, tolerance)};
}

static bool turn_alike(rp_quat a, rp_quat b) {
    float sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1.0f : 1.0f;
    return fabsf(a.x - sign * b.x) + fabsf(a.y - sign * b.y) + fabsf(a.z - sign * b.z) +
               fabsf(a.w - sign * b.w) <
           1e-6f;
}

static rp_quat tidy_rotation(rp_quat value, rp_quat old) {
    rp_vec3 near = rp_quat_to_euler(value);
    rp_quat round = rp_quat_from_euler(
        (rp_vec3){tidy(near.x, 0, 5e-4f), tidy(near.y, 0, 5e-4f), tidy(near.z, 0, 5e-4f)});
    return turn_alike(value, old) ? old : turn_alike(value, round) ? round : value;
}

static void keep_world_pose(rp_scene_change *change, rp_actor parent) {
    rp_world *world = change->world;
    rp_actor actor = change->owner.actor;
    rp_affine local = rp_global_matrix(world, actor), inverse;
    if (!rp_actor_is_null(parent)) {
        if (!rp_affine_inverse(rp_global_matrix(world, parent), &inverse)) {
            rp_scene_change_refuse(
                change, "refused",
                "the parent has a scale of zero, so no child can keep its place");
            return;
        }
        local = rp_affine_mul(inverse, local);
    }
    rp_transform before = {rp_position(world, actor), rp_rotation(world, actor),
                           rp_scale(world, actor)};
    rp_transform after;
    rp_affine_to_trs(local, &after.position, &after.rotation, &after.scale);
    after = (rp_transform){tidy_vector(after.position, before.position),
                           tidy_rotation(after.rotation, before.rotation),
                           tidy_vector(after.scale, before.scale)};
    const rp_type *type = RP_TYPE(rp_transform);
    for (size_t i = 0; i < type->field_count; i++) {
        rp_value_edit edit = {type, (const char *)&before, (const char *)&after, &i, 1, NULL};
        const rp_field *field = &type->fields[i];
        if (rp_value_differs(world, field->type, edit.after + field->offset,
                             edit.before + field->offset))
            rp_scene_change_write(change,
                                  rp_patch_open(change->draft, rp_scene_change_patch(change),
                                                RP_COMPONENT_OF(rp_transform), "{}"),
                                  edit);
    }
}

void rp_scene_change_reparent(rp_scene_change *change) {
    const char *parent_id = rp_scene_change_text(change, "parent", false);
    rp_owner parent = {0};
    if (!find_entry(change, "move") ||
        (parent_id && !rp_scene_change_find(change, "parent", &parent)))
        return;
    if (!parent_id && change->prefab && change->outline->all.actors[change->owner.index].parent)
        rp_scene_change_refuse(change, "refused", "a prefab has one root, so this needs a parent");
    label_with_actor(change, "Reparent");
    for (rp_actor above = parent.actor; !rp_actor_is_null(above);
         above = rp_parent(change->world, above))
        if (rp_actor_equal(above, change->owner.actor))
            rp_scene_change_refuse(change, "refused",
                                   "the parent %s would make it its own ancestor",
                                   rp_json_quote(parent_id).text);
    if (change->error ||
        rp_actor_equal(parent.actor, rp_parent(change->world, change->owner.actor)))
        return;
    if (!parent_id)
        forget_key(change, "parent");
    else if (rp_scene_change_pin(change, parent.actor))
        rp_patch_put(change->draft, rp_owner_entry(change->outline, &change->owner), "parent",
                     rp_scene_change_quote(change, parent_id));
    const rp_json *keep_world = rp_json_get(change->request, "keep_world");
    if (keep_world && keep_world->kind == RP_JSON_TRUE)
        keep_world_pose(change, parent.actor);
}

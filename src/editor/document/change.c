// Reading an `edit` request, and what its kinds of change have in common.
#include "editor/document/change.h"

#include "content/scene/codec.h"
#include "schema/registry.h"

#include <reprise/world.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool rp_scene_change_refuse(rp_scene_change *change, const char *error, const char *format, ...) {
    if (change->error)
        return false;
    change->error = error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(change->message, sizeof change->message, format, arguments);
    va_end(arguments);
    return false;
}

void rp_scene_change_label(rp_scene_change *change, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(change->label, sizeof change->label, format, arguments);
    va_end(arguments);
}

const char *rp_scene_change_text(rp_scene_change *change, const char *key, bool required) {
    const rp_json *json = rp_json_get(change->request, key);
    if (json && json->kind == RP_JSON_STRING)
        return json->text;
    if (json && json->kind != RP_JSON_NULL)
        rp_scene_change_refuse(change, "bad_request", "\"%s\" must be text in quotes, not %s", key,
                               rp_json_describe(json).text);
    else if (required)
        rp_scene_change_refuse(change, "bad_request", "this edit needs \"%s\"", key);
    return NULL;
}

bool rp_scene_change_find(rp_scene_change *change, const char *key, rp_owner *owner) {
    const char *id = rp_scene_change_text(change, key, true);
    return id && (rp_outline_owner(change->outline, rp_find(change->world, id), owner) ||
                  rp_scene_change_refuse(change, "no_such_actor", "the scene has no actor %s",
                                         rp_json_quote(id).text));
}

bool rp_scene_change_address(rp_scene_change *change) {
    const char *resource = rp_scene_change_text(change, "resource", false);
    if (resource && rp_scene_change_text(change, "actor", false))
        return rp_scene_change_refuse(change, "bad_request",
                                      "give \"actor\" or \"resource\", but not both");
    if (!resource && !rp_scene_change_find(change, "actor", &change->owner))
        return false;
    const char *name = resource ? resource : rp_scene_change_text(change, "component", true);
    const rp_component *found =
        name ? rp_game_find_component(rp_world_game(change->world), name) : NULL;
    change->component = found;
    if (found &&
        (resource ? found->storage == RP_STORAGE_RESOURCE : found->storage < RP_STORAGE_RESOURCE))
        return !change->error;
    return name &&
           rp_scene_change_refuse(change, "refused", "unknown %s %s",
                                  resource ? "resource" : "component", rp_json_quote(name).text);
}

rp_node rp_scene_change_patch(rp_scene_change *change) {
    rp_node patch = rp_owner_open_patch(change->outline, &change->owner);
    if (!patch.found && !change->draft->failed)
        rp_scene_change_refuse(change, "refused",
                               "this actor cannot be overridden until it has an id in %s",
                               change->owner.entry->prefab->document.name);
    return patch;
}

bool rp_scene_change_pin(rp_scene_change *change, rp_actor actor) {
    rp_owner owner;
    if (!rp_outline_owner(change->outline, actor, &owner) ||
        change->outline->all.actors[owner.index].id)
        return true;
    if (owner.inner)
        return rp_scene_change_refuse(change, "refused",
                                      "nothing can refer to %s until both it and its instance "
                                      "have an id",
                                      rp_json_quote(rp_id(change->world, actor)).text);
    change->renumbered = true;
    rp_patch_put(change->draft, rp_owner_entry(change->outline, &owner), "id",
                 rp_scene_change_quote(change, rp_id(change->world, actor)));
    return true;
}

const char *rp_scene_change_source(rp_scene_change *change) {
    rp_json_writer *json = &change->json;
    bool whole = json->status == RP_OK && rp_buffer_append(json->allocator, &json->text, "", 1);
    change->draft->failed |= !whole;
    json->text.size = 0;
    return whole ? json->text.bytes : "null";
}

const char *rp_scene_change_quote(rp_scene_change *change, const char *text) {
    rp_json_put_string(&change->json, text);
    return rp_scene_change_source(change);
}

const char *rp_scene_change_encode(rp_scene_change *change, const void *value, bool enabled) {
    const rp_component *component = change->component;
    rp_value_writer values = {.json = &change->json, .world = change->world};
    const char *mistake = component->scene_write
                              ? rp_codec_write(&values, component, value, enabled)
                              : "is missing, so only its text in the file can be edited";
    if (!mistake)
        return rp_scene_change_source(change);
    rp_scene_change_refuse(change, "refused", "%s.scene_write %s", component->name, mistake);
    return NULL;
}

// Takes one step of a path that has been bound. Null at a list's count or an optional's flag.
static const rp_type *take_step(const rp_type *type, const char **path, rp_field_steps *steps) {
    char *end;
    if (**path == '[') {
        steps->indices[steps->count++] = strtoul(*path + 1, &end, 10);
        *path = end + 1;
        return type->element;
    }
    char name[sizeof((rp_accessor *)NULL)->path] = "";
    *path += **path == '.';
    size_t length = strcspn(*path, ".[");
    memcpy(name, *path, length);
    *path += length;
    if (type->kind == RP_KIND_LIST)
        return strcmp(name, "items") == 0 ? type : NULL;
    const rp_field *field = type->element ? NULL : rp_type_field(type, name);
    steps->indices[steps->count++] = field ? (size_t)(field - type->fields) : 0;
    return field ? field->type : strcmp(name, "value") == 0 ? type->element : NULL;
}

bool rp_scene_change_steps(rp_scene_change *change, const char *verb, rp_field_steps *steps) {
    const rp_component *component = change->component;
    const char *path = rp_scene_change_text(change, "field", false);
    const char *switch_key = rp_scene_switch_key(component);
    *steps = (rp_field_steps){.text = path ? path : ""};
    rp_scene_change_label(change, "%s %s%s%s", verb, component->name, *steps->text ? "." : "",
                          steps->text);
    steps->is_switch = path && switch_key &&
                       (strcmp(path, switch_key) == 0 || strcmp(path, RP_CODEC_SWITCH_KEY) == 0);
    if (!path || !*path || steps->is_switch)
        return !change->error;
    rp_accessor part;
    rp_error error;
    if (rp_shape_bind_shown(&rp_game_component_info(rp_world_game(change->world), component)->shape,
                            component->name, path, &part, &error))
        return rp_scene_change_refuse(change, "refused", "%s", error.message);
    const rp_type *type = component->type;
    while (type && *path)
        type = take_step(type, &path, steps);
    return (type && part.uses & RP_IN_SCENE) ||
           rp_scene_change_refuse(change, "refused", "\"%s.%s\" %s", component->name, steps->text,
                                  type ? "belongs to the simulation or is transient, so a scene "
                                         "cannot give it"
                                       : "cannot be set alone; set the whole list or optional");
}

rp_node rp_node_field(const char *text, rp_node node, const rp_type *type, size_t index) {
    if (rp_node_opens(text, node, '['))
        return rp_node_item(text, node, index);
    rp_node member = rp_node_first(text, node);
    while (member.found &&
           rp_type_field(type, rp_node_key(text, member).text) != &type->fields[index])
        member = rp_node_next(text, member);
    return member;
}

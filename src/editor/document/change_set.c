// The change `set`. The request is read over a copy of the current value, with the scene's own
// rules, and the text is then made to give that.
#include "editor/document/change.h"

#include "content/scene/codec.h"
#include "editor/editable.h"

#include <reprise/component.h>
#include <reprise/transform.h>
#include <reprise/world.h>

#include <string.h>

enum { VALUE_ALIGNMENT = 64 };

typedef struct setting {
    rp_scene_change *change;
    rp_id_search search;
    rp_field_steps steps;
    const rp_json *given;
    char *before, *after, *derived;
    rp_revision revision; // Of the part that the path leads to.
    bool enabled, switched, read_only;
} setting;

static bool find_actor(void *context, const char *id, rp_actor *actor) {
    setting *set = context;
    bool found = rp_id_search_find(&set->search, id, actor);
    if (found)
        rp_scene_change_pin(set->change, *actor);
    return found;
}

static const char *suggest(void *context, const char *id) {
    return rp_id_search_suggest(&((setting *)context)->search, id);
}

static bool copy_current(setting *set) {
    rp_scene_change *change = set->change;
    const rp_component *component = change->component;
    rp_world *world = change->world;
    rp_actor actor = change->owner.actor;
    rp_transform pose;
    const void *value = &pose;
    if (!change->owner.entry)
        value = rp_resource_read(world, component);
    else if (component->storage == RP_STORAGE_MANDATORY)
        pose = (rp_transform){rp_position(world, actor), rp_rotation(world, actor),
                              rp_scale(world, actor)};
    else if (rp_component_has(world, actor, component))
        value = rp_component_read(world, actor, component);
    else
        return rp_scene_change_refuse(change, "refused", "actor %s has no component \"%s\"",
                                      rp_json_quote(rp_id(world, actor)).text, component->name);
    if (value) {
        memcpy(set->before, value, component->type->size);
        memcpy(set->after, value, component->type->size);
    }
    set->enabled = !component->can_disable || rp_component_enabled(world, actor, component);
    return true;
}

// Follows the path in the copy, and fills the optionals on the way. Null past the end of a list.
static char *follow(setting *set, rp_field *part) {
    char *bytes = set->after;
    for (size_t i = 0; i < set->steps.count; i++) {
        const rp_type *type = part->type;
        size_t index = set->steps.indices[i];
        uint32_t count = UINT32_MAX;
        if (type->kind == RP_KIND_LIST)
            memcpy(&count, bytes, sizeof count);
        if (index >= count)
            return NULL;
        if (type->kind == RP_KIND_OPTIONAL)
            *bytes = true;
        if (type->kind == RP_KIND_STRUCT)
            part->meta = type->fields[index].meta;
        set->read_only |= part->meta.read_only;
        bytes += type->element ? rp_element_offset(type, index) : type->fields[index].offset;
        part->type = type->element ? type->element : type->fields[index].type;
    }
    return bytes;
}

static void read_request(setting *set, rp_value_reader *reader) {
    const rp_component *component = set->change->component;
    const rp_json *given_switch = set->steps.is_switch ? set->given : NULL;
    rp_field part = {.name = set->steps.text, .type = component->type};
    char *bytes = follow(set, &part);
    if (bytes && !given_switch)
        set->revision =
            (rp_revision){part.type, set->before + (bytes - set->after), bytes, set->given};
    if (!bytes || set->read_only) {
        rp_scene_change_refuse(set->change, "refused", "\"%s.%s\" is %s", component->name,
                               part.name, bytes ? "read-only" : "past the end of its list");
    } else if (set->steps.count) {
        rp_value_read_field(reader, set->given, &part, bytes);
    } else if (!given_switch) {
        reader->ignored_key = rp_scene_switch_key(component);
        rp_value_read(reader, set->given, component->type, bytes);
        given_switch = reader->ignored_key ? rp_json_get(set->given, reader->ignored_key) : NULL;
    }
    set->switched = given_switch != NULL;
    reader->subject.noun = "the switch of component";
    if (given_switch)
        rp_value_read(reader, given_switch, RP_TYPE(bool), &set->enabled);
}

// The request's text is not at hand, so its complaints are given without their places.
static bool read_value(setting *set) {
    rp_scene_change *change = set->change;
    rp_json_document complaints = {.allocator = change->draft->allocator};
    rp_value_reader reader = {
        .document = &complaints,
        .world = change->world,
        .subject = {change->owner.entry ? "component" : "resource", change->component->name},
        .source = "a scene",
        .inspected = true,
        .find_actor = find_actor,
        .suggest = suggest,
        .context = set};
    read_request(set, &reader);
    if (complaints.status == RP_OUT_OF_MEMORY || reader.status != RP_OK)
        change->draft->failed = true;
    else if (complaints.status != RP_OK)
        rp_scene_change_refuse(change, "refused", "%s",
                               complaints.messages.bytes + complaints.complaints[0].start);
    rp_json_release(&complaints);
    return !change->error && !change->draft->failed;
}

static bool confine(const setting *set) {
    rp_scene_change *change = set->change;
    rp_error reason;
    return !set->revision.type || rp_revision_confine(change->world, set->revision, &reason) ||
           rp_scene_change_refuse(change, "refused", "\"%s%s%s\" %s", change->component->name,
                                  *set->steps.text ? "." : "", set->steps.text, reason.message);
}

// A codec may have no way to say a field, which shows when its text is read back.
static void write_by_codec(setting *set, rp_node patch) {
    rp_scene_change *change = set->change;
    const rp_component *component = change->component;
    rp_draft *draft = change->draft;
    rp_node node = rp_patch_open(draft, patch, component, "{}");
    if (component->can_disable &&
        (set->switched || rp_node_get(draft->text.bytes, node, RP_CODEC_SWITCH_KEY).found)) {
        rp_node old = rp_node_get(draft->text.bytes, node, RP_CODEC_SWITCH_KEY);
        if (!old.found)
            rp_layout_assign(draft, node, "{\"" RP_CODEC_SWITCH_KEY "\": null}");
        if (set->switched)
            rp_layout_put(draft, node, RP_CODEC_SWITCH_KEY, set->enabled ? "true" : "false");
        if (old.found && set->steps.is_switch)
            return;
        rp_node value = rp_node_get(draft->text.bytes, node, RP_CODEC_VALUE_KEY);
        node = value.found ? value : rp_layout_put(draft, node, RP_CODEC_VALUE_KEY, "null");
    }
    const char *source = rp_scene_change_encode(change, set->after, true);
    if (!source)
        return;
    rp_layout_assign(draft, node, source);
    bool enabled;
    if (!draft->failed &&
        rp_owner_derive(change->outline, &change->owner, component, set->derived, &enabled) &&
        rp_value_differs(change->world, component->type, set->derived, set->after))
        rp_scene_change_refuse(
            change, "refused",
            "\"%s\" has a form of its own in scenes, which cannot hold this value",
            component->name);
}

static void write_by_fields(setting *set, rp_node patch) {
    rp_scene_change *change = set->change;
    rp_node node = rp_patch_open(change->draft, patch, change->component, "{}");
    if (!set->steps.is_switch)
        rp_scene_change_write(change, node,
                              (rp_value_edit){change->component->type, set->before, set->after,
                                              set->steps.indices, set->steps.count, set->given});
    if (set->switched)
        rp_layout_put(change->draft, node, rp_scene_switch_key(change->component),
                      set->enabled ? "true" : "false");
}

void rp_scene_change_set(rp_scene_change *change) {
    setting set = {.change = change,
                   .search = {.world = change->world},
                   .given = rp_json_get(change->request, "value")};
    if (!rp_scene_change_address(change) || !rp_scene_change_steps(change, "Set", &set.steps))
        return;
    if (!set.given) {
        rp_scene_change_refuse(change, "bad_request", "this edit needs \"value\"");
        return;
    }
    if (change->prefab && !change->owner.entry) {
        rp_scene_change_refuse(change, "refused", "a prefab has no resources; set it in a scene");
        return;
    }
    size_t size = rp_round_up(change->component->type->size + 1, VALUE_ALIGNMENT);
    char *room = rp_allocate_aligned(change->draft->allocator, 3 * size, VALUE_ALIGNMENT);
    change->draft->failed |= !room;
    if (!room)
        return;
    set.before = memset(room, 0, 3 * size);
    set.after = room + size;
    set.derived = room + 2 * size;
    if (copy_current(&set) && read_value(&set) && confine(&set))
        (change->component->scene_read ? write_by_codec
                                       : write_by_fields)(&set, rp_scene_change_patch(change));
    change->only_value = !change->renumbered;
    rp_release(change->draft->allocator, room, 3 * size);
}

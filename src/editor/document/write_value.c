// Writing a changed value into the text, by its type.
// What the request names becomes explicit in the file, even if it equals what lies under it.
// Nothing else does, except where the format has no way to give a part alone.
#include "editor/document/change.h"

#include <reprise/math.h>

#include <string.h>

static const char *text_of(const rp_scene_change *change) {
    return change->draft->text.bytes;
}

static bool differs(const rp_scene_change *change, rp_value_edit edit) {
    return rp_value_differs(change->world, edit.type, edit.after, edit.before);
}

// Narrows the edit to a field or an element. False if the request does not name that.
static bool narrow(rp_value_edit *edit, size_t index) {
    const rp_type *type = edit->type;
    size_t offset = type->element ? rp_element_offset(type, index) : type->fields[index].offset;
    edit->type = type->element ? type->element : type->fields[index].type;
    edit->after += offset;
    edit->before += offset;
    if (edit->step_count) {
        edit->step_count--;
        return *edit->steps++ == index;
    }
    if (!edit->given || type->kind == RP_KIND_OPTIONAL)
        return true;
    edit->given = rp_value_part(edit->given, type, index);
    return edit->given != NULL;
}

// A null `base` is blank.
static const char *spell(rp_scene_change *change, const rp_type *type, const void *value,
                         const void *base) {
    rp_value_write(&(rp_value_writer){.json = &change->json, .world = change->world}, type, value,
                   base);
    return rp_scene_change_source(change);
}

// Angles are kept as they were given, since a quaternion does not tell 450 degrees from 90.
static const char *spell_rotation(rp_scene_change *change, rp_value_edit edit) {
    const rp_json *given = edit.step_count ? NULL : edit.given;
    rp_vec3 degrees = {0, 0, 0};
    rp_quat rotation;
    memcpy(&rotation, edit.after, sizeof rotation);
    if (given && rp_value_is_euler(given)) {
        rp_json_document quiet = {.allocator = change->draft->allocator};
        rp_value_read(&(rp_value_reader){.document = &quiet}, given, RP_TYPE(rp_vec3), &degrees);
        rp_json_release(&quiet);
    } else if (!rp_value_short_angles(change->world, rotation, &degrees)) {
        return spell(change, edit.type, &rotation, NULL);
    }
    return spell(change, RP_TYPE(rp_vec3), &degrees, NULL);
}

// `node` is a placeholder if it is `fresh`, and does not yet give what the value was.
static void write_part(rp_scene_change *change, rp_node node, rp_value_edit edit, bool fresh);

// A new member follows the last one that is declared before it.
static rp_node add_field(rp_scene_change *change, rp_node object, const rp_type *type,
                         size_t index) {
    rp_node after = {0};
    for (size_t i = 0; i < index; i++) {
        rp_node other = rp_node_field(text_of(change), object, type, i);
        after = other.found && other.start > after.start ? other : after;
    }
    return rp_layout_insert(change->draft, object, after, type->fields[index].name, "null");
}

static void write_fields(rp_scene_change *change, rp_node object, rp_value_edit edit) {
    for (size_t i = 0; i < edit.type->field_count; i++) {
        rp_value_edit part = edit;
        if (!narrow(&part, i) || !rp_field_is_authored(&edit.type->fields[i]))
            continue;
        rp_node member = rp_node_field(text_of(change), object, edit.type, i);
        write_part(change, member.found ? member : add_field(change, object, edit.type, i), part,
                   !member.found);
    }
}

// Three parts of a colour without `a` would make it opaque.
static void keep_alpha(rp_scene_change *change, rp_node node, rp_value_edit edit) {
    rp_color colour;
    if (edit.type != RP_TYPE(rp_color) || rp_node_count(text_of(change), node) != 3 ||
        rp_node_get(text_of(change), node, "a").found)
        return;
    memcpy(&colour, edit.after, sizeof colour);
    if (colour.a != 1 || (edit.step_count && *edit.steps == 3))
        rp_layout_insert(change->draft, node, rp_node_last(text_of(change), node),
                         rp_node_opens(text_of(change), node, '{') ? "a" : NULL,
                         spell(change, RP_TYPE(float), &colour.a, NULL));
}

// Over a prefab one part is given alone, so that the others go on following the prefab.
static void write_vector(rp_scene_change *change, rp_node node, rp_value_edit edit, bool fresh) {
    bool partial = edit.step_count || (edit.given && edit.given->kind == RP_JSON_OBJECT);
    if (fresh && !(partial && change->owner.base)) {
        rp_layout_assign(change->draft, node, spell(change, edit.type, edit.after, NULL));
        return;
    }
    if (fresh)
        rp_layout_assign(change->draft, node, "{}");
    bool named = rp_node_opens(text_of(change), node, '{');
    for (size_t i = 0; i < edit.type->field_count; i++) {
        rp_value_edit part = edit;
        bool wanted = narrow(&part, i) || differs(change, part);
        rp_node member = rp_node_field(text_of(change), node, edit.type, i);
        if (wanted && (member.found || named))
            write_part(change, member.found ? member : add_field(change, node, edit.type, i), part,
                       !member.found);
    }
    keep_alpha(change, node, edit);
}

static void write_elements(rp_scene_change *change, rp_node node, rp_value_edit edit, size_t first,
                           size_t end) {
    rp_node item = rp_node_item(text_of(change), node, first);
    for (size_t i = first; i < end; i++, item = rp_node_next(text_of(change), item)) {
        rp_value_edit part = edit;
        if (narrow(&part, i))
            write_part(change, item, part, false);
    }
}

// Whether the request leaves an item as it was. A page cannot give the hidden fields back.
static bool is_kept(const rp_scene_change *change, rp_value_edit edit) {
    if (edit.type->kind != RP_KIND_STRUCT)
        return !differs(change, edit);
    for (size_t i = 0; i < edit.type->field_count; i++) {
        const rp_field *field = &edit.type->fields[i];
        rp_value_edit part = edit;
        bool unseen = !narrow(&part, i) && field->meta.hidden;
        if (!unseen && rp_field_is_authored(field) && !is_kept(change, part))
            return false;
    }
    return true;
}

static bool is_item_kept(const rp_scene_change *change, rp_value_edit list, size_t old_index,
                         size_t new_index) {
    rp_value_edit item = list;
    narrow(&item, new_index);
    item.before = list.before + rp_element_offset(list.type, old_index);
    return is_kept(change, item);
}

static size_t length_of(const char *list) {
    uint32_t count;
    memcpy(&count, list, sizeof count);
    return count;
}

// The items that are the same at either end keep their text.
static void replace_list(rp_scene_change *change, rp_node node, rp_value_edit edit) {
    size_t old_end = rp_node_count(text_of(change), node), new_end = length_of(edit.after), at = 0;
    while (at < old_end && at < new_end && is_item_kept(change, edit, at, at))
        at++;
    for (; at < old_end && at < new_end && is_item_kept(change, edit, old_end - 1, new_end - 1);
         old_end--)
        new_end--;
    for (; at < new_end; at++) {
        const char *source =
            spell(change, edit.type->element, edit.after + rp_element_offset(edit.type, at), NULL);
        if (at < old_end)
            rp_layout_assign(change->draft, rp_node_item(text_of(change), node, at), source);
        else
            rp_layout_insert(change->draft, node,
                             at ? rp_node_item(text_of(change), node, at - 1) : (rp_node){0}, NULL,
                             source);
    }
    if (new_end < old_end)
        rp_layout_remove_items(change->draft, node, new_end, old_end, NULL);
}

static void write_list(rp_scene_change *change, rp_node node, rp_value_edit edit, bool fresh) {
    bool list = edit.type->kind == RP_KIND_LIST;
    if (fresh)
        rp_layout_assign(change->draft, node,
                         spell(change, edit.type,
                               list && !edit.step_count ? edit.after : edit.before,
                               list ? NULL : edit.before));
    if (edit.step_count)
        write_elements(change, node, edit, *edit.steps, *edit.steps + 1);
    else if (!list)
        write_elements(change, node, edit, 0, edit.type->capacity);
    else if (!fresh)
        replace_list(change, node, edit);
}

static void write_part(rp_scene_change *change, rp_node node, rp_value_edit edit, bool fresh) {
    rp_kind kind = edit.type->kind;
    if (!node.found || change->draft->failed)
        return;
    if (kind == RP_KIND_STRUCT) {
        if (fresh)
            rp_layout_assign(change->draft, node, "{}");
        write_fields(change, node, edit);
    } else if (kind == RP_KIND_OPTIONAL && *edit.after) {
        narrow(&edit, 0);
        write_part(change, node, edit, rp_node_is_null(text_of(change), node));
    } else if (kind == RP_KIND_ARRAY || kind == RP_KIND_LIST) {
        write_list(change, node, edit, fresh);
    } else if (edit.type == RP_TYPE(rp_quat)) {
        if (fresh || differs(change, edit))
            rp_layout_assign(change->draft, node, spell_rotation(change, edit));
    } else if (kind == RP_KIND_VECTOR) {
        write_vector(change, node, edit, fresh);
    } else if (fresh || differs(change, edit)) {
        rp_layout_assign(change->draft, node, spell(change, edit.type, edit.after, NULL));
    }
}

void rp_scene_change_write(rp_scene_change *change, rp_node node, rp_value_edit edit) {
    write_part(change, node, edit, false);
}

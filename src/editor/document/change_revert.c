// The change `revert`, and the list of what there is to revert.
// An emptied object is removed unless its mere presence says something.
#include "editor/document/change.h"

#include "content/scene/codec.h"
#include "schema/shape.h"

#include <reprise/math.h>
#include <reprise/world.h>

#include <stdio.h>
#include <string.h>

enum { ALPHA = 3 }; // Its index in a colour.

// A list cannot leave a part out, so the others get their names.
static void revert_listed_part(rp_scene_change *change, rp_node list, const rp_type *type,
                               size_t index) {
    const char *text = change->draft->text.bytes;
    rp_buffer object = {0};
    bool printed = rp_buffer_print(change->draft->allocator, &object, "{");
    size_t i = 0;
    for (rp_node item = rp_node_first(text, list); item.found && printed;
         item = rp_node_next(text, item), i++)
        if (i != index)
            printed = rp_buffer_print(
                change->draft->allocator, &object, "\"%s\":%.*s,", type->fields[i].name,
                (int)(rp_syntax_end(text, item.start) - item.start), text + item.start);
    change->draft->failed |= !printed || !rp_buffer_print(change->draft->allocator, &object, "}");
    rp_layout_assign(change->draft, list, object.bytes);
    rp_buffer_release(change->draft->allocator, &object);
}

// A colour that gives `r`, `g` and `b` gives `a` too, as 1 if it does not say.
static bool gives_alpha(const char *text, rp_node node, const rp_type *type) {
    bool all = type == RP_TYPE(rp_color);
    for (size_t i = 0; all && i < ALPHA; i++)
        all = rp_node_field(text, node, type, i).found;
    return all;
}

static void revert_inside(rp_scene_change *change, rp_node node, const rp_type *type,
                          const size_t *steps, size_t count) {
    const char *text = change->draft->text.bytes;
    if (type->kind == RP_KIND_OPTIONAL && count > 1) {
        revert_inside(change, node, type->element, steps + 1, count - 1);
        return;
    }
    rp_node part = type->kind == RP_KIND_OPTIONAL ? node
                   : type->element                ? rp_node_item(text, node, *steps)
                                                  : rp_node_field(text, node, type, *steps);
    const rp_type *inner = type->element ? type->element : type->fields[*steps].type;
    if (!part.found)
        return;
    bool alpha = gives_alpha(text, node, type);
    if (alpha && !rp_node_field(text, node, type, ALPHA).found) {
        if (rp_layout_insert(change->draft, node, rp_node_last(text, node),
                             rp_node_opens(text, node, '{') ? "a" : NULL, "1")
                .found)
            revert_inside(change, node, type, steps, count);
    } else if (count == 1 &&
               (type->element || type == RP_TYPE(rp_quat) || (alpha && *steps == ALPHA))) {
        rp_scene_change_refuse(change, "refused",
                               "a scene cannot leave out this part alone; revert the whole field");
    } else if (count == 1 && rp_node_opens(text, node, '[')) {
        revert_listed_part(change, node, type, *steps);
    } else if (count == 1 || (count == 2 && inner->kind == RP_KIND_OPTIONAL && !type->element)) {
        rp_layout_remove(change->draft, part);
    } else {
        size_t applied = change->draft->applied;
        revert_inside(change, part, inner, steps + 1, count - 1);
        if (change->draft->applied != applied && !type->element && inner->kind != RP_KIND_OPTIONAL)
            rp_layout_prune(change->draft, part);
    }
}

// Whether the component is there without the patch.
static bool lies_under(const rp_outline *outline, const rp_owner *owner,
                       const rp_component *component, int which) {
    const char *text = outline->draft->text.bytes;
    rp_node own = rp_patch_given(text, rp_owner_patch(outline, owner, RP_IN_ENTRY), component);
    return which == RP_IN_OVERRIDE && own.found ? !rp_node_is_null(text, own)
                                                : rp_owner_inherits(owner, component);
}

static void revert_whole(rp_scene_change *change, rp_node node, bool adds) {
    const rp_component *component = change->component;
    const char *source = "{}";
    if (adds && component->scene_read)
        source = rp_scene_change_encode(
            change, rp_game_defaults(rp_world_game(change->world), change->owner.type, component),
            true);
    if (!adds)
        rp_layout_remove(change->draft, node);
    else if (source)
        rp_layout_assign(change->draft, node, source);
}

static void revert_in(rp_scene_change *change, const rp_field_steps *steps, int which) {
    const rp_component *component = change->component;
    rp_draft *draft = change->draft;
    rp_node node = rp_patch_given(
        draft->text.bytes, rp_owner_patch(change->outline, &change->owner, which), component);
    if (!node.found)
        return;
    bool omits = rp_node_is_null(draft->text.bytes, node);
    bool adds = !omits && !lies_under(change->outline, &change->owner, component, which);
    size_t applied = draft->applied;
    change->only_value &= !omits;
    if (!*steps->text)
        revert_whole(change, node, adds);
    else if (component->scene_read)
        rp_scene_change_refuse(change, "refused",
                               "\"%s\" has a form of its own in scenes; revert all of it",
                               component->name);
    else if (steps->is_switch)
        rp_layout_remove(draft,
                         rp_node_get(draft->text.bytes, node, rp_scene_switch_key(component)));
    else
        revert_inside(change, node, component->type, steps->indices, steps->count);
    if (draft->applied == applied)
        return;
    if (*steps->text && !adds)
        rp_layout_prune(draft, node);
    rp_owner_prune(change->outline, &change->owner, which);
}

void rp_scene_change_revert(rp_scene_change *change) {
    rp_field_steps steps;
    if (!rp_scene_change_address(change) || !rp_scene_change_steps(change, "Revert", &steps))
        return;
    change->only_value = true;
    for (int which = RP_PATCH_COUNT; which--;)
        revert_in(change, &steps, which);
}

typedef struct listing {
    const char *text;
    rp_json_writer *writer;
    char path[1024];
} listing;

// `nodes` has what each patch gives at the path so far.
static void list_paths(listing *list, const rp_node *nodes, const rp_type *type) {
    size_t length = strlen(list->path);
    bool given = false, whole = false;
    for (int which = 0; which < RP_PATCH_COUNT; which++) {
        given |= nodes[which].found;
        whole |= nodes[which].found && !rp_node_opens(list->text, nodes[which], '{');
    }
    if (whole || (given && (type == RP_TYPE(rp_quat) || type->kind == RP_KIND_OPTIONAL))) {
        rp_json_put_string(list->writer, list->path);
        return;
    }
    for (size_t i = 0; given && i < type->field_count; i++) {
        rp_node inner[RP_PATCH_COUNT];
        for (int which = 0; which < RP_PATCH_COUNT; which++)
            inner[which] = rp_node_field(list->text, nodes[which], type, i);
        snprintf(list->path + length, sizeof list->path - length, "%s%s", length ? "." : "",
                 type->fields[i].name);
        if (rp_field_is_shown(&type->fields[i]))
            list_paths(list, inner, type->fields[i].type);
    }
}

void rp_owner_write_authored(const rp_outline *outline, const rp_owner *owner,
                             const rp_component *component, rp_json_writer *writer) {
    listing list = {.text = outline->draft->text.bytes, .writer = writer};
    const char *switch_key = rp_scene_switch_key(component);
    rp_node nodes[RP_PATCH_COUNT];
    bool given = false, switched = false;
    for (int which = 0; which < RP_PATCH_COUNT; which++) {
        nodes[which] = rp_patch_given(list.text, rp_owner_patch(outline, owner, which), component);
        if (rp_node_is_null(list.text, nodes[which]))
            nodes[which].found = false;
        given |= nodes[which].found;
        switched |= switch_key && rp_node_get(list.text, nodes[which], switch_key).found;
    }
    if (given && (component->scene_read || (owner->base && !rp_owner_inherits(owner, component))))
        rp_json_put_string(writer, "");
    if (component->scene_read)
        return;
    if (switched)
        rp_json_put_string(writer, switch_key);
    list_paths(&list, nodes, component->type);
}

// Matching stored fields with a game's by name, and reporting what found no place.
#include "archive/catalogue.h"
#include "base/message.h"

#include <reprise/world.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const rp_shape *state_of(const rp_shape *shape) {
    for (uint32_t i = 0; i < shape->child_count; i++)
        if (shape->children[i].field->state)
            return &shape->children[i];
    return NULL;
}

static rp_stored *stored_field(const rp_stored *node, const char *name) {
    for (uint32_t i = 0; node && i < node->child_count; i++)
        if (!strcmp(node->children[i].name, name))
            return &node->children[i];
    return NULL;
}

// A former name counts only if the file does not have the present one too.
static const rp_shape *field_for(const rp_stored *siblings, const rp_shape *shape,
                                 const char *name) {
    const rp_field *field = shape ? rp_type_field(shape->type, name) : NULL;
    if (!field || (strcmp(field->name, name) != 0 && stored_field(siblings, field->name)))
        return NULL;
    return &shape->children[field - shape->type->fields];
}

static bool is_taken(const rp_stored *siblings, const rp_shape *target) {
    for (uint32_t i = 0; i < siblings->child_count; i++)
        if (siblings->children[i].target == target)
            return true;
    return false;
}

// Of several fields that could go to one place, the first does. That also bounds the work for each
// value by the game's own type.
static void link_field(const rp_stored *siblings, rp_stored *field, const rp_shape *target,
                       int64_t base) {
    if (!target || is_taken(siblings, target) || !rp_stored_link(field, target))
        return;
    field->target = target;
    field->target_offset = base + target->offset;
}

// Finds the fields that have moved into `state`, or out of it.
static void link_moved_fields(rp_stored *node, const rp_shape *shape) {
    const rp_shape *state = state_of(shape);
    rp_stored *old_state = stored_field(node, "state");
    if (old_state && (old_state->kind != RP_KIND_STRUCT ||
                      (old_state->target && old_state->target->type->element)))
        return;
    for (uint32_t i = 0; state && i < node->child_count; i++) {
        rp_stored *field = &node->children[i];
        const rp_shape *moved = field->target ? NULL : field_for(node, state, field->name);
        if (moved && field != old_state &&
            !(old_state &&
              (stored_field(old_state, moved->field->name) || is_taken(old_state, moved))))
            link_field(node, field, moved, state->offset);
    }
    for (uint32_t i = 0; old_state && i < old_state->child_count; i++) {
        rp_stored *field = &old_state->children[i];
        const rp_shape *moved = field->target ? NULL : field_for(old_state, shape, field->name);
        if (!moved || stored_field(node, moved->field->name) || is_taken(node, moved))
            continue;
        if (!old_state->target) {
            old_state->target = shape;
            old_state->target_offset = 0;
        }
        link_field(old_state, field, moved, -old_state->target_offset);
    }
}

static void link_fields(rp_stored *node, const rp_shape *shape) {
    node->verbatim = node->size == shape->size && node->child_count == shape->child_count;
    for (uint32_t i = 0; i < node->child_count; i++) {
        rp_stored *field = &node->children[i];
        link_field(node, field, field_for(node, shape, field->name), 0);
        node->verbatim &= field->target == &shape->children[i < shape->child_count ? i : 0] &&
                          field->verbatim && field->target_offset == field->offset;
    }
    link_moved_fields(node, shape);
}

static bool keeps_its_cases(const rp_stored *node, const rp_type *type) {
    for (const rp_enum_case *old = node->cases; old < node->cases + node->case_count; old++) {
        size_t i = 0;
        while (i < type->case_count && strcmp(type->cases[i].name, old->name) != 0)
            i++;
        if (i == type->case_count || type->cases[i].value != old->value)
            return false;
    }
    return true;
}

bool rp_stored_link(rp_stored *node, const rp_shape *shape) {
    rp_kind kind = shape->type->kind;
    bool linked;
    if (node->capacity) {
        linked = rp_stored_link(node->children, shape->type->element ? shape->children : shape);
        node->verbatim = node->kind == RP_KIND_ARRAY && kind == RP_KIND_ARRAY &&
                         node->children->verbatim && node->size == shape->size &&
                         node->capacity == shape->type->capacity;
    } else if (shape->type->element) {
        linked = rp_stored_link(node, shape->children);
        node->verbatim = false;
    } else if (rp_has_fields(node->kind)) {
        if ((linked = rp_has_fields(kind)))
            link_fields(node, shape);
    } else {
        linked = node->kind == kind || (rp_is_numeric(node->kind) && rp_is_numeric(kind)) ||
                 (rp_is_textual(node->kind) && rp_is_textual(kind));
        node->verbatim = node->kind == kind && node->size == shape->size && kind != RP_KIND_BOOL &&
                         kind != RP_KIND_ACTOR &&
                         (kind != RP_KIND_ENUM || keeps_its_cases(node, shape->type));
    }
    return linked;
}

rp_status rp_judge_losses(const rp_losses *losses) {
    return losses->count && losses->options && losses->options->refuse_losses
               ? rp_world_fail(losses->world, RP_WOULD_LOSE_DATA, "%s: some of it would be lost",
                               losses->name)
               : RP_OK;
}

void rp_report_loss(rp_losses *losses, const char *format, ...) {
    char line[1024];
    size_t used = (size_t)snprintf(line, sizeof line, "%.400s: ", losses->name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + used, sizeof line - used, format, arguments);
    va_end(arguments);
    losses->count++;
    if (losses->options && losses->options->report)
        losses->options->report(losses->options->context, line);
    else
        rp_world_log(losses->world, RP_LOG_WARNING, "%s", line);
}

static bool was_consulted(const rp_stored *node) {
    for (uint32_t i = 0; i < node->child_count; i++)
        if (was_consulted(&node->children[i]))
            return true;
    return node->consulted;
}

static bool has_losses(const rp_stored *node) {
    for (uint32_t i = 0; i < node->child_count; i++)
        if (has_losses(&node->children[i]))
            return true;
    return node->dropped || node->altered;
}

// `inherited` counts the values that were dropped with the struct around the node. Where a hook has
// read some of a dropped struct, its other fields are named one by one.
static void report_node(rp_losses *losses, const rp_stored *node, const char *outer,
                        uint64_t inherited) {
    char path[256];
    snprintf(path, sizeof path, "%.180s%s%.64s", outer, node->name ? "." : "",
             node->name ? node->name : "");
    uint64_t dropped = node->dropped + (node->size ? inherited : 0);
    bool consulted = (dropped || node->altered) && was_consulted(node);
    if (dropped && !consulted)
        rp_report_loss(losses,
                       "dropped %" PRIu64 " value%s of \"%s\", for which this game has no place%s",
                       dropped, rp_plural(dropped), path,
                       inherited || (node->name && !node->target) ? ""
                       : node->kind == RP_KIND_ENUM               ? ": their cases are gone"
                       : node->capacity                           ? ": it holds fewer now"
                                                                  : "");
    if (node->altered && !consulted)
        rp_report_loss(losses, "changed %" PRIu64 " value%s of \"%s\" to fit its new type",
                       node->altered, rp_plural(node->altered), path);
    for (uint32_t i = 0; i < node->child_count; i++)
        report_node(losses, &node->children[i], path, consulted && !node->capacity ? dropped : 0);
}

static void report_type(rp_losses *losses, const rp_stored_type *type) {
    const char *noun = rp_storage_noun(type->storage);
    const char *why = !type->info ? "which this game does not have"
                      : type->info->storage == RP_STORAGE_EMBEDDED && type->dropped
                          ? "which is embedded, on actors whose type does not list it"
                          : "for which this game has no place";
    if (type->dropped)
        rp_report_loss(losses, "dropped %" PRIu64 " value%s of the %s \"%.128s\", %s",
                       type->dropped, rp_plural(type->dropped), noun, type->name, why);
    if (type->dropped_commands)
        rp_report_loss(losses, "dropped %" PRIu64 " queued change%s to the %s \"%.128s\", %s",
                       type->dropped_commands, rp_plural(type->dropped_commands), noun, type->name,
                       why);
    if (type->switched_on)
        rp_report_loss(
            losses, "enabled %" PRIu64 " instance%s of \"%.128s\", which can no longer be disabled",
            type->switched_on, rp_plural(type->switched_on), type->name);
    if (has_losses(&type->root))
        report_node(losses, &type->root, type->name, 0);
}

void rp_catalogue_report(const rp_catalogue *catalogue, rp_losses *losses) {
    for (uint32_t i = 0; i < catalogue->actor_type_count; i++) {
        const rp_stored_actor_type *type = &catalogue->actor_types[i];
        if (type->dropped)
            rp_report_loss(losses,
                           "this game has no actor type \"%.128s\", so %" PRIu64 " actor%s no type",
                           type->name, type->dropped, type->dropped == 1 ? " has" : "s have");
    }
    for (uint32_t i = 0; i < catalogue->type_count; i++)
        report_type(losses, &catalogue->types[i]);
}

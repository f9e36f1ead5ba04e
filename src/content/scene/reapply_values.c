// Comparing authored values across documents, and setting those that differ in a world.
// Structs and arrays are taken apart. A vector, a list or an optional is one value.
#include "content/scene/reapply.h"

#include "content/value.h"
#include "world/fields.h"
#include "world/load.h"

#include <reprise/component.h>

#include <stdio.h>
#include <string.h>

// A value, with the edition that its handles belong to. Null stands for the world itself.
typedef struct operand {
    const rp_edition *edition;
    const char *bytes;
} operand;

static operand part_of(operand whole, size_t offset) {
    return (operand){whole.edition, whole.bytes + offset};
}

static rp_actor actor_of(const rp_edit *edit, operand value) {
    rp_actor actor;
    memcpy(&actor, value.bytes, sizeof actor);
    return value.edition ? rp_edition_actor(edit, value.edition, actor) : actor;
}

static size_t elements_in_use(const rp_type *type, const char *value) {
    if (type->kind == RP_KIND_ARRAY)
        return type->capacity;
    if (type->kind == RP_KIND_OPTIONAL)
        return *value != 0;
    uint32_t count;
    memcpy(&count, value, sizeof count);
    return count < type->capacity ? count : type->capacity;
}

static bool differ(const rp_edit *edit, const rp_type *type, operand a, operand b) {
    if (type->kind == RP_KIND_ACTOR)
        return !rp_actor_equal(actor_of(edit, a), actor_of(edit, b));
    if (type->kind == RP_KIND_STRUCT) {
        for (size_t i = 0; i < type->field_count; i++) {
            const rp_field *field = &type->fields[i];
            if (rp_field_is_authored(field) &&
                differ(edit, field->type, part_of(a, field->offset), part_of(b, field->offset)))
                return true;
        }
        return false;
    }
    if (!type->element)
        return type->kind != RP_KIND_NATIVE && memcmp(a.bytes, b.bytes, type->size) != 0;
    size_t count = elements_in_use(type, a.bytes);
    if (count != elements_in_use(type, b.bytes))
        return true;
    for (size_t i = 0; i < count; i++) {
        size_t offset = rp_element_offset(type, i);
        if (differ(edit, type->element, part_of(a, offset), part_of(b, offset)))
            return true;
    }
    return false;
}

bool rp_edit_changes(const rp_edit *edit, const rp_type *type, const void *before,
                     const void *after) {
    return differ(edit, type, (operand){&edit->before, before}, (operand){&edit->after, after});
}

static rp_status import_elements(const rp_edit *edit, const rp_type *type, char *live,
                                 const char *after) {
    size_t had = elements_in_use(type, live), count = elements_in_use(type, after);
    rp_status status = RP_OK;
    if (type->kind != RP_KIND_ARRAY)
        memcpy(live, after, type->kind == RP_KIND_LIST ? sizeof(uint32_t) : sizeof(bool));
    for (size_t i = 0; i < count && status == RP_OK; i++) {
        size_t offset = rp_element_offset(type, i);
        // What is not authored in a new element is blank in the document.
        if (i >= had)
            memcpy(live + offset, after + offset, type->element->size);
        status = rp_edit_import(edit, type->element, live + offset, after + offset);
    }
    return status;
}

rp_status rp_edit_import(const rp_edit *edit, const rp_type *type, void *live, const void *after) {
    rp_status status = RP_OK;
    if (type->kind == RP_KIND_STRUCT) {
        for (size_t i = 0; i < type->field_count && status == RP_OK; i++) {
            const rp_field *field = &type->fields[i];
            if (rp_field_is_authored(field))
                status = rp_edit_import(edit, field->type, (char *)live + field->offset,
                                        (const char *)after + field->offset);
        }
    } else if (type->element) {
        status = import_elements(edit, type, live, after);
    } else if (type->kind == RP_KIND_ACTOR) {
        *(rp_actor *)live = actor_of(edit, (operand){&edit->after, after});
    } else if (type->kind == RP_KIND_STRING || type->kind == RP_KIND_ASSET) {
        const char *text = rp_string_text(edit->after.document, *(const rp_string *)after);
        status = rp_world_intern(edit->world, text, live);
    } else if (type->kind != RP_KIND_NATIVE) {
        memcpy(live, after, type->size);
    }
    return status;
}

typedef struct walk {
    const rp_edit *edit;
    rp_actor actor;
    const rp_component *component;
    const char *before, *after;
    rp_path_text path;
} walk;

static rp_status set_value(const walk *at, const rp_type *type, size_t offset) {
    rp_world *world = at->edit->world;
    const char *after = at->after + offset;
    if (at->component->storage == RP_STORAGE_RESOURCE)
        return rp_edit_import(at->edit, type,
                              (char *)rp_resource_get(world, at->component) + offset, after);
    const rp_component_info *info = rp_attached_info(world, at->component);
    rp_field_span span = {.offset = offset, .size = type->size, .path = at->path.text};
    // An earlier `on_changed` may have done anything, so the instance is found afresh.
    const char *live = rp_find_instance(world, at->actor, at->component);
    if (!live ||
        !differ(at->edit, type, (operand){NULL, live + offset}, (operand){&at->edit->after, after}))
        return RP_OK;
    if (info->storage == RP_STORAGE_MANDATORY)
        return rp_write_field(world, at->actor, info, span, after);
    char *instance = rp_component_get(world, at->actor, at->component);
    rp_status status = rp_edit_import(at->edit, type, instance + offset, after);
    if (status == RP_OK)
        rp_notify(world, info, at->actor.index, span);
    return status;
}

static rp_status set_changes(walk *at, const rp_type *type, size_t offset) {
    if (!rp_edit_changes(at->edit, type, at->before + offset, at->after + offset))
        return RP_OK;
    if (type->kind != RP_KIND_STRUCT && type->kind != RP_KIND_ARRAY)
        return set_value(at, type, offset);
    size_t length = strlen(at->path.text), room = sizeof at->path.text - length;
    char *end = at->path.text + length;
    rp_status status = RP_OK;
    for (size_t i = 0; type->kind == RP_KIND_ARRAY && i < type->capacity && status == RP_OK; i++) {
        snprintf(end, room, "[%u]", (unsigned)i);
        status = set_changes(at, type->element, offset + rp_element_offset(type, i));
    }
    for (size_t i = 0; i < type->field_count && status == RP_OK; i++) {
        const rp_field *field = &type->fields[i];
        snprintf(end, room, "%s%s", length ? "." : "", field->name);
        if (rp_field_is_authored(field))
            status = set_changes(at, field->type, offset + field->offset);
    }
    return status;
}

rp_status rp_edit_values(const rp_edit *edit, rp_actor actor, const rp_component *component,
                         const void *before, const void *after) {
    walk at = {edit, actor, component, before, after, {""}};
    return set_changes(&at, component->type, 0);
}

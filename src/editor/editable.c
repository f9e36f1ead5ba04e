// A page gives a list whole, and without what it cannot see. The items keep their places, unless
// the list has shrunk: then each is the next of the old ones that looks like it.
#include "editor/editable.h"

#include "base/message.h"

#include <string.h>

static bool is_editable(const rp_field *field) {
    return rp_field_is_authored(field) && rp_field_is_shown(field) && !field->meta.read_only;
}

static bool is_all_editable(const rp_type *type) {
    for (size_t i = 0; type->kind == RP_KIND_STRUCT && i < type->field_count; i++)
        if (!is_editable(&type->fields[i]) || !is_all_editable(type->fields[i].type))
            return false;
    return !type->element || is_all_editable(type->element);
}

// How many elements are in use. A null value has none.
static size_t count_of(const rp_type *type, const char *value) {
    uint32_t count = value ? (uint32_t)type->capacity : 0;
    if (value && type->kind == RP_KIND_LIST)
        memcpy(&count, value, sizeof count);
    return value && type->kind == RP_KIND_OPTIONAL ? *value != 0 : count;
}

// Within a new item, `before` is null.
static rp_revision field_of(rp_revision outer, size_t index) {
    const rp_field *field = &outer.type->fields[index];
    return (rp_revision){field->type, outer.before ? outer.before + field->offset : NULL,
                         outer.after + field->offset,
                         outer.given ? rp_value_part(outer.given, outer.type, index) : NULL};
}

static rp_revision element_of(rp_revision outer, size_t old_index, size_t index,
                              const rp_json *given) {
    const rp_type *type = outer.type;
    bool is_old = old_index < count_of(type, outer.before);
    return (rp_revision){type->element,
                         is_old ? outer.before + rp_element_offset(type, old_index) : NULL,
                         outer.after + rp_element_offset(type, index), given};
}

static const rp_json *first_given(rp_revision outer) {
    return outer.type->kind == RP_KIND_OPTIONAL ? outer.given : rp_json_first(outer.given);
}

static const rp_json *next_given(const rp_json *given) {
    return given ? rp_json_next(given) : NULL;
}

static bool looks_same(const rp_world *world, rp_revision value) {
    const rp_type *type = value.type;
    if (!value.before)
        return false;
    if (type->kind == RP_KIND_STRUCT) {
        for (size_t i = 0; i < type->field_count; i++) {
            rp_revision field = field_of(value, i);
            if ((field.given || is_editable(&type->fields[i])) && !looks_same(world, field))
                return false;
        }
        return true;
    }
    if (!type->element)
        return !rp_value_differs(world, type, value.after, value.before);
    size_t count = count_of(type, value.after);
    const rp_json *given = first_given(value);
    for (size_t i = 0; i < count; i++, given = next_given(given))
        if (!looks_same(world, element_of(value, i, i, given)))
            return false;
    return count == count_of(type, value.before);
}

static bool confine_fields(const rp_world *world, rp_revision value, rp_error *reason) {
    for (size_t i = 0; i < value.type->field_count; i++) {
        const rp_field *declared = &value.type->fields[i];
        rp_revision field = field_of(value, i);
        if (is_editable(declared)) {
            if (!rp_revision_confine(world, field, reason))
                return false;
        } else if (field.given && !looks_same(world, field)) {
            rp_error_set(reason, RP_NOT_ALLOWED, "has the field \"%s\", which is read-only",
                         declared->name);
            return false;
        } else if (field.before && field.type->kind != RP_KIND_NATIVE) {
            memcpy(field.after, field.before, field.type->size);
        }
    }
    return true;
}

static bool confine_elements(const rp_world *world, rp_revision value, rp_error *reason) {
    size_t old_count = count_of(value.type, value.before), old = 0;
    size_t count = count_of(value.type, value.after);
    const rp_json *given = first_given(value);
    for (size_t i = 0; i < count; i++, old++, given = next_given(given)) {
        while (count < old_count && !looks_same(world, element_of(value, old, i, given))) {
            if (++old >= old_count) {
                rp_error_set(reason, RP_NOT_ALLOWED,
                             "cannot lose some items and have others changed at once, since its "
                             "items hold more than can be edited; if the game is changing them, "
                             "pause it");
                return false;
            }
        }
        if (!rp_revision_confine(world, element_of(value, old, i, given), reason))
            return false;
    }
    return true;
}

bool rp_revision_confine(const rp_world *world, rp_revision revision, rp_error *reason) {
    return is_all_editable(revision.type) ||
           (revision.type->element ? confine_elements : confine_fields)(world, revision, reason);
}

void rp_write_editable(rp_json_writer *json, const rp_world *world, const rp_type *type,
                       const char *value) {
    if (is_all_editable(type) || (type->element && !count_of(type, value))) {
        rp_value_write(&(rp_value_writer){json, world, .everything = true, .inspected = true}, type,
                       value, NULL);
    } else if (type->kind == RP_KIND_OPTIONAL) {
        rp_write_editable(json, world, type->element, value + type->element_offset);
    } else if (type->element) {
        rp_json_open(json, '[', true);
        for (size_t i = 0; i < count_of(type, value); i++)
            rp_write_editable(json, world, type->element, value + rp_element_offset(type, i));
        rp_json_close(json, ']');
    } else {
        rp_json_open(json, '{', true);
        for (const rp_field *field = type->fields; field < type->fields + type->field_count;
             field++) {
            if (!is_editable(field))
                continue;
            rp_json_put_key(json, field->name);
            rp_write_editable(json, world, field->type, value + field->offset);
        }
        rp_json_close(json, '}');
    }
}

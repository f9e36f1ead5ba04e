// Finding a part of a value, by offset or by a path in text.
#include "schema/shape.h"

#include "base/message.h"

#include <stdio.h>
#include <string.h>

static size_t counter_size(const rp_shape *shape) {
    rp_kind kind = shape->type->kind;
    return kind == RP_KIND_LIST ? sizeof(uint32_t) : kind == RP_KIND_OPTIONAL ? sizeof(bool) : 0;
}

// The child that contains `offset`, and which element that is. Null if there is none.
static const rp_shape *child_at(const rp_shape *shape, size_t offset, uint32_t *index) {
    *index = 0;
    if (shape->type->element) {
        const rp_shape *element = shape->children;
        if (offset < element->offset)
            return NULL;
        *index = (uint32_t)((offset - element->offset) / element->size);
        return *index < shape->type->capacity ? element : NULL;
    }
    for (uint32_t i = 0; i < shape->child_count; i++)
        if (offset - shape->children[i].offset < shape->children[i].size)
            return &shape->children[i];
    return NULL;
}

rp_status rp_shape_locate(const rp_shape *shape, const char *value, size_t offset, size_t size,
                          rp_spot *spot) {
    *spot = (rp_spot){0};
    // The root is never the part, so that a component's only field is seen with its own metadata.
    do {
        if (!offset && size == counter_size(shape)) {
            spot->is_counter = true;
            break;
        }
        uint32_t index;
        const rp_shape *child = child_at(shape, offset, &index);
        if (!child)
            return RP_UNKNOWN_FIELD;
        if (value && counter_size(shape) &&
            (spot->is_empty || index >= rp_shape_count(shape, value))) {
            if (shape->type->kind == RP_KIND_LIST)
                return RP_OUT_OF_BOUNDS;
            spot->is_empty = true;
        }
        size_t start = child->offset + (size_t)index * child->size;
        spot->packed_offset += child->packed_offset + index * child->packed_size;
        offset -= start;
        value = value ? value + start : NULL;
        shape = child;
    } while ((offset || size != shape->size) && shape->type->kind != RP_KIND_NATIVE);
    spot->shape = shape;
    return shape->holds & RP_HOLDS_NATIVE ? RP_NATIVE_FIELD : RP_OK;
}

void rp_shape_fill(const rp_shape *shape, char *value, size_t offset, size_t size) {
    while (offset || (size != shape->size && size != counter_size(shape))) {
        if (shape->type->kind == RP_KIND_OPTIONAL && !*value) {
            memset(value, 0, shape->size);
            *value = 1;
        }
        uint32_t index;
        shape = child_at(shape, offset, &index);
        size_t start = shape->offset + (size_t)index * shape->size;
        offset -= start;
        value += start;
    }
}

static const char *past_subscript(const char *text) {
    for (int depth = 0; *text; text++)
        if ((depth += (*text == '[') - (*text == ']')) == 0)
            return text + 1;
    return text;
}

bool rp_shape_spell(const rp_shape *shape, const char *path, size_t offset, char *spelt,
                    size_t capacity) {
    size_t used = 0;
    for (path += strspn(path, ". "); *path && used < capacity; path += strspn(path, ". ")) {
        size_t length = strcspn(path, ".[ ");
        uint32_t index = 0;
        const rp_shape *child = offset < shape->size ? child_at(shape, offset, &index) : NULL;
        bool is_counter = length && counter_size(shape) && (*path == 'c' || *path == 'h');
        if (is_counter ? offset != 0 : !child)
            return false;
        if (length && !is_counter && !shape->type->element &&
            (strncmp(child->field->name, path, length) != 0 || child->field->name[length]))
            return false;
        used += (size_t)(length ? snprintf(spelt + used, capacity - used, "%s%.*s", used ? "." : "",
                                           (int)length, path)
                                : snprintf(spelt + used, capacity - used, "[%u]", (unsigned)index));
        path = length ? path + length : past_subscript(path);
        // A list's `items` is no step of its own: its subscript is.
        if (child && !is_counter && !(length && shape->type->kind == RP_KIND_LIST)) {
            offset -= child->offset + (size_t)index * child->size;
            shape = child;
        }
    }
    return true;
}

typedef struct walk {
    const rp_shape *shape;
    const rp_type *type; // Differs from the shape's at a `count` or a `has_value`.
    const char *rest;
    size_t offset;
    char name[sizeof((rp_accessor *)0)->path];
    char in_state[128]; // The path to suggest for a name that lacks its "state.".
    rp_nearest nearest;
    bool shown_only;
} walk;

static void enter(walk *at, const rp_shape *child, size_t index) {
    at->offset += child->offset + index * child->size;
    at->shape = child;
    at->type = child->type;
}

static rp_status take_index(walk *at) {
    size_t digits = *at->rest == '[' ? strspn(at->rest + 1, "0123456789") : 0;
    if (!digits || at->rest[digits + 1] != ']')
        return RP_UNKNOWN_FIELD;
    uint64_t index = 0;
    for (size_t i = 1; i <= digits && index < at->type->capacity; i++)
        index = index * 10 + (uint64_t)(at->rest[i] - '0');
    if (index >= at->type->capacity)
        return RP_OUT_OF_BOUNDS;
    at->rest += digits + 2;
    enter(at, at->shape->children, (size_t)index);
    return RP_OK;
}

static bool knows(const walk *at, const rp_field *field) {
    return !at->shown_only || rp_field_is_shown(field);
}

static rp_status take_name(walk *at) {
    bool is_root = !at->name[0];
    size_t length = strcspn(at->rest, ".[");
    memcpy(at->name, at->rest, length);
    at->name[length] = '\0';
    at->rest += length;
    at->nearest = (rp_nearest){.wanted = at->name, .list_as = is_root ? "it has" : "that part has"};
    if (counter_size(at->shape) && at->type == at->shape->type) {
        bool list = at->type->kind == RP_KIND_LIST;
        const char *counter = list ? "count" : "has_value", *content = list ? "items" : "value";
        if (!strcmp(at->name, counter)) {
            at->type = list ? &rp__type_uint32_t : &rp__type_bool;
        } else if (strcmp(at->name, content) != 0) {
            rp_nearest_offer(&at->nearest, counter);
            rp_nearest_offer(&at->nearest, content);
            return RP_UNKNOWN_FIELD;
        } else if (list) {
            return take_index(at);
        } else {
            enter(at, at->shape->children, 0);
        }
        return RP_OK;
    }
    for (size_t i = 0; i < at->type->field_count; i++) {
        if (!strcmp(at->name, at->type->fields[i].name) && knows(at, &at->type->fields[i])) {
            enter(at, &at->shape->children[i], 0);
            return RP_OK;
        }
    }
    for (size_t i = 0; i < at->type->field_count; i++) {
        const rp_field *field = &at->type->fields[i];
        if (!knows(at, field))
            continue;
        rp_nearest_offer(&at->nearest, field->name);
        const rp_field *inner = field->state ? rp_type_field(field->type, at->name) : NULL;
        if (inner) {
            snprintf(at->in_state, sizeof at->in_state, "%s.%s", field->name, inner->name);
            at->nearest = (rp_nearest){.best = at->in_state};
            break;
        }
    }
    return RP_UNKNOWN_FIELD;
}

static rp_status bind(const rp_shape *shape, const char *component_name, const char *path,
                      bool shown_only, rp_accessor *accessor, rp_error *error) {
    if (!path || strlen(path) >= sizeof accessor->path)
        return rp_error_set(error, RP_UNKNOWN_FIELD,
                            "a path into \"%s\" must be given, and be under %zu bytes",
                            component_name, sizeof accessor->path);
    walk at = {.shape = shape, .type = shape->type, .rest = path, .shown_only = shown_only};
    rp_status status = take_name(&at);
    while (!status && *at.rest) {
        at.nearest.best = NULL;
        if (*at.rest == '.') {
            at.rest++;
            status = take_name(&at);
        } else {
            status = at.type->kind == RP_KIND_ARRAY ? take_index(&at) : RP_UNKNOWN_FIELD;
        }
    }
    if (status == RP_OUT_OF_BOUNDS)
        return rp_error_set(error, status, "\"%s.%s\" is out of bounds: there %s %zu element%s",
                            component_name, path, at.type->capacity == 1 ? "is" : "are",
                            at.type->capacity, rp_plural(at.type->capacity));
    if (status)
        return rp_error_set(error, status, "component \"%s\" has no field \"%s\"%s", component_name,
                            path, rp_nearest_hint(&at.nearest));
    if (at.shape->holds & RP_HOLDS_NATIVE)
        return rp_error_set(error, RP_NATIVE_FIELD, "\"%s.%s\" is native, or holds a native field",
                            component_name, path);
    *accessor = (rp_accessor){
        .type = at.type, .field = at.shape->field, .offset = at.offset, .uses = at.shape->uses};
    memcpy(accessor->path, path, strlen(path) + 1);
    return RP_OK;
}

rp_status rp_shape_bind(const rp_shape *shape, const char *component_name, const char *path,
                        rp_accessor *accessor, rp_error *error) {
    return bind(shape, component_name, path, false, accessor, error);
}

rp_status rp_shape_bind_shown(const rp_shape *shape, const char *component_name, const char *path,
                              rp_accessor *accessor, rp_error *error) {
    return bind(shape, component_name, path, true, accessor, error);
}

static void append_name(char *path, size_t capacity, const char *name) {
    size_t length = strlen(path);
    snprintf(path + length, capacity - length, "%s%s", length ? "." : "", name);
}

void rp_append_path(const rp_shape *root, size_t offset, const rp_shape *last, char *path,
                    size_t capacity) {
    for (const rp_shape *shape = root, *child; shape->child_count && shape != last; shape = child) {
        rp_kind kind = shape->type->kind;
        child = shape->children;
        if (!shape->type->element) {
            while (offset - child->offset >= child->size)
                child++;
            append_name(path, capacity, child->field->name);
        } else if (offset < child->offset) {
            append_name(path, capacity, kind == RP_KIND_LIST ? "count" : "has_value");
            return;
        } else if (kind != RP_KIND_ARRAY) {
            append_name(path, capacity, kind == RP_KIND_LIST ? "items" : "value");
        }
        offset -= child->offset;
        if (kind == RP_KIND_ARRAY || kind == RP_KIND_LIST) {
            size_t length = strlen(path);
            snprintf(path + length, capacity - length, "[%u]", (unsigned)(offset / child->size));
            offset %= child->size;
        }
    }
}

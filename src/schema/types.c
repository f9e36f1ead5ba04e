// The built-in types, and questions about a type's description.
#include <reprise/declare.h>
#include <reprise/spatial.h>

#include "schema/registry.h"

#include <string.h>

#define SCALAR(type, type_kind)                                                                    \
    const rp_type rp__type_##type = {                                                              \
        .kind = RP_KIND_##type_kind, .name = #type, .size = sizeof(type)}

SCALAR(bool, BOOL);
SCALAR(int8_t, SIGNED);
SCALAR(int16_t, SIGNED);
SCALAR(int32_t, SIGNED);
SCALAR(int64_t, SIGNED);
SCALAR(uint8_t, UNSIGNED);
SCALAR(uint16_t, UNSIGNED);
SCALAR(uint32_t, UNSIGNED);
SCALAR(uint64_t, UNSIGNED);
SCALAR(float, FLOAT);
SCALAR(double, DOUBLE);
SCALAR(rp_fixed, FIXED);
SCALAR(rp_actor, ACTOR);
SCALAR(rp_string, STRING);
SCALAR(rp_asset, ASSET);

#define AXIS(axis, position)                                                                       \
    { .name = #axis, .type = &rp__type_float, .offset = (position) * sizeof(float) }
#define VECTOR(type, axes)                                                                         \
    const rp_type rp__type_##type = {.kind = RP_KIND_VECTOR,                                       \
                                     .name = #type,                                                \
                                     .size = sizeof(type),                                         \
                                     .fields = (axes),                                             \
                                     .field_count = sizeof(type) / sizeof(float)}

static const rp_field spatial_axes[] = {AXIS(x, 0), AXIS(y, 1), AXIS(z, 2), AXIS(w, 3)};
static const rp_field color_axes[] = {AXIS(r, 0), AXIS(g, 1), AXIS(b, 2), AXIS(a, 3)};

VECTOR(rp_vec2, spatial_axes);
VECTOR(rp_vec3, spatial_axes);
VECTOR(rp_vec4, spatial_axes);
VECTOR(rp_quat, spatial_axes);
VECTOR(rp_color, color_axes);

static const rp_field transform_fields[] = {
    {.name = "position", .type = &rp__type_rp_vec3, .offset = offsetof(rp_transform, position)},
    {.name = "rotation", .type = &rp__type_rp_quat, .offset = offsetof(rp_transform, rotation)},
    {.name = "scale", .type = &rp__type_rp_vec3, .offset = offsetof(rp_transform, scale)},
};

const rp_type rp__type_rp_transform = {.kind = RP_KIND_STRUCT,
                                       .name = "rp_transform",
                                       .size = sizeof(rp_transform),
                                       .fields = transform_fields,
                                       .field_count = 3};

static const rp_transform identity = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

rp_component rp__declared_rp_transform = {.name = "transform",
                                          .type = &rp__type_rp_transform,
                                          .storage = RP_STORAGE_MANDATORY,
                                          .defaults = &identity,
                                          .built_in = true,
                                          .file = "reprise/transform.h"};

static const rp_field sphere_fields[] = {{.name = "radius", .type = &rp__type_float}};

const rp_type rp__type_rp_spatial = {.kind = RP_KIND_STRUCT,
                                     .name = "rp_spatial",
                                     .size = sizeof(rp_spatial),
                                     .fields = sphere_fields,
                                     .field_count = 1};

static const rp_spatial point = {0};

rp_component rp__declared_rp_spatial = {.name = "spatial",
                                        .type = &rp__type_rp_spatial,
                                        .storage = RP_STORAGE_ATTACHABLE,
                                        .defaults = &point,
                                        .built_in = true,
                                        .file = "reprise/spatial.h"};

static const rp_field record_fields[] = {
    {.name = "rank", .type = &rp__type_uint64_t},
    {.name = "first_tick", .type = &rp__type_uint64_t, .offset = sizeof(uint64_t)},
};

const rp_type rp_subsystem_record_type = {.kind = RP_KIND_STRUCT,
                                          .name = "rp_subsystem_record",
                                          .size = sizeof(rp_subsystem_record),
                                          .fields = record_fields,
                                          .field_count = 2};

const char *rp_storage_noun(rp_storage storage) {
    static const char *const nouns[] = {"resource", "swarm",   "message",   "cue",
                                        "input",    "command", "subsystem", "event"};
    return storage >= RP_STORAGE_RESOURCE && storage <= RP_STORAGE_EVENT
               ? nouns[storage - RP_STORAGE_RESOURCE]
               : "component";
}

rp_system rp__declared_rp_sync = {.name = "rp_sync"};

uint32_t rp_field_uses(const rp_field *field, uint32_t outer_uses) {
    if (field->type->kind == RP_KIND_NATIVE)
        return 0;
    uint32_t lost = 0;
    if (field->state || field->meta.transient)
        lost |= RP_IN_SCENE | RP_IN_REPLICATION;
    if (field->state || field->meta.hidden || (field->meta.transient && !field->meta.read_only))
        lost |= RP_IN_INSPECTOR;
    if (field->meta.unhashed)
        lost |= RP_IN_HASH;
    return outer_uses & ~lost;
}

bool rp_names_include(const char *names, const char *name) {
    size_t length = strlen(name);
    for (const char *former = names; former && *former;) {
        former += strspn(former, ", ");
        size_t former_length = strcspn(former, ", ");
        if (length && former_length == length && !memcmp(former, name, length))
            return true;
        former += former_length;
    }
    return false;
}

bool rp_names_next(const char **names, rp_former_name *name) {
    const char *first = *names ? *names + strspn(*names, ", ") : "";
    size_t length = strcspn(first, ", ");
    size_t kept = length < sizeof name->text ? length : sizeof name->text - 1;
    memcpy(name->text, first, kept);
    name->text[kept] = '\0';
    *names = first + length;
    return length != 0;
}

bool rp_names_clash(const char *was, const char *other_name, const char *other_was,
                    rp_former_name *shared) {
    while (rp_names_next(&was, shared))
        if (!strcmp(shared->text, other_name) || rp_names_include(other_was, shared->text))
            return true;
    return false;
}

const rp_field *rp_type_field(const rp_type *type, const char *name) {
    if (!type || !name)
        return NULL;
    for (size_t i = 0; i < type->field_count; i++)
        if (!strcmp(type->fields[i].name, name))
            return &type->fields[i];
    for (size_t i = 0; i < type->field_count; i++)
        if (rp_names_include(type->fields[i].meta.was, name))
            return &type->fields[i];
    return NULL;
}

static void apply_text(const rp_type *type, const char *text, char *value) {
    if (text && (type->kind == RP_KIND_STRING || type->kind == RP_KIND_ASSET)) {
        uint64_t hash = rp_text_hash(text, strlen(text));
        memcpy(value, &hash, sizeof hash);
    }
    for (size_t i = 0; i < type->field_count; i++)
        apply_text(type->fields[i].type, type->fields[i].meta.text, value + type->fields[i].offset);
    if (type->element && (text || type->element->kind == RP_KIND_STRUCT))
        for (size_t i = 0; i < type->capacity; i++)
            apply_text(type->element, text, value + type->element_offset + i * type->element->size);
}

void rp__apply_default_text(const rp_type *type, void *value) {
    apply_text(type, NULL, value);
}

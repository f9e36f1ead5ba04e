// Checking a type's description and building its shape.
// Past this point, no offset, size or count in a description is doubted.
#include "schema/shape.h"

#include "base/message.h"

#include <string.h>

enum { MAX_DEPTH = 32, MAX_NODES = 1 << 16, MAX_CASES = 4096 };

typedef struct builder {
    const rp_allocator *allocator;
    rp_arena *arena;
    const rp_component *component;
    rp_error *error;
    size_t node_count;
} builder;

static rp_status refuse(const builder *build, const rp_shape *shape, const char *why) {
    const char *file = build->component->file;
    return rp_error_set(build->error, RP_BAD_DECLARATION, "%s%s%s \"%s\"%s%s%s %s",
                        file ? file : "", file ? ": " : "",
                        rp_storage_noun(build->component->storage), build->component->name,
                        shape->field ? ": field \"" : "", shape->field ? shape->field->name : "",
                        shape->field ? "\"" : "", why);
}

static bool leaf_size_fits(const rp_type *type) {
    switch (type->kind) {
    case RP_KIND_BOOL:
        return type->size == 1;
    case RP_KIND_SIGNED:
    case RP_KIND_UNSIGNED:
        return type->size == 1 || type->size == 2 || type->size == 4 || type->size == 8;
    case RP_KIND_FLOAT:
    case RP_KIND_ENUM:
        return type->size == 4;
    case RP_KIND_DOUBLE:
    case RP_KIND_FIXED:
    case RP_KIND_ACTOR:
    case RP_KIND_STRING:
    case RP_KIND_ASSET:
        return type->size == 8;
    case RP_KIND_NATIVE:
        return type->size > 0;
    default:
        return false;
    }
}

static const char *flaw_of_cases(const rp_type *type) {
    if (!type->cases || !type->case_count)
        return "is an enum with no cases";
    if (type->case_count > MAX_CASES)
        return "is an enum with more than 4096 cases";
    for (size_t i = 0; i < type->case_count; i++) {
        if (!type->cases[i].name)
            return "is an enum with a case that has no name";
        for (size_t j = 0; j < i; j++)
            if (!strcmp(type->cases[i].name, type->cases[j].name))
                return "is an enum with two cases of one name";
    }
    return NULL;
}

static const char *flaw_of_meta(const rp_meta *meta, rp_kind kind) {
    bool ranged = rp_has_range(meta);
    if (!(meta->range[0] <= meta->range[1]))
        return "has a range whose least value is above its greatest";
    if (ranged && (kind < RP_KIND_SIGNED || kind > RP_KIND_FIXED) && kind != RP_KIND_VECTOR)
        return "has a range, but is not a number";
    if (meta->load && kind != RP_KIND_ASSET)
        return "has a `load`, but is not an asset";
    if (meta->text && kind != RP_KIND_STRING && kind != RP_KIND_ASSET)
        return "has a default text, but is not a string or an asset";
    return NULL;
}

static rp_status build_leaf(const builder *build, rp_shape *shape) {
    static const uint32_t holds[RP_KIND_NATIVE + 1] = {
        [RP_KIND_FLOAT] = RP_HOLDS_FLOAT,  [RP_KIND_DOUBLE] = RP_HOLDS_DOUBLE,
        [RP_KIND_ACTOR] = RP_HOLDS_ACTOR,  [RP_KIND_STRING] = RP_HOLDS_STRING,
        [RP_KIND_ASSET] = RP_HOLDS_STRING, [RP_KIND_NATIVE] = RP_HOLDS_NATIVE};
    const rp_type *type = shape->type;
    if (!leaf_size_fits(type) || type->field_count || type->element)
        return refuse(build, shape, "has a type of an unknown kind, or of the wrong size");
    const char *flaw = type->kind == RP_KIND_ENUM ? flaw_of_cases(type) : NULL;
    if (flaw)
        return refuse(build, shape, flaw);
    shape->holds |= holds[type->kind];
    shape->packed_size = type->kind == RP_KIND_NATIVE ? 0 : shape->size;
    return RP_OK;
}

static rp_status build_node(builder *build, rp_shape *shape, int depth);

static rp_status make_children(builder *build, rp_shape *shape, size_t count) {
    build->node_count += count;
    if (build->node_count > MAX_NODES)
        return refuse(build, shape, "has more than 65536 fields, counting nested ones");
    shape->child_count = (uint32_t)count;
    shape->children = rp_arena_allocate(build->allocator, build->arena, count * sizeof(rp_shape));
    return shape->children ? RP_OK : rp_error_set(build->error, RP_OUT_OF_MEMORY, "out of memory");
}

static size_t alignment_of(const rp_shape *shape) {
    if (!shape->child_count)
        return shape->type->kind == RP_KIND_NATIVE  ? 1
               : shape->type->kind == RP_KIND_ACTOR ? 4
                                                    : shape->size;
    size_t alignment = shape->type->kind == RP_KIND_LIST ? 4 : 1;
    for (uint32_t i = 0; i < shape->child_count; i++) {
        size_t inner = alignment_of(&shape->children[i]);
        alignment = inner > alignment ? inner : alignment;
    }
    return alignment;
}

static const char *flaw_of_place(const rp_shape *parent, uint32_t index) {
    const rp_shape *child = &parent->children[index];
    size_t alignment = alignment_of(child);
    if (!child->size || child->size > parent->size - child->offset)
        return "lies outside its struct, or is empty";
    if (child->offset % alignment || parent->size % alignment)
        return "is not aligned";
    for (uint32_t i = 0; i < index; i++) {
        const rp_shape *other = &parent->children[i];
        if (!strcmp(other->field->name, child->field->name))
            return "is declared twice";
        rp_former_name shared;
        if (rp_names_clash(child->field->meta.was, other->field->name, other->field->meta.was,
                           &shared) ||
            rp_names_include(other->field->meta.was, child->field->name))
            return "shares a name with another through `.was`, so a file could mean either; use "
                   "`.version` and `.migrate`";
        if (child->offset < other->offset + other->size &&
            other->offset < child->offset + child->size)
            return "overlaps another";
    }
    const rp_type *type = child->type;
    while (type->element)
        type = type->element;
    return flaw_of_meta(&child->field->meta, type->kind);
}

static rp_status build_fields(builder *build, rp_shape *shape, int depth) {
    const rp_type *type = shape->type;
    if (type->field_count > RP_MAX_FIELDS)
        return refuse(build, shape, "has more than 64 fields");
    if (type->element || (type->field_count ? !type->fields : type->size != 0))
        return refuse(build, shape, "has a size but no fields");
    rp_status status = make_children(build, shape, type->field_count);
    uint32_t covered = 0;
    for (uint32_t i = 0; !status && i < shape->child_count; i++) {
        const rp_field *field = &type->fields[i];
        if (!field->name || !*field->name || !field->type || field->offset > type->size)
            return refuse(build, shape, "has a field with no name, no type or a wrong offset");
        rp_shape *child = &shape->children[i];
        *child = (rp_shape){.type = field->type,
                            .field = field,
                            .offset = (uint32_t)field->offset,
                            .packed_offset = shape->packed_size,
                            .uses = rp_field_uses(field, shape->uses)};
        status = build_node(build, child, depth + 1);
        const char *flaw = status ? NULL : flaw_of_place(shape, i);
        if (flaw)
            return refuse(build, child, flaw);
        shape->holds |= child->holds;
        shape->packed_size += child->packed_size;
        covered += child->size;
    }
    if (covered != shape->size)
        shape->holds |= RP_HOLDS_PADDING;
    return status;
}

static rp_status build_elements(builder *build, rp_shape *shape, int depth) {
    const rp_type *type = shape->type;
    uint32_t counter = type->kind == RP_KIND_LIST ? 4 : type->kind == RP_KIND_OPTIONAL ? 1 : 0;
    if (!type->element || !type->element->size || !type->capacity || type->field_count ||
        type->element_offset < counter || type->element_offset > type->size ||
        type->capacity > (type->size - type->element_offset) / type->element->size ||
        (type->kind == RP_KIND_OPTIONAL && type->capacity != 1))
        return refuse(build, shape, "has elements that do not fit it");
    rp_status status = make_children(build, shape, 1);
    if (status)
        return status;
    rp_shape *element = shape->children;
    *element = (rp_shape){.type = type->element,
                          .field = shape->field,
                          .offset = (uint32_t)type->element_offset,
                          .packed_offset = counter,
                          .uses = shape->uses};
    if ((status = build_node(build, element, depth + 1)))
        return status;
    if (element->offset % alignment_of(element))
        return refuse(build, shape, "is not aligned");
    if (counter && (element->holds & RP_HOLDS_NATIVE))
        return refuse(build, shape, "is a list or an optional, so it cannot hold native fields");
    shape->holds |= element->holds | (counter ? RP_HOLDS_COUNTED : 0);
    if (type->capacity * element->size != type->size)
        shape->holds |= RP_HOLDS_PADDING;
    shape->packed_size = counter + (uint32_t)type->capacity * element->packed_size;
    return RP_OK;
}

static rp_status build_node(builder *build, rp_shape *shape, int depth) {
    if (depth > MAX_DEPTH)
        return refuse(build, shape, "is nested more than 32 deep");
    if (!shape->type->name || shape->type->size > RP_MAX_RESOURCE_BYTES)
        return refuse(build, shape, "has a type with no name, or is larger than 1 GiB");
    shape->size = (uint32_t)shape->type->size;
    shape->holds = shape->uses & RP_IN_HASH ? 0 : RP_HOLDS_UNHASHED;
    switch (shape->type->kind) {
    case RP_KIND_VECTOR:
    case RP_KIND_STRUCT:
        return build_fields(build, shape, depth);
    case RP_KIND_ARRAY:
    case RP_KIND_LIST:
    case RP_KIND_OPTIONAL:
        return build_elements(build, shape, depth);
    default:
        return build_leaf(build, shape);
    }
}

rp_status rp_shape_build(const rp_allocator *allocator, rp_arena *arena,
                         const rp_component *component, rp_shape *shape, rp_error *error) {
    builder build = {allocator, arena, component, error, 0};
    *shape = (rp_shape){.type = component->type, .uses = RP_IN_ALL};
    if (!component->type || component->type->kind != RP_KIND_STRUCT)
        return refuse(&build, shape, "needs a type that is a struct");
    if (component->storage != RP_STORAGE_RESOURCE && component->type->size > RP_MAX_COMPONENT_BYTES)
        return refuse(&build, shape, "is larger than 65536 bytes; large data goes in a resource");
    rp_status status = build_node(&build, shape, 0);
    if (!status && component->storage >= RP_STORAGE_RESOURCE && (shape->holds & RP_HOLDS_NATIVE))
        return refuse(&build, shape, "cannot hold native fields; only a component can");
    return status;
}

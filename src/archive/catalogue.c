// Writing and reading catalogues. Sizes and offsets are not stored but worked out, so a file cannot
// lie about them.
#include "archive/catalogue.h"

#include "base/bits.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 33, MAX_CASES = 1 << 16, MAX_NODES = 1 << 20 };

static bool is_native(const rp_shape *shape) {
    return shape->type->kind == RP_KIND_NATIVE ||
           (shape->type->element && is_native(shape->children));
}

static void write_node(rp_writer *writer, const rp_shape *shape) {
    const rp_type *type = shape->type;
    rp_write_number(writer, type->kind);
    if (type->element) {
        rp_write_number(writer, type->capacity);
        write_node(writer, shape->children);
    } else if (type->kind == RP_KIND_ENUM) {
        rp_write_number(writer, type->case_count);
        for (size_t i = 0; i < type->case_count; i++) {
            rp_write_text(writer, type->cases[i].name);
            rp_write_number(writer, (uint32_t)type->cases[i].value);
        }
    } else if (rp_has_fields(type->kind)) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < shape->child_count; i++)
            count += !is_native(&shape->children[i]);
        rp_write_number(writer, count);
        for (uint32_t i = 0; i < shape->child_count; i++) {
            if (is_native(&shape->children[i]))
                continue;
            rp_write_text(writer, shape->children[i].field->name);
            write_node(writer, &shape->children[i]);
        }
    } else if (type->kind == RP_KIND_SIGNED || type->kind == RP_KIND_UNSIGNED) {
        rp_write_number(writer, type->size);
    }
}

void rp_catalogue_write(rp_writer *writer, const rp_game *game) {
    rp_write_number(writer, game->component_count);
    for (uint32_t id = 0; id < game->component_count; id++) {
        const rp_component_info *info = &game->components[id];
        rp_write_text(writer, info->descriptor->name);
        rp_write_number(writer, info->storage);
        rp_write_number(writer, info->descriptor->version);
        rp_write_number(writer, rp_traits_of(info));
        write_node(writer, &info->shape);
    }
    rp_write_number(writer, game->actor_type_count);
    for (uint32_t id = 0; id < game->actor_type_count; id++) {
        const rp_actor_info *type = &game->actor_types[id];
        rp_write_text(writer, type->descriptor->name);
        rp_write_number(writer, type->part_count);
        for (uint32_t i = 0; i < type->part_count; i++)
            rp_write_number(writer, type->parts[i].id);
    }
}

typedef struct reading {
    rp_reader *reader;
    rp_catalogue *catalogue;
    size_t node_count;
} reading;

static void *allocate(reading *from, size_t count, size_t size_bytes) {
    void *memory =
        rp_arena_allocate(from->catalogue->allocator, &from->catalogue->arena, count * size_bytes);
    if (!memory)
        rp_reader_out_of_memory(from->reader);
    return memory;
}

static bool read_node(reading *from, rp_stored *node, int depth);

static bool set_size(reading *from, rp_stored *node, uint64_t size) {
    node->size = (uint32_t)size;
    return rp_reader_expect(from->reader, size <= RP_MAX_RESOURCE_BYTES, "a type is too large");
}

// Names lie in the order of the file, so the first of several for one value stays first.
static int compare_cases(const void *left, const void *right) {
    const rp_enum_case *a = left, *b = right;
    return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                                : (a->name > b->name) - (a->name < b->name);
}

static bool read_cases(reading *from, rp_stored *node) {
    node->size = sizeof(int32_t);
    uint32_t count = rp_read_count(from->reader, MAX_CASES, 3);
    if (!(node->cases = allocate(from, count, sizeof *node->cases)))
        return false;
    for (; node->case_count < count; node->case_count++) {
        node->cases[node->case_count].name = rp_read_text(from->reader);
        node->cases[node->case_count].value = (int32_t)rp_read_number(from->reader, UINT32_MAX);
    }
    if (!rp_reader_ok(from->reader))
        return false;
    qsort(node->cases, count, sizeof *node->cases, compare_cases);
    return true;
}

static bool read_fields(reading *from, rp_stored *node, int depth) {
    uint32_t count = rp_read_count(from->reader, RP_MAX_FIELDS, 3);
    if (!(node->children = allocate(from, count, sizeof *node->children)))
        return false;
    while (node->child_count < count) {
        rp_stored *child = &node->children[node->child_count++];
        child->name = rp_read_text(from->reader);
        child->offset = node->size;
        if (!read_node(from, child, depth + 1) ||
            !set_size(from, node, (uint64_t)node->size + child->size))
            return false;
    }
    return rp_reader_ok(from->reader);
}

static bool read_elements(reading *from, rp_stored *node, int depth) {
    node->capacity = (uint32_t)rp_read_number(
        from->reader, node->kind == RP_KIND_OPTIONAL ? 1 : RP_MAX_RESOURCE_BYTES);
    if (!rp_reader_expect(from->reader, node->capacity, "a list has no room") ||
        !(node->children = allocate(from, 1, sizeof *node->children)))
        return false;
    node->child_count = 1;
    node->children->offset = rp_counter_bytes(node->kind);
    return read_node(from, node->children, depth + 1) &&
           set_size(from, node,
                    node->children->offset + (uint64_t)node->capacity * node->children->size);
}

static bool read_node(reading *from, rp_stored *node, int depth) {
    node->kind = (rp_kind)rp_read_number(from->reader, RP_KIND_OPTIONAL);
    if (!rp_reader_expect(from->reader,
                          node->kind && depth <= MAX_DEPTH && ++from->node_count <= MAX_NODES,
                          "a type is of no kind, too deep or too intricate"))
        return false;
    if (node->kind >= RP_KIND_ARRAY)
        return read_elements(from, node, depth);
    if (rp_has_fields(node->kind))
        return read_fields(from, node, depth);
    if (node->kind == RP_KIND_ENUM)
        return read_cases(from, node);
    bool integer = node->kind == RP_KIND_SIGNED || node->kind == RP_KIND_UNSIGNED;
    node->size = integer                       ? (uint32_t)rp_read_number(from->reader, 8)
                 : node->kind == RP_KIND_BOOL  ? 1
                 : node->kind == RP_KIND_FLOAT ? 4
                                               : 8;
    return rp_reader_expect(from->reader, rp_bit_count(node->size) == 1,
                            "an integer's size is odd");
}

static bool read_type(reading *from, rp_stored_type *type) {
    rp_reader *reader = from->reader;
    type->name = rp_read_text(reader);
    type->storage = (rp_storage)rp_read_number(reader, RP_STORAGE_EVENT);
    type->version = (uint32_t)rp_read_number(reader, UINT32_MAX);
    type->traits = (uint32_t)rp_read_number(reader, RP_STORED_TRAITS);
    return read_node(from, &type->root, 0) &&
           rp_reader_expect(reader, type->root.kind == RP_KIND_STRUCT, "a type is not a struct");
}

static bool can_stand_for(const rp_component_info *info, const rp_stored_type *type) {
    return info->storage == type->storage ||
           (info->storage < RP_STORAGE_MANDATORY && type->storage < RP_STORAGE_MANDATORY);
}

static bool match_type(reading *from, rp_stored_type *type, const rp_component_info *info) {
    rp_catalogue *catalogue = from->catalogue;
    if (!info || type->info || !can_stand_for(info, type) ||
        rp_bits_have(catalogue->known, info->id))
        return true;
    if (type->version > info->descriptor->version)
        return rp_reader_fail(
            from->reader, RP_NEWER_VERSION,
            "it has version %u of the %s \"%.128s\", and this game only version %u",
            (unsigned)type->version, rp_storage_noun(type->storage), type->name,
            (unsigned)info->descriptor->version);
    rp_bits_add(catalogue->known, info->id);
    type->info = info;
    type->root.target = &info->shape;
    rp_stored_link(&type->root, &info->shape);
    return true;
}

// A present name comes before a former one, whatever their order in the file.
static bool match_types(reading *from) {
    rp_catalogue *catalogue = from->catalogue;
    const rp_game *game = catalogue->game;
    bool matched = true;
    for (uint32_t i = 0; matched && i < catalogue->type_count; i++)
        matched = match_type(
            from, &catalogue->types[i],
            rp_game_component_info(game, rp_game_find_component(game, catalogue->types[i].name)));
    for (uint32_t id = 0; matched && id < game->component_count; id++) {
        const char *was = game->components[id].descriptor->was;
        for (uint32_t i = 0; matched && was && i < catalogue->type_count; i++)
            if (rp_names_include(was, catalogue->types[i].name))
                matched = match_type(from, &catalogue->types[i], &game->components[id]);
    }
    return matched;
}

static bool read_actor_type(reading *from, rp_stored_actor_type *type, bool empty) {
    rp_catalogue *catalogue = from->catalogue;
    type->name = empty ? "" : rp_read_text(from->reader);
    type->info = rp_game_actor_info(catalogue->game,
                                    rp_game_actor_type_ever_called(catalogue->game, type->name));
    if (!(type->listed = allocate(from, catalogue->game->set_words, sizeof(uint64_t))))
        return false;
    for (uint32_t left = empty ? 0 : rp_read_count(from->reader, catalogue->type_count, 1);
         left--;) {
        const rp_component_info *part =
            catalogue->types[rp_read_number(from->reader, catalogue->type_count - 1)].info;
        if (part)
            rp_bits_add(type->listed, part->id);
    }
    return rp_reader_ok(from->reader);
}

bool rp_catalogue_read(rp_reader *reader, const rp_game *game, const rp_allocator *allocator,
                       rp_catalogue *catalogue) {
    reading from = {reader, catalogue, 0};
    *catalogue = (rp_catalogue){.game = game, .allocator = allocator};
    uint32_t count = rp_read_count(reader, RP_MAX_COMPONENTS, 7);
    if (!(catalogue->known = allocate(&from, game->set_words, sizeof(uint64_t))) ||
        !(catalogue->types = allocate(&from, count, sizeof *catalogue->types)))
        return false;
    for (; catalogue->type_count < count; catalogue->type_count++)
        if (!read_type(&from, &catalogue->types[catalogue->type_count]))
            return false;
    count = rp_read_count(reader, RP_MAX_ACTOR_TYPES, 3);
    if (!match_types(&from) || !(catalogue->actor_types = allocate(&from, count + (size_t)1,
                                                                   sizeof *catalogue->actor_types)))
        return false;
    for (uint32_t i = 0; i <= count; i++)
        if (!read_actor_type(&from, &catalogue->actor_types[i], i == count))
            return false;
    catalogue->actor_type_count = count;
    return true;
}

void rp_catalogue_release(rp_catalogue *catalogue) {
    rp_arena_release(catalogue->allocator, &catalogue->arena);
}

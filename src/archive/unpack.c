// Turning stored values into the game's. Each loop is bounded by the game's own type, and all that
// comes out is valid whatever went in.
#include "archive/values.h"

#include <reprise/declare.h>

#include "world/text.h"

bool rp_unpacker_begin(rp_unpacker *unpacker, rp_reader *reader, rp_world *world,
                       rp_catalogue *catalogue) {
    *unpacker =
        (rp_unpacker){.in = rp_read_section(reader), .world = world, .catalogue = catalogue};
    for (uint32_t left = rp_read_count(reader, UINT32_MAX, 2); left-- && rp_reader_ok(reader);) {
        size_t length, known_length;
        rp_string string;
        const char *bytes = rp_read_long_text(reader, &length);
        // A collision would be a fault of the world, which a file must not be able to cause.
        const char *known = rp_string_bytes(world, rp_text_hash(bytes, length), &known_length);
        if (known_length)
            rp_reader_expect(reader, known_length == length && !memcmp(known, bytes, length),
                             "two of its strings have the same hash");
        else if (rp_intern_bytes(world, bytes, length, &string))
            rp_reader_out_of_memory(reader);
    }
    return rp_reader_ok(reader);
}

bool rp_is_plain_text(const rp_world *world, uint64_t hash) {
    size_t length;
    const char *bytes = rp_string_bytes(world, hash, &length);
    return length && !memchr(bytes, 0, length);
}

rp_actor rp_unpack_actor(const rp_unpacker *unpacker, uint64_t key) {
    return key >> 32 > RP__GENERATION_MASK ? (rp_actor){RP_PROVISIONAL_BIT, 0}
                                           : rp_actor_of_key(unpacker->world, key);
}

uint32_t rp_stored_count(rp_unpacker *unpacker, const rp_stored *node, const char *packed) {
    uint32_t count = 0;
    if (node->kind == RP_KIND_ARRAY)
        return node->capacity;
    memcpy(&count, packed, rp_counter_bytes(node->kind));
    return rp_reader_expect(&unpacker->in, count <= node->capacity, "a list is overfull") ? count
                                                                                          : 0;
}

const char *rp_stored_case(const rp_stored *node, const char *packed) {
    int32_t value;
    uint32_t low = 0;
    memcpy(&value, packed, sizeof value);
    for (uint32_t high = node->case_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (node->cases[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low < node->case_count && node->cases[low].value == value ? node->cases[low].name : NULL;
}

// A value that had no name, such as a set of flags, stays the number that it was.
static void convert_case(rp_stored *node, const char *packed, const rp_type *type, char *value) {
    const char *name = rp_stored_case(node, packed);
    for (size_t i = 0; name && i < type->case_count; i++) {
        if (!strcmp(type->cases[i].name, name)) {
            memcpy(value, &type->cases[i].value, sizeof(int32_t));
            return;
        }
    }
    if (name)
        node->dropped++;
    else
        memcpy(value, packed, sizeof(int32_t));
}

static void convert_leaf(rp_unpacker *unpacker, rp_stored *node, const char *packed,
                         const rp_type *type, char *value) {
    if (node->kind == RP_KIND_ACTOR) {
        uint64_t key;
        memcpy(&key, packed, sizeof key);
        rp_actor actor = rp_unpack_actor(unpacker, key);
        memcpy(value, &actor, sizeof actor);
    } else if (node->kind == RP_KIND_ENUM && type->kind == RP_KIND_ENUM) {
        convert_case(node, packed, type, value);
    } else if (node->kind == RP_KIND_BOOL && type->kind == RP_KIND_BOOL) {
        *value = (char)(*packed != 0);
    } else if (rp_is_textual(node->kind) ||
               (node->kind == type->kind && node->size == type->size)) {
        memcpy(value, packed, node->size);
    } else {
        node->altered +=
            !rp_store_number(rp_stored_number(node, packed), type->kind, type->size, value);
    }
}

// Elements that come into use are blank. Those of an array keep their defaults.
static void resize(const rp_shape *shape, char *value, uint32_t count) {
    const rp_shape *element = shape->children;
    if (shape->type->kind == RP_KIND_ARRAY)
        return;
    memset(value, 0, shape->size);
    memcpy(value, &count, rp_counter_bytes(shape->type->kind));
    for (size_t i = 0; (element->holds & RP_HOLDS_STRING) && i < count; i++)
        rp__apply_default_text(element->type, value + element->offset + i * element->size);
}

// A single value counts as a sequence of one, on either side.
static void convert_elements(rp_unpacker *unpacker, rp_stored *node, const char *packed,
                             const rp_shape *shape, char *value) {
    rp_stored *from = node->capacity ? node->children : node;
    const rp_shape *to = shape->type->element ? shape->children : shape;
    uint32_t count = node->capacity ? rp_stored_count(unpacker, node, packed) : 1;
    uint32_t room = shape->type->element ? (uint32_t)shape->type->capacity : 1;
    if (count > room) {
        node->dropped += count - room;
        count = room;
    }
    if (shape->type->element)
        resize(shape, value, count);
    packed += node->capacity ? from->offset : 0;
    value += shape->type->element ? to->offset : 0;
    for (size_t i = 0; i < count; i++)
        rp_convert(unpacker, from, packed + i * from->size, to, value + i * to->size);
}

void rp_convert(rp_unpacker *unpacker, rp_stored *node, const char *packed, const rp_shape *shape,
                char *value) {
    if (node->verbatim) {
        rp_copy_value(value, packed, node->size);
    } else if (node->capacity || shape->type->element) {
        convert_elements(unpacker, node, packed, shape, value);
    } else if (!rp_has_fields(node->kind)) {
        convert_leaf(unpacker, node, packed, shape->type, value);
    } else {
        for (rp_stored *field = node->children; field < node->children + node->child_count; field++)
            if (field->target && field->verbatim)
                rp_copy_value(value + field->target_offset, packed + field->offset, field->size);
            else if (field->target)
                rp_convert(unpacker, field, packed + field->offset, field->target,
                           value + field->target_offset);
            else
                field->dropped += field->size != 0;
    }
}

static bool migrate(rp_unpacker *unpacker, rp_stored_type *type, const char *packed, void *value) {
    const rp_component *component = type->info->descriptor;
    uint32_t errors = unpacker->world->error_count;
    rp_status status = component->migrate(value, &(rp_old_value){unpacker, type, packed});
    if (status)
        return rp_reader_fail(&unpacker->in, status, "%s.migrate from version %u failed: %s (%d)",
                              component->name, (unsigned)type->version,
                              errors != unpacker->world->error_count
                                  ? rp_world_error(unpacker->world)
                                  : rp_status_text(status),
                              (int)status);
    if (!rp_shape_valid(&type->info->shape, value))
        return rp_reader_fail(&unpacker->in, RP_OUT_OF_BOUNDS,
                              "%s.migrate left a list with a count above its capacity",
                              component->name);
    return rp_reader_ok(&unpacker->in);
}

bool rp_unpack(rp_unpacker *unpacker, rp_stored_type *type, void *value) {
    const char *packed = rp_read_bytes(&unpacker->in, type->root.size);
    if (!packed || !value) {
        type->dropped++;
        return packed != NULL;
    }
    rp_convert(unpacker, &type->root, packed, &type->info->shape, value);
    return rp_reader_ok(&unpacker->in) &&
           (!rp_needs_migration(type) || migrate(unpacker, type, packed, value));
}

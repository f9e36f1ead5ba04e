// Packing values. Whatever is not in use is written as zeros, so equal states give equal bytes.
#include "archive/values.h"

#include "world/text.h"

void rp_packer_begin(rp_packer *packer, const rp_world *world, rp_buffer *out) {
    *packer = (rp_packer){.out = {rp_memory_of(world), out, false}, .world = world};
    packer->start = rp_write_section_begin(&packer->out);
}

bool rp_packer_end(rp_packer *packer) {
    const uint64_t *hashes = (const void *)packer->strings.bytes;
    size_t count = packer->strings.size / sizeof *hashes;
    rp_write_section_end(&packer->out, packer->start);
    rp_write_number(&packer->out, count);
    for (size_t i = 0; i < count; i++) {
        size_t length;
        const char *bytes = rp_string_bytes(packer->world, hashes[i], &length);
        rp_write_long_text(&packer->out, bytes, length);
    }
    rp_map_release(packer->out.allocator, &packer->seen);
    rp_buffer_release(packer->out.allocator, &packer->strings);
    return !packer->out.failed;
}

void rp_pack_mention(rp_packer *packer, uint64_t hash) {
    const rp_allocator *memory = packer->out.allocator;
    if (hash && !rp_map_find(&packer->seen, hash))
        packer->out.failed |= !rp_map_insert(memory, &packer->seen, hash) ||
                              !rp_buffer_append(memory, &packer->strings, &hash, sizeof hash);
}

static bool packs_as_it_stands(const rp_shape *shape) {
    uint32_t harmless = RP_HOLDS_FLOAT | RP_HOLDS_DOUBLE | RP_HOLDS_UNHASHED;
    if (shape->holds & ~harmless)
        return false;
    // A hand-made description may list its fields in another order than they lie in.
    for (uint32_t i = 0; i < shape->child_count; i++)
        if (shape->children[i].offset != shape->children[i].packed_offset ||
            !packs_as_it_stands(&shape->children[i]))
            return false;
    return true;
}

static void pack_reference(rp_packer *packer, const rp_shape *shape, const char *value,
                           char *packed) {
    uint64_t word = 0;
    if (shape->type->kind == RP_KIND_ACTOR) {
        rp_actor actor;
        memcpy(&actor, value, sizeof actor);
        word = rp_canonical_actor(actor, packer->world->state.tag);
    } else {
        memcpy(&word, value, sizeof word);
        rp_pack_mention(packer, word);
    }
    memcpy(packed, &word, sizeof word);
}

static void pack_branch(rp_packer *packer, const rp_shape *shape, const char *value, char *packed);

static RP__ALWAYS_INLINE void pack_into(rp_packer *packer, const rp_shape *shape, const char *value,
                                        char *packed) {
    if (shape->child_count)
        pack_branch(packer, shape, value, packed);
    else if (shape->holds & (RP_HOLDS_ACTOR | RP_HOLDS_STRING))
        pack_reference(packer, shape, value, packed);
    else
        rp_copy_value(packed, value, shape->packed_size);
}

static void pack_branch(rp_packer *packer, const rp_shape *shape, const char *value, char *packed) {
    if (!shape->type->element) {
        for (const rp_shape *field = shape->children; field < shape->children + shape->child_count;
             field++)
            pack_into(packer, field, value + field->offset, packed + field->packed_offset);
        return;
    }
    const rp_shape *element = shape->children;
    uint32_t count = rp_shape_count(shape, value);
    size_t used = element->packed_offset + (size_t)count * element->packed_size;
    rp_put_bits(packed, count, element->packed_offset);
    if (packs_as_it_stands(element))
        memcpy(packed + element->packed_offset, value + element->offset,
               (size_t)count * element->size);
    else
        for (size_t i = 0; i < count; i++)
            pack_into(packer, element, value + element->offset + i * element->size,
                      packed + element->packed_offset + i * element->packed_size);
    memset(packed + used, 0, shape->packed_size - used);
}

void rp_pack(rp_packer *packer, const rp_shape *shape, const void *value) {
    char *packed = rp_write_room(&packer->out, shape->packed_size);
    if (packed && shape->packed_size)
        pack_into(packer, shape, value, packed);
}

void rp_pack_lanes(rp_packer *packer, const rp_shape *shape, const char *block, uint64_t lanes) {
    char *packed = rp_write_room(&packer->out, (size_t)rp_bit_count(lanes) * shape->packed_size);
    bool plain = packs_as_it_stands(shape);
    if (packed && plain && shape->size && lanes == UINT64_MAX) {
        memcpy(packed, block, (size_t)64 * shape->size);
        return;
    }
    RP_EACH_BIT (lane, packed && shape->packed_size ? lanes : 0) {
        if (plain)
            rp_copy_value(packed, block + (size_t)lane * shape->size, shape->size);
        else
            pack_into(packer, shape, block + (size_t)lane * shape->size, packed);
        packed += shape->packed_size;
    }
}

// Walks over a value by its shape. None reads padding or a list's unused elements.
#include "schema/parts.h"

#include <string.h>

uint32_t rp_shape_count(const rp_shape *shape, const char *value) {
    uint32_t count = (uint32_t)shape->type->capacity, stated;
    if (shape->type->kind == RP_KIND_OPTIONAL)
        return *value != 0;
    if (shape->type->kind != RP_KIND_LIST)
        return count;
    // A count that was written through a pointer may be anything.
    memcpy(&stated, value, sizeof stated);
    return stated < count ? stated : count;
}

static const rp_shape *part(const rp_shape *shape, uint32_t index, size_t *offset) {
    *offset = rp_part_offset(shape, index);
    return rp_part_shape(shape, index);
}

void rp_shape_visit(const rp_shape *shape, char *value, uint32_t holds, rp_leaf_visitor *visitor,
                    void *context) {
    if (!(shape->holds & holds))
        return;
    if (!shape->child_count)
        visitor(context, shape, value);
    for (uint32_t i = 0, count = rp_part_count(shape, value); i < count; i++) {
        size_t offset;
        const rp_shape *child = part(shape, i, &offset);
        rp_shape_visit(child, value + offset, holds, visitor, context);
    }
}

void rp_shape_copy(const rp_shape *shape, char *to, const char *from) {
    if (!(shape->holds & RP_HOLDS_NATIVE)) {
        if (shape->size)
            memmove(to, from, shape->size);
        return;
    }
    for (uint32_t i = 0, count = rp_part_count(shape, from); i < count; i++) {
        size_t offset;
        const rp_shape *child = part(shape, i, &offset);
        rp_shape_copy(child, to + offset, from + offset);
    }
}

static void clear_leaf(void *context, const rp_shape *leaf, char *value) {
    (void)context;
    memset(value, 0, leaf->size);
}

void rp_shape_clear_native(const rp_shape *shape, char *value) {
    rp_shape_visit(shape, value, RP_HOLDS_NATIVE, clear_leaf, NULL);
}

// A leaf's bits, with every NaN made the same one.
static uint64_t canonical_bits(const rp_shape *leaf, const char *value) {
    if (leaf->type->kind == RP_KIND_FLOAT) {
        uint32_t bits;
        memcpy(&bits, value, sizeof bits);
        return (bits & 0x7FFFFFFFu) > 0x7F800000u ? 0x7FC00000u : bits;
    }
    uint64_t bits = 0;
    memcpy(&bits, value, leaf->size);
    if (leaf->type->kind == RP_KIND_DOUBLE && bits << 1 > UINT64_C(0x7FF) << 53)
        return UINT64_C(0x7FF8) << 48;
    return bits;
}

bool rp_shape_equal(const rp_shape *shape, const char *a, const char *b) {
    if (!shape->child_count)
        return shape->holds & RP_HOLDS_NATIVE ||
               canonical_bits(shape, a) == canonical_bits(shape, b);
    uint32_t count = rp_part_count(shape, a);
    if (count != rp_part_count(shape, b))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        size_t offset;
        const rp_shape *child = part(shape, i, &offset);
        if (!rp_shape_equal(child, a + offset, b + offset))
            return false;
    }
    return true;
}

bool rp_shape_valid(const rp_shape *shape, const char *value) {
    if (!(shape->holds & RP_HOLDS_COUNTED))
        return true;
    uint32_t count = rp_part_count(shape, value);
    if (shape->type->kind == RP_KIND_LIST && memcmp(value, &count, sizeof count) != 0)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        size_t offset;
        const rp_shape *child = part(shape, i, &offset);
        if (!rp_shape_valid(child, value + offset))
            return false;
    }
    return true;
}

// A bound is rounded as the value is, so that 0.1 lies in a range that ends at 0.1.
bool rp_leaf_is_within(const rp_shape *leaf, const char *value, const double range[2]) {
    rp_leaf_number number = rp_leaf_number_of(leaf, value);
    switch (leaf->type->kind) {
    case RP_KIND_FLOAT:
        return number.single >= (float)range[0] && number.single <= (float)range[1];
    case RP_KIND_FIXED:
        return number.fixed.raw >= rp_fixed_from_double(range[0]).raw &&
               number.fixed.raw <= rp_fixed_from_double(range[1]).raw;
    case RP_KIND_SIGNED:
        number.wide = (double)number.integer;
        break;
    case RP_KIND_UNSIGNED:
        number.wide = (double)number.bits;
        break;
    default:
        break;
    }
    return number.wide >= range[0] && number.wide <= range[1];
}

// The axes of a vector have its range.
static bool in_range(const rp_shape *shape, const char *value, const double *range) {
    const double *own = shape->field ? shape->field->meta.range : NULL;
    range = own && (own[0] != 0 || own[1] != 0) ? own : range;
    if (!shape->child_count)
        return !range || rp_leaf_is_within(shape, value, range);
    for (uint32_t i = 0, count = rp_part_count(shape, value); i < count; i++) {
        size_t offset;
        const rp_shape *child = part(shape, i, &offset);
        if (!in_range(child, value + offset, range))
            return false;
    }
    return true;
}

bool rp_shape_in_range(const rp_shape *shape, const char *value) {
    return in_range(shape, value, NULL);
}

void rp_encode_bytes(rp_encoder *encoder, const void *bytes, size_t size_bytes) {
    for (const char *rest = bytes; size_bytes;) {
        if (encoder->size == sizeof encoder->bytes)
            encoder->flush(encoder);
        size_t room = sizeof encoder->bytes - encoder->size;
        size_t size = size_bytes < room ? size_bytes : room;
        memcpy(encoder->bytes + encoder->size, rest, size);
        encoder->size += size;
        rest += size;
        size_bytes -= size;
    }
}

// The low `size` bytes. Every supported platform is little-endian.
static void encode_bits(rp_encoder *encoder, uint64_t bits, size_t size) {
    if (sizeof encoder->bytes - encoder->size < sizeof bits)
        encoder->flush(encoder);
    memcpy(encoder->bytes + encoder->size, &bits, sizeof bits);
    encoder->size += size;
}

void rp_encode_number(rp_encoder *encoder, uint64_t number) {
    encode_bits(encoder, number, sizeof number);
}

void rp_encode_value(rp_encoder *encoder, const rp_shape *shape, const char *value) {
    if (!(shape->uses & RP_IN_HASH))
        return;
    if (shape->type->kind == RP_KIND_ACTOR) {
        rp_actor actor;
        memcpy(&actor, value, sizeof actor);
        rp_encode_number(encoder, rp_canonical_actor(actor, encoder->tag));
    } else if (!(shape->holds & ~(uint32_t)RP_HOLDS_STRING)) {
        rp_encode_bytes(encoder, value, shape->size);
    } else if (!shape->child_count) {
        encode_bits(encoder, canonical_bits(shape, value), shape->size);
    } else {
        uint32_t count = rp_part_count(shape, value), stated = count;
        if (shape->type->kind == RP_KIND_LIST)
            memcpy(&stated, value, sizeof stated);
        if (shape->type->kind == RP_KIND_LIST || shape->type->kind == RP_KIND_OPTIONAL)
            encode_bits(encoder, stated, sizeof stated);
        for (uint32_t i = 0; i < count; i++) {
            size_t offset;
            const rp_shape *child = part(shape, i, &offset);
            rp_encode_value(encoder, child, value + offset);
        }
    }
}

void rp_value_copy_authored(const rp_type *type, void *to, const void *from) {
    if (type->kind == RP_KIND_STRUCT) {
        for (size_t i = 0; i < type->field_count; i++) {
            const rp_field *field = &type->fields[i];
            if (rp_field_is_authored(field))
                rp_value_copy_authored(field->type, (char *)to + field->offset,
                                       (const char *)from + field->offset);
        }
    } else if (type->element && type->element->kind >= RP_KIND_STRUCT) {
        memcpy(to, from, type->element_offset);
        for (size_t i = 0; i < type->capacity; i++)
            rp_value_copy_authored(type->element, (char *)to + rp_element_offset(type, i),
                                   (const char *)from + rp_element_offset(type, i));
    } else if (type->kind != RP_KIND_NATIVE) {
        memcpy(to, from, type->size);
    }
}

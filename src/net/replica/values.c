// Walks over the parts of a value that travel. This is the one place that keeps `state`, transient
// and native fields off the wire, at any depth, and with them padding and unused elements.
#include "net/replica/replica.h"

#include "schema/parts.h"

static uint64_t key_of(const char *value, uint32_t tag) {
    rp_actor actor;
    memcpy(&actor, value, sizeof actor);
    return rp_canonical_actor(actor, tag);
}

// Elements that come into use start as zeros.
static void set_count(const rp_shape *shape, char *value, uint32_t count) {
    uint32_t old = rp_shape_count(shape, value);
    if (count > old)
        memset(value + rp_part_offset(shape, old), 0,
               (size_t)(count - old) * shape->children->size);
    memcpy(value, &count, rp_counter_bytes(shape->type->kind));
}

bool rp_replica_equal(const rp_shape *shape, const char *a, uint32_t a_tag, const char *b,
                      uint32_t b_tag) {
    if (!rp_travels(shape))
        return true;
    if (shape->type->kind == RP_KIND_ACTOR)
        return key_of(a, a_tag) == key_of(b, b_tag);
    if (!shape->child_count)
        return !memcmp(a, b, shape->size);
    uint32_t count = rp_part_count(shape, a);
    if (count != rp_part_count(shape, b))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        size_t at = rp_part_offset(shape, i);
        if (!rp_replica_equal(rp_part_shape(shape, i), a + at, a_tag, b + at, b_tag))
            return false;
    }
    return true;
}

void rp_replica_copy(const rp_shape *shape, char *to, const char *from) {
    if (!rp_travels(shape))
        return;
    if (!shape->child_count) {
        rp_copy_value(to, from, shape->size);
        return;
    }
    uint32_t count = rp_part_count(shape, from);
    if (shape->type->element)
        set_count(shape, to, count);
    for (uint32_t i = 0; i < count; i++)
        rp_replica_copy(rp_part_shape(shape, i), to + rp_part_offset(shape, i),
                        from + rp_part_offset(shape, i));
}

void rp_replica_write(rp_packer *packer, const rp_shape *shape, const char *value) {
    rp_kind kind = shape->type->kind;
    if (!rp_travels(shape))
        return;
    if (kind == RP_KIND_ACTOR) {
        uint64_t key = key_of(value, packer->world->state.tag);
        rp_write_number(&packer->out, (uint32_t)key);
        rp_write_number(&packer->out, key >> 32);
    } else if (!shape->child_count) {
        rp_write_bytes(&packer->out, value, shape->size);
        if (rp_is_textual(kind))
            rp_pack_mention(packer, rp_get_bits(value, shape->size));
    } else {
        uint32_t count = rp_part_count(shape, value);
        if (rp_counter_bytes(kind))
            rp_write_number(&packer->out, count);
        for (uint32_t i = 0; i < count; i++)
            rp_replica_write(packer, rp_part_shape(shape, i), value + rp_part_offset(shape, i));
    }
}

void rp_replica_read(rp_unpacker *unpacker, const rp_shape *shape, char *value) {
    rp_reader *in = &unpacker->in;
    rp_kind kind = shape->type->kind;
    if (!rp_travels(shape))
        return;
    if (kind == RP_KIND_ACTOR) {
        uint64_t index = rp_read_number(in, UINT32_MAX);
        rp_actor actor = rp_unpack_actor(unpacker, rp_read_number(in, UINT32_MAX) << 32 | index);
        memcpy(value, &actor, sizeof actor);
    } else if (!shape->child_count) {
        const char *bytes = rp_read_bytes(in, shape->size);
        if (bytes && kind == RP_KIND_BOOL)
            *value = (char)(*bytes != 0);
        else if (bytes)
            rp_copy_value(value, bytes, shape->size);
    } else {
        if (rp_counter_bytes(kind))
            set_count(shape, value, (uint32_t)rp_read_number(in, shape->type->capacity));
        for (uint32_t i = 0, count = rp_part_count(shape, value); i < count && rp_reader_ok(in);
             i++)
            rp_replica_read(unpacker, rp_part_shape(shape, i), value + rp_part_offset(shape, i));
    }
}

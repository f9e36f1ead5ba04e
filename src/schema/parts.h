// What every walk over a value needs: its parts, and the number in a leaf.
#ifndef REPRISE_SCHEMA_PARTS_H
#define REPRISE_SCHEMA_PARTS_H

#include "schema/shape.h"

#include <string.h>

// The parts of a value are its fields, or its elements in use.
static inline uint32_t rp_part_count(const rp_shape *shape, const char *value) {
    return shape->type->element ? rp_shape_count(shape, value) : shape->child_count;
}

static inline const rp_shape *rp_part_shape(const rp_shape *shape, uint32_t index) {
    return &shape->children[shape->type->element ? 0 : index];
}

static inline size_t rp_part_offset(const rp_shape *shape, uint32_t index) {
    const rp_shape *part = rp_part_shape(shape, index);
    return part->offset + (shape->type->element ? (size_t)index * part->size : 0);
}

// The leaf's kind says which member counts.
typedef struct rp_leaf_number {
    union {
        uint64_t bits;
        float single;
        double wide;
        rp_fixed fixed;
    };
    int64_t integer; // The bits, with their sign extended.
} rp_leaf_number;

static inline rp_leaf_number rp_leaf_number_of(const rp_shape *leaf, const char *value) {
    rp_leaf_number number = {.bits = 0};
    memcpy(&number.bits, value, leaf->size);
    uint64_t sign = UINT64_C(1) << (leaf->size * 8 - 1);
    number.integer = (int64_t)((number.bits ^ sign) - sign);
    return number;
}

#endif

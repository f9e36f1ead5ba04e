// How a block of one type is brought into canonical form with vector instructions.
#ifndef REPRISE_SCHEMA_LAYOUT_H
#define REPRISE_SCHEMA_LAYOUT_H

#include "schema/shape.h"

enum { RP_MAX_FLAT_BYTES = 256, RP_PATTERN_BYTES = 64 };

// What can keep a flat type's bytes from being canonical, its handles aside.
typedef enum rp_upkeep {
    RP_UPKEEP_NONE,
    RP_UPKEEP_FLOATS, // Only a NaN, and every word is a hashed float.
    RP_UPKEEP_PATTERNS,
} rp_upkeep;

// The canonical form of a flat type is the value where it stands, with padding and unhashed fields
// zeroed, NaNs alike and handles untagged. That of any other is what rp_encode_value writes.
typedef struct rp_layout {
    const rp_shape *shape;
    bool flat;
    rp_upkeep upkeep;
    // Two patterns, which repeat after a multiple of RP_PATTERN_BYTES that divides a block. They
    // may be null if there is no upkeep.
    uint32_t period_bytes;
    const char *kept;   // All ones in each hashed byte.
    const char *floats; // All but the sign in each hashed float.
    uint32_t actor_count;
    const uint8_t *actor_offsets;
} rp_layout;

// Returns false if memory ran out.
bool rp_layout_build(const rp_allocator *allocator, rp_arena *arena, const rp_shape *shape,
                     rp_layout *layout);

#endif

// How a block of one type is brought into canonical form with vector instructions.
#ifndef REPRISE_SCHEMA_LAYOUT_H
#define REPRISE_SCHEMA_LAYOUT_H

#include "schema/shape.h"

enum { RP_MAX_FLAT_BYTES = 256, RP_PATTERN_BYTES = 32 };

// The canonical form of a flat type is the value where it stands, with padding and unhashed fields
// zeroed, NaNs alike and handles untagged. That of any other is what rp_encode_value writes.
typedef struct rp_layout {
    const rp_shape *shape;
    bool flat;
    // Two patterns over `period` groups of RP_PATTERN_BYTES, after which both repeat. They are null
    // if no byte but a handle's ever needs a change.
    uint32_t period;
    const char *kept;   // All ones in each hashed byte.
    const char *floats; // All but the sign in each hashed float.
    uint32_t actor_count;
    const uint8_t *actor_offsets;
} rp_layout;

// Returns false if memory ran out.
bool rp_layout_build(const rp_allocator *allocator, rp_arena *arena, const rp_shape *shape,
                     rp_layout *layout);

#endif

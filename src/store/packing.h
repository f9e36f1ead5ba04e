// Packed blocks, which hold only the values of a mask's lanes, in order. That is how the frozen
// copy of a large component's block is kept when few of the tile's actors have one.
#ifndef REPRISE_STORE_PACKING_H
#define REPRISE_STORE_PACKING_H

#include "store/store.h"

// A packed block has room for 1, 4 or 16 values. These are its sizes 0, 1 and 2.
enum { RP_PACKED_SIZES = 3, RP_MAX_PACKED_LANES = 16 };

static inline bool rp_is_packed(const rp_column *column, uint64_t mask) {
    return column->bulky && mask && rp_bit_count(mask) <= RP_MAX_PACKED_LANES;
}

static inline uint32_t rp_packed_size(uint64_t mask) {
    uint32_t count = rp_bit_count(mask);
    return (uint32_t)(count > 1) + (count > 4);
}

static inline size_t rp_packed_bytes(const rp_column *column, uint64_t mask) {
    return (size_t)column->size << 2 * rp_packed_size(mask);
}

static inline void rp_pack_block(char *packed, const char *block, uint64_t mask, size_t size) {
    RP_EACH_BIT (lane, mask) {
        memcpy(packed, block + lane * size, size);
        packed += size;
    }
}

static inline void rp_unpack_block(char *block, const char *packed, uint64_t mask, size_t size) {
    RP_EACH_BIT (lane, mask) {
        memcpy(block + lane * size, packed, size);
        packed += size;
    }
}

// A block for reading, packed or not.
typedef struct rp_block_view {
    const char *bytes;
    uint64_t packed_lanes; // Zero if every lane has its place.
} rp_block_view;

static inline const char *rp_block_value(rp_block_view block, uint32_t lane, size_t size) {
    size_t place =
        block.packed_lanes ? rp_bit_count(block.packed_lanes & (rp_bit(lane) - 1)) : lane & 63;
    return block.bytes + place * size;
}

// The places in the block that the values of `mask`, which is its own, are at.
static inline uint64_t rp_block_places(rp_block_view block, uint64_t mask) {
    return block.packed_lanes ? rp_bit(rp_bit_count(mask)) - 1 : mask;
}

#endif

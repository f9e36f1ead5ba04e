// A block's key in a map.
#ifndef REPRISE_STORE_BLOCK_KEY_H
#define REPRISE_STORE_BLOCK_KEY_H

#include <stdint.h>

// Never zero, since a map has no such key.
static inline uint64_t rp_block_key(uint32_t column, uint32_t tile) {
    return (column + UINT64_C(1)) << 32 | tile;
}

#endif

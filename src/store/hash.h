// XXH3 of whatever is written to an encoder.
#ifndef REPRISE_STORE_HASH_H
#define REPRISE_STORE_HASH_H

#include "store/store.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(XXH_VERSION_NUMBER >= 800, "XXH3 had other values before xxHash 0.8.0");

typedef struct rp_hasher {
    rp_encoder encoder;
    bool streaming; // More was written than the encoder holds.
    XXH3_state_t state;
} rp_hasher;

static inline void rp_hasher_flush(rp_encoder *encoder) {
    rp_hasher *hasher = (rp_hasher *)(void *)encoder;
    if (!hasher->streaming)
        XXH3_64bits_reset(&hasher->state);
    hasher->streaming = true;
    XXH3_64bits_update(&hasher->state, encoder->bytes, encoder->size);
    encoder->size = 0;
}

static inline void rp_hasher_begin(rp_hasher *hasher, uint32_t tag) {
    hasher->encoder.flush = rp_hasher_flush;
    hasher->encoder.tag = tag;
    hasher->encoder.size = 0;
    hasher->streaming = false;
}

static inline uint64_t rp_hasher_end(rp_hasher *hasher) {
    if (!hasher->streaming)
        return XXH3_64bits(hasher->encoder.bytes, hasher->encoder.size);
    rp_hasher_flush(&hasher->encoder);
    return XXH3_64bits_digest(&hasher->state);
}

// The versions of rp_store_hash. The second needs AVX2 where the build offers it.
uint64_t rp_store_hash_narrow(rp_store *store, uint32_t tag);
uint64_t rp_store_hash_wide(rp_store *store, uint32_t tag);

#endif

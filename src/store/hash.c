// The store's hash for any processor, and the choice of a version.
#define RP_HASH_STORE rp_store_hash_narrow
#include "store/hash_blocks.h"

uint64_t rp_store_hash(rp_store *store, uint32_t tag) {
    return store->wide ? rp_store_hash_wide(store, tag) : rp_store_hash_narrow(store, tag);
}

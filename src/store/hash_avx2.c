// The store's hash again. On x86-64 the build compiles this file for AVX2.
#define RP_HASH_STORE rp_store_hash_wide
#include "store/hash_blocks.h"

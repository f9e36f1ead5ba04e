// XXH64 of one 64-bit number, which is all that the arena needs of that hash.
#ifndef XXH64_H
#define XXH64_H

#include <stdint.h>

/// The XXH64 hash of the 8 little-endian bytes of `value`.
uint64_t xxh64_of_number(uint64_t value, uint64_t seed);

#endif

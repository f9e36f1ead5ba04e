// The path that XXH64 takes for an input of exactly 8 bytes: no stripes, one lane, the final mix.
#include "xxh64.h"

#define PRIME_1 UINT64_C(0x9E3779B185EBCA87)
#define PRIME_2 UINT64_C(0xC2B2AE3D27D4EB4F)
#define PRIME_3 UINT64_C(0x165667B19E3779F9)
#define PRIME_4 UINT64_C(0x85EBCA77C2B2AE63)
#define PRIME_5 UINT64_C(0x27D4EB2F165667C5)

static uint64_t rotate_left(uint64_t value, unsigned bits) {
    return value << bits | value >> (64 - bits);
}

uint64_t xxh64_of_number(uint64_t value, uint64_t seed) {
    uint64_t hash = seed + PRIME_5 + sizeof value;
    hash ^= rotate_left(value * PRIME_2, 31) * PRIME_1;
    hash = rotate_left(hash, 27) * PRIME_1 + PRIME_4;
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}

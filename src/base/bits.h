// Words of 64 bits, used as sets.
#ifndef REPRISE_BASE_BITS_H
#define REPRISE_BASE_BITS_H

#include <reprise/base.h>

// The bit for `index` within its word.
static inline uint64_t rp_bit(uint32_t index) {
    return UINT64_C(1) << (index & 63);
}

// These two need a word that is not zero.
static inline uint32_t rp_lowest_bit(uint64_t word) {
    return (uint32_t)__builtin_ctzll(word);
}

static inline uint32_t rp_highest_bit(uint64_t word) {
    return 63 - (uint32_t)__builtin_clzll(word);
}

static inline uint32_t rp_bit_count(uint64_t word) {
    return (uint32_t)__builtin_popcountll(word);
}

static inline bool rp_bits_have(const uint64_t *words, uint32_t index) {
    return words[index >> 6] >> (index & 63) & 1;
}

static inline void rp_bits_add(uint64_t *words, uint32_t index) {
    words[index >> 6] |= rp_bit(index);
}

// Loops over the indices of the set bits of `word`, which is read once, lowest first.
#define RP_EACH_BIT(index, word)                                                                   \
    for (uint64_t index##_rest = (word); index##_rest; index##_rest = 0)                           \
        for (uint32_t index; index##_rest && (index = rp_lowest_bit(index##_rest), true);          \
             index##_rest &= index##_rest - 1)

// Whether the processor has AVX2, and the bit instructions that came with it.
static inline bool rp_has_wide_vectors(void) {
#if defined(__x86_64__)
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

#endif

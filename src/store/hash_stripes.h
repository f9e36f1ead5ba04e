// XXH3 of a block, and the test of whether the block is canonical as it stands.
// With AVX2 the two are one pass, whose sums stay in registers: on inputs as short as a block, the
// library spends most of its time in starting and finishing. Elsewhere the library does the work.
// The pass uses xxHash's secret, primes and last steps, which are not its API, but which XXH3's
// frozen values fix. tests/world/test_block_hashes.c compares it with the library.
#ifndef REPRISE_STORE_HASH_STRIPES_H
#define REPRISE_STORE_HASH_STRIPES_H

#include "store/hash.h"

#include <string.h>

#if defined(__AVX2__) && defined(__x86_64__)
#define RP_VECTOR_BYTES 32
#else
#define RP_VECTOR_BYTES 16
#endif

typedef int32_t rp_words __attribute__((vector_size(RP_VECTOR_BYTES), aligned(1), may_alias));

#define RP_WORDS_AT(bytes) (*(const rp_words *)(const void *)(bytes))

// A stripe is what XXH3 takes in at a time, so a block has one for each byte of a value. It hashes
// an input of up to RP_SHORT_INPUT_BYTES in another way.
enum { RP_STRIPE_BYTES = 64, RP_SHORT_INPUT_BYTES = 240 };
enum { RP_INFINITY_BITS = 0x7F800000, RP_NAN_BITS = 0x7FC00000 };

// Not zero where the words are not canonical. `phase` is their offset in the layout's patterns.
static inline rp_words rp_flaws_in(rp_words words, const rp_layout *layout, size_t phase) {
    return ((words & RP_WORDS_AT(layout->floats + phase)) > RP_INFINITY_BITS) |
           (words & ~RP_WORDS_AT(layout->kept + phase));
}

static inline size_t rp_next_phase(const rp_layout *layout, size_t phase, size_t step_bytes) {
    return phase + step_bytes == layout->period_bytes ? 0 : phase + step_bytes;
}

#if RP_VECTOR_BYTES == 32
#include <immintrin.h>

// The sums are scrambled after each round.
enum { RP_ROUND_STRIPES = 16, RP_ROUND_BYTES = RP_ROUND_STRIPES * RP_STRIPE_BYTES };

// Where in XXH3's secret each step finds its key.
enum { RP_KEY_STEP = 8, RP_MERGE_KEY = 11, RP_LAST_STRIPE_KEY = 121, RP_SCRAMBLE_KEY = 128 };

// XXH3 adds each word to its neighbour's sum. That swap can wait until the sums are read.
typedef struct rp_stripe_sums {
    __m256i products[2], words[2];
    __m256i flaws;
    size_t phase;
} rp_stripe_sums;

static RP__ALWAYS_INLINE __m256i rp_half_of(const void *stripe, int half) {
    return _mm256_loadu_si256((const __m256i *)stripe + half);
}

static RP__ALWAYS_INLINE void rp_add_stripe(rp_stripe_sums *sums, const char *stripe, size_t key,
                                            const rp_layout *layout, rp_upkeep upkeep) {
    // The next block mostly follows this one, and a hint past the end does no harm.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch((const void *)((uintptr_t)stripe + RP_ROUND_BYTES));
    __m256i words[2] = {rp_half_of(stripe, 0), rp_half_of(stripe, 1)};
    for (int half = 0; half < 2; half++) {
        __m256i keyed = words[half] ^ rp_half_of(XXH3_kSecret + key, half);
        sums->products[half] = _mm256_add_epi64(
            sums->products[half],
            _mm256_mul_epu32(keyed, _mm256_shuffle_epi32(keyed, _MM_SHUFFLE(2, 3, 0, 1))));
        sums->words[half] = _mm256_add_epi64(sums->words[half], words[half]);
    }
    if (upkeep == RP_UPKEEP_FLOATS) {
        sums->flaws |= (__m256i)_mm256_cmp_ps((__m256)words[0], (__m256)words[1], _CMP_UNORD_Q);
    } else if (upkeep == RP_UPKEEP_PATTERNS) {
        sums->flaws |= (__m256i)(rp_flaws_in((rp_words)words[0], layout, sums->phase) |
                                 rp_flaws_in((rp_words)words[1], layout, sums->phase + 32));
        sums->phase = rp_next_phase(layout, sums->phase, RP_STRIPE_BYTES);
    }
}

static RP__ALWAYS_INLINE __m256i rp_sums_of(const rp_stripe_sums *sums, int half) {
    return _mm256_add_epi64(sums->products[half],
                            _mm256_shuffle_epi32(sums->words[half], _MM_SHUFFLE(1, 0, 3, 2)));
}

static RP__ALWAYS_INLINE void rp_scramble_sums(rp_stripe_sums *sums) {
    const __m256i prime = _mm256_set1_epi64x(XXH_PRIME32_1);
    for (int half = 0; half < 2; half++) {
        __m256i sum = rp_sums_of(sums, half);
        sum ^= _mm256_srli_epi64(sum, 47) ^ rp_half_of(XXH3_kSecret + RP_SCRAMBLE_KEY, half);
        __m256i high = _mm256_mul_epu32(_mm256_srli_epi64(sum, 32), prime);
        sums->products[half] =
            _mm256_add_epi64(_mm256_mul_epu32(sum, prime), _mm256_slli_epi64(high, 32));
        sums->words[half] = _mm256_setzero_si256();
    }
}

static RP__ALWAYS_INLINE uint64_t rp_merge_sums(const rp_stripe_sums *sums, size_t size_bytes) {
    uint64_t keyed[8], hash = size_bytes * XXH_PRIME64_1;
    for (int half = 0; half < 2; half++)
        _mm256_storeu_si256((__m256i *)(void *)keyed + half,
                            rp_sums_of(sums, half) ^ rp_half_of(XXH3_kSecret + RP_MERGE_KEY, half));
    for (int i = 0; i < 8; i += 2)
        hash += XXH3_mul128_fold64(keyed[i], keyed[i + 1]);
    return XXH3_avalanche(hash);
}

// Returns whether the bytes are canonical, and so whether `hash` counts. They are more than a
// short input. With patterns they are a whole block, and with floats they must be followed by zeros
// up to the end of a vector.
static RP__ALWAYS_INLINE bool rp_hash_stripes(const char *bytes, size_t size_bytes,
                                              const rp_layout *layout, rp_upkeep upkeep,
                                              uint64_t *hash) {
    static const uint64_t first[8] = {XXH_PRIME32_3, XXH_PRIME64_1, XXH_PRIME64_2, XXH_PRIME64_3,
                                      XXH_PRIME64_4, XXH_PRIME32_2, XXH_PRIME64_5, XXH_PRIME32_1};
    rp_stripe_sums sums = {.products = {rp_half_of(first, 0), rp_half_of(first, 1)}};
    const char *last = bytes + size_bytes - RP_STRIPE_BYTES;
    size_t left = (size_bytes - 1) / RP_STRIPE_BYTES;
    for (;; left -= RP_ROUND_STRIPES, bytes += RP_ROUND_BYTES) {
#pragma GCC unroll 16
        for (size_t i = 0; i < RP_ROUND_STRIPES; i++) {
            if (i == left)
                break;
            rp_add_stripe(&sums, bytes + i * RP_STRIPE_BYTES, i * RP_KEY_STEP, layout, upkeep);
        }
        if (left < RP_ROUND_STRIPES)
            break;
        rp_scramble_sums(&sums);
    }
    rp_add_stripe(&sums, last, RP_LAST_STRIPE_KEY, layout, upkeep);
    *hash = rp_merge_sums(&sums, size_bytes);
    return upkeep == RP_UPKEEP_NONE || _mm256_testz_si256(sums.flaws, sums.flaws);
}

#else

static inline bool rp_hash_stripes(const char *bytes, size_t size_bytes, const rp_layout *layout,
                                   rp_upkeep upkeep, uint64_t *hash) {
    rp_words flaws = {0};
    for (size_t phase = 0; upkeep && phase < layout->period_bytes; phase += RP_VECTOR_BYTES)
        for (size_t offset = phase; offset < size_bytes; offset += layout->period_bytes)
            flaws |= rp_flaws_in(RP_WORDS_AT(bytes + offset), layout, phase);
    if (flaws[0] | flaws[1] | flaws[2] | flaws[3])
        return false;
    *hash = XXH3_64bits(bytes, size_bytes);
    return true;
}

#endif

// XXH3 of any bytes.
static inline uint64_t rp_hash_bytes(const char *bytes, size_t size_bytes) {
    uint64_t hash = 0;
    if (size_bytes <= RP_SHORT_INPUT_BYTES)
        return XXH3_64bits(bytes, size_bytes);
    rp_hash_stripes(bytes, size_bytes, NULL, RP_UPKEEP_NONE, &hash);
    return hash;
}

#endif

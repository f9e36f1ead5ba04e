// Random numbers as a hash of their five inputs.
// The hash is a bijection of each input, so two draws that differ in just one never give the same
// 64 bits. Saves and replays depend on these exact bits.
#include <reprise/random.h>

#include "wide.h"

// The multipliers are the fractions of the golden ratio and of the roots of 3, 7 and 11, made odd.
// The first products spread neighbouring inputs over the whole word, and they are unrelated, so a
// small change in one input cannot cancel a small change in the other.
static inline uint64_t absorb(uint64_t state, uint64_t first, uint64_t second) {
    state += (first + 1) * UINT64_C(0x9e3779b97f4a7c15) + second * UINT64_C(0x510e527fade682d1);
    state = (state ^ state >> 32) * UINT64_C(0xbb67ae8584caa73b);
    state = (state ^ state >> 29) * UINT64_C(0xa54ff53a5f1d36f1);
    return state ^ state >> 32;
}

// Seeds and keys may differ in any bit, so they go first and are mixed the most.
static inline uint64_t draw(const rp_tick *tick, uint64_t key, uint32_t stream) {
    uint64_t asker = absorb(absorb(0, tick->seed, 0), key, stream);
    return absorb(asker, tick->number, tick->fixed_step);
}

uint64_t rp_random(const rp_tick *tick, uint64_t key, uint32_t stream) {
    return draw(tick, key, stream);
}

int64_t rp_random_range(const rp_tick *tick, uint64_t key, uint32_t stream, int64_t min,
                        int64_t max) {
    uint64_t lowest = (uint64_t)(min < max ? min : max);
    uint64_t count = (uint64_t)(min < max ? max : min) - lowest + 1;
    uint64_t bits = draw(tick, key, stream);
    if (count == 0) {
        return (int64_t)(lowest + bits);
    }
    // The high word of bits * count is the pick. Some picks are hit by one more value of `bits`
    // than the others, and those extra values are the ones with a low word below 2^64 mod count.
    wide pick = wide_multiply(bits, count);
    if (pick.low < count) {
        uint64_t surplus = (0 - count) % count;
        for (uint64_t attempt = 0; pick.low < surplus; attempt++) {
            pick = wide_multiply(absorb(bits, attempt, 0), count);
        }
    }
    return (int64_t)(lowest + pick.high);
}

float rp_random_float(const rp_tick *tick, uint64_t key, uint32_t stream) {
    return (float)(int32_t)(draw(tick, key, stream) >> 40) * 0x1p-24f;
}

rp_fixed rp_random_fixed(const rp_tick *tick, uint64_t key, uint32_t stream) {
    return rp_fixed_from_raw((int64_t)(draw(tick, key, stream) >> 40));
}

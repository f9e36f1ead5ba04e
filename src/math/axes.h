// An affine transform as four vectors, for code that makes many of them.
// It does the very operations of rp_affine_from_trs and rp_affine_mul, so the bits are the
// same.
#ifndef REPRISE_MATH_AXES_H
#define REPRISE_MATH_AXES_H

#include <reprise/math.h>

#include <string.h>

typedef float rp_float4 __attribute__((vector_size(16)));
typedef int32_t rp_int4 __attribute__((vector_size(16)));

// The fourth lane of each means nothing.
typedef struct rp_axes {
    rp_float4 x, y, z, origin;
} rp_axes;

// Lanes 0 to 3 are those of `a`, and 4 to 7 those of `b`.
#ifdef __clang__
#define RP_MIX4(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define RP_MIX4(a, b, ...) __builtin_shuffle(a, b, (rp_int4){__VA_ARGS__})
#endif
// As integers, because SSE2 can shuffle those without a copy.
#define RP_PICK4(a, ...) ((rp_float4)RP_MIX4((rp_int4)(a), (rp_int4)(a), __VA_ARGS__))
#define RP_LANE4(a, lane) RP_PICK4(a, lane, lane, lane, lane)

static inline rp_float4 rp_load4(const void *from, size_t offset_bytes) {
    rp_float4 four;
    memcpy(&four, (const char *)from + offset_bytes, sizeof four);
    return four;
}

static inline void rp_store4(void *to, size_t offset_bytes, rp_float4 four) {
    memcpy((char *)to + offset_bytes, &four, sizeof four);
}

// These two move the same three pieces, so a load need not wait for a recent store to reach memory.
static inline rp_axes rp_axes_load(const rp_affine *from) {
    rp_float4 a = rp_load4(from, 0), b = rp_load4(from, 16), c = rp_load4(from, 32);
    return (rp_axes){a, RP_PICK4(RP_MIX4(a, b, 3, 3, 4, 5), 1, 2, 3, 3), RP_MIX4(b, c, 2, 3, 4, 5),
                     RP_PICK4(c, 1, 2, 3, 3)};
}

static inline void rp_axes_store(rp_affine *to, rp_axes m) {
    rp_float4 first_seam = RP_MIX4(m.x, m.y, 2, 2, 4, 4);
    rp_float4 last_seam = RP_MIX4(m.z, m.origin, 2, 2, 4, 4);
    rp_store4(to, 0, RP_MIX4(m.x, first_seam, 0, 1, 4, 6));
    rp_store4(to, 16, RP_MIX4(m.y, m.z, 1, 2, 4, 5));
    rp_store4(to, 32, RP_MIX4(last_seam, m.origin, 0, 2, 5, 6));
}

// What rp_affine_from_trs gives, by the diagonals of its basis, which is how it is cheapest to
// make.
typedef struct rp_trs {
    rp_float4 own;   // x.x, y.y, z.z
    rp_float4 next;  // x.y, y.z, z.x
    rp_float4 other; // y.x, z.y, x.z
    rp_float4 origin;
} rp_trs;

static inline rp_trs rp_trs_of(rp_float4 position, rp_float4 q, rp_float4 scale) {
    rp_float4 squares = q * q;
    rp_float4 with_w = RP_LANE4(squares, 3) + squares;
    rp_float4 others = RP_PICK4(squares, 1, 0, 0, 0) + RP_PICK4(squares, 2, 2, 1, 1);
    rp_float4 norm = RP_LANE4(with_w + others, 0);
    if (__builtin_expect(norm[0] == 0.0f, 0))
        norm = with_w = (rp_float4){1, 1, 1, 1};
    rp_float4 once = 1.0f / norm, twice = 2.0f * once;
    rp_float4 pairs = q * RP_PICK4(q, 1, 2, 0, 0);
    rp_float4 turns = RP_LANE4(q, 3) * RP_PICK4(q, 2, 0, 1, 1);
    return (rp_trs){(with_w - others) * once * scale, (pairs + turns) * twice * scale,
                    (pairs - turns) * twice * RP_PICK4(scale, 1, 2, 0, 0), position};
}

static inline rp_axes rp_axes_of(rp_trs m) {
    return (rp_axes){RP_MIX4(RP_MIX4(m.own, m.next, 0, 4, 1, 5), m.other, 0, 1, 6, 6),
                     RP_MIX4(RP_MIX4(m.other, m.own, 0, 0, 5, 5), m.next, 0, 2, 5, 5),
                     RP_MIX4(RP_MIX4(m.next, m.other, 2, 2, 5, 5), m.own, 0, 2, 6, 6), m.origin};
}

static inline rp_float4 rp_axes_vector(rp_axes m, rp_float4 x, rp_float4 y, rp_float4 z) {
    return (m.x * x + m.y * y) + m.z * z;
}

static inline rp_axes rp_axes_multiply(rp_axes parent, rp_trs child) {
    rp_float4 own = child.own, next = child.next, other = child.other, at = child.origin;
    return (rp_axes){
        rp_axes_vector(parent, RP_LANE4(own, 0), RP_LANE4(next, 0), RP_LANE4(other, 2)),
        rp_axes_vector(parent, RP_LANE4(other, 0), RP_LANE4(own, 1), RP_LANE4(next, 1)),
        rp_axes_vector(parent, RP_LANE4(next, 2), RP_LANE4(other, 1), RP_LANE4(own, 2)),
        rp_axes_vector(parent, RP_LANE4(at, 0), RP_LANE4(at, 1), RP_LANE4(at, 2)) + parent.origin};
}

#endif

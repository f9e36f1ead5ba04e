// Gives each file that includes this a probe of how that file's floats are compiled. Not API.
// The probe is built with the file's own flags, and reads its operands from volatile objects, so
// the optimiser may rewrite its expressions as it does the game's but cannot work them out.
#ifndef REPRISE_DETAIL_ARITHMETIC_H
#define REPRISE_DETAIL_ARITHMETIC_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

typedef enum rp__arithmetic {
    RP__ARITHMETIC_EXACT,
    RP__ARITHMETIC_FAST,
    RP__ARITHMETIC_EXCESS_PRECISION,
    RP__ARITHMETIC_SHORT_CONSTANTS,
    RP__ARITHMETIC_CONTRACTED,
    RP__ARITHMETIC_FUSED_VECTORS
} rp__arithmetic;

typedef struct rp__probe {
    const char *file;
    rp__arithmetic (*run)(void);
    const struct rp__probe *next;
} rp__probe;

#ifndef RP_UNCHECKED_ARITHMETIC

// Results are compared as bits, because the flags in question change comparisons of floats.
static inline uint32_t rp__float_bits(float value) {
    volatile float stored = value;
    float loaded = stored;
    uint32_t bits;
    __builtin_memcpy(&bits, &loaded, sizeof bits);
    return bits;
}

// gcc announces each part of fast-math, and clang only the whole.
static inline bool rp__has_fast_math(void) {
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||     \
    defined(__NO_SIGNED_ZEROS__) || __FINITE_MATH_ONLY__
    return true;
#else
    static const volatile float five = 5, huge = 0x1p40f, minus_zero = -0.0f;
    static const volatile float infinity = __builtin_inff(), not_a_number = __builtin_nanf("");
    float large = huge;
    return rp__float_bits((five + large) - large) != 0 || rp__float_bits(five / 3) != 0x3FD55555 ||
           rp__float_bits(minus_zero + 0.0f) != 0 || !__builtin_isnan(not_a_number) ||
           !__builtin_isinf(infinity);
#endif
}

// The square of this is not a float, so taking the rounded square from it leaves something only if
// the two steps were fused.
#define RP__ROOT 0x1.001p0f
#define RP__ROUNDED_SQUARE 0x1.002p0f

static inline bool rp__has_contraction(void) {
    static const volatile float root = RP__ROOT, square = RP__ROUNDED_SQUARE;
    return rp__float_bits(root * root - square) != 0;
}

// gcc 12 vectorises alternating differences and sums into one fused instruction, if the target has
// it, even under -ffp-contract=off.
#if !defined(__clang__) && (defined(__FMA__) || defined(__FMA4__) || defined(__AVX512F__))
__attribute__((noipa)) static void rp__alternate(float *__restrict result, const float *factors,
                                                 const float *terms) {
    result[0] = factors[0] * factors[4] - terms[0];
    result[1] = factors[1] * factors[5] + terms[1];
    result[2] = factors[2] * factors[6] - terms[2];
    result[3] = factors[3] * factors[7] + terms[3];
}

static inline bool rp__has_fused_vectors(void) {
    float result[4], factors[8] = {RP__ROOT, 0, 0, 0, RP__ROOT}, terms[4] = {RP__ROUNDED_SQUARE};
    rp__alternate(result, factors, terms);
    return rp__float_bits(result[0]) != 0;
}
#else
static inline bool rp__has_fused_vectors(void) {
    return false;
}
#endif

// The order matters, since an earlier flaw can pass for a later one.
static rp__arithmetic rp__probe_arithmetic(void) {
    // Method 16 differs from 0 only for _Float16.
    if (__FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16)
        return RP__ARITHMETIC_EXCESS_PRECISION;
    if (rp__has_fast_math())
        return RP__ARITHMETIC_FAST;
    if (sizeof(0.1) != sizeof(double))
        return RP__ARITHMETIC_SHORT_CONSTANTS;
    if (rp__has_contraction())
        return RP__ARITHMETIC_CONTRACTED;
    return rp__has_fused_vectors() ? RP__ARITHMETIC_FUSED_VECTORS : RP__ARITHMETIC_EXACT;
}

__attribute__((constructor)) static void rp__register_probe(void) {
    static rp__probe probe = {__BASE_FILE__, rp__probe_arithmetic, NULL};
    probe.next = rp__this_module.probes_;
    rp__this_module.probes_ = &probe;
}

#endif

RP_END_DECLARATIONS

#endif

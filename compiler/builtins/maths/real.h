/* The type that the files of this folder compute in. Each is compiled twice: for float, and with WIDE set for
   double. An operation on doubles takes a warp eight times as long as any other, so tests and exponents are
   worked out in integers. */
#ifndef WEFT_MATHS_REAL_H
#define WEFT_MATHS_REAL_H

#include "compiler/builtins/library.h"

#if WIDE
#define BY_TYPE(for_float, for_double) for_double
#else
#define BY_TYPE(for_float, for_double) for_float
#endif

#define NAME_TYPES(n, ...)                                                                                   \
    typedef BY_TYPE(float##n, double##n) real##n;                                                            \
    typedef BY_TYPE(uint##n, ulong##n) bits##n;
NAME_TYPES()
EACH_WIDTH(NAME_TYPES)
typedef BY_TYPE(int, long) signed_bits;

#define WIDTH BY_TYPE(32, 64)
#define FRACTION_BITS BY_TYPE(23, 52)
#define BIAS BY_TYPE(127, 1023)
#define SIGN_BIT ((bits)1 << (WIDTH - 1))
#define REAL(number) ((real)(number))

#define FMA BY_TYPE(__builtin_fmaf, __builtin_fma)
#define ABS BY_TYPE(__builtin_fabsf, __builtin_fabs)
#define SQRT BY_TYPE(__builtin_sqrtf, __builtin_sqrt)
#define RINT BY_TYPE(__builtin_rintf, __builtin_rint)
#define COPYSIGN BY_TYPE(__builtin_copysignf, __builtin_copysign)
#define TO_BITS(x) __builtin_astype(REAL(x), bits)
#define FROM_BITS(x) __builtin_astype((bits)(x), real)

/* A warp skips such a branch unless one of its lanes takes it. A pipeline builds it anyway, so it only mends
   the operands or the result of the main path, and never repeats that. */
#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* Adding this rounds a number below 2^(FRACTION_BITS - 1) to a whole one, which is then in the lowest bits.
 */
#define ROUNDER BY_TYPE(0x1.8p23f, 0x1.8p52)

#include "compiler/builtins/maths/coefficients.h"

static inline int upper_word(real x) {
    return TO_BITS(x) >> (WIDTH - 32);
}

static inline bool has_sign(real x) {
    return upper_word(x) < 0;
}

/* |x| < limit, for a limit of at most 20 digits. */
static inline bool is_below(real x, real limit) {
    return BY_TYPE(ABS(x) < limit, (upper_word(x) & INT_MAX) < upper_word(limit));
}

/* 2^n, where that is a normal number. */
static inline real power_of_two(int n) {
    return FROM_BITS((bits)(n + BIAS) << FRACTION_BITS);
}

/* It keeps a NaN, which fmin would not. */
static inline real at_most(real x, real limit) {
    return x > limit ? limit : x;
}

#endif

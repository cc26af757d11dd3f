/* Splits a number for its logarithm, and computes that to one precision or to two. */
#ifndef WEFT_MATHS_LOGARITHM_H
#define WEFT_MATHS_LOGARITHM_H

#include "compiler/builtins/maths/exponential.h"

/* A number's size is (1 + excess) * 2^exponent, with 1 + excess between sqrt(1/2) and sqrt(2). Where the
   logarithm is not finite, the exponent is that logarithm. */
struct split {
    real excess, exponent;
    int whole_exponent;
    bool is_unusual; /* it is not positive, or is at either end of the range */
};

static inline struct split split_positive_normal(real x) {
    int exponent = (int)((uint)upper_word(x) - upper_word(REAL(M_SQRT1_2))) >> (FRACTION_BITS + 32 - WIDTH);
    return (struct split){FROM_BITS(TO_BITS(x) - ((bits)exponent << FRACTION_BITS)) - 1, exponent, exponent,
                          (uint)(exponent + BIAS - 2) > 2 * BIAS - 3};
}

static inline struct split split_any(real x, bool ignores_sign) {
    struct split parts = split_positive_normal(x);
    if (RARELY(parts.is_unusual)) {
        real size = ABS(x);
        int shift = is_below(x, 1) ? 64 : 0;
        struct split scaled = split_positive_normal(size * power_of_two(shift));
        parts.excess = scaled.excess;
        parts.exponent = x == 0                         ? -INFINITY
                         : has_sign(x) && !ignores_sign ? NAN
                         : is_below(x, INFINITY)        ? REAL(scaled.whole_exponent - shift)
                                                        : size;
    }
    return parts;
}

static inline struct split split(real x) {
    return split_any(x, false);
}

/* log(1 + x) is 2 atanh of this. Twice the ratio is x - x * ratio, in which its rounding hardly counts. */
static inline real log_ratio(real x) {
    return x / (2 + x);
}

static inline real log_near_one(real excess) {
    real ratio = log_ratio(excess), square = ratio * ratio;
    return FMA(ratio, FMA(square, log_series(square), -excess), excess);
}

/* What `log`, from log_near_one, lacks. A power multiplies the remaining error by up to BIAS. */
static inline real log_near_one_low(real excess, real log) {
    real ratio = log_ratio(excess), square = ratio * ratio, cube = ratio * square;
    real cube_low = FMA(ratio, FMA(ratio, ratio, -square), FMA(ratio, square, -cube));
    real for_ratio_low = FMA(-ratio, excess, FMA(-2, ratio, excess)) / (1 + ratio);
    real tail = FMA(cube, FMA(square, log_tail_series(square), TWO_THIRDS_LOW),
                    FMA(cube_low, TWO_THIRDS, for_ratio_low));
    return FMA(cube, TWO_THIRDS, FMA(2, ratio, -log)) + tail;
}

/* x^(y + y_low), as a power of 2. The product of y and the exponent is exact wherever its rounding would
   count, so a small y needs only the plain logarithm. */
static inline struct exponential split_power(struct split x, real y, real y_low) {
    real log = log_near_one(x.excess), fraction = log * LOG2E, whole_log = x.exponent + fraction;
    real shifted = FMA(y, whole_log, SHIFTER);
    real rest = FMA(y, fraction, FMA(y, x.exponent, SHIFTER - shifted));
    if (RARELY(!is_below(y, 12))) {
        real low = FMA(log, LOG2E_LOW, FMA(log, LOG2E, -fraction));
        rest = FMA(y, FMA(log_near_one_low(x.excess, log), LOG2E, low), rest);
    }
    bool is_exact = __builtin_constant_p(y_low) && y_low == 0;
    return (struct exponential){is_exact ? rest : FMA(y_low, whole_log, rest), shifted};
}

#endif

/* Splits an exponential into a power of two and a factor near 1, and puts them together. */
#ifndef WEFT_MATHS_EXPONENTIAL_H
#define WEFT_MATHS_EXPONENTIAL_H

#include "compiler/builtins/maths/real.h"

/* An exponent n is held `shifted`, as n + SHIFTER, whose lowest bits are the exponent field of 2^n. */
#define SHIFTER (ROUNDER + BIAS)

/* base^x is base^rest * 2^n. */
struct exponential {
    real rest, shifted;
};

static inline struct exponential split_exponential(real x, real log2_of_base, real log_of_2,
                                                   real log_of_2_low) {
    real shifted = FMA(x, log2_of_base, SHIFTER), minus_n = SHIFTER - shifted;
    return (struct exponential){FMA(minus_n, log_of_2_low, FMA(minus_n, log_of_2, x)), shifted};
}

static inline struct exponential split_exp(real x) {
    return split_exponential(x, LOG2E, LN2, LN2_LOW);
}

static inline real exp_near_zero(real x) {
    return FMA(exp_series(x), x, 1);
}

static inline real exp2_near_zero(real x) {
    return FMA(exp2_series(x), x, 1);
}

static inline real power_of_shifted(real shifted) {
    return FROM_BITS(TO_BITS(shifted) << FRACTION_BITS);
}

/* This is below NORMAL_POWERS if 2^n is a normal number. */
static inline bits rank_of_power(real shifted) {
    return TO_BITS(shifted) - TO_BITS(ROUNDER + 1);
}
#define NORMAL_POWERS (2 * BIAS)

/* value * 2^n for any n. Where n is far out, the value is ignored. */
static inline real scale_in_two_steps(real value, real shifted) {
    real minus_n = SHIFTER - shifted;
    if (ABS(minus_n) > BIAS + 96)
        return has_sign(minus_n) ? INFINITY : 0;
    int step = has_sign(minus_n) ? 100 : -100;
    return value * power_of_shifted(FROM_BITS(TO_BITS(shifted) - step)) * power_of_two(step);
}

static inline real scale(real value, real shifted) {
    real result = value * power_of_shifted(shifted);
    if (RARELY(rank_of_power(shifted) >= NORMAL_POWERS))
        result = scale_in_two_steps(value, shifted);
    return result;
}

/* e^x - 1, if 2^n is normal. */
static inline real exp_minus_one(struct exponential x) {
    real power = power_of_shifted(x.shifted);
    return FMA(power, FMA(x.rest * x.rest, expm1_series(x.rest), x.rest), power - 1);
}

#endif

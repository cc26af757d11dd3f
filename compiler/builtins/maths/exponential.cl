/* Exponentials, and the functions that are made of one: the hyperbolic ones and the error function. */
#include "compiler/builtins/maths/exponential.h"

BUILTIN real exp(real x) {
    struct exponential parts = split_exp(x);
    return scale(exp_near_zero(parts.rest), parts.shifted);
}

BUILTIN real exp2(real x) {
    real shifted = x + SHIFTER;
    return scale(exp2_near_zero(x + (SHIFTER - shifted)), shifted);
}

BUILTIN real exp10(real x) {
    struct exponential parts = split_exponential(x, REAL(M_LN10 / M_LN2), LOG10_2_FIRST, LOG10_2_SECOND);
    return scale(FMA(exp10_series(parts.rest), parts.rest, 1), parts.shifted);
}

BUILTIN real expm1(real x) {
    struct exponential parts = split_exp(x);
    real result = exp_minus_one(parts);
    if (RARELY(rank_of_power(parts.shifted) >= NORMAL_POWERS)) {
        real value = 1 + exp_minus_one((struct exponential){parts.rest, SHIFTER});
        result = scale_in_two_steps(value, parts.shifted) - 1;
    }
    return COPYSIGN(result, x);
}

/* (e^|x| + sign * e^-|x|) / 2, from the even and odd parts of one series. */
static real hyperbolic(real x, real sign) {
    struct exponential parts = split_exp(ABS(x));
    real square = parts.rest * parts.rest, even = square * cosh_series(square);
    real odd = FMA(parts.rest * square, sinh_series(square), parts.rest);
    real up = power_of_shifted(parts.shifted), down = FROM_BITS(2 * TO_BITS(1) - TO_BITS(up));
    real of_even = FMA(sign, down, up), of_odd = FMA(-sign, down, up);
    real result = REAL(0.5) * FMA(of_odd, odd, FMA(of_even, even, of_even));
    if (RARELY(!is_below(x, BY_TYPE(88, 709))))
        result = scale_in_two_steps(REAL(0.5) * (even + odd + 1), parts.shifted);
    return result;
}

/* With |x| = n log(2) / 2 + rest, by the formula for tanh of a sum. From the limit on, it rounds to 1. */
BUILTIN real tanh(real x) {
    real size = at_most(ABS(x), BY_TYPE(10, 20)), shifted = FMA(size, 2 * LOG2E, SHIFTER);
    real rest = FMA(SHIFTER - shifted, LN2 / 2, size), square = rest * rest;
    real small = FMA(rest * square, tanh_series(square), rest), power = power_of_shifted(shifted);
    return COPYSIGN(FMA(power + 1, small, power - 1) / FMA(power - 1, small, power + 1), x);
}

BUILTIN real erf(real x) {
    real size = at_most(ABS(x), BY_TYPE(4, 6));
    return COPYSIGN(exp_minus_one(split_exp(size * erf_series(size))), x);
}

BUILTIN real erfc(real x) {
    real size = at_most(ABS(x), BY_TYPE(10.25f, 27.5)), square = size * size, inverse = 1 / (size + 3);
    struct exponential parts = split_exp(-square);
    real factor = inverse * erfc_series(FMA(inverse, 2 * size, -1));
    real tail = scale(factor * exp_near_zero(parts.rest - FMA(size, size, -square)), parts.shifted);
    return x == 0 ? 1 : has_sign(x) ? 2 - tail : tail;
}

DEFINE1(real, sinh, COPYSIGN(hyperbolic(a, -1), a))
DEFINE1(real, cosh, hyperbolic(a, 1))
VECTORS1(exp, real)
VECTORS1(exp2, real)
VECTORS1(exp10, real)
VECTORS1(expm1, real)
VECTORS1(tanh, real)
VECTORS1(erf, real)
VECTORS1(erfc, real)

/* Logarithms, and the inverse hyperbolic functions, which are made of one. */
#include "compiler/builtins/maths/logarithm.h"

static real natural_log(struct split x) {
    return FMA(x.exponent, LN2, log_near_one(x.excess));
}

static real binary_log(struct split x) {
    return FMA(log_near_one(x.excess), LOG2E, x.exponent);
}

static real decimal_log(struct split x) {
    return FMA(x.exponent, LOG10_2_FIRST,
               FMA(log_near_one(x.excess), REAL(M_LOG10E), x.exponent * LOG10_2_SECOND));
}

/* The sum only chooses the exponent, so its rounding loses nothing of x. */
static struct split split_one_plus(real x) {
    struct split parts = split(1 + x);
    real shrink = power_of_two(-parts.whole_exponent);
    if (!RARELY(parts.is_unusual))
        parts.excess = FMA(x, shrink, shrink - 1);
    return parts;
}

/* Beyond this, x + 1 rounds to x, and both functions are log(2 x). */
#define LARGE REAL(0x1p60)

static real area(real size, real excess) {
    bool is_large = !is_below(size, LARGE);
    struct split parts = split_one_plus(is_large ? size : excess);
    parts.exponent += is_large;
    return natural_log(parts);
}

BUILTIN real asinh(real x) {
    real size = ABS(x);
    return COPYSIGN(area(size, FMA(size, size / (1 + SQRT(FMA(x, x, 1))), size)), x);
}

BUILTIN real acosh(real x) {
    real excess = x - 1;
    return x < 1 ? NAN : area(x, excess + SQRT(FMA(excess, excess, excess + excess)));
}

BUILTIN real atanh(real x) {
    real size = ABS(x);
    return COPYSIGN(REAL(0.5) * natural_log(split_one_plus((size + size) / (1 - size))), x);
}

DEFINE1(real, log, natural_log(split(a)))
DEFINE1(real, log2, binary_log(split(a)))
DEFINE1(real, log10, decimal_log(split(a)))
DEFINE1(real, log1p, COPYSIGN(natural_log(split_one_plus(a)), a))
VECTORS1(asinh, real)
VECTORS1(acosh, real)
VECTORS1(atanh, real)

/* The gamma function and its logarithm: by the recurrence below 8, and by Stirling's series from there on. */
#include "compiler/builtins/maths/logarithm.h"

#define STIRLING_FROM 8
#define SQRT_2_PI REAL(2.5066282746310005024)

/* gamma(x) is above / (below * (1 + excess)). */
struct quotient {
    real above, below, excess;
};

/* Steps to between 1/2 and 3/2. Every factor is exact. */
static struct quotient near_gamma(real x) {
    real rounded = x + ROUNDER, rest = x - (rounded - ROUNDER), product = 1;
    int whole = TO_BITS(rounded) - TO_BITS(ROUNDER);
    real factor = whole > 0 ? rest + 1 : x;
    for (int left = whole > 0 ? whole - 1 : 1 - whole; left; left--)
        product *= factor++;
    return (struct quotient){whole > 0 ? product : 1, whole > 0 ? 1 : product, rest * gamma_series(rest)};
}

static real stirling_correction(real x) {
    real inverse = 1 / x;
    return inverse * stirling_series(inverse * inverse);
}

/* gamma(x) gamma(-x) is pi over this. */
static real reflection(real x) {
    return -x * sinpi(x);
}

BUILTIN real tgamma(real x) {
    if (is_below(x, STIRLING_FROM)) {
        struct quotient parts = near_gamma(x);
        return x < 0 && parts.below == 0 ? NAN : parts.above / (parts.below * (1 + parts.excess));
    }
    real size = at_most(ABS(x), 256);
    struct exponential power = split_power(split_positive_normal(size), size - REAL(0.5), 0);
    struct exponential decay = split_exp(-size);
    real value = SQRT_2_PI * exp2_near_zero(power.rest);
    value *= exp_near_zero(decay.rest + stirling_correction(size));
    real n = (power.shifted - SHIFTER) + (decay.shifted - SHIFTER);
    if (has_sign(x)) {
        real divisor = reflection(x);
        return ABS(divisor) > 0 ? COPYSIGN(scale(PI / (divisor * value), SHIFTER - n), divisor) : NAN;
    }
    return scale(value, SHIFTER + n);
}

/* Beside the zeros at 1 and 2, above - 1 is exact, so the result keeps its digits. */
BUILTIN real lgamma(real x) {
    real size = ABS(x);
    if (is_below(x, STIRLING_FROM)) {
        struct quotient parts = near_gamma(x);
        if (x > REAL(0.5))
            return log1p((parts.above - 1 - parts.excess) / (1 + parts.excess));
        return 0 - log(ABS(FMA(parts.below, parts.excess, parts.below)));
    }
    const real constant_term = 0.41893853320467274178; /* log(2 pi) / 2 - 1/2 */
    real result = FMA(size - REAL(0.5), log(size) - 1, constant_term + stirling_correction(size));
    if (!has_sign(x))
        return result;
    real divisor = ABS(reflection(x));
    return divisor == 0 || size == INFINITY ? INFINITY : log(PI / divisor) - result;
}

/* The sign is 0 at the poles. */
BUILTIN real lgamma_r(real x, private int *sign) {
    real below = floor(x);
    *sign = x > 0 ? 1 : !(x > below) ? 0 : floor(below / 2) * 2 == below ? 1 : -1;
    return lgamma(x);
}

VECTORS1(tgamma, real)
VECTORS1(lgamma, real)
WITH_RESULT1(lgamma_r, real, int)

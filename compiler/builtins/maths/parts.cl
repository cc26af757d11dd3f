/* The exact functions: they round a number, take it apart, put one together, or find a remainder. */
#include "compiler/builtins/maths/real.h"

DEFINE1(real, fabs, ABS(a))
DEFINE2(real, copysign, COPYSIGN(a, b))
DEFINE1(real, sqrt, SQRT(a))
DEFINE1(real, rsqrt, 1 / SQRT(a))
DEFINE3(real, fma, FMA(a, b, c))
DEFINE3(real, mad, FMA(a, b, c))
DEFINE1(real, rint, RINT(a))
DEFINE1(real, floor, BY_TYPE(__builtin_floorf, __builtin_floor)(a))
DEFINE1(real, ceil, BY_TYPE(__builtin_ceilf, __builtin_ceil)(a))
DEFINE1(real, trunc, BY_TYPE(__builtin_truncf, __builtin_trunc)(a))
DEFINE1(real, round, BY_TYPE(__builtin_roundf, __builtin_round)(a))
DEFINE1(real, sign, ABS(a) > 0 ? COPYSIGN(1, a) : a == a ? a : 0)
DEFINE2(real, fmin, BY_TYPE(__builtin_fminf, __builtin_fmin)(a, b))
DEFINE2(real, fmax, BY_TYPE(__builtin_fmaxf, __builtin_fmax)(a, b))
DEFINE2(real, min, fmin(a, b))
DEFINE2(real, max, fmax(a, b))
DEFINE3(real, clamp, fmin(fmax(a, b), c))

#define SCALAR_BOUNDS(n, ...)                                                                                \
    BUILTIN real##n clamp(real##n a, real least, real most) {                                                \
        return clamp(a, (real##n)least, (real##n)most);                                                      \
    }
EACH_WIDTH(SCALAR_BOUNDS)
EACH_WIDTH(WIDEN_LAST, fmin, real, real)
EACH_WIDTH(WIDEN_LAST, fmax, real, real)
EACH_WIDTH(WIDEN_LAST, min, real, real)
EACH_WIDTH(WIDEN_LAST, max, real, real)

BUILTIN real nan(bits code) {
    return FROM_BITS(code << 1 >> 1 | TO_BITS(INFINITY) | (bits)1 << (FRACTION_BITS - 1));
}
EACH_WIDTH(SPLIT1, nan, real, bits)

BUILTIN real nextafter(real x, real y) {
    real next = FROM_BITS(TO_BITS(x) + ((x < y) == has_sign(x) ? -1 : 1));
    if (RARELY(!(x < y || x > y) || x == 0))
        next = x == y ? y : x != x || y != y ? NAN : COPYSIGN(FROM_BITS(1), y);
    return next;
}
VECTORS2(nextafter, real)

/* Each step down leaves room for a whole significand above the denormals, so only the last product rounds. */
BUILTIN real ldexp(real x, int n) {
    if (RARELY(n > BIAS || n < 1 - BIAS)) {
#pragma unroll
        for (int i = 0; i < 2; i++) {
            int step = n > BIAS ? BIAS : n < 1 - BIAS ? 2 - BIAS + FRACTION_BITS : 0;
            x *= power_of_two(step);
            n -= step;
        }
        n = n > BIAS ? BIAS : n < 1 - BIAS ? 1 - BIAS : n;
    }
    return x * power_of_two(n);
}
EACH_WIDTH(SPLIT2, ldexp, real, real, int)
EACH_WIDTH(WIDEN_LAST, ldexp, real, int)

static int exponent_field(real x) {
    return TO_BITS(x) >> FRACTION_BITS & (2 * BIAS + 1);
}

static bool is_normal(real x) {
    return (uint)exponent_field(x) - 1 < 2 * BIAS;
}

static bool has_exponent(real x) {
    return x != 0 && is_below(x, INFINITY);
}

static real with_exponent_of_half(real x) {
    return FROM_BITS((TO_BITS(x) & ~TO_BITS(INFINITY)) | TO_BITS(0.5));
}

#define DENORMAL_SHIFT 64

BUILTIN real frexp(real x, private int *exponent) {
    real fraction = with_exponent_of_half(x);
    int found = exponent_field(x) - (BIAS - 1);
    if (RARELY(!is_normal(x))) {
        real scaled = x * power_of_two(DENORMAL_SHIFT);
        fraction = has_exponent(x) ? with_exponent_of_half(scaled) : x;
        found = has_exponent(x) ? exponent_field(scaled) - (BIAS - 1) - DENORMAL_SHIFT : 0;
    }
    *exponent = found;
    return fraction;
}

BUILTIN int ilogb(real x) {
    if (RARELY(!is_normal(x)))
        return has_exponent(x) ? exponent_field(x * power_of_two(DENORMAL_SHIFT)) - BIAS - DENORMAL_SHIFT
               : x == 0        ? FP_ILOGB0
               : x != x        ? FP_ILOGBNAN
                               : INT_MAX;
    return exponent_field(x) - BIAS;
}
EACH_WIDTH(SPLIT1, ilogb, int, real)

DEFINE1(real, logb, RARELY(!is_normal(a)) && !has_exponent(a) ? (a == 0 ? -INFINITY : ABS(a)) : ilogb(a))

BUILTIN real modf(real x, private real *whole) {
    *whole = trunc(x);
    return COPYSIGN(*whole == x ? 0 : x - *whole, x);
}

/* The difference rounds to 1 for a tiny negative x, is NaN for an infinity, and loses the sign of zero. */
BUILTIN real fract(real x, private real *whole) {
    *whole = floor(x);
    real fraction = x - *whole;
    if (RARELY(!is_below(fraction, 1) || x == 0))
        fraction = x != x ? x : fraction == 1 ? FROM_BITS(TO_BITS(1) - 1) : COPYSIGN(0, x);
    return fraction;
}

WITH_RESULT1(frexp, real, int)
WITH_RESULT1(modf, real, real)
WITH_RESULT1(fract, real, real)

/* The dividend is `count` divisors plus the rest. Only the count's lowest QUOTIENT_BITS are right. */
struct division {
    real rest;
    uint count;
};
#define QUOTIENT_BITS 7
#define EXACT_BITS (FRACTION_BITS - 3)

/* While the quotient has at most EXACT_BITS, one fused product gives the rest exactly. */
static struct division divide_once(real dividend, real divisor) {
    real rounded = dividend / divisor + ROUNDER;
    return (struct division){FMA(ROUNDER - rounded, divisor, dividend), TO_BITS(rounded)};
}

static real not_negative(real rest, real divisor) {
    return has_sign(rest) ? rest + divisor : rest;
}

/* For sizes. The rest may be a rounding error beyond half the divisor, either way. */
static struct division divide(real dividend, real divisor) {
    struct division result = divide_once(dividend, divisor);
    if (RARELY(!is_below(dividend / divisor, power_of_two(EXACT_BITS)) || !is_below(divisor, INFINITY))) {
        if (!has_exponent(divisor) || !is_below(dividend, INFINITY))
            return (struct division){divisor == INFINITY && dividend < INFINITY ? dividend : NAN, 0};
        do {
            int gap = ilogb(dividend) - ilogb(divisor) - EXACT_BITS;
            real multiple = ldexp(divisor, gap > QUOTIENT_BITS ? gap : QUOTIENT_BITS);
            dividend = not_negative(divide_once(dividend, multiple).rest, multiple);
        } while (!is_below(dividend / divisor, power_of_two(EXACT_BITS)));
        result = divide_once(dividend, divisor);
    }
    return result;
}

BUILTIN real remquo(real x, real y, private int *quotient) {
    struct division result = divide(ABS(x), ABS(y));
    if (RARELY(2 * ABS(result.rest) > ABS(y))) {
        result.count += has_sign(result.rest) ? -1 : 1;
        result.rest -= COPYSIGN(y, result.rest);
    }
    int count = result.count % (1 << QUOTIENT_BITS);
    *quotient = has_sign(x) != has_sign(y) ? -count : count;
    return has_sign(x) ? -result.rest : result.rest;
}
WITH_RESULT2(remquo, real, int)

BUILTIN real remainder(real x, real y) {
    int quotient;
    return remquo(x, y, &quotient);
}
VECTORS2(remainder, real)

DEFINE2(real, fmod, COPYSIGN(not_negative(divide(ABS(a), ABS(b)).rest, ABS(b)), a))
VECTORS2(maxmag, real)
VECTORS2(minmag, real)

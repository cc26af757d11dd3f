/* Sines, cosines and tangents, of radians and of half turns. */
#include "compiler/builtins/maths/angle.h"

static bits upper_product(bits a, bits b) {
    return BY_TYPE((ulong)a * b >> 32, (unsigned __int128)a * b >> 64);
}

/* Payne and Hanek's method: multiplies in fixed point by just those bits of 1/pi that matter. */
static struct reduced reduce_large(real x, int parts, bool ahead) {
    static constant bits inverse_pi[] = {INVERSE_PI_WORDS};
    const int digits = FRACTION_BITS + 1, spare = WIDTH - digits;
    uint position = (uint)(TO_BITS(ABS(x)) >> FRACTION_BITS) - BIAS + spare + (parts - 2);
    uint shift = position % WIDTH;
    constant bits *words = inverse_pi + position / WIDTH;
#define WINDOW(i) (words[i] << shift | words[i + 1] >> 1 >> (WIDTH - 1 - shift))
    bits significand = TO_BITS(x) << spare >> spare | (bits)1 << FRACTION_BITS;
    bits middle = significand * WINDOW(1), low = middle + upper_product(significand, WINDOW(2));
    bits high = significand * WINDOW(0) + upper_product(significand, WINDOW(1)) + (low < middle);
    /* The complement negates, to within the last place. The top two bits count periods. */
    const bits half_period = SIGN_BIT / 4;
    bits flip = (signed_bits)TO_BITS(x) >> (WIDTH - 1);
    high = (high ^ flip) + (ahead ? half_period : 0);
    low ^= flip;

    /* The fraction may start with as many zeros as x has digits, so it takes three exact pieces. */
    real first = (signed_bits)(high << 2) >> spare;
    real second = (high << (WIDTH - spare + 2) >> spare) | low >> (2 * spare - 2);
    real third = (uint)low & ((1 << (2 * spare - 2)) - 1);
    real rest = FMA(FMA(second, power_of_two(-digits), first), power_of_two(-digits),
                    FMA(third, power_of_two(2 - 2 * WIDTH), x - x));
    return (struct reduced){FMA(rest, PI / parts, rest * (PI_LOW / parts)),
                            FROM_BITS((high + half_period) >> (WIDTH - 2))};
}

static struct reduced reduce(real x, int parts, bool ahead) {
    struct reduced angle = reduce_small(x, parts, ahead);
    if (RARELY(!is_below(x, BY_TYPE(0x1p17f, 0x1p40))))
        angle = reduce_large(x, parts, ahead);
    return angle;
}

/* Adding zero makes x - cube / 6 keep the sign of a zero. */
static real cube(real x) {
    return FMA(x, x * x, 0);
}

/* For a period of pi. The roundings can take a double just past 1, which no float's do. */
static real sine(struct reduced angle) {
    real x = negate_if_odd(count_of(angle), angle.rest), result = FMA(cube(x), sin_series(x * x), x);
    bool is_past_one = WIDE && (upper_word(result) & INT_MAX) == upper_word(1);
    return is_past_one ? FROM_BITS(TO_BITS(result) & ~(bits)UINT_MAX) : result;
}

/* For a period of pi / 2. */
static real tangent(struct reduced angle) {
    real square = angle.rest * angle.rest;
    real above = angle.rest * FMA(square, tan_numerator(square), 1);
    real below = FMA(square, tan_denominator(square), 1);
    return (count_of(angle) & 1 ? -below : above) / (count_of(angle) & 1 ? above : below);
}

DEFINE1(real, sin, sine(reduce(a, 1, false)))
DEFINE1(real, cos, sine(reduce(a, 1, true)))
DEFINE1(real, tan, tangent(reduce(a, 2, false)))

/* One reduction, by pi / 2, serves both. */
BUILTIN real sincos(real x, private real *cosine) {
    struct reduced angle = reduce(x, 2, false);
    real square = angle.rest * angle.rest, along = FMA(square, short_cos_series(square), 1);
    real across = FMA(cube(angle.rest), short_sin_series(square), angle.rest);
    *cosine = negate_if_odd(count_of(angle) >> 1, count_of(angle) & 1 ? -across : along);
    return negate_if_odd(count_of(angle) >> 1, count_of(angle) & 1 ? along : across);
}
WITH_RESULT1(sincos, real, real)

/* Takes periods of 1 / parts from x, exactly. */
static struct reduced reduce_half_turns(real x, int parts) {
    if (RARELY(!is_below(x, REAL(0x1p20))))
        x -= 2 * RINT(x / 2);
    real rounded = FMA(x, parts, ROUNDER);
    return (struct reduced){FMA(rounded - ROUNDER, REAL(-1) / parts, x), rounded};
}

static struct reduced in_radians(real half_turns, real rounded) {
    return (struct reduced){FMA(half_turns, PI, half_turns * PI_LOW), rounded};
}

BUILTIN real sinpi(real x) {
    struct reduced angle = reduce_half_turns(x, 1);
    real result = sine(in_radians(angle.rest, angle.rounded));
    return angle.rest == 0 ? COPYSIGN(0, x) : result;
}

BUILTIN real cospi(real x) {
    struct reduced angle = reduce_half_turns(x, 1);
    return sine(in_radians(REAL(0.5) - ABS(angle.rest), angle.rounded)) + 0;
}

BUILTIN real tanpi(real x) {
    struct reduced angle = reduce_half_turns(x, 2);
    real result = tangent(in_radians(angle.rest, angle.rounded));
    if (RARELY(angle.rest == 0))
        result = negate_if_odd(count_of(angle) >> 1, count_of(angle) & 1 ? INFINITY : COPYSIGN(0, x));
    return result;
}

VECTORS1(sinpi, real)
VECTORS1(cospi, real)
VECTORS1(tanpi, real)

/* The inverse trigonometric functions, in radians and in half turns. */
#include "compiler/builtins/maths/real.h"

static real atan_near_zero(real x) {
    real square = x * x;
    return FMA(x * square, atan_series(square), x);
}

/* atan(low / high), for 0 <= low <= high. Turning the upper half by pi/4 halves the series of a double. */
static real first_octant_angle(real low, real high) {
    if (!WIDE)
        return atan_near_zero(low / high);
    if (RARELY(!is_below(high, power_of_two(BIAS)))) {
        low /= 2;
        high /= 2;
    }
    bool turns = !has_sign(FMA(high, REAL(1 - M_SQRT2), low));
    return atan_near_zero((turns ? low - high : low) / (turns ? low + high : high)) + (turns ? PI / 4 : 0);
}

static real first_quadrant_angle(real y, real x) {
    bool steep = BY_TYPE(y > x, TO_BITS(y) > TO_BITS(x));
    real angle = first_octant_angle(steep ? x : y, steep ? y : x);
    return steep ? PI / 2 - angle : angle;
}

BUILTIN real atan2(real y, real x) {
    real angle = first_quadrant_angle(ABS(y), ABS(x));
    /* Two zeros and two infinities have no ratio. */
    if (RARELY(!is_below(angle, 2)))
        angle = ABS(y) != ABS(x) ? angle : y == 0 ? 0 : PI / 4;
    return COPYSIGN(has_sign(x) ? PI - angle : angle, y);
}

/* asin(|x|) if x is near zero, and else acos(|x|) / 2. */
static real half_arc(real x, bool is_near) {
    real square = is_near ? x * x : FMA(ABS(x), REAL(-0.5), REAL(0.5)), root = SQRT(square);
    root = is_near ? ABS(x) : root;
    return FMA(root * square, asin_series(square), root);
}

BUILTIN real asin(real x) {
    bool is_near = is_below(x, REAL(0.5));
    real arc = half_arc(x, is_near);
    return COPYSIGN(is_near ? arc : FMA(arc, -2, PI / 2), x);
}

BUILTIN real acos(real x) {
    bool is_near = is_below(x, REAL(0.5));
    real arc = COPYSIGN(half_arc(x, is_near), x);
    return FMA(arc, is_near ? REAL(-1) : REAL(2), is_near ? PI / 2 : has_sign(x) ? PI : 0);
}

DEFINE1(real, atan, COPYSIGN(first_quadrant_angle(ABS(a), 1), a))
DEFINE1(real, asinpi, asin(a) / PI)
DEFINE1(real, acospi, acos(a) / PI)
DEFINE1(real, atanpi, atan(a) / PI)
DEFINE2(real, atan2pi, atan2(a, b) / PI)
VECTORS1(asin, real)
VECTORS1(acos, real)
VECTORS2(atan2, real)

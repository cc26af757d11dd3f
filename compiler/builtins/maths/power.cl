/* Powers and roots. A constant exponent that is small, and whole or a half, takes only a few products. */
#include "compiler/builtins/maths/logarithm.h"

/* A function that looks for a constant must be inlined to see one. */
#define SEES_CONSTANTS __attribute__((always_inline))

/* Each factor may add an ulp, and two if it is a rounded inverse. */
static SEES_CONSTANTS bool has_few_factors(real y) {
    return __builtin_constant_p(y) && y >= -7 && y <= 15;
}

static SEES_CONSTANTS real product(real x, int n) {
    real base = n < 0 ? 1 / x : x, square = base * base, fourth = square * square;
    n = n < 0 ? -n : n;
    return (n & 1 ? base : 1) * (n & 2 ? square : 1) * (n & 4 ? fourth : 1) * (n & 8 ? fourth * fourth : 1);
}

/* |x|^y is value * 2^n. One test finds both an unusual x and a result that is out of range. */
struct power {
    real value, shifted;
    bool is_special;
};

static SEES_CONSTANTS struct power power_of_size(real x, real y, real y_low) {
    struct split parts = split_any(x, true);
    struct exponential power = split_power(parts, y, y_low);
    return (struct power){exp2_near_zero(power.rest), power.shifted,
                          rank_of_power(power.shifted) >= (parts.is_unusual ? 0 : NORMAL_POWERS)};
}

static real usual_size(struct power power) {
    return power.value * power_of_shifted(power.shifted);
}

static real special_size(struct power power) {
    return scale_in_two_steps(power.value, power.shifted);
}

static real special_pow(real x, real y, real size) {
    if (y == 0 || x == 1 || (x == -1 && ABS(y) == INFINITY))
        return 1;
    if (!has_sign(x))
        return size;
    if (RINT(y) != y)
        return x == 0 || x == -INFINITY ? size : NAN;
    return RINT(y / 2) * 2 != y ? -size : size;
}

static real general_pow(real x, real y) {
    struct power power = power_of_size(x, y, 0);
    real result = usual_size(power);
    if (RARELY(power.is_special))
        result = special_pow(x, y, special_size(power));
    return result;
}

BUILTIN SEES_CONSTANTS real pow(real x, real y) {
    if (!has_few_factors(y) || 2 * y != (int)(2 * y))
        return general_pow(x, y);
    if (y == (int)y)
        return product(x, y);
    real base = x == -INFINITY ? INFINITY : x + 0;
    return y > 0 ? product(base, y) * SQRT(base) : product(base, y) / SQRT(base);
}

BUILTIN real powr(real x, real y) {
    struct power power = power_of_size(x, y, 0);
    real result = usual_size(power);
    if (RARELY(power.is_special))
        result = x < 0 ? NAN : special_size(power);
    return result;
}

/* What n lacks as a real. */
static real low_part(int n) {
    return BY_TYPE((real)(n & ~255) - (real)n + (real)(n & 255), 0);
}

static real general_pown(real x, int n) {
    struct power power = power_of_size(x, n, low_part(n));
    real result = usual_size(power);
    if (RARELY(power.is_special))
        result = n == 0 ? 1 : COPYSIGN(special_size(power), n & 1 ? x : 1);
    return result;
}

BUILTIN SEES_CONSTANTS real pown(real x, int n) {
    return has_few_factors(n) ? product(x, n) : general_pown(x, n);
}

BUILTIN real rootn(real x, int n) {
    real y = 1 / (real)n;
    struct power power = power_of_size(x, y, y * FMA(-y, n, 1));
    real result = usual_size(power);
    if (RARELY(power.is_special))
        result = n == 0 || (x < 0 && !(n & 1)) ? NAN : COPYSIGN(special_size(power), n & 1 ? x : 1);
    return result;
}

/* A step of Halley's method, which triples the correct digits. */
static real closer_to_cube_root(real root, real x) {
    real square = root * root;
    return FMA(root, FMA(-square, root, x) / FMA(square, root + root, x), root);
}

/* A third of a number's bits, biased again, is its cube root to 5 digits. */
BUILTIN real cbrt(real x) {
    real size = ABS(x), factor = COPYSIGN(1, x);
    uint upper = upper_word(size), least = upper_word(REAL(0x1p-100));
    if (RARELY(upper - least >= upper_word(BY_TYPE(0x1p120f, 0x1p1000)) - least)) {
        if (x == 0 || !is_below(x, INFINITY))
            return x;
        size *= upper < least ? REAL(0x1p60) : REAL(0x1p-60);
        factor *= upper < least ? REAL(0x1p-20) : REAL(0x1p20);
    }
    const uint offset = (BIAS * 2.0 / 3 - 0.0337) * (1 << (FRACTION_BITS + 32 - WIDTH));
    real root = FROM_BITS((bits)((uint)upper_word(size) / 3 + offset) << (WIDTH - 32));
    root = closer_to_cube_root(closer_to_cube_root(root, size), size);
    return factor * BY_TYPE(root, closer_to_cube_root(root, size));
}

/* Wider vectors are left to the optimiser, as their code could fill the instruction cache. */
#define SHORT_VECTORS_SEE_CONSTANTS(n)                                                                       \
    BUILTIN SEES_CONSTANTS real##n pow(real##n x, real##n y);                                                \
    BUILTIN SEES_CONSTANTS real##n pown(real##n x, int##n count);
SHORT_VECTORS_SEE_CONSTANTS(2)
SHORT_VECTORS_SEE_CONSTANTS(3)
SHORT_VECTORS_SEE_CONSTANTS(4)

VECTORS2(pow, real)
VECTORS2(powr, real)
EACH_WIDTH(SPLIT2, pown, real, real, int)
EACH_WIDTH(SPLIT2, rootn, real, real, int)
VECTORS1(cbrt, real)

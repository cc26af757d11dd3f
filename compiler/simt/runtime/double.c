/* The correctly rounded operations on doubles that libgcc lacks, for a device with no hardware for them. */
#include <stdbool.h>
#include <stdint.h>

typedef unsigned __int128 wide;

enum {
    FRACTION_BITS = 52,
    LEAST_EXPONENT = -1074, /* of a denormal's last bit */
};

enum direction {
    NEAREST_EVEN,
    NEAREST_AWAY,
    TO_ZERO,
    DOWN,
    UP,
};

union bits {
    double real;
    uint64_t integer;
};

/* The magnitude is significand * 2^exponent. */
struct number {
    wide significand;
    int exponent;
    bool negative;
};

static int top_bit(wide value) {
    return value >> 64 ? 127 - __builtin_clzll(value >> 64) : 63 - __builtin_clzll(value);
}

static struct number with_top_bit(struct number number, int position) {
    int shift = position - top_bit(number.significand);
    return (struct number){number.significand << shift, number.exponent - shift, number.negative};
}

/* For a finite value that is not zero. */
static struct number unpack(double value) {
    uint64_t bits = (union bits){value}.integer, implicit = 1ull << FRACTION_BITS;
    int field = (int)(bits >> FRACTION_BITS & 0x7ff);
    struct number number = {(bits & (implicit - 1)) | (field ? implicit : 0),
                            LEAST_EXPONENT + (field ? field - 1 : 0), bits >> 63};
    return with_top_bit(number, FRACTION_BITS);
}

/* Sets the last bit if any was lost. */
static wide shift_right_sticky(wide value, int shift) {
    return shift > 127 ? value != 0 : value >> shift | ((value >> shift << shift) != value);
}

static double round_to_double(struct number number) {
    number = with_top_bit(number, 127);
    int last = number.exponent + 127 - FRACTION_BITS;
    last = last < LEAST_EXPONENT ? LEAST_EXPONENT : last;
    uint64_t guarded = shift_right_sticky(number.significand, last - number.exponent - 2);
    uint64_t rounded = (guarded + 1 + (guarded >> 2 & 1)) >> 2;
    /* The implicit bit, and any carry from rounding, add themselves to the exponent field. */
    uint64_t field = last - LEAST_EXPONENT;
    uint64_t bits = field >= 0x7fe ? 0x7ffull << FRACTION_BITS : (field << FRACTION_BITS) + rounded;
    return (union bits){.integer = bits | (uint64_t)number.negative << 63}.real;
}

static bool is_ordinary(double value) {
    return ((union bits){value}.integer << 1) - 1 < (0x7ffull << (FRACTION_BITS + 1)) - 1;
}

double fma(double a, double b, double c) {
    if (!is_ordinary(a) || !is_ordinary(b))
        return a * b + c;
    if (!is_ordinary(c))
        return c == 0 ? a * b : c + c; /* which makes any NaN the canonical one */
    struct number x = unpack(a), y = unpack(b);
    wide product = (wide)(uint64_t)x.significand * (uint64_t)y.significand;
    x = with_top_bit((struct number){product, x.exponent + y.exponent, x.negative != y.negative}, 126);
    y = with_top_bit(unpack(c), 126);
    bool swap = y.exponent > x.exponent || (y.exponent == x.exponent && y.significand > x.significand);
    struct number large = swap ? y : x, small = swap ? x : y;
    wide addend = shift_right_sticky(small.significand, large.exponent - small.exponent);
    large.significand += large.negative == small.negative ? addend : -addend;
    return large.significand ? round_to_double(large) : 0;
}

double sqrt(double value) {
    uint64_t bits = (union bits){value}.integer;
    if (bits > 0x7ffull << FRACTION_BITS && bits != 1ull << 63)
        return __builtin_nan("");
    if (!is_ordinary(value))
        return value;
    struct number number = unpack(value);
    int odd = number.exponent & 1;
    /* One bit of the root for each two of the significand, which is at the top of `digits`. */
    uint64_t digits = (uint64_t)number.significand << (10 + odd), root = 0, rest = 0;
    for (int i = 0; i < 56; i++, digits <<= 2) {
        rest = rest << 2 | digits >> 62;
        uint64_t trial = root << 2 | 1;
        root = root << 1 | (rest >= trial);
        rest -= rest >= trial ? trial : 0;
    }
    return round_to_double((struct number){root | (rest != 0), (number.exponent - odd - 58) / 2, false});
}

/* That of libgcc keeps a NaN's payload, which the hardware does not. */
double __extendsfdf2(float value) {
    if (value != value)
        return __builtin_nan("");
    bool is_tiny = __builtin_fabsf(value) < 0x1p-126f;
    union {
        float real;
        uint32_t integer;
    } bits = {is_tiny ? value * 0x1p24f : value};
    uint32_t size = bits.integer << 1 >> 1, field = size >> 23;
    uint64_t bias = !field ? 0 : field == 0xff ? 0x700 : 1023 - 127 - (is_tiny ? 24 : 0);
    uint64_t wide_size = ((uint64_t)size << (FRACTION_BITS - 23)) + (bias << FRACTION_BITS);
    return (union bits){.integer = wide_size | (uint64_t)(bits.integer >> 31) << 63}.real;
}

static double make_whole(double value, enum direction direction) {
    uint64_t bits = (union bits){value}.integer, sign = bits & 1ull << 63, size = bits ^ sign;
    uint64_t half = (union bits){0.5}.integer, one = (union bits){1.0}.integer;
    bool outward = direction == (sign ? DOWN : UP);
    if (size >= (union bits){0x1p52}.integer)
        return value;
    if (size < one) {
        bool is_one = direction == NEAREST_EVEN   ? size > half
                      : direction == NEAREST_AWAY ? size >= half
                                                  : outward && size;
        return (union bits){.integer = sign | (is_one ? one : 0)}.real;
    }
    uint64_t unit = 1ull << (FRACTION_BITS - ((size - one) >> FRACTION_BITS));
    if (direction == NEAREST_EVEN || direction == NEAREST_AWAY)
        bits += unit / 2 - (direction == NEAREST_EVEN && !(bits & unit));
    else if (outward)
        bits += unit - 1;
    return (union bits){.integer = bits & -unit}.real;
}

double rint(double value) {
    return make_whole(value, NEAREST_EVEN);
}

double round(double value) {
    return make_whole(value, NEAREST_AWAY);
}

double trunc(double value) {
    return make_whole(value, TO_ZERO);
}

double floor(double value) {
    return make_whole(value, DOWN);
}

double ceil(double value) {
    return make_whole(value, UP);
}

/* With relaxed maths the optimiser makes these from comparisons. */
double fmin(double a, double b) {
    return a < b || b != b ? a : b;
}

double fmax(double a, double b) {
    return a > b || b != b ? a : b;
}

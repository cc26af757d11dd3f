/* The correctly rounded operations on doubles that libgcc lacks, for a device with no hardware for them. */
#include <stdbool.h>
#include <stdint.h>

typedef unsigned __int128 wide;

enum {
    FRACTION_BITS = 52,
    SPECIAL_FIELD = 0x7ff, /* the exponent of an infinity or a NaN */
    WORDS = sizeof(wide) / sizeof(uint32_t),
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

union float_bits {
    float real;
    uint32_t integer;
};

static uint64_t bits_of(double value) {
    return (union bits){value}.integer;
}

static int field_of(double value) {
    return (int)(bits_of(value) >> FRACTION_BITS & SPECIAL_FIELD);
}

/* A finite magnitude is significand * 2^(exponent - 1086). Unless it is denormal, the top bit is set. */
static uint64_t significand_of(double value) {
    return bits_of(value) << 12 >> 1 | (uint64_t)(field_of(value) != 0) << 63;
}

static int exponent_of(double value) {
    return field_of(value) + !field_of(value);
}

static uint32_t word_of(wide value, int index) {
    return (uint32_t)(value >> 32 * index);
}

/* By less than a word. The compiler's own shifts of `wide` are long calls. */
static wide shift_left(wide value, int shift) {
    wide result = word_of(value, 0) << shift;
    for (int i = 1; i < WORDS; i++)
        result |= (wide)(word_of(value, i) << shift | word_of(value, i - 1) >> 1 >> (31 - shift)) << 32 * i;
    return result;
}

/* By any distance. It sets the last bit if any was lost. */
static wide shift_right_sticky(wide value, int shift) {
    uint32_t lost = 0;
    for (shift = shift < 32 * WORDS ? shift : 32 * WORDS; shift >= 32; shift -= 32, value >>= 32)
        lost |= word_of(value, 0);
    lost |= word_of(value, 0) << 1 << (31 - shift);
    wide result = (wide)(word_of(value, WORDS - 1) >> shift) << 32 * (WORDS - 1);
    for (int i = 0; i < WORDS - 1; i++)
        result |= (wide)(word_of(value, i) >> shift | word_of(value, i + 1) << 1 << (31 - shift)) << 32 * i;
    return result | (lost != 0);
}

/* From a float's exponent; with no two ones together, the conversion cannot round up to the next. */
static int leading_zeros(uint32_t word) {
    return 127 + 31 - (int)((union float_bits){(float)(word & ~(word >> 1))}.integer >> 23);
}

/* The magnitude, which is not zero, is sum * 2^(room - 1149). It is denormal if it needs a shift beyond
 * `room`. */
static double round_to_double(wide sum, int room, bool negative) {
    for (; !word_of(sum, WORDS - 1) && room >= 32; room -= 32)
        sum <<= 32;
    int zeros = leading_zeros(word_of(sum, WORDS - 1)), shift = zeros < room ? zeros : room;
    sum = shift_left(sum, shift);
    uint64_t kept = (uint64_t)(sum >> 75), field = room - shift;
    uint32_t dropped = word_of(sum, 2) << 21 | ((uint64_t)sum != 0);
    /* The implicit bit, and any carry from rounding, add themselves to the exponent field. */
    uint64_t bits = (field << FRACTION_BITS) + kept + ((dropped | (kept & 1)) > 1U << 31);
    if (field >= SPECIAL_FIELD - 1)
        bits = bits_of(__builtin_inf());
    return (union bits){.integer = bits | (uint64_t)negative << 63}.real;
}

static bool is_ordinary(double value) {
    return field_of(value) != SPECIAL_FIELD && significand_of(value);
}

/* As in the hardware, no operand is normalized: the one with the lower exponent just moves right. */
double fma(double a, double b, double c) {
    if (!is_ordinary(a) || !is_ordinary(b))
        return a * b + c;
    if (field_of(c) == SPECIAL_FIELD)
        return c + c; /* which makes any NaN the canonical one */
    wide product = (wide)significand_of(a) * (significand_of(b) >> 1), addend = (wide)significand_of(c) << 63;
    int exponent = exponent_of(a) + exponent_of(b) - 1022, lead = exponent - exponent_of(c);
    bool subtracts = (bits_of(a) ^ bits_of(b) ^ bits_of(c)) >> 63, negative = bits_of(c) >> 63;
    wide sum = addend, follower = product;
    if (lead >= 0) {
        sum = product;
        follower = addend;
        negative ^= subtracts;
    } else {
        exponent -= lead;
        lead = -lead;
    }
    follower = shift_right_sticky(follower, lead);
    sum = subtracts ? sum - follower : sum + follower;
    if (subtracts && sum >> 127) {
        sum = -sum;
        negative = !negative;
    }
    return sum ? round_to_double(sum, exponent, negative) : 0;
}

double sqrt(double value) {
    if (bits_of(value) > bits_of(__builtin_inf()) && bits_of(value) != 1ull << 63)
        return __builtin_nan("");
    if (!is_ordinary(value))
        return value;
    uint64_t digits = significand_of(value), root = 0, rest = 0;
    int exponent = exponent_of(value) + 1023;
    for (; !(digits >> 63); exponent--)
        digits <<= 1;
    digits >>= !(exponent & 1);
    /* One bit of the root for each two of the significand, and one to round by. */
    for (int i = 0; i < FRACTION_BITS + 2; i++, digits <<= 2) {
        rest = rest << 2 | digits >> 62;
        uint64_t trial = root << 2 | 1;
        root = root << 1 | (rest >= trial);
        rest -= rest >= trial ? trial : 0;
    }
    /* A root is never denormal, and never a tie. */
    return (union bits){.integer = ((uint64_t)(exponent / 2 - 1) << FRACTION_BITS) + (root + 1) / 2}.real;
}

/* That of libgcc keeps a NaN's payload, which the hardware does not. */
double __extendsfdf2(float value) {
    if (value != value)
        return __builtin_nan("");
    bool is_tiny = __builtin_fabsf(value) < 0x1p-126f;
    union float_bits bits = {is_tiny ? value * 0x1p24f : value};
    uint32_t size = bits.integer << 1 >> 1, field = size >> 23;
    uint64_t bias = !field ? 0 : field == 0xff ? 0x700 : 1023 - 127 - (is_tiny ? 24 : 0);
    uint64_t wide_size = ((uint64_t)size << (FRACTION_BITS - 23)) + (bias << FRACTION_BITS);
    return (union bits){.integer = wide_size | (uint64_t)(bits.integer >> 31) << 63}.real;
}

static double make_whole(double value, enum direction direction) {
    uint64_t bits = bits_of(value), sign = bits & 1ull << 63, size = bits ^ sign;
    uint64_t half = bits_of(0.5), one = bits_of(1);
    bool outward = direction == (sign ? DOWN : UP);
    if (size >= bits_of(0x1p52))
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

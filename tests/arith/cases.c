/* Draws operands: special values, sparse bit patterns (which make ties), and related pairs and triples. */
#include "tests/arith/cases.h"

#include "tests/arith/reference.h"
#include "tests/support/check.h"

/* Each also stands for its negative as a float. */
static const uint32_t special_magnitudes[] = {
    0x00000000, 0x00000001, 0x00000002, 0x00400000, 0x007fffff, 0x00800000, 0x00800001, 0x33800000,
    0x3effffff, 0x3f000000, 0x3f7fffff, 0x3f800000, 0x3f800001, 0x3fc00000, 0x40200000, 0x4effffff,
    0x4f000000, 0x4f7fffff, 0x4f800000, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fc00000, 0x7fffffff,
};

#define SPECIALS (2 * (unsigned)WEFT_COUNT(special_magnitudes))

static uint32_t special_value(unsigned index) {
    return special_magnitudes[index / 2] | (index % 2 ? SIGN_BIT : 0);
}

unsigned special_operands_count(void) {
    return SPECIALS * SPECIALS * SPECIALS;
}

unsigned special_pairs_count(void) {
    return SPECIALS * SPECIALS;
}

struct operands special_operands(unsigned index) {
    return (struct operands){special_value(index % SPECIALS), special_value(index / SPECIALS % SPECIALS),
                             special_value(index / SPECIALS / SPECIALS % SPECIALS)};
}

/* Random bits, or a random field between runs of zeros or of ones. */
static uint32_t random_pattern(struct random *random) {
    uint32_t bits = random_u32(random);
    if (random_below(random, 3) == 0)
        return bits;
    bits >>= random_below(random, 32);
    bits <<= random_below(random, 2) ? random_below(random, 32) : 0;
    bits ^= random_below(random, 2) ? 1U << random_below(random, 32) : 0;
    return random_below(random, 3) ? bits : ~bits;
}

static uint32_t float_near(struct random *random, int exponent, int spread) {
    exponent += (int)random_below(random, 2 * spread + 1) - spread;
    exponent = exponent < 0 ? 0 : exponent;
    exponent = exponent > 254 ? 254 : exponent;
    uint32_t sign = random_u32(random) & SIGN_BIT;
    return sign | (uint32_t)exponent << 23 | (random_pattern(random) & 0x7fffff);
}

static uint32_t random_float(struct random *random) {
    switch (random_below(random, 12)) {
    case 0:
        return special_value(random_below(random, SPECIALS));
    case 1:
    case 2:
        return float_near(random, 0, 3);
    case 3:
    case 4:
    case 5:
        return float_near(random, 127, 127);
    default:
        return float_near(random, 137, 24);
    }
}

static int exponent_of(uint32_t bits) {
    return (int)(bits >> 23) & 0xff;
}

/* The same magnitude to within a few last places, with either sign. */
static uint32_t neighbour(struct random *random, uint32_t bits) {
    bits += random_below(random, 5) - 2;
    return bits ^ (random_u32(random) & SIGN_BIT);
}

/* A value that cancels the other, overlaps it in part, or has nothing to do with it. */
static uint32_t related_float(struct random *random, uint32_t other) {
    switch (random_below(random, 4)) {
    case 0:
        return neighbour(random, other);
    case 1:
        return float_near(random, exponent_of(other), 2);
    case 2:
        return float_near(random, exponent_of(other), 55);
    default:
        return random_float(random);
    }
}

/* An exponent at which results underflow or overflow. */
static int edge_exponent(struct random *random) {
    return random_below(random, 3) ? -10 : 254;
}

static struct operands fma_operands(struct random *random, enum fma_op op) {
    uint32_t a = random_float(random);
    if (op == FMA_ADD || op == FMA_SUB) {
        uint32_t b = related_float(random, a);
        return (struct operands){a, b, random_float(random)};
    }
    uint32_t b = random_below(random, 4)
                     ? random_float(random)
                     : float_near(random, edge_exponent(random) + 127 - exponent_of(a), 16);
    return (struct operands){a, b, related_float(random, to_bits(to_float(a) * to_float(b)))};
}

static struct operands integer_operands(struct random *random) {
    uint32_t a = random_pattern(random);
    uint32_t b = random_pattern(random);
    if (random_below(random, 4) == 0 && b != 0)
        a = a / b * b + random_below(random, 3) - 1;
    return (struct operands){a, b, 0};
}

/* Some quotients and roots are exact, or miss by the least amount. */
static struct operands float_divider_operands(struct random *random, enum div_op op) {
    uint32_t a = random_float(random);
    uint32_t b = random_below(random, 4)
                     ? random_float(random)
                     : float_near(random, exponent_of(a) + 127 - edge_exponent(random), 16);
    if (random_below(random, 3) == 0)
        a = neighbour(random, to_bits(to_float(b) * to_float(op == DIV_SQRT ? b : a)));
    if (op == DIV_SQRT && random_below(random, 8))
        a &= ~SIGN_BIT;
    return (struct operands){a, b, 0};
}

struct operands random_operands(struct random *random, enum unit unit, unsigned op) {
    if (unit == UNIT_FMA)
        return fma_operands(random, op);
    if (unit == UNIT_DIVIDER && op >= DIV_FLOAT)
        return float_divider_operands(random, op);
    if (unit == UNIT_FLOAT_MISC && op < FLOAT_FROM_INT) {
        uint32_t a = random_float(random);
        return (struct operands){a, related_float(random, a), 0};
    }
    return integer_operands(random);
}

/* Checks weft_double bit for bit, and to the cycle, against the host's arithmetic.
 * An argument asks for that many million random cases. */
#include "tests/arith/cases.h"
#include "tests/arith/reference.h"
#include "tests/support/check.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HISTORY 32 /* cycles; more than any latency */
#define SIGN (UINT64_C(1) << 63)
#define FRACTION ((UINT64_C(1) << 52) - 1)

/* As in weft_arith_pkg.sv. */
enum double_op {
    DOUBLE_FMA,
    DOUBLE_ADD,
    DOUBLE_SUB,
    DOUBLE_MUL,
    DOUBLE_COMPARE,
    DOUBLE_DIVIDE,
    DOUBLE_SQRT,
    DOUBLE_FROM_FLOAT,
    DOUBLE_FROM_LONG,
    DOUBLE_FROM_ULONG,
    DOUBLE_TO_FLOAT,
    DOUBLE_TO_INT,
    DOUBLE_TO_UINT,
    DOUBLE_TO_LONG,
    DOUBLE_TO_ULONG,
    DOUBLE_OPS
};

struct operation {
    bool valid;
    enum double_op op;
    enum rounding rounding;
    uint64_t a, b, c;
    uint8_t tag, floats;
};

struct run {
    struct bench *bench;
    struct random random;
    uint64_t cycle;
    struct operation due[HISTORY];
};

static uint64_t random_cases = 2000000;

/* Each also stands for its negative. */
static const double special_magnitudes[] = {
    0,
    0x1p-1074,
    0x1p-1073,
    0x1p-1023,
    0x0.fffffffffffffp-1022,
    0x1p-1022,
    0x1.0000000000001p-1022,
    0x1p-150,
    0x1.fffffep-127,
    0x1p-53,
    0x1.fffffffffffffp-2,
    0.5,
    0x1.fffffffffffffp-1,
    1,
    0x1.0000000000001p0,
    1.5,
    2.5,
    0x1p31 - 0.5,
    0x1p31,
    0x1p32 - 0.5,
    0x1p32,
    0x1.fffffffffffffp62,
    0x1p63,
    0x1p64,
    0x1.ffffffp127,
    0x1p128,
    0x1.fffffffffffffp1023,
    INFINITY,
    NAN,
};

#define SPECIALS (2 * (unsigned)WEFT_COUNT(special_magnitudes))

static double real(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Every NaN becomes the canonical one. */
static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? UINT64_C(0x7ff8000000000000) : bits;
}

static uint64_t special_value(unsigned index) {
    return bits_of(special_magnitudes[index % SPECIALS / 2]) | (index % 2 ? SIGN : 0);
}

static long double narrow_in_mode(long double exact, bool to_float, int mode) {
    fesetround(mode);
    volatile long double source = exact;
    volatile long double rounded = to_float ? (float)source : (double)source;
    fesetround(FE_TONEAREST);
    return rounded;
}

/* A long double holds any double or 64-bit integer. The host has no mode that sends ties away from zero. */
static long double narrow(long double exact, bool to_float, enum rounding rounding) {
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD, FE_TONEAREST};
    if (rounding == ROUND_NEAREST_AWAY) {
        long double below = narrow_in_mode(exact, to_float, FE_DOWNWARD);
        long double above = narrow_in_mode(exact, to_float, FE_UPWARD);
        if (exact - below == above - exact)
            return signbit(exact) ? below : above;
    }
    return narrow_in_mode(exact, to_float, modes[rounding]);
}

/* A NaN counts as the infinity of its sign. */
static uint64_t to_integer(double value, enum rounding rounding, long double least, long double most) {
    static double (*const whole[])(double) = {rint, trunc, floor, ceil, round};
    long double result = isnan(value) ? copysign(INFINITY, value) : whole[rounding](value);
    result = fminl(fmaxl(result, least), most);
    return result < 0 ? (uint64_t)(int64_t)result : (uint64_t)result;
}

static bool takes_floats(enum double_op op) {
    return op <= DOUBLE_MUL || op == DOUBLE_DIVIDE;
}

static double operand(const struct operation *operation, uint64_t bits, unsigned index) {
    return takes_floats(operation->op) && operation->floats >> index & 1 ? to_float(bits) : real(bits);
}

static uint64_t expected_result(const struct operation *operation) {
    double a = operand(operation, operation->a, 0), b = operand(operation, operation->b, 1),
           c = operand(operation, operation->c, 2);
    switch (operation->op) {
    case DOUBLE_FMA:
        return bits_of(fma(b, c, a));
    case DOUBLE_ADD:
        return bits_of(a + b);
    case DOUBLE_SUB:
        return bits_of(a - b);
    case DOUBLE_MUL:
        return bits_of(b * c);
    case DOUBLE_COMPARE:
        return (a == b) | (a > b) << 1 | (a < b) << 2 | !!isunordered(a, b) << 3 | !!isnan(b) << 4;
    case DOUBLE_DIVIDE:
        return bits_of(a / b);
    case DOUBLE_SQRT:
        return bits_of(sqrt(a));
    case DOUBLE_FROM_FLOAT:
        return bits_of(to_float(operation->a));
    case DOUBLE_FROM_LONG:
        return bits_of((double)narrow((int64_t)operation->a, false, operation->rounding));
    case DOUBLE_FROM_ULONG:
        return bits_of((double)narrow(operation->a, false, operation->rounding));
    case DOUBLE_TO_FLOAT:
        return to_bits((float)narrow(a, true, operation->rounding));
    case DOUBLE_TO_INT:
        return (uint32_t)to_integer(a, operation->rounding, INT32_MIN, INT32_MAX);
    case DOUBLE_TO_UINT:
        return to_integer(a, operation->rounding, 0, UINT32_MAX);
    case DOUBLE_TO_LONG:
        return to_integer(a, operation->rounding, INT64_MIN, INT64_MAX);
    default:
        return to_integer(a, operation->rounding, 0, UINT64_MAX);
    }
}

static void check_outputs(const struct operation *due, const struct bench_outputs *outputs) {
    assert_int_equal(outputs->valid, due->valid);
    if (!due->valid)
        return;
    assert_int_equal(outputs->tag, due->tag);
    bool one_word = due->op == DOUBLE_COMPARE || (due->op >= DOUBLE_TO_FLOAT && due->op <= DOUBLE_TO_UINT);
    uint64_t result = outputs->results[0] | (one_word ? 0 : (uint64_t)outputs->results[1] << 32);
    uint64_t expected = expected_result(due);
    if (result != expected)
        fail_msg("operation %u, rounding %u, floats %u, on %016" PRIx64 " %016" PRIx64 " %016" PRIx64
                 " gave %016" PRIx64 ", not %016" PRIx64,
                 due->op, due->rounding, due->floats, due->a, due->b, due->c, result, expected);
}

/* Runs one cycle, and checks the operation that is due. A reset drops all that are under way. */
static void step(struct run *run, struct operation operation, bool reset) {
    struct bench_inputs inputs = {reset,
                                  operation.valid,
                                  operation.op,
                                  operation.rounding,
                                  operation.tag,
                                  {{operation.a, operation.b, operation.c},
                                   {operation.a >> 32, operation.b >> 32, operation.c >> 32},
                                   {operation.floats, 0, 0}}};
    struct bench_outputs outputs = bench_step(run->bench, UNIT_DOUBLE, &inputs);
    if (reset)
        memset(run->due, 0, sizeof run->due);
    struct operation *due = &run->due[++run->cycle % HISTORY];
    check_outputs(due, &outputs);
    due->valid = false;
}

static void idle(struct run *run, unsigned cycles) {
    while (cycles--)
        step(run, (struct operation){0}, false);
}

/* Starts the operation as soon as its result will not meet another. */
static void start(struct run *run, enum double_op op, uint64_t a, uint64_t b, uint64_t c, unsigned floats) {
    struct operation operation = {true, op, random_below(&run->random, ROUNDINGS), a,
                                  b,    c,  random_below(&run->random, 256),       floats};
    unsigned latency = op == DOUBLE_DIVIDE || op == DOUBLE_SQRT ? bench_double_divide_latency(run->bench)
                                                                : bench_latency(run->bench, UNIT_DOUBLE);
    while (run->due[(run->cycle + latency) % HISTORY].valid)
        idle(run, 1);
    run->due[(run->cycle + latency) % HISTORY] = operation;
    step(run, operation, false);
}

/* Random bits, or a random field between runs of zeros or of ones, which make ties. */
static uint64_t random_pattern(struct random *random) {
    uint64_t bits = random_u64(random);
    if (random_below(random, 3) == 0)
        return bits;
    bits >>= random_below(random, 64);
    bits <<= random_below(random, 2) ? random_below(random, 64) : 0;
    bits ^= random_below(random, 2) ? UINT64_C(1) << random_below(random, 64) : 0;
    return random_below(random, 3) ? bits : ~bits;
}

static int exponent_of(uint64_t bits) {
    return (int)(bits >> 52) & 0x7ff;
}

static uint64_t double_near(struct random *random, int exponent, int spread) {
    exponent += (int)random_below(random, 2 * spread + 1) - spread;
    uint64_t field = exponent < 0 ? 0 : exponent > 2046 ? 2046 : exponent;
    uint64_t sign = random_below(random, 2) ? SIGN : 0;
    return sign | field << 52 | (random_pattern(random) & FRACTION);
}

static uint64_t random_double(struct random *random) {
    /* Denormals, anything, the ends of a float's range, and the range of integers. */
    static const int ranges[][2] = {{0, 3},    {0, 60},    {1023, 1023}, {1023, 1023}, {885, 16},
                                    {1150, 2}, {1054, 36}, {1054, 36},   {1023, 3}};
    unsigned kind = random_below(random, WEFT_COUNT(ranges) + 1);
    if (kind < WEFT_COUNT(ranges))
        return double_near(random, ranges[kind][0], ranges[kind][1]);
    /* The last bit makes a signalling NaN of an infinity. */
    uint64_t special = special_value(random_below(random, SPECIALS));
    return special | random_below(random, 2);
}

/* A value that cancels the other, overlaps it in part, or has nothing to do with it. */
static uint64_t related_double(struct random *random, uint64_t other) {
    switch (random_below(random, 4)) {
    case 0:
        other += (uint64_t)random_below(random, 5) - 2;
        return other ^ (random_below(random, 2) ? SIGN : 0);
    case 1:
        return double_near(random, exponent_of(other), 2);
    case 2:
        return double_near(random, exponent_of(other), 130);
    default:
        return random_double(random);
    }
}

static void start_random(struct run *run, enum double_op op) {
    struct random *random = &run->random;
    uint64_t b = random_double(random), c = random_double(random);
    /* Some products and quotients underflow or overflow. */
    int edge = random_below(random, 3) ? -25 : 2046;
    if (random_below(random, 4) == 0)
        c = double_near(random, op == DOUBLE_DIVIDE ? edge : edge + 1023 - exponent_of(b), 32);
    uint64_t a = random_double(random);
    if (op == DOUBLE_FMA || op == DOUBLE_DIVIDE)
        a = related_double(random, bits_of(real(b) * real(c)));
    else if (op <= DOUBLE_COMPARE)
        a = related_double(random, b);
    else if (op == DOUBLE_SQRT)
        a = related_double(random, bits_of(real(b) * real(b))) &
            (random_below(random, 8) ? ~SIGN : UINT64_MAX);
    else if (op == DOUBLE_FROM_FLOAT)
        a = b << 32 | random_operands(random, UNIT_FMA, FMA_ADD).a;
    else if (op <= DOUBLE_FROM_ULONG)
        a = random_pattern(random);
    start(run, op, a, b, c, takes_floats(op) ? 0 : random_below(random, 8));
}

/* Many of the floats are denormal. Where a is one, a double b is often such that b * c is near it. */
static void start_with_floats(struct run *run, enum double_op op) {
    struct random *random = &run->random;
    unsigned floats = random_between(random, op == DOUBLE_FMA ? 2 : 1, 7);
    struct operands words = random_operands(random, UNIT_FMA, op == DOUBLE_FMA ? FMA_MADD : FMA_ADD);
    if (op == DOUBLE_FMA)
        words = (struct operands){words.c, words.a, words.b};
    double a = to_float(words.a), b = to_float(words.b), c = to_float(words.c);
    double wanted_b = op == DOUBLE_FMA ? a / c : a, wanted_a = op == DOUBLE_FMA ? b * c : b;
    start(run, op, floats & 1 ? words.a : related_double(random, bits_of(wanted_a)),
          floats & 2 ? words.b : related_double(random, bits_of(wanted_b)),
          floats & 4 ? words.c : related_double(random, bits_of(a / b)), floats);
}

static void test_special_values(void **state) {
    for (enum double_op op = 0; op < DOUBLE_OPS; op++) {
        unsigned count = SPECIALS * SPECIALS * (op == DOUBLE_FMA ? SPECIALS : 1);
        for (unsigned i = 0; i < count; i++)
            start(*state, op, special_value(i), special_value(i / SPECIALS),
                  special_value(op == DOUBLE_FMA ? i / SPECIALS / SPECIALS : i), 0);
    }
    idle(*state, HISTORY);
}

/* Operations follow each other at once, after bubbles, on an empty pipeline, and after a reset. */
static void test_random_values(void **state) {
    struct run *run = *state;
    for (uint64_t i = 0; i < random_cases; i++) {
        enum double_op op =
            random_below(&run->random, 4) ? random_below(&run->random, DOUBLE_OPS) : DOUBLE_FMA;
        (takes_floats(op) && random_below(&run->random, 3) == 0 ? start_with_floats : start_random)(run, op);
        if (random_below(&run->random, 200) == 0)
            idle(run, random_below(&run->random, HISTORY));
        if (random_below(&run->random, 5000) == 0)
            step(run, (struct operation){0}, true);
    }
    idle(run, HISTORY);
}

/* Divisors that agree in 16 fraction bits share a reciprocal. Its error is worst for the first and the last
 * of them, and counts most in the largest quotient. Radicands agree in 15, and the exponent's last. */
static void test_every_reciprocal(void **state) {
    const uint64_t one = bits_of(1), largest = bits_of(2) - 1;
    for (uint64_t key = 0; key < 1U << 16; key++) {
        start(*state, DOUBLE_DIVIDE, largest, one + (key << 36), 0, 0);
        start(*state, DOUBLE_DIVIDE, largest, one + ((key + 1) << 36) - 1, 0, 0);
        start(*state, DOUBLE_SQRT, one + (key << 37), 0, 0, 0);
        start(*state, DOUBLE_SQRT, one + ((key + 1) << 37) - 1, 0, 0, 0);
    }
    idle(*state, HISTORY);
}

static int set_up(void **state) {
    static struct run run;
    run = (struct run){.bench = bench_create(), .random = {UNIT_DOUBLE}};
    step(&run, (struct operation){0}, true);
    *state = &run;
    return 0;
}

static int tear_down(void **state) {
    bench_destroy(((struct run *)*state)->bench);
    return 0;
}

int main(int argc, char **argv) {
    if (argc > 1)
        random_cases = 1000000 * strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_special_values),
        cmocka_unit_test(test_random_values),
        cmocka_unit_test(test_every_reciprocal),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

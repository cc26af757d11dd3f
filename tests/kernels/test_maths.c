/* Holds the maths built-ins of maths.def to their error limits, for float and double, scalars and vectors.
   usage: test_kernels_maths [SAMPLES]
   Vectors of doubles take long, and run only if SAMPLES is given. */
#include "tests/kernels/reals.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* A multiple of 64. Doubles get an eighth, since the device computes them in software. */
static size_t samples = 256;

/* These follow OpenCL's rules for signs of zero and special values, where the host has no such function. */
static long double sin_pi(long double x) {
    long double turn = remainderl(x, 2);
    if (turn == truncl(turn))
        return copysignl(0, x);
    return sinl(M_PIl * (fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn));
}

static long double cos_pi(long double x) {
    return sinl(M_PIl * (0.5L - fabsl(remainderl(x, 2))));
}

static long double pow_r(long double x, long double y) {
    bool undefined =
        x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
    return undefined ? NAN : powl(fabsl(x), y);
}

static long double root_n(long double x, int n) {
    if (n == 0 || (x < 0 && n % 2 == 0))
        return NAN;
    return copysignl(powl(fabsl(x), 1.0L / n), n % 2 ? x : 1);
}

static long double fraction_of(long double x, const struct format *format) {
    if (x == 0 || !isfinite(x))
        return isnan(x) ? x : copysignl(0, x);
    return fminl(rounded(x - floorl(x), format), 1 - ldexpl(1, -format->digits));
}

/* It is 0 at the poles. */
static long double gamma_sign(long double x) {
    return x > 0 ? 1 : !(x > floorl(x)) ? 0 : fmodl(floorl(x), 2) == 0 ? 1 : -1;
}

static long double low_quotient(long double x, long double y) {
    long double rest = remainderl(x, y), size = fabsl(y);
    if (isnan(rest) || isinf(y))
        return 0;
    int quotient = (int)lrintl((fmodl(fabsl(x), 128 * size) - (signbit(x) ? -rest : rest)) / size) % 128;
    return !signbit(x) == !signbit(y) ? quotient : -quotient;
}

#define MATHS(name, device, host, ...)                                                                       \
    static long double host_##name(long double x, long double y, long double z, int n,                       \
                                   const struct format *format) {                                            \
        (void)y, (void)z, (void)n, (void)format;                                                             \
        return host;                                                                                         \
    }
#include "tests/kernels/maths.def"
#undef MATHS

static const struct function {
    const char *name, *kernel;
    long double (*host)(long double x, long double y, long double z, int n, const struct format *format);
    double limits[2];
} functions[] = {
#define MATHS(name, device, host, ...) {#name, "test_" #name, host_##name, {__VA_ARGS__}},
#include "tests/kernels/maths.def"
#undef MATHS
};

static const char source[] = "#define BIT(truth, weight) to_real((truth) & 1) * weight\n"
#define MATHS(name, device, ...)                                                                             \
    "kernel void test_" #name "(global real *results, global const real *operands, global const ints *ns) {" \
    "    size_t me = get_global_id(0), all = get_global_size(0);"                                            \
    "    real x = operands[me], y = operands[all + me], z = operands[2 * all + me], part;"                   \
    "    ints n = ns[me], whole;"                                                                            \
    "    results[me] = " #device ";"                                                                         \
    "}\n"
#include "tests/kernels/maths.def"
#undef MATHS
    ;

enum {
    SPECIALS = 32
};

static double special(const struct format *format, size_t index) {
    double least = ldexp(1, format->least_exponent - format->digits), step = ldexp(1, -format->digits);
    const double sizes[SPECIALS / 2] = {0,
                                        INFINITY,
                                        NAN,
                                        1,
                                        0.5,
                                        2.5,
                                        3,
                                        least,
                                        3 * least,
                                        ldexp(1, format->least_exponent - 1),
                                        ldexp(1 - step, format->most_exponent),
                                        1 - step,
                                        1 + 2 * step,
                                        0.5 / step + 1,
                                        0x1p31,
                                        2};
    return copysign(sizes[index / 2 % WEFT_COUNT(sizes)], index % 2 ? -1 : 1);
}

/* Ordinary numbers, numbers of any size, and near neighbours of the places where functions turn. */
static double draw_operand(const struct format *format, struct random *random) {
    double sign = random_chance(random, 50) ? -1 : 1, fraction = random_fraction(random);
    double near_one =
        1 + ldexp(2 * random_fraction(random) - 1, -(int)random_below(random, format->digits + 8));
    switch (random_below(random, 8)) {
    case 0:
        return special(format, random_below(random, SPECIALS));
    case 1:
    case 2:
        return ldexp(sign * fraction, any_exponent(format, random));
    case 3:
        return sign * near_one * random_below(random, 1 << random_below(random, 12)) / 2;
    case 4:
        return sign * near_one * random_below(random, 1 << random_below(random, 24)) * M_PI_2;
    default:
        return ldexp(sign * fraction, (int)random_below(random, 16) - 4);
    }
}

static int draw_integer(const struct format *format, struct random *random) {
    static const int edges[] = {INT_MIN, INT_MAX, INT_MIN + 1, 0x1000001, -70000};
    return random_chance(random, 10)   ? RANDOM_PICK(random, edges)
           : random_chance(random, 40) ? any_exponent(format, random) * (int)random_between(random, 1, 2)
                                       : (int)random_below(random, 25) - 12;
}

struct operands {
    size_t count;
    void *reals; /* every x, then every y, then every z */
    int *integers;
};

/* The first half walks through the pairs of special values, and has each as x early on. */
static struct operands draw_operands(const struct format *format, size_t count, uint64_t seed) {
    struct operands operands = {count, test_calloc(3 * count, sizeof(double)),
                                test_calloc(count, sizeof(int))};
    struct random random = {seed};
    for (size_t i = 0; i < count; i++) {
        bool is_special = i < count / 2 && i < (size_t)SPECIALS * SPECIALS;
        set_number(format, operands.reals, i,
                   is_special ? special(format, i) : draw_operand(format, &random));
        set_number(format, operands.reals, count + i,
                   is_special ? special(format, 5 * i + i / SPECIALS) : draw_operand(format, &random));
        set_number(format, operands.reals, 2 * count + i, draw_operand(format, &random));
        operands.integers[i] = draw_integer(format, &random);
    }
    return operands;
}

static bool is_within_limit(const struct format *format, const struct function *function,
                            struct operands operands, const void *results) {
    for (size_t i = 0; i < operands.count; i++) {
        long double x = number_at(format, operands.reals, i),
                    y = number_at(format, operands.reals, operands.count + i),
                    z = number_at(format, operands.reals, 2 * operands.count + i);
        long double seen = number_at(format, results, i),
                    exact = function->host(x, y, z, operands.integers[i], format);
        long double error = error_in_ulps(format, seen, exact);
        if (error > function->limits[format->wide]) {
            print_error("%s of x=%a y=%a z=%a n=%d is %a, not %.20Lg: %.3Lg ulps\n", function->name,
                        (double)x, (double)y, (double)z, operands.integers[i], (double)seen, exact, error);
            return false;
        }
    }
    return true;
}

static void check_type(const struct fixture *fixture, const struct format *format, unsigned lanes) {
    char options[128];
    unsigned suffix = lanes > 1 ? lanes : 0;
    snprintf(options, sizeof options, "-D real=%s%.0u -D ints=int%.0u -D to_real=convert_%s%.0u",
             format->name, suffix, suffix, format->name, suffix);
    cl_program program = build_program(fixture, source, options);
    size_t count = format->wide ? samples / 8 : samples, bytes = count * number_bytes(format);
    struct operands operands = draw_operands(format, count, lanes);
    void *results = test_calloc(bytes, 1);
    int failures = 0;
    for (const struct function *function = functions; function < functions + WEFT_COUNT(functions);
         function++) {
        run_kernel_named(fixture, program, function->kernel, RANGE(count / lanes, 0),
                         ARGUMENTS(MEMORY(results, bytes), MEMORY(operands.reals, 3 * bytes),
                                   MEMORY(operands.integers, count * sizeof(int))));
        failures += !is_within_limit(format, function, operands, results);
    }
    test_free(results);
    test_free(operands.reals);
    test_free(operands.integers);
    assert_cl(clReleaseProgram(program));
    assert_int_equal(failures, 0);
}

static void floats_are_within_their_limits(void **state) {
    check_type(*state, &floats, 1);
}

static void vectors_of_floats_are_within_their_limits(void **state) {
    check_type(*state, &floats, 2);
}

static void doubles_are_within_their_limits(void **state) {
    check_type(*state, &doubles, 1);
}

static void vectors_of_doubles_are_within_their_limits(void **state) {
    check_type(*state, &doubles, 2);
}

int main(int argc, char **argv) {
    if (argc > 1)
        samples = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_within_their_limits),
        cmocka_unit_test(vectors_of_floats_are_within_their_limits),
        cmocka_unit_test(doubles_are_within_their_limits),
    };
    const struct CMUnitTest long_tests[] = {cmocka_unit_test(vectors_of_doubles_are_within_their_limits)};
    int failures = run_on_device(tests);
    return failures + (argc > 1 ? run_on_device(long_tests) : 0);
}

/* Holds the maths built-ins of maths.def to their error limits, for float and for double. */
#include "tests/kernels/common.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_SAMPLES = 256,
    OPERANDS = 3
};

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

#define MATHS(name, device, host, ...)                                                                       \
    static long double host_##name(long double x, long double y, long double z, int n) {                     \
        (void)y, (void)z, (void)n;                                                                           \
        return host;                                                                                         \
    }
#include "tests/kernels/maths.def"
#undef MATHS

static const struct function {
    const char *name, *kernel;
    long double (*host)(long double x, long double y, long double z, int n);
    double limits[2];
} functions[] = {
#define MATHS(name, device, host, ...) {#name, "test_" #name, host_##name, {__VA_ARGS__}},
#include "tests/kernels/maths.def"
#undef MATHS
};

static const char source[] =
#define MATHS(name, device, ...)                                                                             \
    "kernel void test_" #name "(global real *results, global const real *operands, global const int *ns) {"  \
    "    size_t me = get_global_id(0);"                                                                      \
    "    real x = operands[3 * me], y = operands[3 * me + 1], z = operands[3 * me + 2], part;"               \
    "    int n = ns[me], whole;"                                                                             \
    "    results[me] = " #device ";"                                                                         \
    "}\n"
#include "tests/kernels/maths.def"
#undef MATHS
    ;

struct format {
    const char *options;
    bool wide;
    int digits, least_exponent, most_exponent;
    size_t samples;
};

union numbers {
    float narrow[OPERANDS * MOST_SAMPLES];
    double wide[OPERANDS * MOST_SAMPLES];
};

static long double number_at(const struct format *format, const union numbers *numbers, size_t index) {
    return format->wide ? numbers->wide[index] : numbers->narrow[index];
}

/* Each special value comes once as x; then ordinary numbers, with some of any size and some special. */
static double draw_operand(const struct format *format, struct random *random, size_t index) {
    const double specials[] = {0,
                               -0.0,
                               1,
                               -1,
                               0.5,
                               -2.5,
                               3,
                               INFINITY,
                               -INFINITY,
                               NAN,
                               ldexp(3, format->least_exponent - format->digits),
                               ldexp(0.75, format->most_exponent)};
    if (index % OPERANDS == 0 && index / OPERANDS < COUNT(specials))
        return specials[index / OPERANDS];
    if (index % OPERANDS && random_chance(random, 15))
        return specials[random_below(random, COUNT(specials))];
    int exponent = (int)random_below(random, 10) - 3;
    if (random_chance(random, 25))
        exponent = (int)random_below(random, 2 * format->most_exponent) - format->most_exponent;
    return ldexp(2 * random_fraction(random) - 1, exponent);
}

static long double error_in_ulps(const struct format *format, long double seen, long double exact) {
    if (isnan(exact) || isnan(seen))
        return isnan(exact) && isnan(seen) ? 0 : INFINITY;
    long double rounded = format->wide ? (double)exact : (float)exact;
    if (exact == 0 || isinf(exact) || isinf(rounded) || isinf(seen))
        return seen == rounded && !signbit(seen) == !signbit(rounded) ? 0 : INFINITY;
    int exponent = ilogbl(exact) + 1;
    if (exponent < format->least_exponent)
        exponent = format->least_exponent;
    return ldexpl(fabsl(seen - exact), format->digits - exponent);
}

static bool is_within_limit(const struct fixture *fixture, cl_program program, const struct format *format,
                            const struct function *function) {
    struct random random = {format->digits};
    union numbers operands = {0}, results = {0};
    int ns[MOST_SAMPLES] = {0};
    for (size_t i = 0; i < OPERANDS * format->samples; i++) {
        double operand = draw_operand(format, &random, i);
        if (format->wide)
            operands.wide[i] = operand;
        else
            operands.narrow[i] = (float)operand;
        ns[i / OPERANDS] = (int)random_below(&random, 25) - 12;
    }
    run_kernel_named(
        fixture, program, function->kernel, RANGE(format->samples, 0),
        ARGUMENTS(MEMORY(&results, sizeof results), MEMORY(&operands, sizeof operands), ARRAY(ns)));

    for (size_t i = 0; i < format->samples; i++) {
        long double x = number_at(format, &operands, OPERANDS * i),
                    y = number_at(format, &operands, OPERANDS * i + 1),
                    z = number_at(format, &operands, OPERANDS * i + 2);
        long double seen = number_at(format, &results, i), exact = function->host(x, y, z, ns[i]);
        long double error = error_in_ulps(format, seen, exact);
        if (error > function->limits[format->wide]) {
            print_error("%s of x=%.17Lg y=%.17Lg z=%.17Lg n=%d is %.17Lg, not %.17Lg: %.3Lg ulps\n",
                        function->name, x, y, z, ns[i], seen, exact, error);
            return false;
        }
    }
    return true;
}

static void check_format(const struct fixture *fixture, struct format format) {
    cl_program program = build_program(fixture, source, format.options);
    int failures = 0;
    for (size_t i = 0; i < COUNT(functions); i++)
        failures += !is_within_limit(fixture, program, &format, &functions[i]);
    assert_cl(clReleaseProgram(program));
    assert_int_equal(failures, 0);
}

static void floats_are_within_their_limits(void **state) {
    check_format(*state, (struct format){"-D real=float", false, FLT_MANT_DIG, FLT_MIN_EXP, FLT_MAX_EXP,
                                         MOST_SAMPLES});
}

/* Fewer samples, since the device computes doubles in software. */
static void doubles_are_within_their_limits(void **state) {
    check_format(*state, (struct format){"-D real=double", true, DBL_MANT_DIG, DBL_MIN_EXP, DBL_MAX_EXP, 48});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_within_their_limits),
        cmocka_unit_test(doubles_are_within_their_limits),
    };
    return run_on_device(tests);
}

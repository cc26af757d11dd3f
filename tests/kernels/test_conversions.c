/* convert_* in each rounding mode, on scalars and on vectors, against the host. */
#include "tests/kernels/common.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum {
    SAMPLES = 64
};

static const struct mode {
    const char *suffix;
    int host;
} modes[] = {{"rte", FE_TONEAREST}, {"rtz", FE_TOWARDZERO}, {"rtp", FE_UPWARD}, {"rtn", FE_DOWNWARD}};

/* Each result is stored twice: by the scalar function, and by the one for vectors of four. */
#define CONVERSIONS                                                                                          \
    "#define JOIN(a, b) a##b\n"                                                                              \
    "#define IN_MODE(function, mode) JOIN(function##_, mode)\n"                                              \
    "#define CONVERT(row, type, saturation, from, x) {                                                 \\\n" \
    "    results[row * 128 + 2 * me] = IN_MODE(convert_##type##saturation, MODE)(x);                   \\\n" \
    "    results[row * 128 + 2 * me + 1] =                                                             \\\n" \
    "        IN_MODE(convert_##type##4##saturation, MODE)((from##4)(1, 2, x, 3)).z; }\n"

static void run_in_mode(const struct fixture *fixture, const char *source, const struct mode *mode,
                        const struct argument *arguments) {
    char options[32];
    snprintf(options, sizeof options, "-D MODE=%s", mode->suffix);
    cl_program program = build_program(fixture, source, options);
    run_kernel_named(fixture, program, "test", RANGE(SAMPLES, 0), arguments);
    assert_cl(clReleaseProgram(program));
}

static void fill_reals(double *reals) {
    static const double edges[] = {0,       0.5,    -0.5,    1.5,      2.5,       -2.5,
                                   127.5,   -128.5, 65535.5, 0x1p31,   -0x1p31,   0x1p32,
                                   -0x1p63, 0x1p63, 0x1p64,  INFINITY, -INFINITY, NAN};
    struct random random = {1};
    for (size_t i = 0; i < SAMPLES; i++) {
        int exponent = (int)random_below(&random, 66);
        reals[i] = i < WEFT_COUNT(edges) ? edges[i] : ldexp(2 * random_fraction(&random) - 1, exponent);
    }
}

static uint64_t saturate(double real, const struct mode *mode, long double least, long double most) {
    fesetround(mode->host);
    volatile long double whole = nearbyintl(real);
    fesetround(FE_TONEAREST);
    whole = isnan(whole) ? 0 : fminl(fmaxl(whole, least), most);
    return whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

static void reals_saturate_to_integers(void **state) {
    static const char source[] = CONVERSIONS SOURCE(
        kernel void test(global ulong *results, global const double *reals) {
            size_t me = get_global_id(0);
            double wide = reals[me];
            float narrow = wide;
            CONVERT(0, char, _sat, float, narrow)    CONVERT(1, char, _sat, double, wide)
            CONVERT(2, ushort, _sat, float, narrow)  CONVERT(3, ushort, _sat, double, wide)
            CONVERT(4, int, _sat, float, narrow)     CONVERT(5, int, _sat, double, wide)
            CONVERT(6, uint, _sat, float, narrow)    CONVERT(7, uint, _sat, double, wide)
            CONVERT(8, long, _sat, float, narrow)    CONVERT(9, long, _sat, double, wide)
            CONVERT(10, ulong, _sat, float, narrow)  CONVERT(11, ulong, _sat, double, wide)
        });
    static const long double ranges[][2] = {{INT8_MIN, INT8_MAX},   {0, UINT16_MAX},
                                            {INT32_MIN, INT32_MAX}, {0, UINT32_MAX},
                                            {INT64_MIN, INT64_MAX}, {0, UINT64_MAX}};
    double reals[SAMPLES];
    uint64_t results[2 * WEFT_COUNT(ranges)][SAMPLES][2];
    int failures = 0;
    fill_reals(reals);
    for (const struct mode *mode = modes; mode < modes + WEFT_COUNT(modes); mode++) {
        run_in_mode(*state, source, mode, ARGUMENTS(ARRAY(results), ARRAY(reals)));
        for (size_t at = 0; at < WEFT_COUNT(results) * SAMPLES; at++) {
            size_t row = at / SAMPLES, i = at % SAMPLES;
            double real = row % 2 ? reals[i] : (float)reals[i];
            uint64_t expected = saturate(real, mode, ranges[row / 2][0], ranges[row / 2][1]),
                     *seen = results[row][i];
            if (seen[0] != expected || seen[1] != expected) {
                print_error("row %zu, %s of %a: %#lx and %#lx, not %#lx\n", row, mode->suffix, real, seen[0],
                            seen[1], expected);
                failures++;
            }
        }
    }
    assert_int_equal(failures, 0);
}

static void numbers_round_to_reals(void **state) {
    static const char source[] = CONVERSIONS SOURCE(
        kernel void test(global double *results, global const long *integers) {
            size_t me = get_global_id(0);
            long x = integers[me];
            CONVERT(0, float, , int, (int)x)  CONVERT(1, float, , uint, (uint)x)
            CONVERT(2, float, , long, x)      CONVERT(3, float, , ulong, (ulong)x)
            CONVERT(4, float, , double, (x >> 12) * 0x1p-20)
            CONVERT(5, double, , long, x)     CONVERT(6, double, , ulong, (ulong)x)
        });
    int64_t integers[SAMPLES] = {0, -1, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN, 0x1000001, 0x1000003};
    double results[7][SAMPLES][2];
    int failures = 0;
    struct random random = {2};
    for (size_t i = 8; i < SAMPLES; i++)
        integers[i] = (int64_t)random_u64(&random) >> i % 40;
    for (const struct mode *mode = modes; mode < modes + WEFT_COUNT(modes); mode++) {
        run_in_mode(*state, source, mode, ARGUMENTS(ARRAY(results), ARRAY(integers)));
        for (size_t at = 0; at < WEFT_COUNT(results) * SAMPLES; at++) {
            size_t row = at / SAMPLES, i = at % SAMPLES;
            int64_t x = integers[i];
            const volatile long double exact[] = {(int32_t)x,           (uint32_t)x, x,          (uint64_t)x,
                                                  (x >> 12) * 0x1p-20L, x,           (uint64_t)x};
            fesetround(mode->host);
            volatile double expected = row < 5 ? (float)exact[row] : (double)exact[row];
            fesetround(FE_TONEAREST);
            const double *seen = results[row][i];
            if (seen[0] != expected || seen[1] != expected) {
                print_error("row %zu, %s of %La: %a and %a, not %a\n", row, mode->suffix, exact[row], seen[0],
                            seen[1], expected);
                failures++;
            }
        }
    }
    assert_int_equal(failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reals_saturate_to_integers),
        cmocka_unit_test(numbers_round_to_reals),
    };
    return run_on_device(tests);
}

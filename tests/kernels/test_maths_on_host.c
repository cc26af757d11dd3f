/* Holds the maths built-ins to their error limits on far more numbers than the simulator has time for. Their
   bitcode is compiled for the host.
   usage: test_kernels_maths_on_host [SAMPLES]
   Given SAMPLES, it prints each function's worst error. */
#include "tests/kernels/maths.h"

#include <stdlib.h>

#define FLOAT_MATHS(name, ...) float float_##name(float x, float y, float z, int n);
#define MATHS(name, ...) FLOAT_MATHS(name) double double_##name(double x, double y, double z, int n);
#include "tests/kernels/maths.def"

static const struct {
    float (*of_floats)(float x, float y, float z, int n);
    double (*of_doubles)(double x, double y, double z, int n);
} compiled[] = {
#define MATHS(name, ...) {float_##name, double_##name},
#define FLOAT_MATHS(name, ...) {float_##name, NULL},
#include "tests/kernels/maths.def"
};

static size_t samples = 20000;
static bool prints_errors;

static void check_type(const struct format *format) {
    struct operands operands = draw_operands(format, samples, 1);
    void *results = test_calloc(samples, number_bytes(format));
    int failures = 0;
    for (size_t f = 0; f < function_count(format); f++) {
        for (size_t i = 0; i < samples; i++) {
            double x = (double)number_at(format, operands.reals, i),
                   y = (double)number_at(format, operands.reals, samples + i),
                   z = (double)number_at(format, operands.reals, 2 * samples + i);
            int n = operands.integers[i];
            set_number(format, results, i,
                       format->wide ? compiled[f].of_doubles(x, y, z, n)
                                    : compiled[f].of_floats((float)x, (float)y, (float)z, n));
        }
        double error = worst_error(format, &functions[f], operands, results);
        failures += error > functions[f].limits[format->wide];
        if (prints_errors)
            print_message("%s %s: %.2f ulps\n", format->name, functions[f].name, error);
    }
    test_free(results);
    free_operands(operands);
    assert_int_equal(failures, 0);
}

static void floats_are_within_their_limits(void **state) {
    (void)state;
    check_type(&floats);
}

static void doubles_are_within_their_limits(void **state) {
    (void)state;
    check_type(&doubles);
}

/* An error of an ulp is within the limits, but C99 fixes these values, and programs count on them. */
static void landmarks_are_exact(void **state) {
    (void)state;
#define IS(name, x, y, value)                                                                                \
    assert_true(float_##name((float)(x), y, 0, 0) == (float)(value) && double_##name(x, y, 0, 0) == (value))
    IS(cos, 0, 0, 1);
    IS(sin, M_PI_2, 0, 1);
    IS(cos, M_PI, 0, -1);
    IS(cospi, 3, 0, -1);
    IS(sinpi, 0.5, 0, 1);
    IS(cosh, 0, 0, 1);
    IS(exp, 0, 0, 1);
    IS(exp2, -130, 0, 0x1p-130);
    IS(expm1, -INFINITY, 0, -1);
    IS(log2, 0x1p-140, 0, -140);
    IS(log10, 1000, 0, 3);
    IS(pow, 2, 100, 0x1p100);
    IS(cbrt, -27, 0, -3);
    IS(tanh, INFINITY, 0, 1);
    IS(erf, -INFINITY, 0, -1);
    IS(erfc, 0, 0, 1);
    IS(erfc, -INFINITY, 0, 2);
    IS(tgamma, 7, 0, 720);
    IS(acos, -1, 0, M_PI);
    IS(atan, INFINITY, 0, M_PI_2);
    IS(atanpi, -INFINITY, 0, -0.5);
    IS(atan2pi, 0, -1, 1);
    IS(atan2pi, INFINITY, INFINITY, 0.25);
    IS(atan2pi, INFINITY, -INFINITY, 0.75);
}

/* Else acos(cos(x)) and sqrt(1 - sin(x)) could be NaN. */
static void no_sine_is_over_one(void **state) {
    (void)state;
    for (int i = -100000; i <= 100000; i++) {
        assert_true(float_sin((float)M_PI_2 + (float)i * FLT_EPSILON, 0, 0, 0) <= 1);
        assert_true(double_sin(M_PI_2 + i * 1023 * DBL_EPSILON, 0, 0, 0) <= 1);
    }
}

int main(int argc, char **argv) {
    prints_errors = argc > 1;
    if (argc > 1)
        samples = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_within_their_limits),
        cmocka_unit_test(doubles_are_within_their_limits),
        cmocka_unit_test(landmarks_are_exact),
        cmocka_unit_test(no_sine_is_over_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

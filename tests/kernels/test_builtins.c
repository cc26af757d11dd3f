/* Integer and geometric built-ins at the edges of their domains. */
#include "tests/kernels/reals.h"

#include <stdio.h>

/* Each result is one that the optimiser could work out otherwise, if it took the edge to be undefined. */
static void the_least_integer_has_an_absolute_value(void **state) {
    static const char source[] = SOURCE(
        ulong facts(int i, long l, char2 c, int3 v) {
            const bool holds[] = {
                abs(i) >> 31 == 1, min(abs(i), (uint)INT_MAX) == INT_MAX, abs(l) >> 63 == 1,
                abs(c).y == 128, abs(v).z > INT_MAX, abs_diff(i, 0) >> 31 == 1, abs_diff(INT_MAX, i) == UINT_MAX,
                abs_diff(l, 1L) > LONG_MAX, abs_diff(c, (char2)127).x == 255, abs_diff(v, (int3)5).y >> 31 == 1,
                mad_sat(i, -1, -1) == INT_MAX, mad_sat(l, l, l) == LONG_MAX, sub_sat(0, i) == INT_MAX,
                mul_hi(l, l) == 1L << 62, rhadd(i, i) == INT_MIN, convert_float_rtz(i) == -0x1p31f,
                convert_double_rtp(l) == -0x1p63,
            };
            ulong wrong = 0;
            for (int j = 0; j < sizeof holds; j++)
                wrong |= (ulong)!holds[j] << j;
            return wrong;
        }
        kernel void test(global long *numbers) {
            numbers[0] = facts(numbers[0], numbers[1], numbers[2], numbers[0]);
            numbers[1] = facts(INT_MIN, LONG_MIN, CHAR_MIN, INT_MIN);
        });
    int64_t numbers[] = {INT32_MIN, INT64_MIN, INT8_MIN};
    run_source(*state, source, RANGE(1, 1), ARGUMENTS(ARRAY(numbers)));
    assert_int_equal(numbers[0], 0);
    assert_int_equal(numbers[1], 0);
}

static void constants_fold_to_the_same_edges(void **state) {
    static const char source[] = SOURCE(
        kernel void test(global uint *bits) {
            float whole;
            float2 wholes;
            bits[0] = as_uint(fract(-0.0f, &whole));
            bits[1] = as_uint(fract((float2)(1, -INFINITY), &wholes).y);
            bits[2] = as_uint(ldexp((float4)0x1.000002p-1f, -149).w);
            bits[3] = as_ulong(ldexp((double2)0x1.0000000000001p-1, -1074).x);
            bits[4] = as_uint(nan(0u)) >> 22;
            bits[5] = convert_long_sat(NAN) + convert_int_sat_rtp(0x1p70);
            bits[6] = as_ulong(floor(0x1p100)) >> 32;
        });
    uint32_t bits[7] = {0};
    run_source(*state, source, RANGE(1, 1), ARGUMENTS(ARRAY(bits)));
    assert_memory_equal(bits, ((uint32_t[]){1u << 31, 1u << 31, 1, 1, 0x1ff, INT32_MAX, 0x46300000}),
                        sizeof bits);
}

enum {
    VECTORS = 192
};

/* Components are of like or of any size, and a few are special. */
static void draw_vector(const struct format *format, struct random *random, void *numbers, size_t first) {
    static const double specials[] = {0, -0.0, 0, INFINITY, -INFINITY, NAN};
    int exponent = any_exponent(format, random), spread = 1 << random_below(random, 12);
    for (size_t i = first; i < first + 4; i++)
        set_number(format, numbers, i,
                   random_chance(random, 10) ? RANDOM_PICK(random, specials)
                                             : ldexp(2 * random_fraction(random) - 1,
                                                     exponent - (int)random_below(random, spread)));
}

static long double direction(const long double *vector, unsigned lanes, unsigned lane, long double length) {
    unsigned infinities = 0;
    for (unsigned i = 0; i < lanes; i++)
        infinities += !!isinf(vector[i]);
    if (isinf(length))
        return copysignl(isinf(vector[lane]) ? 1 / sqrtl(infinities) : 0, vector[lane]);
    return length == 0 ? vector[lane] : vector[lane] / length;
}

static void check_geometry(const struct fixture *fixture, const struct format *format, unsigned lanes) {
    static const char source[] = SOURCE(
        kernel void test(global real *directions, global real *lengths, global const real *numbers) {
            size_t me = get_global_id(0);
            vector a = *(global const vector *)(numbers + 4 * me);
            *(global vector *)(directions + 4 * me) = normalize(a);
            lengths[me] = length(a);
        });
    double numbers[4 * VECTORS] = {0}, directions[4 * VECTORS] = {0}, lengths[VECTORS] = {0};
    struct random random = {lanes};
    for (size_t i = 0; i < VECTORS; i++)
        draw_vector(format, &random, numbers, 4 * i);
    char options[64];
    snprintf(options, sizeof options, "-D real=%s -D vector=%s%.0u", format->name, format->name,
             lanes > 1 ? lanes : 0);
    cl_program program = build_program(fixture, source, options);
    run_kernel_named(fixture, program, "test", RANGE(VECTORS, 0),
                     ARGUMENTS(ARRAY(directions), ARRAY(lengths), ARRAY(numbers)));
    assert_cl(clReleaseProgram(program));

    for (size_t i = 0; i < VECTORS; i++) {
        long double vector[4] = {0}, square = 0;
        for (unsigned lane = 0; lane < lanes; lane++) {
            vector[lane] = number_at(format, numbers, 4 * i + lane);
            square += vector[lane] * vector[lane];
        }
        long double worst = error_in_ulps(format, number_at(format, lengths, i), sqrtl(square));
        for (unsigned lane = 0; lane < lanes; lane++)
            worst = fmaxl(worst, error_in_ulps(format, number_at(format, directions, 4 * i + lane),
                                               direction(vector, lanes, lane, sqrtl(square))));
        if (worst > 2 + lanes)
            fail_msg("%s: (%La, %La, %La, %La) is %Lg ulps out", options, vector[0], vector[1], vector[2],
                     vector[3], worst);
    }
}

static void lengths_and_directions_hold_at_every_size(void **state) {
    for (unsigned lanes = 1; lanes <= 4; lanes++) {
        check_geometry(*state, &floats, lanes);
        check_geometry(*state, &doubles, lanes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_integer_has_an_absolute_value),
        cmocka_unit_test(constants_fold_to_the_same_edges),
        cmocka_unit_test(lengths_and_directions_hold_at_every_size),
    };
    return run_on_device(tests);
}

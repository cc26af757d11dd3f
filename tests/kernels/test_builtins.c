/* Integer, relational, common and geometric built-ins at the edges of their domains. */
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

/* Of vectors a and b, and of the fraction t. */
enum blend {
    DOT,
    DISTANCE,
    CROSS,
    MIX,
    MIX_BY_SCALAR,
    SMOOTHSTEP,
    SMOOTHSTEP_OF_SCALARS,
    FAST_LENGTH,
    FAST_DISTANCE,
    FAST_NORMALIZE,
    BLENDS
};

struct operands {
    long double a[4], b[4], t[4];
};

struct bounded {
    long double exact, tolerance;
};

static long double smooth(long double low, long double high, long double x) {
    long double t = fminl(fmaxl((x - low) / (high - low), 0), 1);
    return t * t * (3 - 2 * t);
}

/* Sums may cancel, so most tolerances follow the size of the operands. */
static struct bounded expect(enum blend blend, const struct operands *operands, unsigned lanes, unsigned lane,
                             long double epsilon) {
    const long double *a = operands->a, *b = operands->b, *t = operands->t;
    long double dot = 0, square = 0, apart = 0, most = 0;
    for (unsigned i = 0; i < lanes; i++) {
        dot += a[i] * b[i];
        square += a[i] * a[i];
        apart += (a[i] - b[i]) * (a[i] - b[i]);
        most = fmaxl(most, fmaxl(fabsl(a[i]), fabsl(b[i])));
    }
    unsigned next = (lane + 1) % 3, last = (lane + 2) % 3;
    long double fast = 8192 * epsilon;
    const struct bounded all[BLENDS] = {
        [DOT] = {dot, most * most * (2 * lanes - 1) * epsilon},
        [DISTANCE] = {sqrtl(apart), sqrtl(apart) * (2.5 + 2 * lanes) * epsilon},
        [CROSS] = {lane < 3 ? a[next] * b[last] - a[last] * b[next] : 0,
                   lane < 3 ? most * most * 3 * epsilon : 0},
        [MIX] = {a[lane] + (b[lane] - a[lane]) * t[lane], t[lane] == 0 ? 0 : most * 4 * epsilon},
        [MIX_BY_SCALAR] = {a[lane] + (b[lane] - a[lane]) * t[0], most * 4 * epsilon},
        [SMOOTHSTEP] = {smooth(-t[lane], 1, a[lane]), 8 * epsilon},
        [SMOOTHSTEP_OF_SCALARS] = {smooth(-t[0], 1, a[lane]), 8 * epsilon},
        [FAST_LENGTH] = {sqrtl(square), sqrtl(square) * fast},
        [FAST_DISTANCE] = {sqrtl(apart), sqrtl(apart) * fast},
        [FAST_NORMALIZE] = {square == 0 ? 0 : a[lane] / sqrtl(square), fast},
    };
    return all[blend];
}

/* Among them are vectors of zeros, equal vectors, and both ends of each range. */
static void draw_operands(const struct format *format, struct random *random, void *numbers, size_t first) {
    static const double edges[] = {0, 1, -1, 0.5};
    int exponent = random_chance(random, 50) ? 1 : (int)random_below(random, 80) - 40;
    bool is_zero = random_chance(random, 10), are_equal = random_chance(random, 10);
    for (size_t i = first; i < first + 4; i++) {
        double a = random_chance(random, 20) ? RANDOM_PICK(random, edges)
                                             : ldexp(2 * random_fraction(random) - 1, exponent);
        set_number(format, numbers, i, is_zero ? 0 : a);
        set_number(format, numbers, i + 4, are_equal ? a : ldexp(2 * random_fraction(random) - 1, exponent));
        set_number(format, numbers, i + 8,
                   random_chance(random, 40) ? fabs(RANDOM_PICK(random, edges)) : random_fraction(random));
    }
}

static void check_blends(const struct fixture *fixture, const struct format *format, unsigned lanes) {
    enum {
        CASES = 64
    };
    static const char source[] = SOURCE(
        kernel void test(global real (*results)[BLENDS][4], global const real (*numbers)[3][4]) {
            size_t me = get_global_id(0);
            vector a = *(global const vector *)numbers[me][0], b = *(global const vector *)numbers[me][1],
                   t = *(global const vector *)numbers[me][2];
            real t0 = numbers[me][2][0];
            const vector all[BLENDS] = {
                dot(a, b), distance(a, b), CROSS, mix(a, b, t), mix(a, b, t0), smoothstep(-t, (vector)1, a),
                smoothstep(-t0, (real)1, a), FAST};
            for (int i = 0; i < BLENDS; i++)
                *(global vector *)results[me][i] = all[i];
        });
    double numbers[CASES * 3 * 4] = {0}, results[CASES * BLENDS * 4] = {0};
    struct random random = {lanes};
    for (size_t i = 0; i < CASES; i++)
        draw_operands(format, &random, numbers, 12 * i);
    char options[200];
    snprintf(options, sizeof options, "-D real=%s -D vector=%s%.0u -D BLENDS=%d -D CROSS=%s -D FAST=%s",
             format->name, format->name, lanes > 1 ? lanes : 0, BLENDS, lanes > 2 ? "cross(a,b)" : "0",
             format->wide ? "0" : "fast_length(a),fast_distance(a,b),fast_normalize(a)");
    cl_program program = build_program(fixture, source, options);
    run_kernel_named(fixture, program, "test", RANGE(CASES, 0), ARGUMENTS(ARRAY(results), ARRAY(numbers)));
    assert_cl(clReleaseProgram(program));

    for (size_t i = 0; i < WEFT_COUNT(results); i++) {
        unsigned lane = i % 4, blend = i / 4 % BLENDS;
        if (lane >= lanes || (blend == CROSS && lanes < 3) || (blend >= FAST_LENGTH && format->wide))
            continue;
        struct operands operands;
        for (size_t j = 0, first = i / 4 / BLENDS * 12; j < 4; j++) {
            operands.a[j] = number_at(format, numbers, first + j);
            operands.b[j] = number_at(format, numbers, first + 4 + j);
            operands.t[j] = number_at(format, numbers, first + 8 + j);
        }
        struct bounded expected = expect(blend, &operands, lanes, lane, ldexpl(1, 1 - format->digits));
        long double seen = number_at(format, results, i);
        if (!(fabsl(seen - expected.exact) <= expected.tolerance))
            fail_msg("%s: lane %u of result %u is %La, not %La", options, lane, blend, seen, expected.exact);
    }
}

static void products_and_blends_are_within_their_tolerances(void **state) {
    for (unsigned lanes = 1; lanes <= 4; lanes++) {
        check_blends(*state, &floats, lanes);
        check_blends(*state, &doubles, lanes);
    }
}

/* The facts are worked out twice: from numbers in memory, and from constants. */
static void selections_and_blends_hold_at_their_edges(void **state) {
    static const char source[] = SOURCE(
        ulong facts(float inf, float nan, float zero, int least) {
            float16 ramp = (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + zero;
            double8 wide = convert_double8(ramp.lo);
            int3 tail = (int3)(1, 1, least);
            const bool holds[] = {
                as_uint(cross((float4)(1, 0, 0, nan), (float4)(0, 1, 0, inf)).w) == 0,
                all(cross((double4)(1, zero, 0, inf), (double4)(0, 1, 0, nan)) == (double4)(0, 0, 1, 0)),
                isnan(cross((float3)(inf, 0, 0), (float3)zero).z),
                dot((float4)(1, 2, 3, inf).xyz, (float3)1) == 6, dot((double4)(1, 2, 3, nan).xyz, (double3)1) == 6,
                distance(0x1p100f + zero, 0.0f) == 0x1p100f, distance(0x1p-600 + zero, 0.0) == 0x1p-600,
                smoothstep(zero, 1.0f, inf) == 1, smoothstep(zero, 1.0f, -inf) == 0,
                smoothstep(zero, 0x1p-140f, 0x1p-141f) == 0.5f, smoothstep(0.0, 4.0, (double)inf) == 1,
                smoothstep(4.0f, 12.0f, ramp).s8 == 0.5f, smoothstep(4.0f, 12.0f, ramp).sf == 1,
                smoothstep(2.0, 6.0, wide).s4 == 0.5, mix(ramp, 3 * ramp, 0.5f).sd == 26, mix(wide, -wide, 1.0).s7 == -7,
                mix(FLT_MAX, FLT_MAX - zero, 0.5f) == FLT_MAX, isnan(mix(1.0f, nan, 0.5f)),
                step(7.0f, ramp).s7 == 1, step(7.0f, ramp).s6 == 0, step(3.0, wide).s2 == 0,
                clamp(wide, 2.0, 5.0).s7 == 5, min(wide, 3.0).s6 == 3, max(ramp, 3.0f).s1 == 3, fmax(wide, (double)nan).s5 == 5,
                any(least), !any(~least), all(least), any(tail), !any(tail.xy), !all(tail), all(tail.zzz),
                all((char16)(least >> 24)), !all((long8)(least, least, least, least, least, least, least, 1)),
                !any((short4)(least + 0x7fff)), any((long2)(0, (long)least)),
                select(1.0f, 2.0f, least + 1 & 1) == 2, all(select((float3)1, (float3)2, tail) == (float3)(1, 1, 2)),
                select((double2)1, (double2)2, (ulong2)((uint)least, (long)least)).x == 1,
                select(1.0, 2.0, (long)least << 1) == 2, bitselect(3.0f, -1.0f, -zero) == -3,
                bitselect((double2)3, (double2)-1, (double2)-zero).y == -3,
                mul24(least >> 8, 255) == -0x7f800000, mul24((uint)~least >> 7, 256u) == 0xffffff00,
                mad24((int2)(least >> 8), (int2)-1, (int2)1).y == 0x800001,
                mad(ramp, ramp, (float16)1).sf == 226, mad(wide, wide, -wide).s7 == 42, vec_step(tail) == 4,
            };
            ulong wrong = 0;
            for (int j = 0; j < sizeof holds; j++)
                wrong |= (ulong)!holds[j] << j;
            return wrong;
        }
        kernel void test(global ulong *wrong, global const float *numbers) {
            wrong[0] = facts(numbers[0], numbers[1], numbers[2], as_int(numbers[3]));
            wrong[1] = facts(INFINITY, NAN, 0, INT_MIN);
        });
    uint64_t wrong[] = {1, 1};
    float numbers[] = {INFINITY, NAN, 0, -0.0F};
    run_source(*state, source, RANGE(1, 1), ARGUMENTS(ARRAY(wrong), ARRAY(numbers)));
    assert_int_equal(wrong[0], 0);
    assert_int_equal(wrong[1], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_integer_has_an_absolute_value),
        cmocka_unit_test(constants_fold_to_the_same_edges),
        cmocka_unit_test(lengths_and_directions_hold_at_every_size),
        cmocka_unit_test(products_and_blends_are_within_their_tolerances),
        cmocka_unit_test(selections_and_blends_hold_at_their_edges),
    };
    return run_on_device(tests);
}

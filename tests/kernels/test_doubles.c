/* Holds the basic operations on doubles to the host's, bit for bit. So they are the same in hardware and in
   software, as CI runs this on shapes of both kinds. */
#include "tests/kernels/reals.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double edges[] = {0,
                               0x1p-1074,
                               0x1p-1022,
                               0x1p-150,
                               0x1.fffffffffffffp-2,
                               0.5,
                               1,
                               0x1.0000000000001p0,
                               1.5,
                               2.5,
                               0x1p31,
                               0x1.0000000000001p52,
                               0x1p63,
                               DBL_MAX,
                               INFINITY,
                               NAN};

enum {
    EDGES = 2 * WEFT_COUNT(edges),
    ITEMS = EDGES * EDGES + 256,
};

static double operands[3][ITEMS];

static uint64_t bits(double value) {
    uint64_t result;
    memcpy(&result, &value, sizeof result);
    return result;
}

/* Arithmetic gives only one NaN. */
static uint64_t computed(double value) {
    return isnan(value) ? UINT64_C(0x7ff8000000000000) : bits(value);
}

/* A cast takes a NaN for the infinity of its sign. */
static uint64_t saturated(double value, long double least, long double most) {
    long double whole = fminl(fmaxl(isnan(value) ? copysign(INFINITY, value) : trunc(value), least), most);
    return whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

#define TO_INT(value) saturated(value, INT32_MIN, INT32_MAX)
#define TO_LONG(value) saturated(value, INT64_MIN, INT64_MAX)
#define RELATIONS(x, y)                                                                                      \
    (((x) < (y)) | ((x) <= (y)) << 1 | ((x) == (y)) << 2 | ((x) != (y)) << 3 | ((x) > (y)) << 4 |            \
     ((x) >= (y)) << 5 | !((x) < (y)) << 6 | !((x) >= (y)) << 7)
#define TEXT(...) SOURCE(__VA_ARGS__)

/* A name, and the result on the device and on the host. Of a, b and c, a is also there as the integer n. */
#define OPERATIONS(X)                                                                                        \
    X(add, as_ulong(a + b), computed(a + b))                                                                 \
    X(subtract, as_ulong(a - b), computed(a - b))                                                            \
    X(multiply, as_ulong(a *b), computed(a *b))                                                              \
    X(fused, as_ulong(a *b + c), computed(fma(a, b, c)))                                                     \
    X(fused_difference, as_ulong(c - a * b), computed(fma(-a, b, c)))                                        \
    X(divide, as_ulong(a / b), computed(a / b))                                                              \
    X(float_sum, as_ulong((float)a - b), computed((float)a - b))                                             \
    X(float_product, as_ulong(a *(float)b), computed(a *(float)b))                                           \
    X(float_quotient, as_ulong((float)a / b), computed((float)a / b))                                        \
    X(float_factor, as_ulong((float)c - a * (float)b), computed(fma(-a, (float)b, (float)c)))                \
    X(float_addend, as_ulong(a *b + (float)c), computed(fma(a, b, (float)c)))                                \
    X(root, as_ulong(__builtin_sqrt(a)), computed(sqrt(a)))                                                  \
    X(least, as_ulong(__builtin_fmin(a, b) + 0.0), computed(fmin(a, b) + 0.0))                               \
    X(most, as_ulong(__builtin_fmax(a, b) + 0.0), computed(fmax(a, b) + 0.0))                                \
    X(compare, TEST_RELATIONS(a, b), RELATIONS(a, b))                                                        \
    X(compare_zero, TEST_RELATIONS(a, 0.0), RELATIONS(a, 0.0))                                               \
    X(compare_short, TEST_RELATIONS(a, 1.0), RELATIONS(a, 1.0))                                              \
    X(compare_negative, TEST_RELATIONS(a, -0.5), RELATIONS(a, -0.5))                                         \
    X(compare_long, TEST_RELATIONS(a, 0x1.0000000000001p0), RELATIONS(a, 0x1.0000000000001p0))               \
    X(compare_infinity, TEST_RELATIONS(a, (double)INFINITY), RELATIONS(a, INFINITY))                         \
    X(unordered, __builtin_isunordered(a, b) + 2 * (a == a), !!isunordered(a, b) + 2 * !isnan(a))            \
    X(even, as_ulong(__builtin_rint(a)), isnan(a) ? bits(a) : bits(rint(a)))                                 \
    X(away, as_ulong(__builtin_round(a)), isnan(a) ? bits(a) : bits(round(a)))                               \
    X(inward, as_ulong(__builtin_trunc(a)), isnan(a) ? bits(a) : bits(trunc(a)))                             \
    X(down, as_ulong(__builtin_floor(a)), isnan(a) ? bits(a) : bits(floor(a)))                               \
    X(up, as_ulong(__builtin_ceil(a)), isnan(a) ? bits(a) : bits(ceil(a)))                                   \
    X(to_float, as_uint((float)a), isnan(a) ? 0x7fc00000 : float_bits((float)a))                             \
    X(to_int, (int)a, TO_INT(a))                                                                             \
    X(to_int_down, (int)__builtin_floor(a), TO_INT(floor(a)))                                                \
    X(to_int_up, (int)__builtin_ceil(a), TO_INT(ceil(a)))                                                    \
    X(to_uint, (uint)a, saturated(a, 0, UINT32_MAX))                                                         \
    X(to_short, fabs(a) < 0x7fff ? (short)a : 0, fabs(a) < 0x7fff ? TO_INT(a) : 0)                           \
    X(to_long, (long)a, TO_LONG(a))                                                                          \
    X(to_long_away, (long)__builtin_round(a), TO_LONG(round(a)))                                             \
    X(to_ulong, (ulong)a, saturated(a, 0, UINT64_MAX))                                                       \
    X(from_float, as_ulong((double)as_float((uint)(n >> 32))), computed(float_of(n >> 32)))                  \
    X(from_tiny_float, as_ulong((double)as_float((uint)n & 0x80ffffff)), bits(float_of(n & 0x80ffffff)))     \
    X(from_rounded_float, as_ulong((double)(float)a), computed((float)a))                                    \
    X(from_int, as_ulong((double)(int)(n >> 32)), bits((int32_t)(n >> 32)))                                  \
    X(from_uint, as_ulong((double)(uint)(n >> 32)), bits((uint32_t)(n >> 32)))                               \
    X(from_long, as_ulong((double)(long)n), bits((double)(int64_t)n))                                        \
    X(from_ulong, as_ulong((double)n), bits((double)n))

static uint32_t float_bits(float value) {
    uint32_t result;
    memcpy(&result, &value, sizeof result);
    return result;
}

static float float_of(uint32_t word) {
    float result;
    memcpy(&result, &word, sizeof result);
    return result;
}

#define HOST_FUNCTION(name, device, host)                                                                    \
    static uint64_t host_##name(double a, double b, double c, uint64_t n) {                                  \
        (void)a, (void)b, (void)c, (void)n;                                                                  \
        return host;                                                                                         \
    }
OPERATIONS(HOST_FUNCTION)

#define ROW(name, device, host) {#device, host_##name},
static const struct {
    const char *text;
    uint64_t (*host)(double a, double b, double c, uint64_t n);
} operations[] = {OPERATIONS(ROW)};

/* Half are about as large as integers, and half of any size. */
static double random_double(struct random *random, size_t item) {
    int exponent = item % 2 ? any_exponent(&doubles, random) : (int)random_below(random, 72) - 4;
    return ldexp(random_fraction(random) - 0.5, exponent);
}

/* Every pair of edges, and then numbers whose sums and products need rounding or cancel. */
static void draw_operands(void) {
    struct random random = {1};
    for (size_t i = 0; i < ITEMS; i++) {
        const size_t picks[] = {i % EDGES, i / EDGES % EDGES, random_below(&random, EDGES)};
        for (size_t j = 0; j < WEFT_COUNT(picks); j++) {
            double edge = picks[j] % 2 ? -edges[picks[j] / 2] : edges[picks[j] / 2];
            operands[j][i] = i < (size_t)EDGES * EDGES ? edge : random_double(&random, i);
        }
        if (i % 3 == 0)
            operands[2][i] = -operands[0][i] * operands[1][i];
    }
}

/* Each work-item leaves out the operations whose bit is set in its id times `skips`. */
static void check_items(const struct fixture *fixture, cl_kernel kernel, size_t first, size_t count,
                        uint32_t skips) {
    static uint64_t results[WEFT_COUNT(operations)][ITEMS];
    const uint32_t stride = ITEMS;
    memset(results, 0, sizeof results);
    run_kernel(fixture, kernel, (struct range){.global = {count}, .offset = {first}},
               ARGUMENTS(ARRAY(results), ARRAY(operands), VALUE(stride), VALUE(skips)));
    for (size_t k = 0; k < WEFT_COUNT(operations); k++)
        for (size_t i = first; i < first + count; i++) {
            double a = operands[0][i], b = operands[1][i], c = operands[2][i];
            uint64_t expected = (uint32_t)i * skips >> k % 32 & 1 ? 0 : operations[k].host(a, b, c, bits(a));
            if (results[k][i] != expected)
                fail_msg("%s, for %a, %a and %a, gave %016" PRIx64 ", not %016" PRIx64, operations[k].text, a,
                         b, c, results[k][i], expected);
        }
}

static cl_kernel build_operations(const struct fixture *fixture) {
    char *source = NULL;
    size_t bytes = 0;
    FILE *text = open_memstream(&source, &bytes);
    assert_non_null(text);
    fputs("#define TEST_RELATIONS(x, y) " TEXT(RELATIONS(
              x, y)) "\n"
                     "kernel void test(global ulong *results, global const double *operands, uint stride, "
                     "uint skips) {\n"
                     "    uint i = get_global_id(0), skipped = i * skips;\n"
                     "    double a = operands[i], b = operands[stride + i], c = operands[2 * stride + i];\n"
                     "    ulong n = as_ulong(a);\n",
          text);
    for (size_t k = 0; k < WEFT_COUNT(operations); k++)
        fprintf(text, "    if (!(skipped >> %zu & 1)) results[%zu * stride + i] = %s;\n", k % 32, k,
                operations[k].text);
    fputs("}\n", text);
    assert_int_equal(fclose(text), 0);
    cl_kernel kernel = build_kernel(fixture, source, "test");
    free(source);
    return kernel;
}

static void operations_are_exact(void **state) {
    draw_operands();
    cl_kernel kernel = build_operations(*state);
    check_items(*state, kernel, 0, ITEMS, 0);
    /* With lanes that diverge, in many warps and in one that runs ahead; and as a single work-item. */
    check_items(*state, kernel, ITEMS - 256, 256, 0x9e3779b9);
    check_items(*state, kernel, ITEMS - 8, 8, 0x9e3779b9);
    check_items(*state, kernel, ITEMS - 1, 1, 0);
    assert_cl(clReleaseKernel(kernel));
}

/* Their latencies differ, and their results share a way back. */
static void divisions_of_every_kind_overlap(void **state) {
    enum {
        COUNT = 512
    };
    static double results[COUNT];
    run_source(*state, SOURCE(kernel void test(global double *results) {
                   uint i = get_global_id(0), whole = 4000000000u;
                   double x = i;
                   float y = i;
                   for (uint turn = 0; turn < 3 + i % 7; turn++) {
                       if (i / 8 + turn & 1)
                           x = 3 / (x + 1);
                       y = 5 / (y + 1);
                       x += y;
                       whole -= whole / (i + 2);
                   }
                   results[i] = x + whole;
               }), RANGE(COUNT, 0), ARGUMENTS(ARRAY(results)));
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t whole = 4000000000U;
        double x = i;
        float y = (float)i;
        for (uint32_t turn = 0; turn < 3 + i % 7; turn++) {
            if ((i / 8 + turn) & 1)
                x = 3 / (x + 1);
            y = 5 / (y + 1);
            x += y;
            whole -= whole / (i + 2);
        }
        assert_int_equal(bits(results[i]), bits(x + whole));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(operations_are_exact),
                                       cmocka_unit_test(divisions_of_every_kind_overlap)};
    return run_on_device(tests);
}

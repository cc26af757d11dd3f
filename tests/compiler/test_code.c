/* Runs the code that the compiler's own rewrites and routines produce, at their edges, against the host. */
#include "base/random.h"
#include "tests/support/opencl.h"

#include <math.h>
#include <string.h>

static const uint64_t edges[] = {0,
                                 1,
                                 7,
                                 0x7fffffff,
                                 0x80000000,
                                 0xffffffff,
                                 0x100000000,
                                 0x100000007,
                                 0x7fffffffffffffff,
                                 0x8000000000000000,
                                 0x8000008000000001,
                                 0x20000020000001,
                                 -0x100000000,
                                 -0x80000000LL,
                                 -7,
                                 -1};
enum {
    PAIRS = WEFT_COUNT(edges) * WEFT_COUNT(edges)
};

/* Valid on the host and the device alike. `small` is known to fit in 32 bits, and `sign` is a widened int. */
/* clang-format off */
#define WIDE_EXPRESSIONS(X)                                                                                  \
    X(a < b) X(a >= b) X((long)a > (long)b) X((long)a <= (long)b)                                            \
    X(small < b) X(small > b) X(b <= small) X(small >= sign) X((long)small < (long)b)                        \
    X(a < b ? a : b) X((long)a < 0 ? b : a + 1) X(a > b ? a - b : 0)                                         \
    X(b ? a / b : 0) X(b ? a % b : 0) X(b ? small / b : 0) X(b ? small % b : 0)                              \
    X(sign ? small / sign : 0) X(sign ? small % sign : 0)                                                    \
    X(b + 1 > 1 ? (long)a / (long)b : 0) X(b + 1 > 1 ? (long)a % (long)b : 0)                                \
    X((ulong)((float)a * 0.5f)) X((long)((float)(long)a * 0.5f))                                             \
    X((char)a > (char)b ? (char)a : (char)b) X((ushort)a == (ushort)b ? 3 : (int)a)
/* clang-format on */

static void wide_and_narrowed_arithmetic(void **state) {
#define STORE(expression) "*out++ = " #expression ";"
    static const char source[] =
        "kernel void test(global ulong *results, constant ulong *edges) {"
        "  ulong a = edges[get_global_id(0) / 16], b = edges[get_global_id(0) % 16];"
        "  ulong small = (uint)a, sign = (int)b;"
        "  global ulong *out = results + 32 * get_global_id(0);" WIDE_EXPRESSIONS(STORE) "}";
    static uint64_t results[PAIRS][32], inputs[WEFT_COUNT(edges)];
    memcpy(inputs, edges, sizeof edges);
    run_source(*state, source, RANGE(PAIRS, 0), ARGUMENTS(ARRAY(results), ARRAY(inputs)));
    for (size_t i = 0; i < PAIRS; i++) {
        uint64_t a = edges[i / 16], b = edges[i % 16], small = (uint32_t)a, sign = (int32_t)b,
                 *out = results[i];
#define CHECK(expression)                                                                                    \
    if (*out++ != (uint64_t)(expression))                                                                    \
        fail_msg("%s with a = %#lx, b = %#lx", #expression, a, b);
        WIDE_EXPRESSIONS(CHECK)
    }
}

static void size_t_counters_pass_four_billion(void **state) {
    uint64_t results[5] = {0xfffffffd};
    static const char source[] = SOURCE(
        kernel void test(volatile global ulong * out) {
            size_t start = (uint)out[0], i;
            for (i = start; i < (uint)(start + 2); i++)
                out[0] += i;
            for (i = start; i <= (uint)(start + 2); i++)
                out[1] += i;
            for (i = start; i < (uint)(start + 2); i += 5)
                out[2] += i;
            out[2] += i;
            for (i = start; i < start + 5; i++)
                out[3] += i;
            for (i = start * 4; i > 0; i >>= 8)
                out[4] += i;
        });
    run_source(*state, source, RANGE(1, 0), ARGUMENTS(ARRAY(results)));
    const uint64_t start = 0xfffffffd,
                   expected[] = {3 * start + 1, 3 * start + 3, 2 * start + 5, 5 * start + 10,
                                 0x3fffffff4 + 0x3ffffff + 0x3ffff + 0x3ff + 3};
    assert_memory_equal(results, expected, sizeof expected);
}

static void unrolled_loops_run_every_trip_count(void **state) {
    static const char source[] = SOURCE(
        kernel void test(global uint * p, int n) {
            uint sum = 1;
            for (int i = 0; i < n; i++)
                sum = 3 * sum + p[i + 1];
            *p = sum;
        });
    cl_kernel kernel = build_kernel(*state, source, "test");
    for (int n = -1; n < 20; n++) {
        uint32_t numbers[21], expected = 1;
        random_fill(&(struct random){n}, numbers, sizeof numbers);
        for (int i = 0; i < n; i++)
            expected = 3 * expected + numbers[i + 1];
        run_kernel(*state, kernel, RANGE(1, 0), ARGUMENTS(ARRAY(numbers), VALUE(n)));
        assert_int_equal(numbers[0], expected);
    }
    assert_cl(clReleaseKernel(kernel));
}

static double random_double(struct random *random) {
    static const double special[] = {0, -0.0, 1, INFINITY, NAN, 0x1p-1074, 0x1.fffffffffffffp1023};
    if (random_chance(random, 10))
        return special[random_below(random, WEFT_COUNT(special))];
    int spread = random_chance(random, 50) ? 30 : 1080;
    double fraction = 2 * random_fraction(random) - 1;
    return ldexp(random_chance(random, 30) ? round(fraction * 8) : fraction,
                 (int)random_below(random, 2 * spread) - spread);
}

static void assert_same_double(double seen, double expected) {
    if (isnan(expected) ? !isnan(seen) : seen != expected || !signbit(seen) != !signbit(expected))
        fail_msg("%a, not %a", seen, expected);
}

static void double_fma_and_sqrt_round_correctly(void **state) {
    static double in[2048][3], out[WEFT_COUNT(in)][2];
    struct random random = {1};
    for (size_t i = 0; i < WEFT_COUNT(in); i++) {
        for (int j = 0; j < 3; j++)
            in[i][j] = random_double(&random);
        if (i % 4 == 0)
            in[i][2] = -in[i][0] * in[i][1];
    }
    static const char source[] = SOURCE(
        kernel void test(global double2 * out, global double *in) {
            double3 x = vload3(get_global_id(0), in);
            out[get_global_id(0)] = (double2)(fma(x.x, x.y, x.z), sqrt(x.x));
        });
    run_source(*state, source, RANGE(WEFT_COUNT(in), 0), ARGUMENTS(ARRAY(out), ARRAY(in)));
    for (size_t i = 0; i < WEFT_COUNT(in); i++) {
        assert_same_double(out[i][0], fma(in[i][0], in[i][1], in[i][2]));
        assert_same_double(out[i][1], sqrt(in[i][0]));
    }
}

/* The hardware faults on any access beyond the stack that the compiler asked for. */
static void unoptimised_calls_fit_their_stack_and_keep_their_arguments(void **state) {
    static const char source[] = SOURCE(
        typedef struct { char tag; global int *p; int a[700]; } big;
        typedef union { global int *p; ulong bits; } either;
        int memcpy(big b, int i) {
            long16 v[2] = {i, i};
            b.a[i] = 5;
            return b.a[i] + b.p[1] + v[i & 1].s3 + ((size_t)v & 127);
        }
        ulong bits_of(either e) { return e.bits; }
        int many(int a, int b, int c, int d, int e, int f, int g, int h, long i, float8 j) {
            return a + h + i + j.s7;
        }
        kernel void test(global int *p) {
            big b = {1, p};
            int i = p[0];
            either e = {.bits = -1};
            e.p = p;
            p[2] = memcpy(b, i) + b.a[i];
            p[3] = many(1, 2, 3, 4, 5, 6, 7, 8, i, 100);
            p[4] = bits_of(e) == (ulong)p;
            e.bits = (ulong)i << 40;
            p[5] = bits_of(e) >> 40;
        });
    cl_program program = build_program(*state, source, "-cl-opt-disable");
    cl_kernel kernel = program_kernel(program, "test");
    int32_t numbers[6] = {699, 20};
    run_kernel(*state, kernel, RANGE(1, 0), ARGUMENTS(ARRAY(numbers)));
    assert_memory_equal(numbers, ((int32_t[]){699, 20, 724, 808, 1, 699}), sizeof numbers);
    assert_cl(clReleaseKernel(kernel));
    assert_cl(clReleaseProgram(program));
}

static void pointers_live_in_local_memory(void **state) {
    int32_t numbers[2] = {1};
    static const char source[] = SOURCE(
        kernel void test(global int *p) {
            global int *local shared;
            local struct {
                global int *p;
                int value;
            } slots[2];
            shared = p + 1;
            slots[*p].p = p;
            slots[*p].value = 9;
            barrier(CLK_LOCAL_MEM_FENCE);
            *shared = *slots[1].p + slots[1].value + sizeof slots;
        });
    run_source(*state, source, RANGE(1, 1), ARGUMENTS(ARRAY(numbers)));
    assert_int_equal(numbers[1], 42);
}

static void restrict_does_not_hide_a_neighbour_s_write(void **state) {
    int32_t numbers[8] = {0};
    static const char source[] = SOURCE(
        __attribute__((always_inline)) void update(global int *restrict p) {
            int me = get_local_id(0);
            p[me] = me;
            barrier(CLK_GLOBAL_MEM_FENCE);
            p[7 - me] += 10;
            barrier(CLK_GLOBAL_MEM_FENCE);
            p[me] *= 2;
        }
        kernel void test(global int *restrict p) { update(p); });
    run_source(*state, source, RANGE(8, 8), ARGUMENTS(ARRAY(numbers)));
    for (int i = 0; i < 8; i++)
        assert_int_equal(numbers[i], 2 * (i + 10));
}

/* There are more values than registers, so a low byte is reloaded from one slot and spilled to another. */
static void a_spilled_value_keeps_its_mask(void **state) {
    static const char source[] = SOURCE(
        kernel void test(global uint *words, int rounds) {
            uint kept[40], sum = 0;
            _Pragma("unroll") for (int i = 0; i < 40; i++)
                kept[i] = words[i];
            for (int round = 0; round < rounds; round++)
                _Pragma("unroll") for (int i = 0; i < 40; i++)
                    sum = sum * 3 + kept[i];
            for (int round = 0; round < rounds; round++)
                _Pragma("unroll") for (int i = 0; i < 40; i++)
                    sum = sum * 3 + (kept[i] & 255);
            words[0] = sum;
        });
    uint32_t words[40], sum = 0, rounds = 1;
    random_fill(&(struct random){3}, words, sizeof words);
    for (size_t i = 0; i < 2 * WEFT_COUNT(words); i++)
        sum = sum * 3 + (i < WEFT_COUNT(words) ? words[i] : words[i - WEFT_COUNT(words)] & 255);
    run_source(*state, source, RANGE(1, 1), ARGUMENTS(ARRAY(words), VALUE(rounds)));
    assert_int_equal(words[0], sum);
}

/* So many loops become functions of their own, which must still share the kernel's variables and barriers. */
static void a_kernel_may_have_hundreds_of_loops(void **state) {
    static const char source[] = "#define STEP for (size_t j = 0; j < words[8]; j++) { own[(sum + j) % 4] += "
                                 "sum; sum = sum * 3 + own[1]; }\n"
                                 "#define SWAP for (int j = 0; j < words[8]; j++) { barrier(0); words[me] = "
                                 "sum; barrier(0); sum += words[7 - me]; }\n"
                                 "#define TWELVE(x) x x x x x x x x x x x x\n"
                                 "kernel void test(global uint *words) {\n"
                                 "    uint me = get_global_id(0), sum = me, own[4] = {1};\n"
                                 "    TWELVE(STEP STEP STEP STEP STEP if (words[8] == 2) return;\n"
                                 "           STEP STEP STEP STEP if (words[8] != 3) { STEP } SWAP)\n"
                                 "    barrier(0);\n"
                                 "    words[me] = sum;\n"
                                 "}";
    uint32_t words[9] = {[8] = 1}, sums[8] = {0, 1, 2, 3, 4, 5, 6, 7},
             own[8][4] = {{1}, {1}, {1}, {1}, {1}, {1}, {1}, {1}};
    for (int step = 1; step <= 120; step++) {
        for (int me = 0; me < 8; me++) {
            own[me][sums[me] % 4] += sums[me];
            sums[me] = sums[me] * 3 + own[me][1];
        }
        for (int me = 0; step % 10 == 0 && me < 4; me++)
            sums[me] = sums[7 - me] += sums[me];
    }
    run_source(*state, source, RANGE(8, 8), ARGUMENTS(ARRAY(words)));
    assert_memory_equal(words, sums, sizeof sums);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_and_narrowed_arithmetic),
        cmocka_unit_test(size_t_counters_pass_four_billion),
        cmocka_unit_test(unrolled_loops_run_every_trip_count),
        cmocka_unit_test(double_fma_and_sqrt_round_correctly),
        cmocka_unit_test(unoptimised_calls_fit_their_stack_and_keep_their_arguments),
        cmocka_unit_test(a_spilled_value_keeps_its_mask),
        cmocka_unit_test(a_kernel_may_have_hundreds_of_loops),
        cmocka_unit_test(pointers_live_in_local_memory),
        cmocka_unit_test(restrict_does_not_hide_a_neighbour_s_write),
    };
    return cmocka_run_group_tests(tests, fixture_setup, fixture_teardown);
}

/* Runs code that the SIMT back end merges, rearranges or moves to the prologue, against the host; and counts
   the instructions that are left. */
#include "base/random.h"
#include "tests/support/opencl.h"

#include <CL/cl_ext_weft.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    ITEMS = 1021, /* several for each lane of the unit, and a last warp that is not full */
};

/* What the expressions use of OpenCL C, for the host. */
#define uchar uint8_t
#define BITS(x) (8 * sizeof(x))
#define rotate(x, n) ((x) << (n) % BITS(x) | (x) >> -(n) % BITS(x))
#define clz(x) ((x) ? __builtin_clzll(x) - (64 - BITS(x)) : BITS(x))
#define popcount(x) __builtin_popcountll(x)
#define clamp(x, least, most) MIN(MAX(x, least), most)
#define min(x, y) MIN(x, y)
#define max(x, y) MAX(x, y)

/* a, b and c are words and x, y and z have 64 bits; u is a word that all work-items share. */
/* clang-format off */
#define EXPRESSIONS(X)                                                                                       \
    X(a * b + c) X(a * b + 77) X(a - b * u) X(a % 65521) X((a << 9) + b) X((a << 2) + 5) X((a << 9) - 700)   \
    X(a + b + c) X(8 * a + b + c) X(3 * a + 1) X(a + b - 64) X(a + b + 64) X(4 * (a - 500) + b)              \
    X(a ^ a >> 13) X(a << 31 | b) X((int)a >> 5 & b) X(a >> 7 & 255) X(a << 3 ^ 77) X(a >> 9 & 0xffff)       \
    X(a << 20 >> 4) X(a >> 4 << 20) X(a << 5 | b >> 27) X(a << 5 | b >> 26) X(rotate(a, 7u) ^ b)             \
    X(rotate(a, b)) X(clz(a)) X(popcount(a)) X(a & 8 ? b : c) X(a & 12 ? b : c) X((int)a < 0 ? b : c)        \
    X(clamp((int)a, 0, 255)) X(min(max((int)a, 0), (int)b)) X(max(min((int)a, (int)b), 0))                   \
    X((float)(a >> 16 & 255)) X((float)(a >> 12 & 255)) X((float)(a >> 24)) X((float)(a >> 8 & 511))         \
    X((float)(x >> 40)) X((float)(x >> 31) > 0x1p32f) X(x < 0x300000000) X(x > 0x2ffffffff)                  \
    X((short)min((short)max((short)a, (short)b), (short)c)) X((uint)(ushort)max((short)a, (short)b))         \
    X((uchar)clamp((int)a, 0, 255) + b) X((uchar)clamp((int)a, 0, 256) + b) X(x & 1 ? y : z) X(x == y ? b : c) \
    X((int)((float)(char)a * (char)b - (float)(char)c * (char)(a >> 8)))                                     \
    X(x * y + z) X(z - x * y) X(z - a * y) X((ulong)a * b + z) X(x + y) X(x ^ x >> 29) X(x << 17)            \
    X(x << a % 64) X(x >> a % 64) X((long)x >> a % 64) X(rotate(x, 23ul)) X(rotate(x, y)) X(clz(x))          \
    X(popcount(x)) X(x < y) X((long)x >= (long)y) X((long)x < 0) X((long)x > -1) X(x <= 0x100000000)         \
    X(x / MAX1(y)) X(x % MAX1(y)) X(x / MAX1(a)) X(x % MAX1(u)) X((long)x / (long)(y & ~1ul | 2))            \
    X((long)x % (long)(y & ~1ul | 2)) X(x / 3) X(x % 1000000007) X(x % 0x7fffffff) X(x % 0x80000001)         \
    X(x / 0xfffffffb) X(x / 0x123456789abc) X(x % 0xfffffffffffffff1) X((long)x / -7) X((long)x % 1000)
/* clang-format on */
#define MAX1(x) ((x) + !(x))

static uint64_t random_operand(struct random *random) {
    static const uint64_t edges[] = {0, 1, 31, 32, 63, 255, 1U << 31, UINT32_MAX, 1ULL << 32, 1ULL << 63};
    uint64_t value = random_chance(random, 30) ? RANDOM_PICK(random, edges)
                                               : ((uint64_t)random_u32(random) << 32 | random_u32(random)) >>
                                                     random_below(random, 64);
    return random_chance(random, 30) ? ~value : value;
}

#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wsign-compare"
static void check_expressions(const uint64_t *in, const uint64_t *out, uint32_t u) {
    for (size_t i = 0; i < ITEMS; i++) {
        uint64_t x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2];
        uint32_t a = x, b = y, c = z;
#define VALUE_OF(expression) (uint64_t)(expression),
#define TEXT_OF(expression) #expression,
        const uint64_t expected[] = {EXPRESSIONS(VALUE_OF)};
        static const char *const texts[] = {EXPRESSIONS(TEXT_OF)};
        for (size_t j = 0; j < WEFT_COUNT(expected); j++)
            if (out[j * ITEMS + i] != expected[j])
                fail_msg("%s with x = %#lx, y = %#lx, z = %#lx", texts[j], x, y, z);
    }
}

/* In one kernel, their constants are too many for the registers. Each store makes the next read its operands
   anew, so that the expressions share no work. */
static void expressions_agree_alone_and_together(void **state) {
#define CASE(expression) "CASE(__COUNTER__, " #expression ")"
    static const char source[] =
        "#define MAX1(x) ((x) + !(x))\n"
        "#define KERNEL(name) kernel void name(global ulong *out, global ulong *in, uint u)\n"
        "#define STORE(n, e) { uint i = get_global_id(0); ulong x = in[3 * i], y = in[3 * i + 1], z = in[3 * "
        "i + 2];"
        "    uint a = x, b = y, c = z; out[n * get_global_size(0) + i] = e; }\n"
        "#define ALONE(n, e) KERNEL(k##n) STORE(n, e)\n"
        "#ifdef TOGETHER\n#define CASE STORE\nKERNEL(k0) {\n#else\n#define CASE(n, e) ALONE(n, "
        "e)\n#endif\n" EXPRESSIONS(CASE) "\n#ifdef TOGETHER\n}\n#endif\n";
    static const char *const texts[] = {EXPRESSIONS(TEXT_OF)};
    static uint64_t in[3 * ITEMS], out[WEFT_COUNT(texts) * ITEMS];
    struct random random = {1};
    for (int together = 0; together < 2; together++) {
        uint32_t u = together ? 0xfffffff1 : 1000;
        for (size_t i = 0; i < WEFT_COUNT(in); i++)
            in[i] = random_operand(&random);
        /* Estimates of a quotient are most easily wrong next to a multiple of the divisor. */
        for (size_t i = 0; i < ITEMS; i += 4)
            in[3 * i] -= in[3 * i] % MAX1(in[3 * i + 1]) + i / 4 % 2;
        cl_program program = build_program(*state, source, together ? "-w -DTOGETHER" : "-w");
        cl_mem inputs = make_buffer(*state, sizeof in, in), outputs = make_buffer(*state, sizeof out, NULL);
        for (size_t i = 0; i < (together ? 1 : WEFT_COUNT(texts)); i++) {
            char name[8];
            snprintf(name, sizeof name, "k%zu", i);
            run_kernel_named(*state, program, name, RANGE(ITEMS, 1),
                             ARGUMENTS(VALUE(outputs), VALUE(inputs), VALUE(u)));
        }
        read_buffer(*state, outputs, sizeof out, out);
        check_expressions(in, out, u);
        assert_cl(clReleaseMemObject(inputs));
        assert_cl(clReleaseMemObject(outputs));
        assert_cl(clReleaseProgram(program));
    }
}

static void pixels_saturate(void **state) {
    static const char source[] = SOURCE(
        kernel void test(global uchar4 *pixels, global uchar4 *cut, float4 gain) {
            size_t i = get_global_id(0);
            float4 value = convert_float4(pixels[i]) * gain - 100;
            pixels[i] = convert_uchar4_sat_rte(value);
            cut[i] = convert_uchar4(clamp(value, 0.0f, 255.0f));
        });
    static uint8_t before[4 * ITEMS], pixels[4 * ITEMS], cut[4 * ITEMS];
    const cl_float4 gain = {{1.5F, NAN, INFINITY, 0.75F}};
    random_fill(&(struct random){2}, before, sizeof before);
    memcpy(pixels, before, sizeof pixels);
    run_source(*state, source, RANGE(ITEMS, 1), ARGUMENTS(ARRAY(pixels), ARRAY(cut), VALUE(gain)));
    for (size_t i = 0; i < sizeof pixels; i++) {
        float value = fminf(fmaxf((float)before[i] * gain.s[i % 4] - 100, 0), 255);
        assert_int_equal(pixels[i], lrintf(value));
        assert_int_equal(cut[i], (int)value);
    }
}

/* The counts cover the unrolled loop, its unrolled remainder and the rest of that. */
static void strides_reach_every_element(void **state) {
    static const char source[] = SOURCE(
        kernel void test(global uint *sums, global const uint *words, int count, int stride) {
            int x = get_global_id(0);
            uint dot = 0, walk = 0, near = 0;
            words += 1024;
            for (int i = 0; i < count; i++)
                dot += words[i] * words[i * stride + x];
            int at = x;
            for (int i = 0; i < count; i++, at += stride)
                walk = 3 * walk + words[at];
            walk += words[at];
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++)
                    if (x + dx != 3)
                        near = 3 * near + words[(count + dy) * stride + ~(x + dx) + 600 * dy];
            sums[x] = dot ^ walk ^ near;
        });
    static uint32_t memory[2048], sums[9];
    const uint32_t *words = memory + 1024;
    random_fill(&(struct random){3}, memory, sizeof memory);
    cl_kernel kernel = build_kernel(*state, source, "test");
    for (int count = 0; count < 40; count++) {
        int stride = count % 2 ? 7 : -5;
        run_kernel(*state, kernel, RANGE(WEFT_COUNT(sums), 1),
                   ARGUMENTS(ARRAY(sums), ARRAY(memory), VALUE(count), VALUE(stride)));
        for (int x = 0; x < (int)WEFT_COUNT(sums); x++) {
            uint32_t dot = 0, walk = 0, near = 0;
            for (int i = 0; i < count; i++) {
                dot += words[i] * words[i * stride + x];
                walk = 3 * walk + words[i * stride + x];
            }
            walk += words[count * stride + x];
            for (int i = 0; i < 9; i++) {
                int dy = i / 3 - 1, dx = i % 3 - 1;
                near = x + dx == 3 ? near : 3 * near + words[(count + dy) * stride + ~(x + dx) + 600 * dy];
            }
            assert_int_equal(sums[x], dot ^ walk ^ near);
        }
    }
    assert_cl(clReleaseKernel(kernel));
}

/* Valid on the host and the device alike. It has more shared values than registers, calls, a stack, a jump
   table, several exits, and a load that must not happen. */
#define SHARED_WORK(...) __VA_ARGS__ static const char shared_work_source[] = #__VA_ARGS__;
#define GLOBAL
/* clang-format off */
SHARED_WORK(
    __attribute__((noinline, cold)) static uint stir(uint *table, uint i, uint u) {
        return table[i % 4] * u + table[u % 4] + i;
    }
    static void work(GLOBAL uint *out, GLOBAL uint *nothing, uint i, uint u) {
        uint table[4] = {i, u, u / 3, 77777}, sum = i;
        if (i % 5 == 1)
            return;
        if (u == 1)
            sum = *nothing;
        for (uint k = 1; k <= 32; k++)
            sum = (sum ^ u * (2 * k + 1)) + (sum >> 3);
        out[i] = sum;
        switch (i % 7) {
        case 0: out[i] += stir(table, sum, u + 9) * (u + 9); break;
        case 1: out[i] ^= u << 7; return;
        case 2: out[i] *= u | 5; break;
        case 3: out[i] /= u + 1; break;
        case 5: out[i] = stir(table, i, 3) - 123456; break;
        default: break;
        }
        out[i] += u * 123457;
    })
/* clang-format on */

static void later_work_items_find_what_the_prologue_left(void **state) {
    const char *kernel_source = "kernel void test(global uint *out, global uint *nothing, uint u) {"
                                "    work(out, nothing, get_global_id(0), u);"
                                "}";
    char source[sizeof shared_work_source + 256];
    snprintf(source, sizeof source, "#define GLOBAL global\n%s%s", shared_work_source, kernel_source);
    cl_kernel kernel = build_kernel(*state, source, "test");
    cl_mem nothing = NULL;
    for (uint32_t u = 1000; u < 1002; u++) {
        uint32_t out[ITEMS] = {0}, expected[ITEMS] = {0};
        run_kernel(*state, kernel, RANGE(ITEMS, 1), ARGUMENTS(ARRAY(out), VALUE(nothing), VALUE(u)));
        for (uint32_t i = 0; i < ITEMS; i++)
            work(expected, NULL, i, u);
        assert_memory_equal(out, expected, sizeof out);
    }
    assert_cl(clReleaseKernel(kernel));
}

/* Each body has a work-item's id in i. The count includes reading that, and the exit. */
static void common_kernels_take_few_instructions(void **state) {
    static const struct {
        const char *body;
        uint64_t most;
    } kernels[] = {
        {"f[i] += g[i];", 6},
        {"f[i] = g[i] * (n + 0.5f) + 3;", 5},
        {"w[i] = rotate(w[i] * n + i, 9u) ^ i;", 6},
        {"p[i] = convert_uchar4_sat(convert_float4(p[i]) * 1.5f);", 20},
        {"p[i] = add_sat(p[i], convert_uchar4_sat(convert_int4(p[i]) - n));", 28},
        {"l[i] = l[i] * 0x9e3779b97f4a7c15 + n;", 12},
        {"l[i] %= 1000000007;", 20},
        {"float s = 0; for (int k = 0; k < n; k++) s += g[k] * g[k * n + i]; f[i] = s;", 115},
    };
    enum {
        MANY = 4096
    };
    const int n = 32;
    cl_mem out = make_buffer(*state, 8 * MANY, NULL), in = make_buffer(*state, 8 * MANY, NULL);
    for (size_t i = 0; i < WEFT_COUNT(kernels); i++) {
        char source[512];
        snprintf(source, sizeof source,
                 "kernel void test(global uint *w, global float *g, int n) { uint i = get_global_id(0);"
                 "global float *f = (global void *)w; global ulong *l = (global void *)w;"
                 "global uchar4 *p = (global void *)w; %s }",
                 kernels[i].body);
        cl_kernel kernel = build_kernel(*state, source, "test");
        uint64_t counts[2];
        for (size_t half = 0; half < 2; half++) {
            cl_event event = run_kernel_event(*state, kernel, RANGE(MANY >> half, 1),
                                              ARGUMENTS(VALUE(out), VALUE(in), VALUE(n)));
            counts[half] = event_counter(event, CL_PROFILING_LANE_INSTRUCTIONS_WEFT);
            assert_cl(clReleaseEvent(event));
        }
        /* The difference leaves the prologue out. */
        uint64_t each = (counts[0] - counts[1]) / (MANY / 2);
        if (each > kernels[i].most)
            fail_msg("%lu instructions for %s", each, kernels[i].body);
        assert_cl(clReleaseKernel(kernel));
    }
    assert_cl(clReleaseMemObject(out));
    assert_cl(clReleaseMemObject(in));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_agree_alone_and_together),
        cmocka_unit_test(pixels_saturate),
        cmocka_unit_test(strides_reach_every_element),
        cmocka_unit_test(later_work_items_find_what_the_prologue_left),
        cmocka_unit_test(common_kernels_take_few_instructions),
    };
    return cmocka_run_group_tests(tests, fixture_setup, fixture_teardown);
}

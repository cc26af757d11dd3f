/* Operations that few kernels use give the host's results: on the SIMT unit, and the first three as pipelines
 * too. */
#include "base/random.h"
#include "tests/support/opencl.h"

#include <string.h>

enum {
    ITEMS = 16,
    DIVISIONS = 6,
    RECORD_BYTES = 203,
};

/* One lane keeps the model small, and only then are dividers shared. */
static const char source[] =
    "#define KERNEL kernel __attribute__((num_simd_work_items(1))) void\n"
    "KERNEL convert(global float4 *out, global const ulong *in) {\n"
    "    ulong x = in[get_global_id(0)];\n"
    "    out[get_global_id(0)] = (float4)((float)x, (float)(long)x, (float)(uint)x, -(float)(int)x / 3.0f);\n"
    "}\n"
    "KERNEL rearrange(global uchar4 *out, global const uint *in) {\n"
    "    size_t i = get_global_id(0);\n"
    "    out[2 * i] = as_uchar4(__builtin_bswap32(in[i]));\n"
    "    out[2 * i + 1] = (uchar4)(as_uchar4(in[i]).wx, as_uchar4(~in[i]).zy);\n"
    "}\n"
    "KERNEL divide(global uint *out, global const uint *in) {\n"
    "    uint x = in[get_global_id(0)], sum = 0;\n"
    "    #pragma unroll\n"
    "    for (int i = 0; i < 6; i++)\n"
    "        sum += x / (in[i] >> (4 * i + 4) | 1);\n"
    "    out[get_global_id(0)] = sum;\n"
    "}\n";

static struct fixture fixture;
static cl_program programs[2];
static uint64_t in[ITEMS];
static uint32_t words[2 * ITEMS];

static int build_both_ways(void **state) {
    (void)state;
    fixture_open(&fixture, CL_DEVICE_TYPE_ACCELERATOR);
    programs[0] = build_program(&fixture, source, "");
    programs[1] = build_program(&fixture, source, "-weft-hls");
    random_fill(&(struct random){1}, in, sizeof in);
    /* The edges, and a tie in rounding that only the lowest bit breaks. */
    memcpy(in, (uint64_t[]){0, UINT64_MAX, 1ull << 63, (1ull << 62) + (1ull << 38) + 1}, 4 * sizeof *in);
    random_fill(&(struct random){2}, words, sizeof words);
    return 0;
}

static int release_both(void **state) {
    (void)state;
    for (size_t i = 0; i < WEFT_COUNT(programs); i++)
        assert_cl(clReleaseProgram(programs[i]));
    fixture_close(&fixture);
    return 0;
}

static void assert_both_give(const char *kernel, struct argument input, const void *expected, size_t bytes) {
    for (size_t i = 0; i < WEFT_COUNT(programs); i++) {
        uint8_t out[ITEMS * sizeof(cl_float4)] = {0};
        run_kernel_named(&fixture, programs[i], kernel, RANGE(ITEMS, 0), ARGUMENTS(ARRAY(out), input));
        assert_memory_equal(out, expected, bytes);
    }
}

static void wide_integers_round_to_the_nearest_float(void **state) {
    (void)state;
    cl_float4 expected[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        expected[i] = (cl_float4){
            {(float)in[i], (float)(int64_t)in[i], (float)(uint32_t)in[i], -(float)(int32_t)in[i] / 3.0f}};
    assert_both_give("convert", ARRAY(in), expected, sizeof expected);
}

static void bytes_are_swapped_and_shuffled(void **state) {
    (void)state;
    uint8_t expected[ITEMS][8];
    for (int i = 0; i < ITEMS; i++) {
        const uint8_t *byte = (const uint8_t *)&words[i];
        memcpy(expected[i],
               (uint8_t[]){byte[3], byte[2], byte[1], byte[0], byte[3], byte[0], ~byte[2], ~byte[1]}, 8);
    }
    assert_both_give("rearrange", ARRAY(words), expected, sizeof expected);
}

/* A pipeline with more than four shares one divider among them. */
static void many_divisions_keep_their_operands(void **state) {
    (void)state;
    uint32_t expected[ITEMS] = {0};
    for (int item = 0; item < ITEMS; item++)
        for (int i = 0; i < DIVISIONS; i++)
            expected[item] += words[item] / (words[i] >> (4 * i + 4) | 1);
    assert_both_give("divide", ARRAY(words), expected, sizeof expected);
}

static void a_block_is_copied_and_filled_at_any_alignment(void **state) {
    (void)state;
    uint8_t from[256], to[ITEMS][512] = {0}, expected[ITEMS][512] = {0};
    random_fill(&(struct random){3}, from, sizeof from);
    for (int i = 0; i < ITEMS; i++) {
        memcpy(expected[i] + i % 4, from + i / 4, RECORD_BYTES + i % 2 - i / 8 * 3);
        memset(expected[i] + 256 + i % 4, i, RECORD_BYTES + 1);
    }
    run_source(&fixture, SOURCE(kernel void test(global uchar * to, global const uchar *from) {
        int i = get_global_id(0);
        __builtin_memcpy(to + 512 * i + i % 4, from + i / 4, 203 + i % 2 - i / 8 * 3);
        __builtin_memset(to + 512 * i + 256 + i % 4, i, 204);
    }),
               RANGE(ITEMS, 0), ARGUMENTS(ARRAY(to), ARRAY(from)));
    assert_memory_equal(to, expected, sizeof to);
}

static void clangs_own_compare_and_swap_has_one_winner(void **state) {
    (void)state;
    int owner_and_winners[] = {-1, 0};
    run_source(&fixture, SOURCE(kernel void test(global int *p) {
        if (__sync_bool_compare_and_swap(p, -1, (int)get_global_id(0)))
            atomic_inc(p + 1);
    }),
               RANGE(ITEMS, 0), ARGUMENTS(ARRAY(owner_and_winners)));
    assert_in_range(owner_and_winners[0], 0, ITEMS - 1);
    assert_int_equal(owner_and_winners[1], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_integers_round_to_the_nearest_float),
        cmocka_unit_test(bytes_are_swapped_and_shuffled),
        cmocka_unit_test(many_divisions_keep_their_operands),
        cmocka_unit_test(a_block_is_copied_and_filled_at_any_alignment),
        cmocka_unit_test(clangs_own_compare_and_swap_has_one_winner),
    };
    return cmocka_run_group_tests(tests, build_both_ways, release_both);
}

/* Memory seen through more than one type: unions that hold pointers, and vectors of several shapes. */
#include "tests/support/opencl.h"

static void run_both_ways(void **state, const char *source, const uint64_t *in, const uint64_t *expected,
                          size_t bytes) {
    static const char *const options[] = {"", "-cl-opt-disable"};
    for (size_t i = 0; i < WEFT_COUNT(options); i++) {
        cl_program program = build_program(*state, source, options[i]);
        cl_kernel kernel = program_kernel(program, "test");
        uint64_t input[4] = {in[0], in[1], in[2], in[3]}, out[32] = {0};
        run_kernel(*state, kernel, RANGE(1, 0), ARGUMENTS(ARRAY(out), ARRAY(input)));
        assert_memory_equal(out, expected, bytes);
        assert_cl(clReleaseKernel(kernel));
        assert_cl(clReleaseProgram(program));
    }
}

static const uint64_t words[4] = {0x1122334455667788, 0x99aabbccddeeff01, 0x0f1e2d3c4b5a6978,
                                  0x8796a5b4c3d2e1f0};

/* Each shape is passed, returned and assigned, and must come back with all its bytes. */
static void a_union_with_a_pointer_keeps_its_other_members(void **state) {
    static const char source[] =
        "typedef union { global int *p; ulong bits; } either;\n"
        "#define SHAPE(name, members) typedef members name;"
        "  __attribute__((noinline)) name get_##name(global name *p) { return *p; }"
        "  __attribute__((noinline)) name pick_##name(int left, name a, name b) { return left ? a : b; }\n"
        "SHAPE(alone, struct { either a; })\n"
        "SHAPE(first, struct { either a; ulong b; })\n"
        "SHAPE(second, struct { double a; either b; })\n"
        "SHAPE(both, struct { either a[2]; })\n"
        "SHAPE(longer, union { global int *p; uint words[4]; })\n"
        "SHAPE(hidden, union { ulong2 wide; struct { global int *p; global int *q; } pair; })\n"
        "SHAPE(mixed, union { struct { global int *p; float f; } pair; double reals[2]; })\n"
        "SHAPE(padded, union { struct { float f; double d; } pair; float reals[4]; })\n"
        "SHAPE(packed, struct __attribute__((packed)) { either a; uint b; uint c; })\n"
        "SHAPE(large, struct { either a[3]; })\n"
        "#define TRY(name) *(global name *)out = pick_##name(in[3] & 1, get_##name((global name *)(in + 1)),"
        "  get_##name((global name *)in)); out += 3;\n"
        "kernel void test(global ulong *out, global ulong *in) {\n"
        "  TRY(alone) TRY(first) TRY(second) TRY(both) TRY(longer) TRY(hidden) TRY(mixed) TRY(padded) "
        "TRY(packed) "
        "TRY(large)\n"
        "}";
    const uint64_t a = words[0], b = words[1], c = words[2];
    const uint64_t expected[][3] = {{a},    {a, b}, {a, b}, {a, b}, {a, b},
                                    {a, b}, {a, b}, {a, b}, {a, b}, {a, b, c}};
    run_both_ways(state, source, words, expected[0], sizeof expected);
}

static void a_returned_pointer_has_no_stale_upper_half(void **state) {
    static const char source[] =
        "typedef struct { global ulong *p; int n; } span;\n"
        "__attribute__((noinline)) span make(global ulong *p) { return (span){p, 1}; }\n"
        "kernel void test(global ulong *out, global ulong *in) {\n"
        "  union { span s; ulong bits; } u = {.bits = in[0]};\n"
        "  u.s = make(in);\n"
        "  out[0] = u.bits == (ulong)in, out[1] = u.s.p[u.s.n];\n"
        "}";
    const uint64_t expected[] = {1, words[1]};
    run_both_ways(state, source, words, expected, sizeof expected);
}

/* The input stands for the host's pointers, which a kernel may move and compare, though not follow. */
static void a_pointer_keeps_its_upper_half(void **state) {
    static const char source[] = SOURCE(
        typedef global char *text;
        constant struct { int tag; text place; } table[] = {{1, (text)0x500000007}, {2, (text)0x600000000 + 8}};
        __attribute__((noinline, cold)) text later(text a, text b) { return a > b ? a : b; }
        __attribute__((noinline, cold)) bool is_null(text a) { return !a; }
        __attribute__((noinline, cold)) text relay(text a) { return later(a, 0); }
        kernel void put(global ulong *place, text a) { *place = (ulong)a; }
        kernel void test(global ulong *out, global ulong *in) {
            global text *from = (global text *)in, *to = (global text *)out;
            text walker = from[0], own[2] = {from[1], from[0]};
            for (ulong i = 0; i < (in[3] & 0x30); i++)
                walker += i & 1 ? 0x10000000 : 0;
            to[0] = in[2] & 1 ? from[0] : from[1];
            to[1] = walker;
            to[2] = relay(later(from[0], from[1]));
            to[3] = (text)((global int4 *)from[0] - in[2]);
            to[4] = own[in[2] & 1];
            to[5] = table[in[2] >> 3 & 1].place;
            out[6] = from[1] - from[0];
            out[7] = is_null((text)(in[0] << 32)) + 2 * (from[0] == from[0] + (in[2] << 32));
            out[8] = (ulong)((text)0x7fffffffff + 1) + ((text)(1L << 32) == (text)(2L << 32));
            out[9] = (ulong)((text)in + in[0]) - (ulong)in;
            put(out + 10, ((volatile global text *)in)[2]);
        });
    const uint64_t a = words[0], b = words[1], c = words[2];
    const uint64_t expected[] = {b, a + 0x180000000, b, a - 16 * c, b, 0x600000008, b - a,
                                 0, 0x8000000000,    a, c};
    run_both_ways(state, source, words, expected, sizeof expected);
}

static void a_table_may_hold_addresses_as_integers(void **state) {
    static const char source[] = SOURCE(
        constant int values[] = {11, 22, 33};
        constant ulong addresses[] = {(ulong)values, (ulong)&values[2]};
        constant struct { char tag; ulong address; } records[] = {{4, 0x500000006}, {7, (ulong)&values[1]}};
        kernel void test(global ulong *out, global ulong *in) {
            int odd = in[1] & 1;
            out[0] = *(constant int *)addresses[odd];
            out[1] = *(constant int *)records[odd].address + records[odd].tag;
            out[2] = records[!odd].address;
        });
    const uint64_t expected[] = {33, 29, 0x500000006};
    run_both_ways(state, source, words, expected, sizeof expected);
}

static void one_pointer_serves_vectors_of_several_shapes(void **state) {
    static const char source[] = "kernel void test(global ulong *out, global ulong *in) {\n"
                                 "  union { ulong2 l; uint4 i; uint3 t; uchar16 c; } u;\n"
                                 "  u.l = *(global ulong2 *)in;\n"
                                 "  uint4 i = u.i;\n"
                                 "  uchar16 c = u.c;\n"
                                 "  uint3 t = u.t;\n"
                                 "  out[0] = i.y, out[1] = i.w, out[2] = c.s1, out[3] = c.sf, out[4] = t.z;\n"
                                 "}";
    const uint64_t expected[] = {0x11223344, 0x99aabbcc, 0x77, 0x99, 0xddeeff01};
    run_both_ways(state, source, words, expected, sizeof expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_union_with_a_pointer_keeps_its_other_members),
        cmocka_unit_test(a_returned_pointer_has_no_stale_upper_half),
        cmocka_unit_test(a_pointer_keeps_its_upper_half),
        cmocka_unit_test(a_table_may_hold_addresses_as_integers),
        cmocka_unit_test(one_pointer_serves_vectors_of_several_shapes),
    };
    return cmocka_run_group_tests(tests, fixture_setup, fixture_teardown);
}

/* A kernel writes only its own arguments, to the byte, and reads zeros just outside them. It runs on the SIMT
   unit, and with WEFT_HLS as pipelines. */
#include "tests/isolation/rig.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    OLD = 0x11,
    NEW = 0x77,
    PART_BYTES = 256,
};

static const char source[] =
    "kernel void fill(global int *target, global const int *other, int first) {\n"
    "    target[first + (int)get_global_id(0)] = 0x77777777 | other[0];\n"
    "}\n"
    "kernel void poke(global uchar *target, int at, int atomically) {\n"
    "    if (atomically) atomic_or((global int *)(target + at), 0x77777777);\n"
    "    else target[at] = 0x77;\n"
    "}\n"
    "kernel void peek(global uchar *found, global const uchar *source, int first) {\n"
    "    found[get_global_id(0)] = source[first + (int)get_global_id(0)];\n"
    "}\n"
    "kernel void compute(global uint *sum, uint steps) {\n"
    "    uint total = 0;\n"
    "    for (uint i = 0; i < steps; i++) total += i ^ i >> 7;\n"
    "    *sum = total;\n"
    "}\n";

static cl_program program;

static int setup(void **state) {
    listening_setup(state);
    program = build_program(*state, source, "");
    return 0;
}

static int teardown(void **state) {
    assert_cl(clReleaseProgram(program));
    return fixture_teardown(state);
}

static cl_int fill(void **state, cl_mem target, cl_mem other, cl_int first, size_t items) {
    return status_of(*state, program, "fill", RANGE(items, 0),
                     ARGUMENTS(VALUE(target), VALUE(other), VALUE(first)));
}

static cl_int poke(void **state, cl_mem target, cl_int at, cl_int atomically) {
    return status_of(*state, program, "poke", RANGE(1, 1),
                     ARGUMENTS(VALUE(target), VALUE(at), VALUE(atomically)));
}

static cl_int peek(void **state, cl_mem found, cl_mem buffer, cl_int first, size_t items) {
    return status_of(*state, program, "peek", RANGE(items, 0),
                     ARGUMENTS(VALUE(found), VALUE(buffer), VALUE(first)));
}

static void assert_blames(int offset, int item, int line) {
    const char *message = take_messages();
    char part[64];
    snprintf(part, sizeof part, "byte %d of target", offset);
    assert_contains(message, part);
    snprintf(part, sizeof part, "work-item (%d, 0, 0)", item);
    assert_contains(message, part);
    snprintf(part, sizeof part, "line %d", line);
    assert_contains(message, part);
}

static void a_range_that_is_rounded_up_fails_at_its_first_stray_item(void **state) {
    for (int count = 9; count < 16; count += 3) {
        cl_mem target = buffer_of(*state, count * sizeof(cl_int), OLD), other = buffer_of(*state, 64, OLD);
        assert_cl(fill(state, target, other, 0, count));
        assert_int_equal(fill(state, target, other, 0, count + 1), CL_OUT_OF_RESOURCES);
        assert_blames(count * (int)sizeof(cl_int), count, 2);
        assert_bytes(*state, other, 0, 64, OLD);
        assert_cl(clReleaseMemObject(target) | clReleaseMemObject(other));
    }
}

static void neighbouring_sub_buffers_stay_apart(void **state) {
    cl_mem parent = buffer_of(*state, 3 * (size_t)PART_BYTES, OLD);
    cl_mem before = part_of(parent, 0, PART_BYTES), target = part_of(parent, PART_BYTES, PART_BYTES);
    cl_mem after = part_of(parent, 2 * (size_t)PART_BYTES, PART_BYTES);
    assert_int_equal(fill(state, target, after, PART_BYTES / 4, 1), CL_OUT_OF_RESOURCES);
    assert_blames(PART_BYTES, 0, 2);
    assert_int_equal(fill(state, target, before, -1, 1), CL_OUT_OF_RESOURCES);
    assert_blames(-4, 0, 2);
    assert_bytes(*state, parent, 0, 3 * (size_t)PART_BYTES, OLD);
    assert_cl(fill(state, target, after, 0, PART_BYTES / 4));
    assert_bytes(*state, parent, PART_BYTES, PART_BYTES, NEW);
    assert_cl(clReleaseMemObject(before) | clReleaseMemObject(target) | clReleaseMemObject(after));
    assert_cl(clReleaseMemObject(parent));
}

static void bytes_and_atomics_end_where_the_buffer_does(void **state) {
    cl_mem parent = buffer_of(*state, PART_BYTES, OLD), target = part_of(parent, 0, 14);
    assert_int_equal(poke(state, target, 14, 0), CL_OUT_OF_RESOURCES);
    assert_blames(14, 0, 6);
    assert_int_equal(poke(state, target, 12, 1), CL_OUT_OF_RESOURCES);
    assert_blames(12, 0, 5);
    assert_cl(poke(state, target, 8, 1) | poke(state, target, 12, 0) | poke(state, target, 13, 0));
    assert_bytes(*state, parent, 8, 6, NEW);
    assert_bytes(*state, parent, 14, PART_BYTES - 14, OLD);
    assert_cl(clReleaseMemObject(target) | clReleaseMemObject(parent));
}

static void reads_just_outside_give_zeros(void **state) {
    const size_t bytes = 45, halo = 5000;
    cl_mem parent = buffer_of(*state, 16384, OLD), part = part_of(parent, 8192, bytes);
    cl_mem found = buffer_of(*state, 2 * halo + bytes, NEW);
    assert_cl(peek(state, found, part, -(int)halo, 2 * halo + bytes));
    assert_bytes(*state, found, 0, halo, 0);
    assert_bytes(*state, found, halo, bytes, OLD);
    assert_bytes(*state, found, halo + bytes, halo, 0);
    assert_cl(clReleaseMemObject(found) | clReleaseMemObject(part) | clReleaseMemObject(parent));
}

static void a_large_buffer_has_a_large_halo(void **state) {
    const int bytes = 9 << 20, plane = 2 << 20;
    cl_mem large = make_buffer(*state, bytes, NULL), found = buffer_of(*state, 1, NEW);
    assert_cl(poke(state, large, bytes - 1, 0) | peek(state, found, large, bytes - 1, 1));
    assert_bytes(*state, found, 0, 1, NEW);
    assert_cl(peek(state, found, large, -plane, 1) | peek(state, found, large, bytes + plane, 1));
    assert_bytes(*state, found, 0, 1, 0);
    assert_cl(clReleaseMemObject(found) | clReleaseMemObject(large));
}

static void wild_reads_fail(void **state) {
    cl_mem small = buffer_of(*state, 64, OLD), found = buffer_of(*state, 1, NEW);
    const struct {
        cl_mem buffer;
        cl_int at;
    } reads[] = {{NULL, 0}, {NULL, 100000}, {small, -400000}, {small, 600 << 20}};
    for (size_t i = 0; i < WEFT_COUNT(reads); i++) {
        assert_int_equal(peek(state, found, reads[i].buffer, reads[i].at, 1), CL_OUT_OF_RESOURCES);
        assert_contains(take_messages(), "outside its buffers");
    }
    assert_cl(clReleaseMemObject(found) | clReleaseMemObject(small));
}

static void a_setting_drops_stray_writes_with_a_message(void **state) {
    cl_mem parent = buffer_of(*state, PART_BYTES, OLD), target = part_of(parent, 0, 36);
    cl_mem other = buffer_of(*state, 4, OLD);
    assert_int_equal(setenv("WEFT_ALLOW_OVERRUNS", "1", 1), 0);
    assert_cl(poke(state, target, 40, 1));
    assert_contains(take_messages(), "byte 40 of target");
    assert_cl(fill(state, target, other, 0, 10));
    assert_contains(take_messages(), "byte 36 of target");
    assert_cl(fill(state, target, other, 0, 9));
    assert_int_equal(fill(state, target, other, 1 << 26, 1), CL_OUT_OF_RESOURCES);
    assert_lacks(take_messages(), "dropped");
    assert_int_equal(unsetenv("WEFT_ALLOW_OVERRUNS"), 0);
    assert_bytes(*state, parent, 0, 36, NEW);
    assert_bytes(*state, parent, 36, PART_BYTES - 36, OLD);
    assert_cl(clReleaseMemObject(other) | clReleaseMemObject(target) | clReleaseMemObject(parent));
}

static void computing_with_no_access_is_no_hang(void **state) {
    cl_uint steps = 15000, sum = 0, wanted = 0;
    for (cl_uint i = 0; i < steps; i++)
        wanted += i ^ i >> 7;
    assert_int_equal(setenv("WEFT_SLOT_IDLE_CYCLES", "10000", 1), 0);
    run_kernel_named(*state, program, "compute", RANGE(1, 1),
                     ARGUMENTS(MEMORY(&sum, sizeof sum), VALUE(steps)));
    assert_int_equal(sum, wanted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_that_is_rounded_up_fails_at_its_first_stray_item),
        cmocka_unit_test(neighbouring_sub_buffers_stay_apart),
        cmocka_unit_test(bytes_and_atomics_end_where_the_buffer_does),
        cmocka_unit_test(reads_just_outside_give_zeros),
        cmocka_unit_test(a_large_buffer_has_a_large_halo),
        cmocka_unit_test(wild_reads_fail),
        cmocka_unit_test(a_setting_drops_stray_writes_with_a_message),
        cmocka_unit_test(computing_with_no_access_is_no_hang),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}

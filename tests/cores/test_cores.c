/* `weft link --core` makes a kernel of each core in cores.sv, with no glue. */
#include "base/array.h"
#include "tests/support/opencl.h"
#include "tests/support/shell.h"

#include <CL/cl_ext_weft.h>
#include <stdlib.h>

#define EXTENSION(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(fixture->platform, #name))
#define TASK RANGE(1, 1)

static cl_kernel core_named(const struct fixture *fixture, const char *name) {
    cl_program program = clCreateProgramWithBuiltInKernels(fixture->context, 1, &fixture->device, name, NULL);
    cl_kernel kernel = program_kernel(program, name);
    assert_cl(clReleaseProgram(program));
    return kernel;
}

static void write_register(const struct fixture *fixture, cl_kernel kernel, size_t offset, cl_uint value) {
    assert_cl(EXTENSION(clEnqueueWriteRegistersWEFT)(fixture->queue, kernel, CL_FALSE, offset, sizeof value,
                                                     &value, 0, NULL, NULL));
}

static cl_uint read_register(const struct fixture *fixture, cl_kernel kernel, size_t offset) {
    cl_uint value = 0;
    assert_cl(EXTENSION(clEnqueueReadRegistersWEFT)(fixture->queue, kernel, CL_TRUE, offset, sizeof value,
                                                    &value, 0, NULL, NULL));
    return value;
}

static cl_bool interrupts_within(const struct fixture *fixture, cl_kernel kernel, cl_ulong nanoseconds) {
    cl_bool raised = CL_FALSE;
    assert_cl(EXTENSION(clEnqueueWaitForInterruptWEFT)(fixture->queue, kernel, nanoseconds, &raised, 0, NULL,
                                                       NULL));
    assert_cl(clFinish(fixture->queue));
    return raised;
}

static void streams_and_registers_work_side_by_side(void **state) {
    const struct fixture *fixture = *state;
    cl_kernel kernel = core_named(fixture, "scale");
    static cl_uint in[3000], out[3001];
    for (cl_uint i = 0; i < WEFT_COUNT(in); i++)
        in[i] = i * 2654435761U;
    assert_int_equal(read_register(fixture, kernel, 0), 0xc0de);
    assert_int_equal(read_register(fixture, kernel, 8), 1);
    assert_false(interrupts_within(fixture, kernel, 1000));
    static const cl_uint counts[] = {0, 1, 31, 32, 33, 3000};
    for (size_t round = 0; round < WEFT_COUNT(counts); round++) {
        cl_uint count = counts[round], gain = (cl_uint)round + 2;
        out[count] = 7;
        write_register(fixture, kernel, 8, gain);
        cl_event event = run_kernel_event(fixture, kernel, TASK,
                                          ARGUMENTS(ARRAY(in), VALUE(count), ARRAY(out), VALUE(count)));
        for (cl_uint i = 0; i < count; i++)
            assert_int_equal(out[i], in[i] * gain & 0xffffff);
        assert_int_equal(out[count], 7);
        if (!getenv("WEFT_SIM_STALL_SEED"))
            assert_in_range(event_cycles(event), count, count + 400);
        assert_cl(clReleaseEvent(event));
    }
    assert_true(interrupts_within(fixture, kernel, 1000));
    assert_cl(clReleaseKernel(kernel));
}

static void a_beat_is_a_struct_of_its_fields(void **state) {
    struct {
        cl_ushort small;
        cl_ulong large;
    } in[700];
    cl_ulong out[WEFT_COUNT(in)] = {0};
    cl_uint count = WEFT_COUNT(in);
    for (cl_uint i = 0; i < count; i++) {
        in[i].small = (cl_ushort)(i * 77);
        in[i].large = 0x1fffffff0ULL * i;
    }
    cl_kernel kernel = core_named(*state, "pairs");
    run_kernel(*state, kernel, TASK, ARGUMENTS(ARRAY(in), VALUE(count), ARRAY(out), VALUE(count)));
    for (cl_uint i = 0; i < count; i++)
        assert_int_equal(out[i], (in[i].small & 0xfff) + (in[i].large & 0x1ffffffffULL));
    assert_cl(clReleaseKernel(kernel));
}

static void tlast_ends_a_call(void **state) {
    cl_kernel kernel = core_named(*state, "cut");
    for (cl_uint last = 0; last < 500; last += 83) {
        cl_uint in[900], out[WEFT_COUNT(in)], count = WEFT_COUNT(in);
        for (cl_uint i = 0; i < count; i++) {
            in[i] = i == last ? 0x11110022 : 0x100 + (i << 16);
            out[i] = ~0U;
        }
        run_kernel(*state, kernel, TASK, ARGUMENTS(ARRAY(in), VALUE(count), ARRAY(out), VALUE(count)));
        for (cl_uint i = 0; i < count; i++)
            assert_int_equal(out[i], i < last ? in[i] : i == last ? 0xffffff22 : ~0U);
        assert_int_equal(read_register(*state, kernel, 0x24), last + 1);
    }
    assert_cl(clReleaseKernel(kernel));
}

static void a_master_reaches_what_is_lent_to_it(void **state) {
    const struct fixture *fixture = *state;
    cl_kernel kernel = core_named(fixture, "copier");
    cl_uint from[20], to[20] = {0};
    for (cl_uint i = 0; i < WEFT_COUNT(from); i++)
        from[i] = i * i + 1;
    cl_mem buffers[] = {make_buffer(fixture, sizeof from, from), make_buffer(fixture, sizeof to, to)};
    cl_ulong addresses[2];
    assert_cl(EXTENSION(clLendBuffersWEFT)(fixture->queue, kernel, 2, buffers, addresses));
    write_register(fixture, kernel, 0, (cl_uint)addresses[0] + 4);
    write_register(fixture, kernel, 4, (cl_uint)addresses[1]);
    write_register(fixture, kernel, 8, 19);
    assert_true(interrupts_within(fixture, kernel, 1000000));
    assert_int_equal(read_register(fixture, kernel, 4), addresses[1] + 76);
    read_buffer(fixture, buffers[1], sizeof to, to);
    assert_memory_equal(to, from + 1, 76);
    assert_int_equal(to[19], 0);
    assert_cl(clReleaseKernel(kernel));
    assert_cl(clReleaseMemObject(buffers[0]));
    assert_cl(clReleaseMemObject(buffers[1]));
}

static void a_master_reaches_the_buffers_of_a_call(void **state) {
    const struct fixture *fixture = *state;
    cl_kernel kernel = core_named(fixture, "lookup");
    cl_ushort keys[] = {2, 0x8000, 0, 0x8004}, found[4] = {0}, low[] = {10, 20}, high[] = {30, 40, 50};
    cl_uint count = WEFT_COUNT(keys);
    write_register(fixture, kernel, 4, 3);
    assert_int_equal(read_register(fixture, kernel, 4), 3);
    run_kernel(fixture, kernel, TASK,
               ARGUMENTS(ARRAY(keys), VALUE(count), ARRAY(found), VALUE(count), ARRAY(low), ARRAY(high)));
    assert_memory_equal(found, ((cl_ushort[]){23, 33, 13, 53}), sizeof found);
    assert_cl(clReleaseKernel(kernel));
}

static void a_map_names_the_other_pins(void **state) {
    cl_kernel kernel = core_named(*state, "odd");
    cl_uchar in[200], sums[200] = {0}, inverses[200] = {0};
    cl_uint count = WEFT_COUNT(in), step = 5;
    for (cl_uint i = 0; i < count; i++)
        in[i] = (cl_uchar)(i * 3);
    run_kernel(*state, kernel, TASK,
               ARGUMENTS(ARRAY(in), VALUE(count), ARRAY(sums), VALUE(count), ARRAY(inverses), VALUE(count),
                         VALUE(step)));
    for (cl_uint i = 0; i < count; i++) {
        assert_int_equal(sums[i], (cl_uchar)(in[i] + 0x15));
        assert_int_equal(inverses[i], (cl_uchar)~in[i]);
    }
    assert_int_equal(read_register(*state, kernel, 4), count);
    assert_cl(clReleaseKernel(kernel));
}

static void the_link_says_what_it_made_and_what_it_cannot(void **state) {
    (void)state;
    const char *log = run_shell(0, "cat \"$IMAGE.log\"");
    assert_contains(log, "kernel void scale(global const uint *input, uint input_beats, global uint *output, "
                         "uint output_beats);\n");
    assert_contains(log, "  rst_ni: reset, active low\n");
    assert_contains(log, "small (12 bits) at byte 0, large (33 bits) at byte 8");
    assert_contains(log, "warning: core scale: these inputs are in no bus, and are tied to 0: spare;");
    static const char *const refusals[][2] = {
        {"odd --map tock=clock", "--map tock=clock: core odd has no pin tock"},
        {"odd --map bias=300", "300 does not fit the 8 bits of bias"},
        {"odd --map full=1", "full is an output, which cannot be 1"},
        {"odd --map 'push=a b'", "\"a b\" is not a pin's name"},
        {"copier --map wbs_stb_i=0", "core copier has no stream and no slave"},
        {"copier --map 'wbm=2 buffers'", "only a master of a core with streams has buffers"},
        {"lookup --map avm_waitrequest=0", "avm has no bridge"},
    };
    for (size_t i = 0; i < WEFT_COUNT(refusals); i++) {
        setenv("CORE", refusals[i][0], 1);
        assert_shell_says(1,
                          "eval '\"$WEFT\" link -o \"$IMAGE.none\" \"$SOURCES\"/cores.sv --core' \"$CORE\"",
                          refusals[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_and_registers_work_side_by_side),
        cmocka_unit_test(a_beat_is_a_struct_of_its_fields),
        cmocka_unit_test(tlast_ends_a_call),
        cmocka_unit_test(a_master_reaches_what_is_lent_to_it),
        cmocka_unit_test(a_master_reaches_the_buffers_of_a_call),
        cmocka_unit_test(a_map_names_the_other_pins),
        cmocka_unit_test(the_link_says_what_it_made_and_what_it_cannot),
    };
    return cmocka_run_group_tests(tests, fixture_setup, fixture_teardown);
}

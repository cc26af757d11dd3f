/* A host program like Vitis's examples runs as it is: images as binaries, banks, and migrations. */
#include "tests/slots/rig.h"
#include "tests/support/shell.h"

#include <CL/cl_ext_xilinx.h>
#include <stdlib.h>

enum {
    WORDS = 1000
};

static int setup(void **state) {
    setenv("WEFT_DEVICES", "sim", 1);
    return scratch_folder_setup(state) || rig_setup(state);
}

static int teardown(void **state) {
    return rig_teardown(state) || scratch_folder_teardown(state);
}

static cl_mem in_bank(cl_mem_flags flags, unsigned bank, cl_uint *words) {
    cl_mem_ext_ptr_t place = {.flags = bank | XCL_MEM_TOPOLOGY, .obj = words};
    cl_int status = 0;
    cl_mem buffer = clCreateBuffer(rig.fixture.context, flags, WORDS * sizeof *words, &place, &status);
    assert_cl(status);
    return buffer;
}

static void add_by_migrations(cl_mem buffers[3]) {
    const cl_uint count = WORDS;
    cl_command_queue queue = rig.fixture.queue;
    assert_cl(clEnqueueMigrateMemObjects(queue, 2, buffers, 0, 0, NULL, NULL));
    assert_cl(clReleaseEvent(call(
        queue, "vadd", ARGUMENTS(VALUE(buffers[0]), VALUE(buffers[1]), VALUE(buffers[2]), VALUE(count)))));
    assert_cl(clEnqueueMigrateMemObjects(queue, 1, &buffers[2], CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
    assert_cl(clFinish(queue));
}

/* The host changes its arrays between rounds without telling anyone. */
static void run_rounds(cl_mem buffers[3], cl_uint *a, cl_uint *b, const cl_uint *c) {
    for (cl_uint round = 1; round <= 2; round++) {
        for (cl_uint i = 0; i < WORDS; i++) {
            a[i] = i * round;
            b[i] = round;
        }
        add_by_migrations(buffers);
        for (cl_uint i = 0; i < WORDS; i++)
            assert_int_equal(c[i], (i + 1) * round);
    }
    for (int i = 0; i < 3; i++)
        assert_cl(clReleaseMemObject(buffers[i]));
}

static void host_pointers_move_by_migration(void **state) {
    (void)state;
    static cl_uint a[WORDS], b[WORDS], c[WORDS];
    const cl_mem_flags flags = CL_MEM_USE_HOST_PTR | CL_MEM_EXT_PTR_XILINX;
    const cl_mem_flags as_the_vendor_spells_it = CL_MEM_USE_HOST_PTR | (cl_mem_flags)INT32_MIN;
    cl_mem buffers[] = {in_bank(flags | CL_MEM_READ_ONLY, 0, a), in_bank(as_the_vendor_spells_it, 1, b),
                        in_bank(flags | CL_MEM_READ_ONLY, 2, c)};
    run_rounds(buffers, a, b, c);
}

static void buffers_that_stay_mapped_move_by_migration(void **state) {
    (void)state;
    cl_mem buffers[3];
    cl_uint *mapped[3];
    for (int i = 0; i < 3; i++) {
        buffers[i] = in_bank(CL_MEM_EXT_PTR_XILINX, 0, NULL);
        mapped[i] =
            clEnqueueMapBuffer(rig.fixture.queue, buffers[i], CL_TRUE, i < 2 ? CL_MAP_WRITE : CL_MAP_READ, 0,
                               WORDS * sizeof(cl_uint), 0, NULL, NULL, NULL);
        assert_non_null(mapped[i]);
    }
    run_rounds(buffers, mapped[0], mapped[1], mapped[2]);
}

static void a_binary_is_ready_and_may_be_built_anyway(void **state) {
    (void)state;
    cl_build_status status = CL_BUILD_NONE;
    cl_program program = load_image(IMAGE, CL_SUCCESS);
    assert_cl(clGetProgramBuildInfo(program, rig.fixture.device, CL_PROGRAM_BUILD_STATUS, sizeof status,
                                    &status, NULL));
    assert_int_equal(status, CL_BUILD_SUCCESS);
    assert_cl(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    assert_cl(clReleaseProgram(program));
    assert_cl(finish(check_pipeline(10)));
}

static void a_damaged_image_is_refused(void **state) {
    (void)state;
    run_shell(0, "head -c 5000 '" IMAGE "' > short.img");
    assert_null(load_image("short.img", CL_INVALID_BINARY));
    assert_contains(take_messages(), "the image is truncated or altered");
    assert_shell_says(1, "WEFT_DEVICES=sim:short.img \"$WEFT\" choose", "the image is truncated or altered");
}

static cl_event start_macros(cl_program program, cl_uint oscillate) {
    cl_kernel kernel = program_kernel(program, "macros");
    cl_event event = launch_kernel(rig.loose, kernel, RANGE(1, 1), ARGUMENTS(VALUE(oscillate)));
    assert_cl(clReleaseKernel(kernel));
    return event;
}

/* The kernel asserts that the models of Xilinx's macros behave. Its files are saved as on Windows. */
static void a_packaged_kernel_runs_in_turn_with_another_image(void **state) {
    (void)state;
    assert_string_equal(run_shell(0,
                                  "cp -r '" KERNELS "/../packaged' ip && echo 'entity' > ip/src/spare.vhd && "
                                  "sed -i -e 's/$/\\r/' -e '1s/^/\\xef\\xbb\\xbf/' ip/*.xml ip/src/*v && "
                                  "find ip -type f | sort | zip -q@ 'my kernel.xo' && rm -r ip && "
                                  "\"$WEFT\" link --quick -o macros.img 'my kernel.xo'"),
                        "");
    cl_program program = load_image("macros.img", CL_SUCCESS);
    for (int round = 0; round < 2; round++) {
        cl_event event = start_macros(program, 0);
        assert_cl(finish(check_pipeline(50)));
        clWaitForEvents(1, &event);
        assert_string_equal(take_any_messages(), "");
        assert_in_range(event_cycles(event), 255, 280);
        assert_cl(finish(event));
    }

    assert_true(finish(start_macros(program, 1)) < 0);
    assert_contains(take_messages(), "a combinational loop in a kernel's RTL does not settle");
    assert_cl(finish(start_macros(program, 0)));
    assert_cl(clReleaseProgram(program));
    assert_cl(finish(check_vadd(50)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_pointers_move_by_migration),
        cmocka_unit_test(buffers_that_stay_mapped_move_by_migration),
        cmocka_unit_test(a_binary_is_ready_and_may_be_built_anyway),
        cmocka_unit_test(a_damaged_image_is_refused),
        cmocka_unit_test(a_packaged_kernel_runs_in_turn_with_another_image),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}

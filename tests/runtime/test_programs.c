/* Building, binaries, linking, and the arguments of a launch. */
#include "tests/runtime/rig.h"
#include "tests/support/shell.h"

#include <string.h>

static cl_program from_source(const struct fixture *cl, const char *source) {
    cl_int error;
    cl_program program = clCreateProgramWithSource(cl->context, 1, &source, NULL, &error);
    assert_cl(error);
    return program;
}

static cl_program from_binary(const struct fixture *cl, const unsigned char *binary, size_t bytes,
                              cl_int expected) {
    cl_int error, status;
    cl_program program =
        clCreateProgramWithBinary(cl->context, 1, &cl->device, &bytes, &binary, &status, &error);
    assert_int_equal(error, expected);
    assert_int_equal(status, expected);
    return program;
}

static unsigned char *binary_of(cl_program program, size_t *bytes) {
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof *bytes, bytes, NULL));
    unsigned char *binary = test_malloc(*bytes);
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    return binary;
}

static cl_program through_binary(const struct fixture *cl, cl_program program) {
    size_t bytes;
    unsigned char *binary = binary_of(program, &bytes);
    assert_cl(clReleaseProgram(program));
    program = from_binary(cl, binary, bytes, CL_SUCCESS);
    test_free(binary);
    return program;
}

static cl_int build_number(const struct fixture *cl, cl_program program, cl_program_build_info name) {
    cl_int number;
    assert_cl(clGetProgramBuildInfo(program, cl->device, name, sizeof number, &number, NULL));
    return number;
}

/* Runs the kernel `test`, which stores one int. */
static cl_int result_of(const struct fixture *cl, cl_program program) {
    cl_int result[1] = {0};
    run_kernel_named(cl, program, "test", RANGE(1, 1), ARGUMENTS(ARRAY(result)));
    return result[0];
}

static const char stores_value[] = "kernel void test(global int *out) {\n    *out = VALUE;\n}\n";

static void a_failed_build_has_a_log_and_can_be_repeated(void **state) {
    const struct fixture *cl = *state;
    cl_program program = from_source(cl, stores_value);
    cl_int error;
    assert_int_equal(build_number(cl, program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE);
    assert_int_equal(clBuildProgram(program, 0, NULL, "-no-such-option", NULL, NULL),
                     CL_INVALID_BUILD_OPTIONS);
    assert_int_equal(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_int_equal(build_number(cl, program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
    assert_log_contains(cl, program, ":2:");
    assert_null(clCreateKernel(program, "test", &error));
    assert_int_equal(error, CL_INVALID_PROGRAM_EXECUTABLE);
    assert_cl(clBuildProgram(program, 0, NULL, "-DVALUE=1", NULL, NULL));
    assert_int_equal(result_of(cl, program), 1);
    assert_cl(clReleaseProgram(program));
}

static void a_rebuild_needs_no_kernels_and_spares_launches_in_flight(void **state) {
    const struct fixture *cl = *state;
    cl_program program = build_program(cl, stores_value, "-DVALUE=1");
    cl_kernel kernel = program_kernel(program, "test");
    cl_mem buffer = make_buffer(cl, 4, NULL);
    assert_cl(clReleaseEvent(launch_kernel(cl->queue, kernel, RANGE(1, 1), ARGUMENTS(VALUE(buffer)))));
    assert_int_equal(clBuildProgram(program, 0, NULL, "-DVALUE=2", NULL, NULL), CL_INVALID_OPERATION);
    assert_cl(clReleaseKernel(kernel));
    assert_cl(clBuildProgram(program, 0, NULL, "-DVALUE=2", NULL, NULL));
    assert_int_equal(result_of(cl, program), 2);
    cl_int first;
    read_buffer(cl, buffer, sizeof first, &first);
    assert_int_equal(first, 1);
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseProgram(program));
}

static void CL_CALLBACK make_kernel(cl_program program, void *kernel) {
    *(cl_kernel *)kernel = clCreateKernel(program, "test", NULL);
}

static void source_comes_in_pieces_and_the_callback_sees_the_result(void **state) {
    const struct fixture *cl = *state;
    const char *pieces[] = {"kernel void test(global int *out)IGNORED", "{ *out\0\0\0", " = 5; }"};
    cl_program program = clCreateProgramWithSource(cl->context, 3, pieces, (size_t[]){33, 9, 0}, NULL);
    cl_kernel kernel = NULL;
    assert_cl(clBuildProgram(program, 1, &cl->device, NULL, make_kernel, &kernel));
    assert_cl(clReleaseKernel(kernel));
    assert_int_equal(result_of(cl, program), 5);
    assert_cl(clReleaseProgram(program));
}

static void a_binary_runs_and_a_damaged_one_is_refused(void **state) {
    const struct fixture *cl = *state;
    cl_program program = through_binary(cl, build_program(cl, stores_value, "-DVALUE=2"));
    assert_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    assert_int_equal(result_of(cl, program), 2);
    assert_int_equal(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL),
                     CL_INVALID_OPERATION);
    size_t bytes;
    unsigned char *binary = binary_of(program, &bytes);
    assert_null(from_binary(cl, binary, bytes - 1, CL_INVALID_BINARY));
    binary[bytes / 2] ^= 1;
    assert_null(from_binary(cl, binary, bytes, CL_INVALID_BINARY));
    take_messages();
    memcpy(binary, "xclbin2", 8);
    assert_null(from_binary(cl, binary, bytes, CL_INVALID_BINARY));
    assert_contains(take_messages(), "xclbin");
    test_free(binary);
    assert_cl(clReleaseProgram(program));
}

static cl_program link_programs(const struct fixture *cl, const char *options, cl_uint count,
                                const cl_program *inputs, cl_int expected) {
    cl_int error;
    cl_program program = clLinkProgram(cl->context, 0, NULL, options, count, inputs, NULL, NULL, &error);
    assert_int_equal(error, expected);
    return program;
}

static void objects_headers_and_libraries_link(void **state) {
    const struct fixture *cl = *state;
    cl_program header = from_source(cl, "int twice(int x);\n");
    cl_program helper = from_source(cl, "int twice(int x) { return 2 * x; }\n");
    cl_program caller = from_source(
        cl, "#include \"lib/twice.h\"\nkernel void test(global int *out) { *out = twice(21); }\n");
    const char *name = "lib/twice.h";
    assert_null(link_programs(cl, NULL, 1, &caller, CL_INVALID_OPERATION));
    assert_int_equal(clCompileProgram(caller, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL),
                     CL_COMPILE_PROGRAM_FAILURE);
    assert_cl(clCompileProgram(caller, 0, NULL, NULL, 1, &header, &name, NULL, NULL));
    assert_cl(clCompileProgram(helper, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    assert_int_equal(build_number(cl, caller, CL_PROGRAM_BINARY_TYPE),
                     CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);

    cl_program incomplete = link_programs(cl, NULL, 1, &caller, CL_LINK_PROGRAM_FAILURE);
    assert_log_contains(cl, incomplete, "twice");
    cl_program library = through_binary(cl, link_programs(cl, "-create-library", 1, &helper, CL_SUCCESS));
    assert_int_equal(build_number(cl, library, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    cl_program whole = link_programs(cl, NULL, 2, (cl_program[]){caller, library}, CL_SUCCESS);
    RELEASE(clReleaseProgram, header, helper, caller, incomplete, library);
    assert_int_equal(result_of(cl, whole), 42);
    assert_cl(clReleaseProgram(whole));
}

static void building_an_object_binary_links_it(void **state) {
    const struct fixture *cl = *state;
    cl_program program = from_source(cl, stores_value);
    assert_cl(clCompileProgram(program, 0, NULL, "-DVALUE=3", 0, NULL, NULL, NULL, NULL));
    program = through_binary(cl, program);
    assert_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    assert_int_equal(result_of(cl, program), 3);
    assert_cl(clReleaseProgram(program));
}

static void quoted_options_work_and_a_changed_header_is_seen(void **state) {
    (void)state;
    struct fixture cl;
    fixture_open(&cl, CL_DEVICE_TYPE_ALL);
    const char *source = "#include <n.h>\nkernel void test(global int *out) { S s = 1; *out = N + Y + s; }\n";
    run_shell(0,
              "mkdir 'my kernels' && echo '#define N 10' >'my kernels/n.h' && touch -d 2020-01-01 my*/n.h");
    for (int expected = 12; expected <= 22; expected += 10) {
        cl_program program = build_program(&cl, source, "-I \"my kernels\" -D S=\"unsigned int\" -D Y");
        assert_int_equal(result_of(&cl, program), expected);
        assert_cl(clReleaseProgram(program));
        run_shell(0, "sed -i s/10/20/ my*/n.h && touch -d 2020-01-01 my*/n.h");
    }
    fixture_close(&cl);
}

static void a_launch_and_a_clone_keep_the_arguments_of_their_time(void **state) {
    const struct rig *rig = *state;
    cl_mem a = rig_counting_buffer(rig, 8), b = rig_counting_buffer(rig, 8);
    cl_event first = rig_churn(rig, rig->cl.queue, a, 8, 3, NULL);
    cl_kernel clone = clCloneKernel(rig->churn, NULL);
    cl_event second = rig_churn(rig, rig->cl.queue, b, 8, 5, NULL);
    cl_event third = launch_kernel(rig->cl.queue, clone, RANGE(8, 0), NULL);
    assert_churned(rig->cl.queue, a, 8, 6);
    assert_churned(rig->cl.queue, b, 8, 5);
    RELEASE(clReleaseEvent, first, second, third);
    RELEASE(clReleaseMemObject, a, b);
    assert_cl(clReleaseKernel(clone));
}

static void the_chosen_group_divides_the_range_and_fills_warps(void **state) {
    const struct fixture *cl = *state;
    cl_kernel kernel = build_kernel(
        cl, "kernel void test(global uint *out) { for (int d = 0; d < 3; d++) out[d] = get_local_size(d); }",
        "test");
    size_t lanes = device_number(cl, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    const struct range ranges[] = {
        {.global = {1}}, {.global = {257}}, {.global = {1000}}, {.global = {2, 64, 5}}};
    for (size_t i = 0; i < WEFT_COUNT(ranges); i++) {
        cl_uint local[3] = {0};
        run_kernel(cl, kernel, ranges[i], ARGUMENTS(ARRAY(local)));
        for (int d = 0; d < 3; d++)
            assert_int_equal(ranges[i].global[d] % local[d], 0);
        size_t items = local[0] * local[1] * local[2];
        assert_true(items <= device_number(cl, CL_DEVICE_MAX_WORK_GROUP_SIZE));
        assert_true(ranges[i].global[0] % 2 || items % lanes == 0);
    }
    assert_cl(clReleaseKernel(kernel));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_build_has_a_log_and_can_be_repeated),
        cmocka_unit_test(a_rebuild_needs_no_kernels_and_spares_launches_in_flight),
        cmocka_unit_test(source_comes_in_pieces_and_the_callback_sees_the_result),
        cmocka_unit_test(a_binary_runs_and_a_damaged_one_is_refused),
        cmocka_unit_test(objects_headers_and_libraries_link),
        cmocka_unit_test(building_an_object_binary_links_it),
        cmocka_unit_test_setup_teardown(quoted_options_work_and_a_changed_header_is_seen,
                                        scratch_folder_setup, scratch_folder_teardown),
        cmocka_unit_test(a_launch_and_a_clone_keep_the_arguments_of_their_time),
        cmocka_unit_test(the_chosen_group_divides_the_range_and_fills_warps),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

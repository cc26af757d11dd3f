/* Programs beyond one image of OpenCL C: an object of LLVM IR, and many kernels that print. */
#include "base/files.h"
#include "formats/binary.h"
#include "tests/support/opencl.h"
#include "tests/support/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ROWS = 1024,
    KERNELS = 18,
};

static cl_program from_binary(const struct fixture *fixture, const void *binary, size_t bytes) {
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithBinary(fixture->context, 1, &fixture->device, &bytes,
                                                   (const unsigned char **)&binary, NULL, &status);
    assert_cl(status);
    return program;
}

static cl_program link_bitcode(const struct fixture *fixture) {
    struct weft_writer bitcode = {0};
    assert_true(weft_read_file(CORE_BITCODE, WEFT_MOST_FILE_MB, &bitcode, NULL));
    size_t bytes = 0;
    void *file = weft_binary_serialize(
        &(struct weft_binary){.kind = WEFT_BINARY_OBJECT, .text = bitcode.data, .text_bytes = bitcode.bytes},
        &bytes);
    cl_program object = from_binary(fixture, file, bytes);
    cl_int status = CL_SUCCESS;
    cl_program program = clLinkProgram(fixture->context, 0, NULL, "", 1, &object, NULL, NULL, &status);
    if (status)
        fail_msg("%s", build_log(fixture, program));
    assert_cl(clReleaseProgram(object));
    free(file);
    free(bitcode.data);
    return program;
}

static void the_core_needs_no_source_language(void **state) {
    static uint32_t in[ROWS][16], out[ROWS][16];
    for (uint32_t i = 0; i < 16 * ROWS; i++)
        in[i / 16][i % 16] = i == 16 * (ROWS - 1) ? 0 : i + 1;
    cl_program program = link_bitcode(*state);
    assert_log_contains(*state, program, "consume, on line 1: starts at once");
    assert_log_contains(*state, program, "loads from global memory by m_axi_samples");
    assert_log_contains(*state, program, "stores to global memory by m_axi_results");
    cl_kernel kernel = program_kernel(program, "network");
    const cl_uint rows = ROWS;
    for (uint32_t call = 100; call < 103; call++) {
        cl_event event =
            run_kernel_event(*state, kernel, RANGE(1, 1), ARGUMENTS(ARRAY(out), ARRAY(in), VALUE(rows)));
        /* A row is two lines of the bus. */
        assert_in_range(event_cycles(event), 2 * ROWS, 3 * ROWS);
        assert_cl(clReleaseEvent(event));
        for (uint32_t i = 0; i < 16 * ROWS; i++)
            assert_int_equal(out[i / 16][i % 16], in[i / 16][i % 16] + (i % 16 == 1 ? call : 0));
    }
    assert_cl(clReleaseKernel(kernel));
    assert_cl(clReleaseProgram(program));
}

static cl_program build_many(const struct fixture *fixture) {
    struct weft_writer source = {0};
    weft_print(&source,
               "kernel void k0(int n) { printf(\"%%s \\1%%v2d|\", n ? \"yes\" : \"\", (int2)(n, 5)); }\n");
    for (int i = 1; i < KERNELS - 1; i++)
        weft_print(&source, "kernel void k%d(int n) {}\n", i);
    weft_print(
        &source,
        "kernel void k%d(int n) { if (get_global_id(0) == n) printf(\"%%.2f %%d|\", n / 4.0, ADDED); }\n",
        KERNELS - 1);
    cl_program built = build_program(fixture, (char *)source.data, "-DADDED=1");
    size_t bytes = 0;
    assert_cl(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL));
    void *binary = malloc(bytes);
    assert_cl(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    assert_log_contains(fixture, built, "Image 2, of 2 kernels");
    assert_cl(clReleaseProgram(built));
    cl_program program = from_binary(fixture, binary, bytes);
    free(binary);
    free(source.data);
    return program;
}

/* WEFT_BUILD_OPTIONS asks for pipelines, and defines ADDED again. */
static void kernels_of_two_images_print(void **state) {
    cl_program program = build_many(*state);
    size_t count = 0;
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL));
    assert_int_equal(count, KERNELS);
    FILE *capture = tmpfile();
    assert_non_null(capture);
    fflush(stdout);
    int original = dup(STDOUT_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    for (int n = 0; n < 2; n++) {
        run_kernel_named(*state, program, "k0", RANGE(1, 1), ARGUMENTS(VALUE(n)));
        run_kernel_named(*state, program, "k17", RANGE(64, 16), ARGUMENTS(VALUE(n)));
    }
    dup2(original, STDOUT_FILENO);
    close(original);
    char printed[256] = "";
    assert_true(pread(fileno(capture), printed, sizeof printed - 1, 0) > 0);
    fclose(capture);
    assert_string_equal(printed, " \0010,5|0.00 42|yes \0011,5|0.25 42|");
    assert_cl(clReleaseProgram(program));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_core_needs_no_source_language),
        cmocka_unit_test(kernels_of_two_images_print),
    };
    return cmocka_run_group_tests(tests, fixture_setup, fixture_teardown);
}

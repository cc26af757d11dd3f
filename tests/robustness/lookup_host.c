/* Calls a kernel like `lookup` once for each number, and prints each result or "failed".
   usage: lookup_host FILE KERNEL NUMBER...      FILE is an image, or a program binary of any kind */
#include "tests/support/files.h"
#include "tests/support/opencl.h"

#include <stdio.h>
#include <stdlib.h>

static cl_program load(const struct fixture *fixture, const char *path) {
    struct weft_writer file = file_contents(path);
    cl_program program = clCreateProgramWithBinary(fixture->context, 1, &fixture->device, &file.bytes,
                                                   (const unsigned char *[]){file.data}, NULL, NULL);
    free(file.data);
    cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
    if (!program ||
        clGetProgramBuildInfo(program, fixture->device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL))
        return NULL;
    if (type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return clLinkProgram(fixture->context, 0, NULL, "", 1, &program, NULL, NULL, NULL);
    return clBuildProgram(program, 0, NULL, "", NULL, NULL) ? NULL : program;
}

int main(int argc, char **argv) {
    assert_true(argc >= 3);
    struct fixture fixture;
    fixture_open(&fixture, CL_DEVICE_TYPE_ALL);
    cl_program program = load(&fixture, argv[1]);
    if (!program)
        return EXIT_FAILURE;
    cl_kernel kernel = program_kernel(program, argv[2]);
    cl_mem buffer = make_buffer(&fixture, sizeof(cl_uint), &(cl_uint){0});
    for (int i = 3; i < argc; i++) {
        cl_uint wanted = (cl_uint)strtoul(argv[i], NULL, 10), result = 0;
        cl_event event =
            launch_kernel(fixture.queue, kernel, RANGE(1, 1), ARGUMENTS(VALUE(buffer), VALUE(wanted)));
        if (clWaitForEvents(1, &event) == CL_SUCCESS) {
            read_buffer(&fixture, buffer, sizeof result, &result);
            printf("result %u\n", result);
        } else {
            printf("failed\n");
        }
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}

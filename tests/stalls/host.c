/* stalls_host MODE COUNT calls the kernel of subject.sv, checks what it wrote, and prints the call's cycles.
 */
#include "tests/support/opencl.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    WORDS = 32
};

int main(int argc, char **argv) {
    if (argc != 3)
        return EXIT_FAILURE;
    const cl_uint mode = strtoul(argv[1], NULL, 10), count = strtoul(argv[2], NULL, 10);
    struct fixture fixture = {0};
    assert_cl(clGetPlatformIDs(1, &fixture.platform, NULL));
    assert_cl(clGetDeviceIDs(fixture.platform, CL_DEVICE_TYPE_ALL, 1, &fixture.device, NULL));
    fixture.context = clCreateContext(NULL, 1, &fixture.device, NULL, NULL, NULL);
    fixture.queue = clCreateCommandQueue(fixture.context, fixture.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_program program =
        clCreateProgramWithBuiltInKernels(fixture.context, 1, &fixture.device, "subject", NULL);
    cl_kernel kernel = program_kernel(program, "subject");
    cl_uint words[WORDS] = {0};
    cl_mem data = make_buffer(&fixture, sizeof words, words);
    assert_cl(clSetKernelArg(kernel, 0, sizeof(cl_mem), &data));
    assert_cl(clSetKernelArg(kernel, 1, sizeof mode, &mode));
    assert_cl(clSetKernelArg(kernel, 2, sizeof count, &count));
    cl_event event = NULL;
    assert_cl(clEnqueueTask(fixture.queue, kernel, 0, NULL, &event));
    if (clWaitForEvents(1, &event) ||
        clEnqueueReadBuffer(fixture.queue, data, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL))
        return EXIT_FAILURE;
    cl_ulong start = 0, end = 0;
    assert_cl(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    assert_cl(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    printf("ran from %lu to %lu\n", start / 8, end / 8);
    for (int i = 0; i < WORDS - 1; i++)
        if (words[i] != 7)
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}

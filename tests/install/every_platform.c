/* Runs one kernel on every platform, all open at once. usage: every_platform BUILD-OPTIONS */
#include <CL/cl.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ITEMS = 64,
    MOST_PLATFORMS = 8,
};

static const char *source =
    "kernel void square(global int *out) { int i = get_global_id(0); out[i] = i * i; }";

struct run {
    cl_command_queue queue;
    cl_mem squares;
};

/* A failed call returns NULL, which makes the last one fail. */
static struct run start(cl_platform_id platform, const char *options) {
    cl_device_id device = NULL;
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        errx(EXIT_FAILURE, "cannot build the kernel: %s", log);
    }
    struct run run = {clCreateCommandQueueWithProperties(context, device, NULL, NULL),
                      clCreateBuffer(context, CL_MEM_WRITE_ONLY, ITEMS * sizeof(cl_int), NULL, NULL)};
    cl_kernel kernel = clCreateKernel(program, "square", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &run.squares);
    if (clEnqueueNDRangeKernel(run.queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL) !=
        CL_SUCCESS)
        errx(EXIT_FAILURE, "cannot start the kernel");
    return run;
}

static void finish(cl_platform_id platform, struct run run) {
    char name[256] = "";
    cl_int squares[ITEMS] = {0};
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    clEnqueueReadBuffer(run.queue, run.squares, CL_TRUE, 0, sizeof squares, squares, 0, NULL, NULL);
    for (int i = 0; i < ITEMS; i++)
        if (squares[i] != i * i)
            errx(EXIT_FAILURE, "%s: item %d gave %d", name, i, squares[i]);
    printf("%s: right\n", name);
}

int main(int argc, char **argv) {
    cl_platform_id platforms[MOST_PLATFORMS];
    struct run runs[MOST_PLATFORMS];
    cl_uint count = 0;
    if (argc != 2)
        errx(2, "usage: every_platform BUILD-OPTIONS");
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS || count > MOST_PLATFORMS)
        errx(EXIT_FAILURE, "found %u platforms", count);
    for (cl_uint i = 0; i < count; i++)
        runs[i] = start(platforms[i], argv[1]);
    for (cl_uint i = 0; i < count; i++)
        finish(platforms[i], runs[i]);
    return EXIT_SUCCESS;
}

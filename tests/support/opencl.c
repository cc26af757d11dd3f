/* Wraps the OpenCL calls that most tests make. */
#include "tests/support/opencl.h"

#include <stdlib.h>

enum {
    MOST_PLATFORMS = 8,
    MOST_ARGUMENTS = 256
};

void fixture_open(struct fixture *fixture, cl_device_type type) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    assert_cl(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count));
    *fixture = (struct fixture){0};
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS && !fixture->platform; i++)
        if (clGetDeviceIDs(platforms[i], type, 1, &fixture->device, NULL) == CL_SUCCESS)
            fixture->platform = platforms[i];
    assert_non_null(fixture->platform);

    cl_int error;
    fixture->context = clCreateContext(NULL, 1, &fixture->device, NULL, NULL, &error);
    assert_cl(error);
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    fixture->queue =
        clCreateCommandQueueWithProperties(fixture->context, fixture->device, properties, &error);
    assert_cl(error);
}

void fixture_close(struct fixture *fixture) {
    assert_cl(clReleaseCommandQueue(fixture->queue));
    assert_cl(clReleaseContext(fixture->context));
}

int fixture_setup(void **state) {
    *state = malloc(sizeof(struct fixture));
    if (!*state)
        return -1;
    fixture_open(*state, CL_DEVICE_TYPE_ALL);
    return 0;
}

int fixture_teardown(void **state) {
    if (*state)
        fixture_close(*state);
    free(*state);
    return 0;
}

uint64_t device_number(const struct fixture *fixture, cl_device_info query) {
    uint64_t number = 0;
    assert_cl(clGetDeviceInfo(fixture->device, query, sizeof number, &number, NULL));
    return number;
}

char *build_log(const struct fixture *fixture, cl_program program) {
    size_t bytes = 0;
    assert_cl(clGetProgramBuildInfo(program, fixture->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes));
    char *log = calloc(bytes + 1, 1);
    assert_non_null(log);
    assert_cl(clGetProgramBuildInfo(program, fixture->device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL));
    return log;
}

void assert_log_contains(const struct fixture *fixture, cl_program program, const char *part) {
    char *log = build_log(fixture, program);
    assert_contains(log, part);
    free(log);
}

cl_program build_program(const struct fixture *fixture, const char *source, const char *options) {
    cl_int error;
    cl_program program = clCreateProgramWithSource(fixture->context, 1, &source, NULL, &error);
    assert_cl(error);
    error = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (error != CL_SUCCESS) {
        char *log = build_log(fixture, program);
        show_text(log);
        free(log);
    }
    assert_cl(error);
    return program;
}

cl_kernel program_kernel(cl_program program, const char *name) {
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    assert_cl(error);
    return kernel;
}

cl_kernel build_kernel(const struct fixture *fixture, const char *source, const char *name) {
    cl_program program = build_program(fixture, source, NULL);
    cl_kernel kernel = program_kernel(program, name);
    assert_cl(clReleaseProgram(program));
    return kernel;
}

cl_mem make_buffer(const struct fixture *fixture, size_t bytes, const void *contents) {
    cl_int error;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0);
    cl_mem buffer = clCreateBuffer(fixture->context, flags, bytes, (void *)contents, &error);
    assert_cl(error);
    return buffer;
}

void read_buffer(const struct fixture *fixture, cl_mem buffer, size_t bytes, void *destination) {
    assert_cl(clEnqueueReadBuffer(fixture->queue, buffer, CL_TRUE, 0, bytes, destination, 0, NULL, NULL));
}

cl_event launch_kernel(cl_command_queue queue, cl_kernel kernel, struct range range,
                       const struct argument *arguments) {
    for (cl_uint i = 0; arguments && arguments[i].kind != ARGUMENT_END; i++) {
        assert_int_equal(arguments[i].kind, ARGUMENT_VALUE);
        assert_cl(clSetKernelArg(kernel, i, arguments[i].bytes, arguments[i].data));
    }
    cl_uint dimensions = 1;
    while (dimensions < 3 && range.global[dimensions])
        dimensions++;
    cl_event event;
    assert_cl(clEnqueueNDRangeKernel(queue, kernel, dimensions, range.offset, range.global,
                                     range.local[0] ? range.local : NULL, 0, NULL, &event));
    return event;
}

cl_event run_kernel_event(const struct fixture *fixture, cl_kernel kernel, struct range range,
                          const struct argument *arguments) {
    cl_mem buffers[MOST_ARGUMENTS] = {0};
    struct argument values[MOST_ARGUMENTS + 1] = {0};
    size_t count = 0;
    for (; arguments && arguments[count].kind != ARGUMENT_END; count++) {
        assert_true(count < MOST_ARGUMENTS);
        values[count] = arguments[count];
        if (arguments[count].kind == ARGUMENT_ARRAY) {
            buffers[count] = make_buffer(fixture, arguments[count].bytes, arguments[count].data);
            values[count] = VALUE(buffers[count]);
        }
    }
    cl_event event = launch_kernel(fixture->queue, kernel, range, values);
    assert_cl(clWaitForEvents(1, &event));
    for (size_t i = 0; i < count; i++) {
        if (buffers[i]) {
            read_buffer(fixture, buffers[i], arguments[i].bytes, arguments[i].data);
            assert_cl(clReleaseMemObject(buffers[i]));
        }
    }
    return event;
}

void run_kernel(const struct fixture *fixture, cl_kernel kernel, struct range range,
                const struct argument *arguments) {
    assert_cl(clReleaseEvent(run_kernel_event(fixture, kernel, range, arguments)));
}

void run_kernel_named(const struct fixture *fixture, cl_program program, const char *name, struct range range,
                      const struct argument *arguments) {
    cl_kernel kernel = program_kernel(program, name);
    run_kernel(fixture, kernel, range, arguments);
    assert_cl(clReleaseKernel(kernel));
}

void run_source(const struct fixture *fixture, const char *source, struct range range,
                const struct argument *arguments) {
    cl_kernel kernel = build_kernel(fixture, source, "test");
    run_kernel(fixture, kernel, range, arguments);
    assert_cl(clReleaseKernel(kernel));
}

cl_int event_status(cl_event event) {
    cl_int status;
    assert_cl(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

uint64_t event_stamp(cl_event event, cl_profiling_info stamp) {
    cl_command_queue queue;
    struct fixture owner = {0};
    cl_ulong nanoseconds;
    assert_cl(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, NULL));
    assert_cl(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &owner.device, NULL));
    assert_cl(clGetEventProfilingInfo(event, stamp, sizeof nanoseconds, &nanoseconds, NULL));
    return nanoseconds * device_number(&owner, CL_DEVICE_MAX_CLOCK_FREQUENCY) / 1000;
}

uint64_t event_cycles(cl_event event) {
    return event_stamp(event, CL_PROFILING_COMMAND_END) - event_stamp(event, CL_PROFILING_COMMAND_START);
}

uint64_t event_counter(cl_event event, cl_profiling_info counter) {
    cl_ulong count;
    assert_cl(clGetEventProfilingInfo(event, counter, sizeof count, &count, NULL));
    return count;
}

/* Opens the context, and makes and checks the buffers. */
#include "tests/isolation/rig.h"

#include <stdlib.h>
#include <string.h>

void open_listening(struct fixture *fixture) {
    cl_int error = CL_SUCCESS;
    assert_cl(clGetPlatformIDs(1, &fixture->platform, NULL));
    assert_cl(clGetDeviceIDs(fixture->platform, CL_DEVICE_TYPE_ALL, 1, &fixture->device, NULL));
    fixture->context = clCreateContext(NULL, 1, &fixture->device, keep_message, NULL, &error);
    assert_cl(error);
    fixture->queue = clCreateCommandQueueWithProperties(fixture->context, fixture->device, NULL, &error);
    assert_cl(error);
}

int listening_setup(void **state) {
    struct fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    open_listening(fixture);
    return 0;
}

cl_mem buffer_of(const struct fixture *fixture, size_t bytes, cl_uchar value) {
    cl_mem buffer = make_buffer(fixture, bytes, NULL);
    assert_cl(clEnqueueFillBuffer(fixture->queue, buffer, &value, 1, 0, bytes, 0, NULL, NULL));
    return buffer;
}

cl_mem part_of(cl_mem parent, size_t offset, size_t bytes) {
    cl_int error = CL_SUCCESS;
    cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){offset, bytes}, &error);
    assert_cl(error);
    return part;
}

void assert_bytes(const struct fixture *fixture, cl_mem buffer, size_t offset, size_t bytes, cl_uchar value) {
    cl_uchar *found = malloc(bytes), *wanted = malloc(bytes);
    assert_true(found && wanted);
    assert_cl(clEnqueueReadBuffer(fixture->queue, buffer, CL_TRUE, offset, bytes, found, 0, NULL, NULL));
    assert_memory_equal(found, memset(wanted, value, bytes), bytes);
    free(found);
    free(wanted);
}

cl_int status_of(const struct fixture *fixture, cl_program program, const char *name, struct range range,
                 const struct argument *arguments) {
    cl_kernel kernel = program_kernel(program, name);
    cl_event event = launch_kernel(fixture->queue, kernel, range, arguments);
    clWaitForEvents(1, &event);
    cl_int status = event_status(event);
    assert_cl(clReleaseEvent(event) | clReleaseKernel(kernel));
    return status;
}

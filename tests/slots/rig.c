/* The device with the test kernels. */
#include "tests/slots/rig.h"

#include "tests/support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_WORDS = 1 << 15,
    FACTOR = 3,
    BEAT_WORDS = 8
};

struct rig rig;
static cl_uint first[MOST_WORDS], second[MOST_WORDS], result[MOST_WORDS];

int rig_setup(void **state) {
    (void)state;
    struct fixture *fixture = &rig.fixture;
    setenv("WEFT_DEVICES", "sim:" IMAGE, 0);
    setenv("WEFT_MAX_CYCLES", "100000", 1);
    setenv("WEFT_SLOT_IDLE_CYCLES", "20000", 1);
    setenv("WEFT_SLOT_DEADLOCK_CYCLES", "10000", 1);
    assert_cl(clGetPlatformIDs(1, &fixture->platform, NULL));
    assert_cl(clGetDeviceIDs(fixture->platform, CL_DEVICE_TYPE_ALL, 1, &fixture->device, NULL));
    fixture->context = clCreateContext(NULL, 1, &fixture->device, keep_message, NULL, NULL);
    fixture->queue = clCreateCommandQueue(fixture->context, fixture->device, CL_QUEUE_PROFILING_ENABLE, NULL);
    rig.loose =
        clCreateCommandQueue(fixture->context, fixture->device,
                             CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    char names[256];
    assert_cl(clGetDeviceInfo(fixture->device, CL_DEVICE_BUILT_IN_KERNELS, sizeof names, names, NULL));
    rig.program = *names
                      ? clCreateProgramWithBuiltInKernels(fixture->context, 1, &fixture->device, names, NULL)
                      : load_image(IMAGE, CL_SUCCESS);
    assert_non_null(rig.program);
    for (cl_uint i = 0; i < MOST_WORDS; i++) {
        first[i] = i * 2654435761U + 1;
        second[i] = i * i;
    }
    return 0;
}

int rig_teardown(void **state) {
    (void)state;
    assert_cl(clReleaseProgram(rig.program));
    assert_cl(clReleaseCommandQueue(rig.loose));
    fixture_close(&rig.fixture);
    return 0;
}

cl_program load_image(const char *path, cl_int expected) {
    struct weft_writer file = file_contents(path);
    cl_int status = 0, binary_status = 0;
    cl_program program =
        clCreateProgramWithBinary(rig.fixture.context, 1, &rig.fixture.device, &file.bytes,
                                  (const unsigned char *[]){file.data}, &binary_status, &status);
    free(file.data);
    assert_int_equal(status, expected);
    assert_int_equal(binary_status, expected);
    return program;
}

cl_event call(cl_command_queue queue, const char *name, const struct argument *arguments) {
    cl_kernel kernel = program_kernel(rig.program, name);
    for (cl_uint i = 0; arguments[i].kind != ARGUMENT_END; i++)
        assert_cl(clSetKernelArg(kernel, i, arguments[i].bytes, arguments[i].data));
    cl_event event = NULL;
    assert_cl(clEnqueueTask(queue, kernel, 0, NULL, &event));
    assert_cl(clReleaseKernel(kernel));
    return event;
}

cl_int finish(cl_event event) {
    clWaitForEvents(1, &event);
    cl_int status = event_status(event);
    assert_cl(clReleaseEvent(event));
    return status;
}

void set_stalls(unsigned seed) {
    char text[16];
    snprintf(text, sizeof text, "%u", seed);
    setenv("WEFT_SIM_STALL_SEED", text, 1);
}

/* Reads the buffer into `result`, and releases it with the inputs. */
static void collect(cl_event event, cl_mem output, size_t bytes, cl_mem input, cl_mem other) {
    clWaitForEvents(1, &event);
    assert_string_equal(take_any_messages(), "");
    read_buffer(&rig.fixture, output, bytes, result);
    assert_cl(clReleaseMemObject(output));
    assert_cl(clReleaseMemObject(input));
    if (other)
        assert_cl(clReleaseMemObject(other));
}

cl_event check_vadd(cl_uint count) {
    size_t bytes = count * sizeof(cl_uint);
    cl_mem a = make_buffer(&rig.fixture, bytes, first), b = make_buffer(&rig.fixture, bytes, second);
    cl_mem c = make_buffer(&rig.fixture, bytes + sizeof(cl_uint), first);
    cl_event event = call(rig.fixture.queue, "vadd", ARGUMENTS(VALUE(a), VALUE(b), VALUE(c), VALUE(count)));
    collect(event, c, bytes + sizeof(cl_uint), a, b);
    for (cl_uint i = 0; i < count; i++)
        assert_int_equal(result[i], first[i] + second[i]);
    assert_int_equal(result[count], first[count]);
    return event;
}

cl_event check_copy_wide(cl_uint bytes) {
    cl_mem from = make_buffer(&rig.fixture, bytes, first), to = make_buffer(&rig.fixture, bytes, second);
    cl_event event = call(rig.fixture.queue, "copy_wide", ARGUMENTS(VALUE(from), VALUE(to), VALUE(bytes)));
    collect(event, to, bytes, from, NULL);
    assert_memory_equal(result, first, bytes);
    return event;
}

void start_pipeline(cl_mem from, cl_mem to, cl_uint beats, cl_event events[2]) {
    assert_cl(clEnqueueMigrateMemObjects(rig.fixture.queue, 1, &from, 0, 0, NULL, NULL));
    assert_cl(clFinish(rig.fixture.queue));
    events[0] = call(rig.loose, "feed", ARGUMENTS(VALUE(from), VALUE(beats)));
    events[1] = call(rig.loose, "drain", ARGUMENTS(LOCAL(0), VALUE(to), VALUE(beats)));
}

cl_event check_pipeline(cl_uint beats) {
    size_t bytes = sizeof(cl_uint) * BEAT_WORDS * beats;
    cl_mem from = make_buffer(&rig.fixture, bytes, first), to = make_buffer(&rig.fixture, bytes, NULL);
    cl_event events[2];
    start_pipeline(from, to, beats, events);
    assert_cl(finish(events[0]));
    collect(events[1], to, bytes, from, NULL);
    for (cl_uint i = 0; i < beats * BEAT_WORDS; i++)
        assert_int_equal(result[i], first[i] * FACTOR);
    return events[1];
}

/* Opens the context that the runtime's tests share, and waits with a deadline. */
#include "tests/runtime/rig.h"

#include "base/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HANG_SECONDS = 90
};

const char rig_source[] = "kernel void churn(global uint *data, uint rounds) {\n"
                          "    uint word = data[get_global_id(0)];\n"
                          "    for (uint i = 0; i < rounds; i++)\n"
                          "        word = (word ^ word >> 7) * 5 + 1;\n"
                          "    data[get_global_id(0)] = word;\n"
                          "}\n"
                          "kernel void mix_in(global uint *out, global const uint *in, uint salt) {\n"
                          "    size_t i = get_global_id(0);\n"
                          "    out[i] = out[i] * 3 + in[i] + salt;\n"
                          "}\n";

cl_uint churned(cl_uint word, cl_uint rounds) {
    while (rounds--)
        word = (word ^ word >> 7) * 5 + 1;
    return word;
}

double hang_deadline(void) {
    return weft_host_seconds() + HANG_SECONDS;
}

bool has_passed(double deadline) {
    return weft_host_seconds() > deadline;
}

void await_count(atomic_int *counter, int value) {
    for (double deadline = hang_deadline(); *counter < value && !has_passed(deadline);)
        usleep(1000);
    assert_int_equal(*counter, value);
}

int await_status(cl_event event, cl_int wanted) {
    double deadline = hang_deadline();
    int early_polls = 0;
    cl_int status;
    while ((status = event_status(event)) > wanted && !has_passed(deadline))
        early_polls++;
    if (status > wanted || status < CL_COMPLETE)
        fail_msg("expected the event to reach status %d, but it has %d", wanted, status);
    return early_polls;
}

void CL_CALLBACK count_event(cl_event event, cl_int status, void *counter) {
    (void)event;
    *(atomic_int *)counter += status >= CL_COMPLETE;
}

void CL_CALLBACK count_context(cl_context context, void *counter) {
    (void)context;
    ++*(atomic_int *)counter;
}

int run_in_child(void (*function)(void)) {
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (!child) {
        setenv("CMOCKA_TEST_ABORT", "1", true);
        alarm(120);
        function();
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void rig_open(struct rig *rig, const cl_device_id *devices, cl_uint count) {
    *rig = (struct rig){.device_count = count};
    assert_cl(clGetPlatformIDs(1, &rig->cl.platform, NULL));
    if (devices)
        memcpy(rig->devices, devices, count * sizeof *devices);
    else
        assert_cl(clGetDeviceIDs(rig->cl.platform, CL_DEVICE_TYPE_ALL, RIG_DEVICES, rig->devices,
                                 &rig->device_count));
    cl_int error;
    rig->cl.device = rig->devices[0];
    rig->cl.context = clCreateContext(NULL, rig->device_count, rig->devices, keep_message, NULL, &error);
    assert_cl(error);
    rig->cl.queue = rig_queue(rig, 0, IN_ORDER);
    rig->program = build_program(&rig->cl, rig_source, NULL);
    rig->churn = program_kernel(rig->program, "churn");
}

void rig_close(struct rig *rig) {
    assert_cl(clReleaseKernel(rig->churn));
    assert_cl(clReleaseProgram(rig->program));
    fixture_close(&rig->cl);
}

int rig_setup(void **state) {
    static struct rig rig;
    rig_open(&rig, NULL, 0);
    *state = &rig;
    return 0;
}

int rig_teardown(void **state) {
    if (*state)
        rig_close(*state);
    return 0;
}

cl_command_queue rig_queue(const struct rig *rig, cl_uint device, cl_command_queue_properties order) {
    cl_int error;
    cl_command_queue queue = clCreateCommandQueue(rig->cl.context, rig->devices[device],
                                                  order | CL_QUEUE_PROFILING_ENABLE, &error);
    assert_cl(error);
    return queue;
}

cl_event rig_user_event(const struct rig *rig) {
    cl_int error;
    cl_event event = clCreateUserEvent(rig->cl.context, &error);
    assert_cl(error);
    return event;
}

cl_mem rig_counting_buffer(const struct rig *rig, size_t words) {
    cl_uint *contents = test_malloc(words * sizeof *contents);
    for (size_t i = 0; i < words; i++)
        contents[i] = i;
    cl_mem buffer = make_buffer(&rig->cl, words * sizeof *contents, contents);
    test_free(contents);
    return buffer;
}

cl_mem sub_buffer(cl_mem parent, size_t offset, size_t bytes) {
    cl_int error;
    cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){offset, bytes}, &error);
    assert_cl(error);
    return part;
}

cl_event rig_churn(const struct rig *rig, cl_command_queue queue, cl_mem buffer, size_t words, cl_uint rounds,
                   cl_event after) {
    cl_event event;
    assert_cl(clSetKernelArg(rig->churn, 0, sizeof buffer, &buffer));
    assert_cl(clSetKernelArg(rig->churn, 1, sizeof rounds, &rounds));
    assert_cl(clEnqueueNDRangeKernel(queue, rig->churn, 1, NULL, &words, NULL, after != NULL,
                                     after ? &after : NULL, &event));
    return event;
}

void assert_churned(cl_command_queue queue, cl_mem buffer, size_t words, cl_uint rounds) {
    cl_uint *contents = test_malloc(words * sizeof *contents);
    assert_cl(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, words * sizeof *contents, contents, 0, NULL, NULL));
    for (size_t i = 0; i < words; i++)
        assert_int_equal(contents[i], churned(i, rounds));
    test_free(contents);
}

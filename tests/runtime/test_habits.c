/* Host programs that few would write, but that OpenCL allows or other platforms accept. */
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#include "tests/runtime/rig.h"

#include <pthread.h>
#include <stdio.h>

enum {
    WORDS = 64,
    BYTES = WORDS * sizeof(cl_uint),
};

static void empty_transfers_succeed(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queue = rig->cl.queue;
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_uint word = 7;
    assert_cl(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, BYTES, 0, &word, NO_EVENTS));
    assert_cl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 0, &word, NO_EVENTS));
    assert_cl(clEnqueueCopyBuffer(queue, buffer, buffer, 4, 4, 0, NO_EVENTS));
    assert_cl(clEnqueueFillBuffer(queue, buffer, &word, sizeof word, 0, 0, NO_EVENTS));
    assert_churned(queue, buffer, WORDS, 0);
    assert_int_equal(word, 7);
    assert_cl(clReleaseMemObject(buffer));
}

static void a_mapped_buffer_serves_as_pinned_memory(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queue = rig->cl.queue;
    cl_mem pinned = clCreateBuffer(rig->cl.context, CL_MEM_ALLOC_HOST_PTR, BYTES, NULL, NULL);
    cl_mem first = rig_counting_buffer(rig, WORDS), second = make_buffer(&rig->cl, BYTES, NULL);
    void *staging = clEnqueueMapBuffer(queue, pinned, CL_FALSE, CL_MAP_WRITE, 0, BYTES, NO_EVENTS, NULL);
    assert_cl(clReleaseEvent(rig_churn(rig, queue, first, WORDS, 1, NULL)));
    assert_cl(clEnqueueReadBuffer(queue, first, CL_FALSE, 0, BYTES, staging, NO_EVENTS));
    assert_cl(clEnqueueWriteBuffer(queue, second, CL_FALSE, 0, BYTES, staging, NO_EVENTS));
    assert_cl(clEnqueueUnmapMemObject(queue, pinned, staging, NO_EVENTS));
    assert_cl(clReleaseEvent(rig_churn(rig, queue, pinned, WORDS, 2, NULL)));
    assert_churned(queue, second, WORDS, 1);
    assert_churned(queue, pinned, WORDS, 3);
    RELEASE(clReleaseMemObject, pinned, first, second);
}

static void a_buffer_is_read_into_and_written_from_its_own_array(void **state) {
    const struct rig *rig = *state;
    static cl_uint array[WORDS] = {5};
    cl_command_queue queue = rig->cl.queue;
    cl_mem buffer = clCreateBuffer(rig->cl.context, CL_MEM_USE_HOST_PTR, BYTES, array, NULL);
    for (cl_uint word = 5; word < 7; word++) {
        array[0] = word;
        assert_cl(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 4, array, NO_EVENTS));
        assert_cl(clReleaseEvent(rig_churn(rig, queue, buffer, WORDS, 1, NULL)));
        assert_cl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, array, NO_EVENTS));
        assert_int_equal(array[0], churned(word, 1));
    }
    assert_cl(clReleaseMemObject(buffer));
}

/* The buffer's first contents have gone to the device by the time that the map replaces them. */
static void a_buffer_changes_while_its_first_kernel_waits(void **state) {
    const struct rig *rig = *state;
    cl_command_queue other = rig_queue(rig, 0, IN_ORDER);
    cl_mem buffer = make_buffer(&rig->cl, BYTES, (cl_uint[WORDS]){9, 9});
    cl_event gate = rig_user_event(rig), launch = rig_churn(rig, rig->cl.queue, buffer, WORDS, 1, gate);
    cl_uint *words = clEnqueueMapBuffer(other, buffer, CL_TRUE, CL_MAP_WRITE, 0, BYTES, NO_EVENTS, NULL);
    for (cl_uint i = 0; i < WORDS; i++)
        words[i] = i;
    assert_cl(clEnqueueUnmapMemObject(other, buffer, words, NO_EVENTS));
    assert_cl(clFinish(other));
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_churned(rig->cl.queue, buffer, WORDS, 1);
    RELEASE(clReleaseEvent, gate, launch);
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseCommandQueue(other));
}

static void CL_CALLBACK pass_on(cl_event event, cl_int status, void *user_event) {
    (void)event;
    clSetUserEventStatus(user_event, status);
}

static void a_callback_joins_two_contexts(void **state) {
    const struct rig *rig = *state;
    struct rig other;
    rig_open(&other, NULL, 0);
    cl_mem here = rig_counting_buffer(rig, WORDS), there = make_buffer(&other.cl, BYTES, NULL);
    cl_uint words[WORDS];
    cl_event launch = rig_churn(rig, rig->cl.queue, here, WORDS, 4, NULL), bridge = rig_user_event(&other),
             read;
    assert_cl(clEnqueueWriteBuffer(other.cl.queue, there, CL_FALSE, 0, BYTES, words, 1, &bridge, NULL));
    assert_cl(clEnqueueReadBuffer(rig->cl.queue, here, CL_FALSE, 0, BYTES, words, 0, NULL, &read));
    assert_cl(clSetEventCallback(read, CL_COMPLETE, pass_on, bridge));
    assert_churned(other.cl.queue, there, WORDS, 4);
    RELEASE(clReleaseEvent, launch, bridge, read);
    RELEASE(clReleaseMemObject, here, there);
    rig_close(&other);
}

static void a_kernel_takes_the_most_arguments(void **state) {
    enum {
        MOST = 128
    };
    char source[8192], *end = source;
    end += sprintf(end, "kernel void test(global long *sum");
    for (int i = 1; i < MOST; i++)
        end += sprintf(end, ", long a%d", i);
    end += sprintf(end, ") { *sum = 0");
    for (int i = 1; i < MOST; i++)
        end += sprintf(end, " + a%d", i);
    sprintf(end, "; }");
    cl_kernel kernel = build_kernel(*state, source, "test");
    for (cl_uint i = 1; i < MOST; i++)
        assert_cl(clSetKernelArg(kernel, i, sizeof(cl_long), &(cl_long){(cl_long)i << 32}));
    cl_long sum[1] = {0};
    run_kernel(*state, kernel, RANGE(1, 1), ARGUMENTS(ARRAY(sum)));
    assert_int_equal(sum[0], (cl_long)(MOST * (MOST - 1) / 2) << 32);
    assert_cl(clReleaseKernel(kernel));
}

static void a_queue_changes_its_order_with_work_in_it(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queue = rig_queue(rig, 0, OUT_OF_ORDER);
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_command_queue_properties before = 0;
    cl_event launch = rig_churn(rig, queue, buffer, WORDS, 100, NULL);
    assert_cl(clSetCommandQueueProperty(queue, OUT_OF_ORDER, CL_FALSE, &before));
    assert_int_equal(before, OUT_OF_ORDER | CL_QUEUE_PROFILING_ENABLE);
    assert_churned(queue, buffer, WORDS, 100);
    assert_cl(clReleaseEvent(launch));
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseCommandQueue(queue));
}

static void one_variable_is_both_wait_list_and_event(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queue = rig_queue(rig, 0, OUT_OF_ORDER);
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_event first = rig_churn(rig, queue, buffer, WORDS, 50, NULL), events[100];
    for (size_t i = 0; i < WEFT_COUNT(events); i++)
        events[i] = first;
    cl_uint words[WORDS];
    assert_cl(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, words, WEFT_COUNT(events), events, events));
    assert_int_equal(words[1], churned(1, 50));
    RELEASE(clReleaseEvent, first, events[0]);
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseCommandQueue(queue));
}

static void *build_and_run(void *state) {
    cl_int values[] = {20};
    run_source(state, "kernel void test(global int *p) { *p += 22; }", RANGE(1, 1), ARGUMENTS(ARRAY(values)));
    return values[0] == 42 ? state : NULL;
}

static void a_thread_with_a_small_stack_builds_and_waits(void **state) {
#if defined(__SANITIZE_THREAD__)
    skip_because("ThreadSanitizer needs a larger stack");
#endif
    pthread_attr_t attributes;
    pthread_t thread;
    void *result = NULL;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, 128 << 10), 0);
    assert_int_equal(pthread_create(&thread, &attributes, build_and_run, *state), 0);
    pthread_join(thread, &result);
    pthread_attr_destroy(&attributes);
    assert_non_null(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_transfers_succeed),
        cmocka_unit_test(a_mapped_buffer_serves_as_pinned_memory),
        cmocka_unit_test(a_buffer_is_read_into_and_written_from_its_own_array),
        cmocka_unit_test(a_buffer_changes_while_its_first_kernel_waits),
        cmocka_unit_test(a_callback_joins_two_contexts),
        cmocka_unit_test(a_kernel_takes_the_most_arguments),
        cmocka_unit_test(a_queue_changes_its_order_with_work_in_it),
        cmocka_unit_test(one_variable_is_both_wait_list_and_event),
        cmocka_unit_test(a_thread_with_a_small_stack_builds_and_waits),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

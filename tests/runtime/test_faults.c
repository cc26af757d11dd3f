/* A kernel that goes wrong fails its event, says what happened, and leaves the device working. */
#include "tests/runtime/rig.h"

enum {
    WORDS = 64
};

static const char source[] =
    "kernel void store(global int *p, uint at) { if (get_global_id(0) == 5) p[at] = 1; }\n"
    "kernel void trap(global int *p, uint at) { if (get_global_id(0) == 5) __builtin_trap(); }\n"
    "kernel void spin(volatile global int *p, uint at) { while (p[0] != at) {} }\n"
    "kernel void stack(global int *p, uint at) {\n"
    "    volatile int own[8];\n"
    "    own[get_global_id(0) == 5 ? -(int)at : 0] = 1;\n"
    "}\n"
    "kernel void scratch(global int *p, local int *own) { own[0] = 1; }\n";

static cl_event launch(const struct rig *rig, const char *name, cl_mem buffer, cl_uint at) {
    cl_kernel kernel = build_kernel(&rig->cl, source, name);
    cl_event event = launch_kernel(rig->cl.queue, kernel, RANGE(16, 8), ARGUMENTS(VALUE(buffer), VALUE(at)));
    assert_cl(clReleaseKernel(kernel));
    return event;
}

static void each_fault_is_named_and_the_next_command_runs(void **state) {
    const struct rig *rig = *state;
    cl_mem victim = rig_counting_buffer(rig, WORDS), bystander = rig_counting_buffer(rig, WORDS);
    const struct {
        const char *kernel;
        cl_mem buffer;
        cl_uint at;
        const char *cause, *place;
    } cases[] = {
        {"store", NULL, 3, "kernel store failed: store to", "work-item (5, 0, 0), address 0x0000000c"},
        {"store", victim, 600 << 18, "outside its buffers", "byte 629145600 of p"},
        {"trap", victim, 0, "kernel trap failed", "work-item (5, 0, 0)"},
        {"stack", victim, 4096, "stack overflow", "work-item (5, 0, 0)"},
        {"spin", victim, 77, "cycle limit of 200000", "WEFT_MAX_CYCLES"},
    };
    for (size_t i = 0; i < WEFT_COUNT(cases); i++) {
        cl_event faulty = launch(rig, cases[i].kernel, cases[i].buffer, cases[i].at);
        cl_event next = rig_churn(rig, rig->cl.queue, bystander, WORDS, 1, NULL);
        assert_int_equal(clWaitForEvents(1, &faulty), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        assert_int_equal(event_status(faulty), CL_OUT_OF_RESOURCES);
        const char *message = take_messages();
        assert_contains(message, cases[i].cause);
        assert_contains(message, cases[i].place);
        assert_churned(rig->cl.queue, bystander, WORDS, i + 1);
        RELEASE(clReleaseEvent, faulty, next);
    }
    RELEASE(clReleaseMemObject, victim, bystander);
}

static void dependants_in_the_same_flush_do_not_run(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queue = rig->cl.queue;
    cl_mem a = rig_counting_buffer(rig, WORDS), b = rig_counting_buffer(rig, WORDS);
    cl_event faulty = launch(rig, "store", NULL, 0), marker, fill;
    assert_cl(clEnqueueMarkerWithWaitList(queue, 1, &faulty, &marker));
    cl_event kernel = rig_churn(rig, queue, a, WORDS, 1, marker);
    assert_cl(clEnqueueFillBuffer(queue, b, "x", 1, 0, WORDS * 4, 1, &kernel, &fill));
    assert_int_equal(clFinish(queue), CL_OUT_OF_RESOURCES);
    assert_churned(queue, a, WORDS, 0);
    assert_churned(queue, b, WORDS, 0);
    assert_int_equal(event_status(marker), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(event_status(kernel), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(event_status(fill), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_contains(take_messages(), "kernel store failed");
    RELEASE(clReleaseEvent, faulty, marker, kernel, fill);
    RELEASE(clReleaseMemObject, a, b);
}

static cl_int by_finish(cl_command_queue queue, cl_mem buffer) {
    (void)buffer;
    return clFinish(queue);
}

static cl_int by_read(cl_command_queue queue, cl_mem buffer) {
    return clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(cl_uint), &(cl_uint){0}, NO_EVENTS);
}

static cl_int by_write(cl_command_queue queue, cl_mem buffer) {
    return clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof(cl_uint), &(cl_uint){0}, NO_EVENTS);
}

static cl_int by_map(cl_command_queue queue, cl_mem buffer) {
    cl_int status = CL_SUCCESS;
    void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4, NO_EVENTS, &status);
    return mapped ? clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS) : status;
}

static cl_int by_later_event(cl_command_queue queue, cl_mem buffer) {
    (void)buffer;
    cl_event marker;
    assert_cl(clEnqueueMarker(queue, &marker));
    cl_int status = clWaitForEvents(1, &marker);
    assert_cl(clReleaseEvent(marker));
    return status;
}

static void an_unchecked_fault_fails_the_next_blocking_call_alone(void **state) {
    const struct rig *rig = *state;
    const struct {
        cl_int (*make)(cl_command_queue, cl_mem);
        cl_int error;
    } calls[] = {
        {by_finish, CL_OUT_OF_RESOURCES},
        {by_later_event, CL_OUT_OF_RESOURCES},
        {by_read, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST},
        {by_write, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST},
        {by_map, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST},
    };
    cl_command_queue other = rig_queue(rig, 0, IN_ORDER);
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    for (size_t i = 0; i < WEFT_COUNT(calls); i++) {
        RELEASE(clReleaseEvent, launch(rig, "store", NULL, 0), launch(rig, "trap", NULL, 0));
        assert_int_equal(calls[i].make(rig->cl.queue, buffer), calls[i].error);
        assert_cl(calls[i].make(other, buffer));
        assert_cl(calls[i].make(rig->cl.queue, buffer));
    }
    assert_contains(take_messages(), "kernel store failed");
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseCommandQueue(other));
}

static void a_wait_for_a_later_read_leaves_the_fault_to_finish_too(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_uint word = 0;
    cl_event read;
    assert_cl(clReleaseEvent(launch(rig, "store", NULL, 0)));
    assert_cl(clEnqueueReadBuffer(rig->cl.queue, buffer, CL_FALSE, 0, sizeof word, &word, 0, NULL, &read));
    assert_int_equal(clWaitForEvents(1, &read), CL_OUT_OF_RESOURCES);
    assert_cl(clWaitForEvents(1, &read));
    assert_int_equal(clFinish(rig->cl.queue), CL_OUT_OF_RESOURCES);
    assert_cl(clFinish(rig->cl.queue));
    assert_contains(take_messages(), "kernel store failed");
    assert_cl(clReleaseEvent(read));
    assert_cl(clReleaseMemObject(buffer));
}

static void a_fault_that_an_event_has_told_fails_nothing_else(void **state) {
    const struct rig *rig = *state;
    static atomic_int successes;
    cl_event waited = launch(rig, "store", NULL, 0), polled = launch(rig, "store", NULL, 0);
    cl_event called = launch(rig, "store", NULL, 0), first = launch(rig, "store", NULL, 0), dependant;
    assert_cl(clEnqueueMarkerWithWaitList(rig->cl.queue, 1, &first, &dependant));
    assert_cl(clSetEventCallback(called, CL_COMPLETE, count_event, &successes));
    assert_int_equal(clWaitForEvents(1, &waited), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    for (double deadline = hang_deadline(); event_status(dependant) >= 0;)
        assert_false(has_passed(deadline));
    assert_int_equal(event_status(polled), CL_OUT_OF_RESOURCES);
    assert_cl(clFinish(rig->cl.queue));
    assert_contains(take_messages(), "kernel store failed");
    RELEASE(clReleaseEvent, waited, polled, called, first, dependant);
}

static void a_queue_tells_of_a_command_that_another_queues_fault_kept_from_running(void **state) {
    const struct rig *rig = *state;
    cl_command_queue other = rig_queue(rig, 0, IN_ORDER);
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_event faulty = launch(rig, "store", NULL, 0),
             skipped = rig_churn(rig, other, buffer, WORDS, 1, faulty);
    assert_int_equal(clFinish(other), CL_OUT_OF_RESOURCES);
    assert_int_equal(clFinish(rig->cl.queue), CL_OUT_OF_RESOURCES);
    assert_churned(other, buffer, WORDS, 0);
    assert_contains(take_messages(), "kernel store failed");
    RELEASE(clReleaseEvent, faulty, skipped);
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseCommandQueue(other));
}

static void too_much_local_memory_is_refused(void **state) {
    const struct fixture *cl = *state;
    cl_kernel scratch = build_kernel(cl, source, "scratch");
    size_t most = device_number(cl, CL_DEVICE_LOCAL_MEM_SIZE);
    cl_mem none = NULL;
    run_kernel(cl, scratch, RANGE(1, 1), ARGUMENTS(VALUE(none), LOCAL(most)));
    const size_t sizes[] = {most + 1, (size_t)1 << 32, SIZE_MAX};
    for (size_t i = 0; i < WEFT_COUNT(sizes); i++) {
        assert_cl(clSetKernelArg(scratch, 1, sizes[i], NULL));
        assert_int_equal(clEnqueueTask(cl->queue, scratch, 0, NULL, NULL), CL_OUT_OF_RESOURCES);
        assert_contains(take_messages(), "bytes of local memory");
    }
    assert_cl(clReleaseKernel(scratch));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named_and_the_next_command_runs),
        cmocka_unit_test(dependants_in_the_same_flush_do_not_run),
        cmocka_unit_test(an_unchecked_fault_fails_the_next_blocking_call_alone),
        cmocka_unit_test(a_wait_for_a_later_read_leaves_the_fault_to_finish_too),
        cmocka_unit_test(a_fault_that_an_event_has_told_fails_nothing_else),
        cmocka_unit_test(a_queue_tells_of_a_command_that_another_queues_fault_kept_from_running),
        cmocka_unit_test(too_much_local_memory_is_refused),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

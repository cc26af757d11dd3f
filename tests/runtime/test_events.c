/* Order, user events, callbacks, and errors that pass to dependants. */
#include "tests/runtime/rig.h"

#include <CL/cl_ext_weft.h>

enum {
    WORDS = 64
};

static void a_read_completes_after_everything_is_released(void **state) {
    (void)state;
    struct rig rig;
    rig_open(&rig, NULL, 0);
    cl_uint words[WORDS];
    cl_mem buffer = rig_counting_buffer(&rig, WORDS);
    cl_event gate = rig_user_event(&rig), launch = rig_churn(&rig, rig.cl.queue, buffer, WORDS, 9, gate),
             read;
    assert_cl(clEnqueueReadBuffer(rig.cl.queue, buffer, CL_FALSE, 0, sizeof words, words, 0, NULL, &read));
    assert_cl(clReleaseMemObject(buffer));
    /* Only in simulation does a poll move time on. */
    bool simulated = device_number(&rig.cl, CL_DEVICE_SIMULATED_WEFT);
    rig_close(&rig);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_true(await_status(read, CL_COMPLETE) <= 100 || !simulated);
    assert_int_equal(words[WORDS - 1], churned(WORDS - 1, 9));
    RELEASE(clReleaseEvent, gate, launch, read);
}

static void a_status_only_moves_forward(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_event gate = rig_user_event(rig), launch = rig_churn(rig, rig->cl.queue, buffer, WORDS, 1000, gate);
    assert_int_equal(event_status(launch), CL_QUEUED);
    assert_int_equal(event_status(launch), CL_SUBMITTED);
    assert_int_equal(event_status(gate), CL_SUBMITTED);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_int status = event_status(launch);
    /* A card runs at its own pace, so a poll may find it at any stage. */
    if (device_number(&rig->cl, CL_DEVICE_SIMULATED_WEFT))
        assert_int_equal(status, CL_RUNNING);
    cl_int before = CL_SUBMITTED;
    for (double deadline = hang_deadline(); status > CL_COMPLETE && !has_passed(deadline);) {
        assert_true(status <= before);
        before = status;
        status = event_status(launch);
    }
    assert_int_equal(status, CL_COMPLETE);
    RELEASE(clReleaseEvent, gate, launch);
    assert_cl(clReleaseMemObject(buffer));
}

static void an_out_of_order_queue_passes_a_blocked_command_but_not_a_barrier(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queue = rig_queue(rig, 0, OUT_OF_ORDER);
    cl_mem a = rig_counting_buffer(rig, WORDS), b = rig_counting_buffer(rig, WORDS);
    cl_event gate = rig_user_event(rig), blocked = rig_churn(rig, queue, a, WORDS, 1, gate), marker;
    assert_cl(clEnqueueMarker(queue, &marker));
    cl_event passing = rig_churn(rig, queue, b, WORDS, 1, NULL);
    assert_cl(clEnqueueBarrier(queue));
    cl_event behind = rig_churn(rig, queue, a, WORDS, 2, NULL);
    assert_cl(clWaitForEvents(1, &passing));
    assert_int_equal(event_status(marker), CL_SUBMITTED);
    assert_int_equal(event_status(behind), CL_SUBMITTED);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clEnqueueWaitForEvents(queue, 1, &behind));
    assert_churned(queue, a, WORDS, 3);
    RELEASE(clReleaseEvent, gate, blocked, marker, passing, behind);
    RELEASE(clReleaseMemObject, a, b);
    assert_cl(clReleaseCommandQueue(queue));
}

static void an_empty_range_does_nothing_after_its_wait_list(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queue = rig_queue(rig, 0, OUT_OF_ORDER);
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_event gate = rig_user_event(rig), empty[2] = {rig_churn(rig, queue, buffer, 0, 1, gate)};
    assert_cl(clEnqueueNDRangeKernel(queue, rig->churn, 1, NULL, NULL, NULL, 1, &gate, &empty[1]));
    assert_churned(queue, buffer, WORDS, 0);
    assert_int_equal(event_status(empty[0]), CL_SUBMITTED);
    assert_int_equal(event_status(empty[1]), CL_SUBMITTED);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clWaitForEvents(2, empty));
    assert_churned(queue, buffer, WORDS, 0);
    RELEASE(clReleaseEvent, gate, empty[0], empty[1]);
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseCommandQueue(queue));
}

static void an_error_passes_along_wait_lists_only(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queue = rig->cl.queue;
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_event gate = rig_user_event(rig), first = rig_churn(rig, queue, buffer, WORDS, 1, gate);
    cl_event second = rig_churn(rig, queue, buffer, WORDS, 2, first);
    cl_event unrelated = rig_churn(rig, queue, buffer, WORDS, 4, NULL);
    assert_cl(clSetUserEventStatus(gate, -42));
    assert_int_equal(clWaitForEvents(1, &second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(event_status(gate), -42);
    assert_true(event_status(first) < 0);
    cl_uint word;
    assert_int_equal(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &word, 1, &second, NULL),
                     CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_churned(queue, buffer, WORDS, 4);
    RELEASE(clReleaseEvent, gate, first, second, unrelated);
    assert_cl(clReleaseMemObject(buffer));
}

static void releasing_an_unset_user_event_fails_its_dependants(void **state) {
    const struct rig *rig = *state;
    cl_event gate = rig_user_event(rig), marker;
    assert_cl(clEnqueueMarkerWithWaitList(rig->cl.queue, 1, &gate, &marker));
    assert_cl(clReleaseEvent(gate));
    assert_cl(clFinish(rig->cl.queue));
    assert_true(event_status(marker) < 0);
    assert_contains(take_messages(), "user event was released");
    assert_cl(clReleaseEvent(marker));
}

static void long_and_wide_graphs_end(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queue = rig_queue(rig, 0, OUT_OF_ORDER);
    cl_event gate = rig_user_event(rig), last;
    for (int i = 0; i < 50000; i++)
        assert_cl(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
    for (int i = 0; i < 50000; i++)
        assert_cl(clEnqueueBarrier(queue));
    assert_cl(clEnqueueMarker(queue, &last));
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clWaitForEvents(1, &last));
    RELEASE(clReleaseEvent, gate, last);
    assert_cl(clReleaseCommandQueue(queue));
}

static void more_printing_kernels_than_printf_buffers_all_run(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queue = rig_queue(rig, 0, OUT_OF_ORDER);
    cl_kernel kernel = build_kernel(
        &rig->cl, "kernel void test(global int *p) { if (atomic_inc(p) < 0) printf(\"never\"); }", "test");
    cl_mem counter = rig_counting_buffer(rig, 1);
    for (int i = 0; i < 600; i++)
        assert_cl(clReleaseEvent(launch_kernel(queue, kernel, RANGE(1, 1), ARGUMENTS(VALUE(counter)))));
    assert_cl(clReleaseCommandQueue(queue));
    cl_int count;
    read_buffer(&rig->cl, counter, sizeof count, &count);
    assert_int_equal(count, 600);
    assert_cl(clReleaseMemObject(counter));
    assert_cl(clReleaseKernel(kernel));
}

struct diary {
    cl_int statuses[4];
    atomic_int count;
};

static void CL_CALLBACK note_status(cl_event event, cl_int status, void *argument) {
    (void)event;
    struct diary *diary = argument;
    diary->statuses[diary->count] = status;
    diary->count++;
}

static void callbacks_come_in_order_with_no_further_call(void **state) {
    const struct rig *rig = *state;
    static struct diary diary;
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_event gate = rig_user_event(rig), launch = rig_churn(rig, rig->cl.queue, buffer, WORDS, 10, gate);
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        assert_cl(clSetEventCallback(launch, status, note_status, &diary));
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    await_count(&diary.count, 3);
    assert_cl(clSetEventCallback(launch, CL_RUNNING, note_status, &diary));
    await_count(&diary.count, 4);
    assert_memory_equal(diary.statuses, ((cl_int[]){CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, CL_RUNNING}),
                        sizeof diary.statuses);
    RELEASE(clReleaseEvent, gate, launch);
    assert_cl(clReleaseMemObject(buffer));
}

static void a_callback_gets_the_error(void **state) {
    static struct diary diary;
    cl_event event = rig_user_event(*state);
    assert_cl(clSetEventCallback(event, CL_COMPLETE, note_status, &diary));
    assert_cl(clSetUserEventStatus(event, -7));
    await_count(&diary.count, 1);
    assert_int_equal(diary.statuses[0], -7);
    assert_cl(clReleaseEvent(event));
}

struct errand {
    cl_command_queue queue;
    cl_mem buffer;
    cl_event gate;
    cl_uint word;
    atomic_int successes;
};

static void CL_CALLBACK run_errand(cl_event event, cl_int status, void *argument) {
    struct errand *errand = argument;
    status |=
        clEnqueueReadBuffer(errand->queue, errand->buffer, CL_FALSE, 4, 4, &errand->word, 1, &event, NULL);
    status |= clReleaseEvent(event);
    status |= clSetUserEventStatus(errand->gate, CL_COMPLETE);
    errand->successes += status == CL_SUCCESS;
}

static void a_callback_may_enqueue_set_and_release(void **state) {
    const struct rig *rig = *state;
    static struct errand errand;
    errand = (struct errand){rig->cl.queue, rig_counting_buffer(rig, WORDS), .gate = rig_user_event(rig)};
    cl_event launch = rig_churn(rig, errand.queue, errand.buffer, WORDS, 1, NULL);
    cl_event gated = rig_churn(rig, errand.queue, errand.buffer, WORDS, 2, errand.gate);
    assert_cl(clSetEventCallback(launch, CL_COMPLETE, run_errand, &errand));
    assert_cl(clWaitForEvents(1, &gated));
    assert_cl(clFinish(errand.queue));
    await_count(&errand.successes, 1);
    assert_int_equal(errand.word, churned(1, 3));
    RELEASE(clReleaseEvent, errand.gate, gated);
    assert_cl(clReleaseMemObject(errand.buffer));
}

static void a_context_dies_with_its_last_object(void **state) {
    (void)state;
    static atomic_int destroyed;
    struct rig rig;
    rig_open(&rig, NULL, 0);
    assert_cl(clSetContextDestructorCallback(rig.cl.context, count_context, &destroyed));
    cl_mem buffer = rig_counting_buffer(&rig, WORDS);
    cl_event launch = rig_churn(&rig, rig.cl.queue, buffer, WORDS, 1, NULL);
    assert_cl(clReleaseMemObject(buffer));
    rig_close(&rig);
    assert_int_equal(destroyed, 0);
    assert_cl(clReleaseEvent(launch));
    await_count(&destroyed, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_read_completes_after_everything_is_released),
        cmocka_unit_test(a_status_only_moves_forward),
        cmocka_unit_test(an_out_of_order_queue_passes_a_blocked_command_but_not_a_barrier),
        cmocka_unit_test(an_empty_range_does_nothing_after_its_wait_list),
        cmocka_unit_test(an_error_passes_along_wait_lists_only),
        cmocka_unit_test(releasing_an_unset_user_event_fails_its_dependants),
        cmocka_unit_test(long_and_wide_graphs_end),
        cmocka_unit_test(more_printing_kernels_than_printf_buffers_all_run),
        cmocka_unit_test(callbacks_come_in_order_with_no_further_call),
        cmocka_unit_test(a_callback_gets_the_error),
        cmocka_unit_test(a_callback_may_enqueue_set_and_release),
        cmocka_unit_test(a_context_dies_with_its_last_object),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

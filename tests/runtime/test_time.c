/* What the stamps say about order, gaps and overlap. test_process.c checks that they repeat. */
#include "tests/runtime/rig.h"

enum {
    WORDS = 256,
    LONGEST_GAP = 100,
    COPY_BYTES = 64 << 10,
};

static void assert_ordered(cl_event event) {
    uint64_t last = 0;
    for (cl_uint stamp = CL_PROFILING_COMMAND_QUEUED; stamp <= CL_PROFILING_COMMAND_COMPLETE; stamp++) {
        assert_true(event_stamp(event, stamp) >= last);
        last = event_stamp(event, stamp);
    }
}

static void every_kind_of_command_has_ordered_stamps(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queue = rig->cl.queue;
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_uint words[WORDS];
    cl_event events[9], *event = events;
    assert_cl(clEnqueueMarker(queue, event++));
    *event++ = rig_churn(rig, queue, buffer, WORDS, 10, NULL);
    assert_cl(clEnqueueMarker(queue, event++));
    assert_cl(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof words, words, 0, NULL, event++));
    assert_cl(clEnqueueBarrierWithWaitList(queue, 0, NULL, event++));
    void *mapped = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_WRITE, 0, 64, 0, NULL, event++, NULL);
    assert_cl(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, event++));
    assert_cl(clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, 0, NULL, event++));
    *event++ = rig_churn(rig, queue, buffer, 0, 1, NULL);
    assert_cl(clFinish(queue));
    for (size_t i = 0; i < WEFT_COUNT(events); i++) {
        assert_ordered(events[i]);
        assert_true(i == 0 || START(events[i]) >= END(events[i - 1]));
    }
    assert_true(event_cycles(events[1]) > 0 && event_cycles(events[5]) > 0 && event_cycles(events[6]) > 0);
    for (size_t i = 0; i < WEFT_COUNT(events); i++)
        assert_cl(clReleaseEvent(events[i]));
    assert_cl(clReleaseMemObject(buffer));
}

static void an_upload_is_not_part_of_the_kernel(void **state) {
    const struct rig *rig = *state;
    const size_t words = 1 << 18;
    cl_mem buffer = rig_counting_buffer(rig, words);
    cl_event launch = rig_churn(rig, rig->cl.queue, buffer, 8, 1, NULL);
    assert_cl(clFinish(rig->cl.queue));
    const uint64_t least_upload = words * 4 / 32;
    assert_true(START(launch) - event_stamp(launch, CL_PROFILING_COMMAND_QUEUED) >= least_upload);
    assert_true(event_cycles(launch) < least_upload / 10);
    assert_cl(clReleaseEvent(launch));
    assert_cl(clReleaseMemObject(buffer));
}

/* Takes turns between the queues, with a marker between every other pair of kernels. */
static void assert_chain_is_tight(const struct rig *rig, cl_command_queue even, cl_command_queue odd) {
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_event chain[24], markers[WEFT_COUNT(chain)];
    for (size_t i = 0; i < WEFT_COUNT(chain); i++) {
        cl_command_queue queue = i % 2 ? odd : even;
        cl_event after = i == 0 ? NULL : i % 2 ? markers[i - 1] : chain[i - 1];
        chain[i] = rig_churn(rig, queue, buffer, 8, 1, after);
        assert_cl(clEnqueueMarkerWithWaitList(queue, 1, &chain[i], &markers[i]));
    }
    assert_cl(clWaitForEvents(WEFT_COUNT(markers), markers));
    for (size_t i = 1; i < WEFT_COUNT(chain); i++) {
        assert_in_range(START(chain[i]) - END(chain[i - 1]), 0, LONGEST_GAP);
        assert_in_range(END(markers[i - 1]), END(chain[i - 1]), START(chain[i]));
    }
    assert_churned(even, buffer, 8, WEFT_COUNT(chain));
    for (size_t i = 0; i < WEFT_COUNT(chain); i++)
        RELEASE(clReleaseEvent, chain[i], markers[i]);
    assert_cl(clReleaseMemObject(buffer));
}

static void dependent_kernels_follow_closely(void **state) {
    const struct rig *rig = *state;
    assert_chain_is_tight(rig, rig->cl.queue, rig->cl.queue);
    cl_command_queue other = rig_queue(rig, 0, OUT_OF_ORDER);
    assert_chain_is_tight(rig, rig->cl.queue, other);
    assert_chain_is_tight(rig, other, other);
    assert_cl(clReleaseCommandQueue(other));
}

/* Each kernel is the first to use its program and its part of a buffer, whose upload outlasts the kernel. */
static void assert_uploads_leave_no_gap(const struct rig *rig, cl_command_queue even, cl_command_queue odd) {
    cl_event chain[12];
    cl_mem whole = rig_counting_buffer(rig, WEFT_COUNT(chain) * COPY_BYTES / 4);
    for (size_t i = 0; i < WEFT_COUNT(chain); i++) {
        struct rig fresh = {.churn = build_kernel(&rig->cl, rig_source, "churn")};
        cl_mem part = sub_buffer(whole, i * COPY_BYTES, COPY_BYTES);
        chain[i] = rig_churn(&fresh, i % 2 ? odd : even, part, 8, 1, i ? chain[i - 1] : NULL);
        assert_cl(clReleaseMemObject(part));
        assert_cl(clReleaseKernel(fresh.churn));
    }
    assert_cl(clWaitForEvents(WEFT_COUNT(chain), chain));
    for (size_t i = 1; i < WEFT_COUNT(chain); i++)
        assert_in_range(START(chain[i]) - END(chain[i - 1]), 0, LONGEST_GAP);
    assert_churned(even, whole, 8, 1);
    for (size_t i = 0; i < WEFT_COUNT(chain); i++)
        assert_cl(clReleaseEvent(chain[i]));
    assert_cl(clReleaseMemObject(whole));
}

static void the_uploads_of_a_flush_go_first(void **state) {
    const struct rig *rig = *state;
    assert_uploads_leave_no_gap(rig, rig->cl.queue, rig->cl.queue);
    cl_command_queue other = rig_queue(rig, 0, IN_ORDER);
    assert_uploads_leave_no_gap(rig, rig->cl.queue, other);
    assert_cl(clReleaseCommandQueue(other));
}

static void a_migration_keeps_its_own_upload_and_a_write_makes_one_needless(void **state) {
    const struct rig *rig = *state;
    static cl_uint words[COPY_BYTES / 4];
    const uint64_t least_upload = COPY_BYTES / 32;
    cl_command_queue queue = rig->cl.queue;
    cl_mem written = rig_counting_buffer(rig, WEFT_COUNT(words)),
           moved = rig_counting_buffer(rig, WEFT_COUNT(words));
    cl_event write, migration;
    assert_cl(clEnqueueWriteBuffer(queue, written, CL_FALSE, 0, sizeof words, words, 0, NULL, &write));
    assert_cl(clEnqueueMigrateMemObjects(queue, 1, &moved, 0, 0, NULL, &migration));
    RELEASE(clReleaseEvent, rig_churn(rig, queue, written, 8, 1, NULL),
            rig_churn(rig, queue, moved, 8, 1, NULL));
    assert_cl(clFinish(queue));
    assert_true(START(write) - event_stamp(write, CL_PROFILING_COMMAND_QUEUED) < least_upload);
    assert_true(event_cycles(migration) >= least_upload);
    RELEASE(clReleaseEvent, write, migration);
    RELEASE(clReleaseMemObject, written, moved);
}

/* The read behind the kernel wants the same engine as the copy, and must not stand in its way. */
static void assert_overlap(const struct rig *rig, cl_command_queue kernels, cl_command_queue copies,
                           bool copy_first) {
    cl_mem data = rig_counting_buffer(rig, WORDS), block = make_buffer(&rig->cl, 2 * COPY_BYTES, NULL);
    cl_event copy = NULL;
    cl_uint word;
    if (copy_first)
        assert_cl(clEnqueueCopyBuffer(copies, block, block, 0, COPY_BYTES, COPY_BYTES, 0, NULL, &copy));
    cl_event kernel = rig_churn(rig, kernels, data, WORDS, 200, NULL);
    assert_cl(clEnqueueReadBuffer(kernels, data, CL_FALSE, 0, sizeof word, &word, 1, &kernel, NULL));
    assert_cl(clFlush(kernels));
    if (!copy_first)
        assert_cl(clEnqueueCopyBuffer(copies, block, block, 0, COPY_BYTES, COPY_BYTES, 0, NULL, &copy));
    assert_cl(clFinish(kernels));
    assert_cl(clFinish(copies));
    assert_true(START(copy) < END(kernel) && START(kernel) < END(copy));
    RELEASE(clReleaseEvent, copy, kernel);
    RELEASE(clReleaseMemObject, data, block);
}

static void a_copy_overlaps_a_kernel_in_any_order(void **state) {
    const struct rig *rig = *state;
    cl_command_queue second = rig_queue(rig, 0, IN_ORDER), unordered = rig_queue(rig, 0, OUT_OF_ORDER);
    for (int copy_first = 0; copy_first < 2; copy_first++) {
        assert_overlap(rig, rig->cl.queue, second, copy_first);
        assert_overlap(rig, unordered, unordered, copy_first);
    }
    RELEASE(clReleaseCommandQueue, second, unordered);
}

/* The kernel is running, with a read behind it, before the copy's queue exists. */
static void a_copy_from_a_new_queue_overlaps_a_running_kernel(void **state) {
    const struct rig *rig = *state;
    cl_mem data = rig_counting_buffer(rig, WORDS), block = make_buffer(&rig->cl, 2 * COPY_BYTES, NULL);
    cl_event kernel = rig_churn(rig, rig->cl.queue, data, WORDS, 200, NULL), copy;
    cl_uint word;
    assert_cl(clEnqueueReadBuffer(rig->cl.queue, data, CL_FALSE, 0, sizeof word, &word, 0, NULL, NULL));
    await_status(kernel, CL_RUNNING);
    cl_command_queue late = rig_queue(rig, 0, IN_ORDER);
    assert_cl(clEnqueueCopyBuffer(late, block, block, 0, COPY_BYTES, COPY_BYTES, 0, NULL, &copy));
    assert_cl(clReleaseCommandQueue(late));
    assert_cl(clFinish(rig->cl.queue));
    assert_true(END(copy) < END(kernel));
    RELEASE(clReleaseEvent, copy, kernel);
    RELEASE(clReleaseMemObject, data, block);
}

static void a_kernel_from_a_new_queue_overlaps_a_running_copy(void **state) {
    const struct rig *rig = *state;
    const size_t bytes = 8 * COPY_BYTES;
    cl_mem data = rig_counting_buffer(rig, WORDS), block = make_buffer(&rig->cl, 2 * bytes, NULL);
    assert_churned(rig->cl.queue, data, WORDS, 0);
    cl_event copy;
    assert_cl(clEnqueueCopyBuffer(rig->cl.queue, block, block, 0, bytes, bytes, 0, NULL, &copy));
    cl_event behind = rig_churn(rig, rig->cl.queue, block, 8, 1, NULL);
    await_status(copy, CL_RUNNING);
    cl_command_queue late = rig_queue(rig, 0, IN_ORDER);
    cl_event kernel = rig_churn(rig, late, data, 8, 1, NULL);
    assert_cl(clReleaseCommandQueue(late));
    assert_cl(clFinish(rig->cl.queue));
    assert_true(END(kernel) < END(copy));
    RELEASE(clReleaseEvent, copy, behind, kernel);
    RELEASE(clReleaseMemObject, data, block);
}

static void a_lone_queue_changes_engine_without_the_host(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queue = rig->cl.queue;
    cl_mem data = make_buffer(&rig->cl, 4, NULL);
    cl_uint word = 1;
    cl_event write, read;
    assert_cl(clEnqueueWriteBuffer(queue, data, CL_FALSE, 0, sizeof word, &word, 0, NULL, &write));
    cl_event kernel = rig_churn(rig, queue, data, 1, 10, NULL);
    assert_cl(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof word, &word, 0, NULL, &read));
    assert_in_range(START(kernel) - END(write), 0, LONGEST_GAP);
    assert_in_range(START(read) - END(kernel), 0, LONGEST_GAP);
    RELEASE(clReleaseEvent, write, kernel, read);
    assert_cl(clReleaseMemObject(data));
}

static void no_time_passes_outside_a_wait(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_event first = rig_churn(rig, rig->cl.queue, buffer, WORDS, 1, NULL);
    assert_cl(clFlush(rig->cl.queue));
    cl_event second = rig_churn(rig, rig->cl.queue, buffer, WORDS, 1, NULL);
    assert_cl(clFinish(rig->cl.queue));
    assert_int_equal(event_stamp(first, CL_PROFILING_COMMAND_QUEUED),
                     event_stamp(second, CL_PROFILING_COMMAND_QUEUED));
    RELEASE(clReleaseEvent, first, second);
    assert_cl(clReleaseMemObject(buffer));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_command_has_ordered_stamps),
        cmocka_unit_test(an_upload_is_not_part_of_the_kernel),
        cmocka_unit_test(dependent_kernels_follow_closely),
        cmocka_unit_test(the_uploads_of_a_flush_go_first),
        cmocka_unit_test(a_migration_keeps_its_own_upload_and_a_write_makes_one_needless),
        cmocka_unit_test(a_copy_overlaps_a_kernel_in_any_order),
        cmocka_unit_test(a_copy_from_a_new_queue_overlaps_a_running_kernel),
        cmocka_unit_test(a_kernel_from_a_new_queue_overlaps_a_running_copy),
        cmocka_unit_test(a_lone_queue_changes_engine_without_the_host),
        cmocka_unit_test(no_time_passes_outside_a_wait),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

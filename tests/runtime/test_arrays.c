/* The array of a CL_MEM_USE_HOST_PTR buffer, and a host-only buffer's map, are current both ways after a
 * wait.
 */
#include "tests/runtime/rig.h"

#include <CL/cl_ext_xilinx.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORDS = 1024,
    BYTES = WORDS * sizeof(cl_uint),
    ITEMS = 8,
};

static cl_uint array[WORDS];

static cl_mem over_array(const struct rig *rig, cl_mem_flags access) {
    for (cl_uint i = 0; i < WORDS; i++)
        array[i] = i;
    cl_mem buffer = clCreateBuffer(rig->cl.context, access | CL_MEM_USE_HOST_PTR, BYTES, array, NULL);
    assert_non_null(buffer);
    return buffer;
}

static void churn(const struct rig *rig, cl_mem buffer, size_t words) {
    assert_cl(clReleaseEvent(rig_churn(rig, rig->cl.queue, buffer, words, 1, NULL)));
    assert_cl(clFinish(rig->cl.queue));
}

static void every_wait_brings_the_array_up_to_date(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = over_array(rig, CL_MEM_READ_ONLY), other = rig_counting_buffer(rig, ITEMS);
    for (cl_uint way = 0; way < 5; way++) {
        atomic_int called = 0;
        cl_command_queue queue = rig_queue(rig, way % rig->device_count, IN_ORDER);
        array[3] = 100 + way;
        cl_event event = rig_churn(rig, queue, buffer, ITEMS, 1, NULL);
        if (way == 0)
            assert_cl(clWaitForEvents(1, &event));
        if (way == 1)
            assert_churned(queue, other, ITEMS, 0);
        if (way == 2)
            await_status(event, CL_COMPLETE);
        if (way == 3) {
            assert_cl(clSetEventCallback(event, CL_COMPLETE, count_event, &called));
            await_count(&called, 1);
        }
        if (way == 4)
            assert_cl(clReleaseCommandQueue(queue));
        assert_int_equal(array[3], churned(100 + way, 1));
        assert_int_equal(array[4], churned(4, way + 1));
        if (way != 4)
            assert_cl(clReleaseCommandQueue(queue));
        assert_cl(clReleaseEvent(event));
    }
    RELEASE(clReleaseMemObject, buffer, other);
}

static void bytes_that_the_host_wrote_meanwhile_stay_and_reach_the_device(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = over_array(rig, CL_MEM_READ_WRITE);
    cl_event event = rig_churn(rig, rig->cl.queue, buffer, ITEMS, 500, NULL);
    await_status(event, CL_RUNNING);
    array[ITEMS] = 77;
    assert_cl(clFinish(rig->cl.queue));
    assert_int_equal(array[ITEMS - 1], churned(ITEMS - 1, 500));
    assert_int_equal(array[ITEMS], 77);
    churn(rig, buffer, 2 * ITEMS);
    assert_int_equal(array[ITEMS], churned(77, 1));
    assert_cl(clReleaseEvent(event));
    assert_cl(clReleaseMemObject(buffer));
}

static void a_wait_takes_no_notice_of_other_commands_on_arrays(void **state) {
    const struct rig *rig = *state;
    cl_command_queue other = rig_queue(rig, 0, IN_ORDER);
    cl_mem whole = over_array(rig, CL_MEM_READ_WRITE);
    cl_mem first = sub_buffer(whole, 0, BYTES / 2), second = sub_buffer(whole, BYTES / 2, BYTES / 2);
    cl_event slow = rig_churn(rig, other, second, ITEMS, 3000, NULL);
    assert_cl(clEnqueueFillBuffer(rig->cl.queue, first, &(cl_uint){9}, 4, 0, 8, NO_EVENTS));
    assert_cl(clFinish(rig->cl.queue));
    assert_int_equal(array[1], 9);
    assert_int_equal(event_status(slow), CL_RUNNING);
    assert_cl(clFinish(other));
    assert_int_equal(array[WORDS / 2], churned(WORDS / 2, 3000));
    assert_cl(clReleaseEvent(slow));
    RELEASE(clReleaseMemObject, first, second, whole);
    assert_cl(clReleaseCommandQueue(other));
}

static uint64_t cycles_before_the_start(const struct rig *rig, cl_mem buffer) {
    cl_event event = rig_churn(rig, rig->cl.queue, buffer, ITEMS, 1, NULL);
    assert_cl(clFinish(rig->cl.queue));
    uint64_t cycles = START(event) - event_stamp(event, CL_PROFILING_COMMAND_QUEUED);
    assert_cl(clReleaseEvent(event));
    return cycles;
}

static void only_what_the_host_has_changed_is_uploaded(void **state) {
    const struct rig *rig = *state;
    const size_t bytes = 256 << 10, whole_upload = bytes / 32;
    char *large = calloc(bytes, 1);
    cl_mem buffer = clCreateBuffer(rig->cl.context, CL_MEM_USE_HOST_PTR, bytes, large, NULL);
    assert_true(cycles_before_the_start(rig, buffer) > whole_upload);
    assert_true(cycles_before_the_start(rig, buffer) < whole_upload / 10);
    large[0] = large[bytes - 1] = 1;
    assert_true(cycles_before_the_start(rig, buffer) < whole_upload / 5);
    char last = 0;
    assert_cl(clEnqueueReadBuffer(rig->cl.queue, buffer, CL_TRUE, bytes - 1, 1, &last, NO_EVENTS));
    assert_int_equal(last, 1);
    assert_cl(clReleaseMemObject(buffer));
    free(large);
}

/* As a host that overlaps its rounds does. */
static void an_array_may_be_filled_anew_once_it_has_been_migrated(void **state) {
    const struct rig *rig = *state;
    cl_mem input = over_array(rig, CL_MEM_READ_ONLY);
    for (cl_uint round = 0; round < 2; round++) {
        cl_mem output = make_buffer(&rig->cl, sizeof(cl_uint), NULL);
        cl_event gate = rig_user_event(rig), upload;
        cl_uint sent = array[0], arrived = 0;
        assert_cl(clEnqueueMigrateMemObjects(rig->cl.queue, 1, &input, 0, 0, NULL, &upload));
        assert_cl(clEnqueueCopyBuffer(rig->cl.queue, input, output, 0, 0, sizeof sent, 1, &gate, NULL));
        assert_cl(clWaitForEvents(1, &upload));
        assert_true(event_cycles(upload) >= BYTES / 32);
        array[0] += 5;
        assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
        read_buffer(&rig->cl, output, sizeof arrived, &arrived);
        assert_int_equal(arrived, sent);
        RELEASE(clReleaseEvent, gate, upload);
        assert_cl(clReleaseMemObject(output));
    }
    churn(rig, input, ITEMS);
    assert_int_equal(array[0], churned(10, 1));
    assert_cl(clReleaseMemObject(input));
}

/* The fill gives some bytes the values back that they had before the kernel. */
static void a_read_into_the_array_itself_hides_no_later_change(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = over_array(rig, CL_MEM_READ_WRITE);
    assert_cl(clReleaseEvent(rig_churn(rig, rig->cl.queue, buffer, WORDS, 1, NULL)));
    assert_cl(clEnqueueReadBuffer(rig->cl.queue, buffer, CL_FALSE, 0, BYTES, array, NO_EVENTS));
    assert_cl(clEnqueueFillBuffer(rig->cl.queue, buffer, "", 1, 0, BYTES, NO_EVENTS));
    assert_cl(clFinish(rig->cl.queue));
    for (cl_uint i = 0; i < WORDS; i++)
        assert_int_equal(array[i], 0);
    assert_cl(clReleaseMemObject(buffer));
}

static void a_kernel_sees_what_a_read_has_put_into_its_array(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = over_array(rig, CL_MEM_READ_WRITE), source = rig_counting_buffer(rig, WORDS);
    assert_cl(clEnqueueReadBuffer(rig->cl.queue, source, CL_FALSE, 100 * sizeof *array, sizeof *array,
                                  array + 1, NO_EVENTS));
    churn(rig, buffer, ITEMS);
    assert_int_equal(array[1], churned(100, 1));
    RELEASE(clReleaseMemObject, buffer, source);
}

static void an_idle_part_is_current_while_another_waits_after_a_migration(void **state) {
    const struct rig *rig = *state;
    cl_command_queue other = rig_queue(rig, 0, IN_ORDER);
    cl_mem whole = over_array(rig, CL_MEM_READ_WRITE);
    cl_mem first = sub_buffer(whole, 0, BYTES / 2), second = sub_buffer(whole, BYTES / 2, BYTES / 2);
    cl_event gate = rig_user_event(rig);
    assert_cl(clEnqueueMigrateMemObjects(rig->cl.queue, 1, &whole, 0, NO_EVENTS));
    assert_cl(clReleaseEvent(rig_churn(rig, other, second, ITEMS, 1, gate)));
    assert_cl(clFinish(rig->cl.queue));
    array[0] = array[WORDS / 2] = 50;
    churn(rig, first, ITEMS);
    assert_int_equal(array[0], churned(50, 1));
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clFinish(other));
    assert_int_equal(array[WORDS / 2 + 1], churned(WORDS / 2 + 1, 1));
    assert_cl(clReleaseEvent(gate));
    RELEASE(clReleaseMemObject, first, second, whole);
    assert_cl(clReleaseCommandQueue(other));
}

static void an_idle_part_is_current_after_scattered_accesses(void **state) {
    struct rig rig;
    rig_open(&rig, ((const struct rig *)*state)->devices, 1);
    cl_command_queue other = rig_queue(&rig, 0, IN_ORDER);
    cl_mem whole = over_array(&rig, CL_MEM_READ_WRITE);
    cl_mem first = sub_buffer(whole, 0, BYTES / 4), second = sub_buffer(whole, BYTES / 4, BYTES / 4);
    for (size_t i = 0; i < 32; i++)
        assert_cl(clEnqueueFillBuffer(rig.cl.queue, whole, "x", 1, BYTES / 2 + 8 * i, 1, NO_EVENTS));
    assert_cl(clFinish(rig.cl.queue));
    cl_event slow = rig_churn(&rig, other, second, ITEMS, 3000, NULL);
    await_status(slow, CL_RUNNING);
    assert_cl(clEnqueueFillBuffer(rig.cl.queue, first, &(cl_uint){9}, 4, 0, 8, NO_EVENTS));
    assert_cl(clFinish(rig.cl.queue));
    assert_int_equal(array[1], 9);
    assert_int_equal(event_status(slow), CL_RUNNING);
    assert_cl(clReleaseCommandQueue(other));
    assert_cl(clReleaseEvent(slow));
    RELEASE(clReleaseMemObject, first, second, whole);
    rig_close(&rig);
}

static void a_migration_reaches_a_running_kernel(void **state) {
    const struct rig *rig = *state;
    cl_command_queue other = rig_queue(rig, 0, IN_ORDER);
    cl_mem buffer = over_array(rig, CL_MEM_READ_WRITE);
    cl_kernel kernel = build_kernel(&rig->cl, SOURCE(kernel void answer(global uint * words) {
        uint asked = 0;
        for (int i = 0; i < 2000 && !asked; i++)
            asked = atomic_add(words, 0);
        words[1] = asked + 100;
    }),
                                    "answer");
    cl_event event;
    assert_cl(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    assert_cl(clEnqueueTask(other, kernel, 0, NULL, &event));
    await_status(event, CL_RUNNING);
    array[0] = 7;
    assert_cl(clEnqueueMigrateMemObjects(rig->cl.queue, 1, &buffer, 0, NO_EVENTS));
    assert_cl(clFinish(other));
    assert_int_equal(array[0], 7);
    assert_int_equal(array[1], 107);
    assert_cl(clFinish(rig->cl.queue));
    assert_cl(clReleaseEvent(event));
    assert_cl(clReleaseKernel(kernel));
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseCommandQueue(other));
}

static void a_host_only_buffer_is_mapped_once_and_never_migrated(void **state) {
    const struct rig *rig = *state;
    cl_mem_ext_ptr_t place = {.flags = XCL_MEM_EXT_HOST_ONLY};
    cl_mem buffer = clCreateBuffer(rig->cl.context, CL_MEM_EXT_PTR_XILINX, BYTES, &place, NULL);
    cl_uint *words =
        clEnqueueMapBuffer(rig->cl.queue, buffer, CL_TRUE, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);
    for (cl_uint round = 1; round <= 3; round++) {
        words[0] = round;
        churn(rig, buffer, ITEMS);
        assert_int_equal(words[0], churned(round, 1));
        assert_int_equal(words[1], churned(0, round));
    }
    assert_cl(clReleaseMemObject(buffer));
}

static cl_uint pick(cl_uint limit) {
    return (cl_uint)random() % limit;
}

/* Does one thing to the buffer, and the same to `model`. */
static void act_at_random(const struct rig *rig, cl_command_queue queue, cl_mem buffer, cl_uint *model) {
    const cl_uint part_words = 32, first = pick(WORDS / part_words) * part_words, value = pick(3);
    cl_mem part = sub_buffer(buffer, first * sizeof value, part_words * sizeof value);
    cl_uint action = pick(5), count = 1 + pick(part_words);
    if (action == 0)
        assert_cl(clReleaseEvent(rig_churn(rig, queue, part, count, 1, NULL)));
    if (action == 1)
        assert_cl(clEnqueueFillBuffer(queue, part, &value, sizeof value, 0, count * sizeof value, NO_EVENTS));
    for (cl_uint i = first; action < 2 && i < first + count; i++)
        model[i] = action ? value : churned(model[i], 1);
    if (action == 2) {
        assert_cl(clReleaseEvent(rig_churn(rig, queue, buffer, 1, 1, NULL)));
        model[0] = churned(model[0], 1);
    }
    if (action > 2)
        assert_cl(clEnqueueMigrateMemObjects(queue, 1, pick(2) ? &part : &buffer,
                                             action == 3 ? 0 : CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS));
    assert_cl(clReleaseMemObject(part));
}

static void buffer_and_array_act_as_one_memory(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queues[] = {rig->cl.queue, rig_queue(rig, rig->device_count - 1, IN_ORDER)};
    cl_mem buffer = over_array(rig, CL_MEM_READ_WRITE);
    cl_uint model[WORDS], read[WORDS];
    memcpy(model, array, BYTES);
    srandom(13);
    for (int round = 0; round < 300; round++) {
        cl_command_queue queue = queues[pick(2)];
        for (cl_uint count = pick(40); count--;) {
            cl_uint i = pick(WORDS);
            array[i] = model[i] = pick(3);
        }
        for (cl_uint count = pick(5); count--;)
            act_at_random(rig, queue, buffer, model);
        bool reads = pick(4) == 0;
        assert_cl(reads ? clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, read, NO_EVENTS)
                        : clFinish(queue));
        assert_memory_equal(array, model, BYTES);
        if (reads)
            assert_memory_equal(read, model, BYTES);
    }
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseCommandQueue(queues[1]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_wait_brings_the_array_up_to_date),
        cmocka_unit_test(bytes_that_the_host_wrote_meanwhile_stay_and_reach_the_device),
        cmocka_unit_test(a_wait_takes_no_notice_of_other_commands_on_arrays),
        cmocka_unit_test(only_what_the_host_has_changed_is_uploaded),
        cmocka_unit_test(an_array_may_be_filled_anew_once_it_has_been_migrated),
        cmocka_unit_test(a_read_into_the_array_itself_hides_no_later_change),
        cmocka_unit_test(a_kernel_sees_what_a_read_has_put_into_its_array),
        cmocka_unit_test(an_idle_part_is_current_while_another_waits_after_a_migration),
        cmocka_unit_test(an_idle_part_is_current_after_scattered_accesses),
        cmocka_unit_test(a_migration_reaches_a_running_kernel),
        cmocka_unit_test(a_host_only_buffer_is_mapped_once_and_never_migrated),
        cmocka_unit_test(buffer_and_array_act_as_one_memory),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

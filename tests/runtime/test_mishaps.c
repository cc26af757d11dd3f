/* What a device and the host's clock do only rarely. The linker puts this file's functions under the runtime.
 */
#include "runtime/device/driver.h"
#include "tests/runtime/rig.h"
#include "tests/runtime/used_card.h"

#include <string.h>

enum {
    WORDS = 256,
    BYTES = WORDS * sizeof(cl_uint),
    NO_JOB = -1,
};

static int kind_to_break = NO_JOB;

bool __real_weft_driver_submit(struct weft_driver *driver, struct weft_job *job,
                               const struct weft_job_wait *waits, size_t wait_count,
                               struct weft_message *error);

/* The next job of that kind goes to an address at which the bus answers with an error. */
bool __wrap_weft_driver_submit(struct weft_driver *driver, struct weft_job *job,
                               const struct weft_job_wait *waits, size_t wait_count,
                               struct weft_message *error) {
    if ((int)job->kind == kind_to_break) {
        *(job->kind == WEFT_JOB_FILL ? &job->fill.address : &job->transfer.target.address) =
            (uint32_t)weft_driver_shape(driver)->memory_bytes;
        kind_to_break = NO_JOB;
    }
    return __real_weft_driver_submit(driver, job, waits, wait_count, error);
}

static void a_failed_upload_leaves_the_hosts_copy_current(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    kind_to_break = WEFT_JOB_WRITE;
    cl_uint words[WORDS];
    assert_int_equal(clEnqueueReadBuffer(rig->cl.queue, buffer, CL_TRUE, 0, BYTES, words, NO_EVENTS),
                     CL_OUT_OF_RESOURCES);
    assert_contains(take_messages(), "a transfer failed");
    assert_churned(rig->cl.queue, buffer, WORDS, 0);
    assert_cl(clReleaseMemObject(buffer));
}

static void a_failed_write_leaves_the_old_contents(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    kind_to_break = WEFT_JOB_WRITE;
    cl_uint words[WORDS] = {0};
    assert_cl(clEnqueueWriteBuffer(rig->cl.queue, buffer, CL_FALSE, 0, BYTES, words, NO_EVENTS));
    assert_int_equal(clFinish(rig->cl.queue), CL_OUT_OF_RESOURCES);
    assert_contains(take_messages(), "a transfer failed");
    assert_churned(rig->cl.queue, buffer, WORDS, 0);
    assert_cl(clReleaseMemObject(buffer));
}

static void a_later_write_makes_up_for_a_failed_one(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    kind_to_break = WEFT_JOB_FILL;
    cl_uint words[WORDS];
    for (cl_uint value = 1; value <= 2; value++)
        assert_cl(clEnqueueFillBuffer(rig->cl.queue, buffer, &value, sizeof value, 0, BYTES, NO_EVENTS));
    assert_int_equal(clFinish(rig->cl.queue), CL_OUT_OF_RESOURCES);
    assert_contains(take_messages(), "a transfer failed");
    read_buffer(&rig->cl, buffer, BYTES, words);
    assert_int_equal(words[WORDS - 1], 2);
    assert_cl(clReleaseMemObject(buffer));
}

/* The first fill is the program's, and the second the runtime's own. */
static void a_failed_fill_shows_no_secret(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = make_buffer(&rig->cl, 64 * BYTES, NULL), tail = sub_buffer(buffer, 63 * BYTES, BYTES);
    unsigned char bytes[BYTES];
    kind_to_break = WEFT_JOB_FILL;
    assert_cl(clEnqueueFillBuffer(rig->cl.queue, tail, "x", 1, 0, BYTES, NO_EVENTS));
    assert_int_equal(clFinish(rig->cl.queue), CL_OUT_OF_RESOURCES);
    kind_to_break = WEFT_JOB_FILL;
    assert_int_equal(clEnqueueReadBuffer(rig->cl.queue, tail, CL_TRUE, 0, BYTES, bytes, NO_EVENTS),
                     CL_OUT_OF_RESOURCES);
    assert_contains(take_messages(), "a transfer failed");
    read_buffer(&rig->cl, tail, BYTES, bytes);
    assert_null(memchr(bytes, SECRET, BYTES));
    RELEASE(clReleaseMemObject, tail, buffer);
}

static void a_fault_of_no_command_fails_each_queue_once(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queues[] = {rig->cl.queue, rig_queue(rig, 0, OUT_OF_ORDER)};
    weft_transport_report_fault(used_card, "this fault is a test's");
    for (size_t i = 0; i < COUNT(queues); i++) {
        assert_int_equal(clFinish(queues[i]), CL_OUT_OF_RESOURCES);
        assert_cl(clFinish(queues[i]));
    }
    assert_cl(clReleaseCommandQueue(queues[1]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_upload_leaves_the_hosts_copy_current),
        cmocka_unit_test(a_failed_write_leaves_the_old_contents),
        cmocka_unit_test(a_later_write_makes_up_for_a_failed_one),
        cmocka_unit_test(a_failed_fill_shows_no_secret),
        cmocka_unit_test(a_fault_of_no_command_fails_each_queue_once),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

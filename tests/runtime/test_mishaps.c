/* What a device and the host's clock do only rarely. The linker puts this file's functions under the runtime.
 */
#include "runtime/core/objects/lock.h"
#include "runtime/driver/driver.h"
#include "tests/runtime/rig.h"
#include "tests/runtime/used_card.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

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

static _Thread_local double seconds_a_reading, seconds_skipped;

int __real_clock_gettime(clockid_t clock, struct timespec *time);

/* Makes one thread's time fly. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *time) {
    int status = __real_clock_gettime(clock, time);
    seconds_skipped = seconds_a_reading ? seconds_skipped + seconds_a_reading : 0;
    time->tv_sec += (time_t)seconds_skipped;
    return status;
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

/* The first fill that fails is the program's, and the second is the runtime's own. */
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
    for (size_t i = 0; i < WEFT_COUNT(queues); i++) {
        assert_int_equal(clFinish(queues[i]), CL_OUT_OF_RESOURCES);
        assert_cl(clFinish(queues[i]));
    }
    assert_cl(clReleaseCommandQueue(queues[1]));
}

static FILE *said;
static int saved_errors;

/* Also collects standard error, which stop_hurrying returns. */
static void hurry(double seconds) {
    said = tmpfile();
    saved_errors = dup(STDERR_FILENO);
    dup2(fileno(said), STDERR_FILENO);
    seconds_a_reading = seconds;
}

static const char *stop_hurrying(void) {
    static char text[1024];
    seconds_a_reading = 0;
    dup2(saved_errors, STDERR_FILENO);
    close(saved_errors);
    rewind(said);
    text[fread(text, 1, sizeof text - 1, said)] = '\0';
    fclose(said);
    return text;
}

static void a_kernel_that_has_run_for_long_says_so_once(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_event event = rig_churn(rig, rig->cl.queue, buffer, 8, 5000, NULL);
    hurry(10);
    cl_int status = clFinish(rig->cl.queue);
    assert_string_equal(stop_hurrying(),
                        "weft: kernel churn has run for 30 s; it will fail after 2000000000 cycles, or after "
                        "as many as WEFT_MAX_CYCLES says\n");
    assert_cl(status);
    assert_cl(clReleaseEvent(event));
    assert_cl(clReleaseMemObject(buffer));
}

static void a_release_waits_for_as_long_as_work_groups_start(void **state) {
    enum {
        ITEMS = 32 * WORDS,
        ROUNDS = 200
    };
    const struct rig *rig = *state;
    cl_command_queue queue = rig_queue(rig, 0, IN_ORDER);
    cl_mem buffer = rig_counting_buffer(rig, ITEMS);
    cl_uint word = 0;
    assert_cl(clReleaseEvent(rig_churn(rig, queue, buffer, ITEMS, ROUNDS, NULL)));
    assert_cl(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof word, &word, NO_EVENTS));
    hurry(0.2);
    clReleaseCommandQueue(queue);
    double waited = seconds_skipped;
    assert_null(strstr(stop_hurrying(), "no longer waiting"));
    assert_true(waited > 15);
    assert_int_equal(word, churned(0, ROUNDS));
    assert_cl(clReleaseMemObject(buffer));
}

/* The kernel waits until the buffer's word is set, and then doubles it. */
static cl_command_queue queue_that_spins_on(const struct rig *rig, cl_mem buffer) {
    cl_command_queue queue = rig_queue(rig, 0, IN_ORDER);
    cl_kernel spin = build_kernel(
        &rig->cl, "kernel void spin(volatile global uint *p) { while (!*p) {} *p *= 2; }", "spin");
    assert_cl(clReleaseEvent(launch_kernel(queue, spin, RANGE(1, 1), ARGUMENTS(VALUE(buffer)))));
    assert_cl(clReleaseKernel(spin));
    return queue;
}

static cl_int set_word(const struct rig *rig, cl_mem buffer, cl_uint word) {
    return clEnqueueWriteBuffer(rig->cl.queue, buffer, CL_TRUE, 0, sizeof word, &word, NO_EVENTS);
}

static void a_release_gives_up_on_a_still_device_and_its_commands_go_on(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = rig_counting_buffer(rig, 1);
    cl_command_queue queue = queue_that_spins_on(rig, buffer);
    cl_uint word = 0, seen = 0;
    assert_cl(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof word, &word, NO_EVENTS));
    hurry(1);
    clReleaseCommandQueue(queue);
    assert_contains(stop_hurrying(), "no longer waiting for kernel spin");
    assert_cl(set_word(rig, buffer, 21));
    for (double deadline = hang_deadline(); !seen && !has_passed(deadline); usleep(1000)) {
        weft_lock();
        seen = word;
        weft_unlock();
    }
    assert_int_equal(seen, 42);
    assert_cl(clReleaseMemObject(buffer));
}

static void the_call_after_a_release_gives_up_too(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = rig_counting_buffer(rig, 1);
    cl_command_queue queue = queue_that_spins_on(rig, buffer);
    cl_event marker = NULL;
    assert_cl(clEnqueueMarker(queue, &marker));
    hurry(1);
    clReleaseCommandQueue(queue);
    cl_int status = set_word(rig, buffer, 1);
    assert_contains(stop_hurrying(), "call clFinish before clReleaseCommandQueue");
    assert_cl(status);
    assert_cl(clWaitForEvents(1, &marker));
    assert_cl(clReleaseEvent(marker));
    assert_cl(clReleaseMemObject(buffer));
}

/* Each release runs out of time at once. */
static void a_released_queue_has_ended_for_all_that_a_program_can_tell(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    for (cl_uint way = 0; way < 2; way++) {
        cl_command_queue queue = rig_queue(rig, 0, IN_ORDER);
        cl_event event = rig_churn(rig, queue, buffer, 8, 1000, NULL);
        seconds_a_reading = 10;
        assert_cl(clReleaseCommandQueue(queue));
        seconds_a_reading = 0;
        if (way == 0)
            assert_true(END(event) > START(event));
        assert_churned(rig->cl.queue, buffer, 8, 1000 * (way + 1));
        assert_cl(clReleaseEvent(event));
    }
    assert_cl(clReleaseMemObject(buffer));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_upload_leaves_the_hosts_copy_current),
        cmocka_unit_test(a_failed_write_leaves_the_old_contents),
        cmocka_unit_test(a_later_write_makes_up_for_a_failed_one),
        cmocka_unit_test(a_failed_fill_shows_no_secret),
        cmocka_unit_test(a_fault_of_no_command_fails_each_queue_once),
        cmocka_unit_test(a_kernel_that_has_run_for_long_says_so_once),
        cmocka_unit_test(a_release_waits_for_as_long_as_work_groups_start),
        cmocka_unit_test(a_release_gives_up_on_a_still_device_and_its_commands_go_on),
        cmocka_unit_test(the_call_after_a_release_gives_up_too),
        cmocka_unit_test(a_released_queue_has_ended_for_all_that_a_program_can_tell),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

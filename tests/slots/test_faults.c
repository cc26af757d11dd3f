/* Every broken kernel fails its event with the cause and the cycle, and the device goes on. */
#include "tests/slots/rig.h"
#include "tests/support/shell.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUFFER_WORDS = 25
};

static cl_int run_broken(const char *name, cl_uint mode, cl_uint words[BUFFER_WORDS]) {
    memset(words, 0, BUFFER_WORDS * sizeof *words);
    cl_mem data = make_buffer(&rig.fixture, BUFFER_WORDS * sizeof *words, words);
    cl_int status = finish(call(rig.fixture.queue, name, ARGUMENTS(VALUE(data), VALUE(mode))));
    read_buffer(&rig.fixture, data, BUFFER_WORDS * sizeof *words, words);
    assert_cl(clReleaseMemObject(data));
    return status;
}

static void check_works(const char *name, cl_uint mode) {
    cl_uint words[BUFFER_WORDS];
    assert_cl(run_broken(name, mode, words));
    assert_memory_equal(words, ((cl_uint[]){7, 8, 0}), 3 * sizeof *words);
}

static void each_fault_is_named(void **state) {
    (void)state;
    static const struct {
        enum mode mode;
        const char *cause, *detail;
    } faults[] = {
        {READS_OUTSIDE, "read outside its buffers (port m_axi_gmem, ",
         "byte 8192 of data, a buffer of 100 bytes"},
        {WRITES_OUTSIDE, "write outside its buffers", "byte 100 of data"},
        {WRITES_NULL, "write outside its buffers", "address 0x00000000)"},
        {CROSSES_PAGE, "a read burst crosses a 4 KB boundary", "byte 4092 of data"},
        {WRAPS, "not of type INCR", "port m_axi_gmem"},
        {TOO_WIDE, "wider than the data bus", "port m_axi_gmem"},
        {LAST_EARLY, "WLAST came before", "byte 0 of data"},
        {LAST_MISSING, "came without WLAST", "byte 4 of data"},
        {CHANGES_ADDRESS, "the read request changed, before ARREADY", "port m_axi_gmem"},
        {CHANGES_DATA, "the write data changed, before WREADY", "port m_axi_gmem"},
        {WITHHOLDS_DATA, "ap_done before its last write: AXI violation: a write burst was left unfinished",
         "port m_axi_gmem"},
        {HANGS, "it hangs", "it will never go on"},
        {SPINS, "within the cycle limit", "WEFT_MAX_CYCLES"},
        {FATAL, "cannot go on with 42", "broken.sv:"},
        {ASSERTS, "Assertion failed in first", "broken.sv:"},
        {FINISHES, "$finish", "broken.sv:"},
        {GOES_DEAF, "its control port does not answer", ""},
    };
    for (size_t i = 0; i < WEFT_COUNT(faults); i++) {
        cl_uint words[BUFFER_WORDS];
        assert_int_equal(run_broken("broken:{first}", faults[i].mode, words), CL_OUT_OF_RESOURCES);
        const char *message = take_messages();
        assert_contains(message, "kernel broken failed: ");
        assert_contains(message, faults[i].cause);
        assert_contains(message, faults[i].detail);
        assert_contains(message, "cycle ");
        check_works("broken:{first}", WORKS);
    }
    assert_cl(finish(check_vadd(100)));
}

/* copy_wide rounds its length up to beats of 64 bytes. */
static void a_last_beat_reads_zeros_and_writes_nothing_past_the_end(void **state) {
    (void)state;
    const cl_uint bytes = 70;
    cl_uchar ones[256], found[sizeof ones], wanted[sizeof ones];
    memset(ones, 1, sizeof ones);
    memset(found, 2, sizeof found);
    cl_mem parents[] = {make_buffer(&rig.fixture, sizeof ones, ones),
                        make_buffer(&rig.fixture, sizeof found, found)};
    cl_mem from =
        clCreateSubBuffer(parents[0], 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 67}, NULL);
    cl_mem to =
        clCreateSubBuffer(parents[1], 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, bytes}, NULL);
    assert_cl(clEnqueueMigrateMemObjects(rig.fixture.queue, 2, parents, 0, 0, NULL, NULL));
    assert_cl(finish(call(rig.fixture.queue, "copy_wide", ARGUMENTS(VALUE(from), VALUE(to), VALUE(bytes)))));
    read_buffer(&rig.fixture, parents[1], sizeof found, found);
    memset(memset(memset(wanted, 2, sizeof wanted), 0, bytes), 1, 67);
    assert_memory_equal(found, wanted, sizeof wanted);

    const cl_uint more = 129;
    assert_int_equal(
        finish(call(rig.fixture.queue, "copy_wide", ARGUMENTS(VALUE(from), VALUE(to), VALUE(more)))),
        CL_OUT_OF_RESOURCES);
    assert_contains(take_messages(), "byte 128 of to");
    assert_cl(clReleaseMemObject(from) | clReleaseMemObject(to));
    assert_cl(clReleaseMemObject(parents[0]) | clReleaseMemObject(parents[1]));
}

static void a_setting_drops_stray_writes_with_a_message(void **state) {
    (void)state;
    cl_uint words[BUFFER_WORDS];
    assert_int_equal(setenv("WEFT_ALLOW_OVERRUNS", "1", 1), 0);
    assert_cl(run_broken("broken", WRITES_OUTSIDE, words));
    assert_int_equal(unsetenv("WEFT_ALLOW_OVERRUNS"), 0);
    assert_int_equal(words[BUFFER_WORDS - 1], 7);
    assert_contains(take_messages(), "byte 100 of data");
}

static void the_end_waits_for_writes(void **state) {
    (void)state;
    check_works("broken", ENDS_EARLY);
}

static void a_fault_spares_other_slots_and_fails_dependants(void **state) {
    (void)state;
    const cl_uint fatal = FATAL, works = WORKS;
    cl_mem data = make_buffer(&rig.fixture, 8, NULL), other = make_buffer(&rig.fixture, 8, NULL);
    cl_event failing = call(rig.loose, "broken:{second}", ARGUMENTS(VALUE(data), VALUE(fatal)));
    cl_event twin = call(rig.loose, "broken:{first}", ARGUMENTS(VALUE(other), VALUE(works))),
             dependant = NULL;
    assert_cl(clEnqueueCopyBuffer(rig.loose, data, other, 0, 0, 8, 1, &failing, &dependant));
    assert_int_equal(finish(dependant), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(finish(failing), CL_OUT_OF_RESOURCES);
    assert_cl(finish(twin));
    assert_contains(take_messages(), "Assertion failed in second");
    assert_cl(clReleaseMemObject(data) | clReleaseMemObject(other));
}

static void a_stream_with_one_end_is_a_deadlock(void **state) {
    (void)state;
    const cl_uint beats = 400;
    cl_mem data = make_buffer(&rig.fixture, (size_t)beats * 32, NULL);
    assert_int_equal(finish(call(rig.loose, "feed", ARGUMENTS(VALUE(data), VALUE(beats)))),
                     CL_OUT_OF_RESOURCES);
    assert_contains(take_messages(),
                    "stream deadlock: nothing takes the data that it offers (port out, cycle ");
    assert_int_equal(finish(call(rig.loose, "drain", ARGUMENTS(LOCAL(0), VALUE(data), VALUE(beats)))),
                     CL_OUT_OF_RESOURCES);
    assert_contains(take_messages(),
                    "stream deadlock: nothing sends the data that it waits for (port in, cycle ");
    assert_cl(clReleaseMemObject(data));
    assert_cl(finish(check_pipeline(100)));
}

static void a_free_running_kernel_fails_those_around_it(void **state) {
    (void)state;
    static const cl_uint words[400][8] = {[50] = {0xdead}};
    cl_mem from = make_buffer(&rig.fixture, sizeof words, words),
           to = make_buffer(&rig.fixture, sizeof words, NULL);
    cl_event events[2];
    start_pipeline(from, to, WEFT_COUNT(words), events);
    assert_int_equal(finish(events[0]), CL_OUT_OF_RESOURCES);
    assert_int_equal(finish(events[1]), CL_OUT_OF_RESOURCES);
    const char *messages = take_messages();
    assert_contains(messages, "kernel drain failed: a kernel that streams link it to failed");
    assert_contains(messages, "in scale_1: working.sv:");
    assert_contains(messages, "poisoned input");
    assert_cl(clReleaseMemObject(from) | clReleaseMemObject(to));
    assert_cl(finish(check_pipeline(100)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(a_last_beat_reads_zeros_and_writes_nothing_past_the_end),
        cmocka_unit_test(a_setting_drops_stray_writes_with_a_message),
        cmocka_unit_test(the_end_waits_for_writes),
        cmocka_unit_test(a_fault_spares_other_slots_and_fails_dependants),
        cmocka_unit_test(a_stream_with_one_end_is_a_deadlock),
        cmocka_unit_test(a_free_running_kernel_fails_those_around_it),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

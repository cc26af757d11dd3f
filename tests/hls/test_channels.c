/* Channels and pipes carry their items in order, and a deadlock explains itself. */
#include "tests/hls/twins.h"

#include <CL/cl_ext_intelfpga.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ITEMS = 4096
};

static struct fixture fixture;
static cl_program program;
static cl_command_queue other_queue;
static char messages[4096];
static int32_t in[ITEMS], out[ITEMS];

static void CL_CALLBACK keep_message(const char *message, const void *data, size_t bytes, void *user) {
    (void)data, (void)bytes, (void)user;
    snprintf(messages + strlen(messages), sizeof messages - strlen(messages), "%s\n", message);
}

static int setup(void **state) {
    (void)state;
    struct fixture first;
    fixture_open(&first, CL_DEVICE_TYPE_ACCELERATOR);
    fixture = first;
    fixture.context = clCreateContext(NULL, 1, &fixture.device, keep_message, NULL, NULL);
    const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    fixture.queue = clCreateCommandQueueWithProperties(fixture.context, fixture.device, profiling, NULL);
    other_queue = clCreateCommandQueueWithProperties(fixture.context, fixture.device, profiling, NULL);
    fixture_close(&first);
    char *source = read_sources("tests/hls", (const char *[]){"channels", NULL});
    program = build_program(&fixture, source, "-Werror");
    free(source);
    for (int i = 0; i < ITEMS; i++)
        in[i] = 7 * i - 1000;
    return 0;
}

static int teardown(void **state) {
    (void)state;
    assert_cl(clReleaseProgram(program));
    assert_cl(clReleaseCommandQueue(other_queue));
    fixture_close(&fixture);
    return 0;
}

static cl_event start(cl_command_queue queue, const char *name, struct range range,
                      const struct argument *arguments) {
    cl_kernel kernel = program_kernel(program, name);
    cl_event event = launch_kernel(queue, kernel, range, arguments);
    assert_cl(clReleaseKernel(kernel));
    assert_cl(clFlush(queue));
    return event;
}

/* Returns its cycles. */
static uint64_t finish(cl_event event) {
    assert_cl(clWaitForEvents(1, &event));
    uint64_t cycles = event_cycles(event);
    assert_cl(clReleaseEvent(event));
    return cycles;
}

static void read_and_release(cl_mem buffer) {
    read_buffer(&fixture, buffer, sizeof out, out);
    assert_cl(clReleaseMemObject(buffer));
}

static void the_log_says_that_they_are_pipelines(void **state) {
    (void)state;
    assert_log_contains(&fixture, program,
                        "declares the channel 'hops', so its kernels are built as pipelines");
    assert_log_contains(&fixture, program, "no kernel writes the channel 'unwritten'");
}

static void structs_pass_autorun_units_at_one_a_cycle(void **state) {
    (void)state;
    cl_mem source =
        clCreateBuffer(fixture.context, CL_MEM_COPY_HOST_PTR | CL_CHANNEL_2_INTELFPGA, sizeof in, in, NULL);
    cl_mem sink = make_buffer(&fixture, sizeof out, NULL);
    for (int count = 1; count <= ITEMS; count *= 64) {
        cl_event receiving = start(fixture.queue, "receive_packets", RANGE(1, 1), ARGUMENTS(VALUE(sink)));
        uint64_t cycles =
            finish(start(other_queue, "send_packets", RANGE(1, 1), ARGUMENTS(VALUE(source), VALUE(count))));
        finish(receiving);
        if (!getenv("WEFT_SIM_STALL_SEED"))
            assert_in_range(cycles, count, count + 500);
    }
    read_and_release(sink);
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], 81 * in[i] + 9 * 1 + 3 * 2 + 3 + 4);
    assert_cl(clReleaseMemObject(source));
}

static void calls_that_do_not_wait_see_the_depth(void **state) {
    (void)state;
    const cl_uint tries = 400;
    cl_uint taken = 0;
    run_kernel_named(&fixture, program, "offer", RANGE(1, 1),
                     ARGUMENTS(MEMORY(&taken, sizeof taken), VALUE(tries)));
    assert_in_range(taken, 20, 21);
    run_kernel_named(&fixture, program, "poll", RANGE(1, 1), ARGUMENTS(ARRAY(out), VALUE(tries)));
    assert_int_equal(out[0], taken);
    for (cl_uint i = 0; i < taken; i++)
        assert_int_equal(out[1 + i], i);
}

static void work_items_keep_their_order_at_a_variable_index(void **state) {
    (void)state;
    const int items = 200;
    cl_mem sink = make_buffer(&fixture, sizeof out, NULL);
    cl_event dealing = start(other_queue, "deal", RANGE(200, 50), NULL);
    finish(start(fixture.queue, "collect", RANGE(1, 1), ARGUMENTS(VALUE(sink), VALUE(items))));
    finish(dealing);
    read_and_release(sink);
    const int32_t *next = out;
    for (int id = 0; id < items; id++)
        for (int i = 0; i <= id % 4; i++)
            assert_int_equal(*next++, 10 * id + i);
}

static void a_pipe_joins_two_ranges(void **state) {
    (void)state;
    cl_mem source = make_buffer(&fixture, sizeof in, in), sink = make_buffer(&fixture, sizeof out, NULL);
    cl_event reversing = start(other_queue, "reverse_groups", RANGE(1024, 16), ARGUMENTS(VALUE(source)));
    finish(start(fixture.queue, "store_pairs", RANGE(1024, 64), ARGUMENTS(VALUE(sink))));
    finish(reversing);
    read_and_release(sink);
    for (uint32_t i = 0; i < 1024; i++)
        assert_int_equal((uint32_t)out[i], i << 16 | ((uint32_t)in[(i ^ 15) / 2] >> 16 * (~i & 1) & 0xffff));
    assert_cl(clReleaseMemObject(source));
}

static void an_item_can_announce_data_in_memory(void **state) {
    (void)state;
    const int rounds = 12;
    cl_mem mailbox = make_buffer(&fixture, sizeof out, in);
    cl_event answering = start(other_queue, "answer", RANGE(1, 1), ARGUMENTS(VALUE(mailbox), VALUE(rounds)));
    finish(start(fixture.queue, "ask", RANGE(1, 1), ARGUMENTS(VALUE(mailbox), VALUE(rounds))));
    finish(answering);
    read_and_release(mailbox);
    int expected = 1;
    for (int round = 0; round < rounds; round++)
        expected = 3 * expected + round;
    assert_int_equal(out[1], expected);
}

static void assert_fails(cl_event event) {
    assert_int_not_equal(clWaitForEvents(1, &event), CL_SUCCESS);
    assert_int_equal(event_status(event), CL_OUT_OF_RESOURCES);
    assert_cl(clReleaseEvent(event));
}

static void a_deadlock_names_each_kernel_and_its_channel(void **state) {
    (void)state;
    cl_mem sink = make_buffer(&fixture, sizeof out, NULL);
    cl_event dealing = start(other_queue, "deal", RANGE(200, 50), NULL);
    assert_fails(start(fixture.queue, "store_pairs", RANGE(1, 1), ARGUMENTS(VALUE(sink))));
    assert_fails(dealing);
    assert_contains(messages, "kernel store_pairs failed: deadlock: it waits to read the channel pairs, "
                              "which is empty, with 0 of 32 items, and is written by reverse_groups");
    assert_contains(messages, "kernel deal failed: deadlock: it waits to write the channel lanes[");
    assert_contains(messages, "which is full, with 14 of 14 items, and is read by collect");
    assert_fails(start(fixture.queue, "starve", RANGE(1, 1), ARGUMENTS(VALUE(sink))));
    assert_contains(messages, "it waits for the channel unwritten, which no kernel writes");
    assert_cl(clReleaseMemObject(sink));
    work_items_keep_their_order_at_a_variable_index(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_log_says_that_they_are_pipelines),
        cmocka_unit_test(structs_pass_autorun_units_at_one_a_cycle),
        cmocka_unit_test(calls_that_do_not_wait_see_the_depth),
        cmocka_unit_test(work_items_keep_their_order_at_a_variable_index),
        cmocka_unit_test(a_pipe_joins_two_ranges),
        cmocka_unit_test(an_item_can_announce_data_in_memory),
        cmocka_unit_test(a_deadlock_names_each_kernel_and_its_channel),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}

/* Kernels in C++ give in the simulator what the same functions give on the host. */
#include "tests/cxx/kernels.h"
#include "tests/support/messages.h"
#include "tests/support/opencl.h"

#include <string.h>

#define ONE RANGE(1, 1)

static struct fixture fixture;
static cl_program program;
static uint32_t in[ITEMS], out[ITEMS], expected[ITEMS];

static int setup(void **state) {
    (void)state;
    fixture_open(&fixture, CL_DEVICE_TYPE_ALL);
    assert_cl(clReleaseCommandQueue(fixture.queue));
    assert_cl(clReleaseContext(fixture.context));
    fixture.context = clCreateContext(NULL, 1, &fixture.device, keep_message, NULL, NULL);
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    fixture.queue = clCreateCommandQueueWithProperties(fixture.context, fixture.device, properties, NULL);
    program = clCreateProgramWithBuiltInKernels(fixture.context, 1, &fixture.device,
                                                "language;network;tasks;faulty;send;receive", NULL);
    assert_non_null(program);
    for (uint32_t i = 0; i < ITEMS; i++)
        in[i] = (i + 1) * 2654435761U;
    return 0;
}

static int teardown(void **state) {
    (void)state;
    assert_cl(clReleaseProgram(program));
    fixture_close(&fixture);
    return 0;
}

static void classes_structs_and_static_state(void **state) {
    (void)state;
    struct pair pair = {-70000, -2.5F, -300};
    struct table table;
    memcpy(&table, in, sizeof table);
    int64_t wide = 0x123456789abcdef;
    for (int call = 0; call < 3; call++) {
        char letter = (char)('a' + call);
        language(in, expected, pair, letter, table, wide);
        run_kernel_named(
            &fixture, program, "language", ONE,
            ARGUMENTS(ARRAY(in), ARRAY(out), VALUE(pair), VALUE(letter), VALUE(table), VALUE(wide)));
        assert_memory_equal(out, expected, 36 * sizeof *out);
    }
}

static void processes_overlap_even_in_one_buffer(void **state) {
    (void)state;
    int count = ITEMS;
    network(in, expected, count);
    cl_kernel kernel = program_kernel(program, "network");
    for (int round = 0; round < 2; round++) {
        cl_mem buffer = make_buffer(&fixture, sizeof in, in);
        cl_event event =
            run_kernel_event(&fixture, kernel, ONE, ARGUMENTS(VALUE(buffer), VALUE(buffer), VALUE(count)));
        read_buffer(&fixture, buffer, sizeof out, out);
        assert_memory_equal(out, expected, sizeof out);
        assert_in_range(event_cycles(event), ITEMS, 4 * ITEMS);
        assert_cl(clReleaseEvent(event));
        assert_cl(clReleaseMemObject(buffer));
    }
    assert_cl(clReleaseKernel(kernel));
}

/* An odd count leaves an item in the second task for the next call. */
static void tasks_outlast_a_call(void **state) {
    (void)state;
    for (int count = 201; count > 198; count--) {
        tasks(in, expected, count);
        run_kernel_named(&fixture, program, "tasks", ONE, ARGUMENTS(ARRAY(in), ARRAY(out), VALUE(count)));
        assert_memory_equal(out, expected, count / 2 * sizeof *out);
    }
}

static cl_event start(cl_command_queue queue, const char *name, cl_uint index, cl_mem buffer,
                      cl_uint count_index, int count) {
    cl_kernel kernel = program_kernel(program, name);
    assert_cl(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer));
    if (count_index)
        assert_cl(clSetKernelArg(kernel, count_index, sizeof count, &count));
    cl_event event = launch_kernel(queue, kernel, ONE, NULL);
    assert_cl(clFlush(queue));
    assert_cl(clReleaseKernel(kernel));
    return event;
}

static void ports_carry_wide_items_and_side_signals(void **state) {
    (void)state;
    enum {
        WORDS = 16,
        PACKETS = ITEMS / WORDS
    };
    cl_command_queue other = clCreateCommandQueueWithProperties(fixture.context, fixture.device, NULL, NULL);
    cl_mem from = make_buffer(&fixture, sizeof in, in), to = make_buffer(&fixture, sizeof out, NULL);
    cl_event events[] = {start(other, "send", 0, from, 2, PACKETS),
                         start(fixture.queue, "receive", 1, to, 0, 0)};
    assert_cl(clWaitForEvents(2, events));
    read_buffer(&fixture, to, sizeof out, out);
    for (uint32_t i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], i % WORDS == 0           ? 16 + i / WORDS % 8
                                 : i % WORDS == WORDS - 1 ? 100 + i / WORDS
                                                          : in[i]);
    assert_cl(clReleaseEvent(events[0]));
    assert_cl(clReleaseEvent(events[1]));
    assert_cl(clReleaseMemObject(from));
    assert_cl(clReleaseMemObject(to));
    assert_cl(clReleaseCommandQueue(other));
}

static void faults_name_their_cause(void **state) {
    (void)state;
    static const struct {
        int count;
        const char *message;
    } cases[] = {{0, "an assertion failed"},
                 {ITEMS, "deadlock: every process waits; the stream narrow is full"}};
    cl_mem buffer = make_buffer(&fixture, sizeof out, NULL);
    for (size_t i = 0; i < WEFT_COUNT(cases); i++) {
        cl_event event = start(fixture.queue, "faulty", 0, buffer, 1, cases[i].count);
        assert_int_not_equal(clWaitForEvents(1, &event), CL_SUCCESS);
        assert_contains(take_messages(), cases[i].message);
        assert_cl(clReleaseEvent(event));
    }
    assert_cl(clReleaseMemObject(buffer));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classes_structs_and_static_state),
        cmocka_unit_test(processes_overlap_even_in_one_buffer),
        cmocka_unit_test(tasks_outlast_a_call),
        cmocka_unit_test(ports_carry_wide_items_and_side_signals),
        cmocka_unit_test(faults_name_their_cause),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}

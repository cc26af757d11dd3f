/* A pipeline says who strayed and where, and shows nothing of an earlier launch. It runs with and without
   WEFT_CHECK, on one image of strays.cl. */
#include "tests/support/messages.h"
#include "tests/support/opencl.h"

#include <stdlib.h>

enum {
    BYTES = 250,
    ITEMS = 40,
};

static struct fixture fixture;
static cl_program program;
static cl_mem first, second;

static int setup(void **state) {
    (void)state;
    fixture_open(&fixture, CL_DEVICE_TYPE_ALL);
    assert_cl(clReleaseCommandQueue(fixture.queue));
    assert_cl(clReleaseContext(fixture.context));
    fixture.context = clCreateContext(NULL, 1, &fixture.device, keep_message, NULL, NULL);
    fixture.queue = clCreateCommandQueueWithProperties(fixture.context, fixture.device, NULL, NULL);
    program = clCreateProgramWithBuiltInKernels(fixture.context, 1, &fixture.device,
                                                "shift;count;remember;draw", NULL);
    assert_non_null(program);
    first = make_buffer(&fixture, BYTES, NULL);
    second = make_buffer(&fixture, BYTES, NULL);
    return 0;
}

static int teardown(void **state) {
    (void)state;
    assert_cl(clReleaseMemObject(first));
    assert_cl(clReleaseMemObject(second));
    assert_cl(clReleaseProgram(program));
    fixture_close(&fixture);
    return 0;
}

/* With no message, the launch must succeed. */
static void expect(const char *name, struct range range, const struct argument *arguments,
                   const char *message) {
    cl_kernel kernel = program_kernel(program, name);
    cl_event event = launch_kernel(fixture.queue, kernel, range, arguments);
    assert_int_equal(clWaitForEvents(1, &event),
                     message ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS);
    if (message)
        assert_contains(take_messages(), message);
    assert_cl(clReleaseEvent(event));
    assert_cl(clReleaseKernel(kernel));
}

static const char *if_checking(const char *message) {
    return getenv("WEFT_CHECK") ? message : NULL;
}

static void shift(int by, int from_by, const char *message) {
    struct range range = {.global = {25, 9}, .local = {5, 3}, .offset = {0, 1}};
    expect("shift", range, ARGUMENTS(VALUE(first), VALUE(by), VALUE(second), VALUE(from_by)), message);
}

static void a_work_item_is_named_in_any_range(void **state) {
    (void)state;
    shift(0, 0, NULL);
    shift(1, 0,
          "write outside its buffers (work-item (24, 9, 0), byte 250 of to, a buffer of 250 bytes, line 8)");
    shift(-26, 0, "(work-item (0, 1, 0), byte -1 of to, a buffer of 250 bytes, line 8)");
    shift(-25, 0, NULL);
    shift(1013, 0, "reached unreachable code (work-item (13, 1, 0), line 5)");
}

static void a_near_read_is_for_the_checker(void **state) {
    (void)state;
    shift(0, 1,
          if_checking("read outside its buffers (work-item (24, 9, 0), byte 250 of from, a buffer of 250 "
                      "bytes, line 7)"));
}

static void count(int n, int counter, const char *message) {
    struct range range = {.global = {1}, .offset = {7}};
    expect("count", range, ARGUMENTS(VALUE(first), VALUE(second), VALUE(n), VALUE(counter)), message);
}

static void a_single_work_item_and_an_atomic_are_named(void **state) {
    (void)state;
    count(62, 244, NULL);
    count(
        63, 0,
        "write outside its buffers (work-item (7, 0, 0), byte 248 of ones, a buffer of 250 bytes, line 13)");
    count(0, 1 << 20,
          "atomic outside its buffers (work-item (7, 0, 0), byte 1048576 of größe, a buffer of 250 bytes, "
          "line 14)");
    count(0, 6, "misaligned atomic of 4 bytes (work-item (7, 0, 0), byte 6 of größe, line 14)");
}

static void a_dropped_atomic_answers_zero_in_its_turn(void **state) {
    (void)state;
    const char *refusal = if_checking("atomic outside its buffers");
    int one = 1, apart = BYTES / sizeof(int) + 1, tickets[ITEMS], sum = 0;
    assert_cl(clEnqueueWriteBuffer(fixture.queue, second, CL_TRUE, 0, sizeof one, &one, 0, NULL, NULL));
    assert_int_equal(setenv("WEFT_ALLOW_OVERRUNS", "1", 1), 0);
    expect("draw", RANGE(ITEMS, ITEMS), ARGUMENTS(VALUE(first), VALUE(second), VALUE(apart)), refusal);
    assert_int_equal(unsetenv("WEFT_ALLOW_OVERRUNS"), 0);
    if (refusal)
        return;
    read_buffer(&fixture, first, sizeof tickets, tickets);
    for (int i = 0; i < ITEMS; i++) {
        assert_int_equal(tickets[i] == 0, i % 2);
        sum += tickets[i];
    }
    assert_int_equal(sum, ITEMS / 2 * (ITEMS / 2 + 1) / 2);
}

static void remember(int value, int at, int given_at, const char *message) {
    expect("remember", RANGE(ITEMS, ITEMS / 2),
           ARGUMENTS(VALUE(first), LOCAL(ITEMS / 2 * sizeof(int)), VALUE(value), VALUE(at), VALUE(given_at)),
           message);
}

static void an_overrun_of_an_array_is_named(void **state) {
    (void)state;
    remember(1, 3, 0,
             "write outside a private array (work-item (2, 0, 0), byte 20 of left, an array of 20 bytes, "
             "line 25)");
    remember(2, 1, 0, "(work-item (2, 0, 0), byte 12 of right, an array of 12 bytes, line 25)");
    remember(2, 1 << 20, 0, "write outside a private array");
    remember(1, 0, 1,
             if_checking("read outside its local arguments (work-item (19, 0, 0), byte 80 of given, an array "
                         "of 80 bytes, line 23)"));
}

static void arrays_forget_an_earlier_launch(void **state) {
    (void)state;
    for (int round = 0; round < 4; round++) {
        /* A launch that fails ends in a reset, which block RAM survives. */
        if (round == 3)
            remember(0x7771, 3, 0, "outside");
        remember(0x7770 + round / 2, 0, 0, NULL);
        int seen[ITEMS];
        read_buffer(&fixture, first, sizeof seen, seen);
        for (int i = 0; i < ITEMS; i++)
            assert_int_equal(seen[i], 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_work_item_is_named_in_any_range),
        cmocka_unit_test(a_near_read_is_for_the_checker),
        cmocka_unit_test(a_single_work_item_and_an_atomic_are_named),
        cmocka_unit_test(a_dropped_atomic_answers_zero_in_its_turn),
        cmocka_unit_test(an_overrun_of_an_array_is_named),
        cmocka_unit_test(arrays_forget_an_earlier_launch),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}

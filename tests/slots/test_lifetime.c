/* What a kernel does between its calls and after them, and whose its state is. With a number as its argument,
   this is a host that calls the kernel with that, checks nothing and releases nothing. */
#include "tests/support/files.h"
#include "tests/support/opencl.h"
#include "tests/support/shell.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FAILS_LATER = 101,
    LONG_FILL_BYTES = 1 << 17, /* takes over 4,000 cycles */
};

struct user {
    struct fixture fixture;
    cl_kernel kernel;
    cl_mem result;
};

struct answer {
    cl_uint previous, cycles;
    uint64_t start;
};

static struct fixture open_device(int index) {
    struct fixture fixture;
    cl_device_id devices[2];
    assert_cl(clGetPlatformIDs(1, &fixture.platform, NULL));
    assert_cl(clGetDeviceIDs(fixture.platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL));
    fixture.device = devices[index];
    fixture.context = clCreateContext(NULL, 1, &fixture.device, NULL, NULL, NULL);
    fixture.queue = clCreateCommandQueue(fixture.context, fixture.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    return fixture;
}

/* Device 0 has the image built in, and device 1 takes it as a binary. */
static struct user arrive(int index) {
    struct user user = {.fixture = open_device(index)};
    const struct fixture *fixture = &user.fixture;
    struct weft_writer file = file_contents(IMAGE);
    cl_program program =
        index ? clCreateProgramWithBinary(fixture->context, 1, &fixture->device, &file.bytes,
                                          (const unsigned char *[]){file.data}, NULL, NULL)
              : clCreateProgramWithBuiltInKernels(fixture->context, 1, &fixture->device, "keeper", NULL);
    free(file.data);
    user.kernel = program_kernel(program, "keeper");
    user.result = make_buffer(fixture, 2 * sizeof(cl_uint), NULL);
    assert_cl(clReleaseProgram(program));
    return user;
}

static void leave(struct user *user) {
    assert_cl(clReleaseKernel(user->kernel));
    assert_cl(clReleaseMemObject(user->result));
    fixture_close(&user->fixture);
}

static cl_event start(const struct user *user, cl_uint number) {
    return launch_kernel(user->fixture.queue, user->kernel, RANGE(1, 1),
                         ARGUMENTS(VALUE(user->result), VALUE(number)));
}

static struct answer call(const struct user *user, cl_uint number) {
    struct answer answer;
    cl_event event = start(user, number);
    read_buffer(&user->fixture, user->result, 2 * sizeof(cl_uint), &answer);
    answer.start = event_stamp(event, CL_PROFILING_COMMAND_START);
    assert_cl(clReleaseEvent(event));
    return answer;
}

/* Returns what the wait for it does. */
static cl_int let_time_pass(const struct fixture *fixture) {
    cl_mem buffer = make_buffer(fixture, LONG_FILL_BYTES, NULL);
    assert_cl(clEnqueueFillBuffer(fixture->queue, buffer, "x", 1, 0, LONG_FILL_BYTES, 0, NULL, NULL));
    cl_int status = clFinish(fixture->queue);
    assert_cl(clReleaseMemObject(buffer));
    return status;
}

static void each_context_has_a_state_of_its_own(void **state) {
    (void)state;
    for (int index = 0; index < 2; index++) {
        struct user first = arrive(index), second = arrive(index);
        assert_int_equal(call(&first, 7).previous, 0);
        assert_int_equal(call(&second, 8).previous, 0);
        assert_int_equal(call(&first, 9).previous, 7);
        leave(&first);
        assert_int_equal(call(&second, 10).previous, 8);
        leave(&second);
        struct user third = arrive(index);
        assert_int_equal(call(&third, 11).previous, 0);
        leave(&third);
    }
}

static void the_clock_runs_on_while_the_device_is_idle(void **state) {
    (void)state;
    struct user user = arrive(0);
    struct fixture other = open_device(1);
    struct answer before = call(&user, 0);
    assert_cl(let_time_pass(&other));
    struct answer after = call(&user, 0);
    assert_true(after.start - before.start > 4000);
    assert_int_equal(after.cycles - before.cycles, after.start - before.start);
    fixture_close(&other);
    leave(&user);
}

static void an_assertion_after_the_call_fails_the_next_wait_only(void **state) {
    (void)state;
    struct user user = arrive(1);
    call(&user, FAILS_LATER);
    assert_int_equal(let_time_pass(&user.fixture), CL_OUT_OF_RESOURCES);
    assert_int_equal(call(&user, 0).previous, FAILS_LATER);
    leave(&user);
}

static void what_fails_as_the_process_ends_fails_weft_exec(void **state) {
    (void)state;
#define HOST "\"$WEFT\" exec /proc/$PPID/exe "
    assert_string_equal(run_shell(0, HOST "1"), "");
    assert_shell_says(1, HOST "101", "Assertion failed in keeper_1: too late\nweft: ");
    assert_shell_says(1, HOST "102", "unfinished business");
    assert_shell_says(1, HOST "103", "the memory file t103.mem is neither in the image nor");
    assert_shell_says(1, HOST "104", "Assertion failed in critic_1: a bad beat");
    assert_shell_says(1, HOST "105", "slot 0 broke the rules of a port after its last call");
}

/* NOLINTNEXTLINE(readability-non-const-parameter): as dl_iterate_phdr has it */
static int check_library(struct dl_phdr_info *library, size_t bytes, void *count) {
    (void)bytes;
    char command[256];
    if (strncmp(library->dlpi_name, "/proc/", strlen("/proc/")) != 0)
        return 0;
    snprintf(command, sizeof command, "head -c 4 %s", library->dlpi_name);
    *(int *)count += !strcmp(run_shell(0, command), "\177ELF");
    return 0;
}

/* As a debugger does. */
static void another_process_can_read_the_model(void **state) {
    (void)state;
    struct user user = arrive(0);
    int count = 0;
    dl_iterate_phdr(check_library, &count);
    assert_int_equal(count, 1);
    leave(&user);
}

int main(int argc, char **argv) {
    setenv("WEFT_DEVICES", "sim:" IMAGE ",sim", true);
    if (argc > 1) {
        static struct user user;
        user = arrive(1);
        cl_event event = start(&user, (cl_uint)strtoul(argv[1], NULL, 10));
        clWaitForEvents(1, &event);
        return EXIT_SUCCESS;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_process_can_read_the_model),
        cmocka_unit_test(each_context_has_a_state_of_its_own),
        cmocka_unit_test(the_clock_runs_on_while_the_device_is_idle),
        cmocka_unit_test(an_assertion_after_the_call_fails_the_next_wait_only),
        cmocka_unit_test(what_fails_as_the_process_ends_fails_weft_exec),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

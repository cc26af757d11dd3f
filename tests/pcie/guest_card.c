/* What only a card does differently, through the OpenCL API. Runs in `weft vm`.
   With the argument "spin" it is instead a program whose kernel does not end; with "orphan" one that leaves a
   forked child behind; with "list" one that lists the devices, and then runs a shell command; and with
   "build" it only compiles. */
#include "tests/runtime/rig.h"

#include <CL/cl_ext_weft.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WORDS = 256,
    LARGE_BYTES = 128 << 20,
    ORPHAN_SECONDS = 600,
};

static void the_card_is_the_only_device(void **state) {
    const struct rig *rig = *state;
    char name[64];
    assert_int_equal(rig->device_count, 1);
    assert_cl(clGetDeviceInfo(rig->cl.device, CL_DEVICE_SPEC_WEFT, sizeof name, name, NULL));
    assert_string_equal(name, "pcie:0000:01:00.0");
    assert_false(device_number(&rig->cl, CL_DEVICE_SIMULATED_WEFT));
}

static void a_buffer_of_128_mb_works(void **state) {
    const struct rig *rig = *state;
    uint64_t *data = malloc(LARGE_BYTES), count = LARGE_BYTES / sizeof *data;
    assert_non_null(data);
    for (uint64_t i = 0; i < count; i++)
        data[i] = i * 0x9e3779b97f4a7c15;
    cl_mem buffer = make_buffer(&rig->cl, LARGE_BYTES, NULL);
    assert_cl(clEnqueueWriteBuffer(rig->cl.queue, buffer, CL_TRUE, 0, LARGE_BYTES, data, 0, NULL, NULL));
    cl_uint rounds = 3;
    struct range end = {.global = {WORDS}, .offset = {LARGE_BYTES / sizeof(cl_uint) - WORDS}};
    run_kernel(&rig->cl, rig->churn, end, ARGUMENTS(VALUE(buffer), VALUE(rounds)));
    memset(data, 0, LARGE_BYTES);
    read_buffer(&rig->cl, buffer, LARGE_BYTES, data);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t expected = i * 0x9e3779b97f4a7c15;
        if (i >= count - WORDS / 2)
            expected = (uint64_t)churned(expected >> 32, rounds) << 32 | churned(expected, rounds);
        if (data[i] != expected)
            assert_int_equal(data[i], expected);
    }
    assert_cl(clReleaseMemObject(buffer));
    free(data);
}

static void a_flush_is_enough_for_work_to_end(void **state) {
    const struct rig *rig = *state;
    static atomic_int words[WORDS];
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_event kernel = rig_churn(rig, rig->cl.queue, buffer, WORDS, 5, NULL);
    assert_cl(clEnqueueReadBuffer(rig->cl.queue, buffer, CL_FALSE, 0, sizeof words, words, 0, NULL, NULL));
    assert_cl(clFlush(rig->cl.queue));
    await_count(&words[WORDS - 1], (int)churned(WORDS - 1, 5));
    assert_cl(clFinish(rig->cl.queue));

    uint64_t submitted = event_stamp(kernel, CL_PROFILING_COMMAND_SUBMIT);
    assert_in_range(submitted, event_stamp(kernel, CL_PROFILING_COMMAND_QUEUED), START(kernel));
    assert_true(START(kernel) < END(kernel));
    assert_cl(clReleaseEvent(kernel));
    assert_cl(clReleaseMemObject(buffer));
}

static void a_forked_child_fails_and_does_no_harm(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    pid_t child = fork();
    if (child == 0) {
        cl_event kernel = rig_churn(rig, rig->cl.queue, buffer, WORDS, 1, NULL);
        _exit(clWaitForEvents(1, &kernel) == CL_SUCCESS || !strstr(take_messages(), "forked"));
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_cl(clReleaseEvent(rig_churn(rig, rig->cl.queue, buffer, WORDS, 2, NULL)));
    assert_churned(rig->cl.queue, buffer, WORDS, 2);
    assert_cl(clReleaseMemObject(buffer));
}

/* Prints "running" once the kernel does, and then why it failed. */
static int spin(struct rig *rig) {
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_event kernel = rig_churn(rig, rig->cl.queue, buffer, WORDS, UINT32_MAX, NULL);
    for (int polls = 0; polls < 6; polls++)
        event_status(kernel);
    puts("running");
    fflush(stdout);
    clWaitForEvents(1, &kernel);
    cl_bool available = CL_TRUE;
    clGetDeviceInfo(rig->cl.device, CL_DEVICE_AVAILABLE, sizeof available, &available, NULL);
    printf("status %d, available %u: %s", event_status(kernel), available, take_messages());
    return EXIT_FAILURE;
}

/* Prints the child's id, from the child, so that its fork has finished by then. */
static int leave_an_orphan(void) {
    if (fork() == 0) {
        printf("%d\n", getpid());
        fclose(stdout);
        fclose(stderr);
        sleep(ORPHAN_SECONDS);
        _exit(EXIT_SUCCESS);
    }
    return EXIT_SUCCESS;
}

static int list_and_run(const char *command) {
    cl_platform_id platform;
    cl_device_id device;
    cl_ulong memory = 0;
    assert_cl(clGetPlatformIDs(1, &platform, NULL));
    assert_cl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    assert_cl(clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    assert_true(memory > 0 && system(command) == 0);
    cl_int status = CL_SUCCESS;
    clCreateCommandQueueWithProperties(context, device, NULL, &status);
    printf("queue status %d\n", status);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    if (argc > 2 && strcmp(argv[1], "list") == 0)
        return list_and_run(argv[2]);
    if (argc > 1) {
        static struct rig rig;
        rig_open(&rig, NULL, 0);
        if (strcmp(argv[1], "orphan") == 0)
            return leave_an_orphan();
        return strcmp(argv[1], "spin") == 0 ? spin(&rig) : EXIT_SUCCESS;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_card_is_the_only_device),
        cmocka_unit_test(a_flush_is_enough_for_work_to_end),
        cmocka_unit_test(a_forked_child_fails_and_does_no_harm),
        cmocka_unit_test(a_buffer_of_128_mb_works),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

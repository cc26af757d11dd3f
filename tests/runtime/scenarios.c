/* Small host programs that test_process.c runs, each in a process of its own: scenarios NAME. */
#include "tests/runtime/rig.h"

#include <inttypes.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    WORDS = 256,
    MOST_POLLS = 100,
    PROGRESS_DEADLINE_MS = 90000,
};

static struct rig rig;

static void list(void) {
    cl_platform_id platform;
    char name[64];
    cl_uint gpus = 0, all = 0;
    assert_cl(clGetPlatformIDs(1, &platform, NULL));
    assert_cl(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, NULL, &gpus);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &all);
    printf("%s: %u devices, %u GPUs\n", name, all, gpus);
}

static void print_stamps(useconds_t pause) {
    rig_open(&rig, NULL, 0);
    cl_command_queue other = rig_queue(&rig, rig.device_count - 1, OUT_OF_ORDER);
    cl_mem data = rig_counting_buffer(&rig, WORDS), block = make_buffer(&rig.cl, 1 << 16, NULL);
    cl_event events[3][4];
    for (size_t round = 0; round < WEFT_COUNT(events); round++) {
        cl_event *event = events[round];
        event[0] = rig_churn(&rig, rig.cl.queue, data, WORDS, 100, round ? events[round - 1][2] : NULL);
        assert_cl(clFlush(rig.cl.queue));
        usleep(pause);
        assert_cl(clEnqueueFillBuffer(other, block, "x", 1, 0, 1 << 16, 0, NULL, &event[1]));
        event[2] = rig_churn(&rig, other, data, WORDS, 5, event[0]);
        assert_cl(clEnqueueMarker(other, &event[3]));
        int polls = 0;
        for (; event_status(event[round]) != CL_COMPLETE; polls++) {
            assert_true(polls < MOST_POLLS);
            usleep(pause);
        }
        printf("%d polls\n", polls);
        assert_cl(clFinish(other));
        usleep(pause);
    }
    for (size_t i = 0; i < WEFT_COUNT(events) * WEFT_COUNT(events[0]); i++)
        for (cl_uint stamp = CL_PROFILING_COMMAND_QUEUED; stamp <= CL_PROFILING_COMMAND_END; stamp++)
            printf("%" PRIu64 "\n", event_stamp(events[i / 4][i % 4], stamp));
}

static void stamps(void) {
    print_stamps(0);
}

static void slow_stamps(void) {
    print_stamps(20000);
}

static cl_mem buffer;

static void unmapped_array(void) {
    static cl_uint array[WORDS];
    rig_open(&rig, NULL, 0);
    buffer = clCreateBuffer(rig.cl.context, CL_MEM_USE_HOST_PTR, sizeof array, array, NULL);
    for (cl_uint word = 1; word <= 2; word++) {
        array[0] = word;
        assert_cl(clReleaseEvent(rig_churn(&rig, rig.cl.queue, buffer, WORDS, 1, NULL)));
        if (word == 2)
            assert_cl(clReleaseMemObject(buffer));
        assert_cl(clFinish(rig.cl.queue));
        printf("%u ", array[0]);
    }
}

static void print_and_fault(void) {
    struct fixture cl;
    fixture_open(&cl, CL_DEVICE_TYPE_ALL);
    cl_kernel kernel =
        build_kernel(&cl, "kernel void test(global int *p, int n) { printf(\"<%d>\", n); *p = 1; }", "test");
    for (cl_int n = 0; n < 3; n++) {
        buffer = n < 2 ? make_buffer(&cl, 4, NULL) : NULL;
        launch_kernel(cl.queue, kernel, RANGE(1, 1), ARGUMENTS(VALUE(buffer), VALUE(n)));
    }
    assert_int_equal(clFinish(cl.queue), CL_OUT_OF_RESOURCES);
    _exit(0); /* what the kernels printed has been flushed */
}

/* Ends once the runtime has written something to stderr, and prints that. */
static void endless_kernel(void) {
    static atomic_int ended;
    rig_open(&rig, NULL, 0);
    cl_event event = rig_churn(&rig, rig.cl.queue, rig_counting_buffer(&rig, WORDS), WORDS, 1000000, NULL);
    assert_cl(clSetEventCallback(event, CL_COMPLETE, count_event, &ended));
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(dup2(ends[1], STDERR_FILENO), STDERR_FILENO);
    char said[256];
    bool spoke = poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, PROGRESS_DEADLINE_MS) > 0;
    ssize_t bytes = spoke ? read(ends[0], said, sizeof said) : 0;
    _exit(bytes <= 0 || write(STDOUT_FILENO, said, bytes) != bytes);
}

static void release_a_busy_queue(void) {
    rig_open(&rig, NULL, 0);
    rig_churn(&rig, rig.cl.queue, rig_counting_buffer(&rig, WORDS), WORDS, UINT32_MAX, NULL);
    rig_close(&rig);
}

/* As the destructors of a C++ program's local objects do, this releases its queues before exit is called. */
static void exit_with_a_read_pending(void) {
    static cl_uint words[WORDS];
    rig_open(&rig, NULL, 0);
    buffer = rig_counting_buffer(&rig, WORDS);
    cl_command_queue queues[20];
    for (size_t i = 0; i < WEFT_COUNT(queues); i++) {
        queues[i] = rig_queue(&rig, 0, IN_ORDER);
        rig_churn(&rig, queues[i], buffer, WORDS, UINT32_MAX, NULL);
        assert_cl(clEnqueueReadBuffer(queues[i], buffer, CL_FALSE, 0, sizeof words, words, 0, NULL, NULL));
    }
    for (size_t i = 0; i < WEFT_COUNT(queues); i++)
        assert_cl(clReleaseCommandQueue(queues[i]));
}

static void carry_on(int number) {
    (void)number;
}

/* Like Python, it acts on Ctrl-C only when its call has returned. */
static void interrupt_and_finish(void) {
    static int round;
    sigset_t only, before;
    sigemptyset(&only);
    sigaddset(&only, SIGINT);
    pthread_sigmask(SIG_BLOCK, &only, &before);
    kill(getppid(), SIGINT);
    sigsuspend(&before);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    printf("wait %d: %d\n", ++round, clFinish(rig.cl.queue));
}

static void interrupted_waits(void) {
    signal(SIGINT, carry_on);
    rig_open(&rig, NULL, 0);
    buffer = rig_counting_buffer(&rig, WORDS);
    for (int i = 0; i < 20; i++)
        rig_churn(&rig, rig.cl.queue, buffer, WORDS, UINT32_MAX, NULL);
    interrupt_and_finish();
    rig_churn(&rig, rig.cl.queue, buffer, WORDS, 1, rig_user_event(&rig));
    interrupt_and_finish();
    rig_churn(&rig, rig.cl.queue, buffer, WORDS, 2, NULL);
    assert_churned(rig.cl.queue, buffer, WORDS, 2);
    fputs(take_messages(), stdout);
}

static size_t heap_after(int launches) {
    for (int i = 0; i < launches; i++) {
        buffer = rig_counting_buffer(&rig, 1);
        assert_cl(clReleaseEvent(rig_churn(&rig, rig.cl.queue, buffer, 1, 0, NULL)));
        assert_cl(clReleaseMemObject(buffer));
    }
    return mallinfo2().uordblks;
}

/* The program never waits, so only the runtime keeps the backlog short. */
static void many_launches(void) {
    rig_open(&rig, NULL, 0);
    size_t early = heap_after(2052), late = heap_after(5130);
    printf("the heap grew by %s\n", late < early + 100000 ? "little" : "much");
}

int main(int argc, char **argv) {
#define SCENARIO(name)                                                                                       \
    { #name, name }
    const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {SCENARIO(list),
                     SCENARIO(stamps),
                     SCENARIO(slow_stamps),
                     SCENARIO(unmapped_array),
                     SCENARIO(print_and_fault),
                     SCENARIO(endless_kernel),
                     SCENARIO(many_launches),
                     SCENARIO(release_a_busy_queue),
                     SCENARIO(exit_with_a_read_pending),
                     SCENARIO(interrupted_waits)};
    for (size_t i = 0; argc == 2 && i < WEFT_COUNT(scenarios); i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    }
    return 2;
}

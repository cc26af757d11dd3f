/* What a process may do to itself with work in flight: fork, exit, unload the library, cancel a thread. Each
   case runs in a child of this process, which itself makes no OpenCL call. */
#include "tests/runtime/rig.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    WORDS = 256,
    SHORT_WORK = 300,
    ENDLESS_WORK = 100000000,
    POOL = 3,
    BEYOND_START_UP = 10000, /* cycles */
};

static struct rig rig;
static cl_mem buffer;
static cl_event launch;
static atomic_int completions;

static void enqueue_work(cl_uint rounds) {
    rig_open(&rig, NULL, 0);
    buffer = rig_counting_buffer(&rig, WORDS);
    launch = rig_churn(&rig, rig.cl.queue, buffer, WORDS, rounds, NULL);
}

/* Leaves the background thread in the middle of a kernel. */
static void start_work(cl_uint rounds) {
    static atomic_int running;
    enqueue_work(rounds);
    assert_cl(clSetEventCallback(launch, CL_COMPLETE, count_event, &completions));
    assert_cl(clSetEventCallback(launch, CL_RUNNING, count_event, &running));
    await_count(&running, 1);
}

/* The last callback comes with no wait, so it needs both of the runtime's threads. */
static void finish_work(void) {
    static atomic_int last;
    assert_churned(rig.cl.queue, buffer, WORDS, SHORT_WORK);
    launch = rig_churn(&rig, rig.cl.queue, buffer, WORDS, 1, NULL);
    assert_cl(clSetEventCallback(launch, CL_COMPLETE, count_event, &last));
    await_count(&last, 1);
    assert_churned(rig.cl.queue, buffer, WORDS, SHORT_WORK + 1);
    rig_close(&rig);
}

static void work_from_scratch(void) {
    enqueue_work(SHORT_WORK);
    finish_work();
}

static pthread_t start_thread(void *(*main)(void *)) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, main, NULL), 0);
    return thread;
}

static void fork_before_the_first_call(void) {
    assert_int_equal(run_in_child(work_from_scratch), 0);
    work_from_scratch();
}

static void inherit_and_start_afresh(void) {
    assert_cl(clFinish(rig.cl.queue));
    assert_cl(clEnqueueFillBuffer(rig.cl.queue, buffer, "x", 1, 0, 4 * WORDS, 0, NULL, NULL));
    work_from_scratch();
}

static void fork_a_pool_of_workers(void) {
    enqueue_work(SHORT_WORK);
    assert_cl(clFinish(rig.cl.queue));
    for (int i = 0; i < POOL; i++)
        assert_int_equal(run_in_child(inherit_and_start_afresh), 0);
    finish_work();
}

static void fork_amid_background_work(void) {
    start_work(SHORT_WORK);
    assert_int_equal(run_in_child(finish_work), 0);
    finish_work();
    await_count(&completions, 1);
}

static atomic_bool stop;

static void *keep_waiting(void *unused) {
    cl_kernel kernel = program_kernel(rig.program, "churn");
    cl_mem own = clCreateBuffer(rig.cl.context, 0, 4 * WORDS, NULL, NULL);
    while (!stop) {
        cl_event event = rig_churn(&(struct rig){.churn = kernel}, rig.cl.queue, own, WORDS, 20, NULL);
        assert_cl(clSetEventCallback(event, CL_COMPLETE, count_event, &completions));
        assert_cl(clWaitForEvents(1, &event));
    }
    return unused;
}

static void *keep_building(void *unused) {
    const char *source = rig_source;
    cl_program program = clCreateProgramWithSource(rig.cl.context, 1, &source, NULL, NULL);
    while (!stop)
        assert_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return unused;
}

static void fork_amid_calls_of_other_threads(void) {
    enqueue_work(SHORT_WORK);
    assert_cl(clFinish(rig.cl.queue));
    pthread_t threads[] = {start_thread(keep_waiting), start_thread(keep_waiting),
                           start_thread(keep_building)};
    for (int i = 0; i < 10; i++)
        assert_int_equal(run_in_child(finish_work), 0);
    stop = true;
    for (size_t i = 0; i < WEFT_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    finish_work();
}

static void CL_CALLBACK fork_and_count(cl_event event, cl_int status, void *unused) {
    (void)event, (void)status, (void)unused;
    completions += run_in_child(finish_work) == 0;
}

static void fork_amid_a_callback(void) {
    enqueue_work(SHORT_WORK);
    assert_cl(clSetEventCallback(launch, CL_RUNNING, fork_and_count, NULL));
    await_count(&completions, 1);
    finish_work();
}

static void exit_in_flight(void) {
    start_work(ENDLESS_WORK);
}

static void call_at_exit(void) {
    atexit(finish_work);
    start_work(SHORT_WORK);
}

static void CL_CALLBACK exit_now(cl_event event, cl_int status, void *unused) {
    (void)event, (void)status, (void)unused;
    exit(EXIT_SUCCESS);
}

static void exit_in_a_callback_while_main_waits(void) {
    enqueue_work(ENDLESS_WORK);
    assert_cl(clSetEventCallback(launch, CL_RUNNING, exit_now, NULL));
    clFinish(rig.cl.queue);
    abort();
}

/* As the static destructors of a C++ program do. */
static void release_everything(void) {
    clFinish(rig.cl.queue);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(rig.cl.queue);
    clReleaseContext(rig.cl.context);
}

static void exit_on_signal(int number) {
    exit(number == SIGINT ? EXIT_SUCCESS : EXIT_FAILURE); /* NOLINT(bugprone-signal-handler): programs do */
}

static void *wait_for_queue(void *unused) {
    clFinish(rig.cl.queue);
    return unused;
}

/* Returns once a new thread is inside clFinish, as the time of a marker on another queue shows. */
static pthread_t start_waiter(void) {
    cl_command_queue other = rig_queue(&rig, 0, IN_ORDER);
    pthread_t waiter = start_thread(wait_for_queue);
    uint64_t now = 0;
    for (; now < BEYOND_START_UP; usleep(1000)) {
        cl_event marker;
        assert_cl(clEnqueueMarker(other, &marker));
        assert_cl(clWaitForEvents(1, &marker));
        now = END(marker);
    }
    return waiter;
}

static void expect_no_new_context(void) {
    cl_int status = CL_SUCCESS;
    if (clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, &status) ||
        status != CL_DEVICE_NOT_AVAILABLE)
        _exit(EXIT_FAILURE);
}

static void exit_on_a_signal_amid_a_wait(void) {
    enqueue_work(ENDLESS_WORK);
    atexit(expect_no_new_context);
    atexit(release_everything);
    signal(SIGINT, exit_on_signal);
    pthread_t waiter = start_waiter();
    pthread_kill(waiter, SIGINT);
    pthread_join(waiter, NULL);
    abort();
}

static void cancel_a_waiting_thread(void) {
    enqueue_work(SHORT_WORK);
    cl_event gate = rig_user_event(&rig);
    assert_cl(clEnqueueMarkerWithWaitList(rig.cl.queue, 1, &gate, NULL));
    pthread_t waiter = start_waiter();
    pthread_cancel(waiter);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    pthread_join(waiter, NULL);
    finish_work();
}

/* Does without the loader, which would keep the library open. */
static void unload_in_flight(void) {
    char path[PATH_MAX];
    FILE *vendor_file = fopen(getenv("OCL_ICD_VENDORS"), "r");
    assert_true(vendor_file && fgets(path, sizeof path, vendor_file));
    void *library = dlopen(strtok(path, "\n"), RTLD_NOW);
    assert_non_null(library);
    cl_platform_id platform;
    cl_device_id device;
    assert_cl(((__typeof__(&clGetPlatformIDs))dlsym(library, "clIcdGetPlatformIDsKHR"))(1, &platform, NULL));
    const cl_icd_dispatch *icd = *(cl_icd_dispatch **)platform;
    assert_cl(icd->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = icd->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = icd->clCreateCommandQueue(context, device, 0, NULL);
    buffer = icd->clCreateBuffer(context, 0, 1 << 20, NULL, NULL);
    assert_cl(icd->clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 1 << 20, 0, NULL, &launch));
    assert_cl(icd->clSetEventCallback(launch, CL_COMPLETE, count_event, &completions));
    assert_int_equal(dlclose(library), 0);
    await_count(&completions, 1);
    work_from_scratch();
}

static void run_case(void **state) {
    assert_int_equal(run_in_child((void (*)(void)) * state), 0);
}

#define CASE(function)                                                                                       \
    { .name = #function, .test_func = run_case, .initial_state = (void *)function }

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(fork_before_the_first_call),
        CASE(fork_a_pool_of_workers),
        CASE(fork_amid_background_work),
        CASE(fork_amid_calls_of_other_threads),
        CASE(fork_amid_a_callback),
        CASE(exit_on_a_signal_amid_a_wait),
        CASE(exit_in_flight),
        CASE(call_at_exit),
        CASE(exit_in_a_callback_while_main_waits),
        CASE(cancel_a_waiting_thread),
        CASE(unload_in_flight),
    };
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
    cmocka_set_skip_filter("*_amid_*"); /* their own books do not survive that */
#endif
    return cmocka_run_group_tests(tests, NULL, NULL);
}

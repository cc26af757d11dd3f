/* Calls from several threads at once. Only the main thread asserts, as cmocka requires. */
#include "tests/runtime/rig.h"

#include <pthread.h>
#include <stdio.h>

enum {
    MOST_THREADS = 8,
    LAUNCHES = 100
};

struct worker {
    const struct rig *rig;
    cl_uint number;
    cl_int status;
    cl_uint result;
};

static void run_workers(const struct rig *rig, void *(*work)(void *), struct worker *workers, size_t count) {
    pthread_t threads[MOST_THREADS];
    for (size_t i = 0; i < count; i++) {
        workers[i] = (struct worker){.rig = rig, .number = i + 1};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < count; i++)
        assert_cl(workers[i].status);
}

static void *build_and_launch(void *argument) {
    struct worker *worker = argument;
    const struct fixture *cl = &worker->rig->cl;
    const char *source = "kernel void test(global int *out) { *out = VALUE; }";
    char options[32];
    snprintf(options, sizeof options, "-DVALUE=%u", worker->number);
    cl_program program = clCreateProgramWithSource(cl->context, 1, &source, NULL, NULL);
    cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "test", NULL);
    cl_mem buffer = clCreateBuffer(cl->context, 0, 4, NULL, NULL);
    status |= clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    status |= clEnqueueTask(cl->queue, kernel, 0, NULL, NULL);
    status |= clEnqueueReadBuffer(cl->queue, buffer, CL_TRUE, 0, 4, &worker->result, 0, NULL, NULL);
    worker->status =
        status | clReleaseMemObject(buffer) | clReleaseKernel(kernel) | clReleaseProgram(program);
    return NULL;
}

static void threads_build_and_launch_on_one_queue(void **state) {
    struct worker workers[3];
    run_workers(*state, build_and_launch, workers, WEFT_COUNT(workers));
    for (size_t i = 0; i < WEFT_COUNT(workers); i++)
        assert_int_equal(workers[i].result, workers[i].number);
}

static atomic_int callbacks;

/* Returns the last status, which is 0 for success. */
static cl_int wait_by_polling(cl_event event) {
    cl_int status = CL_QUEUED;
    for (double deadline = hang_deadline(); status > CL_COMPLETE && !has_passed(deadline);)
        if (clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL))
            return CL_INVALID_EVENT;
    return status;
}

/* Half of the launches are only flushed. */
static cl_int wait_somehow(cl_command_queue queue, cl_event event, int launch) {
    switch (launch % 6) {
    case 0:
        return clFinish(queue);
    case 1:
        return clWaitForEvents(1, &event);
    case 2:
        return wait_by_polling(event);
    default:
        return clFlush(queue);
    }
}

static void *launch_and_wait(void *argument) {
    struct worker *worker = argument;
    const struct fixture *cl = &worker->rig->cl;
    cl_command_queue queue = clCreateCommandQueue(cl->context, cl->device, 0, NULL);
    cl_kernel kernel = clCreateKernel(worker->rig->program, "churn", NULL);
    cl_mem buffer = clCreateBuffer(cl->context, CL_MEM_COPY_HOST_PTR, 4, &worker->number, NULL);
    cl_int status = clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    status |= clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){1});
    for (int i = 0; i < LAUNCHES && !status; i++) {
        cl_event event = NULL;
        status |= clEnqueueTask(queue, kernel, 0, NULL, &event);
        status |= clSetEventCallback(event, CL_COMPLETE, count_event, &callbacks);
        status |= wait_somehow(queue, event, i);
        status |= clReleaseEvent(event);
    }
    status |= clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &worker->result, 0, NULL, NULL);
    worker->status =
        status | clReleaseMemObject(buffer) | clReleaseKernel(kernel) | clReleaseCommandQueue(queue);
    return NULL;
}

static void threads_wait_poll_and_get_callbacks(void **state) {
    struct worker workers[MOST_THREADS];
    run_workers(*state, launch_and_wait, workers, MOST_THREADS);
    for (size_t i = 0; i < MOST_THREADS; i++)
        assert_int_equal(workers[i].result, churned(workers[i].number, LAUNCHES));
    await_count(&callbacks, MOST_THREADS * LAUNCHES);
}

static void *finish(void *queue) {
    return clFinish(queue) == CL_SUCCESS ? queue : NULL;
}

/* The kernel ends only when the main thread's write has got past the thread that is running the clock. */
static void a_waiting_thread_does_not_lock_others_out(void **state) {
    const struct rig *rig = *state;
    cl_kernel kernel =
        build_kernel(&rig->cl, "kernel void test(volatile global int *flag) { while (!*flag) {} }", "test");
    cl_command_queue other = rig_queue(rig, 0, IN_ORDER);
    cl_mem flag = rig_counting_buffer(rig, 1);
    cl_event gate = rig_user_event(rig), spinning;
    assert_cl(clSetKernelArg(kernel, 0, sizeof flag, &flag));
    assert_cl(clEnqueueTask(rig->cl.queue, kernel, 1, &gate, &spinning));
    pthread_t waiter;
    void *finished = NULL;
    assert_int_equal(pthread_create(&waiter, NULL, finish, rig->cl.queue), 0);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    await_status(spinning, CL_RUNNING);
    assert_cl(clEnqueueWriteBuffer(other, flag, CL_TRUE, 0, 4, &(cl_int){1}, 0, NULL, NULL));
    pthread_join(waiter, &finished);
    assert_non_null(finished);
    assert_int_equal(event_status(spinning), CL_COMPLETE);
    RELEASE(clReleaseEvent, gate, spinning);
    assert_cl(clReleaseMemObject(flag));
    assert_cl(clReleaseKernel(kernel));
    assert_cl(clReleaseCommandQueue(other));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_build_and_launch_on_one_queue),
        cmocka_unit_test(threads_wait_poll_and_get_callbacks),
        cmocka_unit_test(a_waiting_thread_does_not_lock_others_out),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

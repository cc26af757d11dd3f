/* One context over two devices. */
#include "tests/runtime/rig.h"

#include <pthread.h>
#include <sched.h>

enum {
    WORDS = 256,
    BYTES = WORDS * sizeof(cl_uint)
};

static void a_buffer_follows_its_commands(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queues[] = {rig->cl.queue, rig_queue(rig, 1, IN_ORDER)};
    cl_mem buffer = rig_counting_buffer(rig, WORDS);
    cl_event chain[6];
    for (size_t i = 0; i < WEFT_COUNT(chain); i++)
        chain[i] = rig_churn(rig, queues[i % 2], buffer, WORDS, 2, i ? chain[i - 1] : NULL);
    assert_cl(clFinish(queues[1]));
    assert_churned(queues[0], buffer, WORDS, 2 * WEFT_COUNT(chain));
    for (size_t i = 0; i < WEFT_COUNT(chain); i++) {
        assert_true(i + 1 == WEFT_COUNT(chain) || END(chain[i]) < START(chain[i + 1]));
        assert_cl(clReleaseEvent(chain[i]));
    }
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseCommandQueue(queues[1]));
}

static void halves_of_a_buffer_are_worked_on_side_by_side(void **state) {
    const struct rig *rig = *state;
    cl_command_queue other = rig_queue(rig, 1, IN_ORDER);
    cl_mem whole = rig_counting_buffer(rig, 2 * WORDS);
    cl_mem low = sub_buffer(whole, 0, BYTES), high = sub_buffer(whole, BYTES, BYTES);
    cl_event events[] = {rig_churn(rig, rig->cl.queue, low, WORDS, 100, NULL),
                         rig_churn(rig, other, high, WORDS, 100, NULL)};
    assert_cl(clWaitForEvents(2, events));
    assert_true(START(events[0]) < END(events[1]) && START(events[1]) < END(events[0]));
    assert_churned(other, whole, 2 * WORDS, 100);
    RELEASE(clReleaseEvent, events[0], events[1]);
    RELEASE(clReleaseMemObject, low, high, whole);
    assert_cl(clReleaseCommandQueue(other));
}

static void unordered_kernels_on_one_buffer_lose_no_write(void **state) {
    const struct rig *rig = *state;
    cl_command_queue other = rig_queue(rig, 1, IN_ORDER);
    cl_mem buffer = rig_counting_buffer(rig, 2 * WORDS);
    cl_event events[] = {
        rig_churn(rig, rig->cl.queue, buffer, WORDS, 20, NULL),
        launch_kernel(other, rig->churn, (struct range){.global = {WORDS}, .offset = {WORDS}}, NULL)};
    assert_cl(clWaitForEvents(2, events));
    assert_churned(rig->cl.queue, buffer, 2 * WORDS, 20);
    RELEASE(clReleaseEvent, events[0], events[1]);
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseCommandQueue(other));
}

static void kernels_that_share_a_const_input_overlap(void **state) {
    const struct rig *rig = *state;
    cl_command_queue queues[] = {rig->cl.queue, rig_queue(rig, 1, IN_ORDER)};
    cl_kernel kernel = build_kernel(
        &rig->cl,
        "kernel void test(global const volatile uint *in) { for (uint i = 0; i < in[200]; i++) {} }", "test");
    cl_mem input = rig_counting_buffer(rig, WORDS);
    cl_event events[2];
    for (int i = 0; i < 2; i++)
        events[i] = launch_kernel(queues[i], kernel, RANGE(8, 8), ARGUMENTS(VALUE(input)));
    assert_cl(clWaitForEvents(2, events));
    assert_true(START(events[1]) < END(events[0]));
    RELEASE(clReleaseEvent, events[0], events[1]);
    assert_cl(clReleaseMemObject(input));
    assert_cl(clReleaseKernel(kernel));
    assert_cl(clReleaseCommandQueue(queues[1]));
}

static void each_device_has_its_own_build(void **state) {
    const struct rig *rig = *state;
    const char *source = "kernel void test(global int *out) { *out = VALUE; }";
    cl_program program = clCreateProgramWithSource(rig->cl.context, 1, &source, NULL, NULL);
    struct fixture second = rig->cl;
    second.queue = rig_queue(rig, 1, IN_ORDER);
    assert_cl(clBuildProgram(program, 1, &rig->devices[0], "-DVALUE=1", NULL, NULL));
    cl_kernel kernel = program_kernel(program, "test");
    assert_int_equal(clEnqueueTask(second.queue, kernel, 0, NULL, NULL), CL_INVALID_PROGRAM_EXECUTABLE);
    assert_cl(clReleaseKernel(kernel));

    assert_cl(clBuildProgram(program, 1, &rig->devices[1], "-DVALUE=2", NULL, NULL));
    kernel = program_kernel(program, "test");
    cl_int results[2][1] = {{0}};
    run_kernel(&rig->cl, kernel, RANGE(1, 1), ARGUMENTS(ARRAY(results[0])));
    run_kernel(&second, kernel, RANGE(1, 1), ARGUMENTS(ARRAY(results[1])));
    assert_int_equal(results[0][0], 1);
    assert_int_equal(results[1][0], 2);
    assert_cl(clReleaseKernel(kernel));
    assert_cl(clReleaseProgram(program));
    assert_cl(clReleaseCommandQueue(second.queue));
}

/* A failure is never in the cache, so this takes the compiler's time. */
static void *fail_to_build_for_first_device(void *program) {
    cl_device_id devices[2];
    clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, NULL);
    return clBuildProgram(program, 1, devices, "-Duint=", NULL, NULL) == CL_BUILD_PROGRAM_FAILURE ? program
                                                                                                  : NULL;
}

static void two_threads_build_one_program_for_two_devices(void **state) {
    const struct rig *rig = *state;
    cl_program program =
        clCreateProgramWithSource(rig->cl.context, 1, &(const char *){rig_source}, NULL, NULL);
    pthread_t builder;
    assert_int_equal(pthread_create(&builder, NULL, fail_to_build_for_first_device, program), 0);
    cl_build_status status = CL_BUILD_NONE;
    for (double deadline = hang_deadline(); status == CL_BUILD_NONE && !has_passed(deadline); sched_yield())
        assert_cl(clGetProgramBuildInfo(program, rig->devices[0], CL_PROGRAM_BUILD_STATUS, sizeof status,
                                        &status, NULL));
    assert_int_not_equal(status, CL_BUILD_NONE);
    cl_int second = clBuildProgram(program, 1, &rig->devices[1], NULL, NULL, NULL);
    void *failed_as_meant = NULL;
    pthread_join(builder, &failed_as_meant);
    assert_cl(second);
    assert_non_null(failed_as_meant);
    assert_cl(clReleaseKernel(program_kernel(program, "churn")));
    assert_cl(clReleaseProgram(program));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_follows_its_commands),
        cmocka_unit_test(halves_of_a_buffer_are_worked_on_side_by_side),
        cmocka_unit_test(unordered_kernels_on_one_buffer_lose_no_write),
        cmocka_unit_test(kernels_that_share_a_const_input_overlap),
        cmocka_unit_test(each_device_has_its_own_build),
        cmocka_unit_test(two_threads_build_one_program_for_two_devices),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

/* Correct programs do not notice that each argument has a window of its own. */
#include "tests/isolation/rig.h"

#include <stdio.h>

enum {
    MANY = 240,         /* arguments */
    MORE_THAN_FIT = 900 /* buffers, each of which takes a segment */
};

static const char source[] = SOURCE(
    kernel void keep(global ulong *kept, global int *target) { *kept = (ulong)(target + 1); }
    kernel void follow(global ulong *kept, global int *other, global int *target) {
        *(global int *)*kept = 0x22222222;
    }
    kernel void alias(global int *whole, global int *part) {
        part[1] = whole[32] + 0x11111111;
        whole[34] = whole[33];
        whole[0] = part - whole == 32 ? 0x11111111 : 0;
    }
    kernel void await(volatile global int *flag) { while (!atomic_or(flag, 0)) {} });

static void a_stored_pointer_works_in_later_launches(void **state) {
    cl_program program = build_program(*state, source, "");
    cl_mem kept = buffer_of(*state, 8, 0), target = buffer_of(*state, 256, 0), part = part_of(target, 0, 128);
    assert_cl(status_of(*state, program, "keep", RANGE(1, 1), ARGUMENTS(VALUE(kept), VALUE(target))));
    cl_mem others[MORE_THAN_FIT];
    for (size_t i = 0; i < WEFT_COUNT(others); i++) {
        others[i] = make_buffer(*state, 4, NULL);
        cl_mem given = i % 2 ? part : target;
        assert_cl(status_of(*state, program, "follow", RANGE(1, 1),
                            ARGUMENTS(VALUE(kept), VALUE(others[i]), VALUE(given))));
    }
    assert_bytes(*state, target, 4, 4, 0x22);

    /* It does not make the buffer an argument. */
    assert_int_equal(status_of(*state, program, "follow", RANGE(1, 1),
                               ARGUMENTS(VALUE(kept), VALUE(others[0]), VALUE(others[1]))),
                     CL_OUT_OF_RESOURCES);
    assert_contains(take_messages(), "outside its buffers");
    for (size_t i = 0; i < WEFT_COUNT(others); i++)
        assert_cl(clReleaseMemObject(others[i]));
    assert_cl(clReleaseMemObject(kept) | clReleaseMemObject(part) | clReleaseMemObject(target));
    assert_cl(clReleaseProgram(program));
}

static void arguments_that_overlap_are_the_same_memory(void **state) {
    cl_program program = build_program(*state, source, "");
    cl_mem whole = buffer_of(*state, 512, 0x11), part = part_of(whole, 128, 128);
    assert_cl(status_of(*state, program, "alias", RANGE(1, 1), ARGUMENTS(VALUE(whole), VALUE(part))));
    assert_bytes(*state, whole, 0, 132, 0x11);
    assert_bytes(*state, whole, 132, 8, 0x22);
    assert_cl(clReleaseMemObject(part) | clReleaseMemObject(whole) | clReleaseProgram(program));
}

static void a_kernel_may_have_hundreds_of_buffers(void **state) {
    const struct fixture *fixture = *state;
    static char text[64 * MANY];
    char *end = text + sprintf(text, "kernel void test(global uchar *a0");
    for (int i = 1; i < MANY; i++)
        end += sprintf(end, ", global uchar *a%d", i);
    end += sprintf(end, ") {");
    for (int i = 0; i < MANY; i++)
        end += sprintf(end, "a%d[127] = %d;", i, i);
    sprintf(end, "}");

    cl_kernel kernel = build_kernel(fixture, text, "test");
    cl_mem parent = buffer_of(fixture, (size_t)128 * MANY, 0), parts[MANY];
    for (cl_uint i = 0; i < MANY; i++) {
        parts[i] = part_of(parent, (size_t)128 * i, 128);
        assert_cl(clSetKernelArg(kernel, i, sizeof(cl_mem), &parts[i]));
    }
    assert_cl(clReleaseEvent(launch_kernel(fixture->queue, kernel, RANGE(1, 1), NULL)));
    for (cl_uint i = 0; i < MANY; i++) {
        assert_bytes(fixture, parts[i], 127, 1, (cl_uchar)i);
        assert_cl(clReleaseMemObject(parts[i]));
    }
    assert_cl(clReleaseMemObject(parent) | clReleaseKernel(kernel));
}

static void an_atomic_that_polls_sees_the_hosts_write(void **state) {
    const struct fixture *fixture = *state;
    cl_command_queue other =
        clCreateCommandQueueWithProperties(fixture->context, fixture->device, NULL, NULL);
    cl_kernel kernel = build_kernel(fixture, source, "await");
    cl_mem flag = buffer_of(fixture, 4, 0);
    cl_event event = launch_kernel(fixture->queue, kernel, RANGE(8, 8), ARGUMENTS(VALUE(flag)));
    assert_cl(clFlush(fixture->queue));
    for (int poll = 0; poll < 4; poll++)
        assert_true(event_status(event) > CL_COMPLETE);
    assert_cl(clEnqueueWriteBuffer(other, flag, CL_TRUE, 0, 4, &(cl_int){1}, 0, NULL, NULL));
    assert_cl(clWaitForEvents(1, &event));
    assert_cl(clReleaseEvent(event) | clReleaseMemObject(flag) | clReleaseKernel(kernel));
    assert_cl(clReleaseCommandQueue(other));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stored_pointer_works_in_later_launches),
        cmocka_unit_test(arguments_that_overlap_are_the_same_memory),
        cmocka_unit_test(a_kernel_may_have_hundreds_of_buffers),
        cmocka_unit_test(an_atomic_that_polls_sees_the_hosts_write),
    };
    return cmocka_run_group_tests(tests, listening_setup, fixture_teardown);
}

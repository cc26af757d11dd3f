/* Memory that a context has not written never shows what another context, or a previous process, left there.
 */
#include "protocol/protocol.h"
#include "tests/runtime/rig.h"
#include "tests/runtime/used_card.h"

#include <string.h>

enum {
    BYTES = 10000,
    LITTER_BYTES = 128 << 10,
};

static const char source[] = SOURCE(
    kernel void copy(global const uchar *in, global uchar *out) {
        out[get_global_id(0)] = in[get_global_id(0)];
    }

    kernel void stack(global uint *out) {
        volatile uint own[16];
        for (int i = 0; i < 16; i++)
            out[get_global_id(0) * 16 + i] = own[i];
        for (int i = 0; i < 16; i++)
            own[i] = 0xa7a7a7a7;
    }

    kernel void print(global uchar *out, uint printf_buffer) {
        global const uchar *left = (global const uchar *)(size_t)printf_buffer;
        out[get_global_id(0)] = left[get_global_id(0) * 251];
        if (!printf_buffer)
            printf("never");
    });

static unsigned char seen[BYTES];
static struct fixture cl;
static cl_program program;

static void assert_no_secret(const void *bytes, size_t count) {
    assert_null(memchr(bytes, SECRET, count));
}

/* Another context fills the memory that this one is about to get, on the device and on the host. */
static void leave_litter(void) {
    struct fixture other;
    fixture_open(&other, CL_DEVICE_TYPE_ALL);
    const size_t sizes[] = {BYTES, LITTER_BYTES};
    for (size_t i = 0; i < WEFT_COUNT(sizes); i++) {
        cl_mem litter = make_buffer(&other, sizes[i], NULL);
        assert_cl(
            clEnqueueFillBuffer(other.queue, litter, &(unsigned char){SECRET}, 1, 0, sizes[i], NO_EVENTS));
        assert_non_null(
            clEnqueueMapBuffer(other.queue, litter, CL_TRUE, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL));
        assert_cl(clReleaseMemObject(litter));
    }
    fixture_close(&other);
}

static void by_read(cl_mem buffer) {
    read_buffer(&cl, buffer, BYTES, seen);
}

static void by_map_for(cl_mem buffer, cl_map_flags flags) {
    void *mapped = clEnqueueMapBuffer(cl.queue, buffer, CL_TRUE, flags, 0, BYTES, NO_EVENTS, NULL);
    memcpy(seen, mapped, BYTES);
    assert_cl(clEnqueueUnmapMemObject(cl.queue, buffer, mapped, NO_EVENTS));
}

static void by_map(cl_mem buffer) {
    by_map_for(buffer, CL_MAP_READ);
}

static void by_invalidating_map(cl_mem buffer) {
    by_map_for(buffer, CL_MAP_WRITE_INVALIDATE_REGION);
}

static void by_copy(cl_mem buffer) {
    cl_mem target = make_buffer(&cl, BYTES, NULL);
    assert_cl(clEnqueueCopyBuffer(cl.queue, buffer, target, 0, 0, BYTES, NO_EVENTS));
    by_read(target);
    assert_cl(clReleaseMemObject(target));
}

static void by_kernel(cl_mem buffer) {
    cl_mem tail = sub_buffer(buffer, BYTES - 400, 400);
    run_kernel_named(&cl, program, "copy", RANGE(400, 8), ARGUMENTS(VALUE(tail), MEMORY(seen, 400)));
    assert_cl(clReleaseMemObject(tail));
}

static void after_a_partial_write(cl_mem buffer) {
    assert_cl(clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 4101, 3, "abc", NO_EVENTS));
    by_read(buffer);
    assert_memory_equal(seen + 4101, "abc", 3);
}

static void after_a_rectangle(cl_mem buffer) {
    const size_t origin[] = {0, 0, 0}, region[] = {1, 3, 1};
    assert_cl(clEnqueueWriteBufferRect(cl.queue, buffer, CL_TRUE, origin, origin, region, 4000, 0, 0, 0,
                                       "abc", NO_EVENTS));
    by_map(buffer);
    assert_int_equal(seen[8000], 'c');
}

static void after_a_migration_without_contents(cl_mem buffer) {
    assert_cl(
        clEnqueueMigrateMemObjects(cl.queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, NO_EVENTS));
    by_read(buffer);
}

static void after_a_fill_that_was_skipped(cl_mem buffer) {
    cl_event gate = clCreateUserEvent(cl.context, NULL);
    assert_cl(clEnqueueFillBuffer(cl.queue, buffer, "x", 1, 0, BYTES, 1, &gate, NULL));
    assert_cl(clSetUserEventStatus(gate, -1));
    by_read(buffer);
    assert_cl(clReleaseEvent(gate));
}

/* Its predecessor in the same context wrote one byte of those pages, and cleared none. */
static void after_another_buffer(cl_mem buffer) {
    cl_mem before = make_buffer(&cl, BYTES, NULL);
    assert_cl(clEnqueueWriteBuffer(cl.queue, before, CL_TRUE, 0, 1, "a", NO_EVENTS));
    assert_cl(clReleaseMemObject(before));
    by_read(buffer);
}

static void no_way_into_a_new_buffer_shows_a_secret(void **state) {
    (void)state;
    void (*const ways[])(cl_mem) = {by_read,
                                    by_map,
                                    by_invalidating_map,
                                    by_copy,
                                    by_kernel,
                                    after_a_partial_write,
                                    after_a_rectangle,
                                    after_a_migration_without_contents,
                                    after_a_fill_that_was_skipped,
                                    after_another_buffer};
    for (size_t i = 0; i < WEFT_COUNT(ways); i++) {
        cl_mem buffer = make_buffer(&cl, BYTES, NULL);
        ways[i](buffer);
        assert_no_secret(seen, BYTES);
        assert_cl(clFinish(cl.queue));
        assert_cl(clReleaseMemObject(buffer));
        leave_litter();
    }
}

static void stacks_show_no_secret(void **state) {
    (void)state;
    for (int round = 0; round < 2; round++) {
        struct fixture own;
        fixture_open(&own, CL_DEVICE_TYPE_ALL);
        cl_kernel kernel = build_kernel(&own, source, "stack");
        cl_uint words[8 * 16] = {0};
        run_kernel(&own, kernel, RANGE(8, 8), ARGUMENTS(ARRAY(words)));
        assert_no_secret(words, sizeof words);
        assert_cl(clReleaseKernel(kernel));
        fixture_close(&own);
    }
}

/* No argument leads to the buffer, but its window is at a fixed address. */
static void a_printf_buffer_shows_no_secret(void **state) {
    (void)state;
    cl_uint address = WEFT_ADDRESS_GLOBAL_END - WEFT_LIMIT_SEGMENT_BYTES / 2;
    leave_litter();
    run_kernel_named(&cl, program, "print", RANGE(400, 8), ARGUMENTS(MEMORY(seen, 400), VALUE(address)));
    assert_no_secret(seen, 400);
}

/* Returns the cycles from the enqueueing of a command on a new buffer to its start. */
static uint64_t delay_on_new_buffer(bool overwrites) {
    cl_event event;
    cl_mem buffer = make_buffer(&cl, LITTER_BYTES / 2, NULL);
    static char bytes[LITTER_BYTES / 2];
    assert_cl(overwrites
                  ? clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 0, sizeof bytes, bytes, 0, NULL, &event)
                  : clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, sizeof bytes, bytes, 0, NULL, &event));
    uint64_t delay = START(event) - event_stamp(event, CL_PROFILING_COMMAND_QUEUED);
    assert_cl(clReleaseEvent(event));
    assert_cl(clReleaseMemObject(buffer));
    return delay;
}

static void memory_is_cleared_only_where_it_must_be(void **state) {
    (void)state;
    const uint64_t clearing = LITTER_BYTES / 2 / 32;
    leave_litter();
    assert_true(delay_on_new_buffer(true) < clearing / 4);
    assert_true(delay_on_new_buffer(false) > clearing);
    assert_true(delay_on_new_buffer(false) < clearing / 4);
}

static int setup(void **state) {
    (void)state;
    fixture_open(&cl, CL_DEVICE_TYPE_ALL);
    program = build_program(&cl, source, "-w");
    return 0;
}

static int teardown(void **state) {
    (void)state;
    assert_cl(clReleaseProgram(program));
    fixture_close(&cl);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_way_into_a_new_buffer_shows_a_secret),
        cmocka_unit_test(stacks_show_no_secret),
        cmocka_unit_test(a_printf_buffer_shows_no_secret),
        cmocka_unit_test(memory_is_cleared_only_where_it_must_be),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}

/* Buffers: host pointers, maps, rectangles, migration, lifetimes and running out. */
#include "tests/runtime/rig.h"

#include <string.h>

enum {
    WORDS = 128,
    BYTES = WORDS * sizeof(cl_uint)
};

static void *map(const struct rig *rig, cl_mem buffer, cl_map_flags flags, size_t offset, size_t bytes) {
    cl_int error;
    void *pointer =
        clEnqueueMapBuffer(rig->cl.queue, buffer, CL_TRUE, flags, offset, bytes, 0, NULL, NULL, &error);
    assert_cl(error);
    return pointer;
}

static void unmap(const struct rig *rig, cl_mem buffer, void *pointer) {
    assert_cl(clEnqueueUnmapMemObject(rig->cl.queue, buffer, pointer, 0, NULL, NULL));
}

static void churn(const struct rig *rig, cl_mem buffer, size_t words) {
    assert_cl(clReleaseEvent(rig_churn(rig, rig->cl.queue, buffer, words, 1, NULL)));
}

static void host_pointers_work_at_any_alignment(void **state) {
    const struct rig *rig = *state;
    const cl_mem_flags kinds[] = {CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR,
                                  CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR};
    cl_uint before[WORDS], after[WORDS];
    for (cl_uint i = 0; i < WORDS; i++)
        after[i] = churned(before[i] = i, 1);
    for (size_t skew = 0; skew < 3 * WEFT_COUNT(kinds); skew++) {
        cl_mem_flags kind = kinds[skew % WEFT_COUNT(kinds)];
        char array[BYTES + 16];
        memcpy(array + skew, before, BYTES);
        cl_mem buffer = clCreateBuffer(rig->cl.context, kind, BYTES, array + skew, NULL);
        if (kind != CL_MEM_USE_HOST_PTR)
            memset(array, 0, sizeof array);
        churn(rig, buffer, WORDS);
        void *mapped = map(rig, buffer, CL_MAP_READ, 0, BYTES);
        assert_int_equal(mapped == array + skew, kind == CL_MEM_USE_HOST_PTR);
        assert_memory_equal(mapped, after, BYTES);
        unmap(rig, buffer, mapped);
        assert_cl(clFinish(rig->cl.queue));
        assert_cl(clReleaseMemObject(buffer));
    }
}

static void the_parent_holds_every_change_to_a_mapped_sub_buffer(void **state) {
    const struct rig *rig = *state;
    cl_mem parent = rig_counting_buffer(rig, WORDS), part = sub_buffer(parent, 32 * 4, 64 * 4);
    cl_uint expected[WORDS], seen[WORDS];
    churn(rig, parent, WORDS);
    cl_uint *mapped = map(rig, part, CL_MAP_READ | CL_MAP_WRITE, 10 * 4, 5 * 4);
    for (int i = 0; i < 5; i++)
        mapped[i] += 1000;
    unmap(rig, part, mapped);
    churn(rig, part, 64);
    for (cl_uint i = 0; i < WORDS; i++)
        expected[i] = churned(churned(i, 1) + (i >= 42 && i < 47 ? 1000 : 0), i >= 32 && i < 96);
    read_buffer(&rig->cl, parent, BYTES, seen);
    assert_memory_equal(seen, expected, BYTES);
    RELEASE(clReleaseMemObject, parent, part);
}

static void several_maps_can_be_open_at_once(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = make_buffer(&rig->cl, BYTES, NULL);
    cl_uint *low = map(rig, buffer, CL_MAP_WRITE_INVALIDATE_REGION, 0, BYTES / 2);
    for (cl_uint i = 0; i < WORDS / 2; i++)
        low[i] = i;
    cl_uint *high = map(rig, buffer, CL_MAP_WRITE, BYTES / 2, BYTES / 2), count;
    assert_int_equal((uintptr_t)low % sizeof(cl_long16), 0);
    for (cl_uint i = 0; i < WORDS / 2; i++)
        high[i] = WORDS / 2 + i;
    assert_cl(clGetMemObjectInfo(buffer, CL_MEM_MAP_COUNT, sizeof count, &count, NULL));
    assert_int_equal(count, 2);
    unmap(rig, buffer, low);
    unmap(rig, buffer, high);
    assert_churned(rig->cl.queue, buffer, WORDS, 0);
    assert_cl(clReleaseMemObject(buffer));
}

static void rectangles_move_only_their_own_bytes(void **state) {
    const struct fixture *cl = *state;
    unsigned char source[4][5][7], blank[5][6][11], expected[5][6][11], seen[5][6][11], packed[2][3][4];
    for (size_t i = 0; i < sizeof source; i++)
        ((unsigned char *)source)[i] = i;
    memset(blank, 0xee, sizeof blank);
    memcpy(expected, blank, sizeof blank);
    const size_t from[] = {2, 1, 1}, to[] = {5, 2, 3}, zero[3] = {0}, region[] = {4, 3, 2};
    for (size_t z = 0; z < 2; z++)
        for (size_t y = 0; y < 3; y++)
            memcpy(&expected[3 + z][2 + y][5], &source[1 + z][1 + y][2], 4);
    cl_mem middle = make_buffer(cl, sizeof packed, NULL), target = make_buffer(cl, sizeof blank, blank);
    assert_cl(clEnqueueWriteBufferRect(cl->queue, middle, CL_FALSE, zero, from, region, 0, 0, 7, 35, source,
                                       0, NULL, NULL));
    assert_cl(
        clEnqueueCopyBufferRect(cl->queue, middle, target, zero, to, region, 0, 0, 11, 66, 0, NULL, NULL));
    read_buffer(cl, target, sizeof seen, seen);
    assert_memory_equal(seen, expected, sizeof seen);
    assert_cl(clEnqueueReadBufferRect(cl->queue, target, CL_TRUE, to, zero, region, 11, 66, 0, 0, packed, 0,
                                      NULL, NULL));
    assert_memory_equal(packed[1][2], &source[2][3][2], 4);
    RELEASE(clReleaseMemObject, middle, target);
}

static void migration_to_the_host_updates_the_array(void **state) {
    const struct rig *rig = *state;
    cl_uint array[WORDS] = {[7] = 7};
    cl_mem buffer = clCreateBuffer(rig->cl.context, CL_MEM_USE_HOST_PTR, BYTES, array, NULL);
    churn(rig, buffer, WORDS);
    assert_cl(
        clEnqueueMigrateMemObjects(rig->cl.queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
    assert_cl(clFinish(rig->cl.queue));
    assert_int_equal(array[7], churned(7, 1));
    assert_cl(clReleaseMemObject(buffer));
}

static void a_write_sees_what_an_earlier_read_stored(void **state) {
    const struct rig *rig = *state;
    cl_uint relay[WORDS] = {0};
    cl_mem source = rig_counting_buffer(rig, WORDS), target = make_buffer(&rig->cl, BYTES, NULL);
    churn(rig, source, WORDS);
    assert_cl(clEnqueueReadBuffer(rig->cl.queue, source, CL_FALSE, 0, BYTES, relay, 0, NULL, NULL));
    assert_cl(clEnqueueWriteBuffer(rig->cl.queue, target, CL_FALSE, 0, BYTES, relay, 0, NULL, NULL));
    assert_churned(rig->cl.queue, target, WORDS, 1);
    RELEASE(clReleaseMemObject, source, target);
}

static void scattered_writes_keep_the_bytes_between_them(void **state) {
    const struct rig *rig = *state;
    cl_uint expected[4 * WORDS], seen[4 * WORDS];
    cl_mem buffer = rig_counting_buffer(rig, WEFT_COUNT(expected));
    for (size_t i = 0; i < WEFT_COUNT(expected); i++) {
        expected[i] = i % 4 ? i : ~i;
        if (i % 4 == 0)
            assert_cl(
                clEnqueueWriteBuffer(rig->cl.queue, buffer, CL_FALSE, 4 * i, 4, &expected[i], 0, NULL, NULL));
    }
    read_buffer(&rig->cl, buffer, sizeof seen, seen);
    assert_memory_equal(seen, expected, sizeof seen);
    assert_cl(clReleaseMemObject(buffer));
}

static atomic_int destructors_called, destructor_order;

static void CL_CALLBACK note_destructor(cl_mem buffer, void *digit) {
    (void)buffer;
    destructor_order = destructor_order * 10 + (int)(intptr_t)digit;
    destructors_called++;
}

static void destructors_run_newest_first_once_the_buffer_is_idle(void **state) {
    const struct rig *rig = *state;
    cl_mem buffer = rig_counting_buffer(rig, WORDS), part = sub_buffer(buffer, 0, BYTES);
    assert_cl(clSetMemObjectDestructorCallback(buffer, note_destructor, (void *)1));
    assert_cl(clSetMemObjectDestructorCallback(buffer, note_destructor, (void *)2));
    assert_cl(clSetMemObjectDestructorCallback(part, note_destructor, (void *)3));
    cl_event gate = rig_user_event(rig), launch = rig_churn(rig, rig->cl.queue, part, WORDS, 1, gate);
    RELEASE(clReleaseMemObject, buffer, part);
    assert_int_equal(destructors_called, 0);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    await_count(&destructors_called, 3);
    assert_int_equal(destructor_order, 321);
    RELEASE(clReleaseEvent, gate, launch);
}

static cl_int touch_last_word(const struct fixture *cl, cl_mem buffer, size_t bytes) {
    return clEnqueueFillBuffer(cl->queue, buffer, &(cl_uint){1}, 4, bytes - 4, 4, 0, NULL, NULL);
}

static void released_buffers_make_room_and_full_memory_is_an_error(void **state) {
    const struct fixture *cl = *state;
    size_t bytes = device_number(cl, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    cl_mem buffers[12];
    for (size_t i = 0; i < WEFT_COUNT(buffers); i++) {
        cl_mem buffer = make_buffer(cl, bytes, NULL);
        assert_cl(touch_last_word(cl, buffer, bytes));
        assert_cl(clReleaseMemObject(buffer));
    }
    size_t count = 0;
    cl_int status = CL_SUCCESS;
    for (; count < WEFT_COUNT(buffers) && !status; count++)
        status = touch_last_word(cl, buffers[count] = make_buffer(cl, bytes, NULL), bytes);
    assert_int_equal(status, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    assert_contains(take_messages(), "no room");
    assert_cl(clReleaseMemObject(buffers[0]));
    assert_cl(touch_last_word(cl, buffers[count - 1], bytes));
    assert_cl(clFinish(cl->queue));
    while (--count)
        assert_cl(clReleaseMemObject(buffers[count]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_pointers_work_at_any_alignment),
        cmocka_unit_test(the_parent_holds_every_change_to_a_mapped_sub_buffer),
        cmocka_unit_test(several_maps_can_be_open_at_once),
        cmocka_unit_test(rectangles_move_only_their_own_bytes),
        cmocka_unit_test(migration_to_the_host_updates_the_array),
        cmocka_unit_test(a_write_sees_what_an_earlier_read_stored),
        cmocka_unit_test(scattered_writes_keep_the_bytes_between_them),
        cmocka_unit_test(destructors_run_newest_first_once_the_buffer_is_idle),
        cmocka_unit_test(released_buffers_make_room_and_full_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}

/* What a kernel can do beyond one call at a time: registers, loans, interrupts, overlapping and restarting
   calls, a second clock, and banks. */
#include "formats/device_image.h"
#include "tests/slots/rig.h"
#include "tests/support/files.h"
#include "tests/support/shell.h"

#include <CL/cl_ext_weft.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORDS = 1 << 14,
    /* The registers of the kernels. */
    GO = 0x00,
    LOWER_INTERRUPT = 0x04,
    ADDRESSES = 0x10,
    COUNT = 0x20,
    SCRATCH = 0x40,
    REFUSING = 0xf0,
    SILENT = 0xf4,
    STEP = 0x1c,
    SUM = 0x30,
    EDGES = 0x34,
    RUN_CYCLES = 301,
};

#define EACH_FUNCTION(X)                                                                                     \
    X(clEnqueueReadRegistersWEFT)                                                                            \
    X(clEnqueueWriteRegistersWEFT)                                                                           \
    X(clEnqueueWaitForInterruptWEFT)                                                                         \
    X(clEnqueueResetKernelWEFT)                                                                              \
    X(clEnqueueRestartingTaskWEFT) X(clEnqueueStopRestartingWEFT) X(clLendBuffersWEFT)
#define DECLARE(name) static name##_fn name;
EACH_FUNCTION(DECLARE)

static cl_uint numbers[WORDS], result[WORDS];
static const cl_uint zeros[WORDS];
static cl_kernel copier;
static cl_command_queue queue;

static int setup(void **state) {
    setenv("WEFT_DEVICES", "sim:" CONTRACT, 0);
    rig_setup(state);
#define LOOK_UP(name)                                                                                        \
    assert_non_null(name = (name##_fn)clGetExtensionFunctionAddressForPlatform(rig.fixture.platform, #name));
    EACH_FUNCTION(LOOK_UP)
    copier = program_kernel(rig.program, "copier");
    queue = rig.fixture.queue;
    for (cl_uint i = 0; i < WORDS; i++)
        numbers[i] = i * 2654435761U + 1;
    return 0;
}

static int teardown(void **state) {
    assert_cl(clReleaseKernel(copier));
    return rig_teardown(state);
}

static void put(cl_kernel kernel, size_t offset, cl_uint value) {
    assert_cl(
        clEnqueueWriteRegistersWEFT(queue, kernel, CL_FALSE, offset, sizeof value, &value, 0, NULL, NULL));
}

static cl_int try_to_get(cl_kernel kernel, size_t offset, cl_uint *value) {
    return clEnqueueReadRegistersWEFT(queue, kernel, CL_TRUE, offset, sizeof *value, value, 0, NULL, NULL);
}

static cl_uint get(cl_kernel kernel, size_t offset) {
    cl_uint value = 0;
    assert_cl(try_to_get(kernel, offset, &value));
    return value;
}

static void release_all(cl_uint count, const cl_mem *buffers) {
    for (cl_uint i = 0; i < count; i++)
        assert_cl(clReleaseMemObject(buffers[i]));
}

static void registers_are_written_and_read_in_order(void **state) {
    (void)state;
    const size_t bytes = 37 * sizeof(cl_uint);
    cl_event written = NULL, read = NULL, single = NULL;
    assert_cl(
        clEnqueueWriteRegistersWEFT(queue, copier, CL_FALSE, SCRATCH, bytes, numbers, 0, NULL, &written));
    assert_cl(clEnqueueReadRegistersWEFT(queue, copier, CL_TRUE, SCRATCH, bytes, result, 0, NULL, &read));
    assert_memory_equal(result, numbers, bytes);
    assert_cl(clEnqueueReadRegistersWEFT(queue, copier, CL_TRUE, SCRATCH, 4, result, 0, NULL, &single));
    assert_true(event_stamp(written, CL_PROFILING_COMMAND_END) <=
                event_stamp(read, CL_PROFILING_COMMAND_START));
    assert_in_range(event_cycles(single), 4, 12);
    assert_true(event_cycles(read) > 37 * UINT64_C(3));
    assert_cl(finish(written) | finish(read) | finish(single));
}

static void bad_accesses_are_refused_or_fail(void **state) {
    (void)state;
    cl_uint value = 0;
    cl_kernel both = program_kernel(rig.program, "summer");
    assert_int_equal(try_to_get(both, 0, &value), CL_INVALID_KERNEL);
    assert_int_equal(try_to_get(copier, 2, &value), CL_INVALID_VALUE);
    assert_int_equal(try_to_get(copier, 0x100, &value), CL_INVALID_VALUE);
    assert_int_equal(try_to_get(copier, 0, NULL), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueStopRestartingWEFT(queue, copier, 0, NULL, NULL), CL_INVALID_KERNEL);
    assert_cl(clSetKernelArg(copier, 0, sizeof value, &value) |
              clSetKernelArg(copier, 1, sizeof(cl_mem), NULL) |
              clSetKernelArg(copier, 2, sizeof(cl_mem), NULL));
    assert_int_equal(clEnqueueTask(queue, copier, 0, NULL, NULL), CL_INVALID_OPERATION);
    assert_cl(clReleaseKernel(both));

    assert_int_equal(try_to_get(copier, REFUSING, &value), CL_OUT_OF_RESOURCES);
    assert_contains(take_messages(), "answered with an error");
    assert_int_equal(try_to_get(copier, SILENT, &value), CL_OUT_OF_RESOURCES);
    const char *message = take_messages();
    assert_contains(message, "does not answer");
    assert_contains(message, "register 0xf4");
    assert_int_equal(get(copier, GO), 0);
}

static void start_copy(cl_kernel kernel, const cl_ulong addresses[2], cl_uint words) {
    assert_cl(clEnqueueWriteRegistersWEFT(queue, kernel, CL_FALSE, ADDRESSES, 2 * sizeof *addresses,
                                          addresses, 0, NULL, NULL));
    put(kernel, LOWER_INTERRUPT, 1);
    put(kernel, COUNT, words);
    put(kernel, GO, 1);
}

static void lend_pair(cl_kernel kernel, cl_mem buffers[2], cl_ulong addresses[2]) {
    buffers[0] = make_buffer(&rig.fixture, sizeof numbers, numbers);
    buffers[1] = make_buffer(&rig.fixture, sizeof numbers, zeros);
    assert_cl(clLendBuffersWEFT(queue, kernel, 2, buffers, addresses));
}

static void await_copy(cl_kernel kernel, cl_mem target, cl_uint words) {
    assert_cl(clEnqueueWaitForInterruptWEFT(queue, kernel, 0, NULL, 0, NULL, NULL));
    const cl_uint *mapped =
        clEnqueueMapBuffer(queue, target, CL_TRUE, CL_MAP_READ, 0, sizeof numbers, 0, NULL, NULL, NULL);
    assert_non_null(mapped);
    assert_memory_equal(mapped, numbers, words * sizeof *numbers);
    assert_memory_equal(mapped + words, zeros, (WORDS - words) * sizeof *numbers);
    assert_cl(clEnqueueUnmapMemObject(queue, target, (void *)mapped, 0, NULL, NULL));
}

static void a_user_managed_kernel_reaches_its_loan(void **state) {
    (void)state;
    cl_mem buffers[3];
    cl_ulong addresses[3], more_addresses[3];
    for (unsigned seed = 0; seed < 2; seed++) {
        set_stalls(seed);
        lend_pair(copier, buffers, addresses);
        start_copy(copier, addresses, 100);
        await_copy(copier, buffers[1], 100);

        /* It goes on while the loan grows, and while it shrinks again. */
        start_copy(copier, addresses, WORDS - 1);
        buffers[2] = make_buffer(&rig.fixture, 4, NULL);
        assert_cl(clLendBuffersWEFT(queue, copier, 3, (cl_mem[]){buffers[2], buffers[0], buffers[1]},
                                    more_addresses));
        assert_memory_equal(more_addresses + 1, addresses, 2 * sizeof *addresses);
        assert_int_equal(get(copier, GO), 1);
        assert_cl(clLendBuffersWEFT(queue, copier, 2, buffers, NULL));
        await_copy(copier, buffers[1], WORDS - 1);
        release_all(3, buffers);
    }
    set_stalls(0);
    assert_cl(clLendBuffersWEFT(queue, copier, 0, NULL, NULL));
}

static void it_reaches_nothing_that_was_taken_back(void **state) {
    (void)state;
    cl_mem buffers[2];
    cl_ulong addresses[2];
    lend_pair(copier, buffers, addresses);
    assert_cl(clLendBuffersWEFT(queue, copier, 1, buffers, NULL));
    start_copy(copier, addresses, 100);
    cl_event waited = NULL;
    assert_cl(clEnqueueWaitForInterruptWEFT(queue, copier, 0, NULL, 0, NULL, &waited));
    assert_int_equal(finish(waited), CL_OUT_OF_RESOURCES);
    assert_contains(take_messages(), "kernel copier failed: write outside its buffers (port m_axi,");
    read_buffer(&rig.fixture, buffers[1], sizeof result, result);
    assert_memory_equal(result, zeros, sizeof result);

    assert_cl(clLendBuffersWEFT(queue, copier, 2, buffers, addresses));
    start_copy(copier, addresses, 100);
    await_copy(copier, buffers[1], 100);
    assert_cl(clLendBuffersWEFT(queue, copier, 0, NULL, NULL));
    release_all(2, buffers);
}

/* The first context's kernel is in the midst of its copy while the second has the slots. */
static void contexts_take_turns_and_keep_their_loans_apart(void **state) {
    cl_mem buffers[2], others[2];
    cl_ulong addresses[2], other_addresses[2];
    lend_pair(copier, buffers, addresses);
    start_copy(copier, addresses, WORDS);
    assert_int_equal(get(copier, GO), 1);

    struct rig first = rig;
    rig_setup(state);
    queue = rig.fixture.queue;
    cl_kernel other = program_kernel(rig.program, "copier");
    assert_int_equal(clLendBuffersWEFT(queue, other, 2, buffers, NULL), CL_INVALID_CONTEXT);
    lend_pair(other, others, other_addresses);
    start_copy(other, (cl_ulong[]){addresses[0], other_addresses[1]}, 100);
    cl_event waited = NULL;
    assert_cl(clEnqueueWaitForInterruptWEFT(queue, other, 0, NULL, 0, NULL, &waited));
    assert_int_equal(finish(waited), CL_OUT_OF_RESOURCES);
    assert_contains(take_messages(), "read outside its buffers");
    /* This one is still at work when its program goes. */
    assert_cl(clLendBuffersWEFT(queue, other, 2, others, other_addresses));
    start_copy(other, other_addresses, WORDS);
    assert_int_equal(get(other, GO), 1);
    release_all(2, others);
    assert_cl(clReleaseKernel(other));
    rig_teardown(state);

    rig = first;
    queue = rig.fixture.queue;
    assert_int_equal(get(copier, GO), 1);
    await_copy(copier, buffers[1], WORDS);
    assert_cl(clLendBuffersWEFT(queue, copier, 0, NULL, NULL));
    release_all(2, buffers);
}

static void a_wait_for_an_interrupt_lets_accesses_pass(void **state) {
    (void)state;
    cl_mem buffers[2];
    cl_ulong addresses[2];
    cl_bool raised = CL_TRUE;
    cl_event waited = NULL, started = NULL;
    const cl_uint one = 1;
    lend_pair(copier, buffers, addresses);
    start_copy(copier, addresses, 3000);
    await_copy(copier, buffers[1], 3000);
    put(copier, LOWER_INTERRUPT, 1);

    assert_cl(clEnqueueWaitForInterruptWEFT(queue, copier, 8000, &raised, 0, NULL, &waited));
    assert_cl(clFinish(queue));
    assert_false(raised);
    assert_in_range(event_cycles(waited), 1000, 1010);
    assert_cl(finish(waited));
    assert_cl(clEnqueueWaitForInterruptWEFT(queue, copier, 0, NULL, 0, NULL, &waited));
    assert_int_equal(finish(waited), CL_OUT_OF_RESOURCES);
    assert_contains(take_messages(), "raised no interrupt, and no data moved for 20000 cycles");

    assert_cl(clLendBuffersWEFT(queue, copier, 2, buffers, NULL));
    assert_cl(clEnqueueWaitForInterruptWEFT(rig.loose, copier, 0, &raised, 0, NULL, &waited));
    assert_cl(clEnqueueWriteRegistersWEFT(queue, copier, CL_TRUE, GO, sizeof one, &one, 0, NULL, &started));
    assert_cl(clWaitForEvents(1, &waited));
    assert_true(raised);
    assert_in_range(event_stamp(waited, CL_PROFILING_COMMAND_END) -
                        event_stamp(started, CL_PROFILING_COMMAND_END),
                    3000, 3400);
    assert_cl(finish(waited) | finish(started));
    assert_cl(clLendBuffersWEFT(queue, copier, 0, NULL, NULL));
    release_all(2, buffers);
}

enum {
    CALLS = 12,
    DELAY = 3000
};

/* Returns the cycles from the first start to the last end. */
static uint64_t run_staged(cl_command_queue on, const cl_mem buffers[CALLS]) {
    const cl_uint delay = DELAY;
    cl_event events[CALLS];
    for (cl_uint i = 0; i < CALLS; i++)
        events[i] = call(on, "staged", ARGUMENTS(VALUE(buffers[i]), VALUE(numbers[i]), VALUE(delay)));
    assert_cl(clWaitForEvents(CALLS, events));
    uint64_t cycles = event_stamp(events[CALLS - 1], CL_PROFILING_COMMAND_END) -
                      event_stamp(events[0], CL_PROFILING_COMMAND_START);
    for (cl_uint i = 0; i < CALLS; i++) {
        assert_in_range(event_cycles(events[i]), DELAY, DELAY + 500);
        assert_cl(finish(events[i]));
        read_buffer(&rig.fixture, buffers[i], sizeof *result, result);
        assert_int_equal(*result, numbers[i]);
    }
    release_all(CALLS, buffers);
    return cycles;
}

static void chained_calls_overlap(void **state) {
    (void)state;
    cl_mem buffers[CALLS], whole = make_buffer(&rig.fixture, sizeof zeros, zeros);
    for (int is_loose = 0; is_loose < 2; is_loose++) {
        for (cl_uint i = 0; i < CALLS; i++)
            buffers[i] = make_buffer(&rig.fixture, 8, zeros);
        uint64_t rounds = run_staged(is_loose ? rig.loose : queue, buffers) / DELAY;
        assert_int_equal(rounds, is_loose ? CALLS / 4 : CALLS);
    }
    /* Once the whole has addresses, its parts have windows that touch. */
    const cl_uint none = 0;
    assert_cl(finish(call(queue, "staged", ARGUMENTS(VALUE(whole), VALUE(none), VALUE(none)))));
    for (cl_uint i = 0; i < CALLS; i++)
        buffers[i] = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                       &(cl_buffer_region){i * (size_t)128, 8}, NULL);
    run_staged(rig.loose, buffers);
    assert_cl(clReleaseMemObject(whole));
}

static void a_fault_fails_the_calls_that_overlap_it(void **state) {
    (void)state;
    const cl_uint delay = DELAY;
    cl_mem none = NULL, out = make_buffer(&rig.fixture, 8, zeros);
    read_buffer(&rig.fixture, out, 8, result);
    cl_event events[6];
    for (size_t i = 0; i < WEFT_COUNT(events); i++)
        events[i] =
            call(rig.loose, "staged", ARGUMENTS(VALUE(*(i == 1 ? &none : &out)), VALUE(delay), VALUE(delay)));
    /* The fifth takes the place of the first, if it is in time. */
    assert_cl(finish(events[0]));
    for (size_t i = 1; i < 4; i++)
        assert_int_equal(finish(events[i]), CL_OUT_OF_RESOURCES);
    finish(events[4]);
    assert_cl(finish(events[5]));
    assert_contains(take_messages(), "write outside its buffers");
    assert_cl(clReleaseMemObject(out));
}

static cl_event restart(cl_kernel kernel, cl_uint iterations, const struct argument *arguments) {
    cl_event event = NULL;
    for (cl_uint i = 0; arguments[i].kind != ARGUMENT_END; i++)
        assert_cl(clSetKernelArg(kernel, i, arguments[i].bytes, arguments[i].data));
    assert_cl(clEnqueueRestartingTaskWEFT(rig.loose, kernel, iterations, 0, NULL, &event));
    return event;
}

static void bit_7_restarts_a_kernel_until_it_is_stopped(void **state) {
    (void)state;
    const cl_uint delay = 200;
    cl_kernel staged = program_kernel(rig.program, "staged");
    cl_mem out = make_buffer(&rig.fixture, 8, zeros);
    assert_cl(clEnqueueResetKernelWEFT(queue, staged, 0, NULL, NULL) | clFinish(queue));
    cl_event event = restart(staged, 0, ARGUMENTS(VALUE(out), VALUE(delay), VALUE(delay)));
    assert_int_equal(clEnqueueRestartingTaskWEFT(queue, staged, 2, 0, NULL, NULL), CL_INVALID_VALUE);
    do {
        assert_true(get(staged, GO) & WEFT_KERNEL_AUTO_RESTART);
        read_buffer(&rig.fixture, out, 8, result);
    } while (result[1] < 20);
    assert_cl(clEnqueueStopRestartingWEFT(queue, staged, 0, NULL, NULL));
    assert_cl(finish(event));
    assert_int_equal(get(staged, GO) & 0x87, 4);

    event = restart(staged, 0, ARGUMENTS(VALUE(out)));
    assert_cl(clEnqueueResetKernelWEFT(queue, staged, 0, NULL, NULL));
    assert_int_equal(finish(event), CL_OUT_OF_RESOURCES);
    assert_contains(take_messages(), "the host reset it");
    assert_cl(clReleaseKernel(staged) | clReleaseMemObject(out));
}

static void a_counter_and_a_mailbox_steer_the_restarts(void **state) {
    (void)state;
    const cl_uint step = 7, large_step = 1 << 20;
    cl_kernel summer = program_kernel(rig.program, "summer:{usual}");
    assert_cl(finish(restart(summer, 9, ARGUMENTS(VALUE(step)))));
    assert_int_equal(get(summer, SUM), 9 * step);
    assert_cl(finish(call(queue, "summer:{usual}", ARGUMENTS(VALUE(large_step)))));
    assert_int_equal(get(summer, SUM), large_step);

    /* It outlasts the limit for a kernel that moves nothing. */
    cl_event event = restart(summer, 0, ARGUMENTS(VALUE(step)));
    while (get(summer, SUM) < step * 30000 / RUN_CYCLES)
        ;
    put(summer, STEP, large_step);
    put(summer, WEFT_KERNEL_INPUT_MAILBOX, WEFT_KERNEL_MAILBOX_RELEASED);
    while (get(summer, SUM) < large_step)
        ;
    assert_cl(clEnqueueStopRestartingWEFT(queue, summer, 0, NULL, NULL));
    assert_cl(finish(event));
    assert_cl(clReleaseKernel(summer));
}

/* A read of offset 0 clears done, which the slot must see all the same. */
static void a_host_that_polls_steals_no_end(void **state) {
    (void)state;
    cl_kernel summer = program_kernel(rig.program, "summer:{usual}");
    cl_uint polled[16];
    for (cl_uint i = 0; i < 60; i++) {
        cl_event event = call(rig.loose, "summer:{usual}", ARGUMENTS(VALUE(i)));
        assert_cl(clEnqueueReadRegistersWEFT(queue, summer, CL_FALSE, SCRATCH, (1 + i % 16) * sizeof(cl_uint),
                                             polled, 0, NULL, NULL));
        for (cl_uint j = 0; j < 6; j++)
            assert_cl(clEnqueueReadRegistersWEFT(queue, summer, CL_FALSE, GO, (1 + i / 16) * sizeof(cl_uint),
                                                 polled, 0, NULL, NULL));
        assert_cl(finish(event) | clFinish(queue));
    }
    assert_cl(clReleaseKernel(summer));
}

static cl_uint edges_in_a_run(const char *name) {
    const cl_uint step = 1;
    cl_kernel summer = program_kernel(rig.program, name);
    assert_cl(finish(call(queue, name, ARGUMENTS(VALUE(step)))));
    cl_uint edges = get(summer, EDGES);
    assert_cl(clReleaseKernel(summer));
    return edges;
}

static void a_second_clock_keeps_its_ratio(void **state) {
    (void)state;
    assert_int_equal(edges_in_a_run("summer:{usual}"), 300 * 250 / 150);
    assert_int_equal(edges_in_a_run("summer:{slow}"), 300 * 15 / 150);
}

static uint64_t cycles_of_adding(const char *name) {
    const cl_uint beats = WORDS / 8;
    cl_mem buffers[] = {make_buffer(&rig.fixture, sizeof numbers, numbers),
                        make_buffer(&rig.fixture, sizeof numbers - 5, numbers),
                        make_buffer(&rig.fixture, sizeof numbers, zeros)};
    cl_event event =
        call(queue, name, ARGUMENTS(VALUE(buffers[0]), VALUE(buffers[1]), VALUE(buffers[2]), VALUE(beats)));
    read_buffer(&rig.fixture, buffers[2], sizeof result, result);
    for (cl_uint i = 0; i < WORDS - 2; i++)
        assert_int_equal(result[i], 2 * numbers[i]);
    assert_int_equal(result[WORDS - 1], numbers[WORDS - 1]);
    assert_int_equal(event_counter(event, CL_PROFILING_LINES_READ_WEFT), 2 * beats);
    assert_int_equal(event_counter(event, CL_PROFILING_LINES_WRITTEN_WEFT), beats);
    uint64_t cycles = event_cycles(event);
    assert_cl(finish(event));
    release_all(3, buffers);
    return cycles;
}

static void each_bank_has_its_own_bandwidth(void **state) {
    (void)state;
    const uint64_t lines = WORDS / 8;
    assert_in_range(cycles_of_adding("wide_add:{shared}"), 2 * lines, 3 * lines);
    assert_in_range(cycles_of_adding("wide_add:{spread}"), lines, lines + 300);
    set_stalls(5);
    cycles_of_adding("wide_add:{spread}");
    set_stalls(0);
}

static void banks_keep_to_axi_when_memory_stalls(void **state) {
    (void)state;
    run_shell(0, "WEFT_SIM_STALL_SEED=3 \"$SELF\" stalled && WEFT_SIM_STALL_SEED=4 \"$SELF\" stalled");
}

static void the_image_keeps_its_banks_and_addresses(void **state) {
    (void)state;
    const char *problem = NULL;
    struct weft_writer file = file_contents(CONTRACT);
    struct weft_device_image *image = weft_device_image_parse(file.data, file.bytes, &problem);
    assert_int_equal(weft_device_image_length(file.data), file.bytes);
    struct weft_writer list = {0};
    for (uint32_t slot = 0; slot < image->slot_count; slot++) {
        weft_print(&list, "%s %x", image->slots[slot].name, image->slots[slot].base_address);
        for (uint32_t i = 0; i < image->binary->kernels[image->slots[slot].kernel].argument_count; i++) {
            uint32_t bank = weft_device_image_bank(image, slot, i);
            weft_print(&list, " %s", bank == WEFT_NO_BANK ? "-" : image->banks[bank].name);
        }
        weft_print(&list, "\n");
    }
    assert_string_equal(list.data,
                        "usual 800000 -\nslow 810000 -\nshared 820000 DDR[0] DDR[0] DDR[0] -\n"
                        "spread 830000 HBM[0:1] HBM[0:1] PLRAM[2] -\ncopier_1 840000 - DDR[1] HOST[0]\n"
                        "staged_1 850000 DDR[0] - -\n");
    weft_device_image_free(image);
    free(list.data);
    free(file.data);
}

static void sums_are_right(void **state) {
    (void)state;
    cycles_of_adding("wide_add:{spread}");
}

int main(int argc, char **argv) {
    const struct CMUnitTest stalled[] = {cmocka_unit_test(sums_are_right)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(registers_are_written_and_read_in_order),
        cmocka_unit_test(bad_accesses_are_refused_or_fail),
        cmocka_unit_test(a_user_managed_kernel_reaches_its_loan),
        cmocka_unit_test(it_reaches_nothing_that_was_taken_back),
        cmocka_unit_test(contexts_take_turns_and_keep_their_loans_apart),
        cmocka_unit_test(a_wait_for_an_interrupt_lets_accesses_pass),
        cmocka_unit_test(chained_calls_overlap),
        cmocka_unit_test(a_fault_fails_the_calls_that_overlap_it),
        cmocka_unit_test(bit_7_restarts_a_kernel_until_it_is_stopped),
        cmocka_unit_test(a_counter_and_a_mailbox_steer_the_restarts),
        cmocka_unit_test(a_host_that_polls_steals_no_end),
        cmocka_unit_test(a_second_clock_keeps_its_ratio),
        cmocka_unit_test(each_bank_has_its_own_bandwidth),
        cmocka_unit_test(banks_keep_to_axi_when_memory_stalls),
        cmocka_unit_test(the_image_keeps_its_banks_and_addresses),
    };
    setenv("SELF", argv[0], 1);
    return argc > 1 ? cmocka_run_group_tests(stalled, setup, teardown)
                    : cmocka_run_group_tests(tests, setup, teardown);
}

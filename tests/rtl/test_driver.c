/* The driver's own duties: device memory, failures that pass along waits, and a device that goes silent. */
#include "runtime/driver/heap.h"
#include "runtime/driver/watchdog.h"
#include "tests/rtl/rig.h"

#include <string.h>

static void the_heap_never_hands_a_page_out_twice(void **state) {
    (void)state;
    enum {
        PAGES = 700,
        BLOCKS = 40
    };
    struct weft_heap heap;
    struct random random = {3};
    bool used[PAGES] = {false};
    uint32_t first[BLOCKS] = {0}, count[BLOCKS] = {0};
    assert_true(weft_heap_create(&heap, PAGES));
    for (int step = 0; step < 5000; step++) {
        uint32_t block = random_below(&random, BLOCKS);
        if (first[block]) {
            weft_heap_free(&heap, first[block] * WEFT_PAGE_BYTES, count[block] * WEFT_PAGE_BYTES - 1);
            memset(used + first[block], false, count[block]);
        }
        count[block] = random_between(&random, 1, 90) | 1;
        uint32_t lowest = WEFT_ADDRESS_GLOBAL / WEFT_PAGE_BYTES;
        while (lowest + count[block] <= PAGES && memchr(used + lowest, true, count[block]))
            lowest++;
        first[block] = weft_heap_allocate(&heap, count[block] * WEFT_PAGE_BYTES - 1) / WEFT_PAGE_BYTES;
        assert_int_equal(first[block], lowest + count[block] <= PAGES ? lowest : 0);
        if (first[block])
            memset(used + first[block], true, count[block]);
    }
    assert_int_equal(weft_heap_allocate(&heap, UINT64_MAX), 0);
    weft_heap_destroy(&heap);
}

static struct weft_job fill_at(uint32_t address) {
    return (struct weft_job){.kind = WEFT_JOB_FILL,
                             .fill = {.address = address, .bytes = 4096, .pattern_bytes = 1}};
}

/* The chain is longer than the device holds, so both the hardware and the driver pass the failure on. */
static void a_failure_reaches_only_the_jobs_that_need_success(void **state) {
    (void)state;
    enum {
        CHAIN = 50
    };
    struct bench bench = bench_open(0);
    struct weft_job jobs[CHAIN + 1];
    for (int i = 0; i <= CHAIN; i++) {
        jobs[i] = fill_at(i ? WEFT_ADDRESS_GLOBAL : WEFT_ADDRESS_GLOBAL_END);
        bench_submit(&bench, &jobs[i], &(struct weft_job_wait){&jobs[i ? i - 1 : 0], i < CHAIN}, i > 0);
    }
    for (int i = 0; i <= CHAIN; i++) {
        assert_ptr_equal(bench_next(&bench), &jobs[i]);
        assert_int_equal(jobs[i].outcome.fault, !i ? WEFT_FAULT_BUS : i < CHAIN ? WEFT_FAULT_DEPENDENCY : 0);
        assert_true(!i || jobs[i - 1].outcome.end <= jobs[i].outcome.start);
    }
    bench_close(&bench);
}

static void expect_loss(struct bench *bench, const char *cause) {
    struct weft_job job = fill_at(WEFT_ADDRESS_GLOBAL);
    bench_run(bench, &job, WEFT_FAULT_DEVICE_LOST);
    assert_non_null(strstr(weft_driver_fault_text(bench->driver, WEFT_FAULT_DEVICE_LOST), cause));
    bench_run(bench, &job, WEFT_FAULT_NONE);
}

static void a_lost_device_is_diagnosed_and_brought_back(void **state) {
    (void)state;
    struct bench bench = bench_open(0);
    weft_machine_write(bench.machine, WEFT_REG_FIFO, 0);
    expect_loss(&bench, "malformed command packet");
    weft_machine_write(bench.machine, WEFT_REG_RING_HI, 99);
    expect_loss(&bench, "could not write a completion record");
    bench.machine->error_message = "a test said so";
    expect_loss(&bench, "a test said so");
    bench.machine->memory.timing.latency = UINT32_MAX;
    expect_loss(&bench, "finished nothing for");
    assert_false(weft_driver_is_lost(bench.driver));
    bench_close(&bench);
}

/* A stray header swallows the launch, so its cycle limit never starts to count. */
static void a_device_that_starts_nothing_is_not_waited_for(void **state) {
    (void)state;
    static struct program program;
    struct bench bench = bench_open(0);
    struct bench_launch launch;
    emit_exit(&program);
    bench_prepare(&bench, &launch, &program, 1, 1);
    launch.job.launch.max_cycles = UINT64_MAX;
    const uint32_t stray[WEFT_PACKET_BODY] = {
        packet_header(WEFT_OP_LAUNCH, WEFT_ENGINE_UNIT, 9, WEFT_BODY_WORDS)};
    for (int word = 0; word < WEFT_PACKET_BODY; word++)
        weft_machine_write(bench.machine, WEFT_REG_FIFO, stray[word]);
    bench_run(&bench, &launch.job, WEFT_FAULT_DEVICE_LOST);
    assert_non_null(strstr(weft_driver_fault_text(bench.driver, WEFT_FAULT_DEVICE_LOST), "started none"));
    bench_run(&bench, &launch.job, WEFT_FAULT_NONE);
    bench_close(&bench);
}

/* On a card, the clock runs on while the host is stopped between its look at the ring and its look at the
 * time. */
static void a_host_that_was_held_up_does_not_blame_the_device(void **state) {
    (void)state;
    struct rig rig;
    struct weft_watchdog watchdog = {0};
    struct weft_message finding;
    struct weft_packet fill = fill_packet(WEFT_ADDRESS_GLOBAL, 4096);
    rig_open(&rig, 0);
    weft_channel_send(&rig.channel, &fill);
    weft_watchdog_restart(&watchdog, weft_clock_now());
    for (int pause = 0; pause < 4; pause++) {
        weft_clock_run(UINT32_MAX);
        assert_true(weft_watchdog_look(&watchdog, &rig.channel, &finding));
    }
    assert_true(weft_clock_now() - watchdog.last_activity > UINT32_MAX);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_heap_never_hands_a_page_out_twice),
        cmocka_unit_test(a_failure_reaches_only_the_jobs_that_need_success),
        cmocka_unit_test(a_lost_device_is_diagnosed_and_brought_back),
        cmocka_unit_test(a_device_that_starts_nothing_is_not_waited_for),
        cmocka_unit_test(a_host_that_was_held_up_does_not_blame_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The stamps against clock edges that the bench counts, and the memory models against their settings. */
#include "tests/rtl/bench.h"

#include <stdlib.h>

/* Counted from the pins alone. */
struct edges {
    uint64_t seen, running;
    uint64_t first_request, last_answer; /* on the global memory bus */
};

static void count_edge(const struct weft_machine *machine, void *context) {
    struct edges *edges = context;
    const struct weft_axi_pins *bus = &machine->pins.memory;
    edges->seen++;
    edges->running += *machine->pins.running;
    if (!edges->first_request && (bus->request->arvalid || bus->request->awvalid))
        edges->first_request = edges->seen;
    if (bus->response->rvalid || bus->response->bvalid)
        edges->last_answer = edges->seen;
}

/* Returns the cycles between START and END that lie outside the job's traffic on the bus. */
static uint64_t run_counted(struct bench *bench, struct weft_job *job) {
    struct edges edges = {0};
    bench->machine->observer = count_edge;
    bench->machine->observer_context = &edges;
    bench_run(bench, job, WEFT_FAULT_NONE);
    bench->machine->observer = NULL;
    assert_int_equal(job->outcome.end - job->outcome.start, edges.running);
    assert_true(edges.last_answer - edges.first_request < edges.running);
    return edges.running - (edges.last_answer - edges.first_request);
}

static void a_copy_lasts_the_edges_counted(void **state) {
    (void)state;
    uint64_t overhead = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        struct bench bench = bench_open(seed);
        size_t bytes = 1 + seed * seed * 1000;
        struct weft_job job = bench_linear(
            WEFT_JOB_COPY, (struct weft_transfer_end){.address = bench_buffer(&bench, NULL, bytes)},
            (struct weft_transfer_end){.address = bench_buffer(&bench, NULL, bytes)}, bytes);
        /* The stamps enclose the traffic by the same few cycles, however long it takes. */
        uint64_t outside = run_counted(&bench, &job);
        overhead = seed ? overhead : outside;
        assert_int_equal(outside, overhead);
        assert_in_range(outside, 1, 10);
        bench_close(&bench);
    }
}

static void a_kernel_lasts_the_edges_counted(void **state) {
    (void)state;
    static struct program program;
    emit_argument(&program, 2, 1);
    emit_addi(&program, 2, 2, -1);
    emit_branch(&program, NOT_EQUAL, 2, ZERO, -1);
    emit_element(&program, 3, 0, 2);
    emit_store(&program, WORD, 3, 3, 0);
    emit_exit(&program);
    for (uint32_t seed = 0; seed < 6; seed++) {
        struct bench bench = bench_open(seed);
        struct bench_launch launch;
        uint32_t items = 1 + 97 * seed, turns = 1 + 30 * seed;
        bench_prepare(&bench, &launch, &program, items, 1);
        launch.arguments[0] = bench_buffer(&bench, NULL, 4 * items);
        launch.arguments[1] = turns;
        run_counted(&bench, &launch.job);
        assert_int_equal(launch.job.outcome.counters.lane_instructions, items * (7 + 2 * turns));
        bench_close(&bench);
    }
}

static uint64_t fill_cycles(const char *variable, const char *value, uint32_t bytes) {
    setenv(variable, value, 1);
    struct bench bench = bench_open(0);
    unsetenv(variable);
    struct weft_job job = {
        .kind = WEFT_JOB_FILL,
        .fill = {.address = bench_buffer(&bench, NULL, bytes), .bytes = bytes, .pattern_bytes = 1}};
    bench_run(&bench, &job, WEFT_FAULT_NONE);
    bench_close(&bench);
    return job.outcome.end - job.outcome.start;
}

static void memory_has_the_latency_and_bandwidth_asked_for(void **state) {
    (void)state;
    const char *latency = "WEFT_SIM_MEMORY_LATENCY", *bandwidth = "WEFT_SIM_MEMORY_BANDWIDTH";
    assert_int_equal(fill_cycles(latency, "340", 32) - fill_cycles(latency, "", 32), 300);
    struct bench bench = bench_open(0);
    /* The DMA engine of two lanes moves a word a cycle. */
    bool is_narrow = weft_driver_shape(bench.driver)->lanes == 2;
    bench_close(&bench);
    const char *lower = is_narrow ? "3" : "12";
    assert_int_equal(fill_cycles(bandwidth, "", 96000) - fill_cycles(bandwidth, "", 48000),
                     48000 / (is_narrow ? 4 : 32));
    assert_int_equal(fill_cycles(bandwidth, lower, 96000) - fill_cycles(bandwidth, lower, 48000),
                     48000 / (is_narrow ? 3 : 12));
}

static void an_idle_device_keeps_the_shared_time(void **state) {
    (void)state;
    struct bench busy = bench_open(0), idle = bench_open(0);
    struct weft_job first = {.kind = WEFT_JOB_FILL,
                             .fill = {.address = WEFT_ADDRESS_GLOBAL, .bytes = 1 << 18, .pattern_bytes = 1}},
                    second = first;
    uint64_t edges = idle.machine->edges;
    bench_run(&busy, &first, WEFT_FAULT_NONE);
    assert_in_range(idle.machine->edges - edges, 0, 10);
    bench_run(&idle, &second, WEFT_FAULT_NONE);
    assert_in_range(second.outcome.accepted, first.outcome.end, first.outcome.end + 400);
    assert_true(second.outcome.end <= weft_driver_now(busy.driver));
    bench_close(&idle);
    bench_close(&busy);
}

/* A card's time comes from these registers; the simulator's own does not. */
static void the_cycle_registers_count_the_edges(void **state) {
    (void)state;
    struct bench bench = bench_open(0);
    for (int read = 0; read < 3; read++) {
        uint64_t before = bench.machine->edges, cycle = weft_machine_read(bench.machine, WEFT_REG_CYCLE_LO);
        assert_in_range(cycle, before, bench.machine->edges);
        assert_int_equal(weft_machine_read(bench.machine, WEFT_REG_CYCLE_HI), 0);
    }
    bench_close(&bench);
}

/* What rtl_idle relies on. */
static void a_test_can_have_an_idle_device_clocked(void **state) {
    (void)state;
    setenv("WEFT_TEST_CLOCK_IDLE", "1", 1);
    struct bench bench = bench_open(0);
    unsetenv("WEFT_TEST_CLOCK_IDLE");
    uint64_t edges = bench.machine->edges;
    weft_clock_run(1000);
    assert_false(*bench.machine->pins.busy);
    assert_int_equal(bench.machine->edges - edges, 1000);
    bench_close(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_lasts_the_edges_counted),
        cmocka_unit_test(a_kernel_lasts_the_edges_counted),
        cmocka_unit_test(memory_has_the_latency_and_bandwidth_asked_for),
        cmocka_unit_test(an_idle_device_keeps_the_shared_time),
        cmocka_unit_test(the_cycle_registers_count_the_edges),
        cmocka_unit_test(a_test_can_have_an_idle_device_clocked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

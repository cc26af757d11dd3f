/* Opens a simulated device under its driver, and runs jobs and launches on it. */
#include "tests/rtl/bench.h"

#include "sim/sim_transport.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct weft_transport *bench_transport(uint64_t stall_seed) {
    char seed[24];
    struct weft_message error;
    snprintf(seed, sizeof seed, "%" PRIu64, stall_seed);
    setenv("WEFT_SIM_STALL_SEED", seed, 1);
    struct weft_transport *transport = weft_transport_open("sim", &error);
    if (!transport)
        fail_msg("%s", error.text);
    return transport;
}

struct bench bench_open(uint64_t stall_seed) {
    struct weft_message error;
    struct bench bench = {.transport = bench_transport(stall_seed)};
    bench.machine = weft_sim_machine(bench.transport);
    bench.driver = weft_driver_attach(bench.transport, &error);
    if (!bench.driver)
        fail_msg("%s", error.text);
    return bench;
}

void bench_close(struct bench *bench) {
    assert_null(bench->machine->error_message);
    weft_driver_close(bench->driver);
}

void bench_submit(struct bench *bench, struct weft_job *job, const struct weft_job_wait *waits,
                  size_t count) {
    struct weft_message error;
    if (!weft_driver_submit(bench->driver, job, waits, count, &error))
        fail_msg("%s", error.text);
}

struct weft_job *bench_next(struct bench *bench) {
    for (int slice = 0; slice < 10000; slice++) {
        struct weft_job *job = weft_driver_run(bench->driver, 10000);
        if (job)
            return job;
    }
    fail_msg("no job finished");
    abort();
}

void bench_run(struct bench *bench, struct weft_job *job, uint32_t fault) {
    bench_submit(bench, job, NULL, 0);
    assert_ptr_equal(bench_next(bench), job);
    if (job->outcome.fault != fault)
        fail_msg("the job ended with: %s (pc %#x, address %#x)",
                 weft_driver_fault_text(bench->driver, job->outcome.fault), job->outcome.fault_pc,
                 job->outcome.fault_address);
}

struct weft_job bench_linear(enum weft_job_kind kind, struct weft_transfer_end target,
                             struct weft_transfer_end source, size_t bytes) {
    return (struct weft_job){.kind = kind, .transfer = {source, target, bytes, 1, 1}};
}

void bench_write(struct bench *bench, uint32_t address, const void *data, size_t bytes) {
    struct weft_job job = bench_linear(WEFT_JOB_WRITE, (struct weft_transfer_end){.address = address},
                                       (struct weft_transfer_end){.host = (void *)data}, bytes);
    bench_run(bench, &job, WEFT_FAULT_NONE);
}

void bench_read(struct bench *bench, uint32_t address, void *data, size_t bytes) {
    struct weft_job job = bench_linear(WEFT_JOB_READ, (struct weft_transfer_end){.host = data},
                                       (struct weft_transfer_end){.address = address}, bytes);
    bench_run(bench, &job, WEFT_FAULT_NONE);
}

uint32_t bench_buffer(struct bench *bench, const void *data, size_t bytes) {
    uint32_t address = weft_driver_allocate(bench->driver, bytes);
    assert_int_not_equal(address, 0);
    if (data)
        bench_write(bench, address, data, bytes);
    return address;
}

void bench_prepare(struct bench *bench, struct bench_launch *launch, const struct program *program,
                   uint32_t groups, uint32_t group_size) {
    uint32_t bytes = program->count * sizeof *program->words;
    *launch = (struct bench_launch){
        .job = {.kind = WEFT_JOB_LAUNCH},
        .parameters = {[WEFT_PARAM_LOCAL_SIZE] = group_size, 1, 1, [WEFT_PARAM_GROUP_COUNT] = groups, 1, 1},
        .arguments = launch->parameters + WEFT_PARAM_ARGUMENTS,
        .window = weft_window_of(WEFT_ADDRESS_GLOBAL,
                                 weft_driver_shape(bench->driver)->memory_bytes - WEFT_ADDRESS_GLOBAL,
                                 WEFT_ADDRESS_GLOBAL),
    };
    launch->job.launch = (struct weft_launch){
        .program_address = bench_buffer(bench, program->words, bytes),
        .program_bytes = bytes,
        .entry = WEFT_ADDRESS_PROGRAM,
        .stores_in_any_order = true,
        .unit_mask = (UINT32_C(1) << weft_driver_shape(bench->driver)->units) - 1,
        .max_cycles = 20000000,
        .parameters = launch->parameters,
        .parameter_words = WEFT_PARAM_ARGUMENTS + BENCH_ARGUMENTS,
        .windows = &launch->window,
        .window_count = 1,
    };
}

uint32_t bench_items(struct bench *bench) {
    return weft_driver_shape(bench->driver)->lanes * weft_driver_shape(bench->driver)->warps;
}

uint32_t bench_or_of_items(struct bench *bench, const struct program *program, uint32_t owner) {
    static uint32_t found[16 * 64];
    struct bench_launch launch;
    bench_prepare(bench, &launch, program, 1, bench_items(bench));
    launch.job.launch.owner = owner;
    launch.job.launch.uses_barrier = true;
    launch.arguments[0] = bench_buffer(bench, NULL, sizeof found);
    bench_run(bench, &launch.job, WEFT_FAULT_NONE);
    bench_read(bench, launch.arguments[0], found, sizeof found);
    uint32_t any = 0;
    for (uint32_t item = 0; item < bench_items(bench); item++)
        any |= found[item];
    return any;
}

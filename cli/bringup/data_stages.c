/* The stages that move data. They have all of global memory to themselves, and so allocate none. */
#include "base/clock.h"
#include "base/size.h"
#include "cli/bringup/stage.h"

#include <string.h>
#include <sys/param.h>

#define DMA_REMEDY "check that the bitstream met timing, and look for DMAR, AMD-Vi or AER lines in `dmesg`"

enum {
    BASE = WEFT_ADDRESS_GLOBAL,
    DMA_BYTES = 64 << 10,
    /* Simulation is too slow for more memory than this, and tests samples of it. */
    SMALL_MEMORY = 8 << 20,
    SAMPLE_BYTES = 4096,
    FIFO_PACKETS = 256,
    PATTERN_BYTES = WEFT_LIMIT_PATTERN_WORDS * sizeof(uint32_t),
    HARDWARE_ROUNDS = 256,
};

static uint32_t words[STAGE_MOST_BYTES / sizeof(uint32_t)];

static struct weft_job fill_job(uint32_t address, uint32_t bytes, const uint32_t *pattern) {
    struct weft_job job = {.kind = WEFT_JOB_FILL,
                           .fill = {.address = address, .bytes = bytes, .pattern_bytes = PATTERN_BYTES}};
    memcpy(job.fill.pattern, pattern, PATTERN_BYTES);
    return job;
}

/* A fill's data comes through the FIFO, so this does not rely on the other direction. */
static bool test_to_host(struct selftest *test) {
    for (size_t at = 0; at < DMA_BYTES; at += PATTERN_BYTES)
        stage_pattern(words + at / sizeof *words, 1, PATTERN_BYTES, 0);
    struct weft_job fill = fill_job(BASE, DMA_BYTES, words);
    return stage_run_jobs(test, &fill, 1) && stage_verify(test, BASE, words, DMA_BYTES) &&
           stage_pass(test, "%s arrived intact", weft_size_format(DMA_BYTES).text);
}

const struct stage to_host_stage = {"DMA to host", "the data with which the device filled its memory",
                                    DMA_REMEDY, test_to_host};

static bool test_to_device(struct selftest *test) {
    static const struct {
        uint32_t offset, bytes;
    } pieces[] = {{0, DMA_BYTES}, {1, 1}, {31, 2}, {67, 255}, {4093, 4103}, {12290, 33333}};
    uint32_t *source = words + DMA_BYTES / sizeof *words;
    for (size_t i = 0; i < WEFT_COUNT(pieces); i++) {
        stage_pattern(source, i * DMA_BYTES, DMA_BYTES, 0);
        memcpy((char *)words + pieces[i].offset, source, pieces[i].bytes);
        if (!stage_write(test, BASE + pieces[i].offset, source, pieces[i].bytes))
            return false;
    }
    return stage_verify(test, BASE, words, DMA_BYTES) &&
           stage_pass(test, "%s arrived intact, as did odd sizes at odd addresses",
                      weft_size_format(DMA_BYTES).text);
}

const struct stage to_device_stage = {"DMA to device", "the data that the host wrote", DMA_REMEDY,
                                      test_to_device};

/* Samples lie at each power of two and at the end, so that they use every address line. */
static uint64_t next_block(uint64_t address, uint64_t end, bool whole) {
    if (whole)
        return address + STAGE_MOST_BYTES;
    return address == end - SAMPLE_BYTES ? end : MIN(2 * address, end - SAMPLE_BYTES);
}

/* Everything is written before anything is read, so that two addresses with one cell show. */
static bool test_memory(struct selftest *test) {
    uint64_t end = weft_driver_shape(test->driver)->memory_bytes, covered = 0;
    bool whole = test->is_hardware || end <= SMALL_MEMORY;
    for (int pass = 0; pass < 4; pass++) {
        covered = 0;
        for (uint64_t address = BASE; address < end; address = next_block(address, end, whole)) {
            size_t bytes = whole ? MIN(STAGE_MOST_BYTES, end - address) : SAMPLE_BYTES;
            stage_progress(test, (pass + (double)address / (double)end) / 4);
            stage_pattern(words, address, bytes, pass < 2 ? 0 : UINT32_MAX);
            if (!(pass % 2 ? stage_verify : stage_write)(test, address, words, bytes))
                return false;
            covered += bytes;
        }
    }
    stage_figure(test, "bytes_tested", (double)covered);
    if (whole)
        return stage_pass(test, "each bit of the %s holds a 0 and a 1", weft_size_format(end).text);
    return stage_pass(test, "%s of samples from across the %s hold both patterns",
                      weft_size_format(covered).text, weft_size_format(end).text);
}

const struct stage memory_stage = {"memory", "the patterns that were written",
                                   "run it again: a fault that stays is a bad memory cell or address line, "
                                   "and one that moves is timing or power",
                                   test_memory};

static bool test_fifo(struct selftest *test) {
    static struct weft_job fills[FIFO_PACKETS];
    stage_pattern(words, 2, FIFO_PACKETS * PATTERN_BYTES, 0);
    for (size_t i = 0; i < FIFO_PACKETS; i++)
        fills[i] = fill_job(BASE + i * PATTERN_BYTES, PATTERN_BYTES, words + i * WEFT_LIMIT_PATTERN_WORDS);
    if (!stage_run_jobs(test, fills, FIFO_PACKETS))
        return false;
    for (size_t i = 1; i < FIFO_PACKETS; i++)
        if (fills[i].outcome.start < fills[i - 1].outcome.end)
            return stage_fail(test, "packet %zu started before packet %zu had ended", i, i - 1);
    return stage_verify(test, BASE, words, FIFO_PACKETS * PATTERN_BYTES) &&
           stage_pass(test, "%d packets arrived intact and in order", FIFO_PACKETS);
}

const struct stage fifo_stage = {"FIFO", "a burst of packets, each run once and in order",
                                 "check that the bitstream met timing, above all in its clock crossing",
                                 test_fifo};

/* In GB a second. Stamps from the device's counter leave the host's copies out. */
struct rate {
    double by_device, by_host;
};

static bool measure_direction(struct selftest *test, enum weft_job_kind kind, struct rate *rate) {
    static struct weft_job jobs[HARDWARE_ROUNDS];
    const struct weft_device_shape *shape = weft_driver_shape(test->driver);
    size_t rounds = test->is_hardware ? HARDWARE_ROUNDS : 1,
           bytes = MIN(sizeof words, shape->memory_bytes - BASE);
    for (size_t i = 0; i < rounds; i++)
        jobs[i] = weft_job_linear(kind, words, BASE, bytes);
    double started = weft_host_seconds(), gigabytes = (double)(rounds * bytes) / 1e9;
    if (!stage_run_jobs(test, jobs, rounds))
        return false;
    rate->by_host = gigabytes / (weft_host_seconds() - started);
    uint64_t cycles = 0;
    for (size_t i = 0; i < rounds; i++)
        cycles += jobs[i].outcome.end - jobs[i].outcome.start;
    rate->by_device = gigabytes * 1e3 * shape->clock_khz / (double)cycles;
    return true;
}

static bool measure_bandwidth(struct selftest *test) {
    struct rate in, out;
    if (!measure_direction(test, WEFT_JOB_WRITE, &in) || !measure_direction(test, WEFT_JOB_READ, &out))
        return false;
    stage_figure(test, "to_device_gb_per_s", in.by_device);
    stage_figure(test, "to_host_gb_per_s", out.by_device);
    stage_figure(test, "to_device_wall_gb_per_s", in.by_host);
    stage_figure(test, "to_host_wall_gb_per_s", out.by_host);
    return stage_pass(test, "%.3g GB/s in and %.3g out by the device's clock; %.3g and %.3g by the host's",
                      in.by_device, out.by_device, in.by_host, out.by_host);
}

const struct stage bandwidth_stage = {"bandwidth", "long transfers that end", DMA_REMEDY, measure_bandwidth};

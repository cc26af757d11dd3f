/* The DMA engine under random bus stalls, against memcpy on a copy of its memory. */
#include "tests/rtl/bench.h"

#include <stdlib.h>
#include <string.h>

enum {
    HALF_BYTES = 1 << 16,
    ARENA_BYTES = 2 * HALF_BYTES
};

static size_t draw_region(struct random *random, const struct weft_transfer *shape,
                          struct weft_transfer_end *region) {
    region->row_pitch = shape->row_bytes + (random_chance(random, 30) ? 0 : random_below(random, 70));
    region->slice_pitch =
        region->row_pitch * shape->rows + (random_chance(random, 30) ? 0 : random_below(random, 70));
    return random_below(random, HALF_BYTES - region->slice_pitch * shape->slices);
}

static void copy_rows(uint8_t *target, const uint8_t *source, const struct weft_transfer *shape) {
    for (size_t slice = 0; slice < shape->slices; slice++)
        for (size_t row = 0; row < shape->rows; row++)
            memcpy(target + slice * shape->target.slice_pitch + row * shape->target.row_pitch,
                   source + slice * shape->source.slice_pitch + row * shape->source.row_pitch,
                   shape->row_bytes);
}

struct memories {
    uint32_t address;
    uint8_t device_model[ARENA_BYTES], host[ARENA_BYTES], host_model[ARENA_BYTES];
};

/* The source is in one half of its memory, and the target in the other. */
static struct weft_job draw_transfer(struct random *random, struct memories *memories) {
    static const enum weft_job_kind kinds[] = {WEFT_JOB_WRITE, WEFT_JOB_READ, WEFT_JOB_COPY};
    struct weft_job job = {.kind = RANDOM_PICK(random, kinds)};
    struct weft_transfer *shape = &job.transfer;
    bool is_long = random_chance(random, 20);
    shape->row_bytes = random_between(random, 1, is_long ? 20000 : random_chance(random, 50) ? 70 : 1200);
    shape->rows = random_between(random, 1, is_long ? 1 : 9);
    shape->slices = random_between(random, 1, 3);
    size_t half = random_below(random, 2) * HALF_BYTES;
    size_t from = half + draw_region(random, shape, &shape->source);
    size_t to = HALF_BYTES - half + draw_region(random, shape, &shape->target);
    shape->source.address = memories->address + from;
    shape->target.address = memories->address + to;
    shape->source.host = memories->host + from;
    shape->target.host = memories->host + to;
    copy_rows((job.kind == WEFT_JOB_READ ? memories->host_model : memories->device_model) + to,
              (job.kind == WEFT_JOB_WRITE ? memories->host_model : memories->device_model) + from, shape);
    return job;
}

static struct weft_job draw_fill(struct random *random, struct memories *memories) {
    struct weft_job job = {.kind = WEFT_JOB_FILL};
    uint32_t size = job.fill.pattern_bytes = 1 << random_below(random, 8);
    uint32_t offset = random_below(random, HALF_BYTES / size) * size;
    job.fill.address = memories->address + offset;
    job.fill.bytes = random_between(random, 1, 3000 / size) * size;
    random_fill(random, job.fill.pattern, size);
    for (uint32_t done = 0; done < job.fill.bytes; done += size)
        memcpy(memories->device_model + offset + done, job.fill.pattern, size);
    return job;
}

static void random_jobs_match_memcpy(void **state) {
    (void)state;
    static struct memories memories;
    static uint8_t seen[ARENA_BYTES];
    for (uint64_t seed = 0; seed < 6; seed++) {
        struct bench bench = bench_open(seed);
        struct random random = {seed};
        random_fill(&random, memories.device_model, ARENA_BYTES);
        random_fill(&random, memories.host, ARENA_BYTES);
        memcpy(memories.host_model, memories.host, ARENA_BYTES);
        memories.address = bench_buffer(&bench, memories.device_model, ARENA_BYTES);

        for (int batch = 0; batch < 6; batch++) {
            struct weft_job jobs[25];
            for (int i = 0; i < 25; i++) {
                jobs[i] = (random_chance(&random, 20) ? draw_fill : draw_transfer)(&random, &memories);
                bench_submit(&bench, &jobs[i], NULL, 0);
            }
            for (int i = 0; i < 25; i++) {
                assert_ptr_equal(bench_next(&bench), &jobs[i]);
                assert_int_equal(jobs[i].outcome.fault, WEFT_FAULT_NONE);
            }
            bench_read(&bench, memories.address, seen, ARENA_BYTES);
            assert_memory_equal(seen, memories.device_model, ARENA_BYTES);
            assert_memory_equal(memories.host, memories.host_model, ARENA_BYTES);
        }
        bench_close(&bench);
    }
}

static void a_transfer_larger_than_the_staging_ring_arrives_whole(void **state) {
    (void)state;
    enum {
        BYTES = (5 << 20) + 77
    };
    static uint8_t data[BYTES], seen[BYTES];
    struct bench bench = bench_open(0);
    random_fill(&(struct random){7}, data, BYTES);
    uint32_t address = bench_buffer(&bench, NULL, BYTES + 3) + 3;
    bench_write(&bench, address, data, BYTES);
    bench_read(&bench, address, seen, BYTES);
    assert_memory_equal(seen, data, BYTES);
    bench_close(&bench);
}

static void a_bus_error_fails_the_job_and_no_other(void **state) {
    (void)state;
    static uint8_t data[HALF_BYTES], seen[HALF_BYTES];
    for (uint64_t seed = 0; seed < 8; seed++) {
        struct bench bench = bench_open(seed);
        struct weft_transfer_end edge = {.address = weft_driver_shape(bench.driver)->memory_bytes - 5000};
        random_fill(&(struct random){seed}, data, sizeof data);
        struct weft_transfer_end inside = {.address = bench_buffer(&bench, data, sizeof data)};

        struct weft_job job =
            bench_linear(WEFT_JOB_COPY, seed % 2 ? edge : inside, seed % 2 ? inside : edge, 30000);
        bench_run(&bench, &job, WEFT_FAULT_BUS);
        bench_read(&bench, inside.address, seen, sizeof seen);
        assert_memory_equal(seen + 5000, data + 5000, sizeof data - 5000);
        bench_close(&bench);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_jobs_match_memcpy),
        cmocka_unit_test(a_transfer_larger_than_the_staging_ring_arrives_whole),
        cmocka_unit_test(a_bus_error_fails_the_job_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

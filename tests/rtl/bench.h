/* A simulated device under its driver, with no runtime and no compiler. A failure fails the cmocka test. */
#ifndef WEFT_TEST_BENCH_H
#define WEFT_TEST_BENCH_H

#include "base/random.h"
#include "runtime/driver/driver.h"
#include "sim/machine.h"
#include "tests/rtl/assembler.h"
#include "tests/support/check.h"

struct bench {
    struct weft_driver *driver;
    struct weft_transport *transport;
    struct weft_machine *machine;
};

/* A seed other than 0 stalls the buses at random and checks their protocol. */
struct weft_transport *bench_transport(uint64_t stall_seed);
struct bench bench_open(uint64_t stall_seed);
void bench_close(struct bench *bench);

void bench_submit(struct bench *bench, struct weft_job *job, const struct weft_job_wait *waits, size_t count);
struct weft_job *bench_next(struct bench *bench);
/* Runs one job, which must end with `fault`. */
void bench_run(struct bench *bench, struct weft_job *job, uint32_t fault);

struct weft_job bench_linear(enum weft_job_kind kind, struct weft_transfer_end target,
                             struct weft_transfer_end source, size_t bytes);
/* Allocates a buffer, and fills it from `data` if that is not NULL. */
uint32_t bench_buffer(struct bench *bench, const void *data, size_t bytes);
void bench_write(struct bench *bench, uint32_t address, const void *data, size_t bytes);
void bench_read(struct bench *bench, uint32_t address, void *data, size_t bytes);

enum {
    BENCH_ARGUMENTS = 4
};

struct bench_launch {
    struct weft_job job;
    uint32_t parameters[WEFT_PARAM_ARGUMENTS + BENCH_ARGUMENTS];
    uint32_t *arguments;
    struct weft_window window;
};

/* Uploads the program, and prepares a one-dimensional launch of it that sees all of global memory. */
void bench_prepare(struct bench *bench, struct bench_launch *launch, const struct program *program,
                   uint32_t groups, uint32_t group_size);
/* The largest work-group, which fills a unit. */
uint32_t bench_items(struct bench *bench);
/* Runs such a group for a context. Returns the bitwise or of the words that its items store in argument 0. */
uint32_t bench_or_of_items(struct bench *bench, const struct program *program, uint32_t owner);

#endif

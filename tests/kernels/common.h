/* What the kernel tests share. They run on devices of any shape, so they ask for their group sizes. */
#ifndef WEFT_TEST_KERNELS_COMMON_H
#define WEFT_TEST_KERNELS_COMMON_H

#include "base/random.h"
#include "tests/support/opencl.h"

/* No test asks for a larger group. */
enum {
    MOST_GROUP = 256
};

static inline size_t group_up_to(const struct fixture *fixture, size_t wanted) {
    size_t most = device_number(fixture, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    return wanted < most ? wanted : most;
}

static inline void fill_numbers(uint32_t *numbers, size_t count, uint32_t bound, uint64_t seed) {
    struct random random = {seed};
    for (size_t i = 0; i < count; i++)
        numbers[i] = random_below(&random, bound);
}

#define run_on_device(tests) cmocka_run_group_tests(tests, fixture_setup, fixture_teardown)

#endif

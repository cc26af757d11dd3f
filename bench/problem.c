/* Builds the arrays of a problem, and compares a device's output with the answer. */
#include "bench/problem.h"

#include "base/random.h"
#include "bench/host.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void set_range(struct problem *problem, size_t width, size_t height, size_t group_width) {
    problem->global[0] = width;
    problem->global[1] = height;
    problem->local[0] = width < group_width ? width : group_width;
    problem->local[1] = height > 1 ? group_width : 1;
}

void *add_words(struct problem *problem, size_t count) {
    assert(problem->array_count < PROBLEM_MOST_ARRAYS);
    problem->arrays[problem->array_count].bytes = 4 * count;
    return problem->arrays[problem->array_count++].data = host_allocate(4 * count);
}

uint32_t *add_numbers(struct problem *problem, size_t count, uint32_t least, uint32_t most) {
    struct random random = {problem->array_count};
    uint32_t *numbers = add_words(problem, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = random_between(&random, least, most);
    return numbers;
}

float *add_floats(struct problem *problem, size_t count) {
    struct random random = {problem->array_count};
    float *floats = add_words(problem, count);
    for (size_t i = 0; i < count; i++)
        floats[i] = (float)random_below(&random, 8);
    return floats;
}

float *add_reals(struct problem *problem, size_t count, float least, float most) {
    struct random random = {problem->array_count};
    float *reals = add_words(problem, count);
    for (size_t i = 0; i < count; i++)
        reals[i] = least + (most - least) * (float)random_below(&random, 1 << 24) / (1 << 24);
    return reals;
}

bool problem_is_solved(const struct problem *problem, const void *output) {
    if (problem->tolerance == 0)
        return memcmp(output, problem->arrays[0].data, problem->arrays[0].bytes) == 0;
    const float *seen = output, *expected = problem->arrays[0].data;
    for (size_t i = 0; i < problem->arrays[0].bytes / sizeof(float); i++)
        if (isnan(seen[i]) || fabsf(seen[i] - expected[i]) > problem->tolerance)
            return false;
    return true;
}

void problem_free(struct problem *problem) {
    for (unsigned i = 0; i < problem->array_count; i++)
        free(problem->arrays[i].data);
}

/* Random kernels give the same output on Weft and on PoCL's CPU device.
   usage: test_kernels_generated [FIRST-SEED [COUNT]] */
#include "tests/kernels/common.h"
#include "tests/kernels/generator/generator.h"
#include "tests/support/seeds.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GROUPS = 3
};

static struct seeds seeds = {.first = 1, .count = 16};

struct output {
    uint32_t words[GROUPS * GENERATED_MOST_GROUP * GENERATED_OUTPUT_WORDS];
};

static struct output run_generated(const struct fixture *fixture, const char *source, const char *options,
                                   uint64_t seed, size_t group) {
    struct random random = {seed};
    struct output output;
    uint32_t input[GENERATED_INPUT_WORDS];
    random_fill(&random, input, sizeof input);
    random_fill(&random, &output, sizeof output);
    cl_program program = build_program(fixture, source, options);
    run_kernel_named(fixture, program, "generated", RANGE(GROUPS * group, group),
                     ARGUMENTS(ARRAY(output.words), ARRAY(input)));
    assert_cl(clReleaseProgram(program));
    return output;
}

static void random_kernels_agree_with_pocl(void **state) {
    (void)state;
    static const size_t group_sizes[] = {GENERATED_MOST_GROUP, 5, 16, 27};
    struct fixture weft, pocl;
    fixture_open(&weft, CL_DEVICE_TYPE_ACCELERATOR);
    fixture_open(&pocl, CL_DEVICE_TYPE_CPU);
    for (uint64_t seed = seeds.first; seed < seeds.first + seeds.count; seed++) {
        char *source = generate_kernel(seed);
        assert_non_null(source);
        size_t group = group_up_to(&weft, group_sizes[seed % COUNT(group_sizes)]);
        /* With its optimizer on, PoCL 3.1 gets some of these kernels wrong, such as that of seed 115. */
        struct output expected = run_generated(&pocl, source, "-w -cl-opt-disable", seed, group);
        struct output seen = run_generated(&weft, source, "-w", seed, group);
        if (memcmp(&seen, &expected, sizeof seen) != 0)
            fprintf(stderr, "%s\nSeed %" PRIu64 ", in groups of %zu, differs.\n", source, seed, group);
        assert_memory_equal(&seen, &expected, sizeof seen);
        free(source);
    }
    fixture_close(&pocl);
    fixture_close(&weft);
}

int main(int argc, char **argv) {
    seeds_from_arguments(&seeds, argc, argv);
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_kernels_agree_with_pocl)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

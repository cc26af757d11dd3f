/* Compiles and runs the two forms of generated kernels. */
#include "tests/kernels/generator/compare.h"

#include "tests/kernels/common.h"
#include "tests/kernels/generator/host.h"
#include "tests/support/shell.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void save(const char *name, const void *data, size_t bytes) {
    FILE *file = fopen(name, "w");
    assert_true(file && fwrite(data, bytes, 1, file) && !fclose(file));
}

/* The caller frees the source. */
static char *save_program(const char *name, struct seeds seeds, enum generated_size size,
                          enum generated_language language) {
    char *source = generate_program(seeds, size, language);
    assert_non_null(source);
    save(name, source, strlen(source));
    return source;
}

static struct generated_run draw_run(const struct fixture *fixture, uint64_t seed) {
    static const size_t group_sizes[] = {16, 5, 27, 1, 16, 5, 12, GENERATED_MOST_GROUP};
    static const uint32_t edges[] = {0, 1, UINT32_MAX, 1u << 31, INT32_MAX, 0x8000, 0x80};
    struct generated_run run = {.group_size =
                                    group_up_to(fixture, group_sizes[seed % WEFT_COUNT(group_sizes)])};
    struct random random = {~seed};
    random_fill(&random, run.input, sizeof run.input);
    for (size_t i = 0; i < WEFT_COUNT(run.output); i++)
        run.output[i] = random_chance(&random, 25) ? RANDOM_PICK(&random, edges) : random_u32(&random);
    return run;
}

static bool agrees(const struct fixture *fixture, cl_program program, uint64_t seed,
                   struct generated_run *run, FILE *results) {
    char name[40];
    snprintf(name, sizeof name, "generated_%" PRIu64, seed);
    run_kernel_named(fixture, program, name,
                     RANGE((size_t)GENERATED_GROUPS * run->group_size, run->group_size),
                     ARGUMENTS(ARRAY(run->output), ARRAY(run->input)));
    struct generated_run expected;
    assert_true(fread(&expected, sizeof expected, 1, results));
    for (size_t i = 0; i < WEFT_COUNT(run->output); i++)
        if (run->output[i] != expected.output[i]) {
            print_error("Seed %" PRIu64 ", in groups of %u: word %zu is %#x, not %#x.\n", seed,
                        run->group_size, i, run->output[i], expected.output[i]);
            return false;
        }
    return true;
}

unsigned count_wrong_kernels(const struct fixture *fixture, struct seeds seeds, enum generated_size size,
                             const char *options) {
    struct generated_run *runs = test_calloc(seeds.count, sizeof *runs);
    for (uint64_t i = 0; i < seeds.count; i++)
        runs[i] = draw_run(fixture, seeds.first + i);
    save("runs", runs, seeds.count * sizeof *runs);
    free(save_program("host.c", seeds, size, GENERATED_FOR_HOST));
    run_shell(0, "'" WEFT_HOST_COMPILER "' -w -fwrapv -fsigned-char -ffp-contract=off -I '" WEFT_ROOT
                 "' -o host host.c '" WEFT_ROOT
                 "/tests/kernels/generator/host.c' -lm && ./host < runs > results");

    char *source = save_program("device.cl", seeds, size, GENERATED_FOR_DEVICE);
    cl_program program = build_program(fixture, source, options);
    FILE *results = fopen("results", "r");
    assert_non_null(results);
    unsigned wrong = 0;
    for (uint64_t i = 0; i < seeds.count; i++)
        wrong += !agrees(fixture, program, seeds.first + i, &runs[i], results);
    fclose(results);
    assert_cl(clReleaseProgram(program));
    free(source);
    test_free(runs);
    return wrong;
}

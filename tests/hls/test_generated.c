/* Random kernels give the same output as pipelines as their plain C does on the host.
   usage: test_hls_generated [FIRST-SEED [COUNT]] */
#include "tests/kernels/generator/compare.h"
#include "tests/support/shell.h"

#include <sys/param.h>

enum {
    KERNELS_A_PROGRAM = 10 /* they share the fixed cost of a model's build */
};

static struct seeds seeds = {.first = 1, .count = 1};

static void random_kernels_agree_with_the_host(void **state) {
    (void)state;
    struct fixture fixture;
    fixture_open(&fixture, CL_DEVICE_TYPE_ACCELERATOR);
    unsigned wrong = 0;
    for (uint64_t done = 0; done < seeds.count; done += KERNELS_A_PROGRAM) {
        struct seeds some = {seeds.first + done, MIN(seeds.count - done, KERNELS_A_PROGRAM)};
        wrong += count_wrong_kernels(&fixture, some, GENERATED_SMALL, "-w -weft-hls");
    }
    fixture_close(&fixture);
    assert_int_equal(wrong, 0);
}

int main(int argc, char **argv) {
    seeds_from_arguments(&seeds, argc, argv);
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_kernels_agree_with_the_host)};
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

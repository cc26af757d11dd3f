/* Random kernels give the same output on the SIMT unit as their plain C does on the host.
   usage: test_kernels_generated [FIRST-SEED [COUNT]] */
#include "tests/kernels/generator/compare.h"
#include "tests/support/shell.h"

enum {
    KERNELS_IN_A_PROGRAM = 12
};

static struct seeds seeds = {.first = 0, .count = 36};

/* A seed's options are the same in whatever range it comes. */
static void random_kernels_agree_with_the_host(void **state) {
    (void)state;
    struct fixture fixture;
    fixture_open(&fixture, CL_DEVICE_TYPE_ACCELERATOR);
    unsigned wrong = 0;
    for (uint64_t first = seeds.first, end = first + seeds.count; first < end;) {
        uint64_t program = first / KERNELS_IN_A_PROGRAM, next = (program + 1) * KERNELS_IN_A_PROGRAM;
        wrong += count_wrong_kernels(&fixture, (struct seeds){first, (next < end ? next : end) - first},
                                     GENERATED_LARGE, program % 8 == 2 ? "-w -cl-opt-disable" : "-w");
        first = next;
    }
    fixture_close(&fixture);
    assert_int_equal(wrong, 0);
}

int main(int argc, char **argv) {
    seeds_from_arguments(&seeds, argc, argv);
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_kernels_agree_with_the_host)};
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

/* The simulator gives an idle device no edges, and starts its registers at zero. Neither may show: on the
   checked model, with every edge taken and registers that start at random, a program passes and has the same
   stamps. */
#include "tests/support/shell.h"

#include <stdlib.h>

static void compare_stamps(const char *command) {
    setenv("COMMAND", command, 1);
    run_shell(0, "PATH=$PROGRAMS:$PATH WEFT_TRACE=skipping.json sh -c \"$COMMAND\"");
    run_shell(0,
              "PATH=$PROGRAMS:$PATH WEFT_TRACE=clocked.json OCL_ICD_VENDORS=$CHECKED WEFT_TEST_CLOCK_IDLE=1 "
              "sh -c \"$COMMAND\"");
    run_shell(0, "grep -q '\"dur\":' skipping.json && diff skipping.json clocked.json");
}

static void with_one_device(void **state) {
    (void)state;
    compare_stamps("test_runtime_time");
}

static void while_one_device_waits_for_another(void **state) {
    (void)state;
    compare_stamps("WEFT_DEVICES=sim,sim test_runtime_graph");
}

static void after_faults(void **state) {
    (void)state;
    compare_stamps("WEFT_MAX_CYCLES=200000 test_runtime_faults");
}

static void with_slots(void **state) {
    (void)state;
    compare_stamps("slots_timeline");
    compare_stamps("test_slots_kernels");
    compare_stamps("test_slots_faults");
    /* A memory draws its stalls at each edge, so this has other stamps, and only the twin can be compared. */
    run_shell(
        0,
        "WEFT_SIM_STALL_SEED=3 OCL_ICD_VENDORS=$CHECKED WEFT_TEST_CLOCK_IDLE=1 \"$PROGRAMS/slots_timeline\"");
}

static void with_pipelines(void **state) {
    (void)state;
    compare_stamps("WEFT_DEVICES=sim:$PIPELINES test_hls_library");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_one_device), cmocka_unit_test(while_one_device_waits_for_another),
        cmocka_unit_test(after_faults),    cmocka_unit_test(with_slots),
        cmocka_unit_test(with_pipelines),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

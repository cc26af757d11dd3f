/* What takes a process of its own to see: settings, repeatable time and output. */
#include "tests/support/shell.h"

#include <stdlib.h>
#include <string.h>

/* The scenarios leave objects unreleased on purpose. */
#define RUN " ASAN_OPTIONS=detect_leaks=0 \"$SCENARIOS\" "
#define EXEC(options) " ASAN_OPTIONS=detect_leaks=0 weft exec " options " \"$SCENARIOS\" "

static void assert_same_stamps(const char *devices) {
    setenv("WEFT_DEVICES", devices, 1);
    char *first = strdup(run_shell(0, RUN "stamps"));
    assert_contains(first, " polls\n");
    assert_string_equal(run_shell(0, RUN "stamps"), first);
    assert_string_equal(run_shell(0, RUN "slow_stamps"), first);
    free(first);
    unsetenv("WEFT_DEVICES");
}

static void stamps_do_not_depend_on_the_hosts_pace(void **state) {
    (void)state;
    assert_same_stamps("sim");
    assert_same_stamps("sim,sim");
}

static void settings_choose_devices_and_names(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, RUN "list"), "Weft: 1 devices, 0 GPUs\n");
    assert_string_equal(
        run_shell(0, "WEFT_DEVICES='sim, sim' WEFT_DEVICE_TYPE=GPU WEFT_PLATFORM_NAME=Acme" RUN "list"),
        "Acme: 2 devices, 2 GPUs\n");
}

static void a_bad_setting_is_named(void **state) {
    (void)state;
    const char *cases[][3] = {
        {"WEFT_DEVICES=sim,abacus" RUN "list", "cannot open device \"abacus\"", "1 devices"},
        {"WEFT_DEVICES=,,,,,,,,,,,,,,,," RUN "list", "more than 16 devices", "0 devices"},
        {"WEFT_DEVICE_TYPE=fpga" RUN "list", "WEFT_DEVICE_TYPE is \"fpga\"", "0 devices"},
        {"WEFT_MAX_CYCLES=many" RUN "list", "WEFT_MAX_CYCLES is \"many\"", "0 devices"},
    };
    for (size_t i = 0; i < WEFT_COUNT(cases); i++) {
        const char *output = run_shell(0, cases[i][0]);
        assert_contains(output, cases[i][1]);
        assert_contains(output, cases[i][2]);
    }
}

static void host_arrays_are_written_back_whatever_is_set(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, RUN "unmapped_array"), "6 11 ");
    assert_string_equal(run_shell(0, "WEFT_SYNC_HOST_PTR=1" RUN "unmapped_array"), "6 11 ");
}

static void kernels_print_in_order_and_faults_go_to_stderr(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, RUN "print_and_fault 2>/dev/null"), "<0><1><2>");
    assert_shell_says(0, RUN "print_and_fault", "weft: kernel test failed: store to an address outside");
}

static void exec_fails_after_a_fault_in_any_process(void **state) {
    (void)state;
    assert_shell_says(1, EXEC("") "print_and_fault", "a kernel or a device failed");
    run_shell(1, EXEC("sh -c '\"$0\" \"$1\" & wait'") "print_and_fault");
    run_shell(0, EXEC("--expect-faults") "print_and_fault");
    run_shell(1, EXEC("--junit /dev/null") "print_and_fault");
    run_shell(0, EXEC("--expect-faults --junit /dev/null") "print_and_fault");
    run_shell(7, EXEC("sh -c '\"$0\" \"$1\"; exit 7'") "print_and_fault");
    assert_shell_says(0, "WEFT_SUPERVISOR=-1" RUN "print_and_fault", "cannot reach `weft exec`");
}

static void exec_names_the_setting_when_a_type_finds_nothing(void **state) {
    (void)state;
    assert_shell_says(0, EXEC("") "list", "`weft exec --device-type gpu` or WEFT_DEVICE_TYPE=gpu");
    assert_string_equal(run_shell(0, EXEC("--device-type gpu") "list"), "Weft: 1 devices, 1 GPUs\n");
}

static void a_program_ends_although_its_released_queue_is_busy(void **state) {
    (void)state;
    assert_shell_says(0, RUN "release_a_busy_queue", "the program has ended before kernel churn");
}

static void ctrl_c_ends_the_waits_of_a_program_that_handles_it(void **state) {
    (void)state;
    const char *output = run_shell(0, EXEC("--expect-faults") "interrupted_waits");
    assert_contains(output, "wait 1: -2\nwait 2: -2\n");
    assert_contains(output, "kernel churn failed: it was interrupted by Ctrl-C");
}

static void a_long_kernel_shows_progress(void **state) {
    (void)state;
    assert_shell_says(0, "WEFT_PROGRESS=1" RUN "endless_kernel", "weft: kernel churn: ");
}

static void memory_stays_flat(void **state) {
    (void)state;
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip_because("the sanitizers' allocators do not report through mallinfo2");
#endif
    assert_string_equal(run_shell(0, RUN "many_launches"), "the heap grew by little\n");
}

static void the_library_exports_only_what_a_loader_needs(void **state) {
    (void)state;
    assert_string_equal(run_shell(0, "nm -D --defined-only -j \"$(cat \"$OCL_ICD_VENDORS\")\" | grep -vE "
                                     "'^(xcl|xrt|weft_xrt_|cl.*Stream)'"),
                        "clGetExtensionFunctionAddress\nclGetPlatformInfo\nclIcdGetPlatformIDsKHR\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stamps_do_not_depend_on_the_hosts_pace),
        cmocka_unit_test(settings_choose_devices_and_names),
        cmocka_unit_test(a_bad_setting_is_named),
        cmocka_unit_test(host_arrays_are_written_back_whatever_is_set),
        cmocka_unit_test(kernels_print_in_order_and_faults_go_to_stderr),
        cmocka_unit_test(exec_fails_after_a_fault_in_any_process),
        cmocka_unit_test(exec_names_the_setting_when_a_type_finds_nothing),
        cmocka_unit_test(a_program_ends_although_its_released_queue_is_busy),
        cmocka_unit_test(ctrl_c_ends_the_waits_of_a_program_that_handles_it),
        cmocka_unit_test(a_long_kernel_shows_progress),
        cmocka_unit_test(memory_stays_flat),
        cmocka_unit_test(the_library_exports_only_what_a_loader_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* An exit releases a queue whose commands would show their results, but never end. */
#include "tests/support/shell.h"

/* Each waits some seconds by the clock, so they run together. */
static void programs_in_c_and_python_end(void **state) {
    (void)state;
    const char *output = run_shell(0, "timeout 100 \"$SCENARIOS\" exit_with_a_read_pending & "
                                      "timeout 100 /usr/bin/python3 \"$SCRIPT\" && wait $!");
    assert_contains(output, "no longer waiting for kernel churn");
    assert_contains(output, "the program has ended before kernel churn");
    assert_contains(output, "the program has ended before kernel spin");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(programs_in_c_and_python_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

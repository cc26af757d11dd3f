/* clinfo asks every query that it knows, and gets an answer to each. */
#include "tests/support/shell.h"

static void clinfo_reaches_its_end_with_no_error(void **state) {
    (void)state;
    const char *report = run_shell(0, "WEFT_DEVICES=sim,sim clinfo");
    assert_contains(report, "OpenCL 3.0 Weft");
    assert_contains(report, "Accelerator");
    assert_contains(report, "Preferred work group size multiple (kernel)");
    assert_contains(report, "ICD loader properties");
    /* It shows a failed query as <function:line: what : error N>, and a wrong size as "size mismatch". */
    assert_lacks(report, ": error ");
    assert_lacks(report, "<error");
    assert_lacks(report, "mismatch");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(clinfo_reaches_its_end_with_no_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

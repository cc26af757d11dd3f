/* A test program's exit status tells a pass, a skip and a failure apart. The program runs itself, with a
   letter for each case: p passes, s skips and f fails. A leading x also filters out the cases that fail. */
#include "tests/support/shell.h"

#include <stdlib.h>

static void passes(void **state) {
    (void)state;
}

static void skips(void **state) {
    (void)state;
    skip_because("it was asked to");
}

static void fails(void **state) {
    (void)state;
    fail();
}

static int run_cases(const char *letters) {
    static const struct CMUnitTest cases[] = {
        ['p'] = cmocka_unit_test(passes), ['s'] = cmocka_unit_test(skips), ['f'] = cmocka_unit_test(fails)};
    if (*letters == 'x') {
        cmocka_set_skip_filter("fails");
        letters++;
    }
    int failures = 0;
    for (; *letters; letters++)
        failures += _cmocka_run_group_tests("case", &cases[(int)*letters], 1, NULL, NULL);
    return failures;
}

static void one_skipped_case_shows(void **state) {
    (void)state;
    run_shell(0, "\"$SELF\" pp");
    assert_shell_says(77, "\"$SELF\" psp", "Skipped skips: it was asked to\n");
    assert_shell_says(77, "\"$SELF\" xpf", "Skipped the cases fails\n");
}

static void a_skip_hides_no_failure(void **state) {
    (void)state;
    run_shell(1, "\"$SELF\" sf");
    run_shell(1, "\"$SELF\" fs");
    run_shell(1, "\"$SELF\" $(printf 'f%.0s' $(seq 77))");
    run_shell(1, "\"$SELF\" $(printf 'f%.0s' $(seq 256))");
}

int main(int argc, char **argv) {
    if (argc > 1)
        return run_cases(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_skipped_case_shows),
        cmocka_unit_test(a_skip_hides_no_failure),
    };
    setenv("SELF", argv[0], 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

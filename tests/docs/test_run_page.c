/* run-page fails a page that is wrong. */
#include "tests/support/shell.h"

#define RUN(page) "printf '" page "' >page.md && run-page page.md"

static void commands_share_a_shell(void **state) {
    (void)state;
    run_shell(
        0, RUN("```sh\nword=one\n```\nfalse\n```c\nfalse\n```\n```sh\necho $word \\\\\n  two >words\n```\n"));
    assert_string_equal(run_shell(0, "cat words"), "one two\n");
}

static void a_failed_command_is_named(void **state) {
    (void)state;
    assert_shell_says(1, RUN("```sh\ntrue\nfalse\ntrue\n```\n"), "page.md:3: it ended with status 1");
    assert_shell_says(1, RUN("```console\n$ false\n```\n"), "page.md:2: it ended");
    assert_shell_says(1, RUN("Only prose.\n"), "shows no command");
}

static void shown_output_must_appear_in_order(void **state) {
    (void)state;
    run_shell(0, RUN("```console\n$ echo a 12 b c; false\na   7\n...\nc\n```\n"));
    assert_shell_says(1, RUN("```console\n$ echo a b\nb\na\n```\n"), "the output lacks: a");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_share_a_shell),
        cmocka_unit_test(a_failed_command_is_named),
        cmocka_unit_test(shown_output_must_appear_in_order),
    };
    return cmocka_run_group_tests(tests, scratch_folder_setup, scratch_folder_teardown);
}

/* Runs shell commands from cmocka tests. */
#ifndef WEFT_TEST_SHELL_H
#define WEFT_TEST_SHELL_H

#include "tests/support/check.h"

/* Fails the test unless the command ends with that status. Returns what it wrote to standard output and
   standard error, which lasts until the next call. */
const char *run_shell(int status, const char *command);

/* Fails the test unless the command ends with that status, and its output holds that text. */
#define assert_shell_says(status, command, text) assert_contains(run_shell(status, command), text)

/* For cmocka: makes an empty folder the working directory, and removes it again. */
int scratch_folder_setup(void **state);
int scratch_folder_teardown(void **state);
#define IN_NEW_FOLDER(test)                                                                                  \
    cmocka_unit_test_setup_teardown(test, scratch_folder_setup, scratch_folder_teardown)

#endif

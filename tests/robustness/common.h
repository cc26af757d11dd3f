/* What these tests share. They run in a scratch folder that holds a copy of the kernel `lookup`, with
   `weft` and `lookup_host` on the PATH. */
#ifndef WEFT_TEST_ROBUSTNESS_H
#define WEFT_TEST_ROBUSTNESS_H

#include "tests/support/opencl.h"
#include "tests/support/shell.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Every test that gets as far as a model links these same files, so that the cache has it. */
#define LINK "weft link --quick kernel.xml lookup.cfg lookup.v "

static inline int enter_kernel_folder(void **state) {
    if (scratch_folder_setup(state))
        return -1;
    run_shell(0, "cp \"$ROBUSTNESS\"/kernel/* \"$ROBUSTNESS\"/stored/lookup.cl . && mkdir tmp");
    char *own_tmpdir = realpath("tmp", NULL);
    setenv("OWN_TMPDIR", own_tmpdir, true);
    free(own_tmpdir);
    return 0;
}

#define WITH_KERNEL(test) cmocka_unit_test_setup_teardown(test, enter_kernel_folder, scratch_folder_teardown)

/* A shell command, what it must end with, and what it must say. */
struct trial {
    const char *command;
    int status;
    const char *text;
};

static inline void run_trials(const struct trial *trials, size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_shell_says(trials[i].status, trials[i].command, trials[i].text);
}

#endif

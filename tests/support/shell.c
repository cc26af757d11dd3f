/* Captures a command's output, and gives it a folder to work in. */
#include "tests/support/shell.h"

#include "base/folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

const char *run_shell(int status, const char *command) {
    static char *output;
    static size_t capacity;
    char *merged;
    assert_true(asprintf(&merged, "exec 2>&1 </dev/null; %s", command) > 0);
    FILE *pipe = popen(merged, "r");
    free(merged);
    assert_non_null(pipe);
    const char *text = getdelim(&output, &capacity, '\0', pipe) > 0 ? output : "";
    int ending = pclose(pipe);
    if (!WIFEXITED(ending) || WEXITSTATUS(ending) != status)
        fail_showing(text, "expected exit status %d, but got %s %d and the output above, from: %s", status,
                     WIFEXITED(ending) ? "status" : "signal",
                     WIFEXITED(ending) ? WEXITSTATUS(ending) : WTERMSIG(ending), command);
    return text;
}

int scratch_folder_setup(void **state) {
    const char *parent = getenv("TMPDIR");
    char *folder;
    if (asprintf(&folder, "%s/weft test XXXXXX", parent && *parent ? parent : "/tmp") < 0)
        return -1;
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

int scratch_folder_teardown(void **state) {
    int failed = chdir("/") || !weft_remove_folder(*state);
    free(*state);
    return failed;
}

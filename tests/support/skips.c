/* Makes a cmocka program tell CTest of skipped cases, which cmocka counts as passed. The linker puts these
   functions around main and around cmocka's two ways to skip. */
#include "tests/support/check.h"

#include <stdbool.h>
#include <stdlib.h>

int __real_main(int argc, char **argv);
void __real__skip(const char *file, int line);
void __real_cmocka_set_skip_filter(const char *pattern);

static bool has_skipped;

void __wrap__skip(const char *file, int line) {
    has_skipped = true;
    __real__skip(file, line);
}

void __wrap_cmocka_set_skip_filter(const char *pattern) {
    has_skipped = true;
    print_message("Skipped the cases %s\n", pattern);
    __real_cmocka_set_skip_filter(pattern);
}

/* main returns the number of failures, which must not pass for a skip or, cut to eight bits, for success. */
int __wrap_main(int argc, char **argv) {
    int status = __real_main(argc, argv);
    if (status == 0)
        return has_skipped ? SKIPPED_STATUS : EXIT_SUCCESS;
    return status == SKIPPED_STATUS || (uint8_t)status == 0 ? EXIT_FAILURE : status;
}

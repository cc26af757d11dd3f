/* Linked into everything under WEFT_COVERAGE, for the processes whose counts gcov would lose or spoil. */
#include <stdbool.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

void __gcov_dump(void);
_Noreturn void __real__exit(int status);

/* Forked helpers end this way, which runs no destructor. */
_Noreturn void __wrap__exit(int status) {
    __gcov_dump();
    __real__exit(status);
}

/* Under a limit on the size of files, a process would cut short the counts of all the others. */
__attribute__((constructor)) static void write_no_counts_under_a_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        setenv("GCOV_PREFIX", "/dev/null", true);
        setenv("GCOV_ERROR_FILE", "/dev/null", true);
    }
}

/* Another user may not write the counts, and gcov would say so in the output that a test compares. */
__attribute__((constructor)) static void set_the_counts_of_another_user_aside(void) {
    if (access(WEFT_BUILD_FOLDER, W_OK) != 0)
        setenv("GCOV_PREFIX", "/dev/shm/weft-coverage", true);
}

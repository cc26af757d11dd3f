/* Catches what the runtime writes to standard error, for the tests of its log. */
#ifndef WEFT_TEST_CAPTURE_H
#define WEFT_TEST_CAPTURE_H

#include "tests/support/check.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static int real_stderr = -1;

static inline void capture_begin(void) {
    int file = memfd_create("stderr", MFD_CLOEXEC);
    assert_int_equal(fcntl(file, F_SETFL, O_APPEND), 0);
    real_stderr = dup(STDERR_FILENO);
    dup2(file, STDERR_FILENO);
    close(file);
}

/* The text so far, which lasts until the next call. */
static inline const char *captured(void) {
    static char text[1 << 20];
    ssize_t bytes = pread(STDERR_FILENO, text, sizeof text - 1, 0);
    text[bytes > 0 ? bytes : 0] = '\0';
    return text;
}

static inline const char *capture_end(void) {
    const char *text = captured();
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    return text;
}

#endif

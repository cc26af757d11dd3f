/* The modes of the kernel in subject.sv, and a way to run it under `weft exec`. */
#ifndef WEFT_TEST_SUBJECT_H
#define WEFT_TEST_SUBJECT_H

#include "tests/support/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum mode {
    WORKS,
    STARVES_WRITE,
    REFUSES_RESPONSE,
    REFUSES_DATA,
    JAMS_STREAM,
    DONE_BEFORE_ADDRESS,
    DONE_BEFORE_DATA,
    DONE_BEFORE_RESPONSE,
    TELLS_TIME,
    /* The waits that never end. */
    STUCK,
    TIMEOUT_IN_OTHER_STATE,
    CIRCLES,
    PACED_BY_COUNTER,
    /* Those that do. */
    COUNTS,
    LAST_WAIT = COUNTS + 11,
};

/* `before` is the start of the command, such as "WEFT_CHECK=1 weft exec". A wait lasts some 40,000 cycles. */
static inline const char *run_subject(int status, const char *before, unsigned mode) {
    char command[512];
    snprintf(command, sizeof command, "%s stalls_host %u 40000", before, mode);
    return run_shell(status, command);
}

static inline unsigned long long number_after(const char *text, const char *words) {
    assert_contains(text, words);
    return strtoull(strstr(text, words) + strlen(words), NULL, 10);
}

#endif

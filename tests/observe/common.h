/* What the tests of the observers share. They run scene.c through a shell, in a scratch folder. */
#ifndef WEFT_TEST_OBSERVE_H
#define WEFT_TEST_OBSERVE_H

#include "tests/support/shell.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EVENT_FAILED = 3 /* scene's exit status */
};

/* The number that follows `label` in `text`. */
static inline int64_t number_after(const char *text, const char *label) {
    assert_contains(text, label);
    return strtoll(strstr(text, label) + strlen(label), NULL, 10);
}

/* The START, in cycles, and the duration that scene printed for a command. */
static inline int64_t printed_start(const char *text, const char *name) {
    assert_contains(text, name);
    return number_after(strstr(text, name), " start ");
}

static inline int64_t printed_cycles(const char *text, const char *name) {
    assert_contains(text, name);
    return number_after(strstr(text, name), " cycles ");
}

#endif

/* Assertions that show the whole text when they fail. */
#include "tests/support/check.h"

#include <stdio.h>
#include <string.h>

void show_text(const char *text) {
    fflush(stdout);
    fprintf(stderr, "%s\n", text);
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_showing(text, "the text above lacks \"%s\"", part);
}

void assert_lacks(const char *text, const char *part) {
    if (strstr(text, part))
        fail_showing(text, "the text above holds \"%s\"", part);
}

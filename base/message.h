/* Error messages that travel up to whoever can show them. */
#ifndef WEFT_MESSAGE_H
#define WEFT_MESSAGE_H

#include <stdbool.h>

enum {
    WEFT_MESSAGE_BYTES = 768
};

/* Why something failed, as a sentence for the user. */
struct weft_message {
    char text[WEFT_MESSAGE_BYTES];
};

/* Formats `message` and returns false, so that a failing function can end with it. */
bool weft_fail(struct weft_message *message, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For text that is not itself a failure, or only a part of one. */
struct weft_message weft_compose(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif

/* Formats error messages. */
#include "base/message.h"

#include <stdarg.h>
#include <stdio.h>

bool weft_fail(struct weft_message *message, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
    return false;
}

struct weft_message weft_compose(const char *format, ...) {
    struct weft_message message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    return message;
}

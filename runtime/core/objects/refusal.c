/* Keeps the sentence of each thread's latest refusal. */
#include "runtime/core/objects/refusal.h"

#include <stdarg.h>
#include <stdio.h>

bool weft_refusals_are_kept;
_Thread_local struct weft_refusal weft_last_refusal;

void weft_refusal_keep(cl_int code, const char *format, ...) {
    struct weft_refusal refusal = {.code = code}; /* the values may quote the last sentence */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal.sentence, sizeof refusal.sentence, format, arguments);
    va_end(arguments);
    weft_last_refusal = refusal;
}

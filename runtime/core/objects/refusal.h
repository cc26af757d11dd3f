/* Puts a sentence beside each error code that the runtime returns. The thread keeps its latest one, for the
   log to print when the call ends. With the log off, the sentence's values are not even evaluated. */
#ifndef WEFT_REFUSAL_H
#define WEFT_REFUSAL_H

#include "base/message.h"

#include <CL/cl.h>

/* Is `code`. The rest is a format and its values, which say what was wrong without naming the call. */
#define WEFT_REFUSAL(code, ...)                                                                              \
    (weft_refusals_are_kept ? weft_refusal_keep(code, __VA_ARGS__) : (void)0, code)

#define WEFT_REFUSE_IF(condition, code, ...)                                                                 \
    do {                                                                                                     \
        if (condition)                                                                                       \
            return WEFT_REFUSAL(code, __VA_ARGS__);                                                          \
    } while (0)

/* As in WEFT_NO_MEMORY("a copy of %zu bytes", bytes). */
#define WEFT_NO_MEMORY(...)                                                                                  \
    WEFT_REFUSAL(CL_OUT_OF_HOST_MEMORY, "the host has no memory left for " __VA_ARGS__)

/* Passes on an error, which has its sentence already. */
#define WEFT_TRY(call)                                                                                       \
    do {                                                                                                     \
        cl_int refused = call;                                                                               \
        if (refused)                                                                                         \
            return refused;                                                                                  \
    } while (0)

struct weft_refusal {
    cl_int code;
    char sentence[2 * WEFT_MESSAGE_BYTES];
};

/* Set once, before the first call. */
extern bool weft_refusals_are_kept;
extern _Thread_local struct weft_refusal weft_last_refusal;

__attribute__((cold, format(printf, 2, 3))) void weft_refusal_keep(cl_int code, const char *format, ...);

#endif

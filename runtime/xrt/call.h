/* How the functions of weft_xrt.h begin and end. */
#ifndef WEFT_XRT_CALL_H
#define WEFT_XRT_CALL_H

#include "runtime/entry.h"
#include "runtime/xrt/objects.h"

#pragma GCC visibility push(default)
#include "runtime/xrt/include/xrt/weft_xrt.h"
#pragma GCC visibility pop

/* XRT's errors are sentences, so from its first call on they are kept. */
#define WEFT_XRT_ENTER()                                                                                     \
    WEFT_ENTER();                                                                                            \
    weft_xrt_keep_sentences()
void weft_xrt_keep_sentences(void);

/* The whole body of such a function, whose work is an expression that gives the core's kind of status. */
#define WEFT_XRT_RETURN(work)                                                                                \
    WEFT_XRT_ENTER();                                                                                        \
    return weft_xrt_errno(work)
int weft_xrt_errno(cl_int status);

#define WEFT_XRT_REQUIRE(handle, kind, noun)                                                                 \
    WEFT_REFUSE_IF(!weft_is(handle, kind), CL_INVALID_VALUE, "the %s is %s", noun,                           \
                   (handle) ? "no such handle, or has been closed" : "empty")

/* Waits until the event has ended, or so much of the device's time has passed; 0 sets no limit. */
void weft_xrt_await(cl_event event, uint64_t milliseconds);
/* Waits, and gives the event's failure, or else that of an earlier run which nobody can ask about any more.
 */
cl_int weft_xrt_finish(cl_event event);
/* Finishes and releases the event of a command, unless `status` says that it was not enqueued. */
cl_int weft_xrt_complete(cl_int status, const cl_event *event);

/* Makes `*held` hold `object`, which may be NULL, in the place of what it held. */
#define WEFT_XRT_REPLACE(held, object)                                                                       \
    do {                                                                                                     \
        void *replaced = *(held);                                                                            \
        *(held) = weft_hold(object);                                                                         \
        weft_drop(replaced);                                                                                 \
    } while (0)

#endif

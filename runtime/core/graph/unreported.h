/* Most programs check no event. So a fault that a program has not learnt of from an event is kept with the
   queue, and fails the next call that blocks on that queue. */
#ifndef WEFT_UNREPORTED_H
#define WEFT_UNREPORTED_H

#include "runtime/core/graph/queue_state.h"

/* For a command that has just ended with an error. */
void weft_unreported_add(const struct weft_command *command);

/* These return the error for a blocking call, or CL_SUCCESS, and forget the faults that it stands for. The
   second is for a wait on one event, which does not speak for the commands that came after it, and which
   leaves them to the first as well if the event is a read's or a write's. It returns `status` instead, if
   that is an error. */
cl_int weft_unreported_take(cl_command_queue queue);
cl_int weft_unreported_take_before(cl_event event, cl_int status);

#endif

/* The last release of a queue acts as a wait for its commands, yet must not keep a program from ending. So it
   waits only for what the program could see with no further call, and the next call that could tell the
   difference waits for the rest. Both waits give up on a device that makes no progress, and the commands then
   go on in the background. */
#ifndef WEFT_RELEASED_H
#define WEFT_RELEASED_H

#include "runtime/core/graph/queue_state.h"

/* For a queue whose last reference is gone. Returns whether it has left commands for later. It does not wait
   for user events, which the same thread may be about to set. */
bool weft_released_wait(cl_command_queue queue);

/* Runs the commands that were left. */
void weft_released_catch_up(void);

#endif

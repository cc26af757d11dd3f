/* The program's waits: a run, and then what the program expects to see done when a wait returns. */
#ifndef WEFT_WAIT_H
#define WEFT_WAIT_H

#include "runtime/core/schedule/run.h"

void weft_wait(weft_goal reached, void *argument);
/* Gives up, and returns false, if the goal depends on a user event that is not set. */
bool weft_wait_if_possible(weft_goal reached, void *argument);

/* The events share a context. Fails if one of them did, or else with a fault before them that the program
   has not learnt of. */
cl_int weft_wait_for_events(const cl_event *events, cl_uint count);

/* Returns the event's status for a program that may be polling it. */
cl_int weft_poll(cl_event event);

#endif

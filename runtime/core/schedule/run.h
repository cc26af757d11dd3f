/* The only place where simulated time passes. Each of these may give up the lock for a while. */
#ifndef WEFT_RUN_H
#define WEFT_RUN_H

#include "runtime/core/graph/event.h"
#include "runtime/core/objects/lock.h"

/* Flushes every queue, and runs the devices until the goal is reached. */
void weft_run_until(weft_goal reached, void *argument);

/* The same, but returns false rather than wait for the program to set a user event. */
bool weft_run_towards(weft_goal reached, void *argument);

/* Runs the cards for a while: at most until the goal is reached, or they are idle. */
void weft_run_cards(weft_goal reached, void *argument);

/* Lets a fixed time pass for a program that is polling `event`: twice as much with each poll in a row. */
void weft_run_poll(cl_event event);

#endif

/* Runs the devices when no call of the program does: while a callback is awaited, a released queue is
 * overdue, or a card has work. */
#ifndef WEFT_BACKGROUND_H
#define WEFT_BACKGROUND_H

#include <stdbool.h>

/* Starts the thread, and returns whether it runs. A call that promises a callback asks this first. */
bool weft_background_start(void);

/* Starts the thread if it has something to do. */
void weft_background_check(void);

#endif

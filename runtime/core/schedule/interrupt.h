/* Ctrl-C under `weft exec`. A program such as Python acts on that signal only once its OpenCL call returns.
   So what was enqueued before the signal gets a moment to end, and then fails. */
#ifndef WEFT_INTERRUPT_H
#define WEFT_INTERRUPT_H

#include <stdbool.h>

/* To be called often while a thread waits. With `stalled`, only a user event could end the wait. */
void weft_interrupt_check(bool stalled);

#endif

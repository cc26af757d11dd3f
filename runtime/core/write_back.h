/* With WEFT_SYNC_HOST_PTR=1, each wait brings the arrays of CL_MEM_USE_HOST_PTR buffers up to date. */
#ifndef WEFT_WRITE_BACK_H
#define WEFT_WRITE_BACK_H

#include "runtime/core/command.h"

/* Comes before the wait, to hold on to buffers that the program has released. NULL if there is nothing to do.
 */
struct weft_command *weft_write_back_plan(cl_context context);
/* Comes after it, and takes over the command. */
void weft_write_back_run(struct weft_command *write_back);

#endif

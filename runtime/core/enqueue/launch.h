/* Turns a kernel, its present arguments and a range into a command. */
#ifndef WEFT_LAUNCH_H
#define WEFT_LAUNCH_H

#include "runtime/core/enqueue/queue.h"
#include "runtime/core/programs/kernel.h"

/* An unused dimension has offset 0 and sizes 1. */
struct weft_range {
    cl_uint dimensions;
    size_t offset[3], global[3];
    size_t local[3]; /* zeros leave the choice to the runtime */
};

/* The kernel is built for the queue's device, and the range is valid for it and not empty. */
cl_int weft_enqueue_launch(const struct weft_enqueue_args *args, cl_kernel kernel, struct weft_range range);
/* The same, but it leaves weft_enqueue to the caller. */
struct weft_command *weft_launch_create(const struct weft_enqueue_args *args, cl_kernel kernel,
                                        struct weft_range range);

#endif

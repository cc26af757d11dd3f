/* Turns a kernel, its present arguments and a range into a command. */
#ifndef WEFT_LAUNCH_H
#define WEFT_LAUNCH_H

#include "runtime/core/enqueue/queue.h"
#include "runtime/core/memory/windows.h"
#include "runtime/core/programs/kernel.h"
#include "runtime/core/schedule/printf.h"

/* An unused dimension has offset 0 and sizes 1. */
struct weft_range {
    cl_uint dimensions;
    size_t offset[3], global[3];
    size_t local[3]; /* zeros leave the choice to the runtime */
};

/* What a launch's command keeps, so that the kernel object is free to change. */
struct weft_kernel_run {
    struct weft_code *code; /* held through the access to its text, or with `call_body` */
    const struct weft_kernel_info *info;
    struct weft_printf output;
    struct weft_bound_buffer *buffers; /* one for each argument */
    struct weft_window *windows;       /* theirs, and room for that of the printf buffer */
    uint32_t window_count;
    uint32_t *call_body; /* for a slot */
    uint32_t parameters[];
};

/* The kernel is built for the queue's device, and the range is valid for it and not empty. */
cl_int weft_enqueue_launch(const struct weft_enqueue_args *args, cl_kernel kernel, struct weft_range range);

void weft_kernel_run_free(struct weft_command *command);

#endif

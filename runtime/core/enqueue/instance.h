/* What the commands for one instance of a slot's kernel share. */
#ifndef WEFT_INSTANCE_H
#define WEFT_INSTANCE_H

#include "runtime/core/enqueue/queue.h"
#include "runtime/core/programs/kernel.h"

struct weft_instance {
    struct weft_code *code;
    const struct weft_kernel_info *info;
    const struct weft_device_image *image;
    const struct weft_slot_kernel *kernel;
    uint32_t slot;
};

/* Refuses a kernel that is in no slot, or stands for several. */
cl_int weft_instance_find(cl_command_queue queue, cl_kernel kernel, struct weft_instance *instance);

/* Makes a command whose `slot_work` has that many words, all 0. Since the kernel may be at work on the
   buffers of its loan, the command counts as writing them; it has room for `more_buffers` besides. As
   weft_queue_create_command, it may be NULL or have failed. */
struct weft_command *weft_instance_command(const struct weft_enqueue_args *args,
                                           const struct weft_instance *instance, size_t words,
                                           size_t more_buffers);

#endif

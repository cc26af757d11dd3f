/* Finds the slot that a kernel object stands for, and begins commands for it. */
#include "runtime/core/enqueue/instance.h"

#include "runtime/core/enqueue/access.h"
#include "runtime/core/enqueue/released.h"
#include "runtime/core/programs/loans.h"
#include "runtime/core/programs/slot_code.h"

#include <stdlib.h>

cl_int weft_instance_find(cl_command_queue queue, cl_kernel kernel, struct weft_instance *instance) {
    const char *name = kernel->info->name;
    const struct weft_kernel_info *info = weft_kernel_info_for(kernel, queue->device);
    WEFT_REFUSE_IF(!info, CL_INVALID_PROGRAM_EXECUTABLE,
                   "kernel %.200s has not been built for the queue's device", name);
    struct weft_code *code = weft_program_executable(kernel->program, queue->device);
    WEFT_REFUSE_IF(!code->slots, CL_INVALID_KERNEL,
                   "kernel %.200s runs on the SIMT units, and has no registers", name);
    struct weft_slot_place place = weft_slot_code_place(code, info);
    uint32_t slots = 0;
    for (uint32_t slot = 0; slot < place.image->slot_count; slot++)
        slots |= (uint32_t)(place.image->slots[slot].kernel == place.index) << slot;
    slots = kernel->slots & slots ? kernel->slots & slots : slots;
    *instance = (struct weft_instance){code, info, place.image, &place.image->kernels[place.index],
                                       (uint32_t)__builtin_ctz(slots)};
    WEFT_REFUSE_IF(slots & (slots - 1), CL_INVALID_KERNEL,
                   "kernel %1$.200s has several instances; choose one, by a name such as %1$.200s:{%2$.200s}",
                   name, place.image->slots[instance->slot].name);
    return CL_SUCCESS;
}

struct weft_command *weft_instance_command(const struct weft_enqueue_args *args,
                                           const struct weft_instance *instance, size_t words,
                                           size_t more_buffers) {
    /* This lets other threads run, which may change the loan. Nothing later does: lent buffers have their
     * memory. */
    weft_released_catch_up();
    const struct weft_loan *loan =
        weft_loan_find(args->queue->device->hardware, instance->image, instance->slot);
    cl_uint lent = loan ? loan->lent.count : 0;
    struct weft_command *command =
        weft_command_create(args->queue->context, args->queue->device, args->type, lent + more_buffers);
    if (!command)
        return NULL;
    command->slot_work = calloc(1, sizeof *command->slot_work + words * sizeof(uint32_t));
    if (!command->slot_work) {
        weft_command_fail(command, WEFT_NO_MEMORY("a command's words"));
        return command;
    }
    command->slot_work->code = weft_hold(instance->code);
    command->slot_work->info = instance->info;
    for (cl_uint i = 0; i < lent; i++)
        weft_command_access_buffer(command, loan->lent.buffers[i],
                                   (struct weft_span){0, loan->lent.buffers[i]->bytes}, WEFT_ACCESS_CONST);
    return command;
}

/* Replaces the buffers that a kernel may reach without a call. The earlier ones stay held until the slot has
   let go of them. */
#include "runtime/core/enqueue/access.h"
#include "runtime/core/enqueue/call.h"
#include "runtime/core/enqueue/instance.h"
#include "runtime/core/enqueue/registers.h"
#include "runtime/core/enqueue/wait.h"
#include "runtime/core/programs/loans.h"

#include <CL/cl_ext_weft.h>
#include <string.h>

enum {
    DRAIN_CYCLES = 1 << 21 /* a slot gives up sooner */
};

static bool stands(const struct weft_loan *loan, cl_uint count, const cl_mem *buffers) {
    bool is_open = loan->is_open && loan->resets == weft_driver_resets(loan->hardware->driver);
    return count == loan->lent.count &&
           (!count || (is_open && !memcmp((const void *)buffers, (const void *)loan->lent.buffers,
                                          count * sizeof(cl_mem))));
}

static bool keeps_all_windows(const struct weft_lent *next, const struct weft_lent *earlier) {
    for (uint32_t i = 0; i < earlier->window_count; i++) {
        uint32_t j = 0;
        while (j < next->window_count &&
               memcmp(&next->windows[j], &earlier->windows[i], sizeof *next->windows) != 0)
            j++;
        if (j == next->window_count)
            return false;
    }
    return true;
}

static uint32_t body_words(const struct weft_instance *instance) {
    return WEFT_CALL_WORDS + WEFT_WINDOW_WORDS * instance->kernel->window_count + 1;
}

static cl_int describe(struct weft_command *command, const struct weft_instance *instance,
                       struct weft_lent *next, const struct weft_lent *earlier) {
    for (cl_uint i = 0; i < next->count; i++)
        next->bound[i].global_address = weft_command_access_buffer(
            command, next->buffers[i], (struct weft_span){0, next->buffers[i]->bytes}, WEFT_ACCESS_CONST);
    if (command->error)
        return command->error;
    struct weft_window_rules rules = {0};
    weft_call_adapt_rules(instance->kernel, &rules);
    WEFT_REFUSE_IF(!weft_windows_assign(next->bound, next->count, rules, next->windows, &next->window_count),
                   CL_MEM_OBJECT_ALLOCATION_FAILURE,
                   "the buffers do not fit in the addresses of kernel %.200s", instance->info->name);
    WEFT_REFUSE_IF(next->window_count > instance->kernel->window_count, CL_OUT_OF_RESOURCES,
                   "kernel %.200s can borrow %u buffers that do not overlap, and these are %u",
                   instance->info->name, instance->kernel->window_count, next->window_count);

    uint32_t *body = command->slot_work->words, words = body_words(instance);
    weft_call_put_limits(body, command->device->hardware->shape->simulated, true);
    /* The kernel works when the host tells it to, so no stillness and no length is a fault. */
    body[WEFT_CALL_MAX_CYCLES_LO] = body[WEFT_CALL_MAX_CYCLES_HI] = UINT32_MAX;
    body[WEFT_CALL_DEADLOCK_CYCLES] = 0;
    memcpy(body + WEFT_CALL_WORDS, next->windows, next->window_count * sizeof *next->windows);
    body[words - 1] = !next->count                       ? WEFT_LOAN_DRAINS | WEFT_LOAN_ENDS
                      : keeps_all_windows(next, earlier) ? 0
                                                         : WEFT_LOAN_DRAINS;
    command->job = (struct weft_job){.kind = WEFT_JOB_LEND,
                                     .call = {.image = instance->image,
                                              .slot = instance->slot,
                                              .max_cycles = DRAIN_CYCLES,
                                              .body = body,
                                              .body_words = words}};
    command->engines = weft_job_engines(&command->job);
    return CL_SUCCESS;
}

/* If the packet fails, the slot has either been reset or never seen it. */
static cl_int change(struct weft_loan *loan, cl_command_queue queue, const struct weft_instance *instance,
                     struct weft_lent *next) {
    struct weft_enqueue_args args = {queue, CL_COMMAND_LEND_BUFFERS_WEFT, .blocking = CL_TRUE};
    struct weft_command *command = weft_instance_command(&args, instance, body_words(instance), next->count);
    if (!command)
        return WEFT_NO_MEMORY("a command");
    if (!command->error)
        weft_command_fail(command, describe(command, instance, next, &loan->lent));
    cl_event event = weft_hold(command->event);
    cl_int status = weft_enqueue(&args, command);
    if (event->status == CL_COMPLETE) {
        struct weft_lent earlier = loan->lent;
        loan->lent = *next;
        *next = earlier;
        loan->is_open = true;
        loan->resets = weft_driver_resets(loan->hardware->driver);
    }
    weft_drop(event);
    return status;
}

static bool is_settled(void *loan) {
    return !((const struct weft_loan *)loan)->is_changing;
}

cl_int weft_lend_buffers(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_mem *buffers,
                         cl_ulong *addresses) {
    struct weft_instance instance;
    WEFT_TRY(weft_instance_find(queue, kernel, &instance));
    WEFT_REFUSE_IF(count >= WEFT_LIMIT_WINDOWS, CL_OUT_OF_RESOURCES, "a loan has fewer than %d buffers",
                   WEFT_LIMIT_WINDOWS);
    struct weft_loan *loan = weft_loan_obtain(queue->device->hardware, instance.image, instance.slot);
    struct weft_lent next;
    if (!loan || !weft_lent_create(&next, count, buffers))
        return WEFT_NO_MEMORY("a loan");
    weft_hold(instance.code);
    weft_hold(queue);
    while (loan->is_changing)
        weft_wait(is_settled, loan);
    loan->is_changing = true;
    cl_int status = stands(loan, count, buffers) ? CL_SUCCESS : change(loan, queue, &instance, &next);
    loan->is_changing = false;
    for (cl_uint i = 0; addresses && !status && i < count; i++)
        addresses[i] = loan->lent.bound[i].address;
    weft_lent_free(&next);
    weft_drop(queue);
    weft_drop(instance.code);
    return status;
}

/* Chooses the buffers for a slot's windows, and keeps those in shared memory alike on both sides. */
#include "runtime/xrt/loans.h"

#include "runtime/core/enqueue/registers.h"
#include "runtime/xrt/bo.h"
#include "runtime/xrt/kernel.h"
#include "runtime/xrt/transfer.h"

#include <sys/param.h>

struct loan {
    cl_uint count;
    struct weft_xrt_bo *bos[WEFT_DEVICE_IMAGE_MOST_PAIRS];
};

/* If they do not all fit, those go whose addresses were written to this slot longest ago, or never. */
static void choose(const struct weft_xrt_kernel *kernel, struct loan *loan) {
    struct weft_compute_unit unit = weft_xrt_first_unit(kernel);
    uint32_t room = MIN(weft_compute_unit_kernel(unit)->window_count, WEFT_COUNT(loan->bos));
    loan->count = 0;
    for (struct weft_xrt_bo *bo = LIST_FIRST(&kernel->device->addressed); bo; bo = LIST_NEXT(bo, link)) {
        if (loan->count < room) {
            loan->bos[loan->count++] = bo;
            continue;
        }
        struct weft_xrt_bo **oldest = loan->bos;
        for (struct weft_xrt_bo **other = loan->bos; other < loan->bos + loan->count; other++)
            oldest = (*other)->mentions[unit.slot] <= (*oldest)->mentions[unit.slot] ? other : oldest;
        if (loan->count && bo->mentions[unit.slot] > (*oldest)->mentions[unit.slot])
            *oldest = bo;
    }
    /* Other threads run while this one waits. */
    for (cl_uint i = 0; i < loan->count; i++)
        weft_hold(loan->bos[i]);
}

static void let_go(const struct loan *loan) {
    for (cl_uint i = 0; i < loan->count; i++)
        weft_drop(loan->bos[i]);
}

/* A call has its own windows, and a loan would wait behind it. */
static bool has_call(const struct weft_xrt_kernel *kernel) {
    for (const struct weft_command *command = TAILQ_FIRST(&kernel->device->queue->commands); command;
         command = TAILQ_NEXT(command, queue_link))
        if (command->event->type == CL_COMMAND_TASK &&
            command->job.call.slot == weft_xrt_first_unit(kernel).slot)
            return true;
    return false;
}

static cl_int refresh_shared(const struct loan *loan, bool fetches) {
    for (cl_uint i = 0; i < loan->count; i++)
        if (weft_xrt_bo_is_one_memory(loan->bos[i]))
            WEFT_TRY(weft_xrt_bo_refresh(loan->bos[i], fetches));
    return CL_SUCCESS;
}

static cl_int lend(const struct weft_xrt_kernel *kernel, const struct loan *loan) {
    cl_mem buffers[WEFT_COUNT(loan->bos)];
    cl_ulong addresses[WEFT_COUNT(loan->bos)];
    for (cl_uint i = 0; i < loan->count; i++)
        buffers[i] = loan->bos[i]->buffer;
    WEFT_TRY(weft_lend_buffers(kernel->device->queue, kernel->model, loan->count, buffers, addresses));
    struct weft_compute_unit unit = weft_xrt_first_unit(kernel);
    for (cl_uint i = 0; i < loan->count; i++)
        WEFT_REFUSE_IF(loan->bos[i]->mentions[unit.slot] && addresses[i] != loan->bos[i]->address,
                       CL_INVALID_OPERATION,
                       "kernel %.200s has addresses of %u bits, and a buffer's address takes 32",
                       kernel->model->info->name, weft_compute_unit_kernel(unit)->address_bits);
    return refresh_shared(loan, false);
}

void weft_xrt_note_call(const struct weft_xrt_run *run, uint32_t slot) {
    struct weft_xrt_device *device = run->kernel->device;
    device->call_mentions[slot] = ++device->mentions;
    for (uint32_t i = 0; i < run->call->info->argument_count; i++)
        if (run->arguments[i].bo)
            weft_xrt_whole_of(run->arguments[i].bo)->mentions[slot] = device->mentions;
}

/* The last call has left its buffers' addresses in the registers, and the host may start the kernel on them.
 */
static cl_int keep_addresses_of_call(struct weft_xrt_device *device, uint32_t slot) {
    uint64_t address = 0;
    for (struct weft_xrt_bo *next = LIST_FIRST(&device->unaddressed); next && device->call_mentions[slot];) {
        struct weft_xrt_bo *bo = next;
        next = LIST_NEXT(bo, link);
        if (bo->mentions[slot] == device->call_mentions[slot])
            WEFT_TRY(weft_xrt_bo_fix_address(bo, &address));
    }
    device->call_mentions[slot] = 0;
    return CL_SUCCESS;
}

cl_int weft_xrt_lend(struct weft_xrt_kernel *kernel, uint32_t value) {
    uint32_t slot = weft_xrt_first_unit(kernel).slot;
    if (has_call(kernel))
        return CL_SUCCESS;
    WEFT_TRY(keep_addresses_of_call(kernel->device, slot));
    struct weft_xrt_bo *named = weft_xrt_bo_at(kernel->device, value);
    if (named)
        named->mentions[slot] = ++kernel->device->mentions;
    if (LIST_EMPTY(&kernel->device->addressed))
        return CL_SUCCESS;
    struct loan loan;
    choose(kernel, &loan);
    cl_int status = lend(kernel, &loan);
    let_go(&loan);
    kernel->device->borrowers |= UINT32_C(1) << slot;
    return status;
}

cl_int weft_xrt_show_shared(struct weft_xrt_kernel *kernel) {
    if (!(kernel->device->borrowers >> weft_xrt_first_unit(kernel).slot & 1))
        return CL_SUCCESS;
    struct loan loan;
    choose(kernel, &loan);
    cl_int status = refresh_shared(&loan, true);
    let_go(&loan);
    return status;
}

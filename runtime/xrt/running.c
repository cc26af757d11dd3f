/* What a host may do to a run that has not ended: stop it, change its arguments, and use its mailbox. */
#include "runtime/core/enqueue/registers.h"
#include "runtime/xrt/arguments.h"
#include "runtime/xrt/kernel.h"
#include "runtime/xrt/registers.h"
#include "runtime/xrt/run.h"
#include "runtime/xrt/transfer.h"

#include <CL/cl_ext_weft.h>
#include <sys/param.h>

enum {
    MAILBOX_BUSY = 0x02
};

static const struct weft_slot_kernel *rtl_of(const struct weft_xrt_run *run) {
    return weft_compute_unit_kernel(weft_xrt_first_unit(run->kernel));
}

static cl_int stop(struct weft_xrt_run *run) {
    WEFT_XRT_REQUIRE(run, WEFT_XRT_RUN, "run");
    cl_event event = NULL;
    struct weft_enqueue_args args = {run->kernel->device->queue, CL_COMMAND_WRITE_REGISTERS_WEFT,
                                     .event = &event};
    if (run->restarts && weft_xrt_run_is_busy(run))
        WEFT_TRY(weft_xrt_complete(weft_enqueue_stop_restarting(&args, run->call), &event));
    return run->event ? weft_xrt_finish(run->event) : CL_SUCCESS;
}

int weft_xrt_run_stop(void *run) {
    WEFT_XRT_RETURN(stop(run));
}

/* Of the kernel's compute units, only the one that has the call is reset. */
static cl_int reset_unit(struct weft_xrt_run *run) {
    cl_kernel unit = weft_kernel_clone(run->call);
    if (!unit)
        return WEFT_NO_MEMORY("a kernel");
    unit->slots = UINT32_C(1) << run->event->command->job.call.slot;
    run->is_aborted = run->event->reported = true;
    cl_event event = NULL;
    struct weft_enqueue_args args = {run->kernel->device->queue, CL_COMMAND_RESET_KERNEL_WEFT,
                                     .event = &event};
    cl_int status = weft_xrt_complete(weft_enqueue_kernel_reset(&args, unit), &event);
    weft_discard(unit);
    /* The host knows what an aborted run has left. */
    for (uint32_t i = 0; i < run->call->info->argument_count; i++)
        if (run->arguments[i].bo)
            weft_xrt_bo_note_run(run->arguments[i].bo, NULL);
    return status;
}

static cl_int abort_run(struct weft_xrt_run *run, enum ert_cmd_state *state) {
    WEFT_XRT_REQUIRE(run, WEFT_XRT_RUN, "run");
    if (weft_xrt_run_is_busy(run))
        WEFT_TRY(reset_unit(run));
    return weft_xrt_run_await(run, 0, state);
}

int weft_xrt_run_abort(void *run, enum ert_cmd_state *state) {
    WEFT_XRT_RETURN(abort_run(run, state));
}

/* Keeps the kernel from one side of its mailbox, once it has finished with it. If it never does, the call's
   own limits end the wait. */
static cl_int hold_mailbox(const struct weft_xrt_run *run, uint32_t offset) {
    uint32_t status = 0;
    do
        WEFT_TRY(weft_xrt_read_registers(run->kernel, offset, sizeof status, &status));
    while ((status & MAILBOX_BUSY) && weft_xrt_run_is_busy(run));
    status &= ~(uint32_t)WEFT_KERNEL_MAILBOX_RELEASED;
    return weft_xrt_write_registers(run->kernel, offset, sizeof status, &status);
}

static cl_int release_mailbox(const struct weft_xrt_run *run, uint32_t offset) {
    return weft_xrt_change_bits(run->kernel, offset, WEFT_KERNEL_MAILBOX_RELEASED, true);
}

static size_t register_bytes(const struct weft_xrt_run *run, uint32_t index) {
    return roundup(run->call->info->arguments[index].bytes, sizeof(uint32_t));
}

static uint32_t *words_of(const struct weft_xrt_run *run, uint32_t index) {
    return &run->call->parameters[run->call->info->arguments[index].word];
}

static cl_int check_scalar(const struct weft_xrt_run *run, uint32_t index) {
    const struct weft_argument *argument = &run->call->info->arguments[index];
    WEFT_REFUSE_IF(
        argument->kind != WEFT_ARGUMENT_VALUE, CL_INVALID_OPERATION,
        "Weft exchanges only scalars with a running kernel, and argument %u (%.100s) of %.200s is none",
        index, argument->name, run->call->info->name);
    return CL_SUCCESS;
}

static cl_int send_argument(struct weft_xrt_run *run, uint32_t index) {
    if (!run->arguments[index].is_new)
        return CL_SUCCESS;
    WEFT_TRY(check_scalar(run, index));
    run->arguments[index].is_new = false;
    return weft_xrt_write_registers(run->kernel, rtl_of(run)->arguments[index].offset,
                                    register_bytes(run, index), words_of(run, index));
}

/* A run that is not busy sends all its arguments when it starts. */
static cl_int update(struct weft_xrt_run *run, int index, const struct weft_xrt_value *value) {
    WEFT_TRY(weft_xrt_set_arguments(run, index, value, 1));
    if (!weft_xrt_run_is_busy(run))
        return CL_SUCCESS;
    bool has_mailbox = rtl_of(run)->mailboxes & WEFT_MAILBOX_IN;
    if (has_mailbox)
        WEFT_TRY(hold_mailbox(run, WEFT_KERNEL_INPUT_MAILBOX));
    WEFT_TRY(send_argument(run, (uint32_t)index));
    return has_mailbox ? release_mailbox(run, WEFT_KERNEL_INPUT_MAILBOX) : CL_SUCCESS;
}

int weft_xrt_run_update(void *run, int index, const struct weft_xrt_value *value) {
    WEFT_XRT_RETURN(update(run, index, value));
}

static cl_int check_mailbox(const struct weft_xrt_run *run, uint32_t sides) {
    WEFT_XRT_REQUIRE(run, WEFT_XRT_RUN, "run");
    WEFT_REFUSE_IF(!(rtl_of(run)->mailboxes & sides), CL_INVALID_OPERATION, "kernel %.200s has no mailbox%s",
                   run->call->info->name,
                   sides == WEFT_MAILBOX_IN    ? " for inputs"
                   : sides == WEFT_MAILBOX_OUT ? " for outputs"
                                               : "");
    return CL_SUCCESS;
}

int weft_xrt_mailbox_open(void *run) {
    WEFT_XRT_RETURN(check_mailbox(run, WEFT_MAILBOX_IN | WEFT_MAILBOX_OUT));
}

static cl_int write_mailbox(struct weft_xrt_run *run) {
    WEFT_TRY(check_mailbox(run, WEFT_MAILBOX_IN));
    if (!weft_xrt_run_is_busy(run))
        return CL_SUCCESS;
    WEFT_TRY(hold_mailbox(run, WEFT_KERNEL_INPUT_MAILBOX));
    for (uint32_t i = 0; i < run->call->info->argument_count; i++)
        WEFT_TRY(send_argument(run, i));
    return release_mailbox(run, WEFT_KERNEL_INPUT_MAILBOX);
}

int weft_xrt_mailbox_write(void *run) {
    WEFT_XRT_RETURN(write_mailbox(run));
}

static cl_int read_mailbox(const struct weft_xrt_run *run) {
    WEFT_TRY(check_mailbox(run, WEFT_MAILBOX_OUT));
    return release_mailbox(run, WEFT_KERNEL_OUTPUT_MAILBOX);
}

int weft_xrt_mailbox_read(void *run) {
    WEFT_XRT_RETURN(read_mailbox(run));
}

static cl_int get_from_mailbox(const struct weft_xrt_run *run, int index, struct weft_xrt_value *value) {
    WEFT_TRY(check_mailbox(run, WEFT_MAILBOX_OUT));
    WEFT_TRY(weft_xrt_check_indices(run, index, 1));
    WEFT_TRY(check_scalar(run, (uint32_t)index));
    WEFT_TRY(hold_mailbox(run, WEFT_KERNEL_OUTPUT_MAILBOX));
    *value = (struct weft_xrt_value){NULL, words_of(run, (uint32_t)index),
                                     run->call->info->arguments[index].bytes};
    return weft_xrt_read_registers(run->kernel, rtl_of(run)->arguments[index].offset,
                                   register_bytes(run, (uint32_t)index), words_of(run, (uint32_t)index));
}

int weft_xrt_mailbox_get(void *run, int index, struct weft_xrt_value *value) {
    WEFT_XRT_RETURN(get_from_mailbox(run, index, value));
}

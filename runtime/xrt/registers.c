/* What a host needs to drive a kernel itself: its registers and its interrupt. */
#include "runtime/xrt/registers.h"

#include "runtime/core/enqueue/registers.h"
#include "runtime/xrt/kernel.h"
#include "runtime/xrt/loans.h"

#include <CL/cl_ext_weft.h>
#include <sys/param.h>

enum {
    GLOBAL_INTERRUPT_ENABLE = 0x04,
    INTERRUPT_ENABLE = 0x08,
    DONE_INTERRUPT = 1,
    NANOSECONDS_IN_MILLISECOND = 1000000,
};

cl_int weft_xrt_read_registers(const struct weft_xrt_kernel *kernel, size_t offset, size_t bytes,
                               void *values) {
    cl_event event = NULL;
    struct weft_enqueue_args args = {kernel->device->queue, CL_COMMAND_READ_REGISTERS_WEFT, .event = &event};
    return weft_xrt_complete(weft_enqueue_read_registers(&args, kernel->model, offset, bytes, values),
                             &event);
}

cl_int weft_xrt_write_registers(const struct weft_xrt_kernel *kernel, size_t offset, size_t bytes,
                                const void *values) {
    cl_event event = NULL;
    struct weft_enqueue_args args = {kernel->device->queue, CL_COMMAND_WRITE_REGISTERS_WEFT, .event = &event};
    return weft_xrt_complete(weft_enqueue_write_registers(&args, kernel->model, offset, bytes, values),
                             &event);
}

cl_int weft_xrt_change_bits(const struct weft_xrt_kernel *kernel, uint32_t offset, uint32_t bits, bool sets) {
    uint32_t value = 0;
    WEFT_TRY(weft_xrt_read_registers(kernel, offset, sizeof value, &value));
    value = sets ? value | bits : value & ~bits;
    return weft_xrt_write_registers(kernel, offset, sizeof value, &value);
}

static cl_int read_register(struct weft_xrt_kernel *kernel, uint32_t offset, uint32_t *value) {
    WEFT_XRT_REQUIRE(kernel, WEFT_XRT_KERNEL, "kernel");
    WEFT_TRY(weft_xrt_read_registers(kernel, offset, sizeof *value, value));
    return weft_xrt_show_shared(kernel);
}

int weft_xrt_kernel_read_register(void *kernel, uint32_t offset, uint32_t *value) {
    WEFT_XRT_RETURN(read_register(kernel, offset, value));
}

static cl_int write_register(struct weft_xrt_kernel *kernel, uint32_t offset, uint32_t value) {
    WEFT_XRT_REQUIRE(kernel, WEFT_XRT_KERNEL, "kernel");
    WEFT_TRY(weft_xrt_lend(kernel, value));
    return weft_xrt_write_registers(kernel, offset, sizeof value, &value);
}

int weft_xrt_kernel_write_register(void *kernel, uint32_t offset, uint32_t value) {
    WEFT_XRT_RETURN(write_register(kernel, offset, value));
}

/* A user-managed kernel may have anything at these offsets. */
static cl_int enable_interrupt(const struct weft_xrt_kernel *kernel, bool enables) {
    WEFT_XRT_REQUIRE(kernel, WEFT_XRT_KERNEL, "kernel");
    const struct weft_slot_kernel *rtl = weft_compute_unit_kernel(weft_xrt_first_unit(kernel));
    WEFT_REFUSE_IF(!rtl->has_interrupt, CL_INVALID_OPERATION, "kernel %.200s has no interrupt pin",
                   kernel->model->info->name);
    if (rtl->protocol != WEFT_CONTROL_HANDSHAKE && rtl->protocol != WEFT_CONTROL_CHAIN)
        return CL_SUCCESS;
    if (enables)
        WEFT_TRY(weft_xrt_change_bits(kernel, INTERRUPT_ENABLE, DONE_INTERRUPT, true));
    return weft_xrt_change_bits(kernel, GLOBAL_INTERRUPT_ENABLE, 1, enables);
}

int weft_xrt_kernel_enable_interrupt(void *kernel, bool enables) {
    WEFT_XRT_RETURN(enable_interrupt(kernel, enables));
}

static cl_int await_interrupt(struct weft_xrt_kernel *kernel, uint64_t milliseconds, bool *has_come) {
    WEFT_XRT_REQUIRE(kernel, WEFT_XRT_KERNEL, "kernel");
    cl_event event = NULL;
    cl_bool raised = CL_FALSE;
    struct weft_enqueue_args args = {kernel->device->queue, CL_COMMAND_WAIT_FOR_INTERRUPT_WEFT,
                                     .event = &event};
    cl_ulong timeout = MIN(milliseconds, UINT32_MAX) * NANOSECONDS_IN_MILLISECOND;
    WEFT_TRY(weft_xrt_complete(weft_enqueue_interrupt_wait(&args, kernel->model, timeout, &raised), &event));
    *has_come = raised;
    return weft_xrt_show_shared(kernel);
}

int weft_xrt_kernel_await_interrupt(void *kernel, uint64_t milliseconds, bool *has_come) {
    WEFT_XRT_RETURN(await_interrupt(kernel, milliseconds, has_come));
}

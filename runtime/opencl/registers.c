/* The entry points of cl_weft_registers. */
#include "runtime/core/enqueue/registers.h"
#include "runtime/core/programs/kernel.h"
#include "runtime/opencl/extensions.h"
#include "runtime/opencl/launch.h"

#include <CL/cl_ext_weft.h>
#include <string.h>

static cl_int check(const struct weft_enqueue_args *args, cl_kernel kernel) {
    WEFT_TRY(weft_check_enqueue_args(args));
    WEFT_REQUIRE(kernel, WEFT_KERNEL, "kernel");
    WEFT_REFUSE_IF(kernel->program->context != args->queue->context, CL_INVALID_CONTEXT,
                   "kernel %.200s belongs to another context than the queue", kernel->info->name);
    return CL_SUCCESS;
}

static cl_int clEnqueueReadRegistersWEFT(cl_command_queue queue, cl_kernel kernel, cl_bool blocking,
                                         size_t offset, size_t size, void *ptr, cl_uint wait_count,
                                         const cl_event *waits, cl_event *event) {
    WEFT_ENTER();
    struct weft_enqueue_args args = {queue, CL_COMMAND_READ_REGISTERS_WEFT, blocking, wait_count, waits,
                                     event};
    WEFT_TRY(check(&args, kernel));
    return weft_enqueue_read_registers(&args, kernel, offset, size, ptr);
}

static cl_int clEnqueueWriteRegistersWEFT(cl_command_queue queue, cl_kernel kernel, cl_bool blocking,
                                          size_t offset, size_t size, const void *ptr, cl_uint wait_count,
                                          const cl_event *waits, cl_event *event) {
    WEFT_ENTER();
    struct weft_enqueue_args args = {queue, CL_COMMAND_WRITE_REGISTERS_WEFT, blocking, wait_count, waits,
                                     event};
    WEFT_TRY(check(&args, kernel));
    return weft_enqueue_write_registers(&args, kernel, offset, size, ptr);
}

static cl_int clEnqueueWaitForInterruptWEFT(cl_command_queue queue, cl_kernel kernel, cl_ulong timeout_ns,
                                            cl_bool *raised, cl_uint wait_count, const cl_event *waits,
                                            cl_event *event) {
    WEFT_ENTER();
    struct weft_enqueue_args args = {queue, CL_COMMAND_WAIT_FOR_INTERRUPT_WEFT, CL_FALSE, wait_count, waits,
                                     event};
    WEFT_TRY(check(&args, kernel));
    return weft_enqueue_interrupt_wait(&args, kernel, timeout_ns, raised);
}

static cl_int clEnqueueResetKernelWEFT(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                                       const cl_event *waits, cl_event *event) {
    WEFT_ENTER();
    struct weft_enqueue_args args = {queue, CL_COMMAND_RESET_KERNEL_WEFT, CL_FALSE, wait_count, waits, event};
    WEFT_TRY(check(&args, kernel));
    return weft_enqueue_kernel_reset(&args, kernel);
}

static cl_int clEnqueueRestartingTaskWEFT(cl_command_queue queue, cl_kernel kernel, cl_uint iterations,
                                          cl_uint wait_count, const cl_event *waits, cl_event *event) {
    WEFT_ENTER();
    struct weft_enqueue_args args = {queue, CL_COMMAND_TASK, CL_FALSE, wait_count, waits, event};
    WEFT_TRY(weft_check_enqueue_args(&args));
    WEFT_TRY(weft_check_launch(queue, kernel));
    return weft_enqueue_restarting_call(&args, kernel, iterations);
}

static cl_int clEnqueueStopRestartingWEFT(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                                          const cl_event *waits, cl_event *event) {
    WEFT_ENTER();
    struct weft_enqueue_args args = {queue, CL_COMMAND_WRITE_REGISTERS_WEFT, CL_FALSE, wait_count, waits,
                                     event};
    WEFT_TRY(check(&args, kernel));
    return weft_enqueue_stop_restarting(&args, kernel);
}

static cl_int clLendBuffersWEFT(cl_command_queue queue, cl_kernel kernel, cl_uint count,
                                const cl_mem *buffers, cl_ulong *addresses) {
    WEFT_ENTER();
    WEFT_TRY(check(&(struct weft_enqueue_args){.queue = queue}, kernel));
    WEFT_REFUSE_IF(count && !buffers, CL_INVALID_VALUE, "count is %u, but buffers is NULL", count);
    for (cl_uint i = 0; i < count; i++) {
        WEFT_REQUIRE_AS(buffers[i], WEFT_BUFFER, CL_INVALID_MEM_OBJECT, "buffers[%u]", i);
        WEFT_REFUSE_IF(buffers[i]->context != queue->context, CL_INVALID_CONTEXT,
                       "buffers[%u] belongs to another context than the queue", i);
    }
    return weft_lend_buffers(queue, kernel, count, buffers, addresses);
}

void *weft_extension_function(const char *name) {
/* The compound literal holds each function to its type in the header. */
#define MATCH(function)                                                                                      \
    if (!strcmp(name, #function))                                                                            \
    return (void *)(function##_fn){function}
    MATCH(clEnqueueReadRegistersWEFT);
    MATCH(clEnqueueWriteRegistersWEFT);
    MATCH(clEnqueueWaitForInterruptWEFT);
    MATCH(clEnqueueResetKernelWEFT);
    MATCH(clEnqueueRestartingTaskWEFT);
    MATCH(clEnqueueStopRestartingWEFT);
    MATCH(clLendBuffersWEFT);
#undef MATCH
    return NULL;
}

/* Commands that reach a slot's kernel past its calls: its registers, its interrupt, its reset and its loans.
   Each takes a kernel that stands for one instance, and refuses whatever does not suit that. */
#ifndef WEFT_REGISTERS_H
#define WEFT_REGISTERS_H

#include "runtime/core/enqueue/queue.h"

/* The first copies its values at once. */
cl_int weft_enqueue_write_registers(const struct weft_enqueue_args *args, cl_kernel kernel, size_t offset,
                                    size_t bytes, const void *values);
cl_int weft_enqueue_read_registers(const struct weft_enqueue_args *args, cl_kernel kernel, size_t offset,
                                   size_t bytes, void *values);

/* With no timeout, it fails where a call would be taken for hung. `raised` may be NULL. */
cl_int weft_enqueue_interrupt_wait(const struct weft_enqueue_args *args, cl_kernel kernel,
                                   cl_ulong timeout_ns, cl_bool *raised);
cl_int weft_enqueue_kernel_reset(const struct weft_enqueue_args *args, cl_kernel kernel);

/* A call that the kernel repeats by itself: so many times, or with 0 until it is stopped. The kernel's
   arguments are set. If the call can start, it is in the device when this returns, so that later accesses
   come after its start. */
cl_int weft_enqueue_restarting_call(const struct weft_enqueue_args *args, cl_kernel kernel,
                                    cl_uint iterations);
cl_int weft_enqueue_stop_restarting(const struct weft_enqueue_args *args, cl_kernel kernel);

/* loan.c: from its return on, the kernel's masters reach exactly these buffers of the queue's context, until
   a call, a reset or a fault. If that is so already, it enqueues nothing. `addresses` may be NULL. */
cl_int weft_lend_buffers(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_mem *buffers,
                         cl_ulong *addresses);

#endif

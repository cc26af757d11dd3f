/* A host that drives a kernel through its registers writes buffers' addresses there, or into memory that the
   kernel reads. A slot reaches only the buffers that are lent to it, so these lend it those whose addresses
   the host has asked for. */
#ifndef WEFT_XRT_LOANS_H
#define WEFT_XRT_LOANS_H

#include "runtime/xrt/call.h"

/* For a run that has just been started. */
void weft_xrt_note_call(const struct weft_xrt_run *run, uint32_t slot);

/* Before `value` is written to a register, which may start the kernel. */
cl_int weft_xrt_lend(struct weft_xrt_kernel *kernel, uint32_t value);
/* After the host may have learnt that the kernel is done: shows it what is in the memory that they share. */
cl_int weft_xrt_show_shared(struct weft_xrt_kernel *kernel);

#endif

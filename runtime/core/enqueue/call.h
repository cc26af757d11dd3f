/* A call: the launch of a kernel that is in a slot. */
#ifndef WEFT_CALL_H
#define WEFT_CALL_H

#include "runtime/core/graph/command.h"
#include "runtime/core/programs/kernel.h"

/* Makes the command's job from its run, whose parameter block is complete. */
cl_int weft_call_describe(struct weft_command *command, cl_kernel kernel, cl_ulong local_bytes);

/* Changes the rules for a SIMT kernel's windows into those for the run's kernel. */
void weft_call_adapt_rules(const struct weft_kernel_run *run, struct weft_window_rules *rules);

#endif

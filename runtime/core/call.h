/* A call: the launch of a kernel that is in a slot. */
#ifndef WEFT_CALL_H
#define WEFT_CALL_H

#include "runtime/core/launch.h"
#include "runtime/core/step.h"

/* Makes the command's job from its run, whose parameter block is complete. */
cl_int weft_call_describe(struct weft_command *command, cl_kernel kernel, cl_ulong local_bytes);

/* Whether a call tells the firewall where this argument's buffer starts and ends. */
bool weft_call_has_bounds(const struct weft_argument *argument);

#endif

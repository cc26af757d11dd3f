/* A call: the launch of a kernel that is in a slot. */
#ifndef WEFT_CALL_H
#define WEFT_CALL_H

#include "runtime/core/graph/command.h"
#include "runtime/core/programs/kernel.h"

/* Makes the command's job from its run, whose parameter block is complete. */
cl_int weft_call_describe(struct weft_command *command, cl_kernel kernel, cl_ulong local_bytes);

/* Has the kernel repeat a call that has been described: so many times, or with 0 until it is stopped. */
void weft_call_make_restarting(struct weft_command *command, uint32_t iterations);

/* Changes the rules for a SIMT kernel's windows into those for a slot's. */
void weft_call_adapt_rules(const struct weft_slot_kernel *called, struct weft_window_rules *rules);
/* Fills in the CALL words, which are zeros. */
void weft_call_put_limits(uint32_t *body, bool simulated, bool is_pipeline);

#endif

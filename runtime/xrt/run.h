/* A run: a kernel's arguments, and the latest call that was made with them. */
#ifndef WEFT_XRT_RUN_OBJECT_H
#define WEFT_XRT_RUN_OBJECT_H

#include "runtime/xrt/call.h"

bool weft_xrt_run_is_busy(const struct weft_xrt_run *run);
cl_int weft_xrt_run_await(struct weft_xrt_run *run, uint64_t milliseconds, enum ert_cmd_state *state);

#endif

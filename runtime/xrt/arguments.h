/* Gives a run its arguments, as leniently as XRT does. */
#ifndef WEFT_XRT_ARGUMENTS_H
#define WEFT_XRT_ARGUMENTS_H

#include "runtime/xrt/call.h"

cl_int weft_xrt_check_indices(const struct weft_xrt_run *run, int first, size_t count);
cl_int weft_xrt_set_arguments(struct weft_xrt_run *run, int first, const struct weft_xrt_value *values,
                              size_t count);

#endif

/* A kernel: some of the compute units of a loaded xclbin. */
#ifndef WEFT_XRT_KERNEL_OBJECT_H
#define WEFT_XRT_KERNEL_OBJECT_H

#include "runtime/xrt/call.h"

/* The new kernel's runs start with the arguments that `original` has now. */
cl_int weft_xrt_kernel_wrap(void *device, cl_kernel original, struct weft_xrt_kernel **kernel);

struct weft_compute_unit weft_xrt_first_unit(const struct weft_xrt_kernel *kernel);

#endif

/* Answers that list kernels. */
#ifndef WEFT_API_KERNEL_NAMES_H
#define WEFT_API_KERNEL_NAMES_H

#include "formats/binary.h"
#include "runtime/opencl/api.h"

/* With semicolons between them. */
cl_int weft_reply_kernel_names(const struct weft_binary *binary, struct weft_query query);
/* For CL_DEVICE_BUILT_IN_KERNELS, with or without _WITH_VERSION. */
cl_int weft_reply_built_in(cl_device_id device, struct weft_query query);

#endif

/* Names kernels and their arguments, in answers to queries and in the sentences of refusals. */
#ifndef WEFT_API_KERNEL_NAMES_H
#define WEFT_API_KERNEL_NAMES_H

#include "formats/binary.h"
#include "runtime/opencl/api.h"

/* With semicolons between them. */
cl_int weft_reply_kernel_names(const struct weft_binary *binary, struct weft_query query);
/* For CL_DEVICE_BUILT_IN_KERNELS, with or without _WITH_VERSION. */
cl_int weft_reply_built_in(cl_device_id device, struct weft_query query);

/* As in "argument 2 (int n) of kernel add". */
struct weft_message weft_describe_argument(const struct weft_kernel_info *kernel, cl_uint index);

#endif

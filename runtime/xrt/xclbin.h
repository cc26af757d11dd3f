/* An xclbin is a device image, which hosts ask about its kernels, their arguments and their banks. */
#ifndef WEFT_XRT_XCLBIN_OBJECT_H
#define WEFT_XRT_XCLBIN_OBJECT_H

#include "runtime/xrt/call.h"

cl_int weft_xrt_xclbin_create(const void *data, size_t bytes, struct weft_xrt_xclbin **xclbin);
const unsigned char *weft_xrt_uuid_of(const struct weft_device_image *image);

struct weft_xrt_unit_info weft_xrt_describe_unit(const struct weft_device_image *first, uint32_t index);
uint32_t weft_xrt_count_units(const struct weft_device_image *first);
cl_int weft_xrt_describe_argument(struct weft_compute_unit unit, int64_t index,
                                  struct weft_xrt_argument_info *info);

#endif

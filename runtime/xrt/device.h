/* A device, with the xclbins that it knows and has loaded. */
#ifndef WEFT_XRT_DEVICE_OBJECT_H
#define WEFT_XRT_DEVICE_OBJECT_H

#include "runtime/xrt/call.h"

/* Takes a handle from either API. The first call gives the device a context and a queue. */
cl_int weft_xrt_device_of(void *handle, struct weft_xrt_device **device);

/* Finds the xclbin with that uuid, and loads it unless it is loaded. With a NULL uuid it finds the one that
   was loaded last, through either API. */
cl_int weft_xrt_device_bind(struct weft_xrt_device *device, const xuid_t uuid,
                            struct weft_xrt_binding **binding);

#endif

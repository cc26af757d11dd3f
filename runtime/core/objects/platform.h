/* The one platform: its root devices, and the settings that hold for all of them. */
#ifndef WEFT_PLATFORM_H
#define WEFT_PLATFORM_H

#include "runtime/core/objects/device.h"

enum {
    WEFT_MAX_DEVICES = 16
};

struct _cl_platform_id {
    struct weft_object object;
    cl_device_id devices[WEFT_MAX_DEVICES];
    cl_uint device_count;
    cl_device_type device_type;
    uint64_t max_cycles;
    bool show_progress, checks;
};

extern struct _cl_platform_id weft_platform;

#endif

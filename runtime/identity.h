/* How programs tell devices apart, in either API. */
#ifndef WEFT_IDENTITY_H
#define WEFT_IDENTITY_H

#include "runtime/core/objects/device.h"

const char *weft_device_name(cl_device_id device);

/* A card's address, such as 0000:03:00.0. A simulated device's has its position as the bus. */
struct weft_bdf {
    char text[20];
};
struct weft_bdf weft_device_bdf(cl_device_id device);

#endif

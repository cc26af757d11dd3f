/* The runtime starts when a program first asks for devices. */
#ifndef WEFT_START_H
#define WEFT_START_H

#include "runtime/core/objects/platform.h"

/* Stores the root devices of `type`, and counts them. The first call opens the devices, and says on stderr
   why any is left out. */
cl_uint weft_platform_select(cl_device_type type, cl_device_id devices[WEFT_MAX_DEVICES]);

#endif

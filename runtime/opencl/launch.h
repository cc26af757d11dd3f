/* The rules for a kernel that is to be launched. */
#ifndef WEFT_API_LAUNCH_H
#define WEFT_API_LAUNCH_H

#include "runtime/opencl/api.h"

/* It is valid, is built for the queue's device, and has all its arguments. */
cl_int weft_check_launch(cl_command_queue queue, cl_kernel kernel);

#endif

/* Built-in kernels: those of the image in a device's name, sim:IMAGE. */
#ifndef WEFT_BUILT_IN_H
#define WEFT_BUILT_IN_H

#include "runtime/core/programs/program.h"

/* Opens the driver for one entry of WEFT_DEVICES, and loads the image if it names one. */
bool weft_built_in_open_driver(struct weft_hardware *hardware, const char *spec, struct weft_message *error);

/* Gives the program the built-in kernels in a list that semicolons separate. */
cl_int weft_built_in_choose(cl_program program, const char *names);

#endif

/* Built-in kernels: those of the image in a device's name, sim:IMAGE. */
#ifndef WEFT_BUILT_IN_H
#define WEFT_BUILT_IN_H

#include "runtime/core/programs/program.h"

/* Gives the program the built-in kernels in a list that semicolons separate. */
cl_int weft_built_in_choose(cl_program program, const char *names);

#endif

/* Holds a device to the host's results for generated kernels. */
#ifndef WEFT_TEST_GENERATOR_COMPARE_H
#define WEFT_TEST_GENERATOR_COMPARE_H

#include "tests/kernels/generator/generator.h"
#include "tests/support/opencl.h"

/* Builds the seeds' kernels as one program, and runs each. Returns how many differ from the host's, and
   prints their seeds. It leaves device.cl and host.c in the working folder, which should be a scratch folder.
 */
unsigned count_wrong_kernels(const struct fixture *fixture, struct seeds seeds, enum generated_size size,
                             const char *options);

#endif

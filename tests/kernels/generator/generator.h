/* Writes random OpenCL C kernels that have no undefined behaviour and no race, so that every device must give
   the same output. They hold nested branches, loops, switches, calls, barriers, and private and local
   arrays. */
#ifndef WEFT_TEST_GENERATOR_H
#define WEFT_TEST_GENERATOR_H

#include <stdint.h>

enum {
    GENERATED_INPUT_WORDS = 64,
    GENERATED_OUTPUT_WORDS = 4, /* for each work-item */
    GENERATED_MOST_GROUP = 64,
};

/* Returns, for the caller to free, the source of a one-dimensional
       kernel void generated(global uint *output, global const uint *input)
   or NULL if memory ran out. The output buffer's first contents count as input too. */
char *generate_kernel(uint64_t seed);

#endif

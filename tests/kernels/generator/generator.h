/* Writes random kernels that have no undefined behaviour, no race and no inexact operation, so that they have
   one right output. Each is written in OpenCL C, and again in plain C for the host. */
#ifndef WEFT_TEST_GENERATOR_H
#define WEFT_TEST_GENERATOR_H

#include "tests/support/seeds.h"

enum {
    GENERATED_INPUT_WORDS = 64,
    GENERATED_OUTPUT_WORDS = 8, /* for each work-item */
    GENERATED_MOST_GROUP = 64,
};

enum generated_size {
    GENERATED_SMALL, /* with no double and no wide vector, to fit a pipeline */
    GENERATED_LARGE,
};

enum generated_language {
    GENERATED_FOR_DEVICE,
    GENERATED_FOR_HOST, /* to be compiled with host.c */
};

/* Returns, for the caller to free, a source that has for each seed a one-dimensional
       kernel void generated_SEED(global uint *output, global const uint *input)
   or NULL if memory ran out. The output buffer's first contents count as input too. */
char *generate_program(struct seeds seeds, enum generated_size size, enum generated_language language);

#endif

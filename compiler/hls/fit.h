/* Chooses how each kernel is built, so that the program is as fast as its budget of LUTs allows. */
#ifndef WEFT_COMPILER_HLS_FIT_H
#define WEFT_COMPILER_HLS_FIT_H

#include "compiler/hls/graph/pipeline.h"

struct fitted {
    struct list pipelines; /* connected, and in the source's order */
    struct list images;    /* a list of pipelines for each */
    uint32_t budget;       /* of each image */
};

struct fitted fit_program(LLVMModuleRef object);

#endif

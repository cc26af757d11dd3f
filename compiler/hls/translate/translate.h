/* From the middle end's IR to a pipeline's graph. */
#ifndef WEFT_COMPILER_HLS_TRANSLATE_TRANSLATE_H
#define WEFT_COMPILER_HLS_TRANSLATE_TRANSLATE_H

#include "compiler/hls/translate/memories.h"

/* Leaves each kernel as one function, with no switch, no block copy and no loop of several entries. */
void prepare_kernels(const struct program *program);
/* Makes the hyperblocks and loops, for the pipeline's number of lanes. Its memories must have been found. */
void translate(struct pipeline *pipeline);

#endif

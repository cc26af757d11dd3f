/* From the middle end's IR to a pipeline's graph. */
#ifndef WEFT_COMPILER_HLS_TRANSLATE_TRANSLATE_H
#define WEFT_COMPILER_HLS_TRANSLATE_TRANSLATE_H

#include "compiler/hls/translate/memories.h"

/* Makes the memories, hyperblocks, loops and processes, for the pipeline's number of lanes. */
void translate(struct pipeline *pipeline);

#endif

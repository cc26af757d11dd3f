/* A kernel's memories: global memory first, then that of the `local` arguments if any, then each array. */
#ifndef WEFT_COMPILER_HLS_TRANSLATE_MEMORIES_H
#define WEFT_COMPILER_HLS_TRANSLATE_MEMORIES_H

#include "compiler/hls/graph/pipeline.h"

void find_memories(struct pipeline *pipeline);
/* `origin` is a variable or a `local` argument. */
struct memory *memory_of(const struct pipeline *pipeline, LLVMValueRef origin);

#endif

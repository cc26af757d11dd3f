/* A kernel's memories: global memory first, then that of the `local` arguments if any, then each array. */
#ifndef WEFT_COMPILER_HLS_TRANSLATE_MEMORIES_H
#define WEFT_COMPILER_HLS_TRANSLATE_MEMORIES_H

#include "compiler/hls/graph/pipeline.h"

/* What a pointer may point into. */
struct targets {
    struct map seen;
    struct list memories; /* by address, so global memory is first; never empty */
    uint64_t buffers;
    bool unknown;
};

void find_memories(struct pipeline *pipeline);
/* `origin` is a variable or a `local` argument. */
struct memory *memory_of(const struct pipeline *pipeline, LLVMValueRef origin);
struct targets targets_of(const struct pipeline *pipeline, LLVMValueRef pointer);

#endif

/* The nodes that stand for the values of the IR. */
#ifndef WEFT_COMPILER_HLS_TRANSLATE_VALUES_H
#define WEFT_COMPILER_HLS_TRANSLATE_VALUES_H

#include "compiler/hls/graph/arithmetic.h"

struct translation {
    struct pipeline *pipeline;
    LLVMTargetDataRef layout;
    struct map nodes; /* by instruction, and by the parameter of a process or a circuit */
    struct map
        head_reads; /* the calls that may yet take their items as the current loop's iterations start */
    struct node *predicate; /* the lanes that run the current block */
    unsigned fences;
};

/* Vectors are packed; structs and arrays are laid out as in memory. */
unsigned width_of(const struct translation *translation, LLVMTypeRef type);
struct node *value_of(struct translation *translation, LLVMValueRef value);
/* For an instruction or a constant expression that has no effect. */
struct node *compute(struct translation *translation, LLVMValueRef value);

#endif

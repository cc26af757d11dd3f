/* The nodes that stand for the values of the IR. */
#ifndef WEFT_COMPILER_HLS_TRANSLATE_VALUES_H
#define WEFT_COMPILER_HLS_TRANSLATE_VALUES_H

#include "compiler/hls/graph/arithmetic.h"

/* Stands for one word of a struct that is passed by value: (argument, word). */
#define ARGUMENT_WORD "__weft_argument_word"

struct translation {
    struct pipeline *pipeline;
    LLVMTargetDataRef layout;
    struct map nodes;       /* by instruction */
    struct node *predicate; /* the lanes that run the current block */
    unsigned fences;
};

/* Vectors are packed; structs and arrays are laid out as in memory. */
unsigned width_of(const struct translation *translation, LLVMTypeRef type);
struct node *value_of(struct translation *translation, LLVMValueRef value);
/* For an instruction or a constant expression that has no effect. */
struct node *compute(struct translation *translation, LLVMValueRef value);

#endif

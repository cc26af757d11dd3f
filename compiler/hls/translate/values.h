/* What the files that turn IR into nodes offer to each other. */
#ifndef WEFT_HLS_TRANSLATION_H
#define WEFT_HLS_TRANSLATION_H

#include "compiler/hls/graph/arithmetic.h"
#include "compiler/hls/schedule/plan.h"

struct translation {
    struct pipeline *pipeline;
    LLVMTargetDataRef layout;
    struct map nodes;       /* by instruction */
    struct node *predicate; /* the lanes that run the current block */
    unsigned fences;
};

/* Where an instruction or a function is in the source; `fallback` if the IR does not say. */
struct place place_of(LLVMValueRef value, struct place fallback);
struct place place_of_kernel(LLVMValueRef function);
/* The name of the variable behind a value; NULL if it has none. */
const char *plain_name(LLVMValueRef value);

/* The value of `node` in the current stretch, which may come after the node's loop. */
struct node *reach(const struct translation *translation, struct node *node);
/* Vectors are packed; structs and arrays are laid out as in memory. */
unsigned width_of(const struct translation *translation, LLVMTypeRef type);
struct node *value_of(struct translation *translation, LLVMValueRef value);
/* For an instruction or a constant expression that has no effect. */
struct node *compute(struct translation *translation, LLVMValueRef value);
/* For a load, a store or an atomic. */
struct node *access_memory(struct translation *translation, LLVMValueRef instruction);

struct memory *memory_of(const struct pipeline *pipeline, LLVMValueRef origin);

#endif

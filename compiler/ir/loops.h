/* The loops of a function, and an order of its blocks that follows them. */
#ifndef WEFT_COMPILER_IR_LOOPS_H
#define WEFT_COMPILER_IR_LOOPS_H

#include "compiler/ir/ir.h"

/* A range of `order`, which starts with the loop's header. */
struct loop {
    size_t first, count;
    bool innermost;
};

struct flow {
    /* Every reachable block. Only an edge to a loop's header leads backwards, and each loop is contiguous. */
    struct list order;
    struct map positions; /* in `order`, plus 1 */
    struct list loops;    /* inner ones first */
};

struct flow analyze_flow(LLVMValueRef function);
bool loop_contains(const struct flow *flow, const struct loop *loop, LLVMBasicBlockRef block);
/* NULL if the block is in none. */
const struct loop *innermost_loop(const struct flow *flow, LLVMBasicBlockRef block);
/* The one block outside the loop that leads into it, and only to its header; or else NULL. */
LLVMBasicBlockRef loop_predecessor(const struct flow *flow, const struct loop *loop);
/* The branches that lead back to its header. */
struct list back_edges(const struct flow *flow, const struct loop *loop);

/* A property is a node of metadata that starts with its name. `value` may be NULL. */
LLVMMetadataRef loop_property(const char *name, LLVMMetadataRef value);
/* As values. */
struct list loop_properties(const struct flow *flow, const struct loop *loop);
/* Takes metadata. */
void set_loop_properties(const struct list *branches, const struct list *properties);
void add_loop_property(const struct flow *flow, const struct loop *loop, LLVMMetadataRef property);
/* Whether the name of any starts so. */
bool has_loop_property(const struct flow *flow, const struct loop *loop, const char *prefix);

bool mentions_unrolling(const struct flow *flow, const struct loop *loop);
/* A factor of 0 unrolls it wholly or not at all. */
void ask_to_unroll(const struct flow *flow, const struct loop *loop, uint32_t factor);

#endif

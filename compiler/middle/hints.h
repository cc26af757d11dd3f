/* A source's advice on how to build its pipelines. It travels through the optimiser as metadata, and the back
   end says what became of each piece. */
#ifndef WEFT_COMPILER_MIDDLE_HINTS_H
#define WEFT_COMPILER_MIDDLE_HINTS_H

#include "compiler/ir/loops.h"

enum hint_kind {
#define KIND(name, text) HINT_##name,
#include "compiler/middle/hints.def"
#undef KIND
};

enum {
    BANK_COUNT,
    BANK_BYTES
};

/* Bits in values[1] of HINT_INDEPENDENT: the orders of a read and a write that it denies. None is all. */
enum {
    HAZARD_RAW,
    HAZARD_WAR,
    HAZARD_WAW,
};

struct hint {
    enum hint_kind kind;
    const char *spelling; /* in the source */
    const char *word, *file;
    unsigned line;
    uint32_t values[3];
};

static inline bool is_about_a_function(enum hint_kind kind) {
    return kind >= HINT_DATAFLOW;
}

/* `owner` is a function or a variable, or else NULL. A loop takes the result as a property. */
LLVMMetadataRef add_hint(LLVMModuleRef module, LLVMValueRef owner, const struct hint *hint);
void mark_process(LLVMValueRef call, const struct hint *dataflow);
void unmark_process(LLVMValueRef call);

/* As Xilinx has it: dimensions count from the left and from 1, and 0 is all. The largest factor is
 * `complete`. */
struct partition {
    uint32_t factor, dimension;
    bool is_block;
};

/* Gives the hint its kind and its values. */
void partition_array(struct hint *hint, LLVMTargetDataRef layout, LLVMTypeRef type,
                     struct partition partition);

/* These give the same struct for a hint each time, in copies of the module too. */
struct list all_hints(LLVMModuleRef module);
struct list hints_of(LLVMValueRef owner);
struct list hints_of_loop(const struct flow *flow, const struct loop *loop);
/* NULL if the call is no process. */
struct hint *dataflow_of(LLVMValueRef call);
/* The first of a kind; NULL if there is none. */
struct hint *find_hint(const struct list *hints, enum hint_kind kind);
/* The property that stands for it among a loop's. */
LLVMMetadataRef hint_node(const struct hint *hint);

/* For the SIMT unit: lets processes be inlined, and tells the user. */
void drop_hints(LLVMModuleRef module);

#endif

/* Finds where the upper halves of pointers come from, and where they are observed. A foreign pointer comes
   from memory or from an integer, and so may have any upper half. */
#ifndef WEFT_COMPILER_MIDDLE_POINTERS_FLOW_H
#define WEFT_COMPILER_MIDDLE_POINTERS_FLOW_H

#include "compiler/ir/ir.h"

bool is_foreign_constant(LLVMValueRef value);
/* All 64 bits, as an integer. */
LLVMValueRef wide_constant(LLVMTargetDataRef layout, LLVMValueRef pointer);
struct map find_foreign_pointers(LLVMModuleRef module);
/* The stores, casts and comparisons through which the program can observe a pointer's upper half. */
struct list find_pointer_observers(LLVMModuleRef module, const struct map *foreign);
/* An upper half cannot cross a call, so this marks the functions that it would have to enter or leave. */
void inline_where_pointers_are_observed(LLVMModuleRef module);

#endif

/* Reshapes a function's flow. */
#ifndef WEFT_COMPILER_CXX_OUTLINE_H
#define WEFT_COMPILER_CXX_OUTLINE_H

#include "compiler/ir/ir.h"

/* Moves all that runs from `first` until `end` into a new function, which has no source lines of its own yet.
   Returns its call; or NULL if there is a way from `first` that misses `end`. */
LLVMValueRef outline(LLVMValueRef first, LLVMValueRef end, const char *name);
/* Branches before the instruction, on what the optimiser cannot know is always true. Returns the branch. */
LLVMValueRef branch_on_forever(LLVMValueRef instruction, LLVMBasicBlockRef taken,
                               LLVMBasicBlockRef never_taken);
/* The function then repeats all from `first` on, and never returns. Returns the branch that leads back. */
LLVMValueRef repeat_forever(LLVMValueRef first);

#endif

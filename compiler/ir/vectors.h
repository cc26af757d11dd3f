/* Turns loads and stores of vectors into those of their elements. */
#ifndef WEFT_COMPILER_VECTORS_H
#define WEFT_COMPILER_VECTORS_H

#include "compiler/ir/ir.h"

/* LLVM 15's scalarizer must not do this. It remembers the elements' addresses by the pointer alone, so where
   one pointer serves two vector types it uses the wrong offsets, or reads past the end of its own list. */
void split_vector_accesses(LLVMValueRef function);

#endif
